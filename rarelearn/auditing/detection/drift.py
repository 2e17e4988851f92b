"""Detect a trend in the event rate over time, or over the order of the rows."""

import numpy as np
import pandas as pd

from ..._inputs import BoolArray
from ...stats._sample import Sample
from ...stats.intervals import compute_auc_interval
from ..formatting import format_percent
from ..notes import Note

_CONFIDENCE_LEVEL = 0.995  # every table is tested, so false positives must be rare


def detect_drift(y: BoolArray, groups: np.ndarray | None, time: np.ndarray | None) -> list[Note]:
    """Return a warning if `time` or, without it, the row order predicts the outcome."""
    ranks = pd.Series(np.arange(len(y)) if time is None else time).rank().to_numpy()
    _, low, high = compute_auc_interval(Sample(y, groups, level=_CONFIDENCE_LEVEL), ranks)
    if not (low > 0.5 or high < 0.5):
        return []
    early_rate = format_percent(y[ranks <= np.quantile(ranks, 0.2)].mean())
    late_rate = format_percent(y[ranks >= np.quantile(ranks, 0.8)].mean())
    trend = f"from {early_rate} in the first fifth to {late_rate} in the last"
    if time is None:
        warning = (
            f"The event rate drifts down the table, {trend}. If the rows are in time order, pass "
            "time=, since random folds let the model learn from the future. If they are only "
            "sorted by the outcome or by follow-up, this does no harm."
        )
    else:
        warning = (
            f"Time alone predicts the outcome: the event rate goes {trend}. Either the prevalence "
            "drifts, or time= is a length of follow-up. It should be when each case began."
        )
    return [Note(warning=warning)]
