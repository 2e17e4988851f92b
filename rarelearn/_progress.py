"""Progress bars, and a parallel map over joblib that shows one."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast


def track_progress[T](items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, with a progress bar after one second on a terminal or in a notebook.

    ``TQDM_DISABLE=1`` hides it. Passing tqdm's own `disable` argument would override that.
    """
    ipython = sys.modules.get("IPython")
    is_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    if not (is_notebook or (sys.stderr and sys.stderr.isatty())):
        return items
    from tqdm import tqdm  # tqdm.auto's widget leaves "model not found" in a saved notebook

    # Jupyter shows stderr in red, and cannot move the cursor up to redraw nested bars.
    options = {"file": sys.stdout, "position": 0} if is_notebook else {}
    return tqdm(items, desc=label, total=total, delay=1, leave=False, **options)


def map_parallel[T, R](
    function: Callable[[T], R], items: Sequence[T], label: str, n_jobs: int | None
) -> list[R]:
    """Return ``function(item)`` for each item, in order, using the active joblib backend."""
    from joblib import Parallel, delayed

    try:
        pool = Parallel(n_jobs=n_jobs, return_as="generator")
    except ValueError:  # some backends do not support return_as="generator"
        pool = Parallel(n_jobs=n_jobs)
    caller_pid, filters = os.getpid(), list(warnings.filters)
    tasks = (delayed(_call_with_filters)(function, item, caller_pid, filters) for item in items)
    return list(track_progress(pool(tasks), label, len(items)))


def _call_with_filters[T, R](
    function: Callable[[T], R], item: T, caller_pid: int, filters: list[Any]
) -> R:
    """Return ``function(item)``, applying the caller's warning `filters` in a worker process.

    scikit-learn's ``Parallel`` also passes filters on, but it resets them in threads too, which
    share one list of filters with the caller.
    """
    if os.getpid() == caller_pid:
        return function(item)
    with warnings.catch_warnings():
        cast(list[Any], warnings.filters)[:] = filters
        return function(item)
