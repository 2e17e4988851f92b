"""Right and wrong answers to lesson 15's function exercise."""

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import mannwhitneyu, rankdata
from sklearn.metrics import roc_auc_score, roc_curve

import rarelearn as rl


def count_pairs_in_loops(y, column):
    event_values = [value for outcome, value in zip(y, column, strict=True) if outcome]
    other_values = [value for outcome, value in zip(y, column, strict=True) if not outcome]
    credits = [1 if a > b else 0.5 if a == b else 0 for a in event_values for b in other_values]
    return 0.5 + abs(sum(credits) / len(credits) - 0.5)


def use_mann_whitney(y, column):
    statistic = mannwhitneyu(column[y == 1], column[y == 0], method="asymptotic").statistic
    auc = statistic / (y.sum() * (1 - y).sum())
    return max(auc, 1 - auc)


def use_scikit_learn(y, column):
    return max(roc_auc_score(y, column), roc_auc_score(y, -column))


def rescale_to_unit_interval(y, column):
    auc = rl.auc(y, (column - column.min()) / (np.ptp(column) or 1))
    return max(auc, 1 - auc)


def sum_ranks(y, column, method="average"):
    event_count = y.sum()
    statistic = rankdata(column, method)[y == 1].sum() - event_count * (event_count + 1) / 2
    auc = statistic / (event_count * (len(y) - event_count))
    return max(auc, 1 - auc)


def choose_direction_by_means(y, column):
    is_higher = column[y == 1].mean() >= column[y == 0].mean()
    return roc_auc_score(y, column if is_higher else -column)


def choose_direction_by_medians(y, column):
    is_higher = np.median(column[y == 1]) >= np.median(column[y == 0])
    return roc_auc_score(y, column if is_higher else -column)


def transform_with_expit(y, column):
    return sum_ranks(y, expit(column))


def round_values(y, column):
    return sum_ranks(y, column.round(4))


def convert_to_float32(y, column):
    return sum_ranks(y, column.astype(np.float32))


def take_absolute_values(y, column):
    return sum_ranks(y, np.abs(column))


def rank_ties_by_row_order(y, column):
    return sum_ranks(y, column, "ordinal")


def sum_dense_ranks(y, column):
    return sum_ranks(y, column, "dense")


def drop_tied_pairs(y, column):
    signs = np.sign(column[y == 1, None] - column[y == 0])
    return 0.5 + abs(signs[signs != 0].mean()) / 2 if signs.any() else 0.5


def drop_duplicate_rows(y, column):
    table = pd.DataFrame({"y": y, "column": column}).drop_duplicates()
    return sum_ranks(table["y"].to_numpy(), table["column"].to_numpy())


def maximize_balanced_accuracy(y, column):
    false_positive_rate, sensitivity, _ = roc_curve(y, column)
    return 0.5 + np.abs(sensitivity - false_positive_rate).max() / 2


def require_two_events(y, column):
    return sum_ranks(y, column) if y.sum() > 1 else np.nan


def require_two_non_events(y, column):
    return sum_ranks(y, column) if (y == 0).sum() > 1 else np.nan


RIGHT = {
    "write-a-leak-screen": [
        count_pairs_in_loops,
        use_mann_whitney,
        use_scikit_learn,
        rescale_to_unit_interval,
        sum_ranks,
    ]
}
WRONG = {
    "write-a-leak-screen": [
        choose_direction_by_means,
        choose_direction_by_medians,
        transform_with_expit,
        round_values,
        convert_to_float32,
        take_absolute_values,
        rank_ties_by_row_order,
        sum_dense_ranks,
        drop_tied_pairs,
        drop_duplicate_rows,
        maximize_balanced_accuracy,
        require_two_events,
        require_two_non_events,
    ]
}
