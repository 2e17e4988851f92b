"""Independent computations of lesson 2's answer keys."""

import numpy as np
from scipy.optimize import brentq
from scipy.stats import bernoulli, mannwhitneyu
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import brier_score_loss, log_loss, recall_score, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import scale

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def predict_out_of_fold(model, X, y, folds):
    return cross_val_predict(model, X, y, cv=PredefinedSplit(folds), method="predict_proba")[:, 1]


def solve_one_event_fold(v):
    y = np.arange(v.others + 1) == 0
    baseline_loss = log_loss(y, np.full(len(y), v.flat))

    def compute_loss(p_event):
        return -bernoulli.logpmf(y, np.where(y, p_event, v.p_other)).mean()

    return {
        "model_loss": compute_loss(v.p_event),
        "tie_risk": brentq(lambda p: compute_loss(p) - baseline_loss, 1e-9, 1),
    }


def solve_fold_with_no_events(v):
    p = np.where(np.arange(v.n) < v.risky, v.high, v.low)
    before, after = (log_loss([0] * v.n, risks, labels=[0, 1]) for risks in (p, p / 2))
    return {"gain": before - after}


def solve_three_scores_by_hand(v):
    y, p = np.repeat([1, 0], [len(v.p_events), len(v.p_others)]), np.r_[v.p_events, v.p_others]
    return {
        "brier": brier_score_loss(y, p),
        "auc": roc_auc_score(y, p),
        "sensitivity": recall_score(y, p >= v.t),
    }


def solve_fold_mean_or_pooled(v):
    folds = [
        np.arange(n) < flagged_count
        for n, flagged_count in zip(v.events, v.flagged, strict=True)
        if n
    ]
    mean = np.mean([flags.mean() for flags in folds])
    flipped = np.mean([(~flags if len(flags) == 1 else flags).mean() for flags in folds])
    return {"fold_mean": mean, "pooled": np.concatenate(folds).mean(), "swing": abs(flipped - mean)}


def compute_auc(y, p):
    if len(set(y)) == 1:
        return np.nan
    return mannwhitneyu(p[y == 1], p[y == 0]).statistic / y.sum() / (1 - y).sum()


def solve_cross_validate_wine(v):
    X, y = rl.datasets.wine()
    folds = np.random.RandomState(v.seed).permutation(len(y)) % v.k + 1
    p = predict_out_of_fold(
        create_logistic_regression(alpha=0, solver="newton-cg", tol=1e-9), scale(X), y, folds
    )
    aucs = [roc_auc_score(y[folds == fold], p[folds == fold]) for fold in set(folds[y == 1])]
    return {"scored": len(aucs), "mean_auc": np.mean(aucs), "pooled_auc": roc_auc_score(y, p)}


def solve_quick_auc_of_one_event(v):
    p = np.repeat([0.2, 0.1, 0.2, 0.3], [1, v.lower, v.tied, v.higher])
    return {"auc": roc_auc_score(np.arange(len(p)) == 0, p)}


def solve_quick_baseline_of_a_fold(v):
    y = np.r_[np.arange(v.size) < v.held, np.arange(v.n - v.size) < v.events - v.held]
    return {
        "risk": predict_out_of_fold(DummyClassifier(), y[:, None], y, np.arange(v.n) // v.size)[0]
    }


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-auc-of-one-event": solve_quick_auc_of_one_event,
    "quick-baseline-of-a-fold": solve_quick_baseline_of_a_fold,
    "quick-mean-of-fold-aucs": lambda v: {
        "fold_mean": np.nanmean([v.first, v.second, np.nan, v.last])
    },
    "one-event-fold": solve_one_event_fold,
    "judge-a-one-event-fold": solve_one_event_fold,
    "fold-with-no-events": solve_fold_with_no_events,
    "scores-of-a-dry-fold": solve_fold_with_no_events,
    "three-scores-by-hand": solve_three_scores_by_hand,
    "fold-mean-or-pooled": solve_fold_mean_or_pooled,
    "write-auc": lambda v: {"my_auc": compute_auc},
    "write-fold-baseline": lambda v: {
        "baseline_risks": lambda y, folds: cross_val_predict(
            DummyRegressor(), y[:, None], y, cv=PredefinedSplit(folds)
        )
    },
    "cross-validate-wine": solve_cross_validate_wine,
}
