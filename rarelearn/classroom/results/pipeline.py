"""The ``grade`` pipeline: grade a class's files, and update its results directory."""

import contextlib
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..._files import compute_sha256, write_atomically
from ..._progress import track_progress
from ..assignment.model import Assignment
from ..csv_tables import serialize_csv
from ..gradebook.history import SubmissionHistory
from ..gradebook.overrides import (
    OverrideTable,
    create_overrides_file,
    parse_points,
    read_overrides,
)
from ..gradebook.scoring import Gradebook
from ..grading import workers
from ..grading.discovery import SubmittedFile, open_submissions
from ..grading.sandbox.launch import CAN_FORK
from ..lms.registry import detect_lms
from ..lms.roster import Roster
from ..notebook.identity import normalize_title
from ..status import Status
from . import migration, pages, publish
from .edited_gradebook import check_edits_applied, find_gradebook_edits
from .feedback_files import write_feedback
from .override_state import build_gradebook, list_blank_overrides, report_inactive_overrides
from .store import DATABASE_FILE, Setting, Store, open_store
from .upload import build_upload

_MAX_LISTED_FILES = 20
_RESULT_NAMES = [
    publish.GRADEBOOK_FILE,
    publish.REPORT_FILE,
    publish.UPLOAD_FILE,
    publish.FEEDBACK_ZIP_FILE,
    publish.OVERRIDES_FILE,
    publish.FEEDBACK_DIRECTORY,
    publish.WRITTEN_DIRECTORY,
]


class GradingSummary(NamedTuple):
    """The whole class's gradebook, how many files this run read and scored, and its messages."""

    gradebook: Gradebook
    file_count: int
    scored_count: int
    messages: list[str]


def grade_class(
    assignment: Assignment,
    source: Path | None,
    output_directory: Path,
    *,
    roster: Roster | None = None,
    groups: Roster | None = None,
    column: str | None = None,
    solutions: bool | None = None,
    rerun: bool | None = None,
    accept_unsealed: bool | None = None,
    private_paths: Sequence[Path] = (),
    unconfined: bool = False,
    jobs: int | None = None,
    fork: bool = CAN_FORK,
) -> GradingSummary:
    """Add the files in `source` to the class in `output_directory`, and rewrite all its results.

    Each parameter from `roster` to `accept_unsealed` defaults to its value in the last run.

    Parameters
    ----------
    roster, groups, column : optional
        The class list, each student's group, and the name of the roster's column for these scores.
    solutions : bool, optional
        Whether the feedback pages show worked solutions.
    rerun : bool, optional
        Whether to run every notebook, and compare its answers with those that it recorded.
    accept_unsealed : bool, optional
        Whether notebooks from before the assignment was sealed count.
    private_paths : sequence of Path
        The instructor's files, which are neither graded nor readable by students' code.
    unconfined : bool
        Whether students' code runs without a sandbox.
    jobs : int, optional
        The number of files that are graded in parallel; by default, the number of cores.
    fork : bool
        If False, start a new interpreter for each notebook that is run, as on Windows and macOS.
    """
    if jobs is not None and jobs < 1:
        raise ValueError(f"--jobs must be 1 or more, not {jobs}.")
    result_paths = [output_directory / name for name in (DATABASE_FILE, publish.GRADEBOOK_FILE)]
    if not source and not any(path.is_file() for path in result_paths):
        raise ValueError(f"{output_directory} has no results yet, so SUBMISSIONS is required.")
    if rerun and not source:
        raise ValueError("--rerun requires SUBMISSIONS: a results directory stores no notebooks.")
    private_paths = [output_directory, *private_paths, *assignment.private_paths]
    skipped_paths = {*private_paths, *(output_directory / name for name in _RESULT_NAMES)}
    overrides_path = output_directory / publish.OVERRIDES_FILE
    with (
        open_submissions(source, skipped_paths) as files,
        publish.create_staging_directory(output_directory) as staging_directory,
        open_store(output_directory) as store,
    ):
        history = store.read_history()
        accepts_unsealed = bool(store.remember_setting(Setting.ACCEPTS_UNSEALED, accept_unsealed))
        task = workers.GradingTask.create(
            replace(assignment, accepts_unsealed=accepts_unsealed),
            [*private_paths, source or output_directory],
            unconfined,
            bool(store.remember_setting(Setting.RERUNS, rerun) and source),
            fork,
        )
        is_format_1 = store.run_number == 1 and migration.has_format_1_results(output_directory)
        assignment = _load_results(assignment, output_directory, store, history, is_format_1)
        read_overrides(overrides_path)  # so that a malformed file raises before any grading
        is_roster_remembered = bool(source and not roster and store.get(Setting.ROSTER))
        roster, groups, column = _remember_class(assignment, store, roster, groups, column)

        is_first_batch = not history.has_scores()
        scored_count, messages = _grade_files(task, files, jobs, store, history)
        if is_roster_remembered:
            messages.append("The roster is as you last passed it. For a newer one, use --roster.")
        if is_first_batch:
            assignment = _select_most_common_edition(task.assignment, history)
        store.set(Setting.QUESTION_IDS, list(assignment.points))

        overrides_digest = _compute_file_digest(overrides_path)
        table = read_overrides(overrides_path)
        edits = find_gradebook_edits(assignment, output_directory, store)
        if is_format_1 and not overrides_path.exists():  # its gradebook was the only place for them
            moved = [edit.override for edit in edits if not edit.is_implied]
            table = OverrideTable(tuple(o for o in moved if parse_points(o.points) is not None))
        gradebook = build_gradebook(assignment, store, history, roster, groups, table)
        check_edits_applied(gradebook, edits, output_directory)

        shows_solutions = bool(store.remember_setting(Setting.SHOWS_SOLUTIONS, solutions))
        messages += _write_outputs(gradebook, store, staging_directory, column, shows_solutions)
        messages += report_inactive_overrides(gradebook, store)
        messages += _commit_run(gradebook, store, history)
        if _compute_file_digest(overrides_path) != overrides_digest:
            messages.append(f"{overrides_path} was saved during this run. Grade again to apply it.")
        create_overrides_file(overrides_path, [*table.overrides, *list_blank_overrides(gradebook)])
        backups = publish.publish_results(
            staging_directory,
            output_directory,
            on_cleared=lambda: store.set(Setting.GRADEBOOK_TABLES, [gradebook.build_table()]),
        )
    messages += [f"An edited file was in the way, and is kept as {path}." for path in backups]
    return GradingSummary(gradebook, len(files), scored_count, messages)


def _compute_file_digest(path: Path) -> str:
    return compute_sha256(path.read_bytes()) if path.is_file() else ""


def _load_results(
    assignment: Assignment,
    directory: Path,
    store: Store,
    history: SubmissionHistory,
    is_format_1: bool,
) -> Assignment:
    """Import any format 1 results, and return the edition of `assignment` that the results have.

    Raise ValueError if they are another assignment's.
    """
    if is_format_1:
        rows = migration.import_format_1(directory, assignment, store, history)
        table = [list(rows[0]), *(list(row.values()) for row in rows)]
        store.set(Setting.GRADEBOOK_TABLES, [table])

    stored_title, stored_ids = store.get(Setting.TITLE), store.get(Setting.QUESTION_IDS)
    assignment = assignment.select_edition(stored_ids or [])
    is_same_title = stored_title == normalize_title(
        assignment.select_title(str(stored_title)).title
    )
    is_same_assignment = is_same_title and stored_ids == list(assignment.points)
    if not is_same_assignment and (is_format_1 or history.has_scores()):
        advice = "To drop a question, set its points to 0. " if is_same_title else ""
        raise ValueError(
            f"{directory} holds the results of another assignment: {stored_title!r}, with "
            f"{', '.join(stored_ids)}. Nothing was changed. {advice}For another assignment, choose "
            "another directory with -o."
        )
    store.set(Setting.TITLE, normalize_title(assignment.title))
    return assignment


def _select_most_common_edition(assignment: Assignment, history: SubmissionHistory) -> Assignment:
    """Return the edition of `assignment` that most submissions have, which names the columns."""
    editions = [graded.question_ids for graded in history.submissions if graded.score_fractions]
    return assignment.select_edition(statistics.mode(sorted(map(tuple, editions)) or [()]))


def _remember_class(
    assignment: Assignment,
    store: Store,
    roster: Roster | None,
    groups: Roster | None,
    column: str | None,
) -> tuple[Roster | None, Roster | None, str | None]:
    """Store and return the last three arguments, with the stored value for any that is None."""

    def remember_table(setting: Setting, table: Roster | None) -> Roster | None:
        stored = store.remember_setting(setting, table and table.to_dict())
        return Roster.from_dict(stored) if stored else None

    previous = remember_table(Setting.ROSTER, None)
    if roster and roster.id_column is None and previous and previous.id_column is not None:
        roster.id_column = roster.find_column(previous.columns[previous.id_column])
    roster = remember_table(Setting.ROSTER, roster)
    column = store.remember_setting(Setting.COLUMN_NAME, column)
    if groups and not roster:
        raise ValueError("--groups lists students of the roster, so it needs --roster.")
    if roster:  # raise for an invalid --column before any file is graded
        detect_lms(roster).find_grade_column(roster, assignment.title, column)
    return roster, remember_table(Setting.GROUPS, groups), column


def _grade_files(
    task: workers.GradingTask,
    files: list[SubmittedFile],
    jobs: int | None,
    store: Store,
    history: SubmissionHistory,
) -> tuple[int, list[str]]:
    """Grade `files` into `history` and `store`. Return how many have a score, and any messages."""
    assignment = task.assignment
    had_scores = history.has_scores()
    has_secret = bool(assignment.secret and assignment.secret.handed_out)
    missing_secret_error = ValueError(
        f"The handout was sealed, and its secret, {assignment.secret_path}, is missing. Nothing "
        "was changed. Copy that file from where `rarelearn assign` was run."
    )
    if files and store.get(Setting.IS_SEALED) and not (has_secret or assignment.accepts_unsealed):
        raise missing_secret_error

    failure_counts = Counter[Status]()
    messages: set[str] = set()
    with contextlib.closing(workers.grade_files(task, files, jobs)) as results:
        for graded, fragments in track_progress(results, "Grading", len(files)):
            if history.add(graded):
                store.save_submission(graded, fragments)
            elif graded.flags[-1].status is Status.ASSIGNMENT_MISMATCH:
                messages.add(f"Earlier scores are kept for some files. {graded.flags[-1].note}")
            if not graded.score_fractions:
                failure_counts[graded.flags[-1].status] += 1
    scored_count = len(files) - failure_counts.total()

    # If only a minority of the files need a secret, their students sealed those themselves.
    if failure_counts[Status.NO_SECRET] >= max(scored_count, 1):
        raise missing_secret_error
    if assignment.sealing_key:
        store.set(Setting.IS_SEALED, True)
    if had_scores and failure_counts[Status.OTHER_ASSIGNMENT] and not scored_count:
        raise ValueError(
            f"No submitted file is a notebook of {assignment.title!r}. Nothing was changed."
        )
    return scored_count, sorted(messages)[:_MAX_LISTED_FILES]


def _write_outputs(
    gradebook: Gradebook, store: Store, directory: Path, column: str | None, shows_solutions: bool
) -> list[str]:
    """Write every output to the staging `directory`, and return messages about the upload."""
    assignment = gradebook.assignment
    row_by_graded = {row.graded: row for row in gradebook.rows}  # one for all of a group
    texts_by_row = {
        row: fragments.written
        for graded, row in row_by_graded.items()
        if graded and graded.written_digests and (fragments := store.read_fragments(graded))
    }
    for i, name in enumerate(assignment.written):
        answers = [(row, texts[i]) for row, texts in texts_by_row.items()]
        page = pages.render_written_answers_page(gradebook, name, answers)
        write_atomically(directory / publish.WRITTEN_DIRECTORY / f"{name}.html", page)
    upload = build_upload(gradebook, column)
    if upload.rows:
        (directory / publish.UPLOAD_FILE).write_bytes(serialize_csv(upload.rows, for_excel=False))
    write_feedback(gradebook, store, directory, shows_solutions)
    (directory / publish.GRADEBOOK_FILE).write_bytes(serialize_csv(gradebook.build_table()))
    (directory / publish.REPORT_FILE).write_bytes(pages.render_class_report(gradebook))
    return upload.messages


def _commit_run(gradebook: Gradebook, store: Store, history: SubmissionHistory) -> list[str]:
    """Commit `store`, and return a message if this run superseded any scored files."""
    updated = history.update_superseded({row.graded for row in gradebook.rows})
    store.commit(updated, history.repaired_files)
    files = {each.file for each in updated if each.is_superseded and each.score_fractions}
    names = ", ".join(sorted(files - gradebook.ignored_files)[:_MAX_LISTED_FILES])
    return [f"Other work counts in place of {names}."] if names else []
