"""Cross-validate each of an audit's models, and refit it on all rows."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._inputs import BoolArray, FloatArray, is_deprecation
from ..._progress import track_progress
from ...models.crossval import out_of_fold
from ...stats._sample import Sample
from ..formatting import format_values
from ..notes import Note
from .effects import Effects, estimate_effects
from .encoding import count_parameters, describe_encoding
from .estimator import PreprocessedClassifier, check_model, has_column_transformer
from .folds import FoldPlan, compute_baseline_risks
from .repeats import average_tables, evaluate_repeats
from .scoring import Curves, Evaluation, Threshold, compare_models, compute_curves


class TrainingData(NamedTuple):
    """The predictors, outcomes and groups, and one plan for each fold assignment.

    `excluded_columns` is for error messages.
    """

    X: pd.DataFrame
    y: BoolArray
    groups: np.ndarray | None
    plans: list[FoldPlan]
    seed: int
    excluded_columns: list[str]

    def create_samples(self) -> list[Sample]:
        """Return the scored rows, with the folds of each plan."""
        mask = self.plans[0].scored_mask
        groups = None if self.groups is None else self.groups[mask]
        return [
            Sample(self.y[mask], groups, pd.factorize(plan.folds[mask])[0]) for plan in self.plans
        ]


class FittedModel(NamedTuple):
    """A `classifier` fitted on all rows, its `out_of_fold` table for each plan, and notes.

    `effects` and `final_risks`, its risks for the scored rows, are None unless it is additive.
    """

    classifier: PreprocessedClassifier
    oofs: list[pd.DataFrame]
    effects: Effects | None
    final_risks: FloatArray | None
    notes: list[Note]

    @property
    def risks(self) -> list[FloatArray]:
        """The out-of-fold risks for each plan."""
        return [oof["prob"].to_numpy() for oof in self.oofs]


@dataclass(frozen=True)
class CrossValidation:
    """The fitted models, and their scores averaged over the plans.

    `repeats` has the best model's scores for each plan, and `curves` its curves for the first.
    """

    fitted_models: dict[str, FittedModel]
    evaluation: Evaluation
    repeats: pd.DataFrame
    curves: Curves
    comparison: pd.DataFrame | None
    parameter_count: int
    notes: list[Note]

    @property
    def best_model(self) -> FittedModel:
        """The model that the verdict describes."""
        return self.fitted_models[self.evaluation.best]


def cross_validate(
    models: dict[str, Any], data: TrainingData, threshold: Threshold | None
) -> CrossValidation:
    """Fit and score `models` on the same folds, at `threshold` or else at the prevalence."""
    model_notes = [note for model in models.values() for note in check_model(model)]
    names = track_progress(models, "Models") if len(models) > 1 else models
    fitted_models = {name: _fit_model(models[name], data) for name in names}
    # Several models or fits can produce the same note, which is reported once.
    fit_notes = dict.fromkeys(note for fitted in fitted_models.values() for note in fitted.notes)

    samples = data.create_samples()
    if threshold is None:
        threshold = Threshold(float(samples[0].y.mean()), is_from_costs=False)
    risks = [
        {name: fitted.risks[index] for name, fitted in fitted_models.items()}
        for index in range(len(samples))
    ]
    final_risks = {name: fitted.final_risks for name, fitted in fitted_models.items()}
    baseline_risks = compute_baseline_risks(data.y, data.plans[0])
    evaluation, repeats = evaluate_repeats(samples, risks, baseline_risks, threshold, final_risks)
    comparison = None
    if len(models) > 1:
        comparison = average_tables(
            [compare_models(*pair, threshold.value) for pair in zip(samples, risks, strict=True)]
        )
    return CrossValidation(
        fitted_models=fitted_models,
        evaluation=evaluation,
        repeats=repeats,
        curves=compute_curves(samples[0], risks[0][evaluation.best], threshold.value),
        comparison=comparison,
        parameter_count=count_parameters(data.X),
        notes=[*model_notes, *fit_notes],
    )


def predict_risks(model: Any, data: TrainingData, plan: FoldPlan) -> FloatArray:
    """Return out-of-fold risks for a check. Only the main fit's warnings are reported."""
    classifier = PreprocessedClassifier(model, data.groups, data.seed)
    with _capture_fit_warnings(model, data):
        return _predict_out_of_fold(classifier, data, plan)["prob"].to_numpy()


def _fit_model(model: Any, data: TrainingData) -> FittedModel:
    classifier = PreprocessedClassifier(model, data.groups, data.seed)
    plans = track_progress(data.plans, "Repeats") if len(data.plans) > 1 else data.plans
    with _capture_fit_warnings(model, data) as captured:
        oofs = [_predict_out_of_fold(classifier, data, plan) for plan in plans]
        classifier.fit(data.X, data.y)
        effects = estimate_effects(classifier.predict_proba, data.X)
    final_risks = None
    if effects is not None:
        final_risks = classifier.predict_proba(data.X[data.plans[0].scored_mask])[:, 1]

    notes = (
        [Note("Left filling, scaling and encoding to your model, which has a ColumnTransformer.")]
        if has_column_transformer(model)
        else describe_encoding(data.X)
    )
    notes += [
        Note(warning="While fitting: " + str(warning.message).strip().partition("\n")[0])
        for warning in captured
        if not is_deprecation(warning)
    ]
    return FittedModel(classifier, oofs, effects, final_risks, notes)


def _predict_out_of_fold(
    classifier: PreprocessedClassifier, data: TrainingData, plan: FoldPlan
) -> pd.DataFrame:
    mask = plan.folds > 0
    return out_of_fold(
        classifier, data.X[mask], data.y[mask], plan.folds[mask], forward=plan.forward
    )


@contextmanager
def _capture_fit_warnings(
    model: Any, data: TrainingData
) -> Iterator[list[warnings.WarningMessage]]:
    """Yield the list of captured warnings. Add the column names to a ColumnTransformer's error."""
    with warnings.catch_warnings(record=True, action="always") as captured:
        try:
            yield captured
        except (ValueError, KeyError) as error:
            if has_column_transformer(model):
                error.add_note(
                    f"The audit passed model the columns {format_values(data.X, 30)}. It set aside "
                    f"{format_values(data.excluded_columns, 30) or 'none'}. To use a column that "
                    "was set aside as an id or a leak, name it in keep=."
                )
            raise
