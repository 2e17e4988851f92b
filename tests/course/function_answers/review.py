"""Right and wrong answers to the review's function exercise."""

import numpy as np
from scipy.special import expit, logit
from sklearn.metrics import confusion_matrix

import rarelearn as rl


def compare_expected_costs(y, p, ratio, miss):
    total = 0
    for outcome, output in zip(y.tolist(), p.tolist(), strict=True):
        odds = output / (1 - output) / ratio
        risk = odds / (1 + odds)
        total += 1 - outcome if risk * miss >= 1 - risk else miss * outcome
    return total / len(y)


def compare_log_odds(y, p, ratio, miss):
    return compute_mean_cost(y, logit(p) - np.log(ratio) >= -np.log(miss), miss)


def move_threshold(y, p, ratio, miss):
    return compute_mean_cost(y, p >= ratio / (ratio + miss), miss)


def use_confusion_matrix(y, p, ratio, miss):
    is_flagged = expit(logit(p) - np.log(ratio)) >= rl.cost_threshold(miss)
    (_, false_alarms), (missed, _) = confusion_matrix(y, is_flagged, labels=[0, 1])
    return (false_alarms + miss * missed) / len(y)


def compute_mean_cost(y, is_flagged, miss):
    return np.where(is_flagged, 1 - y, miss * y).mean()


def flag_rows(p, ratio, miss):
    return rl.prior_correct(p, ratio) >= rl.cost_threshold(miss)


def truncate_ratio(y, p, ratio, miss):
    return move_threshold(y, p, int(ratio), miss)


def store_costs_as_integers(y, p, ratio, miss):
    is_flagged = flag_rows(p, ratio, miss)
    costs = np.zeros_like(y)
    costs[is_flagged & (y == 0)] = 1
    costs[~is_flagged & (y == 1)] = miss
    return costs.mean()


def correct_only_ratios_above_one(y, p, ratio, miss):
    return move_threshold(y, p, max(ratio, 1), miss)


def cap_threshold_at_half(y, p, ratio, miss):
    return compute_mean_cost(y, flag_rows(p, ratio, max(miss, 1)), miss)


def round_threshold(y, p, ratio, miss):
    return compute_mean_cost(y, rl.prior_correct(p, ratio) >= round(1 / (1 + miss), 4), miss)


def round_risks(y, p, ratio, miss):
    return compute_mean_cost(y, rl.prior_correct(p, ratio).round(4) >= 1 / (1 + miss), miss)


def estimate_ratio_from_outcomes(y, p, ratio, miss):
    return move_threshold(y, p, (y == 0).sum() / y.sum() if y.any() else ratio, miss)


def multiply_odds_by_ratio(y, p, ratio, miss):
    return move_threshold(y, p, 1 / ratio, miss)


def use_threshold_of_half(y, p, ratio, miss):
    return compute_mean_cost(y, flag_rows(p, ratio, 1), miss)


def charge_for_every_flag(y, p, ratio, miss):
    return np.where(flag_rows(p, ratio, miss), 1, miss * y).mean()


def average_expected_costs(y, p, ratio, miss):
    return compute_mean_cost(rl.prior_correct(p, ratio), flag_rows(p, ratio, miss), miss)


def use_strict_threshold_for_false_alarms(y, p, ratio, miss):
    threshold = ratio / (ratio + miss)
    return np.mean((p > threshold) * (1 - y) + miss * (p < threshold) * y)


def count_errors_from_rates(y, p, ratio, miss):
    is_flagged = flag_rows(p, ratio, miss)
    missed = (~is_flagged & (y == 1)).mean()
    return is_flagged[y == 0].mean() * (1 - y.mean()) + miss * missed


RIGHT = {
    "review-write-cost": [
        compare_expected_costs,
        compare_log_odds,
        move_threshold,
        use_confusion_matrix,
    ]
}
WRONG = {
    "review-write-cost": [
        truncate_ratio,
        store_costs_as_integers,
        correct_only_ratios_above_one,
        cap_threshold_at_half,
        round_threshold,
        round_risks,
        estimate_ratio_from_outcomes,
        multiply_odds_by_ratio,
        use_threshold_of_half,
        charge_for_every_flag,
        average_expected_costs,
        use_strict_threshold_for_false_alarms,
        count_errors_from_rates,
    ]
}
