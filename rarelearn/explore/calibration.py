"""Explorers of sampling noise in calibration curves, and of recalibration."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit

from ..plots.style import BLUE, GREY, add_title_and_legend
from ..stats.calibration import calibration_line, calibration_table
from ..stats.intervals import proportion_interval
from ..stats.scores import auc, log_loss
from .sliders import Explorer, Slider

STUDY_COUNT, PLOTTED_STUDY_COUNT = 200, 20
MAX_EVENTS = 610
ROW_COUNT = 5000
TRUE_A, TRUE_B = -1.6, 0.5  # the intercept and slope that recover the true log odds


def calibration_noise() -> Explorer:
    """Explore how a calibrated model's curve scatters, by the number of events and of groups.

    Each simulated study has a prevalence of 10% on average, and draws every outcome from the
    risk that the model gives it. Any deviation from the diagonal is sampling noise.

    Examples
    --------
    >>> calibration_noise().summary
    'Each group has about 35 rows. Over 200 studies, ...'
    """
    uniform = np.random.RandomState(2026).random_sample((STUDY_COUNT, 10 * MAX_EVENTS))

    def draw_simulated_curves(ax: Axes, events: int, groups: int) -> str:
        n = 10 * events
        risks = 1 - (1 - (np.arange(n) + 0.5) / n) ** (1 / 9)  # quantiles of Beta(1, 9), mean 0.1
        group_starts = np.arange(groups) * n // groups
        group_sizes = np.diff(group_starts, append=n)
        predicted = np.add.reduceat(risks, group_starts) / group_sizes
        event_counts = np.add.reduceat(uniform[:, :n] < risks, group_starts, axis=1, dtype=int)
        observed = event_counts / group_sizes
        low, high = proportion_interval(event_counts, group_sizes)

        ax.plot([0, 0.4], [0, 0.4], "--", color="black", linewidth=1, label="Calibrated")
        other_lines = ax.plot(
            predicted, observed[1:PLOTTED_STUDY_COUNT].T, color=GREY, alpha=0.3, linewidth=0.8
        )
        other_lines[0].set_label(f"{PLOTTED_STUDY_COUNT - 1} other studies")
        ax.plot(predicted, observed[0], "o-", color=BLUE, markersize=5, label="One study")
        ax.vlines(predicted, low[0], high[0], color=BLUE, linewidth=1)
        y_max = max(0.6, 1.02 * high[0].max(), 1.02 * observed[:PLOTTED_STUDY_COUNT].max())
        ax.set(xlim=(0, 0.4), ylim=(-0.02, y_max))
        ax.set(xlabel="Mean risk", ylabel="Observed share of events")
        ax.locator_params(nbins=5, steps=[1, 2, 10])  # one decimal, so the margin always fits
        add_title_and_legend(ax, f"Every curve is from a perfect model, with about {events} events")
        mean_error = 100 * np.abs(observed - predicted).mean()
        miss_rate = ((predicted < low) | (predicted > high)).any(axis=1).mean()
        return (
            f"Each group has about {n / groups:.0f} rows. Over {STUDY_COUNT} studies, a group lies "
            f"{mean_error:.1f} percentage points from the diagonal on average, and "
            f"{miss_rate:.0%} of the studies have an interval that misses it."
        )

    return Explorer(
        draw_simulated_curves,
        alt=f"{PLOTTED_STUDY_COUNT} calibration curves from one perfect model scatter around "
        "the diagonal.",
        events=Slider("Expected events", 35, 10, MAX_EVENTS, 25),
        groups=Slider("Groups", 10, 2, 20, 1),
    )


def intercept_and_slope() -> Explorer:
    """Explore a simulated model's calibration when its log odds x are replaced by a + b x.

    The initial risks are too high and too dispersed. One pair (a, b) recovers the true risks.

    Examples
    --------
    >>> view = intercept_and_slope()
    >>> view.sliders["a"].value = -1.0
    >>> view.summary
    'Calibration intercept -0..., slope 0.... Log loss 0..., AUC 0....'
    """
    rng = np.random.RandomState(2026)
    true_log_odds = rng.normal(-2.2, 1.1, ROW_COUNT)
    y = rng.uniform(size=ROW_COUNT) < expit(true_log_odds)
    model_log_odds = (true_log_odds - TRUE_A) / TRUE_B

    def draw_recalibrated_curve(ax: Axes, a: float, b: float) -> str:
        p = expit(a + b * model_log_odds)
        groups, line = calibration_table(y, p), calibration_line(y, p)
        ax.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, label="Calibrated")
        ax.plot(groups["mean_prob"], groups["observed"], "o-", color=BLUE, label="The model")
        ax.set(xlim=(0, 1), ylim=(0, 0.6), xticks=[0, 0.25, 0.5, 0.75, 1], yticks=[0, 0.25, 0.5])
        ax.set(xlabel="Mean risk in each tenth of the rows", ylabel="Observed share of events")
        add_title_and_legend(ax, f"The mean risk is {p.mean():.1%}, and {y.mean():.1%} are events")
        return (
            f"Calibration intercept {line['intercept']:.2f}, slope {line['slope']:.2f}. "
            f"Log loss {log_loss(y, p):.3f}, AUC {auc(y, p):.3f}."
        )

    return Explorer(
        draw_recalibrated_curve,
        alt="A calibration curve starts far below the diagonal, and flatter than it.",
        a=Slider("a: add to the log odds", 0, -4, 1, 0.2),
        b=Slider("b: multiply the log odds by", 1, 0.1, 2, 0.05),
    )
