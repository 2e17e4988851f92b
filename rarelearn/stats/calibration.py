"""Calibration: the agreement between predicted and observed risk."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._inputs import BoolArray, FloatArray, validate_integer, validate_predictions, warn_rare_event
from .._text import format_count
from ._influence import Score
from ._logistic import fit_unpenalized
from ._sample import Sample, compute_critical_z, create_sample
from .folds import split_into_quantile_groups
from .intervals import (
    Interval,
    compute_bounded_mean_interval,
    compute_t_interval,
    compute_wilson_bounds,
    proportion_interval,
)

# Harrell's knot quantiles for a restricted cubic spline: three for a small sample, otherwise four.
THREE_KNOT_QUANTILES = (0.1, 0.5, 0.9)
FOUR_KNOT_QUANTILES = (0.05, 0.35, 0.65, 0.95)
MAX_CURVE_DISTANCE = 5  # our own limit, in multiples of the range that the curve covers
MIN_EVENTS_FOR_FOUR_KNOTS = 100
LOG_ODDS_TOLERANCE = 1e-12  # a smaller range of log odds is rounding error


class _SlopeFit(NamedTuple):
    """A calibration slope, its model-based standard error, and each row's influence on it."""

    slope: float
    se: float
    influence: FloatArray


def calibration_table(
    y: ArrayLike, p: ArrayLike, bins: int = 10, *, level: float = 0.95, event: Any = None
) -> pd.DataFrame:
    """Compare predicted with observed risk, in groups of about equal size.

    Tied predictions stay in one group, so many ties can give fewer than `bins` groups.

    Parameters
    ----------
    y : array-like
        Outcomes: 0/1, True/False or Yes/No, or any two labels together with `event`.
    p : array-like
        The predicted probability of the event, for rows that the model was not fitted on.
    bins : int
        The number of groups.
    level : float
        The confidence level of the intervals.
    event : optional
        The label of the rare outcome.

    Returns
    -------
    DataFrame
        A row for each group, in increasing order of risk, with ``count``, ``events``,
        ``mean_prob``, ``observed``, and its Wilson interval from ``low`` to ``high``.

    Examples
    --------
    >>> calibration_table([0, 0, 0, 1], [0.1, 0.1, 0.4, 0.6], bins=2).round(2)
           count  events  mean_prob  observed   low  high
    group
    1          2       0        0.1       0.0  0.00  0.66
    2          2       1        0.5       0.5  0.09  0.91
    """
    y, p = validate_predictions(y, p, event)
    groups = split_into_quantile_groups(p, validate_integer(bins, "bins", 1))
    sizes = np.array([len(risks) for risks in groups])
    group_of_each_event = np.searchsorted([risks.max() for risks in groups], p[y])
    events = np.bincount(group_of_each_event, minlength=len(groups))
    low, high = proportion_interval(events, sizes, level)
    return pd.DataFrame(
        {
            "count": sizes,
            "events": events,
            "mean_prob": [risks.mean() for risks in groups],
            "observed": events / sizes,
            "low": low,
            "high": high,
        },
        index=pd.RangeIndex(1, len(groups) + 1, name="group"),
    )


def compute_calibration_table(sample: Sample, p: FloatArray, bin_count: int) -> pd.DataFrame:
    """Return `calibration_table` for the population. ``count`` and ``events`` are the sample's."""
    table = calibration_table(sample.y, p, bin_count)
    if sample.weights is None:
        return table
    bin_rows = np.split(np.argsort(p), table["count"].cumsum().iloc[:-1])
    for label, rows in zip(table.index, bin_rows, strict=True):
        y, influence = sample.y[rows], np.zeros(len(p))
        influence[rows] = y - y.mean()
        bounds = compute_wilson_bounds(y.sum(), len(y), _compute_stratified_z(sample, influence))
        table.loc[label, "mean_prob"] = np.average(p[rows], weights=sample.weights[rows])
        table.loc[label, ["observed", "low", "high"]] = sample.correct_proportion(
            np.array([y.mean(), *bounds])
        )
    return table


def _compute_stratified_z(sample: Sample, influence: FloatArray) -> float:
    """Return the critical value for a formula that assumes random class counts."""
    stratified = sample.stratify_influence(influence)
    variance_ratio = stratified @ stratified / (influence @ influence) if influence.any() else 1
    return float(sample.compute_critical_value(stratified) * np.sqrt(variance_ratio))


def calibration_line(y: ArrayLike, p: ArrayLike, *, event: Any = None) -> pd.Series:
    """Return the calibration intercept (ideally 0) and slope (ideally 1).

    The intercept is the shift in the log odds that makes the mean risk equal the prevalence: below
    0, the risks are too high. The slope comes from a separate logistic regression of the outcome
    on the log odds: below 1, the risks are too extreme.

    Parameters
    ----------
    y, p, event
        As for `calibration_table`. A probability of exactly 0 or 1 has no finite log odds, so its
        row is excluded, with a warning if the outcome contradicts it.

    Returns
    -------
    Series
        ``intercept``, ``slope``, and their standard errors ``intercept_se`` and ``slope_se``.
        A value that cannot be estimated is NaN, with a warning that gives the reason.

    Examples
    --------
    >>> y, p = [1, 0, 0, 0, 1, 1, 1, 0], [0.1] * 4 + [0.9] * 4
    >>> float(calibration_line(y, p)["slope"].round(3))
    0.5
    """
    from scipy.optimize import brentq
    from scipy.special import expit, logit

    y, p = validate_predictions(y, p, event)
    finite = _select_finite_log_odds(y, p)
    y, log_odds = y[finite], logit(p[finite])
    line = pd.Series(np.nan, index=["intercept", "slope", "intercept_se", "slope_se"])
    if y.all() or not y.any():
        warn_rare_event("The calibration line is undefined: it needs both events and non-events.")
        return line
    prevalence = y.mean()
    low, high = logit(prevalence) - log_odds.max() - 1, logit(prevalence) - log_odds.min() + 1
    intercept = brentq(lambda a: expit(log_odds + a).mean() - prevalence, low, high)
    information = np.sum(expit(log_odds + intercept) * expit(-log_odds - intercept))  # Σ p (1 − p)
    line[["intercept", "intercept_se"]] = intercept, information**-0.5
    line[["slope", "slope_se"]] = _fit_slope(y, log_odds)[:2]
    return line


def smooth_calibration(
    y: ArrayLike,
    p: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    folds: ArrayLike | None = None,
    level: float = 0.95,
    event: Any = None,
) -> pd.DataFrame:
    """Return the observed risk as a smooth curve of the predicted risk, with a confidence band.

    The curve is a logistic regression on a restricted cubic spline of the log odds, fitted with
    Firth's correction. It has three knots, or four with at least 100 events. The band is
    pointwise: it covers the true curve at each risk separately, not at all risks simultaneously.

    Parameters
    ----------
    y, p, level, event
        As for `calibration_line` and `calibration_table`.
    groups, folds
        As for `score_intervals`.

    Returns
    -------
    DataFrame
        ``observed``, ``low`` and ``high``, indexed by up to 50 values of ``risk`` that run from
        the 1st to the 99th percentile of `p`. Without both outcomes it is empty, with a warning.

    Examples
    --------
    >>> y, p = [1] * 10 + [0] * 90 + [1] * 30 + [0] * 70, [0.2] * 100 + [0.6] * 100
    >>> smooth_calibration(y, p).round(2)
          observed   low  high
    risk
    0.2        0.1  0.06  0.18
    0.6        0.3  0.22  0.40
    """
    is_event, risk = validate_predictions(y, p, event)
    sample = create_sample(is_event, level, y=y, p=p, groups=groups, folds=folds)
    return compute_calibration_band(sample.add_refit_allowance(risk), risk)


def compute_calibration_band(
    sample: Sample, p: FloatArray, grid: FloatArray | None = None
) -> pd.DataFrame:
    """Return the table of `smooth_calibration`, at the risks in `grid` (default: quantiles)."""
    from firthmodels import FirthLogisticRegression
    from scipy.special import expit, logit

    finite = _select_finite_log_odds(sample.y, p)
    if finite.any():  # a few risks far outside the curve's range would dominate the fit
        low, high = np.quantile(logit(p[finite]), [0.01, 0.99], method="nearest")
        finite &= abs(logit(p) - (low + high) / 2) <= MAX_CURVE_DISTANCE * (high - low or np.inf)
    y, x = sample.y[finite], logit(p[finite])
    curve = {}
    if y.all() or not y.any():
        warn_rare_event("The calibration curve is undefined: it needs both events and non-events.")
    else:
        if grid is None:
            grid = np.quantile(p[finite], np.linspace(0.01, 0.99, 50), method="nearest")
        is_large = min(y.sum(), (~y).sum()) >= MIN_EVENTS_FOR_FOUR_KNOTS
        knot_quantiles = FOUR_KNOT_QUANTILES if is_large else THREE_KNOT_QUANTILES
        knots = np.unique(np.quantile(x, knot_quantiles, method="nearest"))
        design = _build_spline_basis(x, x, knots)
        coefs = FirthLogisticRegression(fit_intercept=False, max_iter=200).fit(design, y).coef_
        fitted = expit(design @ coefs)
        covariance = np.linalg.pinv(design.T * (fitted * (1 - fitted)) @ design)
        influence = np.zeros(len(p))
        for risk, basis in zip(grid, _build_spline_basis(logit(grid), x, knots), strict=True):
            influence[finite] = design @ (covariance @ basis) * (y - fitted)
            margin = _compute_stratified_z(sample, influence) * np.sqrt(basis @ covariance @ basis)
            log_odds = basis @ coefs + np.array([0, -margin, margin])
            curve[risk] = sample.correct_proportion(expit(log_odds))
    index = pd.Index(list(curve), dtype=float, name="risk")
    return pd.DataFrame(list(curve.values()), index, ["observed", "low", "high"], dtype=float)


def _build_spline_basis(x: FloatArray, training_x: FloatArray, knots: FloatArray) -> FloatArray:
    """Return a restricted cubic spline basis at `x`: cubic between the knots, and linear outside.

    `x` is standardized by `training_x`. If that is constant, the basis is the intercept alone.
    """
    if np.ptp(training_x) < LOG_ODDS_TOLERANCE:
        return np.ones((len(x), 1))
    x, knots = ((values - training_x.mean()) / training_x.std() for values in (x, knots))
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    differences = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, differences[:, :-1] - differences[:, -1:]])


def compute_slope_interval(sample: Sample, p: FloatArray) -> Interval:
    """Return the calibration slope, with the larger of its model-based and sandwich variances."""
    from scipy.special import logit

    finite = _select_finite_log_odds(sample.y, p)
    influence = np.zeros(len(p))
    slope, se, influence[finite] = _fit_slope(sample.y[finite], logit(p[finite]))
    if np.isnan(slope):
        return Interval(slope, slope, slope)
    return compute_t_interval(
        sample, Score(slope, influence * max(se / np.linalg.norm(influence), 1))
    )


def compute_observed_expected_interval(sample: Sample, p: FloatArray) -> Interval:
    """Return the observed-to-expected ratio, from the Wilson interval for the prevalence."""
    if not p.any():
        return Interval(np.nan, np.nan, np.nan)
    proportion, expected = sample.y.mean(), np.average(p, weights=sample.weights)
    prevalence = sample.correct_proportion(proportion)
    if sample.unit_count < 2:  # no variance can be estimated, but so few events bound the ratio
        n = len(p) if sample.groups is None else len(np.unique(sample.groups))
        z = compute_critical_z(sample.level)
        bounds = compute_wilson_bounds(proportion * n, n, z)
        observed = Interval(prevalence, *map(sample.correct_proportion, bounds))
    else:
        influence = sample.compute_mean(sample.y - prevalence / expected * p).influence
        observed = compute_bounded_mean_interval(sample, Score(prevalence, influence), len(p))
    return Interval(*np.array(observed) / expected)


def _select_finite_log_odds(y: BoolArray, p: FloatArray) -> BoolArray:
    """Return a mask of ``0 < p < 1``, and warn if an outcome contradicts a risk of 0 or 1.

    A correct risk of 0 or 1 has no information about the slope, so excluding it needs no warning.
    """
    if wrong_count := int(np.sum(p == ~y)):
        warn_rare_event(
            f"A risk of exactly 0 or 1 proved wrong in {format_count(wrong_count, 'row')}. "
            "No intercept or slope can correct that, so the result describes only the risks "
            "between 0 and 1."
        )
    return (p > 0) & (p < 1)


def _fit_slope(y: BoolArray, log_odds: FloatArray) -> _SlopeFit:
    """Regress `y` on `log_odds`. If the slope is undefined, warn and return NaN for it."""
    events, non_events = log_odds[y], log_odds[~y]
    if not len(events) or not len(non_events):
        warn_rare_event("The calibration slope is undefined: it needs both events and non-events.")
    elif np.ptp(log_odds) < LOG_ODDS_TOLERANCE:
        warn_rare_event("The calibration slope is undefined: every row has the same probability.")
    elif events.min() >= non_events.max() or events.max() <= non_events.min():
        warn_rare_event(
            "Perfect separation: a cut in p splits events from non-events, so no slope is finite."
        )
    else:
        line = fit_unpenalized(log_odds[:, None], y, tolerance=1e-10)
        fitted = line.predict_risks(log_odds[:, None])
        weight = fitted * (1 - fitted)
        centered = log_odds - np.average(log_odds, weights=weight)
        information = np.sum(weight * centered**2)
        return _SlopeFit(line.slopes[0], information**-0.5, centered * (y - fitted) / information)
    return _SlopeFit(np.nan, np.nan, np.zeros(len(y)))
