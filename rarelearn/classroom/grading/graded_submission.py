"""The stored results of grading one submitted file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypedDict

from ...practice.feedback import CREDITED_STATUSES, Verdict
from ..status import Flag, Status

# The keys are part of the results format. A field can be renamed, but its key cannot.
_FIELD_BY_JSON_KEY = {
    "file": "file",
    "student": "student",
    "flags": "flags",
    "note": "note",
    "shares": "score_fractions",
    "parts": "part_results",
    "answered": "last_answer_time",
    "digest": "content_digest",
    "arrived": "first_run",
    "run": "last_run",
    "replaced": "is_superseded",
    "written": "written_digests",
    "traces": "similarity_features",
    "bank": "bank_digest",
    "questions": "question_ids",
    "migrated": "is_migrated",
}
_STATUS_BY_RETIRED_VALUE = {"edited": Status.ENVIRONMENT}  # the same overrides clear both

# ``[status, mistake]``: a verdict's status, and the name of its known mistake or None. It is stored
# as a JSON list in this order, which is part of the results format. A partial score comes third.
PartResult = list[Any]


def build_part_result(verdict: Verdict) -> PartResult:
    """Return what is stored of `verdict`."""
    return [verdict.status, verdict.mistake, *([verdict.score] if verdict.partial_score else [])]


def get_part_score(result: PartResult) -> float:
    """Return the share of its part's points that `result` earns."""
    status, _, *partial_score = result
    return 1 if status in CREDITED_STATUSES else sum(partial_score)


class SimilarityFeatures(TypedDict, total=False):
    """What ``similarity.py`` compares. It is empty for a file that was migrated or not graded.

    It is stored as a JSON object, so these three names are part of the results format.

    Attributes
    ----------
    keys : dict
        The rounded answer key of each numeric part, by part key such as ``"2.share"``.
    wrong : dict
        Each rounded wrong number that is neither a known mistake nor a follow-through, by part key.
    texts : dict
        The digest of each long function, by part key, and of each long written answer, by name.
    """

    keys: dict[str, str]
    wrong: dict[str, str]
    texts: dict[str, str]


@dataclass(slots=True, eq=False)
class GradedSubmission:
    """The result of grading one file. ``results/store.py`` stores it as JSON.

    Attributes
    ----------
    file : str
        The file's path within the submissions.
    student : str
        The id whose variants it answers, or "" if it has none.
    flags : list of Flag
    note : str
        The summaries of its remarks, for the gradebook.
    score_fractions : list of float
        The fraction of each question's points that it earned, which is 0 for a written question.
        Empty if the file could not be graded.
    part_results : list
        For each question, the `PartResult` of each part.
    last_answer_time : float
        The Unix time of its latest record, or 0 if it has no records.
    content_digest : str
        The SHA-256 of the file, or "" if it was migrated from a format 1 results directory.
    first_run, last_run : int
        The numbers of the ``grade`` runs that graded it first, and last before it was superseded.
    is_superseded : bool
        Whether a later submission counts instead.
    written_digests : dict
        The digest of each written answer, by name.
    similarity_features : SimilarityFeatures
    bank_digest : str
        The `Assignment.bank_digest` of the custom exercises with which it was graded.
    question_ids : list of str
        The questions of its handout, which may be an earlier edition. Empty before format 3.
    is_migrated : bool
        Whether it was first graded before format 3. Its score may have been uploaded, so the checks
        of owner and order that format 3 added do not hold it.
    """

    file: str
    student: str = ""
    flags: list[Flag] = field(default_factory=list)
    note: str = ""
    score_fractions: list[float] = field(default_factory=list)
    part_results: list[list[PartResult]] = field(default_factory=list)
    last_answer_time: float = 0
    content_digest: str = ""
    first_run: int = 0
    last_run: int = 0
    is_superseded: bool = False
    written_digests: dict[str, str] = field(default_factory=dict)
    similarity_features: SimilarityFeatures = field(default_factory=SimilarityFeatures)
    bank_digest: str = ""
    question_ids: list[str] = field(default_factory=list)
    is_migrated: bool = False

    def to_json(self) -> str:
        """Return the JSON that a results directory stores."""
        return json.dumps({key: getattr(self, name) for key, name in _FIELD_BY_JSON_KEY.items()})

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Return the submission in stored JSON. A missing key takes its field's default."""
        stored = {"migrated": True} | json.loads(text)
        graded = cls(**{_FIELD_BY_JSON_KEY[key]: value for key, value in stored.items()})
        graded.flags = [
            Flag(_STATUS_BY_RETIRED_VALUE.get(status) or Status(status), note)
            for status, note in graded.flags
        ]
        return graded


class FeedbackFragments(NamedTuple):
    """The sections of a feedback page that overrides cannot change.

    It is stored as a JSON list by position, so the order of the fields is part of the results
    format. Add a field only at the end, with a default.

    Attributes
    ----------
    remarks : str
        HTML.
    questions : list of str
        The HTML of each autograded question.
    solutions : list of str
        The Markdown of each worked solution.
    written : list of str
        The text of each written answer.
    """

    remarks: str
    questions: list[str]
    solutions: list[str]
    written: Sequence[str] = ()
