"""Tests of lesson 12's claims about its bootstrap interval and tuned thresholds."""

import numpy as np
from scipy.special import expit

import rarelearn as rl


def compute_row_benefits(y):
    """Return each row's contribution to the net benefit if flagged, at a threshold of 0.1."""
    return y - (1 - y) / 9


def test_bootstrap_interval_covers_net_benefit_gain_of_fixed_risks():
    rng = np.random.RandomState(0)
    covered = []
    population = expit(rng.normal(-2.3, 0.9, size=200_000))
    true_gain = -np.mean(compute_row_benefits(population) * (population < 0.1))
    for _ in range(400):
        p = rng.choice(population, size=294)
        gain = -compute_row_benefits(rng.uniform(size=294) < p) * (p < 0.1)
        low, high = np.percentile(rng.choice(gain, size=(500, 294)).mean(axis=1), [2.5, 97.5])
        covered.append(low <= true_gain <= high)
    assert 0.9 < np.mean(covered) < 0.98


def test_threshold_tuned_on_twenty_events_has_higher_apparent_and_lower_true_benefit():
    rng = np.random.RandomState(1)
    grid = np.arange(1, 51) / 100
    results = []

    def simulate_sample(n):
        X = rng.normal(size=(n, 3))
        risk = expit(-3.5 + 0.7 * X.sum(axis=1))
        return X, rng.uniform(size=n) < risk, risk

    X_all, _, true_risk = simulate_sample(10_000)
    for _ in range(200):
        model = rl.PenalizedLogistic(penalty=0).fit(*simulate_sample(400)[:2])
        X, y, _ = simulate_sample(400)
        benefits = compute_row_benefits(y) @ (model.predict_risk(X)[:, None] >= grid) / len(y)
        flags = model.predict_risk(X_all)[:, None] >= [grid[benefits.argmax()], 0.1]
        results.append([benefits.max(), *(compute_row_benefits(true_risk) @ flags / len(flags))])
    apparent, tuned, from_costs = np.transpose(results)
    for difference in (apparent - from_costs, from_costs - tuned):
        assert difference.mean() > 3 * difference.std() / np.sqrt(len(difference))
