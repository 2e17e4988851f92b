"""Tests of the data that `explore.overfitting` plots."""

import numpy as np
import pytest

import rarelearn as rl


@pytest.fixture(scope="module")
def corners():
    """Return the AUCs by label, the summary and the x limits, keyed by (rows, noise)."""
    view = rl.explore.overfitting()
    results = {}
    for rows, noise in [(300, 0), (300, 12), (3000, 12), (3000, 0)]:
        view.sliders["rows"].value, view.sliders["noise"].value = rows, noise
        (ax,) = view.figure.axes
        aucs = {line.get_label(): line.get_xdata() for line in ax.lines}
        results[rows, noise] = aucs, view.summary, ax.get_xlim()
    return results


def test_points_are_within_axis_limits(corners):
    for aucs, _, (left, right) in corners.values():
        assert all(((left < values) & (values < right)).all() for values in aucs.values())


def test_summary_reports_mean_aucs(corners):
    for aucs, summary, _ in corners.values():
        apparent, corrected, true = (f"{values.mean():.2f}" for values in aucs.values())
        assert f"apparent AUC {apparent}, corrected {corrected}, true {true}." in summary


def test_noise_raises_apparent_auc_and_lowers_true_auc(corners):
    plain, noisy = corners[300, 0][0], corners[300, 12][0]
    assert noisy["Apparent"].mean() > plain["Apparent"].mean()
    assert noisy["True"].mean() < plain["True"].mean()
    assert noisy["True"].mean() < noisy["Corrected"].mean() < noisy["Apparent"].mean()


def test_large_sample_has_little_optimism(corners):
    aucs = corners[3000, 0][0]
    assert np.ptp([values.mean() for values in aucs.values()]) < 0.015
