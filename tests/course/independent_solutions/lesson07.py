"""Independent computations of lesson 7's answer keys."""

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import scale
from sklearn.utils.class_weight import compute_sample_weight

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def compute_ifw_weights(y):
    balanced = compute_sample_weight("balanced", y)
    return balanced / balanced[y == 0][0]


def solve_ifw_by_hand(v):
    y = np.repeat([1, 0], [v.events, v.n - v.events])
    return {
        "weight": compute_ifw_weights(y)[0],
        "total_weight": compute_ifw_weights(y).sum(),
        "imbalance": 1 - 4 * y.var(),
    }


def solve_weighted_best_guess(v):
    y = np.repeat([1, 0], [v.events, v.n - v.events])
    p = DummyClassifier().fit(y, y, np.where(y, v.weight, 1)).predict_proba(y)[:, 1]
    return {"risk": p[0], "brier": brier_score_loss(y, p)}


def get_outcomes_at_horizon(time, died, horizon):
    patients = zip(time, died, strict=True)
    return [0 if day > horizon else 1 for day, dead in patients if dead or day > horizon]


def solve_shift_on_abalone(v):
    """With no penalty, balanced weights give ifw's fit, and scaling changes no risk."""
    X, y = rl.datasets.abalone()
    X, y = scale(X.drop(columns="sex")), y.to_numpy()
    cv = PredefinedSplit(rl.assign_folds(y, 5, seed=v.seed))

    def predict_risks(weights):
        glm = create_logistic_regression(
            alpha=0, solver="newton-cholesky", tol=1e-10, class_weight=weights
        )
        return cross_val_predict(glm, X, y, cv=cv, method="predict_proba")[:, 1]

    weighted = predict_risks("balanced")
    flagged = np.argsort(-predict_risks(None))[: np.sum(weighted >= 0.5)]
    return {"mean_risk": weighted.mean(), "found": y[flagged].sum()}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-ifw-weight": lambda v: {
        "weight": compute_ifw_weights(np.repeat([1, 0], [v.events, v.n - v.events]))[0]
    },
    "quick-expected-over-observed": lambda v: {
        "ratio": v.mean / np.mean(np.arange(v.n) < v.events)
    },
    "ifw-by-hand": solve_ifw_by_hand,
    "weighted-best-guess": solve_weighted_best_guess,
    "read-a-weighting-table": lambda v: {"promised": np.full(v.n, v.mean_ifw).sum()},
    "write-horizon-outcome": lambda v: {"outcome_at": get_outcomes_at_horizon},
    "write-fold-weights": lambda v: {
        "training_weights": lambda y, folds, k: compute_ifw_weights(y[folds != k])
    },
    "shift-on-abalone": solve_shift_on_abalone,
}
SOLVERS["judge-a-weighting-table"] = SOLVERS["read-a-weighting-table"]
