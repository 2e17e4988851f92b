"""Solve on a working set of columns, and check that no other column would enter the model."""

import numpy as np

from .newton import FitBatch, Solution, compute_error_probs

# A column joins once its gradient exceeds this fraction of its penalty in any fit, as in the
# sequential strong rule of Tibshirani et al. (2012). It affects the speed, but not the optimum.
MIN_ENTRY_RATIO = 0.95


class WorkingSet:
    """The `indices` of the columns that a batch's paths use so far. It only grows, at the end.

    Without an L1 penalty, or with many rows for each column, the set has every column.
    """

    def __init__(self, batch: FitBatch) -> None:
        self.batch = batch
        factors = batch.l1_factors
        self.is_screened = batch.is_lazy and factors.any()
        self.indices = np.arange(1 if self.is_screened else factors.shape[1])
        self._inverse_factors = 1 / np.where(factors > 0, factors, np.inf).astype(np.float32)

    def minimize(
        self, fit_indices: np.ndarray, lambdas: np.ndarray, start: np.ndarray, tolerance: float
    ) -> Solution:
        """Call `FitBatch.minimize`, with coefficients in the order of `indices`.

        The solution has more columns than `start` if the set has grown.
        """
        batch = self.batch
        if not self.is_screened:
            return batch.minimize(fit_indices, lambdas, start, tolerance)
        while True:
            solution = batch.minimize(fit_indices, lambdas, start, tolerance, self.indices)
            ratios = self._compute_entry_ratios(fit_indices, lambdas, solution.margins)
            added = np.flatnonzero(ratios > MIN_ENTRY_RATIO)
            self.indices = np.concatenate([self.indices, added])
            start = np.hstack([solution.coefs, np.zeros((len(start), len(added)))])
            if ratios.max() <= 1:
                return solution._replace(coefs=start)

    def _compute_entry_ratios(
        self, fit_indices: np.ndarray, lambdas: np.ndarray, margins: np.ndarray
    ) -> np.ndarray:
        """Return each column's largest ratio of gradient to penalty, or 0 if it is in the set."""
        residuals = self.batch.weights[fit_indices] * compute_error_probs(margins)
        residuals /= lambdas[:, None]
        ratios = residuals.astype(np.float32) @ self.batch.design.columns_float32.T
        ratios *= self._inverse_factors[fit_indices]
        ratios = np.abs(ratios, out=ratios).max(axis=0)
        ratios[self.indices] = 0
        return ratios
