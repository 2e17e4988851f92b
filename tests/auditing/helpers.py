"""Synthetic tables and shortcuts for the audit's tests."""

from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import rarelearn as rl
from rarelearn.auditing.detection.leakage import detect_leakage
from rarelearn.auditing.detection.predictors import select_predictors
from rarelearn.auditing.ingest.columns import parse_columns
from rarelearn.auditing.ingest.table import read_audit_table
from rarelearn.auditing.modeling.folds import assign_stratified_folds
from rarelearn.auditing.notes import collect_exclusions, collect_messages


class PreparedTable(NamedTuple):
    """The results of the stages that run before leakage detection."""

    X: pd.DataFrame
    y: np.ndarray
    groups: np.ndarray | None
    ambiguous: dict
    parsers: dict
    set_aside: dict[str, str]
    warnings: list[str]
    changes: list[str]


def make_patients(row_count=400, seed=0):
    """Return a table with about 12% events, which depend on `age` and `marker`."""
    rng = np.random.RandomState(seed)
    frame = pd.DataFrame(
        {
            "age": rng.randint(30, 90, row_count),
            "marker": rng.normal(5, 1, row_count).round(2),
            "income": rng.lognormal(8, 1, row_count).round(1),
            "ward": rng.choice(["north", "south", "east"], row_count),
        }
    )
    risk = expit(-2.5 + 0.04 * (frame["age"] - 60) + frame["marker"] - 5)
    return frame.assign(died=(rng.rand(row_count) < risk).astype(int))


def make_drifting_table():
    """Return 3,000 rows of noise, whose event rate falls from 16% to 3.5% in row order."""
    rng = np.random.RandomState(0)
    died = rng.rand(3000) < np.linspace(0.16, 0.035, 3000)
    return pd.DataFrame(rng.randn(3000, 3)).add_prefix("x").assign(died=died)


def run_fast_audit(frame, outcome="died", **options):
    """Return an audit with one fold assignment and no boosting, by default of a plain model."""
    with (
        patch("rarelearn.auditing.modeling.folds._REPEAT_COUNT", 1),
        patch("rarelearn.auditing._audit.find_better_models", return_value=[]),
    ):
        return rl.audit(frame, outcome, **{"model": LogisticRegression()} | options)


def prepare_table(frame, outcome="died", groups=None):
    """Parse `frame`, and detect its groups and identifiers, without fitting a model."""
    table = read_audit_table(frame, outcome, event=None, groups=groups, time=None, keep=None)
    columns = parse_columns(table.candidates)
    predictors = select_predictors(table, columns.X, seed=0)
    notes = table.notes + columns.notes + predictors.notes
    return PreparedTable(
        X=predictors.X,
        y=table.y,
        groups=predictors.groups,
        ambiguous=predictors.ambiguous,
        parsers={name: columns.parsers[name] for name in predictors.X},
        set_aside=collect_exclusions(notes),
        warnings=collect_messages(notes, "warning"),
        changes=collect_messages(notes, "change"),
    )


def find_leakage(table):
    """Return the `Leakage` of a `PreparedTable`."""
    folds = assign_stratified_folds(table.y, table.groups, seed=0)
    return detect_leakage(table.X, table.y, folds, keep=set())


def get_auc(report):
    return report.summary.loc["model", "auc"]


def any_line_contains(lines, *substrings):
    """Return whether one of `lines` contains all the `substrings`."""
    return any(all(substring in line for substring in substrings) for line in lines)


def assert_same_risks(actual_report, expected_report):
    np.testing.assert_allclose(actual_report.oof["prob"], expected_report.oof["prob"], atol=1e-9)
