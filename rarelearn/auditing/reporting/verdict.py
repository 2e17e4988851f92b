"""Write the verdict, and the findings that support it, from an `Evaluation`."""

from enum import Enum, auto

import numpy as np

from ..._text import format_count
from ..formatting import format_interval, format_number, format_percent, format_values
from ..modeling.folds import MIN_GROUPS, MIN_SCORED_ROWS, MIN_STABLE_EVENTS
from ..modeling.scoring import BASELINE, Evaluation, is_miscalibrated, is_reversed

INTERVAL_LABEL = "95% interval "


class Conclusion(Enum):
    """Whether the model is of use. It determines the wording of the verdict and the findings."""

    TOO_FEW_TO_SCORE = auto()
    OF_USE = auto()
    NO_SKILL_SHOWN = auto()
    OF_NO_USE = auto()
    NO_GAIN_SHOWN = auto()
    GAIN_UNCERTAIN = auto()


def determine_conclusion(evaluation: Evaluation) -> Conclusion:
    """Return `OF_USE` only if the whole interval of the net benefit gain is above 0."""
    decisions, gain = evaluation.decisions, evaluation.net_benefit_gain
    minority_count = min(evaluation.event_count, decisions["false_alarms"] + decisions["cleared"])
    if minority_count < MIN_SCORED_ROWS or evaluation.unit_count < MIN_GROUPS:
        return Conclusion.TOO_FEW_TO_SCORE
    if gain.low > 0:
        return Conclusion.OF_USE
    if not evaluation.get_interval("auc").low > 0.5:
        return Conclusion.NO_SKILL_SHOWN
    if gain.high <= 0 or decisions["caught"] == 0:
        return Conclusion.OF_NO_USE
    return Conclusion.GAIN_UNCERTAIN if gain.estimate > 0 else Conclusion.NO_GAIN_SHOWN


def format_verdict(evaluation: Evaluation) -> str:
    """Return one sentence on whether the model is of use."""
    event_count, unit_count = evaluation.event_count, round(evaluation.unit_count)
    model = (
        f"{evaluation.best!r}, the best of {evaluation.model_count} models here,"
        if evaluation.model_count > 1
        else "the model"
    )
    costs = "at these costs"
    if not evaluation.threshold.is_from_costs and 0 < evaluation.threshold.value < 1:
        costs = f"if a miss costs as much as {_format_miss_cost(evaluation.threshold.value, 2)}"
    decisions = evaluation.decisions
    performance = (
        f"{model} catches {decisions['caught']:,.0f} of {event_count:,} events with "
        f"{format_count(round(decisions['false_alarms']), 'false alarm')}"
    )
    if evaluation.cohort_prevalence:  # the sample's counts would understate the false alarms
        performance = (
            f"in a cohort with {format_percent(evaluation.cohort_prevalence)} events, {model} "
            f"catches {format_percent(decisions['sensitivity'])} of the events and flags "
            f"{format_percent(1 - decisions['specificity'])} of the non-events"
        )
    match determine_conclusion(evaluation):
        case Conclusion.TOO_FEW_TO_SCORE:
            return (
                f"Too few events to say: it takes {MIN_SCORED_ROWS} of each outcome, from "
                f"{MIN_GROUPS} groups if rows are related, and the events number {event_count:,}."
            )
        case Conclusion.OF_USE:
            return f"Of use {costs}: {performance}, which beats flagging all or none."
        case Conclusion.NO_SKILL_SHOWN:
            auc = format_interval(evaluation.get_interval("auc"), ".2f", INTERVAL_LABEL)
            is_grouped = unit_count < event_count
            units = f"events from {unit_count} groups" if is_grouped else f"{unit_count} events"
            caveat = f", though {units} could hide some skill"
            return (
                f"No evidence of use: {model} has an AUC of {auc}"
                f"{caveat if unit_count < MIN_STABLE_EVENTS else ''}."
            )
        case Conclusion.OF_NO_USE:
            return f"Of no use {costs}: {performance}, no better than flagging all or none."
        case Conclusion.NO_GAIN_SHOWN:
            return f"No evidence of use {costs}: {performance}, no better than using no model."
        case Conclusion.GAIN_UNCERTAIN:
            return (
                f"Too few events to say whether it is of use {costs}: {performance}, but its lead "
                "over flagging all or none could be chance."
            )


def format_ablation(
    evaluation: Evaluation, suspects: list[str], possible_leaks: list[str], ablated_auc: float
) -> str:
    """Return a sentence on how much skill depends on `suspects`, or "" if there is none to report.

    `ablated_auc` is the AUC without the `suspects`, which include the `possible_leaks`.
    """
    auc = evaluation.get_interval("auc").estimate
    names = format_values(suspects, 8)
    comparison = f"the AUC is {ablated_auc:.2f} instead of {auc:.2f}"
    has_skill = determine_conclusion(evaluation) is not Conclusion.NO_SKILL_SHOWN
    lost_fraction = (auc - ablated_auc) / max(auc - 0.5, auc - ablated_auc, 1e-9)
    if has_skill and lost_fraction > 1 / 5:
        amount = "most" if lost_fraction > 1 / 2 else "much"
        pronoun = "it" if len(suspects) == 1 else "them"
        clause = f"{amount} of the skill comes from {names}: without {pronoun}, {comparison}."
    elif possible_leaks:
        clause = f"without {names}, {comparison}."
    else:
        return ""
    if possible_leaks:
        leaks = format_values(possible_leaks, 8)
        return f"This holds only if there is no leak in {leaks}; {clause}"
    return clause[0].upper() + clause[1:]


def format_miscalibration(evaluation: Evaluation) -> str:
    """Return a sentence if the risks look reversed, or are clearly too high or low, or else ""."""
    if is_reversed(evaluation.summary.loc[evaluation.best]):
        return "The risks look reversed: they are lower for events than for other rows."
    ratio = evaluation.get_interval("observed_expected")
    if not is_miscalibrated(ratio):
        return ""
    return (
        f"The risks are too {'high' if ratio.estimate < 1 else 'low'}: observed over expected is "
        f"{format_number(ratio.estimate, 2)}."
    )


def format_findings(evaluation: Evaluation, *, is_external: bool) -> list[str]:
    """Return one finding each on decisions, ranking, the Brier score and calibration.

    `is_external` means that the model was fitted on another population or on earlier periods, so
    that it could not learn the scored rows' prevalence.
    """
    conclusion = determine_conclusion(evaluation)
    calibration = _format_calibration(evaluation, is_external)
    if conclusion is Conclusion.TOO_FEW_TO_SCORE:
        return [calibration]
    # A score that seems to contradict the verdict is followed by a sentence that reconciles them.
    is_useful = conclusion is Conclusion.OF_USE
    if_good = "" if is_useful else " That alone does not make it of use at this threshold."
    if_poor = " Its flags help all the same." if is_useful else ""

    auc = evaluation.get_interval("auc")
    auc_clause = f"its AUC is {format_interval(auc, '.2f', INTERVAL_LABEL)}."
    ranking = (
        "The model ranks events above other rows more often than chance would: "
        f"{auc_clause}{if_good}"
        if auc.low > 0.5
        else "The data do not show that the model ranks events above other rows: "
        f"{auc_clause}{if_poor}"
    )

    difference = evaluation.brier_difference
    if difference.high < 0:
        relation, remark = "is better than", if_good
    elif difference.low > 0:
        relation, remark = "is worse than", if_poor
    else:
        relation, remark = "cannot be told apart from", ""
    brier_scores = evaluation.summary["brier"]
    brier = (
        f"Its Brier score, {format_number(brier_scores[evaluation.best])}, {relation} the "
        f"baseline's {format_number(brier_scores[BASELINE])}: the paired difference is "
        f"{format_interval(difference, label=INTERVAL_LABEL)}.{remark}"
    )
    return [_format_decisions(evaluation), ranking, brier, calibration]


def _format_miss_cost(threshold: float, significant_digits: int) -> str:
    """Return the cost of a miss that `threshold` implies, as a number of false alarms."""
    ratio = (1 - threshold) / threshold
    return format_count(float(f"{ratio:.{significant_digits}g}"), "false alarm")


def _format_decisions(evaluation: Evaluation) -> str:
    threshold, decisions = evaluation.threshold, evaluation.decisions
    costs = (
        f"A miss costs as much as {_format_miss_cost(threshold.value, 4)}."
        if threshold.is_from_costs
        else "No costs were given (miss=), so the prevalence stands in as the threshold."
    )
    label = f"{100 * evaluation.gain_level:.3g}% interval "
    in_sample, in_cohort = (
        (" in the sample", " in the cohort") if evaluation.cohort_prevalence else ("", "")
    )
    finding = (
        f"{costs} Flagging from a risk of {format_percent(threshold.value)} catches "
        f"{decisions['caught']:,.0f} of {evaluation.event_count:,} events, with "
        f"{format_count(round(decisions['false_alarms']), 'false alarm')}{in_sample}. Its net "
        f"benefit{in_cohort}, minus the best without a model, is "
        f"{format_interval(evaluation.net_benefit_gain, label=label)}."
    )
    if evaluation.model_count > 1:
        finding += (
            f" That level allows for choosing {evaluation.best!r} from {evaluation.model_count} "
            "models."
        )
    return finding


def _format_calibration(evaluation: Evaluation, is_external: bool) -> str:
    row_count = evaluation.decisions[["caught", "missed", "false_alarms", "cleared"]].sum()
    prevalence = evaluation.cohort_prevalence or evaluation.event_count / row_count
    rows = "cohort's rows" if evaluation.cohort_prevalence else "scored rows"
    finding = (
        f"The mean risk is {format_percent(evaluation.summary.loc[evaluation.best, 'mean_prob'])}, "
        f"and {format_percent(prevalence)} of the {rows} are events."
    )
    if is_external:
        ratio = format_interval(evaluation.get_interval("observed_expected"), ".2f", INTERVAL_LABEL)
        finding += f" Observed over expected is {ratio}."
    else:
        finding += " Fitting tends to make these agree, which says nothing of another place."
    slope = evaluation.get_interval("slope")
    if np.isfinite(slope.estimate):
        finding += (
            f" The calibration slope is {format_interval(slope, '.2f', INTERVAL_LABEL)}, where 1 "
            "is ideal."
        )
    return finding
