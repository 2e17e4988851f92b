"""Inverse-frequency weights, and the prior correction that reverses their shift in log odds."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import (
    FloatArray,
    check_same_rows,
    validate_column,
    validate_outcomes,
    validate_probabilities,
    wrap_like_input,
)


def ifw_weights(y: ArrayLike, *, event: Any = None) -> Any:
    """Return inverse-frequency weights: 1 for the majority class, and n0 / n1 for a rare event.

    Both classes then have the same total weight. Compute the weights from the training rows, never
    from held-out rows; `Weighted` does that for you.

    Parameters
    ----------
    y : array-like
        Outcomes: 0/1, True/False or Yes/No, or any two labels together with `event`.
    event : optional
        The label of the rare outcome.

    Returns
    -------
    ndarray, or Series if `y` is one

    Examples
    --------
    >>> ifw_weights([1, 0, 0, 0]).tolist()
    [3.0, 1.0, 1.0, 1.0]
    """
    is_event = validate_outcomes(y, event)
    n1, n0 = is_event.sum(), (~is_event).sum()
    if n1 == 0 or n0 == 0:
        raise ValueError(
            f"y must contain both outcomes, but it has {n1} events and {n0} non-events."
        )
    class_size = np.where(is_event, n1, n0)
    return wrap_like_input(y, max(n0, n1) / class_size, "weight")


def prior_correct(p: ArrayLike, ratio: ArrayLike) -> Any:
    """Divide the odds by `ratio`, which subtracts log(ratio) from the log odds.

    Parameters
    ----------
    p : float or array-like
        Probabilities from a model in which an event had `ratio` times the weight of a non-event.
    ratio : float or array-like
        For inverse-frequency weights, n0 / n1 in the training rows. Pass one for each row
        when the rows come from different folds.

    Returns
    -------
    float, ndarray or Series, matching the type of `p`

    Examples
    --------
    >>> prior_correct(0.5, ratio=9)
    0.1
    """
    weighted, r = _validate_risks_and_ratios(p, ratio)
    with np.errstate(divide="ignore", invalid="ignore"):  # a risk of 1 has infinite odds
        odds = weighted / (1 - weighted)
        # The corrected odds are odds / r. Convert them to a probability.
        corrected = np.where(weighted == 1, 1.0, odds / (odds + r))
    if np.ndim(p) == np.ndim(ratio) == 0:
        return corrected.item()
    return wrap_like_input(p, corrected, "prob")


def _validate_risks_and_ratios(p: ArrayLike, ratio: ArrayLike) -> tuple[FloatArray, FloatArray]:
    risks = validate_probabilities(p if np.ndim(p) else np.atleast_1d(p))
    ratios = validate_column(np.atleast_1d(ratio), "ratio")
    if ratios.dtype.kind not in "iuf" or not np.all((ratios > 0) & np.isfinite(ratios)):
        raise ValueError(
            f"ratio must be finite and above 0, not {ratios}. Pass n0 / n1 itself, not its log."
        )
    if np.ndim(p) and np.ndim(ratio):
        check_same_rows(p=p, ratio=ratio)
    return risks, ratios
