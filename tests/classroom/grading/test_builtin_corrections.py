"""An instructor corrects a built-in exercise after hand-in, as the manual shows."""

import re
from pathlib import Path

import pytest

from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.handout.pools import get_student_variant
from tests.classroom.helpers import (
    build_recorded_notebook,
    read_scores,
    read_utf8,
    run_cli,
    run_grade_command,
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("course_directory")]
MANUAL = read_utf8(Path(__file__).parents[3] / "docs/questions.md")


@pytest.mark.parametrize("feedback", ["form", "full"])
def test_documented_override_relaxes_the_decimals_of_a_builtin_exercise(feedback):
    toml = f'title = "Quiz"\nfeedback = "{feedback}"\n[exercises]\nmean-log-loss = 2\n'
    Path("quiz.toml").write_text(toml)
    assert run_cli("assign quiz.toml -o quiz.ipynb") == 0
    assignment = read_assignment(Path("quiz.toml"))
    [exercise] = assignment.exercises
    variant = get_student_variant(assignment, exercise, "s1", assignment.sealing_key)
    answer = exercise.parts[0].key(variant.values) + 0.001
    notebooks = {"s1.ipynb": build_recorded_notebook(assignment, "s1", mean_loss=answer)}
    assert run_grade_command(notebooks) == 0
    assert read_scores() == [("s1", "graded", "0")]

    Path("fixes.py").write_text(re.search(r"(?s)```python\n(from dataclasses.*?)```", MANUAL)[1])
    Path("quiz.toml").write_text(f'bank = "fixes.py"\n{toml}')
    assert run_grade_command(notebooks) == 0
    assert read_scores() == [("s1", "graded", "2")]
