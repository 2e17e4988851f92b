"""Tests of the data that `explore.cost_threshold` and `explore.prevalence` plot."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_score

import rarelearn as rl


@pytest.mark.parametrize("miss", [1, 9, 25])
def test_cost_curve_and_marker_match_confusion_matrix(miss):
    oof = rl.heart_failure_study("GLM", n_jobs=1)

    def compute_cost(threshold):
        return np.sum(confusion_matrix(oof["observed"], oof["prob"] >= threshold) * unit_costs)

    unit_costs = [[0, 1], [miss, 0]]
    view = rl.explore.cost_threshold()
    view.sliders["miss"].value = miss
    curve, without_model, marker = view.figure.axes[0].lines
    assert curve.get_drawstyle() == "steps-pre"  # a cost applies up to its own threshold
    for threshold in np.linspace(0, 1, 23):
        assert curve.get_ydata()[np.searchsorted(curve.get_xdata(), threshold)] == compute_cost(
            threshold
        )
    t = 1 / (1 + miss)
    assert marker.get_xydata().tolist() == [[t, compute_cost(t)]]
    assert t < view.figure.axes[0].get_xlim()[1]
    assert without_model.get_ydata()[0] == min(259, 35 * miss)
    assert f"cost {compute_cost(t)}." in view.summary


@pytest.mark.parametrize(
    ("percent", "sensitivity", "specificity"),
    [(0.5, 50, 80), (0.5, 100, 99.5), (1, 90, 90), (20, 50, 99.5), (20, 100, 80)],
)
def test_ppv_marker_matches_precision_score(percent, sensitivity, specificity):
    view = rl.explore.prevalence()
    view.move(percent, sensitivity, specificity)
    among_events = percent * np.array([sensitivity, 100 - sensitivity])
    among_others = (100 - percent) * np.array([100 - specificity, specificity])
    sizes = [*among_events, *among_others]
    ppv = 100 * precision_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=sizes)

    curve, _, marker = view.figure.axes[0].lines
    assert np.allclose(marker.get_xydata(), [[percent, ppv]])
    assert np.interp(percent, *curve.get_data()) == pytest.approx(ppv)
    assert np.all(np.diff(curve.get_ydata()) > 0)
    assert view.summary.endswith(f"Precision: {ppv:.1f}%.")


def test_only_specificity_raises_ppv_above_half_at_one_percent_prevalence():
    def get_ppv_at_slider_max(name):
        view = rl.explore.prevalence()
        view.sliders[name].value = view.sliders[name].max
        return view.figure.axes[0].lines[2].get_ydata()[0]

    assert get_ppv_at_slider_max("sensitivity") < 50 < get_ppv_at_slider_max("specificity")
