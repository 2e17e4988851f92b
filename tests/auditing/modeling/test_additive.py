"""The audit's default model."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit

import rarelearn as rl
from rarelearn.auditing.modeling.additive import AdditiveLogistic, fit_empirical_bayes_ridge
from tests.auditing.helpers import get_auc, run_fast_audit


def draw_linear_sample(row_count, seed=0):
    rng = np.random.RandomState(seed)
    X = rng.randn(row_count, 8)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    return X, rng.rand(row_count) < expit(-2.5 + X[:, 0] - 0.5 * X[:, 1])


def test_slopes_match_ridge_at_the_highest_marginal_likelihood():
    X, y = draw_linear_sample(600)
    design = np.c_[np.ones(600), X]

    def fit_ridge(log_penalty):
        return rl.PenalizedLogistic(0, np.exp(log_penalty) / 600).fit(X, y)

    def compute_negative_log_evidence(log_penalty):
        """Use Laplace's approximation, with one further coefficient whose square is 0.01."""
        model, penalty = fit_ridge(log_penalty), np.exp(log_penalty)
        p, slopes = model.predict_risk(X), model.coef_[0]
        hessian = design.T * p * (1 - p) @ design + penalty * np.diag([0] + [1] * 8)
        log_prior = 9 * log_penalty / 2 - penalty * (slopes @ slopes + 0.01) / 2
        return 600 * rl.log_loss(y, p) - log_prior + np.linalg.slogdet(hessian)[1] / 2

    best = minimize_scalar(compute_negative_log_evidence, bounds=(-2, 8), options={"xatol": 0.01})
    _, slopes = fit_empirical_bayes_ridge(X, y)
    np.testing.assert_allclose(slopes, fit_ridge(best.x).coef_[0], atol=0.01)


def test_copies_of_each_row_in_one_group_do_not_weaken_the_penalty():
    X, y = draw_linear_sample(400)
    rows = np.arange(400).repeat(10)
    expected = AdditiveLogistic(8, None).fit(X, y).predict_proba(X)
    actual = AdditiveLogistic(8, rows).fit(X[rows], y[rows]).predict_proba(X)
    np.testing.assert_allclose(actual, expected, atol=0.03)


def test_equal_columns_get_the_slopes_of_an_unpooled_fit():
    X, y = draw_linear_sample(400)
    X = X[:, [0, 0, 0, 1, 2]]
    _, expected = fit_empirical_bayes_ridge(X, y)
    np.testing.assert_allclose(AdditiveLogistic(0, None).fit(X, y).slopes_, expected, atol=1e-4)


def test_perfectly_separated_outcome_gives_finite_log_odds():
    X, _ = draw_linear_sample(400)
    y = X[:, 0] > 1
    risks = AdditiveLogistic(8, None).fit(X, y).predict_proba(X)
    assert risks.min() > 0
    assert rl.auc(y, risks[:, 1]) > 0.999


def test_constant_columns_give_the_prevalence():
    y = np.arange(100) < 20
    risks = AdditiveLogistic(1, None).fit(np.ones((100, 2)), y).predict_proba(np.ones((1, 2)))
    assert risks[0, 1] == pytest.approx(0.2)


@pytest.mark.parametrize("error_count", [10, 200])
def test_mistyped_values_do_not_hide_the_signal(error_count):
    rng = np.random.RandomState(0)
    u = rng.rand(4000)
    died = rng.rand(4000) < expit(-6 + 5 * u)
    expected = rl.auc(died, np.where(np.arange(4000) < error_count, 0.7, u))
    u[:error_count] = np.linspace(500, 9000, error_count)
    report = run_fast_audit(pd.DataFrame({"u": u, "died": died}), model=None)
    assert get_auc(report) == pytest.approx(expected, abs=0.02)


def test_value_in_under_one_percent_of_rows_is_not_winsorized_away():
    rng = np.random.RandomState(0)
    X = 1.0 * (rng.rand(10_000, 1) < 0.005)
    y = rng.rand(10_000) < 0.01 + 0.5 * X[:, 0]
    risk = AdditiveLogistic(1, None).fit(X, y).predict_proba(np.ones((1, 1)))[0, 1]
    assert risk == pytest.approx(y[X[:, 0] == 1].mean(), abs=0.05)


def test_column_whose_variance_underflows_does_not_stop_the_fit():
    X, y = draw_linear_sample(400)
    frame = pd.DataFrame(X[:, :3] * [1, 1, 1e-200]).assign(died=y)
    assert get_auc(run_fast_audit(frame, model=None)) > 0.6


def test_extreme_new_value_has_the_risk_of_the_largest_training_value():
    X, y = draw_linear_sample(400)
    new_rows = np.zeros((2, 8))
    new_rows[:, 0] = X[:, 0].max(), 1e9
    risks = AdditiveLogistic(8, None).fit(X, y).predict_proba(new_rows)
    assert risks[0, 1] == risks[1, 1]
