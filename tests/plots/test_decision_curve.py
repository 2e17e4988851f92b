"""Tests of the data that `plots.decision_curve` draws."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import rarelearn as rl
from tests.plots.helpers import get_lines

Y, WEAK, PERFECT = [1, 0, 0, 0], [0.3, 0.6, 0.3, 0.1], [1, 0, 0, 0]


@pytest.fixture
def ax():
    return Figure().subplots()


def plot_and_get_lines(ax, p, thresholds=(0.2, 0.5), **options):
    rl.plots.decision_curve(rl.net_benefit(Y, p, thresholds), ax=ax, **options)
    return get_lines(ax)


def test_model_and_reference_lines_are_sorted_by_threshold(ax):
    lines = plot_and_get_lines(ax, WEAK, thresholds=[0.5, 0.2])
    assert np.allclose(lines["Model"], [[0.2, 0.125], [0.5, -0.25]])
    assert np.allclose(lines["Treat all"], [[0.2, 0.0625], [0.5, -0.5]])
    assert np.allclose(lines["Treat none"], [[0.2, 0], [0.5, 0]])


def test_better_second_model_shares_axes_and_reference_lines(ax):
    plot_and_get_lines(ax, WEAK, label="Weak", title="Two models")
    plot_and_get_lines(ax, PERFECT, label="Perfect")
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    assert labels == ["Treat all", "Treat none", "Weak", "Perfect"]
    assert ax.get_ylim()[0] < 0 < 0.25 < ax.get_ylim()[1]
    assert ax.get_title("left") == "Two models"


def test_worse_second_model_keeps_y_limit(ax):
    plot_and_get_lines(ax, PERFECT)
    plot_and_get_lines(ax, WEAK)
    assert ax.get_ylim()[1] > 0.25


def test_existing_line_does_not_suppress_reference_lines(ax):
    ax.axvline(0.3)
    assert {"Treat all", "Treat none"} <= set(plot_and_get_lines(ax, WEAK))


def test_y_limits_include_zero_without_positive_benefit(ax):
    plot_and_get_lines(ax, WEAK, thresholds=[0.7, 0.9])
    assert ax.get_ylim()[0] < 0 < ax.get_ylim()[1]
