"""Match each row of ``marks.csv`` to the student, and the submission, that it is about.

Points and comments belong to the submission that the instructor saw when they wrote them. For a
written question, they belong to its text, and so carry over to a submission with the same text.
"""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from ..._text import suggest_closest_name
from ..assignment.model import Assignment
from ..csv_tables import format_points
from ..grading.graded_submission import GradedSubmission
from ..notebook.identity import normalize_id
from .attribution import OwnerOverride, find_student_by_id
from .overrides import (
    BONUS,
    EVERYONE,
    IGNORE,
    STUDENT_PLACEHOLDER,
    TOTAL,
    GradeOverride,
    is_reserved_student,
    parse_points,
)
from .roster_index import RosterIndex
from .rows import GradebookRow


class OverrideHistory(NamedTuple):
    """What earlier runs noted about ``marks.csv``. A results directory stores the dicts.

    Attributes
    ----------
    run_number : int
        The number of this run.
    first_runs : dict
        By file, the first run in which a row assigned it to a student.
    versions : dict
        By `format_override_key`, the version of the submission that each such row judged.
    """

    run_number: int = 1
    first_runs: Mapping[str, int] = {}
    versions: Mapping[str, list[str]] = {}


class _Scope(IntEnum):
    """How an override reaches a row. The narrowest one that sets a target decides its points."""

    STUDENT = auto()
    GROUP = auto()
    SUPERSEDED_FILE = auto()  # which has the same work


class _Match(NamedTuple):
    """An `override` for `row`, and the `version` of the submission that it judged."""

    row: GradebookRow
    override: GradeOverride
    version: str
    scope: _Scope = _Scope.STUDENT


def format_override_key(student: str, target: str, value: float | str | None) -> str:
    """Return a row's identity across runs. `value` is its points, or else its comment."""
    return json.dumps([normalize_id(student), target, value])


def _get_version(graded: GradedSubmission | None, target: str) -> str:
    """Return what identifies the work in `graded` for `target`. Regrading does not change it."""
    if not graded:
        return ""
    # A file from format 1 results has run number 0, and a digest only once it is regraded.
    file_version = graded.content_digest if graded.first_run else graded.file
    return graded.written_digests.get(target, file_version)


def match_file_overrides(
    assignment: Assignment,
    overrides: Sequence[GradeOverride],
    submissions: Sequence[GradedSubmission],
    roster_index: RosterIndex | None,
    history: OverrideHistory,
) -> tuple[dict[str, OwnerOverride], set[str]]:
    """Return the owner of each file that `overrides` assign to a student, and the ignored files."""
    graded_by_file = {graded.file: graded for graded in submissions}
    student_by_file: dict[str, str] = {}
    for override in overrides:
        file, is_ignored = override.question, normalize_id(override.student) == IGNORE
        if override.find_target(assignment) and not is_ignored:
            continue
        if file not in graded_by_file:
            candidates = [*assignment.points, TOTAL, "bonus", *graded_by_file]
            raise override.create_error(
                f"{file!r} is neither a question nor a graded file. "
                + suggest_closest_name(file, candidates, cutoff=0.6)
            )
        student = student_by_file.setdefault(file, override.student)
        if not is_ignored:
            _validate_owner_override(override, graded_by_file[file], roster_index)
        if normalize_id(student) != normalize_id(override.student):
            raise override.create_error(f"another row assigns this file to {student}.")
    owner_overrides = {
        file: OwnerOverride(student, history.first_runs.get(file, history.run_number))
        for file, student in student_by_file.items()
        if normalize_id(student) != IGNORE
    }
    return owner_overrides, student_by_file.keys() - owner_overrides.keys()


def _validate_owner_override(
    override: GradeOverride, graded: GradedSubmission, roster_index: RosterIndex | None
) -> None:
    if not graded.score_fractions:
        raise override.create_error("that file has no score. Give its student a total instead.")
    if is_reserved_student(override.student) or (
        roster_index and not find_student_by_id(roster_index, override.student, True)
    ):
        raise override.create_error(_describe_unknown_student(override.student))


def _describe_unknown_student(student: str) -> str:
    reason = f"no student in this class has the id {student!r}. Correct or delete the row."
    if normalize_id(student) == normalize_id(STUDENT_PLACEHOLDER):
        return f"replace {student} with the id of the student whose file it is."
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student):
        return f"{reason} A spreadsheet has rounded it: format that column as text."
    return reason


class OverrideMatcher:
    """Applies overrides to the gradebook's `rows`.

    Attributes
    ----------
    versions : dict
        The `OverrideHistory.versions` for the next run, once `apply_overrides` has returned.
    """

    def __init__(
        self, assignment: Assignment, rows: Sequence[GradebookRow], history: OverrideHistory
    ) -> None:
        self.versions = dict(history.versions)  # a row that is absent may be restored later
        self._assignment, self._rows, self._history = assignment, rows, history
        self._rows_by_file: dict[str, list[GradebookRow]] = defaultdict(list)
        self._rows_by_student: dict[str, list[GradebookRow]] = defaultdict(list)
        self._rows_by_alias: dict[str, list[GradebookRow]] = defaultdict(list)
        self._graded_by_file: dict[str, GradedSubmission] = {}
        for row in rows:
            self._rows_by_student[normalize_id(row.student)].append(row)
            for alias in _collect_aliases(row):
                self._rows_by_alias[alias].append(row)
            for submission in row.all_submissions:
                self._rows_by_file[submission.graded.file].append(row)
                self._graded_by_file[submission.graded.file] = submission.graded
        self._file_by_typed_id = {
            normalize_id(row.graded.student): row.file for row in rows if row.graded
        }
        self._has_earlier_files = any(map(self._was_shown, self._graded_by_file.values()))

    def find_rows(self, name: str) -> list[GradebookRow]:
        """Return the rows of a file, or else of a student's id, or else of any of their aliases."""
        key = normalize_id(name)
        return (
            self._rows_by_file.get(name)
            or self._rows_by_student.get(key)
            or self._rows_by_alias.get(key, [])
        )

    def apply_overrides(self, overrides: Sequence[GradeOverride]) -> None:
        """Set each row's `overrides`, `comments`, `stale_overrides`, `min_scores` and `bonus`."""
        everyone = GradebookRow(EVERYONE, None, None)
        overrides_by_key = defaultdict(list)
        for override in overrides:
            target = override.find_target(self._assignment)
            points = override.parse_points(self._assignment, target or TOTAL)
            if normalize_id(override.student) == EVERYONE:
                if points is not None and target == TOTAL:
                    raise override.create_error("give everyone a question's points, or a bonus.")
                self._apply_override(everyone, override)
            elif override.points or override.comment:
                # The key has the points of a dropped question too, in case it is restored.
                value = parse_points(override.points) if override.points else override.comment
                key = format_override_key(override.student, target or override.question, value)
                overrides_by_key[key].append(override)
        self._apply_matches(
            [
                match
                for key, equal in overrides_by_key.items()
                for match in self._match_overrides(key, equal)
            ]
        )
        for row in self._rows:
            if row.is_scored:
                row.min_scores = everyone.overrides
                row.bonus += everyone.bonus
                for target, comments in everyone.comments.items():
                    row.comments[target] = comments + row.comments.get(target, [])

    def _apply_matches(self, matches: list[_Match]) -> None:
        """Apply each override that judged its row's submission, and record the others as stale."""
        deciding_scopes: dict[tuple[GradebookRow, str], _Scope] = {}
        for row, override, version, scope in sorted(matches, key=lambda match: match.scope):
            target = self._get_target(override)
            has_points = override.parse_points(self._assignment, target) is not None
            # A bonus, or a comment for a student who had no file, is about no one submission.
            is_for_any_file = target == BONUS or not (override.points or version)
            if row.graded and not (is_for_any_file or version == _get_version(row.graded, target)):
                if has_points:
                    row.stale_overrides[target] = override
            elif target not in row.overrides:
                deciding_scopes[row, target] = scope
                self._apply_override(row, override)
            elif not has_points or deciding_scopes[row, target] == scope != _Scope.SUPERSEDED_FILE:
                self._apply_override(row, override)

    def _get_target(self, override: GradeOverride) -> str:
        return override.find_target(self._assignment) or TOTAL

    def _match_overrides(self, key: str, overrides: list[GradeOverride]) -> list[_Match]:
        """Return the matches of `overrides`, which differ at most in their comments."""
        first, target = overrides[0], self._get_target(overrides[0])
        name = first.student if first.find_target(self._assignment) else first.question
        if graded := self._graded_by_file.get(name):
            rows = self.find_rows(name)
            scope = _Scope.GROUP if rows[1:] else _Scope.STUDENT
            scope = scope if rows[0].graded is graded else _Scope.SUPERSEDED_FILE
            version = _get_version(graded, target)
            return [_Match(row, override, version, scope) for row in rows for override in overrides]
        row = self._find_student_row(first, target)
        # Respelling the student does not make a row new. Repeating it does.
        main_key = format_override_key(row.student, *json.loads(key)[1:])
        known = self._history.versions.get(key) or self._history.versions.get(main_key, [])
        new_version = _get_version(self._find_shown_submission(row), target)
        new_versions = [new_version] * (len(overrides) - len(known))
        self.versions[key] = (known + new_versions)[-len(overrides) :]
        return [_Match(row, *pair) for pair in zip(overrides, self.versions[key], strict=True)]

    def _find_student_row(self, override: GradeOverride, target: str) -> GradebookRow:
        """Return the only row of the student whom `override` names, or raise ValueError."""
        rows = self.find_rows(override.student)
        rows = [row for row in rows if row.submission and row.submission.owner_override] or rows
        if not rows:
            raise override.create_error(_describe_unknown_student(override.student))
        if len(rows) > 1:
            files = " and ".join(row.file or row.student for row in rows[:2])
            raise override.create_error(
                f"student {override.student!r} has both {files}. Name the file that counts."
            )
        file = self._file_by_typed_id.get(normalize_id(override.student))
        if file and not rows[0].graded and target not in (TOTAL, BONUS):
            raise override.create_error(
                f"student {override.student!r} has no submission, but {file} contains their id. "
                "Name that file instead, or delete the row."
            )
        return rows[0]

    def _was_shown(self, graded: GradedSubmission) -> bool:
        return graded.first_run < self._history.run_number

    def _find_shown_submission(self, row: GradebookRow) -> GradedSubmission | None:
        """Return the submission that a new override of `row` judged: the last one reported."""
        if not row.submission or row.submission.owner_override or not self._has_earlier_files:
            return row.graded
        shown = (
            each.graded
            for each in row.all_submissions
            if self._was_shown(each.graded)
            and (each is row.submission or not each.graded.is_superseded)
        )
        return next(shown, None)

    def _apply_override(self, row: GradebookRow, override: GradeOverride) -> None:
        target = self._get_target(override)
        if override.comment:
            comments = row.comments.setdefault(TOTAL if target == BONUS else target, [])
            comments.append(override.comment)
        if (points := override.parse_points(self._assignment, target)) is None:
            return
        if target == BONUS:
            row.bonus += points
        elif row.overrides.setdefault(target, points) != points:
            raise override.create_error(
                f"another row sets {target} to {format_points(row.overrides[target])}. "
                "Delete one of the rows."
            )


def _collect_aliases(row: GradebookRow) -> set[str]:
    """Return the normalized name, file, roster ids and account fallback ids of `row`.

    If it is not on the roster, the ids in its notebooks replace the roster ids.
    """
    aliases = {row.name, row.file}
    aliases.update(each.account.fallback_student_id for each in row.all_submissions if each.account)
    if row.roster_student:
        aliases.update(row.roster_student.ids)
    else:
        aliases.update(each.graded.student for each in row.all_submissions)
    return {normalize_id(alias) for alias in aliases}
