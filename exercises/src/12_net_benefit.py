"""Exercises for lesson 12: is the model worth using?"""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

import rarelearn as rl
from rarelearn.practice.bank import (
    Case,
    Choice,
    Draw,
    Exercise,
    Function,
    Mistake,
    Number,
    Option,
    Values,
)

from ._wine_data import DISTINCT_WINES_CODE, load_distinct_wines


def _compute_rank_precisions(v: Values) -> dict[str, Any]:
    ranks = np.array(v.ranks)
    precisions = np.arange(1, len(ranks) + 1) / ranks
    return {
        "events": len(ranks),
        "caught": int((ranks <= v.top).sum()),
        "precisions": precisions,
        "ratios": ", ".join(f"{i}/{rank}" for i, rank in enumerate(v.ranks, start=1)),
        "prevalence": len(ranks) / v.n,
    }


PRECISION_DOWN_A_LIST = Exercise(
    id="precision-down-a-list",
    lesson=12,
    section="Precision and recall",
    title="Precision down a ranked list",
    question="""
        A model ranks {n} welds from the highest risk (rank 1) to the lowest, with no ties. The
        {events} cracked welds turn out to have the ranks {ranks}. An inspector has time for the top
        {top}.
    """,
    default={"n": 800, "ranks": [2, 9, 21, 60, 240], "top": 40},
    draw=lambda draw: {
        "n": draw.integer(500, 1500, step=50),
        "ranks": [
            draw.integer(*bounds) for bounds in [(1, 4), (5, 15), (16, 45), (46, 99), (120, 400)]
        ],
        "top": draw.integer(20, 80, step=5),
    },
    work=_compute_rank_precisions,
    parts=[
        Number(
            "precision",
            "the precision of flagging the top {top}",
            key=lambda v: v.caught / v.top,
            mistakes=[
                Mistake(
                    "Recall instead of precision",
                    lambda v: v.caught / v.events,
                    "That is the share of the cracks that are flagged. Divide by the flags.",
                ),
                Mistake(
                    "Divided by the false alarms",
                    lambda v: v.caught / (v.top - v.caught),
                    "Divide by all the flagged welds, cracked ones included.",
                ),
                Mistake(
                    "Divided by all rows",
                    lambda v: v.caught / v.n,
                    "Precision is a share of the flagged welds, not of all the welds.",
                    if_distinct=True,
                ),
                Mistake(
                    "Unflagged events counted",
                    lambda v: v.events / v.top,
                    "Count only the cracks whose rank is {top} or less.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "average_precision",
            "the average precision of the whole ranking",
            key=lambda v: v.precisions.mean(),
            mistakes=[
                Mistake(
                    "Earlier catches forgotten",
                    lambda v: np.mean(1 / np.array(v.ranks)),
                    "By the time you reach the second crack you have caught two, not one.",
                ),
                Mistake(
                    "Events left out",
                    lambda v: v.precisions[: v.caught].mean(),
                    "Average precision uses no threshold: go on to the last crack.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.precisions.sum(),
                    "That is the sum of the precisions. Divide by the number of cracks.",
                ),
            ],
        ),
    ],
    hints=[
        "Precision is the share of the flagged welds that are cracked.",
        "Go down the list. At each crack, note the cracks so far divided by the welds so far.",
    ],
    solution="""
        The top {top} hold {caught} cracks. As each crack is reached the precision is {ratios}, and
        the average precision is the mean of those. Compare it with the prevalence,
        {prevalence:.4f}.
    """,
    code="""
        ranks = np.array({ranks})
        precision = np.sum(ranks <= {top}) / {top}
        average_precision = np.mean(np.arange(1, len(ranks) + 1) / ranks)
    """,
)


def _compute_policy_benefits(v: Values) -> dict[str, Any]:
    threshold_odds = v.t / (1 - v.t)
    false_alarms = v.flagged - v.caught
    benefits = {
        "model": (v.caught - threshold_odds * false_alarms) / v.n,
        "everyone": (v.events - threshold_odds * (v.n - v.events)) / v.n,
        "nobody": 0.0,
    }
    best_policy = max(benefits, key=lambda name: benefits[name])
    margin = np.diff(sorted(benefits.values()))[-1]
    return benefits | {
        "odds": threshold_odds,
        "false_alarms": false_alarms,
        "best": best_policy,
        "margin": margin,
    }


def _create_policy_options(name: str, text: str) -> list[Option]:
    """Return `text` as two options: correct if `name` is the best policy, else wrong."""
    wrong_feedback = "Compare all three net benefits. Spraying none always scores 0."
    return [
        Option(text, "It has the highest net benefit of the three.", when=lambda v: v.best == name),
        Option(text, wrong_feedback, "Best policy misread", when=lambda v: v.best != name),
    ]


def _compute_benefit_bounds(v: Values) -> tuple[float, float]:
    """Return the net benefits of flagging only the non-events, and only the events."""
    return -v.odds * (v.n - v.events) / v.n, v.events / v.n


NET_BENEFIT_BY_HAND = Exercise(
    id="net-benefit-by-hand",
    lesson=12,
    section="Net benefit",
    title="A model and its two simple policies",
    question="""
        A grower would spray a field if its risk of blight were {t} or more. Of {n} held-out fields,
        {events} had blight. At that threshold a model flags {flagged} fields, and {caught} of those
        had blight.
    """,
    default={"n": 600, "events": 48, "t": 0.04, "flagged": 260, "caught": 31},
    draw=lambda draw: {
        "n": (n := draw.integer(400, 900, step=50)),
        "events": (events := draw.integer(25, 60)),
        "t": draw.choice([0.02, 0.04, 0.05, 0.08, 0.1, 0.15, 0.2]),
        "flagged": round(n * draw.decimal(0.2, 0.45)),
        "caught": round(events * draw.decimal(0.55, 0.85)),
    },
    work=_compute_policy_benefits,
    require=lambda v: v.margin > 0.002,
    parts=[
        Number(
            "model_benefit",
            "the model's net benefit, per field",
            key=lambda v: v.model,
            bounds=_compute_benefit_bounds,
            mistakes=[
                Mistake(
                    "Threshold instead of its odds",
                    lambda v: (v.caught - v.t * v.false_alarms) / v.n,
                    "A false alarm cancels t / (1 − t) of a catch, not t.",
                ),
                Mistake(
                    "Every flag taken as a false alarm",
                    lambda v: (v.caught - v.odds * v.flagged) / v.n,
                    "Only the flagged fields without blight are false alarms.",
                ),
                Mistake(
                    "Exchange rate upside down",
                    lambda v: (v.caught - v.false_alarms / v.odds) / v.n,
                    "At a low threshold a false alarm costs little. Your rate is above 1.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.model * v.n,
                    "Divide by all {n} fields.",
                ),
                Mistake(
                    "False alarms left out",
                    lambda v: v.caught / v.n,
                    "That counts only the fields caught. Subtract what the false alarms cancel.",
                    if_distinct=True,
                ),
                Mistake(
                    "Divided by the flags",
                    lambda v: v.model * v.n / v.flagged,
                    "Divide by all {n} fields, flagged or not.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "all_benefit",
            "the net benefit of spraying every field",
            key=lambda v: v.everyone,
            bounds=_compute_benefit_bounds,
            mistakes=[
                Mistake(
                    "False alarms left out",
                    lambda v: v.events / v.n,
                    "That is a perfect model's score. Each healthy field is a false alarm.",
                ),
                Mistake(
                    "Every flag taken as a false alarm",
                    lambda v: v.events / v.n - v.odds,
                    "Only the fields without blight are false alarms.",
                ),
                Mistake(
                    "Threshold instead of its odds",
                    lambda v: (v.events - v.t * (v.n - v.events)) / v.n,
                    "A false alarm cancels t / (1 − t) of a catch, not t.",
                    if_distinct=True,
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.everyone * v.n,
                    "Divide by all {n} fields.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "policy",
            "on these fields, what serves this grower best?",
            [
                *_create_policy_options("model", "Spraying the fields that the model flags."),
                *_create_policy_options("everyone", "Spraying every field, ignoring the model."),
                *_create_policy_options("nobody", "Spraying no field at all, flagged or not."),
                Option(
                    "Taking the threshold that scores highest.",
                    "The threshold states the grower's costs. Another one means other costs.",
                    "Threshold read off the decision curve",
                ),
            ],
            follows=lambda v, model_benefit, all_benefit: max(
                (model_benefit, "the model flags"), (all_benefit, "every field"), (0, "no field")
            )[1],
        ),
    ],
    hints=[
        "How many of the {flagged} flags are false alarms, and what does each one cancel?",
        "Net benefit is (caught − false alarms × t / (1 − t)) / n. Spraying all catches {events}.",
    ],
    solution="""
        Each false alarm cancels {t} / (1 − {t}) = {odds:.5f} of a catch. The model has {caught}
        catches and {false_alarms} false alarms. Spraying all catches {events}, and every other
        field is a false alarm. The better of these must still beat 0.
    """,
    code="""
        rate = {t} / (1 - {t})
        model_benefit = ({caught} - rate * ({flagged} - {caught})) / {n}
        all_benefit = ({events} - rate * ({n} - {events})) / {n}
    """,
)


def _compute_net_benefits(y: Any, p: Any, t: float) -> Any:
    return rl.net_benefit(y, p, t).iloc[0]


def _compute_benefit_gain(y: Any, p: Any, t: float) -> float:
    """Return the model's net benefit at `t`, minus the better of treat-all and treat-none."""
    benefits = _compute_net_benefits(y, p, t)
    return benefits["model"] - max(benefits["treat_all"], 0)


def _compute_gain_with_threshold_as_odds(y: Any, p: Any, t: float) -> float:
    utilities = np.where(y == 1, 1, -t)
    return np.mean(utilities * (p >= t)) - max(utilities.mean(), 0)


def _create_benefit_gain_cases(draw: Draw) -> list[Case]:
    y = draw.outcomes(60, 6)
    p = draw.decimals(60, 0.01, 0.4)
    return [
        Case("the example", [1, 0, 0, 0, 0], [0.6, 0.3, 0.05, 0.05, 0.02], 0.1),
        Case("a threshold above the prevalence", [1, 0, 0, 0, 0], [0.6, 0.5, 0.2, 0.1, 0.1], 0.4),
        Case("a rare outcome and a low threshold", y, p, 0.055),
        Case("a rare outcome and a high threshold", y, p, 0.255),
        Case("a risk equal to the threshold", [1, 0, 0, 0], [0.2, 0.3, 0.1, 0.1], 0.2),
        Case("a threshold that nobody reaches", y, p, 0.5),
        Case("rows with no events", [0, 0, 0], [0.3, 0.05, 0.02], 0.1),
    ]


def _create_added_benefit_gain_cases(draw: Draw) -> list[Case]:
    y = draw.outcomes(draw.integer(9, 15), draw.integer(2, 8))
    p = draw.decimals(len(y), 0.01, 0.99)
    return [
        Case("a non-event whose risk equals the threshold", [1, 0, 0], [0.6, 0.25, 0.1], 0.25),
        Case("a threshold of two thirds", [1, 1, 0, 0, 0], [0.9, 0.8, 0.7, 0.4, 0.3], 2 / 3),
        Case("a threshold above 0.5", [1, 1, 0, 1, 0], [0.9, 0.8, 0.85, 0.4, 0.3], 0.75),
        Case("a low threshold that nobody reaches", [1, 0, 0], [0.05, 0.02, 0.01], 0.1),
        Case("a threshold that everybody reaches", [0, 1, 0, 0], [0.5, 0.7, 0.6, 0.9], 0.4),
        Case("risks close to the threshold", [1, 0, 0], [0.02001, 0.01999, 0.3], 0.02),
        Case("a common outcome", y, p, draw.integer(105, 895, step=10) / 1000),
    ]


WRITE_NET_BENEFIT_LEAD = Exercise(
    id="write-net-benefit-lead",
    lesson=12,
    section="Net benefit",
    title="Write the model's advantage",
    question="A net benefit means little by itself. Compare it with the two simple policies.",
    parts=[
        Function(
            "lead",
            "the net benefit of the risks `p` for the 0/1 outcomes `y` at threshold `t`, minus "
            "that of the better of treat all and treat none. It may be negative.",
            parameters="y, p, t",
            key=_compute_benefit_gain,
            libraries=["numpy"],
            cases=_create_benefit_gain_cases,
            added_cases=_create_added_benefit_gain_cases,
            draws=8,
            equivalent={"worth = np.where(y >= 1, 1, -t / (1 - t))": "Outcomes are 0 or 1."},
            mistakes=[
                Mistake(
                    "Treat all forgotten",
                    lambda y, p, t: _compute_net_benefits(y, p, t)["model"],
                    "Below the prevalence, treating all is the policy to beat.",
                ),
                Mistake(
                    "Treat none forgotten",
                    lambda y, p, t: _compute_net_benefits(y, p, t) @ np.array([1, -1, 0]),
                    "When treating all scores below 0, treating none is the better policy.",
                ),
                Mistake(
                    "Tie at the threshold not flagged",
                    lambda y, p, t: _compute_benefit_gain(y, np.where(p == t, 0, p), t),
                    "A case is flagged when its risk is at least the threshold: use `>=`.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda y, p, t: len(y) * _compute_benefit_gain(y, p, t),
                    "Net benefit is per row.",
                ),
                Mistake(
                    "Threshold instead of its odds",
                    _compute_gain_with_threshold_as_odds,
                    "A false alarm cancels t / (1 − t) of a catch, not t.",
                ),
                Mistake(
                    "Negative lead raised to 0",
                    lambda y, p, t: max(_compute_benefit_gain(y, p, t), 0),
                    "A model can do worse than a simple policy. Its lead is then below 0.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Treat all is the same sum as for the model, with every row flagged.",
        "Treat none scores 0, so the better policy's net benefit is `max(treat_all, 0)`.",
    ],
    solution="""
        A flagged event is worth 1, and a flagged non-event −t / (1 − t). Treating all is the better
        policy when the threshold is below the prevalence, and treating none when it is above.
    """,
    code="""
        def lead(y, p, t):
            worth = np.where(y == 1, 1, -t / (1 - t))
            return np.mean(worth * (p >= t)) - max(worth.mean(), 0)
    """,
)


def _compute_odds(p: float) -> float:
    return p / (1 - p)


MOVE_TO_A_NEW_PREVALENCE = Exercise(
    id="move-to-a-new-prevalence",
    lesson=12,
    section="Moving to another prevalence",
    title="A model in a new market",
    question="""
        A fraud model is calibrated for insurance claims with a prevalence of {old}. It is moved to
        a market where the prevalence is {new}. Frauds look just as they did, and so do honest
        claims; only their mix differs. (This uses the lesson's optional part.)
    """,
    default={"old": 0.12, "new": 0.02, "p": 0.4, "precision": 0.35},
    draw=lambda draw: {
        "old": draw.decimal(0.08, 0.2),
        "new": draw.decimal(0.01, 0.04, 3),
        "p": draw.decimal(0.3, 0.7),
        "precision": draw.decimal(0.25, 0.5),
    },
    work=lambda v: {"ratio": _compute_odds(v.old) / _compute_odds(v.new)},
    require=lambda v: abs(v.p - v.precision) > 0.02,
    parts=[
        Number(
            "moved_risk",
            "the real risk, in the new market, of a claim to which the model gives {p}",
            key=lambda v: rl.prior_correct(v.p, v.ratio),
            mistakes=[
                Mistake(
                    "Probability scaled instead of odds",
                    lambda v: v.p * v.new / v.old,
                    "It is the odds that all change by one factor, not the risks.",
                ),
                Mistake(
                    "Ratio of prevalences instead of odds",
                    lambda v: rl.prior_correct(v.p, v.old / v.new),
                    "The factor is the ratio of the two overall *odds*.",
                ),
                Mistake(
                    "Direction reversed",
                    lambda v: rl.prior_correct(v.p, 1 / v.ratio),
                    "Fraud is rarer in the new market, so the risk must fall.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: _compute_odds(v.p) / v.ratio,
                    "Those are the claim's new odds. Turn them back into a risk.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "moved_precision",
            "the precision, in the new market, of an unchanged rule whose precision was "
            "{precision} in the old one",
            key=lambda v: rl.prior_correct(v.precision, v.ratio),
            mistakes=[
                Mistake(
                    "Precision taken as fixed",
                    lambda v: v.precision,
                    "Sensitivity and specificity stay as they were. Precision does not.",
                ),
                Mistake(
                    "Probability scaled instead of odds",
                    lambda v: v.precision * v.new / v.old,
                    "The number of flags changes too. Work with catches per false alarm.",
                ),
                Mistake(
                    "Ratio of prevalences instead of odds",
                    lambda v: rl.prior_correct(v.precision, v.old / v.new),
                    "The factor is the ratio of the two overall *odds*.",
                    if_distinct=True,
                ),
                Mistake(
                    "Direction reversed",
                    lambda v: rl.prior_correct(v.precision, 1 / v.ratio),
                    "Fraud is rarer in the new market, so the precision must fall.",
                    if_distinct=True,
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: _compute_odds(v.precision) / v.ratio,
                    "Those are the catches for each false alarm. Turn these odds into a share.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "otherwise",
            "suppose instead that fraud is rarer there only because claims are smaller, and that "
            "the model already gets the effect of size right. The costs are as before. What should "
            "you do?",
            [
                Option(
                    "Leave the risks as given, and leave the threshold.",
                    "The model sees the smaller claims and lowers their risks by itself. Still, "
                    "check it on new outcomes.",
                ),
                Option(
                    "Lower the risks as above, and leave the threshold.",
                    "The model has already lowered these risks. You would lower them twice.",
                    "Case mix corrected twice",
                ),
                Option(
                    "Leave the risks as given, and lower the threshold.",
                    "The threshold follows from the costs, and those have not changed.",
                    "Threshold tied to the prevalence",
                ),
                Option(
                    "Lower the risks as above, and lower the threshold.",
                    "Neither is needed. The risks are already right, and the costs are the same.",
                    "Case mix corrected twice",
                ),
            ],
        ),
    ],
    hints=[
        "Turn both prevalences into odds. By what factor do the overall odds fall?",
        "Precision is a risk too: that of a claim about which you know only that it was flagged.",
    ],
    solution="""
        The overall odds are divided by {ratio:.4f}, and so are the odds of any group picked by its
        predictors: the claims given {p}, and equally the claims that the rule flags.
    """,
    code="""
        ratio = ({old} / (1 - {old})) / ({new} / (1 - {new}))
        moved_risk = rl.prior_correct({p}, ratio)
        moved_precision = rl.prior_correct({precision}, ratio)
    """,
)

_DECISION_CURVE_OPTIONS = [
    Option(
        "A doctor who accepts 19 false alarms for a catch does best with the model.",
        "Accepting 19 false alarms means a threshold of 5%, where the model beats both policies.",
    ),
    Option(
        "A doctor who accepts 2 false alarms for a catch does best to treat nobody.",
        "Accepting 2 false alarms means a threshold of 1/3. The model and treat all are both below "
        "0 there.",
    ),
    Option(
        "A doctor who accepts 99 false alarms for a catch does best with the model.",
        "That is a threshold of 1%. Which line is on top there?",
        "Treat all forgotten",
    ),
    Option(
        "A doctor who wants the highest benefit does best with a threshold of 1%.",
        "A threshold states what errors cost. Compare lines, not points on one line.",
        "Threshold read off the decision curve",
    ),
    Option(
        "A doctor who acts from 5% does harm, since most of the flags are wrong.",
        "At 5%, flags are worth acting on if more than 5% of them are right.",
        "Low precision taken as useless",
    ),
]
_EXTRA_DECISION_CURVE_OPTIONS = [
    Option(
        "A doctor who accepts 99 false alarms for a catch does best to treat everybody.",
        "Accepting 99 false alarms means a threshold of 1%, where treat all is the highest line.",
    ),
    Option(
        "At a threshold of 8%, treating everybody does more harm than good.",
        "Treat all has a net benefit below 0 at any threshold above the prevalence.",
    ),
    Option(
        "At a threshold of 5%, most flags are wrong, yet the model does good.",
        "Flags are worth acting on whenever the share that is right exceeds the threshold.",
    ),
    Option(
        "At a threshold of 4%, treating everybody does more harm than good.",
        "Treat all stays above 0 until the threshold reaches the prevalence.",
        "Treat all misread",
    ),
    Option(
        "A doctor who accepts 2 false alarms for a catch does best to follow the model.",
        "That is a threshold of 1/3. Is the model above treat none there?",
        "Treat none forgotten",
    ),
]

WHAT_A_DECISION_CURVE_SAYS = Exercise(
    id="what-a-decision-curve-says",
    lesson=12,
    section="The decision curve",
    title="What a decision curve says",
    question="""
        A sepsis model is tested on held-out patients, 6% of whom are events. Its decision curve is
        highest at a threshold of 1%, where it lies just under treat all. It is above both policies
        from 3% to 20%, and below 0 from 25% up. At a threshold of 5% its precision is 14%.
    """,
    parts=[
        Choice(
            "holds",
            "on these patients, which statements hold?",
            _DECISION_CURVE_OPTIONS,
            many=True,
        )
    ],
    hints=[
        "Accepting k false alarms for one catch means a threshold of 1 / (k + 1).",
        "At each statement's threshold, which is highest: the model, treat all, or 0?",
    ],
    solution="""
        Find each statement's threshold, and see which line is highest there. Treat all is below
        0 at any threshold above the prevalence.
    """,
)

READ_A_DECISION_CURVE = replace(
    WHAT_A_DECISION_CURVE_SAYS,
    id="read-a-decision-curve",
    replaces=WHAT_A_DECISION_CURVE_SAYS.id,
    parts=[
        Choice(
            "holds",
            "on these patients, which statements hold?",
            _DECISION_CURVE_OPTIONS + _EXTRA_DECISION_CURVE_OPTIONS,
            many=True,
            offer=5,
        )
    ],
)


@cache
def _load_wine_arrays() -> list[Any]:
    return [np.asarray(table) for table in load_distinct_wines()]


def _tune_wine_threshold(v: Values) -> dict[str, Any]:
    """Fit on part 1, tune the threshold on part 2, and return net benefits on parts 2 and 3."""
    from rarelearn.models.solver.path import fit_elastic_net

    X, y = _load_wine_arrays()
    part = rl.assign_folds(y, 3, seed=v.seed)
    X_train, is_event = X[part == 1], y[part == 1] == 1
    ridge = fit_elastic_net(X_train, is_event, np.ones(len(X_train)), penalty=0.01, l1_ratio=0)
    p = ridge.predict_risks(X)
    t = rl.cost_threshold(v.miss)
    thresholds = np.arange(1, 31) / 100
    utilities = np.where(y == 1, v.miss, -1)  # whole numbers, so that ties are exact

    def compute_benefit(part_number: int, threshold: float) -> float:
        return (
            100
            * utilities[(part == part_number) & (p >= threshold)].sum()
            / v.miss
            / np.sum(part == part_number)
        )

    tuning_benefits, test_benefits = (
        [compute_benefit(part_number, threshold) for threshold in thresholds]
        for part_number in (2, 3)
    )
    best_index = int(np.argmax(tuning_benefits))
    curves = {
        part_number: rl.net_benefit(y[part == part_number], p[part == part_number], thresholds)[
            "model"
        ]
        for part_number in (2, 3)
    }
    return {
        "t": t,
        "compute_benefit": compute_benefit,
        "threshold": thresholds[best_index],
        "has_unique_best": tuning_benefits.count(tuning_benefits[best_index]) == 1,
        "peak": curves[2].idxmax(),
        "on_tuning": tuning_benefits[best_index],
        "on_test": test_benefits[best_index],
        "at_threshold_odds": 100 * curves[3].iloc[best_index],
        "at_peak_odds": 100 * curves[3].iloc[curves[2].argmax()],
        "by_costs": compute_benefit(3, t),
        "events": y[part == 2].sum(),
    }


_FIXED_COSTS_MESSAGE = (
    "A false alarm cancels 1/{miss} of a catch, whichever threshold you flag from."
)

TUNED_THRESHOLD_ON_WINE = Exercise(
    id="tuned-threshold-on-wine",
    lesson=12,
    section="Why not tune the threshold?",
    kind="analysis",
    title="Tune a threshold, then test it",
    question="""
        The event is that a wine is rated exactly 4 out of 10. Flagged wines are tasted, and a miss
        costs as much as {miss} false alarms. The cell fits a ridge model on part 1 of the wines and
        gives every wine a risk `p`. On part 2, try flagging from each threshold 0.01, 0.02, …,
        0.30, and keep the one with the most net benefit *at these costs*. (This uses the lesson's
        optional part.)
    """,
    default={"seed": 1, "miss": 19},
    draw=lambda draw: {"seed": draw.integer(2, 999), "miss": draw.choice([9, 14, 19, 24])},
    starter=DISTINCT_WINES_CODE
    + """\
        part = rl.assign_folds(y, 3, seed={q}.given.seed)
        ridge = rl.PenalizedLogistic(l1_ratio=0, penalty=0.01).fit(X[part == 1], y[part == 1])
        p = ridge.predict_proba(X)[:, 1]
    """,
    work=_tune_wine_threshold,
    require=lambda v: v.has_unique_best,
    parts=[
        Number(
            "tuned_cut",
            "the threshold that you keep",
            key=lambda v: v.threshold,
            bounds=(0.01, 0.3),
            decimals=2,
            mistakes=[
                Mistake(
                    "Threshold read off the decision curve",
                    lambda v: v.peak,
                    "`rl.net_benefit` changes the costs with each threshold. Hold them fixed.",
                ),
                Mistake(
                    "Cost threshold instead of the tuned one",
                    lambda v: v.t,
                    "That is what the costs give. Which threshold does best on part 2?",
                ),
            ],
        ),
        Number(
            "later_benefit",
            "its net benefit per 100 wines on part 3, at the same costs",
            key=lambda v: v.on_test,
            follows=lambda v, tuned_cut: v.compute_benefit(3, tuned_cut),
            decimals=2,
            mistakes=[
                Mistake(
                    "Scored on the tuning rows",
                    lambda v: v.on_tuning,
                    "That is its score on part 2, the rows that chose it.",
                ),
                Mistake(
                    "Costs changed with the threshold",
                    lambda v: v.at_threshold_odds,
                    _FIXED_COSTS_MESSAGE,
                ),
                Mistake(
                    "Per row instead of per 100",
                    lambda v: v.on_test / 100,
                    "Multiply by 100, to count per 100 wines.",
                ),
                Mistake(
                    "Costs changed with the threshold",
                    lambda v: v.at_peak_odds,
                    _FIXED_COSTS_MESSAGE,
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "At these costs a flagged event is worth 1, and a flagged non-event −1/{miss}.",
        "Write `benefit(rows, cut)` with that fixed rate. Maximize it on part 2, then call it once "
        "on part 3.",
    ],
    solution="""
        On part 2, with its {events} events, the tuned threshold scored {on_tuning:.2f} per 100. On
        part 3, the threshold from the costs, {t:.3f}, scores {by_costs:.2f}. One split cannot
        settle which is better; try other variants, and watch the tuned threshold move.
    """,
    code="""
        worth = np.where(y == 1, 1, -1 / {miss})

        def benefit(rows, cut):
            return 100 * np.mean(worth[rows] * (p[rows] >= cut))

        tuned_cut = max(np.arange(1, 31) / 100, key=lambda cut: benefit(part == 2, cut))
        later_benefit = benefit(part == 3, tuned_cut)
    """,
)

EXERCISES = [
    PRECISION_DOWN_A_LIST,
    NET_BENEFIT_BY_HAND,
    WRITE_NET_BENEFIT_LEAD,
    WHAT_A_DECISION_CURVE_SAYS,
    READ_A_DECISION_CURVE,
    MOVE_TO_A_NEW_PREVALENCE,
    TUNED_THRESHOLD_ON_WINE,
]
