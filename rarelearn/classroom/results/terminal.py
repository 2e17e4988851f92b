"""The summary that ``grade`` prints."""

import statistics
from pathlib import Path

from ..._text import format_count
from ..gradebook.scoring import Gradebook
from ..status import Outcome, Status
from .pipeline import GradingSummary
from .publish import (
    FEEDBACK_DIRECTORY,
    FEEDBACK_ZIP_FILE,
    GRADEBOOK_FILE,
    OVERRIDES_FILE,
    REPORT_FILE,
    UPLOAD_FILE,
    WRITTEN_DIRECTORY,
)

_MAX_LISTED_ROWS = 8
# For these, adding each row's line is often not the best remedy.
_ADVISED_STATUSES = (Status.DUPLICATE, Status.OLD_KEYS, Status.NOT_RUN, Status.NO_ID)


def format_summary(summary: GradingSummary, output_directory: Path) -> list[str]:
    """Return lines with the counts and mean, the rows of each outcome, and the files written."""
    gradebook, file_count, scored_count, messages = summary
    totals = gradebook.list_final_scores()
    counts = []
    if file_count:
        counts.append(f"Marked {scored_count:,} of {format_count(file_count, 'file')}")
    class_scored_count = sum(row.is_scored for row in gradebook.rows)
    if not (file_count and len(totals) == scored_count == class_scored_count):
        counts.append(f"The class has {format_count(len(totals), 'final score')}")
    max_score = gradebook.assignment.max_score
    mean = f": mean {statistics.fmean(totals):.2f} of {max_score:g}" if totals else ""
    lines = [f"{'. '.join(counts)}{mean}."]
    if roster_index := gradebook.roster_index:
        column = roster_index.roster.columns[roster_index.id_column]
        lines.append(f"Ids were matched to the roster's column {column!r}.")
    for outcome in Outcome:
        lines += _format_outcome(gradebook, outcome)
    names = [GRADEBOOK_FILE, REPORT_FILE, UPLOAD_FILE, FEEDBACK_ZIP_FILE]
    files = ", ".join(name for name in names if (output_directory / name).exists())
    return [*lines, *messages, f"Wrote {files} and {FEEDBACK_DIRECTORY}/ in {output_directory}."]


def _format_outcome(gradebook: Gradebook, outcome: Outcome) -> list[str]:
    """Return the lines for the rows that have `outcome`, if there are any."""
    if not (rows := gradebook.select_rows(outcome)):
        return []
    label = f"  {outcome} ({len(rows):,})"
    if outcome is Outcome.GRADED:
        noted_count = sum(bool(row.note) for row in rows)
        return [f"{label}: {noted_count:,} with a note" if noted_count else label]
    if outcome is Outcome.TO_MARK:
        return [f"{label}: read {WRITTEN_DIRECTORY}/, fill in {OVERRIDES_FILE}, and grade again."]
    if outcome is Outcome.NEEDS_REVIEW:
        heading = f"{label}: to settle a row, add the line under it to {OVERRIDES_FILE}."
        return [heading, *_format_rows_to_review(gradebook)]
    students = ", ".join(row.student or row.name for row in rows[:_MAX_LISTED_ROWS])
    return [f"{label}: {students}{', ...' if rows[_MAX_LISTED_ROWS:] else ''}"]


def _format_rows_to_review(gradebook: Gradebook) -> list[str]:
    """Return the reason and the settling lines of the first few files, and any general advice."""
    # The members of a group share one file.
    row_by_name = {r.file or r.student: r for r in gradebook.select_rows(Outcome.NEEDS_REVIEW)}
    rows = list(row_by_name.values())
    lines = []
    for row in rows[:_MAX_LISTED_ROWS]:
        score = "" if row.total is None else f" ({format_count(round(row.total, 2), 'point')})"
        lines.append(f"    {row.file or row.student}{score}: {row.note}")
        lines += [
            f"      {gradebook.override_table.format_line(override)}"
            for override in row.settling_overrides
        ]
    if rows[_MAX_LISTED_ROWS:]:
        lines.append(f"    {REPORT_FILE} has the other {len(rows) - _MAX_LISTED_ROWS:,}.")
    statuses = [row.status for row in rows]
    if statuses.count(Status.SEAL_INVALID) > max(len(gradebook.list_final_scores()), 1):
        lines.append(f"Is {gradebook.assignment.secret_path} the secret that sealed the handout?")
    return lines + [status.policy.advice for status in _ADVISED_STATUSES if status in statuses]
