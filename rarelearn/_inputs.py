"""Input checks for outcomes, probabilities, folds and counts."""

import math
import numbers
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

IndexArray = NDArray[np.intp]
BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.float64]

# The label pairs that need no `event=`, as (non-event, event).
_STANDARD_LABEL_PAIRS = [("0", "1"), ("false", "true"), ("no", "yes")]
_PROBABILITY_TOLERANCE = 1e-6  # covers the rounding error of a sum of single-precision risks


class RareEventWarning(UserWarning):
    """The events are too few, or too well separated, for a result to have its usual meaning."""


def warn_rare_event(message: str) -> None:
    """Issue a `RareEventWarning`, attributed to the first caller outside this package."""
    package_directory = str(Path(__file__).parent)
    frame, stacklevel = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package_directory):
        frame, stacklevel = frame.f_back, stacklevel + 1
    warnings.warn(message, RareEventWarning, stacklevel=stacklevel)


def suppress_rare_event_warnings() -> warnings.catch_warnings:
    """Return a context that hides any `RareEventWarning`, for a caller that reports it itself."""
    return warnings.catch_warnings(action="ignore", category=RareEventWarning)


def is_deprecation(warning: warnings.WarningMessage) -> bool:
    """Return whether a recorded `warning` is about a library's API, and not about the data."""
    return issubclass(warning.category, DeprecationWarning | FutureWarning)


def validate_column(values: Any, name: str) -> NDArray[Any]:
    """Return `values` as a one-dimensional array with no missing values. Errors use `name`."""
    array = np.asarray(values)
    if array.dtype.kind in "US" and not isinstance(values, np.ndarray):
        array = np.asarray(values, dtype=object)  # or a NaN among text would become "nan"
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        advice = ""
        if name == "p" and array.shape[1:] == (2,):
            advice = " It has two columns, as from predict_proba: pass the event's column, p[:, 1]."
        raise ValueError(
            f"{name} must hold one value for each row, not shape {array.shape}.{advice}"
        )
    if array.size == 0:
        raise ValueError(f"{name} is empty: at least one row is required.")
    if array.dtype.kind not in "biu" and (is_missing := pd.isna(array)).any():
        raise ValueError(
            f"{name} is missing (NaN) in {is_missing.sum()} of {array.size} rows, first at "
            f"position {is_missing.argmax()}. Drop those rows from every input, or impute them."
        )
    return array


def check_same_rows(**inputs: Any) -> None:
    """Raise ValueError if `inputs` differ in length, or if those from pandas differ in index."""
    lengths = {
        name: values.shape[0] if hasattr(values, "shape") else len(values)
        for name, values in inputs.items()
        if values is not None
    }
    if len(set(lengths.values())) > 1:
        listing = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"The lengths differ: {listing}. Pass one value for each row in each.")
    indexes = [
        (name, values.index)
        for name, values in inputs.items()
        if isinstance(values, pd.Series | pd.DataFrame)
    ]
    for name, index in indexes[1:]:
        first, first_index = indexes[0]
        if not index.equals(first_index):
            raise ValueError(
                f"{first} and {name} have different indexes, so their rows may not match. Align "
                f"them with {name}.loc[{first}.index], or use .to_numpy() to pair them by position."
            )


def wrap_like_input(template: Any, values: NDArray[Any], name: str) -> Any:
    """Return `values` as a Series on the index of `template`, if that has one."""
    if isinstance(template, pd.Series | pd.DataFrame):
        return pd.Series(values, index=template.index, name=name)
    return values


def normalize_label(label: Any) -> str:
    """Return the form in which labels are compared: 1.0 is 1, and ' Yes' is 'yes'."""
    if isinstance(label, numbers.Real) and not isinstance(label, bool):
        return f"{float(label):.17g}"
    return decode_label(label).strip().casefold()


def decode_label(label: Any) -> str:
    """Return a label as text. Bytes, as from an ARFF or a SAS file, are decoded."""
    return label.decode(errors="replace") if isinstance(label, bytes) else str(label)


def validate_outcomes(y: ArrayLike, event: Any = None, *, name: str = "y") -> BoolArray:
    """Return True for each event in `y`. Error messages refer to `y` as `name`."""
    values = validate_column(y, name)
    if event is None and values.dtype.kind in "biuf":
        is_event = values == 1
        if np.count_nonzero(values) == np.count_nonzero(is_event):
            return is_event
    codes, labels = pd.factorize(values)
    normalized_labels = [normalize_label(label) for label in labels]
    classes = set(normalized_labels)
    standard_pair = next((pair for pair in _STANDARD_LABEL_PAIRS if classes <= set(pair)), None)
    event_label = _resolve_event_label(event, standard_pair)

    if len(classes) > 2:
        message = (
            f"{name} must have two outcomes, but it has {len(classes)}. Recode it, as in "
            f"{name} == label."
        )
    elif event_label is None:
        minority_label = labels.tolist()[np.bincount(codes).argmin()]
        message = f"Specify which label of {name} is the event, as in event={minority_label!r}."
    elif event_label not in classes and (
        len(classes) == 2 or (standard_pair and event_label not in standard_pair)
    ):
        message = f"event={event!r} is not a label of {name}."
    else:
        return np.array([label == event_label for label in normalized_labels])[codes]
    label_counts = zip(labels[:6].tolist(), np.bincount(codes), strict=False)
    listing = ", ".join(f"{label!r} ({count} rows)" for label, count in label_counts)
    raise ValueError(f"{message} The labels are {listing}{', …' if len(labels) > 6 else ''}.")


def _resolve_event_label(event: Any, standard_pair: tuple[str, str] | None) -> str | None:
    """Return the normalized label of the event, or None if it must be specified and was not.

    If the outcomes are a `standard_pair`, event=1 also matches True, and event=True matches "Yes".
    """
    if event is None:
        return standard_pair[1] if standard_pair else None
    label = normalize_label(event)
    for pair in _STANDARD_LABEL_PAIRS:
        if standard_pair and label in pair:
            return standard_pair[pair.index(label)]
    return label


def _convert_to_float(values: NDArray[Any], name: str, content: str) -> FloatArray:
    """Return `values` as float64. Errors say that `name` must hold `content`."""
    if values.dtype.kind in "cmM":  # NumPy would cast complex numbers, durations and dates
        raise ValueError(f"{name} must hold {content}, not {values.dtype} values.")
    try:
        return values.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold {content}, not text or labels: {error}") from None


def validate_scores(p: ArrayLike) -> FloatArray:
    """Return `p` as finite floats on any scale, for a function that uses only their ranks."""
    scores = _convert_to_float(validate_column(p, "p"), "p", "risks or scores")
    if not np.isfinite(scores).all():
        raise ValueError(f"p must be finite, but it spans {scores.min():g} to {scores.max():g}.")
    return scores


def validate_probabilities(
    p: ArrayLike, name: str = "p", thresholds: ArrayLike | None = None
) -> FloatArray:
    """Return `p` as floats between 0 and 1. Pass any `thresholds` that it will be compared with."""
    original = validate_column(p, name)
    values = _convert_to_float(original, name, "probabilities")
    low, high = values.min(), values.max()
    if not -_PROBABILITY_TOLERANCE <= low <= high <= 1 + _PROBABILITY_TOLERANCE:
        advice = "Pass probabilities, not scores or log odds."
        if low >= 0 and 1.5 < high <= 100:
            advice = "If it is in percent, divide it by 100."
        raise ValueError(
            f"{name} must lie between 0 and 1, but it spans {low:.8g} to {high:.8g}. {advice}"
        )
    if thresholds is not None and original.dtype in (np.float16, np.float32):
        values = _restore_threshold_ties(original, thresholds)
    return values if 0 <= low <= high <= 1 else values.clip(0, 1)


def _restore_threshold_ties(p: NDArray[Any], thresholds: ArrayLike) -> FloatArray:
    """Return `p` as float64, with ``p >= t`` for each threshold as it is in the dtype of `p`.

    In float32, 0.7 is 0.69999999. A risk that is below a threshold only by such a rounding error
    is raised to it. The order of the risks does not change.
    """
    ordered = np.sort(np.append(thresholds, -np.inf))
    highest_reached = np.searchsorted(ordered.astype(p.dtype), p, side="right") - 1
    return np.maximum(p, ordered[highest_reached])


def validate_paired_outcomes(
    y: ArrayLike,
    p: ArrayLike,
    event: Any,
    validate_p: Callable[[ArrayLike], FloatArray] = validate_probabilities,
) -> BoolArray:
    """Return `validate_outcomes` of `y`. An error says so if `y` and `p` are valid when swapped."""
    try:
        return validate_outcomes(y, event)
    except ValueError as error:
        try:
            validate_outcomes(p, event)
            validate_p(y)
        except ValueError:
            raise error from None
        raise ValueError(
            f"{error} If p holds the outcomes, swap the arguments: outcomes come first."
        ) from None


def validate_predictions(
    y: ArrayLike, p: ArrayLike, event: Any = None, thresholds: ArrayLike | None = None
) -> tuple[BoolArray, FloatArray]:
    """Return the validated outcomes and probabilities, which must describe the same rows."""
    validated = validate_paired_outcomes(y, p, event), validate_probabilities(p, "p", thresholds)
    check_same_rows(y=y, p=p)
    return validated


def validate_ranking(y: ArrayLike, p: ArrayLike, event: Any) -> tuple[BoolArray, FloatArray]:
    """Return the validated outcomes and scores, which must describe the same rows."""
    validated = validate_paired_outcomes(y, p, event, validate_scores), validate_scores(p)
    check_same_rows(y=y, p=p)
    return validated


def validate_threshold(threshold: float) -> float:
    """Return `threshold` as a float between 0 and 1."""
    return float(validate_probabilities([threshold], "threshold")[0])


def encode_folds(folds: ArrayLike) -> tuple[IndexArray, pd.Index]:
    """Return each row's fold as 0, 1, …, and the sorted original labels."""
    codes, labels = pd.factorize(validate_column(folds, "folds"), sort=True)
    if len(labels) < 2:
        raise ValueError(
            f"folds has one label only, {labels.tolist()[0]!r}: a single fold leaves no rows to "
            "train on."
        )
    return codes, pd.Index(labels, name="fold")


def validate_integer(value: Any, name: str, minimum: int = 0, maximum: float = math.inf) -> int:
    """Return `value` as an int from `minimum` to `maximum`."""
    is_integer = isinstance(value, numbers.Real) and float(value).is_integer()
    if not is_integer or not minimum <= value <= maximum:
        bounds = f"of at least {minimum}" if maximum == math.inf else f"from {minimum} to {maximum}"
        raise ValueError(f"{name} must be a whole number {bounds}, not {value!r}.")
    return int(value)


def validate_positive(value: Any, name: str) -> float:
    """Return `value` as a finite number above zero."""
    if not isinstance(value, numbers.Real) or not 0 < float(value) < math.inf:
        raise ValueError(f"{name} must be a finite number above 0, not {value!r}.")
    return float(value)
