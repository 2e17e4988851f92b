"""Tests of lesson 6's claims on other simulated studies, and of its exercise feedback."""

from collections import Counter

import numpy as np
import pytest
from scipy.special import expit

import rarelearn as rl
from rarelearn.course import catalog
from rarelearn.practice.exercise import get_variant

TRUE_COEFFICIENTS = np.array([0.8, 0.3, 0.4, 0.4])


def simulate_study(seed, n=300, noise=10):
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(n, 4 + noise))
    X[:, 3] = 0.95 * X[:, 2] + np.sqrt(1 - 0.95**2) * X[:, 3]
    return X, rng.uniform(size=n) < expit(X[:, :4] @ TRUE_COEFFICIENTS - 2.6)


def compute_frequencies(X, y, runs, seed=0):
    stability = rl.selection_stability(rl.PenalizedLogistic(1, 0.03), X, y, runs, seed=seed)
    return stability["frequency"][[f"x{j}" for j in range(X.shape[1])]].to_numpy()


def test_more_noise_lowers_precision_of_frequent_selections():
    def compute_real_fraction(noise):
        is_frequent = [
            compute_frequencies(*simulate_study(seed, noise=noise), 10) >= 0.8 for seed in range(10)
        ]
        return np.sum(is_frequent, axis=0)[:4].sum() / np.sum(is_frequent)

    assert compute_real_fraction(10) > 0.75 > 0.6 > compute_real_fraction(200)


def test_top_noise_predictor_recurs_in_same_study_only():
    same_study, new_study = [], []
    for seed in range(12):
        top = 4 + compute_frequencies(*simulate_study(seed), 15)[4:].argmax()
        same_study.append(compute_frequencies(*simulate_study(seed), 15, seed=1)[top])
        new_study.append(compute_frequencies(*simulate_study(100 + seed), 15)[top])
    assert np.mean(same_study) > 0.5 > 0.25 > np.mean(new_study)


def test_elastic_net_selects_correlated_pair_and_noise_more_often_than_lasso():
    def simulate_selections(mixing):
        model = rl.PenalizedLogistic(mixing, "min", 5, n_lambdas=20)
        return np.array([model.fit(*simulate_study(seed)).coef_[0] != 0 for seed in range(40)])

    lasso, net = simulate_selections(1), simulate_selections(0.2)
    assert net[:, 2:4].all(axis=1).mean() > lasso[:, 2:4].all(axis=1).mean() + 0.3
    assert net[:, 4:].mean() > lasso[:, 4:].mean() + 0.1


@pytest.mark.usefixtures("course_directory")
def test_library_function_is_rejected_as_answer():
    feedback = rl.exercise("write-selection-frequency").check(frequencies=rl.selection_frequency)
    assert feedback.parts["frequencies"].mistake == "Uses a library"


def test_frequency_exercise_varies_its_numbers_and_true_statement():
    exercise = catalog.find_exercise("interpret-two-frequencies")
    variants = [get_variant(exercise, number) for number in range(200)]
    true_statement_counts = Counter(
        option.text
        for variant in variants
        for option in exercise.parts[-1].get_options_by_letter(variant.values).values()
        if not option.mistake
    )
    assert true_statement_counts.total() == 200
    assert max(true_statement_counts.values()) <= 60
    assert len({tuple(variant.given.values()) for variant in variants}) >= 180
