"""Tests that likely wrong answers in the mixed review get accurate feedback."""

import numpy as np
import pytest

import rarelearn as rl
from rarelearn.course import catalog
from rarelearn.practice.exercise import get_variant

pytestmark = pytest.mark.usefixtures("course_directory")


def test_action_consistent_with_wrong_numbers_gets_follow_through():
    question = rl.exercise("review-weighted-alarm").variant(3)
    assert (
        question.check(risk=0.0424, threshold=0.1083, action="d").parts["action"].status
        == "carried"
    )


def test_threshold_odds_in_cost_function_are_recognized_as_mistake():
    def compute_mean_cost(y, p, ratio, miss):
        odds = p / (1 - p) / ratio
        flagged = odds / (1 + odds) >= 1 / miss
        return np.mean(flagged * (y == 0) + miss * ~flagged * (y == 1))

    verdict = rl.exercise("review-write-cost").check(mean_cost=compute_mean_cost).parts["mean_cost"]
    assert verdict.mistake == "Odds instead of probability"


def test_per_day_net_benefit_is_recognized_as_mistake():
    benefit = 0.012 * 0.85 - 0.988 * 0.09 / 19
    verdict = rl.exercise("review-new-site").check(benefit=benefit).parts["benefit"]
    assert verdict.mistake == "For each day instead of 1,000"


@pytest.mark.usefixtures("c_deprecation_ignored")
def test_using_all_wine_predictors_is_recognized_as_mistake():
    exercise = catalog.find_exercise("review-end-to-end")
    v = get_variant(exercise, 0).values
    namespace = {"np": np, "rl": rl}
    exec(v.fill(exercise.starter), namespace)
    exec(v.fill(exercise.code).replace('X[["volatile_acidity"]]', "X"), namespace)
    feedback = rl.exercise(exercise.id).check(
        loss=namespace["loss"], tastings=namespace["tastings"]
    )
    assert [part.mistake for part in feedback.parts.values()] == ["All predictors used"] * 2
