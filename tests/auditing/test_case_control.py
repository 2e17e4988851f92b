"""`rl.validate` with `prevalence=`."""

import numpy as np
import pandas as pd
import pytest

import rarelearn as rl
from tests.auditing.case_control import Setting, create_cohort, measure_coverage
from tests.auditing.helpers import any_line_contains

CONTROL_WEIGHT = 12  # 400 events and 1,600 controls represent 19,600 rows
PREVALENCE = 400 / 19_600
WEIGHTED_SCORES = ["brier", "log_loss", "observed_expected", "ppv", "net_benefit", "mean_prob"]


@pytest.fixture(scope="module")
def sample():
    cohort = create_cohort(PREVALENCE, 1.2)
    events = cohort.sample(400, weights=cohort["q"], replace=True, random_state=0)
    controls = cohort.sample(1600, weights=1 - cohort["q"], replace=True, random_state=1)
    return pd.concat([events.assign(y=1), controls.assign(y=0)], ignore_index=True)


@pytest.fixture(scope="module")
def expanded(sample):
    """The cohort that `sample` represents: each control is repeated by its weight."""
    return sample.loc[sample.index.repeat(np.where(sample["y"], 1, CONTROL_WEIGHT))]


def validate_frame(frame, **options):
    return rl.validate(frame["y"], dict(frame[["q", "other"]]), by=frame["in_subgroup"], **options)


@pytest.fixture(scope="module")
def report(sample):
    return validate_frame(sample, prevalence=PREVALENCE)


@pytest.fixture(scope="module")
def cohort_report(expanded):
    return validate_frame(expanded)


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("summary", [*WEIGHTED_SCORES, "auc", "sensitivity", "specificity"]),
        ("subgroups", WEIGHTED_SCORES),
        ("comparison", ["difference"]),
        ("decision_curve", ["model", "treat_all", "treat_none"]),
    ],
)
def test_estimates_equal_those_of_expanded_cohort(report, cohort_report, table, columns):
    actual, expected = (getattr(each, table)[columns] for each in (report, cohort_report))
    pd.testing.assert_frame_equal(actual, expected, rtol=1e-9, atol=1e-12)


def test_calibration_bin_equals_that_of_expanded_cohort(report, sample, expanded):
    top_bin = report.calibration.iloc[-1]
    rows = expanded[expanded["q"] >= sample["q"].nlargest(int(top_bin["count"])).min()]
    assert top_bin[["observed", "mean_prob"]].tolist() == pytest.approx(rows[["y", "q"]].mean())


def test_calibration_curve_of_true_risks_is_near_diagonal(report):
    curve = report.calibration_curve
    assert np.median(curve["observed"] / curve.index) == pytest.approx(1, abs=0.1)


def test_true_risks_get_verdict_of_cohort(report):
    assert report.verdict.startswith(
        "Of use if a miss costs as much as 48 false alarms: in a cohort"
    )
    assert "too low" not in report.verdict


def test_counts_are_those_of_sample(report):
    assert [report.rows, report.events] == [2000, 400]
    assert report.subgroups[["rows", "events"]].sum().tolist() == [2000, 400]
    assert report.calibration[["count", "events"]].sum().tolist() == [2000, 400]


def test_report_states_reweighting(report):
    assert "Scores are reweighted to a cohort with 2.04% events" in repr(report)
    assert any_line_contains(report.changes, "12.0 times the weight")


@pytest.mark.parametrize("score", ["brier", "net_benefit", "observed_expected"])
def test_prevalence_determines_baseline_score(report, score):
    baseline = report.summary.loc["baseline"]
    assert baseline[f"{score}_high"] - baseline[f"{score}_low"] == pytest.approx(0, abs=1e-12)


def test_subgroup_without_events_bounds_observed_over_expected(sample):
    is_empty = sample.index >= 1500
    report = rl.validate(sample["y"], sample["q"], by=is_empty, prevalence=PREVALENCE)
    expected_count = CONTROL_WEIGHT * sample.loc[is_empty, "q"].sum()
    upper_count = report.subgroups.loc[True, "observed_expected_high"] * expected_count
    assert upper_count == pytest.approx(1.96**2, rel=0.01)  # Wilson's bound for a count of 0


@pytest.mark.slow
@pytest.mark.parametrize("setting", [Setting(100, 400), Setting(60, 300, group_size=3)], ids=str)
def test_intervals_have_nominal_coverage(setting):
    coverage = measure_coverage(setting, 100)
    assert coverage.min() >= 0.87  # each has a standard error of 0.022
    assert 0.93 <= coverage.mean() <= 0.97
