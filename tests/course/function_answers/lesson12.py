"""Right and wrong answers to lesson 12's function exercise."""

import numpy as np


def compute_benefit(y, flagged, rate):
    return (np.sum(y[flagged]) - rate * np.sum(1 - y[flagged])) / len(y)


def compute_lead(y, flagged, rate):
    treat_all = y.mean() - rate * (1 - y.mean())
    return compute_benefit(y, flagged, rate) - max(treat_all, 0)


def compute_lead_in_loop(y, p, t):
    model = treat_all = 0
    for outcome, risk in zip(y.tolist(), p.tolist(), strict=True):
        utility = 1 if outcome else t / (t - 1)
        treat_all += utility
        if risk >= t:
            model += utility
    return min(model - treat_all, model) / len(y)


def compute_lead_from_residuals(y, p, t):
    """Above the prevalence the flagged rows give the lead, and below it the unflagged rows."""
    residuals = (y - t)[p >= t] if t > y.mean() else (t - y)[p < t]
    return residuals.sum() / (1 - t) / len(y)


def compute_lead_in_log_odds(y, p, t):
    log_odds = np.log(np.append(p, t)) - np.log1p(-np.append(p, t))
    return compute_lead(y, log_odds[:-1] >= log_odds[-1], np.exp(log_odds[-1]))


def compute_absolute_lead(y, p, t):
    return abs(compute_lead_in_loop(y, p, t))


def compute_lead_clipped_at_zero(y, p, t):
    return max(compute_lead_in_loop(y, p, t), 0)


def compute_lead_with_model_clipped_at_zero(y, p, t):
    rate = t / (1 - t)
    return max(compute_benefit(y, p >= t, rate), 0) - max(compute_benefit(y, p >= 0, rate), 0)


def compute_lead_with_tied_non_events_unflagged(y, p, t):
    return compute_lead(y, np.where(y == 1, p >= t, p > t), t / (1 - t))


def compute_lead_with_rate_of_at_most_one(y, p, t):
    return compute_lead(y, p >= t, min(t, 1 - t) / max(t, 1 - t))


def compute_lead_with_rounded_rate(y, p, t):
    return compute_lead(y, p >= t, round(t / (1 - t), 3))


def compute_lead_with_rounded_risks(y, p, t):
    return compute_lead(y, p.round(3) >= t, t / (1 - t))


def compute_lead_with_odds_as_threshold(y, p, t):
    return compute_lead(y, p >= t / (1 - t), t / (1 - t))


def compute_lead_with_policy_chosen_by_mean_risk(y, p, t):
    baseline = compute_benefit(y, p >= 0, t / (1 - t)) if p.mean() > t else 0
    return compute_benefit(y, p >= t, t / (1 - t)) - baseline


def compute_lead_with_minority_as_events(y, p, t):
    return compute_lead_in_loop(y if y.mean() <= 0.5 else 1 - y, p, t)


def compute_lead_as_zero_without_flags(y, p, t):
    return compute_lead_in_loop(y, p, t) if np.any(p >= t) else 0


def compute_standardized_lead(y, p, t):
    return compute_lead_in_loop(y, p, t) / y.mean()


RIGHT = {
    "write-net-benefit-lead": [
        compute_lead_in_loop,
        compute_lead_from_residuals,
        compute_lead_in_log_odds,
    ],
}
WRONG = {
    "write-net-benefit-lead": [
        compute_absolute_lead,
        compute_lead_clipped_at_zero,
        compute_lead_with_model_clipped_at_zero,
        compute_lead_with_tied_non_events_unflagged,
        compute_lead_with_rate_of_at_most_one,
        compute_lead_with_rounded_rate,
        compute_lead_with_rounded_risks,
        compute_lead_with_odds_as_threshold,
        compute_lead_with_policy_chosen_by_mean_risk,
        compute_lead_with_minority_as_events,
        compute_lead_as_zero_without_flags,
        compute_standardized_lead,
    ],
}
