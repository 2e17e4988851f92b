"""Exercises for lesson 10: cost thresholds."""

from functools import cache
from math import inf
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

THRESHOLD_FROM_COSTS = Exercise(
    id="threshold-from-costs",
    lesson=10,
    section="One patient, two choices",
    title="From costs to a threshold, and back",
    question="""
        A grower has calibrated forecasts of frost. Heating the orchard for a night costs {heating}
        euros, frost or no frost, and prevents all damage. A frost on an unheated night destroys
        fruit worth {damage} euros. A neighbour heats whenever the risk is {habit} or more.
    """,
    default={"heating": 300, "damage": 4000, "habit": 0.16},
    draw=lambda draw: {
        "heating": draw.integer(200, 600, step=20),
        "damage": draw.integer(2500, 8000, step=100),
        "habit": draw.decimal(0.03, 0.3),
    },
    work=lambda v: {"miss": v.damage - v.heating},
    parts=[
        Number(
            "threshold",
            "the risk from which heating costs the grower no more, on average, than not heating",
            key=lambda v: rl.cost_threshold(v.miss, v.heating),
            mistakes=[
                Mistake(
                    "Whole loss taken as the cost of a miss",
                    lambda v: v.heating / (v.heating + v.damage),
                    "A miss costs how much *worse* it is than the right decision, and on a frosty "
                    "night the right decision is not free.",
                ),
                Mistake(
                    "Odds instead of a threshold",
                    lambda v: v.heating / v.miss,
                    "The ratio of the two errors' costs gives the odds at the threshold.",
                ),
                Mistake(
                    "Costs swapped",
                    lambda v: v.miss / v.damage,
                    "The more a miss costs, the *lower* the risk at which you should act.",
                ),
            ],
        ),
        Number(
            "implied",
            "the cost of a miss, in false alarms, that the neighbour's threshold implies",
            key=lambda v: (1 - v.habit) / v.habit,
            decimals=2,
            mistakes=[
                Mistake(
                    "One over the threshold",
                    lambda v: 1 / v.habit,
                    "That is 1 / t, which counts the frost too. Only nights with no frost are "
                    "false alarms.",
                ),
                Mistake(
                    "Costs swapped",
                    lambda v: v.habit / (1 - v.habit),
                    "That is what a false alarm is worth, in misses.",
                ),
                Mistake(
                    "The grower's costs instead of the neighbour's",
                    lambda v: v.miss / v.heating,
                    "That comes from the grower's costs. Use the neighbour's threshold alone.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "For each error, ask how much more it costs than the right decision on that same night.",
        "Or write down the expected cost of heating and of not heating, and set them equal.",
        "At the neighbour's threshold t the choices tie: t × miss = (1 − t) × false alarm.",
    ],
    solution="""
        A false alarm wastes {heating}. A miss loses {damage} but saves the heating, so it costs
        {miss}. The threshold is {heating} / ({heating} + {miss}). The neighbour acts as if a miss
        were worth (1 − {habit}) / {habit} false alarms.
    """,
    code="""
        false_alarm, miss = {heating}, {damage} - {heating}
        threshold = false_alarm / (false_alarm + miss)
        implied = (1 - {habit}) / {habit}
    """,
)


def _compute_confusion_counts(v: Values) -> dict[str, Any]:
    missed = v.events - v.caught
    non_events = v.n - v.events
    false_alarms = v.flagged - v.caught
    return {
        "missed": missed,
        "others": non_events,
        "false_alarms": false_alarms,
        "true_neg": non_events - false_alarms,
        "total": v.miss * missed + false_alarms,
        "flag_none": v.miss * v.events,
    }


def _create_policy_options(policy: str, cost_name: str) -> list[Option]:
    """Return `policy` as two options: correct if the value `cost_name` is lowest, else wrong."""

    def is_cheapest(v: Values) -> bool:
        return bool(vars(v)[cost_name] == min(v.total, v.flag_none, v.others))

    wrong_feedback = "Another policy is cheaper. Work out all three costs."
    return [
        Option(policy, "Its cost is the lowest of the three.", when=is_cheapest),
        Option(
            policy,
            wrong_feedback,
            "Policies not compared by cost",
            when=lambda v: not is_cheapest(v),
        ),
    ]


RATES_AND_BILL = Exercise(
    id="rates-and-bill",
    lesson=10,
    section="The rule on real patients",
    title="Two rates and a cost",
    question="""
        Of {n} welds, {events} are cracked. A rule flags {flagged} welds for an X-ray, and {caught}
        of those are cracked. A false alarm costs 1, and a miss costs {miss}.
    """,
    default={"n": 800, "events": 32, "flagged": 170, "caught": 21, "miss": 60},
    draw=lambda draw: {
        "n": draw.integer(600, 1200, step=50),
        "events": (events := draw.integer(24, 45)),
        "flagged": draw.integer(110, 240),
        "caught": events - draw.integer(7, 13),
        "miss": draw.choice([3, 5, 15, 30, 60, 100]),
    },
    work=_compute_confusion_counts,
    parts=[
        Number(
            "specificity",
            "the rule's specificity",
            key=lambda v: v.true_neg / v.others,
            mistakes=[
                Mistake(
                    "False-alarm rate instead of specificity",
                    lambda v: v.false_alarms / v.others,
                    "That is the share of sound welds that were flagged, not left alone.",
                ),
                Mistake(
                    "Divided by all rows",
                    lambda v: v.true_neg / v.n,
                    "Specificity is a share of the sound welds, so leave the cracked ones out.",
                ),
                Mistake(
                    "Divided by the unflagged",
                    lambda v: v.true_neg / (v.n - v.flagged),
                    "Specificity is a share of the sound welds, not of the unflagged ones.",
                ),
                Mistake(
                    "Every flag taken as a false alarm",
                    lambda v: 1 - v.flagged / v.others,
                    "{caught} of the flags were right, so they are not false alarms.",
                ),
                Mistake(
                    "Sensitivity instead of specificity",
                    lambda v: v.caught / v.events,
                    "That is a share of the cracked welds. Specificity is about the sound ones.",
                    if_distinct=True,
                ),
                Mistake(
                    "Share not flagged",
                    lambda v: 1 - v.flagged / v.n,
                    "That is the unflagged share of all the welds. Count only the sound ones.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "ppv",
            "its positive predictive value",
            key=lambda v: v.caught / v.flagged,
            mistakes=[
                Mistake(
                    "Sensitivity instead of PPV",
                    lambda v: v.caught / v.events,
                    "That is a share of the cracked welds. PPV is a share of the flagged ones.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.caught / v.false_alarms,
                    "Divide by all the flags, the right ones included.",
                ),
                Mistake(
                    "Divided by all rows",
                    lambda v: v.caught / v.n,
                    "PPV is a share of the flagged welds, not of all the welds.",
                    if_distinct=True,
                ),
                Mistake(
                    "Share of flags that are wrong",
                    lambda v: v.false_alarms / v.flagged,
                    "That is the share of flags that are false alarms. Count the right ones.",
                    if_distinct=True,
                ),
                Mistake(
                    "Misses counted as flags",
                    lambda v: v.caught / (v.flagged + v.missed),
                    "The missed cracks were not flagged, so leave them out.",
                    if_distinct=True,
                ),
                Mistake(
                    "Right flags counted twice",
                    lambda v: v.caught / (v.flagged + v.caught),
                    "The {flagged} flags already include the {caught} cracked welds.",
                    if_distinct=True,
                ),
            ],
        ),
        Count(
            "cost",
            "its total cost",
            key=lambda v: v.total,
            bounds=lambda v: (0, v.flag_none + v.others),
            mistakes=[
                Mistake(
                    "Costs swapped",
                    lambda v: v.missed + v.miss * v.false_alarms,
                    "It is the misses that cost {miss} each.",
                ),
                Mistake(
                    "Every flag taken as a false alarm",
                    lambda v: v.total + v.caught,
                    "{caught} of the flags were right, and a right decision costs nothing.",
                ),
                Mistake(
                    "False alarms left out",
                    lambda v: v.miss * v.missed,
                    "That is the cost of the misses. Each false alarm costs 1 as well.",
                    if_distinct=True,
                ),
                Mistake(
                    "Caught events counted as misses",
                    lambda v: v.miss * v.caught + v.false_alarms,
                    "The misses are the cracked welds that were not flagged.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "cheapest",
            "which policy costs least on these welds?",
            [
                *_create_policy_options("Following the rule.", "total"),
                *_create_policy_options("Flagging every weld.", "others"),
                *_create_policy_options("Flagging no weld.", "flag_none"),
                Option(
                    "The AUC decides it.",
                    "The counts and the costs settle each policy's total.",
                    "Policies not compared by cost",
                ),
            ],
            follows=lambda v, cost: min(
                (cost, "the rule."), (v.others, "every weld"), (v.flag_none, "no weld")
            )[1],
        ),
    ],
    hints=[
        "Fill in the two-by-two table first: caught, missed, false alarms, and the rest.",
        "Flagging everything makes every sound weld a false alarm. Flagging nothing misses all.",
    ],
    solution="""
        There are {missed} misses and {false_alarms} false alarms, and {true_neg} of the {others}
        sound welds are left alone. The rule costs {miss} × {missed} + {false_alarms} = {total},
        against {others} for flagging every weld and {flag_none} for flagging none.
    """,
    code="""
        false_alarms, missed = {flagged} - {caught}, {events} - {caught}
        specificity = 1 - false_alarms / ({n} - {events})
        ppv = {caught} / {flagged}
        cost = {miss} * missed + false_alarms
    """,
)


def _compute_total_cost(y: Any, flagged: Any, miss: Any, false_alarm: Any = 1) -> Any:
    return np.sum(np.where(y == 1, miss * ~flagged, false_alarm * flagged))


def _create_total_cost_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [1, 0, 0, 1, 0], [0.4, 0.3, 0.02, 0.05, 0.15], 9, 1),
        Case("a rare outcome", draw.outcomes(80, 6), draw.decimals(80, 0.001, 0.2, 3), 200, 15),
        Case("a risk equal to the threshold", [1, 0, 0], [0.25, 0.1, 0.3], 3, 1),
        Case("rows with no events", [0, 0, 0], [0.01, 0.22, 0.6], 8, 2),
        Case("a false alarm that costs more than a miss", [1, 0, 1], [0.6, 0.7, 0.9], 1, 4),
    ]


def _create_added_total_cost_cases(draw: Draw) -> list[Case]:
    y, p = draw.outcomes(12, draw.integer(2, 8)), draw.decimals(12, 0.01, 0.9)
    return [
        Case("a non-event whose risk equals the threshold", [0, 1, 0], [0.5, 0.7, 0.2], 2, 2),
        Case("costs that are not whole numbers", [1, 0, 0], [0.1, 0.4, 0.05], 2.5, 0.75),
        Case("risks close to the threshold", [1, 0, 1], [0.33333, 0.33334, 0.33334], 2, 1),
        Case("very small costs", [1, 0, 0], [0.27, 0.4, 0.24], 0.00009, 0.00003),
        Case("a cost of one third", [1, 0, 1], [0.1, 0.6, 0.2], 1 / 3, 1 / 7),
        Case("a very costly miss", [1, 0, 0], [0.0004, 0.0003, 0.0001], 5000, 1),
        Case("a threshold that nobody reaches", [1, 0, 1], [0.1, 0.05, 0.15], 4, 1),
        Case("rows with no errors", [0, 1, 0], [0.05, 0.6, 0.1], 4, 1),
        Case("twelve rows", y, p, draw.integer(1, 9), draw.choice([0.73, 1.37, 4.19])),
    ]


WRITE_TOTAL_COST = Exercise(
    id="write-total-cost",
    lesson=10,
    section="One patient, two choices",
    title="Decide, and add up the cost",
    question="As everywhere in the course, a risk at the threshold is flagged.",
    parts=[
        Function(
            "total_cost",
            "the total cost of the errors made by flagging the risks `p` from the cost threshold "
            "up. The last two arguments are the costs of one miss and of one false alarm.",
            parameters="y, p, miss, false_alarm",
            key=lambda y, p, miss, false_alarm: _compute_total_cost(
                y, p >= rl.cost_threshold(miss, false_alarm), miss, false_alarm
            ),
            libraries=["numpy"],
            cases=_create_total_cost_cases,
            added_cases=_create_added_total_cost_cases,
            equivalent=dict.fromkeys(
                [
                    "return miss * np.sum((y >= 1) & ~flagged) "
                    "+ false_alarm * np.sum((y == 0) & flagged)",
                    "return miss * np.sum((y == 1) & ~flagged) "
                    "+ false_alarm * np.sum((y <= 0) & flagged)",
                ],
                "Outcomes are 0 or 1.",
            ),
            mistakes=[
                Mistake(
                    "Tie not flagged",
                    lambda y, p, miss, false_alarm: _compute_total_cost(
                        y, p > false_alarm / (false_alarm + miss), miss, false_alarm
                    ),
                    "A risk equal to the threshold is flagged: use `>=`.",
                ),
                Mistake(
                    "Odds instead of a threshold",
                    lambda y, p, miss, false_alarm: _compute_total_cost(
                        y, p >= false_alarm / miss, miss, false_alarm
                    ),
                    "The ratio of the costs gives the odds at the threshold, not the risk.",
                ),
                Mistake(
                    "Costs swapped",
                    lambda y, p, miss, false_alarm: _compute_total_cost(
                        y, p >= miss / (false_alarm + miss), miss, false_alarm
                    ),
                    "The more a miss costs, the lower the threshold should be.",
                ),
                Mistake(
                    "Threshold left at 0.5",
                    lambda y, p, miss, false_alarm: _compute_total_cost(
                        y, p >= 0.5, miss, false_alarm
                    ),
                    "A threshold of 0.5 suits equal costs only.",
                ),
                Mistake(
                    "Mean instead of total",
                    lambda y, p, miss, false_alarm: (
                        _compute_total_cost(
                            y, p >= false_alarm / (false_alarm + miss), miss, false_alarm
                        )
                        / len(y)
                    ),
                    "That is the cost for each row. Give the total.",
                ),
                Mistake(
                    "Cost of a false alarm left at 1",
                    lambda y, p, miss, false_alarm: _compute_total_cost(
                        y, p >= false_alarm / (false_alarm + miss), miss
                    ),
                    "Multiply the false alarms by their cost, which is not always 1.",
                ),
                Mistake(
                    "Expected cost instead of actual cost",
                    lambda y, p, miss, false_alarm: np.sum(
                        np.minimum(p * miss, (1 - p) * false_alarm)
                    ),
                    "That is the cost that the risks predict. Use `y` to count the real errors.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Work out the threshold from the two costs, then a True/False array of flags.",
        "The misses are `(y == 1) & ~flagged`. Multiply each kind of error by its cost.",
    ],
    solution="The risks decide who is flagged, and the outcomes decide what each decision costs.",
    code="""
        def total_cost(y, p, miss, false_alarm):
            flagged = p >= false_alarm / (false_alarm + miss)
            return miss * np.sum((y == 1) & ~flagged) + false_alarm * np.sum((y == 0) & flagged)
    """,
)


def _create_payment_cases(draw: Draw) -> list[Case]:
    amounts = [draw.integer(20, 2000) for _ in range(30)]
    return [
        Case("the example", [0.02, 0.02, 0.3], [1000, 50, 8], 5),
        Case("small payments with high risks", [0.6, 0.4, 0.9], [5, 5, 2], 5),
        Case("a day's payments", draw.decimals(30, 0.001, 0.05, 3), amounts, 6.37),
        Case("a payment whose two choices tie", [0.25, 0.2], [12, 12], 4),
    ]


def _create_added_payment_cases(draw: Draw) -> list[Case]:
    p, amounts = draw.decimals(8, 0.05, 0.95), draw.decimals(8, 0.5, 12)
    return [
        Case("amounts that are not whole numbers", [0.4, 0.4], [1.75, 1.25], 1),
        Case("payments whose two choices almost tie", [0.33333, 0.33334], [2, 2], 1),
        Case("a likely fraud that is too small to block", [0.8], [1], 10),
        Case("very large payments with tiny risks", [0.00004, 0.00001], [200000, 200000], 5),
        Case("payments about as large as the nuisance", p, amounts, draw.choice([1.37, 4.19])),
    ]


WRITE_COST_PER_CASE = Exercise(
    id="write-cost-per-case",
    lesson=10,
    section="One patient, two choices",
    title="When each miss has its own cost",
    question="""
        A bank has a calibrated risk of fraud, `p`, for each payment. Letting a fraud through costs
        that payment's `amount`. Blocking an honest payment costs a fixed `nuisance`. Right
        decisions cost nothing. Go back to the lesson's derivation, and block when the choices tie.
    """,
    parts=[
        Function(
            "to_block",
            "True or False for each payment: whether blocking it has the lower expected cost, or "
            "ties.",
            parameters="p, amount, nuisance",
            key=lambda p, amount, nuisance: p * amount >= (1 - p) * nuisance,
            cases=_create_payment_cases,
            added_cases=_create_added_payment_cases,
            mistakes=[
                Mistake(
                    "One threshold for all cases",
                    lambda p, amount, nuisance: p >= nuisance / (nuisance + amount.mean()),
                    "The mean amount hides the real costs. Each payment has its own threshold.",
                ),
                Mistake(
                    "Odds instead of a threshold",
                    lambda p, amount, nuisance: p * amount >= nuisance,
                    "Blocking is a nuisance only if the payment is honest, which has chance 1 − p.",
                ),
                Mistake(
                    "Tie not flagged",
                    lambda p, amount, nuisance: p * amount > (1 - p) * nuisance,
                    "Block when the two expected costs are equal, too.",
                ),
                Mistake(
                    "Costs swapped",
                    lambda p, amount, nuisance: p >= amount / (nuisance + amount),
                    "The larger the payment, the lower the risk at which to block it.",
                ),
            ],
        )
    ],
    hints=[
        "For one payment, what is the expected cost of letting it through? And of blocking it?",
        "Compare the two with `>=`. NumPy does so for all the payments at once.",
    ],
    solution="""
        The derivation was about one case at a time, so each can have its own costs. A large payment
        is blocked at a risk at which a small one is let through. That takes real risks: a ranking
        of the payments would not do.
    """,
    code="""
        def to_block(p, amount, nuisance):
            return p * amount >= (1 - p) * nuisance
    """,
)


def _compute_ratio_and_threshold(v: Values) -> dict[str, Any]:
    r = (v.n - v.events) / v.events
    return {"r": r, "others": v.n - v.events, "t": rl.cost_threshold(v.miss)}


COSTS_HIDDEN_IN_WEIGHTS = Exercise(
    id="costs-hidden-in-weights",
    lesson=10,
    section="The trap: a cost threshold on distorted risks",
    title="The costs hidden in the weights",
    question="""
        A model of sepsis was fitted with inverse-frequency weights to {n} patients, of whom
        {events} had it. Assume that the weights multiplied its odds by exactly r. For the hospital,
        a miss costs as much as {miss} false alarms.
    """,
    default={"n": 1500, "events": 60, "miss": 7},
    draw=lambda draw: {
        "n": draw.integer(1000, 2400, step=100),
        "events": draw.integer(40, 90),
        "miss": draw.choice([4, 5, 6, 7, 8, 12, 40, 50, 60]),
    },
    work=_compute_ratio_and_threshold,
    require=lambda v: abs(v.miss - v.r) > 2,
    parts=[
        Number(
            "acts_as",
            "the cost of a miss, in false alarms, that the hospital really acts on if it "
            "applies its cost threshold to the weighted risks",
            key=lambda v: v.miss * v.r,
            bounds=(0, inf),
            decimals=1,
            mistakes=[
                Mistake(
                    "Weights ignored",
                    lambda v: v.miss,
                    "That would hold for calibrated risks. Here the odds were multiplied.",
                ),
                Mistake(
                    "Threshold left at 0.5",
                    lambda v: v.r,
                    "That is the cost implied by the weights with a threshold of 0.5.",
                ),
                Mistake(
                    "Added instead of multiplied",
                    lambda v: v.miss + v.r,
                    "The weights and the threshold each scale the odds. Multiply the two.",
                ),
                Mistake(
                    "All rows instead of non-events",
                    lambda v: v.miss * v.n / v.events,
                    "The weight is the non-events divided by the events, not all the rows.",
                ),
                Mistake(
                    "One over the threshold",
                    lambda v: v.miss * v.r + 1,
                    "A real threshold t implies a cost of (1 − t) / t, not 1 / t.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "moved",
            "the threshold on the *weighted* risks that makes the decisions the hospital wants",
            key=lambda v: v.r / (v.r + v.miss),
            bounds=(0, 1),
            follows=lambda v, acts_as: acts_as / (acts_as + v.miss**2),
            mistakes=[
                Mistake(
                    "Weights ignored",
                    lambda v: v.t,
                    "That is the threshold for true risks. What weighted risk does it become?",
                ),
                Mistake(
                    "Shifted the wrong way",
                    lambda v: rl.prior_correct(v.t, v.r),
                    "The weights raised the risks, so the threshold has to rise with them.",
                ),
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: v.t * v.r,
                    "The weights multiply the odds, not the risk.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.r / v.miss,
                    "Those are the weighted odds at the threshold. Turn them into a risk.",
                    if_distinct=True,
                ),
                Mistake(
                    "All rows instead of non-events",
                    lambda v: (v.r + 1) / (v.r + 1 + v.miss),
                    "The weight is the non-events divided by the events, not all the rows.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "at_half",
            "suppose that it flags weighted risks from 0.5 up instead. Compared with the rule that "
            "its costs call for, what should it expect?",
            [
                Option(
                    "More false alarms, and fewer misses.",
                    "This implies that a miss costs r, which is more than {miss}.",
                    when=lambda v: v.r > v.miss,
                ),
                Option(
                    "More false alarms, and fewer misses.",
                    "The weights with 0.5 imply that a miss costs r. Is that more than {miss}?",
                    "Implied cost misjudged",
                    when=lambda v: v.r < v.miss,
                ),
                Option(
                    "Fewer false alarms, and more misses.",
                    "This implies that a miss costs r, which is less than {miss}.",
                    when=lambda v: v.r < v.miss,
                ),
                Option(
                    "Fewer false alarms, and more misses.",
                    "The weights with 0.5 imply that a miss costs r. Is that less than {miss}?",
                    "Implied cost misjudged",
                    when=lambda v: v.r > v.miss,
                ),
                Option(
                    "Fewer false alarms and fewer misses.",
                    "The patients stay in the same order, so one error is traded for the other.",
                    "Weighting taken as a better model",
                ),
                Option(
                    "The same counts of these two errors.",
                    "The weights come from the prevalence, and know nothing of the costs.",
                    "Weights taken for costs",
                ),
            ],
            follows=lambda v, moved: "More false" if moved > 0.5 else "more misses",
        ),
    ],
    hints=[
        "Work in odds. The hospital wants to flag from true odds of 1 to {miss}.",
        "Weighted odds are r times the true odds. Which true odds reach 1 to {miss} once weighted?",
        "For the second part, multiply the wanted odds by r, and turn them into a risk.",
    ],
    solution="""
        Here r = {others} / {events} = {r:.4f}. Weighted odds reach 1 / {miss} when the true odds
        are only 1 / ({miss} × r), so a miss is taken to cost {miss} × r. True odds of 1 / {miss}
        become weighted odds of r / {miss}, a weighted risk of r / (r + {miss}).
    """,
    code="""
        r = ({n} - {events}) / {events}
        acts_as = {miss} * r
        moved = r / (r + {miss})
    """,
)


@cache
def _get_study_arrays() -> list[Any]:
    """Return the outcomes, the unweighted and weighted risks, and the r of each row's fold."""
    study = rl.heart_failure_study(["GLM", "GLM, ifw"], n_jobs=1)
    unweighted, weighted = (rows for _, rows in study.groupby("model"))
    y, folds = unweighted["observed"], unweighted["fold"]
    counts = rl.fold_counts(y, folds)
    r = folds.map(counts["train_size"] / counts["train_events"] - 1)
    return [column.to_numpy() for column in (y, unweighted["prob"], weighted["prob"], r)]


def _compute_ward_costs(v: Values) -> dict[str, Any]:
    y, p, p_weighted, r = _get_study_arrays()
    corrected = rl.prior_correct(p_weighted, r)
    t = rl.cost_threshold(v.miss, v.false_alarm)

    def compute_cost(flagged: Any) -> int:
        return int(_compute_total_cost(y, flagged, v.miss, v.false_alarm))

    return {
        "t": t,
        "plain": compute_cost(p >= t),
        "y": y,
        "risks": {"plain": p, "weighted": p_weighted, "corrected": corrected},
        "plain_half": compute_cost(p >= 0.5),
        "plain_odds": compute_cost(p >= v.false_alarm / v.miss),
        "uncorrected": compute_cost(p_weighted >= t),
        "weighted_half": compute_cost(p_weighted >= 0.5),
        "corrected": compute_cost(corrected >= t),
        "divided": compute_cost(p_weighted / r >= t),
        "one_ratio": compute_cost(rl.prior_correct(p_weighted, 1 / y.mean() - 1) >= t),
        "flag_all": compute_cost(p >= 0),
        "flag_none": compute_cost(p > 1),
    }


_ODDS_MESSAGE = "{false_alarm} / {miss} gives the odds at the threshold, not the risk."


def _create_odds_threshold_mistake(model_name: str) -> Mistake:
    def compute_cost(v: Values) -> Any:
        return _compute_total_cost(
            v.y, v.risks[model_name] >= v.false_alarm / v.miss, v.miss, v.false_alarm
        )

    return Mistake("Odds instead of a threshold", compute_cost, _ODDS_MESSAGE, if_distinct=True)


def _create_cost_mistakes(model_name: str) -> list[Mistake]:
    """Return the mistakes of a wrong cost or threshold, applied to `v.risks[model_name]`."""
    return [
        Mistake(
            "Cost of a false alarm left at 1",
            lambda v: _compute_total_cost(v.y, v.risks[model_name] >= v.t, v.miss),
            "On this ward each false alarm costs {false_alarm}, not 1.",
            if_distinct=True,
        ),
        Mistake(
            "The lesson's costs",
            lambda v: _compute_total_cost(v.y, v.risks[model_name] >= v.t, 9),
            "That uses the lesson's costs, 9 and 1. Here they are {miss} and {false_alarm}.",
            if_distinct=True,
        ),
        Mistake(
            "The lesson's threshold",
            lambda v: _compute_total_cost(v.y, v.risks[model_name] >= 0.1, v.miss, v.false_alarm),
            "That is the cost at the lesson's threshold, 0.1. Use this ward's threshold.",
            if_distinct=True,
        ),
    ]


PRICE_THE_WARD = Exercise(
    id="price-the-ward",
    lesson=10,
    section="The trap: a cost threshold on distorted risks",
    kind="analysis",
    title="Another ward, other costs",
    question="""
        On another ward, a miss costs {miss} and a false alarm {false_alarm}. The cell below gives
        two tables of out-of-fold risks for the heart-failure patients, from logistic regressions
        without and with inverse-frequency weights. Find the total cost, over all the patients, of
        applying this ward's cost threshold to each of three sets of risks.
    """,
    default={"miss": 25, "false_alarm": 4},
    draw=lambda draw: {"miss": draw.integer(20, 40), "false_alarm": draw.integer(3, 7)},
    starter="""
        study = rl.heart_failure_study(models=["GLM", "GLM, ifw"])
        unweighted = study[study["model"] == "GLM"]
        weighted = study[study["model"] == "GLM, ifw"]
        y = unweighted["observed"]
    """,
    work=_compute_ward_costs,
    parts=[
        Count(
            "cost_unweighted",
            "with the unweighted model's risks",
            key=lambda v: v.plain,
            mistakes=[
                Mistake(
                    "Threshold left at 0.5",
                    lambda v: v.plain_half,
                    "That is the cost at 0.5. Work the threshold out from the costs.",
                ),
                Mistake(
                    "Odds instead of a threshold",
                    lambda v: v.plain_odds,
                    _ODDS_MESSAGE,
                ),
                *_create_cost_mistakes("plain"),
            ],
        ),
        Count(
            "cost_weighted",
            "with the weighted model's risks, as they are",
            key=lambda v: v.uncorrected,
            mistakes=[
                Mistake(
                    "Threshold left at 0.5",
                    lambda v: v.weighted_half,
                    "That is the cost at 0.5. Keep the cost threshold here, to see what it does.",
                ),
                Mistake(
                    "Corrected too soon",
                    lambda v: v.corrected,
                    "This part asks for the weighted risks without any correction.",
                ),
                _create_odds_threshold_mistake("weighted"),
                *_create_cost_mistakes("weighted"),
            ],
        ),
        Count(
            "cost_corrected",
            "with the weighted model's risks, prior-corrected fold by fold",
            key=lambda v: v.corrected,
            mistakes=[
                Mistake(
                    "Not corrected",
                    lambda v: v.uncorrected,
                    "That is the cost for the weighted risks as they are.",
                ),
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: v.divided,
                    "The correction divides the odds by r, not the risk.",
                ),
                Mistake(
                    "One ratio for all folds",
                    lambda v: None if v.one_ratio == v.corrected else v.one_ratio,
                    "You counted r on all the patients. Each fold's model had its own weight.",
                ),
                _create_odds_threshold_mistake("corrected"),
                *_create_cost_mistakes("corrected"),
                Mistake(
                    "Threshold left at 0.5",
                    lambda v: _compute_total_cost(
                        v.y, v.risks["corrected"] >= 0.5, v.miss, v.false_alarm
                    ),
                    "That is the cost at 0.5. Corrected risks need the cost threshold too.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "`rl.at_threshold(y, risks, t)` has the counts `missed` and `false_alarms`.",
        'For the correction, get each fold\'s r from `rl.fold_counts(y, weighted["fold"])`.',
    ],
    solution="""
        The threshold is {t:.4f}. It costs {plain} on the unweighted risks, {uncorrected} on the
        weighted ones and {corrected} once they are corrected. For scale, flagging everyone costs
        {flag_all}, and flagging nobody {flag_none}. A gap of a miss or two could easily be chance.
    """,
    code="""
        def cost(risks):
            result = rl.at_threshold(y, risks, rl.cost_threshold({miss}, {false_alarm}))
            return {miss} * result["missed"] + {false_alarm} * result["false_alarms"]

        counts = rl.fold_counts(y, weighted["fold"])
        r = (counts["train_size"] - counts["train_events"]) / counts["train_events"]
        cost_unweighted = cost(unweighted["prob"])
        cost_weighted = cost(weighted["prob"])
        cost_corrected = cost(rl.prior_correct(weighted["prob"], weighted["fold"].map(r)))
    """,
)

EXERCISES = [
    RATES_AND_BILL,
    THRESHOLD_FROM_COSTS,
    WRITE_TOTAL_COST,
    WRITE_COST_PER_CASE,
    COSTS_HIDDEN_IN_WEIGHTS,
    PRICE_THE_WARD,
]
