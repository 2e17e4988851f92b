"""The database of a results directory: every graded submission, and the settings between runs.

It is one SQLite file, so a run is one transaction, and a large class's feedback stays on disk.
"""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Any

from ..gradebook.history import RepairedFile, SubmissionHistory
from ..grading.graded_submission import FeedbackFragments, GradedSubmission

DATABASE_FILE = ".rarelearn-class.db"
RESULTS_FORMAT = 3


class Setting(StrEnum):
    """A key of the ``settings`` table. The values are part of the results format."""

    FORMAT = "format"  # the `RESULTS_FORMAT` of the last run
    RUN_COUNT = "runs"
    TITLE = "title"  # the assignment's normalized title
    QUESTION_IDS = "questions"
    IS_SEALED = "sealed"  # whether any run has had the sealing key
    ROSTER = "roster"  # see `Roster.to_dict`
    GROUPS = "groups"  # the table of --groups, stored as the roster is
    COLUMN_NAME = "column"  # the value of --column
    SHOWS_SOLUTIONS = "solutions"
    ACCEPTS_UNSEALED = "unsealed"
    RERUNS = "rerun"
    OWNER_OVERRIDE_RUNS = "claims"  # by file, the first run in which marks.csv named it
    OVERRIDES = "marks"  # the rows of marks.csv that had points, in the last run
    OVERRIDE_VERSIONS = "judged"  # see `OverrideHistory.versions`
    FORMAT_2_WRITTEN_REVIEWS = "read"  # see `migration.read_override_versions`
    REPAIRED_FILES = "mended"  # a list of `RepairedFile`
    GRADEBOOK_TABLES = "gradebooks"  # a list, which ends with the table in gradebook.csv


class Store:
    """An open transaction on the database, for run `run_number`. Create it with `open_store`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")  # also while the outputs are replaced
        self._db.execute("BEGIN IMMEDIATE")
        self._db.execute("CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value)")
        self._db.execute("CREATE TABLE IF NOT EXISTS works (file TEXT PRIMARY KEY, work, detail)")
        if (stored_format := self.get(Setting.FORMAT) or RESULTS_FORMAT) > RESULTS_FORMAT:
            raise ValueError(
                f"The results directory has format {stored_format}, but this rarelearn reads up to "
                f"format {RESULTS_FORMAT}. Upgrade rarelearn to add to it."
            )
        self.run_number = 1 + (self.get(Setting.RUN_COUNT) or 0)

    def get(self, setting: Setting) -> Any:
        """Return the JSON value of `setting`, or None if it is not stored."""
        row = self._db.execute("SELECT value FROM settings WHERE name = ?", [setting]).fetchone()
        return json.loads(row[0]) if row else None

    def set(self, setting: Setting, value: Any) -> None:
        """Store `value` as the JSON value of `setting`."""
        self._db.execute("REPLACE INTO settings VALUES (?, ?)", [setting, json.dumps(value)])

    def remember_setting(self, setting: Setting, value: Any) -> Any:
        """Store and return `value`, or return the stored one if `value` is None."""
        if value is not None:
            self.set(setting, value)
        return self.get(setting)

    def read_history(self) -> SubmissionHistory:
        """Return the stored submissions, without their feedback."""
        rows = self._db.execute("SELECT work FROM works")
        return SubmissionHistory(
            [GradedSubmission.from_json(text) for [text] in rows],
            [RepairedFile(*pair) for pair in self.get(Setting.REPAIRED_FILES) or []],
            self.run_number,
        )

    def save_submission(
        self, graded: GradedSubmission, fragments: FeedbackFragments | None
    ) -> None:
        """Store `graded` and its feedback, replacing any submission with the same file name."""
        self._db.execute(
            "REPLACE INTO works VALUES (?, ?, ?)",
            [ascii(graded.file), graded.to_json(), json.dumps(fragments)],
        )

    def read_fragments(self, graded: GradedSubmission) -> FeedbackFragments | None:
        """Return the stored feedback of `graded`, or None if it has none."""
        cursor = self._db.execute("SELECT detail FROM works WHERE file = ?", [ascii(graded.file)])
        values = json.loads(cursor.fetchone()[0])
        return FeedbackFragments(*values) if values else None

    def commit(self, updated: list[GradedSubmission], repaired_files: list[RepairedFile]) -> None:
        """Store the `updated` submissions and the `repaired_files`, and commit the run."""
        self._db.executemany(
            "UPDATE works SET work = ? WHERE file = ?",
            [(graded.to_json(), ascii(graded.file)) for graded in updated],
        )
        self.set(Setting.FORMAT, RESULTS_FORMAT)
        self.set(Setting.RUN_COUNT, self.run_number)
        self.set(Setting.REPAIRED_FILES, repaired_files)
        self._db.execute("COMMIT")


@contextlib.contextmanager
def open_store(directory: Path) -> Iterator[Store]:
    """Yield the store of a results `directory`. Changes that are not committed are rolled back."""
    path = directory / DATABASE_FILE
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as db:
            yield Store(db)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise OSError(
                f"Another run is grading into {directory}. Wait for it to finish."
            ) from None
        raise OSError(f"The database {path} failed: {error}. No result has changed.") from None
    finally:
        if path.is_file() and path.stat().st_size == 0:  # nothing was ever committed
            path.unlink()
