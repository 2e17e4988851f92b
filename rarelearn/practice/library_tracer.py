"""Detect the libraries that a learner's function uses, for questions that restrict them."""

import contextlib
import dis
import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from types import FrameType, ModuleType
from typing import Any

_DISPLAY_NAMES = {
    "numpy": "NumPy",
    "scipy": "SciPy",
    "sklearn": "scikit-learn",
    "rarelearn": "`rl`",
}
_TOOL_IDS = (3, 4, 5, 2, 1, 0)  # of sys.monitoring, with those that no convention reserves first
_IGNORED_PACKAGES = {"IPython", "ipykernel", "lazy_loader"}  # the notebook's infrastructure


def format_library_names(libraries: Sequence[str]) -> str:
    """Return import names as a phrase of display names.

    Examples
    --------
    >>> format_library_names(["numpy", "pandas"]), format_library_names([])
    ('NumPy and pandas', 'plain Python')
    """
    return " and ".join(_DISPLAY_NAMES.get(name, name) for name in libraries) or "plain Python"


@contextlib.contextmanager
def trace_libraries(
    function: Callable[..., Any], allowed_libraries: Sequence[str], forbidden_libraries: set[str]
) -> Iterator[Callable[..., Any]]:
    """Yield `function`, wrapped so that each other library it uses joins `forbidden_libraries`.

    A use is a name or a call in the function or in its helpers. Calls that a library itself makes
    are not counted, and nor is the standard library.
    """
    is_learner_module = cache(_is_learner_module)

    @cache
    def find_forbidden(*module_names: str) -> set[str]:
        return _find_libraries(module_names) - set(allowed_libraries)

    def call_function(*arguments: Any) -> Any:
        return function(*arguments)

    def on_return(*unused: Any) -> Any:
        """Inspect the returning frame. Disable the event wherever it can show nothing new."""
        frame = sys._getframe(1)
        module_name = _get_frame_module(frame)
        if is_learner_module(module_name):
            forbidden_libraries.update(find_forbidden(*_iter_referenced_modules(frame)))
        elif find_forbidden(module_name) and not module_name.startswith(f"{__package__}."):
            caller = frame.f_back or frame
            is_direct_call = caller.f_code is call_function.__code__
            if is_direct_call or is_learner_module(_get_frame_module(caller)):
                forbidden_libraries.update(find_forbidden(module_name))
            return None
        return sys.monitoring.DISABLE

    forbidden_libraries.update(find_forbidden(_get_origin_module(function)))
    with _monitor_returns(on_return):
        yield call_function


@contextlib.contextmanager
def _monitor_returns(callback: Callable[..., Any]) -> Iterator[None]:
    """Call `callback` whenever a Python function returns."""
    monitoring, event = sys.monitoring, sys.monitoring.events.PY_RETURN
    tool_id = next(i for i in _TOOL_IDS if monitoring.get_tool(i) is None)
    with contextlib.ExitStack() as stack:
        if gc.isenabled():
            gc.disable()  # otherwise another library's finalizer could appear to be the learner's
            stack.callback(gc.enable)
        monitoring.use_tool_id(tool_id, "rarelearn")
        stack.callback(monitoring.free_tool_id, tool_id)
        monitoring.register_callback(tool_id, event, callback)
        monitoring.set_events(tool_id, event)
        stack.callback(monitoring.set_events, tool_id, monitoring.events.NO_EVENTS)
        monitoring.restart_events()  # an earlier callback disabled some
        yield


def _get_frame_module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _is_learner_module(module_name: str) -> bool:
    package = module_name.partition(".")[0]
    return package not in sys.stdlib_module_names and not _is_installed_package(package)


def _is_installed_package(package: str) -> bool:
    path = str(getattr(sys.modules.get(package), "__file__", ""))
    return package == "rarelearn" or (package != "__main__" and "-packages" in path)


def _find_libraries(module_names: Iterable[str]) -> set[str]:
    """Return the installed top-level packages that contain these modules."""
    packages = {name.partition(".")[0] for name in module_names} - _IGNORED_PACKAGES
    return set(filter(_is_installed_package, packages))


def _iter_referenced_modules(frame: FrameType) -> Iterator[str]:
    """Yield the modules that a function names: the only way to detect calls into compiled code."""
    for instruction in dis.get_instructions(frame.f_code):
        if instruction.opname == "IMPORT_NAME":
            yield instruction.argval
        elif instruction.opname == "LOAD_GLOBAL":
            yield _get_origin_module(frame.f_globals.get(instruction.argval))
    yield from map(_get_origin_module, frame.f_locals.values())


def _get_origin_module(value: Any) -> str:
    """Return the name of a module, "scipy" for a SciPy ufunc, and "" for any other value."""
    if isinstance(value, ModuleType):
        return value.__name__
    if type(value).__name__ == "ufunc" and hasattr(sys.modules.get("scipy.special"), "expit"):
        is_scipy = vars(sys.modules["scipy.special"]).get(value.__name__) is value
        return "scipy" if is_scipy else ""  # a ufunc does not record its module
    return ""
