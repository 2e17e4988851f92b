"""Tests of lesson 1's claims and exercise feedback."""

import numpy as np
import pytest
from sklearn.metrics import log_loss

import rarelearn as rl


@pytest.fixture(scope="module")
def held_out_predictions():
    """Return the held-out outcomes, and the risks of the baseline and of the two models."""
    X, y = rl.datasets.heart_failure(30)
    logged = X.assign(creatinine_phosphokinase=np.log(X["creatinine_phosphokinase"]))
    fit = rl.PenalizedLogistic(penalty=0).fit
    raw, log = (fit(table[::2], y[::2]).predict_risk(table[1::2]) for table in (X, logged))
    return y[1::2].to_numpy(), np.full(len(raw), y[::2].mean()), np.array(raw), np.array(log)


def test_log_transform_reverses_comparison_with_baseline(held_out_predictions):
    y, *risks = held_out_predictions
    assert [round(log_loss(y, p), 3) for p in risks] == [0.358, 0.385, 0.325]


def test_gain_over_baseline_is_not_significant(held_out_predictions):
    y, baseline, _, logged = held_out_predictions
    gains = np.log(np.where(y, logged / baseline, (1 - logged) / (1 - baseline)))
    resampled = np.random.RandomState(0).choice(gains, size=(4000, len(y))).mean(axis=1)
    low, high = np.quantile(resampled, [0.05, 0.95])
    assert low < 0 < high


@pytest.mark.parametrize("true_risk", [0.02, 0.1, 0.4])
def test_true_risk_minimizes_log_loss(true_risk):
    y = np.random.RandomState(0).uniform(size=200_000) < true_risk
    losses = [rl.log_loss(y, np.full(len(y), true_risk * factor)) for factor in (0.8, 1, 1.25)]
    assert np.argmin(losses) == 1


@pytest.mark.usefixtures("course_directory")
def test_accuracy_of_one_is_recognized_as_mistake():
    verdict = rl.exercise("accuracy-for-free").check(baseline_accuracy=1).parts["baseline_accuracy"]
    assert verdict.mistake == "Events left out"
