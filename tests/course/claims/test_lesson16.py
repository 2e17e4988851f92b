"""Tests of lesson 16's claims, against R's values and by simulation."""

import ast
from functools import partial

import numpy as np
import pytest
from scipy import interpolate, special, stats

import rarelearn as rl
from lessons.src import build

pytestmark = pytest.mark.usefixtures("c_deprecation_ignored")


@pytest.fixture(scope="module")
def lesson():
    """Return a namespace with the lesson's imports and functions, and the crash data they use."""
    namespace = {}
    for cell in build.load_source_notebook("lessons/16_building").cells:
        if cell.cell_type == "code" and "question" not in cell.metadata.get("tags", []):
            nodes = ast.parse(cell.source).body
            if "others =" not in cell.source and "rl.datasets.crashes" not in cell.source:
                nodes = [
                    n for n in nodes if isinstance(n, ast.FunctionDef | ast.Import | ast.ImportFrom)
                ]
            exec(compile(ast.Module(nodes, []), "lesson 16", "exec"), namespace)
    return namespace


def test_firth_and_flic_match_logistf(lesson, monkeypatch):
    # Rounding can hide the last steps' gain, and step-halving would then stop short of six digits.
    full_steps = partial(lesson["FirthLogisticRegression"], max_halfstep=0)
    monkeypatch.setitem(lesson, "FirthLogisticRegression", full_steps)
    X, y = rl.datasets.heart_failure(horizon=30)
    firth, intercept = lesson["flic"](X, y)
    assert round(firth.intercept_, 6) == 4.668082
    assert round(firth.coef_[X.columns.get_loc("age")], 6) == 0.062937
    assert round(firth.predict_proba(X)[:, 1].mean(), 4) == 0.1302
    assert round(intercept, 6) == 4.548699


def test_deviances_of_age_terms_match_rms(lesson):
    age = lesson["crashes"]["age"].to_numpy()
    deviance = lesson["total_deviance"]
    line = deviance(age)
    assert round(deviance(age >= 65) - line, 1) == 132.4
    assert round(line - deviance(lesson["spline"](age, [17, 26, 41, 75])), 1) == 7.2


@pytest.mark.parametrize("knots", [[17, 33, 75], [17, 26, 41, 75], [20, 25, 40, 60, 80]])
def test_spline_is_natural_cubic_and_linear_beyond_knots(lesson, knots):
    x = np.linspace(knots[0], knots[-1], 50)
    basis = np.column_stack([np.ones(50), lesson["spline"](x, knots)])
    natural = interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(x)
    assert basis.shape == natural.shape
    assert basis @ np.linalg.lstsq(basis, natural)[0] == pytest.approx(natural, abs=1e-8)
    for outside in [np.arange(0, knots[0]), np.arange(knots[-1], 120)]:
        assert np.diff(lesson["spline"](outside, knots), 2, axis=0) == pytest.approx(0, abs=1e-9)


def test_deviance_gain_of_two_null_columns_matches_chi_squared(lesson):
    age = lesson["crashes"]["age"].to_numpy()
    ages, people = np.unique(age, return_counts=True)
    columns = np.tile(lesson["spline"](ages, [17, 26, 41, 75]), (2, 1))
    y = np.repeat([1, 0], len(ages))
    rng = np.random.RandomState(16)

    def compute_deviance(X, counts):
        p = rl.PenalizedLogistic(penalty=0).fit(X, y, counts).predict_risk(X)
        return -2 * counts @ np.log(np.where(y, p, 1 - p))

    gains = []
    for _ in range(400):
        deaths = rng.binomial(people, special.expit(-4 + 0.023 * ages))
        counts = np.concatenate([deaths, people - deaths])
        gains.append(compute_deviance(columns[:, :1], counts) - compute_deviance(columns, counts))
    assert np.mean(gains) == pytest.approx(2, abs=0.3)  # three standard errors
    assert np.mean(np.array(gains) > 6) == pytest.approx(0.05, abs=0.033)


def test_firth_removes_coefficient_bias_and_flic_removes_risk_bias(lesson):
    rng = np.random.RandomState(16)
    true = np.array([0.6, 0.6, 0.6, 0, 0, 0])
    new = rng.normal(size=(20_000, 6))
    prevalence = special.expit(-2.6 + new @ true).mean()
    results = []
    for _ in range(250):
        X = rng.normal(size=(200, 6))
        y = rng.uniform(size=200) < special.expit(-2.6 + X @ true)
        firth, intercept = lesson["flic"](X, y)
        means = [special.expit(a + new @ firth.coef_).mean() for a in (firth.intercept_, intercept)]
        sizes = [lesson["fit"](X, y).coef_[0, :3].mean(), firth.coef_[:3].mean()]
        results.append([*np.divide(sizes, 0.6), *np.divide(means, prevalence)])
    plain_size, firth_size, firth_risk, flic_risk = np.mean(results, axis=0)
    assert plain_size > 1.07
    assert firth_size == pytest.approx(1, abs=0.05)
    assert firth_risk > 1.1
    assert flic_risk == pytest.approx(1, abs=0.06)


def test_selected_predictors_overfit_more_than_prespecified_ones(lesson):
    """All candidates have the same coefficient, so any difference is due to selection."""
    rng = np.random.RandomState(16)
    true = np.full(20, 0.15)
    optimisms = []
    for _ in range(60):
        X = rng.normal(size=(3300, 20))
        y = rng.uniform(size=3300) < special.expit(-2.2 + X @ true)
        best = np.argsort(abs(np.corrcoef(X[:300].T, y[:300])[-1, :-1]))[-3:]
        for kept in (best, [0, 1, 2]):
            p = lesson["fit"](X[:300, kept], y[:300]).predict_proba(X[:, kept])[:, 1]
            optimisms.append(rl.auc(y[:300], p[:300]) - rl.auc(y[300:], p[300:]))
    searched, planned = np.reshape(optimisms, (-1, 2)).T
    assert np.mean(searched - planned) > 5 * stats.sem(searched - planned)


def test_cutpoint_search_inflates_false_positive_rate(lesson):
    age = rl.datasets.heart_failure(horizon=30)[0]["age"].to_numpy()
    older = age[:, None] >= np.arange(45, 81)
    rng = np.random.RandomState(16)
    y = (rng.uniform(size=(4000, 294)) < 35 / 294).astype(int)
    deaths = y @ older
    size = older.sum(axis=0)
    total = y.sum(axis=1, keepdims=True)
    deviance = lesson["group_deviance"]
    gains = deviance(total, 294) - deviance(deaths, size) - deviance(total - deaths, 294 - size)
    assert np.mean(gains[:, 20] > 3.84) == pytest.approx(0.05, abs=0.015)
    assert np.mean(gains.max(axis=1) > 3.84) > 0.35
