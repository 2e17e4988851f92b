"""Whether a column is parsed as numbers or as a category."""

import io

import numpy as np
import pandas as pd
import pytest

from rarelearn.auditing.ingest.columns import parse_columns, parse_new_rows
from rarelearn.auditing.ingest.table import convert_to_pandas, read_audit_table
from rarelearn.auditing.notes import collect_messages
from tests.auditing.helpers import any_line_contains

NUMERIC_CODES = [str(code) for code in range(400, 430)]
MEASUREMENTS = [f"{value:.3f}" for value in np.linspace(1, 9, 300)]


def parse_column(cells):
    return parse_columns(pd.DataFrame({"x": cells}))


@pytest.mark.parametrize(
    "levels",
    [
        np.arange(40),
        np.arange(40) / 8,
        [*NUMERIC_CODES, "12a", "-999"],
        [f"{dose} mg" for dose in range(40)],
        pd.date_range("2020", periods=40),
        pd.date_range("2020", periods=40).strftime("%Y-%m-%d"),
        pd.to_timedelta(range(40), unit="D"),
        pd.interval_range(0, 40),
    ],
    ids=["integers", "floats", "codes", "units", "dates", "text dates", "durations", "intervals"],
)
def test_declared_category_keeps_each_level(levels):
    parsed = parse_column(pd.Series(levels).repeat(5).astype("category").array).X["x"]
    assert (parsed.dtype, parsed.nunique()) == (object, len(levels))


def test_polars_category_of_decimal_numbers_is_categorical():
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame({"x": pl.Series(MEASUREMENTS[:40] * 5, dtype=pl.Categorical)})
    assert parse_columns(convert_to_pandas(frame, "frame")).X["x"].dtype == object


@pytest.mark.parametrize(
    "other_codes",
    [["V57"], ["V57", "E880", "250.01"], ["AB12"], [f"V{number}" for number in range(10, 20)]],
)
def test_codes_with_and_without_a_letter_are_categorical(other_codes):
    cells = [*NUMERIC_CODES, *other_codes] * 10
    assert parse_column(cells).X["x"].tolist() == cells


def test_reading_numbers_as_codes_is_reported():
    changes = collect_messages(parse_column([*NUMERIC_CODES, "V57"] * 10).notes, "change")
    assert any_line_contains(changes, "'x' as a category", "pd.to_numeric")


@pytest.mark.parametrize("numbers", [MEASUREMENTS, NUMERIC_CODES * 10], ids=["unique", "repeated"])
@pytest.mark.parametrize(
    "stray_cells", [["<0.5"] * 9, ["pending"] * 9, ["LT5"] * 9, ["l2"], ["pending", "x1"] * 2]
)
def test_numbers_with_stray_text_stay_numeric(numbers, stray_cells):
    stray_cells = [*stray_cells, "not done"]
    parsed = parse_column([*numbers, *stray_cells]).X["x"]
    assert (parsed.dtype, parsed.isna().sum()) == (float, len(stray_cells))


def test_unique_measurements_with_an_error_code_stay_numeric():
    assert parse_column([*MEASUREMENTS, "E01", "E01"]).X["x"].dtype == float


@pytest.mark.parametrize("suffixed_count", [2, 12], ids=["read as numbers", "set aside"])
def test_advice_to_declare_a_category_keeps_every_code(suffixed_count):
    cells = pd.Series([*NUMERIC_CODES, *(f"{n}a" for n in range(suffixed_count))] * 10)
    warnings = collect_messages(parse_column(cells).notes, "warning")
    assert any_line_contains(warnings, '.astype("category")')
    assert parse_column(cells.astype("category")).X["x"].tolist() == cells.tolist()


@pytest.mark.parametrize("audited", [[True, False], [1, 0]], ids=["booleans", "integers"])
@pytest.mark.parametrize(
    "cells",
    [
        [True, None, False],
        pd.array([True, None, False], "boolean"),
        pd.read_csv(io.StringIO("x,y\nTRUE,1\n,1\nFALSE,1"))["x"],
        ["True", "?", "false"],
    ],
    ids=["objects", "nullable", "CSV", "text"],
)
def test_new_boolean_column_may_have_a_blank(audited, cells):
    parsed = parse_new_rows(pd.DataFrame({"x": cells}), parse_column(audited).parsers)
    np.testing.assert_array_equal(parsed["x"], [1, np.nan, 0])


def test_boolean_text_in_a_measurement_raises():
    with pytest.raises(ValueError, match="'x' contains 'true'"):
        parse_new_rows(pd.DataFrame({"x": ["True", None]}), parse_column([1.5, 2.5]).parsers)


def test_table_of_600_columns_is_accepted():
    frame = pd.DataFrame(np.eye(4, 601))
    table = read_audit_table(frame, 0, event=None, groups=None, time=None, keep=None)
    assert table.candidates.shape == (4, 600)
