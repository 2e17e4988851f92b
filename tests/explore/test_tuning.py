"""Tests of the data that `explore.penalty` plots."""

import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale

import rarelearn as rl
from tests.course.independent_solutions.lesson05 import create_elastic_net
from tests.plots.helpers import get_bars, get_lines

X, Y = rl.datasets.heart_failure(30)
X["log_cpk"] = np.log(X.pop("creatinine_phosphokinase"))
FOLDS = rl.datasets.heart_failure_folds()["five_fold"]


def create_explorer(strength, mixing):
    view = rl.explore.penalty()
    view.sliders["strength"].value, view.sliders["mixing"].value = strength, mixing
    return view


@pytest.mark.parametrize(("strength", "mixing"), [(0, 0), (0, 1), (0.05, 0.5), (0.2, 0), (0.02, 1)])
def test_coefficients_and_deviances_match_scikit_learn(strength, mixing):
    reference = create_elastic_net(len(Y) * strength, mixing if strength else 0, tol=1e-9).fit(
        scale(X), Y
    )
    view = create_explorer(strength, mixing)
    [ax] = view.figure.axes
    assert get_bars(ax)[X.columns].to_numpy() == pytest.approx(reference.coef_[0], abs=1e-5)
    assert get_bars(ax).abs().max() < ax.get_xlim()[1]
    assert f"keeps {np.count_nonzero(reference.coef_)} of 11" in ax.get_title("left")
    fitted = 2 * log_loss(Y, reference.predict_proba(scale(X)))
    oof = rl.out_of_fold(rl.PenalizedLogistic(mixing, strength), X, Y, FOLDS)
    held_out = 2 * log_loss(Y, oof["prob"])
    assert view.summary == f"Deviance: {fitted:.3f} on the fitted rows, {held_out:.3f} held out."


def test_max_lasso_penalty_gives_baseline_model():
    view = create_explorer(0.2, 1)
    assert not get_bars(view.figure.axes[0]).any()
    assert f"{2 * log_loss(Y, np.full(len(Y), Y.mean())):.3f} on the fitted" in view.summary


def test_unpenalized_markers_are_independent_of_penalty():
    [ax] = create_explorer(0.2, 1).figure.axes
    [unpenalized] = create_explorer(0, 1).figure.axes
    assert get_lines(ax)["No penalty"][:, 0] == pytest.approx(get_bars(unpenalized).to_numpy())
