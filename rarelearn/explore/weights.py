"""Explorers of event weights and prior correction, on the 30-day heart-failure data."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .. import plots
from .._inputs import FloatArray
from ..stats.scores import auc, brier
from ..stats.weighting import prior_correct
from ._heart_failure import compute_weighted_risks, load_patients
from .sliders import Explorer, Slider


def weight_shift() -> Explorer:
    """Explore how the events' weight shifts a logistic regression's out-of-fold risks.

    Examples
    --------
    >>> view = weight_shift()
    >>> view.sliders["weight"].value = 1
    >>> view.figure.axes[0].get_title("left")
    'At weight 1, the mean risk is 1.0 times the prevalence'
    """
    y = load_patients().y

    def draw_weighted_risks(ax: Axes, weight: float) -> str:
        p = compute_weighted_risks(weight)
        _draw_risk_strips(
            ax,
            {"Unweighted": compute_weighted_risks(1), "Weighted": p},
            f"At weight {weight:g}, the mean risk is {p.mean() / y.mean():.1f} times "
            "the prevalence",
        )
        return (
            f"Weighted: mean risk {p.mean():.3f}, pooled AUC {auc(y, p):.3f}, pooled Brier score "
            f"{brier(y, p):.3f}. {np.sum(p >= 0.5)} of {len(y)} patients reach 0.5."
        )

    return Explorer(
        draw_weighted_risks,
        alt="Two strips of the patients' risks, from an unweighted and a weighted model.",
        size=(7.2, 2.8),
        weight=Slider("Weight of each death", 3.4, 1, 33, 0.8),
    )


def weight_correction() -> Explorer:
    """Explore how prior correction undoes the events' weight in the out-of-fold risks.

    Examples
    --------
    >>> weight_correction().summary
    'Mean risk: weighted 0.390, corrected 0.118, unweighted 0.118. Prevalence: 0.119.'
    """

    def draw_corrected_risks(ax: Axes, weight: float) -> str:
        unweighted, weighted = compute_weighted_risks(1), compute_weighted_risks(weight)
        corrected = prior_correct(weighted, weight)
        risks = {"Weighted": weighted, "Corrected": corrected, "Unweighted": unweighted}
        means = {name.lower(): f"{p.mean():.3f}" for name, p in risks.items()}
        _draw_risk_strips(
            ax,
            risks,
            f"Dividing the odds by {weight:g} takes the mean risk "
            f"from {means['weighted']} to {means['corrected']}",
        )
        means_text = ", ".join(f"{name} {mean}" for name, mean in means.items())
        return f"Mean risk: {means_text}. Prevalence: {load_patients().y.mean():.3f}."

    return Explorer(
        draw_corrected_risks,
        alt="Three strips of the patients' risks: weighted, corrected and unweighted.",
        size=(7.2, 3.2),
        weight=Slider("Weight of each death", 7.4, 1, 33, 0.8),  # 7.4 is n0 / n1
    )


def _draw_risk_strips(ax: Axes, risks: dict[str, FloatArray], title: str) -> None:
    """Draw a strip plot of each array in `risks`, and mark its mean."""
    y = load_patients().y
    tables = [pd.DataFrame({"observed": y, "prob": p, "model": name}) for name, p in risks.items()]
    means = [p.mean() for p in risks.values()]
    ax.plot(means, range(len(means)), "D", color="black", markeredgecolor="white", label="Mean")
    plots.probabilities(pd.concat(tables), title=title, ax=ax)
    ax.set_xticks([0, 0.25, 0.5, 0.75, 1])
