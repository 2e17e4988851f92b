"""A child's temporary working directory. Student code controls its contents."""

import contextlib
import itertools
import os
import tempfile
from pathlib import Path

from .job import MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES


def build_scratch_environment(directory: Path) -> dict[str, str]:
    """Return environment variables that make `directory` the home and temporary directory."""
    return dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(directory))


def exceeds_scratch_limits(directory: Path) -> bool:
    """Return whether `directory` has too many bytes or entries, or cannot be measured."""
    total_bytes = entry_count = 0
    pending = [str(directory)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    total_bytes += entry.stat(follow_symlinks=False).st_size
                    entry_count += 1
                    if total_bytes > MAX_SCRATCH_BYTES or entry_count > MAX_SCRATCH_FILES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False


def remove_scratch_directory(directory: Path) -> None:
    """Delete `directory`, even if subdirectories are unreadable or too deep for `shutil.rmtree`."""
    with contextlib.suppress(OSError):
        # Each subdirectory is moved here before it is emptied, so that no path grows long.
        staging_directory = Path(tempfile.mkdtemp(dir=directory))
        counter, pending = itertools.count(), [directory]
        while pending:
            current = pending.pop()
            for entry in [entry for entry in current.iterdir() if entry != staging_directory]:
                if entry.is_symlink() or not entry.is_dir():
                    entry.unlink()
                else:
                    entry.chmod(0o700)
                    pending.append(entry.rename(staging_directory / str(next(counter))))
            if current != directory:
                current.rmdir()
        staging_directory.rmdir()
        directory.rmdir()
