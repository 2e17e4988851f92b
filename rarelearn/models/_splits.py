"""Cross-validation splitters, and conversion of a `cv` argument to training and held-out rows."""

import numbers
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._inputs import BoolArray, encode_folds, validate_integer, warn_rare_event
from ..stats.folds import assign_folds, check_trainable_folds
from .solver.tuning import Split

NESTED_CV_ADVICE = "Inside another cross-validation, pass cv as a number of folds or a splitter."


@dataclass(eq=False)
class GroupedStratifiedKFold:
    """A scikit-learn splitter into `k` stratified folds that never splits one of its `groups`.

    In a bootstrap resample, the duplicates of a row form a group. Holding out a row whose duplicate
    is in the training set overrates an overfitted model, and so selects too small a penalty.

    After a sampler, or inside another search, `split` receives rows that do not match `groups`.
    It then groups identical rows if `allow_grouping_by_value`, and otherwise raises ValueError.
    """

    k: int  # not n_splits, which CalibratedClassifierCV would check against the class counts
    seed: int
    groups: np.ndarray | None
    allow_grouping_by_value: bool = False

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.k

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[Split]:
        groups = self.groups  # the argument exists only for scikit-learn's signature
        if groups is not None and len(groups) != len(y):
            if not self.allow_grouping_by_value:
                raise ValueError(
                    "A step of model changes the rows, so the duplicates of a row in a bootstrap "
                    'resample cannot be kept in one tuning fold. Use resample="subsample".'
                )
            table = pd.DataFrame(X.toarray() if hasattr(X, "toarray") else np.asarray(X))
            groups = pd.util.hash_pandas_object(table.assign(y=np.asarray(y)), index=False).array
        folds = assign_folds(y, self.k, seed=self.seed, groups=groups)
        yield from convert_folds_to_splits(folds)[0]


@dataclass(eq=False)
class GroupBoundSplitter:
    """A scikit-learn splitter that passes fixed `groups` to `cv`, so that `fit` needs no groups.

    After a sampler, or inside another search, `split` receives rows that do not match `groups`.
    It then uses `fallback_cv`, or raises ValueError if that is None.
    """

    cv: Any
    groups: np.ndarray
    fallback_cv: Any = None

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.cv.get_n_splits(groups=self.groups)

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        if X.shape[0] == len(self.groups):
            return self.cv.split(X, y, self.groups)
        if self.fallback_cv is None:
            raise ValueError(
                f"A step before {type(self.cv).__name__} changes the rows, so their groups are "
                "lost. Put that step inside the model that is tuned."
            )
        return self.fallback_cv.split(X, y)


def take_rows(X: Any, rows: np.ndarray) -> Any:
    """Return the `rows`, by position, of an array or of a pandas or polars frame."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def is_fold_labels(cv: Any) -> bool:
    """Return whether `cv` is each row's fold, rather than a number, a splitter or its splits."""
    if isinstance(cv, list | tuple):
        return not (cv and isinstance(cv[0], list | tuple))
    return hasattr(cv, "__array__") and np.ndim(cv) > 0


def convert_folds_to_splits(folds: Any) -> tuple[list[Split], pd.Index]:
    """Return the training and held-out indices of each fold, and the fold labels."""
    codes, labels = encode_folds(folds)
    masks = (codes == code for code in range(len(labels)))
    return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks], labels


def create_tuning_splits(
    cv: Any, seed: int, X: np.ndarray, is_event: BoolArray, included: BoolArray
) -> tuple[list[Split], pd.DataFrame]:
    """Return validated splits, and their `fold_counts` over the rows where `included` is true."""
    is_fold_count = isinstance(cv, numbers.Real)
    if is_fold_count:
        k = validate_integer(cv, "cv", 2, max(int(included.sum()), 2))
        folds = np.ones(len(X), dtype=np.int64)
        folds[included] = assign_folds(is_event[included], k, seed=seed)
        splits, labels = convert_folds_to_splits(folds)
    elif is_fold_labels(cv):
        if len(cv) != len(X):
            raise ValueError(
                f"cv has fold labels for {len(cv)} rows, but {len(X)} rows are being fitted. "
                f"{NESTED_CV_ADVICE}"
            )
        splits, labels = convert_folds_to_splits(cv)
    elif hasattr(cv, "get_n_splits") or isinstance(cv, list | tuple):
        pairs = cv if isinstance(cv, list | tuple) else cv.split(X, is_event.astype(np.int64))
        rows = np.arange(len(X))
        try:
            splits = [(rows[train], rows[held_out]) for train, held_out in pairs]
        except IndexError as error:
            raise ValueError(
                f"cv has splits that do not index the {len(X)} rows being fitted ({error}). "
                f"{NESTED_CV_ADVICE}"
            ) from None
        labels = pd.RangeIndex(1, len(splits) + 1, name="fold")
    else:
        raise ValueError(
            "cv must be a number of folds, a scikit-learn splitter, a list of its splits or the "
            f"fold of each row, not {cv!r}."
        )

    events = is_event & included
    masks = (included, events)
    table = np.array(
        [
            [np.count_nonzero(mask[rows]) for rows in (held_out, train) for mask in masks]
            for train, held_out in splits
        ],
        dtype=np.int64,
    )
    held_out_sizes, held_out_events = table[:, 0], table[:, 1]
    if (nonempty_count := np.count_nonzero(held_out_sizes)) < 2:
        raise ValueError(
            f"cv must hold out rows in at least 2 folds, not {nonempty_count}, to estimate a "
            "standard error."
        )
    counts = pd.DataFrame(table, labels, ["size", "events", "train_size", "train_events"])
    check_trainable_folds(counts)
    # For a number of folds, assign_folds has already warned.
    if not is_fold_count and events.sum() < len(splits) and not held_out_events.all():
        warn_rare_event(
            f"With fewer events ({events.sum()}) than folds ({len(splits)}), some folds must be "
            "empty of events. Read the curve beside fold_counts_."
        )
    return splits, counts
