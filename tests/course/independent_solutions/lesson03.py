"""Independent computations of lesson 3's answer keys."""

import numpy as np
import pandas as pd
from scipy.special import comb
from scipy.stats import binom, hypergeom

import rarelearn as rl


def compute_any_empty_fold_probability(n, events, k):
    """Count the assignments with no empty fold, by multiplying one polynomial for each fold."""
    ways = np.ones(1)
    for fold in np.array_split(np.arange(n), k):
        ways = np.convolve(ways, np.r_[0, comb(len(fold), np.arange(1, events + 1))])[: events + 1]
    return 1 - ways[events] / comb(n, events)


def solve_empty_fold_chance(v):
    distribution = binom(v.size, v.events / v.n)
    return {"expected": distribution.mean(), "probability": distribution.pmf(0)}


def solve_read_fold_counts(v):
    y = np.concatenate([np.arange(10) < events for events in v.counts])
    events = pd.Series(y).groupby(np.arange(len(y)) // 10).sum()
    return {"total": y.sum(), "mean_events": 10 * y.mean(), "spread": np.ptp(events.to_numpy())}


def solve_one_fold_or_any(v):
    one_fold = hypergeom.pmf(0, v.n, v.events, v.size)
    return {
        "one_fold": one_fold,
        "any_fold": compute_any_empty_fold_probability(v.n, v.events, v.k),
        "mean_empty": binom.mean(v.k, one_fold),
    }


def solve_most_folds(v):
    k = 2
    while compute_any_empty_fold_probability(v.n, v.events, k + 1) <= v.percent / 100:
        k += 1
    return {"most_folds": k}


def count_training_events(y, folds):
    return y @ (folds[:, None] != np.arange(1, folds.max() + 1))


def solve_count_a_real_deal(v):
    y = rl.datasets.abalone()[1].to_numpy()
    folds = np.random.RandomState(v.seed).permutation(len(y)) % v.k + 1
    return {
        "no_auc": v.k - len(set(folds[y == 1])),
        "fewest_to_learn_from": count_training_events(y, folds).min(),
        "chance": compute_any_empty_fold_probability(len(y), y.sum(), v.k),
    }


def solve_quick_fewest_to_train_on(v):
    y = np.concatenate([np.arange(40) < events for events in v.counts])
    return {"fewest": rl.fold_counts(y, np.arange(len(y)) // 40)["train_events"].min()}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-binomial-empty-fold": lambda v: {"chance": binom.pmf(0, v.size, v.prevalence)},
    "quick-exact-empty-fold": lambda v: {"chance": hypergeom.pmf(0, v.n, v.events, 3)},
    "quick-fewest-to-train-on": solve_quick_fewest_to_train_on,
    "empty-fold-chance": solve_empty_fold_chance,
    "read-fold-counts": solve_read_fold_counts,
    "report-fold-counts": solve_read_fold_counts,
    "one-fold-or-any": solve_one_fold_or_any,
    "most-folds": solve_most_folds,
    "write-empty-chance": lambda v: {"chance_empty": lambda *sizes: hypergeom.pmf(0, *sizes)},
    "write-training-events": lambda v: {"training_events": count_training_events},
    "count-a-real-deal": solve_count_a_real_deal,
}
