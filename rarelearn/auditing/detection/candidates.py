"""List the columns whose repeated values could mark related rows. The cut-offs are our own."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..._inputs import BoolArray, IndexArray
from ..ingest.columns import MAX_LEVELS
from .intraclass import compute_intraclass_correlations

MAX_SMALL_GROUP_SIZE = 20
MAX_GROUP_FRACTION = 0.2
MIN_STRONG_CORRELATION = 0.5
_MAX_FRACTION_AMONG_SMALL_GROUPS = 0.05
_MIN_REPEATED_VALUES, _MIN_VALUES_WITH_SIMILAR_ROWS = 8, 5
_MAX_COMPARED_COLUMNS = 30  # so that the time does not grow with the square of the column count


class Candidate(NamedTuple):
    """A column's `codes` in order of value, with −1 for a missing or very frequent value.

    The `name` is None for duplicate rows. `has_trend` means that the column may be a measurement,
    with which the risk rises or falls. `has_similar_rows` means that most other columns are
    correlated within its values.
    """

    name: str | None
    codes: IndexArray
    has_trend: bool = False
    has_similar_rows: bool = False

    @property
    def has_small_groups(self) -> bool:
        """Whether the repeated values are many, and most of their rows are in a small one."""
        sizes = _count_repeated_codes(self.codes)
        is_small = np.median(sizes.repeat(sizes)) <= MAX_SMALL_GROUP_SIZE
        return bool(is_small) and (len(sizes) > MAX_LEVELS or self.name is None)

    def has_correlated_column(self, ranks: pd.DataFrame) -> bool:
        """Return whether another column of `ranks`, or the row order, follows these values."""
        if self.name is None or _is_sequential(self.codes):
            return True
        return bool(_find_correlated_columns(self.name, self.codes, ranks).any())


def list_candidates(X: pd.DataFrame, columns: pd.DataFrame, ranks: pd.DataFrame) -> list[Candidate]:
    """Return the `columns` with enough repeated values, and the rows of `X` if any are repeated.

    `ranks` is `compute_residual_ranks` of `X`.
    """
    sampled_ranks = ranks.iloc[:, :: 1 + ranks.shape[1] // _MAX_COMPARED_COLUMNS]
    candidates = []
    for name, values in columns.items():
        is_numeric = values.dtype.kind in "iuf"
        codes = _drop_frequent_codes(pd.factorize(values, sort=is_numeric)[0])
        sizes = _count_repeated_codes(codes)
        is_mostly_repeated = bool(2 * sizes.sum() >= len(codes))
        # A fraction is no id or category. But a measurement of each patient recurs in most rows.
        is_measurement = is_numeric and (values % 1 > 0).any() and not is_mostly_repeated
        if len(sizes) < _MIN_VALUES_WITH_SIMILAR_ROWS or is_measurement:
            continue
        is_correlated = _find_correlated_columns(name, codes, sampled_ranks)
        is_most_correlated = is_correlated.sum() > max(len(is_correlated) / 2, 1)
        has_similar_rows = is_mostly_repeated and bool(is_most_correlated)
        has_trend = is_numeric and not (has_similar_rows or _is_sequential(codes))
        if has_similar_rows or len(sizes) >= _MIN_REPEATED_VALUES:
            candidates.append(Candidate(name, codes, has_trend, has_similar_rows))

    # Unique integers may be a row id that masks duplicates.
    X = X.loc[:, [not _is_unique_integer(values) for _, values in X.items()]]
    if X.shape[1] > 1:
        codes = _drop_frequent_codes(pd.factorize(pd.util.hash_pandas_object(X, index=False))[0])
        if len(_count_repeated_codes(codes)):
            candidates.insert(0, Candidate(None, codes))  # any column ties with it, and says less
    return candidates


def _count_repeated_codes(codes: IndexArray) -> IndexArray:
    """Return the size of each code that has several rows."""
    sizes = np.bincount(codes + 1)[1:]
    return sizes[sizes > 1]


def _drop_frequent_codes(codes: IndexArray) -> IndexArray:
    """Return `codes` with −1 for any too frequent to be a group, such as a detection limit."""
    sizes = _count_repeated_codes(codes)
    max_size = MAX_GROUP_FRACTION * len(codes)
    if (sizes <= MAX_SMALL_GROUP_SIZE).sum() > max(MAX_LEVELS, len(sizes) / 2):
        max_size = max(_MAX_FRACTION_AMONG_SMALL_GROUPS * len(codes), MAX_SMALL_GROUP_SIZE)
    return np.where(np.bincount(codes + 1)[codes + 1] > max_size, -1, codes)


def _find_correlated_columns(name: str, codes: IndexArray, ranks: pd.DataFrame) -> BoolArray:
    """Return, for each varying column except `name`, whether it is correlated within `codes`."""
    other_ranks = ranks.to_numpy()[:, ranks.columns != name]
    return compute_intraclass_correlations(codes, other_ranks) >= MIN_STRONG_CORRELATION


def _is_sequential(codes: IndexArray) -> bool:
    """Return whether `codes` increase in runs of equal length, unlike any measurement.

    Such an id may have been assigned after sorting by the outcome, and then resembles a trend.
    """
    is_sorted = codes[0] == 0 and (np.diff(codes) >= 0).all()
    return bool(is_sorted and np.ptp(np.bincount(codes)) == 0)


def _is_unique_integer(values: pd.Series) -> bool:
    return values.dtype == float and values.is_unique and bool((values % 1 == 0).all())
