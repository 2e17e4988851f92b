"""Populations with known true risks, samples from them, and the audit's models fitted to those."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from scipy.optimize import brentq
from scipy.special import expit, ndtr, ndtri
from scipy.stats import qmc
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import rarelearn as rl
from rarelearn.auditing.modeling.estimator import PreprocessedClassifier
from rarelearn.auditing.modeling.folds import choose_fold_plans

SIGNALS = {"none": 0, "moderate": 0.8, "strong": 1.8}  # standard deviation of the true log odds
MODELS = {
    "default": None,
    "boosting": LGBMClassifier(n_estimators=40, num_leaves=5, max_bin=63, n_jobs=1, verbose=-1),
    "logistic": LogisticRegression(solver="newton-cholesky"),
    "forest": RandomForestClassifier(25, min_samples_leaf=10),
}


class Setting(NamedTuple):
    """The parameters of one simulation. `signal` is a key of `SIGNALS`."""

    expected_events: int
    signal: str
    group_size: int = 1
    model_names: tuple = ("default", "boosting")
    predictor_count: int = 10
    prevalence: float = 0.08
    forward: bool = False


class Population(NamedTuple):
    """Quasi-random test rows, and the function that returns the true risk of any rows."""

    X_test: np.ndarray
    compute_true_risk: Callable


class ModelRisks(NamedTuple):
    """A model's risks for the sample and for the test rows.

    `in_sample` and `test` come from the model fitted on all rows. `oofs` has the out-of-fold risks
    for each plan, and `test_by_folds` comes from the first plan's models.
    """

    oofs: list
    in_sample: np.ndarray
    test: np.ndarray
    test_by_folds: np.ndarray


@cache
def create_population(setting):
    X_test = ndtri(qmc.Sobol(setting.predictor_count, seed=0).random(2**13))
    weights = (-0.7) ** np.arange(setting.predictor_count)
    weights *= SIGNALS[setting.signal] / np.linalg.norm(weights)
    intercept = brentq(lambda a: expit(a + X_test @ weights).mean() - setting.prevalence, -20, 0)
    return Population(X_test, lambda X: expit(intercept + X @ weights))


def draw_sample(setting, seed):
    """Return predictors, outcomes and groups. A group's rows share 60% of all their variance."""
    signal_index = list(SIGNALS).index(setting.signal)
    rng = np.random.RandomState(
        [2027, seed, setting.expected_events, signal_index, setting.group_size]
    )
    n = round(setting.expected_events / setting.prevalence)
    values = rng.randn(n, setting.predictor_count + 1)
    groups = None
    if setting.group_size > 1:
        groups = np.arange(n) // setting.group_size
        values = 0.4**0.5 * values + 0.6**0.5 * rng.randn(*values.shape)[groups]
    X = values[:, 1:]
    y = ndtr(values[:, 0]) < create_population(setting).compute_true_risk(X)
    return pd.DataFrame(X).add_prefix("x"), y, groups


def fit_models(setting, seed):
    """Return the audit's plans and each model's `ModelRisks`, or None if the plan is refused."""
    X, y, groups = draw_sample(setting, seed)
    time = np.arange(len(y)) if setting.forward else None
    plans = choose_fold_plans(y, groups, time, seed, first_period_only=True)
    if plans[0].refusal is not None:
        return None
    X_test = pd.DataFrame(create_population(setting).X_test, columns=X.columns)

    def fit_and_predict(name, train, sample_rows, test_rows):
        with warnings.catch_warnings(action="ignore", category=rl.RareEventWarning):
            model = PreprocessedClassifier(MODELS[name], groups, seed).fit(X[train], y[train])
        risks = model.predict_proba(pd.concat([sample_rows, test_rows]))[:, 1]
        return np.split(risks, [len(sample_rows)])

    def predict_by_folds(name, plan, test_rows):
        oof, test_risks = np.full(len(y), np.nan), np.empty(len(test_rows))
        scored_folds = np.unique(plan.folds)[int(plan.forward) :]
        test_splits = np.array_split(test_rows.index, len(scored_folds))
        for fold, test_index in zip(scored_folds, test_splits, strict=True):
            held_out = plan.folds == fold
            train = plan.folds < fold if plan.forward else ~held_out
            oof[held_out], test_risks[test_index] = fit_and_predict(
                name, train, X[held_out], test_rows.loc[test_index]
            )
        return oof, test_risks

    risks_by_model = {}
    for name in setting.model_names:
        oof, test_by_folds = predict_by_folds(name, plans[0], X_test)
        repeats = [predict_by_folds(name, plan, X_test.head(0))[0] for plan in plans[1:]]
        in_sample, test = fit_and_predict(name, plans[0].folds > 0, X, X_test)
        risks_by_model[name] = ModelRisks([oof, *repeats], in_sample, test, test_by_folds)
    return plans, risks_by_model
