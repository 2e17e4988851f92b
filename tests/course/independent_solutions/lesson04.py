"""Independent computations of lesson 4's answer keys."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import KFold, PredefinedSplit, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def count_training_events(n, events, k):
    y = np.arange(n) < events
    return [y[train].sum() for train, _ in StratifiedKFold(k).split(y, y)]


def solve_stratified_counts(v):
    y = np.arange(400) < v.events
    farm = np.where(y, np.arange(400) % v.farms, np.arange(400) % 40)
    with pytest.warns(rl.RareEventWarning):
        folds = rl.assign_folds(y, v.k, groups=farm)
    return {
        "fewest_training": min(count_training_events(400, v.events, v.k)),
        "must_be_empty": len(set(folds) - set(folds[y])),
    }


def solve_fewer_folds(v):
    before, after = (len(next(KFold(k).split(range(v.n)))[0]) for k in (v.before, v.after))
    events = np.mean(count_training_events(v.n, v.events, v.after))
    return {"change": after - before, "training_events": events}


def solve_nested_by_hand(v):
    selected_scores = [
        max(zip(*fold, strict=True))[1] for fold in zip(v.inner, v.outer, strict=True)
    ]
    return {
        "winner_auc": pd.DataFrame(v.outer).mean().max(),
        "nested_auc": sum(selected_scores) / 3,
    }


def scale_held_out(x, folds, fold):
    return StandardScaler().fit(x[folds != fold, None]).transform(x[folds == fold, None])[:, 0]


def compute_forward_baseline(y, year):
    counts = rl.fold_counts(y, year, forward=True).iloc[1:]
    return counts["train_events"] / counts["train_size"]


def compute_mean_auc(X, y, folds, *steps):
    scores = cross_val_score(
        make_pipeline(*steps), X, y, cv=PredefinedSplit(folds), scoring="roc_auc"
    )
    return scores.mean()


def solve_close_the_leak(v):
    predictors, y = rl.datasets.heart_failure(30)
    X = np.c_[predictors, np.random.RandomState(v.seed).normal(size=(len(y), 500))]
    folds = rl.assign_folds(y, 5, seed=v.seed)
    glm = StandardScaler(), create_logistic_regression(alpha=0, solver="newton-cg", tol=1e-9)
    strongest = np.argsort(ttest_ind(X[y == 1], X[y == 0]).pvalue)[: v.keep]
    return {
        "leaky_auc": compute_mean_auc(X[:, strongest], y, folds, *glm),
        "honest_auc": compute_mean_auc(X, y, folds, SelectKBest(k=v.keep), *glm),
    }


def solve_keep_twins_together(v):
    X, y = rl.datasets.wine()
    rows = X.to_numpy()
    folds = rl.assign_folds(y.to_numpy(), v.k, seed=v.seed)
    groups = np.unique(rows, axis=0, return_inverse=True)[1].ravel()
    exposed = sum(np.isin(groups[folds == f], groups[folds != f]).sum() for f in set(folds))
    grouped_folds = rl.assign_folds(y, v.k, seed=v.seed, groups=groups)
    neighbours = KNeighborsClassifier(40, weights="distance", algorithm="ball_tree")
    return {
        "exposed": exposed,
        "grouped_auc": compute_mean_auc(X, y, grouped_folds, StandardScaler(), neighbours),
    }


def solve_quick_rows_of_an_inner_fit(v):
    train, _ = next(KFold(v.outer).split(range(v.n)))
    return {"rows": len(next(KFold(v.inner).split(train))[0])}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-stratified-training-events": lambda v: {
        "most": max(count_training_events(400, v.events, v.k))
    },
    "quick-rows-of-an-inner-fit": solve_quick_rows_of_an_inner_fit,
    "stratified-counts": solve_stratified_counts,
    "stratify-or-group": solve_stratified_counts,
    "fewer-folds": solve_fewer_folds,
    "cost-of-fewer-folds": solve_fewer_folds,
    "nested-by-hand": solve_nested_by_hand,
    "write-fold-scaling": lambda v: {"scale_held_out": scale_held_out},
    "write-forward-baseline": lambda v: {"forward_baseline": compute_forward_baseline},
    "close-the-leak": solve_close_the_leak,
    "measure-and-close-the-leak": solve_close_the_leak,
    "keep-twins-together": solve_keep_twins_together,
}
