"""Draw a report's figures. They are created without pyplot, so they open no window."""

import math
import textwrap

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from ... import plots
from ...plots.display import render_png
from ...plots.style import STYLE
from ..formatting import format_quantity, format_values
from .render import FIGURE_WIDTH_INCHES, Image

_SCORES_ALT_TEXT = (
    "Left: the observed share of events as a smooth curve of the risk, with a band, and a diagonal "
    "for perfect calibration. Right: the model's net benefit at each threshold, with a band, "
    "beside flagging all and flagging none. The chosen threshold is marked."
)
_PANELS_PER_ROW = 3


def draw_scores_figure(
    calibration_curve: pd.DataFrame, decision_curve: pd.DataFrame, threshold: float
) -> Figure:
    """Return the calibration curve beside the decision curve."""
    figure = Figure(figsize=(FIGURE_WIDTH_INCHES, 3.5))
    left, right = figure.subplots(1, 2)
    plots.smooth_calibration(calibration_curve, ax=left, title="Can the risks be believed?")
    plots.decision_curve(decision_curve, ax=right, title="Is the model worth using?")
    right.axvline(threshold, color=plots.ORANGE, linestyle=":", label="Threshold")
    right.legend(loc="upper right")
    for ax in (left, right):
        ax.locator_params(axis="x", nbins=4)  # the labels of small risks are long
    return figure


def draw_effects_figure(curves: dict[str, pd.DataFrame]) -> Figure:
    """Return a panel for each predictor's odds ratio against its median, on one log scale."""
    row_count = math.ceil(len(curves) / _PANELS_PER_ROW)
    figure = Figure(figsize=(FIGURE_WIDTH_INCHES, 0.5 + 2.1 * row_count))
    figure.suptitle("How does the risk change with each number?")
    figure.supylabel("Odds ratio against the median", fontsize="medium")
    axes = figure.subplots(row_count, min(len(curves), _PANELS_PER_ROW), sharey=True, squeeze=False)
    for ax, (name, curve) in zip(axes.flat, curves.items(), strict=False):
        ax.axhline(1, color="gray", linewidth=0.8)
        ax.plot(curve["value"], np.exp(curve["log_odds_ratio"]), marker=".", markersize=4)
        ax.set_xlabel(textwrap.fill(name, 26, max_lines=2, placeholder="…"), parse_math=False)
        ax.locator_params(axis="x", nbins=3)
    for ax in axes.flat[len(curves) :]:
        ax.remove()
    ax = axes[0, 0]
    ax.set_yscale("log")
    low, high = ax.get_ylim()
    ax.set_ylim(min(low, 0.45), max(high, 2.2))
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 200 else (1,)))
    ax.yaxis.set_major_formatter(lambda value, _: format_quantity(value))
    ax.yaxis.set_minor_locator(NullLocator())
    return figure


@matplotlib.style.context(["default", STYLE])
def render_scores_image(
    calibration_curve: pd.DataFrame, decision_curve: pd.DataFrame, threshold: float
) -> Image:
    """Return `draw_scores_figure` in the course's style, whichever style is active."""
    figure = draw_scores_figure(calibration_curve, decision_curve, threshold)
    return Image(render_png(figure), _SCORES_ALT_TEXT)


@matplotlib.style.context(["default", STYLE])
def render_effects_image(curves: dict[str, pd.DataFrame]) -> Image:
    """Return `draw_effects_figure` in the course's style, whichever style is active."""
    alt_text = (
        f"A curve for each of {format_values(curves, len(curves))}: the odds ratio against its "
        "median, from its 1st to its 99th percentile. report.effects has the values."
    )
    return Image(render_png(draw_effects_figure(curves)), alt_text)
