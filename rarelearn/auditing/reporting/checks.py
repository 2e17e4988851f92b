"""Add the results of the audit's checks to its verdict and its warnings."""

from collections.abc import Container
from typing import NamedTuple

from ..formatting import format_interval
from ..modeling.checks import BetterModel, NewValueScore, SkipReason
from ..modeling.scoring import Evaluation
from .verdict import INTERVAL_LABEL, Conclusion, determine_conclusion

_MIN_AUC_LOSS = 0.02  # this project's own cut-off, for the AUC and for its lower bound
_NEW_VALUES = "new values, such as new patients or sites"


class QualifiedVerdict(NamedTuple):
    """A `verdict` and `warnings` that allow for the `possible_ids` among the predictors."""

    verdict: str
    warnings: list[str]
    possible_ids: list[str]


def format_better_models(better_models: list[BetterModel], evaluation: Evaluation) -> list[str]:
    """Return a sentence for each of the `better_models`."""
    auc = evaluation.get_interval("auc").estimate
    sentences = []
    for column, better_auc, is_significant in better_models:
        subject = "A quick boosted model" if column is None else f"The column {column!r} alone"
        verb = "does" if is_significant else "may do"
        sentences.append(
            f"{subject} {verb} better: its AUC is {better_auc:.2f}, against {auc:.2f}."
        )
    return sentences


def qualify_verdict(
    verdict: str,
    evaluation: Evaluation,
    scores: list[NewValueScore],
    numeric_columns: Container[str],
) -> QualifiedVerdict:
    """Give both scores for each column whose new values would change the AUC or its interval.

    The first column that changes the AUC is in the verdict. The others are in warnings.
    """
    auc = evaluation.get_interval("auc")
    has_skill = determine_conclusion(evaluation) is not Conclusion.NO_SKILL_SHOWN
    can_qualify = has_skill
    warnings, possible_ids = [], []
    for column, new_auc, auc_loss in scores:
        same_values = f"these same values of {column!r}"
        if isinstance(new_auc, SkipReason):
            finding = (
                f"The scores are for {same_values}: {_NEW_VALUES}, cannot be scored {new_auc}."
            )
            is_decisive = changes_auc = new_auc is SkipReason.TOO_FEW_VALUES
        else:
            finding = (
                f"The AUC is {auc.estimate:.2f} for {same_values}, and "
                f"{format_interval(new_auc, '.2f', INTERVAL_LABEL)} for {_NEW_VALUES}."
            )
            is_decisive = has_skill and not new_auc.low > 0.5
            changes_auc = is_decisive or auc_loss >= _MIN_AUC_LOSS
            if not changes_auc and auc.low - new_auc.low < _MIN_AUC_LOSS:
                continue
        possible_ids.append(column)
        advice = f"If you will predict for new values of {column!r}, pass it as groups=."
        if column in numeric_columns:
            advice += ' If not, and its numbers are codes, convert it with .astype("category").'
        if can_qualify and changes_auc:
            can_qualify = False
            warnings.append(advice)
            verdict = (
                f"It depends on whether new rows have new values of {column!r}. {finding} What "
                f"follows is for the same values only. {verdict}"
                if is_decisive
                else f"{verdict} {finding}"
            )
        elif has_skill:
            warnings.append(f"{finding} {advice}")
    return QualifiedVerdict(verdict, warnings, possible_ids)
