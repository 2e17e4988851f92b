"""The secret key that determines a sealed assignment's variants, and its file format."""

import hmac
import re
import secrets
from pathlib import Path
from typing import NamedTuple

from ..._files import read_text, write_atomically

SECRET_SUFFIX = ".secret"
SECRET_FILE_MODE = 0o600  # of any file that contains a secret
_HANDED_OUT_MARKER = "handed out"
_FILE_HEADER = """\
# The secret of a rarelearn assignment. Graders need it, and students must not see it.
# Keep a copy: without it, the sealed handout cannot be graded.
"""


class Secret(NamedTuple):
    """An assignment's HMAC key."""

    key: str
    handed_out: bool  # whether it has sealed a handout; until then, `grade` accepts unsealed ones


def compute_hmac(key: str, *components: object) -> str:
    """Return the hexadecimal HMAC-SHA256 of `components`, joined by newlines."""
    message = "\n".join(map(str, components)).encode(errors="replace")
    return hmac.new(key.encode(), message, "sha256").hexdigest()


def read_secret(path: Path) -> Secret | None:
    """Return the secret in the file at `path`, or None if it does not exist."""
    if not path.exists():
        return None
    text = read_text(path, max_size_mb=1)
    if len(keys := re.findall(r"(?m)^\s*([0-9a-f]{64})\s*$", text)) != 1:
        raise ValueError(
            f"{path} is damaged: it must have one line of 64 hexadecimal digits, but has "
            f"{len(keys)}. Restore it from a copy."
        )
    return Secret(keys[0], handed_out=_HANDED_OUT_MARKER in text)


def create_secret() -> Secret:
    """Return a new random secret, without saving it."""
    return Secret(secrets.token_hex(32), handed_out=False)


def save_secret(secret: Secret, path: Path) -> None:
    """Write `secret` to a file that only its owner can read."""
    write_atomically(path, serialize_secret(secret), mode=SECRET_FILE_MODE)


def serialize_secret(secret: Secret) -> bytes:
    """Return the content of the secret's file."""
    return (
        f"{_FILE_HEADER}{secret.key}\n{_HANDED_OUT_MARKER if secret.handed_out else ''}\n".encode()
    )
