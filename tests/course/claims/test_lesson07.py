"""Tests of lesson 7's claims on other samples and folds, and of its exercise feedback."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import KFold, StratifiedKFold

import rarelearn as rl

X, Y = rl.datasets.heart_failure(30)
FOLDS = rl.datasets.heart_failure_folds()["outer"]
PLAIN = rl.PenalizedLogistic(penalty=0)


def test_out_of_fold_mean_risk_does_not_predict_calibration_on_new_rows():
    oof_ratios, new_ratios = [], []
    for seed in range(100, 200):
        rng = np.random.RandomState(seed)
        x = rng.normal(size=(5300, 3))
        true = expit(x @ [0.7, 0.5, 0.3] - 2.3)
        y = rng.uniform(size=300) < true[:300]
        oof = rl.out_of_fold(PLAIN, x[:300], y, rl.assign_folds(y, 5, seed=seed))
        oof_ratios.append(oof["prob"].sum() / y.sum())
        new_ratios.append(PLAIN.fit(x[:300], y).predict_risk(x[300:]).sum() / true[300:].sum())
    assert 0.9 < min(oof_ratios) < max(oof_ratios) < 1.1
    assert min(new_ratios) < 0.8
    assert max(new_ratios) > 1.2
    assert np.std(new_ratios) > 5 * np.std(oof_ratios)
    assert abs(np.corrcoef(oof_ratios, new_ratios)[0, 1]) < 0.3


def test_weights_do_not_improve_mean_auc():
    def compute_mean_auc(model, seed):
        oof = rl.out_of_fold(model, X, Y, rl.assign_folds(Y, 10, seed=seed))
        return rl.summarize(oof)["auc"].item()

    gains = [
        compute_mean_auc(rl.Weighted(PLAIN), seed) - compute_mean_auc(PLAIN, seed)
        for seed in range(10)
    ]
    assert np.mean(gains) < 0


def test_overfitted_boosting_underestimates_mean_risk():
    folds = rl.assign_folds(Y, 5, seed=0)
    oof = rl.out_of_fold(HistGradientBoostingClassifier(random_state=0), X, Y, folds)
    assert oof["prob"].mean() < 0.8 * Y.mean()


def test_stratified_tuning_folds_improve_lasso_for_every_seed():
    def compute_mean_auc(splitter, seed):
        model = rl.PenalizedLogistic(cv=splitter(10, shuffle=True, random_state=seed), n_lambdas=20)
        return rl.summarize(rl.out_of_fold(model, X, Y, FOLDS))["auc"].item()

    seeds = range(1, 5)
    stratified = [compute_mean_auc(StratifiedKFold, seed) for seed in seeds]
    unstratified = [compute_mean_auc(KFold, seed) for seed in seeds]
    assert min(stratified) > max(unstratified) + 0.05


@pytest.mark.usefixtures("course_directory")
def test_total_weight_gets_follow_through_from_wrong_weight():
    feedback = rl.exercise("ifw-by-hand").check(weight=22.86, total_weight=1252, imbalance=0.8327)
    assert feedback.parts["total_weight"].message == "Right, given your `weight`."


@pytest.mark.usefixtures("course_directory")
def test_training_mean_risk_is_recognized_as_mistake():
    X, y = rl.datasets.abalone()
    X = X.drop(columns="sex")
    mean = PLAIN.fit(X, y, rl.ifw_weights(y)).predict_risk(X).mean()
    feedback = rl.exercise("shift-on-abalone").check(mean_risk=round(mean, 4), found=0)
    assert feedback.parts["mean_risk"].mistake == "Scored on the training rows"
