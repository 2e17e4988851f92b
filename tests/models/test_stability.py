"""Selection frequencies, and the resampling that produces them."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from joblib import parallel_config
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import rarelearn as rl
from rarelearn.models._resampling import clone_for_resample, draw_rows
from tests.course.independent_solutions.lesson05 import create_elastic_net
from tests.models.simulation import simulate_data

X_ARRAY, y = simulate_data(200, 4, noise=0.5)
X = pd.DataFrame(X_ARRAY, columns=["signal", "b", "c", "d"])
TUNED_LASSO = rl.PenalizedLogistic(cv=5)
FIXED_LASSO = rl.PenalizedLogistic(penalty=0.15)


def test_frequency_counts_each_run_once_including_empty_runs():
    frequencies = rl.selection_frequency([["b", "a", "a"], {"b"}, (), np.array(["c", "b"])], ["z"])
    assert list(frequencies.items()) == [("b", 0.75), ("a", 0.25), ("c", 0.25), ("z", 0)]


def test_frequency_accepts_dict_of_runs():
    assert rl.selection_frequency({"first": ["a"], "second": []}).to_dict() == {"a": 0.5}


def test_frequency_of_only_empty_runs_is_empty():
    assert rl.selection_frequency([[], []]).empty


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([], "runs is empty"),
        (["age", "sex"], "must list the names"),
        ([[True, False]], "must list the names"),
        (np.array([[0.3, 0.0]]), "must list the names"),
        (X, "column 'kept'"),
    ],
)
def test_frequency_rejects_invalid_runs(runs, message):
    with pytest.raises(ValueError, match=message):
        rl.selection_frequency(runs)


@cache
def get_six_runs(resample):
    return rl.selection_runs(TUNED_LASSO, X, y, 6, resample=resample)


@pytest.mark.parametrize(
    ("resample", "events"), [("subsample", 25), ("bootstrap", 40), ("folds", 40)]
)
def test_selection_runs_record_each_fit(resample, events):
    runs = get_six_runs(resample)
    assert list(runs) == ["kept", "n_kept", "lambda", "events", "fewest_events"]
    assert set(runs["events"]) == {events}
    assert runs["fewest_events"].between(1, events / 5).all()
    assert runs["lambda"].nunique() > 1


@pytest.mark.parametrize("resample", ["subsample", "bootstrap", "folds"])
def test_selection_stability_summarizes_selection_runs(resample):
    runs = get_six_runs(resample)
    table = rl.selection_stability(TUNED_LASSO, X, y, 6, resample=resample)
    assert table["frequency"].is_monotonic_decreasing
    assert table["frequency"].iloc[0] == 1
    expected = {name: sum(name in kept for kept in runs["kept"]) / 6 for name in X}
    assert table["frequency"].to_dict() == expected


def test_runs_depend_on_seed_and_not_n_jobs():
    runs = rl.selection_runs(TUNED_LASSO, X, y, 4)
    with parallel_config(backend="loky"):
        pd.testing.assert_frame_equal(rl.selection_runs(TUNED_LASSO, X, y, 4, n_jobs=2), runs)
    assert not rl.selection_runs(TUNED_LASSO, X, y, 4, seed=1).equals(runs)


@pytest.mark.parametrize(
    "cv", [5, StratifiedKFold(5), np.arange(200) % 5, list(StratifiedKFold(5).split(X, y))]
)
def test_bootstrap_tuning_folds_keep_duplicates_together(cv):
    rows = draw_rows(y == 1, "bootstrap", 0.632, np.random.RandomState(0))
    assert len(set(rows)) < len(rows) == 200
    folds = clone_for_resample(rl.PenalizedLogistic(cv=cv), rows, 200, "bootstrap", seed=0).cv
    if isinstance(folds, np.ndarray):
        held_out = [rows[folds == k] for k in range(5)]
    else:
        held_out = [rows[test] for _, test in folds.split(X_ARRAY[rows], y[rows])]
    assert len(held_out) == 5
    assert sum(len(set(fold)) for fold in held_out) == len(set(rows))


@pytest.mark.parametrize("resample", ["subsample", "bootstrap"])
def test_noise_predictors_are_rarely_selected(resample):
    noise = simulate_data(200, 30, seed=1)[0]
    model = rl.PenalizedLogistic(cv=5)
    assert rl.selection_runs(model, noise, y, 10, resample=resample)["n_kept"].mean() < 3


@pytest.mark.parametrize(
    "model",
    [
        FIXED_LASSO,
        rl.Weighted(make_pipeline(StandardScaler(), TUNED_LASSO)),
        make_pipeline(StandardScaler(), "passthrough", rl.Weighted(TUNED_LASSO)),
        make_pipeline(FunctionTransformer(np.tanh), TUNED_LASSO),
        make_pipeline(SelectKBest(k=1), LogisticRegression()),
        make_sampling_pipeline(RandomOverSampler(), FIXED_LASSO),
        create_elastic_net(alpha=12.5, mixing=1, tol=1e-4),
        GridSearchCV(FIXED_LASSO, {"penalty": [0.1, 0.15]}, scoring="neg_log_loss"),
        rl.PenalizedLogistic(cv=np.arange(200) % 4),
    ],
)
def test_stability_accepts_wrapped_linear_models(model):
    frequencies = rl.selection_stability(model, X, y, repeats=3)["frequency"]
    assert sorted(frequencies.index) == sorted(X)
    assert frequencies["signal"] == 1
    assert frequencies.min() < 1


def test_predictor_names_come_from_encoder_output():
    table = X[["b"]].assign(site=np.where(X["signal"] > 0.5, "north", "south"))
    encoder = make_column_transformer(
        (OneHotEncoder(drop="first"), ["site"]),
        remainder="passthrough",
        verbose_feature_names_out=False,
    )
    frequencies = rl.selection_stability(make_pipeline(encoder, FIXED_LASSO), table, y, repeats=3)
    assert frequencies["frequency"].to_dict() == {"site_south": 1, "b": 0}


def test_stability_accepts_arrays_and_text_labels():
    labels = np.where(y, "Died", "Survived")
    model = rl.PenalizedLogistic(penalty=0.15, event="Died")
    frequencies = rl.selection_stability(model, X_ARRAY, labels, repeats=3, event="Died")
    assert frequencies["frequency"].to_dict() == {"x0": 1, "x1": 0, "x2": 0, "x3": 0}


def test_warnings_from_runs_are_merged_into_one():
    with pytest.warns(rl.RareEventWarning, match="4 of 4 runs.*must be empty") as caught:
        runs = rl.selection_runs(TUNED_LASSO, X, np.arange(200) < 6, 4)
    assert len(caught) == 1
    assert set(runs["fewest_events"]) == {0}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"resample": "jackknife"}, "resample must be"),
        ({"repeats": 0}, "repeats must be a whole number"),
        ({"fraction": 1}, "fraction must be below 1"),
        ({"y": y[:50]}, "lengths differ"),
        ({"y": np.arange(200) == 0}, "at least 2 events"),
        ({"model": FIXED_LASSO, "resample": "folds"}, "has no tuning folds"),
        ({"model": DecisionTreeClassifier()}, "has no coef_"),
        ({"model": rl.PenalizedLogistic(cv=[1, 2, 1])}, "fold labels for 3 rows"),
        (
            {
                "model": make_sampling_pipeline(RandomOverSampler(), TUNED_LASSO),
                "resample": "bootstrap",
            },
            "changes the rows",
        ),
    ],
)
def test_invalid_arguments_raise(overrides, message):
    with pytest.raises((TypeError, ValueError), match=message):
        rl.selection_stability(**{"model": TUNED_LASSO, "X": X, "y": y, "repeats": 2} | overrides)
