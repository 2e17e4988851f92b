"""Inspection and cloning of estimators, including those nested in pipelines and wrappers."""

from typing import Any, NamedTuple

import numpy as np

from .._compat import is_unpenalized_logistic
from .._inputs import normalize_label


class Selection(NamedTuple):
    """A fitted linear `estimator`, the predictors that it `kept`, and all `candidates`.

    The candidates are its input columns, and those that an earlier feature selector dropped.
    """

    estimator: Any
    kept: list[str]
    candidates: list[str]


def find_parameters(model: Any, name: str) -> dict[str, Any]:
    """Return the parameters called `name`, at any depth, keyed by their full names."""
    return {key: value for key, value in model.get_params().items() if key.split("__")[-1] == name}


def clone_for_binary_outcome(model: Any, seed: int | None = None) -> Any:
    """Return an unfitted clone for outcomes coded 0 and 1. An unset `random_state` gets `seed`."""
    from sklearn.base import clone
    from sklearn.frozen import FrozenEstimator

    if isinstance(model, FrozenEstimator):
        raise TypeError(
            "model is a FrozenEstimator, which cannot be refitted, so it may have been trained on "
            "the held-out rows. Pass the estimator that it wraps, or score its risks for new rows "
            "with rl.validate."
        )
    seeds = {
        name: seed
        for name, value in find_parameters(model, "random_state").items()
        if value is None
    }
    return clone(model).set_params(**seeds, **dict.fromkeys(find_parameters(model, "event")))


def check_predict_proba(model: Any) -> None:
    """Raise TypeError if `model` has no ``predict_proba``."""
    if not hasattr(model, "predict_proba"):
        raise TypeError(f"model must be a classifier with predict_proba, not {model!r}.")


def is_fitted(model: Any) -> bool:
    """Return whether `model`, or a pipeline's last step, has fitted attributes, as in ``coef_``."""
    last_step = getattr(model, "steps", [("", model)])[-1][1]
    return any(name.endswith("_") and not name.startswith("_") for name in vars(last_step))


def has_unpenalized_logistic(fitted: Any) -> bool:
    """Return whether the last step of `fitted` is, or wraps, an unpenalized logistic regression."""
    last_step = _flatten_steps(fitted)[-1]
    parameters = last_step.get_params() if hasattr(last_step, "get_params") else {}
    return any(map(is_unpenalized_logistic, [last_step, *parameters.values()]))


def resolve_event(model: Any, event: Any) -> Any:
    """Return the event label set by `event` or in `model`, or None. Raise if they conflict."""
    settings = [event, *find_parameters(model, "event").values()]
    labels = [label for label in settings if label is not None]
    if len({normalize_label(label) for label in labels}) > 1:
        raise ValueError(
            "The event argument and the model's event parameters specify different events: "
            f"{', '.join(map(repr, labels))}. Pass event= once."
        )
    return labels[0] if labels else None


def get_selection(model: Any, names: list[str]) -> Selection:
    """Return the `Selection` of the fitted `model`, whose input columns are called `names`."""
    *transformers, estimator = _flatten_steps(model)
    if not hasattr(estimator, "coef_"):
        raise TypeError(
            f"{type(estimator).__name__} has no coef_, so its selected predictors are unknown. "
            "Use a linear model, such as PenalizedLogistic."
        )
    dropped: list[str] = []
    for step in transformers:
        if hasattr(step, "get_support"):
            dropped += [
                name for name, kept in zip(names, step.get_support(), strict=True) if not kept
            ]
        if hasattr(step, "get_feature_names_out") and not hasattr(step, "fit_resample"):
            input_names = None if hasattr(step, "feature_names_in_") else names
            names = [str(name) for name in step.get_feature_names_out(input_names)]
    magnitudes = np.abs(np.atleast_2d(estimator.coef_)).sum(axis=0)
    if len(magnitudes) != len(names):
        raise ValueError(
            f"model has {len(magnitudes)} coefficients for {len(names)} named predictors. Define "
            "get_feature_names_out on each step that changes the columns."
        )
    return Selection(estimator, [names[j] for j in np.flatnonzero(magnitudes)], names + dropped)


def _flatten_steps(model: Any) -> list[Any]:
    """Return the fitted steps in order, unwrapping pipelines, `Weighted` and searches."""
    from sklearn.pipeline import Pipeline

    if isinstance(model, Pipeline):
        return [inner for _, step in model.steps for inner in _flatten_steps(step)]
    for attribute in ("model_", "best_estimator_"):
        if hasattr(model, attribute):
            return _flatten_steps(getattr(model, attribute))
    return [model]
