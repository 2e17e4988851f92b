"""Compute each student's score and status after applying ``marks.csv`` overrides."""

from ..assignment.model import Assignment
from ..csv_tables import Rows, format_points
from ..grading.graded_submission import GradedSubmission
from ..lms.roster import Roster
from ..notebook.identity import normalize_id
from ..status import Flag, Outcome, OverrideLevel, Status
from .attribution import AttributedSubmission, attribute_submissions, find_student_by_id
from .override_matching import OverrideHistory, OverrideMatcher, match_file_overrides
from .overrides import (
    IGNORE,
    STUDENT_PLACEHOLDER,
    TOTAL,
    GradeOverride,
    OverrideTable,
    is_reserved_student,
)
from .roster_index import RosterIndex
from .rows import GradebookRow

GRADEBOOK_COLUMNS = ["student", "file", "status", "score", "max_score", "note"]
_MAX_LISTED_FILES = 5


class Gradebook:
    """A row for each student, in roster order, and then a row for each other file.

    Attributes
    ----------
    assignment : Assignment
    override_table : OverrideTable
    roster_index : RosterIndex or None
    rows : list of GradebookRow
    ignored_files : set of str
        The files that ``marks.csv`` says to ignore, which are in no row.
    matcher : OverrideMatcher
    override_history : OverrideHistory
        What the next run needs to know about `override_table`.
    """

    def __init__(
        self,
        assignment: Assignment,
        submissions: list[GradedSubmission],
        roster: Roster | None,
        override_table: OverrideTable,
        history: OverrideHistory | None = None,
        groups: Roster | None = None,
    ) -> None:
        self.assignment, self.override_table = assignment, override_table
        history = history or OverrideHistory()
        submitted_ids = {normalize_id(graded.student) for graded in submissions} - {""}
        self.roster_index = RosterIndex(roster, submitted_ids, groups) if roster else None
        owner_overrides, self.ignored_files = match_file_overrides(
            assignment, override_table.overrides, submissions, self.roster_index, history
        )
        submissions = [graded for graded in submissions if graded.file not in self.ignored_files]
        self.rows = [
            GradebookRow(each.student, each.roster_student, each.submission)
            for each in attribute_submissions(submissions, self.roster_index, owner_overrides)
        ]
        self.matcher = OverrideMatcher(assignment, self.rows, history)
        self.matcher.apply_overrides(
            [
                override
                for override in override_table.overrides
                if normalize_id(override.student) != IGNORE
                and override.student not in self.ignored_files
            ]
        )
        first_runs = {file: override.first_run for file, override in owner_overrides.items()}
        self.override_history = OverrideHistory(
            history.run_number, first_runs, self.matcher.versions
        )
        resolved = {row.submission for row in self.rows if self._is_resolved(row)}
        for row in self.rows:
            self._compute_scores(row)
            self._apply_flags(row, self._collect_flags(row, resolved))
            if row.outcome is Outcome.NEEDS_REVIEW:
                row.settling_overrides = self._build_settling_overrides(row)

    def select_rows(self, outcome: Outcome) -> list[GradebookRow]:
        """Return the rows that have `outcome`."""
        return [row for row in self.rows if row.outcome is outcome]

    def list_final_scores(self) -> list[float]:
        """Return the totals that can be uploaded, of which a student has at most one."""
        return [row.total for row in self.rows if row.is_uploadable and row.total is not None]

    def _has_known_owner(self, row: GradebookRow) -> bool:
        """Return whether the upload has a student to give the score of `row` to."""
        return bool(row.roster_student if self.roster_index else row.student)

    def _is_resolved(self, row: GradebookRow) -> bool:
        """Return whether ``marks.csv`` names the row's file, or sets its student's whole score."""
        if row.submission and row.submission.owner_override:
            return True
        if row.submission and row.submission.has_duplicate_from_owner():
            return False
        covers_all_questions = self.assignment.points.keys() <= row.overrides.keys()
        return TOTAL in row.overrides or (covers_all_questions and bool(self.assignment.exercises))

    def _get_override_level(self, row: GradebookRow) -> OverrideLevel:
        if self._is_resolved(row) and self._has_known_owner(row):
            return OverrideLevel.TOTAL if TOTAL in row.overrides else OverrideLevel.SUBMISSION
        has_override = row.overrides.keys() - self.assignment.written.keys()
        return OverrideLevel.QUESTION if has_override else OverrideLevel.NONE

    def _collect_flags(
        self, row: GradebookRow, resolved: set[AttributedSubmission | None]
    ) -> list[Flag]:
        if not row.submission:
            note = "No readable notebook is theirs." if row.student else "The roster gives no id."
            if row.scores and not self._is_resolved(row):
                note += " Some questions have points in marks.csv: give a total, or delete those."
            return [Flag(Status.MISSING, note)]
        flags = list(row.submission.flags)
        if row.is_scored and row.submission.graded.bank_digest != self.assignment.bank_digest:
            flags.append(Flag(Status.OLD_KEYS, "A key has been changed since it was marked."))
        for target, override in row.stale_overrides.items():
            if target not in row.overrides and target not in self.assignment.written:
                quoted_row = override.format_quoted_row()
                note = f"The override {quoted_row} was not for this file, and is not applied."
                flags.append(Flag(Status.DUPLICATE, note))
        return flags + row.submission.flag_duplicates(resolved)

    def _compute_scores(self, row: GradebookRow) -> None:
        """Set `scores`, `pending_questions` and `total` from the submission and the overrides."""
        points = self.assignment.points
        if (graded := row.graded) and row.is_scored:
            row.scores = self.assignment.compute_scores(graded.score_fractions, graded.part_results)
            for name in graded.written_digests:
                if row.min_scores.get(name, 0) >= points[name]:  # no mark could change it
                    row.scores[name] = points[name]
                elif not row.overrides.keys() & {name, TOTAL}:
                    row.pending_questions.append(name)
        row.scores |= {id: row.overrides[id] for id in points if id in row.overrides}
        row.scores = {id: max(score, row.min_scores.get(id, 0)) for id, score in row.scores.items()}
        if TOTAL in row.overrides:
            row.total, row.bonus = row.overrides[TOTAL], 0
        elif row.scores:
            row.total = sum(row.scores.values()) + row.bonus

    def _apply_flags(self, row: GradebookRow, flags: list[Flag]) -> None:
        """Set `status`, `note` and `is_uploadable`, or withhold the score, by status policy."""
        level = self._get_override_level(row)
        statuses = [flag.status for flag in flags if not flag.status.is_cleared_by(level)]
        notes = [flag.note for flag in flags]
        if row.total is not None and any(status.policy.withholds_score for status in statuses):
            qualifier = " before its written answers" if row.pending_questions else ""
            notes.append(f"Once settled, it earns {format_points(row.total)}{qualifier}.")
            row.scores = {}
            row.total = None
        if row.pending_questions:
            statuses.append(Status.PENDING)
            notes.append(f"To mark: {', '.join(row.pending_questions)}.")
            row.total = None  # incomplete without the written answers
        blocking = [status for status in statuses if status.policy.blocks_upload]
        row.status = [*blocking, *statuses, Status.GRADED][0]
        row.note = " ".join(filter(None, notes + self._list_extra_notes(row)))
        row.is_uploadable = not blocking and row.total is not None

    def _list_extra_notes(self, row: GradebookRow) -> list[str]:
        """Return the sentences of the row's note that do not come from a flag."""
        notes = []
        if submission := row.submission:
            graded = submission.graded
            if (
                row.is_scored
                and row.roster_student
                and normalize_id(graded.student) not in row.roster_student.ids
                and not submission.has_flag(Status.CHANGED_ID)  # whose note gives the id already
            ):
                notes.append(f"It is marked on the numbers of {graded.student!r}.")
            notes.append(graded.note)
            if files := sorted({each.graded.file for each in submission.superseded} - {row.file}):
                ellipsis = ", …" if len(files) > _MAX_LISTED_FILES else ""
                notes.append(f"Not counted: {', '.join(files[:_MAX_LISTED_FILES])}{ellipsis}.")
        if self._get_override_level(row) > OverrideLevel.NONE:
            notes.append("Set in marks.csv.")
        if row.bonus and row.total is not None:
            notes.append(f"The score includes a bonus of {format_points(row.bonus)}.")
        return notes

    def _build_settling_overrides(self, row: GradebookRow) -> list[GradeOverride]:
        """Return rows of ``marks.csv`` that accept the score of `row`, or ignore its files."""
        if row.status is Status.OLD_KEYS:
            return []  # it must be graded again
        if not row.graded:
            return [GradeOverride(row.student, TOTAL, _format_score(row.total))]
        if not row.is_scored:
            return [GradeOverride(IGNORE, each.graded.file) for each in row.all_submissions]
        student = row.student
        if self.roster_index and not row.roster_student:
            # The typed id's holder is suggested only if the file would displace none of theirs.
            holder = find_student_by_id(self.roster_index, row.graded.student)
            is_free = holder and not any(each.graded for each in self.matcher.find_rows(holder.id))
            student = holder.id if holder and is_free else ""
        return [
            GradeOverride(
                STUDENT_PLACEHOLDER if is_reserved_student(student) else student, row.file
            )
        ]

    def build_table(self) -> Rows:
        """Return the header and rows of ``gradebook.csv``."""
        roster_columns = {}
        if self.roster_index:
            roster_columns = dict(enumerate(self.roster_index.roster.columns))
            if roster_columns[self.roster_index.id_column] == "student":
                del roster_columns[self.roster_index.id_column]
        grade_headers = [*GRADEBOOK_COLUMNS, *self.assignment.points]
        roster_headers = [
            f"{name} (roster)" if name in grade_headers else name
            for name in roster_columns.values()
        ]
        table = [roster_headers + grade_headers]
        for row in self.rows:
            roster_cells = [
                row.roster_student.cells[i] if row.roster_student else "" for i in roster_columns
            ]
            grade_cells = [
                row.student,
                row.file,
                row.status,
                _format_score(row.total),
                format_points(self.assignment.max_score),
                row.note,
                *(_format_score(row.scores.get(id)) for id in self.assignment.points),
            ]
            table.append(roster_cells + grade_cells)
        return table


def _format_score(score: float | None) -> str:
    return "" if score is None else format_points(score)
