"""One row of the gradebook."""

import re
from dataclasses import dataclass, field

from ..status import Outcome, Status
from .attribution import Attribution
from .overrides import GradeOverride, is_reserved_student

_LONG_NUMBER = re.compile(r"\d{12,}")  # which a spreadsheet saves rounded, as 2.02612E+11
_OUTCOME_BY_STATUS = {
    Status.GRADED: Outcome.GRADED,
    Status.LATE: Outcome.LATE,
    Status.PENDING: Outcome.TO_MARK,
}


@dataclass(eq=False)
class GradebookRow(Attribution):
    """The row of one student, or of a file that has no owner.

    Attributes
    ----------
    overrides, comments : dict
        The points and comments in ``marks.csv`` that apply, by target: a question id or `TOTAL`.
    stale_overrides : dict of GradeOverride
        By target, the last row of ``marks.csv`` whose points were for another submission.
    min_scores : dict
        The points that ``marks.csv`` gives to everyone, by question id.
    bonus : float
        The extra points in `total`.
    scores : dict
        The points earned, by question id.
    pending_questions : list of str
        The written answers that have no points.
    total : float or None
        None if there is no score, or it is withheld or incomplete.
    status : Status
        The first status that blocks the upload, or else the first of any kind.
    note : str
    is_uploadable : bool
        Whether the score can be uploaded.
    settling_overrides : list of GradeOverride
        The rows to add to ``marks.csv`` to settle a row that needs review.
    page_name : str
        The file name of the feedback page, or "" if there is none.
    """

    overrides: dict[str, float] = field(default_factory=dict)
    comments: dict[str, list[str]] = field(default_factory=dict)
    stale_overrides: dict[str, GradeOverride] = field(default_factory=dict)
    min_scores: dict[str, float] = field(default_factory=dict)
    bonus: float = 0
    scores: dict[str, float] = field(default_factory=dict)
    pending_questions: list[str] = field(default_factory=list)
    total: float | None = None
    status: Status = Status.GRADED
    note: str = ""
    is_uploadable: bool = False
    settling_overrides: list[GradeOverride] = field(default_factory=list)
    page_name: str = ""

    @property
    def outcome(self) -> Outcome:
        """What the instructor has to do about this row."""
        if self.status is Status.MISSING and not (self.submission or self.scores):
            return Outcome.MISSING
        outcome = _OUTCOME_BY_STATUS.get(self.status, Outcome.NEEDS_REVIEW)
        return outcome if self.is_uploadable or self.pending_questions else Outcome.NEEDS_REVIEW

    @property
    def is_scored(self) -> bool:
        """Whether the row has a submission that could be graded."""
        return bool(self.graded and self.graded.score_fractions)

    @property
    def override_key(self) -> str:
        """The submission's name in ``marks.csv``: its student, or its file if that is safer."""
        submission = self.submission
        if submission and (
            submission.duplicates
            or submission.group
            or is_reserved_student(self.student)
            or _LONG_NUMBER.fullmatch(self.student)
            or (submission.has_flag(Status.UNKNOWN) and not self.roster_student)
        ):
            return self.file
        return self.student
