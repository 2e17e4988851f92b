"""Limit BLAS to one thread for small matrix products."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

MIN_MULTITHREADED_SIZE = 10**6  # elements in X


@cache
def _get_blas_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def limit_blas_threads(size: int) -> AbstractContextManager[Any]:
    """Return a context that limits BLAS to one thread, unless X's element count `size` is large.

    On small products, synchronization dominates, which on a busy machine makes a fit several times
    slower. An existing limit is not changed, so that the code that set it can restore it.
    """
    if size >= MIN_MULTITHREADED_SIZE or all(
        library["num_threads"] == 1 for library in _get_blas_controller().info()
    ):
        return nullcontext()
    return _get_blas_controller().limit(limits=1)
