"""Explorer of precision and recall under an alert budget."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.preprocessing import SplineTransformer

from .._compat import create_logistic_regression
from .._inputs import FloatArray
from ..datasets import flights
from ..plots.style import BLUE, GREY, ORANGE
from ..stats.budget import at_budget
from .sliders import Explorer, Slider

BUDGETS = range(10, 151, 10)


@cache
def _predict_test_flights() -> tuple[pd.DataFrame, FloatArray]:
    """Return the flights from July on, and their risks from lesson 19's sampled model."""
    table = flights()
    is_training = (table["date"] < "2013-07-01").to_numpy()
    y = table["late"].to_numpy()
    spline = SplineTransformer(n_knots=3, include_bias=False).fit(table.loc[is_training, ["hour"]])
    weather = table[["temperature", "humidity", "wind", "visibility"]]
    airports = pd.get_dummies(table["origin"], drop_first=True)
    airlines = pd.get_dummies(table["carrier"])[["AA", "B6", "DL", "EV", "MQ", "UA", "US"]]
    X = np.c_[spline.transform(table[["hour"]]), weather, table["rain"] > 0, airports, airlines]
    is_sampled = is_training & (
        (y == 1) | (np.random.RandomState(2026).uniform(size=len(y)) < 0.05)
    )
    model = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10)
    model.fit(X[is_sampled], y[is_sampled])
    return table[~is_training], model.predict_proba(X[~is_training])[:, 1]


def alert_budget() -> Explorer:
    """Explore precision and recall as the number of alerts a day changes.

    The same total is allocated in two ways to the flights of July to December: an equal number on
    each day, or to every risk above one threshold.

    Examples
    --------
    >>> alert_budget().summary
    'With 10 alerts on each day, precision is ...'
    """
    table, p = _predict_test_flights()
    y = table["late"]
    total_alerts = pd.Series(BUDGETS, BUDGETS) * table["date"].nunique()
    caught_counts = pd.DataFrame(
        {
            "One threshold": [at_budget(y, p, total)["caught"] for total in total_alerts],
            "Daily list": [at_budget(y, p, k, by=table["date"])["caught"].sum() for k in BUDGETS],
            "At random": total_alerts * y.mean(),
        },
        BUDGETS,
    )
    precision, recall = 100 * caught_counts.div(total_alerts, axis=0), 100 * caught_counts / y.sum()

    def draw_precision_and_recall(precision_ax: Axes, recall_ax: Axes, alerts: int) -> str:
        for ax, rates in [(precision_ax, precision), (recall_ax, recall)]:
            for strategy, color, linestyle in zip(
                rates, [ORANGE, BLUE, GREY], ["--", "-", ":"], strict=True
            ):
                ax.plot(rates[strategy], linestyle, color=color, label=strategy)
                ax.plot(alerts, rates.loc[alerts, strategy], "o", color=color, mec="black")
            ax.set(xlabel="Alerts a day, on average", xlim=(0, 160), ylim=(0, None))
        precision_ax.set(ylabel="Alerts that are right (%)", title="Precision")
        recall_ax.set(ylabel="Late flights caught (%)", title="Recall")
        precision_ax.legend(loc="upper right")
        return (
            f"With {alerts} alerts on each day, precision is "
            f"{precision['Daily list'][alerts]:.1f}% and "
            f"recall {recall['Daily list'][alerts]:.1f}%. With the same total above one threshold, "
            f"they are {precision['One threshold'][alerts]:.1f}% and "
            f"{recall['One threshold'][alerts]:.1f}%."
        )

    return Explorer(
        draw_precision_and_recall,
        alt="Precision and recall against the number of alerts. One threshold does best on both.",
        panels=2,
        alerts=Slider("Alerts a day", 10, BUDGETS[0], BUDGETS[-1], BUDGETS.step),
    )
