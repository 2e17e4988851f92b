"""Tests of lesson 8's claims about intervals."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom

import rarelearn as rl


def compute_coverage(expected, rows):
    events = np.arange(rows + 1)
    risk = expected / rows
    low, high = rl.proportion_interval(events, rows)
    return binom.pmf(events, rows, risk)[(low <= risk) & (risk <= high)].sum()


@pytest.mark.parametrize("rows", [29, 59, 835])
def test_wilson_interval_undercovers_only_near_zero_expected_events(rows):
    assert compute_coverage(0.15, rows) == pytest.approx(0.86, abs=0.005)
    assert all(
        0.91 < compute_coverage(expected, rows) < 0.99 for expected in np.linspace(1, 12, 111)
    )


def test_band_coverage_is_pointwise_not_simultaneous():
    rng = np.random.RandomState(0)
    p = expit(rng.normal(-2.35, 1, 294))
    covered = []
    for _ in range(400):
        curve = rl.smooth_calibration(rng.uniform(size=len(p)) < p, p)
        covered.append((curve["low"] <= curve.index) & (curve.index <= curve["high"]))
    assert np.mean(covered, axis=0).min() > 0.9
    assert np.all(covered, axis=1).mean() == pytest.approx(0.8, abs=0.06)


def test_miscalibrated_model_often_passes_with_few_events():
    rng = np.random.RandomState(0)
    true = rng.normal(-2.35, 1, 294)
    passed = []
    for _ in range(300):
        too_high = expit(true + np.log(1.5))
        table = rl.calibration_table(rng.uniform(size=294) < expit(true), too_high, bins=5)
        passed.append(table["mean_prob"].between(table["low"], table["high"]).all())
    assert np.mean(passed) > 0.3
