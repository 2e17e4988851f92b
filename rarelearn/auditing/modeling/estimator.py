"""Check the user's models, and wrap each so that all preprocessing is learned inside `fit`."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator

from ..._inputs import FloatArray
from ...models._introspection import clone_for_binary_outcome, find_parameters, is_fitted
from ...models._resampling import configure_grouped_tuning
from ..formatting import format_values
from ..notes import Note
from .additive import AdditiveLogistic
from .encoding import TableEncoder
from .folds import assign_stratified_folds
from .scoring import BASELINE


class PreprocessedClassifier(BaseEstimator):
    """Impute, scale and encode a table, then fit `model` or, if it is None, the default.

    The index of the `X` that is passed to `fit` gives each row's position in `groups`.
    """

    def __init__(self, model: Any, groups: np.ndarray | None, seed: int) -> None:
        self.model, self.groups, self.seed = model, groups, seed

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Omit the `event` parameter of `model`: the audit has already encoded the outcome."""
        parameters = super().get_params(deep)
        return {name: value for name, value in parameters.items() if not name.endswith("__event")}

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        """Learn the medians, scales, levels and model from these rows only."""
        y = np.asarray(y, int)
        self.columns_ = X.columns
        self.encoder_: TableEncoder | None = None
        groups = None if self.groups is None else self.groups[X.index]
        if groups is not None and min(len(set(groups[y == label])) for label in (0, 1)) < 2:
            groups = np.arange(len(y))  # one group contains a whole class, so tuning must split it
        model = self.model
        if model is not None:
            model = configure_grouped_tuning(
                clone_for_binary_outcome(model, self.seed), groups, self.seed
            )
        if has_column_transformer(model):
            self.model_ = model.fit(X, y)
            return self
        if _starts_with_categorical_sampler(model):
            X, y = _resample_rows(model.steps.pop(0)[1], X, y)
            groups = None
        folds = assign_stratified_folds(y == 1, groups, self.seed)
        self.encoder_ = TableEncoder(X, y == 1)
        if model is None:
            model = AdditiveLogistic(len(self.encoder_.numeric_columns), groups)
        encoded = self.encoder_.encode_training_rows(X, y == 1, folds)
        self.model_ = model.fit(self._add_feature_names(encoded), y)
        return self

    def predict_proba(self, X: pd.DataFrame) -> FloatArray:
        """Return the probabilities of a non-event and of an event."""
        if self.encoder_ is None:
            return self.model_.predict_proba(X[self.columns_])
        return self.model_.predict_proba(self._add_feature_names(self.encoder_.encode(X)))

    def _add_feature_names(self, encoded: FloatArray) -> Any:
        """Name the columns x0, x1, … for a custom model: some libraries reject punctuation."""
        return encoded if self.model is None else pd.DataFrame(encoded).add_prefix("x")


def read_models(argument: Any) -> dict[str, Any]:
    """Return the `model` argument of `audit` as models by name. None is the default model."""
    models = dict(argument) if isinstance(argument, Mapping) else {"model": argument}
    if not models:
        raise ValueError("model is an empty dict. Include at least one model, or omit model=.")
    for name, model in models.items():
        if not isinstance(name, str) or name == BASELINE:
            raise ValueError(
                f"Each name in model must be a string other than {BASELINE!r}, not {name!r}."
            )
        if model is not None and (isinstance(model, type) or not hasattr(model, "predict_proba")):
            raise TypeError(
                "model must be a scikit-learn classifier with predict_proba, such as "
                f"LogisticRegression(), or a dict of them, not {model!r}."
            )
    return models


def check_model(model: Any) -> list[Note]:
    """Return warnings on the state of `model` that is ignored. Raise TypeError if it is frozen."""
    if model is None:
        return []
    advice = "To score it as it is, pass its risks for rows that it never saw to rl.validate."
    if any(isinstance(part, FrozenEstimator) for part in [model, *model.get_params().values()]):
        raise TypeError(
            "model is or contains a FrozenEstimator, which cannot be refitted in each fold. "
            + advice
        )
    warnings = []
    if is_fitted(model):
        warnings.append(
            f"Your {type(model).__name__} was already fitted. The audit scores fresh copies of it, "
            f"fitted in each fold. {advice}"
        )
    if any(event is not None for event in find_parameters(model, "event").values()):
        warnings.append("Your model has an event= of its own. The audit's event was used.")
    return [Note(warning=warning) for warning in warnings]


def has_column_transformer(model: Any) -> bool:
    """Return whether `model` contains a ColumnTransformer, and so does its own preprocessing."""
    parts = [] if model is None else model.get_params().values()
    return any(isinstance(part, ColumnTransformer) for part in parts)


def _starts_with_categorical_sampler(model: Any) -> bool:
    """Return whether a pipeline's first step is a sampler of unencoded categories, as SMOTENC."""
    first_step = model.steps[0][1] if hasattr(model, "steps") else None
    return hasattr(first_step, "fit_resample") and hasattr(first_step, "categorical_features")


def _resample_rows(sampler: Any, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """Return `X` and `y` imputed and resampled, not encoded. Every text column is categorical."""
    features = sampler.categorical_features
    declared_names = [] if isinstance(features, str) else list(features)
    if unknown_names := [name for name in declared_names if name not in X]:
        raise ValueError(
            f"categorical_features of {type(sampler).__name__} must name columns, but "
            f"{format_values(unknown_names)} is not among the predictors: {format_values(X, 30)}."
        )
    sampler.categorical_features = [
        name for name in X if name in declared_names or X[name].dtype != float
    ]
    X_resampled, y = sampler.fit_resample(X.fillna(X.median(numeric_only=True).fillna(0)), y)
    return X_resampled.astype(X.dtypes), y
