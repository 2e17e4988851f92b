"""Right and wrong answers to lesson 14's function exercise."""

import math
import statistics

import numpy as np
from scipy.stats import rankdata


def compute_placements(y, p):
    concordance = (np.sign(np.subtract.outer(p[y == 1], p[y == 0])) + 1) / 2
    return concordance.mean(axis=1), concordance.mean(axis=0)


def pair_placements(y, p, other):
    """Return both models' placement values for the events, and then for the non-events."""
    return zip(compute_placements(y, p), compute_placements(y, other), strict=True)


def compute_differences(y, p, other):
    return [a - b for a, b in pair_placements(y, p, other)]


def compute_standard_error(samples):
    return math.sqrt(sum(np.var(sample, ddof=1) / len(sample) for sample in samples))


def compute_error_in_loop(y, p, other):
    def score_pair(a, b):
        return 1 if a > b else 0.5 if a == b else 0

    variance = 0
    for label in (0, 1):
        opposite_indices = [j for j in range(len(y)) if y[j] != label]
        differences = [
            statistics.fmean(
                score_pair(p[i], p[j]) - score_pair(other[i], other[j]) for j in opposite_indices
            )
            for i in range(len(y))
            if y[i] == label
        ]
        variance += statistics.variance(differences) / len(differences)
    return math.sqrt(variance)


def compute_error_from_ranks(y, p, other, method="average"):
    def compute_shares(risks, mask):
        return (rankdata(risks, method)[mask] - rankdata(risks[mask], method)) / np.sum(~mask)

    masks = y == 1, y == 0
    return compute_standard_error(compute_shares(p, m) - compute_shares(other, m) for m in masks)


def compute_error_from_covariance_matrix(y, p, other):
    covariance = sum(np.cov(a, b) / len(a) for a, b in pair_placements(y, p, other))
    return math.sqrt(covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1])


def compute_error_from_ordinal_ranks(y, p, other):
    return compute_error_from_ranks(y, p, other, method="ordinal")


def compute_error_with_ties_as_concordant(y, p, other):
    return compute_standard_error(compute_differences(y, p + 1e-13 * y, other + 1e-13 * y))


def compute_error_from_rounded_risks(y, p, other):
    return compute_standard_error(compute_differences(y, p.round(4), other.round(4)))


def compute_error_from_pooled_rows(y, p, other):
    return compute_standard_error([np.concatenate(compute_differences(y, p, other))])


def compute_error_from_absolute_differences(y, p, other):
    return compute_standard_error(map(np.abs, compute_differences(y, p, other)))


def compute_error_from_sorted_placements(y, p, other):
    return compute_standard_error(np.sort(a) - np.sort(b) for a, b in pair_placements(y, p, other))


def compute_error_with_swapped_counts(y, p, other):
    a, b = compute_differences(y, p, other)
    return math.sqrt(a.var(ddof=1) / len(b) + b.var(ddof=1) / len(a))


def compute_error_with_minority_count_for_events(y, p, other):
    a, b = compute_differences(y, p, other)
    minority_count, majority_count = sorted([len(a), len(b)])
    return math.sqrt(a.var(ddof=1) / minority_count + b.var(ddof=1) / majority_count)


def compute_error_as_zero_for_equal_aucs(y, p, other):
    differences = compute_differences(y, p, other)
    return 0 if abs(differences[0].mean()) < 1e-12 else compute_standard_error(differences)


def compute_error_from_correlation(y, p, other):
    """The correlation is NaN if one model's placement values are constant."""
    variance = 0
    for a, b in pair_placements(y, p, other):
        covariance = np.corrcoef(a, b)[0, 1] * a.std(ddof=1) * b.std(ddof=1)
        variance += (a.var(ddof=1) + b.var(ddof=1) - 2 * covariance) / len(a)
    return 0 if variance < 1e-12 else math.sqrt(variance)


def add_standard_errors(y, p, other):
    return sum(compute_standard_error([sample]) for sample in compute_differences(y, p, other))


def subtract_standard_errors(y, p, other):
    a, b = (compute_standard_error(compute_placements(y, risks)) for risks in (p, other))
    return abs(a - b)


RIGHT = {
    "write-a-paired-auc-error": [
        compute_error_in_loop,
        compute_error_from_ranks,
        compute_error_from_covariance_matrix,
    ],
}
WRONG = {
    "write-a-paired-auc-error": [
        compute_error_from_ordinal_ranks,
        compute_error_with_ties_as_concordant,
        compute_error_from_rounded_risks,
        compute_error_from_pooled_rows,
        compute_error_from_absolute_differences,
        compute_error_from_sorted_placements,
        compute_error_with_swapped_counts,
        compute_error_with_minority_count_for_events,
        compute_error_as_zero_for_equal_aucs,
        compute_error_from_correlation,
        add_standard_errors,
        subtract_standard_errors,
    ],
}
