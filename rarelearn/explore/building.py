"""Explorer of a spline's variance when there are few events."""

import numpy as np
from matplotlib.axes import Axes

from .._inputs import FloatArray
from ..datasets import crashes
from ..models.penalized import PenalizedLogistic
from ..plots.style import BLUE
from ..stats.scores import log_loss
from .sliders import Explorer, Slider

AGES = np.arange(16, 98)
SAMPLE_COUNT = 10


def _build_restricted_cubic_basis(x: np.ndarray, knots: FloatArray) -> FloatArray:
    """Return the ``len(knots) - 1`` basis columns at `x`. Two knots give a straight line."""
    *leading_knots, a, b = knots
    truncated_cubes = {knot: np.maximum(x - knot, 0) ** 3 / (b - knots[0]) ** 2 for knot in knots}
    nonlinear_terms = [
        truncated_cubes[k] - (truncated_cubes[a] * (b - k) - truncated_cubes[b] * (a - k)) / (b - a)
        for k in leading_knots
    ]
    return np.column_stack([x, *nonlinear_terms])


def spline() -> Explorer:
    """Explore how a spline's fits vary with its number of parameters and the sample size.

    Examples
    --------
    >>> view = spline()
    >>> view.sliders["rows"].value = 4000
    >>> view.summary
    'A sample holds about 180 deaths. ...'
    """
    table = crashes()
    age, died = table["age"].to_numpy(), table["died"].to_numpy()
    age_index = age - AGES[0]
    permutations = [
        np.random.RandomState(seed).permutation(len(age)) for seed in range(SAMPLE_COUNT)
    ]
    decade_means = table.groupby(np.minimum(age // 10, 8))[["age", "died"]].mean()

    def fit_samples(parameters: int, rows: int) -> tuple[list[FloatArray], float]:
        """Return each sample's risks at `AGES`, and the mean log loss on the held-out rows."""
        knots = np.percentile(age, np.linspace(5, 95, parameters + 1))
        basis = _build_restricted_cubic_basis(AGES, knots)
        curves, losses = [], []
        for permutation in permutations:
            train, test = permutation[:rows], permutation[rows:]
            model = PenalizedLogistic(penalty=0).fit(basis[age_index[train]], died[train])
            curves.append(model.predict_risk(basis))
            losses.append(log_loss(died[test], curves[-1][age_index[test]]))
        return curves, float(np.mean(losses))

    def draw_fitted_curves(ax: Axes, parameters: int, rows: int) -> str:
        curves, loss = fit_samples(parameters, rows)
        lines = ax.plot(AGES, np.transpose(curves), color=BLUE, alpha=0.55, linewidth=1.2)
        lines[0].set_label("Fitted to one sample")
        ax.plot(
            decade_means["age"],
            decade_means["died"],
            "o",
            color="black",
            label="Share who died, in all rows",
        )
        ax.set(xlabel="Age", ylabel="Risk of death", xlim=(15, 98), ylim=(0, 0.3))
        shape = "a straight line in log odds" if parameters == 1 else f"{parameters + 1} knots"
        ax.set_title(f"Ten samples of {rows:,} people, each fitted with {shape}", y=1)
        ax.legend(loc="upper left", frameon=True, edgecolor="white")
        comparison = (
            f", against {fit_samples(1, rows)[1]:.4f} for a straight line" if parameters > 1 else ""
        )
        return (
            f"A sample holds about {rows * died.mean():.0f} deaths. "
            f"On the people left out, the mean log loss is {loss:.4f}{comparison}."
        )

    return Explorer(
        draw_fitted_curves,
        alt="Ten fitted curves of risk against age, with dots for the share who really died.",
        parameters=Slider("Parameters for age", 3, 1, 8, 1),
        rows=Slider("People in a sample", 500, 500, 8000, 500),
    )
