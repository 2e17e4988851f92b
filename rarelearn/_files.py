"""Read users' text files, write atomically, and detect edits to generated files."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path


def read_text(path: Path, max_size_mb: int) -> str:
    """Return the text of a UTF-8, UTF-16 or Windows-1252 file, with Unix line endings."""
    from bs4 import UnicodeDammit

    if path.stat().st_size > max_size_mb * 2**20:
        raise ValueError(f"{path} is larger than the limit of {max_size_mb} MB.")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError(f"{path} is not a text file. Save it as text (or CSV) in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Write `content` to a temporary file with permissions `mode`, and rename that to `path`."""
    path = path.resolve()  # replace a symbolic link's target, not the link
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        temporary_path.touch(mode)
        temporary_path.write_bytes(content)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def compute_sha256(content: bytes) -> str:
    """Return the SHA-256 of `content`, in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def is_unedited(
    path: Path,
    recorded_digest: str | Callable[[bytes], str] | None,
    compute_digest: Callable[[bytes], str] = compute_sha256,
) -> bool:
    """Return whether the file at `path` still has the digest that rarelearn recorded for it.

    A file that is missing, has no recorded digest or cannot be parsed counts as edited.

    Parameters
    ----------
    recorded_digest : str, callable or None
        The digest or a prefix of it, or a function that reads a whole digest from the content.
    compute_digest : callable
        Computes the digest from the content. It can ignore changes that are not edits.
    """
    with contextlib.suppress(ValueError, LookupError, TypeError):
        if recorded_digest and path.is_file():
            content = path.read_bytes()
            if callable(recorded_digest):
                return recorded_digest(content) == compute_digest(content)
            return compute_digest(content).startswith(str(recorded_digest))
    return False


def read_manifest(path: Path) -> dict[str, str]:
    """Return the recorded digest of each generated file, by name.

    An unreadable manifest gives an empty dict, so every file counts as edited and none is lost.
    """
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        return dict(json.loads(path.read_bytes())["files"])
    return {}


def write_manifest(path: Path, digests: Mapping[str, str]) -> None:
    """Record the `digests` of generated files, by name."""
    write_atomically(path, json.dumps({"format": 1, "files": digests}).encode())
