"""A report's figures."""

import re

import matplotlib.style
import numpy as np
import pytest
from scipy.special import expit

import rarelearn as rl
from rarelearn.auditing.reporting.figure import draw_effects_figure, draw_scores_figure
from rarelearn.auditing.reporting.sections import select_curves
from tests.auditing.helpers import make_patients, run_fast_audit


def draw_report_figure(report):
    return draw_scores_figure(report.calibration_curve, report.decision_curve, report.threshold)


def test_figure_plots_report_curves():
    report = run_fast_audit(make_patients(), miss=4)
    for ax, table, column in zip(
        draw_report_figure(report).axes,
        [report.calibration_curve, report.decision_curve],
        ["observed", "model"],
        strict=True,
    ):
        lines = {line.get_label(): line for line in ax.lines}
        np.testing.assert_array_equal(lines["Model"].get_ydata(), table[column])
        assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {*table.low, *table.high}
    assert lines["Threshold"].get_xdata()[0] == 0.2


def test_effects_figure_plots_odds_ratios_from_the_strongest_down():
    effects = run_fast_audit(make_patients(1000)).effects
    axes = draw_effects_figure(select_curves(effects)).axes
    assert [ax.get_xlabel() for ax in axes] == ["marker", "age", "income"]
    expected = np.exp(effects.query("predictor == 'age'")["log_odds_ratio"])
    np.testing.assert_array_equal(axes[1].lines[-1].get_ydata(), expected)


def test_column_name_in_figure_is_not_parsed_as_math():
    report = run_fast_audit(make_patients().rename(columns={"income": r"$\x{ in $"}))
    assert list(report._render_images()) == ["scores", "effects"]


def test_binary_predictors_have_no_effects_figure():
    frame = make_patients().assign(is_old=lambda f: f["age"] > 60)[["is_old", "ward", "died"]]
    assert list(run_fast_audit(frame)._render_images()) == ["scores"]


def test_figure_ignores_active_style():
    report = run_fast_audit(make_patients())
    with matplotlib.style.context("dark_background"):
        dark_images = report._render_images()
    assert dark_images == report._render_images()


@pytest.fixture(scope="module")
def very_rare_report():
    rng = np.random.RandomState(0)
    p = expit(rng.normal(-7.5, 0.6, 100_000))
    return rl.validate(rng.rand(len(p)) < p, p)


def test_very_rare_outcome_keeps_significant_digits(very_rare_report):
    assert not re.search(r"0\.0{3,}(?!\d)", repr(very_rare_report))


def test_very_rare_outcome_has_readable_axes(very_rare_report):
    figure = draw_report_figure(very_rare_report)
    figure.draw_without_rendering()
    for ax in figure.axes:
        boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
        assert all(left.x1 < right.x0 for left, right in zip(boxes, boxes[1:], strict=False))
    assert figure.axes[-1].get_ylim()[1] < 2 * very_rare_report.events / very_rare_report.rows
