"""Feedback links to the `section` of an exercise, so its lesson must have that heading."""

import re

import nbformat
import pytest

from rarelearn.course import catalog
from rarelearn.course.paths import CONTENT_DIRECTORY


def read_section_headings(lesson):
    (path,) = (CONTENT_DIRECTORY / "lessons").glob(f"{lesson:02}_*.ipynb")
    cells = nbformat.read(path, 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.findall(r"^#{2,} (.+)$", prose, re.MULTILINE)  # level 1 is the lesson's title


@pytest.mark.parametrize(
    "exercise", list(catalog.iter_all_exercises()), ids=lambda exercise: exercise.id
)
def test_exercise_section_is_a_heading_of_its_lesson(exercise):
    assert exercise.section in read_section_headings(exercise.lesson)
