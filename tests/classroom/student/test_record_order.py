"""The order of records from several kernels, and from release 0.2.0, which wrote no kernel id."""

import pytest
from nbformat.v4 import new_code_cell, new_output

from rarelearn.classroom.notebook.identity import compute_variant_digest, get_unsealed_variant
from rarelearn.classroom.notebook.record_order import RecordOrder
from rarelearn.classroom.notebook.records import CellRecord, RecordedAnswer
from tests.classroom.helpers import QUIZ, build_recorded_notebook, grade_notebook, list_statuses

VARIANT = get_unsealed_variant("Quiz", "s1", QUIZ.exercises[0])
KEY = float(VARIANT.exercise.parts[0].key(VARIANT.values))


def build_record(value, time, kernel="", **fields):
    digest = compute_variant_digest(VARIANT)
    answer = RecordedAnswer("s1", 1, "mean_loss", digest, time, value, kernel=kernel)
    return CellRecord("quiz", "s1", time, [answer], kernel=kernel, **fields)


def list_latest_values(*records):
    return [
        answer.value for answer in RecordOrder(records).find_latest_answers("s1")["1.mean_loss"]
    ]


def test_timestamps_order_one_kernel():
    assert list_latest_values(build_record(2, 20, "a"), build_record(1, 10, "a")) == [2]


def test_timestamps_do_not_order_two_kernels():
    assert list_latest_values(build_record(1, 10, "a"), build_record(2, 20, "b")) == [1, 2]


@pytest.mark.parametrize("evidence", [{"is_setup": True}, {"kernel_order": [("a", "b")]}])
def test_later_kernel_wins_with_an_earlier_timestamp(evidence):
    assert list_latest_values(build_record(1, 20, "a"), build_record(2, 10, "b", **evidence)) == [2]


def test_two_copies_of_the_first_cell_give_no_order():
    records = build_record(1, 10, "a", is_setup=True), build_record(2, 20, "b", is_setup=True)
    assert list_latest_values(*records) == [1, 2]


def test_pasted_cell_of_a_later_kernel_outranks_the_first_cell():
    pasted = build_record(2, 10, "b", kernel_order=[("a", "b")])
    assert list_latest_values(build_record(1, 20, "a", is_setup=True), pasted) == [2]


def test_cyclic_order_gives_no_order():
    cycle = [("a", "b"), ("b", "c"), ("c", "a")]
    records = [build_record(n, n, kernel, kernel_order=cycle) for n, kernel in enumerate("abc")]
    assert list_latest_values(*records) == [0, 1, 2]


def test_format_2_records_precede_every_kernel():
    first_cell = CellRecord("quiz", "s1", 5, is_setup=True, kernel="b")
    assert list_latest_values(build_record(1, 20), build_record(2, 10, "a"), first_cell) == [2]


@pytest.mark.parametrize(
    ("cell_value", "summary_value", "summary_time", "expected_statuses"),
    [(KEY, 9, 30, ["differs"]), (9, KEY, 30, ["differs"]), (8, 9, 30, []), (KEY, 9, 10, [])],
)
def test_later_format_2_answer_only_in_the_summary_is_held_if_it_changes_the_score(
    cell_value, summary_value, summary_time, expected_statuses
):
    notebook = build_recorded_notebook(QUIZ, "s1", mean_loss=None)
    records = (
        build_record(cell_value, 20),
        build_record(summary_value, summary_time, is_summary=True),
    )
    outputs = [new_output("display_data", {"text/html": record.to_html()}) for record in records]
    notebook.cells.append(new_code_cell(outputs=outputs))
    assert list_statuses(grade_notebook(notebook)) == expected_statuses
