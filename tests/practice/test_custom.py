"""The custom part type: vectors, tables and text, which the author's function scores."""

import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LinearRegression

from rarelearn.practice.bank import Custom, Exercise, Values
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.parts import deserialize_part
from rarelearn.practice.question import Question

pytestmark = pytest.mark.usefixtures("course_directory")
VALUES = Values(stream="s", leaks={"bill", "outcome_date"}, truth=np.array([0.1, 0.4]), secret=7)
TABLE = pd.DataFrame({"risk": [0.1, 0.9], "flag": [False, True]}, index=[7, 3])
SCALE = {"logit": 1.0}


def score_leaks(v, answer):
    found = set(answer) & v.leaks
    return len(found) / len(set(answer) | v.leaks), f"You found {len(found)}."


LEAKS = Custom("names", "the leaks", key=lambda v: sorted(v.leaks), score=score_leaks)


def grade_stored_answer(part, answer):
    stored = json.loads(json.dumps(part.serialize_answer(answer, strict=True)))
    return part.grade_answer(stored, VALUES)


def capture_scored_answer(key, answer, **options):
    """Return what `score` receives for `answer`, or None if it is not called."""
    received = [None]
    grade_stored_answer(
        Custom("x", "", lambda v: key, lambda v, a: received.append(a) or 1, **options), answer
    )
    return received[-1]


@pytest.mark.parametrize(
    ("answer", "status", "score"),
    [
        (["outcome_date", "bill"], "correct", 1),
        ({"bill"}, "partial", 0.5),
        (pd.Index(["bill", "age", "outcome_date"]), "partial", pytest.approx(2 / 3)),
        (np.array(["age"]), "wrong", 0),
        ([], "wrong", 0),
        ("bill", "invalid", 0),
        (LinearRegression(), "invalid", 0),
    ],
)
def test_score_decides_the_status_and_the_share(answer, status, score):
    verdict = grade_stored_answer(LEAKS, answer)
    assert (verdict.status, verdict.score) == (status, score)


def test_practice_question_shows_the_share_and_the_message():
    exercise = Exercise(id="x", title="", question="", parts=[LEAKS], work=lambda v: vars(VALUES))
    question = Question(exercise)
    assert "`names`: the leaks (a list or an array)" in repr(question)
    assert repr(question.check(["bill"])) == "Partly right\n\n◐ `names`: It earns 50%. You found 1."
    assert question.check(names=...).status == "blank"
    assert "['bill', 'outcome_date']" in repr(question.solution())


@pytest.mark.parametrize(
    ("key", "answer", "expected"),
    [
        ([1], np.array([2, 3]), [2, 3]),
        ((1,), pd.Series([2, 3]), (2, 3)),
        ({"a"}, ["b", "b"], {"b"}),
        ({1: 0.5}, pd.Series({4: 0.25}), {4: 0.25}),
        ("text", "λ" * 5000, "λ" * 5000),
        (np.int64(3), 4, 4),
        (True, np.False_, False),
    ],
    ids=lambda value: type(value).__name__,
)
def test_answer_is_converted_to_the_type_of_the_key(key, answer, expected):
    received = capture_scored_answer(key, answer)
    assert received == expected
    assert type(received) is type(expected)


def test_long_vector_arrives_as_an_array_with_every_digit():
    vector = np.random.RandomState(0).random(50_000)
    np.testing.assert_array_equal(capture_scored_answer(vector, list(vector)), vector, strict=True)


def test_table_arrives_with_its_index_and_types():
    pd.testing.assert_frame_equal(capture_scored_answer(TABLE, TABLE), TABLE)
    assert list(capture_scored_answer(TABLE, {"risk": [0.5]})["risk"]) == [0.5]


@pytest.mark.parametrize("answer", [TABLE[["risk"]], TABLE[:1], TABLE["risk"], [0.1, 0.9]])
def test_missing_column_or_row_is_invalid_even_without_the_key(answer):
    part = Custom("x", "", lambda v: TABLE, lambda v, a: 1, columns=["risk", "flag"], length=2)
    sealed = deserialize_part(part.serialize(VALUES, include_keys=False))
    verdict = sealed.check_format(sealed.serialize_answer(answer, strict=True), VALUES)
    assert "Expected a DataFrame of length 2 with the columns `risk`, `flag`" in verdict.message
    assert sealed.check_format(sealed.serialize_answer(TABLE, strict=True), VALUES) is None


def test_oversized_answer_is_refused_with_its_limit():
    assert (
        "more than 2,000,000 characters"
        in grade_stored_answer(LEAKS, np.full(10**6, 0.125)).message
    )


@pytest.mark.parametrize("stored", [{"<table>": 1}, {"<array>": [[1], []]}, {"a": 1, "b": 2}, {}])
def test_malformed_record_is_invalid(stored):
    assert LEAKS.grade_answer(stored, VALUES).status == "invalid"


@pytest.mark.parametrize("result", [1.5, -0.1, np.nan, None, "1", (2, "message"), [1]])
def test_invalid_share_is_a_checker_error_and_earns_nothing(result):
    verdict = grade_stored_answer(replace(LEAKS, score=lambda v, answer: result), ["bill"])
    assert verdict.score == 0
    assert "from 0 to 1" in verdict.checker_error


def test_share_that_is_1_apart_from_rounding_error_is_correct():
    assert (
        grade_stored_answer(replace(LEAKS, score=lambda v, a: sum([0.1] * 9, 0.1)), []).status
        == "correct"
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"key": lambda v: LinearRegression()}, "<LinearRegression>.*cannot be recorded"),
        ({"key": lambda v: [1, object()]}, "cannot be recorded"),
        ({"key": lambda v: None}, "cannot be recorded"),
        ({"key": lambda v: ["bill"]}, "scores 0.5, not 1"),
        ({"score": lambda v, answer: answer[9]}, "scores 0, not 1.*index out of range"),
    ],
)
def test_unusable_key_is_refused(changes, message):
    assert re.search(message, replace(LEAKS, **changes).find_key_error(VALUES))


def test_sealed_part_has_only_its_format():
    assert LEAKS.serialize(VALUES, include_keys=False) == {
        "name": "names",
        "prompt": "the leaks",
        "answer_type": "list",
        "columns": [],
        "length": None,
    }


@cache
def compute_scale(depth: "Unknown") -> float:  # noqa: F821
    return compute_scale(depth - 1) if depth else SCALE["logit"]


def create_scorer(tolerance):
    def score_risks(v, answer):
        secret = expit(compute_scale(2) * np.log(answer / (1 - answer)))
        return np.mean([abs(error) < tolerance for error in secret - v.truth])

    return score_risks


def test_score_with_helpers_imports_and_a_closure_works_after_serialization():
    part = Custom("risks", "", lambda v: v.truth, create_scorer(0.01))
    text = json.dumps(part.serialize(VALUES, include_keys=True))
    restored = deserialize_part(json.loads(text))
    assert restored.grade_answer([0.1, 0.3], Values()).score == 0.5
    assert [name for name in ("score_leaks", "outcome_date", "pandas") if name in text] == []


def test_score_that_needs_a_model_cannot_be_copied_but_can_be_sealed():
    values = Values(model=LinearRegression(fit_intercept=True))
    part = Custom("x", "", lambda v: 1, lambda v, answer: v.model.fit_intercept)
    with pytest.raises(ValueError, match="cannot be copied.*got a LinearRegression"):
        part.serialize(values, include_keys=True)
    assert part.serialize(values, include_keys=False)["answer_type"] == "int"


def test_exercise_with_a_fitted_model_as_its_key_is_refused_at_its_line():
    part = Custom("model", "", lambda v: LinearRegression(), lambda v, answer: 1)
    variant = get_variant(Exercise(id="x", title="", question="", parts=[part]), 1)
    with pytest.raises(ValueError, match=r"test_custom.py, line \d+: in model, the key is"):
        variant.validate_keys()


def test_array_of_text_is_not_padded_to_its_longest_string():
    received = capture_scored_answer(np.array(["a"]), ["x" * 10**5, *["y"] * 1000])
    assert received.nbytes < 10**5
    assert received[1] == "y"


@pytest.mark.parametrize("answer", [[[0.1], [0.9]], TABLE[["risk"]], TABLE["risk"]])
def test_one_column_is_a_vector(answer):
    np.testing.assert_array_equal(
        capture_scored_answer(VALUES.truth, answer), np.array([0.1, 0.9]), strict=True
    )


def test_two_columns_are_not_a_vector():
    assert capture_scored_answer(VALUES.truth, np.array([[0.9, 0.1], [0.6, 0.4]])) is None


def test_exception_text_is_hidden_from_the_learner():
    verdict = grade_stored_answer(replace(LEAKS, score=lambda v, answer: {}[min(v.leaks)]), [])
    assert "bill" not in verdict.message
    assert "bill" in verdict.checker_error
