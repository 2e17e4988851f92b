"""The regularization path: fits at decreasing lambdas, each warm-started from earlier ones."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..._inputs import BoolArray, FloatArray, warn_rare_event
from ..._progress import track_progress
from ...stats._logistic import LogisticFit
from .newton import SMALL_ARRAY_SIZE, DesignMatrix, FitBatch, compute_losses
from .screening import WorkingSet

N_LAMBDAS = 100
PATH_TOLERANCE = 1e-5  # leaves errors of about 1e-8 in a held-out deviance
FINAL_TOLERANCE = 1e-12
LAMBDA_BLOCK_SIZE = 6  # lambdas solved at once on small data, where call overhead dominates
MIN_PATH_LENGTH = 5  # glmnet's: a path never stops earlier


class CoefficientPath(NamedTuple):
    """Decreasing lambdas, and a row of coefficients for each, on the design matrix's scale."""

    lambdas: np.ndarray
    coefs: np.ndarray

    def interpolate(self, lambdas: np.ndarray) -> np.ndarray:
        """Return the coefficients at `lambdas`: linear within the path, and constant outside it."""
        last = len(self.lambdas) - 1
        fractional_index = np.interp(-lambdas, -self.lambdas, np.arange(last + 1))
        left = np.minimum(fractional_index.astype(int), last - 1)
        fraction = (fractional_index - left)[:, None]
        return (1 - fraction) * self.coefs[left] + fraction * self.coefs[left + 1]


def fit_paths(
    batch: FitBatch, n_lambdas: int = N_LAMBDAS, fixed_lambdas: np.ndarray | None = None
) -> Iterator[CoefficientPath]:
    """Yield the path of each fit in `batch`, with up to `n_lambdas` lambdas.

    By default each fit has its own grid, and stops early by glmnet's rules. With `fixed_lambdas`,
    all use that grid, and stop early only once over 99.9% of the null deviance is explained.
    """
    design = batch.design
    fit_count, coef_count = batch.null_coefs.shape
    grid = (
        _create_lambda_grid(batch, n_lambdas)
        if fixed_lambdas is None
        else np.tile(fixed_lambdas, (fit_count, 1))
    )
    min_gain = 1e-5 if fixed_lambdas is None else -np.inf
    working_set = WorkingSet(batch)
    width = len(working_set.indices)
    coefs = np.zeros((fit_count, n_lambdas, width))  # in the order of the working set
    coefs[:, 0] = batch.null_coefs[:, :width]
    explained = np.zeros((fit_count, n_lambdas))  # the fraction of the null deviance
    lengths = np.full(fit_count, n_lambdas)
    pending = np.arange(fit_count)  # the fits whose paths have not stopped
    block_size = 1 if design.pair_products is None else LAMBDA_BLOCK_SIZE
    block_starts: Iterable[int] = range(0, n_lambdas, block_size)
    if design.columns.size > SMALL_ARRAY_SIZE:
        block_starts = track_progress(block_starts, "Lambdas")
    for first in block_starts:
        stop = min(first + block_size, n_lambdas)
        lambdas = grid[pending, first:stop]
        known = coefs[pending, max(first - 3, 0) : max(first, 1), :width]
        start = _extrapolate_coefs(known, stop - first).reshape(-1, width)
        fit_indices = pending.repeat(stop - first)
        solution = working_set.minimize(fit_indices, lambdas.ravel(), start, PATH_TOLERANCE)
        if not solution.converged:
            _warn_not_converged()
        if (width := len(working_set.indices)) > coefs.shape[2]:  # with room to grow
            coefs = np.pad(coefs, [(0, 0), (0, 0), (0, width * 5 // 4 - coefs.shape[2])])
        coefs[pending, first:stop, :width] = solution.coefs.reshape(len(pending), -1, width)
        loss = compute_losses(solution.margins, batch.weights[fit_indices])
        explained[pending, first:stop] = (1 - loss / batch.null_loss[fit_indices]).reshape(
            len(pending), -1
        )
        if stop >= MIN_PATH_LENGTH:  # glmnet's rule: stop once little deviance is left to explain
            history = explained[pending, MIN_PATH_LENGTH - 2 : stop]
            can_stop = (history[:, 1:] - history[:, :-1] < min_gain) | (history[:, 1:] > 0.999)
            is_done = can_stop.any(axis=1)
            lengths[pending[is_done]] = MIN_PATH_LENGTH + can_stop[is_done].argmax(axis=1)
            if not len(pending := pending[~is_done]):
                break
    for fit, length in enumerate(lengths):
        path = CoefficientPath(grid[fit, :length], np.zeros((length, coef_count)))
        path.coefs[:, working_set.indices] = coefs[fit, :length, :width]
        yield path


def fit_at_lambda(batch: FitBatch, penalty: float, start: np.ndarray | None = None) -> np.ndarray:
    """Return the coefficients of `batch`'s first fit at lambda `penalty`, to full precision."""
    first_fit = np.zeros(1, dtype=int)
    coefs = batch.null_coefs[:1] if start is None else start[None]
    if start is None and penalty > 0:  # warm-start from coarse fits, halving lambda each time
        lambdas = batch.lambda_max[:1]
        while (lambdas := lambdas / 2) > max(penalty, 1e-8 * batch.lambda_max[0]):
            coefs = batch.minimize(first_fit, lambdas, coefs, tolerance=1.0).coefs
    coefs, margins, converged = batch.minimize(
        first_fit, np.array([penalty]), coefs, FINAL_TOLERANCE
    )
    # If no optimum exists, each step adds about 1 to the separated rows' margins.
    if not converged and penalty == 0 and margins.max() > 20:
        warn_rare_event(
            "Perfect separation: the predictors tell some or all events from non-events without "
            "error, so the coefficients grow without limit and their size means nothing. "
            'Use a penalty above 0, such as penalty="min".'
        )
    elif not converged:
        _warn_not_converged()
    if not coefs[0, 1:].any() and abs(coefs[0, 0]) < 1e-12:
        coefs[0, 0] = 0  # balanced classes and no slopes: a risk of exactly 0.5, without rounding
    return coefs[0]


def fit_elastic_net(
    X: FloatArray, is_event: BoolArray, weights: FloatArray, penalty: float, l1_ratio: float = 1
) -> LogisticFit:
    """Fit as `PenalizedLogistic` does with a numeric `penalty`, but validate no input."""
    design = DesignMatrix(X, is_event)
    coefs = fit_at_lambda(FitBatch(design, weights[None], l1_ratio), penalty)
    [intercept], [slopes] = design.unscale_coefs(coefs[None])
    return LogisticFit(intercept, slopes)


def _create_lambda_grid(batch: FitBatch, n_lambdas: int) -> np.ndarray:
    """Return glmnet's log-spaced lambdas, in a row for each fit. Wide data gets a shorter range."""
    # Duplicate rows count once, so that repeating a row is the same as weighting it.
    row_counts = np.array([len(np.unique(batch.design.row_hashes[w > 0])) for w in batch.weights])
    lambda_min_ratio = np.where(row_counts < len(batch.design.center), 1e-2, 1e-4)
    return batch.lambda_max[:, None] * lambda_min_ratio[:, None] ** np.linspace(0, 1, n_lambdas)


def _extrapolate_coefs(known: np.ndarray, count: int) -> np.ndarray:
    """Return starting points for the next `count` lambdas, from each fit's last `known` points.

    On a log-spaced grid, the changes are nearly geometric, whether the coefficients follow lambda,
    its logarithm or its reciprocal. A slope stops at zero.
    """
    last = known[:, -1:]
    if known.shape[1] < 3:
        return last.repeat(count, axis=1)
    earlier, change = known[:, 1] - known[:, 0], known[:, 2] - known[:, 1]
    ratio = np.vecdot(change, earlier) / (np.vecdot(earlier, earlier) + 1e-300)
    distance = (ratio.clip(0, 2 ** (1 / count))[:, None] ** np.arange(1, count + 1)).cumsum(axis=1)
    coefs = last + distance[:, :, None] * change[:, None]
    coefs[..., 1:] *= coefs[..., 1:] * last[..., 1:] > 0
    return coefs


def _warn_not_converged() -> None:
    warn_rare_event(
        "The fit did not converge. Look for predictors that nearly repeat each other or hold "
        "extreme values, or use a larger penalty."
    )
