"""Write a run's files to a staging directory, and move them into the results when all are done.

A manifest with the digest of each generated file identifies those that the instructor has edited
or added. Only an unedited, generated file is ever replaced or deleted.
"""

import contextlib
import itertools
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from ..._files import compute_sha256, is_unedited, read_manifest, write_manifest

GRADEBOOK_FILE = "gradebook.csv"
REPORT_FILE = "report.html"
UPLOAD_FILE = "upload.csv"
FEEDBACK_ZIP_FILE = "feedback.zip"
OVERRIDES_FILE = "marks.csv"
MANIFEST_FILE = ".rarelearn-results.json"
FEEDBACK_DIRECTORY = "feedback"
WRITTEN_DIRECTORY = "written"
_STAGING_PREFIX = ".rarelearn-drafts-"


@contextlib.contextmanager
def create_staging_directory(output_directory: Path) -> Iterator[Path]:
    """Yield a temporary directory inside `output_directory`, and so on the same file system."""
    for path in (output_directory, output_directory / FEEDBACK_DIRECTORY):
        if path.exists() and not path.is_dir():
            raise ValueError(f"{path} is a file, but the results need a directory at that path.")
    output_directory.mkdir(parents=True, exist_ok=True)
    for stale in output_directory.glob(f"{_STAGING_PREFIX}*"):  # left by a run that was killed
        pid = stale.name.removeprefix(_STAGING_PREFIX).partition("-")[0]
        if pid.isdecimal() and not psutil.pid_exists(int(pid)):
            shutil.rmtree(stale, ignore_errors=True)
    prefix = f"{_STAGING_PREFIX}{os.getpid()}-"
    with tempfile.TemporaryDirectory(prefix=prefix, dir=output_directory) as staging_directory:
        Path(staging_directory, FEEDBACK_DIRECTORY).mkdir()
        yield Path(staging_directory).resolve()


def _list_result_files(directory: Path) -> list[str]:
    """Return the relative paths of the result files in `directory`, with the gradebook first."""
    pages = sorted(
        path.relative_to(directory).as_posix()
        for subdirectory in (WRITTEN_DIRECTORY, FEEDBACK_DIRECTORY)
        for path in directory.glob(f"{subdirectory}/*.html")
    )
    names = [GRADEBOOK_FILE, UPLOAD_FILE, REPORT_FILE, FEEDBACK_ZIP_FILE, *pages]
    return [name for name in names if (directory / name).is_file()]


@contextlib.contextmanager
def _ignore_interrupts() -> Iterator[None]:
    """Ignore SIGINT and SIGTERM. Only the main thread can set signal handlers."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    signals = [signal.SIGINT, signal.SIGTERM] if is_main_thread else []
    previous_handlers = {number: signal.signal(number, signal.SIG_IGN) for number in signals}
    try:
        yield
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)


def publish_results(
    staging_directory: Path, output_directory: Path, on_cleared: Callable[[], None]
) -> list[Path]:
    """Move the staged files into `output_directory`, and return the backups of edited files.

    Every old file is removed before `on_cleared` is called and any new file arrives. So a process
    that is killed may leave some files missing, but never leaves those of two runs.
    """
    old_digests = read_manifest(output_directory / MANIFEST_FILE)
    new_digests = {
        name: compute_sha256((staging_directory / name).read_bytes())
        for name in _list_result_files(staging_directory)
    }
    for path in staging_directory.iterdir():
        if path.is_dir():
            (output_directory / path.name).mkdir(exist_ok=True)
    backups = []
    with _ignore_interrupts():
        # The gradebook is first: if a spreadsheet has locked it, no output has changed yet.
        for name in _list_result_files(output_directory):
            path = output_directory / name
            try:
                if any(is_unedited(path, each.get(name)) for each in (old_digests, new_digests)):
                    path.unlink()
                elif name in old_digests or name in new_digests:
                    paths = (path.with_stem(f"{path.stem}.edited-{n}") for n in itertools.count(1))
                    backups.append(path.rename(next(each for each in paths if not each.exists())))
            except PermissionError:
                raise OSError(
                    f"{path} cannot be replaced. If it is open, close it and grade again."
                ) from None
        write_manifest(output_directory / MANIFEST_FILE, new_digests)
        on_cleared()
        for name in reversed(new_digests):  # the gradebook is last, so it marks a complete set
            (staging_directory / name).replace(output_directory / name)
    return backups
