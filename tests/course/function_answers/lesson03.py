"""Correct and incorrect answers to lesson 3's function exercises."""

import math
from collections import Counter

import numpy as np
import pandas as pd


def multiply_over_drawn_rows(n, events, size):
    probability = 1
    for index in range(size):
        probability *= (n - events - index) / (n - index)
    return probability


def multiply_over_events(n, events, size):
    indices = np.arange(events)
    return np.prod((n - size - indices) / (n - indices))


def divide_permutation_counts(n, events, size):
    return math.perm(n - size, events) / math.perm(n, events)


def compute_probability_from_log_gamma(n, events, size):
    if events + size > n:
        return 0
    log_numerator = math.lgamma(n - events + 1) + math.lgamma(n - size + 1)
    return math.exp(log_numerator - math.lgamma(n + 1) - math.lgamma(n - events - size + 1))


def use_poisson_approximation(n, events, size):
    return math.exp(-events * size / n)


def use_binomial_for_large_samples(n, events, size):
    return (1 - events / n) ** size if n > 1000 else multiply_over_events(n, events, size)


def return_0_when_non_events_just_fill_the_fold(n, events, size):
    return 0 if size >= n - events else multiply_over_events(n, events, size)


def return_0_when_events_exceed_size(n, events, size):
    return 0 if events > size else multiply_over_events(n, events, size)


def return_0_when_events_are_the_majority(n, events, size):
    return 0 if events > n - events else multiply_over_events(n, events, size)


def use_the_smaller_side_of_the_split(n, events, size):
    return multiply_over_events(n, events, min(size, n - size))


def return_0_when_every_row_is_drawn(n, events, size):
    return 0 if size == n else multiply_over_events(n, events, size)


def round_small_probabilities_to_0(n, events, size):
    probability = multiply_over_events(n, events, size)
    return probability if probability > 1e-4 else 0


def round_probability(n, events, size):
    return round(multiply_over_events(n, events, size), 6)


def omit_the_last_factor(n, events, size):
    return multiply_over_drawn_rows(n, events, size - 1)


def shrink_only_the_denominator(n, events, size):
    return np.prod((n - events) / (n - np.arange(size)))


def count_training_events_in_a_loop(y, folds):
    counts = [0] * max(folds)
    for outcome, fold in zip(y, folds, strict=True):
        counts[fold - 1] += outcome
    return [sum(counts) - count for count in counts]


def count_training_events_with_bincount(y, folds):
    return y.sum() - np.bincount(folds, weights=y)[1:]


def count_training_events_with_groupby(y, folds):
    return y.sum() - pd.Series(y).groupby(folds).sum()


def count_training_events_with_a_counter(y, folds):
    counts = Counter(folds[y == 1].tolist())
    return [counts.total() - counts[fold] for fold in range(1, max(folds) + 1)]


def order_folds_by_first_row(y, folds):
    return [y[folds != fold].sum() for fold in dict.fromkeys(folds)]


def order_folds_as_strings(y, folds):
    return [y[folds != fold].sum() for fold in sorted(set(folds), key=str)]


def order_folds_by_size(y, folds):
    return [y[folds != fold].sum() for fold, _ in Counter(sorted(folds)).most_common()]


def assume_equal_fold_sizes(y, folds):
    return y.sum() - y[np.argsort(folds)].reshape(folds.max(), -1).sum(axis=1)


def split_sorted_rows_evenly(y, folds):
    return [y.sum() - block.sum() for block in np.array_split(y[np.argsort(folds)], folds.max())]


def scale_prevalence_by_mean_training_size(y, folds):
    mean_training_size = len(y) - len(y) / folds.max()
    return [y[folds != fold].mean() * mean_training_size for fold in np.unique(folds)]


def start_at_the_first_fold_with_events(y, folds):
    return [y[folds != fold].sum() for fold in range(folds[y == 1].min(), folds.max() + 1)]


def loop_over_at_most_five_folds(y, folds):
    return [y[folds != fold].sum() for fold in range(1, 6) if fold in folds]


def count_the_minority_class(y, folds):
    return [np.bincount(y[folds != fold], minlength=2).min() for fold in np.unique(folds)]


def count_only_earlier_folds(y, folds):
    return [y[folds < fold].sum() for fold in np.unique(folds)]


def look_up_events_in_a_crosstab(y, folds):
    return y.sum() - pd.crosstab(folds, y)[1]


RIGHT = {
    "write-empty-chance": [
        multiply_over_drawn_rows,
        multiply_over_events,
        divide_permutation_counts,
        compute_probability_from_log_gamma,
    ],
    "write-training-events": [
        count_training_events_in_a_loop,
        count_training_events_with_bincount,
        count_training_events_with_groupby,
        count_training_events_with_a_counter,
    ],
}
WRONG = {
    "write-empty-chance": [
        use_poisson_approximation,
        use_binomial_for_large_samples,
        return_0_when_non_events_just_fill_the_fold,
        return_0_when_events_exceed_size,
        return_0_when_events_are_the_majority,
        use_the_smaller_side_of_the_split,
        return_0_when_every_row_is_drawn,
        round_small_probabilities_to_0,
        round_probability,
        omit_the_last_factor,
        shrink_only_the_denominator,
    ],
    "write-training-events": [
        order_folds_by_first_row,
        order_folds_as_strings,
        order_folds_by_size,
        assume_equal_fold_sizes,
        split_sorted_rows_evenly,
        scale_prevalence_by_mean_training_size,
        start_at_the_first_fold_with_events,
        loop_over_at_most_five_folds,
        count_the_minority_class,
        count_only_earlier_folds,
        look_up_events_in_a_crosstab,
    ],
}
