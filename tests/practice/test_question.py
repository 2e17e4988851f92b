"""`Question`: checking the kinds of answer that learners give, hints, and variants."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rarelearn as rl
from rarelearn.course import catalog
from rarelearn.practice.exercise import get_variant

pytestmark = pytest.mark.usefixtures("course_directory")


def check_mean_loss(answer):
    return rl.exercise("mean-log-loss").check(mean_loss=answer)


@pytest.mark.parametrize(
    "answer",
    [
        0.1754,
        0.17537,
        0.175369231,
        np.float32(0.1754),
        np.array(0.1754),
        np.array([0.1754]),
        pd.Series([0.1754]),
        pd.Series({"loss": 0.1754}),
        pd.DataFrame({"loss": [0.1754]}),
        Fraction(877, 5000),
        Decimal("0.1754"),
    ],
)
def test_correct_number_is_accepted_in_any_numeric_type(answer):
    assert check_mean_loss(answer).status == "correct"


@pytest.mark.parametrize(
    ("answer", "status", "expected_text"),
    [
        (17.54, "mistake", "Wrong scale. That is 100 times too large"),
        (3.5074, "mistake", "the mean divides by all 20 observations"),
        (0.0762, "mistake", "log10"),
        (0.18, "mistake", "Too few decimals"),
        (0.175, "mistake", "Too few decimals"),
        (0.1753, "wrong", "round only at the end"),
        (0.5, "wrong", "not it"),
        (np.inf, "wrong", "not it"),
        (..., "blank", "Replace"),
        (None, "blank", "Replace"),
        (np.nan, "invalid", "Expected one number"),
        ("about a sixth", "invalid", "That is text"),
        ((0, 1753), "invalid", "decimal comma"),
        (True, "invalid", "Expected one number"),
        (np.zeros(10**6), "invalid", "ndarray"),
        (10**400, "invalid", "Expected one number"),
        (np.log, "invalid", "Expected one number"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_incorrect_answer_is_diagnosed_without_revealing_the_key(answer, status, expected_text):
    feedback = check_mean_loss(answer)
    assert feedback.status == status
    assert expected_text in feedback.message
    assert "0.1754" not in feedback.message
    assert not feedback


@pytest.fixture
def two_part_question():
    return rl.exercise("empty-fold-chance")


def test_omitted_part_keeps_its_previous_answer(two_part_question):
    assert two_part_question.check(expected=1.2).status == "blank"
    assert two_part_question.check(probability=0.2939).status == "correct"
    assert two_part_question.check(expected=...).status == "blank"


def test_feedback_counts_the_correct_parts(two_part_question):
    assert "1 of 2 parts correct" in repr(two_part_question.check(expected=1.2, probability=0.9))


def test_misspelt_part_name_is_invalid_and_suggests_the_closest(two_part_question):
    feedback = two_part_question.check(expected=1.2, probabilty=0.2939)
    assert feedback.status == "invalid"
    assert "Did you mean `probability`?" in feedback.message


def test_extra_or_duplicate_answers_are_invalid(two_part_question):
    assert two_part_question.check(1.2, 0.2939, 3).status == "invalid"
    assert two_part_question.check(1.2, expected=1.2).status == "invalid"


ANY_ANSWER = st.recursive(
    st.none() | st.floats() | st.integers() | st.text() | st.binary() | st.complex_numbers(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["trials", "a"]), inner),
    max_leaves=8,
)


@given(ANY_ANSWER)
def test_check_never_raises(answer):
    for exercise_id, part_name in [
        ("mean-log-loss", "mean_loss"),
        ("accuracy-for-free", "verdict"),
        ("write-log-loss", "my_log_loss"),
    ]:
        for value in (answer, lambda *_: answer, {"trials": answer}, {"trials": [answer] * 6}):
            assert part_name in rl.exercise(exercise_id).check(**{part_name: value})._repr_html_()


def test_markup_in_an_answer_is_escaped():
    html = check_mean_loss("`<script>x</script>` [a](b) $x$")._repr_html_()
    assert "<script" not in html
    assert "<a " not in html
    assert "&lt;script&gt;" in html


def check_choice_status(answer):
    return rl.exercise("accuracy-for-free").check(verdict=answer).parts["verdict"].status


def test_choice_accepts_any_format_of_its_letter():
    variant = get_variant(catalog.find_exercise("accuracy-for-free"), 0)
    [letter] = variant.exercise.parts[-1].key(variant.values)
    answers = [letter, f" ({letter.upper()}) ", [letter], {letter}]
    assert {check_choice_status(answer) for answer in answers} == {"correct"}


@pytest.mark.parametrize("answer", ["abcd", "z", 1, "bad"])
def test_single_choice_rejects_anything_but_one_offered_letter(answer):
    assert check_choice_status(answer) == "invalid"


def test_each_call_adds_one_hint_up_to_the_last():
    question = rl.exercise("mean-log-loss")
    assert [question.hint().title for _ in range(4)] == [f"Hint {n} of 3" for n in (1, 2, 3, 3)]


def test_variant_uses_its_numbers_in_the_question_key_and_solution():
    question = rl.exercise("mean-log-loss").variant(np.int64(7))
    v = question.given
    key = -(v.events * np.log(v.p_event) + v.others * np.log(1 - v.p_other)) / (v.events + v.others)
    assert question.check(key)
    assert not question.check(0.1754)
    assert f"{v.others} non-events" in repr(question)
    assert f"{key:.4f}" in repr(question.solution())


def test_non_integer_variant_number_is_rejected():
    with pytest.raises(ValueError, match="non-negative integer, not 1.5"):
        rl.exercise("mean-log-loss").variant(1.5)
