"""Right and wrong answers to lesson 16's function exercise."""

import math

import numpy as np


def loop_over_values(x, intercept, b, knots, changes):
    risks = []
    for value in x.tolist():
        terms = [c * (value - k) for k, c in zip(knots, changes, strict=True) if value > k]
        odds = math.exp(intercept + b * value + math.fsum(terms))
        risks.append(odds / (1 + odds))
    return risks


def multiply_design_matrix(x, intercept, b, knots, changes):
    design = np.column_stack([np.ones(len(x)), x, (x[:, None] - knots[None, :]).clip(0)])
    return np.exp(-np.logaddexp(0, -design @ np.r_[intercept, b, changes]))


def accumulate_in_place(x, intercept, b, knots, changes):
    log_odds = intercept + b * x
    for index, knot in enumerate(knots):
        log_odds[x >= knot] += changes[index] * (x[x >= knot] - knot)
    return (1 + np.tanh(log_odds / 2)) / 2


def compute_log_odds(x, intercept, b, knots, changes):
    return intercept + b * x + np.maximum(x[:, None] - knots, 0) @ changes


def convert_to_risk(log_odds):
    return 1 / (1 + np.exp(-log_odds))


def stop_at_first_higher_knot(x, intercept, b, knots, changes):
    """Assume increasing knots, as is conventional for a spline."""
    is_active = np.logical_and.accumulate(x[:, None] > knots, axis=1)
    return convert_to_risk(intercept + b * x + (is_active * (x[:, None] - knots)) @ changes)


def sort_values(x, intercept, b, knots, changes):
    return loop_over_values(np.sort(x), intercept, b, knots, changes)


def truncate_distances(x, intercept, b, knots, changes):
    distances = np.maximum(x[:, None] - knots, 0).astype(int)
    return convert_to_risk(intercept + b * x + distances @ changes)


def store_distances_in_dtype_of_x(x, intercept, b, knots, changes):
    distances = np.maximum(x[:, None] - knots, 0).astype(x.dtype)
    return convert_to_risk(intercept + b * x + distances @ changes)


def apply_maximum_after_multiplying(x, intercept, b, knots, changes):
    terms = np.maximum(changes * (x[:, None] - knots), 0)
    return convert_to_risk(intercept + b * x + terms.sum(axis=1))


def take_absolute_changes(x, intercept, b, knots, changes):
    return loop_over_values(x, intercept, b, knots, np.abs(changes))


def treat_changes_as_slopes(x, intercept, b, knots, changes):
    return loop_over_values(x, intercept, b, knots, np.diff(np.r_[b, changes]))


def end_each_term_at_next_knot(x, intercept, b, knots, changes):
    return loop_over_values(x, intercept, b, knots, np.diff(np.r_[0, changes]))


def use_at_most_three_knots(x, intercept, b, knots, changes):
    return loop_over_values(x, intercept, b, knots[:3], changes[:3])


def treat_line_as_knot_at_zero(x, intercept, b, knots, changes):
    return loop_over_values(x, intercept, 0, np.r_[0, knots], np.r_[b, changes])


def clip_log_odds(x, intercept, b, knots, changes):
    return convert_to_risk(compute_log_odds(x, intercept, b, knots, changes).clip(-10, 10))


def clip_risks(x, intercept, b, knots, changes):
    return np.clip(loop_over_values(x, intercept, b, knots, changes), 1e-6, 1 - 1e-6)


RIGHT = {
    "write-a-linear-spline": [
        loop_over_values,
        multiply_design_matrix,
        accumulate_in_place,
        stop_at_first_higher_knot,
    ]
}
WRONG = {
    "write-a-linear-spline": [
        sort_values,
        truncate_distances,
        store_distances_in_dtype_of_x,
        apply_maximum_after_multiplying,
        take_absolute_changes,
        treat_changes_as_slopes,
        end_each_term_at_next_knot,
        use_at_most_three_knots,
        treat_line_as_knot_at_zero,
        clip_log_odds,
        clip_risks,
    ]
}
