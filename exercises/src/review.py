"""A mixed review. Each exercise joins ideas from several lessons, and does not say which."""

from dataclasses import replace
from math import exp, inf, log
from typing import Any, cast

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

from ._logistic_model import LOGISTIC_MODEL_CODE, create_logistic_model
from ._wine_data import DISTINCT_WINES_CODE, load_distinct_wines


def _create_action_options(text: str, stop: bool) -> list[Option]:
    """Return `text` as two options: correct if `stop` is the cheaper action, else wrong."""
    correct_feedback = (
        "Stopping is cheaper only where the corrected risk reaches the cost threshold."
    )
    wrong_feedback = "Compare the pump's real risk with the threshold."
    return [
        Option(text, correct_feedback, when=lambda v: (v.risk >= v.t) == stop),
        Option(text, wrong_feedback, "Comparison reversed", when=lambda v: (v.risk >= v.t) != stop),
    ]


REVIEW_WEIGHTED_ALARM = Exercise(
    id="review-weighted-alarm",
    lesson=10,
    section="The trap: a cost threshold on distorted risks",
    title="Should this pump be stopped?",
    question="""
        A logistic regression was fitted with inverse-frequency weights to {n} pump inspections,
        {events} of which were followed by a breakdown. It gives today's pump {score}. Missing a
        breakdown costs {miss} euros more than stopping the pump in time, and a needless stop costs
        {false_alarm}.
    """,
    default={"n": 4000, "events": 80, "score": 0.72, "miss": 9000, "false_alarm": 800},
    draw=lambda draw: {
        "n": draw.integer(2000, 6000, step=100),
        "events": draw.integer(50, 140),
        "score": draw.decimal(0.55, 0.9),
        "miss": draw.integer(6000, 15000, step=500),
        "false_alarm": draw.integer(400, 1200, step=50),
    },
    work=lambda v: {
        "ratio": (ratio := (v.n - v.events) / v.events),
        "risk": rl.prior_correct(v.score, ratio),
        "t": rl.cost_threshold(v.miss, v.false_alarm),
    },
    require=lambda v: abs(v.risk - v.t) > 0.01,
    parts=[
        Number(
            "risk",
            "the pump's risk of a breakdown",
            key=lambda v: v.risk,
            bounds=(0, 1),
            mistakes=[
                Mistake(
                    "Weighted output taken as a risk",
                    lambda v: v.score,
                    "The weights told the model that breakdowns are as common as working pumps.",
                ),
                Mistake(
                    "Probability divided instead of odds",
                    lambda v: v.score / v.ratio,
                    "The weights multiply the odds. Convert to odds, divide, and convert back.",
                ),
                Mistake(
                    "All rows instead of non-events",
                    lambda v: rl.prior_correct(v.score, v.n / v.events),
                    "The ratio is non-events to events, and not all {n} rows are non-events.",
                ),
            ],
        ),
        Number(
            "threshold",
            "the risk from which a stop is worth its cost",
            key=lambda v: v.t,
            bounds=(0, 1),
            mistakes=[
                Mistake(
                    "Costs swapped",
                    lambda v: 1 - v.t,
                    "The more a miss costs, the lower the risk at which you should act.",
                ),
                Mistake(
                    "Odds instead of probability",
                    lambda v: v.false_alarm / v.miss,
                    "The ratio of the costs is the threshold's odds, not the threshold.",
                ),
            ],
        ),
        Choice(
            "action",
            "which action has the lower expected cost, and why?",
            [
                *_create_action_options("Stop it: that is cheaper at the pump's risk.", stop=True),
                *_create_action_options("Run it: that is cheaper at this pump's risk.", stop=False),
                Option(
                    "Stop it: the output is beyond the threshold.",
                    "That favours breakdowns twice, once by the weights and once by the costs.",
                    "Cost threshold on distorted risks",
                ),
                Option(
                    "Run it: the chance of failing is below half.",
                    "One half is the threshold only when both errors cost the same.",
                    "Threshold left at 0.5",
                ),
            ],
            follows=lambda v, risk, threshold: (
                "Stop it: that" if risk >= threshold else "Run it: that"
            ),
        ),
    ],
    hints=[
        "Is the model's output a risk? Think about what the weights did to its odds (lesson 9).",
        "Divide the odds by non-events / events. Then find where both actions cost the same.",
    ],
    solution="""
        The weights multiplied the odds by {ratio:.2f}. Dividing the odds of {score} by that gives a
        risk of {risk:.4f}. The threshold is {false_alarm} / ({false_alarm} + {miss}) = {t:.4f}.
    """,
    code="""
        odds = {score} / (1 - {score}) / (({n} - {events}) / {events})
        risk = odds / (1 + odds)
        threshold = {false_alarm} / ({false_alarm} + {miss})
    """,
)

REVIEW_ONE_TEST_SET = Exercise(
    id="review-one-test-set",
    lesson=14,
    section="The events set the width",
    title="A single test set",
    question="""
        A survey of {n} ponds found a rare newt in {events}. A colleague plans to hold out {size}
        ponds, drawn at random with no stratifying, and to judge her model on them alone.
    """,
    default={"n": 240, "events": 9, "size": 48, "hoped": 3},
    draw=lambda draw: {
        "n": (n := draw.integer(150, 400, step=10)),
        "events": draw.integer(6, 12),
        "size": n // draw.choice([5, 10]),
        "hoped": draw.integer(2, 5),
    },
    work=lambda v: {
        "chance": rl.empty_fold_probability(v.n, v.events, v.size, "hypergeometric"),
        "low": rl.proportion_interval(v.hoped, v.hoped)[0],
    },
    parts=[
        Number(
            "no_auc",
            "the exact chance that her test set has no AUC",
            key=lambda v: v.chance,
            mistakes=[
                Mistake(
                    "Binomial instead of exact",
                    lambda v: rl.empty_fold_probability(v.n, v.events, v.size, "binomial"),
                    "That treats ponds as independent draws, but exactly {events} have the newt.",
                ),
                Mistake(
                    "Chance of the opposite",
                    lambda v: 1 - v.chance,
                    "That is the chance that the test set does hold a newt pond.",
                ),
                Mistake(
                    "Events placed independently",
                    lambda v: (1 - v.size / v.n) ** v.events,
                    "That treats the newt ponds as independent. Each one that is left out of the "
                    "test set leaves fewer places outside it for the others.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "lowest",
            "suppose that it holds {hoped} newt ponds and the model flags them all: the lower end "
            "of Wilson's 95% interval for its sensitivity",
            key=lambda v: v.low,
            decimals=2,
            mistakes=[
                Mistake(
                    "Interval with no width",
                    lambda v: 1,
                    "The estimate ± 1.96 standard errors collapses at 100%. Wilson's does not.",
                ),
                Mistake(
                    "Rows counted instead of events",
                    lambda v: rl.proportion_interval(v.size, v.size)[0],
                    "Sensitivity rests on the {hoped} newt ponds, not on all {size} ponds.",
                ),
                Mistake(
                    "Exact interval instead of Wilson's",
                    lambda v: 0.025 ** (1 / v.hoped),
                    "That is the exact (Clopper–Pearson) interval. Use `rl.proportion_interval`.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "AUC needs at least one event (lesson 2), so you want the chance of none (lesson 3).",
        "`rl.empty_fold_probability` and `rl.proportion_interval` do the arithmetic.",
    ],
    solution="""
        The test set is one fold of {size}, and is empty of events with chance {chance:.4f}. Even a
        perfect {hoped} out of {hoped} is compatible with a sensitivity as low as {low:.2f}.
    """,
    code="""
        no_auc = rl.empty_fold_probability({n}, {events}, {size}, method="hypergeometric")
        lowest = rl.proportion_interval({hoped}, {hoped})[0]
    """,
)

REVIEW_REFEREE = Exercise(
    id="review-referee",
    lesson=13,
    section="Trap: rebalancing before the split",
    title="Referee a paper",
    question="""
        A paper predicts a complication that 28 of 900 patients had. Each patient is one row. The
        authors kept the 10 of 200 predictors most correlated with it, used SMOTE to balance the
        classes, and *then* ran stratified 5-fold cross-validation of a lasso. They report an AUC of
        0.96 and a mean predicted risk of 0.49.
    """,
    parts=[
        Choice(
            "faults",
            "which of these objections are sound?",
            [
                Option(
                    "The held-out outcomes helped to choose the 10 predictors.",
                    "Screening learns from the outcome, so it belongs inside each training set.",
                ),
                Option(
                    "Held-out events have near copies among the training rows.",
                    "SMOTE made them before the split, so the model has almost seen them.",
                ),
                Option(
                    "The predicted risks are far too high to quote to a patient.",
                    "The predicted risks average 0.49, but the prevalence is about 0.03.",
                ),
                Option(
                    "Stratifying used the outcome, which inflates the AUC a lot.",
                    "Stratifying only evens out the counts. It tells no model who the events are.",
                    "Stratifying taken for a leak",
                ),
                Option(
                    "They should have reported accuracy, which suits rare events.",
                    "Saying no to everyone would be 97% accurate here.",
                    "Accuracy trusted on rare events",
                ),
                Option(
                    "Using 20 folds would have given them more events to test on.",
                    "Each event is tested once, however many folds there are.",
                    "Resampling taken for new events",
                ),
            ],
            many=True,
        )
    ],
    hints=[
        "Go through the steps in order. Which of them saw rows that were later held out?",
        "Compare the mean predicted risk with 28 / 900.",
    ],
    solution="""
        Both the screening and SMOTE ran before the split, so the AUC says little of new patients.
        Apart from that, balancing the classes moved the risks far above the prevalence.
    """,
)

REVIEW_REFEREE_REPORT = replace(
    REVIEW_REFEREE,
    id="review-referee-report",
    replaces=REVIEW_REFEREE.id,
    parts=[
        Choice(
            "faults",
            "which of these objections are sound?",
            [
                *cast(Choice, REVIEW_REFEREE.parts[0]).options,
                Option(
                    "Some of the events that were scored are not real patients.",
                    "SMOTE ran before the split, so the held-out folds hold invented rows too.",
                ),
                Option(
                    "With just 28 events, the AUC should have come with an interval.",
                    "A score that rests on few events varies a lot from sample to sample.",
                ),
                Option(
                    "Among 200 predictors, a few would look useful by chance alone.",
                    "With many candidates and few events, the strongest links are partly chance.",
                ),
                Option(
                    "Risks that average 0.49 can be the cause of the high AUC.",
                    "The AUC depends only on the order of the risks, not on their level.",
                    "Ranking confused with calibration",
                ),
                Option(
                    "Repeating the folds many times would make the AUC reliable.",
                    "Each repeat would use the same screened predictors and invented rows.",
                    "Repeats taken as a fix for a leak",
                ),
                Option(
                    "They should have copied events before the split, not used SMOTE.",
                    "Copies made before the split leak too: the same row lands on both sides.",
                    "Rebalanced before the split",
                ),
            ],
            many=True,
            offer=5,
        )
    ],
    hints=[
        "Go through the steps in order. Which of them saw rows that were later held out?",
        "Keep the 28 real events in mind. What would change the AUC, and what only the risks?",
    ],
    solution="""
        Both the screening and SMOTE ran before the split, so the AUC says little of new patients.
        Balancing the classes also moved the risks far above the prevalence. And no way of
        resampling adds to the 28 real events.
    """,
)


def _compute_mean_cost(y: Any, p: Any, ratio: float, miss: float) -> float:
    counts = rl.at_threshold(y, rl.prior_correct(p, ratio), rl.cost_threshold(miss))
    return float(miss * counts["missed"] + counts["false_alarms"]) / len(y)


def _create_mean_cost_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [1, 1, 0, 0], [0.9, 0.3, 0.7, 0.2], 9, 4),
        Case("a rare outcome", draw.outcomes(40, 4), draw.decimals(40, 0.05, 0.95, 3), 11, 19),
        Case("a costly miss", draw.outcomes(20, 3), draw.decimals(20, 0.05, 0.95, 3), 6, 50),
        Case("a risk equal to the threshold", [1, 0, 0], [0.5, 0.25, 0.25], 1, 1),
        Case("rows with no events", [0, 0, 0], [0.9, 0.8, 0.1], 5, 7),
    ]


def _create_added_mean_cost_cases(draw: Draw) -> list[Case]:
    """Return cases that rounding error cannot decide. The one tie is exact in binary."""
    y = [1, 0, 1, 0, 0]
    return [
        Case("a ratio that is not a whole number", y, [0.45, 0.35, 0.3, 0.6, 0.1], 2.8, 4),
        Case("a cost that is not a whole number", y, [0.9, 0.58, 0.4, 0.2, 0.1], 3, 2.5),
        Case("risks close to the threshold", [1, 0], [0.75001, 0.749], 1, 1 / 3),
        Case("a ratio below 1", y, [0.2, 0.05, 0.15, 0.3, 0.1], 0.5, 3),
        Case("a miss that is cheaper than a false alarm", y, [0.9, 0.75, 0.7, 0.3, 0.1], 2, 0.5),
        Case("a very low threshold", y, [0.017, 0.016, 0.4, 0.2, 0.01], 50, 3000),
        Case("a non-event at the threshold", [0, 1, 0], [0.5, 0.75, 0.25], 1, 1),
        Case("rows that are all events", [1, 1, 1], [0.9, 0.2, 0.6], 4, 5),
    ]


def _compute_cost_of_every_flag(y: Any, p: Any, ratio: float, miss: float) -> float:
    flagged = rl.prior_correct(p, ratio) >= rl.cost_threshold(miss)
    return float(np.mean(np.where(flagged, 1, miss * y)))


def _compute_cost_without_ties(y: Any, p: Any, ratio: float, miss: float) -> float:
    flagged = rl.prior_correct(p, ratio) > rl.cost_threshold(miss)
    return float(np.mean(np.where(flagged, 1 - y, miss * y)))


def _compute_cost_with_odds_as_threshold(y: Any, p: Any, ratio: float, miss: float) -> float:
    flagged = rl.prior_correct(p, ratio) >= 1 / miss
    return float(np.mean(np.where(flagged, 1 - y, miss * y)))


REVIEW_WRITE_COST = Exercise(
    id="review-write-cost",
    lesson=10,
    section="The trap: a cost threshold on distorted risks",
    title="From weighted outputs to a cost",
    question="""
        `p` comes from a logistic regression in which each event weighed `ratio` times a non-event.
        A false alarm costs 1, a missed event costs `miss`, and a right decision costs nothing.
    """,
    parts=[
        Function(
            "mean_cost",
            "the mean cost for each row, if you correct the risks and then flag those that reach "
            "the cost threshold.",
            parameters="y, p, ratio, miss",
            key=_compute_mean_cost,
            cases=_create_mean_cost_cases,
            added_cases=_create_added_mean_cost_cases,
            equivalent=dict.fromkeys(
                [
                    "return np.mean(flagged * (y <= 0) + miss * ~flagged * (y == 1))",
                    "return np.mean(flagged * (y == 0) + miss * ~flagged * (y >= 1))",
                ],
                "Outcomes are 0 or 1.",
            ),
            mistakes=[
                Mistake(
                    "Cost threshold on distorted risks",
                    lambda y, p, ratio, miss: _compute_mean_cost(y, p, 1, miss),
                    "Undo the weights before you apply the threshold.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda y, p, ratio, miss: len(y) * _compute_mean_cost(y, p, ratio, miss),
                    "Divide by the number of rows.",
                ),
                Mistake(
                    "Strictly above the threshold", _compute_cost_without_ties, "Flag with `>=`."
                ),
                Mistake(
                    "Odds instead of probability",
                    _compute_cost_with_odds_as_threshold,
                    "`1 / miss` is the threshold's odds. Turn those odds into a risk.",
                ),
                Mistake(
                    "Probability divided instead of odds",
                    lambda y, p, ratio, miss: _compute_mean_cost(y, p / ratio, 1, miss),
                    "The weights multiply the odds. Convert to odds, divide, and convert back.",
                ),
                Mistake(
                    "Corrected the wrong way",
                    lambda y, p, ratio, miss: _compute_mean_cost(y, p, 1 / ratio, miss),
                    "The weights already multiplied the odds by `ratio`. Undo that.",
                    if_distinct=True,
                ),
                Mistake(
                    "Caught events charged",
                    _compute_cost_of_every_flag,
                    "Flagging an event is a right decision, so it costs nothing.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Three steps: correct the risks, find the threshold, and add up the errors' costs.",
        "You may call `rl.prior_correct` and `rl.cost_threshold`.",
    ],
    solution="A flagged non-event costs 1, and an event that is not flagged costs `miss`.",
    code="""
        def mean_cost(y, p, ratio, miss):
            flagged = rl.prior_correct(p, ratio) >= 1 / (1 + miss)
            return np.mean(flagged * (y == 0) + miss * ~flagged * (y == 1))
    """,
)


def _compute_benefit_per_day(v: Values) -> float | None:
    """Return the net benefit per day, or None if the key or another mistake is also near 0."""
    costs = [v.alarms / v.miss, v.alarms / (v.miss + 1), 10 * v.noisy / v.miss]
    return (v.hits - costs[0]) / 1000 if all(abs(v.hits - cost) > 0.05 for cost in costs) else None


REVIEW_NEW_SITE = Exercise(
    id="review-new-site",
    lesson=12,
    section="Net benefit",
    title="The same alarm in another valley",
    question="""
        A flood alarm catches {caught} of every 100 floods, and sounds on {noisy} of every 100 days
        with no flood. Suppose that both rates hold in a valley that floods on {floods} days in
        1,000. There, a missed flood costs as much as {miss} false alarms.
    """,
    default={"caught": 85, "noisy": 9, "floods": 12, "miss": 19},
    draw=lambda draw: {
        "caught": draw.integer(70, 92),
        "noisy": draw.integer(4, 14),
        "floods": draw.integer(6, 25),
        "miss": draw.choice([9, 14, 19, 24]),
    },
    work=lambda v: {
        "hits": v.floods * v.caught / 100,
        "alarms": (1000 - v.floods) * v.noisy / 100,
    },
    parts=[
        Number(
            "ppv",
            "the share of its alarms that are floods, from 0 to 1",
            key=lambda v: v.hits / (v.hits + v.alarms),
            decimals=3,
            mistakes=[
                Mistake(
                    "Sensitivity instead of PPV",
                    lambda v: v.caught / 100,
                    "That is the share of floods with an alarm, not of alarms with a flood.",
                ),
                Mistake(
                    "Prevalence ignored",
                    lambda v: v.caught / (v.caught + v.noisy),
                    "That would hold if half of all days were floods.",
                ),
                Mistake(
                    "False-alarm rate applied to all rows",
                    lambda v: v.hits / (v.hits + 10 * v.noisy),
                    "A false alarm can come only on a day with no flood, not on all 1,000.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "benefit",
            "its net benefit, in floods caught for each 1,000 days",
            key=lambda v: v.hits - v.alarms / v.miss,
            decimals=2,
            mistakes=[
                Mistake(
                    "Threshold instead of its odds",
                    lambda v: v.hits - v.alarms / (v.miss + 1),
                    "You multiplied the false alarms by the threshold. Use its odds, 1 / {miss}.",
                ),
                Mistake(
                    "False-alarm rate applied to all rows",
                    lambda v: v.hits - 10 * v.noisy / v.miss,
                    "A false alarm can come only on a day with no flood, not on all 1,000.",
                ),
                Mistake(
                    "False alarms left out",
                    lambda v: v.hits,
                    "Those are the floods caught. Now subtract the cost of the false alarms.",
                ),
                Mistake(
                    "For each day instead of 1,000",
                    _compute_benefit_per_day,
                    "That is the size of the net benefit for one day. Give it for 1,000 days.",
                ),
            ],
        ),
    ],
    hints=[
        "Picture 1,000 days. How many alarms fall on floods, and how many on other days?",
        "If a miss costs {miss} false alarms, each false alarm cancels 1 / {miss} of a catch.",
    ],
    solution="""
        In 1,000 days it catches {hits:.2f} floods and raises {alarms:.2f} false alarms. The PPV is
        the first over their sum, and the net benefit is {hits:.2f} − {alarms:.2f} / {miss}.
    """,
    code="""
        hits, alarms = {floods} * {caught} / 100, (1000 - {floods}) * {noisy} / 100
        ppv = hits / (hits + alarms)
        benefit = hits - alarms / {miss}
    """,
)


def _evaluate_single_predictor(v: Values) -> dict[str, Any]:
    X, y = load_distinct_wines()
    folds = rl.assign_folds(y, v.k, seed=v.seed)
    model = create_logistic_model()
    p_full = rl.out_of_fold(model, X, y, folds)["prob"]
    X = X[[v.predictor]]
    p = rl.out_of_fold(model, X, y, folds)["prob"]
    counts = rl.at_threshold(y, p, t := rl.cost_threshold(v.miss))
    p_in_sample = model.fit(X, y).predict_proba(X)[:, 1]
    return {
        "y": y,
        "p": p,
        "t": t,
        "loss": rl.log_loss(y, p),
        **counts["caught":].astype(int),
        "apparent": rl.log_loss(y, p_in_sample),
        "p_in_sample": p_in_sample,
        "null": rl.log_loss(y, np.full(len(y), y.mean())),
        "p_full": p_full,
    }


def _compute_full_model_loss(v: Values) -> float | None:
    """Return the log loss with all predictors, or None if it is too close to another answer."""
    loss = rl.log_loss(v.y, v.p_full)
    return loss if min(abs(loss - v.loss), abs(loss - v.apparent)) > 0.0002 else None


def _count_full_model_flags(v: Values) -> int | None:
    """Return the flag count with all predictors, or None if it equals another answer."""
    other_answers = [v.false_alarms, *((v.p >= t).sum() for t in (v.t, 0.5, 1 / v.miss))]
    flag_count = int((v.p_full >= v.t).sum())
    return None if flag_count in other_answers else flag_count


REVIEW_END_TO_END = Exercise(
    id="review-end-to-end",
    lesson=10,
    section="One patient, two choices",
    kind="analysis",
    title="From a table to a decision",
    question="""
        Predict which wines were rated exactly 4 from `{predictor}` alone, with the cell's model
        `glm`. Use `rl.assign_folds(y, {k}, seed={seed})` and pool the out-of-fold risks. Flagged
        wines are tasted, and missing a wine rated 4 costs as much as {miss} false alarms.
    """,
    default={"predictor": "volatile_acidity", "k": 5, "seed": 1, "miss": 16},
    draw=lambda draw: {
        "predictor": draw.choice(["volatile_acidity", "citric_acid", "ph"]),
        "k": draw.choice([4, 5]),
        "seed": draw.integer(1, 99),
        "miss": draw.integer(12, 24),
    },
    starter=LOGISTIC_MODEL_CODE + DISTINCT_WINES_CODE,
    work=_evaluate_single_predictor,
    parts=[
        Number(
            "loss",
            "the mean log loss of those risks",
            key=lambda v: v.loss,
            mistakes=[
                Mistake(
                    "Scored on the training rows",
                    lambda v: v.apparent,
                    "That model has seen the wines that it is scored on. Predict out of fold.",
                ),
                Mistake(
                    "Deviance instead of log loss",
                    lambda v: 2 * v.loss,
                    "That is the deviance, which is twice the log loss.",
                ),
                Mistake(
                    "All predictors used",
                    _compute_full_model_loss,
                    "That model used all the columns. Give it `{predictor}` alone.",
                ),
            ],
        ),
        Count(
            "tastings",
            "how many wines are flagged for tasting at the cost threshold",
            key=lambda v: v.caught + v.false_alarms,
            mistakes=[
                Mistake(
                    "Threshold left at 0.5",
                    lambda v: (v.p >= 0.5).sum(),
                    "One half is the threshold only when both errors cost the same.",
                ),
                Mistake(
                    "Only the false alarms counted",
                    lambda v: v.false_alarms,
                    "The wines that are rightly flagged are tasted too.",
                ),
                Mistake(
                    "Odds instead of probability",
                    lambda v: (v.p >= 1 / v.miss).sum(),
                    "1 / {miss} is the threshold's odds, not the threshold.",
                ),
                Mistake(
                    "All predictors used",
                    _count_full_model_flags,
                    "That model used all the columns. Give it `{predictor}` alone.",
                ),
                Mistake(
                    "Scored on the training rows",
                    lambda v: (v.p_in_sample >= v.t).sum(),
                    "A model fitted to all the wines flags that many. Use the out-of-fold risks.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        'Keep the predictor as a table of one column: `X[["{predictor}"]]`.',
        "`rl.out_of_fold` gives the risks in its `prob` column; `rl.cost_threshold` does the rest.",
    ],
    solution="""
        Out of fold the log loss is {loss:.4f}, against the baseline's {null:.4f}. At a threshold of
        {t:.4f}, {caught} of the 53 events are flagged, along with {false_alarms} other wines.
    """,
    code="""
        folds = rl.assign_folds(y, {k}, seed={seed})
        p = rl.out_of_fold(glm, X[["{predictor}"]], y, folds)["prob"]
        loss = rl.log_loss(y, p)
        tastings = (p >= rl.cost_threshold(miss={miss})).sum()
    """,
)


def _apply_one_se_rule(v: Values) -> dict[str, Any]:
    prevalence = v.events / v.n
    min_index = int(np.argmin(v.deviances))
    limit = v.deviances[min_index] + v.se
    return {
        "table": "; ".join(
            f"{deviance:.3f} at λ = {penalty}"
            for penalty, deviance in zip(v.penalties, v.deviances, strict=True)
        ),
        "deviance_at": dict(zip(v.penalties, v.deviances, strict=True)),
        "limit": limit,
        "min_index": min_index,
        "chosen_index": max(i for i, deviance in enumerate(v.deviances) if deviance <= limit),
        "null": -2 * (prevalence * log(prevalence) + (1 - prevalence) * log(1 - prevalence)),
    }


def _draw_tuning_curve(draw: Draw) -> dict[str, Any]:
    min_deviance = draw.decimal(0.5, 0.56, 3)
    first_penalty = draw.integer(2, 6)
    offsets = [draw.decimal(0.01, 0.06, 3), 0, *np.cumsum(draw.decimals(4, 0.008, 0.03, 3))]
    return {
        "n": draw.integer(300, 400, step=10),
        "events": draw.integer(36, 50),
        "penalties": [first_penalty * 2**i / 1000 for i in range(6)],
        "deviances": [round(float(min_deviance + offset), 3) for offset in offsets],
        "se": draw.decimal(0.02, 0.05, 3),
    }


REVIEW_PENALTY_AND_BASELINE = Exercise(
    id="review-penalty-and-baseline",
    lesson=5,
    section="Let the folds choose",
    title="Is the tuned model any use?",
    question="""
        A lasso is tuned on {n} loans, of which {events} were not repaid. Its mean held-out
        deviances are {table}. The lowest has a standard error of {se}.
    """,
    default={
        "n": 350,
        "events": 42,
        "penalties": [0.003, 0.006, 0.012, 0.024, 0.048, 0.096],
        "deviances": [0.652, 0.621, 0.63, 0.648, 0.677, 0.725],
        "se": 0.034,
    },
    draw=_draw_tuning_curve,
    work=_apply_one_se_rule,
    require=lambda v: (
        min(abs(deviance - v.limit) for deviance in v.deviances) > 0.0015
        and v.null > max(v.deviances)
    ),
    parts=[
        Number(
            "penalty",
            "the λ that the one-standard-error rule chooses",
            key=lambda v: v.penalties[v.chosen_index],
            bounds=(0, inf),
            decimals=3,
            mistakes=[
                Mistake(
                    "Minimum rule instead of one standard error",
                    lambda v: v.penalties[v.min_index],
                    "That λ has the lowest deviance. The rule accepts a slightly higher one.",
                ),
                Mistake(
                    "Smallest penalty instead of largest",
                    lambda v: v.penalties[0],
                    "That is the weakest penalty. The rule prefers the strongest within its limit.",
                ),
                Mistake(
                    "Beyond one standard error",
                    lambda v: v.penalties[v.chosen_index + 1] if v.chosen_index < 5 else None,
                    "That λ's deviance is more than one standard error above the lowest.",
                ),
            ],
        ),
        Number(
            "gain",
            "how far that λ's deviance lies below the deviance of giving every loan the prevalence",
            key=lambda v: v.null - v.deviances[v.chosen_index],
            follows=lambda v, penalty: v.null - v.deviance_at.get(penalty, np.nan),
            decimals=3,
            mistakes=[
                Mistake(
                    "Log loss instead of deviance",
                    lambda v: v.null / 2 - v.deviances[v.chosen_index],
                    "That uses the baseline's log loss. Its deviance is twice as large.",
                ),
                Mistake(
                    "Direction reversed",
                    lambda v: v.deviances[v.chosen_index] - v.null,
                    "Subtract the lasso's deviance from the baseline's.",
                ),
                Mistake(
                    "Baseline instead of gain",
                    lambda v: v.null,
                    "That is the baseline's deviance. Now subtract the lasso's.",
                ),
            ],
        ),
    ],
    hints=[
        "Add the standard error to the lowest deviance. Which is the largest λ under that limit?",
        "With prevalence π, the baseline's deviance is −2 × (π log π + (1 − π) log(1 − π)).",
    ],
    solution="""
        The limit is {limit:.3f}, and the rule takes the largest λ whose deviance is under it. The
        baseline's deviance is {null:.3f}. These folds also chose λ, so the gain may be optimistic.
    """,
    code="""
        penalties, deviances = np.array({penalties}), np.array({deviances})
        chosen = np.flatnonzero(deviances <= deviances.min() + {se})[-1]
        penalty, share = penalties[chosen], {events} / {n}
        gain = -2 * (share * np.log(share) + (1 - share) * np.log(1 - share)) - deviances[chosen]
    """,
)

REVIEW_KEPT_BY_TWO_EVENTS = Exercise(
    id="review-kept-by-two-events",
    lesson=6,
    section="Subsamples repeat the sample's chance patterns",
    title="A marker that is often kept",
    question="""
        A study has {events} events. Two of them carry a rare marker, and no other row does. A lasso
        is refitted to many stratified subsamples, each with {drawn} of the events. It keeps the
        marker exactly when the subsample holds at least one of those two.
    """,
    default={"events": 30, "drawn": 19},
    draw=lambda draw: {
        "events": (events := draw.integer(16, 40)),
        "drawn": round(events * draw.decimal(0.55, 0.7)),
    },
    work=lambda v: {
        "undrawn": (undrawn := v.events - v.drawn),
        "neither": undrawn * (undrawn - 1) / (v.events * (v.events - 1)),
    },
    parts=[
        Number(
            "frequency",
            "the marker's selection frequency over very many runs, from 0 to 1",
            key=lambda v: 1 - v.neither,
            decimals=3,
            mistakes=[
                Mistake(
                    "Chance of the opposite",
                    lambda v: v.neither,
                    "That is the chance that a subsample holds neither of the two.",
                ),
                Mistake(
                    "Binomial instead of exact",
                    lambda v: 1 - (v.undrawn / v.events) ** 2,
                    "Once one carrier is left out, fewer places remain for the other.",
                ),
                Mistake(
                    "Drawn with replacement",
                    lambda v: 1 - (1 - 2 / v.events) ** v.drawn,
                    "A subsample is drawn without replacement, so the draws are not independent.",
                ),
                Mistake(
                    "Both instead of at least one",
                    lambda v: v.drawn * (v.drawn - 1) / (v.events * (v.events - 1)),
                    "That is the chance of holding both carriers. One is enough.",
                ),
                Mistake(
                    "One carrier counted",
                    lambda v: v.drawn / v.events,
                    "That is the chance of holding one named carrier. Either of the two will do.",
                ),
            ],
        ),
        Choice(
            "meaning",
            "what does that frequency tell you?",
            [
                Option(
                    "The chance that a run reuses one of the two rows.",
                    "Every run reuses this study's rows, so the evidence is still two events.",
                ),
                Option(
                    "The chance that a second study would keep it too.",
                    "A new study has other rows. Subsamples only repeat this study's two carriers.",
                    "Resampling taken for new events",
                ),
                Option(
                    "The chance that the marker truly raises the risk.",
                    "A marker with no effect, on two events by chance, gets the same frequency.",
                    "Frequency taken for a probability",
                ),
                Option(
                    "The chance that a carrier goes on to be an event.",
                    "It is a share of runs, and says nothing about a share of people.",
                    "Frequency taken for a risk",
                ),
            ],
        ),
    ],
    hints=[
        "The marker is dropped only if both carriers are among the {undrawn} events left out.",
        "The first is left out with chance {undrawn} / {events}. Given that, what of the second?",
    ],
    solution="""
        Both carriers are left out with chance {neither:.3f}, just as a fold can miss every event.
        In all other runs the marker is kept. So a high frequency can rest on only two events.
    """,
    code="frequency = 1 - {undrawn} / {events} * ({undrawn} - 1) / ({events} - 1)",
)


def _logit(p: float) -> float:
    return log(p / (1 - p))


def _expit(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def _invert_recalibration(v: Values, risk: float) -> float:
    """Return the original model output that the recalibration maps to `risk`."""
    return _expit((_logit(risk) + v.down) / v.slope)


REVIEW_RECALIBRATED_ALARM = Exercise(
    id="review-recalibrated-alarm",
    lesson=11,
    section="Learn the correction from data",
    title="Where to set the alarm",
    question="""
        A boosted model scores payments for fraud. On held-out rows, its output is recalibrated by
        the line: true log odds = −{down} + {slope} × the output's log odds. A missed fraud costs as
        much as {miss} false alarms. The alarm can only be set on the original output.
    """,
    default={"down": 1.8, "slope": 0.6, "miss": 11},
    draw=lambda draw: {
        "down": draw.decimal(1.2, 2.2, 1),
        "slope": draw.decimal(0.5, 0.8),
        "miss": draw.integer(6, 15),
    },
    work=lambda v: {"t": rl.cost_threshold(v.miss)},
    parts=[
        Number(
            "threshold",
            "the true risk from which an alarm is worth its cost",
            key=lambda v: v.t,
            bounds=(0, 1),
            mistakes=[
                Mistake(
                    "Costs swapped",
                    lambda v: 1 - v.t,
                    "The more a miss costs, the lower the risk at which you should act.",
                ),
                Mistake(
                    "Odds instead of probability",
                    lambda v: 1 / v.miss,
                    "The ratio of the costs is the threshold's odds, not the threshold.",
                ),
            ],
        ),
        Number(
            "setting",
            "the original output, from 0 to 1, that stands for this risk",
            key=lambda v: _invert_recalibration(v, v.t),
            follows=lambda v, threshold: _invert_recalibration(v, threshold),
            decimals=3,
            mistakes=[
                Mistake(
                    "Cost threshold on distorted risks",
                    lambda v: v.t,
                    "That is the threshold for true risks. The original output is not one.",
                ),
                Mistake(
                    "Line applied instead of undone",
                    lambda v: _expit(-v.down + v.slope * _logit(v.t)),
                    "The line leads from an output to a true risk. Solve it the other way.",
                ),
                Mistake(
                    "Slope left out",
                    lambda v: _expit(_logit(v.t) + v.down),
                    "That undoes the intercept alone. Divide by the slope too.",
                ),
                Mistake(
                    "Log odds left as log odds",
                    lambda v: _logit(_invert_recalibration(v, v.t)),
                    "Those are the output's log odds. Turn them into a number from 0 to 1.",
                ),
            ],
        ),
    ],
    hints=[
        "The costs give a threshold on the true risk. Turn that into log odds.",
        "Put those on the left of the line, and solve for the output's log odds.",
    ],
    solution="""
        The threshold is 1 / (1 + {miss}). Add {down} to its log odds, divide by {slope}, and turn
        the result back. The line keeps the payments in order, so both rules flag the same ones.
    """,
    code="""
        threshold = 1 / (1 + {miss})
        log_odds = (np.log(threshold / (1 - threshold)) + {down}) / {slope}
        setting = 1 / (1 + np.exp(-log_odds))
    """,
)

REVIEW_OPTIMISM_AND_ODDS = Exercise(
    id="review-optimism-and-odds",
    lesson=17,
    section="The bootstrap correction",
    title="Two numbers that look too good",
    question="""
        A logistic regression has an AUC of {apparent} on its training rows. Refitted to bootstrap
        samples, it averages {own} on each fit's own sample, and {original} on the original rows.
        Its corrected calibration slope is {slope}, so you multiply every coefficient by that.
        Before this, smoking had an odds ratio of {ratio}.
    """,
    default={"apparent": 0.812, "own": 0.846, "original": 0.779, "slope": 0.72, "ratio": 3.4},
    draw=lambda draw: {
        "apparent": (apparent := draw.decimal(0.76, 0.86, 3)),
        "own": round(apparent + draw.decimal(0.02, 0.045, 3), 3),
        "original": round(apparent - draw.decimal(0.02, 0.045, 3), 3),
        "slope": draw.decimal(0.6, 0.82),
        "ratio": draw.decimal(2.4, 4.8, 1),
    },
    work=lambda v: {"optimism": v.own - v.original},
    parts=[
        Number(
            "auc",
            "the AUC, corrected for optimism",
            key=lambda v: v.apparent - v.optimism,
            decimals=3,
            mistakes=[
                Mistake(
                    "Refits' score taken as corrected",
                    lambda v: v.original,
                    "Each refit saw many of the original rows, so that score is optimistic too.",
                ),
                Mistake(
                    "Optimism instead of corrected score",
                    lambda v: v.optimism,
                    "That is the optimism. Subtract it from the AUC on the training rows.",
                ),
                Mistake(
                    "Optimism added",
                    lambda v: v.apparent + v.optimism,
                    "The AUC on the training rows is too high already. Subtract the optimism.",
                ),
                Mistake(
                    "Optimism measured from the apparent score",
                    lambda v: 2 * v.apparent - v.own,
                    "The optimism is the gap between the two scores of the same refits.",
                ),
            ],
        ),
        Number(
            "odds_ratio",
            "smoking's odds ratio afterwards",
            key=lambda v: v.ratio**v.slope,
            decimals=2,
            mistakes=[
                Mistake(
                    "Odds ratio scaled instead of coefficient",
                    lambda v: v.ratio * v.slope,
                    "The slope multiplies the coefficient, which is the odds ratio's logarithm.",
                ),
                Mistake(
                    "Log odds left as log odds",
                    lambda v: log(v.ratio) * v.slope,
                    "That is the new coefficient. Raise e to that power.",
                ),
                Mistake(
                    "Odds ratio taken as a coefficient",
                    lambda v: exp(v.ratio * v.slope),
                    "{ratio} is an odds ratio already. Take its logarithm to get the coefficient.",
                ),
            ],
        ),
    ],
    hints=[
        "The optimism is a refit's score on its own sample, minus its score on the original rows.",
        "The coefficient is log({ratio}). Multiply it by {slope}, and turn it back into a ratio.",
    ],
    solution="""
        The optimism is {own} − {original}, and it comes off the {apparent}. The coefficient becomes
        {slope} × log({ratio}), so the odds ratio moves towards 1. The intercept must then be
        refitted.
    """,
    code="""
        auc = {apparent} - ({own} - {original})
        odds_ratio = np.exp({slope} * np.log({ratio}))
    """,
)

REVIEW_SAMPLED_THEN_MOVED = Exercise(
    id="review-sampled-then-moved",
    lesson=19,
    section="Keep every event, and sample the rest",
    title="One intercept, changed twice",
    question="""
        A model of meter faults is fitted to every fault and a random {percent}% of the good
        meters. Its intercept is −{fitted}. You correct it for the sampling, and take it to another
        city. There its risks add up to {expected}, and {observed} meters fail. All these risks are
        tiny, so treat a risk and its odds as equal.
    """,
    default={"percent": 4, "fitted": 2.3, "expected": 180, "observed": 117},
    draw=lambda draw: {
        "percent": draw.integer(2, 6),
        "fitted": draw.decimal(2.0, 3.5, 1),
        "expected": draw.integer(120, 240, step=5),
        "observed": draw.integer(70, 340),
    },
    work=lambda v: {
        "corrected": -v.fitted + log(v.percent / 100),
        "ratio": v.observed / v.expected,
    },
    require=lambda v: 0.3 < abs(log(v.ratio)) < 0.8,
    parts=[
        Number(
            "corrected",
            "the intercept, corrected for the sampling",
            key=lambda v: v.corrected,
            bounds=(-inf, inf),
            decimals=3,
            mistakes=[
                Mistake(
                    "Direction reversed",
                    lambda v: -v.fitted - log(v.percent / 100),
                    "Dropping good meters made faults look more common. The intercept must fall.",
                ),
                Mistake(
                    "Intercept left uncorrected",
                    lambda v: -v.fitted,
                    "That intercept fits the sample, in which faults are much more common.",
                ),
                Mistake(
                    "Odds of the share instead of the share",
                    lambda v: -v.fitted + _logit(v.percent / 100),
                    "The odds are multiplied by the share that was kept, not by that share's odds.",
                ),
                Mistake(
                    "Percent instead of proportion",
                    lambda v: -v.fitted - log(v.percent),
                    "The share that was kept is {percent} / 100. Add the logarithm of that.",
                ),
            ],
        ),
        Number(
            "updated",
            "the intercept that makes observed over expected equal 1 in the new city",
            key=lambda v: v.corrected + log(v.ratio),
            follows=lambda v, corrected: corrected + log(v.ratio),
            decimals=2,
            mistakes=[
                Mistake(
                    "Expected over observed",
                    lambda v: v.corrected - log(v.ratio),
                    "That moves the risks the wrong way. They must be multiplied by observed / "
                    "expected.",
                ),
                Mistake(
                    "Ratio added instead of its logarithm",
                    lambda v: v.corrected + v.ratio,
                    "The intercept is in log odds, so add the logarithm of the ratio.",
                ),
                Mistake(
                    "Intercept multiplied",
                    lambda v: v.corrected * v.ratio,
                    "The ratio multiplies the odds, so its logarithm is added to the intercept.",
                ),
                Mistake(
                    "Shift instead of intercept",
                    lambda v: log(v.ratio),
                    "That is the change in the intercept. Add it to the corrected intercept.",
                ),
                Mistake(
                    "Sampling left uncorrected",
                    lambda v: -v.fitted + log(v.ratio),
                    "The {expected} came from the corrected model, so start from its intercept.",
                ),
            ],
        ),
    ],
    hints=[
        "Each step multiplies all the odds by one factor, so it adds a logarithm to the intercept.",
        "The first factor is the share of good meters kept. The second is observed / expected.",
    ],
    solution="""
        Sampling made the odds 100 / {percent} times too high, so add log({percent} / 100). In the
        new city, observed over expected is {ratio:.3f}, so add the logarithm of that too. With
        larger risks this second step is only approximate, and you would fit the intercept instead.
    """,
    code="""
        corrected = -{fitted} + np.log({percent} / 100)
        updated = corrected + np.log({observed} / {expected})
    """,
)

EXERCISES = [
    REVIEW_WEIGHTED_ALARM,
    REVIEW_ONE_TEST_SET,
    REVIEW_REFEREE,
    REVIEW_REFEREE_REPORT,
    REVIEW_PENALTY_AND_BASELINE,
    REVIEW_NEW_SITE,
    REVIEW_OPTIMISM_AND_ODDS,
    REVIEW_KEPT_BY_TWO_EVENTS,
    REVIEW_WRITE_COST,
    REVIEW_RECALIBRATED_ALARM,
    REVIEW_SAMPLED_THEN_MOVED,
    REVIEW_END_TO_END,
]
