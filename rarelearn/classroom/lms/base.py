"""The interface that each LMS module implements, and the values that it takes and returns."""

import html
import re
from abc import ABC, abstractmethod
from typing import NamedTuple

from ..csv_tables import Rows, format_points
from ..notebook.identity import normalize_id
from ..status import Flag
from .names import split_name
from .roster import Roster, RosterLayout, RosterStudent

_EXCUSED_GRADE = "EX"
_MAX_LISTED_IDS = 10


class Account(NamedTuple):
    """The LMS account in the name of a submitted file, and what else that name states.

    Attributes
    ----------
    lms : Lms
    id : str
        The LMS's id for the student, in the form that `Lms.parse_account_id` returns.
    name : str
        The name of the student or the group, or the user name, as the file name spells it.
    prefix : str
        The start of the file name, by which the LMS recognizes a file that is returned to it.
    id_end_index : int
        The index in the file name at which the LMS's numeric ids end.
    attachment_id : int
        The LMS's number or timestamp for the file, which increases with time, or 0 if unknown.
    is_late : bool
    is_anonymous : bool
        Whether `name` is a placeholder that every student has.
    aliases : tuple of str
        The other readings of `name`, if its delimiter can also be part of a name.
    original_name : str
        The student's name for the file, if the LMS returns feedback under that name.
    """

    lms: "Lms"
    id: str
    name: str
    prefix: str
    id_end_index: int
    attachment_id: int = 0
    is_late: bool = False
    is_anonymous: bool = False
    aliases: tuple[str, ...] = ()
    original_name: str = ""

    @property
    def fallback_student_id(self) -> str:
        """The account's name in the gradebook if it matches no student."""
        return self.name if self.lms.has_usernames_in_file_names else f"{self.name}_{self.id}"


class FinalGrade(NamedTuple):
    """A score that is ready to upload.

    Attributes
    ----------
    student : str
        The gradebook's ``student`` column.
    cells : list of str
        A copy of the student's roster row, which an LMS may modify.
    account_id : str
        The student's LMS account, or "" if the roster has none.
    score : float
    has_total_override : bool
        Whether ``marks.csv`` sets the total.
    comments : list of str
        The instructor's comments, as plain text.
    question_scores : list of str
        A line with the points of each question, or none if the total is overridden.
    """

    student: str
    cells: list[str]
    account_id: str
    score: float
    has_total_override: bool
    comments: list[str]
    question_scores: list[str]


class UploadRequest(NamedTuple):
    """The inputs of ``upload.csv``.

    Attributes
    ----------
    roster : Roster
    id_column : int
        The index of the roster's column of student ids.
    title : str
        The assignment's title.
    max_score : float
    column_name : str or None
        The value of ``--column``.
    grades : list of FinalGrade
    """

    roster: Roster
    id_column: int
    title: str
    max_score: float
    column_name: str | None
    grades: list[FinalGrade]


class Upload(NamedTuple):
    """The header and `rows` of ``upload.csv`` (empty for no file), and `messages` to print."""

    rows: Rows
    messages: list[str]


class Lms(ABC):
    """The formats of one LMS. Each method's default describes an LMS without that feature.

    Attributes
    ----------
    name : str
        The name in messages.
    account_header : str or None
        The header of the roster's column of account ids.
    has_numeric_account_ids : bool
        Whether only the digits in that column are the id, as in Moodle's "Participant 11".
    has_ambiguous_file_names : bool
        Whether an ordinary file name can match the LMS's pattern by chance.
    has_account_ids_in_file_names : bool
        Whether `Account.id` is the id on the LMS's own roster.
    has_group_ids_in_file_names : bool
        Whether a file that is named for a group has the group's id, and not a member's.
    has_anonymous_ids_on_roster : bool
        Whether the LMS's own roster identifies an anonymous account.
    has_usernames_in_file_names : bool
        Whether `Account.name` is a user name, and not a personal name.
    rejects_grade_above_maximum : bool
    shares_feedback_with_group : bool
        Whether feedback on one member's file reaches the whole group.
    stripped_punctuation : str
        The characters that the LMS removes from a name in a file name.
    """

    name: str
    account_header: str | None = None
    has_numeric_account_ids = False
    has_ambiguous_file_names = False
    has_account_ids_in_file_names = True
    has_group_ids_in_file_names = False
    has_anonymous_ids_on_roster = False
    has_usernames_in_file_names = False
    rejects_grade_above_maximum = False
    shares_feedback_with_group = False
    stripped_punctuation = '<>:"/\\|?*'

    def parse_account(self, file_name: str) -> Account | None:
        """Return the account in `file_name`, which is one component of a path."""
        return None

    def is_generated_file(self, path: str) -> bool:
        """Return whether the LMS adds the file at `path` to a download of submissions."""
        return False

    def is_unassigned(self, account: Account) -> bool:
        """Return whether `account` is shared by all students who are in no group."""
        return False

    def split_name(self, name: str) -> list[str]:
        """Return the case-folded words of `name`, without the punctuation that the LMS strips."""
        return split_name(name.translate(dict.fromkeys(map(ord, self.stripped_punctuation))))

    def parse_account_id(self, cell: str) -> str:
        """Return the `Account.id` in a roster's `cell` under `account_header`."""
        account_id = normalize_id(cell)
        return re.sub(r"\D", "", account_id) if self.has_numeric_account_ids else account_id

    @abstractmethod
    def matches_roster(self, roster: Roster) -> bool:
        """Return whether `roster` has the columns of this LMS's export."""

    def drop_non_student_rows(self, roster: Roster) -> Roster:
        """Return `roster` without the rows that this LMS adds.

        It is called for every roster, because an edited export may fail `matches_roster`.
        """
        return roster

    def strip_id_markers(self, roster: Roster) -> None:
        """Remove what this LMS adds to each id of `roster`, which is its export."""
        return

    def find_layout(self, roster: Roster) -> RosterLayout:
        """Return the columns of `roster`, which is this LMS's export."""
        header = self.account_header
        return RosterLayout(roster.find_column(header) if header else None)

    def parse_group(self, cell: str) -> str:
        """Return the group in a `cell` of the layout's `group_column`, or "" for no group."""
        return cell

    def list_flags(self, roster: Roster) -> list[list[Flag]]:
        """Return what each row of `roster` reports about its student's submission."""
        return [[] for _ in roster.rows]

    def find_max_points(self, roster: Roster, column: int) -> float | None:
        """Return the maximum of the grades in `column`, or None if `roster` states none."""
        if (maximum_column := roster.find_column("Maximum grade")) is not None:
            return parse_number(roster.rows[0][maximum_column])
        return parse_number(roster.points_possible[column]) if roster.points_possible else None

    def find_grade_column(self, roster: Roster, title: str, column_name: str | None) -> int | None:
        """Return the index of the assignment's column, in an export with several assignments.

        Raises
        ------
        ValueError
            If `column_name` is given and does not identify exactly one such column.
        """
        return None

    @abstractmethod
    def build_upload(self, request: UploadRequest) -> Upload:
        """Return the table that the LMS imports."""

    def get_feedback_file_name(
        self, account: Account | None, student: RosterStudent | None
    ) -> str | None:
        """Return the name in ``feedback.zip`` under which the LMS delivers a student's page.

        `account` may belong to another LMS. Return None if no name reaches the student.
        """
        return None

    def fill_grade_column(self, request: UploadRequest, column: int) -> Upload:
        """Return the roster rows of `request.grades`, with scores on the LMS's scale in `column`.

        A student with no account is omitted, and so is an excused one with no total override.
        """
        rows = [request.roster.columns]
        messages = [describe_grade_column(request.roster.columns[column])]
        max_points = self.find_max_points(request.roster, column)
        scale = max_points or request.max_score
        if scale != request.max_score:
            messages.append(
                f"The LMS marks this out of {scale:g}, so upload.csv is scaled to that."
            )
        capped_students = []
        for grade in request.grades:
            if not grade.account_id:
                continue
            if grade.cells[column].upper() == _EXCUSED_GRADE and not grade.has_total_override:
                messages.append(
                    f"{grade.student} is excused in {self.name}, and so is left out of upload.csv."
                )
                continue
            points = grade.score * scale / request.max_score
            if self.rejects_grade_above_maximum and round(points, 4) > scale:
                capped_students.append(grade.student)
                points = scale
            grade.cells[column] = format_points(points)
            rows.append(grade.cells)
        if capped_students:
            messages.append(
                f"{self.name} rejects a grade above {scale:g}, so upload.csv is capped at that "
                f"for {format_id_list(capped_students)}."
            )
        return Upload(rows, messages)


def describe_grade_column(header: str) -> str:
    """Return the message that names the column of scores in ``upload.csv``."""
    return f"upload.csv fills the column {header!r}."


def format_id_list(ids: list[str]) -> str:
    """Return the first `ids`, and the number of others."""
    other_count = len(ids) - _MAX_LISTED_IDS
    suffix = f" and {other_count:,} more" if other_count > 0 else ""
    return ", ".join(ids[:_MAX_LISTED_IDS]) + suffix


def format_html_lines(lines: list[str]) -> str:
    """Return plain-text `lines` as HTML."""
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def parse_number(text: str) -> float | None:
    """Return the number in `text`, whose last separator is the decimal one, or None.

    Examples
    --------
    >>> parse_number("20,50"), parse_number("1,000.00"), parse_number("Pass")
    (20.5, 1000.0, None)
    """
    if not re.fullmatch(r"\d+([.,٫\s]\d{3})*([.,٫]\d+)?", text):
        return None
    digits = re.sub(r"\s|[.,](?=.*[.,٫])", "", text)
    return float(re.sub(r"\D", ".", digits))
