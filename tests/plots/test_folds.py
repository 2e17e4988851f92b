"""Tests of the data that `plots.fold_counts` draws."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import rarelearn as rl


def plot_fold_counts(events, **options):
    y = np.concatenate([np.arange(10) < n for n in events])
    table = rl.fold_counts(y, np.arange(len(y)) // 10 + 1)
    return rl.plots.fold_counts(table, ax=Figure().subplots(), **options)


def test_bars_show_event_counts_and_label_empty_fold():
    ax = plot_fold_counts([0, 1, 4, 3])
    assert [bar.get_height() for bar in ax.patches] == [0, 1, 4, 3]
    assert [text.get_text() for text in ax.texts] == ["none", "1", "4", "3"]
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("events", "expected_range"),
    [([0, 4], "0 to 4 events"), ([2, 2], "2 events"), ([1, 1], "1 event"), ([0, 0], "0 events")],
)
def test_title_defaults_to_event_range(events, expected_range):
    assert plot_fold_counts(events).get_title("left") == f"Each fold holds {expected_range}"
    assert plot_fold_counts(events, title="Mine").get_title("left") == "Mine"
