"""Explorer of Riley's sample size criteria and the rule of ten events per variable."""

import numpy as np
from matplotlib.axes import Axes

from .._inputs import suppress_rare_event_warnings
from ..plots.style import BLUE, GREY, ORANGE, add_title_and_legend
from ..stats.planning import STRONG_AUC, sample_size
from .sliders import Explorer, Slider

AUC_GRID = np.arange(65, 91) / 100
Y_TICKS = [3, 10, 30, 100, 300, 1000]


def events_needed() -> Explorer:
    """Explore the events that a model needs, by its parameters, prevalence and expected AUC.

    Examples
    --------
    >>> view = events_needed()
    >>> view.sliders["parameters"].value = 20
    >>> view.summary
    "Riley's criteria ask for ... The rule of ten asks for 200 events."
    """

    def draw_required_events(ax: Axes, auc: float, parameters: int, percent: int) -> str:
        prevalence = percent / 100

        with suppress_rare_event_warnings():  # the shaded region and summary give the warning
            plans = {
                grid_auc: sample_size(auc=grid_auc, parameters=parameters, prevalence=prevalence)
                for grid_auc in map(float, AUC_GRID)
            }
        curve = [plan["required"] * prevalence for plan in plans.values()]
        rows = plans[auc]["required"]
        strictest = str(plans[auc].idxmax()).replace("_", " ")
        events = rows * prevalence
        ax.plot(AUC_GRID, curve, color=BLUE, label="Riley's criteria")
        ax.axhline(10 * parameters, color=GREY, linestyle="--", label="Ten events\nper variable")
        ax.plot(auc, events, "o", color=BLUE, ms=9, mec="black", clip_on=False)
        ax.axvspan(
            STRONG_AUC,
            AUC_GRID[-1],
            color=ORANGE,
            alpha=0.15,
            linewidth=0,
            label="Shrinkage formula\nis too hopeful",
        )
        ax.set(xlabel="AUC that you expect the model to reach", xlim=(AUC_GRID[0], AUC_GRID[-1]))
        ax.set(ylabel="Events (log scale)", yscale="log", ylim=(2, 2000))
        ax.set_yticks(Y_TICKS, [f"{tick:,}" for tick in Y_TICKS])
        ax.minorticks_off()
        add_title_and_legend(ax, f"At the dot, the strictest criterion is {strictest}")
        caution = " For a model this strong, that is often too few." if auc > STRONG_AUC else ""
        return (
            f"Riley's criteria ask for {rows:,} rows, with about {events:,.0f} events: "
            f"{events / parameters:.1f} per variable.{caution} The rule of ten asks for "
            f"{10 * parameters} events."
        )

    return Explorer(
        draw_required_events,
        alt="The events that Riley's criteria ask for at each AUC, beside the rule of ten.",
        auc=Slider("Expected AUC", 0.7, AUC_GRID[0], AUC_GRID[-1], 0.01),
        parameters=Slider("Parameters", 11, 1, 30, 1),
        percent=Slider("Prevalence (%)", 12, 1, 30, 1),
    )
