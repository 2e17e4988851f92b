"""Warnings about an event rate that changes over time or in row order."""

import numpy as np
import pytest

import rarelearn as rl
from tests.auditing.helpers import any_line_contains, make_drifting_table, run_fast_audit


def test_drift_in_row_order_gets_warning_with_both_rates():
    frame = make_drifting_table()
    first, last = (f"{100 * frame['died'][rows].mean():.3g}" for rows in np.s_[:600, -600:])
    warnings = run_fast_audit(frame).warnings
    assert any_line_contains(warnings, "drifts down the table", first, last, "time=")


def test_shuffled_rows_get_no_drift_warning():
    shuffled = make_drifting_table().sample(frac=1, random_state=0)
    assert not any_line_contains(run_fast_audit(shuffled).warnings, "drifts")


@pytest.fixture(scope="module")
def forward_report():
    return rl.audit(make_drifting_table(), "died", time=np.arange(3000))


def test_drift_over_time_gets_warning(forward_report):
    assert any_line_contains(forward_report.warnings, "Time alone predicts")


def test_drift_does_not_make_model_worse_than_forward_baseline(forward_report):
    assert not any_line_contains(forward_report.findings, "is worse than")
    assert "earlier periods" in repr(forward_report)
