"""An IPython shell that runs cells as a kernel would, discards output, and collects answers."""

import contextlib
import importlib
import io
import random
import re
import sys
from collections.abc import Callable
from typing import Any, NoReturn, override

import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

import rarelearn as rl

from .cell_failure import FailureKind
from .job import MAX_OUTPUT_BYTES, Job, JobCell
from .question_stubs import AssignmentStub

# These configure the display, the working directory or packages. They cannot work in the sandbox,
# and grading does not need them.
_IGNORED_MAGICS = """
    matplotlib config autosave load_ext reload_ext autoreload cd pushd popd
    pip conda mamba micromamba uv
"""
_PRELOADED_MODULES = """
    matplotlib.pyplot scipy.stats sklearn.linear_model sklearn.metrics sklearn.model_selection
    sklearn.pipeline sklearn.preprocessing
"""


class _HeadlessShell(InteractiveShell):
    _skipped_names: frozenset[str] = frozenset()  # the names in statements that were skipped

    def _do_nothing(self, *args: Any, **kwargs: Any) -> None:
        """Skip a shell command, a GUI event loop or the formatting of a traceback."""

    system = showtraceback = showsyntaxerror = showindentationerror = enable_gui = _do_nothing

    @override
    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _IGNORED_MAGICS.split():
            return None
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    @override
    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one statement, and return whether to abort its cell.

        The cell continues after an ImportError or OSError: the grader may lack a library or file.
        It also continues after a NameError for a name that such a statement would have defined.
        """
        first_error = result.error_in_exec if result else None
        failed = await super().run_code(code_obj, result, async_=async_)
        if not failed or not result:
            return bool(failed)
        error = result.error_in_exec
        can_continue = isinstance(error, ImportError | OSError) or (
            isinstance(error, NameError) and error.name in self._skipped_names
        )
        if can_continue:
            self._skipped_names |= set(code_obj.co_names)
        result.error_in_exec = first_error or error  # the first is the root cause
        return not can_continue

    @override
    def getoutput(self, *args: Any, **kwargs: Any) -> SList:
        return SList()

    def ask_exit(self) -> NoReturn:
        raise SystemExit


class _OutputCounter(io.TextIOBase):
    """A stream that discards text, and calls `on_limit` once `size` exceeds `MAX_OUTPUT_BYTES`."""

    encoding = "utf-8"

    def __init__(self, on_limit: Callable[[], None]) -> None:
        self.size, self._on_limit = 0, on_limit

    @override
    def write(self, text: str) -> int:
        self.size += len(text)
        if self.size > MAX_OUTPUT_BYTES:
            self._on_limit()
        return len(text)


def create_shell() -> InteractiveShell:
    """Return the singleton shell, with common imports preloaded so that no cell is timed for them.

    Do not fit a model here: OpenMP would then hang in a forked child.
    """
    shell = _HeadlessShell.instance(config=Config(HistoryManager={"enabled": False}))
    assert shell.display_formatter
    shell.display_formatter.active_types = []
    for module in _PRELOADED_MODULES.split():
        importlib.import_module(module)
    for name in ("log_loss", "assign_folds", "empty_fold_probability", "out_of_fold", "Weighted"):
        getattr(rl, name)  # triggers its lazy import
    rl.datasets.heart_failure()
    with contextlib.redirect_stdout(io.StringIO()):
        shell.run_cell("import rarelearn as rl\nrl.setup()\n0")
    return shell


class NotebookSession:
    """One run of a notebook.

    `on_output_limit` is called if a cell prints more than `MAX_OUTPUT_BYTES`, and must not return.
    """

    def __init__(
        self, shell: InteractiveShell, job: Job, on_output_limit: Callable[[], None]
    ) -> None:
        self._shell, self._job = shell, job
        self._output = _OutputCounter(on_output_limit)
        self._assignment = stub = AssignmentStub(job)
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self._output, self._output

        # Unseeded random draws must be reproducible. NumPy has no public way to seed generators
        # that are created later without a seed, so their entropy source is replaced.
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits

        vars(rl).update(
            exercise=stub.exercise,
            exercises=stub.exercises,
            progress=stub,
            review=stub,
            assignment=lambda *args, **kwargs: stub,
        )
        # An answer cell still runs if it was moved above the cells that define these names.
        shell.user_ns.update(np=np, pd=pd, rl=rl, hw=stub, student_id=job.student)
        shell.user_ns.update({f"q{i + 1}": stub.question(i + 1) for i in range(len(job.questions))})

    def run_cell(self, cell: JobCell) -> dict[str, Any]:
        """Run `cell`, and return the reply for the supervisor.

        The reply has the cell's ``error``, the answers that it ``checked`` or ``assigned``, and the
        names that it ``defined``. After a MemoryError, it has only ``stop``.
        """
        namespace, checked = self._shell.user_ns, self._assignment.checked_answers
        values_before = {key: namespace.get(key.partition(".")[2]) for key in cell.variable_ranks}
        names_before = set(namespace)
        checked.clear()
        self._output.size = 0
        result = self._shell.run_cell(cell.source)
        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, MemoryError):
            return {"stop": FailureKind.MEMORY_LIMIT}
        assigned = {}
        for part_key in [key for key in cell.variable_ranks if key not in checked]:
            number, _, name = part_key.partition(".")
            # The identity test alone misses the reassignment of an interned letter or small int.
            has_assignment = error is None and re.search(rf"(?m)^{name} *=", cell.source)
            if has_assignment or namespace.get(name) is not values_before[part_key]:
                question = self._job.questions[int(number) - 1]
                assigned[part_key] = question.serializers[name](namespace.get(name))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        return {
            "defined": [name for name in namespace if name not in names_before][:1000],
            "error": None if error is None else f"{type(error).__name__}: {error}"[:300],
            "checked": checked,
            "assigned": assigned,
        }
