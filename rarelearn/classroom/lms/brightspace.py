"""D2L Brightspace: its submission directory names, grade export and import, and feedback zip."""

import contextlib
import re
from datetime import datetime
from typing import override

from .base import Account, Upload, UploadRequest, parse_number
from .grade_columns import GradebookLms
from .roster import Roster, RosterLayout, RosterStudent

# <user id>-<assignment id> - [<group> - ]<name> - <time>, as a directory or a file name's prefix.
# The time is localized, so it is the first field with a year, and with a time of day after that.
_FILE_NAME_PREFIX = re.compile(
    r"(?P<id>\d+-\d+) - (?P<name>.+?) - "
    r"(?P<time>(?:(?! - ).)*20\d\d\D(?:(?! - ).)*\d[:_]?\d\d(?:(?! - )\D){0,6})(?: - |$)"
)
_TIME_FORMATS = [
    f"{date} {time}"
    for date in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
    for time in ("%I:%M %p", "%H:%M")
]
_KEY_HEADERS = ["OrgDefinedId", "Username"]  # an export has either or both
_END_HEADER = "End-of-Line Indicator"


class Brightspace(GradebookLms):
    """Brightspace. Its roster is the grade export, which lacks the user ids of its file names."""

    name = "Brightspace"
    has_account_ids_in_file_names = False
    grade_header = re.compile(
        r"(?P<title>.*) Points Grade(?: <\w+ MaxPoints:(?P<max_points>[\d.,]+).*>)?"
    )

    @override
    def parse_account(self, file_name: str) -> Account | None:
        if not (match := _FILE_NAME_PREFIX.match(file_name)):
            return None
        group, _, uploader = match["name"].rpartition(" - ")
        return Account(
            self,
            id=match["id"],
            name=match["name"],
            prefix=match[0],
            id_end_index=match.end("id"),
            attachment_id=_parse_time(match["time"]),
            aliases=(group, uploader) if group else (),
        )

    @override
    def is_generated_file(self, path: str) -> bool:
        *directories, file_name = path.split("/")
        return file_name == "index.html" and not any(map(self.parse_account, directories))

    @override
    def matches_roster(self, roster: Roster) -> bool:
        return roster.find_column(_END_HEADER) is not None and bool(_find_key_columns(roster))

    @override
    def strip_id_markers(self, roster: Roster) -> None:
        for column in _find_key_columns(roster):
            for row in roster.rows:
                row[column] = row[column].removeprefix("#")

    @override
    def find_layout(self, roster: Roster) -> RosterLayout:
        return RosterLayout(_find_key_columns(roster)[-1])  # a user may have no OrgDefinedId

    @override
    def find_max_points(self, roster: Roster, column: int) -> float | None:
        return parse_number(self.parse_grade_headers(roster)[column]["max_points"] or "")

    @override
    def list_upload_columns(self, roster: Roster, grade_column: int) -> list[int | None]:
        return [*_find_key_columns(roster), grade_column, roster.find_column(_END_HEADER)]

    @override
    def build_upload(self, request: UploadRequest) -> Upload:
        """Return the grades, with the "#" before each id restored."""
        for column in _find_key_columns(request.roster):
            for grade in request.grades:
                grade.cells[column] = re.sub(r"^(?=[^#])", "#", grade.cells[column])
        return super().build_upload(request)

    @override
    def get_feedback_file_name(
        self, account: Account | None, student: RosterStudent | None
    ) -> str | None:
        """Return a path with the shape of Brightspace's download."""
        if not (account and account.lms is self):
            return None
        separator = "" if account.prefix.endswith(" - ") else "/"
        return f"{account.prefix}{separator}feedback.html"


def _find_key_columns(roster: Roster) -> list[int]:
    return [column for column in map(roster.find_column, _KEY_HEADERS) if column is not None]


def _parse_time(text: str) -> int:
    """Return the time in a file name as a number that increases with it, or 0 if it is unknown.

    Examples
    --------
    >>> _parse_time("Jan 8, 2027 122 PM"), _parse_time("8 janvier 2027 1322")
    (202701081322, 0)
    """
    text = re.sub(r"[:_]?(\d\d)(\D*)$", r":\1\2", text.replace(",", ""))
    for time_format in _TIME_FORMATS:
        with contextlib.suppress(ValueError):
            return int(datetime.strptime(text, time_format).strftime("%Y%m%d%H%M"))
    return 0
