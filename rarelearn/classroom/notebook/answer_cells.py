"""Map a submission's cells to the questions that they answer."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...practice.exercise import Exercise
from .parser import SavedCell, Submission
from .records import find_checked_questions

CLOSING_HEADING = "## Handing in"
WRITTEN_PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"

# The priority of a rerun's answer, by the cell that gave it. Among equal ranks, the last counts.
_RANK_ELSEWHERE, _RANK_UNDER_QUESTION, _RANK_MARKDOWN_CELL, _RANK_ANSWER_CELL = range(4)
_TOP_LEVEL_CHECK_PATTERN = re.compile(r"(?m)^q\d{1,4}\.check\(")
_QUESTION_CALL_PATTERN = re.compile(r"\bhw\.question\((\d{1,4})\)")


@dataclass(eq=False)
class RunnableCell:
    """A cell that can be run, and the parts that it may answer.

    Attributes
    ----------
    source : str
        The code to run. For a Markdown cell, that is its source without code fences.
    questions : set
        The numbers of the questions for which it is an answer cell.
    rank : int
        The priority of the answers that it passes to ``check``. A higher rank beats a later cell.
    variable_ranks : dict
        The rank of each answer that it may give by setting a variable, keyed as ``"2.share"``.
    """

    cell: SavedCell
    source: str
    questions: set[int]
    rank: int
    variable_ranks: dict[str, int]


def find_runnable_cells(
    submission: Submission, exercises: Sequence[Exercise]
) -> list[RunnableCell]:
    """Return the non-empty code cells, and any answer cells that were converted to Markdown.

    A cell that calls ``q2.check`` answers question 2, at any position. A cell that calls no
    ``check`` can answer by setting a part's variable.
    """
    part_names = {
        number: [part.name for part in exercise.parts]
        for number, exercise in enumerate(exercises, start=1)
    }
    name_counts = Counter(name for names in part_names.values() for name in names)
    runnable_cells = []
    section = 0  # the number of the question that was last displayed, or 0 outside any question
    for cell in submission.cells:
        source = cell.source
        if not cell.is_code:
            if source.startswith(CLOSING_HEADING):
                section = 0
            if not (cell.has_answer_tag or _TOP_LEVEL_CHECK_PATTERN.search(source)):
                continue
            source = re.sub(r"(?m)^```.*$", "", source)
        if displayed_numbers := _QUESTION_CALL_PATTERN.findall(source):
            section = int(displayed_numbers[-1])
        words = set(re.findall(r"\w+", source))
        questions = find_checked_questions(source) if "check" in words else set()
        if cell.has_answer_tag and not questions and words & set(part_names.get(section, [])):
            questions = {section}

        rank = _RANK_ANSWER_CELL if cell.is_code else _RANK_MARKDOWN_CELL
        is_orphan_answer_cell = cell.has_answer_tag and not questions and not section
        variable_ranks = {}
        for number, names in part_names.items():
            for name in [name for name in names if name in words]:
                key = f"{number}.{name}"
                if number in questions or (is_orphan_answer_cell and name_counts[name] == 1):
                    variable_ranks[key] = rank
                elif not questions and number == section:
                    variable_ranks[key] = _RANK_UNDER_QUESTION
                elif not questions and name_counts[name] == 1:
                    variable_ranks[key] = _RANK_ELSEWHERE
        if source.strip():
            runnable_cells.append(
                RunnableCell(cell, source, questions & part_names.keys(), rank, variable_ranks)
            )
    return runnable_cells
