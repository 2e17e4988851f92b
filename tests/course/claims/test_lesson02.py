"""Tests of lesson 2's claims."""

import numpy as np
from scipy.stats import binom
from sklearn.metrics import log_loss, roc_auc_score

import rarelearn as rl


def predict_baseline(y, folds):
    return np.array([y[folds != fold].mean() for fold in folds])


def test_log_transform_reverses_comparison_with_baseline():
    X, y = rl.datasets.heart_failure(30)
    logged = X.assign(creatinine_phosphokinase=np.log(X["creatinine_phosphokinase"]))
    folds = np.random.RandomState(2026).permutation(len(y)) % 15
    model = rl.PenalizedLogistic(1, 0)
    raw, log = (
        log_loss(y, rl.out_of_fold(model, table, y, folds)["prob"]) for table in (X, logged)
    )
    assert log < log_loss(y, predict_baseline(y.to_numpy(), folds)) < raw


def test_true_risks_lose_to_baseline_in_a_third_of_small_folds():
    high, high_events, low_events = np.ogrid[:21, :21, :21]
    probability = (
        binom.pmf(high, 20, 0.2)
        * binom.pmf(high_events, high, 0.17)
        * binom.pmf(low_events, 20 - high, 0.02)
    )
    gain = sum(
        events * np.log(risk / 0.05) + (rows - events) * np.log((1 - risk) / 0.95)
        for rows, events, risk in [(high, high_events, 0.17), (20 - high, low_events, 0.02)]
    )
    assert np.sum(probability * gain) > 0
    assert 0.31 < probability[gain < 0].sum() < 0.36


def test_baseline_pooled_auc_is_low_for_every_shuffle():
    y = np.arange(294) < 35
    rng = np.random.RandomState(0)
    aucs = [roc_auc_score(y, predict_baseline(y, rng.permutation(294) % 15)) for _ in range(40)]
    assert max(aucs) < 0.45
