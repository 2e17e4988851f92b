"""Influence functions of scores. The sum of the squared influence values is the variance."""

from typing import NamedTuple

import numpy as np

from .._inputs import BoolArray, FloatArray, IndexArray
from .scores import count_concordant_pairs


class Score(NamedTuple):
    """A score's `value`, and each row's `influence`: its contribution to the error (sum 0)."""

    value: float
    influence: FloatArray

    def subtract(self, other: "Score") -> "Score":
        """Return the paired difference of two scores on the same rows."""
        return Score(self.value - other.value, self.influence - other.influence)


def compute_mean_score(values: FloatArray, mask: BoolArray | None = None) -> Score:
    """Return the mean of ``values[mask]`` (default: all rows), or NaN if `mask` selects none."""
    mask = np.ones(len(values), bool) if mask is None else mask
    if not mask.any():
        return Score(np.nan, np.zeros(len(values)))
    mean = float(values[mask].mean())
    return Score(mean, np.where(mask, values - mean, 0) / mask.sum())


def compute_auc_score(y: BoolArray, p: FloatArray, folds: IndexArray) -> Score:
    """Return the within-fold AUC, with DeLong's influence values.

    An event's placement value is the fraction of the non-events in its fold that it outranks. The
    AUC is the mean placement value, over the folds that contain both outcomes.
    """
    event_placements, non_event_influence = np.zeros((2, len(y)))
    is_scored_event = np.zeros(len(y), bool)
    order = np.argsort(folds, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(folds[order])) + 1):
        events, non_events = rows[y[rows]], rows[~y[rows]]
        n1, n0 = len(events), len(non_events)
        if n1 and n0:
            is_scored_event[events] = True
            event_placements[events] = count_concordant_pairs(p[events], p[non_events]) / n0
            placements = 1 - count_concordant_pairs(p[non_events], p[events]) / n1
            non_event_influence[non_events] = (placements - placements.mean()) * n1 / n0
    auc, event_influence = compute_mean_score(event_placements, is_scored_event)
    return Score(auc, event_influence + non_event_influence / max(int(is_scored_event.sum()), 1))
