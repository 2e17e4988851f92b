"""The bar chart of log loss by class."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from .style import EVENT, NON_EVENT, get_or_create_axes


def loss_shares(table: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Plot the events' share of the rows and their share of the log loss.

    Parameters
    ----------
    table : DataFrame
        From `rarelearn.loss_shares`.
    title : str, optional
        Replaces the default title.
    ax : Axes, optional
        The Axes to draw on. By default, a new figure is created.

    Examples
    --------
    >>> import rarelearn as rl
    >>> loss_shares(rl.loss_shares([1, 0, 0, 0], [0.4, 0.1, 0.1, 0.2])).get_title("left")
    'Events are 25% of the rows and add 68% of the loss'
    """
    ax = get_or_create_axes(ax, (7.2, 2.4))
    row_share = table.loc["event", "count"] / table.loc["all", "count"]
    loss_share = table.loc["event", "share"]
    bar_labels = ["Log loss", "Rows"]
    ax.barh(bar_labels, [loss_share, row_share], color=EVENT, label="Events")
    ax.barh(
        bar_labels,
        [1 - loss_share, 1 - row_share],
        left=[loss_share, row_share],
        color=NON_EVENT,
        label="Non-events",
    )
    ax.set(xlim=(0, 1), xlabel="Share of the total")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_title(
        title or f"Events are {row_share:.0%} of the rows and add {loss_share:.0%} of the loss",
        loc="left",
    )
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax
