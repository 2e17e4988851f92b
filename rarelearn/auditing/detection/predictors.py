"""Select the predictors: group the related rows, and then exclude the identifiers."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..ingest.table import AuditTable
from ..notes import Note, collect_exclusions
from .groups import detect_groups
from .identifiers import detect_identifier

# A name never excludes a column. It causes a warning, since a few patients cannot reveal an id.
_ID_NAME_PATTERN = re.compile(r"(?:^|[\W_])(?i:id)$|[a-z]I[dD]$")
_ID_NAME_WARNING = (
    "The name of {columns} suggests an id, but the data do not show one, so it is a predictor. If "
    "it is an id, drop it, or pass it as groups= if it repeats."
)


class Predictors(NamedTuple):
    """The columns `X` that are not identifiers, and the fields of a `Grouping`."""

    X: pd.DataFrame
    groups: np.ndarray | None
    ambiguous: dict[str, np.ndarray]
    notes: list[Note]


def select_predictors(table: AuditTable, X: pd.DataFrame, seed: int) -> Predictors:
    """Return the parsed columns `X` of `table` without identifiers, and the groups of rows."""
    singleton_groups = np.arange(len(X))
    group_candidates = X.drop(columns=list(table.keep), errors="ignore")
    names = list(group_candidates)
    row_id_notes = [
        detect_identifier(X[name], table.y, singleton_groups, groups_are_inferred=False)
        for name in names
    ]
    row_ids = list(collect_exclusions([note for note in row_id_notes if note is not None]))
    for level, name in enumerate(table.index.names):  # the index can also identify groups
        group_candidates[f"{name or level} (in the index)"] = table.index.get_level_values(level)
    groups, ambiguous, notes = detect_groups(
        X.drop(columns=row_ids), group_candidates, table.y, table.groups, seed
    )

    cases = singleton_groups if groups is None else groups
    for name in names:
        note = detect_identifier(X[name], table.y, cases, groups_are_inferred=table.groups is None)
        if name in ambiguous and not (note and note.exclusion_reason):
            continue  # scoring its new values gives a more specific warning
        if note is not None:
            notes.append(note)
        elif _ID_NAME_PATTERN.search(name) and X[name].nunique() > 2:
            notes.append(Note(warning=_ID_NAME_WARNING, column=name))
    return Predictors(X.drop(columns=list(collect_exclusions(notes))), groups, ambiguous, notes)
