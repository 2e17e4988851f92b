"""Grading of one notebook, with a stub in place of the sandbox."""

import json
from dataclasses import replace

import pytest

from rarelearn.classroom.grading.feedback import render_feedback_fragments
from rarelearn.classroom.grading.sandbox.cell_failure import CellFailure, FailureKind
from rarelearn.classroom.grading.sandbox.supervisor import JobResult
from rarelearn.classroom.notebook.identity import get_unsealed_variant
from tests.classroom.helpers import (
    QUIZ,
    build_notebook,
    build_recorded_notebook,
    compute_score,
    get_cell,
    grade_notebook,
    list_statuses,
)

FULL_FEEDBACK_QUIZ = replace(QUIZ, feedback="full")
IMPORT_FAILURE = {5: CellFailure(FailureKind.EXCEPTION, "ModuleNotFoundError", "absent")}


class RunnerStub:
    """A runner whose every result has one answer, to ``1.mean_loss``, and the given `failures`."""

    def __init__(self, mean_loss, failures):
        self.result = JobResult({"1.mean_loss": mean_loss}, dict(failures))

    def run(self, job):
        return self.result


def compute_key(student, question_index=0, part_index=0):
    variant = get_unsealed_variant("Quiz", student, QUIZ.exercises[question_index])
    return float(variant.exercise.parts[part_index].key(variant.values))


KEY = compute_key("s1")


def build_unrecorded_attempt():
    """Return a notebook whose answer 1 was typed, but not run."""
    notebook = build_recorded_notebook(QUIZ, "s1", mean_loss=None)
    get_cell(notebook, "answer-1").source = "q1.check(mean_loss=0.5)"
    return notebook


def grade_answers(**answers):
    return grade_notebook(build_recorded_notebook(QUIZ, "s1", **answers))


def grade_with_edited_first_cell(old, new):
    notebook = build_recorded_notebook(QUIZ, "s1")
    notebook.cells[0].source = notebook.cells[0].source.replace(old, new)
    return grade_notebook(notebook)


def test_each_part_earns_an_equal_fraction():
    graded = grade_answers(baseline_accuracy=0.5, verdict=None, payers="x").graded
    assert graded.score_fractions == [1, 1 / 3, 1, 1 / 2]


def test_part_results_have_each_status_and_mistake():
    graded = grade_answers(baseline_accuracy=0.5, verdict=None, payers="x").graded
    assert graded.part_results[1:4:2] == [
        [["mistake", "Baseline taken for a coin toss"], ["correct", None], ["blank", None]],
        [["correct", None], ["invalid", None]],
    ]


def test_formatted_answers_exclude_invalid_answers():
    questions = grade_answers(mean_loss=9, verdict=None, payers="x").questions
    assert questions[0].formatted_answers == {"mean_loss": "9"}
    assert list(questions[3].formatted_answers) == ["rule_loss"]


def test_function_source_is_kept_for_feedback():
    assert "def my_log_loss" in grade_answers().questions[2].sources["my_log_loss"]


def test_feedback_omits_the_redundant_message_of_a_correct_number():
    html = render_feedback_fragments(QUIZ, grade_answers()).questions[0]
    assert "✓ Correct</strong></p>\n</div>" in html


def test_feedback_omits_the_offer_of_a_hint():
    html = render_feedback_fragments(QUIZ, grade_answers(mean_loss=9)).questions[0]
    assert "<code>9</code> is not it.</p>" in html


@pytest.mark.parametrize(
    ("rerun", "failures", "expected_score", "expected_statuses"),
    [
        (KEY, {}, 15, []),
        (KEY, IMPORT_FAILURE, 15, []),
        (9.0, {}, 13, []),
        (None, IMPORT_FAILURE, 13, ["environment"]),
    ],
)
def test_unrecorded_attempt_uses_the_rerun_answer(
    rerun, failures, expected_score, expected_statuses
):
    result = grade_notebook(build_unrecorded_attempt(), runner=RunnerStub(rerun, failures))
    assert compute_score(result) == expected_score
    assert list_statuses(result) == expected_statuses
    assert ("No answer was recorded for 1.mean_loss" in result.graded.note) == (rerun is not None)


@pytest.mark.parametrize(
    ("recorded", "rerun", "differs"),
    [
        (KEY, round(KEY, 4), False),
        (9.0, 9.0, False),
        (9.0, 8.0, True),
        (KEY, 9.0, True),
        (None, KEY, True),
    ],
)
def test_rerun_answer_differs_unless_both_are_correct_or_equal(recorded, rerun, differs):
    notebook = build_recorded_notebook(QUIZ, "s1", mean_loss=recorded)
    result = grade_notebook(notebook, runner=RunnerStub(rerun, IMPORT_FAILURE), verify=True)
    assert list_statuses(result) == ["differs"]  # the stub has no answers to the other parts
    assert ("1.mean_loss" in result.graded.flags[0].note) == differs
    assert compute_score(result) == (15 if recorded == KEY else 13)


def test_unrecorded_attempt_that_cannot_be_run_is_held_with_the_recorded_score():
    result = grade_notebook(build_unrecorded_attempt())
    assert (compute_score(result), list_statuses(result)) == (13, ["not run"])
    assert "no recorded answer for 1.mean_loss," in result.graded.flags[0].note


@pytest.mark.parametrize("format", [1, 2])
def test_notebook_without_records_that_cannot_be_run_has_no_score(format):
    graded = grade_notebook(build_notebook(QUIZ, "s1", format)).graded
    assert graded.score_fractions == []
    assert graded.flags[0].note.startswith("It holds no record")


@pytest.mark.parametrize("format", [1, 2])
def test_unanswered_handout_needs_no_run(format):
    notebook = build_notebook(QUIZ, format=format)
    notebook.cells[0] = build_notebook(QUIZ, "s1", format).cells[0]
    assert list_statuses(grade_notebook(notebook)) == []


@pytest.mark.parametrize(
    ("old", "new", "expected_status"),
    [
        ("format=3", "format=4", "changed"),
        ("format=3", "format=0", "changed"),
        ("format=3", "format=1", "not run"),
        ('"Quiz"', '"Exam"', "other assignment"),
        ('"score-a-rule"', '"write-auc"', "changed"),
    ],
)
def test_first_cell_takes_precedence_over_records(old, new, expected_status):
    result = grade_with_edited_first_cell(old, new)
    assert list_statuses(result) == [expected_status]
    assert result.graded.score_fractions == []
    assert ("differ from the assignment's: score-a-rule." in str(result.graded)) == ("auc" in new)


@pytest.mark.parametrize("number", [1, 4])
def test_question_that_displayed_another_variant_is_rejected(number):
    notebook = build_recorded_notebook(QUIZ, "s1")
    get_cell(notebook, f"question-{number}").outputs[0].data["text/plain"] = (
        f"Question {number} for student s1 (numbers 00000000)"
    )
    assert f"Question {number} showed" in grade_notebook(notebook).graded.flags[0].note


def test_record_of_another_assignment_is_ignored():
    notebook = build_recorded_notebook(QUIZ, "s1", mean_loss=9)
    notebook.cells.append(build_recorded_notebook(replace(QUIZ, title="Exam"), "s2").cells[-1])
    result = grade_notebook(notebook)
    assert compute_score(result) == 13
    assert result.graded.student == "s1"


@pytest.mark.parametrize(
    ("answer", "expected_statuses"), [(compute_key("s0"), ["changed id"]), (9, []), (KEY, [])]
)
def test_previous_id_is_flagged_only_if_a_wrong_answer_matches_its_key(answer, expected_statuses):
    text = json.dumps(build_recorded_notebook(QUIZ, "s1", mean_loss=answer))
    notebook = json.loads(text.replace("correct it above.", "You answered before as `s0`."))
    result = grade_notebook(notebook)
    assert list_statuses(result) == expected_statuses
    assert result.graded.note == ""


def test_every_part_is_compared_with_a_previous_id():
    previous_key = compute_key("s0", question_index=1, part_index=1)
    notebook = build_recorded_notebook(QUIZ, "s1", baseline_loss=previous_key)
    notebook.cells[0].outputs[0].data["text/plain"] = "You answered before as `s0`."
    note = grade_notebook(notebook).graded.flags[0].note
    assert note.endswith("right for 's0': 2.baseline_loss.")


def test_full_feedback_enabled_by_the_student_is_noted():
    notebook = build_recorded_notebook(FULL_FEEDBACK_QUIZ, "s1")
    assert "asks for full feedback" in grade_notebook(notebook).graded.note


@pytest.mark.parametrize("assignment", [QUIZ, FULL_FEEDBACK_QUIZ], ids=["form", "full"])
def test_feedback_mode_that_matches_the_assignment_is_not_noted(assignment):
    notebook = build_recorded_notebook(assignment, "s1")
    assert grade_notebook(notebook, assignment).graded.note == ""
