"""Measure how similar the rows that share a value are, in their outcome and in other columns."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.sparse import csr_array
from scipy.special import betaln, logsumexp

from ..._inputs import BoolArray, FloatArray, IndexArray

_CORRELATIONS = np.array([0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 0.9])[:, None]


class Clustering(NamedTuple):
    """The outcome's intraclass `correlation`, and the log likelihood ratio against none.

    By Markov's inequality, independent rows give a ratio of r or more with a probability of at most
    1 / r. That holds however rare the events are, unlike a chi-square approximation.
    `design_effect` is the factor by which the clustering inflates the variance of the event count.
    """

    correlation: float
    log_ratio: float
    design_effect: float


def measure_clustering(codes: IndexArray, y: BoolArray, risks: FloatArray) -> Clustering:
    """Compare beta-binomial event counts for each code with the binomial ones that `risks` imply.

    The likelihood ratio is the mean over a grid of correlations.
    """
    sizes = np.bincount(codes)
    is_repeated = sizes > 1
    n, events, expected = (
        totals[is_repeated] for totals in (sizes, np.bincount(codes, y), np.bincount(codes, risks))
    )
    rates = np.clip(expected / n, 1e-9, 1 - 1e-9)
    a, b = rates * (1 / _CORRELATIONS - 1), (1 - rates) * (1 / _CORRELATIONS - 1)
    binomial = events @ np.log(rates) + (n - events) @ np.log1p(-rates)
    log_ratios = (betaln(events + a, n - events + b) - betaln(a, b)).sum(axis=1) - binomial
    residuals = y - risks
    totals = np.bincount(codes, residuals)
    return Clustering(
        correlation=float(_CORRELATIONS[log_ratios.argmax(), 0]),
        log_ratio=float(logsumexp(log_ratios, b=1 / len(log_ratios))),
        design_effect=float(totals @ totals / (residuals @ residuals or 1)),
    )


def fit_monotonic_risks(values: np.ndarray, y: BoolArray) -> FloatArray:
    """Return each row's risk from an isotonic regression on `values`, in the better direction."""
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    rates = np.bincount(codes, y) / sizes
    fits = [isotonic_regression(rates, weights=sizes, increasing=up).x for up in (True, False)]
    return max(fits, key=lambda fit: sizes @ fit**2)[codes]


def compute_residual_ranks(X: pd.DataFrame, y: BoolArray) -> pd.DataFrame:
    """Return each column's ranks minus their class means: events are similar as events anyway."""
    codes = pd.DataFrame({name: pd.factorize(values, sort=True)[0] for name, values in X.items()})
    ranks = codes.rank()
    return ranks - ranks.groupby(y).transform("mean") if len(ranks) else ranks


def compute_intraclass_correlations(codes: IndexArray, columns: FloatArray) -> FloatArray:
    """Return each varying column's intraclass correlation within the repeated `codes`, except −1.

    The variance between codes comes from successive differences (von Neumann, 1941). So a smooth
    function of the codes has no correlation, and a column that differs from id to id has.
    """
    rows = np.flatnonzero((codes >= 0) & (np.bincount(codes + 1)[codes + 1] > 1))
    _, levels, sizes = np.unique(codes[rows], return_inverse=True, return_counts=True)
    columns = columns[rows]
    means = csr_array((1 / sizes[levels], (levels, np.arange(len(rows))))) @ columns
    within = ((columns - means[levels]) ** 2).sum(axis=0) / (len(rows) - len(sizes))
    between = np.mean(np.diff(means, axis=0) ** 2, axis=0) / 2 - within * np.mean(1 / sizes)
    variances = columns.var(axis=0)
    return between[variances > 0] / variances[variances > 0]
