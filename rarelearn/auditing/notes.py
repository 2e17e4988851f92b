"""The notes that each stage returns, and how they become a report's changes and warnings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .._text import format_count
from .formatting import format_values


@dataclass(frozen=True)
class Note:
    """A message for `Report.changes`, for `Report.warnings`, or one for each.

    If `column` is set, the messages are templates with ``{columns}`` and optionally ``{cells}``.
    Notes with the same template are merged into one message that lists their columns and sums
    their `cell_count`. An `exclusion_reason` puts `column` in `Audit.set_aside`. A `caveat` is a
    sentence that begins the verdict.
    """

    change: str = ""
    warning: str = ""
    column: str | None = None
    cell_count: int = 0
    exclusion_reason: str | None = None
    caveat: str = ""


def create_change_note(
    change: str,
    advice: str = "",
    column: str | None = None,
    cell_count: int = 0,
    exclusion_reason: str | None = None,
) -> Note:
    """Return a note on a change to the table. With `advice`, it is also a warning."""
    warning = f"{change} {advice}" if advice else ""
    return Note(change, warning, column, cell_count, exclusion_reason)


def create_exclusion_note(column: str, reason: str, advice: str = "") -> Note:
    """Return a note that `column` is not a predictor. With `advice`, it is also a warning."""
    return create_change_note(
        f"Set {{columns}} aside: {reason}.", advice, column, exclusion_reason=reason
    )


def collect_exclusions(notes: Sequence[Note]) -> dict[str, str]:
    """Return the reason for each excluded column."""
    return {
        note.column: note.exclusion_reason
        for note in notes
        if note.column is not None and note.exclusion_reason is not None
    }


def collect_messages(notes: Sequence[Note], kind: Literal["change", "warning"]) -> list[str]:
    """Return the messages of one `kind`. A merged message takes the position of its first note."""
    notes_by_key: dict[int | str, list[Note]] = {}
    for index, note in enumerate(notes):
        if message := getattr(note, kind):
            notes_by_key.setdefault(index if note.column is None else message, []).append(note)
    return [_fill_template(getattr(merged[0], kind), merged) for merged in notes_by_key.values()]


def _fill_template(template: str, notes: list[Note]) -> str:
    if notes[0].column is None:
        return template
    columns = dict.fromkeys(note.column for note in notes)
    cell_count = sum(note.cell_count for note in notes)
    prefix = "each of " if len(columns) > 1 and not cell_count else ""
    # Not str.format: a template can quote a column name or a cell that contains braces.
    message = template.replace("{cells}", format_count(cell_count, "cell"))
    return message.replace("{columns}", prefix + format_values(columns, 30))
