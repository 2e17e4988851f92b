"""Validation of a child's replies, and the text that is displayed for each kind of failure."""

import pytest

from rarelearn.classroom.grading.rerun import format_cell_failure
from rarelearn.classroom.grading.sandbox.cell_failure import CellFailure, FailureKind
from rarelearn.classroom.grading.sandbox.job import JobCell, Limits
from rarelearn.classroom.grading.sandbox.supervisor import JobResult, parse_reply

EXPECTED_TEXT = {
    FailureKind.EXCEPTION: "raised NameError",
    FailureKind.CELL_TIMEOUT: "was stopped after 1.5 s",
    FailureKind.NOTEBOOK_TIMEOUT: "and those after it were not run, as the notebook's time was up",
    FailureKind.MEMORY_LIMIT: "was stopped for needing over 300 MB of memory",
    FailureKind.OUTPUT_LIMIT: "was stopped for printing over 20 MB",
    FailureKind.DISK_LIMIT: "was stopped for writing over 100 MB, or too many files",
    FailureKind.THREAD_LIMIT: "was stopped for starting too many threads",
    FailureKind.CRASH: "crashed Python",
    FailureKind.INVALID_REPLY: "handed back something too large or garbled",
}


@pytest.mark.parametrize("kind", FailureKind)
def test_every_failure_kind_has_its_text(kind):
    failure = CellFailure(kind, exception_name="NameError")
    assert format_cell_failure(failure, Limits(1.5, 300)) == EXPECTED_TEXT[kind]


def test_text_reports_an_aborted_notebook():
    text = format_cell_failure(CellFailure(FailureKind.CRASH, aborted_notebook=True), Limits())
    assert text == "crashed Python, and after 12 such cells the rest were not run"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (b"", FailureKind.CRASH),
        (b'{"stop": "memory_limit"}', FailureKind.MEMORY_LIMIT),
        (b'{"stop": "output_limit"}', FailureKind.OUTPUT_LIMIT),
        (b'{"stop": "cell_timeout"}', FailureKind.INVALID_REPLY),  # only the grader decides this
        (b'{"stop": []}', FailureKind.INVALID_REPLY),
        (b'{"checked": [], "assigned": {}, "defined": []}', FailureKind.INVALID_REPLY),
        (b"[]", FailureKind.INVALID_REPLY),
        (b"[[[", FailureKind.INVALID_REPLY),
    ],
)
def test_reply_without_answers_is_a_failure(line, expected):
    assert parse_reply(line) is expected


@pytest.mark.parametrize(
    ("error", "name", "message"),
    [
        ("KeyError: a: b", "KeyError", "a: b"),
        ("<b>{limits}: text", "an error", "text"),
        ("E" * 100 + ": " + "m" * 1000, "E" * 60, "m" * 198),
    ],
    ids=["valid", "not an identifier", "too long"],
)
def test_reported_exception_is_sanitized(error, name, message):
    result = JobResult()
    result.add_reply(JobCell(7, ""), 0, {"error": error, "checked": {}, "assigned": {}}, [])
    assert result.failures == {7: CellFailure(FailureKind.EXCEPTION, name, message)}
