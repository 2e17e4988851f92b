"""The gradebook's statuses, and what each means for the score and the upload.

Instructors see five `Outcome` values. `Status` is the finer reason, which scripts read from
``gradebook.csv`` and results directories store, so its values can never change. For a new
condition, create a `Flag` with the nearest status and a note that says what happened.
"""

from enum import IntEnum, StrEnum, auto
from typing import NamedTuple, Self, override


class Outcome(StrEnum):
    """What the instructor has to do about a row."""

    GRADED = "graded"
    LATE = "late"
    TO_MARK = "to mark"
    MISSING = "missing"
    NEEDS_REVIEW = "needs review"


class Status(StrEnum):
    """A value of the ``status`` column of ``gradebook.csv``."""

    GRADED = "graded"
    LATE = "late"
    PENDING = "pending"
    MISSING = "missing"
    UNKNOWN = "unknown"
    DUPLICATE = "duplicate"
    CHANGED_ID = "changed id"
    OLD_KEYS = "old keys"
    NOT_RUN = "not run"
    ENVIRONMENT = "environment"
    RERUN_MISMATCH = "differs"
    WRONG_ID = "wrong id"
    NOT_SEALED = "not sealed"
    SEAL_INVALID = "altered"
    NO_ID = "no id"
    NO_SECRET = "no secret"
    ASSIGNMENT_MISMATCH = "changed"
    OTHER_ASSIGNMENT = "other assignment"
    UNREADABLE = "unreadable"
    TOO_LARGE = "too large"
    ERROR = "error"

    @classmethod
    @override
    def _missing_(cls, value: object) -> Self:
        """Keep a status that an instructor typed into a format 1 gradebook."""
        status = str.__new__(cls, value)
        status._name_ = status._value_ = str(value)
        return status

    @property
    def policy(self) -> "StatusPolicy":
        """This status's row of `POLICIES`. A status without a row is treated as an error."""
        return POLICIES.get(self, POLICIES[Status.ERROR])

    def is_cleared_by(self, level: "OverrideLevel") -> bool:
        """Return whether overrides at `level` remove this status from a row."""
        return self.policy.cleared_by is not None and level >= self.policy.cleared_by


class OverrideLevel(IntEnum):
    """How much of a row ``marks.csv`` decides. Each level includes the lower ones."""

    NONE = auto()
    QUESTION = auto()  # points for one autograded question
    SUBMISSION = auto()  # the file is named, or every question has points
    TOTAL = auto()  # the total score


class StatusPolicy(NamedTuple):
    """The effects of one status.

    Attributes
    ----------
    withholds_score : bool
        Whether the gradebook hides the computed score. A file that cannot be graded has none.
    blocks_upload : bool
        Whether the row is excluded from ``upload.csv`` and ``feedback.zip``.
    cleared_by : OverrideLevel or None
        The lowest level of override that removes the status, or None if none does.
    is_shown_to_student : bool
        Whether Gradescope shows a notebook's flag at once. Others could reveal correct answers.
    advice : str
        The report's instruction to the instructor.
    """

    withholds_score: bool = False
    blocks_upload: bool = True
    cleared_by: OverrideLevel | None = OverrideLevel.SUBMISSION
    is_shown_to_student: bool = False
    advice: str = ""


_UNGRADABLE = StatusPolicy(advice="Ask for the right file, give a total, or ignore this one.")

POLICIES = {
    Status.GRADED: StatusPolicy(blocks_upload=False, cleared_by=None),
    Status.LATE: StatusPolicy(blocks_upload=False, cleared_by=None),
    # An ungraded written answer is pending whatever `cleared_by` is: see `Gradebook._apply_flags`.
    Status.PENDING: StatusPolicy(),
    Status.MISSING: StatusPolicy(
        advice="A draft counts only if you accept it. With no file, only a total is uploaded."
    ),
    Status.UNKNOWN: StatusPolicy(
        advice="If the id is only mistyped, accept the file for the right student. Leave the "
        "notebook as it is: its answers are to the numbers that the typed id gave.",
    ),
    Status.DUPLICATE: StatusPolicy(
        advice="Accept only one file for a student; it may be an earlier one. If a file is a "
        "classmate's, put their id in its line. To apply an earlier override again, repeat it."
    ),
    Status.CHANGED_ID: StatusPolicy(
        advice="The student's numbers changed with their id. Give any points that are due."
    ),
    Status.OLD_KEYS: StatusPolicy(
        cleared_by=OverrideLevel.TOTAL,
        advice="Name the submissions when you grade, so that they are marked with the new keys.",
    ),
    Status.NOT_RUN: StatusPolicy(
        is_shown_to_student=True,
        advice="Grade this file on Linux, or ask the student to run it and hand it in again. "
        "--unconfined runs it here, with your own access to files and the network.",
    ),
    Status.ENVIRONMENT: StatusPolicy(
        cleared_by=OverrideLevel.QUESTION,
        advice="The grader may have cost the student points. Give any that are due, or remove the "
        "cause and grade the file again.",
    ),
    Status.RERUN_MISMATCH: StatusPolicy(
        cleared_by=OverrideLevel.QUESTION,
        advice="Compare the answers on the feedback page with the notebook.",
    ),
    Status.WRONG_ID: StatusPolicy(
        withholds_score=True,
        is_shown_to_student=True,
        advice="The file holds an id that is not known to be its sender's. It credits nobody yet.",
    ),
    Status.NOT_SEALED: StatusPolicy(
        withholds_score=True,
        is_shown_to_student=True,
        advice="It may be from `rarelearn solve`, or a handout that the student made. If you "
        "handed it out before sealing the assignment, grade again with --accept-unsealed.",
    ),
    Status.SEAL_INVALID: StatusPolicy(
        withholds_score=True,
        is_shown_to_student=True,
        advice="If every file has this, the secret is not the one that sealed the handout. "
        "Otherwise the student changed their first cell, or made their own handout.",
    ),
    Status.NO_ID: StatusPolicy(
        advice="No questions were shown without an id. Ask the student which id they worked with, "
        "type it in the first cell, and grade again."
    ),
    Status.NO_SECRET: _UNGRADABLE,
    Status.ASSIGNMENT_MISMATCH: _UNGRADABLE,
    Status.OTHER_ASSIGNMENT: _UNGRADABLE,
    Status.UNREADABLE: _UNGRADABLE,
    Status.TOO_LARGE: _UNGRADABLE,
    Status.ERROR: _UNGRADABLE,
}


class Flag(NamedTuple):
    """A `status` that applies to a submission, and the sentence for its gradebook `note`."""

    status: Status
    note: str


LATE_FLAG = Flag(Status.LATE, "It was handed in late.")


class SubmissionError(Exception):
    """A submitted file cannot be graded."""

    def __init__(self, status: Status, note: str) -> None:
        super().__init__(status, note)  # pickle rebuilds the error from these in a worker process
        self.flag = Flag(status, note)
