"""Expand a lesson's inline question directives into cells.

``{{ask: an-id}}``, on a line of its own, becomes the question's text and a cell to answer it in.
That cell depends on no other cell, and does not modify the lesson's variables.
"""

import re
import textwrap

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from rarelearn.course import catalog
from rarelearn.practice.exercise import get_variant

ASK_DIRECTIVE = re.compile(r"^\{\{ask: ([a-z0-9-]+)\}\}$", re.MULTILINE)


def expand_questions(cell: NotebookNode) -> list[NotebookNode]:
    """Return `cell` split at each ``{{ask: ...}}``, with that question's cells inserted."""
    if cell.cell_type != "markdown":
        return [cell]
    cells = []
    for i, segment in enumerate(ASK_DIRECTIVE.split(cell.source)):
        if i % 2:  # re.split puts the captured ids at the odd indices
            cells += _build_question_cells(segment)
        elif segment.strip():
            cells.append(new_markdown_cell(segment.strip()))
    return cells


def _build_question_cells(exercise_id: str) -> list[NotebookNode]:
    """Return the question's Markdown cell and its answer cell."""
    exercise = catalog.find_exercise(exercise_id)
    question = get_variant(exercise, 0).render_question()
    label = "Make a guess" if exercise_id.startswith("guess-") else "Your turn"
    text = textwrap.indent(f"**{label}.** {question.text}", "> ", lambda line: True)
    placeholders = ", ".join(f"{part.name}=..." for part in exercise.parts)
    code = (
        f'import rarelearn as rl\n\nquestion = rl.exercise("{exercise_id}")\n'
        f"question.check({placeholders})  # For help, run question.hint()"
    )
    metadata = {"tags": ["question"]}
    return [new_markdown_cell(text, metadata=metadata), new_code_cell(code, metadata=metadata)]
