"""Exercises for lesson 9: prior correction."""

from dataclasses import replace
from math import exp, inf, log, log10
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

from ._logistic_model import LOGISTIC_MODEL_CODE, create_logistic_model


def _multiply_odds(p: Any, factor: Any) -> Any:
    """Return the risk whose odds are `factor` times those of `p`."""
    return rl.prior_correct(p, 1 / factor)


def _draw_counts(draw: Draw) -> dict[str, Any]:
    return {"n": draw.integer(600, 2000, step=50), "events": draw.integer(25, 70)}


def _compute_class_ratio(v: Values) -> dict[str, Any]:
    return {"others": v.n - v.events, "r": (v.n - v.events) / v.events}


_ALL_ROWS_NAME = "All rows instead of non-events"
_ALL_ROWS_MESSAGE = "The weight is the non-events divided by the events, not all the rows."

CORRECT_ONE_RISK = Exercise(
    id="correct-one-risk",
    lesson=9,
    section="The same thing in odds",
    title="There and back",
    question="""
        A model of loan defaults was fitted with inverse-frequency weights to {n} loans, of which
        {events} defaulted. Assume that it has the right form, and ignore sampling variation.
    """,
    default={"n": 900, "events": 45, "shown": 0.72, "true": 0.03},
    draw=lambda draw: (
        _draw_counts(draw) | {"shown": draw.decimal(0.55, 0.92), "true": draw.decimal(0.01, 0.09)}
    ),
    work=_compute_class_ratio,
    parts=[
        Number(
            "corrected",
            "the corrected risk of a loan to which the model gives {shown}",
            key=lambda v: rl.prior_correct(v.shown, v.r),
            mistakes=[
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: v.shown / v.r,
                    "The weight multiplied the odds, so it is the odds that you must divide.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.shown / (1 - v.shown) / v.r,
                    "Those are the corrected odds. Turn them back into a risk.",
                ),
                Mistake(
                    "Shifted the wrong way",
                    lambda v: _multiply_odds(v.shown, v.r),
                    "That applies the weight again. The correction lowers the risk.",
                ),
                Mistake(
                    _ALL_ROWS_NAME,
                    lambda v: _multiply_odds(v.shown, v.events / v.n),
                    _ALL_ROWS_MESSAGE,
                ),
            ],
        ),
        Number(
            "inflated",
            "the risk that the weighted model gives to a loan whose true risk is {true}",
            key=lambda v: _multiply_odds(v.true, v.r),
            mistakes=[
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: v.true * v.r,
                    "The weight multiplies the odds. A multiplied risk could pass 1.",
                ),
                Mistake(
                    "Shifted the wrong way",
                    lambda v: _multiply_odds(v.true, 1 / v.r),
                    "That corrects a risk that was already true. The weights raise it.",
                ),
                Mistake(
                    _ALL_ROWS_NAME,
                    lambda v: _multiply_odds(v.true, v.n / v.events),
                    _ALL_ROWS_MESSAGE,
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.r * v.true / (1 - v.true),
                    "Those are the weighted odds. Turn them back into a risk.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "First find r: how many loans did not default for each one that did?",
        "Turn the risk into odds, p / (1 − p). The weights multiply true odds by r.",
        "After dividing or multiplying, go back to a risk with odds / (1 + odds).",
    ],
    solution="""
        Here r = {others} / {events} = {r:.4f}. Divide the odds of {shown} by r to undo the weights,
        and multiply the odds of {true} by r to apply them. Turn each back into a risk.
    """,
    code="""
        r = ({n} - {events}) / {events}
        odds = {shown} / (1 - {shown}) / r
        corrected = odds / (1 + odds)
        odds = {true} / (1 - {true}) * r
        inflated = odds / (1 + odds)
    """,
)


def _expit(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def _compute_corrected_intercept(v: Values) -> dict[str, Any]:
    counts = _compute_class_ratio(v)
    return counts | {"shift": log(counts["r"]), "new_intercept": v.a - log(counts["r"])}


CORRECT_AN_INTERCEPT = Exercise(
    id="correct-an-intercept",
    lesson=9,
    section="In a logistic regression, only the intercept should move",
    title="Correct a published equation",
    question="""
        A report predicts whether a bearing will fail from its vibration, x. Its logistic regression
        was fitted with inverse-frequency weights to {n} bearings, of which {events} failed. It
        gives the log odds as {a} + {b} × x. You do not have the data.
    """,
    default={"n": 1200, "events": 40, "a": -2.6, "b": 0.85, "x": 4.5},
    draw=lambda draw: (
        _draw_counts(draw)
        | {
            "a": draw.decimal(-3.5, -1.5, 1),
            "b": draw.decimal(0.6, 1.0),
            "x": draw.decimal(3.5, 5.5, 1),
        }
    ),
    work=_compute_corrected_intercept,
    parts=[
        Number(
            "intercept",
            "the intercept after the prior correction",
            key=lambda v: v.new_intercept,
            bounds=(-inf, inf),
            decimals=3,
            mistakes=[
                Mistake(
                    "Shifted the wrong way",
                    lambda v: v.a + v.shift,
                    "The weights already raised the log odds. Take the shift off.",
                ),
                Mistake(
                    "Ratio instead of its logarithm",
                    lambda v: v.a - v.r,
                    "Dividing the odds by r takes log(r) off the log odds, not r.",
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: v.a - log10(v.r),
                    "Log odds use the natural logarithm, `np.log`.",
                ),
                Mistake(_ALL_ROWS_NAME, lambda v: v.a - log(v.n / v.events), _ALL_ROWS_MESSAGE),
                Mistake(
                    "Intercept divided by the weight",
                    lambda v: v.a / v.r,
                    "It is the odds that are divided by r. For log odds, that is a subtraction.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "risk",
            "the corrected risk of a bearing with x = {x}",
            key=lambda v: _expit(v.new_intercept + v.b * v.x),
            follows=lambda v, intercept: 1 / (1 + exp(-intercept - v.b * v.x)),
            decimals=3,
            mistakes=[
                Mistake(
                    "Not corrected",
                    lambda v: _expit(v.a + v.b * v.x),
                    "That is the weighted model's risk. Use your new intercept.",
                ),
                Mistake(
                    "Log odds left as log odds",
                    lambda v: v.new_intercept + v.b * v.x,
                    "Those are the corrected log odds. `expit` turns them into a risk.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: exp(v.new_intercept + v.b * v.x),
                    "Those are the corrected odds. Turn them back into a risk.",
                ),
                Mistake(
                    "Chance of the opposite",
                    lambda v: _expit(-v.new_intercept - v.b * v.x),
                    "That is the chance of no failure. Check the sign inside `exp`.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "The weights add the same amount to everyone's log odds. Which term does that change?",
        "Take log(r) off the intercept and keep x's coefficient. A risk is "
        "1 / (1 + exp(−log odds)).",
    ],
    solution="""
        Here r = {others} / {events}, so log(r) = {shift:.5f}. The corrected log odds are
        {new_intercept:.5f} + {b} × x. The coefficient of x stays as it is, and the two counts
        were all that you needed.
    """,
    code="""
        intercept = {a} - np.log(({n} - {events}) / {events})
        risk = 1 / (1 + np.exp(-(intercept + {b} * {x})))
    """,
)


def _create_correction_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [0.5, 0.8], [1, 0, 0, 0, 0]),
        Case("a rare outcome", draw.decimals(5, 0.05, 0.95), draw.outcomes(60, draw.integer(2, 5))),
        Case("balanced training rows", draw.decimals(3, 0.05, 0.95), [0, 1, 1, 0]),
        Case("risks of exactly 0 and 1", [0.0, 0.4, 1.0], draw.outcomes(10, 2)),
    ]


def _create_added_correction_cases(draw: Draw) -> list[Case]:
    y_train = draw.outcomes(draw.integer(20, 45), draw.integer(3, 9))
    return [
        Case("a ratio that is not a whole number", [0.5], [1, 0, 0, 1, 0]),
        Case("more events than non-events", [0.3, 0.9], [1, 1, 0, 1]),
        Case("risks close to 0 and 1", [0.0002, 0.9998], [0, 0, 1]),
        Case("risks with many decimals", [0.123456, 0.987654], [0, 1, 0, 0]),
        Case("repeated risks", [0.7, 0.2, 0.7, 0.2], [0, 1, 0, 0]),
        Case("a very rare outcome", [0.6, 0.99], [1] + [0] * 150),
        Case("risks in no order", draw.decimals(4, 0.001, 0.999, 3), y_train),
    ]


def _compute_ifw_weight(y: Any) -> float:
    return (y == 0).sum() / y.sum()


def _correct_risks_via_odds(p: Any, y_train: Any) -> Any:
    """Return the prior-corrected risks, with NaN where `p` is 1 and the odds are infinite."""
    odds = p / (1 - p) / _compute_ifw_weight(y_train)
    return odds / (1 + odds)


WRITE_PRIOR_CORRECTION = Exercise(
    id="write-prior-correction",
    lesson=9,
    section="The same thing in odds",
    title="Write the correction yourself",
    question="""
        A model was fitted with inverse-frequency weights to rows whose 0/1 outcomes are `y_train`.
        Trees can give a risk of exactly 0 or 1, and those must stay as they are.
    """,
    parts=[
        Function(
            "undo_weights",
            "the prior-corrected version of each of the model's risks `p`.",
            parameters="p, y_train",
            key=lambda p, y_train: rl.prior_correct(p, _compute_ifw_weight(y_train)),
            libraries=["numpy"],
            cases=_create_correction_cases,
            added_cases=_create_added_correction_cases,
            draws=8,
            equivalent=dict.fromkeys(
                [
                    "r = (y_train <= 0).sum() / (y_train == 1).sum()",
                    "r = (y_train == 0).sum() / (y_train >= 1).sum()",
                ],
                "Outcomes are 0 or 1.",
            ),
            mistakes=[
                Mistake(
                    "Risk scaled instead of odds",
                    lambda p, y_train: p / _compute_ifw_weight(y_train),
                    "Divide the odds by r, not the risk.",
                ),
                Mistake(
                    "Infinite odds",
                    _correct_risks_via_odds,
                    "A risk of 1 has infinite odds, and inf / inf is NaN. Rearrange the formula so "
                    "that it never divides by 1 − p.",
                ),
                Mistake(
                    "Shifted the wrong way",
                    lambda p, y_train: _multiply_odds(p, _compute_ifw_weight(y_train)),
                    "That multiplies the odds by r. The correction divides them.",
                ),
                Mistake(
                    _ALL_ROWS_NAME,
                    lambda p, y_train: _multiply_odds(p, y_train.mean()),
                    _ALL_ROWS_MESSAGE,
                ),
                Mistake(
                    "Odds left as odds",
                    lambda p, y_train: p / (1 - p) / _compute_ifw_weight(y_train),
                    "Those are the corrected odds. Turn them back into risks.",
                ),
                Mistake(
                    "Ratio rounded down",
                    lambda p, y_train: p / (p + int(_compute_ifw_weight(y_train)) * (1 - p)),
                    "The ratio r need not be a whole number. `//` and `int` drop its fraction.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Count r on `y_train`, and divide the odds by it. Then try your function on a risk of 1.",
        "Keep the odds as a pair, p to 1 − p. Odds of a to b are a risk of a / (a + b).",
    ],
    solution="""
        Odds of p to r × (1 − p) are a risk of p / (p + r × (1 − p)). Written so, the divisor is
        never 0.
    """,
    code="""
        def undo_weights(p, y_train):
            r = (y_train == 0).sum() / (y_train == 1).sum()
            return p / (p + r * (1 - p))
    """,
)


def _create_fold_ratio_cases(draw: Draw) -> list[Case]:
    shuffled_folds = draw.sample([1] * 8 + [2] * 10 + [3] * 12)
    return [
        Case("the example", [1, 0, 0, 1, 0, 0, 0, 0], [1, 1, 1, 2, 2, 2, 2, 2]),
        Case("folds in no order", draw.outcomes(30, 13), shuffled_folds),
        Case("a fold with no events", [1, 0, 0, 0, 0, 1, 0, 0, 0], [1, 1, 1, 2, 2, 3, 3, 3, 3]),
        Case("folds named by year", [0, 1, 0, 0, 1, 0, 0], [2021] * 3 + [2024] * 4),
    ]


def _create_added_fold_ratio_cases(draw: Draw) -> list[Case]:
    folds = draw.sample([row % 10 for row in range(draw.integer(22, 29))])
    return [
        Case("folds numbered from 0", [1, 0, 0, 1, 0, 0, 0], [1, 1, 1, 0, 0, 0, 0]),
        Case("one row in each fold", [0, 1, 0, 1, 0], [5, 4, 3, 2, 1]),
        Case("more events than non-events", [1, 1, 0, 1, 1, 1, 0], [1, 2, 1, 2, 1, 2, 2]),
        Case("ten folds", draw.outcomes(len(folds), draw.integer(4, 7)), folds),
    ]


WRITE_FOLD_RATIOS = Exercise(
    id="write-fold-ratios",
    lesson=9,
    section="Real patients, fold by fold",
    title="The right ratio for each row",
    question="""
        Each row has an outcome in `y` and a fold in `folds`. Its out-of-fold risk came from a model
        fitted, with inverse-frequency weights, to the other folds.
    """,
    parts=[
        Function(
            "row_ratios",
            "the r by which each row's odds must be divided, as an array in the rows' own order.",
            parameters="y, folds",
            key=lambda y, folds: np.array(
                [_compute_ifw_weight(y[folds != fold]) for fold in folds]
            ),
            cases=_create_fold_ratio_cases,
            added_cases=_create_added_fold_ratio_cases,
            equivalent={
                "ratios = np.ones(len(y))": "The loop overwrites every element.",
                "ratios = np.zeros(len(folds))": "`y` and `folds` have the same length.",
                **dict.fromkeys(
                    ["for fold in folds:", "for fold in np.sort(folds):"],
                    "A repeated fold assigns the same ratio again.",
                ),
                "ratios[folds == fold] = (train <= 0).sum() / train.sum()": "Outcomes are 0 or 1.",
                "ratios[folds >= fold] = (train == 0).sum() / train.sum()": (
                    "The folds are in ascending order, so a row's own fold is assigned last."
                ),
            },
            mistakes=[
                Mistake(
                    "Ratio from the held-out fold",
                    lambda y, folds: [_compute_ifw_weight(y[folds == fold]) for fold in folds],
                    "A row's model never saw that row's fold. Count on the other folds.",
                ),
                Mistake(
                    "One ratio for all folds",
                    lambda y, folds: np.full(len(y), _compute_ifw_weight(y)),
                    "No model was fitted to all the rows. Each fold's model had its own weight.",
                ),
                Mistake(
                    "One value for each fold",
                    lambda y, folds: [
                        _compute_ifw_weight(y[folds != fold]) for fold in np.unique(folds)
                    ],
                    "Those are the folds' ratios. Now give each row the ratio of its fold.",
                ),
                Mistake(
                    _ALL_ROWS_NAME,
                    lambda y, folds: [1 / y[folds != fold].mean() for fold in folds],
                    _ALL_ROWS_MESSAGE,
                ),
                Mistake(
                    "Ratios rounded down",
                    lambda y, folds: [int(_compute_ifw_weight(y[folds != fold])) for fold in folds],
                    "The ratios have lost their fractions. An array of integers, such as "
                    "`np.zeros_like(y)`, cannot hold them.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "The training rows for a fold are `y[folds != fold]`.",
        "Start from `np.zeros(len(y))`, loop over `np.unique(folds)`, and fill each fold's rows.",
    ],
    solution="""
        The weight was counted on the training rows, so the correction is too. A fold with no events
        of its own then causes no problem.
    """,
    code="""
        def row_ratios(y, folds):
            ratios = np.zeros(len(y))
            for fold in np.unique(folds):
                train = y[folds != fold]
                ratios[folds == fold] = (train == 0).sum() / train.sum()
            return ratios
    """,
)

_CORRECTION_LIMIT_OPTIONS = [
    Option(
        "The held-out AUC is exactly the same before and after the correction.",
        "Dividing all the odds by one number keeps the ponds in the same order.",
    ),
    Option(
        "On new ponds, the weighted odds were probably less than r times too high.",
        "A flexible model often takes on only part of the shift, so dividing by r goes too far.",
    ),
    Option(
        "A shift measured on held-out ponds can correct the mean better.",
        "Held-out ponds show what the weights really did, and not only what they aim at.",
    ),
    Option(
        "The formula suits any weighted model, so r was miscounted.",
        "It is exact only for a model of the right form, fitted to plenty of events.",
        "Correction taken as always exact",
    ),
    Option(
        "Had the mean matched the prevalence, the risks would be calibrated.",
        "Risks too high for some ponds and too low for others can average out.",
        "Calibration in the mean taken as calibration",
    ),
    Option(
        "A second, milder correction of the same kind might bring the mean closer.",
        "Each correction lowers the risks, and they are already too low.",
        "Shifted the wrong way",
    ),
]
_EXTRA_CORRECTION_LIMIT_OPTIONS = [
    Option(
        "Even after the correction, the risks are wrong on average.",
        "Compare the mean risk after the correction with the share of ponds that hold the newt.",
    ),
    Option(
        "A logistic regression of the wrong form might also miss the prevalence after correction.",
        "With the wrong form, weights change the coefficients too, and no shift undoes that.",
    ),
    Option(
        "The correction lowered the risk of every single pond.",
        "The correction divides each pond's odds by the same r, and r is above 1.",
    ),
    Option(
        "Dividing each risk by r would fix the mean.",
        "That lowers the risks even more than the correction did, and they are already too low.",
        "Risk scaled instead of odds",
    ),
    Option(
        "The gap between the corrected mean and the prevalence is probably sampling variation.",
        "With thousands of ponds, the prevalence has a standard error below 1 percentage point.",
        "Miscalibration read as chance",
    ),
    Option(
        "The correction must use an r that is counted on the held-out ponds.",
        "The correction undoes the weight that the fit used, which came from the training ponds.",
        "Ratio from the held-out fold",
    ),
]

CORRECTION_LIMITS = Exercise(
    id="correction-limits",
    lesson=9,
    section="When the correction fails",
    title="When the correction falls short",
    question="""
        An ecologist fits one boosted model, with inverse-frequency weights, to predict which ponds
        hold a rare newt. On thousands of held-out ponds, {prevalence:.0%} hold it. The mean risk
        there is {before:.0%} before the prior correction, and {after:.0%} after it.
    """,
    default={"prevalence": 0.08, "before": 0.24, "after": 0.04},
    draw=lambda draw: {
        "prevalence": (prevalence := draw.decimal(0.07, 0.1)),
        "before": draw.decimal(0.2, 0.28),
        "after": round(prevalence - draw.decimal(0.03, 0.04), 2),
    },
    parts=[
        Choice(
            "sound",
            "which statements are sound?",
            _CORRECTION_LIMIT_OPTIONS,
            many=True,
        )
    ],
    hints=[
        "Is the corrected mean too high or too low? What does the formula assume the weights did?",
        "Think about what dividing every pond's odds by the same number can and cannot change.",
    ],
    solution="""
        The correction went too far, from {before:.0%} to {after:.0%} where {prevalence:.0%} was
        wanted. It removes the shift that the weights aim at, which need not be the shift that they
        caused.
    """,
)

WHEN_THE_CORRECTION_FAILS = replace(
    CORRECTION_LIMITS,
    id="when-the-correction-fails",
    replaces=CORRECTION_LIMITS.id,
    parts=[
        Choice(
            "sound",
            "which statements are sound?",
            _CORRECTION_LIMIT_OPTIONS + _EXTRA_CORRECTION_LIMIT_OPTIONS,
            many=True,
            offer=5,
        )
    ],
)


def _compute_age_fold_corrections(v: Values) -> dict[str, Any]:
    X, y = rl.datasets.heart_failure(v.horizon)
    folds = 1 + (X["age"] >= v.middle).astype(int) + (X["age"] >= v.old)
    predictors = X[["ejection_fraction", "serum_creatinine"]]
    p = rl.out_of_fold(rl.Weighted(create_logistic_model()), predictors, y, folds)["prob"]
    ratios = {fold: _compute_ifw_weight(y[folds != fold]) for fold in (1, 2, 3)}
    corrected = rl.prior_correct(p, folds.map(ratios))
    squared_errors = (y - corrected) ** 2
    return {
        "y": y,
        "p": p,
        "prevalence": y.mean(),
        "ratio": folds.map(ratios),
        "held_out_ratio": y.groupby(folds).transform(_compute_ifw_weight),
        "ratios": ", ".join(f"{r:.2f}" for r in ratios.values()),
        "mean": corrected.mean(),
        "pooled": squared_errors.mean(),
        "fold_mean": squared_errors.groupby(folds).mean().mean(),
    }


CORRECT_FOLD_BY_FOLD = Exercise(
    id="correct-fold-by-fold",
    lesson=9,
    section="Real patients, fold by fold",
    kind="analysis",
    title="Correct folds that differ",
    question="""
        To see how a model carries over to other ages, the heart-failure patients are split into
        three folds by age: under {middle}, from {middle} to under {old}, and the rest. The event is
        death within {horizon} days. The cell below makes `oof`, the out-of-fold table of a logistic
        regression with inverse-frequency weights. Apply the prior correction to it.
    """,
    default={"horizon": 60, "middle": 55, "old": 70},
    draw=lambda draw: {
        "horizon": draw.choice([30, 40, 50, 60]),
        "middle": draw.choice([52, 55, 58, 60]),
        "old": draw.choice([68, 70, 72]),
    },
    starter=LOGISTIC_MODEL_CODE
    + """
        X, y = rl.datasets.heart_failure(horizon={q}.given.horizon)
        folds = 1 + np.digitize(X["age"], [{q}.given.middle, {q}.given.old])
        predictors = X[["ejection_fraction", "serum_creatinine"]]
        oof = rl.out_of_fold(rl.Weighted(glm), predictors, y, folds)
    """,
    work=_compute_age_fold_corrections,
    parts=[
        Number(
            "mean_risk",
            "the mean corrected risk, over all the patients",
            key=lambda v: v.mean,
            tolerance=2e-5,
            mistakes=[
                Mistake(
                    "One ratio for all folds",
                    lambda v: rl.prior_correct(v.p, _compute_ifw_weight(v.y)).mean(),
                    "You counted r on all the patients. Each fold's model had its own weight.",
                ),
                Mistake(
                    "Ratio from the held-out fold",
                    lambda v: rl.prior_correct(v.p, v.held_out_ratio).mean(),
                    "You counted r on each fold itself. Count it on that fold's training rows.",
                ),
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: (v.p / v.ratio).mean(),
                    "Divide the odds by r, not the risk.",
                ),
                Mistake(
                    "Not corrected", lambda v: v.p.mean(), "That is the weighted model's mean."
                ),
                Mistake(
                    _ALL_ROWS_NAME,
                    lambda v: rl.prior_correct(v.p, v.ratio + 1).mean(),
                    _ALL_ROWS_MESSAGE,
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "pooled_brier",
            "the pooled Brier score of the corrected risks",
            key=lambda v: v.pooled,
            tolerance=2e-5,
            mistakes=[
                Mistake(
                    "Mean over folds instead of pooled",
                    lambda v: v.fold_mean,
                    "That averages three folds of unequal size. Score all patients at once.",
                ),
                Mistake(
                    "One ratio for all folds",
                    lambda v: rl.brier(v.y, rl.prior_correct(v.p, _compute_ifw_weight(v.y))),
                    "You counted r on all the patients. Each fold's model had its own weight.",
                ),
                Mistake(
                    "Not corrected",
                    lambda v: rl.brier(v.y, v.p),
                    "That scores the weighted risks.",
                ),
                Mistake(
                    "Ratio from the held-out fold",
                    lambda v: rl.brier(v.y, rl.prior_correct(v.p, v.held_out_ratio)),
                    "You counted r on each fold itself. Count it on that fold's training rows.",
                    if_distinct=True,
                ),
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: rl.brier(v.y, v.p / v.ratio),
                    "Divide the odds by r, not the risk.",
                    if_distinct=True,
                ),
                Mistake(
                    _ALL_ROWS_NAME,
                    lambda v: rl.brier(v.y, rl.prior_correct(v.p, v.ratio + 1)),
                    _ALL_ROWS_MESSAGE,
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        '`rl.fold_counts(y, oof["fold"])` has the rows and events that trained each fold\'s model.',
        'Work out r for each fold, and give it to each patient with `oof["fold"].map(r)`.',
    ],
    solution="""
        The three training sets have r = {ratios}, so no one ratio will do. The mean corrected risk
        is {mean:.4f}, against a prevalence of {prevalence:.4f}. The folds differ in size, so the
        mean of their Brier scores, {fold_mean:.4f}, is not the pooled score.
    """,
    code="""
        counts = rl.fold_counts(y, oof["fold"])
        r = (counts["train_size"] - counts["train_events"]) / counts["train_events"]
        corrected = rl.prior_correct(oof["prob"], oof["fold"].map(r))
        mean_risk = corrected.mean()
        pooled_brier = rl.brier(y, corrected)
    """,
)

EXERCISES = [
    CORRECT_ONE_RISK,
    CORRECT_AN_INTERCEPT,
    WRITE_PRIOR_CORRECTION,
    WRITE_FOLD_RATIOS,
    CORRECTION_LIMITS,
    WHEN_THE_CORRECTION_FAILS,
    CORRECT_FOLD_BY_FOLD,
]
