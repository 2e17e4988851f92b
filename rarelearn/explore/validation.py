"""Explorer of model updating from a small sample at a new site."""

import numpy as np
from matplotlib.axes import Axes
from scipy.optimize import brentq
from scipy.special import expit, ndtri

from .._inputs import FloatArray
from ..plots.style import BLUE
from .sliders import Explorer, Slider

# The model's log odds, in 60 strata of equal size. Its mean risk is about 5%.
LOG_ODDS = -3.5 + 1.2 * ndtri((np.arange(60) + 0.5) / 60)
SAMPLE_COUNT, PLOTTED_SAMPLE_COUNT = 200, 20


def new_site() -> Explorer:
    """Explore which model update is best, by a new site's miscalibration and event count.

    Examples
    --------
    >>> view = new_site()
    >>> view.sliders["ratio"].value = 1
    >>> view.summary
    'Mean error of a risk, in percentage points: 0.00 with no update, ...'
    """

    def draw_updates(*axes: Axes, ratio: float, slope: float, events: int) -> str:
        p = expit(LOG_ODDS)
        intercept = brentq(lambda a: expit(a + slope * LOG_ODDS).sum() - ratio * p.sum(), -9, 9)
        true_risks = expit(intercept + slope * LOG_ODDS)
        rows_per_stratum = round(events / true_risks.sum())
        event_rates = (
            np.random.RandomState(18).binomial(rows_per_stratum, true_risks, (SAMPLE_COUNT, len(p)))
            / rows_per_stratum
        )
        updates = {
            "No update": p[None],
            "New intercept": _fit_updated_risks(event_rates, parameter_count=1),
            "New intercept and slope": _fit_updated_risks(event_rates, parameter_count=2),
        }
        for ax, (name, risks) in zip(axes, updates.items(), strict=True):
            [predicted_line, *_] = ax.plot(
                p, risks[:PLOTTED_SAMPLE_COUNT].T, color=BLUE, linewidth=1, alpha=0.6
            )
            [true_line] = ax.plot(p, true_risks, "--", color="black")
            ax.set(xlim=(0, 0.2), ylim=(0, 0.4), xticks=[0, 0.1, 0.2], yticks=[0, 0.2, 0.4])
            ax.set_xlabel("The model's risk")
            ax.set_title(name, y=1)
        axes[0].set_ylabel("Risk at the new site")
        axes[0].legend([true_line, predicted_line], ["True", "Predicted"], loc="upper left")
        errors = [100 * np.abs(risks - true_risks).mean() for risks in updates.values()]
        return (
            f"Mean error of a risk, in percentage points: {errors[0]:.2f} with no update, "
            f"{errors[1]:.2f} with a new intercept, and {errors[2]:.2f} with a new slope too."
        )

    return Explorer(
        draw_updates,
        alt="The true risk, beside the model's own and beside two updates from "
        f"{PLOTTED_SAMPLE_COUNT} samples.",
        panels=3,
        size=(8.4, 3.2),
        ratio=Slider("True observed / expected", 0.7, 0.4, 1.5, 0.05),
        slope=Slider("True calibration slope", 1.0, 0.5, 1.5, 0.1),
        events=Slider("Events to learn from", 30, 20, 400, 10),
    )


def _fit_updated_risks(event_rates: FloatArray, parameter_count: int) -> FloatArray:
    """Return each sample's risks after recalibration by Newton's method.

    `event_rates` has a row for each sample and a column for each stratum. A `parameter_count` of 1
    fits the intercept, and 2 fits the intercept and slope.
    """
    design = np.vander(LOG_ODDS, parameter_count)
    log_odds = LOG_ODDS + np.log(event_rates.mean(axis=1, keepdims=True) / expit(LOG_ODDS).mean())
    for _ in range(12):
        p = expit(log_odds)
        information = design.T * (p * (1 - p))[:, None] @ design
        step = np.linalg.solve(information, ((event_rates - p) @ design)[..., None])[..., 0]
        log_odds += step @ design.T
    return np.asarray(expit(log_odds))
