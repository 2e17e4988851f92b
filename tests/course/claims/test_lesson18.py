"""Simulation tests of lesson 18's claims about sampling variation, coverage and sample size."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logit

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from rarelearn.course import catalog
from rarelearn.practice.exercise import get_variant
from rarelearn.stats._sample import Sample
from rarelearn.stats.calibration import compute_observed_expected_interval

PREDICTORS = ["kmh", "belted", "frontal", "age"]


def fit_logistic(X, y):
    return create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10).fit(X, y)


@pytest.fixture(scope="module")
def other_sites():
    crashes = rl.datasets.crashes()
    crashes["kmh"] = np.array([5, 17, 32, 47, 62])[crashes["speed"].cat.codes]
    home = crashes[crashes["site"] == 45]
    model = fit_logistic(home[PREDICTORS], home["died"])
    crashes["risk"] = model.predict_proba(crashes[PREDICTORS])[:, 1]
    return crashes.drop(home.index)


@pytest.fixture(scope="module")
def large_sites(other_sites):
    return other_sites[other_sites.groupby("site")["died"].transform("size") >= 500]


def sample_validation_studies(other_sites, events, repeats):
    """Return the outcomes and risks of many validations, one in each row."""
    y, p = other_sites["died"].to_numpy(), other_sites["risk"].to_numpy()
    rows = np.random.RandomState(events).randint(len(y), size=(repeats, round(events / y.mean())))
    return y[rows], p[rows]


def test_held_out_scores_match_val_prob_and_delong():
    X, y = rl.datasets.heart_failure()
    X, y = ((X - X.mean()) / X.std()).to_numpy(), y.to_numpy() == 1
    y, p = y[1::2], fit_logistic(X[::2], y[::2]).predict_proba(X[1::2])[:, 1]
    assert rl.auc(y, p) == pytest.approx(0.711312, abs=5e-7)
    assert rl.brier(y, p) == pytest.approx(0.0902627, abs=5e-8)
    assert rl.calibration_line(y, p)["slope"] == pytest.approx(0.307567, abs=5e-7)
    auc, influence = Sample(y).compute_auc(p)
    # DeLong takes the sample variance, with n − 1, among the events and among the others.
    variance = sum(rows.sum() * influence[rows].var(ddof=1) for rows in (y, ~y))
    interval = stats.norm(auc, np.sqrt(variance)).interval(0.95)
    assert interval == pytest.approx((0.568373, 0.854252), abs=5e-7)


@pytest.mark.parametrize(("events", "factor"), [(10, None), (30, None), (116, 1.2), (423, 1.1)])
def test_ratio_interval_covers_and_planned_events_achieve_margin(other_sites, events, factor):
    y, p = sample_validation_studies(other_sites, events, 1000)
    observed = y.sum(axis=1)
    true_ratio = other_sites["died"].sum() / other_sites["risk"].sum()
    log_error = np.abs(np.log(observed / p.sum(axis=1) / true_ratio))
    assert 0.95 <= np.mean(log_error <= 1.96 / np.sqrt(observed)) < 0.99
    if factor:
        assert 0.95 <= np.mean(log_error <= np.log(factor)) < 0.99


def test_overestimate_of_a_quarter_is_usually_undetected_with_25_events(other_sites):
    y, p = sample_validation_studies(other_sites, 25, 1000)
    p = p * 1.25 * other_sites["died"].sum() / other_sites["risk"].sum()
    observed = y.sum(axis=1)
    assert np.mean(np.abs(np.log(observed / p.sum(axis=1))) > 1.96 / np.sqrt(observed)) < 0.25


def test_slope_margin_is_about_a_fifth_with_100_events(other_sites):
    slopes = [
        fit_logistic(logit(p)[:, None], y).coef_[0, 0]
        for y, p in zip(*sample_validation_studies(other_sites, 100, 150), strict=True)
    ]
    assert 0.15 < 1.96 * np.std(slopes) < 0.25


def test_sites_differ_under_vehicle_level_permutation_test(large_sites):
    vehicles = large_sites.groupby(["site", "vehicle"])[["died", "risk"]].sum()
    site = pd.factorize(vehicles.index.get_level_values("site"))[0]
    rng = np.random.RandomState(1)

    def compute_ratio_sd(site):
        return np.std(np.bincount(site, vehicles["died"]) / np.bincount(site, vehicles["risk"]))

    null_sd = np.array([compute_ratio_sd(rng.permutation(site)) for _ in range(1000)])
    assert np.mean(null_sd >= compute_ratio_sd(site)) < 0.02
    assert 0.6 < null_sd.mean() / compute_ratio_sd(site) < 0.8


def test_subtracting_sampling_variance_recovers_between_site_sd(large_sites):
    expected = large_sites.groupby("site")["risk"].sum().to_numpy()
    rng = np.random.RandomState(2)
    observed_sd, null_sd = (
        (rng.poisson(rng.normal(0.67, true_sd, (2000, 22)) * expected) / expected).std(1, ddof=1)
        for true_sd in (0.11, 0)
    )
    assert observed_sd.mean() > 0.14
    assert np.sqrt(observed_sd.mean() ** 2 - null_sd.mean() ** 2) == pytest.approx(0.11, abs=0.005)


def test_only_intercept_update_has_significant_gain(large_sites):
    before = large_sites[large_sites["year"] < 2000]
    shared = rl.calibration_line(before["died"], before["risk"])["intercept"]
    losses = []
    for _, rows in large_sites.assign(x=logit(large_sites["risk"])).groupby("site"):
        early, later = rows[rows["year"] < 2000], rows[rows["year"] >= 2000]
        per_site = rl.calibration_line(early["died"], early["risk"])["intercept"]
        risks = [expit(later["x"] + shift) for shift in (0, shared, per_site)]
        for columns in (["x"], PREDICTORS):
            model = fit_logistic(early[columns], early["died"])
            assert np.abs(model.coef_).max() < 5  # no site's early years are separated
            risks.append(model.predict_proba(later[columns])[:, 1])
        losses.append([len(later) * rl.log_loss(later["died"], p) for p in risks])
    resampled = np.array(losses)[np.random.RandomState(3).randint(22, size=(4000, 22))]
    no_update, shared, per_site, line, refit = resampled.sum(axis=1).T
    assert min(np.mean(per_site < no_update), np.mean(shared < no_update)) > 0.99
    for one, other in [(per_site, shared), (line, per_site), (refit, no_update)]:
        assert 0.025 < np.mean(one < other) < 0.975


def test_grouping_by_day_raises_coverage_from_a_third_to_nearly_nine_tenths():
    flights = rl.datasets.flights()
    X, y = flights[["hour", "humidity", "wind", "rain", "visibility"]], flights["late"] == 1
    is_training = flights["date"].dt.month <= 6
    p = fit_logistic(X[is_training], y[is_training]).predict_proba(X[~is_training])[:, 1]
    y = y[~is_training].to_numpy()
    days = list(flights[~is_training].groupby("date").indices.values())
    rng = np.random.RandomState(4)
    covered = []
    for _ in range(400):
        month = [days[i] for i in rng.randint(len(days), size=31)]
        rows = np.concatenate(month)
        day = np.repeat(range(31), [len(day_rows) for day_rows in month])
        intervals = (
            compute_observed_expected_interval(Sample(y[rows], groups), p[rows])
            for groups in (None, day)
        )
        covered.append([low <= y.sum() / p.sum() <= high for _, low, high in intervals])
    independent, grouped = np.mean(covered, axis=0)
    assert 0.28 < independent < 0.39
    assert 0.84 < grouped < 0.9


@pytest.mark.slow
@pytest.mark.usefixtures("course_directory")
@pytest.mark.parametrize("exercise_id", ["update-at-one-site", "update-then-judge"])
def test_update_with_a_free_slope_is_a_named_mistake(exercise_id):
    crashes = rl.datasets.crashes()
    crashes["band"] = crashes["speed"].cat.codes
    columns = ["band", "belted", "frontal", "age"]
    question = rl.exercise(exercise_id).variant(0)
    home, new = (crashes[crashes["site"] == s] for s in (question.given.home, question.given.new))
    log_odds = fit_logistic(home[columns], home["died"]).decision_function(new[columns])[:, None]
    y, is_early = new["died"].to_numpy(), new["year"].to_numpy() < 2000
    line = fit_logistic(log_odds[is_early], y[is_early])
    ratio = y[~is_early].sum() / line.predict_proba(log_odds[~is_early])[:, 1].sum()
    verdicts = question.check(shift=line.intercept_[0], ratio_after=ratio).parts
    assert [verdict.mistake for verdict in verdicts.values()] == ["Slope fitted too"] * 2


@pytest.mark.slow
def test_200_variants_of_update_then_judge_have_at_least_180_distinct_keys():
    exercise = catalog.find_exercise("update-then-judge")
    keys = {
        tuple(round(part.key(get_variant(exercise, number).values), 3) for part in exercise.parts)
        for number in range(1, 201)
    }
    assert len(keys) >= 180
