"""`optimism` and `risk_stability`: against R, against manual refits, and on failing resamples."""

import warnings

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from imblearn.under_sampling import RandomUnderSampler
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, LeaveOneGroupOut
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder
from sklearn.svm import LinearSVC

import rarelearn as rl

X, y = rl.datasets.heart_failure(horizon=30)
UNPENALIZED = rl.PenalizedLogistic(penalty=0)
ROW_IDS = np.arange(len(y))[:, None]


class SpyClassifier(ClassifierMixin, BaseEstimator):
    """Records the first column (the row ids) of each training set and of each tuning split."""

    training_sets, splits = [], []

    def __init__(self, cv=5):
        self.cv = cv

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        ids = np.asarray(X)[:, 0]
        self.training_sets.append(ids)
        if hasattr(self.cv, "split"):
            self.splits.extend(
                (ids[train], ids[held_out]) for train, held_out in self.cv.split(X, y)
            )
        return self

    def predict_proba(self, X):
        risk = 0.1 + np.asarray(X)[:, 0] % 7 / 10
        return np.column_stack([1 - risk, risk])


@pytest.fixture
def spy():
    SpyClassifier.training_sets.clear()
    SpyClassifier.splits.clear()
    return SpyClassifier


def test_optimism_matches_rms_validate():
    """R ran 2,000 resamples. Each tolerance is 3 SEs of the difference, plus rounding."""
    with warnings.catch_warnings(action="ignore", category=rl.RareEventWarning):
        table = rl.optimism(UNPENALIZED, X, y, repeats=600)
    assert table["apparent"].tolist() == pytest.approx([0.77870932, 0.08724648, 1], abs=1e-8)
    assert table.loc["auc", "corrected"] == pytest.approx(0.706, abs=0.006)
    assert table.loc["brier", "corrected"] == pytest.approx(0.1003, abs=0.002)
    assert table.loc["slope", "corrected"] == pytest.approx(0.63, abs=0.026)


@pytest.fixture
def training_sets(spy):
    """The row indices of the original fit, and then of the 5 resamples for seed 3."""
    rl.risk_stability(spy(), ROW_IDS, y, 5, seed=3)
    return spy.training_sets


def predict_from_each(model, training_sets):
    """Return the risks for all rows, from a fit of `model` to each of the `training_sets`."""
    return [model.fit(X.iloc[rows], y.iloc[rows]).predict_risk(X) for rows in training_sets]


def compute_scores(y, p):
    slope = rl.calibration_line(y, p)["slope"]
    return np.array([roc_auc_score(y, p), brier_score_loss(y, p), slope])


@pytest.mark.parametrize("model", [rl.PenalizedLogistic(0.0, 0.1), rl.Weighted(UNPENALIZED)])
def test_optimism_matches_manual_refits(model, training_sets):
    risk, *refits = predict_from_each(model, training_sets)
    differences = [
        compute_scores(y.iloc[rows], p[rows]) - compute_scores(y, p)
        for rows, p in zip(training_sets[1:], refits, strict=True)
    ]
    apparent, optimism = compute_scores(y, risk), np.mean(differences, axis=0)
    table = rl.optimism(model, X, y, 5, seed=3)
    assert table.index.tolist() == ["auc", "brier", "slope"]
    assert table.columns.tolist() == ["apparent", "optimism", "corrected"]
    np.testing.assert_allclose(table.T, [apparent, optimism, apparent - optimism], atol=1e-6)


@pytest.mark.parametrize("model", [rl.PenalizedLogistic(0.0, 0.1), rl.Weighted(UNPENALIZED)])
def test_risk_stability_matches_manual_refits(model, training_sets):
    risk, *refits = predict_from_each(model, training_sets)
    low, high = np.percentile(refits, [2.5, 97.5], axis=0)
    mean_change = np.mean([abs(p - risk) for p in refits], axis=0)
    table = rl.risk_stability(model, X, y, 5, seed=3)
    assert table.index.equals(X.index)
    assert table.columns.tolist() == ["risk", "low", "high", "mean_change"]
    np.testing.assert_allclose(table.T, [risk, low, high, mean_change])


def test_stability_range_of_prevalence_matches_binomial():
    table = rl.risk_stability(DummyClassifier(), ROW_IDS, y, 600)
    assert table.iloc[0, :3].to_numpy() * 294 == pytest.approx([35, 25, 46], abs=1.5)


def test_resamples_depend_on_seed_and_not_n_jobs():
    table = rl.optimism(UNPENALIZED, X, y, 4, seed=1)
    pd.testing.assert_frame_equal(table, rl.optimism(UNPENALIZED, X, y, 4, seed=1, n_jobs=2))
    assert not table.equals(rl.optimism(UNPENALIZED, X, y, 4, seed=2))


def test_event_can_be_set_in_call_or_model():
    labels = y.map({1: "died", 0: "lived"})
    expected = rl.optimism(UNPENALIZED, X, y, 3)
    model = rl.PenalizedLogistic(penalty=0, event="died")
    pd.testing.assert_frame_equal(expected, rl.optimism(UNPENALIZED, X, labels, 3, event="died"))
    pd.testing.assert_frame_equal(expected, rl.optimism(model, X.to_numpy().tolist(), labels, 3))


def test_whole_groups_are_resampled(spy):
    rl.optimism(spy(), ROW_IDS, y, 5, groups=[f"ward {row // 3}" for row in range(294)])
    for rows in spy.training_sets[1:]:
        copies = np.bincount(rows, minlength=294).reshape(-1, 3)
        assert (copies == copies[:, :1]).all()
        assert copies.max() > 1
        assert len(rows) == 294


def test_duplicating_rows_within_groups_does_not_change_optimism():
    tripled_rows = np.repeat(np.arange(len(y)), 3)
    tripled = rl.optimism(
        UNPENALIZED, X.iloc[tripled_rows], y.iloc[tripled_rows], 5, groups=tripled_rows
    )
    pd.testing.assert_frame_equal(tripled, rl.optimism(UNPENALIZED, X, y, 5), atol=1e-5)


@pytest.mark.parametrize(
    ("create_model", "group_size"),
    [
        (SpyClassifier, 1),
        (SpyClassifier, 3),
        (lambda: SpyClassifier(GroupKFold(4)), 3),
        (lambda: SpyClassifier(LeaveOneGroupOut()), 30),
        (lambda: make_sampling_pipeline(RandomUnderSampler(), SpyClassifier()), 1),
        (lambda: CalibratedClassifierCV(SpyClassifier(), cv=2), 1),
    ],
)
def test_tuning_splits_keep_duplicates_and_groups_together(create_model, group_size, spy):
    groups = None if group_size == 1 else ROW_IDS[:, 0] // group_size
    with warnings.catch_warnings(action="ignore", category=rl.RareEventWarning):
        rl.risk_stability(create_model(), ROW_IDS, y, 3, groups=groups)
    assert len(spy.splits) >= 12
    assert not any(
        set(train // group_size) & set(held_out // group_size) for train, held_out in spy.splits
    )


def test_tuned_ridge_keeps_shrinkage_on_noise():
    noise = np.random.RandomState(0).normal(size=(len(y), 30))
    model = rl.PenalizedLogistic(0.0, "min", cv=5, n_lambdas=20)
    rows = np.random.RandomState(0).randint(len(y), size=len(y))
    naive_risk = model.fit(noise[rows], y.iloc[rows]).predict_risk(noise)  # splits duplicates
    table = rl.risk_stability(model, noise, y, 10)
    assert table["risk"].to_numpy() == pytest.approx(model.fit(noise, y).predict_risk(noise))
    assert table["mean_change"].mean() < 0.6 * np.abs(naive_risk - table["risk"]).mean()


@pytest.mark.filterwarnings("ignore::rarelearn.RareEventWarning")
@pytest.mark.parametrize(
    ("model", "table"),
    [
        (GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1e-3]}, cv=2), X[["age"]]),
        (LogisticRegression(solver="newton-cholesky"), sparse.csr_array(X / X.max())),
        (
            make_pipeline(make_column_transformer((TargetEncoder(), ["band"])), UNPENALIZED),
            X.assign(band=(X["age"] // 10).astype(str)),
        ),
    ],
)
def test_optimism_accepts_searches_pipelines_and_sparse_input(model, table):
    result = rl.optimism(model, table, y, 3)
    assert np.isfinite(result).all(axis=None)
    assert result.loc["auc", "apparent"] > 0.6


def call_and_collect_warnings(function, *arguments):
    with pytest.warns(rl.RareEventWarning) as caught:
        result = function(*arguments)
    return result, " ".join(str(warning.message) for warning in caught)


def test_single_class_resamples_are_excluded_and_counted(spy):
    table, warning_text = call_and_collect_warnings(
        rl.risk_stability, spy(), ROW_IDS[:40], [1, 1] + [0] * 38, 50
    )
    excluded_count = 51 - len(spy.training_sets)
    assert 2 <= excluded_count <= 13
    assert all(rows.min() < 2 for rows in spy.training_sets)
    assert (
        f"No fit in {excluded_count} of 50 resamples. The first: It held one outcome only."
        in warning_text
    )
    assert table.notna().all(axis=None)


def test_resamples_with_too_few_events_for_tuning_are_excluded():
    model = rl.PenalizedLogistic(cv=2, n_lambdas=10)
    table, warning_text = call_and_collect_warnings(
        rl.risk_stability, model, ROW_IDS[:40] % 7, [1] * 3 + [0] * 37, 10
    )
    assert "No fit in" in warning_text
    assert "hold no events" in warning_text
    assert table.notna().all(axis=None)


def test_separated_resamples_are_excluded_from_slope_only():
    outcome = [0] * 14 + [1, 0, 0, 1, 1, 1]
    table, warning_text = call_and_collect_warnings(
        rl.optimism, UNPENALIZED, ROW_IDS[:20], outcome, 20
    )
    assert "Perfect separation" in warning_text
    assert "The calibration slope is undefined in" in warning_text
    assert "original fit" not in warning_text
    assert table.notna().all(axis=None)


def test_wrong_risk_of_zero_or_one_makes_slope_nan():
    table, warning_text = call_and_collect_warnings(
        rl.optimism, KNeighborsClassifier(5), X[["age", "platelets"]], y, 5
    )
    assert "undefined in 5 of 5 resamples:" in warning_text
    assert table.loc["slope"].isna().tolist() == [False, True, True]


def test_memorizing_model_warns():
    noise = np.random.RandomState(0).normal(size=(len(y), 3))
    table, warning_text = call_and_collect_warnings(
        rl.optimism, KNeighborsClassifier(1), noise, y, 10
    )
    assert table.loc["auc", "corrected"] > 0.75  # the truth is 0.5
    assert table.loc["slope"].isna().all()
    assert "memorized" in warning_text
    assert "in the original fit" in warning_text


def test_failure_of_every_resample_raises():
    class DuplicateRejectingClassifier(SpyClassifier):
        def fit(self, X, y):
            if len(np.unique(X)) < len(X):
                raise ValueError("Rows repeat.")
            return self

    with pytest.raises(ValueError, match="No fit in 3 of 3 resamples. The first: Rows repeat"):
        rl.optimism(DuplicateRejectingClassifier(), ROW_IDS, y, 3)


@pytest.mark.parametrize(
    ("overrides", "error", "message"),
    [
        ({"model": LinearSVC()}, TypeError, "predict_proba"),
        ({"y": y[:-1]}, ValueError, "lengths differ"),
        ({"y": [1] + [0] * 293}, ValueError, "at least 2 events"),
        ({"X": X.assign(age=np.nan)}, ValueError, r"missing \(NaN\) in the columns \['age'\]"),
        ({"groups": [1] * 294}, ValueError, "one label only"),
        ({"groups": [1, None] * 147}, ValueError, "groups is missing"),
        ({"repeats": 0}, ValueError, "repeats must be"),
        ({"seed": None}, ValueError, "seed must be"),
    ],
)
@pytest.mark.parametrize("function", [rl.optimism, rl.risk_stability])
def test_invalid_arguments_raise(function, overrides, error, message):
    with pytest.raises(error, match=message):
        function(**{"model": UNPENALIZED, "X": X, "y": y} | overrides)
