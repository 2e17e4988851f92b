"""The notice that lists the ids under which a student answered before changing their id.

The first and last cells display it, and the grader parses it from their saved outputs: after
"Restart and Run All" it is the only trace of those ids. Submitted notebooks pin its prefix.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .identity import MAX_ID_LENGTH, normalize_id

MAX_EARLIER_IDS = 3

_PREFIX = "You answered before as "
# A Markdown code span. Its groups are the delimiter and the id, which may be padded with spaces.
_ID_SPAN_PATTERN = re.compile(
    rf"(`{{1,{MAX_ID_LENGTH + 1}}}+)(.{{1,{MAX_ID_LENGTH + 2}}}?)(?<!`)\1(?!`)"
)
_NOTICE_PATTERN = re.compile(
    rf"{re.escape(_PREFIX)}(?:{_ID_SPAN_PATTERN.pattern},? ?){{1,{MAX_EARLIER_IDS}}}"
)


class IdChangeNotice(NamedTuple):
    """A student's earlier ids. A notice with none is not displayed."""

    earlier_ids: tuple[str, ...] = ()


def select_earlier_ids(student_ids: Iterable[str], current_id: str) -> tuple[str, ...]:
    """Return the last `MAX_EARLIER_IDS` distinct `student_ids` other than `current_id`."""
    other_ids = {
        normalize_id(student): student
        for student in student_ids
        if normalize_id(student) != normalize_id(current_id)
    }
    return tuple(other_ids.values())[-MAX_EARLIER_IDS:]


def format_id_change_notice(notice: IdChangeNotice) -> str:
    """Return the notice as Markdown, or "" if it has no ids."""
    if not notice.earlier_ids:
        return ""
    return (
        f"{_PREFIX}{', '.join(map(_format_id_span, notice.earlier_ids))}. Your numbers changed "
        "with your id, so read each question again, and check every answer against it."
    )


def parse_id_change_notice(output_text: str) -> IdChangeNotice:
    """Return the ids of every notice in a cell's plain-text output, as one notice."""
    notices = " ".join(notice[0] for notice in _NOTICE_PATTERN.finditer(output_text))
    return IdChangeNotice(tuple(span[2].strip() for span in _ID_SPAN_PATTERN.finditer(notices)))


def _format_id_span(student: str) -> str:
    """Return `student` as a code span that, unlike `format_code_span`, keeps its backticks."""
    student = " ".join(student.split())
    delimiter = "`" * (student.count("`") + 1)
    padding = " " if "`" in student else ""
    return f"{delimiter}{padding}{student}{padding}{delimiter}"
