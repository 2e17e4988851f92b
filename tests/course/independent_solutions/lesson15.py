"""Independent computations of lesson 15's answer keys."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import bernoulli, mannwhitneyu
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def solve_missing_outcomes(v):
    """Audit a table with these counts. With one time period, the audit fits no model."""
    infected = np.repeat(["no", "yes", "?"], [v.n - v.events - v.unknown, v.events, v.unknown])
    weight = np.where(np.arange(v.n) < v.gaps, np.nan, 70)
    audit = rl.audit(
        pd.DataFrame({"infected": infected, "weight": weight}), "infected", time=[1] * v.n
    )
    return {"prevalence": audit.events / audit.rows, "at_most": np.mean(infected != "no")}


def compute_univariate_auc(y, column):
    events, others = column[y == 1], column[y == 0]
    wins = (
        mannwhitneyu(a, b, method="exact").statistic
        for a, b in [(events, others), (others, events)]
    )
    return max(wins) / (len(events) * len(others))


def compute_ridge_grid(X, y):
    """Return glmnet's 100 lambdas for ridge, in descending order."""
    largest = 1000 * np.abs(scale(X).T @ y).max() / len(y)
    return np.geomspace(largest, largest / 10_000, 100)


def predict_held_out_log_odds(X, y, train, lambdas):
    """As cv.glmnet does: fit along the training rows' own grid, and interpolate to `lambdas`."""
    Z = np.c_[np.ones(len(y)), StandardScaler().fit(X[train]).transform(X)]
    A = Z[train]
    training_grid = compute_ridge_grid(X[train], y[train])
    b = np.r_[logit(y[train].mean()), np.zeros(X.shape[1])]
    path = []
    for penalty in training_grid:
        ridge = np.diag([0] + [len(A) * penalty] * X.shape[1])
        for _ in range(3):  # Newton's method, from the last lambda's solution
            p = expit(A @ b)
            b = b + np.linalg.solve(
                A.T * (p * (1 - p)) @ A + ridge, A.T @ (y[train] - p) - ridge @ b
            )
        path.append(b)
    return Z[~train] @ [np.interp(-lambdas, -training_grid, coefs) for coefs in np.transpose(path)]


def fit_tuned_ridge(X, y, seed):
    folds = rl.assign_folds(y, 5, seed=seed)
    lambdas = compute_ridge_grid(X, y)
    risks = np.empty((len(y), len(lambdas)))
    for k in range(1, 6):
        risks[folds == k] = expit(predict_held_out_log_odds(X, y, folds != k, lambdas))
    best = lambdas[bernoulli.logpmf(y[:, None], risks).sum(axis=0).argmax()]
    ridge = create_logistic_regression(alpha=len(y) * best, solver="newton-cholesky", tol=1e-10)
    return make_pipeline(StandardScaler(), ridge).fit(X, y)


def solve_audit_the_abalone(v):
    """Without `rl.audit`: in each fold, tune a ridge in NumPy and fit it with scikit-learn."""
    X, y = rl.datasets.abalone()
    invalid = (X.height <= 0) | (X.height >= X.length) | (X.shucked_weight > X.whole_weight)
    X, y = pd.get_dummies(X[~invalid]).to_numpy(float), y[~invalid].to_numpy()
    folds = rl.assign_folds(y, 5, seed=v.seed)
    p = np.empty(len(y))
    for k in range(1, 6):
        ridge = fit_tuned_ridge(X[folds != k], y[folds != k], v.seed)
        p[folds == k] = ridge.predict_proba(X[folds == k])[:, 1]
    model_cost, flag_all_cost, flag_none_cost = (
        np.sum(confusion_matrix(y, flagged) * [[0, 1], [v.miss, 0]])
        for flagged in (p * v.miss >= 1 - p, np.ones_like(y), np.zeros_like(y))
    )
    return {"rows": len(y), "saving": min(flag_all_cost, flag_none_cost) - model_cost}


def solve_audit_then_predict(v):
    """Without `rl.audit`: fit the two unscaled predictors by Newton's method."""
    X, y = rl.datasets.abalone()
    A = np.c_[np.ones(len(y)), X[["diameter", "shell_weight"]]]
    b = np.zeros(3)
    for _ in range(25):
        p = expit(A @ b)
        b += np.linalg.solve(A.T * (p * (1 - p)) @ A, A.T @ (y.to_numpy() - p))
    return {"risk": expit(b @ [1, v.diameter, v.weight])}


def solve_quick_net_benefit_of_flags(v):
    """Build rows with these counts, and weight false alarms by the cost threshold's odds."""
    y = np.arange(v.n) < v.caught
    flagged = np.arange(v.n) < v.caught + v.alarms
    (_, alarms), (_, caught) = confusion_matrix(y, flagged, normalize="all")
    t = rl.cost_threshold(v.miss)
    return {"per_thousand": 1000 * (caught - alarms * t / (1 - t))}


def solve_quick_prevalence_from_weights(v):
    y = np.repeat([1, 0], [v.events, v.others])
    return {"prevalence": np.repeat(y, np.where(y, v.few, v.many)).mean()}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-net-benefit-of-flags": solve_quick_net_benefit_of_flags,
    "quick-prevalence-from-weights": solve_quick_prevalence_from_weights,
    "missing-outcomes": solve_missing_outcomes,
    "write-a-leak-screen": lambda v: {"auc_alone": compute_univariate_auc},
    "audit-the-abalone": solve_audit_the_abalone,
    "audit-then-predict": solve_audit_then_predict,
}
