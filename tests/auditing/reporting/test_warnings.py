"""The text of the warnings and the limits, for evaluations and plans with fixed values."""

import numpy as np
import pandas as pd
import pytest

from rarelearn.auditing.modeling.folds import FoldPlan
from rarelearn.auditing.reporting.warnings import (
    format_limits,
    format_plan_warnings,
    format_score_warnings,
)
from tests.auditing.reporting.evaluations import make_evaluation


def make_plan(event_counts=(50, 50), fold_size=1000, forward=False):
    return FoldPlan(np.empty(0), pd.DataFrame({"events": event_counts, "size": fold_size}), forward)


def get_score_warnings(has_possible_leak=False, **overrides):
    return format_score_warnings(make_evaluation(**overrides), has_possible_leak=has_possible_leak)


def test_plausible_results_from_100_events_get_no_warning():
    assert get_score_warnings() == []
    assert get_score_warnings(auc=(0.949, 0.9, 1)) == []
    assert format_plan_warnings(make_plan([1, 99]), 1) == []


def test_99_events_get_warning():
    [warning] = get_score_warnings(event_count=99)
    assert "only 99 events" in warning


@pytest.mark.parametrize("auc", [0.95, 0.99])
def test_very_high_auc_gets_warning_unless_leak_is_reported(auc):
    [warning] = get_score_warnings(auc=(auc, 0.9, 1))
    assert f"An AUC of {auc:.3f} is rare" in warning
    assert get_score_warnings(auc=(auc, 0.9, 1), has_possible_leak=True) == []


def test_empty_fold_warning_counts_only_scored_folds():
    [warning] = format_plan_warnings(make_plan([0, 0, 120]), 1)
    assert "No events in 2 held-out folds" in warning
    assert format_plan_warnings(make_plan([0, 60, 60], forward=True), 1) == []


def test_too_few_rows_warning_cites_riley_sample_size(monkeypatch):
    calls = []

    def fake_sample_size(**arguments):
        calls.append(arguments)
        return {"required": 2400}

    monkeypatch.setattr("rarelearn.auditing.reporting.warnings.sample_size", fake_sample_size)
    assert format_plan_warnings(make_plan(), 16) == [
        "There are 6.2 events for each of 16 parameters. For a model with an AUC of 0.75, Riley's "
        "criteria ask for 2,400 rows (about 120 events); you have 2,000."
    ]
    assert calls == [{"auc": 0.75, "parameters": 16, "prevalence": 0.05}]
    assert format_plan_warnings(make_plan(fold_size=1200), 16) == []


@pytest.mark.parametrize(
    ("ratio", "warning_count"),
    [
        ((1.25, 1.1, 1.4), 1),
        ((0.8, 0.7, 0.9), 1),
        ((1.24, 1.1, 1.4), 0),
        ((0.81, 0.7, 0.9), 0),
        ((3, 0.99, 6), 0),
        ((0.5, 0.2, 1.01), 0),
    ],
)
def test_miscalibration_warning_requires_large_significant_ratio(ratio, warning_count):
    warnings = get_score_warnings(observed_expected=ratio)
    assert len(warnings) == warning_count
    assert all("miscalibrated" in warning for warning in warnings)


def test_infinite_log_loss_gets_warning():
    [warning] = get_score_warnings(log_loss=np.inf)
    assert "probability of 0" in warning


@pytest.mark.parametrize("forward", [False, True])
@pytest.mark.parametrize("is_grouped", [False, True])
def test_limits_omit_what_the_plan_tested(forward, is_grouped):
    limits = " ".join(format_limits(forward=forward, is_grouped=is_grouped))
    assert ("later years" in limits, "independent" in limits) == (not forward, not is_grouped)
    assert "another site" in limits
    assert "no leak" in limits
