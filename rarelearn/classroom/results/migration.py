"""Open the results directories of earlier formats.

Format 1 has a gradebook and feedback pages but no database. Format 2 has the database.
"""

import html
import re
from pathlib import Path

from ..._files import read_manifest
from ..assignment.model import Assignment
from ..gradebook.history import SubmissionHistory
from ..gradebook.override_matching import format_override_key
from ..gradebook.score_edits import Cells, read_gradebook
from ..gradebook.scoring import GRADEBOOK_COLUMNS
from ..grading.graded_submission import FeedbackFragments, GradedSubmission
from ..lms.registry import drop_non_student_rows
from ..lms.roster import Roster
from ..notebook.identity import normalize_title
from ..status import Flag, Status
from . import publish
from .publish import FEEDBACK_DIRECTORY, GRADEBOOK_FILE, REPORT_FILE
from .store import DATABASE_FILE, Setting, Store

# These describe what format 1 wrote, so they do not follow `POLICIES` or the current templates.
_SCORED_STATUSES = (Status.GRADED, Status.DUPLICATE, Status.UNKNOWN)
_SOURCE_FILE = re.compile(r'<p class="quiet">From (.*?)</p>', re.DOTALL)
_QUESTION_HEADING = re.compile(r"<h2>\d+\. [^<]*<span>([\d.]+) of ([\d.]+)</span></h2>")
_PART_VERDICT = re.compile(
    r'<div class="box (\w+)">\n<p><code>.*?<strong>(.*?)</strong>', re.DOTALL
)
_ATTRIBUTION_NOTE = re.compile(r"The same id is in .*?\.( |$)|This id is not on the roster\. ?")


def read_override_versions(store: Store) -> dict[str, list[str]]:
    """Return the stored `OverrideHistory.versions`.

    Format 2 has them only for written answers: by ``student/question``, the points and the digest
    of the text that they were for. Its other overrides belong to the submissions that count.
    """
    if (versions := store.get(Setting.OVERRIDE_VERSIONS)) is not None:
        return dict(versions)
    versions = {}
    for key, (points, digest, _) in (store.get(Setting.FORMAT_2_WRITTEN_REVIEWS) or {}).items():
        student, _, question = key.rpartition("/")
        versions[format_override_key(student, question, points)] = [digest]
    return dict(versions)


def has_format_1_results(directory: Path) -> bool:
    """Return whether a `directory` with no database has results.

    Raise ValueError if they are of a later format, as after a copy that omits hidden files.
    """
    gradebook_path = directory / GRADEBOOK_FILE
    manifest = read_manifest(directory / publish.MANIFEST_FILE)
    if not (gradebook_path.is_file() and (manifest or b"max_score" in gradebook_path.read_bytes())):
        return False
    names = manifest.keys() or {path.name for path in directory.iterdir()}
    if names & {publish.FEEDBACK_ZIP_FILE, publish.UPLOAD_FILE, publish.OVERRIDES_FILE}:
        raise ValueError(
            f"{directory / DATABASE_FILE} is missing. Nothing was changed. Copy the directory "
            "again with its hidden files, or grade the submissions into a new directory that has "
            f"a copy of {publish.OVERRIDES_FILE}."
        )
    return True


def import_format_1(
    directory: Path, assignment: Assignment, store: Store, history: SubmissionHistory
) -> list[Cells]:
    """Add the gradebook's submissions and roster to `history` and `store`.

    Return the gradebook's rows as they were before any edit, which the feedback pages show.
    """
    gradebook_path = directory / GRADEBOOK_FILE
    rows = read_gradebook(gradebook_path)
    columns = list(rows[0]) if rows else []
    if missing_columns := [column for column in GRADEBOOK_COLUMNS if column not in columns]:
        raise ValueError(
            f"{gradebook_path} lacks the columns {', '.join(missing_columns)}. "
            "Restore the file, or move it away."
        )
    question_ids = columns[columns.index("note") + 1 :][: len(assignment.points)]
    store.set(Setting.TITLE, normalize_title(_read_title(directory) or assignment.title))
    store.set(Setting.QUESTION_IDS, question_ids)
    assignment = assignment.select_edition(question_ids)
    if question_ids != list(assignment.points):
        return rows

    page_paths = _find_feedback_pages(directory)
    for row in rows:
        if row["file"] in page_paths:
            row["status"] = Status.GRADED
        if not row["file"] or row["status"] not in _SCORED_STATUSES:
            row.update(dict.fromkeys(["score", *question_ids], ""))  # any score here is an edit
        if row["file"]:
            graded, fragments = _recover_submission(row, assignment, page_paths.get(row["file"]))
            graded.is_migrated = True
            if history.add(graded):
                store.save_submission(graded, fragments)
    if roster := _recover_roster(rows, columns[: columns.index("student")]):
        store.set(Setting.ROSTER, roster.to_dict())
    return rows


def _read_title(directory: Path) -> str | None:
    """Return the assignment's title in the class report, if there is one."""
    path = directory / REPORT_FILE
    report = path.read_text("utf-8", "replace") if path.is_file() else ""
    match = re.search(r"<title>(.*): class report</title>", report)
    return html.unescape(match[1]) if match else None


def _find_feedback_pages(directory: Path) -> dict[str, Path]:
    """Return each submitted file's page. A generated page takes precedence over an edited copy."""
    paths = directory.glob(f"{FEEDBACK_DIRECTORY}/*.html")
    path_by_file = {}
    for path in sorted(paths, key=lambda path: ".edited-" not in path.name):
        if match := _SOURCE_FILE.search(path.read_text("utf-8", "replace")):
            path_by_file[html.unescape(match[1])] = path
    return path_by_file


def _recover_submission(
    row: Cells, assignment: Assignment, page_path: Path | None
) -> tuple[GradedSubmission, FeedbackFragments | None]:
    """Return the submission and feedback of `row`, and reset its scores to those on its page."""
    file, student = row["file"], row["student"]
    note = _ATTRIBUTION_NOTE.sub("", row["note"])
    if row["status"] not in _SCORED_STATUSES:
        return GradedSubmission(file, student, flags=[Flag(Status(row["status"]), note)]), None
    graded = GradedSubmission(file, student, note=note)
    page = page_path.read_text("utf-8", "replace").partition("</main>")[0] if page_path else ""
    preamble, *groups = _QUESTION_HEADING.split(page)  # score, maximum and body, per question
    if len(groups) != 3 * len(assignment.points):  # without a page, the row is the only source
        scores = {id: float(row[id].replace(",", ".") or 0) for id in assignment.points}
        graded.score_fractions = [scores[id] / (assignment.points[id] or 1) for id in scores]
        row["score"] = str(sum(scores.values()))
        return graded, None

    bodies = groups[2::3]
    for id, max_points, body in zip(assignment.points, groups[1::3], bodies, strict=True):
        verdicts = _PART_VERDICT.findall(body) or [("blank", "")]
        graded.part_results.append(
            [
                [status, html.unescape(label[len("✗ ") :]) if status == "mistake" else None]
                for status, label in verdicts
            ]
        )
        correct_count = sum(status == "correct" for status, _ in verdicts)
        graded.score_fractions.append(correct_count / len(verdicts))
        row[id] = str(float(max_points) * graded.score_fractions[-1])
    row["score"] = str(sum(float(row[id]) for id in assignment.points))
    if match := re.search(r'<p class="lead">Student (.*?):\n', preamble):
        graded.student = html.unescape(match[1])
    return graded, FeedbackFragments(_SOURCE_FILE.split(preamble)[-1], bodies, [""] * len(bodies))


def _recover_roster(rows: list[Cells], roster_columns: list[str]) -> Roster | None:
    """Return the roster in a gradebook's `rows`, or None if it was graded without one."""
    if roster_columns:
        unique_rows = dict.fromkeys(tuple(row[name] for name in roster_columns) for row in rows)
        columns = [name.removesuffix(" (roster)") for name in roster_columns]
        return drop_non_student_rows(Roster(columns, [list(r) for r in unique_rows if any(r)]))
    if any(row["status"] in (Status.MISSING, Status.UNKNOWN) for row in rows):
        # The roster's only column was called "student", which the gradebook does not repeat.
        ids = [row["student"] for row in rows if row["status"] != Status.UNKNOWN]
        return Roster(["student"], [[id] for id in ids if id])
    return None
