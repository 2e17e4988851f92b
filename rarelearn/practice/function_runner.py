"""Call a learner's function on each test case. This module has no access to answer keys."""

import contextlib
import dis
import io
import re
import traceback
import warnings
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple, override

from .answer_serialization import UNSERIALIZABLE_KEY, serialize_answer
from .call_timer import TIMEOUT_MESSAGE, CallTimer
from .cases import Case
from .library_tracer import trace_libraries

# One call, as it is stored: the serialized return "value", the "error" as "Type: message" or None,
# and whether the call "changed" an argument.
Trial = dict[str, Any]

MAX_STDOUT_LENGTH = 600  # characters per call
_STUB_OPCODES = re.compile(r"RESUME|NOP|POP_TOP|RETURN_VALUE|\w+_CONST(ANT)?")


class _CallResult(NamedTuple):
    return_value: Any
    trial: Trial
    trace: list[str]  # as it is stored: the source line that raised, then the captured stdout


def is_timeout_error(error: Any) -> bool:
    """Return whether the ``error`` of a `Trial` records a timeout."""
    return bool(error == f"TimeoutError: {TIMEOUT_MESSAGE}")


def serialize_function_answer(
    answer: Any,
    cases: Sequence[Case],
    libraries: Sequence[str] | None = None,
    timeout: float | None = None,
) -> Any:
    """Serialize a function as its ``trials``, with the digests of their `cases`.

    With `libraries`, any other libraries that it used are listed under ``uses``. With `timeout`,
    in seconds, a slower call is interrupted, and ``traces`` holds each call's failing line and
    stdout, unless all of them are empty. An unimplemented stub is serialized as None (blank).

    Examples
    --------
    >>> serialize_function_answer(lambda y: y.mean(), [Case("two rows", [0, 1])])["trials"]
    [{'value': 0.5, 'error': None, 'changed': False}]
    """
    if answer is None or answer is ...:
        return None
    if not callable(answer):
        return {UNSERIALIZABLE_KEY: type(answer).__name__}
    forbidden_libraries: set[str] = set()
    tracer = (
        contextlib.nullcontext(answer)
        if libraries is None
        else trace_libraries(answer, libraries, forbidden_libraries)
    )
    filename = getattr(getattr(answer, "__code__", None), "co_filename", "")
    calls: list[_CallResult] = []
    with warnings.catch_warnings(action="ignore"), CallTimer(timeout) as timer, tracer as function:
        for case in cases:
            if calls and is_timeout_error(calls[-1].trial["error"]):
                calls.append(calls[-1])  # do not wait for a second timeout
            else:
                calls.append(_call_function(function, case, filename, timer))
    is_stub = bool(filename) and all(
        _STUB_OPCODES.fullmatch(instruction.opname) for instruction in dis.get_instructions(answer)
    )
    if all(
        call.return_value is ...
        or (is_stub and call.return_value is None and not call.trial["error"])
        for call in calls
    ):
        return None
    serialized: dict[str, Any] = {
        "trials": [call.trial for call in calls],
        "cases": [case.digest for case in cases],
    }
    if forbidden_libraries:
        serialized["uses"] = sorted(forbidden_libraries)
    if timeout and any(any(call.trace) for call in calls):
        serialized["traces"] = [call.trace for call in calls]
    return serialized


def run_case(function: Any, case: Case, timeout: float | None = None) -> Trial:
    """Return the trial of an author's `function` on one `case`."""
    with warnings.catch_warnings(action="ignore"), CallTimer(timeout) as timer:
        return _call_function(function, case, "", timer).trial


class _TailBuffer(io.TextIOBase):
    """A text stream that keeps only the last writes, since an infinite loop may print forever."""

    def __init__(self) -> None:
        self.chunks: deque[str] = deque(maxlen=MAX_STDOUT_LENGTH)

    @override
    def write(self, text: str) -> int:
        self.chunks.append(text)
        return len(text)


def _call_function(function: Any, case: Case, filename: str, timer: CallTimer) -> _CallResult:
    """Call `function` on the arguments of `case`. Only a line of `filename` is traced."""
    arguments = case.create_arguments()
    snapshot = _snapshot_arguments(arguments)
    stdout = _TailBuffer()
    return_value = error = None
    error_line = ""
    try:
        with contextlib.redirect_stdout(stdout), timer.limit_call():
            return_value = function(*arguments)
    except (Exception, SystemExit) as exception:
        error = f"{type(exception).__name__}: {exception}"[:300]
        cause = exception.__context__ if is_timeout_error(error) else exception
        for frame in traceback.extract_tb(cause.__traceback__ if cause else None):
            if frame.filename == filename:
                error_line = f"{frame.lineno}: {frame.line}"[:300].removesuffix(": ")
    trial = {
        "value": serialize_answer(return_value, tagged=True),
        "error": error,
        "changed": _snapshot_arguments(arguments) != snapshot,
    }
    output = "".join(map(str, stdout.chunks))[-MAX_STDOUT_LENGTH:]
    return _CallResult(return_value, trial, [error_line, output])


def _snapshot_arguments(arguments: Sequence[Any]) -> list[Any]:
    """Return a comparable snapshot of `arguments`, to detect mutation."""
    return [
        (argument.shape, argument.tobytes())
        if hasattr(argument, "tobytes")
        else repr(serialize_answer(argument, tagged=True))
        for argument in arguments
    ]
