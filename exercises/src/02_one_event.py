"""Exercises for lesson 2: one event moves a fold."""

from dataclasses import replace
from math import exp, inf, log
from typing import Any

import numpy as np

import rarelearn as rl
from rarelearn.practice.bank import (
    Case,
    Choice,
    Count,
    Draw,
    Exercise,
    Function,
    Mistake,
    Number,
    Option,
    Values,
)

from ._logistic_model import create_logistic_model


def _compute_one_event_losses(v: Values) -> dict[str, Any]:
    """Return the fold's total losses. `tie_loss` is the event's loss at which the totals tie."""
    n = v.others + 1
    from_others = -v.others * log(1 - v.p_other)
    baseline_total = n * rl.log_loss(np.arange(n) == 0, np.full(n, v.flat))
    total = from_others - log(v.p_event)
    return {
        "n": n,
        "from_others": from_others,
        "total": total,
        "baseline_total": baseline_total,
        "tie_loss": baseline_total - from_others,
    }


ONE_EVENT_FOLD = Exercise(
    id="one-event-fold",
    lesson=2,
    section="Folds",
    title="A fold with one event",
    question="""
        A held-out fold has 1 pump that failed and {others} that did not. A model gave the failed
        pump a risk of {p_event}, and each of the others {p_other}. The baseline gave every pump
        {flat}, the prevalence in the training rows.
    """,
    default={"others": 24, "p_event": 0.14, "p_other": 0.03, "flat": 0.045},
    draw=lambda draw: {
        "others": draw.integer(17, 39),
        "p_event": draw.decimal(0.02, 0.16),
        "p_other": draw.decimal(0.02, 0.06),
        "flat": draw.decimal(0.03, 0.06, 3),
    },
    work=_compute_one_event_losses,
    require=lambda v: abs(v.total - v.baseline_total) > 0.1,
    parts=[
        Number(
            "model_loss",
            "the model's mean log loss on the fold",
            key=lambda v: v.total / v.n,
            bounds=(0, inf),
            mistakes=[
                Mistake(
                    "Divided by the events",
                    lambda v: v.total,
                    "That is the total. Divide it by all {n} rows, not by the 1 event.",
                ),
                Mistake(
                    "Events left out",
                    lambda v: v.from_others / v.others,
                    "That averages the non-events alone. The one event counts too.",
                ),
                Mistake(
                    "Divided by the non-events",
                    lambda v: v.total / v.others,
                    "The fold has {n} rows, counting the event.",
                ),
                Mistake(
                    "Baseline scored instead of the model",
                    lambda v: v.baseline_total / v.n,
                    "That is the baseline's loss. Use the model's risks.",
                    if_distinct=True,
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: v.total / v.n / log(10),
                    "Log loss uses the natural logarithm, `np.log`, not log10.",
                    if_distinct=True,
                ),
                Mistake(
                    "Non-events scored as events",
                    lambda v: -(log(v.p_event) + v.others * log(v.p_other)) / v.n,
                    "A non-event costs −log(1 − p): the model gave 1 − p to what happened.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "tie_risk",
            "the risk for the failed pump at which the model would tie with the baseline, if its "
            "other risks stayed as they are",
            key=lambda v: exp(-v.tie_loss),
            mistakes=[
                Mistake(
                    "Non-events left out",
                    lambda v: v.flat,
                    "That ties on the event alone. The two also differ on the {others} others.",
                ),
                Mistake(
                    "Logarithm not undone",
                    lambda v: v.tie_loss,
                    "That is the loss that the event may have. Which risk has that loss?",
                ),
                Mistake(
                    "Means instead of totals",
                    lambda v: exp(-v.tie_loss / v.n),
                    "The event's loss is a part of the fold's total, so work with totals.",
                ),
                Mistake(
                    "Baseline's mean loss given to the event",
                    lambda v: exp(-v.baseline_total / v.n),
                    "That risk costs the baseline's mean loss. It is the two totals that must tie.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "verdict",
            "what does this fold show?",
            [
                Option(
                    "The model did better here, but {n} pumps are too few to say that in general.",
                    "Its loss is lower here, but that depends on one failure.",
                    when=lambda v: v.total < v.baseline_total,
                ),
                Option(
                    "The model did worse here, but {n} pumps are too few to say that in general.",
                    "Its loss is higher here, but that depends on one failure.",
                    when=lambda v: v.total > v.baseline_total,
                ),
                Option(
                    "The model did better here, but {n} pumps are too few to say that in general.",
                    "Work out the baseline's loss on all {n} rows. Lower is better.",
                    "Loser taken for the winner",
                    when=lambda v: v.total > v.baseline_total,
                ),
                Option(
                    "The model did worse here, but {n} pumps are too few to say that in general.",
                    "Work out the baseline's loss on all {n} rows. Lower is better.",
                    "Loser taken for the winner",
                    when=lambda v: v.total < v.baseline_total,
                ),
                Option(
                    "The model did better here, and {n} pumps are enough to show that in general.",
                    "However many pumps it has, one risk can decide a fold with one failure.",
                    "One fold taken as proof",
                ),
                Option(
                    "The model did worse here, and {n} pumps are enough to show that in general.",
                    "Even the true risks often lose a fold this small.",
                    "One fold taken as proof",
                ),
            ],
            follows=lambda v, model_loss: (
                f"{'better' if model_loss * v.n < v.baseline_total else 'worse'} here, but"
            ),
        ),
    ],
    hints=[
        "Work out the total loss of the model, and of the baseline, over all {n} rows.",
        "At a tie the totals are equal. How much of the baseline's total is left for the event?",
        "If the event may cost c, its risk is exp(−c).",
    ],
    solution="""
        The model's total is {total:.6f}, of which the non-events add {from_others:.6f}. The
        baseline's total is {baseline_total:.6f}. At a tie the event costs {baseline_total:.6f} −
        {from_others:.6f} = {tie_loss:.6f}, so its risk is exp(−{tie_loss:.6f}).
    """,
    code="""
        from_others = {others} * -np.log(1 - {p_other})
        model_loss = (from_others - np.log({p_event})) / {n}
        baseline_total = -np.log({flat}) + {others} * -np.log(1 - {flat})
        tie_risk = np.exp(-(baseline_total - from_others))
    """,
)

# With these ranges, the model has a lower loss than the baseline in about half of the variants.
JUDGE_A_ONE_EVENT_FOLD = replace(
    ONE_EVENT_FOLD,
    id="judge-a-one-event-fold",
    replaces=ONE_EVENT_FOLD.id,
    draw=lambda draw: {
        "others": draw.integer(17, 39),
        "p_event": draw.decimal(0.02, 0.14, 3),
        "p_other": draw.decimal(0.03, 0.09, 3),
        "flat": draw.decimal(0.03, 0.06, 3),
    },
)


def _compute_empty_fold_loss(v: Values) -> dict[str, Any]:
    p = np.repeat([v.high, v.low], [v.risky, v.n - v.risky])
    return {"p": p, "low_count": v.n - v.risky, "loss": rl.log_loss(np.zeros(v.n), p)}


_DEFINED_SCORE_OPTIONS = [
    Option("Its mean log loss.", "Each dry day costs −log(1 − p), which is finite."),
    Option("Its Brier score.", "Each dry day has a squared gap, p²."),
    Option(
        "Its AUC.",
        "AUC needs a pair of a flood and a dry day, and there is none.",
        "Undefined score taken as a number",
    ),
    Option(
        "Its sensitivity at a threshold of 0.2.",
        "That is a share of the floods, and 0 out of 0 is undefined.",
        "Undefined score taken as a number",
    ),
    Option(
        "Its accuracy at a threshold of 0.2.",
        "Even with no flood, each day's yes or no is either right or wrong.",
    ),
]

FOLD_WITH_NO_EVENTS = Exercise(
    id="fold-with-no-events",
    lesson=2,
    section="A fold with no events",
    title="A fold in which nothing happened",
    question="""
        A river did not flood on any of the {n} days of a held-out fold. A model gave a flood risk
        of {high} to {risky} of those days, and {low} to the other {low_count}.
    """,
    default={"n": 40, "risky": 8, "high": 0.22, "low": 0.03},
    draw=lambda draw: {
        "n": draw.integer(30, 60, step=5),
        "risky": draw.integer(4, 12),
        "high": draw.decimal(0.15, 0.4),
        "low": draw.decimal(0.01, 0.06),
    },
    work=_compute_empty_fold_loss,
    parts=[
        Choice(
            "defined",
            "which of these can be worked out from this fold?",
            _DEFINED_SCORE_OPTIONS,
            many=True,
        ),
        Number(
            "gain",
            "how far the fold's mean log loss would fall if every risk were halved",
            key=lambda v: v.loss - rl.log_loss(np.zeros(v.n), v.p / 2),
            mistakes=[
                Mistake(
                    "Loss taken as proportional to risk",
                    lambda v: v.loss / 2,
                    "Halving p does not quite halve −log(1 − p). Work out both losses.",
                ),
                Mistake(
                    "New value instead of the change",
                    lambda v: rl.log_loss(np.zeros(v.n), v.p / 2),
                    "That is the loss with the halved risks. How far did it fall?",
                ),
                Mistake(
                    "Change taken the wrong way round",
                    lambda v: rl.log_loss(np.zeros(v.n), v.p / 2) - v.loss,
                    "The size is right. A fall is the old loss minus the new, so it is positive.",
                ),
                Mistake(
                    "Non-events scored as events",
                    lambda v: log(2),
                    "A non-event costs −log(1 − p): the model gave 1 − p to what happened.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.n * (v.loss - rl.log_loss(np.zeros(v.n), v.p / 2)),
                    "That is the fall in the total; the mean divides by all {n} days.",
                ),
            ],
        ),
        Choice(
            "meaning",
            "what does that fall show?",
            [
                Option(
                    "That there was no flood, so that lower risks were sure to win here.",
                    "Low risks are costly only on flood days, and this fold has none.",
                ),
                Option(
                    "That the model overstates the risk of a flood in general.",
                    "Even true risks would gain from being halved on a fold with no events.",
                    "Empty fold taken as evidence about events",
                ),
                Option(
                    "That the halved risks put the days in a better order.",
                    "Halving keeps the order, and there is no flood here to put in order.",
                    "Loss confused with ranking",
                ),
                Option(
                    "That this fold misleads, and must be left out of the combined loss.",
                    "These dry days really happened, and belong in the overall loss.",
                    "Empty fold left out",
                ),
            ],
        ),
    ],
    hints=[
        "Which scores look at one row at a time, and which need an event to divide by?",
        "Every day is a non-event, so it costs −log(1 − p) before and −log(1 − p/2) after.",
    ],
    solution="""
        The mean log loss is {loss:.6f}: it needs no events. But every term falls when its risk
        falls, so on this fold a risk of 0 for every day would score best.
    """,
    code="""
        p = np.array([{high}] * {risky} + [{low}] * {low_count})
        gain = np.mean(-np.log(1 - p)) - np.mean(-np.log(1 - p / 2))
    """,
)

_DEFINED_SCORE_POOL = [
    *_DEFINED_SCORE_OPTIONS,
    Option(
        "Its false positive rate at a threshold of 0.2.",
        "A share of the dry days needs no flood to work out.",
    ),
    Option("Its deviance.", "Whatever follows from the log loss alone needs no flood either."),
    Option(
        "The baseline's log loss on it.",
        "The baseline's risk comes from the training rows, and each dry day then has a loss.",
    ),
    Option(
        "Its ROC curve.",
        "One axis of that curve is a share of the floods, and there are none.",
        "Undefined score taken as a number",
    ),
    Option(
        "The share of its floods that were missed.",
        "That divides by the number of floods, which is 0.",
        "Undefined score taken as a number",
    ),
    Option(
        "The mean loss of its flood days.",
        "There is no flood day to average over.",
        "Undefined score taken as a number",
    ),
]

SCORES_OF_A_DRY_FOLD = replace(
    FOLD_WITH_NO_EVENTS,
    id="scores-of-a-dry-fold",
    replaces=FOLD_WITH_NO_EVENTS.id,
    parts=[
        Choice(
            "defined",
            "which of these can be worked out from this fold?",
            _DEFINED_SCORE_POOL,
            many=True,
            offer=5,
        ),
        *FOLD_WITH_NO_EVENTS.parts[1:],
    ],
)


def _draw_small_fold(draw: Draw) -> dict[str, Any]:
    event_risks = sorted(draw.decimals(3, 0.05, 0.6))
    non_event_risks = [draw.choice(event_risks), *draw.decimals(draw.integer(5, 7), 0.01, 0.35)]
    return {
        "p_events": event_risks,
        "p_others": sorted(non_event_risks),
        "t": draw.choice(event_risks[1:]),
    }


def _count_ranked_pairs(v: Values) -> dict[str, Any]:
    differences = np.subtract.outer(v.p_events, v.p_others)
    p = np.array(v.p_events + v.p_others)
    y = np.arange(len(p)) < len(v.p_events)
    counts = {
        "pairs": differences.size,
        "won": int((differences > 0).sum()),
        "tied": int((differences == 0).sum()),
    }
    return counts | {"y": y, "p": p, "n": len(p), "caught": int((p[y] >= v.t).sum())}


THREE_SCORES_BY_HAND = Exercise(
    id="three-scores-by-hand",
    lesson=2,
    section="Three more scores",
    title="Three scores by hand",
    question="""
        In a small fold of insurance claims, the frauds were given risks of `{p_events}` and the
        honest claims `{p_others}`. Work by hand.
    """,
    default={
        "p_events": [0.08, 0.2, 0.45],
        "p_others": [0.02, 0.04, 0.05, 0.11, 0.2, 0.26, 0.3],
        "t": 0.2,
    },
    draw=_draw_small_fold,
    work=_count_ranked_pairs,
    parts=[
        Number(
            "brier",
            "the Brier score",
            key=lambda v: rl.brier(v.y, v.p),
            mistakes=[
                Mistake(
                    "Gaps not squared",
                    lambda v: np.abs(v.y - v.p).mean(),
                    "Square each gap between outcome and risk before you average.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.n * rl.brier(v.y, v.p),
                    "That is the total; the mean divides by all {n} claims.",
                ),
                Mistake(
                    "Events scored as non-events",
                    lambda v: np.mean(v.p**2),
                    "A fraud's outcome is 1, so its gap is 1 − p.",
                    if_distinct=True,
                ),
                Mistake(
                    "Counts ignored",
                    lambda v: (np.mean((1 - v.p[v.y]) ** 2) + np.mean(v.p[~v.y] ** 2)) / 2,
                    "That averages the two groups' means. Average over all {n} claims at once.",
                    if_distinct=True,
                ),
                Mistake(
                    "Two means added",
                    lambda v: np.mean((1 - v.p[v.y]) ** 2) + np.mean(v.p[~v.y] ** 2),
                    "That adds the two groups' means. Average over all {n} claims at once.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "auc",
            "the AUC",
            key=lambda v: rl.auc(v.y, v.p),
            mistakes=[
                Mistake(
                    "Ties counted as losses",
                    lambda v: v.won / v.pairs,
                    "A pair with equal risks is not in the wrong order. It counts as half.",
                ),
                Mistake(
                    "Ties counted as wins",
                    lambda v: (v.won + v.tied) / v.pairs,
                    "A pair with equal risks is not in the right order. It counts as half.",
                ),
                Mistake(
                    "Order reversed",
                    lambda v: 1 - rl.auc(v.y, v.p),
                    "Count the pairs in which the fraud has the higher risk.",
                ),
                Mistake(
                    "Ties left out",
                    lambda v: v.won / (v.pairs - v.tied),
                    "The tied pairs are pairs too, and each counts as half.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "sensitivity",
            "the sensitivity at a threshold of {t}",
            key=lambda v: v.caught / v.y.sum(),
            mistakes=[
                Mistake(
                    "Risk at the threshold not flagged",
                    lambda v: np.mean(v.p[v.y] > v.t),
                    "A claim is flagged when its risk reaches the threshold: use `>=`.",
                ),
                Mistake(
                    "Divided by all the rows",
                    lambda v: v.caught / v.n,
                    "Sensitivity is a share of the frauds alone.",
                ),
                Mistake(
                    "Divided by the flagged rows",
                    lambda v: v.caught / (v.p >= v.t).sum(),
                    "That is the share of flagged claims that are frauds. Divide by the frauds.",
                ),
            ],
        ),
    ],
    hints=[
        "Brier averages over all claims, AUC over pairs, and sensitivity over the frauds.",
        "For each fraud, count the honest claims below it, and half of those tied with it.",
    ],
    solution="""
        The Brier score averages {n} squared gaps. Of the {pairs} pairs, the fraud is higher in
        {won} and tied in {tied}. The threshold flags {caught} of the 3 frauds.
    """,
    code="""
        frauds, honest = np.array({p_events}), np.array({p_others})
        brier = (np.sum((1 - frauds) ** 2) + np.sum(honest**2)) / {n}
        gaps = frauds[:, None] - honest
        auc = np.mean((gaps > 0) + 0.5 * (gaps == 0))
        sensitivity = np.mean(frauds >= {t})
    """,
)


def _draw_flag_counts(draw: Draw) -> dict[str, Any]:
    events = draw.sample([0, 1, *(draw.integer(2, 8) for _ in range(draw.integer(2, 6)))])
    return {"events": events, "flagged": [draw.integer(0, n) for n in events]}


def _compute_fold_sensitivities(v: Values) -> dict[str, Any]:
    sensitivities = [flagged / n for flagged, n in zip(v.flagged, v.events, strict=True) if n]
    return {
        "k": len(v.events),
        "scored": len(sensitivities),
        "summed": sum(sensitivities),
        "caught": sum(v.flagged),
        "total": sum(v.events),
        "mean": sum(sensitivities) / len(sensitivities),
        "pooled": sum(v.flagged) / sum(v.events),
    }


FOLD_MEAN_OR_POOLED = Exercise(
    id="fold-mean-or-pooled",
    lesson=2,
    section="From 15 scores to one",
    title="One model, two sensitivities",
    question="""
        The {k} held-out folds of a set of scans contain `{events}` tumours. Of those, a model
        flagged `{flagged}`, fold by fold.
    """,
    default={"events": [1, 5, 0, 2, 6], "flagged": [1, 2, 0, 1, 1]},
    draw=_draw_flag_counts,
    work=_compute_fold_sensitivities,
    parts=[
        Number(
            "fold_mean",
            "the sensitivity as a fold mean, over the folds where it is defined",
            key=lambda v: v.mean,
            bounds=(0, 1),
            mistakes=[
                Mistake(
                    "Undefined score taken as 0",
                    lambda v: v.summed / v.k,
                    "The fold with no tumours missed none. It has no sensitivity to average.",
                ),
                Mistake(
                    "Undefined score taken as 1",
                    lambda v: (v.summed + 1) / v.k,
                    "The fold with no tumours caught none. It has no sensitivity to average.",
                ),
                Mistake(
                    "Pooled instead of fold mean",
                    lambda v: v.pooled,
                    "That counts each tumour equally. A fold mean counts each fold equally.",
                ),
                Mistake(
                    "Counts averaged instead of shares",
                    lambda v: v.caught / v.scored,
                    "That averages the numbers flagged. First divide each by its fold's tumours.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "pooled",
            "the pooled sensitivity",
            key=lambda v: v.pooled,
            mistakes=[
                Mistake(
                    "Fold mean instead of pooled",
                    lambda v: v.mean,
                    "That counts each fold equally. Pooling puts all the tumours together first.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: 1 - v.pooled,
                    "That is the share of the tumours that were missed.",
                ),
            ],
        ),
        Number(
            "swing",
            "the size of the change in the fold mean, as a positive number, if the model made the "
            "opposite decision in the fold with exactly one tumour",
            key=lambda v: 1 / v.scored,
            follows=lambda v, fold_mean: fold_mean / v.summed,  # 1 / the learner's fold count
            mistakes=[
                Mistake(
                    "Pooled instead of fold mean",
                    lambda v: 1 / v.total,
                    "That is how far the pooled value moves. This tumour decides a whole fold.",
                ),
                Mistake(
                    "Undefined score taken as 0",
                    lambda v: 1 / v.k,
                    "How many folds have a sensitivity to average?",
                ),
                Mistake(
                    "New value instead of the change",
                    lambda v: v.mean + (-1 if v.flagged[v.events.index(1)] else 1) / v.scored,
                    "That is the new fold mean. How far is it from the old one?",
                    if_distinct=True,
                ),
                Mistake(
                    "Change in one fold",
                    lambda v: 1,
                    "That is the change in that fold's sensitivity. How far does the mean move?",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Work out flagged / tumours for each fold. What happens in the fold with none?",
        "A fold mean averages the defined ratios. Pooling divides one sum by another.",
    ],
    solution="""
        Only {scored} folds have a sensitivity, and these add up to {summed:.6f}. Pooled, {caught}
        of {total} tumours are flagged. The single tumour moves its fold between 0 and 1, so it is
        worth 1/{scored} of the fold mean and only 1/{total} of the pooled value.
    """,
    code="""
        events, flagged = np.array({events}), np.array({flagged})
        defined = events > 0
        fold_mean = np.mean(flagged[defined] / events[defined])
        pooled = flagged.sum() / events.sum()
        swing = 1 / defined.sum()
    """,
)


def _create_auc_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [1, 0, 1, 0], [0.6, 0.3, 0.2, 0.1]),
        Case("a fold with one event", draw.outcomes(12, 1), draw.decimals(12, 0.01, 0.4, 3)),
        Case("the baseline", [0, 1, 0, 0], [0.25] * 4),
        Case("a fold with tied risks", draw.outcomes(16, 4), draw.decimals(16, 0.1, 0.6, 1)),
        Case("a fold with no events", [0, 0, 0], draw.decimals(3, 0.01, 0.2)),
        Case("a fold with no non-events", [1, 1], [0.3, 0.6]),
    ]


def _create_added_auc_cases(draw: Draw) -> list[Case]:
    return [
        Case("a fold with one non-event", [1, 0, 1, 1], [0.7, 0.4, 0.2, 0.5]),
        Case("one event and one non-event", [0, 1], [0.1, 0.3]),
        Case("risks in exactly the wrong order", [1, 0, 1, 0], [0.1, 0.3, 0.2, 0.4]),
        Case("the baseline on a fold with no events", [0, 0, 0], [0.1] * 3),
        Case("risks of exactly 0 and 1", [1, 0, 1, 0, 0], [1.0, 1.0, 0.4, 0.0, 0.2]),
        Case("risks that are close but not tied", [1, 0, 0], [0.300002, 0.300001, 0.1]),
        Case("very small risks", [0, 1, 0, 0], [0.00001, 0.00003, 0.00002, 0.00004]),
        Case(
            "risks from 0 to 1",
            draw.outcomes(11, draw.integer(2, 9)),
            draw.decimals(11, 0, 1, 1),
        ),
    ]


def _compute_pairwise_auc(
    y: Any, p: Any, tie_credit: float = 0.5, undefined_value: float = np.nan
) -> float:
    """Return the AUC, with `tie_credit` for a tied pair, or `undefined_value` with no pairs."""
    differences = np.subtract.outer(p[y == 1], p[y == 0])
    return (
        np.mean((differences > 0) + tie_credit * (differences == 0))
        if differences.size
        else undefined_value
    )


def _compute_auc_without_non_event_check(y: Any, p: Any) -> float:
    if y.all():
        raise ZeroDivisionError  # as a loop over the pairs does, when it divides by the pair count
    return _compute_pairwise_auc(y, p)


WRITE_AUC = Exercise(
    id="write-auc",
    lesson=2,
    section="Three more scores",
    title="Write AUC yourself",
    question="Return `np.nan` where the score is undefined.",
    parts=[
        Function(
            "my_auc",
            "the AUC of the risks `p` for the 0/1 outcomes `y`.",
            parameters="y, p",
            key=lambda y, p: rl.auc(y, p),
            libraries=["numpy"],
            cases=_create_auc_cases,
            added_cases=_create_added_auc_cases,
            draws=8,
            equivalent={
                "events, others = (p[y == 1], p[y <= 0])": "Outcomes are 0 or 1.",
                "events, others = (p[y >= 1], p[y == 0])": "Outcomes are 0 or 1.",
                "if pairs <= 0:": "A count is never negative.",
            },
            mistakes=[
                Mistake(
                    "Ties counted as losses",
                    lambda y, p: _compute_pairwise_auc(y, p, tie_credit=0),
                    "A pair with equal risks counts as half.",
                ),
                Mistake(
                    "Ties counted as wins",
                    lambda y, p: _compute_pairwise_auc(y, p, tie_credit=1),
                    "A pair with equal risks counts as half, not as a win.",
                ),
                Mistake(
                    "Undefined score taken as 0",
                    lambda y, p: _compute_pairwise_auc(y, p, undefined_value=0),
                    "An AUC of 0 says that every pair is in the wrong order. Here there are none.",
                ),
                Mistake(
                    "Undefined score taken as a number",
                    lambda y, p: _compute_pairwise_auc(y, p, undefined_value=0.5),
                    "An AUC of 0.5 says that the order is no help. With no pairs, nobody knows.",
                ),
                Mistake(
                    "Order reversed",
                    lambda y, p: 1 - _compute_pairwise_auc(y, p),
                    "Count the pairs in which the event has the higher risk.",
                ),
                Mistake(
                    "Only one undefined case handled",
                    _compute_auc_without_non_event_check,
                    "The AUC is also undefined when there are no non-events.",
                ),
                Mistake(
                    "Low AUC reversed",
                    lambda y, p: 0.5 + abs(_compute_pairwise_auc(y, p) - 0.5),
                    "An AUC can be below 0.5, when most pairs are in the wrong order.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Split `p` into the events' risks and the non-events' risks. When are there no pairs?",
        "Loop over the events, and compare each one's risk with all the non-events' at once.",
    ],
    solution="""
        Each pair scores 1, a half or 0, so the baseline, which ties every pair, gets exactly 0.5.
        With either outcome missing there is nothing to divide by.
    """,
    code="""
        def my_auc(y, p):
            events, others = p[y == 1], p[y == 0]
            pairs = len(events) * len(others)
            if pairs == 0:
                return np.nan
            won = sum(np.sum(risk > others) + np.sum(risk == others) / 2 for risk in events)
            return won / pairs
    """,
)


def _create_baseline_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [1, 0, 1, 1, 0, 0], [1, 1, 2, 2, 3, 3]),
        Case("shuffled rows", draw.outcomes(20, 6), draw.sample([1, 2, 3, 4] * 5)),
        Case("folds of unequal size", [1, 0, 0, 1, 0, 0, 1], [2, 1, 3, 1, 1, 1, 2]),
    ]


def _create_added_baseline_cases(draw: Draw) -> list[Case]:
    return [
        Case("one fold with every event", [0, 1, 0, 1, 0], [1, 2, 3, 2, 1]),
        Case("two folds", [1, 1, 0, 1, 0], [2, 2, 1, 1, 1]),
        Case("rows with no events", [0, 0, 0, 0], [1, 2, 1, 2]),
        Case("one row in each fold", [0, 1, 0, 0], [3, 1, 4, 2]),
        Case(
            "many folds of unequal size",
            draw.outcomes(24, draw.integer(2, 9)),
            draw.sample([*range(1, 13), *(draw.integer(1, 12) for _ in range(12))]),
        ),
    ]


def _compute_training_prevalence(y: Any, folds: Any) -> Any:
    """Return, for each row, the prevalence among the rows outside its fold."""
    counts = rl.fold_counts(y, folds)
    return (counts["train_events"] / counts["train_size"])[folds].to_numpy()


def _average_other_fold_prevalences(y: Any, folds: Any) -> list[float]:
    """Return, for each row, the unweighted mean of the other folds' prevalences."""
    prevalences = {fold: y[folds == fold].mean() for fold in np.unique(folds)}
    total = sum(prevalences.values())
    return [(total - prevalences[fold]) / (len(prevalences) - 1) for fold in folds]


WRITE_FOLD_BASELINE = Exercise(
    id="write-fold-baseline",
    lesson=2,
    section="Fifteen real folds",
    title="Cross-validate the baseline",
    question="""
        The baseline is a model too, so it may not look at the fold that it predicts. `folds` gives
        each row's fold.
    """,
    parts=[
        Function(
            "baseline_risks",
            "the baseline's out-of-fold risk for every row, in the rows' own order.",
            parameters="y, folds",
            key=_compute_training_prevalence,
            libraries=["numpy"],
            cases=_create_baseline_cases,
            added_cases=_create_added_baseline_cases,
            draws=8,
            equivalent={
                "risks = np.ones(len(y))": "The loop overwrites every element.",
                "risks = np.zeros(len(folds))": "`y` and `folds` have the same length.",
                "for fold in folds:": "A repeated fold writes the same values again.",
                "for fold in np.sort(folds):": "A repeated fold writes the same values again.",
                "risks[folds >= fold] = y[folds != fold].mean()": (
                    "The folds are in ascending order, so each later fold overwrites its own rows."
                ),
            },
            mistakes=[
                Mistake(
                    "Held-out rows used in the fit",
                    lambda y, folds: np.full(len(y), y.mean()),
                    "The overall prevalence includes the held-out fold's own outcomes.",
                ),
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda y, folds: [y[folds == fold].mean() for fold in folds],
                    "That is each fold's own prevalence. Learn from the other folds.",
                ),
                Mistake(
                    "Rows left in fold order",
                    lambda y, folds: _compute_training_prevalence(y, folds)[np.argsort(folds)],
                    "The risks are sorted by fold, so they no longer line up with `y`.",
                ),
                Mistake(
                    "Risks stored as whole numbers",
                    lambda y, folds: _compute_training_prevalence(y, folds).astype(int),
                    "An array made like `y` holds whole numbers. Start from `np.zeros(len(y))`.",
                ),
                Mistake(
                    "One risk for each fold",
                    lambda y, folds: [y[folds != fold].mean() for fold in np.unique(folds)],
                    "That is one risk for each fold. Give each row the risk of its fold.",
                ),
                Mistake(
                    "Fold mean instead of pooled",
                    _average_other_fold_prevalences,
                    "That counts each of the other folds equally, but their sizes can differ. Put "
                    "the training rows together first.",
                    if_distinct=True,
                ),
                Mistake(
                    "One row held out instead of the fold",
                    lambda y, folds: (y.sum() - y) / (len(y) - 1),
                    "That leaves out only the row itself. Its whole fold is held out with it.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "A row's risk is the prevalence among the rows that are not in its fold.",
        "Start with an array of zeros. For each fold, fill in the places where `folds == fold`.",
    ],
    solution="""
        Writing into the held-out places keeps each risk beside its own outcome. Notice that the
        fold with the most events gets the lowest risk, which is what lowers a pooled AUC.
    """,
    code="""
        def baseline_risks(y, folds):
            risks = np.zeros(len(y))
            for fold in np.unique(folds):
                risks[folds == fold] = y[folds != fold].mean()
            return risks
    """,
)


def _compute_wine_fold_aucs(v: Values) -> dict[str, Any]:
    X, y = rl.datasets.wine()
    folds = np.random.RandomState(v.seed).permutation(len(y)) % v.k + 1
    model = create_logistic_model()
    oof = rl.out_of_fold(model, X.to_numpy(), y, folds)
    scored_folds = [rows for _, rows in oof.groupby("fold") if rows["observed"].any()]
    aucs = [rl.auc(rows["observed"], rows["prob"]) for rows in scored_folds]
    in_sample_risks = model.fit(X, y).predict_proba(X)[:, 1]
    return {
        "scored": len(aucs),
        "mean": np.mean(aucs),
        "min_auc": min(aucs),
        "max_auc": max(aucs),
        "pooled": rl.auc(y, oof["prob"]),
        "thresholded_mean": np.mean(
            [rl.auc(rows["observed"], rows["prob"] >= 0.5) for rows in scored_folds]
        ),
        "thresholded_pooled": rl.auc(y, oof["prob"] >= 0.5),
        "in_sample": rl.auc(y, in_sample_risks),
        "in_sample_mean": np.mean(
            [rl.auc(rows["observed"], in_sample_risks[rows.index]) for rows in scored_folds]
        ),
    }


_IN_SAMPLE_MISTAKE = Mistake(
    "Held-out rows used in the fit",
    lambda v: v.in_sample,
    "That scores one model on the rows that it was fitted to. Fit again for each fold.",
)

CROSS_VALIDATE_WINE = Exercise(
    id="cross-validate-wine",
    lesson=2,
    section="From 15 scores to one",
    kind="analysis",
    title="Cross-validate on real wines",
    question="""
        The event is a red wine that tasters rated exactly 4 out of 10. The answer cell shuffles the
        wines into {k} folds and sets up a logistic regression, `glm`. Get an out-of-fold risk for
        every wine, from all 11 predictors.
    """,
    default={"k": 20, "seed": 1},
    draw=lambda draw: {"k": draw.integer(18, 24), "seed": draw.integer(1, 999)},
    starter="""
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        X, y = rl.datasets.wine()
        folds = np.random.RandomState({q}.given.seed).permutation(len(y)) % {q}.given.k + 1
        logistic = LogisticRegression(C=np.inf, solver="newton-cholesky")
        glm = make_pipeline(StandardScaler(), logistic)
    """,
    work=_compute_wine_fold_aucs,
    require=lambda v: v.scored < v.k,
    parts=[
        Count(
            "scored",
            "the number of folds that have an AUC",
            key=lambda v: v.scored,
            bounds=lambda v: (0, v.k),
            mistakes=[
                Mistake(
                    "Undefined score taken as a number",
                    lambda v: v.k,
                    "Look at the events in each fold. A `nan` is not an AUC.",
                ),
                Mistake("Complement given", lambda v: v.k - v.scored, "Those folds have no AUC."),
            ],
        ),
        Number(
            "mean_auc",
            "the AUC as a mean over those folds",
            key=lambda v: v.mean,
            follows=lambda v, scored: v.mean * v.scored / scored,
            decimals=3,
            tolerance=0.0002,
            mistakes=[
                Mistake(
                    "Undefined score taken as 0",
                    lambda v: v.mean * v.scored / v.k,
                    "You divided by all {k} folds, which counts an undefined AUC as 0.",
                ),
                Mistake(
                    "Pooled instead of fold mean",
                    lambda v: v.pooled,
                    "That scores all the wines at once. Score each fold, then average.",
                ),
                _IN_SAMPLE_MISTAKE,
                Mistake(
                    "Decisions scored instead of risks",
                    lambda v: v.thresholded_mean,
                    "That scores yes-or-no decisions. Use `predict_proba`, not `predict`.",
                    if_distinct=True,
                ),
                Mistake(
                    "Order reversed",
                    lambda v: 1 - v.mean,
                    "That uses the chance of no event. The risk is column 1 of `predict_proba`.",
                    if_distinct=True,
                ),
                Mistake(
                    "Held-out rows used in the fit",
                    lambda v: v.in_sample_mean,
                    "That scores one model, fitted to all the rows. Fit again for each fold.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "pooled_auc",
            "the pooled AUC",
            key=lambda v: v.pooled,
            decimals=3,
            tolerance=0.0002,
            mistakes=[
                Mistake(
                    "Fold mean instead of pooled",
                    lambda v: v.mean,
                    "That is the mean over folds. Score all the out-of-fold risks at once.",
                ),
                _IN_SAMPLE_MISTAKE,
                Mistake(
                    "Decisions scored instead of risks",
                    lambda v: v.thresholded_pooled,
                    "That scores yes-or-no decisions. Use `predict_proba`, not `predict`.",
                    if_distinct=True,
                ),
                Mistake(
                    "Order reversed",
                    lambda v: 1 - v.pooled,
                    "That uses the chance of no event. The risk is column 1 of `predict_proba`.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "For each fold, fit `glm` to the other folds, and store `predict_proba(...)[:, 1]`.",
        "Put `fold`, `observed` and `prob` in a table, for `rl.fold_scores` and `rl.summarize`.",
    ],
    solution="""
        Only {scored} of the {k} folds hold an event. Their AUCs run from {min_auc:.2f} to
        {max_auc:.2f}, although their models share nearly all their training rows. That spread comes
        from scoring each on so few events.
    """,
    code="""
        oof = pd.DataFrame({"fold": folds, "observed": y, "prob": np.nan})
        for fold in np.unique(folds):
            held_out = folds == fold
            glm.fit(X[~held_out], y[~held_out])
            oof.loc[held_out, "prob"] = glm.predict_proba(X[held_out])[:, 1]
        aucs = rl.fold_scores(oof)["auc"].dropna()
        scored, mean_auc, pooled_auc = len(aucs), aucs.mean(), rl.auc(y, oof["prob"])
    """,
)


EXERCISES = [
    ONE_EVENT_FOLD,
    JUDGE_A_ONE_EVENT_FOLD,
    FOLD_WITH_NO_EVENTS,
    SCORES_OF_A_DRY_FOLD,
    THREE_SCORES_BY_HAND,
    FOLD_MEAN_OR_POOLED,
    WRITE_AUC,
    WRITE_FOLD_BASELINE,
    CROSS_VALIDATE_WINE,
]
