"""The learner's progress log: an append-only file with a JSON line per check, hint and solution.

Appending lets several notebooks write concurrently, and a corrupt line affects no other line.
"""

import contextlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from .._files import compute_sha256
from .exercise import Variant

STATE_DIRECTORY_NAME = ".rarelearn"  # its parent is a learner's course directory
FORMAT_VERSION = 2
_UNKNOWN_TIME = datetime(2000, 1, 1, tzinfo=UTC)  # as of a format 1 line, which has no timestamp
_MAX_CLOCK_SKEW = timedelta(days=1)

VariantKey = tuple[str, int | None, str]  # exercise id, variant number, digest of given numbers

_unsaved_lines: dict[Path, list[str]] = {}


class LogEntry(NamedTuple):
    """One line of the log. `serialize` and `deserialize` alone define the stored keys.

    `action` is ``check``, ``hint`` or ``solution``. `variant_number` is None in format 1. A check
    `is_guided` if its feedback ruled out an option of a choice.
    """

    exercise_id: str
    variant_number: int | None
    given_digest: str
    time: datetime
    action: str
    is_solved: bool
    is_guided: bool
    mistakes: list[str]

    @property
    def variant_key(self) -> VariantKey:
        return self.exercise_id, self.variant_number, self.given_digest

    def serialize(self) -> str:
        """Return the entry as one line of JSON, in the current format."""
        return json.dumps(
            {
                "format": FORMAT_VERSION,
                "exercise": self.exercise_id,
                "variant": self.variant_number,
                "numbers": self.given_digest,
                "time": self.time.isoformat(),
                "event": self.action,
                "solved": self.is_solved,
                "guided": self.is_guided,
                "mistakes": self.mistakes,
            }
        )

    @classmethod
    def deserialize(cls, line: bytes) -> "LogEntry":
        """Parse a line in format 1 or 2."""
        data = json.loads(line)
        time = datetime.fromisoformat(data["time"]) if "time" in data else _UNKNOWN_TIME
        return cls(
            exercise_id=str(data["exercise"]),
            variant_number=int(data["variant"]) if "variant" in data else None,
            given_digest=str(data.get("numbers")),
            time=time.astimezone(UTC),
            action=str(data.get("event", "check")),
            is_solved=data["solved"] is True,
            is_guided=data.get("guided") is True,
            mistakes=[str(name) for name in data.get("mistakes", [])],
        )


def get_current_time() -> datetime:
    """Return the current time in UTC, for log entries and review dates."""
    return datetime.now(UTC)


def get_log_path() -> Path:
    """Return the log's path in the enclosing course directory, or else in the current directory."""
    with contextlib.suppress(OSError):  # the current directory may have been deleted
        cwd = Path.cwd()
        enclosing = (path for path in [cwd, *cwd.parents] if (path / STATE_DIRECTORY_NAME).is_dir())
        return next(enclosing, cwd) / STATE_DIRECTORY_NAME / "progress.jsonl"
    return Path(STATE_DIRECTORY_NAME, "progress.jsonl")


def read_entries() -> list[LogEntry]:
    """Return every entry that can be parsed, in the order of writing, including unsaved ones."""
    path = get_log_path()
    lines = [line.encode() for line in _unsaved_lines.get(path, [])]
    with contextlib.suppress(OSError):
        lines = path.read_bytes().splitlines() + lines
    entries = []
    for line in lines:
        with contextlib.suppress(ValueError, TypeError, KeyError, OverflowError, RecursionError):
            entries.append(LogEntry.deserialize(line))
    return _replace_future_times(entries)


def _replace_future_times(entries: list[LogEntry]) -> list[LogEntry]:
    """Return `entries` with no time in the future, which a wrong clock would have written.

    A time within `_MAX_CLOCK_SKEW` becomes the current time. A later one becomes the previous
    entry's: as the current time, it would advance on every read, and its review would never be due.
    """
    now, time = get_current_time(), _UNKNOWN_TIME
    corrected_entries = []
    for entry in entries:
        if entry.time <= now + _MAX_CLOCK_SKEW:
            time = min(entry.time, now)
        corrected_entries.append(entry._replace(time=time))
    return corrected_entries


def compute_given_digest(variant: Variant) -> str:
    """Return a digest that is equal for any two variants with the same given numbers."""
    return compute_sha256(repr(dict(variant.given)).encode())[:8]


def append_entry(
    variant: Variant,
    action: str,
    is_solved: bool = False,
    is_guided: bool = False,
    mistakes: Sequence[str] = (),
) -> None:
    """Append an entry to the log. If the write fails, keep it in memory until the kernel stops."""
    line = LogEntry(
        exercise_id=variant.exercise.id,
        variant_number=variant.number,
        given_digest=compute_given_digest(variant),
        time=get_current_time(),
        action=action,
        is_solved=is_solved,
        is_guided=is_guided,
        mistakes=list(mistakes),
    ).serialize()
    path = get_log_path()
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{line}")  # newline first, so that a partial line cannot corrupt this one
    except OSError:
        _unsaved_lines.setdefault(path, []).append(line)


def are_entries_saved() -> bool:
    """Return whether every entry for this course directory was written to the file."""
    return get_log_path() not in _unsaved_lines
