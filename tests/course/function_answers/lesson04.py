"""Correct and incorrect answers to lesson 4's function exercises."""

import math
import statistics

import numpy as np
import pandas as pd


def scale_in_a_loop(x, folds, fold):
    training = [value for value, other in zip(x, folds, strict=True) if other != fold]
    mean = sum(training) / len(training)
    std = math.sqrt(sum((value - mean) ** 2 for value in training) / len(training))
    return [(value - mean) / std for value, other in zip(x, folds, strict=True) if other == fold]


def scale_with_statistics_module(x, folds, fold):
    training = x[folds != fold].tolist()
    distribution = statistics.NormalDist(statistics.fmean(training), statistics.pstdev(training))
    return [distribution.zscore(value) for value in x[folds == fold].tolist()]


def scale_from_raw_moments(x, folds, fold):
    mean, mean_square = (np.average(x**power, weights=folds != fold) for power in (1, 2))
    return ((x - mean) / np.sqrt(mean_square - mean**2))[folds == fold]


def center_on_the_median(x, folds, fold):
    training = x[folds != fold]
    return (x[folds == fold] - np.median(training)) / training.std()


def center_on_the_mean_of_all_rows(x, folds, fold):
    return (x[folds == fold] - x.mean()) / x[folds != fold].std()


def center_on_the_mean_of_fold_means(x, folds, fold):
    mean = np.mean([x[folds == other].mean() for other in set(folds) - {fold}])
    return (x[folds == fold] - mean) / x[folds != fold].std()


def divide_by_mean_absolute_deviation(x, folds, fold):
    training = x[folds != fold]
    return (x[folds == fold] - training.mean()) / np.abs(training - training.mean()).mean()


def assume_equal_training_sizes(x, folds, fold):
    training = x[folds != fold]
    variance = np.sum((training - training.mean()) ** 2) / (len(x) - len(x) / folds.max())
    return (x[folds == fold] - training.mean()) / np.sqrt(variance)


def select_training_rows_by_value(x, folds, fold):
    training = x[~np.isin(x, x[folds == fold])]
    return (x[folds == fold] - training.mean()) / training.std()


def drop_repeated_training_values(x, folds, fold):
    training = np.unique(x[folds != fold])
    return (x[folds == fold] - training.mean()) / training.std()


def treat_zeros_as_held_out(x, folds, fold):
    masked = x * (folds != fold)
    training = masked[masked != 0]
    return (x[folds == fold] - training.mean()) / training.std()


def keep_std_at_least_1(x, folds, fold):
    training = x[folds != fold]
    return (x[folds == fold] - training.mean()) / max(training.std(), 1)


def store_scaled_values_in_the_input_dtype(x, folds, fold):
    scaled = np.zeros_like(x[folds == fold])
    scaled[:] = scale_from_raw_moments(x, folds, fold)
    return scaled


def clip_scaled_values(x, folds, fold):
    return np.clip(scale_from_raw_moments(x, folds, fold), -3, 3)


def sort_scaled_values(x, folds, fold):
    return np.sort(scale_from_raw_moments(x, folds, fold))


def train_on_folds_up_to_3(x, folds, fold):
    training = x[(folds != fold) & (folds <= 3)]
    return (x[folds == fold] - training.mean()) / training.std()


def compute_forward_baseline_in_a_loop(y, year):
    risks = []
    for test_year in sorted(set(year))[1:]:
        training = [outcome for outcome, other in zip(y, year, strict=True) if other < test_year]
        risks.append(sum(training) / len(training))
    return risks


def compute_forward_baseline_from_sorted_rows(y, year):
    row_counts = np.unique(year, return_counts=True)[1].cumsum()[:-1]
    return y[np.argsort(year)].cumsum()[row_counts - 1] / row_counts


def compute_forward_baseline_with_groupby(y, year):
    totals = pd.Series(y).groupby(year).agg(["sum", "size"]).cumsum()
    return (totals["sum"] / totals["size"]).shift().iloc[1:]


def average_the_yearly_prevalences(y, year):
    prevalences = [y[year == other].mean() for other in np.unique(year)]
    return [np.mean(prevalences[:count]) for count in range(1, len(prevalences))]


def order_years_by_first_row(y, year):
    return [y[year < now].mean() for now in dict.fromkeys(year) if now > year.min()]


def assume_rows_are_sorted(y, year):
    return [y[: np.sum(year < now)].mean() for now in np.unique(year)[1:]]


def train_on_the_last_five_years(y, year):
    return [y[(year < now) & (year >= now - 5)].mean() for now in np.unique(year)[1:]]


def skip_years_with_no_events(y, year):
    return [y[year < now].mean() for now in np.unique(year[y == 1]) if now > year.min()]


def skip_years_with_no_earlier_events(y, year):
    return [y[year < now].mean() for now in np.unique(year) if y[year < now].any()]


def replace_risk_of_0_with_the_prevalence(y, year):
    return [y[year < now].mean() or y.mean() for now in np.unique(year)[1:]]


def clip_forward_risks(y, year):
    return np.clip(compute_forward_baseline_from_sorted_rows(y, year), 1e-6, 1 - 1e-6)


def use_the_minority_class_share(y, year):
    risks = compute_forward_baseline_from_sorted_rows(y, year)
    return np.minimum(risks, 1 - risks)


def round_forward_risks(y, year):
    return compute_forward_baseline_from_sorted_rows(y, year).round(4)


def order_years_as_a_set(y, year):
    return [y[year < now].mean() for now in set(year.tolist()) if now > year.min()]


RIGHT = {
    "write-fold-scaling": [scale_in_a_loop, scale_with_statistics_module, scale_from_raw_moments],
    "write-forward-baseline": [
        compute_forward_baseline_in_a_loop,
        compute_forward_baseline_from_sorted_rows,
        compute_forward_baseline_with_groupby,
    ],
}
WRONG = {
    "write-fold-scaling": [
        center_on_the_median,
        center_on_the_mean_of_all_rows,
        center_on_the_mean_of_fold_means,
        divide_by_mean_absolute_deviation,
        assume_equal_training_sizes,
        select_training_rows_by_value,
        drop_repeated_training_values,
        treat_zeros_as_held_out,
        keep_std_at_least_1,
        store_scaled_values_in_the_input_dtype,
        clip_scaled_values,
        sort_scaled_values,
        train_on_folds_up_to_3,
    ],
    "write-forward-baseline": [
        average_the_yearly_prevalences,
        order_years_by_first_row,
        assume_rows_are_sorted,
        train_on_the_last_five_years,
        skip_years_with_no_events,
        skip_years_with_no_earlier_events,
        replace_risk_of_0_with_the_prevalence,
        clip_forward_risks,
        use_the_minority_class_share,
        round_forward_risks,
        order_years_as_a_set,
    ],
}
