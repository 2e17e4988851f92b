"""Read a roster file, and look up its students by id, account or name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from ..._text import suggest_closest_name
from ..csv_tables import normalize_header, read_csv_table
from ..lms.base import Account, Lms
from ..lms.names import compute_name_key, is_same_name
from ..lms.registry import detect_lms, drop_non_student_rows
from ..lms.roster import ID_HEADERS, NAME_HEADER, Roster, RosterStudent
from ..notebook.identity import normalize_id
from .groups import assign_groups

_GENERIC_ID_HEADERS = {"id", "identifier"}  # may hold row numbers or LMS account ids
_USERNAME_HEADERS = {"username", "login", "loginid", "sisloginid", "netid"}
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+\d\d")


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    """Return the roster or the table of groups at `path`. `id_column` is ``--id-column``."""
    columns, rows, _ = read_csv_table(path, {*ID_HEADERS, normalize_header(id_column or "id")})
    roster = drop_non_student_rows(Roster(columns, rows))
    if not roster.rows:
        raise ValueError(f"The roster {path} lists no students.")
    detect_lms(roster).strip_id_markers(roster)
    if id_column is not None:
        roster.id_column = roster.find_column(id_column)
        if roster.id_column is None:
            suggestion = suggest_closest_name(id_column, columns)
            raise ValueError(f"--id-column {id_column!r} is not a column of {path}. {suggestion}")
    _check_for_rounded_ids(roster, path)
    return roster


def _check_for_rounded_ids(roster: Roster, path: Path) -> None:
    """Raise ValueError if a column that may hold the ids has one in scientific notation."""
    columns = range(len(roster.columns)) if roster.id_column is None else [roster.id_column]
    for column in columns:
        for row in roster.rows:
            if _ROUNDED_ID.fullmatch(row[column]):
                raise ValueError(
                    f"{path} has {row[column]} in its column {roster.columns[column]!r}: a "
                    "spreadsheet has rounded a long id to scientific notation. Download the file "
                    "again, and do not save it from a spreadsheet. If that column holds no ids, "
                    "name the one that does with --id-column."
                )


def normalize_ids(ids: Iterable[str]) -> set[str]:
    """Return the normalized `ids`, and each email address among them without its domain too."""
    return {normalize_id(form) for id in ids for form in (id, id.partition("@")[0])}


class RosterIndex:
    """Lookups of a roster's students. Each returns every match; `attribution` chooses among them.

    Parameters
    ----------
    roster : Roster
    submitted_ids : set of str
        The normalized ids in the class's notebooks, which show which columns hold ids.
    groups : Roster, optional
        The table of ``--groups``, which replaces any groups that `roster` states.

    Attributes
    ----------
    lms : Lms
        The LMS that exported the roster.
    id_column : int
        The index of the column of main ids.
    students : list of RosterStudent
        The students in roster order. One who is listed in two sections appears once.
    has_group_accounts : bool
        Whether the ids in the LMS's file names are those of groups, and not of students.
    unlisted_member_ids : list of str
        The ids in `groups` that are not on the roster.
    """

    def __init__(
        self, roster: Roster, submitted_ids: set[str], groups: Roster | None = None
    ) -> None:
        self.roster = roster
        self.lms = detect_lms(roster)
        self._layout = self.lms.find_layout(roster)
        self.id_column = _select_id_column(roster, submitted_ids, self._layout.account_column)
        self._name_columns = [
            i
            for i, header in enumerate(roster.headers)
            if (NAME_HEADER.fullmatch(header) or i in self._layout.name_columns)
            and i != self.id_column
        ]
        id_columns = self._list_id_columns(submitted_ids)
        self.students = self._parse_students(id_columns)
        self.has_group_accounts = self._layout.group_column is not None
        self.unlisted_member_ids = (
            assign_groups(groups, self.students, id_columns) if groups else []
        )
        self._by_main_id = self._build_index(lambda student: [normalize_id(student.id)])
        self._by_any_id = self._build_index(lambda student: student.ids)
        self._by_account_id = self._build_index(lambda student: [student.account_id])
        self._by_name_key = self._build_index(lambda student: [compute_name_key(student.name)])
        self._members_by_group = self._build_index(lambda student: [student.group])
        self._group_indexes: dict[Lms, dict[str, set[str]]] = {}

    def find_by_main_id(self, student_id: str) -> list[RosterStudent]:
        """Return the students whose main id is `student_id`."""
        return self._by_main_id.get(normalize_id(student_id), [])

    def find_by_any_id(self, student_id: str) -> list[RosterStudent]:
        """Return the students who have `student_id` in any column of ids."""
        return self._by_any_id.get(normalize_id(student_id), [])

    def can_look_up(self, account: Account) -> bool:
        """Return whether the roster has the ids, names or groups that could identify `account`."""
        if self._has_ids_of(account) or self._find_groups(account):
            return True
        if account.lms.has_usernames_in_file_names:
            has_usernames = not _USERNAME_HEADERS.isdisjoint(self.roster.headers)
            return has_usernames or bool(self._find_individuals(account))
        return bool(account.name and self._by_name_key and not account.is_anonymous)

    def find_by_account(self, account: Account) -> RosterStudent | None:
        """Return the only student with `account`, or any member of the group that has it."""
        groups = self._find_groups(account)
        students = self._find_individuals(account)
        if groups and account.lms.has_group_ids_in_file_names:
            students = []  # the group's id may equal an unrelated student's
        if len(students) == 1 and (not groups or students[0].group in groups):
            return students[0]
        if len(groups) == 1 and all(student.group in groups for student in students):
            return self._members_by_group[min(groups)][0]
        return None

    def is_named_for_group(self, account: Account) -> bool:
        """Return whether `account` has the name of a group."""
        return bool(self._find_groups(account))

    def _has_ids_of(self, account: Account) -> bool:
        """Return whether the roster is the export that has the id of an account like `account`."""
        is_hidden = account.is_anonymous and not self.lms.has_anonymous_ids_on_roster
        return account.lms is self.lms and self.lms.has_account_ids_in_file_names and not is_hidden

    def _find_groups(self, account: Account) -> set[str]:
        """Return the groups with the name of `account`. The order of their words matters."""
        lms = account.lms
        if not self._members_by_group or account.is_anonymous or lms.is_unassigned(account):
            return set()
        if lms not in self._group_indexes:
            self._group_indexes[lms] = defaultdict(set)
            for group in self._members_by_group:
                self._group_indexes[lms]["".join(lms.split_name(group))].add(group)
        keys = {"".join(lms.split_name(name)) for name in (account.name, *account.aliases)} - {""}
        return {group for key in keys for group in self._group_indexes[lms].get(key, ())}

    def _find_individuals(self, account: Account) -> list[RosterStudent]:
        """Return the students who have the user name, the id or the name of `account`."""
        lms = account.lms
        names = (account.name, *account.aliases)
        if lms.has_usernames_in_file_names:
            index = self._by_account_id if lms is self.lms else self._by_any_id
            return [student for name in names for student in index.get(normalize_id(name), [])]
        if self._has_ids_of(account):
            return [] if self.has_group_accounts else self._by_account_id.get(account.id, [])
        return [
            student
            for name in names
            for student in self._by_name_key.get(compute_name_key(name), [])
            if not account.is_anonymous
            and is_same_name(lms.split_name(name), lms.split_name(student.name))
        ]

    def _build_index(
        self, get_keys: Callable[[RosterStudent], Iterable[str]]
    ) -> dict[str, list[RosterStudent]]:
        index = defaultdict(list)
        for student in self.students:
            for key in filter(None, get_keys(student)):
                index[key].append(student)
        return index

    def _list_id_columns(self, submitted_ids: set[str]) -> list[int]:
        """Return the main id column, those with a header for ids, and those that hold typed ids."""
        roster = self.roster
        other_columns = [i for i in range(len(roster.columns)) if i not in self._name_columns]
        known_columns = [i for i in other_columns if roster.headers[i] in ID_HEADERS]
        inferred_columns = [i for i in other_columns if _is_id_column(roster, i, submitted_ids)]
        return [self.id_column, *known_columns, *self._layout.id_columns, *inferred_columns]

    def _parse_students(self, id_columns: list[int]) -> list[RosterStudent]:
        roster = self.roster
        labelled_headers = set(ID_HEADERS) - _GENERIC_ID_HEADERS
        labelled_columns = [i for i in id_columns if roster.headers[i] in labelled_headers]
        labelled_columns += self._layout.id_columns
        account_column, group_column = self._layout.account_column, self._layout.group_column

        students: dict[str, RosterStudent] = {}
        for cells, flags in zip(roster.rows, self.lms.list_flags(roster), strict=True):
            ids = [cells[i] for i in id_columns if normalize_id(cells[i])]
            account_cell = "" if account_column is None else cells[account_column]
            student = RosterStudent(
                cells,
                id=ids[0] if ids else "",
                name=" ".join(cells[i] for i in self._name_columns),
                ids=normalize_ids(ids),
                labelled_ids={normalize_id(cells[i]) for i in labelled_columns},
                account_id=self.lms.parse_account_id(account_cell),
                flags=flags,
                group="" if group_column is None else self.lms.parse_group(cells[group_column]),
            )
            students.setdefault(student.account_id or cells[self.id_column] or str(cells), student)
        return list(students.values())


def _select_id_column(roster: Roster, submitted_ids: set[str], account_column: int | None) -> int:
    """Return ``--id-column``, or the column with the most `submitted_ids`. Headers break ties."""

    def rank_column(column: int) -> tuple[int, int, bool]:
        header = roster.headers[column]
        header_rank = ID_HEADERS.index(header) if header in ID_HEADERS else len(ID_HEADERS)
        match_count = len(submitted_ids & _collect_ids(roster, column))
        return match_count, -header_rank, column == account_column

    if roster.id_column is not None:
        return roster.id_column
    return max(range(len(roster.columns)), key=rank_column)


def _is_id_column(roster: Roster, column: int, submitted_ids: set[str]) -> bool:
    """Return whether the values of `column` are unique and include one of the `submitted_ids`."""
    ids = _collect_ids(roster, column)
    return len(ids) == len(roster.rows) and bool(ids & submitted_ids)


def _collect_ids(roster: Roster, column: int) -> set[str]:
    return {normalize_id(row[column]) for row in roster.rows}
