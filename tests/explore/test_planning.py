"""Tests of the data that `explore.events_needed` plots."""

import itertools

import numpy as np
import pytest

import rarelearn as rl
from rarelearn._inputs import suppress_rare_event_warnings
from tests.explore.helpers import set_sliders


@pytest.fixture(scope="module")
def view():
    return rl.explore.events_needed()


def get_plotted_data(view, **values):
    set_sliders(view, **values)
    curve, rule, point = view.figure.axes[0].lines
    return curve.get_xydata(), rule.get_ydata()[0], point.get_xydata()[0]


@pytest.mark.parametrize(("auc", "parameters", "percent"), [(0.65, 30, 1), (0.9, 2, 30)])
def test_marker_matches_sample_size(view, auc, parameters, percent):
    curve, rule, point = get_plotted_data(view, auc=auc, parameters=parameters, percent=percent)
    with suppress_rare_event_warnings():
        rows = rl.sample_size(auc=auc, parameters=parameters, prevalence=percent / 100)["required"]
    assert point == pytest.approx([auc, rows * percent / 100])
    assert point[1] == pytest.approx(np.interp(auc, *curve.T))
    assert rule == 10 * parameters
    assert f"{rows:,} rows" in view.summary


def test_criteria_exceed_rule_of_ten_only_for_weak_models(view):
    curve, rule, _ = get_plotted_data(view, parameters=11, percent=12)
    assert curve[0, 1] > 2 * rule > 2 * curve[-1, 1]


def test_lines_are_within_limits_and_clear_of_legend(view):
    for parameters, percent in itertools.product([1, 30], [1, 30]):
        curve, rule, _ = get_plotted_data(view, parameters=parameters, percent=percent)
        ax = view.figure.axes[0]
        low, high = ax.get_ylim()
        assert low < min(rule, *curve[:, 1])
        assert max(rule, *curve[:, 1]) < high
        assert not ax.get_legend().get_window_extent().overlaps(ax.get_window_extent())


@pytest.mark.parametrize(
    ("parameters", "auc", "criterion"),
    [(1, 0.7, "overall risk"), (11, 0.7, "shrinkage"), (30, 0.9, "optimism")],
)
def test_title_names_strictest_criterion(view, parameters, auc, criterion):
    curve, _, _ = get_plotted_data(view, parameters=parameters, percent=30, auc=auc)
    assert view.figure.axes[0].get_title("left").endswith(criterion)
    assert (np.ptp(curve[:, 1]) == 0) == (criterion == "overall risk")


@pytest.mark.parametrize(("auc", "strong"), [(0.8, False), (0.81, True)])
def test_high_auc_adds_caution_to_summary_without_warning(view, recwarn, auc, strong):
    get_plotted_data(view, auc=auc)
    assert ("too few" in view.summary) == strong
    assert not recwarn
