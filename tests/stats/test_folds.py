import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rarelearn as rl
from rarelearn.stats.folds import check_trainable_folds

seeds = st.integers(0, 10**6)


@given(st.integers(2, 8), st.integers(0, 20), st.integers(0, 100), seeds)
def test_stratified_fold_counts_differ_by_at_most_one(k, extra_events, non_events, seed):
    y = np.arange(k + extra_events + non_events) < k + extra_events
    counts = rl.fold_counts(y, rl.assign_folds(y, k, seed=seed))
    assert list(counts.index) == list(range(1, k + 1))
    assert np.ptp(counts["events"]) <= 1
    assert np.ptp(counts["size"]) <= 1
    assert (counts["events"] + counts["train_events"] == y.sum()).all()


@given(st.integers(2, 5), st.lists(st.integers(0, 30), min_size=5, max_size=80), seeds)
def test_grouped_folds_keep_groups_whole_and_spread_events(k, extra, seed):
    groups = np.array([*range(k), *extra])
    y = np.arange(len(groups)) < k + 2
    folds = rl.assign_folds(y, k, seed=seed, groups=groups)
    assert pd.Series(folds).groupby(groups).nunique().max() == 1
    assert set(folds[y]) == set(range(1, k + 1))


@pytest.mark.parametrize("groups", [None, np.arange(30) // 2], ids=["rows", "groups"])
def test_seed_determines_folds(groups):
    y = pd.Series([1, 0, 0] * 10, index=range(100, 70, -1))
    first, repeated, other = (rl.assign_folds(y, seed=seed, groups=groups) for seed in (1, 1, 2))
    assert first.equals(repeated)
    assert not first.equals(other)


@pytest.mark.parametrize("groups", [None, np.arange(30) // 2], ids=["rows", "groups"])
def test_folds_keep_series_index(groups):
    y = pd.Series([1, 0, 0] * 10, index=range(100, 70, -1))
    assert rl.assign_folds(y, seed=1, groups=groups).index.equals(y.index)


def test_fewer_events_than_folds_warns():
    y = np.arange(50) < 3
    with pytest.warns(rl.RareEventWarning, match="folds 4, 5 of 5.*some folds must be empty"):
        assert rl.fold_counts(y, rl.assign_folds(y, 5))["events"].tolist() == [1, 1, 1, 0, 0]


def test_fewer_event_groups_than_folds_warns():
    groups = np.arange(60) // 3
    y = np.arange(60) < 8
    with pytest.warns(rl.RareEventWarning, match=r"folds 4, 5 of 5.*groups with events \(3\)"):
        counts = rl.fold_counts(y, rl.assign_folds(y, 5, groups=groups))
    assert counts["events"].tolist() == [3, 3, 2, 0, 0]
    assert set(counts["size"]) == {12}


@given(st.lists(st.integers(0, 15), min_size=2, max_size=60), st.integers(2, 6))
def test_time_folds_are_chronological_and_keep_ties_together(time, k):
    spans = pd.Series(time).groupby(rl.time_folds(time, k)).agg(["min", "max"])
    assert list(spans.index) == list(range(1, len(spans) + 1))
    assert len(spans) <= k
    assert (spans["min"].to_numpy()[1:] > spans["max"].to_numpy()[:-1]).all()


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_time_folds_accept_dates(zone):
    dates = pd.Series(pd.date_range("2020-01-01", periods=4, tz=zone)[::-1])
    assert rl.time_folds(dates, 2).tolist() == [2, 2, 1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rl.assign_folds([1, 0, 0], 4), "k must be .* from 2 to 3"),
        (
            lambda: rl.assign_folds([1, 1, 1], 3, groups=[1, 1, 2]),
            r"k must be at most the number of groups \(2\), not 3",
        ),
        (lambda: rl.assign_folds([1, 1, 0], 2, groups=[1, None, 2]), "groups is missing"),
        (lambda: rl.fold_counts([1, 0], [1, 1]), "one label only"),
        (lambda: rl.time_folds([1, 2], 1), "k must be .* at least 2"),
        (lambda: rl.time_folds(["1/2/20", "1/12/19"]), "pd.to_datetime"),
    ],
)
def test_invalid_arguments_raise(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_assign_folds_defaults_to_five_folds_and_seed_2026():
    y = np.arange(40) < 10
    assert rl.assign_folds(y).tolist() == rl.assign_folds(y, 5, seed=2026).tolist()


def test_time_folds_defaults_to_five_folds():
    assert rl.time_folds(range(10)).tolist() == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]


@given(seeds)
def test_large_group_is_assigned_first_so_fold_sizes_balance(seed):
    groups = np.r_[np.arange(22), [22] * 20]
    folds = rl.assign_folds(groups < 2, 2, seed=seed, groups=groups)
    assert np.bincount(folds).tolist() == [0, 21, 21]


@pytest.mark.parametrize(
    ("time", "folds"),
    [
        ([1, 2, 2, 2, 3, 4], [1, 1, 1, 1, 2, 2]),
        ([1, 2, 3, 3, 3, 4], [1, 1, 2, 2, 2, 2]),
        ([1, 2, 2, 3], [1, 2, 2, 2]),
    ],
)
def test_boundary_inside_tie_moves_to_nearer_end(time, folds):
    assert rl.time_folds(time, 2).tolist() == folds


def test_warning_suggests_stratifying_when_events_suffice():
    with pytest.warns(rl.RareEventWarning, match="Stratifying would spread"):
        for seed in range(10):
            rl.assign_folds(np.arange(30) < 3, 3, seed=seed, stratify=False)


@pytest.mark.parametrize(("k", "suffix"), [(11, "10, 11 of 11"), (12, "10, 11, … of 12")])
def test_warning_truncates_list_of_empty_folds_after_ten(k, suffix):
    with pytest.warns(rl.RareEventWarning, match=suffix):
        rl.assign_folds(np.arange(30) < 1, k)


@pytest.mark.parametrize(("minority", "missing"), [(1, "events"), (0, "non-events")])
def test_training_set_without_an_outcome_raises(minority, missing):
    y = np.where([0, 0, 1, 0, 0, 0], minority, 1 - minority)
    with pytest.raises(ValueError, match=f"for fold 2 hold no {missing},"):
        check_trainable_folds(rl.fold_counts(y, [1, 1, 2, 2, 3, 3]))


@pytest.mark.parametrize("minority", [1, 0])
def test_training_set_with_one_row_of_an_outcome_is_accepted(minority):
    y = np.where([1, 0, 1, 0, 0, 0], minority, 1 - minority)
    assert check_trainable_folds(rl.fold_counts(y, [1, 1, 2, 2, 3, 3])) is None
