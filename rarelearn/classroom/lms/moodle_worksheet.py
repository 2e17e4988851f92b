"""Find the columns of a Moodle grading worksheet, in any language.

Moodle translates every header and status, but keeps this order, in which [...] is optional::

    identifier, [name, identity fields...], status, [3 dates], [group], [marker],
    grade, maximum or scale, [workflow state], can be changed,
    time submitted, [online text], time graded, [feedback comments]
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .base import parse_number
from .roster import Roster

type Column = Sequence[str]

NO_TIME = "-"
STATUS_SEPARATOR = " - "
_STATE_COUNT = 4  # no submission, draft, submitted and reopened
_OVERRIDE_DATE_COUNT = 3  # opening, due and cut-off dates


class Worksheet(NamedTuple):
    """The index of each column of a worksheet, or None for a column that it does not have.

    Attributes
    ----------
    identity : tuple of int
        The name, and then the fields that the site shows, such as the email address. It is empty
        with blind marking, and in English, where their headers identify them.
    is_translated : bool
        Whether the columns were found by structure, and not by their English headers.
    """

    identifier: int
    grade: int
    maximum: int | None
    status: int | None
    group: int | None
    time_submitted: int | None
    comments: int | None
    identity: tuple[int, ...] = ()
    is_translated: bool = False


def parse_worksheet(roster: Roster) -> Worksheet | None:
    """Return the columns of `roster`, or None if it is not a grading worksheet."""
    if {"identifier", "grade"} <= set(roster.headers):
        return _parse_english_worksheet(roster)
    prefixes = {re.sub(r"\d+$", "0", row[0]) for row in roster.rows}
    if len(prefixes) != 1 or not re.fullmatch(r"\D+0", prefixes.pop()):
        return None
    return _parse_translated_worksheet(list(zip(*roster.rows, strict=True)))


def get_state(status: str) -> str:
    """Return the submission's state, without the remarks on lateness and grading that follow it."""
    return status.partition(STATUS_SEPARATOR)[0].removesuffix(STATUS_SEPARATOR.rstrip()).strip()


def _parse_english_worksheet(roster: Roster) -> Worksheet:
    """Return the columns by header, so that a spreadsheet may have moved or deleted some."""
    status = roster.find_column("Status")
    # A "Group" before the status is a field of the users' profiles.
    later_columns = range(status, len(roster.headers)) if status else []
    return Worksheet(
        identifier=roster.headers.index("identifier"),
        grade=roster.headers.index("grade"),
        maximum=roster.find_column("Maximum grade"),
        status=status,
        group=next((i for i in later_columns if roster.headers[i] == "group"), None),
        time_submitted=roster.find_column("Last modified (submission)"),
        comments=roster.find_column("Feedback comments"),
    )


def _parse_translated_worksheet(columns: Sequence[Column]) -> Worksheet | None:
    time_columns = [i for i, column in enumerate(columns) if _is_time_column(column, NO_TIME)]
    # The time submitted is the last but one, and follows a column of "Yes" and "No".
    submitted = next((i for i in time_columns[-2::-1] if _is_yes_no_column(columns[i - 1])), 0)
    if submitted < 5:
        return None
    has_workflow = _is_maximum_column(columns[submitted - 3]) and not _is_maximum_column(
        columns[submitted - 2]
    )
    maximum = submitted - 2 - has_workflow
    grade = maximum - 1
    times = columns[submitted]
    status = _find_status_column(columns[:grade], times)
    if status is None or len(set(columns[maximum])) > 1:
        return None

    optional = list(range(status + 1, grade))
    if len(optional) >= _OVERRIDE_DATE_COUNT and _is_time_column(columns[optional[0]], ""):
        del optional[:_OVERRIDE_DATE_COUNT]
    # Only a marking workflow has a column of markers, which the first of these may be.
    has_groups = optional and (not has_workflow or _is_group_column(columns[optional[0]], times))
    comments = time_columns[time_columns.index(submitted) + 1] + 1
    return Worksheet(
        identifier=0,
        grade=grade,
        maximum=maximum,
        status=status,
        group=optional[0] if has_groups else None,
        time_submitted=submitted,
        comments=comments if comments < len(columns) else None,
        identity=tuple(range(1, status)),
        is_translated=True,
    )


def _find_status_column(columns: Sequence[Column], times: Column) -> int | None:
    """Return the index of the last of `columns` that can hold statuses, and is not the groups'."""
    indices = [i for i in range(1, len(columns)) if _is_status_column(columns[i], times)]
    if len(indices) > 1 and indices[-1] - indices[-2] in (1, 1 + _OVERRIDE_DATE_COUNT):
        states, last = list(map(get_state, columns[indices[-2]])), columns[indices[-1]]
        has_repeats = len(set(last)) < len(last)
        if has_repeats and _is_group_column(last, times) and _determines_values(last, states):
            return indices[-2]
    return indices[-1] if indices else None


def _is_status_column(column: Column, times: Column) -> bool:
    """Return whether `column` has a few states, one of which marks exactly the rows of no time."""
    states = list(map(get_state, column))
    has_time = [time != NO_TIME for time in times]
    return (
        len(set(states)) <= _STATE_COUNT
        and all(re.fullmatch(r"[^\d@]+", state) for state in set(states))
        and _determines_values(states, has_time)
        and len({state for state, time in zip(states, times, strict=True) if time == NO_TIME}) <= 1
    )


def _is_group_column(column: Column, times: Column) -> bool:
    """Return whether `column` divides the rows into sets with one submission each."""
    has_several_times = len(set(times)) > 1 or NO_TIME not in times
    return (
        all(column)
        and len(set(column)) > 1
        and has_several_times
        and _determines_values(column, times)
    )


def _determines_values(keys: Column, values: Sequence[object]) -> bool:
    """Return whether rows with equal `keys` have equal `values`."""
    return len(set(zip(keys, values, strict=True))) == len(set(keys))


def _is_time_column(column: Column, blank: str) -> bool:
    """Return whether each cell is `blank`, or has a year and at least two other numbers."""
    return all(
        re.search(r"\d{4}", cell) and len(re.findall(r"\d+", cell)) >= 3
        for cell in set(column) - {blank}
    )


def _is_yes_no_column(column: Column) -> bool:
    values = set(column)
    return len(values) <= 2 and all(re.fullmatch(r"[^\W\d]\D*", value) for value in values)


def _is_maximum_column(column: Column) -> bool:
    return len(set(column)) == 1 and parse_number(column[0]) is not None
