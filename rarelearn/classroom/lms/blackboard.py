"""Blackboard Learn: its attempt file names, Grade Center download and grade upload."""

import re
from typing import override

from .base import Account, Upload, UploadRequest, format_html_lines, parse_number
from .grade_columns import GradebookLms
from .roster import Roster, RosterLayout

# <title>_<user name or group>_attempt_<time>, and then _<original name>, or .txt for the receipt.
_FILE_NAME_PREFIX = re.compile(
    r"[^_]*_(?P<owner>.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_|(?P<receipt>\.txt)$)"
)
_USERNAME_INDEX = 2  # after the last name and the first name, whose headers may be translated
_FEEDBACK_HEADERS = ["Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"]


class Blackboard(GradebookLms):
    """Blackboard Learn. Its roster is the Grade Center download."""

    name = "Blackboard"
    has_usernames_in_file_names = True
    # As in "Quiz [Total Pts: 10 Score] |501". A calculated column has words before its maximum.
    grade_header = re.compile(
        r"(?P<title>.*) \[[^\[:]+: (?P<max_points>\d[\d.,]*)[^\[]*\] ?\|(?P<id>\d+)"
    )

    @override
    def parse_account(self, file_name: str) -> Account | None:
        """Return an account with every reading of the owner: both it and the title may have "_"."""
        if not (match := _FILE_NAME_PREFIX.match(file_name)):
            return None
        words = match["owner"].split("_")
        return Account(
            self,
            id=self.parse_account_id(match["owner"]),
            name=match["owner"],
            prefix=match[0],
            id_end_index=match.end("owner"),
            attachment_id=int(match["time"].replace("-", "")),
            aliases=tuple("_".join(words[start:]) for start in range(1, len(words))),
        )

    @override
    def is_generated_file(self, path: str) -> bool:
        match = _FILE_NAME_PREFIX.match(path.rpartition("/")[2])
        return bool(match and match["receipt"])

    @override
    def split_name(self, name: str) -> list[str]:
        """Return the words of `name`. A generated group code has "_gc_" for each space."""
        return super().split_name(name.replace("_gc_", " "))

    @override
    def matches_roster(self, roster: Roster) -> bool:
        first_column = min(self.parse_grade_headers(roster), default=None)
        return first_column is not None and (
            "username" in roster.headers or first_column > _USERNAME_INDEX
        )

    @override
    def find_layout(self, roster: Roster) -> RosterLayout:
        if "username" in roster.headers:
            return RosterLayout(roster.find_column("Username"))
        return RosterLayout(_USERNAME_INDEX, name_columns=(0, 1), id_columns=(_USERNAME_INDEX,))

    @override
    def find_max_points(self, roster: Roster, column: int) -> float | None:
        text = self.parse_grade_headers(roster)[column]["max_points"]
        return parse_number(re.sub(r",(?=\d{3}\b)", "", text))  # as in 1,000

    @override
    def list_upload_columns(self, roster: Roster, grade_column: int) -> list[int | None]:
        columns = [self.find_layout(roster).account_column, grade_column]
        if self._has_feedback_columns(roster):
            columns += map(roster.find_column, _FEEDBACK_HEADERS)
        return columns

    @override
    def build_upload(self, request: UploadRequest) -> Upload:
        """Return the grades, with each question's points and the comments as feedback text."""
        roster = request.roster
        if not self._has_feedback_columns(roster):
            rows, messages = super().build_upload(request)
            hint = "To upload feedback too, download only this column, with its comments."
            return Upload(rows, [*messages, hint])
        text_column = roster.headers.index("feedbacktolearner")
        format_column = roster.headers.index("feedbackformat")
        for grade in request.grades:
            if lines := grade.question_scores + grade.comments:
                markup = format_html_lines(lines).encode("ascii", "xmlcharrefreplace")
                grade.cells[text_column] = markup.decode()
                grade.cells[format_column] = "HTML"
        return super().build_upload(request)

    def _has_feedback_columns(self, roster: Roster) -> bool:
        has_headers = {"feedbacktolearner", "feedbackformat"} <= set(roster.headers)
        return has_headers and len(self.parse_grade_headers(roster)) == 1
