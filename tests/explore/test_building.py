"""Tests of the data that `explore.spline` plots."""

import re

import numpy as np
import pytest
from scipy.special import logit

import rarelearn as rl


@pytest.fixture(scope="module")
def view():
    return rl.explore.spline()


def get_curves_and_losses(view, parameters, rows):
    """Return the ten curves, and the log losses in the summary."""
    view.sliders["parameters"].value, view.sliders["rows"].value = parameters, rows
    curves = np.array([line.get_ydata() for line in view.figure.axes[0].lines[:-1]])
    return curves, [float(loss) for loss in re.findall(r"0\.\d{4}", view.summary)]


def test_one_parameter_gives_linear_reference_model(view):
    curves, [loss] = get_curves_and_losses(view, 1, 500)
    assert curves.shape == (10, 82)
    assert np.diff(logit(curves), 2) == pytest.approx(0, abs=1e-9)
    assert get_curves_and_losses(view, 4, 500)[1][1] == loss


@pytest.mark.parametrize("parameters", [3, 8])
def test_curve_rank_matches_parameter_count(view, parameters):
    log_odds = logit(get_curves_and_losses(view, parameters, 2000)[0])
    assert np.linalg.matrix_rank(log_odds, tol=1e-8) == parameters + 1  # with the intercept


def test_flexibility_increases_loss_only_in_small_samples(view):
    small_sample_curves, (flexible, straight) = get_curves_and_losses(view, 8, 500)
    large_sample_curves, (flexible_on_many, straight_on_many) = get_curves_and_losses(view, 8, 8000)
    assert flexible - straight > 0.005 > 5 * abs(flexible_on_many - straight_on_many)
    assert small_sample_curves.std(axis=0).mean() > 3 * large_sample_curves.std(axis=0).mean()
