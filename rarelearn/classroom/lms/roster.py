"""The table of a roster, as an LMS or a spreadsheet exports it, and one student's row."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

from ..csv_tables import Rows, normalize_header
from ..status import Flag

# Normalized headers of a column of ids, in order of preference.
ID_HEADERS = """
    studentid sisuserid orgdefinedid idnumber studentnumber studentno sid sisloginid username login
    netid userid id student identifier emailaddress email loginid canvasuserid
""".split()  # noqa: SIM905
NAME_HEADER = re.compile(r"student|(student|full|first|last|given|family|sur)?name")
# The keys are part of the results format. A field can be renamed, but its key cannot.
_FIELD_BY_JSON_KEY = {
    "columns": "columns",
    "rows": "rows",
    "chosen": "id_column",
    "possible": "points_possible",
    "left_out": "excluded_account_ids",
}


@dataclass
class Roster:
    """A class list. A results directory stores it between runs.

    Attributes
    ----------
    columns : list of str
        The header row.
    rows : list of list of str
    id_column : int or None
        The index of the column of student ids, if ``--id-column`` named it.
    points_possible : list of str
        The row with each grade column's maximum points, or empty if the file has none.
    excluded_account_ids : list of str
        The LMS accounts that are not students, such as a test student.
    """

    columns: list[str]
    rows: Rows
    id_column: int | None = None
    points_possible: list[str] = field(default_factory=list)
    excluded_account_ids: list[str] = field(default_factory=list)

    @cached_property
    def headers(self) -> list[str]:
        """The `columns` after `normalize_header`."""
        return [normalize_header(column) for column in self.columns]

    def find_column(self, name: str) -> int | None:
        """Return the index of the first column called `name`, ignoring case and punctuation."""
        header = normalize_header(name)
        return self.headers.index(header) if header in self.headers else None

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON object that a results directory stores."""
        return {key: getattr(self, name) for key, name in _FIELD_BY_JSON_KEY.items()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        """Return the roster in a `stored` JSON object. A missing key takes its field's default."""
        return cls(**{_FIELD_BY_JSON_KEY[key]: value for key, value in stored.items()})


class RosterLayout(NamedTuple):
    """The indices of the columns that an LMS knows in its own export.

    Attributes
    ----------
    account_column : int or None
        The column by which the LMS identifies a student on import.
    name_columns, id_columns : tuple of int
        Columns of names and of ids whose headers may be translated.
    group_column : int or None
        The column of groups, if the export shows that the assignment is submitted in groups.
    """

    account_column: int | None
    name_columns: tuple[int, ...] = ()
    id_columns: tuple[int, ...] = ()
    group_column: int | None = None


@dataclass(eq=False)
class RosterStudent:
    """One student's row of a roster.

    Attributes
    ----------
    cells : list of str
    id : str
        The main id, as the roster spells it, or "" if the row has none.
    name : str
    ids : set of str
        Every id of the student, normalized.
    labelled_ids : set of str
        The normalized ids under a header for student ids: no row number or LMS account id.
    account_id : str
        The id of the student's LMS account, or "" if the roster has none.
    flags : list of Flag
        What the roster reports about the student's submission: that it is late, or a draft.
    group : str
        The student's group if the assignment is submitted in groups, and otherwise "".
    """

    cells: list[str]
    id: str
    name: str
    ids: set[str]
    labelled_ids: set[str]
    account_id: str
    flags: list[Flag]
    group: str = ""
