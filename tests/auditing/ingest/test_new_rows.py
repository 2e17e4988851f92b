"""New rows are parsed in the same way as the audited table."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rarelearn.auditing.ingest.columns import parse_new_rows
from tests.auditing.helpers import make_patients, prepare_table
from tests.auditing.ingest.formats import EQUIVALENT_FORMATS, format_european

ROW = {"age": 50, "marker": 5.0, "income": 9.0, "ward": "east", "grade": "1"}


@pytest.mark.parametrize("transform", EQUIVALENT_FORMATS.values(), ids=EQUIVALENT_FORMATS)
def test_unpickled_parsers_reproduce_audited_rows(transform):
    frame = transform(make_patients())
    table = prepare_table(frame)
    parsers = pickle.loads(pickle.dumps(table.parsers))
    for rows in ([7], [0, 3, 399]):
        parsed = parse_new_rows(frame.iloc[rows], parsers)
        assert parsed.index.equals(frame.index[rows])
        pd.testing.assert_frame_equal(parsed.set_axis(rows), table.X.loc[rows])


@pytest.fixture(scope="module")
def table():
    frame = make_patients()
    frame = frame.assign(
        income=frame["income"].map(format_european) + " €",
        marker=frame["marker"].astype(object).mask(frame.index % 50 == 0, "<2"),
        grade=(frame.index % 5).astype(str),
        number=range(400),
    )
    return prepare_table(frame)


@pytest.mark.parametrize(
    ("name", "cell", "expected"),
    [
        ("income", "1.200", 1200),
        ("income", "1,200 €", 1.2),
        ("marker", "<2", np.nan),
        ("marker", "?", np.nan),
        ("age", -999, np.nan),
        ("age", np.inf, np.nan),
        ("age", None, np.nan),
        ("ward", " EAST", "east"),
        ("ward", "west", "west"),
        ("ward", np.nan, np.nan),
        ("grade", 2.0, "2"),
    ],
)
def test_cell_is_parsed_in_audited_format(table, name, cell, expected):
    parsed = parse_new_rows(pd.DataFrame([ROW | {name: cell}]), table.parsers)
    pd.testing.assert_series_equal(
        parsed[name], pd.Series([expected], dtype=table.X[name].dtype, name=name)
    )


@pytest.mark.parametrize(
    ("name", "cell"), [("age", "old"), ("age", "1,5"), ("income", "9 $"), ("ward", 2)]
)
def test_unparsable_cell_raises_with_column_name(table, name, cell):
    with pytest.raises(ValueError, match=f"'{name}' contains"):
        parse_new_rows(pd.DataFrame([ROW | {name: cell}]), table.parsers)


def test_only_columns_with_a_parser_are_required(table):
    rows = pd.DataFrame([ROW]).drop(columns="ward")
    assert list(parse_new_rows(rows, {"age": table.parsers["age"]})) == ["age"]


def test_missing_column_raises(table):
    with pytest.raises(ValueError, match="lacks 'ward'"):
        parse_new_rows(pd.DataFrame([ROW]).drop(columns="ward"), table.parsers)


def test_list_instead_of_frame_raises(table):
    with pytest.raises(TypeError, match="new_rows must be"):
        parse_new_rows([ROW], table.parsers)
