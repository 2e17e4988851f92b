"""Impute, scale and encode a parsed table as a numeric design matrix."""

import numpy as np
import pandas as pd
from scipy.special import logit

from ..._inputs import BoolArray, FloatArray, IndexArray
from ..._text import format_count
from ..formatting import format_values
from ..ingest.columns import MAX_LEVELS
from ..notes import Note

MIN_LEVEL_SIZE = 5  # levels with fewer rows are pooled
_MAX_INDICATORS = 200


class TableEncoder:
    """The medians, scales, levels and event rates of one training set.

    `source_columns` names the column of `X` that each encoded column comes from.
    """

    def __init__(self, X: pd.DataFrame, y: BoolArray) -> None:
        self.numeric_columns = [name for name, dtype in X.dtypes.items() if dtype == np.float64]
        values = X[self.numeric_columns].to_numpy(float)
        is_missing = np.isnan(values)
        self.has_missing = is_missing.any(axis=0)
        self.medians = np.median(values, axis=0)  # faster than nanmedian, and NaN if any is
        for index in np.flatnonzero(self.has_missing):
            observed = values[~is_missing[:, index], index]
            self.medians[index] = np.median(observed) if len(observed) else 0
        imputed = self._impute_numbers(values)
        self.means = imputed.mean(axis=0)
        deviations = imputed.std(
            axis=0
        )  # it can underflow to 0, or round to above 0 for a constant
        self.scales = np.where((np.ptp(imputed, axis=0) > 0) & (deviations > 0), deviations, 1)
        self.source_columns = self.numeric_columns + [
            self.numeric_columns[index] for index in np.flatnonzero(self.has_missing)
        ]
        self.target_encoded_columns = select_target_encoded_columns(X)
        self.levels: dict[str, pd.Index] = {}
        # One row for each level. The last row, at index −1, is for an unseen level.
        self.level_encodings: dict[str, FloatArray] = {}
        for name in X.columns.drop(self.numeric_columns):
            codes, levels = pd.factorize(X[name].to_numpy(), sort=True, use_na_sentinel=False)
            if name in self.target_encoded_columns:
                effects = compute_level_effects(codes, y, estimate_prior_weight(codes, y))
                self.level_encodings[name] = np.r_[effects, 0][:, None]
            else:
                self.level_encodings[name] = _build_indicators(np.bincount(codes))
            self.levels[name] = pd.Index(levels, object)
            self.source_columns += [name] * self.level_encodings[name].shape[1]

    def encode(self, X: pd.DataFrame) -> FloatArray:
        """Return the design matrix for rows outside the training set."""
        categorical_blocks = [
            encodings[self.levels[name].get_indexer(X[name])]
            for name, encodings in self.level_encodings.items()
        ]
        values = X[self.numeric_columns].to_numpy(float)
        scaled = (self._impute_numbers(values) - self.means) / self.scales
        return np.hstack([scaled, *categorical_blocks])

    def encode_training_rows(self, X: pd.DataFrame, y: BoolArray, folds: np.ndarray) -> FloatArray:
        """Return the training set's design matrix, with its target encoding cross-fitted."""
        encoded = self.encode(X)
        for name in self.target_encoded_columns:
            codes = self.levels[name].get_indexer(X[name])
            effects = compute_out_of_fold_effects(codes, y, folds, estimate_prior_weight(codes, y))
            encoded[:, self.source_columns.index(name)] = effects
        return encoded

    def _impute_numbers(self, values: FloatArray) -> FloatArray:
        """Return the numeric columns with medians imputed, and then their missing indicators."""
        is_missing = np.isnan(values)
        imputed = np.where(is_missing, self.medians, values)
        return np.hstack([imputed, is_missing[:, self.has_missing]])


def select_target_encoded_columns(X: pd.DataFrame) -> list[str]:
    """Return the categorical columns with the most levels, until the rest need few indicators."""
    level_counts = {
        name: X[name].nunique() for name, dtype in X.dtypes.items() if dtype != np.float64
    }
    limit = MAX_LEVELS
    while limit > 3 and sum(n for n in level_counts.values() if n <= limit) > _MAX_INDICATORS:
        limit -= 1
    return [name for name, n in level_counts.items() if n > limit]


def count_parameters(X: pd.DataFrame) -> int:
    """Return the number of coefficients that a linear model of `X` needs, at least 1."""
    parameter_count = 0
    for _, values in X.items():
        if values.dtype == float:
            parameter_count += int(values.nunique() > 1) + int(values.hasnans)
        else:
            sizes = values.value_counts(dropna=False)
            parameter_count += min(int((sizes >= MIN_LEVEL_SIZE).sum()), len(sizes) - 1, MAX_LEVELS)
    return max(parameter_count, 1)


def describe_encoding(X: pd.DataFrame) -> list[Note]:
    """Return notes on the pooling, target encoding and imputation that `X` will undergo."""
    target_encoded = select_target_encoded_columns(X)
    one_hot_encoded = [name for name in X if X[name].dtype != float and name not in target_encoded]
    pooled = [
        name
        for name in one_hot_encoded
        if (X[name].value_counts(dropna=False) < MIN_LEVEL_SIZE).sum() > 1
    ]
    changes = []
    if pooled:
        changes.append(
            f"Pooled the levels with under {MIN_LEVEL_SIZE} rows in {format_values(pooled, 8)}."
        )
    if target_encoded:
        changes.append(
            f"Target encoded {format_values(target_encoded, 8)}: each level stands for its event "
            "rate in the fold's training rows, shrunk towards the prevalence."
        )
    if incomplete := [name for name in X if X[name].hasnans]:
        changes.append(
            f"Filled {format_count(int(X.isna().sum().sum()), 'missing value')} in "
            f"{format_values(incomplete, 8)}. A number gets the median of the fold's training "
            "rows, and a marker that it was missing; in a category, missing is a level."
        )
    return [Note(change) for change in changes]


def _build_indicators(level_sizes: np.ndarray) -> FloatArray:
    """Return a one-hot row for each level, and one for an unseen level, pooled with rare ones."""
    is_frequent = np.r_[level_sizes >= MIN_LEVEL_SIZE, False]
    indicators = np.arange(len(is_frequent))[:, None] == np.flatnonzero(is_frequent)
    return 1.0 * (indicators if is_frequent[:-1].all() else np.c_[indicators, ~is_frequent])


def estimate_prior_weight(codes: IndexArray, y: BoolArray) -> float:
    """Return how many average rows to add to each level, to shrink its event rate.

    This is the empirical Bayes weight: the variance within levels over that between them. It is
    infinite unless the levels differ by two standard errors, so that noise encodes as a constant.
    """
    residuals = y - y.mean()
    sizes, sums, squares, fourth_powers = (np.bincount(codes, residuals**k) for k in (0, 1, 2, 4))
    pair_product_sum = (sums**2 - squares).sum()  # over the pairs of rows within a level
    if pair_product_sum <= 2 * np.sqrt(2 * abs((squares**2 - fourth_powers).sum())) + 1e-9:
        return np.inf
    return max(y.var() * (sizes @ (sizes - 1)) / pair_product_sum - 1, 1)


def compute_level_effects(
    codes: IndexArray, y: BoolArray, prior_weight: float, mask: BoolArray | bool = True
) -> FloatArray:
    """Return each level's log odds ratio against the prevalence, from the rows in `mask`."""
    sizes = np.bincount(codes, np.ones(len(y)) * mask)
    excess_events = np.bincount(codes, (y - y.mean()) * mask)
    return logit(y.mean() + excess_events / (sizes + prior_weight)) - logit(y.mean())


def compute_out_of_fold_effects(
    codes: IndexArray, y: BoolArray, folds: np.ndarray, prior_weight: float
) -> FloatArray:
    """Return the effect of each row's level, estimated from the other folds."""
    effects = np.empty(len(y))
    for fold in np.unique(folds):
        level_effects = compute_level_effects(codes, y, prior_weight, folds != fold)
        effects[folds == fold] = level_effects[codes[folds == fold]]
    return effects
