"""Explorer of the lasso's selection frequencies."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit

from ..models.penalized import PenalizedLogistic
from ..models.stability import selection_stability
from ..plots.style import BLUE, GREY, add_title_and_legend
from .sliders import Explorer, Slider

TRUE_COEFFICIENTS = {"strong": 0.8, "weak": 0.3, "twin 1": 0.4, "twin 2": 0.4}
REAL_COUNT, NOISE_COUNT = len(TRUE_COEFFICIENTS), 10
RUN_COUNT = 30
NON_EVENTS_PER_EVENT = 8


def survivors() -> Explorer:
    """Explore how often a lasso selects real and noise predictors, by events and penalty.

    Each study is simulated as in lesson 6, with exactly the chosen event count. Raising it adds
    rows to the same study. The frequencies come from subsamples, at a fixed lambda.

    Examples
    --------
    >>> survivors().summary
    'Kept in 30 subsamples: strong ...%, weak ...%, twin 1 ...%, twin 2 ...%; noise from ...'
    """
    coefficients = np.array([*TRUE_COEFFICIENTS.values(), *[0] * NOISE_COUNT])

    def draw_selection_frequencies(ax: Axes, events: int, strength: float, study: int) -> str:
        rng = np.random.RandomState(study)
        X = rng.normal(size=(5000, len(coefficients)))
        X[:, 3] = 0.95 * X[:, 2] + np.sqrt(1 - 0.95**2) * X[:, 3]
        y = rng.uniform(size=len(X)) < expit(X @ coefficients - 2.6)
        rows = np.r_[
            np.flatnonzero(y)[:events], np.flatnonzero(~y)[: NON_EVENTS_PER_EVENT * events]
        ]
        stability = selection_stability(PenalizedLogistic(1, strength), X[rows], y[rows], RUN_COUNT)
        percentages = 100 * stability["frequency"][[f"x{j}" for j in range(X.shape[1])]].to_numpy()
        real, noise = percentages[:REAL_COUNT], percentages[REAL_COUNT:]

        positions = np.r_[1.8 * np.arange(REAL_COUNT), 7.5 + np.arange(NOISE_COUNT)]
        ax.bar(positions[:REAL_COUNT], real, color=BLUE, label="Real")
        ax.bar(positions[REAL_COUNT:], noise, color=GREY, label="Noise")
        ax.set_xticks(positions, [*TRUE_COEFFICIENTS, *map(str, range(1, NOISE_COUNT + 1))])
        ax.set(ylim=(0, 102), xlabel="Predictor", ylabel="Runs that kept it (%)")
        max_noise = f"{noise.max():.0f}%"
        add_title_and_legend(
            ax, f"With {events} events, the top noise predictor is kept in {max_noise} of runs"
        )
        real_summary = ", ".join(
            f"{name} {share:.0f}%" for name, share in zip(TRUE_COEFFICIENTS, real, strict=True)
        )
        return (
            f"Kept in {RUN_COUNT} subsamples: {real_summary}; "
            f"noise from {noise.min():.0f}% to {max_noise}."
        )

    return Explorer(
        draw_selection_frequencies,
        alt=f"Bars show how often a lasso keeps {REAL_COUNT} real predictors "
        f"and {NOISE_COUNT} of noise.",
        events=Slider("Events", 40, 20, 400, 20),
        strength=Slider("Penalty λ", 0.02, 0.005, 0.06, 0.005),
        study=Slider("Study", 1, 1, 10, 1),
    )
