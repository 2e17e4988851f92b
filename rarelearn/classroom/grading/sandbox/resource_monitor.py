"""Measure a child's resource usage from the grader, where student code cannot alter it."""

import contextlib
import sys
from pathlib import Path

import psutil

from .cell_failure import FailureKind
from .job import MAX_SCRATCH_BYTES, MAX_THREADS, MB, Limits
from .scratch_directory import exceeds_scratch_limits


class ResourceMonitor:
    """The resource usage of one child process.

    `cell_seconds` is the current cell's CPU time plus its sleep time. It excludes time spent
    waiting for a core, so scores do not depend on the machine's load.
    """

    def __init__(self, pid: int, scratch_directory: Path, limits: Limits) -> None:
        self._process = psutil.Process(pid)
        self._scratch_directory, self._limits = scratch_directory, limits
        self._max_rss = self._process.memory_info().rss + limits.memory_mb * MB
        self._cpu_seconds = sum(self._process.cpu_times()[:2])
        self.reset_cell_counters()

    def reset_cell_counters(self) -> None:
        """Restart the measurement of time and of bytes written, for the next cell."""
        self.cell_seconds = 0.0
        self._bytes_written_before_cell = self._get_bytes_written()

    def _get_bytes_written(self) -> int:
        """Return the total bytes written, including to deleted files, or 0 if it is unavailable."""
        with contextlib.suppress(psutil.Error, AttributeError, OSError, ValueError):
            counters = self._process.io_counters()
            return int(max(counters.write_bytes, getattr(counters, "write_chars", 0)))
        return 0

    def _is_sleeping(self, cpu_delta: float) -> bool:
        if sys.platform != "linux":  # other systems always report the status as running
            return cpu_delta == 0
        statuses = {psutil.Process(thread.id).status() for thread in self._process.threads()}
        return not statuses & {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}

    def find_exceeded_limit(self, elapsed_seconds: float) -> FailureKind | None:
        """Sample usage `elapsed_seconds` after the last sample. Return any exceeded limit."""
        with contextlib.suppress(psutil.Error):  # a process or thread has just exited
            cpu_seconds = sum(self._process.cpu_times()[:2])
            cpu_delta, self._cpu_seconds = cpu_seconds - self._cpu_seconds, cpu_seconds
            self.cell_seconds += cpu_delta
            if self._process.num_threads() > MAX_THREADS:
                return FailureKind.THREAD_LIMIT
            if self._process.memory_info().rss > self._max_rss:
                return FailureKind.MEMORY_LIMIT
            if elapsed_seconds > cpu_delta and self._is_sleeping(cpu_delta):
                self.cell_seconds += elapsed_seconds - cpu_delta
        bytes_written = self._get_bytes_written() - self._bytes_written_before_cell
        if bytes_written > MAX_SCRATCH_BYTES or exceeds_scratch_limits(self._scratch_directory):
            return FailureKind.DISK_LIMIT
        return FailureKind.CELL_TIMEOUT if self.cell_seconds > self._limits.seconds else None
