"""Unpenalized logistic regression in NumPy, without scikit-learn's import and validation time."""

from typing import NamedTuple

import numpy as np

from .._inputs import BoolArray, FloatArray

_MAX_ITERATIONS = 100
_ARMIJO_FRACTION = 2**-11  # of the predicted decrease in loss that a step must achieve


class LogisticFit(NamedTuple):
    """The coefficients of a logistic regression, on the original scale of its predictors."""

    intercept: float
    slopes: FloatArray

    def predict_log_odds(self, X: FloatArray) -> FloatArray:
        """Return each row's log odds of the event."""
        return X @ self.slopes + self.intercept

    def predict_risks(self, X: FloatArray) -> FloatArray:
        """Return each row's probability of the event."""
        return _compute_risks(self.predict_log_odds(X))


def _compute_risks(log_odds: FloatArray) -> FloatArray:
    """Return the logistic function of `log_odds`, without importing SciPy."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


def compute_row_losses(margins: np.ndarray) -> np.ndarray:
    """Return each row's log loss, from its margin: the log odds of its observed outcome."""
    return np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)


def fit_unpenalized(
    X: FloatArray, is_event: BoolArray, weights: FloatArray | None = None, tolerance: float = 1e-4
) -> LogisticFit:
    """Fit a logistic regression to standardized `X`, whose columns must be linearly independent.

    It starts, steps and stops as scikit-learn's ``newton-cholesky`` solver does with ``tol`` equal
    to `tolerance`, so the two agree to rounding error even where they stop short of the optimum.
    """
    columns = np.ascontiguousarray(X.T)
    center, scale = columns.mean(axis=1), columns.std(axis=1)
    columns = np.vstack([np.ones(len(X)), (columns - center[:, None]) / scale[:, None]])
    columns *= np.where(is_event, 1, -1)  # so that a product with the coefficients gives margins
    weights = np.full(len(X), 1 / len(X)) if weights is None else weights / weights.sum()
    coefs, margins = np.zeros(len(columns)), np.zeros(len(X))
    loss, decrement = np.log(2), np.inf
    for _ in range(_MAX_ITERATIONS):
        residuals = _compute_risks(-margins)
        descent = columns @ (weights * residuals)
        if np.abs(descent).max() <= tolerance and decrement / 2 <= tolerance:
            slopes = coefs[1:] / scale
            return LogisticFit(coefs[0] - center @ slopes, slopes)
        hessian = (columns * (weights * residuals * (1 - residuals))) @ columns.T
        step = np.linalg.solve(hessian, descent)
        decrement, previous_loss = step @ descent, loss
        for length in 0.5 ** np.arange(21):
            margins = (coefs + length * step) @ columns
            loss = weights @ compute_row_losses(margins)
            # Near the optimum, rounding error exceeds the decrease.
            if loss <= previous_loss * (1 + 1e-14) - _ARMIJO_FRACTION * length * decrement:
                break
        coefs += length * step
    raise ArithmeticError(f"The fit did not converge in {_MAX_ITERATIONS} iterations.")
