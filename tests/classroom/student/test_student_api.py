"""``rl.assignment`` and its questions, as a student uses them."""

from dataclasses import replace

import numpy as np
import pytest

import rarelearn as rl
from rarelearn.classroom.notebook.identity import get_unsealed_variant
from tests.classroom.helpers import QUIZ, open_student_assignment

pytestmark = pytest.mark.usefixtures("course_directory")
FULL_FEEDBACK_QUIZ = replace(QUIZ, feedback="full")


def get_given_text(student, assignment=QUIZ):
    return str(open_student_assignment(student, assignment).question(1).given)


@pytest.fixture
def sample_answers():
    """The key, a known mistake and another wrong answer, for question 1 of student s1."""
    variant = get_unsealed_variant("Quiz", "s1", QUIZ.exercises[0])
    [part] = variant.exercise.parts
    return [part.key(variant.values), part.compute_mistake_values(variant.values)[0][1], 9]


def test_students_get_different_variants():
    assert len({get_given_text(f"s{n}") for n in range(30)}) >= 29


def test_variant_ignores_case_and_spaces_in_id():
    assert get_given_text(" S 7") == get_given_text("s7")


def test_variant_depends_on_title():
    assert get_given_text("s7", replace(QUIZ, title="Exam")) != get_given_text("s7")


def test_blank_id_raises_without_traceback():
    with pytest.raises(ValueError, match="Type your student id") as error_info:
        open_student_assignment("")
    assert error_info.value._render_traceback_() == [str(error_info.value)]


def test_mismatched_fingerprint_raises_in_first_cell():
    with pytest.raises(ValueError, match="version that your instructor uses"):
        rl.assignment("s1", title="Q", format=1, feedback="form", questions={"write-auc": "0" * 8})


def test_form_feedback_is_identical_for_correct_and_wrong_answers(sample_answers):
    question = open_student_assignment("s1").question(1)
    results = [question.check(answer) for answer in sample_answers]
    assert len({(repr(result), result._repr_html_(), bool(result)) for result in results}) == 1


def test_form_feedback_distinguishes_blank_and_invalid_answers():
    question = open_student_assignment("s1").question(1)
    statuses = [question.check(answer).status for answer in (9, ..., "nine")]
    assert statuses == ["received", "blank", "invalid"]


def test_form_feedback_gives_no_hint_or_solution():
    question = open_student_assignment("s1").question(1)
    assert question.hint().title == "No hints"
    assert question.solution().title == "No solution"


def test_form_feedback_writes_no_progress_log(course_directory, sample_answers):
    question = open_student_assignment("s1").question(1)
    for answer in [*sample_answers, ..., "nine"]:
        question.check(answer)
    question.hint()
    question.solution()
    assert list((course_directory / ".rarelearn").iterdir()) == []


def test_full_feedback_gives_verdicts(sample_answers):
    question = open_student_assignment("s1", FULL_FEEDBACK_QUIZ).question(1)
    statuses = [question.check(answer).status for answer in sample_answers]
    assert statuses == ["correct", "mistake", "wrong"]


def test_full_feedback_gives_hints_but_no_solution():
    question = open_student_assignment("s1", FULL_FEEDBACK_QUIZ).question(1)
    assert question.hint().title.startswith("Hint 1")
    assert question.solution().title == "No solution"


def test_form_feedback_reports_function_failure_on_example_only():
    question = open_student_assignment("s1").question(3)
    assert "ZeroDivisionError" in question.check(lambda y, p: 1 / 0).message
    assert "returned nothing" in question.check(lambda y, p: print(y)).message
    results = iter([9])  # the function then raises on every hidden case
    assert question.check(lambda y, p: next(results)).status == "received"


def test_form_feedback_rejects_non_integer_count():
    hw = open_student_assignment("s1")
    results = [hw.question(4).check(0.3, count) for count in (0.65, np.inf, 12, np.array([12.0]))]
    assert [result.status for result in results] == ["invalid", "invalid", "received", "received"]
    assert "whole number, not `0.65`" in results[0].message


@pytest.mark.parametrize("return_value", ["0.3", [0.3, 0.4], {"loss": 0.3}])
def test_form_feedback_rejects_wrong_return_type(return_value):
    question = open_student_assignment("s1").question(3)
    assert "does not have the form" in question.check(lambda y, p: return_value).message


@pytest.mark.parametrize("feedback", ["form", "full"])
def test_question_created_before_id_change_rejects_checks(feedback):
    quiz = replace(QUIZ, feedback=feedback)
    stale_question = open_student_assignment("s1", quiz).question(1)
    open_student_assignment("s2", quiz)
    result = stale_question.check(0.5)
    assert result.status == "invalid"
    assert "numbers for `s1`, but your id is now `s2`" in repr(result)
    open_student_assignment("S 1", quiz)
    assert stale_question.check(0.5).status != "invalid"
