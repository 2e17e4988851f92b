"""Start a child process for a notebook, from a fork server or as a new interpreter."""

import contextlib
import json
import os
import pickle
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import psutil

from ....course.paths import PACKAGE_DIRECTORY
from .job import JOB_FILE_NAME, Job
from .scratch_directory import build_scratch_environment, remove_scratch_directory

ChildPipes = tuple[IO[bytes], IO[bytes]]  # requests to the child, and its replies

CAN_FORK = sys.platform == "linux"  # macOS's system libraries are not fork-safe
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"
)
_CHILD_ENVIRONMENT = SINGLE_THREAD_ENVIRONMENT | {
    "JOBLIB_MULTIPROCESSING": "0",  # so that n_jobs=-1 works without new processes
    "MALLOC_ARENA_MAX": "2",  # otherwise each thread reserves 64 MB of the memory limit
    "MPLBACKEND": "agg",
    "OMP_WAIT_POLICY": "passive",  # otherwise busy-waiting for a core counts toward the timeout
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TQDM_DISABLE": "1",
}
_INHERITED_VARIABLES = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME"]
if sys.platform == "win32":
    _INHERITED_VARIABLES += ["SYSTEMROOT", "PATH"]
_BOOTSTRAP_CODE = (
    "import json, sys; sys.path[:], arguments = json.loads(sys.argv.pop());"
    f"from {__package__}.child_process import main; main(*arguments)"
)


class Launcher:
    """Starts one child process at a time. The caller must call `close`.

    Parameters
    ----------
    private_paths : list of str, or None
        Paths that a confined child cannot read. None disables confinement.
    fork : bool
        Whether to fork children from a server that has already imported the libraries.
    """

    def __init__(self, private_paths: list[str] | None, fork: bool = CAN_FORK) -> None:
        self._private_paths, self._fork = private_paths, fork
        self._root_directory = Path(tempfile.mkdtemp(prefix="rarelearn-")).resolve()
        self._stderr_path = self._root_directory / "errors.txt"
        self._fork_server: subprocess.Popen[bytes] | None = None
        if fork:
            self._control_socket, server_socket = socket.socketpair()
            with server_socket:
                self._fork_server = self._start_interpreter(
                    self._root_directory, stdin=server_socket, stdout=subprocess.DEVNULL
                )

    def _start_interpreter(self, directory: Path, **streams: Any) -> "subprocess.Popen[bytes]":
        from matplotlib import get_cachedir

        environment = {
            name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ
        }
        environment |= _CHILD_ENVIRONMENT | build_scratch_environment(directory)
        environment["MPLCONFIGDIR"] = get_cachedir()  # rebuilding the font cache can take a minute
        environment["IPYTHONDIR"] = str(self._root_directory)
        # The working directory may contain submissions, and a numpy.py there must not be imported.
        import_paths = [
            entry
            for entry in sys.path
            if entry and (Path(entry) != Path.cwd() or Path(entry) == PACKAGE_DIRECTORY.parent)
        ]
        bootstrap_arguments = [
            [*import_paths, str(PACKAGE_DIRECTORY.parent)],
            [str(self._root_directory), self._fork, self._private_paths],
        ]
        with self._stderr_path.open("wb") as stderr:
            return subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOTSTRAP_CODE, json.dumps(bootstrap_arguments)],
                cwd=directory,
                env=environment,
                stderr=stderr,
                start_new_session=True,
                **streams,
            )

    def read_startup_error(self) -> str:
        """Return the last line that the interpreter wrote to stderr during startup."""
        with contextlib.suppress(OSError, IndexError):
            return self._stderr_path.read_text("utf-8", "replace").splitlines()[-1]
        return "the child process exited with empty stderr"

    @contextlib.contextmanager
    def start_child(self, job: Job) -> Iterator[tuple[ChildPipes, Path]]:
        """Yield a new child's pipes and scratch directory. On exit, kill it and delete the latter.

        The caller must close the reply pipe.
        """
        directory = Path(tempfile.mkdtemp(dir=self._root_directory))
        try:
            (directory / JOB_FILE_NAME).write_bytes(pickle.dumps(job))
            with (self._fork_child if self._fork else self._spawn_child)(directory) as pipes:
                yield pipes, directory
        finally:
            remove_scratch_directory(directory)

    @contextlib.contextmanager
    def _fork_child(self, directory: Path) -> Iterator[ChildPipes]:
        if sys.platform == "win32":
            raise OSError("fork=True is not supported on Windows.")
        (request_reader, request_writer), (reply_reader, reply_writer) = os.pipe(), os.pipe()
        with contextlib.suppress(ConnectionError):  # a dead server is detected by an empty reply
            socket.send_fds(
                self._control_socket, [os.fsencode(directory)], [request_reader, reply_writer]
            )
        os.close(request_reader)
        os.close(reply_writer)
        try:
            with os.fdopen(request_writer, "wb", buffering=0) as requests:
                yield requests, os.fdopen(reply_reader, "rb")
        finally:
            with contextlib.suppress(ConnectionError):
                self._control_socket.send(b".")  # the server kills the child, then acknowledges
                self._control_socket.recv(1)

    @contextlib.contextmanager
    def _spawn_child(self, directory: Path) -> Iterator[ChildPipes]:
        child = self._start_interpreter(directory, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert child.stdin and child.stdout
        try:
            yield child.stdin, child.stdout
        finally:
            with contextlib.suppress(psutil.Error):
                for descendant in psutil.Process(child.pid).children(recursive=True):
                    descendant.kill()
            child.kill()
            child.wait()
            with contextlib.suppress(OSError):
                child.stdin.close()

    def close(self) -> None:
        """Kill the fork server, and delete every scratch directory."""
        if self._fork_server:
            self._control_socket.close()
            self._fork_server.kill()
            self._fork_server.wait()
        remove_scratch_directory(self._root_directory)
