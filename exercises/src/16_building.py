"""Exercises for lesson 16: building a model."""

from math import exp, inf, log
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

from ._logistic_model import EXACT_LOGISTIC_MODEL_CODE, create_logistic_model


def _expit(log_odds: Any) -> Any:
    return 1 / (1 + np.exp(-log_odds))


def _multiply_odds(risk: float, ratio: float) -> float:
    return ratio * risk / (ratio * risk + 1 - risk)


FROM_COEFFICIENT_TO_RISK = Exercise(
    id="from-coefficient-to-risk",
    lesson=16,
    section="Coefficients and odds ratios",
    title="A hotter bearing",
    question="""
        A logistic regression predicts whether a bearing fails within a month. Its temperature, in
        °C, enters as a straight line with a coefficient of {b}. One bearing has a risk of {risk}.
        A second is {rise} °C hotter, and the same in every other way.
    """,
    default={"b": 0.085, "risk": 0.12, "rise": 15},
    draw=lambda draw: {
        "b": draw.decimal(0.05, 0.1, 3),
        "risk": draw.decimal(0.06, 0.18),
        "rise": draw.integer(10, 18),
    },
    work=lambda v: {"ratio": exp(v.b * v.rise)},
    parts=[
        Number(
            "odds_ratio",
            "the odds ratio of the second bearing against the first",
            key=lambda v: v.ratio,
            bounds=(0, inf),
            decimals=3,
            mistakes=[
                Mistake(
                    "Log odds left as log odds",
                    lambda v: v.b * v.rise,
                    "That is the rise in the log odds. Raise e to that power.",
                ),
                Mistake(
                    "Odds ratio for one unit",
                    lambda v: exp(v.b),
                    "That is the odds ratio for 1 °C.",
                ),
                Mistake(
                    "Odds ratios added",
                    lambda v: v.rise * exp(v.b),
                    "Each degree multiplies the odds again, so the ratios do not add up.",
                ),
                Mistake(
                    "Direction reversed",
                    lambda v: 1 / v.ratio,
                    "That is the first bearing against the second.",
                ),
            ],
        ),
        Number(
            "hot_risk",
            "the second bearing's risk",
            key=lambda v: _multiply_odds(v.risk, v.ratio),
            follows=lambda v, odds_ratio: _multiply_odds(v.risk, odds_ratio),
            decimals=3,
            mistakes=[
                Mistake(
                    "Odds ratio taken as a ratio of risks",
                    lambda v: v.risk * v.ratio,
                    "An odds ratio multiplies the odds. Turn the risk into odds first.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.risk / (1 - v.risk) * v.ratio,
                    "Those are the second bearing's odds. Turn them back into a risk.",
                ),
                Mistake(
                    "Risk taken as odds",
                    lambda v: v.risk * v.ratio / (1 + v.risk * v.ratio),
                    "The first bearing's {risk} is a risk. Its odds are {risk} / (1 − {risk}).",
                ),
            ],
        ),
    ],
    hints=[
        "The log odds rise by {b} for each degree. What does that do to the odds?",
        "Turn {risk} into odds, multiply by the odds ratio, and turn the result back into a risk.",
    ],
    solution="""
        The log odds rise by {rise} × {b}, so the odds are multiplied by {ratio:.3f}. The risk grows
        by a smaller factor than that, because these risks are not small.
    """,
    code="""
        odds_ratio = np.exp({rise} * {b})
        odds = {risk} / (1 - {risk}) * odds_ratio
        hot_risk = odds / (1 + odds)
    """,
)


def _compute_firth_coefficient(v: Values, pseudocount: float = 0.5) -> float:
    """Return the log odds ratio of new against old. `pseudocount` applies to the old group only."""
    old_odds = (v.failed + pseudocount) / (v.old - v.failed + pseudocount)
    return log(0.5 / (v.new + 0.5) / old_odds)


FIRTH_BY_HAND = Exercise(
    id="firth-by-hand",
    lesson=16,
    section="A coefficient with no best value",
    title="No failures yet",
    question="""
        Of {old} pumps with the old seal, {failed} failed. Of {new} with a new seal, none did. You
        fit a logistic regression with Firth's correction. Its one predictor is 1 for the new seal
        and 0 for the old.
    """,
    default={"old": 240, "failed": 12, "new": 30},
    draw=lambda draw: {
        "old": draw.integer(150, 400, 10),
        "failed": draw.integer(5, 14),
        "new": draw.integer(12, 45),
    },
    require=lambda v: _compute_firth_coefficient(v) < -0.2,
    parts=[
        Number(
            "new_risk",
            "the risk that the model gives a pump with the new seal",
            key=lambda v: 0.5 / (v.new + 1),
            bounds=(0, 1),
            mistakes=[
                Mistake(
                    "Only the event's half added",
                    lambda v: 0.5 / (v.new + 0.5),
                    "The group gains half a non-event too, so it grows by one whole pump.",
                ),
                Mistake(
                    "Group size left as it was",
                    lambda v: 0.5 / v.new,
                    "The added halves count in the size of the group as well.",
                ),
                Mistake(
                    "Wholes added instead of halves",
                    lambda v: 1 / (v.new + 2),
                    "Firth's correction adds half an event and half a non-event.",
                ),
            ],
        ),
        Number(
            "slope",
            "the predictor's coefficient",
            key=_compute_firth_coefficient,
            follows=lambda v, new_risk: (
                log(new_risk / (1 - new_risk)) - log((v.failed + 0.5) / (v.old - v.failed + 0.5))
            ),
            decimals=3,
            tolerance=0.0001,
            mistakes=[
                Mistake(
                    "Only the empty group corrected",
                    lambda v: _compute_firth_coefficient(v, pseudocount=0),
                    "The old seal's group gets its two halves as well.",
                ),
                Mistake(
                    "Direction reversed",
                    lambda v: -_compute_firth_coefficient(v),
                    "The coefficient is the new seal's log odds minus the old seal's.",
                ),
                Mistake(
                    "Risks compared instead of odds",
                    lambda v: log(0.5 / (v.new + 1) / ((v.failed + 0.5) / (v.old + 1))),
                    "A coefficient is a difference in log odds, not in log risks.",
                ),
                Mistake(
                    "All rows instead of non-events",
                    lambda v: log(0.5 / (v.new + 0.5) / ((v.failed + 0.5) / (v.old + 0.5))),
                    "Odds divide by the pumps that did not fail. The {old} pumps with the old seal "
                    "include the {failed} that failed.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Write out the four counts: failed and working, for each seal. Add a half to every one.",
        "A group's odds are its failed pumps over its working pumps. Subtract the logarithms.",
    ],
    solution="""
        The new seal's counts become 0.5 failed and {new}.5 working, and the old seal's gain their
        halves too. The plain coefficient would be −∞. This one is modest, because so few pumps
        could easily all have lasted with the old seal.
    """,
    code="""
        new_risk = 0.5 / ({new} + 1)
        slope = np.log(0.5 / ({new} + 0.5)) - np.log(({failed} + 0.5) / ({old} - {failed} + 0.5))
    """,
)


def _create_spline_function(basis: Any, inverse_link: Any = _expit) -> Any:
    """Return an implementation of `bent_risk` whose column for a knot is `basis(x, knot)`."""

    def compute_spline_risk(x: Any, intercept: float, b: float, knots: Any, changes: Any) -> Any:
        knot_terms = sum(
            change * basis(x, knot) for knot, change in zip(knots, changes, strict=True)
        )
        return inverse_link(intercept + b * x + knot_terms)

    return compute_spline_risk


def _compute_hinge(x: Any, knot: float) -> Any:
    return np.maximum(x - knot, 0)


def _create_spline_cases(draw: Draw) -> list[Case]:
    def draw_case(label: str, knots: list[int]) -> Case:
        ages = [draw.integer(16, 95) for _ in range(6)]
        intercept_and_slope = draw.decimal(-6, -4, 1), draw.decimal(0.01, 0.04)
        return Case(label, ages, *intercept_and_slope, knots, draw.decimals(len(knots), 0.01, 0.03))

    return [
        Case("the example", [20, 40, 60], -4, 0.02, [40], [0.05]),
        draw_case("two knots", [35, 65]),
        draw_case("three knots", [25, 45, 70]),
        Case("a curve that falls and then rises", [10, 30, 50, 70], -1, -0.06, [30], [0.1]),
        Case("values below every knot", [18, 22], -3, 0.01, [50, 70], [0.04, -0.02]),
    ]


def _create_added_spline_cases(draw: Draw) -> list[Case]:
    knots = sorted(tenths / 10 for tenths in draw.sample(range(-30, 31), draw.integer(4, 6)))
    return [
        Case("a curve that rises and then falls", [20, 50, 80], -5, 0.05, [40], [-0.08]),
        Case("a knot that is not a whole number", [1, 2, 3, 4], -3, 0.2, [2.5], [0.6]),
        Case("values with many decimals", [0.12345, 2.71828], -2, 0.31416, [1.41421], [0.57722]),
        Case("negative values", [-12.5, -4.0, 0.0, 6.5], -2, -0.1, [-5], [0.25]),
        Case("very low and very high risks", [0, 40, 100], -15, 0.1, [50], [0.4]),
        Case(
            "four knots or more",
            draw.decimals(6, -4, 4),
            draw.decimal(-4, -1, 1),
            draw.decimal(-0.5, 0.5),
            knots,
            draw.decimals(len(knots), -0.5, 0.5),
        ),
    ]


WRITE_A_LINEAR_SPLINE = Exercise(
    id="write-a-linear-spline",
    lesson=16,
    section="Let the line bend",
    title="An equation with bends",
    question="""
        A colleague sends you a model with one predictor, `x`, as a linear spline. The log odds are
        `intercept`, plus `b` times `x`, plus one term for each of the `knots`. That term is the
        matching entry of `changes`, times how far `x` lies above the knot (0 if it does not).
    """,
    parts=[
        Function(
            "bent_risk",
            "the risk for each value of `x`.",
            parameters="x, intercept, b, knots, changes",
            key=_create_spline_function(_compute_hinge),
            cases=_create_spline_cases,
            added_cases=_create_added_spline_cases,
            libraries=["numpy"],
            mistakes=[
                Mistake(
                    "Log odds left as log odds",
                    _create_spline_function(_compute_hinge, inverse_link=lambda log_odds: log_odds),
                    "Those are the log odds. Turn them into risks.",
                ),
                Mistake(
                    "Odds left as odds",
                    _create_spline_function(_compute_hinge, inverse_link=np.exp),
                    "Those are the odds. The risk is odds / (1 + odds).",
                ),
                Mistake(
                    "Bend applied below its knot",
                    _create_spline_function(lambda x, knot: x - knot),
                    "A knot's column is 0 below the knot. Otherwise the line stays straight.",
                ),
                Mistake(
                    "A step instead of a bend",
                    _create_spline_function(lambda x, knot: x > knot),
                    "A column of 0 and 1 makes a jump. Use the distance above the knot.",
                ),
                Mistake(
                    "Distance measured from zero",
                    _create_spline_function(lambda x, knot: x * (x > knot)),
                    "Measure from the knot, so that the two pieces meet there.",
                ),
                Mistake(
                    "Only the first knot used",
                    lambda x, intercept, b, knots, changes: _create_spline_function(_compute_hinge)(
                        x, intercept, b, knots[:1], changes[:1]
                    ),
                    "Add a term for every knot.",
                ),
                Mistake(
                    "Negative terms set to zero",
                    lambda x, intercept, b, knots, changes: _expit(
                        intercept + b * x + np.maximum(changes * (x[:, None] - knots), 0).sum(1)
                    ),
                    "A change can be negative, and so can its term. It is the distance above the "
                    "knot that cannot be below 0.",
                    if_distinct=True,
                ),
                Mistake(
                    "Changes taken as slopes",
                    lambda x, intercept, b, knots, changes: _create_spline_function(_compute_hinge)(
                        x, intercept, b, knots, np.diff(changes, prepend=b)
                    ),
                    "A change is added to the slope so far. It does not replace that slope.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Start with the straight line. Then loop over `zip(knots, changes)`.",
        "A knot's column is `np.maximum(x - knot, 0)`. Turn the log odds into risks at the end.",
    ],
    solution="""
        Each knot's column is 0 up to the knot, so the pieces meet. Beyond the knot, the line is
        steeper by that knot's change.
    """,
    code="""
        def bent_risk(x, intercept, b, knots, changes):
            log_odds = intercept + b * x
            for knot, change in zip(knots, changes):
                log_odds = log_odds + change * np.maximum(x - knot, 0)
            return 1 / (1 + np.exp(-log_odds))
    """,
)

JUDGE_A_MODEL_PLAN = Exercise(
    id="judge-a-model-plan",
    lesson=16,
    section="With few events, plan before you fit",
    title="A planning meeting",
    question="""
        A team has 3,000 rows with 40 events, and 25 possible predictors. They want a logistic
        regression that predicts well on new rows. These things are said at their first meeting.
    """,
    parts=[
        Choice(
            "sound",
            "which statements are right?",
            [
                Option(
                    "Taking the logarithm of a skewed blood test needs the same one parameter.",
                    "A transform replaces one column with another, so the count stays the same.",
                ),
                Option(
                    "We can study the predictors' histograms without overfitting.",
                    "A look that leaves out the outcome cannot fit the outcome's accidents.",
                ),
                Option(
                    "Region has six levels, so it will need five parameters.",
                    "A category needs an indicator for each level except the reference.",
                ),
                Option(
                    "Testing all 25 and keeping three overfits more than planning three.",
                    "Each column that is tried against the outcome is a chance to fit an accident.",
                ),
                Option(
                    "In a plain fit, a level with no events has no finite coefficient.",
                    "When a group has no events, a lower risk for it always fits better.",
                ),
                Option(
                    "Earlier studies can guide our choice of predictors.",
                    "Knowledge from outside the data shortens the list without using the events.",
                ),
                Option(
                    "Cutting age at its median uses fewer parameters than a line.",
                    "Both use one column. The cut only throws information away.",
                    "Cut taken as a saving",
                ),
                Option(
                    "With 3,000 rows, we can afford a spline for each numeric predictor.",
                    "The 40 events set the limit. More non-events add little.",
                    "Rows counted instead of events",
                ),
                Option(
                    "If a spline has a lower training deviance than a line, it predicts better.",
                    "Extra columns lower the training deviance even when they are useless.",
                    "Scored on the training rows",
                ),
                Option(
                    "With Firth's correction, all 25 predictors are safe from overfitting.",
                    "Its penalty is mild. It keeps coefficients finite, and overfitting remains.",
                    "Firth taken as a fix for overfitting",
                ),
                Option(
                    "Logistic regression needs every predictor to be bell-shaped.",
                    "It assumes a shape for the log odds, and none for the predictors themselves.",
                    "Normal predictors assumed",
                ),
                Option(
                    "The odds ratios alone let a reader work out a risk.",
                    "Odds ratios only compare rows. A risk needs the intercept too.",
                    "Intercept left out",
                ),
            ],
            many=True,
            offer=5,
        )
    ],
    hints=[
        "Think in columns. What does each step do to the columns that the fit is given?",
        "What limits this team: rows or events? And which steps look at the outcome?",
    ],
    solution="""
        With 40 events the team can afford only a few parameters, and each column that they try
        against the outcome counts. They should plan from outside knowledge and from the predictors
        alone, keep numbers whole, and report the whole equation.
    """,
)


def _compute_age_deviance_gains(v: Values) -> dict[str, float]:
    table = rl.datasets.crashes().query(f"year == {v.year}")
    y = table["died"]
    age = table["age"]

    def compute_deviance(**columns: Any) -> float:
        X = table[["belted", "frontal"]].assign(**columns)
        return (
            2
            * len(y)
            * rl.log_loss(y, create_logistic_model(exact=True).fit(X, y).predict_proba(X)[:, 1])
        )

    base_deviance = compute_deviance()
    return {
        "rows": len(y),
        "line": base_deviance - compute_deviance(age=age),
        "cut": base_deviance - compute_deviance(age=age >= v.at),
        "above": base_deviance - compute_deviance(age=age > v.at),
        "base": base_deviance,
    }


def _create_gain_mistakes(gain_name: str) -> list[Mistake]:
    return [
        Mistake(
            "Log loss instead of deviance",
            lambda v: getattr(v, gain_name) / 2,
            "That is the fall in the total log loss. The deviance is twice the log loss.",
        ),
        Mistake(
            "Mean instead of total",
            lambda v: getattr(v, gain_name) / v.rows,
            "That is as small as a mean for one row. Multiply by the number of rows.",
        ),
        Mistake(
            "Deviance instead of its fall",
            lambda v: v.base - getattr(v, gain_name),
            "That is this model's deviance. Subtract it from the deviance without age.",
        ),
        Mistake(
            "Direction reversed",
            lambda v: -getattr(v, gain_name),
            "Start from the deviance without age, which is the larger one.",
        ),
    ]


CUT_OR_LINE_ON_CRASHES = Exercise(
    id="cut-or-line-on-crashes",
    lesson=16,
    section="Do not cut a number in two",
    kind="analysis",
    title="Would another cut do better?",
    question="""
        The cell takes the crashes of {year}. Fit its model `glm` to all of those rows, with the
        columns `belted` and `frontal`, and work out the total deviance. Then add age in two ways.
    """,
    default={"year": 2000, "at": 50},
    draw=lambda draw: {"year": draw.integer(1997, 2002), "at": draw.integer(30, 70, 5)},
    starter=EXACT_LOGISTIC_MODEL_CODE
    + """
        crashes = rl.datasets.crashes()
        crashes = crashes[crashes["year"] == {q}.given.year]
        X, y, age = crashes[["belted", "frontal"]], crashes["died"], crashes["age"]
    """,
    work=_compute_age_deviance_gains,
    parts=[
        Number(
            "line_gain",
            "how far the total deviance falls when you add age in years",
            key=lambda v: v.line,
            decimals=1,
            mistakes=_create_gain_mistakes("line"),
        ),
        Number(
            "cut_gain",
            'how far it falls when you add "aged {at} or over" instead',
            key=lambda v: v.cut,
            decimals=1,
            mistakes=[
                *_create_gain_mistakes("cut"),
                Mistake(
                    "Strictly above the cut",
                    lambda v: v.above if abs(v.above - v.cut) > 0.2 else None,
                    "People aged exactly {at} belong in the older group. Use `>=`.",
                ),
            ],
        ),
    ],
    hints=[
        "The total deviance is `2 * len(y) * rl.log_loss(y, p)`, with `p` from `predict_proba`.",
        "Fit three times: to `X`, to `X.assign(age=age)` and to `X.assign(old=age >= {at})`.",
    ],
    solution="""
        Without age the total deviance is {base:.1f}. The line lowers it by {line:.1f}, and the cut
        by {cut:.1f}. Each uses one parameter, so the two gains can be compared directly.
    """,
    code="""
        def total_deviance(X):
            return 2 * len(y) * rl.log_loss(y, glm.fit(X, y).predict_proba(X)[:, 1])

        line_gain = total_deviance(X) - total_deviance(X.assign(age=age))
        cut_gain = total_deviance(X) - total_deviance(X.assign(old=age >= {at}))
    """,
)


def _compute_flic_intercept(v: Values) -> dict[str, float]:
    from firthmodels import FirthLogisticRegression

    X, y = rl.datasets.heart_failure(horizon=v.days)
    X = X[["age", "ejection_fraction", "serum_sodium", v.extra]]
    firth = FirthLogisticRegression().fit(X, y)
    p = firth.predict_proba(X)[:, 1]
    unpenalized = create_logistic_model(exact=True).fit(X, y)
    scaler = unpenalized[0]
    regression = unpenalized[1]
    return {
        "prevalence": y.mean(),
        "mean": p.mean(),
        "firth": firth.intercept_,
        "shift": rl.calibration_line(y, p)["intercept"],
        "plain": regression.intercept_[0] - regression.coef_[0] @ (scaler.mean_ / scaler.scale_),
    }


def _logit(p: float) -> float:
    return log(p / (1 - p))


FIRTH_THEN_FLIC = Exercise(
    id="firth-then-flic",
    lesson=16,
    section="Correct the intercept",
    kind="analysis",
    title="An equation for the first days",
    question="""
        The cell takes the heart-failure patients, with death within {days} days as the event, and
        four predictors. Fit `FirthLogisticRegression()` to all the rows, with the columns as they
        are. Then correct its intercept by FLIC.
    """,
    default={"days": 14, "extra": "anaemia"},
    draw=lambda draw: {
        "days": draw.choice([10, 12, 14, 21]),
        "extra": draw.choice(["anaemia", "diabetes", "high_blood_pressure", "sex", "smoking"]),
    },
    starter="""
        from firthmodels import FirthLogisticRegression
        from scipy.optimize import brentq
        from scipy.special import expit

        X, y = rl.datasets.heart_failure(horizon={q}.given.days)
        X = X[["age", "ejection_fraction", "serum_sodium", {q}.given.extra]]
    """,
    work=_compute_flic_intercept,
    parts=[
        Number(
            "mean_risk",
            "the mean of Firth's risks, before the correction",
            key=lambda v: v.mean,
            mistakes=[
                Mistake(
                    "Prevalence instead of Firth's mean",
                    lambda v: v.prevalence,
                    "That is the prevalence. A plain fit matches it, but Firth's does not.",
                ),
                Mistake(
                    "Chance of the opposite",
                    lambda v: 1 - v.mean,
                    "That is the mean chance of surviving. Take column 1 of `predict_proba`.",
                ),
                Mistake(
                    "Both columns averaged",
                    lambda v: 0.5,
                    "The two columns of `predict_proba` average one half. Take column 1 alone.",
                ),
            ],
        ),
        Number(
            "intercept",
            "the corrected intercept",
            key=lambda v: v.firth + v.shift,
            decimals=3,
            tolerance=0.0002,
            mistakes=[
                Mistake(
                    "Intercept left uncorrected",
                    lambda v: v.firth,
                    "That is Firth's own intercept, whose risks are too high on average.",
                ),
                Mistake(
                    "Shift instead of intercept",
                    lambda v: v.shift,
                    "That is the change in the intercept. Add it to Firth's intercept.",
                ),
                Mistake(
                    "Everything refitted",
                    lambda v: v.plain,
                    "That is a plain fit's intercept. FLIC keeps Firth's coefficients fixed.",
                ),
                Mistake(
                    "Log odds of the mean risk",
                    lambda v: v.firth + _logit(v.prevalence) - _logit(v.mean),
                    "That shift would be right if all patients had the same risk. They differ, so "
                    "search for the intercept that makes the mean of their risks right.",
                ),
            ],
        ),
    ],
    hints=[
        "`X @ firth.coef_` is each patient's log odds without the intercept. Keep it fixed.",
        "Use `brentq` to find the `a` at which `expit(a + X @ firth.coef_).mean()` is `y.mean()`.",
    ],
    solution="""
        Firth's risks average {mean:.4f}, where the prevalence is {prevalence:.4f}. Moving the
        intercept from {firth:.3f} by {shift:.3f} closes the gap, and leaves the odds ratios alone.
    """,
    code="""
        firth = FirthLogisticRegression().fit(X, y)
        mean_risk = firth.predict_proba(X)[:, 1].mean()
        intercept = brentq(lambda a: expit(a + X @ firth.coef_).mean() - y.mean(), -50, 50)
    """,
)

EXERCISES = [
    FROM_COEFFICIENT_TO_RISK,
    FIRTH_BY_HAND,
    JUDGE_A_MODEL_PLAN,
    WRITE_A_LINEAR_SPLINE,
    CUT_OR_LINE_ON_CRASHES,
    FIRTH_THEN_FLIC,
]
