"""Tests of the data that the probability and calibration plots draw."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rarelearn as rl


@pytest.fixture
def ax():
    return Figure().subplots()


def make_calibration_table(scale):
    p = np.linspace(0.01, 1, 40) * scale
    return rl.calibration_table(np.arange(40) % 7 == 6, p, bins=4)


def test_calibration_plots_table_points_and_intervals(ax):
    table = make_calibration_table(0.5)
    points, _, (bars,) = rl.plots.calibration(table, ax=ax).containers[0]
    assert np.allclose(points.get_xydata(), table[["mean_prob", "observed"]])
    assert np.allclose(np.array(bars.get_segments())[:, :, 1], table[["low", "high"]])


@pytest.mark.parametrize("scales", [(0.1, 0.95), (0.95, 0.1)])
def test_second_model_shares_axes_and_diagonal(ax, scales):
    rl.plots.calibration(make_calibration_table(scales[0]), ax=ax, label="First", title="Kept")
    rl.plots.calibration(make_calibration_table(scales[1]), ax=ax, label="Second")
    combined = pd.concat(map(make_calibration_table, scales))
    assert ax.get_xlim()[1] == ax.get_ylim()[1] >= combined[["mean_prob", "high"]].max(axis=None)
    assert [text.get_text() for text in ax.get_legend().texts] == ["Calibrated", "First", "Second"]
    assert len({container[0].get_marker() for container in ax.containers}) == 2
    assert ax.get_title("left") == "Kept"


def test_axis_limits_shrink_for_very_rare_outcome(ax):
    table = rl.calibration_table(np.arange(5000) >= 4990, np.linspace(0, 0.004, 5000), bins=5)
    rl.plots.calibration(table, ax=ax)
    assert table["high"].max() <= ax.get_xlim()[1] < 0.03


@pytest.mark.parametrize("outcome", [0, 1])
def test_calibration_accepts_single_class(ax, outcome):
    rl.plots.calibration(rl.calibration_table([outcome] * 6, [0.2] * 6), ax=ax)
    assert np.allclose(ax.containers[0][0].get_xydata(), [[0.2, outcome]])
    assert ax.get_ylim()[0] <= outcome <= ax.get_ylim()[1]


def test_probabilities_plots_one_strip_per_model(ax):
    oof = pd.DataFrame(
        {"observed": [1, 0, 0] * 2, "prob": [0.3, 0.1, 0.2, 0.9, 0.5, 0.6], "model": [*"bbbaaa"]},
        index=[7, 8, 9] * 2,
    )
    others, events = (c.get_offsets() for c in rl.plots.probabilities(oof, ax=ax).collections)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["b", "a"]
    assert events[:, 0].tolist() == [0.3, 0.9]
    assert events[:, 1].round().tolist() == [0, 1]
    assert others[:, 0].tolist() == [0.1, 0.2, 0.5, 0.6]
    assert others[:, 1].round().tolist() == [0, 0, 1, 1]
    assert ax.lines[0].get_xdata()[0] == pytest.approx(1 / 3)


def test_outcomes_and_risks_add_smooth_curve_and_histogram(ax):
    p = np.linspace(0.01, 0.5, 400) ** 2
    y = np.random.RandomState(0).uniform(size=400) < p
    rl.plots.calibration(y, p, bins=4, ax=ax)
    rl.plots.calibration(y, 2 * p, bins=4, ax=ax)
    groups, curve = rl.calibration_table(y, p, bins=4), rl.smooth_calibration(y, p)
    assert np.allclose(ax.containers[0][0].get_xydata(), groups[["mean_prob", "observed"]])
    assert any(np.array_equal(line.get_ydata(), curve["observed"]) for line in ax.lines)
    first, second = (patch.get_data() for patch in ax.patches)
    assert first.values.argmax() == 0  # most of these risks are small
    assert second.edges[-1] == pytest.approx(2 * np.quantile(p, 0.99))
    zero = ax.transLimits.transform((0, 0))[1]
    assert first.values.max() < second.baseline < second.values.max() < zero


def test_calibration_rejects_outcomes_without_risks(ax):
    with pytest.raises(ValueError, match="y has type list. Pass the outcomes and the risks"):
        rl.plots.calibration([0, 1], ax=ax)
