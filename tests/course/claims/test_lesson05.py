"""Tests of lesson 5's claims on other fold assignments, and of its exercise feedback."""

import numpy as np
import pytest

import rarelearn as rl

RAW, Y = rl.datasets.heart_failure(30)
LOGGED = RAW.assign(creatinine_phosphokinase=np.log(RAW["creatinine_phosphokinase"]))


def compute_held_out_deviance(model, X, seed):
    return rl.deviance(Y, rl.out_of_fold(model, X, Y, rl.assign_folds(Y, 5, seed=seed))["prob"])


def test_log_transform_gains_more_than_subsequent_penalty():
    plain, tuned = (
        rl.PenalizedLogistic(penalty=0),
        rl.PenalizedLogistic(0.5, "min", 5, n_lambdas=20),
    )
    steps = [(plain, RAW), (plain, LOGGED), (tuned, LOGGED)]
    scores = np.array(
        [[compute_held_out_deviance(*step, seed) for step in steps] for seed in range(100, 115)]
    )
    log_gain, penalty_gain = -np.diff(scores).T
    assert log_gain.min() > 0
    assert log_gain.mean() > 3 * penalty_gain.mean() > 0


def test_unstratified_folds_inflate_standard_error_and_select_no_predictors():
    def tune_lambda(seed, stratify):
        folds = rl.assign_folds(Y, 5, seed=seed, stratify=stratify)
        fit = rl.PenalizedLogistic(0.5, cv=folds).fit(LOGGED, Y)
        return fit.cv_curve_.set_index("lambda").loc[fit.lambda_min_, "se"], not fit.selected_

    stratified, unstratified = (
        np.mean([tune_lambda(s, stratify) for s in range(100, 130)], axis=0)
        for stratify in (True, False)
    )
    assert unstratified[0] > 2 * stratified[0]
    assert stratified[1] < 0.2 < 0.6 < unstratified[1]


def test_minimum_cv_deviance_is_lower_than_nested_deviance():
    differences = []
    for seed in range(100, 110):
        folds = rl.assign_folds(Y, 5, seed=seed)
        curve = rl.PenalizedLogistic(0.5, cv=folds, n_lambdas=20).fit(LOGGED, Y).cv_curve_
        nested = compute_held_out_deviance(
            rl.PenalizedLogistic(0.5, "min", 5, n_lambdas=20), LOGGED, seed
        )
        differences.append(nested - curve["deviance"].min())
    assert np.mean(differences) > 2 * np.std(differences) / np.sqrt(len(differences))


@pytest.mark.usefixtures("course_directory")
def test_lambda_1se_gets_follow_through_from_wrong_lambda_min():
    feedback = rl.exercise("read-a-tuning-curve").check(lambda_min=0.004, lambda_1se=0.097)
    assert feedback.parts["lambda_1se"].status == "carried"
