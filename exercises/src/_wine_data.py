"""The wine data without duplicate rows, for exercises that split it."""

from typing import Any

import rarelearn as rl

DISTINCT_WINES_CODE = """
        X, y = rl.datasets.wine()
        X = X.drop_duplicates()  # so that no wine is on both sides of a split
        y = y[X.index]
"""


def load_distinct_wines() -> tuple[Any, Any]:
    """Return the `X` and `y` that `DISTINCT_WINES_CODE` gives the learner."""
    X, y = rl.datasets.wine()
    is_first_copy = ~X.duplicated()
    return X[is_first_copy], y[is_first_copy]
