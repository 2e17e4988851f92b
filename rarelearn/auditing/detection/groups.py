"""Detect groups of related rows from their values. Column names are not used.

Related rows can change a score or its interval only if they tend to share their outcome, so that
is what is tested. The cut-offs are this project's own.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..._inputs import BoolArray, IndexArray
from ..._progress import track_progress
from ..modeling.boosting import predict_boosted_risks
from ..modeling.crossval import TrainingData
from ..modeling.folds import assign_stratified_folds, choose_fold_plans
from ..notes import Note
from .candidates import MAX_GROUP_FRACTION, MIN_STRONG_CORRELATION, Candidate, list_candidates
from .intraclass import Clustering, compute_residual_ranks, fit_monotonic_risks, measure_clustering
from .leakage import detect_leakage

_MIN_LIKELIHOOD_RATIO = 10  # for each candidate that is tested
_MIN_DESIGN_EFFECT = 1.05
_MIN_SIZABLE_CORRELATION = 0.2
_MIN_VALUES_PER_BIN, _MAX_BINS = 10, 40  # for the trend in a number
_MAX_CHECKS = 3  # of possible ids, and of ambiguous columns: each costs a cross-validation


class Grouping(NamedTuple):
    """Each row's group, or None if all rows are independent.

    `ambiguous` has the groups that each column would give, if it could be an id or a category.
    """

    groups: IndexArray | None
    ambiguous: dict[str, IndexArray]
    notes: list[Note]


def detect_groups(
    X: pd.DataFrame,
    columns: pd.DataFrame,
    y: BoolArray,
    user_groups: IndexArray | None,
    seed: int,
) -> Grouping:
    """Return the groups that duplicate rows of `X` and the values of `columns` indicate.

    `user_groups` is returned unchanged if it is given, with a warning for each conflict.
    """
    groups = np.arange(len(y)) if user_groups is None else user_groups
    ranks = compute_residual_ranks(X, y)
    candidates = list_candidates(X, columns, ranks)
    min_log_ratio = np.log(_MIN_LIKELIHOOD_RATIO * max(len(candidates), 1))

    def is_clustered(candidate: Candidate, clustering: Clustering) -> bool:
        if clustering.design_effect < _MIN_DESIGN_EFFECT:
            return False
        if candidate.has_similar_rows and clustering.correlation >= _MIN_SIZABLE_CORRELATION:
            return clustering.log_ratio > 0
        return bool(clustering.log_ratio > min_log_ratio)

    clusterings = {
        candidate.name: _measure_outcome_clustering(candidate, y, groups)
        for candidate in track_progress(candidates, "Related rows")
    }
    clustered = [each for each in candidates if is_clustered(each, clusterings[each.name])]
    if not clustered:
        return Grouping(user_groups, {}, [])

    leaks = detect_leakage(X, y, assign_stratified_folds(y, user_groups, seed), set()).leaks
    ambiguous: dict[str, IndexArray] = {}
    notes = []
    remaining_checks = _MAX_CHECKS
    for candidate in sorted(clustered, key=lambda each: -round(clusterings[each.name].log_ratio)):
        name, codes, has_trend, _ = candidate
        clustering = _measure_outcome_clustering(candidate, y, groups)  # groups may have changed
        if not is_clustered(candidate, clustering):
            continue
        merged = _merge_groups(groups, codes)
        new_groups = _convert_codes_to_groups(codes) if merged is None else merged
        if remaining_checks and _is_probable_id(candidate, clustering, ranks):
            remaining_checks -= 1
            predictors = X.drop(columns=leaks if has_trend else [*leaks, name], errors="ignore")
            data = TrainingData(predictors, y, new_groups, [], seed, [])
            if is_clustered(candidate, _measure_residual_clustering(candidate, data, groups)):
                is_applied = user_groups is None and merged is not None
                groups = new_groups if is_applied else groups
                notes.append(_describe_groups(name, is_applied, user_groups is not None))
                continue
        if name is not None and name not in leaks and len(ambiguous) < _MAX_CHECKS:
            ambiguous[name] = new_groups
    is_grouped = user_groups is not None or groups.max() + 1 < len(y)
    return Grouping(groups if is_grouped else None, ambiguous, notes)


def _select_distinct_rows(codes: IndexArray, groups: IndexArray) -> IndexArray:
    """Return one row for each code in each group, which removes the effect of the `groups`."""
    rows = np.unique(codes * len(codes) + groups, return_index=True)[1]
    return rows[codes[rows] >= 0]


def _measure_outcome_clustering(
    candidate: Candidate, y: BoolArray, groups: IndexArray
) -> Clustering:
    """Measure clustering beyond the prevalence, or beyond a monotonic or a slow trend."""
    rows = _select_distinct_rows(candidate.codes, groups)
    codes, y = candidate.codes[rows], y[rows]
    if not candidate.has_trend:
        return measure_clustering(codes, y, np.full(len(y), y.mean()))
    bins = codes // max(_MIN_VALUES_PER_BIN, int(codes.max()) // _MAX_BINS)
    trends = [fit_monotonic_risks(codes, y), np.bincount(bins, y)[bins] / np.bincount(bins)[bins]]
    clusterings = [measure_clustering(codes, y, risks) for risks in trends]
    return min(clusterings, key=lambda clustering: clustering.log_ratio)


def _measure_residual_clustering(
    candidate: Candidate, data: TrainingData, groups: IndexArray
) -> Clustering:
    """Measure clustering beyond what boosting predicts when each value is new to it."""
    plan = choose_fold_plans(data.y, data.groups, None, data.seed)[0]
    if plan.refusal is not None or data.X.empty:
        return _measure_outcome_clustering(candidate, data.y, groups)
    rows = _select_distinct_rows(candidate.codes, groups)
    risks = fit_monotonic_risks(predict_boosted_risks(data, plan)[rows], data.y[rows])
    return measure_clustering(candidate.codes[rows], data.y[rows], risks)


def _is_probable_id(candidate: Candidate, clustering: Clustering, ranks: pd.DataFrame) -> bool:
    """Return whether two of three signs distinguish `candidate` from a category."""
    signs = [
        candidate.has_small_groups,
        clustering.correlation >= MIN_STRONG_CORRELATION,
        candidate.has_correlated_column(ranks),
    ]
    return sum(signs) >= 2


def _convert_codes_to_groups(codes: IndexArray) -> IndexArray:
    """Return a group for each code, and one for each row that has none."""
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _merge_groups(groups: IndexArray, codes: IndexArray) -> IndexArray | None:
    """Return `groups` with those that share a code merged, or None if the two are crossed.

    Crossed groupings, such as patients and days, would connect most rows into one group.
    """
    n = len(groups)
    graph = coo_array((np.ones(n), (groups, n + _convert_codes_to_groups(codes))), (2 * n, 2 * n))
    merged = pd.factorize(connected_components(graph, directed=False)[1][groups])[0]
    return merged if np.bincount(merged).max() <= MAX_GROUP_FRACTION * n else None


def _describe_groups(name: str | None, is_applied: bool, has_user_groups: bool) -> Note:
    subject = (
        "Rows with identical predictors" if name is None else f"Rows that share a value of {name!r}"
    )
    if is_applied:
        return Note(
            warning=f"{subject} tend to share their outcome, so they were treated as one group. If "
            "you know which rows belong together, say so with groups=."
        )
    return Note(
        warning=f"{subject} lie in more than one of {'your' if has_user_groups else 'the'} groups, "
        "and so may be split between folds. If they are the same case, the scores are too good."
    )
