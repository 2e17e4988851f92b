"""Right and wrong answers to lesson 9's function exercises."""

import math

import numpy as np
import pandas as pd
from sklearn.model_selection import LeaveOneGroupOut


def compute_ratio(y):
    return np.sum(y == 0) / np.sum(y == 1)


def divide_odds(p, ratio):
    return p / (p + ratio * (1 - p))


def correct_in_loop(p, y_train):
    outcomes = y_train.tolist()
    shift = math.log(outcomes.count(0)) - math.log(outcomes.count(1))
    return [
        risk if risk in (0, 1) else 1 / (1 + math.exp(shift - math.log(risk / (1 - risk))))
        for risk in p.tolist()
    ]


def correct_in_log_odds(p, y_train):
    log_odds = np.log(p) - np.log1p(-p) - np.log(compute_ratio(y_train))
    return 1 / (1 + np.exp(-log_odds))


def correct_by_bayes_rule(p, y_train):
    prevalence = y_train.mean()
    return p * prevalence / (p * prevalence + (1 - p) * (1 - prevalence))


def correct_with_floor_division(p, y_train):
    return divide_odds(p, np.sum(y_train == 0) // np.sum(y_train == 1))


def correct_with_rounded_ratio(p, y_train):
    return divide_odds(p, round(compute_ratio(y_train)))


def correct_with_ratio_to_two_decimals(p, y_train):
    return divide_odds(p, round(compute_ratio(y_train), 2))


def correct_with_majority_over_minority(p, y_train):
    counts = np.bincount(y_train)
    return divide_odds(p, counts.max() / counts.min())


def correct_with_ratio_of_at_least_one(p, y_train):
    return divide_odds(p, max(compute_ratio(y_train), 1))


def correct_with_capped_ratio(p, y_train):
    return divide_odds(p, min(compute_ratio(y_train), 100))


def correct_clipped_risks(p, y_train):
    return divide_odds(np.clip(p, 1e-6, 1 - 1e-6), compute_ratio(y_train))


def correct_only_risks_far_from_zero_and_one(p, y_train):
    return np.where((p < 0.001) | (p > 0.999), p, divide_odds(p, compute_ratio(y_train)))


def correct_sorted_risks(p, y_train):
    return divide_odds(np.sort(p), compute_ratio(y_train))


def correct_distinct_risks(p, y_train):
    return [divide_odds(risk, compute_ratio(y_train)) for risk in dict.fromkeys(p)]


def correct_and_round(p, y_train):
    return divide_odds(p, compute_ratio(y_train)).round(4)


def compute_ratios_in_loop(y, folds):
    ratios = []
    for fold in folds:
        training = [outcome for outcome, other in zip(y, folds, strict=True) if other != fold]
        ratios.append(training.count(0) / training.count(1))
    return ratios


def compute_ratios_by_subtraction(y, folds):
    by_fold = pd.Series(y).groupby(folds)
    event_counts = y.sum() - by_fold.transform("sum")
    return (len(y) - by_fold.transform("size")) / event_counts - 1


def compute_ratios_with_splitter(y, folds):
    ratios = np.empty(len(y))
    for train, test in LeaveOneGroupOut().split(y, groups=folds):
        ratios[test] = (1 - y[train].mean()) / y[train].mean()
    return ratios


def fill_ratios(y, folds, labels, dtype=float):
    ratios = np.zeros(len(y), dtype=dtype)
    for fold in labels:
        ratios[folds == fold] = compute_ratio(y[folds != fold])
    return ratios


def compute_ratios_in_integer_array(y, folds):
    return fill_ratios(y, folds, np.unique(folds), dtype=y.dtype)


def compute_ratios_for_labels_from_one(y, folds):
    return fill_ratios(y, folds, range(1, folds.max() + 1))


def compute_ratios_for_consecutive_labels(y, folds):
    return fill_ratios(y, folds, folds.min() + np.arange(len(set(folds))))


def compute_ratios_for_five_folds(y, folds):
    return fill_ratios(y, folds, np.unique(folds)[:5])


def compute_ratios_in_fold_order(y, folds):
    return fill_ratios(y, folds, np.unique(folds))[np.argsort(folds)]


def compute_ratios_of_majority_to_minority(y, folds):
    ratios = fill_ratios(y, folds, np.unique(folds))
    return np.maximum(ratios, 1 / ratios)


def compute_ratios_for_equal_fold_sizes(y, folds):
    training_size = len(y) * (1 - 1 / len(set(folds)))
    return [training_size / y[folds != fold].sum() - 1 for fold in folds]


def compute_ratios_from_mean_fold_prevalence(y, folds):
    prevalences = pd.Series(y).groupby(folds).mean()
    return [1 / prevalences.drop(fold).mean() - 1 for fold in folds]


def compute_ratios_leaving_one_row_out(y, folds):
    return [compute_ratio(np.delete(y, index)) for index in range(len(y))]


RIGHT = {
    "write-prior-correction": [correct_in_loop, correct_in_log_odds, correct_by_bayes_rule],
    "write-fold-ratios": [
        compute_ratios_in_loop,
        compute_ratios_by_subtraction,
        compute_ratios_with_splitter,
    ],
}
WRONG = {
    "write-prior-correction": [
        correct_with_floor_division,
        correct_with_rounded_ratio,
        correct_with_ratio_to_two_decimals,
        correct_with_majority_over_minority,
        correct_with_ratio_of_at_least_one,
        correct_with_capped_ratio,
        correct_clipped_risks,
        correct_only_risks_far_from_zero_and_one,
        correct_sorted_risks,
        correct_distinct_risks,
        correct_and_round,
    ],
    "write-fold-ratios": [
        compute_ratios_in_integer_array,
        compute_ratios_for_labels_from_one,
        compute_ratios_for_consecutive_labels,
        compute_ratios_for_five_folds,
        compute_ratios_in_fold_order,
        compute_ratios_of_majority_to_minority,
        compute_ratios_for_equal_fold_sizes,
        compute_ratios_from_mean_fold_prevalence,
        compute_ratios_leaving_one_row_out,
    ],
}
