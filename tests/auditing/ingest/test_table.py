"""Reading the outcome, and rejecting invalid arguments with a message that gives the cause."""

import io

import numpy as np
import pandas as pd
import pytest

import rarelearn as rl
from tests.auditing.helpers import (
    any_line_contains,
    assert_same_risks,
    make_patients,
    run_fast_audit,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def reference_report():
    return run_fast_audit(make_patients())


@pytest.mark.parametrize("blank", [np.nan, "?", "unknown"])
def test_rows_with_missing_outcome_are_dropped_and_counted(blank):
    frame = make_patients()
    died = frame["died"].map({1: "dead", 0: "alive"}).astype(object).mask(frame.index < 4, blank)
    report = run_fast_audit(frame.assign(died=died), event="Dead")
    assert (report.rows, report.events) == (396, frame["died"][4:].sum())
    assert report.oof.index.equals(frame.index[4:])
    assert any_line_contains(report.changes, "4 rows", "missing outcome")
    assert_same_risks(report, run_fast_audit(frame[4:]))


def test_none_is_a_valid_outcome_label():
    frame = make_patients()
    report = run_fast_audit(
        frame.assign(died=frame["died"].map({1: "stroke", 0: "none"})), event="stroke"
    )
    assert report.rows == len(frame)


@pytest.mark.parametrize("event", ["1", b"1", 1, None])
def test_byte_labels_are_decoded(event, reference_report):
    frame = make_patients().astype({"died": bytes, "ward": bytes}).astype({"died": object})
    report = run_fast_audit(frame, event=event)
    assert_same_risks(report, reference_report)
    assert report.event == "1"


def test_polars_frame_gives_same_risks(reference_report):
    polars = pytest.importorskip("polars")
    frame = polars.DataFrame(make_patients().to_dict("list")).cast({"ward": polars.Categorical})
    assert_same_risks(run_fast_audit(frame), reference_report)


@pytest.mark.parametrize(
    ("transform", "options", "message"),
    [
        (None, {"outcome": "deid"}, "Did you mean 'died'"),
        (None, {"groups": "wards"}, "Did you mean 'ward'"),
        (None, {"keep": ["agee"]}, "Did you mean 'age'"),
        (None, {"groups": "died"}, "both the outcome and the groups"),
        (None, {"groups": ["ward", "age"]}, "one column's name"),
        (None, {"groups": [1, 2]}, "lengths differ"),
        (None, {"outcome": "ward"}, "'ward'.*two outcomes"),
        (None, {"event": "dead"}, "not a label"),
        (None, {"false_alarm": 2}, "miss="),
        (None, {"miss": -1}, "above 0"),
        (lambda f: f.assign(died=f["died"] + 1), {}, "event=2"),
        (lambda f: f.assign(died=np.nan), {}, "No row"),
        (lambda f: f[:0], {}, "No row"),
        (lambda f: f.rename(columns={"age": "died"}), {}, "matches 2 columns"),
        (lambda f: pd.read_csv(io.StringIO(f.to_csv(sep=";"))), {}, "sep="),
        (
            lambda f: pd.read_csv(io.StringIO("Title,,,,\n" + f.to_csv(index=False))),
            {},
            "skiprows=",
        ),
        (lambda f: f.reindex(columns=["died", *range(2000)]), {}, "at most 2,000"),
    ],
)
def test_invalid_argument_raises_specific_error(transform, options, message):
    with pytest.raises(ValueError, match=message):
        run_fast_audit(transform(make_patients()) if transform else make_patients(), **options)


def test_outcome_error_names_column_and_quotes_labels_verbatim():
    frame = make_patients().assign(status=np.resize(["alive", "dead", "end of year"], 400))
    with pytest.raises(ValueError, match=r"frame\['status'\] == label.*'end of year'"):
        run_fast_audit(frame, "status")


def test_path_instead_of_frame_raises():
    with pytest.raises(TypeError, match="read_csv"):
        rl.audit("patients.csv", "died")
