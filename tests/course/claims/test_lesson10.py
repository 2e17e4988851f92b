"""Tests of lesson 10's claims about sampling variation in the total cost."""

import numpy as np
from scipy.special import expit

import rarelearn as rl


def compute_row_costs(died, flagged):
    return np.where(died, 9 * ~flagged, flagged)


def test_cost_difference_of_weighting_and_prevalence_threshold_is_not_significant():
    study = rl.heart_failure_study(["GLM", "GLM, ifw"], n_jobs=1)
    plain, weighted = (rows for _, rows in study.groupby("model"))
    died = plain["observed"] == 1
    weighted_costs = compute_row_costs(died, weighted["prob"] >= 0.5)
    differences = weighted_costs - compute_row_costs(died, plain["prob"] >= died.mean())
    totals = np.random.RandomState(0).choice(differences, size=(4000, len(differences))).sum(axis=1)
    low, high = np.percentile(totals, [2.5, 97.5])
    assert differences.sum() > 0
    assert low < 0 < high


def test_tuned_threshold_has_lower_apparent_cost_and_higher_true_cost():
    rng = np.random.RandomState(0)
    grid = np.arange(1, 51) / 100
    population = expit(rng.normal(-2.3, 0.9, size=20_000))[:, None]
    expected = np.where(population >= grid, 1 - population, 9 * population).mean(axis=0)
    apparent_costs, best_indices = [], []
    for _ in range(500):
        p = rng.choice(population[:, 0], size=(294, 1))
        sample_costs = compute_row_costs(rng.uniform(size=p.shape) < p, p >= grid).mean(axis=0)
        apparent_costs.append(sample_costs.min())
        best_indices.append(sample_costs.argmin())
    assert grid[expected.argmin()] == 0.1
    assert np.mean(apparent_costs) < 0.96 * expected.min()
    assert expected[best_indices].mean() > 1.03 * expected.min()
