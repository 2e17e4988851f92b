"""Stop a run that would overwrite scores that were typed into ``gradebook.csv``."""

from pathlib import Path

from ..._files import is_unedited, read_manifest
from ..assignment.model import Assignment
from ..gradebook.override_matching import format_override_key
from ..gradebook.overrides import GradeOverride, parse_points
from ..gradebook.score_edits import ScoreEdit, find_score_edits, is_edit_applied, read_gradebook
from ..gradebook.scoring import Gradebook
from . import publish
from .store import Setting, Store


def find_gradebook_edits(assignment: Assignment, directory: Path, store: Store) -> list[ScoreEdit]:
    """Return an edit for each score that was changed since ``gradebook.csv`` was written."""
    path = directory / publish.GRADEBOOK_FILE
    tables = store.get(Setting.GRADEBOOK_TABLES)
    manifest = read_manifest(directory / publish.MANIFEST_FILE)
    if not (tables and path.is_file()) or is_unedited(path, manifest.get(path.name)):
        return []
    header, *rows = tables[-1]
    written_rows = [dict(zip(header, row, strict=True)) for row in rows]
    return find_score_edits(assignment, written_rows, read_gradebook(path))


def check_edits_applied(gradebook: Gradebook, edits: list[ScoreEdit], directory: Path) -> None:
    """Raise ValueError if ``marks.csv`` lacks any of `edits`. Its notes are the lines to add."""
    if unapplied := [edit for edit in edits if not is_edit_applied(gradebook, edit.override)]:
        error = ValueError(
            f"{directory / publish.GRADEBOOK_FILE} is an output, but scores in it were edited. "
            "Nothing was changed. If that was a mistake, or an older copy was saved over it, "
            f"delete that file. Otherwise add these lines to {directory / publish.OVERRIDES_FILE}, "
            "in place of any for the same student and question:"
        )
        for edit in [edit for edit in unapplied if not edit.is_implied] or unapplied:
            error.add_note(
                gradebook.override_table.format_line(
                    _name_file_if_repeated(gradebook, edit.override)
                )
            )
        raise error


def _name_file_if_repeated(gradebook: Gradebook, override: GradeOverride) -> GradeOverride:
    """Return `override`, naming its file if the same row has judged an earlier submission."""
    key = format_override_key(override.student, override.question, parse_points(override.points))
    match gradebook.matcher.find_rows(override.student):
        case [row] if (
            key in gradebook.matcher.versions and row.submission and not row.submission.group
        ):
            return override._replace(student=row.file)
    return override
