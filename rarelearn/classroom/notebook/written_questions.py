"""Format a written question's cell, and extract a student's answer to it."""

import re
from collections import defaultdict

from ..._text import format_count
from ..assignment.model import Assignment
from .answer_cells import CLOSING_HEADING, WRITTEN_PLACEHOLDER
from .parser import Submission

_HEADING_TITLE = "Written answer"
_HEADING_PATTERN = re.compile(rf"\s*#+ (\d{{1,4}})\. {_HEADING_TITLE}\b.*")
# The handout's own Markdown cells: the introduction, question headings and the closing section.
_HANDOUT_TEXT_PATTERN = re.compile(
    rf"# .*\n\nThis assignment is|## \d+\. .* points?\)|{CLOSING_HEADING}"
)
_MAX_ANSWER_LENGTH = 50_000  # characters
_TRUNCATION_NOTICE = f"\n\n[Cut at {_MAX_ANSWER_LENGTH:,} characters. The notebook has the rest.]"
_FALLBACK_NOTICE = "[Nothing is written under this question. Elsewhere, the notebook has:]"


def format_written_question(assignment: Assignment, name: str) -> str:
    """Return the Markdown heading and prompt of the written question `name`."""
    return (
        f"## {assignment.get_question_number(name)}. {_HEADING_TITLE} "
        f"({format_count(assignment.points[name], 'point')})\n\n{assignment.written[name].prompt}"
    )


def extract_written_answers(submission: Submission, assignment: Assignment) -> dict[str, str]:
    """Return each written answer by name: its cell, at any position, and those under its heading.

    A blank answer is replaced by any Markdown that the student wrote outside the written questions.
    """
    if not assignment.written:
        return {}
    name_by_number = {
        str(assignment.get_question_number(name)): name for name in assignment.written
    }
    texts: dict[str | None, list[str]] = defaultdict(list)  # None: outside any written question
    section_name = None
    for cell in submission.cells:
        text = cell.source
        if heading := _HEADING_PATTERN.match(text):
            section_name = name_by_number.get(heading[1])
            if not section_name:
                continue
            # Keep only what the student typed below the prompt.
            text = text[heading.end() :].partition(assignment.written[section_name].prompt)[2]
        elif text.startswith(CLOSING_HEADING) or text.strip() == "hw.summary()":
            section_name = None
        name = (
            name_by_number.get(cell.id.removeprefix("written-"))
            if "written-" in cell.id
            else section_name
        )
        is_student_text = name or not (cell.is_code or _HANDOUT_TEXT_PATTERN.match(text))
        if is_student_text and (text := text.replace(WRITTEN_PLACEHOLDER, "").strip()):
            texts[name].append(text)
    fallback = [_FALLBACK_NOTICE, *texts[None]] if texts[None] else []
    answers = {name: "\n\n".join(texts[name] or fallback) for name in assignment.written}
    return {
        name: text
        if len(text) <= _MAX_ANSWER_LENGTH
        else text[:_MAX_ANSWER_LENGTH] + _TRUNCATION_NOTICE
        for name, text in answers.items()
    }
