"""Track a class's files across runs of ``grade``: which are new, regraded or superseded."""

import itertools
import re
from collections.abc import Collection
from typing import NamedTuple

from ..grading.graded_submission import GradedSubmission
from ..status import Status


class RepairedFile(NamedTuple):
    """The name and content digest of an ungradable file that a later file has replaced."""

    file: str
    content_digest: str


class SubmissionHistory:
    """Every submission of a class, from earlier runs of ``grade`` and from run `run_number`."""

    def __init__(
        self,
        submissions: list[GradedSubmission],
        repaired_files: list[RepairedFile],
        run_number: int,
    ) -> None:
        self.repaired_files = repaired_files
        self.run_number = run_number
        self._by_file = {graded.file: graded for graded in submissions}
        self._superseded_by_digest = {
            graded.content_digest: graded for graded in submissions if graded.is_superseded
        }

    @property
    def submissions(self) -> list[GradedSubmission]:
        return list(self._by_file.values())

    def has_scores(self) -> bool:
        """Return whether any submission has a score."""
        return any(graded.score_fractions for graded in self._by_file.values())

    def add(self, graded: GradedSubmission) -> bool:
        """Add `graded`, and return whether it was kept. A score is never replaced by no score.

        It replaces an earlier result for the same file, or else an ungradable file of the same
        name. If only different, scored files have its name, it is renamed, as in ``hw.ipynb (2)``.
        """
        names = (f"{graded.file} ({n})" if n > 1 else graded.file for n in itertools.count(1))
        same_name = [self._by_file[name] for name in itertools.takewhile(self._by_file.get, names)]
        same_file = next((old for old in same_name if _is_same_file(old, graded)), None)
        was_repaired = RepairedFile(graded.file, graded.content_digest) in self.repaired_files
        if not graded.score_fractions and (
            was_repaired or (same_file and same_file.score_fractions)
        ):
            return False

        graded.first_run = graded.last_run = self.run_number if graded.content_digest else 0
        if previous := same_file or self._superseded_by_digest.get(graded.content_digest):
            _inherit_history(graded, previous)
        if same_file:
            graded.file = same_file.file
        elif ungradable := next((old for old in same_name if not old.score_fractions), None):
            self.repaired_files.append(RepairedFile(graded.file, ungradable.content_digest))
            graded.file = ungradable.file
        elif same_name:
            graded.file = f"{graded.file} ({len(same_name) + 1})"
        self._by_file[graded.file] = graded
        return True

    def update_superseded(
        self, counted: Collection[GradedSubmission | None]
    ) -> list[GradedSubmission]:
        """Set `is_superseded` for the submissions not `counted`, and return those that changed."""
        changed = [each for each in self.submissions if each.is_superseded == (each in counted)]
        for graded in changed:
            graded.is_superseded = graded not in counted
        return changed


def remove_repeat_suffix(file: str) -> str:
    """Return `file` without the suffix that `SubmissionHistory.add` gives to a repeated name."""
    return re.sub(r" \(\d+\)$", "", file)


def _is_same_file(old: GradedSubmission, new: GradedSubmission) -> bool:
    """Compare content digests. Format 1 results have none, so their scores are compared."""
    if old.content_digest:
        return old.content_digest == new.content_digest
    return old.score_fractions == new.score_fractions and not new.last_answer_time


def _inherit_history(graded: GradedSubmission, previous: GradedSubmission) -> None:
    """Copy what regrading must not reset from the `previous` result for the same content.

    A superseded file stays superseded, an unsealed file that was accepted stays accepted, and a
    difference that ``--rerun`` found stays flagged.
    """
    graded.first_run = previous.first_run
    graded.is_migrated = previous.is_migrated
    graded.is_superseded = previous.is_superseded
    if previous.is_superseded:
        graded.last_run = previous.last_run
    if previous.score_fractions and all(f.status != Status.NOT_SEALED for f in previous.flags):
        graded.flags = [flag for flag in graded.flags if flag.status != Status.NOT_SEALED]
    graded.flags += [
        flag
        for flag in previous.flags
        if flag.status == Status.RERUN_MISMATCH and flag not in graded.flags
    ]
