"""Every number that the two source texts print, with its location and a function to recompute it.

Text 1 is "Why Rare Outcomes Need Special Attention"; text 2 is "Class Imbalance in rtemis".
Numbers that a text only gives as an example's input appear here as arguments.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

import rarelearn as rl


class SourceNumber(NamedTuple):
    location: str
    lesson: int
    text: str
    compute: object
    correction: str | None = None  # the correct value, if `text` is a misprint


def compute_loss_shares(events, p_event, non_events, p_other):
    y = np.repeat([1, 0], [events, non_events])
    return rl.loss_shares(y, np.where(y, p_event, p_other))


def make_ward_loss_getter(row, column):
    return lambda: compute_loss_shares(2, 0.20, 98, 0.0163265).loc[row, column]


def make_fold_loss_getter(row, column, p_event=0.10):
    return lambda: compute_loss_shares(1, p_event, 19, 0.05).loc[row, column]


def make_frequency_getter(name, runs):
    return lambda: rl.selection_frequency(runs)[name]


def count_fold_events(events):
    """Return `fold_counts` for folds of 10 rows that hold these numbers of events."""
    y = [row < n for n in events for row in range(10)]
    return rl.fold_counts(y, np.repeat(range(len(events)), 10))["events"]


run_study = cache(lambda: rl.heart_failure_study())


def load_outcomes():
    return rl.datasets.heart_failure(horizon=30)[1]


def count_outer_folds():
    return rl.fold_counts(load_outcomes(), rl.datasets.heart_failure_folds()["outer"])


def get_predictions(model):
    if model != "corrected":
        return run_study().query("model == @model")
    weighted, counts = get_predictions("GLM, ifw"), count_outer_folds()
    ratio = (counts["train_size"] - counts["train_events"]) / counts["train_events"]
    return weighted.assign(prob=rl.prior_correct(weighted["prob"], weighted["fold"].map(ratio)))


def make_score_getter(model, column, pooled=False):
    return lambda: rl.summarize(get_predictions(model), pooled=pooled)[column].item()


def make_rate_getter(model, threshold, rate):
    return lambda: rl.at_threshold(
        get_predictions(model)["observed"], get_predictions(model)["prob"], threshold
    )[rate]


FIVE_RUNS = [["A", "C"], ["A", "B"], ["A"], ["A", "B"], ["B"]]
TEN_RUNS = [["D", "E"]] * 4 + [["D"]] * 3 + [[]] * 3
FEW_EVENTS, EMPTY_FOLD = "1, few events", "1, empty fold"
ONE_EVENT, SELECTION = "1, one event", "1, selection"
COLUMNS = ["auc", "brier", "mean_prob", "sd_prob", "sensitivity"]
SIX_MODELS = {
    "GLM": ["0.6988", "0.09838", "0.1180", "0.135694", "0.1333"],
    "GLM, ifw": ["0.6808", "0.19984", "0.3904", "0.241385", "0.5083"],
    "GLMNET": ["0.5777", "0.10455", "0.1188", "0.003273", "0.0000"],
    "GLMNET, ifw": ["0.6973", "0.23725", "0.4880", "0.035894", "0.6667"],
    "LightGBM": ["0.7041", "0.09960", "0.1178", "0.061187", "0.0000"],
    "LightGBM, ifw": ["0.6585", "0.15527", "0.2891", "0.224927", "0.4000"],
}

# fmt: off
SOURCE_NUMBERS = [SourceNumber(*row) for row in [
    (FEW_EVENTS, 1, "1.6094379", make_ward_loss_getter("event", "mean")),
    (FEW_EVENTS, 1, "3.2188758", make_ward_loss_getter("event", "total")),
    (FEW_EVENTS, 1, "0.9836735", lambda: np.exp(-rl.log_loss([0], [0.0163265]))),
    (FEW_EVENTS, 1, "0.01646125", make_ward_loss_getter("non-event", "mean")),
    (FEW_EVENTS, 1, "1.6132021", make_ward_loss_getter("non-event", "total")),
    (FEW_EVENTS, 1, "4.8320779", make_ward_loss_getter("all", "total")),
    (FEW_EVENTS, 1, "0.048320779", make_ward_loss_getter("all", "mean")),
    (FEW_EVENTS, 1, "0.0483", make_ward_loss_getter("all", "mean")),
    (FEW_EVENTS, 1, "2%", lambda: make_ward_loss_getter("event", "count")() / make_ward_loss_getter("all", "count")()),
    (FEW_EVENTS, 1, "3.2189", make_ward_loss_getter("event", "total")),
    (FEW_EVENTS, 1, "4.8321", make_ward_loss_getter("all", "total")),
    (FEW_EVENTS, 1, "66.6%", make_ward_loss_getter("event", "share")),
    (FEW_EVENTS, 1, "0.0165", make_ward_loss_getter("non-event", "mean")),
    (EMPTY_FOLD, 3, "33", lambda: rl.fold_counts([0] * 200, rl.time_folds(range(200), 6))["size"].median()),
    (EMPTY_FOLD, 3, "0.05", lambda: rl.expected_events(200, 10, 1)),
    (EMPTY_FOLD, 3, "1.65", lambda: rl.expected_events(200, 10, 33)),
    (EMPTY_FOLD, 3, "0.95", lambda: rl.empty_fold_probability(200, 10, 1, "binomial")),
    (EMPTY_FOLD, 3, "0.1840269", lambda: rl.empty_fold_probability(200, 10, 33, "binomial"), "0.1840259"),
    (EMPTY_FOLD, 3, "0.1840", lambda: rl.empty_fold_probability(200, 10, 33, "binomial")),
    (ONE_EVENT, 2, "2.3025851", make_fold_loss_getter("event", "total")),
    (ONE_EVENT, 2, "0.0512933", make_fold_loss_getter("non-event", "mean")),
    (ONE_EVENT, 2, "0.9745727", make_fold_loss_getter("non-event", "total"), "0.9745726"),
    (ONE_EVENT, 2, "3.2771578", make_fold_loss_getter("all", "total"), "3.2771577"),
    (ONE_EVENT, 2, "0.1638579", make_fold_loss_getter("all", "mean")),
    (ONE_EVENT, 2, "0.1639", make_fold_loss_getter("all", "mean")),
    (ONE_EVENT, 2, "2.9957323", make_fold_loss_getter("event", "total", 0.05)),
    (ONE_EVENT, 2, "3.9703050", make_fold_loss_getter("all", "total", 0.05), "3.9703049"),
    (ONE_EVENT, 2, "0.1985153", make_fold_loss_getter("all", "mean", 0.05), "0.1985152"),
    (ONE_EVENT, 2, "0.1985", make_fold_loss_getter("all", "mean", 0.05)),
    (SELECTION, 6, "0.80", make_frequency_getter("A", FIVE_RUNS)),
    (SELECTION, 6, "80%", make_frequency_getter("A", FIVE_RUNS)),
    (SELECTION, 6, "0.60", make_frequency_getter("B", FIVE_RUNS)),
    (SELECTION, 6, "60%", make_frequency_getter("B", FIVE_RUNS)),
    (SELECTION, 6, "0.20", make_frequency_getter("C", FIVE_RUNS)),
    (SELECTION, 6, "20%", make_frequency_getter("C", FIVE_RUNS)),
    (SELECTION, 6, "0", lambda: count_fold_events([2, 1, 2, 0, 1]).min()),
    (SELECTION, 6, "2", lambda: count_fold_events([2, 1, 2, 0, 1]).max()),
    ("1, problem 1", 3, "1.20", lambda: rl.expected_events(150, 6, 30)),
    ("1, problem 1", 3, "0.96", lambda: rl.empty_fold_probability(150, 6, 1, "binomial")),
    ("1, problem 1", 3, "0.2939", lambda: rl.empty_fold_probability(150, 6, 30, "binomial")),
    ("1, problem 2", 1, "0.96", lambda: np.exp(-rl.log_loss([0], [0.04]))),
    ("1, problem 2", 1, "0.1754", lambda: compute_loss_shares(2, 0.25, 18, 0.04).loc["all", "mean"]),
    ("1, problem 3", 3, "8", lambda: count_fold_events([0, 1, 4, 3]).sum()),
    ("1, problem 3", 3, "2", lambda: count_fold_events([0, 1, 4, 3]).mean()),
    ("1, problem 3", 3, "0", lambda: count_fold_events([0, 1, 4, 3]).min()),
    ("1, problem 3", 3, "4", lambda: count_fold_events([0, 1, 4, 3]).max()),
    ("1, problem 4", 6, "70%", make_frequency_getter("D", TEN_RUNS)),
    ("1, problem 4", 6, "40%", make_frequency_getter("E", TEN_RUNS)),
    ("2, opening", 7, "259", lambda: (load_outcomes() == 0).sum()),
    ("2, opening", 7, "35", lambda: load_outcomes().sum()),
    ("2, opening", 7, "294", lambda: len(load_outcomes())),
    ("2, opening", 7, "11.9%", lambda: load_outcomes().mean()),
    ("2, opening", 7, "32", lambda: count_outer_folds()["train_events"].max()),
    ("2, opening", 7, "0.5805", lambda: rl.class_imbalance(load_outcomes())),
    *[(f"2, 41.1 table, {model}, {column}", 7, text, make_score_getter(model, column))
      for model, row in SIX_MODELS.items() for column, text in zip(COLUMNS, row, strict=True)],
    ("2, 41.1 first pattern", 7, "0.118", make_score_getter("GLM", "mean_prob")),
    ("2, 41.1 first pattern", 7, "0.119", lambda: load_outcomes().mean()),
    ("2, 41.1 first pattern", 7, "0.098", make_score_getter("GLM", "brier")),
    ("2, 41.1 first pattern", 7, "0.105", lambda: rl.brier(load_outcomes(), [load_outcomes().mean()] * 294)),
    ("2, 41.1 first pattern", 7, "0.133", make_score_getter("GLM", "sensitivity")),
    ("2, 41.1 second pattern", 7, "0.390", make_score_getter("GLM, ifw", "mean_prob")),
    ("2, 41.1 second pattern", 7, "3.3", lambda: make_score_getter("GLM, ifw", "mean_prob")() / load_outcomes().mean()),
    ("2, 41.1 second pattern", 7, "0.200", make_score_getter("GLM, ifw", "brier")),
    ("2, 41.1 third pattern", 7, "0.0033", make_score_getter("GLMNET", "sd_prob")),
    ("2, 41.1 third pattern", 7, "0.578", make_score_getter("GLMNET", "auc")),
    ("2, 41.1 third pattern", 7, "31", lambda: count_outer_folds()["train_events"].min()),
    ("2, 41.1 third pattern", 7, "0.697", make_score_getter("GLMNET, ifw", "auc")),
    ("2, 41.1 third pattern", 7, "0.488", make_score_getter("GLMNET, ifw", "mean_prob")),
    ("2, 41.3", 9, "0.39035", make_score_getter("GLM, ifw", "mean_prob")),
    ("2, 41.3", 9, "0.11823", make_score_getter("corrected", "mean_prob")),
    ("2, 41.3", 9, "0.19993", make_score_getter("GLM, ifw", "brier", pooled=True)),
    ("2, 41.3", 9, "0.09876", make_score_getter("corrected", "brier", pooled=True)),
    ("2, 41.3", 9, "0.09856", make_score_getter("GLM", "brier", pooled=True)),
    ("2, 41.4", 10, "0.1", lambda: rl.cost_threshold(miss=9, false_alarm=1)),
    ("2, 41.4", 10, "0.6571", make_rate_getter("GLM", 0.1, "sensitivity")),
    ("2, 41.4", 10, "0.6332", make_rate_getter("GLM", 0.1, "specificity")),
    ("2, 41.4", 10, "0.1949", make_rate_getter("GLM", 0.1, "ppv")),
    ("2, 41.4", 10, "0.5143", make_rate_getter("GLM, ifw", 0.5, "sensitivity")),
    ("2, 41.4", 10, "0.7066", make_rate_getter("GLM, ifw", 0.5, "specificity")),
    ("2, 41.4", 10, "0.1915", make_rate_getter("GLM, ifw", 0.5, "ppv")),
]]
# fmt: on
