"""Independent computations of lesson 17's answer keys.

Methods: scikit-learn's scores and fits, in plain loops.
"""

import numpy as np
from scipy.special import expit
from sklearn.metrics import brier_score_loss, mean_absolute_error, roc_auc_score

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def fit_logistic(X, y, weights=None):
    return create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10).fit(
        X, y, weights
    )


def solve_correct_and_shrink(v):
    x = np.tile(np.linspace(-2, 2, 9), 2)
    y = np.repeat([1, 0], 9)
    true = expit(v.slope * (v.coefficient * x - 2))
    refitted = fit_logistic(x[:, None], y, np.where(y, true, 1 - true))
    return {"brier": v.original + (v.apparent - v.own), "shrunk": refitted.coef_.item()}


def solve_a_model_that_memorizes(v):
    rows = np.arange(10 * v.events)
    y, memorized = rows < v.events, rows < v.seen
    on_original = roc_auc_score(y, memorized)
    corrected = roc_auc_score(y, y) - (roc_auc_score(memorized, memorized) - on_original)
    return {"on_original": on_original, "too_high": corrected - roc_auc_score(y, 0 * rows)}


def compute_brier_optimism(y, refits, resamples):
    copies = [np.bincount(rows, minlength=len(y)) for rows in resamples]
    resample_scores = [
        brier_score_loss(y, p, sample_weight=w) for p, w in zip(refits, copies, strict=True)
    ]
    return np.mean(resample_scores) - np.mean([brier_score_loss(y, p) for p in refits])


def compute_reversal_rate(risk, refits, threshold):
    below = np.array([np.searchsorted(np.sort(row_refits), threshold) for row_refits in refits.T])
    return np.where(risk < threshold, len(refits) - below, below) / len(refits)


def solve_bootstrap_the_selection(v):
    X, y = (part.to_numpy(float) for part in rl.datasets.heart_failure(v.horizon))
    seeds = np.random.RandomState(v.seed).randint(2**31 - 1, size=40)
    resamples = [np.random.RandomState(seed).randint(len(y), size=len(y)) for seed in seeds]
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    all_rows = np.arange(len(y))

    def compute_aucs(fit_rows, selection_rows):
        strength = np.abs(np.corrcoef(X[selection_rows].T, y[selection_rows])[-1, :-1])
        selected = X[:, np.argsort(strength)[-v.k :]]
        p = fit_logistic(selected[fit_rows], y[fit_rows]).decision_function(selected)
        return roc_auc_score(y[fit_rows], p[fit_rows]), roc_auc_score(y, p)

    apparent = compute_aucs(all_rows, all_rows)[0]
    return {
        "chosen_once": apparent
        + np.diff([compute_aucs(rows, all_rows) for rows in resamples]).mean(),
        "chosen_again": apparent + np.diff([compute_aucs(rows, rows) for rows in resamples]).mean(),
    }


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-subtract-the-optimism": lambda v: {"corrected": v.original - (v.own - v.apparent)},
    "quick-mean-change": lambda v: {"mean_change": mean_absolute_error([v.risk] * 4, v.refits)},
    "correct-and-shrink": solve_correct_and_shrink,
    "a-model-that-memorizes": solve_a_model_that_memorizes,
    "write-the-optimism": lambda v: {"brier_optimism": compute_brier_optimism},
    "write-reversed-decisions": lambda v: {"reversed_share": compute_reversal_rate},
    "bootstrap-the-selection": solve_bootstrap_the_selection,
}
