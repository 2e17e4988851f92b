"""Tests of lesson 13's claims about rebalancing, on other simulated samples."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from scipy.special import expit
from sklearn.neighbors import KNeighborsClassifier

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from rarelearn.course import catalog
from rarelearn.practice.cells import build_answer_code

PLAIN = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-8)
WEIGHTED = rl.Weighted(PLAIN)


def compute_expected_auc(p, risk):
    """Return the AUC to expect from scores `p`, on rows whose true risks are known."""
    risk = risk[np.argsort(p)]
    return risk @ (np.cumsum(1 - risk) - (1 - risk)) / risk.sum() / (1 - risk).sum()


def simulate_fits(model, sample_population, rows, repeats):
    """Return the true AUC and the mean risk of each fit. Every model gets the same samples."""
    rng = np.random.RandomState(13)
    results = []
    X_new, risk_new = sample_population(rng, 10_000)
    for _ in range(repeats):
        X, risk = sample_population(rng, rows)
        p = model.fit(X, (rng.uniform(size=rows) < risk).astype(int)).predict_proba(X_new)[:, 1]
        results.append((compute_expected_auc(p, risk_new), p.mean()))
    return np.transpose(results)


def sample_linear_population(rng, n):
    X = rng.normal(size=(n, 6))
    return X, expit(-5.05 + 0.4 * X.sum(axis=1))


def sample_logged_shells(rng, n):
    """Two measures grow with an animal's size, and the risk rises with their ratio."""
    logs = (rng.normal(size=(n, 1)) + 0.3 * rng.normal(size=(n, 2))) / 2
    return logs, expit(-5.9 + logs[:, 0] + 6 * (logs[:, 0] - logs[:, 1]))


def sample_raw_shells(rng, n):
    logs, risk = sample_logged_shells(rng, n)
    return np.exp(logs), risk


@pytest.mark.parametrize("sampler", [None, RandomUnderSampler, RandomOverSampler, SMOTE])
def test_rebalancing_correct_model_lowers_auc_and_inflates_risks(sampler):
    model = make_pipeline(sampler(random_state=0), PLAIN) if sampler else WEIGHTED
    (plain, _), (balanced, mean_risk) = (
        simulate_fits(m, sample_linear_population, 2500, 40) for m in (PLAIN, model)
    )
    gains = balanced - plain
    assert -0.05 < gains.mean() < -2 * gains.std() / np.sqrt(len(gains))
    assert np.median(mean_risk) > 0.3


def test_weights_improve_abalone_auc_only_without_log_transform():
    shells, y = rl.datasets.abalone()
    X = shells.drop(columns="sex").to_numpy()

    def compute_aucs(model, X):
        folds = (rl.assign_folds(y, 5, seed=seed) for seed in range(10, 15))
        return np.array(
            [rl.auc(y, rl.out_of_fold(model, X, y, assignment)["prob"]) for assignment in folds]
        )

    plain, weighted = compute_aucs(PLAIN, X), compute_aucs(WEIGHTED, X)
    logged = [compute_aucs(model, np.log(X.clip(0.01))).mean() for model in (PLAIN, WEIGHTED)]
    assert (weighted > plain).all()
    assert logged == pytest.approx([0.87, 0.87], abs=0.01)
    assert logged[0] > weighted.mean()


def test_log_transform_gains_more_than_weights_when_risk_depends_on_ratio():
    plain, weighted, logged, logged_weighted = (
        simulate_fits(model, sample_population, 4000, 25)[0]
        for sample_population in (sample_raw_shells, sample_logged_shells)
        for model in (PLAIN, WEIGHTED)
    )
    assert np.mean(weighted > plain) > 0.8
    assert np.mean(weighted - plain) > 0.01
    assert logged_weighted.mean() < logged.mean()
    assert logged.mean() > weighted.mean() + 0.01


@pytest.mark.parametrize("sampler", [RandomOverSampler, SMOTE])
def test_noise_has_high_auc_only_if_rebalanced_before_split(sampler):
    def compute_oof_auc(model, X, y):
        return rl.auc(y, rl.out_of_fold(model, X, y, rl.assign_folds(y, 5, seed=0))["prob"])

    y = np.repeat([1, 0], [30, 570])
    model = KNeighborsClassifier()
    resampler = sampler(random_state=0)
    noise_tables = np.random.RandomState(13).normal(size=(10, 600, 10))
    assert min(compute_oof_auc(model, *resampler.fit_resample(X, y)) for X in noise_tables) > 0.9
    inside = [compute_oof_auc(make_pipeline(resampler, model), X, y) for X in noise_tables]
    assert np.mean(inside) == pytest.approx(0.5, abs=0.05)


@pytest.mark.usefixtures("course_directory")
@pytest.mark.usefixtures("c_deprecation_ignored")
def test_abalone_starter_pipeline_accepts_sampler():
    exercise = catalog.find_exercise("flags-with-and-without-a-sampler")
    namespace = {"np": np, "rl": rl, "q": rl.exercise(exercise.id)}
    exec(build_answer_code(exercise, "q").partition("q.check(")[0], namespace)
    model = namespace["make_pipeline"](RandomOverSampler(random_state=0), namespace["glm"])
    assert (
        model.fit(namespace["X"], namespace["y"]).predict_proba(namespace["X"])[:, 1].mean() > 0.2
    )
