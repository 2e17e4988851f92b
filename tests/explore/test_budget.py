"""Tests of the data that `explore.alert_budget` plots."""

import numpy as np
import pytest

import rarelearn as rl
from rarelearn.explore.budget import _predict_test_flights


@pytest.fixture(scope="module")
def view():
    return rl.explore.alert_budget()


@pytest.mark.parametrize("alerts", [10, 70, 150])
def test_markers_match_rates_of_ranked_lists(view, alerts):
    table, p = _predict_test_flights()
    tie_averaged = table.assign(
        p=p, late=table["late"].groupby([table["date"], p]).transform("mean")
    )
    ranked = tie_averaged.sort_values("p", ascending=False)
    total = 184 * alerts
    daily = ranked.groupby("date").head(alerts)["late"].sum()
    caught = np.array([ranked["late"].head(total).sum(), daily, total * table["late"].mean()])
    view.sliders["alerts"].value = alerts
    for ax, denominator in zip(view.figure.axes, [total, table["late"].sum()], strict=True):
        markers = np.concatenate([line.get_xydata() for line in ax.lines[1::2]])
        np.testing.assert_allclose(markers, np.c_[[alerts] * 3, 100 * caught / denominator])
    assert f"{alerts} alerts on each day, precision is {daily / total:.1%}" in view.summary


def test_single_threshold_is_best_at_every_budget(view):
    for ax in view.figure.axes:
        threshold, daily, at_random = (line.get_ydata() for line in ax.lines[::2])
        assert np.all(threshold > daily)
        assert np.all(daily > at_random)
