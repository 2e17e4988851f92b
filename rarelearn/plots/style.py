"""Plot style and shared drawing helpers. The palette is Okabe and Ito's, colour-blind safe."""

from typing import TYPE_CHECKING, Any

from cycler import cycler

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREEN, PURPLE, GREY = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#666666"
EVENT, NON_EVENT = "#D55E00", "#56B4E9"

STYLE: dict[Any, Any] = {
    "figure.figsize": (7.2, 3.8),
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "savefig.facecolor": "auto",
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor"], "black"),
    **dict.fromkeys(["xtick.color", "ytick.color"], "black"),
    "figure.constrained_layout.use": True,
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "font.size": 10,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PURPLE, GREY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "legend.frameon": False,
    "lines.linewidth": 2,
}


def get_or_create_axes(ax: "Axes | None", figsize: tuple[float, float] | None = None) -> "Axes":
    """Return `ax`, or the Axes of a new figure if it is None."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=figsize, layout="constrained")[1]


def draw_interval_band(ax: "Axes", table: Any, color: Any) -> None:
    """Shade between the ``low`` and ``high`` columns of `table`, against its index."""
    ax.fill_between(table.index, table["low"], table["high"], color=color, alpha=0.2, linewidth=0)


def add_title_and_legend(ax: "Axes", title: str) -> None:
    """Add `title` at a fixed height, and a legend to the right of `ax`."""
    ax.set_title(title, y=1)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
