"""Cross-validate a path and choose lambda, as cv.glmnet does."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..._progress import track_progress
from .newton import SMALL_ARRAY_SIZE, DesignMatrix, FitBatch, compute_losses
from .path import N_LAMBDAS, CoefficientPath, fit_paths

Split = tuple[np.ndarray, np.ndarray]  # indices of the training rows and the held-out rows
MAX_MARGIN = np.log(1e5 - 1)  # held-out probabilities stay within [1e-5, 1 - 1e-5]
EXTENDED_LAMBDA_MIN_RATIO = 1e-10  # the last lambda of an extended grid, divided by the first
MIN_EXTENSION_GAIN = 1e-3  # the relative decrease in deviance needed to keep an extension


class ValidationCurve(NamedTuple):
    """The path on all rows, with each lambda's held-out deviance and its standard error."""

    path: CoefficientPath
    deviance: np.ndarray
    se: np.ndarray

    def select_index(self, rule: str) -> int:
        """Return the index of the lambda that `rule`, "min" or "1se", selects."""
        best = self.deviance.argmin()
        tolerance = self.se[best] if rule == "1se" else 0
        return int((self.deviance <= self.deviance[best] + tolerance).argmax())


def cross_validate(
    design: DesignMatrix,
    weights: np.ndarray,
    splits: Sequence[Split],
    l1_ratio: float,
    n_lambdas: int,
    extend: bool,
) -> ValidationCurve:
    """Cross-validate up to `n_lambdas` lambdas. With `extend`, add more if the last is the best."""
    subsets = [np.arange(len(weights)), *(train for train, _ in splits)]

    def score_grid(size: int, fixed_lambdas: np.ndarray | None = None) -> ValidationCurve:
        paths = (
            path
            for batch_weights in _generate_weight_batches(design, weights, subsets, l1_ratio)
            for path in fit_paths(FitBatch(design, batch_weights, l1_ratio), size, fixed_lambdas)
        )
        return _score_paths(design, weights, splits, paths)

    curve = score_grid(n_lambdas)
    lambdas = curve.path.lambdas
    if not extend or curve.select_index("min") < len(lambdas) - 1:
        return curve
    extra_count = n_lambdas // 2
    min_lambda = EXTENDED_LAMBDA_MIN_RATIO * lambdas[0]
    extra = score_grid(extra_count, np.geomspace(lambdas[-1], min_lambda, extra_count + 1)[1:])
    if extra.deviance.min() > (1 - MIN_EXTENSION_GAIN) * curve.deviance[-1]:
        return curve
    return ValidationCurve(
        CoefficientPath(
            np.r_[lambdas, extra.path.lambdas], np.r_[curve.path.coefs, extra.path.coefs]
        ),
        np.r_[curve.deviance, extra.deviance],
        np.r_[curve.se, extra.se],
    )


def _score_paths(
    design: DesignMatrix,
    weights: np.ndarray,
    splits: Sequence[Split],
    paths: Iterator[CoefficientPath],
) -> ValidationCurve:
    """Score each fold's path on its held-out rows, at the lambdas of the path on all rows.

    `paths` yields the path on all rows first, and then one path for each of the `splits`.
    """
    full_path = next(paths)
    fold_weights = np.array([weights[held_out].sum() for _, held_out in splits])
    deviances = np.zeros((len(splits), len(full_path.lambdas)))
    for fold_deviance, path, (_, held_out) in zip(deviances, paths, splits, strict=True):
        for first in range(0, len(held_out), 1024):  # in chunks, to bound the memory
            rows = held_out[first : first + 1024]
            # Margins are linear in the coefficients, and on wide data far fewer to interpolate.
            margin_path = CoefficientPath(path.lambdas, path.coefs @ design.columns[:, rows])
            margins = margin_path.interpolate(full_path.lambdas).clip(-MAX_MARGIN, MAX_MARGIN)
            fold_deviance += 2 * compute_losses(margins, weights[rows])
    deviances, fold_weights = deviances[fold_weights > 0], fold_weights[fold_weights > 0]
    deviances /= fold_weights[:, None]
    fractions = fold_weights / fold_weights.sum()
    mean = fractions @ deviances
    se = np.sqrt(fractions @ (deviances - mean) ** 2 / (len(fractions) - 1))
    return ValidationCurve(full_path, mean, se)


def _generate_weight_batches(
    design: DesignMatrix, weights: np.ndarray, subsets: list[np.ndarray], l1_ratio: float
) -> Iterator[np.ndarray]:
    """Yield the weights of each subset of rows, in batches that need a few times X's memory."""
    coef_count, n = design.columns.shape
    # The lasso keeps at most n columns, and the elastic net more as it approaches ridge.
    kept_count = min(coef_count, n / l1_ratio) if l1_ratio else coef_count
    # With an L1 penalty, a fit holds about one float32 factor, of fewer columns than that.
    hessian_size = kept_count * min(coef_count, n) * (0.25 if l1_ratio else 2)
    elements_per_fit = 8 * n + N_LAMBDAS * kept_count + hessian_size
    max_elements = max(3 * n * coef_count, 2 * SMALL_ARRAY_SIZE)
    batch_size = max(1, int(max_elements / elements_per_fit))
    batch_starts: Iterable[int] = range(0, len(subsets), batch_size)
    if len(subsets) > batch_size:
        batch_starts = track_progress(batch_starts, "Tuning")
    for first in batch_starts:
        counts = [np.bincount(rows, minlength=n) for rows in subsets[first : first + batch_size]]
        yield weights * np.array(counts)
