"""The stored form of a graded submission, on which existing results directories depend."""

import json
from dataclasses import asdict

from rarelearn.classroom.grading.graded_submission import FeedbackFragments, GradedSubmission
from rarelearn.classroom.status import Flag, Status
from tests.classroom.helpers import QUIZ, build_recorded_notebook, grade_notebook

GRADED = GradedSubmission(
    file="a.ipynb",
    student="s1",
    flags=[Flag(Status.CHANGED_ID, "The id was changed.")],
    note="Cell 4 raised NameError.",
    score_fractions=[0.5, 0],
    part_results=[[["correct", None], ["mistake", "Wrong scale"]], []],
    last_answer_time=1700000000.5,
    content_digest="c0ffee",
    first_run=1,
    last_run=2,
    is_superseded=True,
    written_digests={"why": "0123abcd"},
    similarity_features={"keys": {"1.x": "0.25"}, "wrong": {"1.y": "9"}, "texts": {"why": "ab"}},
    bank_digest="4567cdef",
    question_ids=["mean-log-loss", "why"],
    is_migrated=False,
)
STORED = {
    "file": "a.ipynb",
    "student": "s1",
    "flags": [["changed id", "The id was changed."]],
    "note": "Cell 4 raised NameError.",
    "shares": [0.5, 0],
    "parts": [[["correct", None], ["mistake", "Wrong scale"]], []],
    "answered": 1700000000.5,
    "digest": "c0ffee",
    "arrived": 1,
    "run": 2,
    "replaced": True,
    "written": {"why": "0123abcd"},
    "traces": {"keys": {"1.x": "0.25"}, "wrong": {"1.y": "9"}, "texts": {"why": "ab"}},
    "bank": "4567cdef",
    "questions": ["mean-log-loss", "why"],
    "migrated": False,
}


def test_to_json_writes_the_released_keys():
    assert json.loads(GRADED.to_json()) == STORED


def test_every_field_is_stored():
    assert len(asdict(GRADED)) == len(STORED)


def test_json_round_trip_preserves_every_field():
    assert asdict(GradedSubmission.from_json(GRADED.to_json())) == asdict(GRADED)


def test_from_json_restores_typed_flags():
    [flag] = GradedSubmission.from_json(json.dumps(STORED)).flags
    assert flag.status is Status.CHANGED_ID


def test_from_json_uses_defaults_for_missing_keys():
    expected = GradedSubmission("a", is_migrated=True)  # format 2 has no such key
    assert asdict(GradedSubmission.from_json('{"file": "a"}')) == asdict(expected)


def test_grader_stores_similarity_features_under_the_released_keys():
    graded = grade_notebook(build_recorded_notebook(QUIZ, "s1")).graded
    assert list(json.loads(graded.to_json())["traces"]) == ["keys", "wrong", "texts"]


def test_feedback_fragments_are_stored_in_the_released_order():
    fragments = FeedbackFragments(remarks="r", questions=["q"], solutions=["s"], written=["w"])
    assert json.dumps(fragments) == '["r", ["q"], ["s"], ["w"]]'
