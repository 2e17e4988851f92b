"""Tests of the data that `explore.calibration_noise` plots."""

import re

import numpy as np
import pytest
from scipy.stats import binomtest

import rarelearn as rl


@pytest.fixture(scope="module")
def view():
    return rl.explore.calibration_noise()


def get_curves(view, events, groups):
    """Return the predicted risks, and each plotted study's event rates, the highlighted last."""
    view.sliders["events"].value, view.sliders["groups"].value = events, groups
    lines = view.figure.axes[0].lines[1:]
    return lines[0].get_xdata(), np.array([line.get_ydata() for line in lines])


@pytest.mark.parametrize("groups", [2, 20])
@pytest.mark.parametrize("events", [10, 600])
def test_curves_have_binomial_variance(view, events, groups):
    predicted, observed = get_curves(view, events, groups)
    rows = 10 * events // groups
    ax = view.figure.axes[0]
    assert observed.shape == (20, groups)
    assert predicted.mean() == pytest.approx(0.1, abs=0.001)
    assert abs(observed.mean() - 0.1) < 3 * np.sqrt(0.1 * 0.9 / (20 * 10 * events))
    variance = np.mean(predicted * (1 - predicted) / rows)
    assert 0.5 < np.mean((observed - predicted) ** 2) / variance < 1.5
    assert predicted.max() < ax.get_xlim()[1]
    assert observed.max() < ax.get_ylim()[1]


@pytest.mark.parametrize("groups", [2, 20])
@pytest.mark.parametrize("events", [10, 600])
def test_error_bars_are_wilson_intervals(view, events, groups):
    _, observed = get_curves(view, events, groups)
    rows = 10 * events // groups
    ax = view.figure.axes[0]

    wilson = [binomtest(round(s * rows), rows).proportion_ci(method="wilson") for s in observed[-1]]
    assert np.allclose(np.array(ax.collections[0].get_segments())[:, :, 1], wilson)


def test_quadrupling_events_halves_mean_error(view):
    def get_mean_error(events):
        get_curves(view, events, 5)
        return float(re.search(r"([\d.]+) percentage points", view.summary)[1])

    assert get_mean_error(50) / get_mean_error(200) == pytest.approx(2, rel=0.15)


def test_interval_miss_rate_matches_confidence_level(view):
    get_curves(view, 600, 10)
    miss_rate = int(re.search(r"(\d+)% of the studies", view.summary)[1]) / 100
    assert miss_rate == pytest.approx(1 - 0.95**10, abs=3 * np.sqrt(0.24 / 200))
