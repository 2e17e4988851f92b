"""Run a notebook in a child process, one cell at a time. Every reply is untrusted.

If a cell is stopped or crashes the child, the notebook restarts in a new child without that cell.
The later cells therefore still have the variables of the earlier ones.
"""

import contextlib
import json
import queue
import re
import threading
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import IO, Any

import psutil

from ....practice.answer_serialization import parse_untrusted_json
from .cell_failure import CellFailure, FailureKind
from .job import MAX_REPLY_BYTES, MAX_STOPPED_CELLS, NOTEBOOK_TIMEOUT_FACTOR, Job, JobCell
from .launch import Launcher
from .resource_monitor import ResourceMonitor

_POLL_INTERVAL_SECONDS = 0.05
_MAX_CELL_ATTEMPTS = 5  # for a cell that raises NameError
_NAME_ERROR_PATTERN = re.compile(r"NameError: name '(\w+)' is not defined")


@dataclass
class JobResult:
    """The result of running a notebook.

    Attributes
    ----------
    answers : dict
        Each non-blank serialized answer, by part key such as ``"2.share"``.
    failures : dict
        The failure of each cell that failed, by cell number.
    """

    answers: dict[str, Any] = field(default_factory=dict)
    failures: dict[int, CellFailure] = field(default_factory=dict)
    _priorities: dict[str, tuple[int, int]] = field(default_factory=dict)  # rank, then cell index

    def add_reply(
        self, cell: JobCell, cell_index: int, reply: dict[str, Any], part_keys: list[str]
    ) -> None:
        """Record a cell's answers and exception. The highest rank wins, and then the last cell."""
        check_ranks = dict.fromkeys(part_keys, cell.rank)
        for origin, ranks in [("assigned", cell.variable_ranks), ("checked", check_ranks)]:
            for part_key, rank in ranks.items():
                answer = reply[origin].get(part_key)
                priority = (rank, cell_index)
                if answer is not None and priority >= self._priorities.get(part_key, priority):
                    self.answers[part_key], self._priorities[part_key] = answer, priority
        self.failures.pop(cell.number, None)
        if isinstance(reply.get("error"), str):
            name, _, message = reply["error"][:300].partition(": ")
            name = name[:60] if name.isidentifier() else "an error"
            self.failures[cell.number] = CellFailure(FailureKind.EXCEPTION, name, message)


class _ChildConnection:
    """Pipe connection to one child process. A thread reads it, since Windows cannot poll a pipe."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests = requests
        self._read_signals = queue.SimpleQueue[bool]()  # True reads one line; False ends the thread
        self._reply_lines = queue.SimpleQueue[bytes]()
        threading.Thread(target=self._read_replies, args=[replies], daemon=True).start()

    def _read_replies(self, replies: IO[bytes]) -> None:
        with replies:
            while self._read_signals.get():  # one line per request, however much the child writes
                self._reply_lines.put(replies.readline(MAX_REPLY_BYTES))

    def close(self) -> None:
        self._read_signals.put(False)

    def read_handshake(self) -> dict[str, Any]:
        """Return the first reply, which the child sends before it runs any student code."""
        self._read_signals.put(True)
        return dict(json.loads(self._reply_lines.get() or "{}"))

    def run_cell(self, cell_index: int, monitor: ResourceMonitor) -> dict[str, Any] | FailureKind:
        """Return a cell's reply, or the reason that the cell was stopped."""
        monitor.reset_cell_counters()
        self._read_signals.put(True)
        with contextlib.suppress(OSError):  # a dead child is detected by its empty reply
            self._requests.write(b"%d\n" % cell_index)
            self._requests.flush()
        while True:
            try:
                line = self._reply_lines.get(timeout=_POLL_INTERVAL_SECONDS)
            except queue.Empty:
                if exceeded_limit := monitor.find_exceeded_limit(_POLL_INTERVAL_SECONDS):
                    return exceeded_limit
            else:
                return monitor.find_exceeded_limit(0) or parse_reply(line)


def parse_reply(line: bytes) -> dict[str, Any] | FailureKind:
    """Return the reply in an untrusted `line` if it is valid, and otherwise a kind of failure."""
    with contextlib.suppress(ValueError, RecursionError, AttributeError, KeyError):
        reply = parse_untrusted_json(line)
        if reply.get("stop") in (FailureKind.MEMORY_LIMIT, FailureKind.OUTPUT_LIMIT):
            return FailureKind(reply["stop"])
        if [type(reply[key]) for key in ("checked", "assigned", "defined")] == [dict, dict, list]:
            return dict(reply)
    return FailureKind.INVALID_REPLY if line else FailureKind.CRASH


def run_job(launcher: Launcher, job: Job) -> JobResult:
    """Run the cells of `job` in order, and return their answers and failures.

    Raises
    ------
    ChildProcessError
        If a child cannot be started or confined. Student code never causes this.
    """
    stopped_cells: dict[int, CellFailure] = {}
    seconds_by_index: dict[int, float] = {}
    while True:
        result = JobResult(failures=dict(stopped_cells))
        with (
            launcher.start_child(job) as (pipes, scratch_directory),
            contextlib.closing(_ChildConnection(*pipes)) as connection,
        ):
            handshake = connection.read_handshake()
            try:
                monitor = ResourceMonitor(handshake["pid"], scratch_directory, job.limits)
            except (KeyError, psutil.Error):
                reason = handshake.get("startup_error") or launcher.read_startup_error()
                raise ChildProcessError(f"Python could not be started: {reason}") from None
            if _run_cells(connection, monitor, job, result, stopped_cells, seconds_by_index):
                return result


def _run_cells(
    connection: _ChildConnection,
    monitor: ResourceMonitor,
    job: Job,
    result: JobResult,
    stopped_cells: dict[int, CellFailure],
    seconds_by_index: dict[int, float],
) -> bool:
    """Run every cell that is not in `stopped_cells`, and update the last three arguments.

    Return True if the job is finished, or False if a cell was stopped and a restart is needed.
    """
    part_keys = [
        f"{number}.{name}"
        for number, question in enumerate(job.questions, start=1)
        for name in question.serializers
    ]
    pending = deque(i for i, cell in enumerate(job.cells) if cell.number not in stopped_cells)
    undefined_names: dict[int, str] = {}  # by cell index
    attempt_counts: Counter[int] = Counter()
    while pending:
        cell = job.cells[index := pending.popleft()]
        if sum(seconds_by_index.values()) > NOTEBOOK_TIMEOUT_FACTOR * job.limits.seconds:
            result.failures[cell.number] = CellFailure(FailureKind.NOTEBOOK_TIMEOUT)
            return True
        reply = connection.run_cell(index, monitor)
        seconds_by_index[index] = monitor.cell_seconds
        if isinstance(reply, FailureKind):
            is_last = len(stopped_cells) + 1 >= MAX_STOPPED_CELLS
            failure = CellFailure(reply, aborted_notebook=is_last)
            stopped_cells[cell.number] = result.failures[cell.number] = failure
            return is_last
        result.add_reply(cell, index, reply, part_keys)
        # If a cell or its function raised NameError, retry it as soon as that name is defined.
        ready = [i for i, name in undefined_names.items() if name in reply["defined"]]
        undefined_names = {i: name for i, name in undefined_names.items() if i not in ready}
        pending.extendleft(reversed(ready))
        attempt_counts[index] += 1
        reply_text = json.dumps([reply.get(key) for key in ("error", "checked", "assigned")])
        name_error = _NAME_ERROR_PATTERN.search(reply_text)
        if name_error and attempt_counts[index] < _MAX_CELL_ATTEMPTS:
            undefined_names[index] = name_error[1]
    return True
