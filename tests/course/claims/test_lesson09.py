"""Tests of lesson 9's claims about sampling variation, on other simulated samples."""

import numpy as np
import pytest
from scipy.special import expit

import rarelearn as rl


def compute_corrected_risk_ratio(true_log_odds, n, seed):
    rng = np.random.RandomState(seed)
    x = rng.normal(size=(n, 1))
    y = rng.uniform(size=n) < expit(true_log_odds(x[:, 0]))
    model = rl.Weighted(rl.PenalizedLogistic(penalty=0), correct=True).fit(x, y)
    return model.predict_risk(x).mean() / y.mean()


def test_correction_error_vanishes_with_correct_specification():
    def simulate_ratios(n):
        return [compute_corrected_risk_ratio(lambda x: -4 + 1.2 * x, n, s) for s in range(20)]

    small, large = np.abs(np.log(simulate_ratios(1000))), np.abs(np.log(simulate_ratios(25_000)))
    assert large.mean() < small.mean() / 3
    assert large.mean() < 0.01


@pytest.mark.parametrize("n", [40_000, 400_000])
def test_correction_error_persists_with_misspecification(n):
    ratio = compute_corrected_risk_ratio(lambda x: -4 + 0.8 * x + 0.5 * x**2, n, seed=1)
    assert 0.85 < ratio < 0.92
