"""Explorer of the events' share of the log loss."""

import numpy as np
from matplotlib.axes import Axes

from .. import plots
from ..stats.scores import loss_shares
from .sliders import Explorer, Slider


def loss_share() -> Explorer:
    """Explore the events' share of the log loss, by their number and the predicted risks."""

    def draw_loss_shares(ax: Axes, events: int, p_event: float, p_other: float) -> str:
        y = np.arange(100) < events
        table = loss_shares(y, np.where(y, p_event, p_other))
        plots.loss_shares(table, ax=ax)
        event_loss, non_event_loss, mean_loss = table["mean"]
        return (
            f"An event costs {event_loss:.3f} and a non-event {non_event_loss:.3f}. "
            f"Mean loss: {mean_loss:.4f}."
        )

    return Explorer(
        draw_loss_shares,
        alt="Two bars compare the events' share of 100 rows with their share of the log loss.",
        size=(7.2, 2.4),
        events=Slider("Events in 100 rows", 2, 1, 40, 1),
        p_event=Slider("Risk given to each event", 0.2, 0.025, 0.975, 0.025),
        p_other=Slider("Risk given to each non-event", 0.016, 0.004, 0.16, 0.004),
    )
