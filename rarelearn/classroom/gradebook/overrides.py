"""Read ``marks.csv``, which holds the instructor's overrides and comments. It is only an input."""

import contextlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from ..assignment.model import Assignment
from ..csv_tables import (
    format_points,
    is_placeholder_header,
    normalize_header,
    read_csv_table,
    serialize_csv,
)
from ..notebook.identity import normalize_id

# The headers are part of the file format. A field can be renamed, but its header cannot.
_FIELD_BY_HEADER = {
    "student": "student",
    "question": "question",
    "points": "points",
    "comment": "comment",
}
HEADERS = tuple(_FIELD_BY_HEADER)
# Targets of an override, besides a question's id.
TOTAL = "total"
BONUS = "extra credit"  # no question's id has a space
# Values of the student column that name no student.
EVERYONE = "everyone"
IGNORE = "ignore"
STUDENT_PLACEHOLDER = "THEIR_ID"  # in a suggested row, for the instructor to replace
ROUNDING_TOLERANCE = 0.0051  # a spreadsheet may save a score to two decimals

_TARGET_BY_KEYWORD = {
    "": TOTAL,
    TOTAL: TOTAL,
    "score": TOTAL,
    "bonus": BONUS,
    "extra-credit": BONUS,
}


def parse_points(text: str) -> float | None:
    """Return the number in `text`, with a decimal point or comma, or None if it is not one."""
    text = text.replace(",", ".")
    return float(text) if re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", text) else None


def is_reserved_student(student: str) -> bool:
    """Return whether `student` cannot name a student in ``marks.csv``."""
    return normalize_id(student) in ("", EVERYONE, IGNORE, STUDENT_PLACEHOLDER.casefold())


class GradeOverride(NamedTuple):
    """One row of ``marks.csv``, as text."""

    student: str
    question: str
    points: str = ""
    comment: str = ""

    def to_cells(self) -> dict[str, str]:
        """Return the row's cells by header."""
        return {header: getattr(self, name) for header, name in _FIELD_BY_HEADER.items()}

    @classmethod
    def from_cells(cls, cells: Mapping[str, str]) -> Self:
        """Return the override in `cells`, by header. Other headers are ignored."""
        return cls(**{name: cells.get(header, "") for header, name in _FIELD_BY_HEADER.items()})

    def format_quoted_row(self) -> str:
        """Return the row without its comment, in quotation marks."""
        return repr(f"{self.student},{self.question},{self.points}")

    def create_error(self, reason: str) -> ValueError:
        """Return an error that quotes this row and gives `reason`."""
        return ValueError(f"marks.csv, row {self.format_quoted_row()}: {reason}".strip())

    def find_target(self, assignment: Assignment) -> str | None:
        """Return the question id, `TOTAL` or `BONUS` that `question` names, or else None."""
        name = re.sub(r"[\s_]+", "-", self.question.casefold())
        ids = list(assignment.points)
        if match := re.fullmatch(r"(?:q|question)?0*([1-9]\d{0,3})", normalize_id(self.question)):
            return ids[int(match[1]) - 1] if int(match[1]) <= len(ids) else None
        id_by_name = {id.casefold().replace("_", "-"): id for id in ids}
        return (_TARGET_BY_KEYWORD | id_by_name).get(name)

    def parse_points(self, assignment: Assignment, target: str) -> float | None:
        """Return the points for `target`, or None if they are blank or its question is dropped."""
        max_points = assignment.points.get(target, assignment.max_score)
        if not (self.points and max_points):
            return None
        points = parse_points(self.points)
        if points is None or points > max_points + ROUNDING_TOLERANCE:
            advice = "" if points is None or target == BONUS else "To give more, add a bonus row."
            raise self.create_error(
                f"points must be a number from 0 to {format_points(max_points)}, "
                f"not {self.points!r}. {advice}"
            )
        return points


class OverrideTable(NamedTuple):
    """The rows of ``marks.csv``, and the layout that a row must have to be added to it."""

    overrides: tuple[GradeOverride, ...] = ()
    columns: tuple[str, ...] = HEADERS
    delimiter: str = ","

    def format_line(self, override: GradeOverride) -> str:
        """Return `override` as a line of this file."""
        cells = [override.to_cells().get(column, "") for column in self.columns]
        line = serialize_csv([cells], for_excel=False, delimiter=self.delimiter)
        return line.decode().removesuffix("\r\n")


def read_overrides(path: Path) -> OverrideTable:
    """Return the table in the file at `path`. A missing or empty file gives an empty table."""
    columns, rows, delimiter = read_csv_table(path, HEADERS) if path.exists() else ([], [], "")
    if not columns:
        return OverrideTable()
    columns = [_get_standard_header(column) for column in columns]
    counts = [columns.count(header) for header in HEADERS]
    if counts not in ([1, 1, 1, 1], [1, 1, 1, 0]):  # the comment column is optional
        raise ValueError(f"{path} needs a header with each of {', '.join(HEADERS)} exactly once.")
    unnamed_columns = [i for i, column in enumerate(columns) if is_placeholder_header(column)]
    overrides = []
    for row in rows:
        if any(row[i] for i in unnamed_columns):
            raise ValueError(
                f"{path}: the row {','.join(row)!r} has more cells than the header. "
                "Quote any text or number that contains a comma."
            )
        override = GradeOverride.from_cells(dict(zip(columns, row, strict=True)))
        if not normalize_id(override.student) and any(override):
            raise override.create_error("the student column is empty.")
        if not any(override[1:]) and re.search(r"[,;\t].*[,;\t]", override.student):
            raise override.create_error(f"separate its cells with {delimiter!r}, as in the header.")
        overrides.append(override)
    return OverrideTable(tuple(overrides), tuple(columns), delimiter)


def create_overrides_file(path: Path, overrides: list[GradeOverride]) -> None:
    """Write the header and `overrides` to `path`, unless it exists. Nothing else writes to it."""
    with contextlib.suppress(FileExistsError), path.open("xb") as file:
        file.write(serialize_csv([HEADERS, *overrides]))


def _get_standard_header(column: str) -> str:
    """Return the one of `HEADERS` that `column` spells, in any case or plural, or else `column`."""
    normalized = normalize_header(column)
    return next((header for header in HEADERS if normalized in (header, f"{header}s")), column)
