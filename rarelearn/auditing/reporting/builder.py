"""Build an `Audit` from the results that the other stages returned."""

from typing import Any

import pandas as pd

from ..detection.leakage import Leakage
from ..ingest.columns import ColumnParser
from ..ingest.table import AuditTable
from ..modeling.checks import Checks
from ..modeling.crossval import CrossValidation, TrainingData
from ..modeling.folds import FoldPlan
from ..notes import Note, collect_exclusions, collect_messages
from .checks import format_better_models, qualify_verdict
from .report import Audit
from .verdict import format_ablation, format_findings, format_verdict
from .warnings import (
    format_limits,
    format_plan_warnings,
    format_score_warnings,
)


def build_audit(
    table: AuditTable,
    data: TrainingData,
    leakage: Leakage,
    results: CrossValidation,
    checks: Checks,
    *,
    parsers: dict[str, ColumnParser],
    notes: list[Note],
    models_are_named: bool,
) -> Audit:
    """Return an audit with scores. `models_are_named` means that the user passed a dict."""
    evaluation, plan = results.evaluation, data.plans[0]
    classifiers = {name: fitted.classifier for name, fitted in results.fitted_models.items()}
    index = table.index[plan.scored_mask]
    oofs = {name: fitted.oofs[0].set_axis(index) for name, fitted in results.fitted_models.items()}
    if models_are_named:
        oof = pd.concat(model_oof.assign(model=name) for name, model_oof in oofs.items())
        model_description = "; ".join(
            f"{name!r} is {_describe_model(classifier.model)}"
            for name, classifier in classifiers.items()
        )
    else:
        oof = oofs[evaluation.best]
        model_description = _describe_model(classifiers[evaluation.best].model)
    verdict, warnings, possible_ids = qualify_verdict(
        format_verdict(evaluation), evaluation, checks.new_value_scores, data.X.select_dtypes(float)
    )
    if plan.forward and table.groups is None and data.groups is not None:
        verdict += " That is for later rows of the same groups, such as patients, and not new ones."
    sentences = [
        *(note.caveat for note in notes),
        verdict,
        *format_better_models(checks.better_models, evaluation),
    ]
    is_explained = set(leakage.suspects) <= set(possible_ids) and not leakage.possible_leaks
    if checks.ablated_auc is not None and not is_explained:
        sentences.append(
            format_ablation(
                evaluation, leakage.suspects, leakage.possible_leaks, checks.ablated_auc
            )
        )
    effects = results.best_model.effects
    return Audit(
        **_get_table_fields(table, plan, notes),
        **results.curves._asdict(),
        verdict=" ".join(filter(None, sentences)),
        findings=format_findings(evaluation, is_external=plan.forward),
        warnings=[
            *collect_messages(notes, "warning"),
            *warnings,
            *format_score_warnings(evaluation, has_possible_leak=bool(leakage.possible_leaks)),
            *format_plan_warnings(plan, results.parameter_count),
        ],
        limits=format_limits(forward=plan.forward, is_grouped=data.groups is not None),
        threshold=evaluation.threshold.value,
        summary=evaluation.summary,
        repeats=results.repeats,
        plan=plan.description + _describe_repeats(results.repeats),
        model=model_description,
        best=evaluation.best,
        predictors=leakage.univariate_aucs,
        oof=oof,
        comparison=results.comparison,
        coefficients=None if effects is None else effects.coefficients,
        effects=None if effects is None else effects.curves,
        _possible_ids=possible_ids,
        _is_forward=plan.forward,
        _classifiers=classifiers,
        _parsers=parsers,
    )


def build_refused_audit(table: AuditTable, plan: FoldPlan, notes: list[Note]) -> Audit:
    """Return an audit without scores: `plan` was refused or, if not, no predictor remains."""
    if plan.refusal is not None:
        headline = "Too few events to say whether a model is of use"
        reason = plan.refusal
    else:
        headline = "No evidence of use"
        reason = "No predictor is left to learn from. See what was set aside."
    refusal = f"No plan is defensible, so there are no scores. {reason}"
    return Audit(
        **_get_table_fields(table, plan, notes),
        verdict=f"{headline}: no plan is defensible, so there are no scores.",
        findings=[],
        warnings=[refusal, *collect_messages(notes, "warning")],
        limits=["That the outcome can be predicted, or that it cannot."],
        refusal=refusal,
    )


def _get_table_fields(table: AuditTable, plan: FoldPlan, notes: list[Note]) -> dict[str, Any]:
    """Return the fields that an `Audit` has with or without scores."""
    return {
        "title": f"Audit of {table.outcome_name} = {table.event_label}",
        "outcome": table.outcome_name,
        "event": table.event_label,
        "rows": len(table.y),
        "events": int(table.y.sum()),
        "fold_counts": plan.counts,
        "changes": collect_messages(notes, "change"),
        "set_aside": collect_exclusions(notes),
    }


def _describe_repeats(repeats: pd.DataFrame) -> str:
    if len(repeats) == 1:
        return ""
    return (
        f" The events are few, so the scores and counts are means over {len(repeats)} assignments "
        f"of rows to folds, whose AUCs range from {repeats['auc'].min():.2f} to "
        f"{repeats['auc'].max():.2f}. The curves and the fold counts are the first assignment's."
    )


def _describe_model(model: Any) -> str:
    if model is None:
        return "additive logistic regression, its ridge penalty set from each fold's training rows"
    steps = [step for _, step in model.steps] if hasattr(model, "steps") else [model]
    return "your " + ", then ".join(type(step).__name__ for step in steps)
