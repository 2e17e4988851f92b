"""Correct and incorrect answers to lesson 8's function exercises."""

import math

import numpy as np
import pandas as pd


def compute_shares_with_lists(y, p, groups):
    outcomes = [outcome for _, outcome in sorted(zip(p, y, strict=True))]
    size = len(y) // groups
    return [sum(outcomes[start : start + size]) / size for start in range(0, len(y), size)]


def compute_shares_from_ranks(y, p, groups):
    labels = (p[:, None] > p).sum(axis=1) * groups // len(p)
    return np.bincount(labels, weights=y) / np.bincount(labels)


def compute_shares_from_quantiles(y, p, groups):
    edges = np.quantile(p, np.linspace(0, 1, groups + 1))
    return np.histogram(p, edges, weights=y)[0] / np.histogram(p, edges)[0]


def compute_shares_in_order(y, order, groups):
    return y[order].reshape(groups, -1).mean(axis=1)


def index_by_rank(y, p, groups):
    return compute_shares_in_order(y, p.argsort().argsort(), groups)


def round_risks_before_sorting(y, p, groups):
    return compute_shares_in_order(y, p.round(4).argsort(kind="stable"), groups)


def sort_the_shares(y, p, groups):
    return sorted(compute_shares_with_lists(y, p, groups))


def round_the_shares(y, p, groups):
    return np.round(compute_shares_with_lists(y, p, groups), 4)


def use_at_most_ten_groups(y, p, groups):
    return [part.mean() for part in np.array_split(y[p.argsort()], min(groups, 10))]


def treat_groups_as_group_size(y, p, groups):
    return compute_shares_in_order(y, p.argsort(), len(y) // groups)


def divide_by_event_count(y, p, groups):
    return y[p.argsort()].reshape(groups, -1).sum(axis=1) / max(y.sum(), 1)


def exclude_the_highest_risk(y, p, groups):
    labels = np.digitize(p, np.quantile(p, np.linspace(0, 1, groups + 1)))
    return [y[labels == label].mean() for label in range(1, groups + 1)]


def exclude_a_risk_of_zero(y, p, groups):
    edges = np.quantile(p, np.linspace(0, 1, groups + 1))
    edges[0] = 0
    return [y[(p > edges[i]) & (p <= edges[i + 1])].mean() for i in range(groups)]


def exclude_a_risk_of_one(y, p, groups):
    edges = np.quantile(p, np.linspace(0, 1, groups + 1))
    edges[-1] = 1
    return [y[(p >= edges[i]) & (p < edges[i + 1])].mean() for i in range(groups)]


def count_band_with_loops(y, p, low, high):
    rows = [(risk, outcome) for risk, outcome in zip(p, y, strict=True) if low <= risk < high]
    return [math.fsum(risk for risk, _ in rows), sum(outcome for _, outcome in rows)]


def count_band_by_subtraction(y, p, low, high):
    values = np.array([p, y])
    return values @ (p < high) - values @ (p < low)


def count_band_with_binary_search(y, p, low, high):
    order = p.argsort()
    start, stop = np.searchsorted(p[order], [low, high])
    return p[order][start:stop].sum(), y[order][start:stop].sum()


def count_band_with_pandas(y, p, low, high):
    rows = pd.DataFrame({"expected": p, "observed": y})
    return rows[rows["expected"].between(low, high, inclusive="left")].sum()


def round_expected_count(y, p, low, high):
    expected, observed = count_band_with_loops(y, p, low, high)
    return round(expected, 4), observed


def round_risks_before_comparing(y, p, low, high):
    in_band = (p.round(3) >= low) & (p.round(3) < high)
    return p[in_band].sum(), y[in_band].sum()


def assume_sorted_risks(y, p, low, high):
    start, stop = np.searchsorted(p, [low, high])
    return p[start:stop].sum(), y[start:stop].sum()


def include_a_risk_of_one(y, p, low, high):
    return count_band_with_loops(y, p, low, math.inf if high == 1 else high)


def use_zero_to_mark_excluded_rows(y, p, low, high):
    masked_risks = p * ((p >= low) & (p < high))
    return masked_risks.sum(), y[masked_risks > 0].sum()


def deduplicate_risks(y, p, low, high):
    in_band = (p >= low) & (p < high)
    return np.unique(p[in_band]).sum(), y[in_band].sum()


def return_zeros_without_events(y, p, low, high):
    expected, observed = count_band_with_loops(y, p, low, high)
    return (expected, observed) if observed else (0, 0)


def sum_risks_of_events_only(y, p, low, high):
    return count_band_with_loops(y[y == 1], p[y == 1], low, high)


def count_rows_as_events(y, p, low, high):
    return count_band_with_loops(np.ones_like(y), p, low, high)


def threshold_the_risks(y, p, low, high):
    in_band = (p >= low) & (p < high)
    return (p[in_band] >= 0.5).sum(), y[in_band].sum()


RIGHT = {
    "write-calibration-groups": [
        compute_shares_with_lists,
        compute_shares_from_ranks,
        compute_shares_from_quantiles,
    ],
    "write-band-check": [
        count_band_with_loops,
        count_band_by_subtraction,
        count_band_with_binary_search,
        count_band_with_pandas,
    ],
}
WRONG = {
    "write-calibration-groups": [
        index_by_rank,
        round_risks_before_sorting,
        sort_the_shares,
        round_the_shares,
        use_at_most_ten_groups,
        treat_groups_as_group_size,
        divide_by_event_count,
        exclude_the_highest_risk,
        exclude_a_risk_of_zero,
        exclude_a_risk_of_one,
    ],
    "write-band-check": [
        round_expected_count,
        round_risks_before_comparing,
        assume_sorted_risks,
        include_a_risk_of_one,
        use_zero_to_mark_excluded_rows,
        deduplicate_risks,
        return_zeros_without_events,
        sum_risks_of_events_only,
        count_rows_as_events,
        threshold_the_risks,
    ],
}
