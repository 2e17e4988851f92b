"""Obtain a submission's answers by running it in the sandbox, and describe any cell failures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...course import catalog
from ...practice.answer_serialization import round_trip_json
from ...practice.exercise import Variant
from ..assignment.model import Assignment
from ..notebook.answer_cells import RunnableCell, find_runnable_cells
from ..notebook.parser import Submission
from .sandbox.cell_failure import CellFailure, FailureKind
from .sandbox.job import (
    MAX_OUTPUT_BYTES,
    MAX_SCRATCH_BYTES,
    MAX_STOPPED_CELLS,
    MB,
    Job,
    JobCell,
    JobQuestion,
    Limits,
    PracticeExerciseInfo,
)
from .sandbox.launch import CAN_FORK, Launcher
from .sandbox.supervisor import JobResult, run_job

_MAX_LISTED_CELLS = 15  # in one gradebook note
_ENVIRONMENT_ERROR_PATTERN = re.compile(
    r"\b(ModuleNotFound|Import|FileNotFound|Permission|OS|Usage)Error\b"
)
# A saved output's text is the only trace of a verdict: records contain none.
_DISPLAYED_CORRECT_PATTERN = re.compile(r"(?m)^✓ `(\w+)`")
_FAILURE_TEMPLATES = {  # each follows "Cell 3"
    FailureKind.EXCEPTION: "raised {exception_name}",
    FailureKind.CELL_TIMEOUT: "was stopped after {limits.seconds:g} s",
    FailureKind.NOTEBOOK_TIMEOUT: "and those after it were not run, as the notebook's time was up",
    FailureKind.MEMORY_LIMIT: "was stopped for needing over {limits.memory_mb:g} MB of memory",
    FailureKind.OUTPUT_LIMIT: f"was stopped for printing over {MAX_OUTPUT_BYTES // MB} MB",
    FailureKind.DISK_LIMIT: (
        f"was stopped for writing over {MAX_SCRATCH_BYTES // MB} MB, or too many files"
    ),
    FailureKind.THREAD_LIMIT: "was stopped for starting too many threads",
    FailureKind.CRASH: "crashed Python",
    FailureKind.INVALID_REPLY: "handed back something too large or garbled",
}


class Remark(NamedTuple):
    """A note for the student about how their notebook was graded.

    A remark with a `cell_number` describes only how that cell ran, so it reveals no verdict.
    """

    summary: str
    error_message: str = ""
    source: str = ""
    cell_number: int | None = None


class NotebookRunner:
    """Runs jobs in the sandbox. No process is started before the first job.

    See `Launcher` for `private_paths` and `fork`. If `unsupported_reason` is given, `run` always
    raises OSError with that message.
    """

    def __init__(
        self,
        private_paths: list[str] | None,
        fork: bool = CAN_FORK,
        unsupported_reason: str | None = None,
    ) -> None:
        self._private_paths, self._fork = private_paths, fork
        self._unsupported_reason = unsupported_reason
        self._launcher: Launcher | None = None

    def run(self, job: Job) -> JobResult:
        """Return the result of `job`, or raise OSError if this machine cannot run it."""
        if self._unsupported_reason:
            raise OSError(self._unsupported_reason)
        self._launcher = self._launcher or Launcher(self._private_paths, self._fork)
        return run_job(self._launcher, job)

    def close(self) -> None:
        """Kill the fork server, if there is one, and delete the scratch directories."""
        if self._launcher:
            self._launcher.close()


@dataclass
class RerunResult:
    """The result of `rerun_notebook`.

    Attributes
    ----------
    answers : dict
        Each serialized answer, or None for a blank, by part key such as ``"2.share"``.
    remarks : list of Remark
    cell_errors : dict
        By question number, a description of its answer cell's failure.
    environment_problem : str
        Evidence that the grader's environment caused an incorrect answer, or "".
    cell_problem : str
        That evidence if it is the failure of a cell, and otherwise "".
    """

    answers: dict[str, Any]
    remarks: list[Remark] = field(default_factory=list)
    cell_errors: dict[int, str] = field(default_factory=dict)
    environment_problem: str = ""
    cell_problem: str = ""


def is_correct(variants: Sequence[Variant], part_key: str, answer: Any) -> bool:
    """Return whether a serialized `answer` is correct for `part_key`, such as ``"2.share"``."""
    number, _, name = part_key.partition(".")
    return variants[int(number) - 1].grade_part(name, answer).status == "correct"


def format_cell_failure(failure: CellFailure, limits: Limits) -> str:
    """Return the phrase for `failure` in notes and feedback, such as ``raised NameError``."""
    template = _FAILURE_TEMPLATES[failure.kind]
    if failure.aborted_notebook:
        template += f", and after {MAX_STOPPED_CELLS} such cells the rest were not run"
    return template.format(exception_name=failure.exception_name, limits=limits)


def rerun_notebook(
    runner: NotebookRunner,
    assignment: Assignment,
    submission: Submission,
    variants: Sequence[Variant],
    part_keys: Sequence[str],
) -> RerunResult:
    """Run `submission` and return its answers to `part_keys`.

    Cells run from top to bottom. If an answer is then incorrect and the student ran the cells in
    another order, they are run again in that order, which gives the result that the student saw.
    """
    cells = find_runnable_cells(submission, assignment.exercises)
    run = runner.run(_build_job(assignment, submission, variants, cells))
    answers = {key: run.answers.get(key) for key in part_keys}
    incorrect = {
        key: answer for key, answer in answers.items() if not is_correct(variants, key, answer)
    }
    non_code_numbers = [runnable.cell.number for runnable in cells if not runnable.cell.is_code]
    remarks = [
        Remark(f"Cell {number} was not a code cell, but was run as one.", cell_number=number)
        for number in non_code_numbers[:_MAX_LISTED_CELLS]
    ]

    counts = [runnable.cell.execution_count for runnable in cells if runnable.cell.execution_count]
    if incorrect and counts != sorted(counts):
        reordered = _sort_by_execution_order(cells)
        retry = runner.run(_build_job(assignment, submission, variants, reordered))
        if fixed := [key for key in incorrect if is_correct(variants, key, retry.answers.get(key))]:
            answers |= {key: retry.answers[key] for key in fixed}
            incorrect = {key: answer for key, answer in incorrect.items() if key not in fixed}
            run.failures = {
                n: failure for n, failure in run.failures.items() if n in retry.failures
            }
            remarks.append(
                Remark(f"Right in the order in which its cells were run: {', '.join(fixed)}.")
            )

    limits = assignment.limits
    failures = {
        runnable: run.failures[runnable.cell.number]
        for runnable in cells
        if runnable.cell.number in run.failures
    }
    result = RerunResult(answers, remarks + _build_failure_remarks(failures, limits))
    for runnable, failure in failures.items():
        detail = f": {failure.message}" if failure.message else ""
        for number in runnable.questions:
            result.cell_errors[number] = format_cell_failure(failure, limits) + detail
    if incorrect:
        result.cell_problem = _diagnose_cell_failures(failures, limits)
        result.environment_problem = result.cell_problem or _diagnose_incorrect_answers(
            incorrect, cells
        )
    return result


def _sort_by_execution_order(cells: list[RunnableCell]) -> list[RunnableCell]:
    """Sort `cells` by execution count. A cell without one takes that of the next cell with one."""
    counts = {}
    count = max(runnable.cell.execution_count for runnable in cells) + 1
    for runnable in reversed(cells):
        counts[runnable] = count = runnable.cell.execution_count or count
    return sorted(cells, key=lambda runnable: counts[runnable])


def _build_job(
    assignment: Assignment,
    submission: Submission,
    variants: Sequence[Variant],
    cells: list[RunnableCell],
) -> Job:
    practice_exercises = {}
    if any("exercise" in runnable.source for runnable in cells):  # loading the bank is slow
        practice_exercises = {
            exercise.id: PracticeExerciseInfo(
                exercise.lesson, exercise.title, exercise.kind, dict(exercise.default)
            )
            for exercise in catalog.iter_all_exercises()
        }
    return Job(
        student=submission.student,
        questions=[_build_job_question(variant) for variant in variants],
        cells=[
            JobCell(runnable.cell.number, runnable.source, runnable.rank, runnable.variable_ranks)
            for runnable in cells
        ],
        limits=assignment.limits,
        check_status="correct" if assignment.feedback == "full" else "received",
        practice_exercises=practice_exercises,
        files=assignment.files,
    )


def _build_job_question(variant: Variant) -> JobQuestion:
    return JobQuestion(
        id=variant.exercise.id,
        given=round_trip_json(dict(variant.given)),
        serializers={
            part.name: part.get_answer_serializer(variant.strict) for part in variant.exercise.parts
        },
        text=variant.render_question().text,
    )


def _build_failure_remarks(
    failures: dict[RunnableCell, CellFailure], limits: Limits
) -> list[Remark]:
    remarks = []
    listed = list(failures.items())
    if len(listed) > _MAX_LISTED_CELLS:
        remarks.append(Remark(f"{len(listed)} cells failed, among them these."))
        # The last failure is kept, since it may report that the remaining cells were not run.
        listed = [*listed[: _MAX_LISTED_CELLS - 1], listed[-1]]
    return remarks + [
        Remark(
            summary=f"Cell {runnable.cell.number} {format_cell_failure(failure, limits)}.",
            error_message=failure.message,
            source=runnable.source[:600],
            cell_number=runnable.cell.number,
        )
        for runnable, failure in listed
    ]


def _diagnose_cell_failures(failures: dict[RunnableCell, CellFailure], limits: Limits) -> str:
    """Describe the first failure that the grader's environment may have caused, or return ""."""
    for runnable, failure in failures.items():
        cell = runnable.cell
        if failure.kind is FailureKind.EXCEPTION:
            if failure.exception_name == cell.error.partition(":")[0]:
                continue  # the student's run raised it too
            ran_without_error = cell.execution_count and not cell.error
            if not (ran_without_error or _ENVIRONMENT_ERROR_PATTERN.search(failure.exception_name)):
                continue
        detail = f" ({failure.message})" if failure.message else ""
        return f"cell {cell.number} {format_cell_failure(failure, limits)}{detail}"
    return ""


def _diagnose_incorrect_answers(answers: dict[str, Any], cells: list[RunnableCell]) -> str:
    """Describe the first of `answers` that may have been correct for the student, or return ""."""
    for part_key, answer in answers.items():
        number, _, name = part_key.partition(".")
        if error := _ENVIRONMENT_ERROR_PATTERN.search(str(answer)):  # in a function's test case
            return f"{name} raised {error[0]}"
        answer_cells = [runnable.cell for runnable in cells if int(number) in runnable.questions]
        last_run = max(reversed(answer_cells), key=lambda cell: cell.execution_count, default=None)
        if last_run and name in _DISPLAYED_CORRECT_PATTERN.findall(last_run.text):
            return f"the notebook shows {name} as correct"
    return ""
