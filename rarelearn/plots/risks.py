"""Plots of predicted risks and their calibration."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import StepPatch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..stats import calibration as stats
from .style import EVENT, GREY, NON_EVENT, draw_interval_band, get_or_create_axes

HISTOGRAM_HEIGHT = 0.07  # of one histogram of risks, in Axes coordinates


def probabilities(oof: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Plot each row's predicted probability in one strip per model, and mark the prevalence.

    Parameters
    ----------
    oof : DataFrame
        From `rarelearn.out_of_fold` or `rarelearn.heart_failure_study`.
    title, ax
        As for `loss_shares`.

    Examples
    --------
    >>> probabilities(pd.DataFrame({"observed": [1, 0], "prob": [0.6, 0.2]})).get_xlabel()
    'Risk'
    """
    rows = oof if "model" in oof else oof.assign(model="")
    model_index, models = pd.factorize(rows["model"])
    ax = get_or_create_axes(ax, (7.2, 1.8 + 0.5 * len(models)))
    jitter = (pd.RangeIndex(len(rows)).to_numpy() * 0.618034 % 1 - 0.5) * 0.6
    for outcome, color, marker, label in [
        (0, NON_EVENT, "o", "Non-event"),
        (1, EVENT, "^", "Event"),
    ]:
        has_outcome = rows["observed"].to_numpy() == outcome
        coordinates = rows["prob"].to_numpy()[has_outcome], (model_index + jitter)[has_outcome]
        ax.scatter(
            *coordinates, s=10 + 10 * outcome, c=color, marker=marker, linewidths=0, label=label
        )
    ax.axvline(rows["observed"].mean(), color=GREY, linestyle="--", linewidth=1, label="Prevalence")
    ax.set_yticks(range(len(models)), models)
    ax.set(xlim=(-0.01, 1), ylim=(len(models) - 0.5, -0.5), xlabel="Risk")
    ax.set_title(title or "Where the predictions lie", loc="left")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax


def calibration(
    y: ArrayLike | pd.DataFrame,
    p: ArrayLike | None = None,
    *,
    bins: int = 5,
    title: str | None = None,
    ax: Axes | None = None,
    **kwargs: Any,
) -> Axes:
    """Plot observed against predicted risk. Call it again to add a model.

    Points with intervals show groups of similar risk, and a line shows the smooth curve. Under
    the axis, a histogram shows the distribution of the risks.

    Parameters
    ----------
    y, p : array-like
        The outcomes and risks. Or give only a table from `rarelearn.calibration_table`, to draw
        its groups alone.
    bins : int
        The number of groups.
    title, ax
        As for `loss_shares`.
    **kwargs
        Passed to ``Axes.errorbar``: ``label``, ``color``, ``marker`` and so on.

    Examples
    --------
    >>> calibration([0, 0, 1, 0, 1, 1], [0.2] * 3 + [0.6] * 3, bins=2).get_ylabel()
    'Observed share of events'
    """
    if p is None and not isinstance(y, pd.DataFrame):
        raise ValueError(
            f"p is None and y has type {type(y).__name__}. Pass the outcomes and the risks as y "
            "and p, or a DataFrame from calibration_table as y."
        )
    table: Any = y if p is None else stats.calibration_table(y, p, bins=bins)
    curve = None if p is None else stats.smooth_calibration(y, p)
    ax = get_or_create_axes(ax, (5.6, 4.8))
    model_index = len(ax.containers)  # each earlier call added one errorbar container
    risk, observed, low, high = table[["mean_prob", "observed", "low", "high"]].to_numpy().T
    max_value = max(high.max(), risk.max(), *([] if curve is None else curve.index))
    axis_max = max(min(1, 1.05 * max_value), ax.get_xlim()[1] if model_index else 0)
    if model_index == 0:
        ax.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1, label="Calibrated")
    kwargs = {"marker": "os^Dv"[model_index % 5], "linewidth": 1.2, "elinewidth": 0.8, **kwargs}
    if curve is not None:
        curve_linestyle = kwargs.get("linestyle", "-")
        kwargs["linestyle"] = "none"
    points = ax.errorbar(risk, observed, yerr=np.array([observed - low, high - observed]), **kwargs)
    if curve is not None:
        color = points[0].get_color()
        ax.plot(curve["observed"], color=color, linestyle=curve_linestyle, linewidth=1.5)
        _draw_risk_histogram(ax, p, color)
    _set_calibration_limits(ax, axis_max)
    ax.set(xlabel="Mean risk" if p is None else "Risk", ylabel="Observed share of events")
    ax.set_title(title or ax.get_title("left") or "Observed against predicted risk", loc="left")
    ax.legend(loc="upper left")
    return ax


def _draw_risk_histogram(ax: Axes, p: Any, color: Any) -> None:
    """Draw a histogram of `p` at the bottom of `ax`, stacked above any existing ones."""
    baseline = HISTOGRAM_HEIGHT * sum(patch.get_gid() == "histogram" for patch in ax.patches)
    counts, edges = np.histogram(p, bins=60, range=(0, np.quantile(p, 0.99)))
    heights = baseline + 0.85 * HISTOGRAM_HEIGHT * counts / counts.max()
    bars = StepPatch(heights, edges, baseline=baseline, color=color, alpha=0.6, linewidth=0)
    ax.add_artist(bars).set(transform=ax.get_xaxis_transform(), gid="histogram")


def _set_calibration_limits(ax: Axes, axis_max: float) -> None:
    """Set both axes to end at `axis_max`, with a margin below y = 0 for the histograms."""
    margin = 0.02 + HISTOGRAM_HEIGHT * sum(patch.get_gid() == "histogram" for patch in ax.patches)
    ax.set_yticks(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, axis_max))
    ax.set(xlim=(0, axis_max), ylim=(-axis_max * margin / (1 - margin), axis_max))


def smooth_calibration(
    curve: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None, **kwargs: Any
) -> Axes:
    """Plot a smooth calibration curve with its band. Call it again to add a model.

    Parameters
    ----------
    curve : DataFrame
        From `rarelearn.smooth_calibration`.
    title, ax
        As for `loss_shares`.
    **kwargs
        Passed to ``Axes.plot``: ``label``, ``color``, ``linestyle`` and so on.

    Examples
    --------
    >>> import rarelearn as rl
    >>> curve = rl.smooth_calibration([0, 1, 0, 1, 0, 1], [0.2] * 3 + [0.6] * 3)
    >>> smooth_calibration(curve).get_xlabel()
    'Risk'
    """
    ax = get_or_create_axes(ax, (5.6, 4.8))
    if not any(line.get_label() == "Calibrated" for line in ax.lines):
        endpoints = [0, curve.index.max()]
        ax.plot(endpoints, endpoints, color=GREY, linestyle="--", linewidth=1, label="Calibrated")
    kwargs = {"label": "Model", "marker": "o" if len(curve) < 10 else "", **kwargs}
    [line] = ax.plot(curve["observed"], **kwargs)
    draw_interval_band(ax, curve, line.get_color())
    ax.set(xlabel="Risk", ylabel="Observed share of events")
    ax.set_title(title or ax.get_title("left") or "Observed against predicted risk", loc="left")
    ax.legend(loc="upper left")
    return ax
