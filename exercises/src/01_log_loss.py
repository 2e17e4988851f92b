"""Exercises for lesson 1: each row's share of the log loss."""

from math import exp, inf, log, log10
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


def _draw_two_groups(draw: Draw) -> dict[str, Any]:
    return {
        "events": draw.integer(2, 5),
        "others": draw.integer(16, 95),
        "p_event": draw.decimal(0.08, 0.45),
        "p_other": draw.decimal(0.01, 0.07),
    }


def _compute_two_group_losses(v: Values) -> dict[str, Any]:
    n = v.events + v.others
    each_event, each_other = -log(v.p_event), -log(1 - v.p_other)
    from_events, from_others = v.events * each_event, v.others * each_other
    return {
        "n": n,
        "each_event": each_event,
        "each_other": each_other,
        "from_events": from_events,
        "from_others": from_others,
        "total": from_events + from_others,
        "mean": (from_events + from_others) / n,
    }


_TWO_GROUPS_QUESTION = (
    "A model gave a risk of {p_event} to each of {events} events, and a risk of {p_other} to each "
    "of {others} non-events."
)
_GROUP_TOTALS_SOLUTION = (
    "Each event costs −log({p_event}) = {each_event:.6f}, so the events add {from_events:.6f}. "
    "Each non-event costs −log(1 − {p_other}) = {each_other:.6f}, so they add {from_others:.6f}. "
)

MEAN_LOG_LOSS = Exercise(
    id="mean-log-loss",
    lesson=1,
    section="The events' share",
    title="A mean log loss by hand",
    question=_TWO_GROUPS_QUESTION,
    default={"events": 2, "others": 18, "p_event": 0.25, "p_other": 0.04},
    draw=_draw_two_groups,
    work=_compute_two_group_losses,
    parts=[
        Number(
            "mean_loss",
            "the mean log loss",
            key=lambda v: v.mean,
            mistakes=[
                Mistake(
                    "Total instead of mean",
                    lambda v: v.total,
                    "That is the total; the mean divides by all {n} observations.",
                ),
                Mistake(
                    "Divided by the events",
                    lambda v: v.total / v.events,
                    "You divided by the {events} events. All {n} rows count.",
                ),
                Mistake(
                    "Events left out",
                    lambda v: v.each_other,
                    "That averages the non-events alone. Each event costs far more.",
                ),
                Mistake(
                    "Events left out of the total",
                    lambda v: v.from_others / v.n,
                    "Your total holds the non-events alone. Add the events' loss before dividing.",
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: v.mean * log10(exp(1)),
                    "Log loss uses the natural logarithm, `np.log`, not log10.",
                ),
                Mistake(
                    "Sign not flipped",
                    lambda v: -v.mean,
                    "That is the mean log likelihood. A loss is minus that, so it is positive.",
                ),
                Mistake(
                    "Non-events scored as events",
                    lambda v: (v.from_events - v.others * log(v.p_other)) / v.n,
                    "A non-event costs −log(1 − p): the model gave 1 − p to what happened.",
                ),
                Mistake(
                    "Counts ignored",
                    lambda v: (v.each_event + v.each_other) / 2,
                    "That averages one event and one non-event. Multiply each by its count.",
                    if_distinct=True,
                ),
                Mistake(
                    "Non-events left out",
                    lambda v: v.from_events / v.n,
                    "Your total holds the events alone. Add the non-events' loss before dividing.",
                    if_distinct=True,
                ),
                Mistake(
                    "Deviance instead of log loss",
                    lambda v: 2 * v.mean,
                    "That is the deviance, which is twice the log loss.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "What probability did the model give to what actually happened, in each group?",
        "An event costs −log(p), and a non-event −log(1 − p).",
        "Multiply each cost by its count, add the two, and divide by all {n} rows.",
    ],
    solution=_GROUP_TOTALS_SOLUTION + "Divide the total, {total:.6f}, by all {n} rows.",
    code="""
        total = {events} * -np.log({p_event}) + {others} * -np.log(1 - {p_other})
        mean_loss = total / {n}
    """,
)


EVENTS_SHARE = Exercise(
    id="events-share",
    lesson=1,
    section="The events' share",
    title="The events' share, to the last digit",
    question=_TWO_GROUPS_QUESTION,
    default={"events": 3, "others": 397, "p_event": 0.12, "p_other": 0.007},
    draw=lambda draw: {
        "events": draw.integer(2, 6),
        "others": draw.integer(150, 600),
        "p_event": draw.decimal(0.05, 0.3),
        "p_other": draw.decimal(0.004, 0.02, 3),
    },
    work=_compute_two_group_losses,
    parts=[
        Number(
            "total_loss",
            "the total log loss, summed over all rows",
            key=lambda v: v.total,
            bounds=(0, inf),
            mistakes=[
                Mistake(
                    "Rounded too early",
                    lambda v: v.from_events + v.others * round(v.each_other, 4),
                    "You rounded a non-event's loss, then multiplied that error by {others}.",
                ),
                Mistake(
                    "Mean instead of total", lambda v: v.mean, "Do not divide by the rows here."
                ),
                Mistake(
                    "Deviance instead of log loss",
                    lambda v: 2 * v.total,
                    "That is the total deviance, which is twice the log loss.",
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: v.total / log(10),
                    "Log loss uses the natural logarithm, `np.log`, not log10.",
                    if_distinct=True,
                ),
                Mistake(
                    "Non-events scored as events",
                    lambda v: v.from_events - v.others * log(v.p_other),
                    "A non-event costs −log(1 − p): the model gave 1 − p to what happened.",
                    if_distinct=True,
                ),
                Mistake(
                    "Counts ignored",
                    lambda v: v.each_event + v.each_other,
                    "That adds one event and one non-event. Multiply each loss by its count.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "share",
            "the share of that total which comes from the events, from 0 to 1",
            key=lambda v: v.from_events / v.total,
            follows=lambda v, total_loss: v.from_events / total_loss,
            decimals=3,
            mistakes=[
                Mistake(
                    "Share of the rows",
                    lambda v: v.events / v.n,
                    "That is the prevalence. An event costs far more than a non-event.",
                ),
                Mistake(
                    "Counts ignored",
                    lambda v: v.each_event / (v.each_event + v.each_other),
                    "That compares one event with one non-event. There are {others} non-events.",
                ),
                Mistake(
                    "Divided by the non-events' loss",
                    lambda v: v.from_events / v.from_others,
                    "A share divides by the whole loss, the events' own included.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: v.from_others / v.total,
                    "That is the non-events' share.",
                    if_distinct=True,
                ),
                Mistake(
                    "One event instead of all",
                    lambda v: v.each_event / v.total,
                    "That is the share of one event. There are {events} events.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Work out the events' total and the non-events' total separately.",
        "Keep both in variables, unrounded. The share is the first divided by their sum.",
    ],
    solution=_GROUP_TOTALS_SOLUTION + "The share is {from_events:.6f} / {total:.6f}.",
    code="""
        from_events = {events} * -np.log({p_event})
        total_loss = from_events + {others} * -np.log(1 - {p_other})
        share = from_events / total_loss
    """,
)


def _compute_baseline_loss(v: Values) -> dict[str, Any]:
    y = np.arange(v.n) < v.events
    return {"prevalence": y.mean(), "loss": rl.log_loss(y, np.full(v.n, y.mean()))}


ACCURACY_FOR_FREE = Exercise(
    id="accuracy-for-free",
    lesson=1,
    section="Compare with the baseline",
    title="What knowing nothing scores",
    question="""
        Among {n} card payments, {events} are frauds. A vendor's model has a mean log loss of
        {reported} on them. Compare it with the baseline, which gives every payment the prevalence.
    """,
    default={"n": 2000, "events": 24, "reported": 0.078},
    draw=lambda draw: {
        "n": draw.integer(1200, 4000, step=100),
        "events": draw.integer(15, 60),
        "reported": draw.decimal(0.03, 0.15, 3),
    },
    work=_compute_baseline_loss,
    require=lambda v: 0.1 < abs(v.reported / v.loss - 1) < 0.35,
    parts=[
        Number(
            "baseline_accuracy",
            "the baseline's accuracy, from 0 to 1, if a risk of 0.5 or more means fraud",
            key=lambda v: 1 - v.prevalence,
            mistakes=[
                Mistake(
                    "Error rate instead of accuracy",
                    lambda v: v.prevalence,
                    "That is the share of payments that the baseline gets wrong.",
                ),
                Mistake(
                    "Baseline taken for a coin toss",
                    lambda v: 0.5,
                    "The baseline does not guess. Does its risk ever reach 0.5?",
                ),
                Mistake(
                    "Events left out",
                    lambda v: 1,
                    "It is right on each honest payment, but wrong on all {events} frauds.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "baseline_loss",
            "the baseline's mean log loss",
            key=lambda v: v.loss,
            bounds=(0, inf),
            mistakes=[
                Mistake(
                    "Baseline taken for a coin toss",
                    lambda v: log(2),
                    "That is the loss of a risk of 0.5. The baseline's risk is {events} / {n}.",
                ),
                Mistake(
                    "Events left out",
                    lambda v: -log(1 - v.prevalence),
                    "That is a non-event's loss. The {events} frauds count too.",
                ),
                Mistake(
                    "Non-events scored as events",
                    lambda v: -log(v.prevalence),
                    "That is a fraud's loss. An honest payment costs −log(1 − p).",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.n * v.loss,
                    "That is the total; the mean divides by all {n} payments.",
                    if_distinct=True,
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: v.loss / log(10),
                    "Log loss uses the natural logarithm, `np.log`, not log10.",
                    if_distinct=True,
                ),
                Mistake(
                    "Non-events left out",
                    lambda v: -v.prevalence * log(v.prevalence),
                    "That counts only the frauds' loss. Add the honest payments' too.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "verdict",
            "what do these figures say of the vendor's risks, on these payments?",
            [
                Option(
                    "They are better than knowing nothing.",
                    "Lower is better, and the comparison is on the same rows.",
                    when=lambda v: v.reported < v.loss,
                ),
                Option(
                    "They are worse than knowing nothing.",
                    "Lower is better, and the comparison is on the same rows.",
                    when=lambda v: v.reported > v.loss,
                ),
                Option(
                    "They are better than knowing nothing.",
                    "Compare {reported} with the baseline's loss. A loss is a cost, so lower wins.",
                    "Higher loss taken as better",
                    when=lambda v: v.reported > v.loss,
                ),
                Option(
                    "They are worse than knowing nothing.",
                    "Compare {reported} with the baseline's loss. A loss is a cost, so lower wins.",
                    "Higher loss taken as better",
                    when=lambda v: v.reported < v.loss,
                ),
                Option(
                    "They are good, because the loss is so small.",
                    "With events this rare, even knowing nothing has a log loss near 0.",
                    "Log loss read without a baseline",
                ),
                Option(
                    "Nothing, until we know the vendor's accuracy too.",
                    "Accuracy ignores the size of the risks. Log loss judges them directly.",
                    "Accuracy trusted on rare events",
                ),
            ],
            follows=lambda v, baseline_loss: (
                "better than" if v.reported < baseline_loss else "worse than"
            ),
        ),
    ],
    hints=[
        "The baseline gives every payment a risk of {events} / {n}. What does it then decide?",
        "For its loss, treat the frauds and the honest payments as two groups with the same risk.",
    ],
    solution="""
        The baseline's risk, {prevalence:.6f}, never reaches 0.5, so it is right on every honest
        payment and on no fraud. Its mean loss is {loss:.4f}, against the vendor's {reported}.
    """,
    code="""
        p = {events} / {n}
        baseline_accuracy = 1 - p
        baseline_loss = -(p * np.log(p) + (1 - p) * np.log(1 - p))
    """,
)


DEVIANCE_SCALE = Exercise(
    id="deviance-scale",
    lesson=1,
    section="Compare with the baseline",
    title="Two reports, two scales",
    question="""
        Two teams scored their models on the same {n} patients. Team A reports a mean log loss of
        {loss_a}. Team B reports a total deviance, summed over the patients, of {deviance_b}.
    """,
    default={"n": 250, "loss_a": 0.212, "deviance_b": 98.6},
    draw=lambda draw: {
        "n": (n := draw.integer(150, 450, step=10)),
        "loss_a": (loss := draw.decimal(0.15, 0.3, 3)),
        "deviance_b": round(2 * n * loss - draw.decimal(2, 9, 1), 1),
    },
    work=lambda v: {"total_a": v.n * v.loss_a, "total_b": v.deviance_b / 2},
    parts=[
        Number(
            "loss_b",
            "team B's mean log loss",
            key=lambda v: v.total_b / v.n,
            bounds=(0, inf),
            mistakes=[
                Mistake(
                    "Deviance instead of log loss",
                    lambda v: v.deviance_b / v.n,
                    "That is the mean deviance, which is twice the mean log loss.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.total_b,
                    "That is the total log loss; the mean divides by all {n} patients.",
                ),
                Mistake(
                    "Doubled instead of halved",
                    lambda v: 2 * v.deviance_b / v.n,
                    "The deviance is twice the log loss, so divide it by 2.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "times",
            "the likelihood of B's model divided by the likelihood of A's model",
            key=lambda v: exp(v.total_a - v.total_b),
            follows=lambda v, loss_b: exp(v.n * (v.loss_a - loss_b)),
            decimals=1,
            mistakes=[
                Mistake(
                    "Means instead of totals",
                    lambda v: exp(v.loss_a - v.total_b / v.n),
                    "A likelihood is exp(−total loss), with the total over all {n} patients.",
                ),
                Mistake(
                    "Logarithm not undone",
                    lambda v: v.total_a - v.total_b,
                    "That is the log of the ratio. Undo the logarithm with `np.exp`.",
                ),
                Mistake(  # an unhalved deviance rounds to 0, and so can an inverted ratio
                    "Ratio near 0",
                    lambda v: 0,
                    "B has the lower log loss, so the ratio is above 1. Check that you halved B's "
                    "deviance, and that you divided B's likelihood by A's.",
                    if_distinct=True,
                ),
                Mistake(
                    "Ratio upside down",
                    lambda v: exp(v.total_b - v.total_a),
                    "B has the lower loss, so its likelihood is the larger. The ratio is above 1.",
                    if_distinct=True,
                ),
                Mistake(
                    "Deviance instead of log loss",
                    lambda v: exp(2 * (v.total_a - v.total_b)),
                    "That uses the gap in total deviance. The gap in total log loss is half of it.",
                    if_distinct=True,
                ),
                Mistake(
                    "Losses divided instead of likelihoods",
                    lambda v: v.total_a / v.total_b,
                    "That is A's loss divided by B's. A likelihood is exp(−total loss).",
                    if_distinct=True,
                ),
                Mistake(
                    "Losses divided instead of likelihoods",
                    lambda v: v.total_b / v.total_a,
                    "That is B's loss divided by A's. A likelihood is exp(−total loss).",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Deviance is twice log loss, and a total is {n} times a mean.",
        "A total log loss is −log(likelihood), so the likelihood is exp(−total).",
    ],
    solution="""
        B's total log loss is {deviance_b} / 2 = {total_b:.2f}, and A's is {n} × {loss_a} =
        {total_a:.2f}. The likelihoods are exp(−total), so their ratio is
        exp({total_a:.2f} − {total_b:.2f}). A small gap in the means is a large one in likelihood.
    """,
    code="""
        loss_b = {deviance_b} / 2 / {n}
        times = np.exp({n} * {loss_a} - {deviance_b} / 2)
    """,
)


def _create_log_loss_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [1, 0, 0, 0], [0.4, 0.1, 0.1, 0.2]),
        Case("a few rows", draw.outcomes(6, 2), draw.decimals(6, 0.02, 0.6)),
        Case("a rare outcome", draw.outcomes(80, 3), draw.decimals(80, 0.001, 0.2, 3)),
        Case("rows with no events", [0, 0, 0], draw.decimals(3, 0.01, 0.2)),
        Case("a non-event given a risk of 0", [1, 0], [0.5, 0.0]),
        Case("an event given a risk of 0", [1, 0], [0.0, 0.1]),
    ]


def _create_added_log_loss_cases(draw: Draw) -> list[Case]:
    return [
        Case("a single row", [1], [0.3]),
        Case("rows that are all events", [1, 1, 1], [0.2, 0.5, 0.9]),
        Case("an event given a tiny risk", [1, 0], [2e-8, 0.1]),
        Case("a non-event given a risk near 1", [1, 0], [0.7, 0.99999]),
        Case("a non-event and an event, both given a risk of 0", [0, 1, 0], [0.0, 0.0, 0.2]),
        Case("an event given a risk of 1", [1, 0], [1.0, 0.2]),
        Case("a non-event given a risk of 1", [1, 0], [0.5, 1.0]),
        Case(
            "risks from near 0 to near 1",
            draw.outcomes(9, draw.integer(1, 8)),
            draw.decimals(9, 0.001, 0.999, 5),
        ),
    ]


WRITE_LOG_LOSS = Exercise(
    id="write-log-loss",
    lesson=1,
    section="Score the probability of what happened",
    title="Write log loss yourself",
    question="""
        A risk may be exactly 0 or 1. Do not move it: use the loss that the definition gives, even
        if that is infinite.
    """,
    parts=[
        Function(
            "my_log_loss",
            "the mean log loss of the risks `p` for the 0/1 outcomes `y`.",
            parameters="y, p",
            key=lambda y, p: rl.log_loss(y, p),
            libraries=["numpy"],
            cases=_create_log_loss_cases,
            added_cases=_create_added_log_loss_cases,
            draws=8,
            equivalent={
                "return -np.log(np.where(y >= 1, p, 1 - p)).mean()": "Outcomes are 0 or 1."
            },
            mistakes=[
                Mistake(
                    "Total instead of mean",
                    lambda y, p: len(y) * rl.log_loss(y, p),
                    "Divide by the number of rows.",
                ),
                Mistake(
                    "Zero times the log of zero",
                    lambda y, p: -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)),
                    "0 × log(0) is NaN. Pick each row's probability first, then take one log.",
                ),
                Mistake(
                    "Sign not flipped",
                    lambda y, p: -rl.log_loss(y, p),
                    "A loss is minus the log of the probability.",
                ),
                Mistake(
                    "Decisions scored instead of risks",
                    lambda y, p: rl.log_loss(y, p >= 0.5),
                    "Score the risks themselves, not a yes or no made from them.",
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda y, p: rl.log_loss(y, p) / log(10),
                    "Log loss uses the natural logarithm, `np.log`, not log10.",
                ),
                Mistake(
                    "Non-events scored as events",
                    lambda y, p: -np.log(p).mean(),
                    "A non-event costs −log(1 − p): the model gave 1 − p to what happened.",
                ),
                Mistake(
                    "Risks moved away from 0",
                    lambda y, p: rl.log_loss(y, np.clip(p, 1e-15, 1)),
                    "Do not clip the risks. An event with a risk of 0 has an infinite loss.",
                ),
                Mistake(
                    "Risks moved away from 0",
                    lambda y, p: rl.log_loss(y, np.clip(p, 1e-15, 1 - 1e-15)),
                    "Do not clip the risks. A risk of 0 or 1 can have an infinite loss.",
                    if_distinct=True,
                ),
                Mistake(
                    "Zero times the log of zero",
                    lambda y, p: -np.mean(np.where(y, np.log(p), 0) + (1 - y) * np.log(1 - p)),
                    "A risk of 1 also leads to 0 × log(0), which is NaN. Pick each row's "
                    "probability first, then take one log.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "First build the probability that each row gave to what happened.",
        "`np.where(condition, a, b)` picks from `a` where the condition holds, else from `b`.",
    ],
    solution="""
        Picking the probability before taking the log means that a non-event with a risk of 0 costs
        −log(1) = 0, while an event with a risk of 0 costs infinity, as it should.
    """,
    code="""
        def my_log_loss(y, p):
            return -np.log(np.where(y == 1, p, 1 - p)).mean()
    """,
)


def _compute_rule_losses(v: Values) -> dict[str, Any]:
    """Return the rule's risks and losses, and how many rows make up half of the total loss."""
    X, y = rl.datasets.heart_failure(v.horizon)
    p = np.where(X["ejection_fraction"] <= v.cut, v.high, v.low)
    row_losses = -np.log(np.where(y, p, 1 - p))
    losses = np.sort(row_losses)[::-1]
    rows_to_half = int(np.searchsorted(losses.cumsum(), losses.sum() / 2)) + 1
    return {
        "y": y,
        "p": p,
        "n": len(y),
        "events": y.sum(),
        "rows_to_half": rows_to_half,
        "ejection_fraction": X["ejection_fraction"],
        "mean": row_losses.mean(),
        "total": row_losses.sum(),
        "from_events": row_losses[y.to_numpy() == 1].sum(),
        "rows_to_half_ascending": int(np.searchsorted(losses[::-1].cumsum(), losses.sum() / 2)) + 1,
    }


SCORE_A_RULE = Exercise(
    id="score-a-rule",
    lesson=1,
    section="The same split on real patients",
    kind="analysis",
    title="Score a bedside rule",
    question="""
        The column `ejection_fraction` is the percentage of its blood that the heart's main chamber
        pumps out in a beat. A rule gives a risk of {high} to patients in whom it is {cut} or less,
        and {low} to the rest. The event is death within {horizon} days.
    """,
    default={"horizon": 30, "cut": 25, "high": 0.25, "low": 0.08},
    draw=lambda draw: {
        "horizon": draw.choice([30, 40, 50, 60]),
        "cut": draw.choice([20, 25, 30]),
        "high": draw.decimal(0.2, 0.4),
        "low": draw.decimal(0.06, 0.14),
    },
    starter="X, y = rl.datasets.heart_failure(horizon={q}.given.horizon)",
    work=_compute_rule_losses,
    parts=[
        Number(
            "rule_loss",
            "the rule's mean log loss",
            key=lambda v: v.mean,
            mistakes=[
                Mistake(
                    "Risks swapped",
                    lambda v: rl.log_loss(v.y, v.high + v.low - v.p),
                    "The higher risk goes to the patients with the *low* ejection fraction.",
                ),
                Mistake(
                    "Patients at the cut left out",
                    lambda v: rl.log_loss(
                        v.y, np.where(v.ejection_fraction < v.cut, v.high, v.low)
                    ),
                    "A patient at exactly {cut} gets the higher risk too: use `<=`.",
                ),
                Mistake(
                    "Deviance instead of log loss",
                    lambda v: 2 * v.mean,
                    "That is the deviance, which is twice the log loss.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.total,
                    "That is the total; the mean divides by all {n} patients.",
                    if_distinct=True,
                ),
            ],
        ),
        Count(
            "payers",
            "the smallest number of patients who, together, contribute at least half of the loss",
            key=lambda v: v.rows_to_half,
            mistakes=[
                Mistake(
                    "One patient short",
                    lambda v: v.rows_to_half - 1,
                    "Those patients contribute just under half. Python's positions start at 0.",
                ),
                Mistake(
                    "Started from the smallest loss",
                    lambda v: v.rows_to_half_ascending,
                    "To reach half with the fewest patients, start from the largest loss.",
                ),
            ],
        ),
    ],
    hints=[
        'Build the risks with `np.where(X["ejection_fraction"] <= {cut}, ..., ...)`.',
        "For the second part, sort the patients' losses from high to low and use `np.cumsum`.",
    ],
    solution="""
        The total loss of the {n} patients is {total:.3f}, of which {from_events:.3f} comes from the
        {events} deaths. Adding from the largest loss down,
        {rows_to_half} patients are enough to reach half.
    """,
    code="""
        p = np.where(X["ejection_fraction"] <= {cut}, {high}, {low})
        losses = -np.log(np.where(y == 1, p, 1 - p))
        rule_loss = losses.mean()
        running = np.cumsum(np.sort(losses)[::-1])
        payers = np.sum(running < losses.sum() / 2) + 1
    """,
)


EXERCISES = [
    MEAN_LOG_LOSS,
    EVENTS_SHARE,
    ACCURACY_FOR_FREE,
    DEVIANCE_SCALE,
    WRITE_LOG_LOSS,
    SCORE_A_RULE,
]
