"""Correct and incorrect answers to lesson 5's function exercises."""

import math
import statistics

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn.metrics import log_loss

import rarelearn as rl


def compute_loss_with_loops(y, p, coefs, strength, mixing):
    total = 0
    for outcome, risk in zip(y, p, strict=True):
        total -= math.log(risk if outcome else 1 - risk) / len(y)
    for coef in coefs:
        total += strength * (mixing * abs(coef) + (1 - mixing) * coef * coef / 2)
    return total


def compute_loss_from_log_odds(y, p, coefs, strength, mixing):
    log_odds = special.logit(p)
    penalty = mixing * np.linalg.norm(coefs, 1) + (1 - mixing) * (coefs @ coefs) / 2
    return np.mean(np.logaddexp(0, log_odds) - y * log_odds) + strength * penalty


def compute_penalty(coefs, mixing):
    return np.sum(mixing * np.abs(coefs) + (1 - mixing) * coefs**2 / 2)


def compute_loss_with_sklearn(y, p, coefs, strength, mixing):
    return log_loss(y, p) + strength * compute_penalty(coefs, mixing)


def compute_loss(y, p, coefs, strength, mixing):
    return rl.log_loss(y, p) + strength * compute_penalty(coefs, mixing)


def compute_loss_with_epsilon(y, p, coefs, strength, mixing):
    losses = -y * np.log(p + 1e-9) - (1 - y) * np.log(1 - p + 1e-9)
    return losses.mean() + strength * compute_penalty(coefs, mixing)


def clip_small_risks(y, p, coefs, strength, mixing):
    return compute_loss(y, np.maximum(p, 0.001), coefs, strength, mixing)


def clip_large_risks(y, p, coefs, strength, mixing):
    return compute_loss(y, np.minimum(p, 0.999), coefs, strength, mixing)


def assume_risks_below_half(y, p, coefs, strength, mixing):
    return compute_loss(y, np.minimum(p, 1 - p), coefs, strength, mixing)


def assume_events_are_the_minority(y, p, coefs, strength, mixing):
    return compute_loss(y if y.mean() <= 0.5 else 1 - y, p, coefs, strength, mixing)


def clip_strength(y, p, coefs, strength, mixing):
    return compute_loss(y, p, coefs, min(strength, 1), mixing)


def clip_coefficients(y, p, coefs, strength, mixing):
    return compute_loss(y, p, np.clip(coefs, -1, 1), strength, mixing)


def round_coefficients(y, p, coefs, strength, mixing):
    return compute_loss(y, p, coefs.round(2), strength, mixing)


def skip_first_coefficient(y, p, coefs, strength, mixing):
    return compute_loss(y, p, coefs[1:], strength, mixing)


def average_the_penalty(y, p, coefs, strength, mixing):
    return compute_loss(y, p, coefs, strength / len(coefs), mixing)


def treat_mixing_as_boolean(y, p, coefs, strength, mixing):
    return compute_loss(y, p, coefs, strength, round(mixing))


def average_the_class_losses(y, p, coefs, strength, mixing):
    loss = -(np.log(p[y == 1]).mean() + np.log(1 - p[y == 0]).mean()) / 2
    return loss + strength * compute_penalty(coefs, mixing)


def use_unsquared_l2_norm(y, p, coefs, strength, mixing):
    penalty = mixing * np.abs(coefs).sum() + (1 - mixing) * np.linalg.norm(coefs) / 2
    return rl.log_loss(y, p) + strength * penalty


def take_absolute_value_of_sum(y, p, coefs, strength, mixing):
    penalty = mixing * abs(coefs.sum()) + (1 - mixing) * (coefs @ coefs) / 2
    return rl.log_loss(y, p) + strength * penalty


def select_with_loops(lambdas, scores):
    rows = scores.tolist()
    best_row = min(rows, key=statistics.fmean)
    limit = statistics.fmean(best_row) + math.sqrt(statistics.variance(best_row) / len(best_row))
    for strength, row in sorted(zip(lambdas, rows, strict=True), reverse=True):
        if statistics.fmean(row) <= limit:
            return strength
    return None


def select_with_pandas(lambdas, scores):
    table = pd.DataFrame(scores.T, columns=lambdas).agg(["mean", "sem"]).T
    return table.index[table["mean"] <= table.loc[table["mean"].idxmin()].sum()].max()


def select_with_scipy(lambdas, scores):
    excess = scores.mean(axis=1) - scores.mean(axis=1).min()
    return max(lambdas[excess <= stats.sem(scores[excess.argmin()])])


def get_best_row(scores):
    return scores[scores.mean(axis=1).argmin()]


def select_within_margin(lambdas, scores, margin):
    means = scores.mean(axis=1)
    return lambdas[means <= means.min() + margin].max()


def select_with_population_sd_and_k_minus_1(lambdas, scores):
    se = get_best_row(scores).std() / math.sqrt(scores.shape[1] - 1)
    return select_within_margin(lambdas, scores, se)


def compute_se(values):
    return np.std(values, axis=-1, ddof=1) / math.sqrt(np.shape(values)[-1])


def select_with_tolerance(lambdas, scores):
    return select_within_margin(lambdas, scores, compute_se(get_best_row(scores)) + 1e-9)


def use_largest_se(lambdas, scores):
    return select_within_margin(lambdas, scores, compute_se(scores).max())


def use_smallest_se(lambdas, scores):
    return select_within_margin(lambdas, scores, compute_se(scores).min())


def use_mean_se(lambdas, scores):
    return select_within_margin(lambdas, scores, compute_se(scores).mean())


def use_se_of_smallest_lambda(lambdas, scores):
    return select_within_margin(lambdas, scores, compute_se(scores[lambdas.argmin()]))


def use_se_of_the_curve(lambdas, scores):
    return select_within_margin(lambdas, scores, compute_se(scores.mean(axis=1)))


def use_se_of_paired_differences(lambdas, scores):
    return select_within_margin(lambdas, scores, compute_se(scores - get_best_row(scores)))


def estimate_se_from_range(lambdas, scores):
    row = get_best_row(scores)
    return select_within_margin(lambdas, scores, np.ptp(row) / len(row))


def use_confidence_limit(lambdas, scores):
    return select_within_margin(lambdas, scores, 1.96 * compute_se(get_best_row(scores)))


def select_with_divisor(lambdas, scores, count):
    sd = get_best_row(scores).std(ddof=1)
    return select_within_margin(lambdas, scores, sd / math.sqrt(count))


def divide_by_root_of_lambda_count(lambdas, scores):
    return select_with_divisor(lambdas, scores, len(lambdas))


def divide_by_root_of_k_minus_1(lambdas, scores):
    return select_with_divisor(lambdas, scores, scores.shape[1] - 1)


def assume_at_most_five_folds(lambdas, scores):
    return select_with_divisor(lambdas, scores, min(scores.shape[1], 5))


def minimize_the_upper_limit(lambdas, scores):
    means = scores.mean(axis=1)
    return lambdas[means <= (means + compute_se(scores)).min()].max()


def compute_limit(scores):
    row = get_best_row(scores)
    return row.mean() + compute_se(row)


def locate_minimum_by_best_single_score(lambdas, scores):
    row = scores[scores.min(axis=1).argmin()]
    return lambdas[scores.mean(axis=1) <= row.mean() + compute_se(row)].max()


def compare_medians(lambdas, scores):
    medians = np.median(scores, axis=1)
    best = medians.argmin()
    return lambdas[medians <= medians[best] + compute_se(scores[best])].max()


def exclude_the_limit(lambdas, scores):
    means = scores.mean(axis=1)
    return max(lambdas[means < compute_limit(scores)], default=lambdas[means.argmin()])


def round_before_comparing(lambdas, scores):
    return lambdas[scores.mean(axis=1).round(3) <= compute_limit(scores).round(3)].max()


def stop_at_first_mean_above_limit(lambdas, scores):
    order = lambdas.argsort()
    means = scores.mean(axis=1)[order]
    index = means.argmin()
    while index + 1 < len(means) and means[index + 1] <= compute_limit(scores):
        index += 1
    return lambdas[order][index]


def select_highest_mean_within_limit(lambdas, scores):
    means = scores.mean(axis=1)
    return lambdas[np.where(means <= compute_limit(scores), means, -np.inf).argmax()]


def require_lambda_above_the_minimum(lambdas, scores):
    means = scores.mean(axis=1)
    is_larger = lambdas > lambdas[means.argmin()]
    if not is_larger.any():
        return None
    return max(lambdas[is_larger & (means <= compute_limit(scores))], default=lambdas.min())


ONE_SE_IDS = ["write-one-se-rule", "code-the-one-se-rule"]
RIGHT = {
    "write-penalized-loss": [
        compute_loss_with_loops,
        compute_loss_from_log_odds,
        compute_loss_with_sklearn,
        compute_loss_with_epsilon,
        compute_loss,
    ],
    **dict.fromkeys(
        ONE_SE_IDS,
        (
            select_with_loops,
            select_with_pandas,
            select_with_scipy,
            select_with_population_sd_and_k_minus_1,
            select_with_tolerance,
        ),
    ),
}
WRONG = {
    "write-penalized-loss": [
        clip_small_risks,
        clip_large_risks,
        assume_risks_below_half,
        assume_events_are_the_minority,
        clip_strength,
        clip_coefficients,
        round_coefficients,
        skip_first_coefficient,
        average_the_penalty,
        treat_mixing_as_boolean,
        average_the_class_losses,
        use_unsquared_l2_norm,
        take_absolute_value_of_sum,
    ],
    **dict.fromkeys(
        ONE_SE_IDS,
        (
            use_largest_se,
            use_smallest_se,
            use_mean_se,
            use_se_of_smallest_lambda,
            use_se_of_the_curve,
            use_se_of_paired_differences,
            estimate_se_from_range,
            use_confidence_limit,
            divide_by_root_of_lambda_count,
            divide_by_root_of_k_minus_1,
            assume_at_most_five_folds,
            minimize_the_upper_limit,
            locate_minimum_by_best_single_score,
            compare_medians,
            exclude_the_limit,
            round_before_comparing,
            stop_at_first_mean_above_limit,
            select_highest_mean_within_limit,
            require_lambda_above_the_minimum,
        ),
    ),
}
