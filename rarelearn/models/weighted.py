"""A wrapper that fits any classifier with inverse-frequency weights."""

from typing import Any, Self, override

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from .._inputs import FloatArray, check_same_rows
from ..stats.weighting import ifw_weights, prior_correct
from ._classifier import EventClassifier

# The class-weight parameters of scikit-learn, LightGBM, XGBoost and CatBoost, each with the values
# that disable it.
_NEUTRAL_CLASS_WEIGHTS: dict[str, list[Any]] = {
    **dict.fromkeys(["class_weight", "class_weights", "auto_class_weights"], [None]),
    **dict.fromkeys(["is_unbalance", "unbalance", "unbalanced_sets"], [None, False]),
    "scale_pos_weight": [None, 1],
}


class Weighted(MetaEstimatorMixin, EventClassifier):
    """Fit `model` with inverse-frequency weights, computed from the training rows.

    They are computed inside ``fit``, so held-out rows cannot affect them in any cross-validation.

    Parameters
    ----------
    model : scikit-learn classifier
        It needs ``predict_proba``, and its ``fit`` must take ``sample_weight``. In a pipeline,
        the final step gets the weights.
    correct : bool
        Whether to undo the weights' shift in the probabilities, with `prior_correct`.
    event : optional
        The label of the rare outcome. By default it is 1, True or Yes, or else the rarer label.

    Attributes
    ----------
    model_ : classifier
        The fitted copy of `model`. Its probabilities are never corrected.
    ratio_ : float
        The weight of an event relative to a non-event: n0 / n1.
    event_, classes_
        The event's label, and both labels in sorted order. The columns of ``predict_proba``
        follow ``classes_``; ``predict_risk`` gives the event's column.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> X, y = [[0]] * 4, [1, 0, 0, 0]
    >>> Weighted(DummyClassifier()).fit(X, y).predict_risk([[0]]).tolist()
    [0.5]
    >>> Weighted(DummyClassifier(), correct=True).fit(X, y).predict_risk([[0]]).tolist()
    [0.25]
    """

    def __init__(self, model: Any, correct: bool = False, event: Any = None) -> None:
        self.model = model
        self.correct = correct
        self.event = event

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Compute the weights from `y`, and fit a clone of `model` with them."""
        if not isinstance(self.correct, bool | np.bool_):
            raise ValueError(f"correct must be True or False, not {self.correct!r}.")
        model = clone(self.model)
        final_step, prefix = _find_final_step(model)
        is_event = self._encode_labels(y)
        if isinstance(X, pd.DataFrame):
            check_same_rows(X=X, y=y)
        if isinstance(final_step, EventClassifier) and final_step.event is None:
            final_step.set_params(event=self.event)
        with config_context(enable_metadata_routing=False):  # `prefix` routes the weights
            model.fit(
                X,
                self._decode_labels(is_event),
                **{f"{prefix}sample_weight": ifw_weights(is_event)},
            )
        self.model_ = model
        self.ratio_ = float((~is_event).sum() / is_event.sum())
        return self

    @override
    def predict_risk(self, X: Any) -> FloatArray:
        """Return each row's probability of the event, regardless of the order of ``classes_``."""
        check_is_fitted(self, "model_")
        risk = self.model_.predict_proba(X)[:, self._event_column]
        return prior_correct(risk, self.ratio_) if self.correct else risk

    @property
    def n_features_in_(self) -> int:
        """The number of predictors seen by ``fit``."""
        return self.model_.n_features_in_

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        """The names of the predictors seen by ``fit``."""
        return self.model_.feature_names_in_

    @override
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.model).input_tags
        return tags


def _find_final_step(model: Any) -> tuple[Any, str]:
    """Return the estimator that receives the weights, and the prefix of its fit parameters.

    Raise TypeError if it cannot be weighted, and ValueError if it already has class weights.
    """
    prefix = ""
    while isinstance(model, Pipeline):
        if samplers := [name for name, step in model.steps if hasattr(step, "fit_resample")]:
            raise TypeError(
                f"The step {samplers[0]!r} changes the rows, so weights computed before it would "
                "not match them. Weight or resample, or put Weighted around the final step only."
            )
        name, model = model.steps[-1]
        prefix += f"{name}__"
    name = type(model).__name__
    if not has_fit_parameter(model, "sample_weight"):
        hint = "Choose a model whose fit takes sample_weight."
        if hasattr(model, "refit"):
            hint = "Put Weighted inside the search, so that each fold computes its own weights."
        raise TypeError(f"{name}.fit has no sample_weight parameter. {hint}")
    if not hasattr(model, "predict_proba"):
        raise TypeError(f"{name} has no predict_proba, which Weighted needs.")
    # A calibrator undoes the weights of the model inside it. Other ensembles pass them on.
    for key, value in model.get_params(deep=not isinstance(model, CalibratedClassifierCV)).items():
        neutral_values = _NEUTRAL_CLASS_WEIGHTS.get(key.split("__")[-1])
        if neutral_values is not None and value not in neutral_values:
            raise ValueError(
                f"{name} has {key}={value!r}, so the events would be weighted twice. Remove it."
            )
    return model, prefix
