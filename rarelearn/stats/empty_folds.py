"""The expected number of events in a random fold, and the probability that it has none."""

from math import comb
from typing import Literal

import numpy as np

from .._inputs import validate_integer

MAX_FOLDS = 200  # the exact sum has about k² / 4 terms


def _validate_counts(n: int, events: int, fold_size: int) -> tuple[int, int, int]:
    n = validate_integer(n, "n", 1)
    return (
        n,
        validate_integer(events, "events", 0, n),
        validate_integer(fold_size, "fold_size", 1, n),
    )


def expected_events(n: int, events: int, fold_size: int) -> float:
    """Return the mean number of events in a randomly drawn fold.

    Parameters
    ----------
    n, events : int
        The number of rows in the whole sample, and the number of events among them.
    fold_size : int
        The number of rows in the fold.

    Examples
    --------
    >>> expected_events(n=200, events=10, fold_size=33)
    1.65
    """
    n, events, fold_size = _validate_counts(n, events, fold_size)
    return fold_size * events / n


def empty_fold_probability(
    n: int, events: int, fold_size: int, method: Literal["binomial", "hypergeometric"]
) -> float:
    """Return the probability that one given, randomly drawn fold has no events.

    Parameters
    ----------
    n, events, fold_size
        As for `expected_events`.
    method : {"binomial", "hypergeometric"}
        ``"binomial"`` treats the rows as independent draws, which is an approximation.
        ``"hypergeometric"`` samples without replacement, which is exact. There is no
        default, because a report should say which was used.

    Examples
    --------
    >>> round(empty_fold_probability(n=200, events=10, fold_size=33, method="binomial"), 4)
    0.184
    >>> round(empty_fold_probability(n=200, events=10, fold_size=33, method="hypergeometric"), 4)
    0.1573
    """
    n, events, fold_size = _validate_counts(n, events, fold_size)
    prevalence = events / n
    if method == "binomial":
        return (1 - prevalence) ** fold_size
    if method != "hypergeometric":
        raise ValueError(f'method must be "binomial" or "hypergeometric", not {method!r}.')
    if events > n - fold_size:
        return 0.0
    # This is comb(n - fold_size, events) / comb(n, events), without the large integers.
    i = np.arange(events)  # event i must be in one of the remaining rows outside the fold
    return float(np.prod((n - fold_size - i) / (n - i)))


def any_empty_fold_probability(n: int, events: int, k: int) -> float:
    """Return the exact probability that at least one of `k` random folds has no events.

    The folds are as equal in size as `n` allows, and are not stratified.

    Parameters
    ----------
    n, events
        As for `expected_events`.
    k : int
        The number of folds. With fewer events than folds the result is 1; otherwise `k` may be
        at most 200.

    Examples
    --------
    >>> round(any_empty_fold_probability(n=200, events=10, k=6), 4)
    0.7089
    """
    n, events, _ = _validate_counts(n, events, 1)
    k = validate_integer(k, "k", 2, n)
    if events < k:
        return 1.0
    validate_integer(k, "k", 2, MAX_FOLDS)
    size, large_folds = divmod(n, k)  # the large folds have size + 1 rows
    small_folds = k - large_folds
    union_bound = sum(
        fold_count * empty_fold_probability(n, events, fold_size, "hypergeometric")
        for fold_count, fold_size in [(small_folds, size), (large_folds, size + 1)]
    )
    if union_bound < 1e-16:  # the probability of two empty folds is then below float precision
        return union_bound

    # Inclusion-exclusion, in exact integers: add the ways to leave 1 chosen fold empty, subtract
    # the ways to leave 2, and so on, until a term is negligible. Of the empty folds, i are large.
    ways = 0
    for empty in range(1, k):
        term = sum(
            comb(large_folds, i) * comb(small_folds, empty - i) * comb(n - empty * size - i, events)
            for i in range(max(0, empty - small_folds), min(empty, large_folds) + 1)
        )
        ways += term if empty % 2 else -term
        if term * 10**18 <= ways:
            break
    return ways / comb(n, events)
