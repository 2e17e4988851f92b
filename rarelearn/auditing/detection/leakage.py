"""Detect predictors that leak the outcome, and those that supply most of the skill.

No test can distinguish a leak from a very good measurement. So a column is excluded only if it
almost determines the outcome or is clearly a follow-up time. Other suspects are kept and reported.
"""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..._inputs import BoolArray, FloatArray
from ...stats._influence import compute_auc_score
from ...stats.scores import auc
from ..modeling.encoding import compute_out_of_fold_effects
from ..notes import Note, create_exclusion_note
from .importance import MAX_DOMINANT_COLUMNS, find_dominant_columns

_MIN_LEAK_AUC, _MIN_MISSINGNESS_AUC, _MIN_SUSPICIOUS_AUC, _MIN_FOLLOW_UP_AUC = 0.995, 0.9, 0.9, 0.7
_MIN_LIKELIHOOD_RATIO = 8
_FOLLOW_UP_NAME_PATTERN = re.compile(
    r"^(time|duration)$|\b(futime|follow ?up|survival (time|days|months)|time to (event|death))\b"
)


class Leakage(NamedTuple):
    """The `leaks` to exclude, and the univariate AUC of each other predictor, highest first.

    The model is also scored without the `suspects`. The `possible_leaks` are among them; the
    other suspects only supply much of the skill. `strongest_scores` has the name of the first
    predictor, and the scores that give its AUC.
    """

    univariate_aucs: pd.Series
    strongest_scores: pd.Series
    leaks: list[str]
    suspects: list[str]
    possible_leaks: list[str]
    notes: list[Note]


class _Evidence(NamedTuple):
    """Why a column may be a leak, and whether that is sufficient to exclude it."""

    reason: str
    is_conclusive: bool


def detect_leakage(X: pd.DataFrame, y: BoolArray, folds: np.ndarray, keep: set[str]) -> Leakage:
    """Test each predictor alone. Only the strongest are excluded, which cannot inflate a score."""
    aucs: dict[str, float] = {}
    leaks, possible_leaks, high_ratio_columns, notes = [], [], set(), []
    strongest_scores = pd.Series()
    for name, values in X.items():
        effects, scores, column_auc = _score_column(values, y, folds)
        evidence = _find_leak_evidence(name, values, y, column_auc)
        if evidence is None:
            if _has_high_likelihood_ratio(effects, y):
                high_ratio_columns.add(name)
        elif name in keep:
            notes.append(Note(f"Kept {name!r}, as asked, though {evidence.reason}."))
        elif evidence.is_conclusive:
            reason = f"it gives the outcome away, a likely leak ({evidence.reason})"
            advice = f"If it truly is known before the outcome, pass keep=[{name!r}]."
            notes.append(create_exclusion_note(name, reason, advice))
            leaks.append(name)
        else:
            warning = (
                "A leak that gives the outcome away is possible in {columns}: "
                f"{evidence.reason}. It was kept. Was it known at the moment when the prediction "
                "would be made? If not, drop it and audit again."
            )
            notes.append(Note(warning=warning, column=name))
            possible_leaks.append(name)
        if name not in leaks:
            if column_auc > max(aucs.values(), default=0):
                strongest_scores = pd.Series(scores, name=name)
            aucs[name] = column_auc
    ranked_aucs = pd.Series(aucs, dtype=float, name="auc_alone").rename_axis("predictor")
    ranked_aucs = ranked_aucs.sort_values(ascending=False, kind="stable")
    suspects = {*possible_leaks, *find_dominant_columns(X[ranked_aucs.index], y, folds)}
    # Otherwise, one of these columns would substitute for a suspect when that is removed.
    if suspects and len(high_ratio_columns - suspects) <= MAX_DOMINANT_COLUMNS:
        suspects |= high_ratio_columns
    ranked_suspects = [name for name in ranked_aucs.index if name in suspects]
    return Leakage(ranked_aucs, strongest_scores, leaks, ranked_suspects, possible_leaks, notes)


def _score_column(
    values: pd.Series, y: BoolArray, folds: np.ndarray
) -> tuple[FloatArray, FloatArray, float]:
    """Return the out-of-fold effects of a column's levels or bins, its best scores, and their AUC.

    A number may also score by its rank: in either direction, with missing values at either end.
    """
    ranks = values.rank(pct=True) if values.dtype == float else None
    levels = np.ceil(ranks * 20) if ranks is not None and values.nunique() > 20 else values
    codes = pd.factorize(levels, use_na_sentinel=False)[0]
    effects = compute_out_of_fold_effects(codes, y, folds, prior_weight=1)
    # The AUC is NaN if no fold has both outcomes.
    options = [(effects, float(np.fmax(compute_auc_score(y, effects, folds).value, 0.5)))]
    if ranks is not None:
        for missing_rank in (0, 1) if ranks.hasnans else (0,):
            scores = ranks.fillna(missing_rank).to_numpy()
            rank_auc = auc(y, scores)
            options += [(scores, rank_auc), (-scores, 1 - rank_auc)]
    return effects, *max(options, key=lambda option: option[1])


def _has_high_likelihood_ratio(effects: FloatArray, y: BoolArray) -> bool:
    """Return whether the `effects` of the top quarter of events are far rarer in non-events."""
    cutoff = np.sort(effects[y])[-max(5, int(y.sum()) // 4) :][0]
    is_positive = effects >= cutoff
    return is_positive[y].mean() >= _MIN_LIKELIHOOD_RATIO * is_positive[~y].mean()


def _find_leak_evidence(
    name: str, values: pd.Series, y: BoolArray, column_auc: float
) -> _Evidence | None:
    """Return the strongest evidence that a column is a leak, or None if there is none."""
    is_missing = values.isna().to_numpy()
    event_rate, non_event_rate = is_missing[y].mean(), is_missing[~y].mean()
    if abs(event_rate - non_event_rate) >= 2 * _MIN_MISSINGNESS_AUC - 1:
        return _Evidence(
            f"it is missing in {event_rate:.0%} of events and {non_event_rate:.0%} of the other "
            "rows",
            is_conclusive=True,
        )
    event_count = int(y.sum())
    separated_count = _count_separated_events(values, y)
    separation_reason = (
        f"{separated_count} of the {event_count} events have values that hardly any other rows have"
    )
    if separated_count >= max(8, event_count / 2):
        return _Evidence(separation_reason, is_conclusive=True)
    if column_auc >= _MIN_LEAK_AUC:
        return _Evidence(f"alone it has an AUC of {column_auc:.3f}", is_conclusive=True)
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name))).lower()
    if column_auc >= _MIN_FOLLOW_UP_AUC and _FOLLOW_UP_NAME_PATTERN.search(words):
        return _Evidence(
            f"alone it has an AUC of {column_auc:.2f}, and its name suggests a follow-up time",
            is_conclusive=True,
        )
    if separated_count >= max(5, event_count / 10):
        return _Evidence(separation_reason, is_conclusive=False)
    if column_auc >= _MIN_SUSPICIOUS_AUC:
        return _Evidence(
            f"alone it has an AUC of {_MIN_SUSPICIOUS_AUC} or more", is_conclusive=False
        )
    return None


def _count_separated_events(values: pd.Series, y: BoolArray) -> int:
    """Count the events in the largest set of values that occur almost only in events."""
    codes, levels = pd.factorize(values, use_na_sentinel=False)
    sizes, event_counts = np.bincount(codes), np.bincount(codes, y)
    min_purity = max(0.95, 1 - (1 - y.mean()) / 10)
    is_pure = (event_counts >= 3) & (event_counts >= min_purity * sizes)
    if values.dtype == float:  # each value in the tail of a legitimate measurement is also pure
        is_pure &= (np.arange(len(sizes)) == np.argmax(event_counts * is_pure)) | pd.isna(levels)
    is_minority = sizes <= len(y) / 2  # every value except the majority value, if there is one
    counts = [
        int(event_counts[mask].sum())
        for mask in (is_pure, is_minority)
        if event_counts[mask].sum() >= min_purity * sizes[mask].sum()
    ]
    return max(counts, default=0)
