"""Tests of lesson 11's claims about sampling variation, and of its exercise feedback."""

import re

import nbformat
import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.isotonic import IsotonicRegression

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from rarelearn.course.paths import CONTENT_DIRECTORY

pytestmark = pytest.mark.usefixtures("course_directory")


def fit_line(x, y):
    line = create_logistic_regression(alpha=0, solver="newton-cholesky").fit(x[:, None], y)
    return line.intercept_[0], line.coef_[0, 0]


def test_two_standard_errors_reject_calibrated_model_at_nominal_rate():
    rng = np.random.RandomState(0)
    rejected = []
    for _ in range(200):
        p = expit(rng.normal(-2.3, 0.9, size=294))
        line = rl.calibration_line(rng.uniform(size=294) < p, p)
        z = [line["intercept"] / line["intercept_se"], (line["slope"] - 1) / line["slope_se"]]
        rejected.append(np.abs(z) > 2)
    assert np.all(np.abs(np.mean(rejected, axis=0) - 0.05) < 0.03)


def test_recalibrated_gain_over_baseline_is_not_significant():
    X, y = map(np.asarray, rl.datasets.heart_failure(30))
    folds = rl.datasets.heart_failure_folds()["outer"].to_numpy()
    p = np.zeros(len(y))
    tree_options = {
        "max_depth": None,
        "max_leaf_nodes": 8,
        "min_samples_leaf": 20,
        "random_state": 0,
    }
    model = rl.Weighted(
        GradientBoostingClassifier(n_estimators=10, learning_rate=0.3, **tree_options)
    )
    for k in range(1, 11):
        train = X[folds != k], y[folds != k]
        inner = rl.out_of_fold(model, *train, rl.assign_folds(train[1], 5, seed=2026))["prob"]
        a, b = fit_line(logit(inner.to_numpy()), train[1])
        p[folds == k] = expit(a + b * logit(model.fit(*train).predict_risk(X[folds == k])))
    brier_gain = (y - y.mean()) ** 2 - (y - p) ** 2
    means = np.random.RandomState(0).choice(brier_gain, size=(2000, len(y))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    assert brier_gain.mean() > 0
    assert low < 0 < high


@pytest.mark.parametrize(("events", "line_wins"), [(10, True), (30, True), (300, False)])
def test_isotonic_beats_logistic_recalibration_only_with_many_events(events, line_wins):
    rng = np.random.RandomState(1)
    new = rng.normal(size=2000)
    differences = []
    for _ in range(100):
        z = rng.normal(size=20 * events)
        score = np.exp(0.6 * z)
        y = rng.uniform(size=len(z)) < expit(z - 3.35)
        a, b = fit_line(score, y)
        isotonic = IsotonicRegression(out_of_bounds="clip").fit(score, y).predict(np.exp(0.6 * new))
        errors = np.abs([isotonic, expit(a + b * np.exp(0.6 * new))] - expit(new - 3.35)).mean(
            axis=1
        )
        differences.append(errors[0] - errors[1])
    z = np.mean(differences) / (np.std(differences) / np.sqrt(len(differences)))
    if line_wins:
        assert z > 2
    else:
        assert z < -2


def read_worked_example():
    cells = nbformat.read(CONTENT_DIRECTORY / "lessons/11_recalibration.ipynb", 4).cells
    [cell] = (cell for cell in cells if cell.source.startswith("old_log_odds ="))
    return cell.source


@pytest.mark.parametrize("number", range(40))
def test_worked_example_passes_exercise(number, capsys):
    question = rl.exercise("apply-a-recalibration").variant(number)
    v = question.given
    code = (
        read_worked_example().replace("(0.8)", f"({v.old})").replace("-1.5 + 0.5", f"{v.a} + {v.b}")
    )
    exec(code, {"logit": logit, "expit": expit})
    printed = float(re.findall(r"[\d.]+", capsys.readouterr().out)[-1])
    assert question.check(new_risk=printed).parts["new_risk"].status == "correct"


def test_rounded_log_odds_are_accepted_or_recognized_as_mistake():
    outcomes = set()
    for number in range(40):
        question = rl.exercise("apply-a-recalibration").variant(number)
        v = question.given
        risk = round(expit(round(v.a + v.b * round(logit(v.old), 3), 3)), 4)
        verdict = question.check(new_risk=risk).parts["new_risk"]
        outcomes.add(verdict.mistake or verdict.status)
    assert outcomes == {"correct", "Rounded too early"}


def fit_intercept_by_nelder_mead(y, p):
    def compute_loss(c):
        return -log_expit((2 * y - 1) * (c[0] + c[1] * logit(p))).sum()

    return minimize(compute_loss, [0, 0], method="Nelder-Mead").x[0]


@pytest.mark.parametrize(
    "fit_intercept", [fit_intercept_by_nelder_mead, lambda y, p: fit_line(logit(p), y)[0]]
)
def test_free_slope_intercept_is_recognized_as_mistake_for_any_solver(fit_intercept):
    feedback = rl.exercise("write-calibration-intercept").check(my_intercept=fit_intercept)
    assert feedback.parts["my_intercept"].mistake == "Intercept of the free regression"
