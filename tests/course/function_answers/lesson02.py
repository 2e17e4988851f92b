"""Correct and incorrect answers to lesson 2's function exercises."""

import itertools
import math

import numpy as np


def compute_auc_in_a_loop(y, p):
    events = [risk for outcome, risk in zip(y, p, strict=True) if outcome]
    non_events = [risk for outcome, risk in zip(y, p, strict=True) if not outcome]
    scores = [
        1 if a > b else 0.5 if a == b else 0 for a, b in itertools.product(events, non_events)
    ]
    return sum(scores) / len(scores) if scores else math.nan


def convert_ranks_to_auc(y, ranks):
    event_count = y.sum()
    u_statistic = ranks[y == 1].sum() - event_count * (event_count + 1) / 2
    return u_statistic / (event_count * (len(y) - event_count))


def compute_auc_from_midranks(y, p):
    _, indices, counts = np.unique(p, return_inverse=True, return_counts=True)
    return convert_ranks_to_auc(y, (counts.cumsum() - (counts - 1) / 2)[indices])


def integrate_roc_curve(y, p, thresholds):
    is_flagged = p >= thresholds[:, None]
    sensitivity = is_flagged[:, y == 1].mean(axis=1)
    false_positive_rate = is_flagged[:, y == 0].mean(axis=1)
    return np.sum(np.diff(false_positive_rate) * (sensitivity[1:] + sensitivity[:-1]) / 2)


def compute_auc_by_trapezoids(y, p):
    return integrate_roc_curve(y, p, np.append(np.inf, np.unique(p)[::-1]))


def compute_auc_from_signs(y, p):
    return (1 + np.sign(p[y == 1, None] - p[y == 0]).mean()) / 2


def require_two_non_events(y, p):
    return compute_auc_from_signs(y, p) if np.sum(y == 0) > 1 else math.nan


def require_two_events(y, p):
    return compute_auc_from_signs(y, p) if y.sum() > 1 else math.nan


def return_nan_for_constant_risks(y, p):
    return compute_auc_from_signs(y, p) if np.ptp(p) else math.nan


def return_one_half_before_checking_outcomes(y, p):
    return compute_auc_from_signs(y, p) if np.ptp(p) else 0.5


def replace_auc_of_0_with_nan(y, p):
    return compute_auc_from_signs(y, p) or math.nan


def reflect_auc_below_one_half(y, p):
    return 0.5 + abs(compute_auc_from_signs(y, p) - 0.5)


def use_ordinal_ranks(y, p):
    return convert_ranks_to_auc(y, p.argsort(kind="stable").argsort() + 1)


def drop_tied_pairs(y, p):
    signs = np.sign(p[y == 1, None] - p[y == 0])
    return 0.5 if signs.size and not signs.any() else np.mean(signs[signs != 0] > 0)


def drop_repeated_risks(y, p):
    return (1 + np.sign(np.unique(p[y == 1])[:, None] - np.unique(p[y == 0])).mean()) / 2


def count_close_risks_as_ties(y, p):
    events, non_events = p[y == 1, None], p[y == 0]
    return np.where(np.isclose(events, non_events), 0.5, events > non_events).mean()


def round_risks(y, p):
    return compute_auc_from_signs(y, p.round(3))


def use_a_grid_of_thresholds(y, p):
    return integrate_roc_curve(y, p, np.arange(1001, -1, -1) / 1000)


def start_roc_curve_at_threshold_1(y, p):
    return integrate_roc_curve(y, p, np.append(1, np.unique(p)[::-1]))


def drop_risks_of_0(y, p):
    return compute_auc_from_signs(y[p > 0], p[p > 0])


def treat_the_minority_class_as_events(y, p):
    return compute_auc_from_signs(1 - y if y.mean() > 0.5 else y, p)


def compute_baseline_in_a_loop(y, folds):
    risks = []
    for fold in folds:
        training = [outcome for outcome, other in zip(y, folds, strict=True) if other != fold]
        risks.append(sum(training) / len(training))
    return risks


def compute_baseline_by_subtraction(y, folds):
    return (y.sum() - np.bincount(folds, y)[folds]) / (len(y) - np.bincount(folds)[folds])


def compute_baseline_by_matrix_product(y, folds):
    is_training = folds[:, None] != folds
    return is_training @ y / is_training.sum(axis=1)


def compute_baseline_over_a_range_of_folds(y, folds):
    risks = np.full(len(y), np.nan)
    for fold in range(1, folds.max() + 1):
        risks[folds == fold] = np.delete(y, np.flatnonzero(folds == fold)).mean()
    return risks


def average_the_other_folds_prevalences(y, folds):
    prevalences = {fold: y[folds == fold].mean() for fold in set(folds)}
    return [(sum(prevalences.values()) - prevalences[f]) / (len(prevalences) - 1) for f in folds]


def assume_equal_fold_sizes(y, folds):
    return [y[folds != fold].sum() / (len(y) - len(y) / folds.max()) for fold in folds]


def leave_out_one_row(y, folds):
    return (y.sum() - y) / (len(y) - 1)


def clip_baseline_risks(y, folds):
    return np.clip(compute_baseline_by_subtraction(y, folds), 1e-6, 1 - 1e-6)


def cap_baseline_at_one_half(y, folds):
    return np.minimum(compute_baseline_by_subtraction(y, folds), 0.5)


def replace_risk_of_0_with_the_prevalence(y, folds):
    return [y[folds != fold].mean() or y.mean() for fold in folds]


def skip_folds_with_no_events(y, folds):
    return [y[folds != fold].mean() if y[folds == fold].any() else 0 for fold in folds]


def skip_folds_with_one_row(y, folds):
    return [y[folds != fold].mean() if np.sum(folds == fold) > 1 else 0 for fold in folds]


def loop_over_five_folds(y, folds):
    return np.where(folds <= 5, compute_baseline_by_subtraction(y, folds), 0)


def round_baseline_risks(y, folds):
    return compute_baseline_by_subtraction(y, folds).round(4)


RIGHT = {
    "write-auc": [
        compute_auc_in_a_loop,
        compute_auc_from_midranks,
        compute_auc_by_trapezoids,
        compute_auc_from_signs,
    ],
    "write-fold-baseline": [
        compute_baseline_in_a_loop,
        compute_baseline_by_subtraction,
        compute_baseline_by_matrix_product,
        compute_baseline_over_a_range_of_folds,
    ],
}
WRONG = {
    "write-auc": [
        require_two_non_events,
        require_two_events,
        return_nan_for_constant_risks,
        return_one_half_before_checking_outcomes,
        replace_auc_of_0_with_nan,
        reflect_auc_below_one_half,
        use_ordinal_ranks,
        drop_tied_pairs,
        drop_repeated_risks,
        count_close_risks_as_ties,
        round_risks,
        use_a_grid_of_thresholds,
        start_roc_curve_at_threshold_1,
        drop_risks_of_0,
        treat_the_minority_class_as_events,
    ],
    "write-fold-baseline": [
        average_the_other_folds_prevalences,
        assume_equal_fold_sizes,
        leave_out_one_row,
        clip_baseline_risks,
        cap_baseline_at_one_half,
        replace_risk_of_0_with_the_prevalence,
        skip_folds_with_no_events,
        skip_folds_with_one_row,
        loop_over_five_folds,
        round_baseline_risks,
    ],
}
