"""Intervals against SciPy, R, brute-force pair counts, and simulation."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit, logit
from sklearn.dummy import DummyClassifier

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from rarelearn.stats._sample import Sample
from rarelearn.stats.intervals import compute_net_benefit_interval

PREVALENCE = 0.05


class Cohort(NamedTuple):
    """Outcomes, the risks of a stronger and a weaker model, and each row's person."""

    y: np.ndarray
    p: np.ndarray
    other: np.ndarray
    person: np.ndarray


def simulate_cohort(rng, people, effect_size=1.2, visits=1):
    """Return a `Cohort` with `visits` strongly correlated rows for each of the `people`."""
    person = np.arange(people).repeat(visits)
    y = (rng.rand(people) < PREVALENCE)[person]
    x = effect_size * y + 0.9 * rng.randn(people)[person] + np.sqrt(0.19) * rng.randn(len(y))
    noisy_x = 0.8 * x + 0.6 * rng.randn(len(y))
    p, other = (
        expit(logit(PREVALENCE) + d * predictor - d**2 / 2)
        for d, predictor in [(effect_size, x), (0.8 * effect_size, noisy_x)]
    )
    return Cohort(y, p, other, person)


def compute_interval_tables(y, p, other, **options):
    """Return the three rows of `score_intervals` stacked above those of `score_differences`."""
    intervals = rl.score_intervals(y, p, PREVALENCE, **options)
    return np.vstack([intervals, rl.score_differences(y, p, other, PREVALENCE, **options)])


def estimate_coverage(events, effect_size=1.2, visits=1, grouped=False):
    """Return the simulated coverage of each row of `compute_interval_tables`."""
    rng = np.random.RandomState(events)
    truth = compute_interval_tables(*simulate_cohort(rng, 300_000, effect_size)[:3])[:, 0]
    covered = []
    for _ in range(300):
        y, p, other, person = simulate_cohort(rng, round(events / PREVALENCE), effect_size, visits)
        if y.sum() >= 2 * visits:
            _, low, high = compute_interval_tables(
                y, p, other, groups=person if grouped else None
            ).T
            covered.append((low <= truth) & (truth <= high))
    return np.mean(covered, axis=0)


@pytest.mark.parametrize(
    ("events", "effect_size"), [(10, 0.4), (10, 1.2), (10, 2.3), (35, 1.2), (100, 1.2)]
)
@pytest.mark.slow
def test_coverage_is_near_95_percent(events, effect_size):
    coverage = estimate_coverage(events, effect_size)
    assert coverage.min() >= 0.91  # three standard errors of the simulation below 0.95
    assert events < 100 or coverage.max() <= 0.99


def test_out_of_fold_auc_intervals_have_nominal_coverage_on_noise():
    rng = np.random.RandomState(5)
    y = np.arange(300) < 35
    folds = rl.assign_folds(y, 5)
    covered = []

    def predict_out_of_fold(X):  # project onto the difference between the training class means
        p = np.empty(len(y))
        for fold in range(1, 6):
            train = folds != fold
            p[~train] = expit(X[~train] @ (X[train & y].mean(0) - X[train & ~y].mean(0)))
        return p

    for _ in range(400):
        p, other = map(predict_out_of_fold, rng.randn(2, len(y), 11))
        auc = rl.score_intervals(y, p, folds=folds).loc["auc"]
        difference = rl.score_differences(y, p, other, folds=folds).loc["auc"]
        covered.append([auc["low"] < 0.5 < auc["high"], difference["low"] < 0 < difference["high"]])
    assert np.mean(covered, axis=0).min() >= 0.92  # three standard errors below 0.95


def test_clustered_rows_need_groups_for_nominal_coverage():
    assert estimate_coverage(15, visits=5)[:3].max() < 0.8
    assert estimate_coverage(15, visits=5, grouped=True).min() >= 0.91


@given(st.integers(1, 300), st.floats(0, 1), st.sampled_from([0.8, 0.95, 0.99]))
def test_wilson_interval_matches_scipy(n, proportion, level):
    expected = stats.binomtest(round(n * proportion), n).proportion_ci(level, "wilson")
    assert rl.proportion_interval(round(n * proportion), n, level) == pytest.approx(tuple(expected))


@given(st.lists(st.integers(0, 10), min_size=8, max_size=40), st.integers(2, 6))
def test_estimates_match_point_scores_and_lie_within_intervals(tenths, events):
    p, y = np.array(tenths) / 10, np.arange(len(tenths)) < events
    table = rl.score_intervals(y, p, 0.3)
    caught = int((p[y] >= 0.3).sum())
    assert table["estimate"].tolist() == pytest.approx(
        [rl.auc(y, p), rl.brier(y, p), caught / events]
    )
    assert (np.diff(np.c_[[0] * 3, table[["low", "estimate", "high"]], [1] * 3]) >= 0).all()
    if p.min() < p.max():
        wilson = rl.proportion_interval(caught, events)
        assert tuple(table.loc["sensitivity", ["low", "high"]]) == pytest.approx(wilson)


def test_perfect_auc_has_nonzero_interval_width():
    y = np.arange(200) < 10
    estimate, low, high = rl.score_intervals(y, 0.1 + 0.8 * y).loc["auc"]
    assert (estimate, high) == (1, 1)
    assert 0.75 < low < 0.9


def test_auc_difference_matches_brute_force_delong():
    y, p, other, _ = simulate_cohort(np.random.RandomState(1), 4000)
    table = rl.score_differences(y, p, other)
    wins = np.greater.outer(p[y], p[~y]) * 1.0 - np.greater.outer(other[y], other[~y])
    error = np.hypot(stats.sem(wins.mean(axis=1)), stats.sem(wins.mean(axis=0)))
    assert table.loc["auc", "difference"] == pytest.approx(wins.mean())
    assert table.loc["auc", "high"] - wins.mean() == pytest.approx(1.96 * error, rel=0.02)


def test_brier_difference_matches_paired_t_test():
    y, p, other, _ = simulate_cohort(np.random.RandomState(1), 4000)
    table = rl.score_differences(y, p, other)
    paired = stats.ttest_rel((y - p) ** 2, (y - other) ** 2).confidence_interval()
    width = table.loc["brier", "high"] - table.loc["brier", "low"]
    assert width == pytest.approx(paired.high - paired.low, rel=0.02)


def test_difference_between_identical_models_is_zero():
    y, p, other, _ = simulate_cohort(np.random.RandomState(2), 400)
    assert not rl.score_differences(y, p, p).to_numpy().any()


def test_swapping_models_negates_interval():
    y, p, other, _ = simulate_cohort(np.random.RandomState(2), 400)
    original = rl.score_differences(y, p, other, 0.05)
    swapped = rl.score_differences(y, other, p, 0.05)
    np.testing.assert_allclose(original[["low", "high"]], -swapped[["high", "low"]])


def test_refitted_baseline_has_within_fold_auc_of_one_half():
    y = np.arange(100) < 12
    oof = rl.out_of_fold(DummyClassifier(), np.zeros((100, 1)), y, rl.assign_folds(y, 5))
    assert rl.score_intervals(y, oof["prob"]).iloc[0, 0] < 0.5
    assert rl.score_intervals(y, oof["prob"], folds=oof["fold"]).iloc[0, 0] == 0.5


def test_within_fold_auc_is_event_weighted_mean_of_folds():
    y, p, _, person = simulate_cohort(np.random.RandomState(3), 900)
    folds = person % 4
    fold_aucs, events = np.transpose(
        [(rl.auc(y[folds == k], p[folds == k]), y[folds == k].sum()) for k in range(4)]
    )
    assert rl.score_intervals(y, p, folds=folds).iloc[0, 0] == pytest.approx(
        np.average(fold_aucs, weights=events)
    )


def test_duplicating_rows_within_groups_does_not_narrow_intervals():
    y, p, _, person = simulate_cohort(np.random.RandomState(4), 1000)
    original = rl.score_intervals(y, p, 0.05)
    duplicated = rl.score_intervals(y.repeat(9), p.repeat(9), 0.05, groups=person.repeat(9))
    np.testing.assert_allclose(duplicated, original, atol=0.02)


@pytest.mark.parametrize("y", [[0, 0, 0, 0], [1, 0, 0, 0], [1, 1, 1, 1]])
def test_too_few_events_give_nan_bounds(y):
    with pytest.warns(rl.RareEventWarning, match="at least 2"):
        tables = compute_interval_tables(y, [0.4, 0.1, 0.2, 0.3], [0.1] * 4)
    assert np.isnan(tables[:, 1:]).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda y, p: rl.score_differences(y, p, p, level=95), "level must lie"),
        (lambda y, p: rl.score_differences(y, p, p[:3]), "other has 3"),
        (
            lambda y, p: rl.score_intervals(y, p, groups=pd.Series(list("abcd"), [3, 2, 1, 0])),
            "different indexes",
        ),
    ],
)
def test_invalid_arguments_raise(call, message):
    with pytest.raises(ValueError, match=message):
        call(pd.Series([1, 1, 0, 0]), [0.4, 0.3, 0.2, 0.1])


@pytest.mark.parametrize(("events", "n"), [(-1, 5), (6, 5), (0, 0), (0.5, 5)])
def test_wilson_interval_rejects_invalid_counts(events, n):
    with pytest.raises(ValueError, match="events must be an integer from 0 to n"):
        rl.proportion_interval(events, n)


@pytest.mark.parametrize("level", [0, 1])
def test_level_of_zero_or_one_raises(level):
    with pytest.raises(ValueError, match="level must lie"):
        rl.proportion_interval(1, 5, level)


@pytest.mark.parametrize("level", [0.5, 0.8, 0.9, 0.95, 0.99])
def test_wilson_bounds_are_exactly_zero_and_one_at_extremes(level):
    n = np.arange(1, 200)
    assert set(rl.proportion_interval(0, n, level)[0]) == {0}
    assert set(rl.proportion_interval(n, n, level)[1]) == {1}


def test_auc_interval_uses_hanley_mcneil_variance_when_events_are_tied():
    y, p = np.arange(50) < 10, np.repeat([0.5, 0.9, 0.1], [10, 2, 38])
    estimate, *bounds = rl.score_intervals(y, p).loc["auc"]
    assert estimate == pytest.approx(38 / 40)
    for a in bounds:
        q1, q2, mean_size = a / (2 - a), 2 * a**2 / (1 + a), 25
        variance = (a * (1 - a) + (mean_size - 1) * (q1 + q2 - 2 * a**2)) / (10 * 40)
        assert abs(estimate - a) / variance**0.5 == pytest.approx(stats.norm.ppf(0.975))


def test_brier_interval_is_wilson_at_effective_sample_size():
    y, p, *_ = simulate_cohort(np.random.RandomState(6), 400)
    estimate, *bounds = rl.score_intervals(y, p).loc["brier"]
    variance = np.var((y - p) ** 2) / 400
    effective_size = estimate * (1 - estimate) / variance
    for b in bounds:
        assert abs(estimate - b) / np.sqrt(b * (1 - b) / effective_size) == pytest.approx(1.959964)


def compute_upper_margins(y, p, other, **options):
    table = rl.score_differences(y, p, other, **options)
    return table["high"] - table["difference"]


@pytest.mark.parametrize("k", [2, 5, 10])
def test_models_with_equal_auc_get_full_nadeau_bengio_correction(k):
    y, p = np.tile(np.arange(20) < 4, k), np.tile(np.random.RandomState(7).rand(20), k)
    other = np.concatenate([p[3::-1], p[4:20]] * k)  # the events swap their risks
    fixed, refitted = (
        compute_upper_margins(y, p, other, folds=f) for f in (None, np.arange(k).repeat(20))
    )
    assert refitted["auc"] / fixed["auc"] == pytest.approx((1 + k / (k - 1)) ** 0.5)


def test_refit_allowance_is_small_with_many_events_and_strong_signal():
    y, p, *_ = simulate_cohort(np.random.RandomState(7), 6000)
    fixed, refitted = (rl.score_intervals(y, p, folds=f) for f in (None, rl.assign_folds(y)))
    assert 1 < np.ptp(refitted.loc["auc"]) / np.ptp(fixed.loc["auc"]) < 1.12


def test_heterogeneous_folds_widen_sensitivity_interval():
    y, folds = np.arange(1000) % 10 == 0, np.arange(1000) // 200
    p = np.where(folds < 2, 0.101, 0.099) + np.random.RandomState(0).rand(1000) / 1e4
    _, low, high = rl.score_intervals(y, p, 0.1, folds=folds).loc["sensitivity"]
    assert low < 0.15
    assert high > 0.7


def test_grouped_auc_difference_matches_cluster_jackknife():
    rng = np.random.RandomState(8)
    site = np.arange(3000) // 30
    y = rng.rand(3000) < 0.4
    site_effect = rng.normal(0, 2, 100)[site]
    p, other = expit(site_effect * (y - 0.5) + rng.randn(3000)), rng.rand(3000)
    masks = site != np.arange(100)[:, None]
    jackknife = [rl.auc(y[mask], p[mask]) - rl.auc(y[mask], other[mask]) for mask in masks]
    expected_margin = stats.t.ppf(0.975, 99) * np.sqrt(99 * np.var(jackknife))
    difference, _, high = rl.score_differences(y, p, other, groups=site).loc["auc"]
    assert high - difference == pytest.approx(expected_margin, rel=0.02)


@pytest.mark.parametrize("folds", [None, np.arange(400) % 5])
def test_rounding_error_in_risks_gives_negligible_differences(folds):
    y, p, *_ = simulate_cohort(np.random.RandomState(2), 400)
    assert abs(rl.score_differences(y, p, p + 1e-9, 0.05, folds=folds).to_numpy()).max() < 1e-8


def test_sensitivity_difference_allows_for_unobserved_events_in_discordant_rows():
    y, other = np.arange(100) < 10, np.where(np.arange(100) < 10, 0.9, 0.1)
    bounds = rl.score_differences(y, np.where(np.arange(100) < 30, 0.9, 0.1), other).iloc[2]
    max_unobserved_events = 20 * stats.binomtest(0, 20).proportion_ci(method="wilson").high
    assert bounds.tolist() == pytest.approx([0, 0, max_unobserved_events / 10])


def test_auc_difference_bounds_are_clipped_to_valid_range():
    table = rl.score_differences([1, 1, 0, 0, 0], [0.9, 0.05, 0.3, 0.1, 0.1], [0.1] * 5)
    assert table.loc["auc"].tolist() == [0, -1, 1]


def test_net_benefit_interval_excludes_zero_when_ppv_lower_bound_exceeds_threshold():
    y, flags = np.arange(10_000) < 30, np.arange(10_000) % 100 < 1
    flags[:12] = True
    ppv_low = rl.proportion_interval(12, flags.sum())[0]
    below, above = (
        compute_net_benefit_interval(Sample(y), flags, False, ppv_low * f) for f in (0.85, 1.01)
    )
    assert below.estimate == pytest.approx(rl.net_benefit(y, flags, ppv_low * 0.85).iloc[0, 0])
    assert above.low < 0 < below.low


def test_intervals_are_invariant_to_swapping_classes():
    y, (p, other) = np.arange(30) < 12, np.random.RandomState(9).rand(2, 30)
    np.testing.assert_allclose(
        compute_interval_tables(y, p, other)[[0, 1, 3, 4]],
        compute_interval_tables(~y, 1 - p, 1 - other)[[0, 1, 3, 4]],
    )


def test_constant_risk_gives_nonzero_width_only_for_brier():
    table = rl.score_intervals(np.arange(50) < 5, [0.1] * 50)
    assert (table["high"] > table["low"]).tolist() == [False, True, False]


def test_auc_is_nan_with_warning_when_no_fold_has_both_outcomes():
    y, p = [1, 1, 0, 0], [0.4, 0.3, 0.2, 0.1]
    with pytest.warns(rl.RareEventWarning, match="no fold holds both"):
        assert rl.score_intervals(y, p, folds=[1, 1, 2, 2]).loc["auc"].isna().all()
    with pytest.warns(rl.RareEventWarning, match="no fold holds both"):
        rl.score_intervals(y * 2, p * 2, folds=y * 2)


def test_bounds_are_nan_with_warning_when_events_share_one_group():
    y, p = [1, 1, 0, 0], [0.4, 0.3, 0.2, 0.1]
    with pytest.warns(rl.RareEventWarning, match="at least 2 groups"):
        assert rl.score_intervals(y, p, groups=[1, 1, 2, 3])["low"].isna().all()


@pytest.fixture(scope="module")
def held_out_predictions():
    """Outcomes and risks of the odd heart-failure rows, from a fit to the even rows."""
    X, y = rl.datasets.heart_failure()
    X, y = ((X - X.mean()) / X.std()).to_numpy(), y.to_numpy()
    model = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10)
    return y[1::2], model.fit(X[::2], y[::2]).predict_proba(X[1::2])[:, 1]


def test_validation_scores_match_r(held_out_predictions):
    report = rl.validate(*held_out_predictions).summary.loc["model"]
    assert report[["auc", "brier", "slope"]].tolist() == pytest.approx(
        [0.711312, 0.0902627, 0.307567], abs=1e-6
    )


def test_delong_standard_error_matches_r(held_out_predictions):
    y, p = held_out_predictions
    se = compute_upper_margins(y, p, np.full(len(y), 0.1))["auc"] / stats.t.ppf(0.975, y.sum() - 1)
    assert se == pytest.approx((0.854252 - 0.568373) / 2 / 1.959964, rel=0.005)
