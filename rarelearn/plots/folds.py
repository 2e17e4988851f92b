"""The bar chart of events per fold."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .._text import format_count
from .style import EVENT, get_or_create_axes


def fold_counts(table: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Plot the number of events in each fold.

    Parameters
    ----------
    table : DataFrame
        From `rarelearn.fold_counts`.
    title, ax
        As for `loss_shares`.

    Examples
    --------
    >>> import rarelearn as rl
    >>> fold_counts(rl.fold_counts([1, 0, 0, 0], [1, 1, 2, 2])).get_title("left")
    'Each fold holds 0 to 1 events'
    """
    ax = get_or_create_axes(ax, (7.2, 3))
    events = table["events"]
    bars = ax.bar(table.index.astype(str), events, color=EVENT)
    ax.bar_label(bars, [str(n) if n else "none" for n in events], padding=2)
    ax.set(xlabel="Fold", ylabel="Events", ylim=(0, max(events.max(), 1) * 1.2))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    min_events, max_events = events.min(), events.max()
    event_range = (
        format_count(max_events, "event")
        if min_events == max_events
        else f"{min_events} to {max_events} events"
    )
    ax.set_title(title or f"Each fold holds {event_range}", loc="left")
    return ax
