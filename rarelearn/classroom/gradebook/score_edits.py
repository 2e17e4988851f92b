"""Find scores that were typed into ``gradebook.csv``, which is an output and cannot keep them."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ..assignment.model import Assignment
from ..csv_tables import format_points, read_csv_table
from ..notebook.identity import normalize_id
from .overrides import (
    ROUNDING_TOLERANCE,
    STUDENT_PLACEHOLDER,
    TOTAL,
    GradeOverride,
    is_reserved_student,
    parse_points,
)
from .scoring import Gradebook

Cells = dict[str, str]  # one gradebook row, by header


class ScoreEdit(NamedTuple):
    """The `override` for an edited cell. A total `is_implied` if it follows edited questions."""

    override: GradeOverride
    is_implied: bool


def read_gradebook(path: Path) -> list[Cells]:
    """Return a gradebook's rows, except any with no status and no file, such as a row of means."""
    columns, rows, _ = read_csv_table(path, {"maxscore", "score"})
    table = (dict(zip(columns, row, strict=True)) for row in rows)
    return [row for row in table if row.get("status", row.get("student")) or row.get("file")]


def _is_same_score(text: str, points: float | None) -> bool:
    parsed = parse_points(text)
    if parsed is None or points is None:
        return not text and points is None
    return abs(parsed - points) <= ROUNDING_TOLERANCE


def find_score_edits(
    assignment: Assignment, written_rows: list[Cells], saved_rows: list[Cells]
) -> list[ScoreEdit]:
    """Return an edit for each score in `saved_rows` that differs from `written_rows`.

    A spreadsheet may round long ids. So a row is identified by its file, or else by its student, or
    else by its cells that are not numbers.
    """
    text_columns = [
        column
        for column in (written_rows[0] if written_rows and saved_rows else [])
        if column in saved_rows[0] and column not in ("score", *assignment.points)
    ]

    def list_keys(row: Cells) -> list[tuple[str, ...]]:
        texts = (row[column] for column in text_columns if parse_points(row[column]) is None)
        file, student = row.get("file"), normalize_id(row.get("student"))
        return [*([("file", file)] if file else []), ("student", student), ("text", *texts)]

    rows_by_key: dict[tuple[str, ...], list[Cells]] = defaultdict(list)
    for row in written_rows:
        for key in list_keys(row):
            rows_by_key[key].append(row)
    edits = []
    for saved in saved_rows:
        matches = [rows_by_key[key] for key in list_keys(saved) if key in rows_by_key]
        written, *others = min(matches, key=len, default=[{}])
        student = "" if others else written.get("student", "")
        if is_reserved_student(student) or rows_by_key["student", normalize_id(student)][1:]:
            student = written.get("file") or STUDENT_PLACEHOLDER
        if all(_compare_rows(assignment, other, saved, student) for other in others):
            edits += _compare_rows(assignment, written, saved, student)
    return edits


def _compare_rows(
    assignment: Assignment, written: Cells, saved: Cells, student: str
) -> list[ScoreEdit]:
    columns = [
        column
        for column in [*assignment.points, "score"]
        if column in saved
        and not _is_same_score(saved[column], parse_points(written.get(column, "")))
    ]
    old_score = parse_points(written.get("score", ""))
    adjustment = 0 if old_score is None else old_score - _sum_questions(assignment, written)
    expected_score = _sum_questions(assignment, saved) + adjustment
    is_sum = len(columns) > 1 and _is_same_score(saved.get("score", ""), expected_score)
    edits = []
    for column in columns:
        points = parse_points(saved[column])
        text = "POINTS" if points is None else format_points(points)
        override = GradeOverride(student, TOTAL if column == "score" else column, text)
        edits.append(ScoreEdit(override, is_implied=column == "score" and is_sum))
    return edits


def _sum_questions(assignment: Assignment, row: Cells) -> float:
    return sum(parse_points(row.get(id, "")) or 0 for id in assignment.points)


def is_edit_applied(gradebook: Gradebook, edit: GradeOverride) -> bool:
    """Return whether ``marks.csv`` now has the points of `edit`, so that nothing would be lost."""
    for row in gradebook.matcher.find_rows(edit.student):
        candidates = [row.overrides.get(edit.question)]
        is_new_file = row.graded and row.graded.first_run == gradebook.override_history.run_number
        if is_new_file and (stale := row.stale_overrides.get(edit.question)):
            candidates.append(parse_points(stale.points))
        candidates.append(row.total if edit.question == TOTAL else row.scores.get(edit.question))
        if any(_is_same_score(edit.points, points) for points in candidates):
            return True
    return False
