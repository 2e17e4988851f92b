"""Tests of lesson 3's claims."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.preprocessing import scale

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def simulate_empty_fold_rate(n, events, k, shuffles):
    rng = np.random.default_rng(0)
    counts = rng.multivariate_hypergeometric(np.bincount(np.arange(n) % k), events, size=shuffles)
    return (counts == 0).any(axis=1).mean()


def test_six_folds_need_25_events():
    rate_at_24, rate_at_25 = (
        simulate_empty_fold_rate(200, events, 6, 200_000) for events in (24, 25)
    )
    assert rate_at_25 < 0.05 < rate_at_24


def test_more_rows_do_not_reduce_empty_fold_rate():
    small_sample_rate, large_sample_rate = (
        simulate_empty_fold_rate(n, 10, 6, 50_000) for n in (200, 2000)
    )
    assert 0.7 < small_sample_rate < large_sample_rate


@pytest.mark.parametrize("events", [1, 2])
def test_one_or_two_events_are_usually_separable(events):
    X, y = rl.datasets.heart_failure(30)
    design = np.c_[np.ones(len(y)), scale(X)]
    y = y.to_numpy()
    survivors = design[59:]
    rng = np.random.RandomState(0)
    separable = []
    for _ in range(40):
        deaths = design[rng.choice(np.flatnonzero(y), events, replace=False)]
        constraints = np.r_[survivors, -deaths]
        result = linprog(np.zeros(12), constraints, -np.ones(len(constraints)), bounds=(None, None))
        separable.append(result.success)
    assert np.mean(separable) > 0.7


def test_scikit_learn_rejects_fit_with_no_events():
    with pytest.raises(ValueError, match="class"):
        create_logistic_regression(alpha=0, solver="newton-cholesky").fit(
            [[0], [1], [2]], [0, 0, 0]
        )
