"""Detect values so far from the rest of their column that they may be errors."""

import numpy as np
import pandas as pd

from ..notes import Note

_MIN_DISTANCE = 20  # this project's own cut-off, in multiples of the central 90% range
_WARNING = (
    "Found extreme values in {cells} of {columns}. Check them for errors. The default model limits "
    "their influence, but in another model a few can hide a column's signal."
)


def detect_outliers(X: pd.DataFrame) -> list[Note]:
    """Return a warning for each numeric column that has extreme values. None is changed."""
    notes = []
    for name, column in X.select_dtypes(float).items():
        values = column.dropna().to_numpy()
        low, high = np.quantile(values, [0.05, 0.95])
        margin = _MIN_DISTANCE * (high - low)
        cell_count = int(((values < low - margin) | (values > high + margin)).sum())
        if margin and cell_count:
            notes.append(Note(warning=_WARNING, column=name, cell_count=cell_count))
    return notes
