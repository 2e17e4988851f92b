"""The minimum sample size for developing a model, by the criteria of Riley and colleagues."""

import math
import numbers
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from .._inputs import FloatArray, validate_integer, warn_rare_event

MAX_OPTIMISM = 0.05  # apparent minus true R², as a fraction of the maximum R²
OVERALL_RISK_MARGIN = 0.05  # the margin of error of the overall risk, at 95% confidence
STRONG_AUC = 0.8  # above it, Pavlou and colleagues found the criteria's sample sizes too small


def sample_size(
    *,
    parameters: int,
    prevalence: float,
    r2: float | None = None,
    auc: float | None = None,
    shrinkage: float = 0.9,
) -> pd.Series:
    """Return the sample size needed to develop a logistic regression, by Riley's three criteria.

    These are minimums for fitting a model. Validating one precisely can need more rows.

    For a model with an AUC above 0.8 they are often too low. To reach a calibration slope of 0.9,
    Pavlou and colleagues needed at least 50% more rows than the shrinkage formula gave at an AUC of
    0.85, and 100% more at 0.9. The result is not adjusted for that.

    Parameters
    ----------
    parameters : int
        The number of candidate coefficients, before any selection. A category of 4 levels has 3.
    prevalence : float
        The proportion of rows expected to be events.
    r2, auc : float
        The model's expected performance. Pass exactly one: its Cox-Snell R², or its AUC. The AUC is
        converted by assuming normal log odds, with equal variance in events and non-events.
    shrinkage : float
        The lowest acceptable calibration slope, on average, in new rows.

    Returns
    -------
    Series
        The rows needed to reach that ``shrinkage``; to keep the ``optimism`` of Nagelkerke's R²
        within 0.05; to estimate the ``overall_risk`` within 0.05; and their maximum, ``required``.

    Warns
    -----
    RareEventWarning
        If `auc`, or the AUC that `r2` implies at this prevalence, is above 0.8.

    References
    ----------
    Riley and colleagues (2019), doi:10.1002/sim.7992, as implemented in the package pmsampsize.
    Pavlou and colleagues (2024), doi:10.1186/s12874-024-02268-5.

    Examples
    --------
    >>> sample_size(auc=0.8, parameters=11, prevalence=0.05).to_dict()
    {'shrinkage': 1534, 'optimism': 645, 'overall_risk': 73, 'required': 1534}
    """
    parameters = validate_integer(parameters, "parameters", 1)
    prevalence = _validate_between(prevalence, "prevalence", 0, 1)
    shrinkage = _validate_between(shrinkage, "shrinkage", 0, 1)
    r2 = _resolve_r2(r2, auc, prevalence, shrinkage)
    if r2 > convert_auc_to_r2(STRONG_AUC, prevalence):
        warn_rare_event(
            f"The model that you expect has an AUC above {STRONG_AUC}, where Riley's criteria "
            "often ask for too few rows. Pavlou and colleagues (2024) needed at least 50% more at "
            "an AUC of 0.85, and 100% more at 0.9. Plan for more rows, or check by simulation."
        )

    def compute_sample_size(slope: float) -> int:
        """Return the n at which the expected shrinkage S is `slope`: p / ((S − 1) ln(1 − R²/S))."""
        return math.ceil(parameters / ((slope - 1) * math.log1p(-r2 / slope)))

    rows = {
        "shrinkage": compute_sample_size(shrinkage),
        "optimism": compute_sample_size(r2 / (r2 + MAX_OPTIMISM * compute_max_r2(prevalence))),
        "overall_risk": math.ceil(
            (1.96 / OVERALL_RISK_MARGIN) ** 2 * prevalence * (1 - prevalence)
        ),
    }
    return pd.Series(rows | {"required": max(rows.values())}, name="rows")


def _resolve_r2(r2: float | None, auc: float | None, prevalence: float, shrinkage: float) -> float:
    """Return the validated Cox-Snell R², from whichever of `r2` and `auc` is given."""
    if (r2 is None) == (auc is None):
        raise ValueError(
            f"Pass exactly one of r2 and auc as the expected performance, not {r2=} and {auc=}."
        )
    if auc is not None:
        r2 = convert_auc_to_r2(_validate_between(auc, "auc", 0.5, 1), prevalence)
    r2 = _validate_between(r2, "r2", 0, 1)
    max_r2 = compute_max_r2(prevalence)
    if r2 >= max_r2:
        raise ValueError(
            f"r2 is the Cox-Snell R², which must be below {max_r2:.3g} at a prevalence of "
            f"{prevalence:g}. If {r2:g} is Nagelkerke's R², multiply it by {max_r2:.3g}."
        )
    if r2 >= shrinkage:
        raise ValueError(
            f"shrinkage must be above r2 ({r2:.3g}), not {shrinkage:g}. The usual choice is 0.9."
        )
    return r2


def compute_max_r2(prevalence: float) -> float:
    """Return the Cox-Snell R² of a perfect model, which is far below 1 when events are rare."""
    return _compute_cox_snell_r2(0, prevalence)


def convert_auc_to_r2(auc: float, prevalence: float) -> float:
    """Return the Cox-Snell R² of calibrated risks whose log odds are normal in each class."""
    d = math.sqrt(2) * NormalDist().inv_cdf(auc)  # Cohen's d between the classes
    z, weights = _get_normal_quadrature()
    log_odds = math.log(prevalence / (1 - prevalence)) + d * z
    event_loss = np.logaddexp(0, -log_odds - d**2 / 2)
    non_event_loss = np.logaddexp(0, log_odds - d**2 / 2)
    loss = np.average(prevalence * event_loss + (1 - prevalence) * non_event_loss, weights=weights)
    return _compute_cox_snell_r2(loss, prevalence)


@cache
def _get_normal_quadrature() -> tuple[FloatArray, FloatArray]:
    """Return the Gauss-Hermite nodes and weights for a mean over the standard normal."""
    return np.polynomial.hermite_e.hermegauss(80)


def _compute_cox_snell_r2(loss: float, prevalence: float) -> float:
    """Return 1 − exp(−2 × (null loss − `loss`)), where both are mean log losses."""
    null_loss = -prevalence * math.log(prevalence) - (1 - prevalence) * math.log1p(-prevalence)
    return -math.expm1(-2 * (null_loss - loss))


def _validate_between(value: Any, name: str, low: float, high: float) -> float:
    """Return `value` as a float, or raise ValueError unless ``low < value < high``."""
    if not isinstance(value, numbers.Real) or not low < float(value) < high:
        is_percentage = isinstance(value, numbers.Real) and 1 < float(value) < 100
        hint = " If it is in percent, divide it by 100." if is_percentage else ""
        raise ValueError(f"{name} must be above {low} and below {high}, not {value!r}.{hint}")
    return float(value)
