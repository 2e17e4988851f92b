"""Confidence intervals for scores. docs/intervals.md names and tests each method."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._inputs import (
    BoolArray,
    FloatArray,
    validate_predictions,
    validate_probabilities,
    validate_threshold,
)
from ._influence import Score, compute_mean_score
from ._sample import Sample, compute_critical_z, create_sample


class Interval(NamedTuple):
    """An estimate, and the bounds of its confidence interval."""

    estimate: float
    low: float
    high: float


def proportion_interval(events: ArrayLike, n: ArrayLike, level: float = 0.95) -> tuple[Any, Any]:
    """Return Wilson's interval for a proportion. Its width is nonzero even with no events.

    Parameters
    ----------
    events, n : int or array-like
        The number of events, and the number of rows.
    level : float
        The confidence level.

    Returns
    -------
    low, high : float or ndarray

    Examples
    --------
    >>> [round(float(bound), 3) for bound in proportion_interval(0, 30)]
    [0.0, 0.114]
    """
    events, n = np.asarray(events, float), np.asarray(n, float)
    z = compute_critical_z(level)
    if not np.all((events >= 0) & (events <= n) & (n > 0) & (events % 1 == 0)):
        raise ValueError(
            f"events must be an integer from 0 to n, and n must be above 0, not {events=!s} and "
            f"{n=!s}."
        )
    return compute_wilson_bounds(events, n, z)


def compute_wilson_bounds(events: Any, n: Any, z: float) -> tuple[Any, Any]:
    """Return Wilson's lower and upper bounds at the critical value `z`. Counts may be floats."""
    # The bounds are the two risks q that are z standard errors, sqrt(q (1 − q) / n), from the
    # observed proportion.
    center = (events + z**2 / 2) / (n + z**2)
    margin = z * np.sqrt(events * (n - events) / n + z**2 / 4) / (n + z**2)
    low = np.where(events > 0, center - margin, 0)  # exactly 0 and 1, with no rounding error
    high = np.where(events < n, center + margin, 1)
    return low[()], high[()]


def score_intervals(
    y: ArrayLike,
    p: ArrayLike,
    threshold: float = 0.5,
    *,
    groups: ArrayLike | None = None,
    folds: ArrayLike | None = None,
    level: float = 0.95,
    event: Any = None,
) -> pd.DataFrame:
    """Return the AUC, Brier score and sensitivity, each with a confidence interval.

    Each interval is for the model's score on new rows from the same population. The AUC has
    Newcombe's interval and the others have Wilson's, so all stay between 0 and 1 and have nonzero
    width at a perfect score. The risks are assumed to come from one fixed model, so with
    out-of-fold risks, pass `folds`.

    Parameters
    ----------
    y : array-like
        Outcomes: 0/1, True/False or Yes/No, or any two labels together with `event`.
    p : array-like
        The predicted probability of the event, for rows that the model was not fitted on.
    threshold : float
        The risk at or above which a case is flagged, for the sensitivity.
    groups : array-like, optional
        A label for each row, such as its patient. Rows in one group may be correlated.
    folds : array-like, optional
        The fold of each row. The AUC then ranks each event within its own fold only, so that
        risks from different fits are never compared. The intervals allow for refitting, by Nadeau
        and Bengio's correction and a rarelearn rule that reduces it as the signal gets stronger.
    level : float
        The confidence level.
    event : optional
        The label of the rare outcome.

    Returns
    -------
    DataFrame
        Rows ``auc``, ``brier`` and ``sensitivity``; columns ``estimate``, ``low`` and ``high``.
        With fewer than 2 events or non-events (or groups of them) the bounds are NaN, with a
        warning.

    Examples
    --------
    >>> y, p = [1] * 10 + [0] * 90, [0.4] * 7 + [0.05] * 83 + [0.4] * 10
    >>> score_intervals(y, p, threshold=0.2).round(2)
                 estimate   low  high
    auc              0.79  0.61  0.90
    brier            0.07  0.04  0.11
    sensitivity      0.70  0.40  0.89
    """
    threshold = validate_threshold(threshold)
    is_event, risk = validate_predictions(y, p, event, threshold)
    sample = create_sample(is_event, level, y=y, p=p, groups=groups, folds=folds)
    sample = sample.add_refit_allowance(risk)
    table = {
        "auc": compute_auc_interval(sample, risk),
        "brier": compute_brier_interval(sample, risk),
        "sensitivity": compute_sensitivity_interval(sample, risk, threshold),
    }
    return pd.DataFrame(list(table.values()), index=list(table))


def score_differences(
    y: ArrayLike,
    p: ArrayLike,
    other: ArrayLike,
    threshold: float = 0.5,
    *,
    groups: ArrayLike | None = None,
    folds: ArrayLike | None = None,
    level: float = 0.95,
    event: Any = None,
) -> pd.DataFrame:
    """Compare two models on the same rows: each score of `p`, minus that of `other`.

    The comparison is paired, so the sampling variation that both models share cancels out. The
    AUC has DeLong's interval, and the Brier score the paired t interval. For the sensitivity,
    Wilson's intervals for the rows that each model flags are combined by Zou and Donner's method.

    Parameters
    ----------
    y, p, threshold, groups, folds, level, event
        As for `score_intervals`.
    other : array-like
        The second model's probabilities.

    Returns
    -------
    DataFrame
        Rows ``auc``, ``brier`` and ``sensitivity``; columns ``difference``, ``low`` and ``high``.
        A negative difference in the Brier score favours `p`.

    Examples
    --------
    >>> y, p = [1] * 10 + [0] * 90, [0.4] * 7 + [0.05] * 83 + [0.4] * 10
    >>> score_differences(y, p, [0.1] * 100).loc["auc"].round(2).tolist()
    [0.29, 0.12, 0.47]
    """
    threshold = validate_threshold(threshold)
    is_event, risk = validate_predictions(y, p, event, threshold)
    sample = create_sample(is_event, level, y=y, p=p, other=other, groups=groups, folds=folds)
    table = compute_paired_differences(
        sample, risk, validate_probabilities(other, "other", threshold), threshold
    )
    return pd.DataFrame(list(table.values()), list(table), ["difference", "low", "high"])


def compute_auc_interval(sample: Sample, p: FloatArray) -> Interval:
    """Return Newcombe's score interval, widened to DeLong's variance where that is larger."""
    auc, influence = sample.compute_auc(p)
    if sample.unit_count < 2 or np.isnan(auc):
        return Interval(auc, np.nan, np.nan)
    if sample.is_constant(p):
        return Interval(auc, auc, auc)
    n1, n0 = int(sample.y.sum()), int((~sample.y).sum())

    def compute_variance(a: float) -> float:
        """Return Hanley and McNeil's variance at an AUC of `a`, in Newcombe's symmetric form."""
        pair_covariance = ((n1 + n0) / 2 - 1) * ((1 - a) / (2 - a) + a / (1 + a))
        return a * (1 - a) * (1 + pair_covariance) / (n1 * n0)

    inflation = max(float(influence @ influence) / compute_variance(auc), 1) if 0 < auc < 1 else 1
    z_squared = sample.compute_critical_value(influence) ** 2 * inflation
    return Interval(auc, *_invert_score_test(auc, compute_variance, z_squared))


def compute_brier_interval(sample: Sample, p: FloatArray) -> Interval:
    """Return the Brier score, with Wilson's interval at the effective sample size."""
    return compute_bounded_mean_interval(sample, sample.compute_mean((sample.y - p) ** 2), len(p))


def compute_sensitivity_interval(sample: Sample, p: FloatArray, threshold: float) -> Interval:
    """Return the proportion of events with ``p >= threshold``, with Wilson's interval."""
    sensitivity = compute_mean_score((p >= threshold).astype(float), sample.y)
    if sample.unit_count >= 2 and np.ptp(p) == 0:  # a constant risk has no sampling error
        return Interval(sensitivity.value, sensitivity.value, sensitivity.value)
    return compute_bounded_mean_interval(sample, sensitivity, int(sample.y.sum()))


def compute_bounded_mean_interval(sample: Sample, score: Score, row_count: int) -> Interval:
    """Return Wilson's interval for a mean of values from 0 to 1, at the effective sample size.

    That is the size at which a proportion has the same variance, or `row_count` if there is none.
    """
    mean, influence = score
    if sample.unit_count < 2:
        return Interval(mean, np.nan, np.nan)
    variance = influence @ influence
    if sample.design and 0 < mean < 1 and np.sqrt(variance) < 1e-12 * mean:
        return Interval(mean, mean, mean)  # the prevalence determines it, as for a constant risk
    n = mean * (1 - mean) / variance if 0 < mean < 1 and variance else row_count
    low, high = compute_wilson_bounds(mean * n, n, sample.compute_critical_value(influence))
    return Interval(mean, float(low), float(high))


def compute_t_interval(sample: Sample, score: Score, limit: float = np.inf) -> Interval:
    """Return Student's t interval for `score`, clipped to ±`limit`."""
    value, influence = score
    t = sample.compute_critical_value(influence, use_student_t=True)
    margin = t * np.sqrt(influence @ influence)
    return Interval(value, *np.clip([value - margin, value + margin], -limit, limit))


def compute_paired_differences(
    sample: Sample, p: FloatArray, other: FloatArray, threshold: float
) -> dict[str, Interval]:
    """Return the AUC, Brier score and sensitivity of `p` minus those of `other`, with intervals."""
    y = sample.y
    auc = sample.compute_auc(p).subtract(sample.compute_auc(other))
    brier = sample.compute_mean((y - p) ** 2 - (y - other) ** 2)
    flag_difference = 1.0 * (p >= threshold) - (other >= threshold)
    sensitivity = compute_mean_score(flag_difference, y)
    event_weights = (flag_difference - sensitivity.value) / max(y.sum(), 1)
    sensitivity_interval = _compute_mover_interval(
        sample.add_larger_refit_allowance(p, other), sensitivity, flag_difference, event_weights
    )
    paired_sample = sample.add_refit_allowance(p, other)
    return {
        "auc": compute_t_interval(paired_sample, auc, limit=1),
        "brier": compute_t_interval(paired_sample, brier, limit=1),
        "sensitivity": Interval(*np.clip(sensitivity_interval, -1, 1)),
    }


def compute_net_benefit_interval(
    sample: Sample, flags: BoolArray, reference_flags: BoolArray | bool, t: float
) -> Interval:
    """Return the net benefit of `flags` minus that of `reference_flags`, at the threshold `t`."""
    flag_difference = 1.0 * flags - reference_flags
    net_benefit = sample.compute_mean(flag_difference * (sample.y - t) / (1 - t))
    if sample.weights is not None:
        flag_weights = sample.weights * (sample.y - t) / (1 - t)
        return _compute_case_control_interval(sample, net_benefit, flag_difference, flag_weights)
    event_weights = flag_difference / (1 - t) / len(flag_difference)
    return _compute_mover_interval(sample, net_benefit, flag_difference, event_weights)


def _compute_mover_interval(
    sample: Sample, score: Score, flag_difference: FloatArray, event_weights: FloatArray
) -> Interval:
    """Return the interval of a score that is linear in the event counts of three strata.

    `flag_difference` defines the strata: it is 1 where only the first rule flags, -1 where only the
    second does, and 0 where they agree. An event in row i adds ``event_weights[i]`` to the score.
    Each count gets Wilson's interval, and the squared margins are summed. This is MOVER, the method
    of variance estimates recovery (Zou and Donner, 2008).
    """
    if sample.unit_count < 2:
        return Interval(score.value, np.nan, np.nan)
    z = sample.compute_critical_value(score.influence)
    squared_margins = np.zeros(2)  # below and above the estimate
    for stratum in (-1, 0, 1):
        rows = flag_difference == stratum
        if n := int(rows.sum()):
            events = int(sample.y[rows].sum())
            count_margins = n * np.array(compute_wilson_bounds(events, n, z)) - events
            squared_margins += np.sort(event_weights[rows.argmax()] * count_margins) ** 2
            squared_margins += z**2 * score.influence[rows].sum() ** 2 / n  # n is random, too
    return Interval(score.value, *(score.value + np.sqrt(squared_margins) * [-1, 1]))


def _compute_case_control_interval(
    sample: Sample, score: Score, flag_difference: FloatArray, flag_weights: FloatArray
) -> Interval:
    """Return the MOVER interval of ``flag_weights @ flag_difference``, given the class counts.

    `flag_weights` is constant within a class. In each class, the number of rows that only one rule
    flags gets Wilson's interval.
    """
    if sample.unit_count < 2:
        return Interval(score.value, np.nan, np.nan)
    z = sample.compute_critical_value(score.influence)
    # A difference that holds in no row, or in every row, is taken to have no sampling error.
    signs = [sign for sign in (-1, 1) if 0 < np.mean(flag_difference == sign) < 1]
    squared_margins = np.zeros(2)  # below and above the estimate
    for rows in (sample.y, ~sample.y):
        n, weight = rows.sum(), flag_weights[rows.argmax()]
        counts = {sign: np.sum(flag_difference[rows] == sign) for sign in (-1, 1)}
        for sign in signs:
            count_margins = n * np.array(compute_wilson_bounds(counts[sign], n, z)) - counts[sign]
            squared_margins += np.sort(sign * weight * count_margins) ** 2
        squared_margins += 2 * (z * weight) ** 2 * counts[-1] * counts[1] / n  # their covariance
        squared_margins += z**2 * score.influence[rows].sum() ** 2 / n  # a subgroup's n is random
    return Interval(score.value, *(score.value + np.sqrt(squared_margins) * [-1, 1]))


def _invert_score_test(
    estimate: float, compute_variance: Callable[[float], float], z_squared: float
) -> list[float]:
    """Return the lowest and highest θ in [0, 1] with (estimate − θ)² <= z² × variance(θ)."""
    bounds = []
    for outside in (0.0, 1.0):
        inside = estimate
        for _ in range(50):  # bisection, since at 0 and 1 the estimate itself is a second root
            middle = (inside + outside) / 2
            if (estimate - middle) ** 2 <= z_squared * compute_variance(middle):
                inside = middle
            else:
                outside = middle
        bounds.append(inside)
    return bounds
