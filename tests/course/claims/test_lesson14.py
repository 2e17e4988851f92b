"""Simulation tests of lesson 14's claims about margins, coverage and sample sizes."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm

import rarelearn as rl
from rarelearn.stats._influence import compute_auc_score
from rarelearn.stats.planning import convert_auc_to_r2


def fit_logistic(X, y):
    """Return a logistic regression's intercept and coefficients, by Newton's method."""
    A = np.c_[np.ones(len(y)), X]
    b = np.zeros(X.shape[1] + 1)
    for _ in range(9):
        p = expit(A @ b)
        b += np.linalg.solve(A.T * (p * (1 - p)) @ A, A.T @ (y - p))
    return b


def sample_predictors(rng, y, parameters, auc):
    """Return normal predictors for the outcomes `y`, and how far each is shifted in the events."""
    shift = np.full(parameters, norm.ppf(auc) * np.sqrt(2 / parameters))
    return rng.normal(size=(len(y), parameters)) + np.outer(y, shift), shift


def simulate_mean_slope(rows, parameters, prevalence, auc, repeats=150):
    """Return the mean population calibration slope, which is closed-form for normal predictors."""
    rng = np.random.RandomState(14)
    slopes = []
    for _ in range(repeats):
        y = rng.uniform(size=rows) < prevalence
        X, shift = sample_predictors(rng, y, parameters, auc)
        b = fit_logistic(X, y)[1:]
        slopes.append(b @ shift / (b @ b))
    return np.mean(slopes)


def test_planned_events_achieve_margin():
    sensitivities = np.random.RandomState(14).binomial(246, 0.8, size=20_000) / 246
    assert np.mean(abs(sensitivities - 0.8) <= 0.05) == pytest.approx(0.95, abs=0.01)


def test_auc_margin_depends_on_events_not_non_events():
    rng = np.random.RandomState(14)
    difference = np.sqrt(2) * norm.ppf(0.7)

    def simulate_margin(events, others):
        y = np.arange(events + others) < events
        return 1.96 * np.std([rl.auc(y, expit(rng.normal(difference * y))) for _ in range(500)])

    assert simulate_margin(35, 259) == pytest.approx(0.1, abs=0.015)
    assert simulate_margin(35, 5000) > 0.08
    assert simulate_margin(140, 1036) == pytest.approx(0.05, abs=0.008)


def test_interval_covers_fitted_auc_only_with_variance_inflation():
    rng = np.random.RandomState(14)
    y = np.arange(294) < 35
    folds = rl.assign_folds(y, 10, seed=0)
    covered = []
    for _ in range(250):
        X, shift = sample_predictors(rng, y, 11, 0.7)
        p = np.empty(len(y))
        for k in range(1, 11):
            b = fit_logistic(X[folds != k], y[folds != k])
            p[folds == k] = expit(b[0] + X[folds == k] @ b[1:])
        b = fit_logistic(X, y)[1:]
        true_auc = norm.cdf(b @ shift / np.sqrt(2 * b @ b))
        auc, influence = compute_auc_score(y, p, 0 * folds)
        _, low, high = rl.score_intervals(y, p, folds=folds).loc["auc"]
        covered.append(
            [abs(auc - true_auc) < 1.96 * np.linalg.norm(influence), low < true_auc < high]
        )
    delong_coverage, adjusted_coverage = np.mean(covered, axis=0)
    assert delong_coverage < 0.9
    assert adjusted_coverage > 0.93


def test_glmnet_difference_is_significant_only_without_variance_inflation():
    study = rl.heart_failure_study(["GLM", "GLMNET"], n_jobs=1)
    plain, lasso = (rows["prob"].to_numpy() for _, rows in study.groupby("model"))
    y, folds = study.loc[study["model"] == "GLM", ["observed", "fold"]].to_numpy().T
    difference, influence = compute_auc_score(y == 1, lasso, folds).subtract(
        compute_auc_score(y == 1, plain, folds)
    )
    assert -0.03 < difference + 1.96 * np.linalg.norm(influence) < 0
    assert 0 < rl.score_differences(y, lasso, plain, folds=folds).loc["auc", "high"] < 0.04


def test_riley_sample_size_suffices_for_weak_model():
    rows = rl.sample_size(auc=0.7, parameters=11, prevalence=0.12)["required"]
    assert simulate_mean_slope(rows, 11, 0.12, 0.7) == pytest.approx(0.9, abs=0.02)


def test_strong_model_needs_twice_riley_sample_size():
    assert convert_auc_to_r2(0.89, 0.174) == pytest.approx(0.288, abs=0.005)
    with pytest.warns(rl.RareEventWarning, match="too few rows"):
        rows = rl.sample_size(r2=0.288, parameters=24, prevalence=0.174)["required"]
    assert simulate_mean_slope(rows, 24, 0.174, 0.89) < 0.85
    assert simulate_mean_slope(2 * rows, 24, 0.174, 0.89) == pytest.approx(0.9, abs=0.02)
