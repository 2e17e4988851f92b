"""Tests of lesson 4's claims, vectorized over many tables of noise."""

import numpy as np
from scipy.special import expit

Y = np.arange(294) < 35
ALL_ROWS = np.arange(294)


def compute_held_out_aucs(X, train, test):
    """Fit a logistic regression to each table of a stack, and return its AUC on the `test` rows."""
    design = np.concatenate([np.ones_like(X[..., :1]), X], axis=-1)
    rows = design[..., train, :]
    b = np.zeros((*X.shape[:-2], design.shape[-1], 1))
    b[..., 0, 0] = np.log(Y[train].mean() / (1 - Y[train].mean()))
    for _ in range(5):
        p = expit(rows @ b)
        b += np.linalg.solve(rows.mT @ (rows * (p * (1 - p))), rows.mT @ (Y[train, None] - p))
    scores = design[..., test, :] @ b
    return np.mean(scores[..., Y[test], :] > scores[..., ~Y[test], :].mT, axis=(-2, -1))


def make_splits(rows, k):
    return [(np.setdiff1d(rows, rows[fold::k]), rows[fold::k]) for fold in range(k)]


def compute_cv_aucs(X, rows, k):
    return np.mean([compute_held_out_aucs(X, *split) for split in make_splits(rows, k)], axis=0)


def select_top_ten_columns(X, rows):
    weights = np.zeros(len(Y))
    weights[rows] = Y[rows] - Y[rows].mean()
    return np.take_along_axis(X, np.argsort(-np.abs(weights @ X))[:, None, :10], axis=2)


def compute_standard_error(values):
    return values.std(ddof=1) / np.sqrt(len(values))


def test_screening_inside_folds_is_unbiased_but_noisy():
    rng = np.random.RandomState(0)
    leaky = []
    unbiased = []
    for _ in range(10):
        X = rng.normal(size=(10, 294, 1000))
        leaky += list(compute_cv_aucs(select_top_ten_columns(X, ALL_ROWS), ALL_ROWS, 5))
        folds = [
            compute_held_out_aucs(select_top_ten_columns(X, train), train, test)
            for train, test in make_splits(ALL_ROWS, 5)
        ]
        unbiased += list(np.mean(folds, axis=0))
    assert min(leaky) > 0.7
    assert abs(np.mean(unbiased) - 0.5) < 3 * compute_standard_error(np.array(unbiased))
    assert np.mean(np.abs(np.array(unbiased) - 0.5) >= 0.14) > 0.02


def test_best_cv_score_is_optimistic_and_nested_score_is_unbiased():
    X = np.random.RandomState(0).normal(size=(30, 10, 294, 5))
    nested = np.mean(
        [
            compute_held_out_aucs(
                X[np.arange(30), compute_cv_aucs(X, train, 3).argmax(axis=1)], train, test
            )
            for train, test in make_splits(ALL_ROWS, 5)
        ],
        axis=0,
    )
    max_aucs = compute_cv_aucs(X, ALL_ROWS, 5).max(axis=1)
    assert max_aucs.mean() - 0.5 > 5 * compute_standard_error(max_aucs)
    assert abs(nested.mean() - 0.5) < 3 * compute_standard_error(nested) < 0.05
