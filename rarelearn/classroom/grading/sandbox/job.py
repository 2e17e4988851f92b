"""The input of a child process, and its resource limits."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ....practice.parts.base import AnswerSerializer

MB = 2**20
JOB_FILE_NAME = "job.pickle"  # pickle is used only from the grader to the child, never in reverse

MAX_OUTPUT_BYTES = 20 * MB  # printed by one cell
MAX_REPLY_BYTES = 8 * MB  # of the reply that holds one cell's answers
MAX_SCRATCH_BYTES = 100 * MB
MAX_SCRATCH_FILES = 1000
MAX_THREADS = 128
MAX_STOPPED_CELLS = 12  # per notebook
NOTEBOOK_TIMEOUT_FACTOR = 10  # the notebook's timeout, as a multiple of the cell timeout


@dataclass(frozen=True)
class Limits:
    """The limits that an assignment can set: the cell timeout, and the notebook's memory."""

    seconds: float = 10
    memory_mb: float = 2048


@dataclass(frozen=True)
class JobCell:
    """A cell to run.

    Attributes
    ----------
    number : int
        Its 1-based position in the notebook, counting cells of every type.
    source : str
    rank : int
        The priority of answers that it passes to ``check``. A higher rank overrides a later cell.
    variable_ranks : dict
        The rank of each answer that it may give by assigning a variable, without ``check``. Keys
        are part keys, such as ``"2.share"``.
    """

    number: int
    source: str
    rank: int = 0
    variable_ranks: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class JobQuestion:
    """A question without its answer key.

    Attributes
    ----------
    id : str
    given : dict
        The variant's given values.
    serializers : dict
        By part name, the function that returns an answer as JSON values. For a function part, it
        calls the answer on the test cases.
    text : str
        The question's Markdown.
    """

    id: str
    given: dict[str, Any]
    serializers: dict[str, AnswerSerializer]
    text: str = ""


class PracticeExerciseInfo(NamedTuple):
    """What the stubs of ``rl.exercise`` and ``rl.exercises`` need of a practice exercise."""

    lesson: int
    title: str
    kind: str
    given: dict[str, Any]


@dataclass(frozen=True)
class Job:
    """One notebook to run.

    Attributes
    ----------
    check_status : str
        The status that every ``check`` returns, so that code which asserts on it continues.
    practice_exercises : dict
        By exercise id.
    files : dict
        The content of each file to write into the scratch directory, by name.
    """

    student: str
    questions: list[JobQuestion]
    cells: list[JobCell]
    limits: Limits
    check_status: str = "correct"
    practice_exercises: dict[str, PracticeExerciseInfo] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
