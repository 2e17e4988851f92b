"""Detect columns that identify a row or a group, and so do not generalize to new ones."""

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from ..._inputs import BoolArray, IndexArray
from ..ingest.columns import MAX_LEVELS
from ..modeling.encoding import MIN_LEVEL_SIZE, estimate_prior_weight
from ..notes import Note, create_exclusion_note
from .candidates import MAX_SMALL_GROUP_SIZE

_MIN_DISTINCT_VALUES = 10  # a column with fewer is categorical
_SAME_VALUES_WARNING = (
    "The scores are for these same values of {columns}. If you will predict for new ones, such as "
    "new patients or sites, pass it as groups=."
)


def detect_identifier(
    column: pd.Series, y: BoolArray, groups: IndexArray, *, groups_are_inferred: bool
) -> Note | None:
    """Return an exclusion note if `column` is an identifier, and usually None otherwise.

    A column of many labels whose event rates differ is kept, and gets a warning instead.
    """
    if column.dtype == float and (column.to_numpy() % 1 > 0).any():
        return None
    # One case for each value in each group: a value generalizes only if other groups have it.
    rows = pd.DataFrame({"value": column, "group": groups, "y": y}).dropna()
    cases = rows.drop_duplicates(["value", "group"])
    values, y = cases["value"], cases["y"].to_numpy()
    codes, levels = pd.factorize(values)
    if len(levels) < _MIN_DISTINCT_VALUES:
        return None
    n = len(cases)
    is_nearly_unique = len(levels) >= 0.95 * n
    if values.dtype != float:
        level_size = np.quantile(np.bincount(codes)[codes], 0.9)  # few cases are in a larger level
        is_categorical = len(levels) <= MAX_LEVELS or level_size > MAX_SMALL_GROUP_SIZE
        if is_categorical and not is_nearly_unique:
            return None
        if level_size >= MIN_LEVEL_SIZE and np.isfinite(estimate_prior_weight(codes, y)):
            return Note(warning=_SAME_VALUES_WARNING, column=column.name)
        return create_exclusion_note(
            column.name, reason="its values say nothing of other cases, as with an id or free text"
        )

    # A measurement with this range would have about this many tied pairs by chance.
    expected_ties = n * (n - 1) / 2 / (values.max() - values.min() + 1)
    lacks_ties = expected_ties >= 10 and n - len(levels) <= 0.02 * min(expected_ties, n)
    is_serial = lacks_ties or (groups_are_inferred and is_nearly_unique and n < len(rows))
    is_monotonic = values.is_monotonic_increasing or values.is_monotonic_decreasing
    is_sorted = is_nearly_unique and is_monotonic
    if not (is_serial or is_sorted):
        return None
    is_predictive = 0 < y.sum() < n and mannwhitneyu(values[y], values[~y]).pvalue < 0.01
    if is_predictive and not (is_serial and is_sorted):
        return None
    advice = "Yet it predicts the outcome. If it is a measurement, name it in keep=."
    return create_exclusion_note(
        column.name,
        reason="it gives each case a number of its own, as an id does",
        advice=advice if is_predictive else "",
    )
