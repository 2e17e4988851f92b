"""Tests of lesson 15's claims about mean calibration and the crash data."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import rarelearn as rl
from rarelearn._compat import create_logistic_regression

PLAIN = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-8)


def test_out_of_fold_ratio_stays_near_1_while_ratio_on_new_rows_varies():
    rng = np.random.RandomState(15)
    ratios = []

    def sample_population(n):
        X = rng.normal(size=(n, 4))
        return X, expit(-3.5 + 0.4 * X.sum(axis=1))

    X_new, risk_new = sample_population(10_000)
    for _ in range(40):
        X, risk = sample_population(1000)
        y = (rng.uniform(size=1000) < risk).astype(int)
        p = rl.out_of_fold(PLAIN, X, y, rl.assign_folds(y, 5, seed=0))["prob"]
        expected = PLAIN.fit(X, y).predict_proba(X_new)[:, 1].mean()
        ratios.append((y.mean() / p.mean(), risk_new.mean() / expected))
    out_of_fold, new = np.transpose(ratios)
    assert abs(out_of_fold - 1).max() < 0.05
    assert new.min() < 0.85
    assert new.max() > 1.15


@pytest.fixture(scope="module")
def crashes():
    return rl.datasets.crashes().query("year == 2002")


def test_survey_weight_depends_on_injury_within_speed_band(crashes):
    for speed in ["10-24", "25-39"]:
        weights = crashes[crashes["speed"] == speed].groupby("injury")["survey_weight"].median()
        assert weights[0] > 2 * weights[4]


def test_risks_are_significantly_too_high_under_survey_weights(crashes):
    """Resample whole sites, since the survey sampled them first."""
    X = crashes[["frontal", "belted"]].assign(speed=crashes["speed"].cat.codes)
    y, weight = crashes["died"], crashes["survey_weight"]
    p = rl.out_of_fold(PLAIN, X, y, rl.assign_folds(y, 5, seed=0))["prob"]
    observed, expected = ((weight * x).groupby(crashes["site"]).sum().to_numpy() for x in (y, p))
    sites = np.random.RandomState(15).randint(len(observed), size=(2000, len(observed)))
    assert y.mean() / p.mean() == pytest.approx(1, abs=0.02)
    assert np.quantile(observed[sites].sum(axis=1) / expected[sites].sum(axis=1), 0.995) < 0.5


@pytest.mark.slow
@pytest.mark.usefixtures("course_directory")
def test_default_penalty_is_a_named_mistake_with_or_without_an_audit():
    X, y = rl.datasets.abalone()
    X = X[["diameter", "shell_weight"]]
    question = rl.exercise("audit-then-predict").variant(0)
    new_row = X.head(1).assign(diameter=question.given.diameter, shell_weight=question.given.weight)
    risks = [
        rl.audit(X.assign(old=y), "old", model=LogisticRegression()).predict(new_row).iloc[0],
        LogisticRegression().fit(X, y).predict_proba(new_row)[0, 1],
    ]
    mistakes = [question.check(risk=risk).parts["risk"].mistake for risk in risks]
    assert mistakes == ["Default penalty left on"] * 2
