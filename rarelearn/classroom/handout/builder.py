"""Build the handout notebook, either blank or with one student's answers filled in."""

import json
import re
from importlib.metadata import version
from typing import Any

from ..._text import format_count
from ...practice.cells import KERNELSPEC, SETUP_CODE, build_answer_code
from ...practice.exercise import Exercise
from ...practice.parts.base import JsonObject
from ...practice.parts.custom import Custom
from ..assignment.model import Assignment
from ..notebook.answer_cells import CLOSING_HEADING, WRITTEN_PLACEHOLDER
from ..notebook.identity import FORMAT_VERSION
from ..notebook.payloads import build_file_entry
from ..notebook.written_questions import format_written_question
from .pools import build_question_entry, get_student_variant

_FEEDBACK_DESCRIPTIONS = {
    "full": "It tells you whether you are right, and `q1.hint()` gives a hint for question 1.",
    "form": "It checks only the form of your answer, and does not say whether it is right.",
}
# Each pair is the rule for which answer counts, and the instructions for submitting.
_RECORDED_INSTRUCTIONS = (
    "Add cells as you like: if you answer twice, the answer that you checked last counts.",
    "1. Save this notebook.\n"
    "2. Run the cell below. It shows the answers that you are handing in.\n"
    "3. Save again, and hand in this file **with its outputs**, which hold your answers.\n\n"
    "If you change an answer, run its cell again. Until you do, the old answer counts.",
)
_NBGRADER_INSTRUCTIONS = (
    "You may add cells, but each answer must lie **above** the locked cells that mark it. If you "
    "answer twice there, the lower answer counts.",
    "Choose *Kernel → Restart Kernel and Run All Cells*, look over the results, save, and hand in "
    "this file. nbgrader grades it by running it from the top. Unless your instructor allows "
    "longer, it stops a cell after 30 seconds.",
)
_INSTALL_CELL_TEMPLATE = """\
# Run this cell first. It installs rarelearn where that is missing, as on Colab.
import importlib.util
import site
import subprocess
import sys

if not getattr(importlib.util.find_spec("rarelearn"), "origin", None):
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--", {requirement}]
    pip = subprocess.run(command, capture_output=True, text=True)
    if pip.returncode:
        raise RuntimeError(f"rarelearn could not be installed.\\n{{pip.stderr}}")
    if site.ENABLE_USER_SITE:  # where pip puts it on a shared hub
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()"""


def build_handout(
    assignment: Assignment,
    student: str | None = None,
    format_version: int = FORMAT_VERSION,
    install: str = "",
) -> JsonObject:
    """Return the class's blank notebook or, given a `student`, their copy with the answers' code.

    A notebook with `format_version` 1 writes no records, and so suits a grader that runs it.
    `install` is the pip requirement that an extra first cell installs if rarelearn is missing.
    """
    writes_records = format_version > 1
    answer_rule, closing = _RECORDED_INSTRUCTIONS if writes_records else _NBGRADER_INSTRUCTIONS
    escaped_title = re.sub(r"([\\`*_\[\]<>$&#])", r"\\\1", assignment.title)
    introduction = (
        f"# {escaped_title}\n\n"
        f"This assignment is worth {format_count(assignment.max_score, 'point')}. "
        "Your numbers follow from your student id, "
        "so type it in the cell above, and run the cells from the top.\n\n"
        "In each answer cell, replace every `...` with a number or with code that works it out, "
        "and run the cell. Keep the `check` at its end, which takes your answer. "
        f"{_FEEDBACK_DESCRIPTIONS[assignment.feedback]} "
        f"{_describe_scoring(assignment, format_version)} {answer_rule}"
    )
    question_entries = {
        exercise.id: build_question_entry(assignment, exercise, student)
        for exercise in assignment.exercises
    }
    setup_code = _build_setup_code(assignment, question_entries, student or "", format_version)
    cells = [
        create_code_cell(setup_code, "student"),
        _create_markdown_cell(introduction, "introduction"),
    ]
    if install:
        install_code = _INSTALL_CELL_TEMPLATE.format(requirement=format_string_literal(install))
        cells.insert(0, create_code_cell(install_code, "install"))
    for number, exercise in enumerate(assignment.exercises, start=1):
        cells += _build_exercise_cells(assignment, exercise, number, student)
    for name in assignment.written:
        number = assignment.get_question_number(name)
        cells += [
            _create_markdown_cell(
                format_written_question(assignment, name),
                f"heading-{number}",
                editable=False,
                deletable=False,
            ),
            _create_markdown_cell(WRITTEN_PLACEHOLDER, f"written-{number}"),
        ]
    if assignment.written and writes_records:
        closing += " Written answers are handed in from their own cells, and are not listed below."
    cells.append(_create_markdown_cell(f"{CLOSING_HEADING}\n\n{closing}", "closing"))
    if writes_records:
        cells.append(create_code_cell("hw.summary()", "summary"))
    assignment_metadata = {
        "format": format_version,
        "version": version("rarelearn"),
        "title": assignment.title,
        "feedback": assignment.feedback,
        # An entry's first word is its fingerprint or signature.
        "questions": [[id, entry.split()[0]] for id, entry in question_entries.items()],
    }
    return {
        "cells": cells,
        "metadata": {"kernelspec": KERNELSPEC, "rarelearn": assignment_metadata},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _build_setup_code(
    assignment: Assignment, question_entries: dict[str, str], student: str, format_version: int
) -> str:
    """Return the code that sets the student id, creates ``hw`` and unpacks the files."""
    question_lines = "".join(
        f'        "{id}": "{entry}",\n' for id, entry in question_entries.items()
    )
    unpack_lines = "".join(
        f'hw.unpack({format_string_literal(name)}, "{build_file_entry(content)}")\n'
        for name, content in assignment.files.items()
    )
    return (
        f"student_id = {format_string_literal(student)}"
        "  # Type your student id between the quotes.\n\n"
        "# Then run this cell. Leave the rest of it as it is.\n"
        f"{SETUP_CODE}\n"
        "hw = rl.assignment(\n"
        "    student_id,\n"
        f"    title={format_string_literal(assignment.title)},\n"
        f"    format={format_version},\n"
        f'    feedback="{assignment.feedback}",\n'
        f"    questions={{\n{question_lines}    }},\n"
        ")\n"
        f"{unpack_lines}hw"
    )


def _describe_scoring(assignment: Assignment, format_version: int) -> str:
    """Return the introduction's sentences on how parts are scored."""
    qualifier = " unless it says otherwise" if assignment.part_points else ""
    text = (
        f"The parts of a question share its points equally{qualifier}, and each is right or wrong "
        "as a whole: a function must handle every case that its question names."
    )
    parts = [part for exercise in assignment.exercises for part in exercise.parts]
    if names := [f"`{part.name}`" for part in parts if isinstance(part, Custom)]:
        text += f" Partial credit is possible only for {', '.join(names)}."
    if format_version > 1 and any(part.follows for part in parts):
        text += (
            " A part that follows rightly from your own earlier slip still earns its points, if "
            "the slip is a common mistake or a near miss."
        )
    return text


def _build_exercise_cells(
    assignment: Assignment, exercise: Exercise, number: int, student: str | None
) -> list[JsonObject]:
    """Return an exercise's heading, question and answer cells, solved if there is a `student`."""
    solved_variant = (
        get_student_variant(assignment, exercise, student, assignment.sealing_key)
        if student
        else None
    )
    heading = (
        f"## {number}. {exercise.title} ({format_count(assignment.points[exercise.id], 'point')})"
    )
    if part_points := assignment.part_points.get(exercise.id):
        breakdown = ", ".join(f"{points:g} for `{name}`" for name, points in part_points.items())
        heading += f"\n\nPoints: {breakdown}."
    return [
        _create_markdown_cell(heading, f"heading-{number}"),
        create_code_cell(f"q{number} = hw.question({number})\nq{number}", f"question-{number}"),
        create_code_cell(
            build_answer_code(exercise, f"q{number}", solved_variant),
            f"answer-{number}",
            tags=["answer"],
        ),
    ]


def format_string_literal(text: str) -> str:
    """Return `text` as a Python string literal."""
    return json.dumps(text, ensure_ascii=False)


def create_code_cell(source: str, cell_id: str, **metadata: Any) -> JsonObject:
    """Return a code cell that has not been run.

    Notebooks are built as plain JSON, because importing nbformat can take over a second.
    """
    return {
        "cell_type": "code",
        "id": cell_id,
        "metadata": metadata,
        "source": source,
        "execution_count": None,
        "outputs": [],
    }


def _create_markdown_cell(source: str, cell_id: str, **metadata: Any) -> JsonObject:
    return {"cell_type": "markdown", "id": cell_id, "metadata": metadata, "source": source}
