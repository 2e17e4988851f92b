"""Exercises for lesson 5: tuning a penalty on few events."""

from dataclasses import replace
from math import sqrt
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

from ._option_pools import extend_option_pool


def _compute_unit_penalty(coefficients: Any, mixing: float) -> float:
    """Return the elastic-net penalty of `coefficients` at lambda = 1."""
    lasso = np.abs(coefficients).sum()
    ridge = np.square(coefficients).sum() / 2
    return float(mixing * lasso + (1 - mixing) * ridge)


PRICE_OF_SLOPES = Exercise(
    id="price-of-slopes",
    lesson=5,
    section="A penalty on the coefficients",
    title="Work out a penalty",
    computer=True,
    question="""
        A model of turbine faults is fitted to {n} rows. It has an intercept of {intercept}, and
        coefficients of `{slopes}` on three standardized predictors. The penalty is an elastic net
        with λ = {strength} and a mixing of {mixing}.
    """,
    default={
        "n": 400,
        "intercept": -2.9,
        "slopes": [0.8, -0.5, 0.3],
        "strength": 0.04,
        "mixing": 0.7,
    },
    draw=lambda draw: {
        "n": draw.integer(200, 900, step=50),
        "intercept": draw.decimal(-3.8, -2.2, 1),
        "slopes": [
            draw.decimal(0.5, 1.2, 1),
            draw.decimal(-0.9, -0.2, 1),
            draw.decimal(0.1, 0.4, 1),
        ],
        "strength": draw.decimal(0.02, 0.08),
        "mixing": draw.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8]),
    },
    work=lambda v: {"abs_sum": np.abs(v.slopes).sum(), "sq_sum": np.square(v.slopes).sum()},
    parts=[
        Number(
            "charge",
            "the penalty that is added to the mean log loss",
            key=lambda v: v.strength * _compute_unit_penalty(v.slopes, v.mixing),
            mistakes=[
                Mistake(
                    "Signs of the coefficients kept",
                    lambda v: (
                        v.strength * (v.mixing * sum(v.slopes) + (1 - v.mixing) * v.sq_sum / 2)
                    ),
                    "The lasso part adds up absolute values. Drop the minus sign first.",
                ),
                Mistake(
                    "Mixing reversed",
                    lambda v: v.strength * _compute_unit_penalty(v.slopes, 1 - v.mixing),
                    "The mixing is the lasso's share: it multiplies the absolute values.",
                ),
                Mistake(
                    "Ridge part not halved",
                    lambda v: v.strength * (v.mixing * v.abs_sum + (1 - v.mixing) * v.sq_sum),
                    "The sum of squares is multiplied by (1 − mixing) / 2.",
                ),
                Mistake(
                    "Intercept penalized",
                    lambda v: (
                        v.strength * _compute_unit_penalty([v.intercept, *v.slopes], v.mixing)
                    ),
                    "Leave the intercept out. Shrinking it would move risks towards a half.",
                ),
                Mistake(
                    "Strength left out",
                    lambda v: _compute_unit_penalty(v.slopes, v.mixing),
                    "That is the size of the coefficients. Now multiply it by λ.",
                    if_distinct=True,
                ),
                Mistake(
                    "Mixing left at its default",
                    lambda v: v.strength * v.abs_sum,
                    "That is the lasso's penalty. Mix it with the ridge part.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "C",
            "the `C` that asks scikit-learn's `LogisticRegression` for this λ",
            key=lambda v: 1 / (v.n * v.strength),
            mistakes=[
                Mistake(
                    "Rows left out of C",
                    lambda v: 1 / v.strength,
                    "scikit-learn uses the total loss, so `C` also depends on the {n} rows.",
                ),
                Mistake(
                    "C taken for the penalty",
                    lambda v: v.n * v.strength,
                    "That is `alpha`, which is 1 / `C`. A strong penalty is a small `C`.",
                ),
            ],
        ),
    ],
    hints=[
        "The lasso part adds up the coefficients' absolute values; the ridge part, their squares.",
        "The penalty is λ × (mixing × absolute values + (1 − mixing) / 2 × squares).",
        "`C` is one over the product of the number of rows and λ.",
    ],
    solution="""
        The absolute values add up to {abs_sum:.1f} and the squares to {sq_sum:.2f}, leaving out the
        intercept. So the penalty is {strength} × ({mixing} × {abs_sum:.1f} + (1 − {mixing}) / 2 ×
        {sq_sum:.2f}), and `C` is 1 / ({n} × {strength}).
    """,
    code="""
        b = np.array({slopes})
        charge = {strength} * ({mixing} * abs(b).sum() + (1 - {mixing}) / 2 * (b**2).sum())
        C = 1 / ({n} * {strength})
    """,
)


_PENALTY_PART, _C_PART = PRICE_OF_SLOPES.parts
CONVERT_A_PENALTY = replace(
    PRICE_OF_SLOPES,
    id="convert-a-penalty",
    replaces=PRICE_OF_SLOPES.id,
    parts=[
        _PENALTY_PART,
        Number(
            "alpha",
            "the `alpha` that asks for this λ in `LogisticRegression`, from scikit-learn 1.10",
            key=lambda v: v.n * v.strength,
            decimals=2,
            mistakes=[
                Mistake(
                    "Rows left out of alpha",
                    lambda v: v.strength,
                    "That is λ itself. scikit-learn uses the total loss, so `alpha` also depends "
                    "on the {n} rows.",
                ),
                Mistake(
                    "Mixing taken for alpha",
                    lambda v: v.mixing,
                    "That is the mixing, which scikit-learn calls `l1_ratio`. Its `alpha` is a "
                    "strength.",
                ),
                Mistake(
                    "C taken for alpha",
                    lambda v: 1 / (v.n * v.strength),
                    "That is `C`, which is 1 / `alpha`. A strong penalty is a large `alpha`.",
                    if_distinct=True,
                ),
            ],
        ),
        replace(_C_PART, prompt="the `C` that asks for the same λ in older versions"),
    ],
    hints=[
        *PRICE_OF_SLOPES.hints[:2],
        "`alpha` is the number of rows times λ, and `C` is one over that.",
    ],
    solution="""
        The absolute values add up to {abs_sum:.1f} and the squares to {sq_sum:.2f}, leaving out the
        intercept. So the penalty is {strength} × ({mixing} × {abs_sum:.1f} + (1 − {mixing}) / 2 ×
        {sq_sum:.2f}). `alpha` is {n} × {strength}, and `C` is 1 / `alpha`.
    """,
    code="""
        b = np.array({slopes})
        charge = {strength} * ({mixing} * abs(b).sum() + (1 - {mixing}) / 2 * (b**2).sum())
        alpha = {n} * {strength}
        C = 1 / alpha
    """,
)


def _draw_tuning_curve(draw: Draw) -> dict[str, Any]:
    first_lambda = draw.integer(2, 25)
    min_mean = draw.decimal(0.25, 0.6, 3)
    min_index = draw.integer(1, 3)
    curvature = draw.decimal(0.002, 0.006, 4)
    return {
        "lambdas": [round(first_lambda * 1.7**i / 1000, 3) for i in range(8)],
        "means": [round(min_mean + curvature * (i - min_index) ** 2, 3) for i in range(8)],
        "ses": sorted(draw.decimals(8, 0.004, 0.05, 3), reverse=True),
    }


def _compute_curve_limit(v: Values) -> dict[str, Any]:
    lambdas = np.array(v.lambdas)
    means = np.array(v.means)
    ses = np.array(v.ses)
    min_index = means.argmin()
    limit = means[min_index] + ses[min_index]
    rows = zip(v.lambdas, v.means, v.ses, strict=True)
    return {
        "table": "\n".join("| {:.3f} | {:.3f} | {:.3f} |".format(*row) for row in rows),
        "best": lambdas[min_index],
        "limit": limit,
        "within_limit": lambdas[means <= limit],
        "within_per_lambda_se": lambdas[means - ses <= means[min_index] + 1e-9],
        "margin": abs(means - limit).min(),
    }


def _find_lambda_1se(v: Values, lambda_min: float) -> float | None:
    """Return the one-SE lambda given `lambda_min`, or None if that is not on the grid."""
    if lambda_min not in v.lambdas:
        return None
    index = v.lambdas.index(lambda_min)
    return np.array(v.lambdas)[np.array(v.means) <= v.means[index] + v.ses[index]].max()


READ_A_TUNING_CURVE = Exercise(
    id="read-a-tuning-curve",
    lesson=5,
    section="Let the folds choose",
    title="Two rules on one curve",
    question="""
        An ecologist tunes a model of where a rare orchid grows.

        | λ | Mean held-out deviance | SE |
        |---|---|---|
        {table}
    """,
    default={
        "lambdas": [0.004, 0.007, 0.012, 0.02, 0.033, 0.057, 0.097, 0.164],
        "means": [0.431, 0.419, 0.412, 0.415, 0.426, 0.439, 0.462, 0.481],
        "ses": [0.044, 0.037, 0.031, 0.026, 0.021, 0.016, 0.011, 0.008],
    },
    draw=_draw_tuning_curve,
    work=_compute_curve_limit,
    require=lambda v: v.margin > 0.0005,
    parts=[
        Number(
            "lambda_min",
            "the λ that the minimum rule chooses",
            key=lambda v: v.best,
            decimals=3,
            bounds=lambda v: (min(v.lambdas), max(v.lambdas)),
            mistakes=[
                Mistake(
                    "Score instead of lambda",
                    lambda v: min(v.means),
                    "That is the lowest deviance. Which λ gave it?",
                ),
                Mistake(
                    "Smallest lambda taken for the minimum",
                    lambda v: v.lambdas[0],
                    "The rule is named for the minimum of the deviance, not of λ.",
                ),
            ],
        ),
        Number(
            "lambda_1se",
            "the λ that the one-standard-error rule chooses",
            key=lambda v: v.within_limit.max(),
            follows=_find_lambda_1se,
            decimals=3,
            mistakes=[
                Mistake(
                    "Tie broken towards the weaker penalty",
                    lambda v: v.within_limit.min(),
                    "That one is within the limit, but the rule wants the largest such λ.",
                ),
                Mistake(
                    "Each lambda's own SE used",
                    lambda v: v.within_per_lambda_se.max(),
                    "There is one limit for the whole curve, set by the SE at the minimum.",
                ),
                Mistake(
                    "Score instead of lambda",
                    lambda v: v.limit,
                    "That is the limit on the deviance. Now find a λ that stays within it.",
                ),
                Mistake(
                    "Minimum rule instead",
                    lambda v: v.best,
                    "That is the minimum. Look for a larger λ whose mean is within the limit.",
                    if_distinct=True,
                ),
                Mistake(
                    "First lambda beyond the limit",
                    lambda v: min((x for x in v.lambdas if x > v.within_limit.max()), default=None),
                    "That row's mean is above the limit. Take the last λ that stays within it.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Find the row with the lowest mean. Its mean plus its SE is the limit.",
        "Among the rows whose mean is within the limit, take the strongest penalty.",
    ],
    solution="""
        The lowest mean is at λ = {best}. Adding that row's SE gives a limit of {limit:.3f}. Every λ
        whose mean is within it counts as equally good, and the rule takes the largest.
    """,
    code="""
        lambdas = np.array({lambdas})
        means = np.array({means})
        ses = np.array({ses})
        best = means.argmin()
        lambda_min = lambdas[best]
        lambda_1se = lambdas[means <= means[best] + ses[best]].max()
    """,
)


def _draw_uneven_folds(draw: Draw) -> dict[str, Any]:
    events = draw.sample(
        [draw.integer(0, 1), draw.integer(6, 8), *(draw.integer(2, 5) for _ in range(3))]
    )
    scores = [round(0.1 + 0.068 * n + draw.decimal(-0.02, 0.02, 3), 3) for n in events]
    return {
        "events": events,
        "scores": scores,
        "baseline": round(sum(scores) / 5 + draw.decimal(0.03, 0.11, 3), 3),
    }


def _compute_score_spread(v: Values) -> dict[str, Any]:
    mean = np.mean(v.scores)
    sd = np.std(v.scores, ddof=1)
    return {"mean": mean, "sd": sd, "se": sd / sqrt(5), "limit": mean + sd / sqrt(5)}


UNEVEN_TUNING_FOLDS = Exercise(
    id="uneven-tuning-folds",
    lesson=5,
    section="Let the folds choose",
    title="A standard error beside the fold counts",
    question="""
        A lasso for loan defaults is tuned on five folds of 80 rows, which hold `{events}` defaults.
        At the minimum of the curve, the folds' mean deviances are `{scores}`. At the largest λ,
        where no predictor is kept, the mean deviance is {baseline}.
    """,
    default={
        "events": [3, 7, 1, 4, 5],
        "scores": [0.312, 0.581, 0.174, 0.359, 0.447],
        "baseline": 0.418,
    },
    draw=_draw_uneven_folds,
    work=_compute_score_spread,
    require=lambda v: abs(v.baseline - v.limit) > 0.005,
    parts=[
        Number(
            "se",
            "the standard error at the minimum, from the sample standard deviation (n − 1)",
            key=lambda v: v.se,
            mistakes=[
                Mistake(
                    "Standard deviation instead of standard error",
                    lambda v: v.sd,
                    "That is the spread of single folds. Their mean varies less than that.",
                ),
                Mistake(
                    "Square root left out",
                    lambda v: v.sd / 5,
                    "Divide by the square root of the number of folds.",
                ),
                Mistake(
                    "Population standard deviation",
                    lambda v: np.std(v.scores) / sqrt(5),
                    "`np.std` divides by 5 unless you pass `ddof=1`.",
                ),
                Mistake(
                    "Rows counted instead of folds",
                    lambda v: v.sd / sqrt(400),
                    "The mean is over five scores, one for each fold, whatever their sizes.",
                ),
                Mistake(
                    "Limit instead of the standard error",
                    lambda v: v.limit,
                    "That is the mean plus the SE. Give the SE alone.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "reading",
            "which of these hold?",
            [
                Option(
                    "The one-standard-error rule chooses the model without predictors here.",
                    "The model without predictors has the largest λ, and it is within the limit.",
                    when=lambda v: v.baseline < v.limit,
                ),
                Option(
                    "The one-standard-error rule chooses the model without predictors here.",
                    "Compare {baseline} with the minimum plus its SE.",
                    "Limit misread",
                    when=lambda v: v.baseline > v.limit,
                ),
                Option(
                    "Stratifying the five folds would probably give a clearly smaller SE.",
                    "The scores follow the event counts. With equal counts they would vary less.",
                ),
                Option(
                    "The fold with the lowest deviance probably had the best model.",
                    "That fold has the fewest defaults, and most of the loss comes from defaults.",
                    "Easy fold taken for a good fit",
                ),
                Option(
                    "The fold with the highest deviance should be left out of the mean.",
                    "It has the most defaults, and so the most evidence about them.",
                    "Awkward fold dropped",
                ),
                Option(
                    "A finer grid of λ would probably give a much smaller SE.",
                    "More values of λ make a smoother picture. The same folds still disagree.",
                    "Smooth curve taken as precise",
                ),
            ],
            many=True,
        ),
    ],
    hints=[
        "The SE is the standard deviation of the five scores, over the square root of 5.",
        "The limit is the scores' mean plus the SE. Which folds score highest, and why?",
    ],
    solution="""
        The scores have a mean of {mean:.4f} and a standard deviation of {sd:.4f}, so the limit is
        {limit:.4f}, against {baseline} with no predictors. The scores rise with the number of
        defaults: this SE mostly measures how uneven the event counts are.
    """,
    code="se = np.std({scores}, ddof=1) / np.sqrt(5)",
)


JUDGE_TUNING_FOLDS = extend_option_pool(
    UNEVEN_TUNING_FOLDS,
    "judge-tuning-folds",
    Option(
        "The folds' deviances differ mainly because their event counts differ.",
        "Put each fold's deviance beside its number of defaults. They rise together.",
    ),
    Option(
        "Every λ would score badly in the fold with the most defaults.",
        "Most of the loss comes from the defaults, whatever the penalty is.",
    ),
    Option(
        "The minimum rule's choice of λ does not depend on the SE.",
        "Only one of the two rules looks at the SE. The other looks at the means alone.",
    ),
    Option(
        "A larger SE can make the one-standard-error rule choose a larger value of λ.",
        "A larger SE raises the limit, so stronger penalties come within it.",
    ),
    Option(
        "A larger SE can make the one-standard-error rule keep many more predictors.",
        "It raises the limit. That lets in stronger penalties, which keep fewer.",
        "Tie broken towards the weaker penalty",
    ),
    Option(
        "If the rule keeps nothing, none of the predictors is related to default.",
        "It would show only that this rule, on these folds, could not tell.",
        "Seldom kept taken as irrelevant",
    ),
    Option(
        "The mean of the five deviances is a fair score for the tuned model.",
        "It is the lowest point of a curve, and it was picked for being low.",
        "Tuning score taken as performance",
    ),
)


def _create_penalized_loss_cases(draw: Draw) -> list[Case]:
    def draw_case(label: str, coefs: list[float], strength: float, mixing: float) -> Case:
        return Case(
            label, draw.outcomes(8, 2), draw.decimals(8, 0.05, 0.5), coefs, strength, mixing
        )

    return [
        Case("the example", [1, 0], [0.4, 0.1], [0.5, 0.2], 0.1, 0.5),
        draw_case("a negative coefficient", [-0.7, *draw.decimals(2, 0.1, 0.9)], 0.05, 1),
        draw_case("ridge", draw.decimals(3, -0.9, 0.9), 0.2, 0),
        draw_case("an elastic net", draw.decimals(4, -1, 1), 0.03, draw.decimal(0.6, 0.9)),
        draw_case("no penalty", draw.decimals(2, -1, 1), 0, 0.5),
    ]


def _create_added_penalized_loss_cases(draw: Draw) -> list[Case]:
    row_count = draw.integer(3, 15)
    return [
        Case("coefficients that are all 0", [0, 1, 0], [0.3, 0.3, 0.3], [0.0, 0.0], 0.5, 0.5),
        Case("a single large coefficient", [0, 1, 0], [0.1, 0.8, 0.3], [-3.5], 0.02, 0.25),
        Case("a mixing of one third", [0, 1, 0], [0.3, 0.4, 0.3], [2.5, -1.5], 0.8, 1 / 3),
        Case("a λ above 1", [0, 1, 0], [0.3, 0.4, 0.3], [0.02, 0, -0.01], 4, 0.1),
        Case("an event with a very low risk", [1, 0, 0], [0.0005, 0.02, 0.1], [1.5], 0.01, 1),
        Case("a non-event with a very high risk", [0, 1, 0], [0.9995, 0.6, 0.1], [2.5], 0.01, 0),
        Case("more events than non-events", [1, 1, 0], [0.7, 0.9, 0.4], [0.6, -0.6], 0.1, 0.5),
        Case(
            f"{row_count} rows",
            draw.outcomes(row_count, draw.integer(1, row_count // 2)),
            draw.decimals(row_count, 0.01, 0.99, 3),
            draw.decimals(draw.integer(1, 6), -3, 3, 3),
            draw.decimal(0.001, 0.5, 3),
            draw.decimal(0.05, 0.95),
        ),
    ]


WRITE_PENALIZED_LOSS = Exercise(
    id="write-penalized-loss",
    lesson=5,
    section="A penalty on the coefficients",
    title="Write what an elastic net minimizes",
    question="""
        A model has the coefficients `coefs`, on standardized predictors. It gave the risks `p` to
        rows with the 0/1 outcomes `y`. `strength` is λ, and `mixing` is 1 for the lasso and 0 for
        ridge.
    """,
    parts=[
        Function(
            "penalized_loss",
            "the quantity that the elastic net of the lesson minimizes.",
            parameters="y, p, coefs, strength, mixing",
            key=lambda y, p, coefs, strength, mixing: (
                rl.log_loss(y, p) + strength * _compute_unit_penalty(coefs, mixing)
            ),
            cases=_create_penalized_loss_cases,
            added_cases=_create_added_penalized_loss_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "Total instead of mean",
                    lambda y, p, coefs, strength, mixing: (
                        len(y) * rl.log_loss(y, p) + strength * _compute_unit_penalty(coefs, mixing)
                    ),
                    "The penalty is added to the mean log loss.",
                ),
                Mistake(
                    "Deviance instead of log loss",
                    lambda y, p, coefs, strength, mixing: (
                        rl.deviance(y, p) + strength * _compute_unit_penalty(coefs, mixing)
                    ),
                    "The folds are scored by deviance, but the fit minimizes the log loss.",
                ),
                Mistake(
                    "Mixing reversed",
                    lambda y, p, coefs, strength, mixing: (
                        rl.log_loss(y, p) + strength * _compute_unit_penalty(coefs, 1 - mixing)
                    ),
                    "The mixing multiplies the absolute values.",
                ),
                Mistake(
                    "Ridge part not halved",
                    lambda y, p, coefs, strength, mixing: (
                        rl.log_loss(y, p)
                        + strength * (mixing * abs(coefs) + (1 - mixing) * coefs**2).sum()
                    ),
                    "The sum of squares is halved.",
                ),
                Mistake(
                    "Signs of the coefficients kept",
                    lambda y, p, coefs, strength, mixing: (
                        rl.log_loss(y, p)
                        + strength * (mixing * coefs + (1 - mixing) * coefs**2 / 2).sum()
                    ),
                    "A negative coefficient must cost as much as a positive one.",
                ),
                Mistake(
                    "Strength on the lasso part only",
                    lambda y, p, coefs, strength, mixing: (
                        rl.log_loss(y, p)
                        + (strength * mixing * abs(coefs) + (1 - mixing) * coefs**2 / 2).sum()
                    ),
                    "λ multiplies both parts of the penalty. Check your brackets.",
                ),
                Mistake(
                    "Loss left out",
                    lambda y, p, coefs, strength, mixing: (
                        strength * _compute_unit_penalty(coefs, mixing)
                    ),
                    "That is the penalty alone. Add the mean log loss.",
                ),
                Mistake(
                    "Penalty averaged over the coefficients",
                    lambda y, p, coefs, strength, mixing: (
                        rl.log_loss(y, p)
                        + strength * _compute_unit_penalty(coefs, mixing) / len(coefs)
                    ),
                    "The loss is a mean over the rows, but the penalty is a sum.",
                    if_distinct=True,
                ),
                Mistake(
                    "First coefficient taken for the intercept",
                    lambda y, p, coefs, strength, mixing: (
                        rl.log_loss(y, p) + strength * _compute_unit_penalty(coefs[1:], mixing)
                    ),
                    "`coefs` does not include the intercept. Every value in it is penalized.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "It is the mean log loss, for which you may call `rl.log_loss`, plus λ times a size.",
        "The size is mixing × the sum of |coefs|, plus (1 − mixing) / 2 × the sum of coefs².",
    ],
    solution="""
        The first term rewards fitting the rows, and the second penalizes large coefficients.
        With λ = 0 only the log loss is left, which is plain logistic regression.
    """,
    code="""
        def penalized_loss(y, p, coefs, strength, mixing):
            size = mixing * np.abs(coefs).sum() + (1 - mixing) / 2 * np.sum(np.square(coefs))
            return rl.log_loss(y, p) + strength * size
    """,
)


def _find_lambdas_within_se(
    lambdas: Any, scores: Any, se_multiple: float = 1, per_lambda_se: bool = False
) -> Any:
    """Return the `lambdas` within `se_multiple` standard errors of the minimum, in input order.

    The standard error is that at the minimum, or each lambda's if `per_lambda_se` is True.
    """
    mean = scores.mean(axis=1)
    se = scores.std(axis=1, ddof=1) / sqrt(scores.shape[1])
    return lambdas[mean <= mean.min() + se_multiple * (se if per_lambda_se else se[mean.argmin()])]


def _create_one_se_cases(draw: Draw) -> list[Case]:
    def draw_case(label: str, lambdas: list[float], k: int, curvature: float) -> Case:
        fold_offsets = draw.decimals(k, -0.08, 0.08)
        ranks = [sorted(lambdas).index(value) for value in lambdas]
        rows = [
            [round(0.5 + curvature * (i - 1) ** 2 + x * (1 - i / 8), 3) for x in fold_offsets]
            for i in ranks
        ]
        table = np.array(lambdas), np.array(rows)
        is_on_limit = len(_find_lambdas_within_se(*table, 0.999)) != len(
            _find_lambdas_within_se(*table, 1.001)
        )
        has_two_minima = len(_find_lambdas_within_se(*table, 1e-6)) > 1
        if is_on_limit or has_two_minima:  # rounding error would decide, and differ between routes
            return draw_case(label, lambdas, k, curvature)
        return Case(label, lambdas, rows)

    sorted_lambdas = [0.005, 0.01, 0.02, 0.04, 0.08, 0.16]
    return [
        Case("the example", [0.01, 0.1, 1], [[0.4, 0.6], [0.5, 0.6], [0.7, 0.7]]),
        Case("a close call", [0.01, 0.1], [[0.4, 0.6], [0.58, 0.6]]),
        Case("a grid out of order", [0.1, 1, 0.01], [[0.5, 0.6], [0.7, 0.7], [0.4, 0.6]]),
        draw_case("a rising grid", sorted_lambdas, 5, draw.decimal(0.002, 0.006, 4)),
        draw_case("a falling grid", sorted_lambdas[::-1], 3, draw.decimal(0.002, 0.006, 4)),
        draw_case("a flat curve", draw.sample(sorted_lambdas), 4, 0.0004),
        Case("folds that agree exactly", [0.01, 0.1], [[0.5, 0.5], [0.75, 0.75]]),
    ]


def _create_added_one_se_cases(draw: Draw) -> list[Case]:
    """Return fixed cases that tell the SE at the minimum from other standard errors."""
    two_lambdas, three_lambdas = [0.01, 0.1], [0.01, 0.1, 1]
    best_row = [0.4, 0.6]  # the mean is 0.5 and the SE is 0.1, so the limit is 0.6
    return [
        Case("a single λ", [0.05], [best_row]),
        Case("a minimum at the largest λ", two_lambdas, [[0.7, 0.9], best_row]),
        Case("a mean just below the limit", two_lambdas, [best_row, [0.5998, 0.5998]]),
        Case("a mean barely above the limit", two_lambdas, [[0.40003, 0.59997], [0.59999] * 2]),
        Case("a mean just above the limit", two_lambdas, [best_row, [0.6002, 0.6002]]),
        # The mean (0.625), the SE (0.125) and the limit are exact in binary floating point.
        Case("a mean exactly at the limit", two_lambdas, [[0.5, 0.5, 0.5, 1], [0.75] * 4]),
        Case("a larger SE at another λ", three_lambdas, [[0.3, 1.1], best_row, [0.6, 0.7]]),
        Case("a curve that rises and falls", three_lambdas, [best_row, [0.7, 0.8], [0.5, 0.6]]),
        Case(
            "a lower mean at a larger λ",
            [*three_lambdas, 10],
            [best_row, [0.58] * 2, [0.52] * 2, [0.9] * 2],
        ),
        Case("one fold with a high deviance", two_lambdas, [[0.4, 0.4, 0.7], [0.3, 0.3, 1.5]]),
        Case("a smaller SE at another λ", three_lambdas, [best_row, [0.52] * 2, [0.58] * 2]),
        Case("four folds", two_lambdas, [best_row * 2, [0.555] * 4]),
        Case("ten folds", two_lambdas, [best_row * 5, [0.54] * 10]),
    ]


def _find_lambda_with_aggregated_se(lambdas: Any, scores: Any, aggregate: Any) -> float:
    """Return the one-SE lambda, with `aggregate` of all the SEs for the SE at the minimum."""
    mean = scores.mean(axis=1)
    se = scores.std(axis=1, ddof=1) / sqrt(scores.shape[1])
    return lambdas[mean <= mean.min() + aggregate(se)].max()


_LAMBDA_COUNT_MISTAKE = Mistake(
    "Divided by the number of lambdas",
    lambda lambdas, scores: _find_lambdas_within_se(
        lambdas, scores, sqrt(scores.shape[1] / len(lambdas))
    ).max(),
    "Divide by the square root of the number of folds, which are the columns.",
)
_OTHER_SE_MISTAKES = [
    Mistake(
        "Largest SE used",
        lambda lambdas, scores: _find_lambda_with_aggregated_se(lambdas, scores, np.max),
        "You used the largest SE of any λ. Which row's SE sets the limit?",
        if_distinct=True,
    ),
    Mistake(
        "Smallest SE used",
        lambda lambdas, scores: _find_lambda_with_aggregated_se(lambdas, scores, np.min),
        "You used the smallest SE of any λ. It need not be in the row with the lowest mean.",
        if_distinct=True,
    ),
    Mistake(
        "Standard errors averaged",
        lambda lambdas, scores: _find_lambda_with_aggregated_se(lambdas, scores, np.mean),
        "You used the mean of all the SEs. The limit comes from one row alone.",
        if_distinct=True,
    ),
]

WRITE_ONE_SE_RULE = Exercise(
    id="write-one-se-rule",
    lesson=5,
    section="Let the folds choose",
    title="Write the one-standard-error rule",
    question="""
        `scores` holds held-out deviances, with a row for each of the `lambdas` and a column for
        each fold. The `lambdas` may come in any order. Take the SE from the sample standard
        deviation (`ddof=1`), and count a mean that is exactly at the limit as within it.
    """,
    parts=[
        Function(
            "one_se_lambda",
            "the λ that the one-standard-error rule chooses.",
            parameters="lambdas, scores",
            key=lambda lambdas, scores: _find_lambdas_within_se(lambdas, scores).max(),
            cases=_create_one_se_cases,
            added_cases=_create_added_one_se_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "Minimum rule instead",
                    lambda lambdas, scores: _find_lambdas_within_se(lambdas, scores, 0).max(),
                    "That is the minimum. Go on to the largest λ within one SE of it.",
                ),
                Mistake(
                    "Tie broken towards the weaker penalty",
                    lambda lambdas, scores: _find_lambdas_within_se(lambdas, scores).min(),
                    "Of the tied values, the rule wants the largest λ.",
                ),
                Mistake(
                    "Grid assumed to be in order",
                    lambda lambdas, scores: _find_lambdas_within_se(lambdas, scores)[-1],
                    "The last λ within the limit need not be the largest.",
                ),
                Mistake(
                    "Standard deviation instead of standard error",
                    lambda lambdas, scores: _find_lambdas_within_se(
                        lambdas, scores, sqrt(scores.shape[1])
                    ).max(),
                    "Divide the standard deviation by the square root of the number of folds.",
                ),
                Mistake(
                    "Population standard deviation",
                    lambda lambdas, scores: _find_lambdas_within_se(
                        lambdas, scores, sqrt(1 - 1 / scores.shape[1])
                    ).max(),
                    "NumPy's `std` needs `ddof=1` here.",
                ),
                Mistake(
                    "Each lambda's own SE used",
                    lambda lambdas, scores: _find_lambdas_within_se(
                        lambdas, scores, per_lambda_se=True
                    ).max(),
                    "Only the SE at the minimum sets the limit.",
                ),
                replace(_LAMBDA_COUNT_MISTAKE, if_distinct=True),
                *_OTHER_SE_MISTAKES,
            ],
        )
    ],
    hints=[
        "`scores.mean(axis=1)` is the curve, and `argmin` finds its lowest row.",
        "Work out one limit from that row. Then pick from `lambdas[mean <= limit]`.",
    ],
    solution="""
        The minimum is always within its own limit, so there is always something to choose. Taking
        the largest value, not the last position, makes the order of the grid irrelevant.
    """,
    code="""
        def one_se_lambda(lambdas, scores):
            mean = scores.mean(axis=1)
            best = mean.argmin()
            se = scores[best].std(ddof=1) / np.sqrt(scores.shape[1])
            return lambdas[mean <= mean[best] + se].max()
    """,
)


def _compute_penalized_wine_scores(v: Values) -> dict[str, Any]:
    X, y = rl.datasets.wine()
    X = X.drop_duplicates()
    y = y[X.index]
    folds = rl.assign_folds(y, 5, seed=v.seed)

    def compute_held_out_deviance(mixing: float) -> float:
        oof = rl.out_of_fold(rl.PenalizedLogistic(mixing, v.strength), X, y, folds)
        return rl.deviance(y, oof["prob"])

    model = rl.PenalizedLogistic(v.mixing, v.strength).fit(X, y)
    return {
        "held_out": compute_held_out_deviance(v.mixing),
        "as_lasso": compute_held_out_deviance(1),
        "in_sample": rl.deviance(y, model.predict_risk(X)),
        "kept": len(model.selected_),
        "positive": int((model.coef_ > 0).sum()),
        "lasso_kept": len(rl.PenalizedLogistic(1, v.strength).fit(X, y).selected_),
        "events": y.sum(),
        "null": rl.deviance(y, np.full(len(y), y.mean())),
    }


PENALIZE_THE_WINES = Exercise(
    id="penalize-the-wines",
    lesson=5,
    section="A penalty on the coefficients",
    kind="analysis",
    title="One point on a real curve",
    question="""
        Each red wine has 11 laboratory measures, and the event is a rating of exactly 4 out of 10.
        The cell drops repeated rows, so that no model is scored on a copy of a training row. Then
        it assigns five stratified folds. Take an elastic net with a mixing of {mixing}, at a fixed
        λ of {strength}.
    """,
    default={"seed": 1, "mixing": 0.5, "strength": 0.012},
    draw=lambda draw: {
        "seed": draw.integer(1, 99),
        "mixing": draw.choice([0.3, 0.4, 0.5, 0.6]),
        "strength": draw.decimal(0.008, 0.02, 3),
    },
    starter="""
        X, y = rl.datasets.wine()
        X = X.drop_duplicates()
        y = y[X.index]
        folds = rl.assign_folds(y, 5, seed={q}.given.seed)
    """,
    work=_compute_penalized_wine_scores,
    parts=[
        Number(
            "held_out",
            "the mean deviance of its out-of-fold risks, pooled over all the wines",
            key=lambda v: v.held_out,
            tolerance=5e-5,
            mistakes=[
                Mistake(
                    "Scored on the training rows",
                    lambda v: v.in_sample,
                    "That scores the rows that the model was fitted to. Predict out of fold.",
                ),
                Mistake(
                    "Log loss instead of deviance",
                    lambda v: v.held_out / 2,
                    "That is the log loss. The deviance is twice as large.",
                ),
                Mistake(
                    "Mixing left at its default",
                    lambda v: v.as_lasso,
                    "That is the lasso. Pass `l1_ratio={mixing}`.",
                ),
            ],
        ),
        Count(
            "n_kept",
            "how many predictors it keeps when it is fitted to all these wines",
            key=lambda v: v.kept,
            mistakes=[
                Mistake(
                    "Dropped predictors counted",
                    lambda v: 11 - v.kept,
                    "That many coefficients are 0. Count the others.",
                ),
                Mistake(
                    "Lasso's count",
                    lambda v: v.lasso_kept,
                    "The lasso keeps that many. Check that you passed `l1_ratio={mixing}`, and "
                    "that you counted the negative coefficients too.",
                ),
                Mistake(
                    "Every coefficient counted",
                    lambda v: 11,
                    "`coef_` has a place for every predictor. Count those that are not 0.",
                ),
                Mistake(
                    "Negative coefficients taken as dropped",
                    lambda v: v.positive,
                    "That many coefficients are positive. A negative one is kept too.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "The model is `rl.PenalizedLogistic(l1_ratio={mixing}, penalty={strength})`.",
        "Pass it to `rl.out_of_fold` for the first part. For the second, fit it: see `selected_`.",
    ],
    solution="""
        With {events} events, the held-out deviance is {held_out:.4f}, against {null:.4f} for the
        baseline. On its own rows the model scores {in_sample:.4f}, which is optimistic.
    """,
    code="""
        model = rl.PenalizedLogistic(l1_ratio={mixing}, penalty={strength})
        held_out = rl.deviance(y, rl.out_of_fold(model, X, y, folds)["prob"])
        n_kept = len(model.fit(X, y).selected_)
    """,
)


def _compute_lambda_range(v: Values) -> dict[str, Any]:
    """Return the range of the one-SE lambda over ten fold assignments."""
    X, y = rl.datasets.heart_failure(v.horizon)
    fold_assignments = [rl.assign_folds(y, 5, seed=seed) for seed in range(v.first, v.first + 10)]
    fits = [rl.PenalizedLogistic(0.5, cv=folds).fit(X, y) for folds in fold_assignments]
    lambdas_1se, lambdas_min = np.array([(fit.lambda_1se_, fit.lambda_min_) for fit in fits]).T
    return {
        "last": v.first + 9,
        "events": y.sum(),
        "lowest": lambdas_min,
        "low": lambdas_1se.min(),
        "high": lambdas_1se.max(),
    }


LAMBDA_OVER_DEALS = Exercise(
    id="lambda-over-deals",
    lesson=5,
    section="Assign the folds again",
    kind="analysis",
    title="How far does λ move?",
    question="""
        Take the heart-failure patients, with death within {horizon} days as the event. For each
        seed from {first} to {last}, both included, assign folds with
        `rl.assign_folds(y, 5, seed=seed)`. On those folds, let `rl.PenalizedLogistic` tune an
        elastic net with a mixing of 0.5.
    """,
    default={"horizon": 60, "first": 1},
    draw=lambda draw: {
        "horizon": draw.choice([40, 50, 60, 90]),
        "first": draw.integer(11, 491, step=10),
    },
    starter="X, y = rl.datasets.heart_failure(horizon={q}.given.horizon)",
    work=_compute_lambda_range,
    parts=[
        Number(
            "times",
            "the largest λ that the one-standard-error rule chooses, divided by the smallest",
            key=lambda v: v.high / v.low,
            decimals=2,
            mistakes=[
                Mistake(
                    "Minimum rule instead",
                    lambda v: v.lowest.max() / v.lowest.min(),
                    "That is the spread of `lambda_min_`. Read `lambda_1se_`.",
                ),
                Mistake(
                    "Same folds every time",
                    lambda v: 1,
                    "Your ten fits agree exactly. Pass each new set of folds as `cv=`.",
                ),
                Mistake(
                    "Ratio upside down",
                    lambda v: v.low / v.high,
                    "Divide the largest by the smallest.",
                ),
                Mistake(
                    "Difference instead of ratio",
                    lambda v: v.high - v.low,
                    "That is the largest minus the smallest. Divide instead.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "report",
            "what may you do with these ten fits?",
            [
                Option(
                    "Report the range of λ, as the part of its variation that is due to the folds.",
                    "Only the folds changed, so the range of λ shows their effect alone.",
                ),
                Option(
                    "Average all ten tuning curves, and choose a single λ from the averaged curve.",
                    "An average of the curves depends less on the folds, though it adds no events.",
                ),
                Option(
                    "Report the lowest point of all ten curves, as the score to expect in use.",
                    "It was picked for being low. Nest the tuning to score the model.",
                    "Tuning score taken as performance",
                ),
                Option(
                    "Count the result as resting on ten times as many deaths.",
                    "They are the same {events} deaths, assigned to folds in ten ways.",
                    "Repeats counted as new events",
                ),
                Option(
                    "Report the range of λ, as the range that new samples of patients would give.",
                    "Only the folds changed. New patients would move λ as well.",
                    "New folds taken for new samples",
                ),
            ],
            many=True,
        ),
    ],
    hints=[
        "Loop over `range({first}, {last} + 1)`, and pass each set of folds as `cv=folds`.",
        "After `fit`, the rule's choice is `lambda_1se_`. Collect the ten in a list.",
    ],
    solution="""
        On the same patients and the same {events} deaths, the rule chooses anything from {low:.4f}
        to {high:.4f}. The λ from one fold assignment is just one value in that range.
    """,
    code="""
        chosen = []
        for seed in range({first}, {last} + 1):
            folds = rl.assign_folds(y, 5, seed=seed)
            chosen.append(rl.PenalizedLogistic(l1_ratio=0.5, cv=folds).fit(X, y).lambda_1se_)
        times = max(chosen) / min(chosen)
    """,
)

LAMBDA_OVER_FOLDS = extend_option_pool(
    LAMBDA_OVER_DEALS,
    "lambda-over-folds",
    Option(
        "Report which predictors each of the ten fits kept.",
        "A different λ can keep different predictors, and readers should see that.",
    ),
    Option(
        "Expect a finer grid of λ to make the ten fits agree.",
        "The ten curves have their minima in different places, on any grid.",
        "Smooth curve taken as precise",
    ),
    Option(
        "Conclude that the later digits of a single fit's λ probably mean very little.",
        "New folds alone change λ by far more than its last digits.",
    ),
    Option(
        "Keep the seed whose λ gives the list of predictors that you like best.",
        "Then your wishes would choose the model, and not the data.",
        "Best seed picked",
    ),
    Option(
        "Conclude that the solver probably stopped too early in at least some of the fits.",
        "Each fit is accurate. They differ because their folds differ.",
        "Sampling variation taken for a fault",
    ),
    Option(
        "Say that new patients would move λ too, which these fits leave out.",
        "All ten fits used the same patients, so one source of variation is missing.",
    ),
)

(_ONE_SE_PART,) = cast(list[Function], WRITE_ONE_SE_RULE.parts)
CODE_THE_ONE_SE_RULE = replace(
    WRITE_ONE_SE_RULE,
    id="code-the-one-se-rule",
    replaces=WRITE_ONE_SE_RULE.id,
    parts=[
        replace(
            _ONE_SE_PART,
            cases=lambda draw: [
                *_create_one_se_cases(draw),
                Case("more folds than λs", [0.01, 0.1], [[0.4, 0.4, 0.6, 0.6], [0.57] * 4]),
                Case("a mean just past the limit", [0.01, 0.1], [[0.4, 0.6], [0.62, 0.62]]),
            ],
            mistakes=[
                *(mistake for mistake in _ONE_SE_PART.mistakes if not mistake.if_distinct),
                _LAMBDA_COUNT_MISTAKE,
                *_OTHER_SE_MISTAKES,
            ],
        )
    ],
)

EXERCISES = [
    PRICE_OF_SLOPES,
    CONVERT_A_PENALTY,
    READ_A_TUNING_CURVE,
    UNEVEN_TUNING_FOLDS,
    JUDGE_TUNING_FOLDS,
    WRITE_PENALIZED_LOSS,
    WRITE_ONE_SE_RULE,
    CODE_THE_ONE_SE_RULE,
    PENALIZE_THE_WINES,
    LAMBDA_OVER_DEALS,
    LAMBDA_OVER_FOLDS,
]
