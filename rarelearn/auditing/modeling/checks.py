"""Check the best model's AUC against other models, fewer columns and new values of a column."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._inputs import FloatArray, IndexArray
from ..._progress import track_progress
from ...stats._sample import Sample
from ...stats.intervals import Interval, compute_auc_interval, compute_t_interval
from .boosting import predict_boosted_risks
from .crossval import FittedModel, TrainingData, predict_risks
from .folds import choose_fold_plans
from .repeats import average_intervals
from .scoring import apply_bonferroni

# This project's own cut-offs for a difference in AUC that is worth reporting.
_MIN_SIGNIFICANT_LEAD, _MIN_UNCERTAIN_LEAD = 0.01, 0.015
_MIN_CLEAR_AUC = 0.65  # with a lower bound above this, more fold assignments would show skill too


class BetterModel(NamedTuple):
    """One `column` alone, or boosting if that is None, whose `auc` exceeds the best model's."""

    column: str | None
    auc: float
    is_significant: bool


class SkipReason(StrEnum):
    """Why new values of a column cannot be scored, as the end of a sentence."""

    TOO_FEW_VALUES = "with so few of them"
    TIME = "with time="
    MODEL = "by your model, which rejects them"


class NewValueScore(NamedTuple):
    """The `auc` when whole values of `column` are held out, or why there is none.

    `auc_loss` is the AUC that this costs, with both sets of risks scored in those same folds.
    """

    column: str
    auc: Interval | SkipReason
    auc_loss: float = np.nan


class Checks(NamedTuple):
    """The results of `find_better_models`, `compute_ablated_auc` and `score_new_values`."""

    better_models: list[BetterModel]
    ablated_auc: float | None
    new_value_scores: list[NewValueScore]


def find_better_models(
    data: TrainingData, best_model: FittedModel, column_scores: pd.Series
) -> list[BetterModel]:
    """Return the strongest column and boosting, where each ranks the rows better than `best_model`.

    `column_scores` has that column's name, and its score for each row.
    """
    samples = data.create_samples()
    scores = column_scores.to_numpy()[data.plans[0].scored_mask]
    adjusted = [apply_bonferroni(sample, data.X.shape[1]) for sample in samples]
    auc, lead = _compare_aucs(adjusted, [scores] * len(samples), best_model.risks)
    better_models = []
    if lead.low > 0 and lead.estimate >= _MIN_SIGNIFICANT_LEAD:
        better_models.append(
            BetterModel(str(column_scores.name), auc.estimate, is_significant=True)
        )

    boosted_risks = (predict_boosted_risks(data, plan) for plan in data.plans)
    auc, lead = _compare_aucs(samples, boosted_risks, best_model.risks)
    min_lead = _MIN_SIGNIFICANT_LEAD if lead.low > 0 else _MIN_UNCERTAIN_LEAD
    if auc.low > 0.5 and lead.estimate >= min_lead:
        better_models.append(BetterModel(None, auc.estimate, is_significant=lead.low > 0))
    return better_models


def _compare_aucs(
    samples: list[Sample], other_scores: Iterable[FloatArray], risks: list[FloatArray]
) -> tuple[Interval, Interval]:
    """Return the AUC of `other_scores`, and its lead over `risks`. Stop once that is negative."""
    aucs, leads = [], []
    for sample, scores, p in zip(samples, other_scores, risks, strict=True):
        lead = sample.compute_auc(scores).subtract(sample.compute_auc(p))
        leads.append(compute_t_interval(sample.add_refit_allowance(scores, p), lead))
        aucs.append(compute_auc_interval(sample.add_refit_allowance(scores), scores))
        if average_intervals(leads).estimate < 0:
            break
    return average_intervals(aucs), average_intervals(leads)


def compute_ablated_auc(model: Any, data: TrainingData, columns: list[str]) -> float | None:
    """Return the out-of-fold AUC with no information from `columns`, or None if there are none."""
    X = data.X
    if not columns:
        return None
    if len(columns) == X.shape[1]:
        return 0.5
    if model is None:
        X = X.drop(columns=columns)
    else:  # a custom pipeline may require these names, or this number of columns
        order = np.random.RandomState(data.seed).permutation(len(X))
        X = X.assign(**{name: X[name].iloc[order].set_axis(X.index) for name in columns})
    aucs = [
        sample.compute_auc(predict_risks(model, data._replace(X=X), plan)).value
        for sample, plan in zip(data.create_samples(), data.plans, strict=True)
    ]
    return float(np.mean(aucs))


def score_new_values(
    data: TrainingData, best_model: FittedModel, groupings: dict[str, IndexArray]
) -> list[NewValueScore]:
    """Cross-validate `best_model` again with each of the `groupings`, keyed by column name."""
    return [
        _score_grouping(data, best_model, column, groups)
        for column, groups in track_progress(groupings.items(), "New values")
    ]


def _score_grouping(
    data: TrainingData, best_model: FittedModel, column: str, groups: IndexArray
) -> NewValueScore:
    if data.plans[0].forward:
        return NewValueScore(column, SkipReason.TIME)
    data = data._replace(groups=groups, plans=choose_fold_plans(data.y, groups, None, data.seed))
    if data.plans[0].refusal is not None:
        return NewValueScore(column, SkipReason.TOO_FEW_VALUES)
    aucs, losses = [], []
    for sample, plan in zip(data.create_samples(), data.plans, strict=True):
        try:
            p = predict_risks(best_model.classifier.model, data, plan)
        except ValueError:  # as OneHotEncoder raises by default
            return NewValueScore(column, SkipReason.MODEL)
        aucs.append(compute_auc_interval(sample.add_refit_allowance(p), p))
        losses.append(sample.compute_auc(best_model.risks[0]).value - aucs[-1].estimate)
        if average_intervals(aucs).low > _MIN_CLEAR_AUC:
            break
    return NewValueScore(column, average_intervals(aucs), float(np.mean(losses)))
