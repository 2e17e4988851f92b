"""Right and wrong answers to lesson 13's function exercises."""

import math
from collections import Counter

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors


def interpolate_by_distance(events, i, rank, step, distances):
    others = [index for index in np.argsort(distances, kind="stable") if index != i]
    return (1 - step) * events[i] + step * events[others[rank - 1]]


def compute_distances(events, i, metric="euclidean", **options):
    return cdist(events[[i]], events, metric, **options)[0]


def interpolate_in_loop(events, i, rank, step):
    others = events.tolist()
    start = others.pop(i)
    others.sort(key=lambda row: math.dist(row, start))
    return [a + step * (b - a) for a, b in zip(start, others[rank - 1], strict=True)]


def interpolate_by_squared_distance(events, i, rank, step):
    distances = compute_distances(events, i, "sqeuclidean")
    return interpolate_by_distance(events, i, rank, step, distances)


def interpolate_with_nearest_neighbors(events, i, rank, step):
    indices = NearestNeighbors(n_neighbors=rank).fit(events).kneighbors(return_distance=False)
    return np.average(events[[i, indices[i, -1]]], axis=0, weights=[1 - step, step])


def interpolate_by_chebyshev_distance(events, i, rank, step):
    return interpolate_by_distance(events, i, rank, step, compute_distances(events, i, "chebyshev"))


def interpolate_by_cubic_distance(events, i, rank, step):
    distances = compute_distances(events, i, "minkowski", p=3)
    return interpolate_by_distance(events, i, rank, step, distances)


def interpolate_by_cosine_distance(events, i, rank, step):
    return interpolate_by_distance(events, i, rank, step, compute_distances(events, i, "cosine"))


def interpolate_after_rescaling(events, i, rank, step):
    distances = compute_distances(events / events.std(axis=0), i)
    return interpolate_by_distance(events, i, rank, step, distances)


def interpolate_by_two_predictors(events, i, rank, step):
    return interpolate_by_distance(events, i, rank, step, compute_distances(events[:, :2], i))


def interpolate_by_rounded_distance(events, i, rank, step):
    return interpolate_by_distance(events, i, rank, step, compute_distances(events, i).round(3))


def interpolate_among_five_neighbors(events, i, rank, step):
    return interpolate_in_loop(events, i, min(rank, 5), step)


def interpolate_with_step_as_length(events, i, rank, step):
    direction = interpolate_in_loop(events, i, rank, 1) - events[i]
    return events[i] + step * direction / np.linalg.norm(direction)


def interpolate_with_index_from_before_deletion(events, i, rank, step):
    distances = np.delete(compute_distances(events, i), i)
    return events[i] + step * (events[np.argsort(distances)[rank - 1]] - events[i])


def interpolate_among_rows_that_differ_in_every_predictor(events, i, rank, step):
    distances = np.where((events != events[i]).all(axis=1), compute_distances(events, i), np.inf)
    return interpolate_by_distance(events, i, rank, step, distances)


def interpolate_with_longer_axis_as_rows(events, i, rank, step):
    rows = events if events.shape[0] >= events.shape[1] else events.T
    return interpolate_in_loop(rows, i, rank, step)


def count_leaks_in_loop(source, folds):
    rows = list(zip(source.tolist(), folds.tolist(), strict=True))
    return sum(any(s == other_s and k != other_k for other_s, other_k in rows) for s, k in rows)


def count_leaks_by_group(source, folds):
    return (pd.Series(folds).groupby(source).transform("nunique") > 1).sum()


def count_leaks_by_complement(source, folds):
    source_counts, pair_counts = Counter(source), Counter(zip(source, folds, strict=True))
    return len(source) - sum(n for (s, _), n in pair_counts.items() if n == source_counts[s])


def count_leaks_in_folds(source, folds, labels):
    return sum(np.isin(source[folds == k], source[folds != k]).sum() for k in labels)


def count_leaks_for_labels_from_one(source, folds):
    return count_leaks_in_folds(source, folds, range(1, folds.max() + 1))


def count_leaks_for_consecutive_labels(source, folds):
    return count_leaks_in_folds(source, folds, folds.min() + np.arange(len(set(folds))))


def count_leaks_in_five_folds(source, folds):
    return count_leaks_in_folds(source, folds, np.unique(folds)[:5])


def count_leaks_for_sources_below_row_count(source, folds):
    return sum(np.sum(source == s) for s in range(len(source)) if len(set(folds[source == s])) > 1)


def count_leaks_for_nonzero_sources(source, folds):
    return count_leaks_in_loop(source[source > 0], folds[source > 0])


def count_leaked_training_rows(source, folds):
    return sum(np.isin(source[folds != k], source[folds == k]).sum() for k in np.unique(folds))


def count_leaking_pairs(source, folds):
    return np.sum((source[:, None] == source) & (folds[:, None] != folds))


def count_copies_outside_fold_of_original(source, folds):
    return np.sum(folds != pd.Series(folds).groupby(source).transform("first"))


def count_leaks_by_first_and_last_copy(source, folds):
    by_source = pd.Series(folds).groupby(source)
    return np.sum(by_source.transform("first") != by_source.transform("last"))


RIGHT = {
    "write-a-smote-row": [
        interpolate_in_loop,
        interpolate_by_squared_distance,
        interpolate_with_nearest_neighbors,
    ],
    "write-a-leak-count": [count_leaks_in_loop, count_leaks_by_group, count_leaks_by_complement],
}
WRONG = {
    "write-a-smote-row": [
        interpolate_by_chebyshev_distance,
        interpolate_by_cubic_distance,
        interpolate_by_cosine_distance,
        interpolate_after_rescaling,
        interpolate_by_two_predictors,
        interpolate_by_rounded_distance,
        interpolate_among_five_neighbors,
        interpolate_with_step_as_length,
        interpolate_with_index_from_before_deletion,
        interpolate_among_rows_that_differ_in_every_predictor,
        interpolate_with_longer_axis_as_rows,
    ],
    "write-a-leak-count": [
        count_leaks_for_labels_from_one,
        count_leaks_for_consecutive_labels,
        count_leaks_in_five_folds,
        count_leaks_for_sources_below_row_count,
        count_leaks_for_nonzero_sources,
        count_leaked_training_rows,
        count_leaking_pairs,
        count_copies_outside_fold_of_original,
        count_leaks_by_first_and_last_copy,
    ],
}
