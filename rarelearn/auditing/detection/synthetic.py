"""Detect events that were interpolated between other events, as by SMOTE or ADASYN.

Such a row lies on the line segment between two neighbours of its class. Rounding, discrete values
and derived columns align real rows too, so the non-events set the tolerance. The thresholds are
our own heuristics.
"""

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from ..._inputs import BoolArray, FloatArray
from ..notes import Note

_MAX_CLASS_SIZE = 200_000  # rows of each class that are searched for neighbours
_PROBE_COUNT = 100  # rows of each class that are tested
_NEIGHBOUR_COUNT = 20
_ROUNDING_STEPS = 30  # a column gets less weight where neighbours differ by fewer steps
# Real rows often align if they differ in fewer columns, or by fewer rounding steps.
_MIN_CHANGED_COLUMNS, _MIN_CHANGE_STEPS = 3, 2.5
_MIN_ANGLE, _MAX_ANGLE = 1e-6, 0.1  # the range of the tolerance, in radians
_MIN_ALIGNED_SHARE = 0.15


def detect_synthetic_events(X: pd.DataFrame, y: BoolArray, seed: int) -> list[Note]:
    """Return a caveat and a warning if many more events than non-events lie between two others."""
    if min(y.sum(), (~y).sum()) <= _NEIGHBOUR_COUNT:
        return []
    order = np.random.RandomState(seed).permutation(len(y))
    event_rows, other_rows = order[y[order]], order[~y[order]]
    values = X.select_dtypes(float).to_numpy()
    values = values[:, ~np.isnan(values).any(axis=0)]  # the samplers reject missing values
    if values.shape[1] < _MIN_CHANGED_COLUMNS:
        return []
    gaps = np.diff(np.sort(values[order[:1000]], axis=0), axis=0)
    rounding_steps = gaps.min(axis=0, where=gaps > 0, initial=np.inf)

    event_angles, other_angles = (
        _compute_bend_angles(values[rows[:_MAX_CLASS_SIZE]], rounding_steps)
        for rows in (event_rows, other_rows)
    )
    tolerance = min(np.quantile(other_angles, 0.03) / 2, _MAX_ANGLE)
    aligned_count = int((event_angles < tolerance).sum())
    if tolerance < _MIN_ANGLE or aligned_count < _MIN_ALIGNED_SHARE * _PROBE_COUNT:
        return []
    caveat = "The events look synthetic, as after SMOTE, so these scores are probably too good."
    warning = (
        f"Of {len(event_angles)} events tested, {aligned_count} lie on the line between two other "
        f"events. For non-events, it is {(other_angles < tolerance).sum()} of {len(other_angles)}. "
        "SMOTE and ADASYN create such rows, which leak their source rows across the folds. Audit "
        "the table from before resampling, and pass a pipeline with the sampler as model=."
    )
    return [Note(warning=warning, caveat=caveat)]


def _compute_bend_angles(values: FloatArray, rounding_steps: FloatArray) -> FloatArray:
    """Return, for each of the first rows, the smallest bend in a path between two neighbours.

    The path passes through the row, so the angle is 0 if the row is on their segment. Neighbours
    are found as SMOTE finds them, on unscaled columns.
    """
    probes = values[:_PROBE_COUNT]
    search = NearestNeighbors(n_neighbors=_NEIGHBOUR_COUNT + 1, algorithm="brute").fit(values)
    neighbours = search.kneighbors(probes, return_distance=False)
    offsets = values[neighbours] - probes[:, None]
    is_changed = np.abs(offsets) > _MIN_CHANGE_STEPS * rounding_steps
    is_usable = is_changed.sum(axis=2) >= _MIN_CHANGED_COLUMNS
    offsets /= np.abs(offsets).mean(axis=1, keepdims=True) + _ROUNDING_STEPS * rounding_steps
    offsets /= np.where(is_usable, np.linalg.norm(offsets, axis=2), np.inf)[:, :, None]
    cosines = offsets @ offsets.transpose(0, 2, 1)
    return np.arccos(np.clip(-cosines.min(axis=(1, 2)), -1, 1))
