"""Write the warnings about the scores and the folds, and the limits of any such report."""

import numpy as np

from ..._text import format_count
from ...stats.planning import sample_size
from ..formatting import format_number, format_values
from ..modeling.folds import MIN_STABLE_EVENTS, FoldPlan
from ..modeling.scoring import BASELINE, Evaluation, extract_interval, is_miscalibrated, is_reversed
from ..modeling.subgroups import SubgroupScores

_PLANNING_AUC = 0.75  # fixed, since an AUC from few events is a poor guide to the rows needed
_MIN_IMPLAUSIBLE_AUC = 0.95


def format_score_warnings(
    evaluation: Evaluation, *, has_possible_leak: bool = False, is_validation: bool = False
) -> list[str]:
    """Return warnings about the scores. With `has_possible_leak`, a very high AUC gets none.

    With `is_validation`, the warnings advise on the arguments of `validate`.
    """
    model_scores = evaluation.summary.drop(BASELINE)
    warnings = []
    if (max_auc := model_scores["auc"].max()) >= _MIN_IMPLAUSIBLE_AUC and not has_possible_leak:
        warnings.append(
            f"An AUC of {max_auc:.3f} is rare in honest data. Check for a leak: several "
            "columns together can give the outcome away, and so can related rows (groups=)."
        )
    if evaluation.event_count < MIN_STABLE_EVENTS:
        warnings.append(
            f"The scores rest on only {format_count(evaluation.event_count, 'event')}. Quote the "
            "intervals with them."
        )
    causes = "Class weights, resampling and a change of prevalence all do this."
    if evaluation.cohort_prevalence:
        causes += f" So does an error in prevalence={evaluation.cohort_prevalence:g}."
    elif is_validation:
        causes += " If these rows are a case-control sample, pass the cohort's prevalence=."
    for name, scores in model_scores.iterrows():
        subject = "The risks" if evaluation.model_count == 1 else f"The risks of {name!r}"
        if is_validation and is_reversed(scores):
            warnings.append(
                f"{subject} look reversed: the AUC is {scores['auc']:.2f}, and 1 - p would have "
                f"{1 - scores['auc']:.2f}. Check that p is the probability of the event, not of "
                "the other outcome, and that event= names the right label."
            )
        elif is_miscalibrated(ratio := extract_interval(scores, "observed_expected")):
            warnings.append(
                f"{subject} are miscalibrated: observed over expected is "
                f"{format_number(ratio.estimate, 2)}, so the threshold does not mean what it says. "
                f"{causes}"
            )
        if np.isinf(scores["log_loss"]):
            warnings.append(
                f"{subject} gave a probability of 0 to something that happened. The slope and the "
                "calibration curve describe only the risks between 0 and 1."
            )
    return warnings


def format_plan_warnings(plan: FoldPlan, parameter_count: int) -> list[str]:
    """Return warnings about folds with no events, and about too few rows for the parameters."""
    row_count, event_count = plan.counts[["size", "events"]].sum().tolist()
    prevalence = event_count / row_count
    warnings = []
    if empty_fold_count := int((plan.scored_counts["events"] == 0).sum()):
        warnings.append(
            f"No events in {format_count(empty_fold_count, 'held-out fold')}. The AUC rests on the "
            "others."
        )
    sizes = sample_size(auc=_PLANNING_AUC, parameters=parameter_count, prevalence=prevalence)
    if row_count < (required := sizes["required"]):
        warnings.append(
            f"There are {event_count / parameter_count:.1f} events for each of "
            f"{format_count(parameter_count, 'parameter')}. For a model with an AUC of "
            f"{_PLANNING_AUC}, Riley's criteria ask for {required:,} rows (about "
            f"{required * prevalence:,.0f} events); you have {row_count:,}."
        )
    return warnings


def format_subgroup_warnings(subgroups: SubgroupScores | None) -> list[str]:
    """Return a warning that names the miscalibrated subgroups, if there are any."""
    if subgroups is None or not (labels := subgroups.miscalibrated_labels):
        return []
    return [
        f"The risks are too high or too low in {format_count(len(labels), 'subgroup')}, even "
        f"allowing for the number tried: {format_values(labels, 8)}."
    ]


def format_limits(*, forward: bool, is_grouped: bool) -> list[str]:
    """Return the conclusions that a report of this design cannot support."""
    setting = "at another site" if forward else "at another site or in later years"
    independence = "That the rows are independent. If some share a person or a site, pass groups=."
    return [
        f"That the model will do as well {setting}. That takes new data.",
        "That there is no leak. Only you know when each column was recorded.",
        *([] if is_grouped else [independence]),
        "That any predictor causes the outcome, or that acting on a flag will help.",
        "That the intervals include all uncertainty. They are approximate, and they are too "
        "narrow if this is the best of several tries.",
    ]
