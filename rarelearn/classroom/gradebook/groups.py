"""Join the table of ``--groups`` to a roster."""

import re
from collections.abc import Sequence

from ..lms.roster import ID_HEADERS, NAME_HEADER, Roster, RosterStudent
from ..notebook.identity import normalize_id

# Normalized headers of a column of groups, in order of preference.
_GROUP_HEADERS = ["groupname", "group", "teamname", "team", "groupcode"]
_GROUP_WORD = re.compile("group|team")


def assign_groups(
    groups: Roster, students: Sequence[RosterStudent], id_columns: Sequence[int]
) -> list[str]:
    """Set the `group` of `students`, and return the group members' ids that none of them has.

    The join uses the column of `groups`, and the one of the roster's `id_columns`, that share the
    most ids.

    Raises
    ------
    ValueError
        If `groups` has no column of groups or of the roster's ids, or gives a student two groups.
    """
    group_column = _find_group_column(groups)
    rows = [row for row in groups.rows if row[group_column]]
    if not rows:
        raise ValueError(f"--groups has no group in its column {groups.columns[group_column]!r}.")
    member_ids = {i: [normalize_id(row[i]) for row in rows] for i in _list_id_columns(groups)}
    member_ids.pop(group_column, None)
    roster_ids = {i: [normalize_id(each.cells[i]) for each in students] for i in id_columns}
    shared_counts = {
        (member_column, roster_column): len(set(ids).intersection(listed_ids) - {""})
        for member_column, ids in member_ids.items()
        for roster_column, listed_ids in roster_ids.items()
    }
    if not any(shared_counts.values()):
        raise ValueError(
            f"No column of --groups has the roster's ids. It has: {', '.join(groups.columns)}."
        )
    member_column, roster_column = max(shared_counts, key=shared_counts.__getitem__)

    group_by_id: dict[str, str] = {}
    listed_ids = set(roster_ids[roster_column]) - {""}
    unlisted_ids = []
    for id, row in zip(member_ids[member_column], rows, strict=True):
        group = row[group_column]
        if id not in listed_ids:
            unlisted_ids.append(row[member_column] or f"a member of {group}")
        elif group_by_id.setdefault(id, group) != group:
            raise ValueError(
                f"--groups lists {row[member_column]} in both {group_by_id[id]!r} and {group!r}. "
                "Export only this assignment's groups."
            )
    spellings = {_normalize_group(group): group for group in reversed(group_by_id.values())}
    for id, student in zip(roster_ids[roster_column], students, strict=True):
        student.group = spellings.get(_normalize_group(group_by_id.get(id, "")), "")
    return unlisted_ids


def _normalize_group(group: str) -> str:
    return "".join(group.casefold().split())


def _find_group_column(groups: Roster) -> int:
    """Return the column with a header for groups, or Brightspace's column for their category."""
    for header in _GROUP_HEADERS:
        if header in groups.headers:
            return groups.headers.index(header)
    others = [
        i
        for i, header in enumerate(groups.headers)
        if header not in (*ID_HEADERS, "endoflineindicator") and not NAME_HEADER.fullmatch(header)
    ]
    candidates = [i for i in others if _GROUP_WORD.search(groups.headers[i])]
    if not candidates and "endoflineindicator" in groups.headers:
        candidates = others
    if len(candidates) != 1:
        raise ValueError(
            '--groups needs one column with the header "Group". '
            f"It has: {', '.join(groups.columns)}."
        )
    return candidates[0]


def _list_id_columns(groups: Roster) -> list[int]:
    """Return the columns with a header for ids, best first, or else all but the groups'."""
    headers = groups.headers
    known = [headers.index(header) for header in ID_HEADERS if header in headers]
    return known or [i for i, header in enumerate(headers) if not _GROUP_WORD.search(header)]
