"""Correct and incorrect answers to lesson 6's function exercises."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse


def count_with_loops(runs, predictors):
    frequencies = dict.fromkeys(predictors, 0)
    for run in runs:
        for name in run:
            frequencies[name] += 1 / len(runs)
    return frequencies


def count_with_counter(runs, predictors):
    counts = Counter(name for run in runs for name in run)
    return {name: counts[name] / len(runs) for name in sorted(predictors)}


def count_with_numpy(runs, predictors):
    means = np.mean([np.isin(predictors, run) for run in runs], axis=0)
    return dict(zip(predictors, means, strict=True))


def count_with_pandas(runs, predictors):
    counts = pd.Series(runs).explode().value_counts()
    return counts.reindex(predictors, fill_value=0) / len(runs)


def match_substrings(runs, predictors):
    return {name: np.mean([name in " ".join(run) for run in runs]) for name in predictors}


def split_names_at_spaces(runs, predictors):
    return count_with_counter([" ".join(run).split() for run in runs], predictors)


def deduplicate_runs(runs, predictors):
    return count_with_counter({frozenset(run) for run in runs}, predictors)


def assume_sorted_predictors(runs, predictors):
    return dict(zip(predictors, count_with_counter(runs, predictors).values(), strict=True))


def round_frequencies(runs, predictors):
    frequencies = count_with_counter(runs, predictors)
    return {name: round(frequency, 4) for name, frequency in frequencies.items()}


def divide_by_largest_count(runs, predictors):
    counts = Counter(name for run in runs for name in run)
    return {name: counts[name] / max(counts.values(), default=1) for name in predictors}


def return_empty_dict_without_selections(runs, predictors):
    return count_with_counter(runs, predictors) if any(runs) else {}


def ignore_runs_after_last_selection(runs, predictors):
    run_count = max((i for i, run in enumerate(runs, start=1) if run), default=len(runs))
    return count_with_counter(runs[:run_count], predictors)


def count_group_with_loops(coefs, group):
    run_count = 0
    for row in coefs.tolist():
        run_count += any(row[column] for column in group)
    return run_count / len(coefs)


def count_group_by_complement(coefs, group):
    return 1 - np.mean(np.linalg.norm(coefs[:, group], axis=1) == 0)


def count_group_with_pandas(coefs, group):
    return pd.DataFrame(coefs)[group].ne(0).any(axis="columns").mean()


def count_group_with_scipy(coefs, group):
    return len(set(sparse.coo_array(coefs[:, group]).row)) / len(coefs)


def count_group_with_tolerance(coefs, group):
    return (np.abs(coefs[:, group]) > 1e-6).any(axis=1).mean()


def ignore_small_coefficients(coefs, group):
    return (np.abs(coefs[:, group]) > 1e-4).any(axis=1).mean()


def assume_adjacent_columns(coefs, group):
    return coefs[:, min(group) : max(group) + 1].any(axis=1).mean()


def assume_sorted_group(coefs, group):
    columns = [column for column in range(group[-1] + 1) if column in group]
    return coefs[:, columns].any(axis=1).mean()


def use_first_three_members(coefs, group):
    return coefs[:, group[:3]].any(axis=1).mean()


def ignore_the_group(coefs, group):
    return coefs.any(axis=1).mean()


def require_exactly_one_member(coefs, group):
    return np.mean(np.count_nonzero(coefs[:, group], axis=1) == 1)


def use_most_frequent_member(coefs, group):
    return (coefs[:, group] != 0).mean(axis=0).max()


def assume_independent_members(coefs, group):
    return 1 - (coefs[:, group] == 0).mean(axis=0).prod()


def omit_empty_runs(coefs, group):
    return coefs[coefs.any(axis=1)][:, group].any(axis=1).mean()


def compare_row_maximum_with_zero(coefs, group):
    return np.mean(coefs[:, group].max(axis=1) != 0)


def deduplicate_rows(coefs, group):
    return np.unique(coefs, axis=0)[:, group].any(axis=1).mean()


def assume_more_runs_than_predictors(coefs, group):
    return coefs[:, group].any(axis=1).sum() / max(coefs.shape)


RIGHT = {
    "write-selection-frequency": [
        count_with_loops,
        count_with_counter,
        count_with_numpy,
        count_with_pandas,
    ],
    "write-group-frequency": [
        count_group_with_loops,
        count_group_by_complement,
        count_group_with_pandas,
        count_group_with_scipy,
        count_group_with_tolerance,
    ],
}
WRONG = {
    "write-selection-frequency": [
        match_substrings,
        split_names_at_spaces,
        deduplicate_runs,
        assume_sorted_predictors,
        round_frequencies,
        divide_by_largest_count,
        return_empty_dict_without_selections,
        ignore_runs_after_last_selection,
    ],
    "write-group-frequency": [
        ignore_small_coefficients,
        assume_adjacent_columns,
        assume_sorted_group,
        use_first_three_members,
        ignore_the_group,
        require_exactly_one_member,
        use_most_frequent_member,
        assume_independent_members,
        omit_empty_runs,
        compare_row_maximum_with_zero,
        deduplicate_rows,
        assume_more_runs_than_predictors,
    ],
}
