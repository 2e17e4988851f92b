"""The child process that runs one notebook, and the fork server that creates such children.

The fork server starts with an empty environment, never imports the bank and never reads a
submission, so a child inherits nothing sensitive. Each request to a child is a line with one cell's
index, and each reply is a line of JSON.
"""

import contextlib
import gc
import json
import os
import pickle
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

import psutil
from IPython.core.interactiveshell import InteractiveShell

from ...._files import write_atomically
from .cell_failure import FailureKind
from .confine import Confinement
from .job import JOB_FILE_NAME, MAX_SCRATCH_BYTES, MB, NOTEBOOK_TIMEOUT_FACTOR, Job, Limits
from .scratch_directory import build_scratch_environment, remove_scratch_directory
from .shell import NotebookSession, create_shell


def _set_resource_limits(limits: Limits) -> None:
    """Set the limits that the kernel can enforce. `ResourceMonitor` enforces the others."""
    if sys.platform == "win32":
        return
    import resource

    rlimits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: MAX_SCRATCH_BYTES + MB,
        resource.RLIMIT_NOFILE: 256,
        # A fallback, in case the grader is killed.
        resource.RLIMIT_CPU: 2 * NOTEBOOK_TIMEOUT_FACTOR * limits.seconds + 60,
    }
    if sys.platform == "linux":
        rlimits[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + limits.memory_mb * MB
    for kind, requested in rlimits.items():
        hard_limit = resource.getrlimit(kind)[1]
        limit = int(
            requested if hard_limit == resource.RLIM_INFINITY else min(requested, hard_limit)
        )
        resource.setrlimit(kind, (limit, limit))


def _run_job(shell: InteractiveShell, confinement: Confinement | None, directory: Path) -> NoReturn:
    """Run the job in `directory`, reading requests from descriptor 0 and replying on 1."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Bound before any student code runs, since it may replace the modules' attributes.
    encode_json, exit_process = json.JSONEncoder().encode, os._exit

    def send_reply(reply: dict[str, Any]) -> None:
        replies.write(encode_json(reply).encode() + b"\n")
        replies.flush()

    def exit_on_output_limit() -> None:
        send_reply({"stop": FailureKind.OUTPUT_LIMIT})
        exit_process(0)

    try:
        try:
            for descriptor in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
            os.chdir(directory)
            os.environ.update(build_scratch_environment(directory))
            tempfile.tempdir = str(directory)
            sys.path.append(str(directory))  # for a module that the notebook itself writes
            job: Job = pickle.loads((directory / JOB_FILE_NAME).read_bytes())
            (directory / JOB_FILE_NAME).unlink()
            for name, content in job.files.items():
                write_atomically(directory / name, content)
            session = NotebookSession(shell, job, exit_on_output_limit)
            _set_resource_limits(job.limits)
            if confinement:
                confinement.apply(directory)
        except Exception as error:
            send_reply({"startup_error": f"{type(error).__name__}: {error}"})
            raise
        send_reply({"pid": os.getpid()})
        for request in requests:
            try:
                send_reply(session.run_cell(job.cells[int(request)]))
            except MemoryError:
                send_reply({"stop": FailureKind.MEMORY_LIMIT})
    finally:
        exit_process(0)


def _run_fork_server(shell: InteractiveShell, confinement: Confinement | None) -> None:
    """Fork a child for each request on descriptor 0, and kill it at the next message."""
    if sys.platform == "win32":
        raise OSError("fork=True is not supported on Windows.")
    gc.freeze()  # otherwise each child's first garbage collection would copy every page
    control_socket = socket.socket(fileno=0)
    while (request := socket.recv_fds(control_socket, 4096, 2))[0]:
        directory, pipes, *_ = request
        if not (pid := os.fork()):
            control_socket.detach()
            os.setsid()
            os.dup2(pipes[0], 0)
            os.dup2(pipes[1], 1)
            os.closerange(3, 4096)
            _run_job(shell, confinement, Path(os.fsdecode(directory)))
        for pipe in pipes:
            os.close(pipe)
        try:
            control_socket.recv(1)
        finally:
            for kill in (os.kill, os.killpg):
                with contextlib.suppress(ProcessLookupError):
                    kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        control_socket.send(b".")


def main(root_directory: str, fork: bool, private_paths: list[str] | None) -> None:
    """Run the fork server if `fork`, and otherwise the one job in the working directory.

    If `private_paths` is None, jobs run unconfined.
    """
    shell = create_shell()
    confinement = None if private_paths is None else Confinement(private_paths)
    if not fork:
        _run_job(shell, confinement, Path.cwd())
    try:
        _run_fork_server(shell, confinement)
    finally:
        remove_scratch_directory(Path(root_directory))  # in case the grader was killed
        os._exit(0)
