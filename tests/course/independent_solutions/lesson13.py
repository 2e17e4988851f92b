"""Independent computations of lesson 13's answer keys."""

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from scipy.optimize import brentq
from scipy.special import logit
from sklearn.metrics import precision_score
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import NearestNeighbors

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def solve_rows_after_rebalancing(v):
    X, y = np.arange(v.n, dtype=float)[:, None], (np.arange(v.n) < v.events).astype(int)
    train, _ = next(StratifiedKFold(5).split(X, y))
    undersampled, smote = (
        s.fit_resample(X[train], y[train])[1] for s in (RandomUnderSampler(), SMOTE())
    )
    shift = logit(y.mean()) - logit(smote.mean())
    return {"under_rows": len(undersampled), "invented": len(smote) - len(train), "shift": shift}


def solve_threshold_hidden_in_a_sampler(v):
    t = brentq(lambda p: p / (p + (1 - p) / v.k) - v.cut, 0, 1)
    cost = brentq(lambda miss: rl.cost_threshold(miss) - t, 1e-3, 1e4)
    return {"plain_threshold": t, "miss_cost": cost}


def synthesize_smote_row(events, i, rank, step):
    nearest = NearestNeighbors(n_neighbors=rank).fit(events).kneighbors(return_distance=False)
    return np.average(events[[i, nearest[i, -1]]], axis=0, weights=[1 - step, step])


def count_leaked_rows(source, folds):
    return (pd.Series(folds).groupby(source).transform("nunique") > 1).sum()


def solve_oversample_the_abalone(v):
    """Copies become weights, and the predictors stay unscaled: neither changes the fit."""
    X, y = rl.datasets.abalone()
    X, y = X.drop(columns="sex").to_numpy(), y.to_numpy()
    folds = rl.assign_folds(y, 4, seed=v.seed)
    plain = np.empty(len(y))
    oversampled = np.empty(len(y))
    model = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10)
    for held_out in (folds == k for k in range(1, 5)):
        sampler = RandomOverSampler(random_state=0)
        sampler.fit_resample(X[~held_out], y[~held_out])
        for scores, weights in [(plain, None), (oversampled, np.bincount(sampler.sample_indices_))]:
            scores[held_out] = model.fit(X[~held_out], y[~held_out], weights).decision_function(
                X[held_out]
            )
    threshold = np.sort(plain)[-np.sum(oversampled >= 0)]
    return {
        "over_precision": precision_score(y, oversampled >= 0),
        "plain_catch": y[plain >= threshold].sum(),
    }


def solve_quick_risk_after_balancing(v):
    """Find the risk of a group whose events, with their copies, make up the share shown."""
    copies = v.others / v.events
    return {"risk": brentq(lambda p: copies * p / (copies * p + 1 - p) - v.shown, 0, 1)}


def solve_quick_cost_behind_balancing(v):
    return {"miss_cost": brentq(lambda miss: rl.cost_threshold(miss) - v.events / v.n, 1, 1e4)}


def solve_quick_precision_on_balanced_rows(v):
    flagged = np.repeat([1, 0], [v.caught, v.alarms])
    weights = np.where(flagged, 1, v.k)
    return {"precision": precision_score(flagged, np.ones_like(flagged), sample_weight=weights)}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-risk-after-balancing": solve_quick_risk_after_balancing,
    "quick-cost-behind-balancing": solve_quick_cost_behind_balancing,
    "quick-precision-on-balanced-rows": solve_quick_precision_on_balanced_rows,
    "rows-after-rebalancing": solve_rows_after_rebalancing,
    "threshold-hidden-in-a-sampler": solve_threshold_hidden_in_a_sampler,
    "write-a-smote-row": lambda v: {"smote_row": synthesize_smote_row},
    "write-a-leak-count": lambda v: {"leaked_rows": count_leaked_rows},
    "oversample-the-abalone": solve_oversample_the_abalone,
    "flags-with-and-without-a-sampler": solve_oversample_the_abalone,
}
