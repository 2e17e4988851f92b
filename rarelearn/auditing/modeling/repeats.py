"""Average the scores of repeated fold assignments."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

import numpy as np
import pandas as pd

from ..._inputs import FloatArray
from ...stats._sample import Sample
from ...stats.intervals import Interval
from .scoring import Evaluation, Threshold, evaluate_risks


def average_intervals(intervals: Sequence[Interval]) -> Interval:
    """Return the mean estimate and the mean bounds.

    The assignments share their rows, so the result is no narrower than a single interval.
    """
    return Interval(*np.mean(intervals, axis=0))


def average_tables(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the mean of each cell, over the `tables` in which it is defined."""
    levels = list(range(tables[0].index.nlevels))
    return pd.concat(tables).groupby(level=levels, sort=False).mean()


def evaluate_repeats(
    samples: Sequence[Sample],
    risks: Sequence[dict[str, FloatArray]],
    baseline_risks: FloatArray,
    threshold: Threshold,
    final_risks: dict[str, FloatArray | None] | None = None,
) -> tuple[Evaluation, pd.DataFrame]:
    """Return the mean of `evaluate_risks` over the assignments, and each one's best scores.

    The best model is the one that is selected most often.
    """

    def evaluate_each(best: str | None = None) -> list[Evaluation]:
        return [
            evaluate_risks(sample, p, baseline_risks, threshold, final_risks, best)
            for sample, p in zip(samples, risks, strict=True)
        ]

    evaluations = evaluate_each()
    selected_names = [evaluation.best for evaluation in evaluations]
    best = mode(selected_names)
    if len(set(selected_names)) > 1:
        evaluations = evaluate_each(best)
    mean = replace(
        evaluations[0],
        summary=average_tables([each.summary for each in evaluations]),
        net_benefit_gain=average_intervals([each.net_benefit_gain for each in evaluations]),
        brier_difference=average_intervals([each.brier_difference for each in evaluations]),
        decisions=pd.DataFrame([each.decisions for each in evaluations]).mean(),
    )
    index = pd.RangeIndex(1, len(samples) + 1, name="repeat")
    return mean, pd.DataFrame([each.summary.loc[best] for each in evaluations], index)
