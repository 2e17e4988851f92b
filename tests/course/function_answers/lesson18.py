"""Right and wrong answers to lesson 18's function exercise."""

import math
from collections import defaultdict

import numpy as np
import pandas as pd


def accumulate_in_dict(y, p, day):
    ratio = sum(y) / math.fsum(p)
    residuals = defaultdict(float)
    for outcome, risk, label in zip(y, p, day, strict=True):
        residuals[label] += outcome - ratio * risk
    return math.hypot(*residuals.values()) / sum(y)


def group_with_pandas(y, p, day):
    totals = pd.DataFrame({"y": y, "p": p, "day": day}).groupby("day").sum()
    residuals = totals["y"] - totals["p"] * y.sum() / p.sum()
    return residuals.std(ddof=0) * np.sqrt(len(totals)) / y.sum()


def sum_products_within_days(y, p, day):
    influence = y / y.sum() - p / p.sum()
    return np.sqrt(influence @ (day[:, None] == day) @ influence)


def loop_over_day_range(y, p, day):
    return compute_error_for_days(y, p, day, range(day.min(), day.max() + 1))


def compute_daily_residuals(y, p, day, labels):
    residuals = y - p * y.sum() / p.sum()
    return np.array([residuals[day == label].sum() for label in labels])


def compute_error_for_days(y, p, day, labels):
    return np.linalg.norm(compute_daily_residuals(y, p, day, labels)) / y.sum()


def start_at_day_one(y, p, day):
    return compute_error_for_days(y, p, day, range(1, day.max() + 1))


def assume_one_month(y, p, day):
    return compute_error_for_days(y, p, day, range(32))


def assume_consecutive_days(y, p, day):
    return compute_error_for_days(y, p, day, day.min() + np.arange(len(set(day))))


def skip_days_without_events(y, p, day):
    return compute_error_for_days(y, p, day, np.unique(day[y == 1]))


def assume_sorted_days(y, p, day):
    return accumulate_in_dict(y, p, np.cumsum(np.r_[0, np.diff(day) != 0]))


def apply_small_sample_correction(y, p, day):
    day_count = len(set(day))
    return accumulate_in_dict(y, p, day) * np.sqrt(day_count / (day_count - 1))


def take_larger_of_two_errors(y, p, day):
    return max(accumulate_in_dict(y, p, day), 1 / np.sqrt(y.sum()))


def ignore_risks(y, p, day):
    return accumulate_in_dict(y, np.ones(len(y)), day)


def sum_absolute_residuals(y, p, day):
    return np.abs(compute_daily_residuals(y, p, day, np.unique(day))).sum() / y.sum()


def average_daily_ratios(y, p, day):
    totals = pd.DataFrame({"y": y, "p": p}).groupby(day).sum()
    return np.linalg.norm(totals["y"] - totals["p"] * (totals["y"] / totals["p"]).mean()) / y.sum()


def clip_risks(y, p, day):
    return accumulate_in_dict(y, p.clip(0.001, 0.999), day)


def require_two_events(y, p, day):
    return accumulate_in_dict(y, p, day) if y.sum() > 1 else np.nan


RIGHT = {
    "write-error-by-day": [
        accumulate_in_dict,
        group_with_pandas,
        sum_products_within_days,
        loop_over_day_range,
    ]
}
WRONG = {
    "write-error-by-day": [
        start_at_day_one,
        assume_one_month,
        assume_consecutive_days,
        skip_days_without_events,
        assume_sorted_days,
        apply_small_sample_correction,
        take_larger_of_two_errors,
        ignore_risks,
        sum_absolute_residuals,
        average_daily_ratios,
        clip_risks,
        require_two_events,
    ]
}
