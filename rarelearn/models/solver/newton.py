"""Proximal Newton steps for a batch of logistic regressions that share their rows."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .hessians import CachedHessian, CachedHessians, DenseHessians
from .quadratic import minimize_quadratic

# A Newton step that changes every log odds by less than this cannot increase the objective: the
# loss's curvature changes by at most exp(distance).
MAX_SAFE_STEP = 0.5
MIN_STEP = 1e-9  # a smaller change in log odds may be rounding error
MAX_ITERATIONS = 60
# The next four are our rules of thumb. They affect the speed, but not the optimum.
MAX_CONTRACTION = 0.1  # a Hessian is recomputed once a step exceeds this fraction of the last one
MAX_LAZY_ROWS_PER_COLUMN = 6
MAX_FLOAT32_ITERATIONS = 20
MIN_FLOAT32_TOLERANCE = 1e-6
SMALL_ARRAY_SIZE = 2**18  # the memory of an array with up to this many elements is negligible


class DesignMatrix:
    """The predictors, centered and scaled once for all fits.

    `columns` has shape (p + 1, n), and starts with the intercept. Non-events are negated in it, so
    ``coefs @ columns`` gives each row's *margin*: the log odds of its observed outcome.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        n, p = X.shape
        self.y, self.signs = y, 2.0 * y - 1
        # A subsample's median, unlike the mean, ignores outliers and centers a constant exactly.
        subsample = np.sort(X[:: 1 + n // 64], axis=0)
        self.center = subsample[len(subsample) // 2].copy()
        self.columns = np.ones((p + 1, n))
        predictors = np.subtract(X.T, self.center[:, None], out=self.columns[1:])
        self.scale = np.maximum(predictors.max(axis=1), -predictors.min(axis=1))
        self.scale[self.scale == 0] = 1
        predictors /= self.scale[:, None]
        self.columns *= self.signs
        self.is_wide = p > n
        # Equal for duplicate rows, and almost surely different otherwise.
        self.row_hashes = (self.columns * np.sin(np.arange(1, p + 2))[:, None]).sum(axis=0)
        # With few columns, one matrix product with these gives the Hessians of a whole batch.
        self.pair_products = None
        if n * (p + 1) ** 2 <= SMALL_ARRAY_SIZE and not self.is_wide:
            i, j = np.triu_indices(p + 1)
            self.pair_products = self.columns[i] * self.columns[j]
            self.pair_indices = np.empty((p + 1, p + 1), dtype=np.intp)
            self.pair_indices[i, j] = self.pair_indices[j, i] = np.arange(len(i))

    @cached_property
    def columns_float32(self) -> np.ndarray:
        return self.columns.astype(np.float32)

    def unscale_coefs(self, coefs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the intercepts and the slopes of `coefs` on the original scale of X."""
        slopes = coefs[..., 1:] / self.scale
        return coefs[..., 0] - slopes @ self.center, slopes


class Solution(NamedTuple):
    """A row of coefficients and of margins for each problem, and whether all of them converged."""

    coefs: np.ndarray
    margins: np.ndarray
    converged: bool


class FitBatch:
    """One logistic regression for each row of `weights`. A weight of 0 excludes a row of X.

    Each fit standardizes by its own rows. Scaling its penalty does that without copying X.
    """

    def __init__(self, design: DesignMatrix, weights: np.ndarray, l1_ratio: float) -> None:
        self.design = design
        self.weights = weights = weights / weights.sum(axis=1, keepdims=True)
        columns = design.columns
        means = (weights * design.signs) @ columns.T
        mean_squares = weights @ np.square(columns).T
        varies = mean_squares - means**2 > 1e-12 * mean_squares
        sd = np.sqrt(np.where(varies, mean_squares - means**2, 0))
        self.l1_factors, self.l2_factors = l1_ratio * sd, (1 - l1_ratio) * sd**2
        self.exclusion_penalty = np.where(varies, 0, 1e100)  # keeps constant columns' slopes at 0
        self.exclusion_penalty[:, 0] = 0

        prevalence = weights @ design.y
        self.null_coefs = np.zeros(means.shape)
        self.null_coefs[:, 0] = np.log(prevalence / (1 - prevalence))
        self.null_loss = -prevalence * np.log(prevalence) - (1 - prevalence) * np.log1p(-prevalence)
        gradient = np.abs((weights * np.abs(design.y - prevalence[:, None])) @ columns.T)
        gradient = np.divide(gradient, sd, out=np.zeros(gradient.shape), where=varies)
        # No lambda zeroes a ridge slope, so like glmnet, start where an l1_ratio of 0.001 would.
        self.lambda_max = np.maximum(gradient.max(axis=1), 1e-10) / max(l1_ratio, 1e-3)
        self._hessians: dict[int, CachedHessian] = {}  # by fit index
        # Whether a Hessian is computed from the active columns alone, rather than from all.
        self.is_lazy = design.is_wide or (
            l1_ratio > 0
            and design.pair_products is None
            and len(design.y) < MAX_LAZY_ROWS_PER_COLUMN * len(columns)
        )
        self._has_ridge = l1_ratio < 1
        self._allows_float32 = design.pair_products is None

    def minimize(
        self,
        fit_indices: np.ndarray,
        lambdas: np.ndarray,
        start: np.ndarray,
        tolerance: float,
        subset: np.ndarray | slice = slice(None),
    ) -> Solution:
        """Solve each problem i: fit ``fit_indices[i]`` at ``lambdas[i]``, from ``start[i]``.

        `tolerance` is the error allowed in any row's log odds. If it is loose enough, the rows are
        processed in float32, at over twice the speed. Once that fails, the batch uses float64.
        `subset` selects the columns that the coefficients refer to.
        """
        problems = fit_indices, lambdas, start, tolerance, subset
        if self._allows_float32 and tolerance >= MIN_FLOAT32_TOLERANCE:
            with suppress(np.linalg.LinAlgError):
                if (solution := self._solve(*problems, self.design.columns_float32)).converged:
                    return solution
        if self._allows_float32:
            self._allows_float32 = False
            self._hessians.clear()
        return self._solve(*problems, self.design.columns)

    def _solve(
        self,
        fit_indices: np.ndarray,
        lambdas: np.ndarray,
        coefs: np.ndarray,
        tolerance: float,
        subset: np.ndarray | slice,
        columns: np.ndarray,
    ) -> Solution:
        """Take Newton steps, in the precision of `columns`, until all problems have converged.

        The error after a step is about its size times the contraction: the ratio of the next step
        to this one. With a new Hessian, that is at most about the step's size in log odds. With a
        reused one, it is estimated by the ratio of the last two steps.
        """
        columns, dtype = columns[subset], columns.dtype
        # Rounding error in the gradient must not activate a zero coefficient.
        entry_factor = 1 + (1e-5 if dtype == np.float32 else 1e-9)
        weights = self.weights[fit_indices].astype(dtype, copy=False)
        l1 = lambdas[:, None] * self.l1_factors[:, subset][fit_indices]
        l1 += self.exclusion_penalty[:, subset][fit_indices]
        l2 = lambdas[:, None] * self.l2_factors[:, subset][fit_indices]
        margins = coefs.astype(dtype, copy=False) @ columns
        all_coefs, all_margins = np.empty_like(coefs), np.empty_like(margins)
        pending = np.arange(len(coefs))  # the problems that have not converged
        last_size = np.full(len(coefs), np.nan)
        needs_hessian = np.zeros(len(coefs), dtype=bool)
        for iteration in range(MAX_FLOAT32_ITERATIONS if dtype == np.float32 else MAX_ITERATIONS):
            error_prob = compute_error_probs(margins)
            residuals = weights * error_prob
            gradient = l2 * coefs - residuals @ columns.T
            curvature = np.subtract(1, error_prob, out=error_prob)
            curvature *= residuals
            hessians, is_new = self._get_hessians(
                fit_indices[pending], columns, curvature, l2 + 1e-30, needs_hessian, iteration == 0
            )
            step = minimize_quadratic(hessians, gradient, l1, coefs, entry_factor) - coefs
            margin_step = step.astype(dtype, copy=False) @ columns
            step_size = np.abs(margin_step).max(axis=1)
            if len(unsafe := (step_size > MAX_SAFE_STEP).nonzero()[0]):
                arrays = (step_size, coefs, step, margins, margin_step, weights, l1, l2)
                length = _backtrack_step_lengths(*(array[unsafe] for array in arrays))
                step[unsafe] *= length
                margin_step[unsafe] *= length
            margins += margin_step
            all_coefs[pending] = coefs = coefs + step
            all_margins[pending] = margins
            observed_contraction = step_size / last_size
            needs_hessian = observed_contraction > MAX_CONTRACTION
            error = step_size * np.where(is_new, step_size, np.fmin(2 * observed_contraction, 1))
            last_size = np.minimum(step_size, MAX_SAFE_STEP)  # a longer step overrates the Hessian
            unconverged = ((error > tolerance) & (step_size > MIN_STEP)).nonzero()[0]
            if not len(unconverged):
                return Solution(all_coefs, all_margins, converged=True)
            if len(unconverged) < len(pending):
                state = (pending, coefs, margins, weights, l1, l2, last_size, needs_hessian)
                pending, coefs, margins, weights, l1, l2, last_size, needs_hessian = (
                    array[unconverged] for array in state
                )
        return Solution(all_coefs, all_margins, converged=False)

    def _get_hessians(
        self,
        fit_indices: np.ndarray,
        columns: np.ndarray,
        curvature: np.ndarray,
        ridge: np.ndarray,
        needs_hessian: np.ndarray,
        is_new_lambda: bool,
    ) -> tuple[DenseHessians | CachedHessians, np.ndarray | bool]:
        """Return each problem's Hessian, and whether it was computed from this `curvature`."""
        design = self.design
        if design.pair_products is not None:
            grams = (curvature @ design.pair_products.T).take(design.pair_indices, axis=1)
            return DenseHessians.from_grams(grams, ridge), True
        hessians, is_new = CachedHessians(), needs_hessian.copy()
        for i, fit in enumerate(fit_indices.tolist()):
            if is_new[i] or fit not in self._hessians or (is_new_lambda and self.is_lazy):
                self._hessians[fit] = CachedHessian(
                    columns, curvature[i].copy(), ridge[i], self.is_lazy
                )
                is_new[i] = True
            elif is_new_lambda and self._has_ridge:
                self._hessians[fit].set_ridge(ridge[i])
            hessians.append(self._hessians[fit])
        return hessians, is_new


def compute_error_probs(margins: np.ndarray) -> np.ndarray:
    """Return each row's probability of the unobserved outcome, ``1 / (1 + exp(margin))``."""
    with np.errstate(over="ignore"):
        error_prob = np.exp(margins)
    error_prob += 1
    return np.reciprocal(error_prob, out=error_prob)


def compute_losses(margins: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the weighted sum of log losses for each row of `margins`, summed in float64."""
    losses = np.log(1 + np.exp(-np.abs(margins)))  # log1p is 5 times as slow in float32
    losses -= np.minimum(margins, 0)
    return np.vecdot(weights, losses, dtype=np.float64)


def _backtrack_step_lengths(
    step_size: np.ndarray,
    coefs: np.ndarray,
    step: np.ndarray,
    margins: np.ndarray,
    margin_step: np.ndarray,
    weights: np.ndarray,
    l1: np.ndarray,
    l2: np.ndarray,
) -> np.ndarray:
    """Return a multiplier for each step, halved until the objective falls or the step is safe."""

    def compute_objective(length: np.ndarray) -> np.ndarray:
        b = coefs + length * step
        loss = compute_losses(margins + length * margin_step, weights)
        return loss + (l1 * np.abs(b) + l2 * b * b / 2).sum(axis=1)

    length = np.ones((len(coefs), 1), dtype=margins.dtype)
    initial_objective = compute_objective(0 * length)
    while True:
        is_unsafe = length[:, 0] * step_size > MAX_SAFE_STEP
        is_too_long = is_unsafe & (compute_objective(length) > initial_objective)
        if not is_too_long.any():
            return length
        length[is_too_long] /= 2
