"""Decision thresholds. A case is flagged when ``p >= threshold``."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._inputs import (
    FloatArray,
    validate_positive,
    validate_predictions,
    validate_probabilities,
    validate_threshold,
    warn_rare_event,
)

_UNDEFINED_REASONS = {
    "sensitivity": "there are no events",
    "specificity": "there are no non-events",
    "ppv": "no case is flagged",
    "npv": "every case is flagged",
}


def cost_threshold(miss: float, false_alarm: float = 1) -> float:
    """Return the risk at which flagging a case and not flagging it have the same expected cost.

    Parameters
    ----------
    miss, false_alarm : float
        The cost of missing an event, and of flagging a non-event, in the same unit.

    Examples
    --------
    >>> cost_threshold(miss=9, false_alarm=1)
    0.1
    """
    miss = validate_positive(miss, "miss")
    false_alarm = validate_positive(false_alarm, "false_alarm")
    return false_alarm / (false_alarm + miss)


def at_threshold(y: ArrayLike, p: ArrayLike, threshold: float, *, event: Any = None) -> pd.Series:
    """Return the confusion matrix, and its rates, for flagging the cases with ``p >= threshold``.

    Parameters
    ----------
    y : array-like
        Outcomes: 0/1, True/False or Yes/No, or any two labels together with `event`.
    p : array-like
        The predicted probability of the event, for each row.
    threshold : float
        Between 0 and 1.
    event : optional
        The label of the rare outcome.

    Returns
    -------
    Series
        The rates ``sensitivity``, ``specificity``, ``ppv``, ``npv`` and ``accuracy``, then the
        counts ``caught``, ``missed``, ``false_alarms`` and ``cleared``. A rate whose denominator
        is zero is NaN, with one warning.

    Examples
    --------
    >>> at_threshold([1, 1, 0, 0], [0.9, 0.1, 0.4, 0.05], 0.1)[["sensitivity", "ppv"]].round(2)
    sensitivity    1.00
    ppv            0.67
    dtype: float64
    """
    threshold = validate_threshold(threshold)
    y, p = validate_predictions(y, p, event, threshold)
    flagged = p >= threshold
    caught, missed = np.sum(y & flagged), np.sum(y & ~flagged)
    false_alarms, cleared = np.sum(~y & flagged), np.sum(~y & ~flagged)
    with np.errstate(invalid="ignore"):  # 0 / 0 is NaN
        rates = {
            "sensitivity": caught / (caught + missed),
            "specificity": cleared / (cleared + false_alarms),
            "ppv": caught / (caught + false_alarms),
            "npv": cleared / (cleared + missed),
            "accuracy": (caught + cleared) / len(y),
        }
    if undefined := [
        f"{name} ({reason})" for name, reason in _UNDEFINED_REASONS.items() if np.isnan(rates[name])
    ]:
        warn_rare_event(f"Undefined at this threshold: {', '.join(undefined)}.")
    counts = {"caught": caught, "missed": missed, "false_alarms": false_alarms, "cleared": cleared}
    return pd.Series(rates | counts)


def net_benefit(
    y: ArrayLike, p: ArrayLike, thresholds: ArrayLike, *, event: Any = None
) -> pd.DataFrame:
    """Return the net benefit: true positives minus weighted false positives, per case.

    At a threshold t, the exchange rate is t / (1 − t): one false positive (a false alarm) cancels
    that many true positives (caught events).

    Parameters
    ----------
    y, p, event
        As for `at_threshold`.
    thresholds : float or array-like
        Each at least 0 and below 1.

    Returns
    -------
    DataFrame
        A row for each threshold, with ``model``, ``treat_all`` and ``treat_none``.

    Examples
    --------
    >>> net_benefit([1, 0, 0, 0], [0.6, 0.3, 0.1, 0.1], [0.2, 0.5])
                model  treat_all  treat_none
    threshold
    0.2        0.1875     0.0625         0.0
    0.5        0.2500    -0.5000         0.0
    """
    t = validate_probabilities(np.atleast_1d(thresholds), "thresholds")
    y, p = validate_predictions(y, p, event, t)
    if t.max() == 1:
        raise ValueError("thresholds must be below 1: at 1, a false alarm has infinite weight.")
    caught, false_alarms = count_flagged(p[y], t), count_flagged(p[~y], t)
    exchange_rate = t / (1 - t)
    prevalence = y.mean()
    return pd.DataFrame(
        {
            "model": (caught - exchange_rate * false_alarms) / len(y),
            "treat_all": prevalence - exchange_rate * (1 - prevalence),
            "treat_none": 0.0,
        },
        index=pd.Index(t, name="threshold"),
    )


def count_flagged(risks: FloatArray, thresholds: FloatArray) -> np.ndarray:
    """Return ``np.sum(risks >= t)`` for each threshold t."""
    # One sort serves every t: its insertion index is the number of risks that are not flagged.
    return len(risks) - np.searchsorted(np.sort(risks), thresholds)
