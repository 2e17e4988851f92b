"""Fold plans with groups and time, their baselines, and refusals."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import rarelearn as rl
from tests.auditing.helpers import (
    any_line_contains,
    make_drifting_table,
    make_patients,
    run_fast_audit,
)


def test_grouped_duplicates_share_a_fold_and_do_not_narrow_intervals():
    frame = make_patients().assign(site=lambda f: f.index)
    original = run_fast_audit(frame, groups="site")
    copied = run_fast_audit(pd.concat([frame] * 6), groups="site")
    assert copied.oof["fold"].groupby(level=0).nunique().max() == 1
    widths = [report.summary.eval("auc_high - auc_low")["model"] for report in (original, copied)]
    assert widths[1] > 0.8 * widths[0]


def test_forward_risks_do_not_depend_on_later_outcomes():
    frame = (
        make_patients(800)
        .assign(seen=pd.date_range("2020", periods=800))
        .sample(frac=1, random_state=0)
    )
    is_last_period = frame.index >= 640
    report = rl.audit(frame, "died", time="seen")
    altered_report = rl.audit(
        frame.assign(died=frame["died"].mask(is_last_period, frame.index % 2)), "died", time="seen"
    )
    assert sorted(report.oof.index) == list(range(160, 800))
    assert report.fold_counts["train_size"].tolist() == [0, 160, 320, 480, 640]
    np.testing.assert_array_equal(report.oof["prob"], altered_report.oof["prob"])


def test_group_is_used_only_in_its_first_period():
    frame = make_patients(800).assign(day=range(800), person=np.arange(800) % 700)
    report = run_fast_audit(frame, time="day", groups="person")
    assert report.oof.index.max() == 699
    assert any_line_contains(report.changes, "100 rows", "earlier period")


def test_few_early_events_reduce_period_count():
    frame = make_patients(300).assign(day=range(300), died=lambda f: f.index % 12 == 0)
    assert run_fast_audit(frame, time="day").fold_counts["events"].tolist() == [9, 8, 8]


def test_forward_baseline_uses_only_earlier_periods():
    frame = make_drifting_table()
    report = run_fast_audit(frame, time=np.arange(3000), model=DummyClassifier())
    np.testing.assert_allclose(report.summary.loc["model"], report.summary.loc["baseline"])
    assert report.summary.loc["baseline", "mean_prob"] > 1.3 * frame["died"][600:].mean()


@pytest.mark.parametrize(
    ("event_rows", "options", "reason"),
    [
        ([], {}, "0 events"),
        (range(3), {}, "3 events"),
        (range(9), {}, "9 events"),
        (range(395), {}, "5 non-events"),
        (range(30), {"groups": np.arange(400) // 10}, "3 groups"),
        (range(30), {"groups": np.zeros(400)}, "1 group"),
        (range(30), {"time": np.arange(400)}, "after the first period"),
        (range(370, 400), {"time": np.arange(400)}, "learn from 0"),
        (range(30), {"time": np.zeros(400)}, "one period"),
        (range(0, 400, 7), {"time": np.arange(400), "groups": np.arange(400) % 20}, "time= alone"),
    ],
)
def test_refused_plan_gives_reason_and_no_scores(event_rows, options, reason, tmp_path):
    report = rl.audit(
        make_patients().assign(died=lambda f: f.index.isin(event_rows)), "died", **options
    )
    assert (report.summary, report.oof, report.events) == (None, None, len(event_rows))
    assert reason in report.warnings[0]
    for output in (repr(report), report.save(tmp_path / "a.html").read_text(encoding="utf-8")):
        assert "No plan is defensible" in output
        assert "Brier" not in output


def test_ten_events_are_sufficient():
    frame = make_patients().assign(died=lambda f: f.index % 40 == 0)
    assert run_fast_audit(frame, model=None).fold_counts["events"].tolist() == [2] * 5


def test_table_without_predictors_is_refused():
    frame = pd.DataFrame({"died": np.arange(400) % 40 == 0})
    assert "No predictor" in rl.audit(frame, "died").refusal
