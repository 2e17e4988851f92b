"""Run the stages of an audit, in order."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from .._inputs import validate_integer
from .detection.drift import detect_drift
from .detection.leakage import detect_leakage
from .detection.outliers import detect_outliers
from .detection.predictors import select_predictors
from .detection.synthetic import detect_synthetic_events
from .ingest.columns import parse_columns
from .ingest.table import check_event_is_rare, read_audit_table
from .modeling.checks import Checks, compute_ablated_auc, find_better_models, score_new_values
from .modeling.crossval import TrainingData, cross_validate
from .modeling.estimator import read_models
from .modeling.folds import assign_stratified_folds, choose_fold_plans, describe_unused_rows
from .modeling.scoring import read_cost_threshold
from .notes import collect_exclusions
from .reporting.builder import build_audit, build_refused_audit
from .reporting.report import Audit


def audit(
    frame: pd.DataFrame,
    outcome: Any,
    event: Any = None,
    *,
    model: Any = None,
    groups: Any = None,
    time: Any = None,
    miss: float | None = None,
    false_alarm: float | None = None,
    keep: Any = None,
    seed: int = 2026,
) -> Audit:
    """Estimate how well a table's rare outcome can be predicted, and what may not be concluded.

    The audit parses the columns, sets ids and leaks aside, chooses folds that have enough events,
    and scores out-of-fold risks against a baseline and a quick boosted model. If there are no such
    folds, the report gives the reason and no scores. `frame` is never modified.

    Parameters
    ----------
    frame : DataFrame
        A row for each case. Every column without another role is a candidate predictor.
    outcome : column name
    event : optional
        The label of the rare outcome. It is not needed for 0/1, True/False or Yes/No.
    model : scikit-learn classifier or dict, optional
        By default, an additive logistic regression with a ridge penalty. In each fold a fresh copy
        gets imputed, scaled and encoded columns; one with a ColumnTransformer gets them as parsed.
        A dict of named models is compared in pairs, and None in it selects the default.
    groups : column name or array-like, optional
        Rows with the same label, such as one patient's, stay in one fold.
    time : column name or array-like, optional
        When each prediction would have been made. Models are then trained on earlier rows only.
    miss, false_alarm : float, optional
        The cost of each error, which sets the threshold; `false_alarm` is 1 unless given. With no
        costs, the threshold is the prevalence.
    keep : list of column names, optional
        Predictors to use even if they look like an id or a leak.
    seed : int
        Seeds the fold assignment, and any model whose ``random_state`` is not set.

    Returns
    -------
    Audit
        Read its ``verdict``, display it, ``save`` it as one HTML page, or ``predict`` new rows.

    Examples
    --------
    >>> import rarelearn as rl
    >>> X, y = rl.datasets.heart_failure(horizon=30)
    >>> report = audit(X.assign(died=y), outcome="died", miss=9)
    >>> report.rows, report.events, report.threshold
    (294, 35, 0.1)
    >>> report.summary.index.tolist()
    ['model', 'baseline']
    """
    seed = validate_integer(seed, "seed", 0, 2**32 - 1)
    threshold = read_cost_threshold(miss, false_alarm)
    models = read_models(model)
    table = read_audit_table(frame, outcome, event, groups, time, keep)
    columns = parse_columns(table.candidates)
    predictors = select_predictors(table, columns.X, seed)
    plans = choose_fold_plans(
        table.y, predictors.groups, table.time, seed, first_period_only=groups is not None
    )
    plan = plans[0]
    notes = [
        *table.notes,
        *columns.notes,
        *predictors.notes,
        *check_event_is_rare(table),
        *describe_unused_rows(plan),
        *detect_drift(table.y, predictors.groups, table.time),
    ]
    if plan.refusal is not None:
        return build_refused_audit(table, plan, notes)

    leakage_folds = assign_stratified_folds(table.y, predictors.groups, seed)
    leakage = detect_leakage(predictors.X, table.y, leakage_folds, table.keep)
    notes += leakage.notes
    X = predictors.X.drop(columns=leakage.leaks)
    if X.empty:
        return build_refused_audit(table, plan, notes)

    notes += [*detect_synthetic_events(X, table.y, seed), *detect_outliers(X)]
    data = TrainingData(X, table.y, predictors.groups, plans, seed, list(collect_exclusions(notes)))
    results = cross_validate(models, data, threshold)
    best_model = results.best_model
    checks = Checks(
        better_models=find_better_models(data, best_model, leakage.strongest_scores),
        ablated_auc=compute_ablated_auc(best_model.classifier.model, data, leakage.suspects),
        new_value_scores=score_new_values(data, best_model, predictors.ambiguous),
    )
    return build_audit(
        table,
        data,
        leakage,
        results,
        checks,
        parsers={name: columns.parsers[name] for name in X},
        notes=notes + results.notes,
        models_are_named=isinstance(model, Mapping),
    )
