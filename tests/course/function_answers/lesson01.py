"""Correct and incorrect answers to lesson 1's function exercise."""

import math

import numpy as np


def compute_row_losses(y, p):
    return -np.log(np.where(y == 1, p, 1 - p))


def compute_loss_in_a_loop(y, p):
    total = 0
    for outcome, risk in zip(y.tolist(), p.tolist(), strict=True):
        probability = risk if outcome else 1 - risk
        total += -math.log(probability) if probability else math.inf
    return total / len(y)


def compute_loss_from_log_odds(y, p):
    log_odds = np.log(p) - np.log1p(-p)
    return np.logaddexp(0, (1 - 2 * y) * log_odds).mean()


def compute_loss_by_outcome(y, p):
    return -(np.log(p[y == 1]).sum() + np.log1p(-p[y == 0]).sum()) / y.size


def compute_loss_from_likelihood(y, p):
    return -np.log(np.prod(p**y * (1 - p) ** (1 - y))) / len(y)


def compute_loss_from_residuals(y, p):
    return -np.log(1 - np.abs(y - p)).mean()


def average_the_two_class_means(y, p):
    losses = compute_row_losses(y, p)
    return np.mean([losses[y == outcome].mean() for outcome in np.unique(y)])


def drop_infinite_losses(y, p):
    losses = compute_row_losses(y, p)
    return losses[np.isfinite(losses)].mean()


def drop_zero_losses(y, p):
    losses = compute_row_losses(y, p)
    return losses[losses > 0].mean()


def skip_nan_terms_in_the_mean(y, p):
    return -np.nanmean(y * np.log(p) + (1 - y) * np.log(1 - p))


def return_infinity_for_any_risk_of_0(y, p):
    return math.inf if (p == 0).any() else compute_row_losses(y, p).mean()


def return_infinity_for_any_risk_of_1(y, p):
    return math.inf if (p == 1).any() else compute_row_losses(y, p).mean()


def guard_only_the_event_term(y, p):
    return -np.mean(np.where(y == 1, np.log(p), 0) + (1 - y) * np.log(1 - p))


def clip_risks_at_both_ends(y, p):
    return compute_row_losses(y, np.clip(p, 1e-15, 1 - 1e-15)).mean()


def clip_risks_below_1(y, p):
    return compute_row_losses(y, np.minimum(p, 1 - 1e-15)).mean()


def clip_small_positive_risks(y, p):
    return compute_row_losses(y, np.where(p > 0, np.maximum(p, 1e-6), 0)).mean()


def round_risks(y, p):
    return compute_row_losses(y, p.round(4)).mean()


def round_loss(y, p):
    return round(compute_row_losses(y, p).mean(), 4)


def assume_risks_below_one_half(y, p):
    return -np.log(np.where(y == 1, p, np.maximum(p, 1 - p))).mean()


def treat_the_minority_class_as_events(y, p):
    return compute_row_losses(1 - y if y.mean() > 0.5 else y, p).mean()


def treat_the_lowest_label_as_non_event(y, p):
    return compute_row_losses(y != y.min(), p).mean()


def check_only_the_first_risk_of_0(y, p):
    losses = compute_row_losses(y, p)
    if (p == 0).any() and y[np.argmin(p)] == 0:
        losses[p == 0] = 0
    return losses.mean()


def store_losses_as_integers(y, p):
    losses = np.zeros_like(y)
    losses[:] = compute_row_losses(y, p)
    return losses.mean()


RIGHT = {
    "write-log-loss": [
        compute_loss_in_a_loop,
        compute_loss_from_log_odds,
        compute_loss_by_outcome,
        compute_loss_from_likelihood,
        compute_loss_from_residuals,
    ]
}
WRONG = {
    "write-log-loss": [
        average_the_two_class_means,
        drop_infinite_losses,
        drop_zero_losses,
        skip_nan_terms_in_the_mean,
        return_infinity_for_any_risk_of_0,
        return_infinity_for_any_risk_of_1,
        guard_only_the_event_term,
        clip_risks_at_both_ends,
        clip_risks_below_1,
        clip_small_positive_risks,
        round_risks,
        round_loss,
        assume_risks_below_one_half,
        treat_the_minority_class_as_events,
        treat_the_lowest_label_as_non_event,
        check_only_the_first_risk_of_0,
        store_losses_as_integers,
    ]
}
