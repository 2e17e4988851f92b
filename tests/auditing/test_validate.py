"""End-to-end results of `rl.validate`."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import rarelearn as rl
from tests.auditing.helpers import any_line_contains


def make_forecasts(row_count=3000):
    """Return outcomes with about 10% events, their calibrated risks, and one of three sites."""
    rng = np.random.RandomState(0)
    p = expit(rng.normal(-2.6, 1.2, row_count))
    return 1 * (rng.rand(row_count) < p), p, rng.choice(["east", "north", "south"], row_count)


GROUPS = np.arange(3000) // 3


@pytest.fixture(scope="module")
def calibrated_report():
    y, p, _ = make_forecasts()
    return rl.validate(y, p, groups=GROUPS, miss=9)


def test_summary_matches_public_helpers(calibrated_report):
    y, p, _ = make_forecasts()
    scores = calibrated_report.summary.loc["model"]
    for name, expected in rl.score_intervals(y, p, 0.1, groups=GROUPS).iterrows():
        assert scores[[name, f"{name}_low", f"{name}_high"]].tolist() == expected.tolist()
    assert scores["observed_expected"] == pytest.approx(y.sum() / p.sum())
    assert scores["slope"] == pytest.approx(rl.calibration_line(y, p)["slope"])
    assert scores["slope_low"] < 1 < scores["slope_high"]


def test_calibration_curve_matches_smooth_calibration(calibrated_report):
    y, p, _ = make_forecasts()
    expected = rl.smooth_calibration(y, p, groups=GROUPS)
    pd.testing.assert_frame_equal(calibrated_report.calibration_curve, expected)


def test_decision_curve_matches_net_benefit(calibrated_report):
    y, p, _ = make_forecasts()
    curve = calibrated_report.decision_curve
    np.testing.assert_allclose(curve["model"], rl.net_benefit(y, p, curve.index)["model"])
    assert curve.eval("low < model < high").all()


def test_calibrated_risks_are_of_use_without_warnings(calibrated_report):
    assert calibrated_report.verdict.startswith("Of use at these costs")
    assert calibrated_report.warnings == []


def test_subgroups_is_none_without_by(calibrated_report):
    assert calibrated_report.subgroups is None


def test_subgroups_are_scored_separately_and_checked_for_calibration():
    y, p, site = make_forecasts()
    p = np.where(site == "north", p / 2, p)
    report = rl.validate(y, p, by=site)
    for name, row in report.subgroups.iterrows():
        mask = site == name
        assert row[["rows", "events"]].tolist() == [mask.sum(), y[mask].sum()]
        assert row["auc"] == pytest.approx(roc_auc_score(y[mask], p[mask]))
    assert any_line_contains(report.warnings, "1 subgroup", "'north'")


def test_subgroup_without_its_expected_events_gets_warning():
    y, p, site = make_forecasts()
    report = rl.validate(y * (site != "east"), p, by=site)
    assert report.subgroups.loc["east", "observed_expected_high"] < 0.05
    assert any_line_contains(report.warnings, "1 subgroup", "'east'")


def test_verdict_states_direction_of_miscalibration():
    y, p, _ = make_forecasts()
    assert "The risks are too high" in rl.validate(y, p**0.7).verdict
    assert "The risks are too low" in rl.validate(y, p / 2).verdict


def test_miscalibration_warning_mentions_prevalence_argument():
    y, p, _ = make_forecasts()
    assert any_line_contains(rl.validate(y, p / 4).warnings, "case-control", "prevalence=")


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_complement_of_risks_looks_reversed(prevalence):
    y, p, _ = make_forecasts()
    report = rl.validate(y, 1 - p, prevalence=prevalence)
    assert "The risks look reversed" in report.verdict
    [warning] = report.warnings
    assert "1 - p" in warning and "prevalence" not in warning and "weights" not in warning


@pytest.mark.parametrize(("mean_risk", "is_reversed"), [(0.9, True), (0.55, False), (0.1, False)])
def test_weak_risks_look_reversed_only_if_their_complement_is_calibrated(mean_risk, is_reversed):
    p = mean_risk + np.linspace(0.01, -0.01, 400)
    report = rl.validate(np.arange(400) % 10 == 9, p)
    assert ("reversed" in report.verdict) == is_reversed


def test_float32_risks_equal_to_threshold_are_flagged():
    y = np.arange(200) < 20
    report = rl.validate(y, np.float32(0.7 * y), miss=3, false_alarm=7)
    assert "catches 20 of 20" in report.verdict


@pytest.fixture(scope="module")
def forecasts():
    _, p, _ = make_forecasts()
    return {"reversed": 1 - p, "true": p}


@pytest.fixture(scope="module")
def comparison_report(forecasts):
    y, _, site = make_forecasts()
    return rl.validate(y, forecasts, by=site, groups=GROUPS, miss=9)


def test_summary_has_row_for_each_forecast(comparison_report, calibrated_report):
    summary = comparison_report.summary
    assert summary.index.tolist() == ["reversed", "true", "baseline"]
    assert summary.loc["true"].tolist() == calibrated_report.summary.loc["model"].tolist()


def test_comparison_matches_score_differences(comparison_report, forecasts):
    expected = rl.score_differences(make_forecasts()[0], *forecasts.values(), 0.1, groups=GROUPS)
    np.testing.assert_array_equal(comparison_report.comparison.iloc[:3], expected)


def test_best_forecast_is_chosen_with_bonferroni_correction(comparison_report):
    assert comparison_report.best == "true"
    assert "97.5% interval" in comparison_report.findings[0]


def test_subgroups_describe_best_forecast(comparison_report):
    assert (comparison_report.subgroups["auc"] > 0.7).all()
    assert "Subgroups, for 'true'" in repr(comparison_report)


def test_warning_names_reversed_forecast(comparison_report):
    assert any_line_contains(comparison_report.warnings, "'reversed' look reversed")


def test_row_missing_from_one_forecast_is_dropped_from_all():
    y, p, _ = make_forecasts()
    report = rl.validate(y, {"a": p, "b": np.r_[[np.nan] * 7, p[7:]]})
    assert report.changes == ["Dropped 7 rows where p['b'] is missing."]
    assert report.summary.loc["a"].tolist() == report.summary.loc["b"].tolist()


@pytest.mark.slow
def test_documented_examples_run():
    page = (Path(__file__).parents[2] / "docs/validate.md").read_text("utf-8")
    namespace = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, namespace)
    assert namespace["compared"].best == "new"
    assert namespace["reweighted"].verdict.startswith("Of use")


@pytest.fixture(scope="module")
def incomplete_report():
    """A report on forecasts with zeros, missing values and a subgroup of one row."""
    y, p, site = make_forecasts()
    y = pd.Series(y).map({1: "rain", 0: "dry"})
    y[:4] = None
    p = pd.Series(p.round(1), dtype="Float64")
    p[2:10] = None
    site = pd.Series(site, dtype=object)
    site[20:25] = None
    site[30] = "<i>alone</i>"
    return rl.validate(y, p, by=site, event="rain")


def test_incomplete_rows_are_dropped_and_counted(incomplete_report):
    assert incomplete_report.rows == incomplete_report.subgroups["rows"].sum() == 2990
    assert any_line_contains(incomplete_report.changes, "4 rows", "y")
    assert any_line_contains(incomplete_report.changes, "6 rows", "p")


def test_zero_risks_get_warning_and_finite_slope(incomplete_report):
    assert any_line_contains(incomplete_report.warnings, "probability of 0")
    assert np.isfinite(incomplete_report.summary.loc["model", "slope_high"])


def test_missing_labels_form_a_subgroup(incomplete_report):
    assert incomplete_report.subgroups.loc["(missing)", "rows"] == 5


def test_page_escapes_subgroup_labels(incomplete_report, tmp_path):
    assert "&lt;i&gt;alone" in incomplete_report.save(tmp_path / "page.html").read_text("utf-8")


def test_undefined_scores_are_not_printed_as_nan(incomplete_report):
    assert "nan" not in repr(incomplete_report)


@pytest.mark.parametrize("event_count", [0, 1, 9, 195, 200])
def test_too_few_rows_of_either_class_give_no_claim(event_count):
    y = np.arange(200) < event_count
    report = rl.validate(y, np.linspace(0.9, 0.01, 200))
    assert report.verdict.startswith("Too few events to say")
    assert not any_line_contains(report.findings, "chance")
    assert "<img" in report._repr_html_()


@pytest.mark.parametrize("risk", [0, 0.1, 1])
def test_constant_risk_gives_no_evidence_of_use(risk):
    report = rl.validate(np.arange(200) < 20, [risk] * 200)
    assert report.verdict.startswith("No evidence of use")
    assert "<img" in report._repr_html_()


def test_boolean_forecast_is_accepted():
    y, p, _ = make_forecasts()
    report = rl.validate(y, p > 0.1, miss=9)
    assert report.verdict.startswith("Of use")
    assert "<img" in report._repr_html_()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"p": [0.1] * 5}, "lengths differ"),
        ({"p": np.full((3000, 2), 0.5)}, r"p\[:, 1\]"),
        ({"p": np.full(3000, np.nan)}, "missing in every row"),
        ({"p": np.full(3000, 12.0)}, "divide it by 100"),
        ({"by": "site"}, "by must hold one value for each row"),
        ({"by": np.arange(3000)}, "pd.cut"),
        ({"y": [], "p": []}, "empty"),
        ({"false_alarm": 2}, "miss="),
        ({"y": np.linspace(0, 1, 3000), "p": np.arange(3000) % 2}, "swap the arguments"),
        ({"p": {}}, "at least one forecast"),
        ({"p": {"baseline": np.full(3000, 0.1)}}, "other than 'baseline'"),
        ({"p": {1: np.full(3000, 0.1), "1": np.full(3000, 0.1)}}, "distinct names"),
        ({"p": {"a": None}}, r"p\['a'\] must hold one value for each row"),
        ({"p": {"a": [0.1] * 5}}, r"p\['a'\] has 5"),
        ({"p": {"a": np.full(3000, 12.0)}}, r"p\['a'\] must lie between 0 and 1"),
        ({"p": pd.DataFrame(np.full((3000, 2), 0.5))}, r"predict_proba.*dict\(p\)"),
        *[({"prevalence": value}, "0.02 for 2%") for value in (0, 1, 2, np.nan, "0.02", True)],
        ({"y": np.ones(3000), "prevalence": 0.02}, "requires both outcomes"),
    ],
)
def test_invalid_argument_raises_specific_error(overrides, message):
    y, p, _ = make_forecasts()
    with pytest.raises(ValueError, match=message):
        rl.validate(**{"y": y, "p": p} | overrides)
