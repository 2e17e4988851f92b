"""Explorers of the cost threshold, and of precision against prevalence."""

import numpy as np
from matplotlib.axes import Axes

from ..plots.style import BLUE, GREY, ORANGE, add_title_and_legend
from ..stats.thresholds import at_threshold, count_flagged
from ..stats.thresholds import cost_threshold as compute_cost_threshold
from ._heart_failure import compute_weighted_risks, load_patients
from .sliders import Explorer, Slider


def cost_threshold() -> Explorer:
    """Explore the threshold that the cost of a miss implies, and the total cost at it.

    The risks are the unweighted logistic model's, out of fold, for the heart-failure patients.

    Examples
    --------
    >>> cost_threshold().summary
    'Threshold 0.100: 12 misses and 95 false alarms cost 203. ...'
    """
    y, p = load_patients().y == 1, compute_weighted_risks(1)
    # The total cost changes only where the threshold crosses a predicted risk.
    thresholds = np.concatenate([[0], np.sort(p), [1]])
    missed = y.sum() - count_flagged(p[y], thresholds)
    false_alarms = count_flagged(p[~y], thresholds)

    def draw_cost_curve(ax: Axes, miss: int) -> str:
        t = compute_cost_threshold(miss)
        costs = miss * missed + false_alarms
        flag_all_cost, flag_none_cost = costs[0], costs[-1]
        miss_count, alarm_count = at_threshold(y, p, t)[["missed", "false_alarms"]].to_numpy(int)
        cost = miss * miss_count + alarm_count
        ax.step(thresholds, costs, color=BLUE, linewidth=1.5, label="Any threshold")
        ax.axhline(
            min(flag_all_cost, flag_none_cost),
            color=GREY,
            linestyle="--",
            lw=1,
            label="Without a model",
        )
        ax.plot(t, cost, "D", color=ORANGE, ms=9, mec="black", label="From the costs")
        ax.set(xlim=(0, 0.6), ylim=(0, 1.1 * costs.max()))
        ax.set(xlabel="Threshold", ylabel="Total cost, in false alarms")
        ax.locator_params(nbins=4)
        add_title_and_legend(ax, f"If a miss costs {miss}, flag from a risk of 1/{miss + 1}")
        return (
            f"Threshold {t:.3f}: {miss_count} misses and {alarm_count} false alarms cost {cost}. "
            f"Flagging everyone costs {flag_all_cost}, and flagging nobody {flag_none_cost}."
        )

    return Explorer(
        draw_cost_curve,
        alt="Total cost against the threshold, with a mark at the threshold that the costs give.",
        miss=Slider("Cost of a miss (false alarm: 1)", 9, 1, 25, 1),
    )


def prevalence() -> Explorer:
    """Explore a test's precision (PPV) by prevalence, sensitivity and specificity.

    The test starts at a prevalence of 1%, with a sensitivity and a specificity of 90%.

    Examples
    --------
    >>> prevalence().summary
    'Of 10,000 cases, 90 events and 990 non-events are flagged, on average. Precision: 8.3%.'
    """
    prevalence_grid = np.linspace(0.1, 20, 200)

    def draw_precision_curve(ax: Axes, percent: float, sensitivity: int, specificity: float) -> str:
        prevalences = np.append(prevalence_grid, percent)  # the last is the slider's value
        true_positives = prevalences * sensitivity  # per 10,000 cases
        false_positives = (100 - prevalences) * (100 - specificity)
        ppv = 100 * true_positives / (true_positives + false_positives)
        ax.plot(prevalence_grid, ppv[:-1], color=BLUE, label="This test")
        ax.plot([0, 20], [0, 20], "--", color=GREY, linewidth=1, label="Flagging at random")
        ax.plot(percent, ppv[-1], "D", color=ORANGE, ms=9, mec="black", clip_on=False)
        ax.set(xlim=(0, 20), ylim=(0, 100), xticks=range(0, 21, 5), yticks=range(0, 101, 25))
        ax.set(xlabel="Prevalence (%)", ylabel="Precision, or PPV (%)")
        add_title_and_legend(
            ax, f"At {percent:g}% prevalence, {ppv[-1]:.1f}% of the flags are right"
        )
        return (
            f"Of 10,000 cases, {true_positives[-1]:,.0f} events and {false_positives[-1]:,.0f} "
            f"non-events are flagged, on average. Precision: {ppv[-1]:.1f}%."
        )

    return Explorer(
        draw_precision_curve,
        alt="A curve shows the precision of one test falling towards 0 as the prevalence falls.",
        percent=Slider("Prevalence (%)", 1, 0.5, 20, 0.5),
        sensitivity=Slider("Sensitivity (%)", 90, 50, 100, 5),
        specificity=Slider("Specificity (%)", 90, 80, 99.5, 0.5),
    )
