"""Plots of a cross-validation curve and of selection frequencies."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, PercentFormatter, StrMethodFormatter

from .style import BLUE, GREEN, GREY, ORANGE, get_or_create_axes


def cv_curve(table: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Plot the held-out deviance against lambda, and mark ``lambda_min`` and ``lambda_1se``.

    Parameters
    ----------
    table : DataFrame
        ``lambda``, ``deviance`` and ``se``, as in the ``cv_curve_`` of a `PenalizedLogistic`.
    title, ax
        As for `loss_shares`.

    Examples
    --------
    >>> curve = pd.DataFrame({"lambda": [1, 0.1, 0.01], "deviance": [9, 6, 5], "se": 2})
    >>> cv_curve(curve).get_title("left")
    'The minimum is at λ = 0.01; the one-standard-error rule takes 0.1'
    """
    ax = get_or_create_axes(ax)
    curve = table.sort_values("lambda", ascending=False)
    lambdas, deviance, se = (curve[name].to_numpy(float) for name in ("lambda", "deviance", "se"))
    min_index = deviance.argmin()
    limit = deviance[min_index] + se[min_index]
    one_se_index = (deviance <= limit).argmax()
    ax.plot(lambdas, deviance, color=BLUE, label="Mean of the folds")
    low, high = deviance - se, deviance + se
    ax.fill_between(lambdas, low, high, color=BLUE, alpha=0.15, lw=0, label="± 1 standard error")
    ax.axhline(limit, color=GREY, linestyle="--", linewidth=1, label="Minimum + 1 SE")
    for index, marker, color, label in [
        (min_index, "o", ORANGE, "min"),
        (one_se_index, "s", GREEN, "1se"),
    ]:
        ax.plot(
            lambdas[index], deviance[index], marker, color=color, markersize=8, label=f"λ {label}"
        )
    ax.set(xscale="log", xlabel="Penalty λ (log scale)", ylabel="Held-out mean deviance")
    ax.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_locator=NullLocator())
    default_title = (
        f"The minimum is at λ = {lambdas[min_index]:.3g}; "
        f"the one-standard-error rule takes {lambdas[one_se_index]:.3g}"
    )
    ax.set_title(title or default_title, loc="left")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax


def selection(
    table: pd.DataFrame | pd.Series, *, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Plot each predictor's selection frequency, with the table's first row at the top.

    Parameters
    ----------
    table : DataFrame or Series
        From `rarelearn.selection_stability` or `rarelearn.selection_frequency`.
    title, ax
        As for `loss_shares`.

    Examples
    --------
    >>> import rarelearn as rl
    >>> selection(rl.selection_frequency([["age", "sex"], ["age"]])).get_xlabel()
    'Share of runs that kept it'
    """
    shares = table["frequency"] if isinstance(table, pd.DataFrame) else table
    ax = get_or_create_axes(ax, (7.2, 1.2 + 0.24 * len(shares)))
    bars = ax.barh(range(len(shares)), shares, color=BLUE)
    ax.bar_label(bars, [f"{share:.0%}" for share in shares], padding=3)
    ax.set_yticks(range(len(shares)), [str(name) for name in shares.index], parse_math=False)
    ax.set_xticks([0, 0.25, 0.5, 0.75, 1])
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(xlim=(0, 1.1), ylim=(max(len(shares), 1) - 0.4, -0.6))
    ax.set(xlabel="Share of runs that kept it", ylabel="Predictor")
    ax.set_title(title or "How often each predictor was kept", loc="left")
    return ax
