"""Explorer of the elastic-net penalty."""

import numpy as np
from matplotlib.axes import Axes

from ..datasets import heart_failure, heart_failure_folds
from ..models.penalized import PenalizedLogistic
from ..plots.style import BLUE, GREY
from ..stats.scores import deviance
from .sliders import Explorer, Slider


def penalty() -> Explorer:
    """Explore how the penalty and the mixing shrink the heart-failure model's coefficients.

    As in lesson 5, creatine phosphokinase is log-transformed. The held-out deviance is pooled
    over the patients' ``five_fold`` folds.

    Examples
    --------
    >>> view = penalty()
    >>> view.sliders["strength"].value = 0.2
    >>> view.figure.axes[0].get_title("left")
    'λ = 0.2 at mixing 0.5 keeps 0 of 11 predictors'
    """
    table, died = heart_failure(horizon=30)
    table["log_cpk"] = np.log(table.pop("creatinine_phosphokinase"))
    X, y = ((table - table.mean()) / table.std(ddof=0)).to_numpy(), died.to_numpy()
    folds = heart_failure_folds()["five_fold"].to_numpy()
    unpenalized = PenalizedLogistic(penalty=0).fit(X, y).coef_[0]
    order, positions = np.argsort(-abs(unpenalized)), range(len(unpenalized))

    def draw_coefficients(ax: Axes, strength: float, mixing: float) -> str:
        model = PenalizedLogistic(mixing, strength)
        oof_risks = np.empty(len(y))
        for fold in np.unique(folds):
            train = folds != fold
            oof_risks[~train] = model.fit(X[train], y[train]).predict_risk(X[~train])
        coefficients = model.fit(X, y).coef_[0]
        ax.barh(positions, coefficients[order], color=BLUE, label="Penalized")
        ax.plot(
            unpenalized[order], positions, "o", color=GREY, fillstyle="none", label="No penalty"
        )
        ax.axvline(0, color="black", linewidth=0.8)
        ax.set_yticks(positions, table.columns[order])
        ax.set(
            xlim=(-0.9, 0.9), ylim=(len(unpenalized) - 0.4, -0.6), xticks=[-0.8, -0.4, 0, 0.4, 0.8]
        )
        ax.set_xlabel("Coefficient (log odds per standard deviation)")
        ax.set_title(
            f"λ = {strength:g} at mixing {mixing:g} "
            f"keeps {np.count_nonzero(coefficients)} of {len(coefficients)} predictors",
            loc="left",
        )
        ax.legend(loc="lower right")
        return (
            f"Deviance: {deviance(y, model.predict_risk(X)):.3f} on the fitted rows, "
            f"{deviance(y, oof_risks):.3f} held out."
        )

    return Explorer(
        draw_coefficients,
        alt="Bars show the penalized coefficients, and rings the coefficients with no penalty.",
        strength=Slider("Penalty λ", 0.02, 0, 0.2, 0.005),
        mixing=Slider("Mixing α (0 ridge, 1 lasso)", 0.5, 0, 1, 0.1),
    )
