"""Run the stages of a validation: score risks that the user already has."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._inputs import validate_paired_outcomes, validate_probabilities
from ..stats._sample import Sample
from .ingest.predictions import read_design, read_forecasts, read_prediction_table
from .modeling.scoring import (
    BASELINE,
    Threshold,
    compare_models,
    compute_curve_thresholds,
    compute_curves,
    evaluate_risks,
    read_cost_threshold,
)
from .modeling.subgroups import score_subgroups
from .reporting.validation import Validation, build_validation


def validate(
    y: ArrayLike,
    p: ArrayLike | Mapping[str, ArrayLike],
    by: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    *,
    prevalence: float | None = None,
    miss: float | None = None,
    false_alarm: float | None = None,
    event: Any = None,
) -> Validation:
    """Report on the risks of a fixed model, such as one from another site or another tool.

    Rows without an outcome, a risk or a group are dropped, and the report counts them.

    Parameters
    ----------
    y : array-like
        Outcomes: 0/1, True/False or Yes/No, or any two labels together with `event`.
    p : array-like or dict
        The predicted probability of the event, for rows that the model was not fitted on. A dict
        of named forecasts is compared in pairs, on the rows that all of them cover.
    by : array-like, optional
        A label for each row, such as its site or sex. Each subgroup is also scored alone.
    groups : array-like, optional
        A label for each row, such as its patient. Rows of one group count as related.
    prevalence : float, optional
        For a case-control sample, the proportion of events in the cohort that it was drawn from.
        The rows are then reweighted, so that the report describes that cohort.
    miss, false_alarm, event
        As for `audit`.

    Returns
    -------
    Validation
        Display it, print it, or ``save`` it as one HTML page.

    Examples
    --------
    >>> y, p = [1] * 20 + [0] * 180, [0.5] * 15 + [0.03] * 170 + [0.5] * 15
    >>> validate(y, p, miss=9).verdict
    'Of use at these costs: the model catches 15 of 20 events with 15 false alarms, ...'
    """
    threshold = read_cost_threshold(miss, false_alarm)
    forecasts = read_forecasts(p, BASELINE)
    data, notes = read_prediction_table(y=y, **dict(forecasts.values()), groups=groups, by=by)
    labels = {name: label for name, (label, _) in forecasts.items()}
    is_event = validate_paired_outcomes(data["y"], data[next(iter(labels.values()))], event)
    group_codes = None if groups is None else pd.factorize(data["groups"])[0]
    sample = Sample(is_event, group_codes, design=read_design(prevalence, is_event))
    prevalence = sample.design.prevalence if sample.design else is_event.mean()
    if threshold is None:  # a prevalence of 0 or 1 is not a valid threshold
        threshold = Threshold(prevalence if 0 < prevalence < 1 else 0.5, is_from_costs=False)
    t = threshold.value
    all_thresholds = [t, *compute_curve_thresholds(sample, t)]
    risks = {
        name: validate_probabilities(data[label], label, all_thresholds)
        for name, label in labels.items()
    }
    evaluation = evaluate_risks(sample, risks, np.full(len(data), prevalence), threshold)
    best_risks = risks[evaluation.best]
    return build_validation(
        sample,
        evaluation,
        curves=compute_curves(sample, best_risks, t),
        comparison=compare_models(sample, risks, t) if len(risks) > 1 else None,
        subgroups=None if by is None else score_subgroups(sample, best_risks, data["by"], t),
        notes=notes,
    )
