"""Which parts count as attempted, and so need a run if they have no record."""

import json
from pathlib import Path

import pytest

from rarelearn.classroom import commands
from rarelearn.classroom.assignment.config import find_assignment_file, read_assignment
from rarelearn.classroom.notebook.attempts import find_attempted_parts
from rarelearn.classroom.notebook.parser import parse_submission
from rarelearn.course import catalog
from rarelearn.practice.cells import build_answer_code
from tests.classroom.helpers import (
    QUIZ,
    build_notebook,
    build_recorded_notebook,
    get_cell,
    grade_notebook,
    insert_cells,
    list_statuses,
)

EXERCISES = list(catalog.iter_all_exercises())
BLANK_CELL = "mean_loss = ...\nq1.check(mean_loss=mean_loss)"


def find_attempts(notebook, exercises=QUIZ.exercises):
    """Return the attempted parts. Each is looked up as if it were the only unrecorded one."""
    submission = parse_submission(json.dumps(notebook).encode())
    keys = [f"{n}.{part.name}" for n, each in enumerate(exercises, start=1) for part in each.parts]
    return {found for key in keys for found in find_attempted_parts(submission, exercises, [key])}


def build_answer_cell(source):
    return {"cell_type": "code", "source": source, "metadata": {"tags": ["answer"]}}


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_blank_cell_of_a_builtin_exercise_is_not_attempted(exercise):
    notebook = {"cells": [build_answer_cell(build_answer_code(exercise, "q1"))]}
    assert find_attempts(notebook, [exercise]) == set()


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_filling_one_stub_of_a_builtin_exercise_attempts_only_that_part(exercise):
    for part in exercise.parts:
        stub = f"\n{part.build_stub_code().strip()}"
        source = f"\n{build_answer_code(exercise, 'q1')}".replace(stub, stub.replace("...", "1"))
        notebook = {"cells": [build_answer_cell(source)]}
        assert find_attempts(notebook, [exercise]) == {f"1.{part.name}"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3", "hw4", "hw5", "new/hw.toml"])
def test_fresh_handout_needs_no_run(course_directory, name):
    commands.new(Path("new"))
    assignment = read_assignment(find_assignment_file(Path(name)))
    notebook = build_notebook(assignment, format=3)
    notebook.cells[0].source = notebook.cells[0].source.replace('id = ""', 'id = "s1"')
    result = grade_notebook(notebook, assignment)
    assert (set(result.graded.score_fractions), list_statuses(result)) == ({0}, [])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3", "hw4", "hw5"])
def test_parts_left_blank_among_answered_ones_need_no_run(name):
    assignment = read_assignment(find_assignment_file(Path(name)))
    blanks = {exercise.parts[0].name: None for exercise in assignment.exercises}
    notebook = build_recorded_notebook(assignment, "s1", **blanks)
    assert list_statuses(grade_notebook(notebook, assignment)) == []


@pytest.mark.parametrize(
    "source",
    [
        "mean_loss = 1\nprint(mean_loss)",
        "total, mean_loss = 1, 2\nq1.check(mean_loss=mean_loss)",
        "mean_loss = ...\nq1.check(mean_loss=1)",
        "mean_loss = ...\nq1.check(1)",
        "mean_loss = ...\nq1.check(**answers)",
        "hw.question(1).check(1)",
        "q1.check(mean_loss=mean_loss)",
        "%%time\nmean_loss = 1",
        "mean_loss = (1\nq1.check(mean_loss=mean_loss)",
        f"mean_loss = {'-' * 50_000}1",
    ],
    ids=lambda source: source[:40],
)
def test_code_other_than_the_stub_is_an_attempt(source):
    notebook = build_notebook(QUIZ)
    get_cell(notebook, "answer-1").source = source
    assert find_attempts(notebook) == {"1.mean_loss"}


@pytest.mark.parametrize(
    "source",
    [
        "",
        "mean_loss=...  # mean_loss = 1\nq1.check( mean_loss )",
        "q1.check(...)",
        f"%matplotlib inline\n!ls\ntotal = 1\nq1.hint()\n{BLANK_CELL}",
    ],
)
def test_code_that_gives_no_value_is_not_an_attempt(source):
    notebook = build_notebook(QUIZ)
    get_cell(notebook, "answer-1").source = source
    assert find_attempts(notebook) == set()


def test_variable_in_the_answer_to_another_question_is_not_an_attempt():
    notebook = build_notebook(QUIZ)
    insert_cells(notebook, "answer-4", "mean_loss = 1\nq4.check(rule_loss=mean_loss)")
    assert find_attempts(notebook) == {"4.rule_loss"}
