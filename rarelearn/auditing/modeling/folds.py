"""Select the largest fold count, from 5 to 2, that meets the minimum event counts."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..._inputs import BoolArray, FloatArray, suppress_rare_event_warnings
from ..._text import format_count
from ...stats._sample import Sample
from ...stats.folds import assign_folds, fold_counts, time_folds
from ..notes import Note

# Each minimum applies to the events and to the non-events.
MIN_SCORED_ROWS, MIN_TRAINING_ROWS, MIN_GROUPS = 10, 8, 5
MIN_STABLE_EVENTS = 100  # with fewer, the scores depend noticeably on the sample and the folds
_MAX_FOLDS = 5
_REPEAT_COUNT = 5


@dataclass(frozen=True)
class FoldPlan:
    """Each row's fold, from 1, or 0 if the row is unused, and the table from `fold_counts`.

    With `forward`, the folds are periods, each predicted from the earlier ones. A usable plan has
    a `description`. An unusable one has a `refusal`, which gives the reason.
    """

    folds: np.ndarray
    counts: pd.DataFrame
    forward: bool
    description: str = ""
    refusal: str | None = None

    @property
    def scored_mask(self) -> BoolArray:
        """The rows that get an out-of-fold risk. The first period has no training rows."""
        return self.folds > int(self.forward)

    @property
    def scored_counts(self) -> pd.DataFrame:
        """The rows of `counts` for the folds that are scored."""
        return self.counts.iloc[int(self.forward) :]


def assign_stratified_folds(
    y: BoolArray, groups: np.ndarray | None, seed: int, k: int = _MAX_FOLDS
) -> np.ndarray:
    """Return up to `k` stratified folds, with no warning: the audit reports empty folds itself."""
    k = min(k, len(y) if groups is None else len(np.unique(groups)))
    if k < 2:
        return np.ones(len(y), np.int64)
    with suppress_rare_event_warnings():
        return assign_folds(y, k, seed=seed, groups=groups)


def choose_fold_plans(
    y: BoolArray,
    groups: np.ndarray | None,
    time: np.ndarray | None,
    seed: int,
    *,
    first_period_only: bool = False,
) -> list[FoldPlan]:
    """Return the plan for `seed` and, if it is usable and the events are few, repeats of it.

    With `time` and `first_period_only`, each group's rows after its first period are unused.
    """
    plan = _choose_fold_plan(y, groups, time, seed, first_period_only)
    if plan.refusal or plan.forward or Sample(y, groups).unit_count >= MIN_STABLE_EVENTS:
        return [plan]
    seeds = np.random.RandomState(seed).randint(2**31 - 1, size=_REPEAT_COUNT - 1).tolist()
    repeats = [_choose_fold_plan(y, groups, time, each, first_period_only) for each in seeds]
    return [plan, *(repeat for repeat in repeats if repeat.refusal is None)]


def _choose_fold_plan(
    y: BoolArray,
    groups: np.ndarray | None,
    time: np.ndarray | None,
    seed: int,
    first_period_only: bool,
) -> FoldPlan:
    """Return the usable plan with the most folds or, if there is none, the first refused one."""
    forward = time is not None
    refused_plans = []
    for k in range(_MAX_FOLDS, 1, -1):
        folds = assign_stratified_folds(y, groups, seed, k) if time is None else time_folds(time, k)
        if forward and groups is not None and first_period_only:
            folds = np.where(folds == pd.Series(folds).groupby(groups).transform("min"), folds, 0)
        plan = FoldPlan(folds, _count_fold_rows(y, folds, forward), forward)
        refusal = _find_refusal_reason(plan, y, groups)
        if refusal is None:
            return replace(plan, description=_describe_plan(plan, groups, first_period_only))
        if not folds.all():
            refusal += (
                " Rows of a group already seen in an earlier period were left out. To predict the "
                "future of known groups, pass time= alone; to predict new groups, groups= alone."
            )
        refused_plans.append(replace(plan, refusal=refusal))
    return refused_plans[0]


def describe_unused_rows(plan: FoldPlan) -> list[Note]:
    """Return a note on the rows that are in no fold, if there are any."""
    if plan.folds.all():
        return []
    rows = format_count(int((plan.folds == 0).sum()), "row")
    return [
        Note(f"Left {rows} out of the folds, since their group had been seen in an earlier period.")
    ]


def compute_baseline_risks(y: BoolArray, plan: FoldPlan) -> FloatArray:
    """Return for each scored row the prevalence of all scored rows, or of its earlier periods."""
    folds = plan.folds[plan.scored_mask]
    if not plan.forward:
        return np.full(len(folds), y[plan.scored_mask].mean())
    return (plan.counts["train_events"] / plan.counts["train_size"]).loc[folds].to_numpy()


def _count_fold_rows(y: BoolArray, folds: np.ndarray, forward: bool) -> pd.DataFrame:
    """Return `fold_counts` for the used rows, even if they are all in one fold."""
    is_used = folds > 0
    if len(np.unique(folds[is_used])) > 1:
        return fold_counts(y[is_used], folds[is_used], forward=forward)
    counts = {"size": is_used.sum(), "events": y[is_used].sum(), "train_size": 0, "train_events": 0}
    return pd.DataFrame(counts, pd.Index([1], name="fold"))


def _find_refusal_reason(plan: FoldPlan, y: BoolArray, groups: np.ndarray | None) -> str | None:
    """Return the first minimum that `plan` fails, as a message, or None if it meets them all."""
    class_masks = {"event": y, "non-event": ~y}
    for noun, mask in class_masks.items():
        if mask.sum() < MIN_SCORED_ROWS:
            return (
                f"The table has {format_count(mask.sum(), noun)}: too few. Below "
                f"{MIN_SCORED_ROWS}, a score would be mostly sampling variation. Describe these "
                "cases, and gather more."
            )
        if groups is not None and (group_count := len(np.unique(groups[mask]))) < MIN_GROUPS:
            return (
                f"All {mask.sum():,} {noun}s lie in {format_count(group_count, 'group')}: too few. "
                f"It takes {MIN_GROUPS} to say anything of a new group. Gather more groups."
            )
    if len(plan.counts) < 2:
        return "All the usable rows fall in one period, so there is no past to learn from."
    for noun, mask in class_masks.items():
        counts = _count_fold_rows(mask, plan.folds, plan.forward).iloc[int(plan.forward) :]
        if (training_count := counts["train_events"].min()) < MIN_TRAINING_ROWS:
            return (
                f"However the rows are split, too few {noun}s are left to learn from or to score. "
                f"With {len(plan.counts)} folds, one model would learn from {training_count}, and "
                f"it takes {MIN_TRAINING_ROWS}."
            )
        scored_count = counts["events"].sum()
        has_too_few_groups = (
            groups is not None and len(np.unique(groups[mask & plan.scored_mask])) < MIN_GROUPS
        )
        if scored_count < MIN_SCORED_ROWS or has_too_few_groups:
            group_clause = "" if groups is None else f", from {MIN_GROUPS} groups"
            return (
                f"Too few {noun}s come after the first period: {scored_count}, and scoring takes "
                f"{MIN_SCORED_ROWS}{group_clause}."
            )
    event_counts = plan.scored_counts["events"]
    if event_counts[event_counts < plan.scored_counts["size"]].sum() < MIN_SCORED_ROWS:
        return "Events and non-events hardly ever share a fold, so they cannot be compared."
    return None


def _describe_plan(plan: FoldPlan, groups: np.ndarray | None, first_period_only: bool) -> str:
    k = len(plan.counts)
    if not plan.forward:
        clause = "" if groups is None else f", with each of {groups.max() + 1:,} groups kept whole"
        return f"{k} stratified folds{clause}. Each is predicted by a model fitted to the others."
    description = (
        f"{k} periods of time. Each is predicted by a model fitted to the periods before it, so "
        "the first is not scored."
    )
    if groups is not None and not first_period_only:
        description += " A group may recur in several periods."
    return description
