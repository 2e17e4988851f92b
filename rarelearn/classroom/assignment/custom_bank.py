"""Load an instructor's custom exercises, and report their errors by file and line."""

import contextlib
import functools
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..._files import compute_sha256
from ...practice.exercise import Exercise
from ...practice.loader import read_bank
from ...practice.parts.base import Part
from ...practice.parts.choice import Choice
from ...practice.parts.function import Function
from ...practice.parts.number import Number


class BankError(ValueError):
    """An error in an exercise declaration. Its message starts with the file and line."""


@contextlib.contextmanager
def locate_bank_errors(bank_path: Path | None, default_location: str) -> Iterator[None]:
    """Re-raise any error as a `BankError` that starts with a source location.

    That is the innermost traceback frame under `bank_path`, or else `default_location`.
    """
    try:
        yield
    except BankError:
        raise
    except (Exception, SystemExit) as error:
        frames = [
            (frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)
        ]
        message = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            frames.append((str(error.filename), error.lineno))
            message = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, AttributeError) and type(error.obj).__name__ == "Values":
            value_names = ", ".join(name for name in vars(error.obj) if name != "stream")
            message = f"Unknown value: {error.name!r}. The variant's values are: {value_names}."
        if "'utf-8' codec" in message:
            message += ". Save the file as UTF-8, or specify its encoding where it is read."
        location = default_location
        for filename, line_number in frames:
            if bank_path and Path(filename).is_relative_to(bank_path):
                location = f"{filename}, line {line_number}"
        has_location = message.startswith(str(bank_path))
        raise BankError(message if has_location else f"{location}: {message}") from error


@dataclass(frozen=True)
class CustomBank:
    """A Python file, or a directory of them, that declares an instructor's exercises."""

    working_directory: Path  # the assignment's directory, in which the bank's code runs
    name: str  # the bank's path relative to that directory
    path: Path
    source_digest: str  # part of the cache key, so that an edited bank is loaded again

    @classmethod
    def locate(cls, directory: Path, name: str) -> "CustomBank":
        """Return the bank at ``directory / name``, without running its code."""
        path = (directory / name).resolve()
        source_paths = sorted(path.rglob("*.py")) if path.is_dir() else [path]
        if not (source_paths and path.exists() and source_paths[0].suffix == ".py"):
            raise ValueError(
                f"bank must be a Python file or a directory of them, but {directory / name} is not."
            )
        source = b"".join(source_path.read_bytes() for source_path in source_paths)
        return cls(directory.resolve(), name, path, compute_sha256(source))

    @property
    def exercises(self) -> dict[str, Exercise]:
        """The bank's exercises, by id."""
        return _load_exercises(self)


@functools.cache
def _load_exercises(bank: CustomBank) -> dict[str, Exercise]:
    with locate_bank_errors(bank.path, str(bank.path)), contextlib.chdir(bank.working_directory):
        declared_exercises = [
            exercise
            for _, module_exercises in read_bank(bank.path, bank.source_digest)
            for exercise in module_exercises
        ]
    exercises: dict[str, Exercise] = {}
    for exercise in dict.fromkeys(declared_exercises):
        location = exercise.source_location
        if duplicate := exercises.get(exercise.id):
            raise BankError(
                f"{location}: the id {exercise.id!r} is already used at "
                f"{duplicate.source_location}."
            )
        with locate_bank_errors(bank.path, location):
            parts = [_wrap_part_callbacks(bank, part) for part in exercise.parts]
            wrapped = _wrap_callbacks(bank, exercise, location, "draw", "work", "require")
            exercises[exercise.id] = replace(wrapped, parts=parts)
    return exercises


def _wrap_part_callbacks(bank: CustomBank, part: Any) -> Part:
    """Return a copy of `part` with its callbacks wrapped by `_wrap_callbacks`."""
    location = part.source_location
    if isinstance(part, Function) and not all(
        name.isidentifier() and find_spec(name) for name in part.libraries or []
    ):
        raise BankError(
            f"{location}: libraries must list installed packages as they are imported, "
            f'such as ["sklearn"], but is {part.libraries!r}.'
        )
    if isinstance(part, Choice):
        options = [_wrap_callbacks(bank, option, location, "when") for option in part.options]
        part = replace(part, options=options)
    if isinstance(part, Number):
        mistakes = [_wrap_callbacks(bank, mistake, location, "value") for mistake in part.mistakes]
        part = replace(part, mistakes=mistakes)
    return _wrap_callbacks(bank, part, location, *part.callback_names)


def _wrap_callbacks(bank: CustomBank, declaration: Any, location: str, *field_names: str) -> Any:
    """Return a copy of the dataclass `declaration` with the callbacks in `field_names` wrapped.

    A wrapped callback runs in the bank's working directory, and raises only `BankError`.
    """

    def wrap_callback(name: str, callback: Callable[..., Any]) -> Callable[..., Any]:
        if not callable(callback):
            raise BankError(
                f"{location}: {name} must be a function, as in {name}=lambda v: ..., "
                f"but is {callback!r:.80}."
            )

        @functools.wraps(callback)
        def call_in_bank(*arguments: Any) -> Any:
            with locate_bank_errors(bank.path, location), contextlib.chdir(bank.working_directory):
                return callback(*arguments)

        return call_in_bank

    wrapped_callbacks = {
        name: wrap_callback(name, callback)
        for name in field_names
        if (callback := getattr(declaration, name)) is not None
    }
    return replace(declaration, **wrapped_callbacks)
