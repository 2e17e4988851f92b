"""Tests of lesson 17's claims, on samples other than the lesson's."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import rarelearn as rl
from lessons.src import build

pytestmark = pytest.mark.filterwarnings("ignore::rarelearn.RareEventWarning")
PLAIN = rl.PenalizedLogistic(penalty=0)


@pytest.fixture(scope="module")
def lesson():
    """Return a namespace with the lesson's data and the functions of its experiment."""
    namespace = {"np": np, "pd": pd, "rl": rl}
    for cell in build.load_source_notebook("lessons/17_optimism").cells:
        if cell.cell_type == "code" and "def " in cell.source:
            exec(cell.source.partition("\nerrors = ")[0], namespace)
    return SimpleNamespace(**namespace)


def iter_samples(lesson, size, count):
    """Yield random samples of the crashes, each with 5,000 other rows: X, y, new X and new y."""
    for seed in range(100, 100 + count):
        order = np.random.RandomState(seed).permutation(len(lesson.y_all))
        rows, test_rows = order[:size], order[-5000:]
        yield (
            lesson.X_all[rows],
            lesson.y_all[rows],
            lesson.X_all[test_rows],
            lesson.y_all[test_rows],
        )


def test_fast_fit_matches_logistic_regression(lesson):
    coefficients = lesson.fit(lesson.Z_all[lesson.sample], lesson.y)
    assert lesson.expit(lesson.Z_all @ coefficients) == pytest.approx(lesson.risk_all, abs=1e-8)


@pytest.fixture(scope="module")
def errors(lesson):
    return lesson.experiment(500, 22, teams=120, seed=1)


def test_bootstrap_and_cross_validation_beat_single_split(errors):
    bias = errors.mean()
    mean_absolute_error = errors.abs().mean()
    assert 0.025 < bias["Apparent"] < 0.05
    assert abs(bias["Bootstrap"]) < 0.01
    assert -0.02 < bias["Cross-validation"] < bias["Bootstrap"]
    resampling_errors = mean_absolute_error[["Bootstrap", "Cross-validation"]]
    assert resampling_errors.between(0.025, 0.042).all()
    assert np.ptp(resampling_errors) < 0.005
    assert mean_absolute_error["One split"] > 1.3 * resampling_errors.max()


def test_resampling_variance_is_small_share_of_error(lesson, errors):
    tables = [rl.optimism(PLAIN, lesson.X, lesson.y, 15, seed=seed) for seed in range(15)]
    from_resampling = np.var([table.loc["auc", "corrected"] for table in tables])
    assert from_resampling < 0.15 * errors["Bootstrap"].var()


def test_bootstrap_is_optimistic_and_no_method_is_accurate_with_five_events(lesson):
    errors = lesson.experiment(110, 5, teams=150, seed=1)
    bias = errors.mean()
    assert bias["Bootstrap"] > bias["Apparent"] / 4
    assert bias["Cross-validation"] < 0
    assert errors.abs().mean().min() > 0.1


def test_corrected_slope_is_nearly_unbiased(lesson):
    corrected, true = [], []
    for X, y, new_X, new_y in iter_samples(lesson, 500, 30):
        corrected.append(rl.optimism(PLAIN, X, y, 10).loc["slope", "corrected"])
        true.append(rl.calibration_line(new_y, PLAIN.fit(X, y).predict_risk(new_X))["slope"])
    assert np.mean(true) < 0.9
    assert np.mean(corrected) == pytest.approx(np.mean(true), abs=0.07)


def test_deep_tree_biases_bootstrap_but_not_cross_validation(lesson):
    tree = DecisionTreeClassifier(random_state=0)
    errors = []
    for X, y, new_X, new_y in iter_samples(lesson, 500, 20):
        true = rl.auc(new_y, tree.fit(X, y).predict_proba(new_X)[:, 1])
        cv_auc = rl.summarize(rl.out_of_fold(tree, X, y, rl.assign_folds(y, 5)))["auc"].item()
        errors.append([rl.optimism(tree, X, y, 8).loc["auc", "corrected"] - true, cv_auc - true])
    bootstrap, cross_validation = np.mean(errors, axis=0)
    assert bootstrap > 0.2
    assert abs(cross_validation) < 0.04


def test_selection_outside_resampling_stays_optimistic(lesson):
    select = SelectKBest(k=5)
    outside = []
    inside = []
    for seed in range(10):
        noise = np.random.RandomState(seed).normal(size=(500, 50))  # the true AUC is 0.5
        outside.append(rl.optimism(PLAIN, select.fit_transform(noise, lesson.y), lesson.y, 10))
        inside.append(rl.optimism(make_pipeline(select, PLAIN), noise, lesson.y, 10))
    selected_once, selected_per_resample = (
        sum(tables).loc["auc", "corrected"] / 10 for tables in (outside, inside)
    )
    assert selected_once > 0.7
    assert 0.55 < selected_per_resample < selected_once - 0.08


def test_resampling_clustered_rows_individually_underestimates_optimism(lesson):
    people = np.repeat(np.arange(500), 3)
    X, y = lesson.X[people], lesson.y[people]
    by_row, by_group = (rl.optimism(PLAIN, X, y, 80, groups=g)["optimism"] for g in (None, people))
    assert 0 < by_row["auc"] < 0.6 * by_group["auc"]


def test_bootstrap_refits_vary_like_fits_to_new_samples(lesson):
    def compute_interval_width(size):
        fits = [
            PLAIN.fit(X, y).predict_risk(lesson.X) for X, y, *_ in iter_samples(lesson, size, 80)
        ]
        return np.diff(np.percentile(fits, [2.5, 97.5], axis=0), axis=0).mean()

    ranges = [rl.risk_stability(PLAIN, X, y, 80) for X, y, *_ in iter_samples(lesson, 500, 4)]
    assert np.mean([r["high"] - r["low"] for r in ranges]) == pytest.approx(
        compute_interval_width(500), rel=0.25
    )
    assert 0.25 < compute_interval_width(4000) / compute_interval_width(500) < 0.42
