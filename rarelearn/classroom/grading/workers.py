"""Grade files in a pool of worker processes, with only a few files in memory at a time."""

import atexit
import contextlib
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, as_completed, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..._files import compute_sha256
from ..assignment.custom_bank import BankError
from ..assignment.model import Assignment
from ..status import Flag, Status, SubmissionError
from .discovery import SubmittedFile
from .feedback import render_feedback_fragments
from .graded_submission import FeedbackFragments, GradedSubmission
from .grader import grade_submission
from .rerun import NotebookRunner
from .sandbox import confine
from .sandbox.launch import CAN_FORK, SINGLE_THREAD_ENVIRONMENT

_GC_THRESHOLD = 50_000  # allocations. At the default, a worker rescans its caches too often.

WorkerResult = tuple[GradedSubmission, FeedbackFragments | None]


@dataclass(frozen=True)
class GradingTask:
    """The settings that all workers share. The last three are the arguments of `NotebookRunner`."""

    assignment: Assignment
    rerun: bool
    private_paths: list[str] | None
    fork: bool
    unsupported_reason: str | None

    @classmethod
    def create(
        cls,
        assignment: Assignment,
        private_paths: Sequence[Path],
        unconfined: bool,
        rerun: bool = False,
        fork: bool = CAN_FORK,
    ) -> "GradingTask":
        """Return a task in which student code cannot read `private_paths`, unless `unconfined`.

        Raise ValueError if `rerun` needs confinement that this machine does not support.
        """
        unsupported_reason = None if unconfined else confine.get_unsupported_reason()
        if unsupported_reason and rerun:
            raise ValueError(
                f"--rerun cannot confine student code on this machine ({unsupported_reason}). To "
                "run it with your own access to files and the network, add --unconfined."
            )
        resolved_paths = None if unconfined else [str(path.resolve()) for path in private_paths]
        return cls(assignment, rerun, resolved_paths, fork, unsupported_reason)

    def create_runner(self) -> NotebookRunner:
        """Return a runner for this task's notebooks. The caller must close it."""
        return NotebookRunner(self.private_paths, self.fork, self.unsupported_reason)


def _grade_file(
    task: GradingTask, runner: NotebookRunner, name: str, content: bytes | SubmissionError
) -> WorkerResult:
    """Grade one file and render its feedback. Only an error in a custom bank is raised."""
    fragments = None
    try:
        result = grade_submission(task.assignment, name, content, runner, task.rerun)
        graded = result.graded
        if graded.score_fractions:
            fragments = render_feedback_fragments(task.assignment, result)
    except BankError:
        raise
    except Exception as error:  # one file must not prevent the others from being graded
        flag = Flag(Status.ERROR, f"The grader failed on it: {error!r:.200}")
        graded = GradedSubmission(name, flags=[flag])
    graded.content_digest = compute_sha256(content if isinstance(content, bytes) else b"")
    return graded, fragments


# The state of a worker process, set by `_initialize_worker`.
_worker_task: GradingTask
_worker_runner: NotebookRunner


def _initialize_worker(task: GradingTask, shutdown_reader: Any) -> None:
    global _worker_task, _worker_runner
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(SINGLE_THREAD_ENVIRONMENT, TQDM_DISABLE="1")
    _worker_task, _worker_runner = task, task.create_runner()
    atexit.register(_worker_runner.close)
    atexit.register(gc.freeze)  # the parent waits for the exit, so skip the last collections
    gc.set_threshold(_GC_THRESHOLD)

    def exit_on_shutdown() -> None:
        """Exit, even during a cell, when the parent closes its end of the pipe or is killed."""
        with contextlib.suppress(EOFError, OSError):
            shutdown_reader.recv_bytes()
        _worker_runner.close()
        os._exit(1)

    threading.Thread(target=exit_on_shutdown, daemon=True).start()


def _grade_in_worker(name: str, content: bytes | SubmissionError) -> WorkerResult:
    return _grade_file(_worker_task, _worker_runner, name, content)


def _count_usable_cores() -> int:
    if get_affinity := getattr(os, "sched_getaffinity", None):
        return len(get_affinity(0))
    return min(os.cpu_count() or 1, 61)  # the maximum for ProcessPoolExecutor on Windows


def grade_files(
    task: GradingTask, files: list[SubmittedFile], jobs: int | None
) -> Generator[WorkerResult]:
    """Yield each file's result in order of completion. `jobs` defaults to the number of cores."""
    worker_count = min(jobs or _count_usable_cores(), len(files))
    if worker_count <= 1:
        with contextlib.closing(task.create_runner()) as runner:
            yield from (
                _grade_file(task, runner, file.name, file.read_or_error()) for file in files
            )
        return
    context = multiprocessing.get_context("spawn")
    shutdown_reader, shutdown_writer = context.Pipe(duplex=False)
    pending: set[Future[WorkerResult]] = set()
    with (
        shutdown_reader,
        shutdown_writer,
        ProcessPoolExecutor(
            worker_count, context, _initialize_worker, (task, shutdown_reader)
        ) as pool,
    ):
        try:
            for file in files:
                pending.add(pool.submit(_grade_in_worker, file.name, file.read_or_error()))
                if len(pending) >= 3 * worker_count:
                    finished, pending = wait(pending, return_when=FIRST_COMPLETED)
                    yield from (future.result() for future in finished)
            yield from (future.result() for future in as_completed(pending))
        except BrokenProcessPool:
            raise OSError(
                f"A worker process was killed. Try again with --jobs less than {worker_count}."
            ) from None
        except BaseException:
            shutdown_writer.close()
            raise
