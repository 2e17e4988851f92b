"""The decision curve plot."""

from typing import Any

import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes

from .style import GREY, draw_interval_band, get_or_create_axes


def decision_curve(
    table: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None, **kwargs: Any
) -> Axes:
    """Plot net benefit against the threshold. Call it again to add a model.

    Parameters
    ----------
    table : DataFrame
        From `rarelearn.net_benefit`. Any columns ``low`` and ``high`` are drawn as a band.
    title, ax
        As for `loss_shares`.
    **kwargs
        Passed to ``Axes.plot``: ``label``, ``color``, ``linestyle`` and so on.

    Examples
    --------
    >>> import rarelearn as rl
    >>> decision_curve(rl.net_benefit([1, 0], [0.6, 0.3], [0.1, 0.4])).get_ylabel()
    'Net benefit (events per row)'
    """
    ax = get_or_create_axes(ax)
    table = table.sort_index()
    y_max = 1.1 * (table.max(axis=None) or 1e-3)
    if any(line.get_label() == "Treat none" for line in ax.lines):
        y_max = max(y_max, ax.get_ylim()[1])
    else:
        ax.plot(table["treat_all"], color=GREY, linestyle="--", linewidth=1.2, label="Treat all")
        ax.plot(table["treat_none"], color=rcParams["text.color"], linewidth=1, label="Treat none")
    ax.set_ylim(-0.3 * y_max, y_max)  # clip "Treat all", which falls far below zero
    kwargs.setdefault("label", "Model")
    [line] = ax.plot(table["model"], **kwargs)
    if "low" in table:
        draw_interval_band(ax, table, line.get_color())
    ax.set(xlabel="Threshold", ylabel="Net benefit (events per row)")
    ax.set_title(
        title or ax.get_title("left") or "A model helps where it tops both lines", loc="left"
    )
    ax.legend(loc="upper right")
    return ax
