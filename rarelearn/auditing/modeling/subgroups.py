"""Score a fixed model's risks within each subgroup."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from ..._inputs import FloatArray
from ..._progress import track_progress
from ...stats._sample import Sample
from ...stats.calibration import compute_observed_expected_interval
from .scoring import apply_bonferroni, compute_scores, is_miscalibrated

_MAX_SUBGROUPS = 100


class SubgroupScores(NamedTuple):
    """A row of scores for each subgroup, and the labels of those that are miscalibrated."""

    table: pd.DataFrame
    miscalibrated_labels: list[Any]


def score_subgroups(
    sample: Sample, p: FloatArray, by: pd.Series, threshold: float
) -> SubgroupScores:
    """Return the scores for each value of `by`. Its missing values form one subgroup."""
    codes, values = pd.factorize(by, sort=True, use_na_sentinel=False)
    if len(values) > _MAX_SUBGROUPS:
        raise ValueError(
            f"by has {len(values):,} distinct values, but at most {_MAX_SUBGROUPS} subgroups are "
            "scored. Bin a numeric column with pd.cut. If it identifies related rows, pass it as "
            "groups=."
        )
    labels = ["(missing)" if pd.isna(value) else value for value in values]
    rows, miscalibrated_labels = [], []
    for code, label in enumerate(track_progress(labels, "Subgroups")):
        mask = codes == code
        groups = None if sample.groups is None else sample.groups[mask]
        subgroup = replace(sample, y=sample.y[mask], groups=groups)
        counts = {"rows": mask.sum(), "events": subgroup.y.sum()}
        rows.append(counts | compute_scores(subgroup, p[mask], threshold))
        adjusted = apply_bonferroni(subgroup, len(labels))
        if is_miscalibrated(compute_observed_expected_interval(adjusted, p[mask])):
            miscalibrated_labels.append(label)
    return SubgroupScores(
        table=pd.DataFrame(rows, pd.Index(labels, name="subgroup")),
        miscalibrated_labels=miscalibrated_labels,
    )
