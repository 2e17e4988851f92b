"""Independent computations of lesson 11's answer keys."""

import numpy as np
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.special import expit, log_expit, logit
from scipy.stats import binom
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import log_loss

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def solve_apply_a_recalibration(v):
    def recalibrate(p):
        odds = np.exp(v.a) * (p / (1 - p)) ** v.b
        return odds / (1 + odds)

    return {
        "new_risk": recalibrate(v.old),
        "old_cut": brentq(lambda p: recalibrate(p) - v.t, 0, 1 - 1e-12),
    }


def solve_isotonic_by_hand(v):
    y = np.concatenate([np.arange(n) < k for n, k in zip(v.rows, v.events, strict=True)])
    isotonic = IsotonicRegression().fit(np.repeat(range(5), v.rows), y.astype(float))
    return {"third_risk": isotonic.predict([2])[0], "surprise": binom.sf(0, v.new, 0.01)}


def solve_recalibrate_the_wine_lasso(v):
    X, y = rl.datasets.wine()
    X, y = X[~X.duplicated()], y[~X.duplicated()]
    split = rl.assign_folds(y, 3, seed=v.seed)
    weights = np.where(y[split == 1], 1 / y[split == 1].mean(), 1 / (1 - y[split == 1].mean()))
    lasso = rl.PenalizedLogistic(penalty=v.penalty).fit(X[split == 1], y[split == 1], weights)
    x = lasso.decision_function(X)
    sign = 2 * y.to_numpy() - 1
    a, b = minimize(lambda c: -log_expit(sign * (c[0] + c[1] * x))[split == 2].sum(), [0, 1]).x
    return {"line_slope": b, "mended_loss": log_loss(y[split == 3], expit(a + b * x[split == 3]))}


def fit_intercept(y, p):
    """The shift with the highest likelihood is also the one that matches the prevalence."""
    return minimize_scalar(lambda a: -log_expit((2 * y - 1) * (logit(p) + a)).sum()).x


def solve_quick_calibration_intercept(v):
    y = np.arange(100) < round(100 * v.prevalence)
    return {"intercept": fit_intercept(y, np.full(100, v.risk))}


def solve_quick_apply_a_line(v):
    odds = np.exp(v.a) * (v.old / (1 - v.old)) ** v.b
    return {"risk": odds / (1 + odds)}


def solve_quick_line_from_a_sample(v):
    y = np.repeat([1, 0], [v.events, v.kept])
    x = np.random.RandomState(0).normal(y)[:, None]
    line = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(x, y)
    return {"mean_risk": line.predict_proba(x)[:, 1].mean()}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-calibration-intercept": solve_quick_calibration_intercept,
    "quick-apply-a-line": solve_quick_apply_a_line,
    "quick-line-from-a-sample": solve_quick_line_from_a_sample,
    "apply-a-recalibration": solve_apply_a_recalibration,
    "isotonic-by-hand": solve_isotonic_by_hand,
    "write-calibration-intercept": lambda v: {"my_intercept": fit_intercept},
    "recalibrate-the-wine-lasso": solve_recalibrate_the_wine_lasso,
}
