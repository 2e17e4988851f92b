"""Independent computations of lesson 9's answer keys.

Methods: log odds, a weighted fit, and refitting each fold.
"""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit
from sklearn.dummy import DummyClassifier
from sklearn.metrics import brier_score_loss

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def solve_correct_one_risk(v):
    def compute_loss(p):
        return -v.true / v.events * np.log(p) - (1 - v.true) / (v.n - v.events) * np.log(1 - p)

    return {
        "corrected": expit(logit(v.shown) + logit(v.events / v.n)),
        "inflated": minimize_scalar(compute_loss, bounds=(0, 1), options={"xatol": 1e-10}).x,
    }


def solve_correct_an_intercept(v):
    return {
        "intercept": v.a + logit(v.events / v.n),
        "risk": rl.prior_correct(expit(v.a + v.b * v.x), v.n / v.events - 1),
    }


def compute_row_ratios(y, folds):
    counts = rl.fold_counts(y, folds)
    return (counts["train_size"] / counts["train_events"] - 1).loc[folds].to_numpy()


def solve_correct_fold_by_fold(v):
    X, y = rl.datasets.heart_failure(v.horizon)
    folds = np.digitize(X["age"], [v.middle, v.old])
    p = np.zeros(len(y))
    X = X[["ejection_fraction", "serum_creatinine"]]
    glm = create_logistic_regression(
        alpha=0, solver="newton-cholesky", class_weight="balanced", tol=1e-10
    )
    for fold in range(3):
        held_out = folds == fold
        log_odds = glm.fit(X[~held_out], y[~held_out]).decision_function(X[held_out])
        p[held_out] = expit(log_odds + logit(y[~held_out].mean()))
    return {"mean_risk": p.mean(), "pooled_brier": brier_score_loss(y, p)}


def solve_quick_weight_of_a_fold(v):
    y = np.repeat([1, 0, 1, 0], [v.fold_events, v.fold_others, v.train_events, v.train_others])
    train = y[v.fold_events + v.fold_others :]
    assert (y.sum(), len(y)) == (v.events, v.events + v.others)
    return {"r": rl.Weighted(DummyClassifier()).fit(train[:, None], train).ratio_}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-weight-of-a-fold": solve_quick_weight_of_a_fold,
    "quick-correct-a-risk": lambda v: {"risk": v.shown / (v.shown + v.r * (1 - v.shown))},
    "correct-one-risk": solve_correct_one_risk,
    "correct-an-intercept": solve_correct_an_intercept,
    "write-prior-correction": lambda v: {
        "undo_weights": lambda p, y_train: expit(logit(p) + logit(y_train.mean()))
    },
    "write-fold-ratios": lambda v: {"row_ratios": compute_row_ratios},
    "correct-fold-by-fold": solve_correct_fold_by_fold,
}
