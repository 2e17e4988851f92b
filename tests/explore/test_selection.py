"""Tests of the data that `explore.survivors` plots."""

import numpy as np
import pytest

import rarelearn as rl
from tests.explore.helpers import set_sliders


@pytest.fixture(scope="module")
def view():
    return rl.explore.survivors()


def get_bar_heights(view, **values):
    """Return the percentages drawn for the real predictors, and for the noise."""
    set_sliders(view, **values)
    return [np.array([bar.get_height() for bar in bars]) for bars in view.figure.axes[0].containers]


def test_title_and_summary_match_bar_heights(view):
    real, noise = get_bar_heights(view, events=60, strength=0.02, study=2)
    assert (len(real), len(noise)) == (4, 10)
    title = f"With 60 events, the top noise predictor is kept in {noise.max():.0f}% of runs"
    assert view.figure.axes[0].get_title("left") == title
    assert f"weak {real[1]:.0f}%, twin 1 {real[2]:.0f}%" in view.summary


def test_more_events_reduce_noise_selection(view):
    few, many = (
        [get_bar_heights(view, events=events, strength=0.02, study=study) for study in (1, 4, 7)]
        for events in (40, 400)
    )
    assert np.mean([noise.max() for _, noise in few]) > 60
    assert np.mean([noise for _, noise in many]) < 2
    assert all(real[0] == 100 and real[2:].sum() >= 100 for real, _ in many)


def test_large_penalty_drops_weak_predictor_despite_many_events(view):
    real, noise = get_bar_heights(view, events=400, strength=0.06, study=1)
    assert (real[0], real[1], noise.max()) == (100, 0, 0)
