"""A column in any common format gives the same risks, or a note that gives the cause."""

import numpy as np
import pandas as pd
import pytest

from tests.auditing.helpers import (
    any_line_contains,
    assert_same_risks,
    get_auc,
    make_patients,
    prepare_table,
    run_fast_audit,
)
from tests.auditing.ingest.formats import EQUIVALENT_FORMATS, format_european

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def reference_report():
    return run_fast_audit(make_patients())


@pytest.mark.parametrize("transform", EQUIVALENT_FORMATS.values(), ids=EQUIVALENT_FORMATS)
def test_equivalent_format_gives_same_risks_without_modifying_frame(transform, reference_report):
    frame = transform(make_patients())
    before = frame.copy(deep=True)
    assert_same_risks(run_fast_audit(frame), reference_report)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    "cell", ["?", " ", "n/a", "#DIV/0!", "unknown", np.inf, -1.79e308, -999, "<0.5"]
)
def test_placeholder_cell_is_missing_and_reported(cell):
    frame = make_patients()
    is_missing = frame.index % 25 == 0
    column = frame["marker"].astype(object if isinstance(cell, str) else float)
    report = run_fast_audit(frame.assign(marker=column.mask(is_missing, cell)))
    assert_same_risks(report, run_fast_audit(frame.assign(marker=frame["marker"].mask(is_missing))))
    assert any_line_contains(report.changes, "'marker'", "16 ", "missing")
    assert any_line_contains(report.warnings, "'marker'") == (cell in (-999, "<0.5"))


def test_column_with_ambiguous_commas_is_set_aside():
    frame = make_patients()
    report = run_fast_audit(frame.assign(income=frame["income"].map("{:,.0f}".format)))
    assert "income" in report.set_aside
    assert any_line_contains(report.warnings, "'income'", "thousands or decimals", "thousands=")


def test_decimal_points_beside_decimal_commas_get_warning():
    frame = make_patients()
    report = run_fast_audit(frame.assign(marker=frame["marker"].map(format_european)))
    assert any_line_contains(report.warnings, "'income'", "marks thousands")


def test_column_with_mixed_units_gets_warning():
    frame = make_patients()
    weight = frame["marker"].astype(str) + np.resize([" kg", " lb"], len(frame))
    assert any_line_contains(
        run_fast_audit(frame.assign(weight=weight)).warnings, "'weight'", "one unit"
    )


def test_long_tailed_category_is_kept_and_target_encoded():
    frame = make_patients(1000)
    town = np.random.RandomState(0).zipf(1.5, 1000).clip(max=300)
    report = run_fast_audit(frame.assign(town=[chr(0x4E00 + t) for t in town]))
    assert "town" in report.predictors
    assert any_line_contains(report.changes, "Target encoded", "'town'")


@pytest.mark.parametrize("dtype", [str, "category", bytes])
def test_numeric_codes_stored_as_text_are_categorical(dtype):
    rng = np.random.RandomState(0)
    code = pd.Series(rng.randint(1, 6, 1000))
    frame = pd.DataFrame({"code": code, "died": rng.rand(1000) < 0.03 + 0.3 * (code % 2 == 0)})
    assert get_auc(run_fast_audit(frame)) < 0.6
    assert get_auc(run_fast_audit(frame.assign(code=code.astype(dtype)))) > 0.72


def test_numbers_with_placeholder_cells_stay_numeric():
    frame = make_patients().assign(
        stage=lambda f: (f.index % 5).astype(str).where(f.index > 3, "?")
    )
    assert prepare_table(frame).X["stage"].dtype == float


def test_columns_with_same_change_share_one_message():
    frame = pd.DataFrame(np.random.RandomState(0).randn(400, 26).round(2)).astype(object)
    frame = frame.mask(np.eye(400, 26) > 0, "?").assign(a=1, b=2, died=make_patients()["died"])
    changes = prepare_table(frame).changes
    assert len(changes) == 3
    assert any_line_contains(changes, "26 cells", "'0'", "'25'")
    assert any_line_contains(changes, "'a', 'b'", "constant")
