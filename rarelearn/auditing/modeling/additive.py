"""The audit's default model: an additive logistic regression with one ridge penalty."""

from typing import Self

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri
from scipy.sparse import csr_array
from scipy.special import expit, logit, ndtr

from ..._inputs import FloatArray, IndexArray
from ...models.solver.threads import limit_blas_threads
from ...stats._logistic import compute_row_losses

_WINSOR_QUANTILES = np.array([0.01, 0.99])
_NORMAL_SCORES = np.linspace(-3.5, 3.5, 57)  # a column's quantiles are stored at these scores
_KNOT_LIMIT = 2.4  # the knots are evenly spaced within this normal score
_MAX_SEGMENTS, _MAX_TOTAL_SEGMENTS = 8, 300  # for one column, and for a table
_PRIOR_VARIANCE = 0.01  # our prior: one pseudo-coefficient, which keeps the penalty finite
_TOLERANCE = 0.005  # in log odds, as the root mean square of a step
_DAMPING = 1e-5  # exceeds the rounding error of a float32 Hessian, and does not move the optimum
_MAX_ITERATIONS = 100


class SplineBasis:
    """The terms of one numeric column: its winsorized value, and a linear spline of its rank.

    The rank is expressed as a normal score, which is bounded. Each spline term rises over one
    segment and is flat elsewhere, so a ridge penalty favours a smooth, monotonic curve.
    """

    def __init__(self, values: FloatArray, segment_count: int) -> None:
        values = np.sort(values)
        low, high = values[np.rint(_WINSOR_QUANTILES * (len(values) - 1)).astype(int)]
        self.limits = (low, high) if low < high else (values[0], values[-1])
        self.scale = (values[0] < values[-1] and values.clip(*self.limits).std()) or 1
        quantiles = values[np.rint(ndtr(_NORMAL_SCORES) * (len(values) - 1)).astype(int)]
        self.quantiles, ties = np.unique(quantiles, return_inverse=True)
        density = np.exp(-(_NORMAL_SCORES**2) / 2)
        self.scores = np.bincount(ties, _NORMAL_SCORES * density) / np.bincount(ties, density)
        knots = np.linspace(-_KNOT_LIMIT, _KNOT_LIMIT, segment_count + 1)[1:-1]
        knots = knots[(knots > self.scores[0]) & (knots < self.scores[-1])]
        has_spline = segment_count > 1 and len(self.quantiles) > 2
        self.edges = np.r_[-np.inf, knots, np.inf] if has_spline else np.empty(0)

    def expand(self, values: FloatArray) -> FloatArray:
        """Return a column for each term."""
        scores = np.interp(values, self.quantiles, self.scores)
        segments = scores[:, None].clip(self.edges[:-1], self.edges[1:])
        return np.c_[values.clip(*self.limits) / self.scale, segments]


class AdditiveLogistic:
    """Ridge logistic regression on a `SplineBasis` of each of the first `numeric_count` columns.

    `groups` holds the training rows' clusters, if there are any.
    """

    def __init__(self, numeric_count: int, groups: np.ndarray | None) -> None:
        self.numeric_count, self.groups = numeric_count, groups

    def fit(self, X: FloatArray, y: np.ndarray) -> Self:
        """Learn the bases, the penalty and the coefficients."""
        segment_count = min(_MAX_SEGMENTS, _MAX_TOTAL_SEGMENTS // max(self.numeric_count, 1))
        self.bases_ = [SplineBasis(values, segment_count) for values in X.T[: self.numeric_count]]
        terms = self._expand(X)
        # Equal terms, such as many missing indicators, get equal slopes. So fit each only once.
        hashes = np.einsum("ij,i->j", terms, np.cos(np.arange(len(y))))
        _, first, copies, counts = np.unique(
            hashes, return_index=True, return_inverse=True, return_counts=True
        )
        means = terms.mean(axis=0)
        terms = (terms[:, first] - means[first]) * np.sqrt(counts)
        with limit_blas_threads(terms.size):
            design_effect = estimate_design_effect(terms, y, self.groups)
            intercept, slopes = fit_empirical_bayes_ridge(terms, y, design_effect)
        self.slopes_ = (slopes / np.sqrt(counts))[copies]
        self.intercept_ = intercept - means @ self.slopes_
        return self

    def predict_proba(self, X: FloatArray) -> FloatArray:
        """Return the probabilities of a non-event and of an event."""
        log_odds = self._expand(X) @ self.slopes_ + self.intercept_
        return expit(np.c_[-log_odds, log_odds])

    def _expand(self, X: FloatArray) -> FloatArray:
        blocks = [basis.expand(values) for basis, values in zip(self.bases_, X.T, strict=False)]
        return np.hstack([*blocks, X[:, self.numeric_count :]])


def estimate_design_effect(terms: FloatArray, y: np.ndarray, groups: IndexArray | None) -> float:
    """Return how many times clustering inflates the variance of the likelihood's gradient.

    It is pooled over the terms, at the model with no slopes, and is at least 1. Weighting by its
    inverse is Rao and Scott's (1992) correction for clustered binary data.
    """
    if groups is None or not terms.any():
        return 1
    gradients = terms * (y - y.mean())[:, None]
    gradients -= gradients.mean(axis=0)
    totals = csr_array((np.ones(len(y)), (groups, np.arange(len(y))))) @ gradients
    return max(float(np.vdot(totals, totals) / np.vdot(gradients, gradients)), 1)


def fit_empirical_bayes_ridge(
    terms: FloatArray, y: np.ndarray, design_effect: float = 1
) -> tuple[float, FloatArray]:
    """Return the intercept and slopes, at the penalty with the highest marginal likelihood.

    Newton steps alternate with MacKay's (1992) update of the penalty: the effective number of
    slopes over their sum of squares. The log likelihood is divided by `design_effect`.
    """
    design = np.c_[np.ones(len(y)), terms]
    signs = 2.0 * y - 1
    is_slope = np.arange(design.shape[1]) > 0
    coefs = np.where(is_slope, 0, logit(y.mean()))
    log_odds = design @ coefs
    ridge = is_slope * design_effect / _PRIOR_VARIANCE

    def compute_objective(coefs: FloatArray, log_odds: FloatArray) -> float:
        return compute_row_losses(signs * log_odds).sum() + ridge @ coefs**2 / 2

    for iteration in range(_MAX_ITERATIONS):
        risks = expit(log_odds)
        root = np.multiply(design, np.sqrt(risks * (1 - risks))[:, None], dtype=np.float32)
        gram = root.T @ root
        # The inverse of the Hessian is inverse_root @ inverse_root.T.
        inverse_root = dtrtri(cholesky(gram + np.diag(ridge + _DAMPING * gram.diagonal())))[0]
        step = inverse_root @ (((y - risks) @ design - ridge * coefs) @ inverse_root)
        change = design @ step
        max_objective = compute_objective(coefs, log_odds) * (1 + 1e-12)
        while compute_objective(coefs + step, log_odds + change) > max_objective:
            step, change = step / 2, change / 2
        coefs, log_odds = coefs + step, log_odds + change
        if iteration and np.mean(change**2) < _TOLERANCE**2:
            break
        effective_count = is_slope.sum() - ridge @ np.vecdot(inverse_root, inverse_root)
        penalty = (effective_count + 1) / (coefs[1:] @ coefs[1:] + _PRIOR_VARIANCE)
        ridge = is_slope * design_effect * penalty
    return coefs[0], coefs[1:]
