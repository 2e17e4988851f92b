"""Fold assignment, and the row and event counts of each fold."""

import heapq
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .._inputs import (
    BoolArray,
    IndexArray,
    check_same_rows,
    encode_folds,
    validate_column,
    validate_integer,
    validate_outcomes,
    warn_rare_event,
    wrap_like_input,
)
from .._text import pluralize_noun


def assign_folds(
    y: ArrayLike,
    k: int = 5,
    *,
    seed: int = 2026,
    stratify: bool = True,
    groups: ArrayLike | None = None,
    event: Any = None,
) -> Any:
    """Assign each row to a fold from 1 to `k`, and warn if a fold has no events.

    Parameters
    ----------
    y : array-like
        Outcomes: 0/1, True/False or Yes/No, or any two labels together with `event`.
    k : int
        The number of folds.
    seed : int
        The same seed gives the same folds on every machine.
    stratify : bool
        Whether to spread the events as evenly as their number allows.
    groups : array-like, optional
        A label for each row, such as its patient or site. A group is never split.
    event : optional
        The label of the rare outcome.

    Returns
    -------
    ndarray, or Series if `y` is one

    Examples
    --------
    >>> y = [1, 1, 1, 0, 0, 0, 0, 0, 0]
    >>> fold_counts(y, assign_folds(y, 3))["events"].tolist()
    [1, 1, 1]
    """
    is_event = validate_outcomes(y, event)
    k = validate_integer(k, "k", 2, max(len(is_event), 2))
    # NumPy guarantees that RandomState's stream never changes between releases.
    rng = np.random.RandomState(validate_integer(seed, "seed"))
    stratum = is_event if stratify else np.zeros_like(is_event)
    if groups is None:  # shuffle the rows, put the events first, and assign 0, 1, …, k − 1, 0, …
        shuffled = rng.permutation(len(is_event))
        order = np.concatenate([shuffled[stratum[shuffled]], shuffled[~stratum[shuffled]]])
        folds = np.empty(len(order), dtype=np.int64)
        folds[order] = np.arange(len(order)) % k
    else:
        group_codes = pd.factorize(validate_column(groups, "groups"))[0]
        check_same_rows(y=y, groups=groups)
        folds = _assign_groups(group_codes, stratum, k, rng)[group_codes]

    empty_folds = np.flatnonzero(np.bincount(folds[is_event], minlength=k) == 0) + 1
    if len(empty_folds):
        unit_count = int(is_event.sum()) if groups is None else len(set(group_codes[is_event]))
        units = "events" if groups is None else "groups with events"
        advice = "Stratifying would spread the events."
        if unit_count < k:
            advice = f"With fewer {units} ({unit_count}) than folds, some folds must be empty."
        warn_rare_event(f"No events in {format_fold_labels(empty_folds)} of {k}. {advice}")
    return wrap_like_input(y, folds + 1, "fold")


def _assign_groups(
    group_codes: IndexArray, y: BoolArray, k: int, rng: np.random.RandomState
) -> IndexArray:
    """Return each group's fold, by greedy assignment in decreasing order of events.

    A group with events goes to the fold with the fewest events so far. A group without events
    goes to the fold with the fewest rows.
    """
    sizes, events = np.bincount(group_codes), np.bincount(group_codes, weights=y)
    if len(sizes) < k:
        raise ValueError(f"k must be at most the number of groups ({len(sizes)}), not {k}.")
    # Jitter the sizes, so that another seed gives other folds even when no two groups tie.
    order = np.lexsort((-sizes * rng.uniform(0.5, 1, len(sizes)), -events))
    folds = np.empty(len(sizes), dtype=np.int64)
    heap = [(0.0, 0, fold) for fold in range(k)]  # a min-heap of (events, rows, fold)
    for batch in (order[events[order] > 0], order[events[order] == 0]):
        heap = sorted((0.0, rows, fold) for _, rows, fold in heap)  # reset the event counts
        for group in batch:
            fold_events, fold_rows, fold = heap[0]
            folds[group] = fold
            heapq.heapreplace(
                heap, (fold_events + float(events[group]), fold_rows + int(sizes[group]), fold)
            )
    return folds


def time_folds(time: ArrayLike, k: int = 5) -> Any:
    """Split the rows into `k` blocks of about equal size, from the earliest (1) to the latest.

    Rows with the same time stay in one block, so many ties can give fewer than `k` blocks.
    Use the result with ``forward=True``, so that each block is predicted from earlier blocks only.

    Parameters
    ----------
    time : array-like
        Numbers or dates.
    k : int
        The number of blocks.

    Examples
    --------
    >>> time_folds([2021, 2019, 2020, 2019, 2021, 2020], 3).tolist()
    [3, 1, 2, 1, 3, 2]
    """
    values = validate_column(time, "time")
    if isinstance(values[0], str):
        raise ValueError(
            f"time contains text, such as {str(values[0])!r}, which may not sort chronologically. "
            "Use pd.to_datetime first."
        )
    blocks = split_into_quantile_groups(values, validate_integer(k, "k", 2))
    last_times = [block[-1] for block in blocks]
    return wrap_like_input(time, np.searchsorted(last_times, values) + 1, "fold")


def split_into_quantile_groups(values: NDArray[Any], k: int) -> list[NDArray[Any]]:
    """Sort `values`, and split them into up to `k` groups of about equal size. Ties stay whole."""
    ordered = np.sort(values)
    k = min(k, len(values))
    cuts = np.arange(1, k) * len(values) // k
    # Move a cut that is inside a run of tied values to the nearer end of that run.
    start, stop = (np.searchsorted(ordered, ordered[cuts], side) for side in ("left", "right"))
    cuts = np.where(cuts - start <= stop - cuts, start, stop)
    return [group for group in np.split(ordered, cuts) if len(group)]


def fold_counts(
    y: ArrayLike, folds: ArrayLike, *, forward: bool = False, event: Any = None
) -> pd.DataFrame:
    """Count the rows and events in each fold, and in its training set.

    Parameters
    ----------
    y, event
        As for `assign_folds`.
    folds : array-like
        The fold of each row.
    forward : bool
        Whether each fold's model trains on the earlier folds only, as with `time_folds`.

    Returns
    -------
    DataFrame
        A row for each fold, with ``size``, ``events``, ``train_size`` and ``train_events``.

    Examples
    --------
    >>> fold_counts([1, 0, 0, 0, 0], [1, 1, 2, 2, 2])
          size  events  train_size  train_events
    fold
    1        2       1           3             0
    2        3       0           2             1
    """
    is_event = validate_outcomes(y, event)
    codes, labels = encode_folds(folds)
    check_same_rows(y=y, folds=folds)
    size, events = np.bincount(codes), np.bincount(codes[is_event], minlength=len(labels))
    total: Any = np.cumsum if forward else np.sum  # over the folds so far, or over all folds
    return pd.DataFrame(
        {
            "size": size,
            "events": events,
            "train_size": total(size) - size,
            "train_events": total(events) - events,
        },
        index=labels,
    )


def check_trainable_folds(counts: pd.DataFrame) -> None:
    """Raise ValueError if a training set in the `fold_counts` table `counts` lacks an outcome."""
    size, events = counts["train_size"].to_numpy(), counts["train_events"].to_numpy()
    for outcome, outcome_counts in [("events", events), ("non-events", size - events)]:
        if (outcome_counts == 0).any():
            fold_names = format_fold_labels(counts.index[outcome_counts == 0])
            raise ValueError(  # lesson 3 shows this message in a stored output
                f"The training rows for {fold_names} hold no {outcome}, "
                "so no model can learn from them. Try stratified folds (assign_folds). "
                f"If all {outcome} lie in one row, group or period, no split can work: say so, "
                "and gather more."
            )


def format_fold_labels(labels: Any) -> str:
    """Return 'fold 2' or 'folds 2, 5', truncated after ten labels."""
    names = ", ".join(str(label) for label in labels[:10]) + (", …" if len(labels) > 10 else "")
    return f"{pluralize_noun('fold', len(labels))} {names}"
