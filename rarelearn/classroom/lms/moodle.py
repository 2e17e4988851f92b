"""Moodle: its submission directory names, offline grading worksheet and feedback zip."""

import re
from collections import Counter
from typing import override

from ..csv_tables import normalize_header
from ..status import LATE_FLAG, Flag, Status
from .base import Account, Lms, Upload, UploadRequest, format_html_lines, parse_number
from .moodle_worksheet import NO_TIME, STATUS_SEPARATOR, Worksheet, get_state, parse_worksheet
from .roster import Roster, RosterLayout, RosterStudent

# <name>_<participant or group id>_assignsubmission_<plugin>, as a directory or a file name's
# prefix. The default group, which holds the students of no group, has no id.
_FILE_NAME_PREFIX = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d{1,18}))?(?P<plugin>_assignsubmission_[a-z]+_?)"
)
_DEFAULT_GROUP_ID = "0"
_NO_GROUP = re.compile("Default group$|Not a member of any group|Member of more than one group")


class Moodle(Lms):
    """Moodle. Its roster is the grading worksheet of one assignment."""

    name = "Moodle"
    has_numeric_account_ids = True
    has_group_ids_in_file_names = True
    has_anonymous_ids_on_roster = True
    rejects_grade_above_maximum = True
    stripped_punctuation = "&<>\"`|':\\/"

    @override
    def parse_account(self, file_name: str) -> Account | None:
        if not (match := _FILE_NAME_PREFIX.match(file_name)):
            return None
        return Account(
            self,
            id=match["id"] or _DEFAULT_GROUP_ID,
            name=match["name"],
            prefix=match[0],
            id_end_index=match.start("plugin"),
            is_anonymous=match["name"] == "Participant",
        )

    @override
    def is_unassigned(self, account: Account) -> bool:
        return account.id == _DEFAULT_GROUP_ID

    @override
    def matches_roster(self, roster: Roster) -> bool:
        return parse_worksheet(roster) is not None

    @override
    def find_layout(self, roster: Roster) -> RosterLayout:
        worksheet = _require_worksheet(roster)
        id_columns = []
        for column in worksheet.identity[1:]:
            values = [row[column] for row in roster.rows if row[column]]
            if len(set(values)) == len(values):
                id_columns.append(column)
        return RosterLayout(
            worksheet.identifier, worksheet.identity[:1], tuple(id_columns), worksheet.group
        )

    @override
    def parse_group(self, cell: str) -> str:
        return "" if _NO_GROUP.match(cell) else cell

    @override
    def list_flags(self, roster: Roster) -> list[list[Flag]]:
        worksheet = _require_worksheet(roster)
        if worksheet.status is None:
            return super().list_flags(roster)
        if not worksheet.is_translated:
            return [_parse_english_status(row[worksheet.status]) for row in roster.rows]
        statuses = _list_translated_statuses(roster, worksheet)
        submitted_state = _find_submitted_state(statuses)
        return [_parse_translated_status(status, submitted_state) for status in statuses]

    @override
    def find_max_points(self, roster: Roster, column: int) -> float | None:
        maximum = _require_worksheet(roster).maximum
        return None if maximum is None else parse_number(roster.rows[0][maximum])

    @override
    def build_upload(self, request: UploadRequest) -> Upload:
        """Return the whole worksheet, with grades and with comments, which Moodle shows as HTML."""
        roster = request.roster
        worksheet = _require_worksheet(roster)
        has_scale = "scale" in roster.headers or (
            worksheet.is_translated and self.find_max_points(roster, worksheet.grade) is None
        )
        if has_scale:
            return Upload([], ["There is no upload.csv: Moodle grades this by scale, not points."])
        for grade in request.grades:
            if grade.comments and worksheet.comments is not None:
                grade.cells[worksheet.comments] = format_html_lines(grade.comments)
        rows, messages = self.fill_grade_column(request, worksheet.grade)

        column_name = request.column_name
        if column_name and normalize_header(column_name) != roster.headers[worksheet.grade]:
            messages.append(f"--column {column_name!r} is not used: Moodle has one grade column.")
        if any(row[worksheet.grade] == "0" for row in rows[1:]):
            messages.append(
                "upload.csv has a grade of 0, which Moodle 5.3.0 to 5.3.2 skip on import. "
                "With those versions, enter it in Moodle."
            )
        if worksheet.is_translated and worksheet.maximum:
            decimal_separator = re.sub(r"\d", "", roster.rows[0][worksheet.maximum]) or "."
            for row in rows[1:]:
                row[worksheet.grade] = row[worksheet.grade].replace(".", decimal_separator)
            if state := _find_submitted_state(_list_translated_statuses(roster, worksheet)):
                messages.append(
                    f"Moodle's most common status, {state!r}, is read as submitted. "
                    "If it means a draft, do not import upload.csv."
                )
        return Upload(rows, messages)

    @override
    def get_feedback_file_name(
        self, account: Account | None, student: RosterStudent | None
    ) -> str | None:
        """Return a path with the shape of Moodle's download, even if no file came from Moodle."""
        if account and account.lms is self and not self.is_unassigned(account):
            return f"{account.prefix.replace('_onlinetext', '_file')}/feedback.html"
        if student:
            name = re.sub(r"[_/\\]|^[.~]", " ", student.name).strip()
            return f"{name}_{student.account_id}_assignsubmission_file/feedback.html"
        return None


def _require_worksheet(roster: Roster) -> Worksheet:
    worksheet = parse_worksheet(roster)
    assert worksheet, "the roster must satisfy Moodle.matches_roster"
    return worksheet


def _parse_english_status(status: str) -> list[Flag]:
    flags = [LATE_FLAG] if " late" in status else []
    if status.startswith(("Draft", "Reopened")):
        flags.append(Flag(Status.MISSING, f"Moodle lists it as a draft: {get_state(status)!r}."))
    return flags


def _list_translated_statuses(roster: Roster, worksheet: Worksheet) -> list[str]:
    """Return each row's status, or "" for a row with no submission."""
    assert worksheet.status and worksheet.time_submitted
    return [
        "" if row[worksheet.time_submitted] == NO_TIME else row[worksheet.status]
        for row in roster.rows
    ]


def _find_submitted_state(statuses: list[str]) -> str | None:
    """Return the state that most submissions have, or None if none has a majority."""
    counts = Counter(map(get_state, filter(None, statuses)))
    half = counts.total() / 2
    return next((state for state, count in counts.items() if count > half), None)


def _parse_translated_status(status: str, submitted_state: str | None) -> list[Flag]:
    """Return the flags of `status`. A remark with a number is lateness, unless it is a date."""
    remarks = status.split(STATUS_SEPARATOR)[1:]
    is_late = any(re.search(r"\d", text) and not re.search(r"\d{4}", text) for text in remarks)
    flags = [LATE_FLAG] if is_late else []
    if status and (state := get_state(status)) != submitted_state:
        flags.append(Flag(Status.MISSING, f"Moodle lists it as {state!r}, which may be a draft."))
    return flags
