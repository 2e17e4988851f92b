"""Split the audited table into its outcome, groups, times and candidate predictors."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._inputs import BoolArray, check_same_rows, decode_label, validate_outcomes
from ..._text import format_count, suggest_closest_name
from ..formatting import format_values
from ..notes import Note, create_change_note, create_exclusion_note
from .parsing import (
    PLACEHOLDER_TOKENS,
    mask_placeholders,
    normalize_text,
    parse_numbers,
    parse_time_ranks,
)

_MAX_COLUMNS = 2000
_ROLE_NOUNS = {"outcome": "outcome", "groups": "group", "time": "time"}


@dataclass(frozen=True)
class AuditTable:
    """The rows that have an outcome, and a group and a time where those were requested.

    `candidates` holds the other columns, unparsed and indexed from 0. `index` holds the rows'
    original labels. `keep` holds the columns that the user exempted from exclusion.
    """

    candidates: pd.DataFrame
    y: BoolArray
    index: pd.Index
    outcome_name: str
    event_label: str
    groups: np.ndarray | None
    time: np.ndarray | None
    keep: set[str]
    notes: list[Note]


class NormalizedFrame(NamedTuple):
    """`data` with unique text column names, and each name as it was before deduplication."""

    data: pd.DataFrame
    original_names: dict[str, str]
    notes: list[Note]


def read_audit_table(
    frame: Any, outcome: Any, event: Any, groups: Any, time: Any, keep: Any
) -> AuditTable:
    """Return the table that the arguments of `audit` describe. `frame` is not modified."""
    frame = convert_to_pandas(frame, "frame")
    if frame.shape[1] > _MAX_COLUMNS:
        raise ValueError(
            f"frame has {frame.shape[1]:,} columns, but an audit takes at most {_MAX_COLUMNS:,}. "
            "Select columns by subject knowledge, not by their association with the outcome."
        )
    requested_names = [name for name in (outcome, groups, time) if isinstance(name, str)]
    data, original_names, notes = normalize_frame(frame, requested_names)
    outcome_name = _find_column(outcome, original_names, "outcome")
    values_by_role = {"outcome": _parse_outcome_labels(data[outcome_name])}
    role_by_column = {outcome_name: "outcome"}
    for role, argument in [("groups", groups), ("time", time)]:
        if argument is None:
            continue
        if pd.api.types.is_list_like(argument) and not isinstance(argument, tuple):
            name = role
            cells = _read_row_values(argument, role, frame, original_names)
        else:
            name = _find_column(argument, original_names, role)
            if name in role_by_column:
                raise ValueError(
                    f"The column {name!r} cannot be both the {role_by_column[name]} and the {role}."
                )
            role_by_column[name] = role
            cells = data[name]
            reason = f"it was given as {role}=, so it only assigns the folds"
            notes.append(create_exclusion_note(name, reason))
        values_by_role[role] = (
            parse_time_ranks(cells, name) if role == "time" else normalize_text(cells)
        )

    is_complete, dropped_notes = _find_complete_rows(data, values_by_role)
    complete = {role: values[is_complete] for role, values in values_by_role.items()}
    y = _encode_outcome(complete["outcome"], event, outcome_name)
    event_label = data[outcome_name][is_complete][y].iloc[0] if y.any() else event or 1
    if not isinstance(keep, list | tuple | set | pd.Index):
        keep = [] if keep is None else [keep]
    return AuditTable(
        candidates=data.loc[is_complete].drop(columns=list(role_by_column)).reset_index(drop=True),
        y=y,
        index=frame.index[is_complete],
        outcome_name=outcome_name,
        event_label=decode_label(event_label).strip(),
        groups=None if groups is None else pd.factorize(complete["groups"])[0],
        time=None if time is None else complete["time"].to_numpy(),
        keep={_find_column(name, original_names, "keep") for name in keep},
        notes=notes + dropped_notes,
    )


def check_event_is_rare(table: AuditTable) -> list[Note]:
    """Return a warning if the event is the majority class."""
    if table.y.mean() <= 0.5:
        return []
    warning = (
        f"The event, {table.event_label!r}, is the commoner outcome ({table.y.mean():.0%} of "
        "rows). If you meant the rare one, name it with event=."
    )
    return [Note(warning=warning)]


def convert_to_pandas(frame: Any, parameter: str) -> pd.DataFrame:
    """Return a pandas or polars `frame` as a pandas one. An error names it as `parameter`."""
    if hasattr(frame, "iter_columns"):  # column by column, since to_pandas needs pyarrow
        return pd.DataFrame(
            {column.name: _convert_polars_column(column) for column in frame.iter_columns()}
        )
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(
            f"{parameter} must be a pandas or polars DataFrame, not {type(frame).__name__}. Read a "
            "file first, as with pd.read_csv."
        )
    return frame


def _convert_polars_column(column: Any) -> Any:
    dtype_name = type(column.dtype).__name__
    if dtype_name in ("Categorical", "Enum"):
        return pd.Categorical(column.to_list())
    # With a missing value, NumPy would round long ids to floats and turn True into an object.
    is_nullable = "Int" in dtype_name or dtype_name == "Boolean"
    return pd.array(column.to_list()) if is_nullable else column.to_numpy()


def normalize_frame(frame: pd.DataFrame, requested_names: list[str]) -> NormalizedFrame:
    """Return `frame` indexed from 0, with unique, stripped text as its column names.

    An index level becomes a column if its name is among `requested_names`.
    """
    columns = [(label, cells.reset_index(drop=True)) for label, cells in frame.items()]
    for level, label in enumerate(frame.index.names):
        if label not in frame.columns and label in requested_names:
            columns.append((label, pd.Series(frame.index.get_level_values(level))))
    data, original_names, notes = {}, {}, []
    for label, cells in columns:
        name = original_name = str(label).strip()
        occurrence = 1
        while name in data:
            occurrence += 1
            name = f"{original_name} ({occurrence})"
        if occurrence > 1:
            notes.append(Note(f"Renamed a further column called {original_name!r} to {name!r}."))
        data[name] = cells
        original_names[name] = original_name
    return NormalizedFrame(pd.DataFrame(data, pd.RangeIndex(len(frame))), original_names, notes)


def _find_column(label: Any, original_names: dict[str, str], parameter: str) -> str:
    """Return the one column named `label`, ignoring case if there is no exact match."""
    text = str(label).strip()
    matches = [name for name, original_name in original_names.items() if original_name == text]
    matches = matches or [name for name in original_names if name.casefold() == text.casefold()]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ValueError(
            f"{parameter}={label!r} matches {len(matches)} columns. Rename all but one."
        )
    names = list(original_names)
    advice = f"The columns are {format_values(names, 12)}."
    if any(delimiter in name and text in name for name in names for delimiter in ";\t|,"):
        advice += ' The file was not split into columns: pass sep= to pd.read_csv, as in sep=";".'
    elif suggestion := suggest_closest_name(text, names, cutoff=0.6):
        advice = f"{suggestion} {advice}"
    elif len(names) < 2 or any(name.startswith("Unnamed: 1") for name in names):
        advice += " If the file has lines above its header, pass skiprows= to pd.read_csv."
    raise ValueError(f"{parameter}={label!r} is not a column of frame. {advice}")


def _read_row_values(
    values: Any, parameter: str, frame: pd.DataFrame, original_names: dict[str, str]
) -> pd.Series:
    """Return an array-like argument that has one value for each row of `frame`, indexed from 0."""
    is_short_list = isinstance(values, list) and 0 < len(values) < len(frame)
    if is_short_list and str(values[0]) in original_names:
        raise ValueError(
            f"{parameter} takes one column's name, not the list [{format_values(values)}]. To use "
            "several columns, combine them into one first."
        )
    check_same_rows(frame=frame, **{parameter: values})
    return pd.Series(values).reset_index(drop=True)


def _find_complete_rows(
    data: pd.DataFrame, values_by_role: dict[str, pd.Series]
) -> tuple[BoolArray, list[Note]]:
    """Return a mask of the rows that have a value for every role, and notes on the others."""
    is_complete = np.ones(len(data), bool)
    notes = []
    for role, values in values_by_role.items():
        is_dropped = is_complete & values.isna().to_numpy()
        if dropped_count := int(is_dropped.sum()):
            has_data = data[is_dropped].notna().any(axis=None)  # an empty line causes no bias
            advice = "If those rows are unusual, the scores are biased." if has_data else ""
            rows = format_count(dropped_count, "row")
            change = f"Dropped {rows} with a missing {_ROLE_NOUNS[role]}."
            notes.append(create_change_note(change, advice))
        is_complete &= ~is_dropped
    if not is_complete.any():
        raise ValueError(f"No row of frame has a value for {' and '.join(values_by_role)}.")
    return is_complete, notes


def _parse_outcome_labels(cells: pd.Series) -> pd.Series:
    """Return the outcome's labels as numbers or normalized text, with NaN where it is missing."""
    if cells.dtype.kind in "biuf":
        return cells
    text = normalize_text(cells)
    labels = set(text.dropna()) - PLACEHOLDER_TOKENS
    if len(labels) >= 2:  # otherwise a placeholder such as "none" is the second outcome
        text = mask_placeholders(text)
    numbers = parse_numbers(text).values
    has_unit = any(label[-1].isalpha() for label in labels)
    return numbers if numbers.count() == text.count() and not has_unit else text


def _encode_outcome(labels: pd.Series, event: Any, column: str) -> BoolArray:
    """Return True for each label that is `event`. An error names the outcome's `column`."""
    if isinstance(event, str | bytes):
        event = " ".join(decode_label(event).split())
        if labels.dtype.kind in "iuf" and pd.notna(number := pd.to_numeric(event, errors="coerce")):
            event = number
    values = labels.astype(object).infer_objects().to_numpy()
    return validate_outcomes(values, event, name=f"frame[{column!r}]")
