"""Tests of the data that `explore.rebalance` plots."""

import re

import numpy as np
import pytest

import rarelearn as rl


@pytest.fixture(scope="module")
def view():
    return rl.explore.rebalance()


def get_curve_and_point(view, events):
    view.sliders["events"].value = events
    curve, point = view.figure.axes[0].lines
    return curve.get_xydata(), point.get_xydata()[0]


@pytest.mark.parametrize("events", [40, 80, 400, 1000, 2000])
def test_smote_point_lies_on_plain_roc_curve(view, events):
    curve, (false_alarms, caught) = get_curve_and_point(view, events)
    assert caught == pytest.approx(np.interp(false_alarms, *curve.T), abs=0.02)
    assert false_alarms < view.figure.axes[0].get_xlim()[1]
    assert f"SMOTE at 0.5: sensitivity {caught:.2f}, specificity {1 - false_alarms:.2f}" in (
        view.summary
    )


def test_more_events_flag_more_of_both_classes(view):
    points = [get_curve_and_point(view, events)[1] for events in [40, 400, 2000]]
    assert (np.diff(points, axis=0) > 0).all()


def test_models_match_without_synthetic_events(view):
    get_curve_and_point(view, 40)
    smote, plain = re.findall(r"sensitivity.*?%", view.summary)
    assert smote == plain
    assert "plain model at 0.500" in view.summary


def test_full_balance_inflates_risks_and_matches_prevalence_threshold(view):
    get_curve_and_point(view, 2000)
    smote, plain = (
        np.array(re.findall(r"\d+\.\d+", half), float)
        for half in re.findall(r"sensitivity.*?%", view.summary)
    )
    assert "plain model at 0.020" in view.summary
    assert smote[:3] == pytest.approx(plain[:3], abs=0.05)
    assert smote[3] > 10 * plain[3]
