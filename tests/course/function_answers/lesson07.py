"""Correct and incorrect answers to lesson 7's function exercises."""

import numpy as np
import pandas as pd
from sklearn.utils.class_weight import compute_sample_weight

import rarelearn as rl


def build_outcomes_with_loops(time, died, horizon):
    outcomes = []
    for days, is_dead in zip(time, died, strict=True):
        if days > horizon:
            outcomes.append(0)
        elif is_dead:
            outcomes.append(1)
    return outcomes


def build_outcomes_with_pandas(time, died, horizon):
    patients = pd.DataFrame({"time": time, "died": died})
    known = patients[(patients["died"] == 1) | (patients["time"] > horizon)]
    return (known["died"] * (known["time"] <= horizon)).astype(int)


def build_outcomes_with_nan(time, died, horizon):
    outcomes = np.select([time > horizon, died == 1], [0, 1], np.nan)
    return outcomes[~np.isnan(outcomes)]


def build_boolean_outcomes(time, died, horizon):
    return np.delete(time, np.flatnonzero((time <= horizon) & (died == 0))) <= horizon


def sort_by_time(time, died, horizon):
    order = time.argsort()
    return build_outcomes_with_loops(time[order], died[order], horizon)


def drop_every_survivor(time, died, horizon):
    return (time[died == 1] <= horizon).astype(int)


def count_unknown_outcomes_as_events(time, died, horizon):
    return (time <= horizon).astype(int)


def hard_code_the_horizon(time, died, horizon):
    return build_outcomes_with_loops(time, died, 30)


def clip_horizon_below_last_time(time, died, horizon):
    return build_outcomes_with_loops(time, died, min(horizon, time.max() - 1))


def drop_time_zero(time, died, horizon):
    return build_outcomes_with_loops(time[time > 0], died[time > 0], horizon)


def index_patients_by_time(time, died, horizon):
    died_by_time = dict(zip(time, died, strict=True))
    return build_outcomes_with_loops(died_by_time.keys(), died_by_time.values(), horizon)


def exclude_deaths_on_the_horizon(time, died, horizon):
    return (time < horizon)[(died == 1) | (time > horizon)].astype(int)


def squeeze_the_outcomes(time, died, horizon):
    return np.squeeze(build_outcomes_with_loops(time, died, horizon))


def compute_weights_with_loops(y, folds, held_out):
    outcomes = [outcome for outcome, fold in zip(y, folds, strict=True) if fold != held_out]
    return [outcomes.count(0) / outcomes.count(1) if outcome else 1 for outcome in outcomes]


def compute_weights_from_prevalence(y, folds, held_out):
    train = y[folds != held_out]
    return (1 / train.mean() - 1) ** train


def compute_weights_with_sklearn(y, folds, held_out):
    train = y[folds != held_out]
    weights = compute_sample_weight("balanced", train)
    return weights / weights[train == 0][0]


def compute_weights_with_pandas(y, folds, held_out):
    train = pd.Series(y)[folds != held_out]
    counts = train.value_counts()
    return train.map(counts[0] / counts)


def compute_weights_with_rarelearn(y, folds, held_out):
    return rl.ifw_weights(y[folds != held_out])


def train_on_earlier_folds(y, folds, held_out):
    return compute_weights_with_loops(y[folds < held_out], folds[folds < held_out], held_out)


def hold_out_the_last_fold(y, folds, held_out):
    return compute_weights_with_loops(y, folds, folds.max())


def sort_by_fold(y, folds, held_out):
    order = folds.argsort(kind="stable")
    return compute_weights_with_loops(y[order], folds[order], held_out)


def truncate_to_integer_dtype(y, folds, held_out):
    train = y[folds != held_out]
    weights = np.ones_like(train)
    weights[train == 1] = (train == 0).sum() / train.sum()
    return weights


def round_weights(y, folds, held_out):
    return np.round(compute_weights_with_loops(y, folds, held_out), 3)


def clip_weights(y, folds, held_out):
    return np.minimum(compute_weights_with_loops(y, folds, held_out), 10)


def assume_equal_fold_sizes(y, folds, held_out):
    train = y[folds != held_out]
    row_count = len(y) - np.ceil(len(y) / len(set(folds)))
    return np.where(train, row_count / train.sum() - 1, 1)


def count_non_events_on_all_rows(y, folds, held_out):
    train = y[folds != held_out]
    return np.where(train, (y == 0).sum() / train.sum(), 1)


def return_weights_for_all_rows(y, folds, held_out):
    train = y[folds != held_out]
    return np.where(y, (train == 0).sum() / train.sum(), 1)


RIGHT = {
    "write-horizon-outcome": [
        build_outcomes_with_loops,
        build_outcomes_with_pandas,
        build_outcomes_with_nan,
        build_boolean_outcomes,
    ],
    "write-fold-weights": [
        compute_weights_with_loops,
        compute_weights_from_prevalence,
        compute_weights_with_sklearn,
        compute_weights_with_pandas,
        compute_weights_with_rarelearn,
    ],
}
WRONG = {
    "write-horizon-outcome": [
        sort_by_time,
        drop_every_survivor,
        count_unknown_outcomes_as_events,
        hard_code_the_horizon,
        clip_horizon_below_last_time,
        drop_time_zero,
        index_patients_by_time,
        exclude_deaths_on_the_horizon,
        squeeze_the_outcomes,
    ],
    "write-fold-weights": [
        train_on_earlier_folds,
        hold_out_the_last_fold,
        sort_by_fold,
        truncate_to_integer_dtype,
        round_weights,
        clip_weights,
        assume_equal_fold_sizes,
        count_non_events_on_all_rows,
        return_weights_for_all_rows,
    ],
}
