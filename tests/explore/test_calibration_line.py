"""Tests of the data that `explore.intercept_and_slope` plots."""

import re

import numpy as np
import pytest

import rarelearn as rl
from rarelearn.explore.calibration import TRUE_A, TRUE_B


@pytest.fixture(scope="module")
def view():
    return rl.explore.intercept_and_slope()


def get_scores_and_curve(view, a, b):
    view.sliders["a"].value, view.sliders["b"].value = a, b
    numbers = map(float, re.findall(r"-?\d+\.\d+", view.summary))
    risk, observed = view.figure.axes[0].lines[1].get_data()
    return dict(zip(["intercept", "slope", "loss", "auc"], numbers, strict=True)), risk, observed


def test_initial_risks_are_too_high_and_too_dispersed(view):
    scores, risk, observed = get_scores_and_curve(view, 0, 1)
    assert scores["intercept"] < -1.5
    assert scores["slope"] == pytest.approx(TRUE_B, abs=0.05)
    above = risk > 1 / (1 + np.exp(-TRUE_A / (1 - TRUE_B)))  # where the stated and true risks cross
    assert above.sum() >= 7
    assert (risk > observed)[above].all()


def test_true_parameters_give_calibrated_curve(view):
    scores, risk, observed = get_scores_and_curve(view, TRUE_A, TRUE_B)
    assert scores["intercept"] == pytest.approx(0, abs=0.1)
    assert scores["slope"] == pytest.approx(1, abs=0.1)
    assert (np.abs(risk - observed) < 3 * np.sqrt(risk * (1 - risk) / 500)).all()


def test_shift_changes_intercept_but_not_slope(view):
    before, after = get_scores_and_curve(view, 0, 1)[0], get_scores_and_curve(view, -2, 1)[0]
    assert after["intercept"] - before["intercept"] == pytest.approx(2, abs=0.011)
    assert after["slope"] == before["slope"]


@pytest.mark.parametrize("a", [-4, 1])
@pytest.mark.parametrize("b", [0.1, 2])
def test_extreme_values_preserve_ranking_and_increase_loss(view, a, b):
    best, _, shares = get_scores_and_curve(view, TRUE_A, TRUE_B)
    scores, risk, observed = get_scores_and_curve(view, a, b)
    assert scores["auc"] == best["auc"]
    assert scores["loss"] > best["loss"]
    assert np.array_equal(observed, shares)
    assert (np.diff(risk) > 0).all()
    assert observed.max() < view.figure.axes[0].get_ylim()[1]
