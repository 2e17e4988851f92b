"""Canvas: its submission file names, gradebook export, grade import and re-uploaded feedback."""

import re
from typing import override

from ..csv_tables import normalize_header
from ..notebook.identity import normalize_id
from .base import Account
from .grade_columns import GradebookLms
from .names import is_word_character, split_name
from .roster import Roster, RosterStudent

# A text or URL entry has no attachment. Blackboard's ``hw_1_2001_attempt_<time>`` is excluded.
_ATTACHMENT = r"(?:(?P<attachment_id>[1-9]\d{0,17})_(?!attempt_\d{4}-)|(?=(?:text|link)\.html$))"
# name[_LATE]_<user id>_<attachment id>_<original name>
_NAMED_PREFIX = re.compile(rf"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>[1-9]\d{{0,17}})_{_ATTACHMENT}")
# [LATE_]anon_<anonymous id>_<attachment id>_<original name>
_ANONYMOUS_PREFIX = re.compile(
    rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{{5}})_{_ATTACHMENT}"
)
_NAME_CONNECTORS = "_\u200c\u200d"  # Canvas keeps these, besides letters, marks and digits
# A type that feedback can have. A repeated file name ends with a suffix such as " (2)".
_FEEDBACK_SUFFIX = re.compile(r"(?i)(\.(?:ipynb|zip|html?|txt))(?: \((?:entry )?\d+\))*$")
_STUDENT_HEADERS = [
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
]
_POSTING_POLICIES = {"manualposting", "muted"}  # normalized cells of a row below the header
_TEST_STUDENT_NAMES = {"studenttest", "teststudent"}
_TEST_STUDENT_LOGIN = re.compile("[0-9a-f]{40}")  # a SHA-1 digest, in every language


class Canvas(GradebookLms):
    """Canvas. Its roster is the gradebook export."""

    name = "Canvas"
    account_header = "ID"
    has_numeric_account_ids = True
    has_ambiguous_file_names = True  # such as HW_1_2001_x.ipynb
    shares_feedback_with_group = True
    grade_header = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")

    @override
    def parse_account(self, file_name: str) -> Account | None:
        match = _ANONYMOUS_PREFIX.match(file_name) or _NAMED_PREFIX.match(file_name)
        if not match or not all(
            is_word_character(char) or char in _NAME_CONNECTORS for char in match["name"]
        ):
            return None
        return Account(
            self,
            id=match["id"],
            name=match["name"],
            prefix=match[0],
            id_end_index=match.end(),
            attachment_id=int(match["attachment_id"] or 0),
            is_late=bool(match["late"]),
            is_anonymous=match.re is _ANONYMOUS_PREFIX,
            original_name=file_name[match.end() :],
        )

    @override
    def split_name(self, name: str) -> list[str]:
        words = ("".join(filter(is_word_character, word)) for word in split_name(name))
        return list(filter(None, words))

    @override
    def matches_roster(self, roster: Roster) -> bool:
        headers = set(roster.headers)
        return (
            {"id", "section"} <= headers
            and bool({"student", "lastname"} & headers)
            and ("sisloginid" in headers or bool(self.parse_grade_headers(roster)))
        )

    @override
    def drop_non_student_rows(self, roster: Roster) -> Roster:
        """Return `roster` without the rows of points and posting policies, or the test student."""
        is_export = self.matches_roster(roster)
        filtered = Roster(roster.columns, [])
        for row in roster.rows:
            cells = dict(zip(roster.headers, map(normalize_header, row), strict=True))
            if "pointspossible" in cells.values():
                filtered.points_possible = row
            elif is_export and _is_test_student(cells, is_last_row=row is roster.rows[-1]):
                filtered.excluded_account_ids.append(normalize_id(row[roster.headers.index("id")]))
            elif _POSTING_POLICIES.isdisjoint(cells.values()) and (not is_export or cells["id"]):
                filtered.rows.append(row)
        return filtered

    @override
    def list_upload_columns(self, roster: Roster, grade_column: int) -> list[int | None]:
        return [*map(roster.find_column, _STUDENT_HEADERS), grade_column]

    @override
    def get_feedback_file_name(
        self, account: Account | None, student: RosterStudent | None
    ) -> str | None:
        """Return a name with the user and attachment ids, which Canvas needs both of.

        Canvas gives the file the attachment's name, so it must have the attachment's type.
        """
        if not (account and account.lms is self and account.attachment_id):
            return None
        suffix = _FEEDBACK_SUFFIX.search(account.original_name)
        return f"{account.prefix}feedback{suffix[1].lower()}" if suffix else None


def _is_test_student(cells: dict[str, str], is_last_row: bool) -> bool:
    """Return whether the normalized `cells`, keyed by header, are those of the test student."""
    name = cells.get("student") or cells.get("lastname", "") + cells.get("firstname", "")
    has_generated_login = bool(_TEST_STUDENT_LOGIN.fullmatch(cells.get("sisloginid", "")))
    return name in _TEST_STUDENT_NAMES or (
        is_last_row and has_generated_login and not cells.get("sisuserid")
    )
