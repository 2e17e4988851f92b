"""Scores for predicted probabilities."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._inputs import (
    BoolArray,
    FloatArray,
    validate_outcomes,
    validate_predictions,
    validate_ranking,
    warn_rare_event,
)


def log_loss(y: ArrayLike, p: ArrayLike, *, event: Any = None) -> float:
    """Return the mean log loss: minus the natural log of the observed outcome's probability.

    Nothing is clipped, so an event with a predicted probability of 0 has infinite loss.

    Parameters
    ----------
    y : array-like
        Outcomes: 0/1, True/False or Yes/No, or any two labels together with `event`.
    p : array-like
        The predicted probability of the event, for each row.
    event : optional
        The label of the rare outcome.

    Examples
    --------
    >>> round(log_loss([1, 0, 0, 0], [0.4, 0.1, 0.1, 0.2]), 4)
    0.3375
    """
    y, p = validate_predictions(y, p, event)
    return float(np.mean(compute_log_losses(y, p)))


def compute_log_losses(y: BoolArray, p: FloatArray) -> FloatArray:
    """Return each row's log loss."""
    likelihood = np.where(y, p, 1 - p)
    with np.errstate(divide="ignore"):  # the log of 0 is minus infinity
        return -np.log(likelihood)


def deviance(y: ArrayLike, p: ArrayLike, *, event: Any = None) -> float:
    """Return the mean binomial deviance, which is twice the mean log loss.

    This is the scale of a cross-validation curve. Multiply by the number of rows for the
    total deviance that a regression summary prints.

    Parameters
    ----------
    y, p, event
        As for `log_loss`.

    Examples
    --------
    >>> round(deviance([1, 0, 0, 0], [0.4, 0.1, 0.1, 0.2]), 4)
    0.6751
    """
    return 2 * log_loss(y, p, event=event)


def brier(y: ArrayLike, p: ArrayLike, *, event: Any = None) -> float:
    """Return the Brier score: the mean squared difference between outcome and probability.

    Parameters
    ----------
    y, p, event
        As for `log_loss`.

    Examples
    --------
    >>> round(brier([1, 0, 0, 0], [0.4, 0.1, 0.1, 0.2]), 4)
    0.105
    """
    y, p = validate_predictions(y, p, event)
    return float(np.mean((y - p) ** 2))


def auc(y: ArrayLike, p: ArrayLike, *, event: Any = None) -> float:
    """Return the proportion of (event, non-event) pairs in which the event has the higher risk.

    A tie counts as half. With one outcome only there are no pairs: the result is NaN, with a
    warning.

    Parameters
    ----------
    y, event
        As for `log_loss`.
    p : array-like
        Risks, or any score that is higher for a higher risk, such as points or log odds.

    Examples
    --------
    >>> auc([1, 1, 0, 0], [0.9, 0.3, 0.4, 0.1])
    0.75
    """
    y, p = validate_ranking(y, p, event)
    events, non_events = np.sort(p[y]), p[~y]  # searchsorted is faster with sorted queries
    if len(events) == 0 or len(non_events) == 0:
        missing = "non-events" if y.any() else "events"
        warn_rare_event(
            f"AUC is undefined: it ranks events against non-events, and there are no {missing}."
        )
        return float("nan")
    return float(count_concordant_pairs(events, non_events).sum() / len(events) / len(non_events))


def count_concordant_pairs(risks: FloatArray, others: FloatArray) -> np.ndarray:
    """Count, for each of the `risks`, the `others` that are lower. A tie counts as half."""
    # The same as comparing every pair: a risk's insertion index is the number of lower values.
    others = np.sort(others)
    lower = np.searchsorted(others, risks, side="left")
    tied = np.searchsorted(others, risks, side="right") - lower
    return lower + 0.5 * tied


def class_imbalance(y: ArrayLike, *, event: Any = None) -> float:
    """Return the imbalance index: 0 for equal classes, and near 1 when one class dominates.

    The index is K times the sum of (class proportion − 1/K)², here with K = 2 classes.

    Parameters
    ----------
    y, event
        As for `log_loss`.

    Examples
    --------
    >>> class_imbalance([1, 0, 0, 0])
    0.25
    """
    prevalence = float(validate_outcomes(y, event).mean())
    return 2 * sum((proportion - 1 / 2) ** 2 for proportion in (prevalence, 1 - prevalence))


def loss_shares(y: ArrayLike, p: ArrayLike, *, event: Any = None) -> pd.DataFrame:
    """Split the log loss between the events and the non-events.

    Parameters
    ----------
    y, p, event
        As for `log_loss`.

    Returns
    -------
    DataFrame
        Rows ``event``, ``non-event`` and ``all``. Columns ``count``, ``total`` (their summed
        loss), ``mean`` (loss per row) and ``share`` (of the total loss).

    Examples
    --------
    >>> loss_shares([1, 0, 0, 0], [0.4, 0.1, 0.1, 0.2]).round(3)
               count  total   mean  share
    event          1  0.916  0.916  0.679
    non-event      3  0.434  0.145  0.321
    all            4  1.350  0.338  1.000
    """
    y, p = validate_predictions(y, p, event)
    with np.errstate(divide="ignore", invalid="ignore"):  # log(0) is infinite, and 0 / 0 is NaN
        losses = -np.log(np.where(y, p, 1 - p))
        count = np.array([y.sum(), (~y).sum(), len(y)])
        total = np.array([losses[y].sum(), losses[~y].sum(), losses.sum()])
        table = {
            "count": count,
            "total": total,
            "mean": total / count,
            "share": total / losses.sum(),
        }
    return pd.DataFrame(table, index=["event", "non-event", "all"])
