import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from scipy.stats import binomtest

import rarelearn as rl
from tests.stats.strategies import predictions

Y, P = [1, 0, 1, 0, 0, 1], [0.2, 0.4, 0.6, 0.1, 0.3, 0.5]


def test_table_groups_have_equal_size_at_one_percent_prevalence():
    rng = np.random.RandomState(0)
    p = rng.beta(0.5, 50, 5000)
    table = rl.calibration_table(rng.uniform(size=5000) < p, p)
    assert table["count"].tolist() == [500] * 10


@given(predictions(), st.integers(1, 100))
def test_table_groups_are_sorted_ranges_that_keep_ties_together(case, bins):
    y, p = case
    table, order = rl.calibration_table(y, p, bins), np.argsort(p)
    assert table["count"].sum() == len(y)
    assert len(table) <= bins
    previous_max = -1
    for group, rows in zip(
        table.itertuples(), np.split(order, table["count"].cumsum()), strict=False
    ):
        assert p[rows].min() > previous_max
        previous_max = p[rows].max()
        assert (group.observed, group.mean_prob) == pytest.approx((y[rows].mean(), p[rows].mean()))
        wilson = binomtest(group.events, group.count).proportion_ci(method="wilson")
        assert (group.low, group.high) == pytest.approx(wilson, abs=1e-12)


def test_small_group_above_large_tie_is_separate():
    table = rl.calibration_table([0] * 99 + [1], [0.01] * 97 + [0.6] * 3, bins=2)
    assert table["count"].tolist() == [97, 3]


@pytest.mark.parametrize(
    ("name", "shift", "scale", "expected"), [("intercept", 1, 1, -1), ("slope", 0, 2, 0.5)]
)
def test_line_recovers_true_value_and_standard_error(name, shift, scale, expected):
    rng = np.random.RandomState(0)
    risk = expit(rng.normal(-2, 1, 2000))
    p = expit(scale * logit(risk) + shift)
    lines = [rl.calibration_line(rng.uniform(size=2000) < risk, p) for _ in range(150)]
    estimates = [line[name] for line in lines]
    assert np.mean(estimates) == pytest.approx(expected, abs=0.015)
    assert np.std(estimates) == pytest.approx(lines[0][f"{name}_se"], rel=0.15)


@pytest.mark.parametrize(
    ("y", "p", "message"),
    [
        ([0, 0, 1, 1], [0.1, 0.2, 0.3, 0.4], "separation"),
        ([0, 0, 1, 1], [0.1, 0.2, 0.2, 0.4], "separation"),
        ([1, 1, 0, 0], [0.1, 0.2, 0.2, 0.4], "separation"),
        ([0, 1, 0, 1], [0.2] * 4, "same probability"),
        ([0, 0, 0, 0], [0.1, 0.2, 0.3, 0.4], "both events and non-events"),
    ],
)
def test_undefined_slope_is_nan_with_warning(y, p, message):
    with pytest.warns(rl.RareEventWarning, match=message):
        assert np.isnan(rl.calibration_line(y, p)["slope"])


def test_slope_for_two_risks_is_log_odds_ratio_with_woolf_standard_error():
    counts = np.array([3, 37, 12, 18])  # events and non-events, at log odds of -3 and then of -1
    y, p = np.repeat([1, 0, 1, 0], counts), expit(np.repeat([-3, -3, -1, -1], counts))
    line = rl.calibration_line(y, p)
    assert line["slope"] == pytest.approx(np.log((12 / 18) / (3 / 37)) / 2)
    assert line["slope_se"] == pytest.approx(np.sqrt(np.sum(1 / counts)) / 2)


def test_intercept_for_constant_risk_has_log_odds_standard_error():
    with pytest.warns(rl.RareEventWarning, match="same probability"):
        line = rl.calibration_line(np.arange(50) < 10, [0.4] * 50)
    assert line["intercept"] == pytest.approx(np.log((10 / 40) / (0.4 / 0.6)))
    assert line["intercept_se"] == pytest.approx(np.sqrt(1 / 10 + 1 / 40))


@pytest.mark.parametrize("risk", [0, 1])
@pytest.mark.parametrize("fit", [rl.calibration_line, rl.smooth_calibration])
def test_correct_risk_of_zero_or_one_is_excluded_silently(fit, risk):
    np.testing.assert_allclose(fit([*Y, risk], [*P, risk]), fit(Y, P))


@pytest.mark.parametrize("risk", [0, 1])
@pytest.mark.parametrize("fit", [rl.calibration_line, rl.smooth_calibration])
def test_wrong_risk_of_zero_or_one_is_excluded_with_warning(fit, risk):
    with pytest.warns(rl.RareEventWarning, match="proved wrong in 1 row"):
        np.testing.assert_allclose(fit([*Y, 1 - risk], [*P, risk]), fit(Y, P))


def test_smooth_curve_follows_nonlinear_miscalibration():
    rng = np.random.RandomState(0)
    x = rng.normal(-2.5, 1, 40_000)

    def compute_true_risk(x):
        return expit(x + 0.2 * (x + 2.5) ** 2)

    curve = rl.smooth_calibration(rng.rand(len(x)) < compute_true_risk(x), expit(x))
    between_knots = curve.iloc[3:-3]  # outside the knots, the spline is linear
    expected = compute_true_risk(logit(between_knots.index))
    np.testing.assert_allclose(between_knots["observed"], expected, rtol=0.1)


@pytest.mark.parametrize("copies", [1, 4])
def test_band_has_nominal_coverage_with_duplicated_rows(copies):
    rng = np.random.RandomState(1)
    coverages = []
    p, person = expit(rng.normal(-2.5, 1, 400)).repeat(copies), np.arange(400).repeat(copies)
    for _ in range(100):
        curve = rl.smooth_calibration(rng.rand(400)[person] < p, p, groups=person)
        coverages.append(curve.eval("low < risk < high").mean())
    assert 0.92 < np.mean(coverages) < 0.99


def test_smooth_curve_for_constant_risk_has_one_point():
    curve = rl.smooth_calibration(np.arange(50) < 10, [0.4] * 50)
    assert curve["observed"].to_dict() == {0.4: pytest.approx(10.5 / 51, rel=1e-4)}


def test_smooth_curve_for_single_class_is_empty_with_warning():
    with pytest.warns(rl.RareEventWarning) as caught:
        assert rl.smooth_calibration([0, 0, 0], [0.1, 0.2, 0.3]).empty
    assert "curve is undefined" in str(caught[-1].message)


def test_table_rejects_zero_bins():
    with pytest.raises(ValueError, match="bins must be"):
        rl.calibration_table([1, 0], [0.6, 0.1], bins=0)


def test_a_few_extreme_risks_do_not_change_the_smooth_curve():
    rng = np.random.RandomState(0)
    p = rng.uniform(0.09, 0.11, 2000)
    y = rng.rand(2000) < p
    curve = rl.smooth_calibration(np.r_[y, [False] * 5], np.r_[p, [1e-12] * 5])
    pd.testing.assert_frame_equal(curve, rl.smooth_calibration(y, p))
