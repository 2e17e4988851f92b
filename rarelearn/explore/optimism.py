"""Explorer of the apparent, bootstrap-corrected and held-out AUC."""

import numpy as np
from matplotlib.axes import Axes

from .._inputs import suppress_rare_event_warnings
from ..datasets import crashes
from ..models.bootstrap import optimism
from ..models.penalized import PenalizedLogistic
from ..plots.style import BLUE, GREY, ORANGE
from ..stats.scores import auc
from .sliders import Explorer, Slider

PREDICTORS = ["speed", "age", "belted", "frontal", "airbag", "male", "driver", "year"]
MARKERS = {"Apparent": ("^", ORANGE), "Corrected": ("o", BLUE), "True": ("s", GREY)}
SAMPLE_COUNT, RESAMPLE_COUNT, MAX_NOISE_COLUMNS = 5, 10, 12


def overfitting() -> Explorer:
    """Explore the optimism of the AUC by sample size and number of noise predictors.

    Examples
    --------
    >>> overfitting().summary
    'Means of 5 samples, with 2... deaths on average: apparent AUC 0..., corrected 0..., true 0...'
    """
    table = crashes()
    rng = np.random.RandomState(0)
    predictors = table[PREDICTORS].assign(speed=table["speed"].cat.codes)
    X_with_noise = np.column_stack([predictors, rng.normal(size=(len(table), MAX_NOISE_COLUMNS))])
    y = table["died"].to_numpy()
    model = PenalizedLogistic(penalty=0)
    permutations = [rng.permutation(len(y)) for _ in range(SAMPLE_COUNT)]

    def compute_aucs(X: np.ndarray, train: np.ndarray, test: np.ndarray) -> list[float]:
        """Return the apparent, corrected and true AUC, in the order of `MARKERS`."""
        # A small resample may be perfectly separated, but its AUC is still defined.
        with suppress_rare_event_warnings():
            scores = optimism(model, X[train], y[train], RESAMPLE_COUNT).loc["auc"]
            risks = model.fit(X[train], y[train]).predict_risk(X)
        return [scores["apparent"], scores["corrected"], auc(y[test], risks[test])]

    def draw_sample_aucs(ax: Axes, rows: int, noise: int) -> str:
        X = X_with_noise[:, : len(PREDICTORS) + noise]
        sample_numbers = np.arange(1, SAMPLE_COUNT + 1)
        aucs = np.array(
            [
                compute_aucs(X, permutation[:rows], permutation[rows:])
                for permutation in permutations
            ]
        )
        ax.hlines(sample_numbers, aucs.min(axis=1), aucs.max(axis=1), color="lightgrey")
        for values, (label, (marker, color)) in zip(aucs.T, MARKERS.items(), strict=True):
            ax.plot(values, sample_numbers, marker, color=color, ms=8, label=label)
        ax.set(
            xlabel="AUC", ylabel="Sample", xlim=(0.6, 1.01), ylim=(5.5, -0.3), yticks=sample_numbers
        )
        ax.set_title(f"{rows:,} rows, and {X.shape[1]} coefficients to fit")
        ax.legend(loc="upper left", ncols=3)
        deaths = np.mean([y[permutation[:rows]].sum() for permutation in permutations])
        apparent, corrected, true = aucs.mean(axis=0)
        return (
            f"Means of {SAMPLE_COUNT} samples, with {deaths:.0f} deaths on average: apparent AUC "
            f"{apparent:.2f}, corrected {corrected:.2f}, true {true:.2f}."
        )

    return Explorer(
        draw_sample_aucs,
        alt="For each of five samples of the crashes, the apparent, corrected and true AUC.",
        rows=Slider("Rows in a sample", 500, 300, 3000, 100),
        noise=Slider("Useless predictors added", 0, 0, MAX_NOISE_COLUMNS, 1),
    )
