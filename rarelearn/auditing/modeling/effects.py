"""Estimate an additive model's main effects from its predictions, in the table's own units."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._inputs import FloatArray
from .encoding import MIN_LEVEL_SIZE, select_target_encoded_columns

_CURVE_QUANTILES = [0.01, 0.025, *np.linspace(0.05, 0.95, 19), 0.975, 0.99]
_TEST_ROW_QUANTILES = [0.02, 0.25, 0.5, 0.75, 0.98]  # of the risk, so that the rows differ
_MAX_BATCH_CELLS = 2**19
_MAX_SCORED_LEVELS = 200

type Override = tuple[str, Any]  # a column's name, and the value that replaces the reference


class Effects(NamedTuple):
    """The tables that `Audit` has as ``coefficients`` and ``effects``."""

    coefficients: pd.DataFrame
    curves: pd.DataFrame


def estimate_effects(predict_proba: Callable[..., FloatArray], X: pd.DataFrame) -> Effects | None:
    """Return each predictor's effect on the log odds, or None unless these effects are additive.

    A reference row of `X` is varied one column at a time. Unlike reading `coef_`, this works
    through any scaling, feature selection or wrapper.
    """
    level_sizes = {
        name: values.value_counts(dropna=False)
        for name, values in X.items()
        if values.dtype != float
    }
    medians = X.select_dtypes(float).quantile([0.5])
    modes = {name: sizes.index[0] for name, sizes in level_sizes.items()}
    reference_row = pd.concat([medians, pd.DataFrame(modes, medians.index, dtype=object)], axis=1)
    reference_row = reference_row[X.columns]

    def predict_log_odds(rows: pd.DataFrame) -> FloatArray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log(predict_proba(rows)) @ [-1, 1]

    try:
        reference_log_odds = predict_log_odds(reference_row)[0]
    except ValueError:  # the model treats a numeric column as categorical, and rejects its median
        return None

    def compute_effects(overrides: Sequence[Override]) -> FloatArray:
        """Return the change in log odds that each override of the reference row causes."""
        batch_size = _MAX_BATCH_CELLS // X.shape[1]
        batches = (overrides[i : i + batch_size] for i in range(0, len(overrides), batch_size))
        log_odds = [predict_log_odds(_override_row(reference_row, batch)) for batch in batches]
        return np.concatenate([np.empty(0), *log_odds]) - reference_log_odds

    # In an additive model, the separate effects of a row's values sum to that row's log odds.
    rows = X.iloc[:: 1 + len(X) // 1000]
    order = predict_proba(rows)[:, 1].argsort()
    rows = rows.iloc[order[np.multiply(_TEST_ROW_QUANTILES, len(rows)).astype(int)]]
    with np.errstate(invalid="ignore"):  # a risk of 0 or 1 has infinite log odds
        effects = compute_effects([(name, value) for name in X for value in rows[name]])
        totals = effects.reshape(-1, len(rows)).sum(axis=0) + reference_log_odds
        is_additive = (abs(totals - predict_log_odds(rows)) < 1e-6).all()
    if not is_additive:
        return None

    numbers = {name: X[name].dropna() for name in X if name not in level_sizes}
    numbers = {name: values for name, values in numbers.items() if values.nunique() > 1}
    points = [
        (name, value)
        for name, values in numbers.items()
        for value in np.quantile(values, _CURVE_QUANTILES, method="nearest")
    ]
    curves = pd.DataFrame(points, columns=["predictor", "value"])
    curves["log_odds_ratio"] = compute_effects(points)
    coefficients = _estimate_coefficients(compute_effects, X, numbers, level_sizes)
    return Effects(coefficients, curves) if coefficients["coefficient"].any() else None


def _override_row(row: pd.DataFrame, overrides: Sequence[Override]) -> pd.DataFrame:
    """Return a copy of `row` for each of the `overrides`."""
    blocks = []
    for block in (row.select_dtypes(float), row.select_dtypes(exclude=float)):
        cells = block.to_numpy().repeat(len(overrides), axis=0)
        for index, (name, value) in enumerate(overrides):
            if name in block:
                cells[index, block.columns.get_loc(name)] = value
        blocks.append(pd.DataFrame(cells, columns=block.columns, dtype=cells.dtype))
    return pd.concat(blocks, axis=1)[row.columns]


def _estimate_coefficients(
    compute_effects: Callable[[Sequence[Override]], FloatArray],
    X: pd.DataFrame,
    numbers: dict[str, pd.Series],
    level_sizes: dict[str, pd.Series],
) -> pd.DataFrame:
    """Return a row for each numeric column, for each missing indicator and for each level."""
    ranges = {name: _choose_range(values) for name, values in numbers.items()}
    ends = [(name, value) for name, bounds in ranges.items() for value in bounds]
    range_effects = np.diff(compute_effects(ends).reshape(-1, 2))[:, 0]
    terms = {
        name: (name, *bounds, effect)
        for (name, bounds), effect in zip(ranges.items(), range_effects, strict=True)
    }
    contrasts: dict[str, Override] = {
        f"{name} is missing": (name, np.nan)
        for name in X
        if name not in level_sizes and X[name].hasnans
    }
    target_encoded = select_target_encoded_columns(X)
    for name, sizes in level_sizes.items():
        levels = sizes.index[sizes >= MIN_LEVEL_SIZE]
        if name not in target_encoded:
            labels = levels.fillna("(missing)")
            for label, level in zip(labels[1:], levels[1:], strict=True):
                contrasts[f"{name}: {label} against {labels[0]}"] = (name, level)
        elif len(levels):  # these may be personal names or free text, so none is quoted
            effects = compute_effects([(name, level) for level in levels[:_MAX_SCORED_LEVELS]])
            low, high = np.quantile(effects, [0.25, 0.75])
            term = f"{name}: upper against lower quartile of its levels"
            terms[term] = (name, np.nan, np.nan, high - low)
    contrast_effects = compute_effects(list(contrasts.values()))
    for (term, (name, _)), effect in zip(contrasts.items(), contrast_effects, strict=True):
        terms[term] = (name, np.nan, np.nan, effect)

    table = pd.DataFrame.from_dict(terms, "index", columns=["predictor", "low", "high", "effect"])
    effects = table.pop("effect").astype(float).round(12)  # a smaller effect is rounding error
    table.insert(0, "coefficient", effects / (table["high"] - table["low"]).fillna(1))
    with np.errstate(over="ignore"):
        table.insert(1, "odds_ratio", np.exp(table["coefficient"]))
        return table.assign(range_odds_ratio=np.exp(effects)).rename_axis("term")


def _choose_range(values: pd.Series) -> tuple[float, float]:
    """Return the quartiles or, if they are equal, that value and the median of the other values."""
    low, high = np.quantile(values, [0.25, 0.75], method="nearest")
    if low == high:
        high = np.quantile(values[values != low], 0.5, method="nearest")
    return min(low, high), max(low, high)
