"""Import a bank of exercises, built-in or custom, from a file or a directory."""

import importlib
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from .._files import compute_sha256
from .exercise import Exercise


def read_bank(path: Path, source_digest: str = "") -> Iterator[tuple[str, list[Exercise]]]:
    """Yield the name and ``EXERCISES`` of the module at `path`, or of each module in it by name.

    Modules are imported lazily. One whose name starts with ``_`` is a helper, which the others
    import relatively. For each new `source_digest`, the bank is imported again from its source.
    """
    directory = str((path if path.is_dir() else path.parent).resolve())
    suffix = compute_sha256(ascii([directory, source_digest]).encode())[:8]
    package = ModuleType(f"_rarelearn_bank_{suffix}")
    package.__path__ = [directory]
    sys.modules.setdefault(package.__name__, package)
    if path.is_dir():
        names = [m.name for m in pkgutil.iter_modules([directory]) if not m.name.startswith("_")]
    else:
        names = [path.stem]
    for name in sorted(names):
        previous_setting = sys.dont_write_bytecode
        if source_digest:  # cached bytecode would hide an edit made within the same second
            sys.dont_write_bytecode = True
            importlib.invalidate_caches()
        try:
            module = importlib.import_module(f".{name}", package.__name__)
        finally:
            sys.dont_write_bytecode = previous_setting
        exercises = getattr(module, "EXERCISES", None)
        if not isinstance(exercises, list | tuple) or not all(
            isinstance(exercise, Exercise) for exercise in exercises
        ):
            raise ValueError(f"{module.__file__} must list its exercises, as EXERCISES = [...].")
        yield name, list(exercises)
