"""The blank handout notebook."""

from dataclasses import fields, replace

import nbformat
import pytest

from rarelearn.classroom.assignment.model import Assignment
from rarelearn.classroom.handout import pools
from tests.classroom.helpers import QUIZ, build_notebook, get_fingerprints


@pytest.fixture(scope="module")
def handout():
    return build_notebook(QUIZ, format=2)


def test_handout_is_valid_notebook(handout):
    nbformat.validate(handout)


def test_handout_starts_with_blank_student_id(handout):
    assert handout.cells[0].source.startswith('student_id = ""')


def test_tagged_answer_cells_have_stub_for_each_part(handout):
    answer_cells = [cell for cell in handout.cells if cell.metadata.get("tags") == ["answer"]]
    for cell, exercise in zip(answer_cells, QUIZ.exercises, strict=True):
        assert all(part.build_stub_code().strip() in cell.source for part in exercise.parts)


def test_handout_does_not_depend_on_values_hints_or_solutions(handout, monkeypatch):
    stripped = {"default": {}, "draw": None, "work": None, "hints": [], "solution": "", "code": ""}

    class StrippedAssignment(Assignment):
        exercises = [replace(exercise, **stripped) for exercise in QUIZ.exercises]

    fingerprints = get_fingerprints(QUIZ)
    monkeypatch.setattr(pools, "compute_fingerprint", lambda exercise: fingerprints[exercise.id])
    settings = {field.name: getattr(QUIZ, field.name) for field in fields(QUIZ)}
    assert build_notebook(StrippedAssignment(**settings), format=2) == handout
