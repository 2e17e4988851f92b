"""Tests of the data that `explore.screening` plots."""

from itertools import product

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import rarelearn as rl
from tests.explore.helpers import set_sliders


def compute_screened_auc(X, events, kept, leak):
    y = np.arange(len(X)) < events
    folds = np.arange(len(X)) % 5
    aucs = []
    for fold in range(5):
        train = folds != fold
        weights = X[train & y].mean(axis=0) - X[train & ~y].mean(axis=0)
        screening_differences = X[y].mean(axis=0) - X[~y].mean(axis=0) if leak else weights
        selected = np.argsort(np.abs(screening_differences))[-kept:]
        aucs.append(roc_auc_score(y[~train], X[~train][:, selected] @ weights[selected]))
    return np.mean(aucs)


@pytest.fixture(scope="module")
def view():
    return rl.explore.screening()


def test_curves_match_reference_mean_auc(view):
    noise = np.random.RandomState(2026).normal(size=(20, 300, 1000))
    leaky, leak_free, _ = set_sliders(view, events=20, kept=7).lines
    for line, leak in [(leaky, True), (leak_free, False)]:
        expected = np.mean([compute_screened_auc(X[:, :200], 20, 7, leak) for X in noise])
        assert dict(line.get_xydata())[200] == pytest.approx(expected)
        assert f"{line.get_ydata()[-1]:.2f} {'with the' if leak else 'without'}" in view.summary


@pytest.mark.parametrize(("events", "kept"), list(product([10, 150], [1, 20])))
def test_only_leaky_auc_increases_with_column_count(view, events, kept):
    leaky, leak_free, _ = (
        line.get_ydata() for line in set_sliders(view, events=events, kept=kept).lines
    )
    assert (np.diff(leaky) > 0).all()
    assert leak_free == pytest.approx(0.5, abs=0.1)


def test_keeping_every_column_cannot_leak(view):
    leaky, leak_free, _ = set_sliders(view, events=35, kept=20).lines
    assert leaky.get_ydata()[0] == pytest.approx(leak_free.get_ydata()[0])


def test_fewer_events_increase_leaky_auc(view):
    leaky = [
        set_sliders(view, events=events, kept=10).lines[0].get_ydata() for events in (10, 35, 150)
    ]
    assert (np.diff(leaky, axis=0) < 0).all()
