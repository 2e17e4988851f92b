"""Write each student's feedback page, and the zip archive that returns them through the LMS."""

import copy
import re
import zipfile
from collections import Counter
from pathlib import Path

from ..._progress import track_progress
from ..gradebook.scoring import Gradebook
from ..notebook.identity import compute_short_digest, normalize_id
from . import pages, publish
from .feedback_formats import add_zip_member, convert_page
from .store import Store
from .upload import assign_feedback_file_names


def _get_page_stem(student: str) -> str:
    """Return a file name for `student` that is valid and distinct on every file system."""
    stem = student.lower().replace(" ", "")
    if re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9][a-z0-9_.@-]*", stem):
        return stem
    return f"{re.sub('[^a-z0-9]+', '_', stem)[:40]}+{compute_short_digest(normalize_id(student))}"


def write_feedback(
    gradebook: Gradebook, store: Store, staging_directory: Path, show_solutions: bool
) -> None:
    """Write each scored row's feedback page, and add the final ones to ``feedback.zip``."""
    rows = [row for row in gradebook.rows if row.total is not None or row.is_scored]
    stem_counts = Counter(_get_page_stem(row.student) for row in rows)
    used_counts = Counter[str]()
    lms_names = assign_feedback_file_names(gradebook)
    written_names = set()
    with zipfile.ZipFile(staging_directory / publish.FEEDBACK_ZIP_FILE, "w") as archive:
        for row in track_progress(rows, "Writing"):
            stem = _get_page_stem(row.student)
            used_counts[stem] += 1
            suffix = f"~{used_counts[stem]}" if stem_counts[stem] > 1 else ""
            row.page_name = f"{stem}{suffix}.html"
            fragments = store.read_fragments(row.graded) if row.graded else None
            page = pages.render_feedback_page(gradebook.assignment, row, fragments, show_solutions)
            (staging_directory / publish.FEEDBACK_DIRECTORY / row.page_name).write_bytes(page)
            # The default name has no underscores, so that no LMS can parse an account in it.
            name = lms_names.get(row) or row.page_name.replace("_", "-")
            if not row.is_uploadable or (lms_names.get(row) and name in written_names):
                continue
            if lms_names.get(row) and row.roster_student and row.roster_student.group:
                group_row = copy.copy(row)  # the whole group may see it, so it names no member
                group_row.student = row.roster_student.group
                page = pages.render_feedback_page(
                    gradebook.assignment, group_row, fragments, show_solutions
                )
            written_names.add(name)
            add_zip_member(archive, name, convert_page(page, name))
