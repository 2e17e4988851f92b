"""Save a handout or an export without overwriting the instructor's edits."""

import json
from pathlib import Path
from typing import Any

from ..._files import is_unedited, write_atomically
from ...practice.parts.base import JsonObject
from ..notebook.identity import compute_short_digest
from ..notebook.payloads import SIGNATURE_PREFIX


def is_sealed_notebook(path: Path) -> bool:
    """Return whether `path` is a file that contains a sealed question's signature."""
    return path.is_file() and f'"{SIGNATURE_PREFIX}'.encode() in path.read_bytes()


def _compute_source_checksum(notebook: Any, command_name: str) -> str:
    return compute_short_digest(
        command_name, *(json.dumps("".join(cell["source"])) for cell in notebook["cells"])
    )


def save_notebook(notebook: JsonObject, path: Path, command_name: str, force: bool) -> None:
    """Write `notebook`. Without `force`, replace only an unedited one from the same command.

    Edits are detected by a checksum of the cells, which is added to the metadata as ``seal``.
    """
    notebook["metadata"]["rarelearn"]["seal"] = _compute_source_checksum(notebook, command_name)
    force = force or is_unedited(
        path,
        lambda content: json.loads(content)["metadata"]["rarelearn"]["seal"],
        lambda content: _compute_source_checksum(json.loads(content), command_name),
    )
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    save_file(f"{text}\n".encode(), path, force)


def save_file(content: bytes, path: Path, force: bool) -> None:
    """Write `content` atomically. A file with other content is replaced only with `force`."""
    check_can_overwrite(content, path, force)
    write_atomically(path, content)


def check_can_overwrite(content: bytes, path: Path, force: bool) -> None:
    """Raise a ValueError if `path` is a directory or, without `force`, has other content."""
    if path.is_dir():
        raise ValueError(f"{path} is a directory. Give the name of a file to write.")
    if path.exists() and not force and path.read_bytes() != content:
        raise ValueError(
            f"{path} has been edited, or has other content. Choose another name, or add --force."
        )
