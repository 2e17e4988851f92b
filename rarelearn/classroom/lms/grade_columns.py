"""The base of each LMS whose export has a column for every assignment."""

import re
from abc import abstractmethod
from typing import override

from ..._text import suggest_closest_name
from ..notebook.identity import normalize_title
from .base import Lms, Upload, UploadRequest
from .roster import Roster


class GradebookLms(Lms):
    """An LMS whose roster is the export of its whole gradebook.

    Attributes
    ----------
    grade_header : re.Pattern
        The header of an assignment's column. It has the group ``title``, and may have ``id``.
    """

    grade_header: re.Pattern[str]

    @abstractmethod
    def list_upload_columns(self, roster: Roster, grade_column: int) -> list[int | None]:
        """Return the indices of the columns of ``upload.csv``, with None for an absent one.

        They exclude other assignments' columns, which could restore old grades.
        """

    def parse_grade_headers(self, roster: Roster) -> dict[int, re.Match[str]]:
        """Return the parsed header of each assignment's column, by index."""
        matches = map(self.grade_header.fullmatch, roster.columns)
        return {index: match for index, match in enumerate(matches) if match}

    @override
    def find_grade_column(self, roster: Roster, title: str, column_name: str | None) -> int | None:
        """Return the only column whose header, title or id is `column_name`, or else `title`."""
        headers = self.parse_grade_headers(roster)
        expected = normalize_title(column_name or title)
        indices = [
            index
            for index, header in headers.items()
            if expected in map(normalize_title, [header[0], header["title"]])
            or expected == header.groupdict().get("id")
        ]
        if not indices and not column_name:
            indices = [
                index
                for index, header in headers.items()
                if _differs_by_subtitle(expected, normalize_title(header["title"]))
            ]
        if column_name and len(indices) != 1:
            suggestion = suggest_closest_name(column_name, (match[0] for match in headers.values()))
            raise ValueError(
                f"--column {column_name!r} must match exactly one assignment in the roster, but "
                f"matches {len(indices)}. {suggestion}"
            )
        return indices[0] if len(indices) == 1 else None

    @override
    def build_upload(self, request: UploadRequest) -> Upload:
        """Return the columns that identify each student, and this assignment's."""
        roster = request.roster
        grade_column = self.find_grade_column(roster, request.title, request.column_name)
        if grade_column is None:
            headers = ", ".join(match[0] for match in self.parse_grade_headers(roster).values())
            message = (
                "There is no upload.csv, because the title does not match exactly one column. "
                f"Name it with --column. The roster has: {headers or 'none'}."
            )
            return Upload([], [message])
        indices = self.list_upload_columns(roster, grade_column)
        rows, messages = self.fill_grade_column(request, grade_column)
        return Upload([[row[i] for i in indices if i is not None] for row in rows], messages)


def _differs_by_subtitle(title: str, other_title: str) -> bool:
    """Return whether one title extends the other, as "Homework 1: Log loss" does "Homework 1"."""
    shorter, longer = sorted([title, other_title], key=len)
    return bool(re.match(rf"{re.escape(shorter)} ?[:(–—-]", longer))
