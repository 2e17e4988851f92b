"""Explorers of folds with one event or none."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ..plots.style import BLUE, GREY, ORANGE
from ..stats.empty_folds import any_empty_fold_probability, empty_fold_probability
from ..stats.scores import log_loss
from .sliders import Explorer, Slider


def one_event() -> Explorer:
    """Explore a model's log loss against the baseline's, on 1 event and 19 non-events.

    Examples
    --------
    >>> one_event().summary
    "Model 0.1639, baseline 0.1985. They tie when the event's risk is 0.050."
    """
    y = np.arange(20) == 0
    baseline_loss = log_loss(y, np.full(len(y), y.mean()))
    risks = np.geomspace(0.005, 0.4, 80)

    def draw_fold_loss(ax: Axes, p_event: float, p_other: float) -> str:
        loss = log_loss(y, np.where(y, p_event, p_other))
        curve = loss + np.log(p_event / risks) / len(y)  # only the event's term changes
        ax.plot(risks, curve, color=BLUE, label="Model")
        ax.axhline(baseline_loss, color=GREY, linestyle="--", label="Baseline")
        ax.plot(p_event, loss, "o", color=BLUE, markersize=9, clip_on=False)
        ax.set(xlabel="Risk given to the one event", ylabel="Mean log loss of the fold")
        ax.set(xlim=(0, 0.4), ylim=(0, 0.45), yticks=[0, 0.2, 0.4])
        comparison = "beats" if loss < baseline_loss else "loses to"
        comparison = "ties with" if np.isclose(loss, baseline_loss) else comparison
        ax.set_title(f"On this fold the model {comparison} the baseline")
        ax.legend(loc="upper right")
        tie_risk = p_event * np.exp(len(y) * (loss - baseline_loss))
        return (
            f"Model {loss:.4f}, baseline {baseline_loss:.4f}. "
            f"They tie when the event's risk is {tie_risk:.3f}."
        )

    return Explorer(
        draw_fold_loss,
        alt="The fold's loss falls as its one event's risk rises, and crosses the baseline's.",
        size=(7.2, 3.2),
        p_event=Slider("Risk given to the event", 0.1, 0.01, 0.4, 0.01),
        p_other=Slider("Risk given to each non-event", 0.05, 0.01, 0.12, 0.01),
    )


def empty_fold() -> Explorer:
    """Explore the probability of a fold with no events, by the numbers of events, folds and rows.

    Examples
    --------
    >>> empty_fold().summary
    'Any fold: 0.7089. One given fold of 33 rows: 0.1573 exactly, 0.1840 by the binomial.'
    """
    event_counts = range(1, 41)

    @cache
    def compute_curves(n: int, k: int) -> tuple[list[float], list[float]]:
        """Return the probabilities that any fold, and that one given fold, has no events."""
        return (
            [any_empty_fold_probability(n, events, k) for events in event_counts],
            [
                empty_fold_probability(n, events, n // k, "hypergeometric")
                for events in event_counts
            ],
        )

    def draw_probabilities(ax: Axes, events: int, k: int, n: int) -> str:
        any_fold_curve, one_fold_curve = compute_curves(n, k)
        any_fold, exact = any_fold_curve[events - 1], one_fold_curve[events - 1]
        ax.plot(event_counts, any_fold_curve, color=BLUE, label="Any fold")
        ax.plot(event_counts, one_fold_curve, "--", color=ORANGE, label="One given fold")
        ax.plot([events, events], [any_fold, exact], "o", color="black", clip_on=False)
        ax.set(xlabel="Events in the whole sample", ylabel="Chance of no events")
        ax.set(xlim=(0, 40), ylim=(0, 1.03), yticks=[0, 0.5, 1])
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.set_title(f"{any_fold:.1%} of shuffles into {k} folds leave a fold empty")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        binomial = empty_fold_probability(n, events, n // k, "binomial")
        return (
            f"Any fold: {any_fold:.4f}. One given fold of {n // k} rows: {exact:.4f} exactly, "
            f"{binomial:.4f} by the binomial."
        )

    return Explorer(
        draw_probabilities,
        alt="Two curves fall as events are added. The one for any fold is the higher.",
        size=(7.2, 3.2),
        events=Slider("Events", 10, event_counts[0], event_counts[-1], 1),
        k=Slider("Folds", 6, 2, 20, 1),
        n=Slider("Rows", 200, 100, 4000, 100),
    )
