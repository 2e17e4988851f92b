"""Right and wrong answers to lesson 10's function exercises."""

import numpy as np
import pandas as pd


def sum_costs(y, flagged, miss, false_alarm):
    return miss * np.sum(y[~flagged]) + false_alarm * np.sum(1 - y[flagged])


def compute_cost_in_loop(y, p, miss, false_alarm):
    total = 0
    for outcome, risk in zip(y.tolist(), p.tolist(), strict=True):
        if risk * miss >= (1 - risk) * false_alarm:
            total += 0 if outcome else false_alarm
        elif outcome:
            total += miss
    return total


def compute_cost_in_log_odds(y, p, miss, false_alarm):
    return sum_costs(y, np.log(p / (1 - p)) >= np.log(false_alarm / miss), miss, false_alarm)


def compute_cost_from_matrix(y, p, miss, false_alarm):
    costs = np.array([[0, false_alarm], [miss, 0]])
    return costs[y, (p >= 1 / (1 + miss / false_alarm)).astype(int)].sum()


def compute_cost_with_rounded_threshold(y, p, miss, false_alarm):
    return sum_costs(y, p >= round(false_alarm / (false_alarm + miss), 4), miss, false_alarm)


def compute_cost_with_rounded_risks(y, p, miss, false_alarm):
    return sum_costs(y, p.round(3) >= false_alarm / (false_alarm + miss), miss, false_alarm)


def compute_cost_with_clipped_threshold(y, p, miss, false_alarm):
    threshold = np.clip(false_alarm / (false_alarm + miss), 0.01, 0.99)
    return sum_costs(y, p >= threshold, miss, false_alarm)


def compute_cost_with_threshold_of_at_most_half(y, p, miss, false_alarm):
    return sum_costs(y, p >= min(miss, false_alarm) / (false_alarm + miss), miss, false_alarm)


def compute_cost_with_free_ties(y, p, miss, false_alarm):
    threshold = false_alarm / (false_alarm + miss)
    return miss * np.sum(p[y == 1] < threshold) + false_alarm * np.sum(p[y == 0] > threshold)


def compute_cost_with_ties_as_errors(y, p, miss, false_alarm):
    threshold = false_alarm / (false_alarm + miss)
    return miss * np.sum(p[y == 1] <= threshold) + false_alarm * np.sum(p[y == 0] >= threshold)


def compute_cost_as_integer(y, p, miss, false_alarm):
    return int(compute_cost_in_loop(y, p, miss, false_alarm))


def compute_cost_in_integer_array(y, p, miss, false_alarm):
    flagged = p >= false_alarm / (false_alarm + miss)
    costs = np.zeros_like(y)
    costs[(y == 1) & ~flagged] = miss
    costs[(y == 0) & flagged] = false_alarm
    return costs.sum()


def compute_expected_cost(y, p, miss, false_alarm):
    return np.minimum(p * miss, (1 - p) * false_alarm).sum()


def compute_cost_at_best_threshold(y, p, miss, false_alarm):
    return min(sum_costs(y, p >= threshold, miss, false_alarm) for threshold in [*p, 1])


def compute_cost_of_every_flag(y, p, miss, false_alarm):
    flagged = p >= false_alarm / (false_alarm + miss)
    return miss * y[~flagged].sum() + false_alarm * flagged.sum()


def block_in_loop(p, amount, nuisance):
    return [
        not (1 - risk) * nuisance > risk * loss
        for risk, loss in zip(p.tolist(), amount.tolist(), strict=True)
    ]


def block_by_threshold(p, amount, nuisance):
    return p >= nuisance / (nuisance + amount)


def block_in_log_odds(p, amount, nuisance):
    return np.log(p / (1 - p)) >= np.log(nuisance / amount)


def block_by_cheapest_column(p, amount, nuisance):
    costs = pd.DataFrame({"block": (1 - p) * nuisance, "allow": p * amount})
    return costs.idxmin(axis=1) == "block"


def block_by_costs_in_cents(p, amount, nuisance):
    return np.round(p * amount, 2) >= np.round((1 - p) * nuisance, 2)


def block_by_rounded_threshold(p, amount, nuisance):
    return p >= np.round(nuisance / (nuisance + amount), 4)


def block_by_clipped_threshold(p, amount, nuisance):
    return p >= np.clip(nuisance / (nuisance + amount), 0.001, 0.999)


def block_by_truncated_amount(p, amount, nuisance):
    return block_by_threshold(p, amount.astype(int), nuisance)


def block_by_truncated_nuisance(p, amount, nuisance):
    return block_by_threshold(p, amount, int(nuisance))


def block_only_amounts_above_nuisance(p, amount, nuisance):
    return block_by_threshold(p, amount, nuisance) & (amount >= nuisance)


def block_every_probable_fraud(p, amount, nuisance):
    return block_by_threshold(p, amount, nuisance) | (p > 0.5)


def block_by_median_amount(p, amount, nuisance):
    return block_by_threshold(p, np.median(amount), nuisance)


def block_by_amount_net_of_nuisance(p, amount, nuisance):
    return p * (amount - nuisance) >= (1 - p) * nuisance


RIGHT = {
    "write-total-cost": [compute_cost_in_loop, compute_cost_in_log_odds, compute_cost_from_matrix],
    "write-cost-per-case": [
        block_in_loop,
        block_by_threshold,
        block_in_log_odds,
        block_by_cheapest_column,
    ],
}
WRONG = {
    "write-total-cost": [
        compute_cost_with_rounded_threshold,
        compute_cost_with_rounded_risks,
        compute_cost_with_clipped_threshold,
        compute_cost_with_threshold_of_at_most_half,
        compute_cost_with_free_ties,
        compute_cost_with_ties_as_errors,
        compute_cost_as_integer,
        compute_cost_in_integer_array,
        compute_expected_cost,
        compute_cost_at_best_threshold,
        compute_cost_of_every_flag,
    ],
    "write-cost-per-case": [
        block_by_costs_in_cents,
        block_by_rounded_threshold,
        block_by_clipped_threshold,
        block_by_truncated_amount,
        block_by_truncated_nuisance,
        block_only_amounts_above_nuisance,
        block_every_probable_fraud,
        block_by_median_amount,
        block_by_amount_net_of_nuisance,
    ],
}
