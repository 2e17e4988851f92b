"""Read the arguments of `validate`: align its arrays, and drop their incomplete rows."""

import numbers
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._inputs import BoolArray, check_same_rows
from ..._text import format_count
from ...stats._sample import CaseControlDesign
from ..notes import Note, create_change_note


class PredictionTable(NamedTuple):
    """The complete rows, with one column for each argument that was given."""

    data: pd.DataFrame
    notes: list[Note]


def read_forecasts(p: Any, baseline_name: str) -> dict[str, tuple[str, Any]]:
    """Return, by each forecast's name, the label that messages use for it and its values."""
    if not isinstance(p, Mapping):
        return {"model": ("p", p)}
    forecasts = {str(name): (f"p[{name!r}]", values) for name, values in p.items()}
    if not p or len(forecasts) < len(p) or baseline_name in forecasts:
        raise ValueError(
            f"A dict p needs at least one forecast, and distinct names other than "
            f"{baseline_name!r}, but its names are {list(p)}."
        )
    return forecasts


def read_design(prevalence: Any, is_event: BoolArray) -> CaseControlDesign | None:
    """Return the case-control design of the rows, or None if `prevalence` is None."""
    if prevalence is None:
        return None
    if not isinstance(prevalence, numbers.Real) or not 0 < float(prevalence) < 1:
        raise ValueError(
            "prevalence must be the cohort's proportion of events, above 0 and below 1, as in "
            f"0.02 for 2%, not {prevalence!r}."
        )
    design = CaseControlDesign(float(prevalence), int(is_event.sum()), int((~is_event).sum()))
    if not design.event_count or not design.non_event_count:
        raise ValueError(
            f"prevalence={prevalence!r} requires both outcomes in y, but it has "
            f"{format_count(design.event_count, 'event')} and "
            f"{format_count(design.non_event_count, 'non-event')}."
        )
    return design


def read_prediction_table(**arguments: Any) -> PredictionTable:
    """Return the `arguments` as columns, without the rows where any except `by` is missing."""
    arguments = {
        name: values
        for name, values in arguments.items()
        if values is not None or name not in ("groups", "by")
    }
    for name, values in arguments.items():
        shape = np.shape(values)
        if not shape or shape[1:] not in [(), (1,)]:
            advice = ""
            if name.startswith("p") and len(shape) == 2:
                advice = f" From predict_proba, pass the event's column, {name}[:, 1]."
            if name == "p" and isinstance(values, pd.DataFrame):
                advice += " To compare the columns as separate forecasts, pass dict(p)."
            raise ValueError(f"{name} must hold one value for each row, not shape {shape}.{advice}")
    check_same_rows(**arguments)
    columns = [pd.DataFrame(values).iloc[:, :1] for values in arguments.values()]
    data = pd.concat([column.reset_index(drop=True) for column in columns], axis=1)
    if data.empty:
        raise ValueError("y is empty: at least one row is required.")
    data.columns = list(arguments)
    notes = []
    for name in data.columns.drop("by", errors="ignore"):
        is_missing = data[name].isna()
        if is_missing.all():
            raise ValueError(f"{name} is missing in every row that remains, so none can be scored.")
        if is_missing.any():
            change = f"Dropped {format_count(is_missing.sum(), 'row')} where {name} is missing."
            advice = "If they differ from the other rows, the scores are biased."
            notes.append(create_change_note(change, advice))
            data = data[~is_missing]
    return PredictionTable(data, notes)
