"""Simulation tests of lesson 19's claims about sampling, clusters and late labels."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.preprocessing import SplineTransformer

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def fit_logistic(X, y):
    return create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10).fit(X, y)


def fit_sampled_and_full(log_odds, sampling_rate):
    """Return the corrected intercept and coefficient of a sample, and those of all the rows."""
    rng = np.random.RandomState(0)
    x = rng.normal(size=500_000)
    y = rng.uniform(size=len(x)) < expit(log_odds(x))
    kept = y | (rng.uniform(size=len(x)) < sampling_rate(x))
    sampled, full = fit_logistic(x[kept, None], y[kept]), fit_logistic(x[:, None], y)
    corrected = np.r_[sampled.intercept_ + np.log(0.05), sampled.coef_[0]]
    return corrected, np.r_[full.intercept_, full.coef_[0]]


def test_correction_recovers_correctly_specified_model():
    corrected, _ = fit_sampled_and_full(lambda x: -5 + x, lambda x: 0.05)
    assert corrected == pytest.approx([-5, 1], abs=0.05)


def test_sampling_changes_coefficient_of_misspecified_model():
    corrected, full = fit_sampled_and_full(lambda x: -5 + 0.8 * x + 0.5 * x**2, lambda x: 0.05)
    assert full[1] - corrected[1] > 0.3


def test_predictor_dependent_sampling_biases_coefficient():
    corrected, _ = fit_sampled_and_full(lambda x: -5 + x, lambda x: np.where(x > 0, 0.08, 0.02))
    assert corrected[1] < 0.7


@pytest.fixture(scope="module")
def flights():
    """Return the predictors and outcomes of January to June, and then of July to December."""
    table = rl.datasets.flights()
    is_training = (table["date"] < "2013-07-01").to_numpy()
    y = table["late"].to_numpy() == 1
    X = np.c_[
        SplineTransformer(n_knots=3, include_bias=False).fit_transform(table[["hour"]]),
        table[["temperature", "humidity", "wind", "visibility"]],
        table["rain"] > 0,
        pd.get_dummies(table["origin"], drop_first=True),
        pd.get_dummies(table["carrier"])[["AA", "B6", "DL", "EV", "MQ", "UA", "US"]],
    ]
    return X[is_training], y[is_training], X[~is_training], y[~is_training]


@pytest.fixture(scope="module")
def full_model(flights):
    return fit_logistic(*flights[:2])


def predict_from_sampled_fit(X, y, X_later, rng):
    kept = y | (rng.uniform(size=len(y)) < 0.05)
    return rl.prior_correct(fit_logistic(X[kept], y[kept]).predict_proba(X_later)[:, 1], 20)


def test_five_percent_sample_preserves_auc_but_lowers_expected_events(flights, full_model):
    X, y, X_later, y_later = flights
    rng = np.random.RandomState(0)
    p_full = full_model.predict_proba(X_later)[:, 1]
    for _ in range(8):
        p = predict_from_sampled_fit(X, y, X_later, rng)
        assert rl.auc(y_later, p) == pytest.approx(rl.auc(y_later, p_full), abs=0.005)
        assert 0.9 < p.sum() / p_full.sum() < 1


def test_sampling_preserves_expected_events_with_correct_specification(flights, full_model):
    X, _, X_later, _ = flights
    rng = np.random.RandomState(0)
    true, true_later = map(full_model.predict_proba, [X, X_later])
    outcomes = (rng.uniform(size=len(X)) < true[:, 1] for _ in range(20))
    ratios = [
        predict_from_sampled_fit(X, y, X_later, rng).sum() / true_later[:, 1].sum()
        for y in outcomes
    ]
    assert min(ratios) < 1 < max(ratios)
    assert np.mean(ratios) == pytest.approx(1, abs=0.02)


def test_only_day_level_bootstrap_has_near_nominal_coverage():
    """Each day's risk is the model's, times a factor with a mean of 1 that is unobserved."""
    rng = np.random.RandomState(0)
    days, flights = 184, 900
    covered, top_ten_shares = [], []
    resample_counts = rng.multinomial(days, np.full(days, 1 / days), size=1000)
    for _ in range(1000):
        expected = 10 * rng.lognormal(-(0.7**2) / 2, 0.7, days)
        events = rng.poisson(expected * rng.lognormal(-(1.2**2) / 2, 1.2, days))
        low, high = rl.proportion_interval(events.sum(), days * flights)
        by_days = np.quantile(
            (resample_counts @ events) / (resample_counts @ expected), [0.025, 0.975]
        )
        covered.append([low < expected.mean() / flights < high, by_days[0] < 1 < by_days[1]])
        top_ten_shares.append(np.sort(events)[-10:].sum() / events.sum())
    by_flights, by_days = np.mean(covered, axis=0)
    assert np.mean(top_ten_shares) == pytest.approx(0.4, abs=0.05)  # as in July to December
    assert by_flights < 1 / 3
    assert 0.86 < by_days < 0.94


def test_delay_adjustment_removes_bias_of_late_labels():
    rng = np.random.RandomState(0)
    age = rng.randint(1, 32, size=1_000_000)
    p = rng.uniform(0, 0.04, size=1_000_000)
    known = np.sum((rng.uniform(size=len(p)) < p) & (rng.exponential(30, len(p)) <= age))
    assert known / p.sum() < 0.5
    assert known / np.sum(p * (1 - np.exp(-age / 30))) == pytest.approx(1, abs=0.03)
