"""Exercises for lesson 11: recalibrating when no formula exists."""

from dataclasses import dataclass, replace
from typing import Any, override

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

from ._logistic_model import create_logistic_model
from ._wine_data import DISTINCT_WINES_CODE, load_distinct_wines


def _logit(p: Any) -> Any:
    return np.log(p / (1 - p))


def _expit(x: Any) -> Any:
    return 1 / (1 + np.exp(-x))


def _fit_line(model: Any, x: Any, y: Any) -> tuple[float, float]:
    """Return the intercept and slope of a logistic `model` fitted to the one predictor `x`."""
    log_odds_at_0, log_odds_at_1 = _logit(
        model.fit(x[:, None], y).predict_proba(np.array([[0.0], [1.0]]))[:, 1]
    )
    return log_odds_at_0, log_odds_at_1 - log_odds_at_0


_ROUNDED_EARLY_MESSAGE = (
    "Your steps are right, but you rounded the log odds. Round only the final answer."
)

APPLY_A_RECALIBRATION = Exercise(
    id="apply-a-recalibration",
    lesson=11,
    section="Learn the correction from data",
    title="Through the line and back",
    question="""
        A weighted model of turbine faults was recalibrated on held-out rows. The line is:
        new log odds = a + b × old log odds, with a = {a} and b = {b}. Keep all the digits from one
        step to the next, and round only your final answers.
    """,
    default={"a": -2.3, "b": 0.6, "old": 0.85, "t": 0.05},
    draw=lambda draw: {
        "a": draw.decimal(-3, -1.5, 1),
        "b": draw.decimal(0.4, 0.8),
        "old": draw.decimal(0.65, 0.95),
        "t": draw.choice([0.02, 0.04, 0.05, 0.08]),
    },
    work=lambda v: {"x": _logit(v.old), "new": v.a + v.b * _logit(v.old), "x_t": _logit(v.t)},
    parts=[
        Number(
            "new_risk",
            "the recalibrated risk of a turbine whose old risk was {old}",
            key=lambda v: _expit(v.new),
            mistakes=[
                Mistake(
                    "Line applied to the probability",
                    lambda v: _expit(v.a + v.b * v.old),
                    "The line works on log odds. Convert {old} before you multiply by b.",
                ),
                Mistake(
                    "Slope left out",
                    lambda v: _expit(v.a + v.x),
                    "That only shifts the log odds. Multiply them by b first.",
                ),
                Mistake(
                    "Left as log odds",
                    lambda v: v.new,
                    "Those are the new log odds. Turn them back into a risk.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: np.exp(v.new),
                    "Those are the new odds. The risk is odds / (1 + odds).",
                    if_distinct=True,
                ),
                Mistake(
                    "Rounded too early",
                    lambda v: round(_expit(round(v.a + v.b * round(v.x, 3), 3)), 4),
                    _ROUNDED_EARLY_MESSAGE,
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "old_cut",
            "the old risk that becomes exactly {t} after recalibration",
            key=lambda v: _expit((v.x_t - v.a) / v.b),
            mistakes=[
                Mistake(
                    "Line applied forwards",
                    lambda v: _expit(v.a + v.b * v.x_t),
                    "That is what an old risk of {t} becomes. Here {t} is the new risk.",
                ),
                Mistake(
                    "Slope left out",
                    lambda v: _expit(v.x_t - v.a),
                    "You undid the shift. Undo the multiplication by b as well.",
                ),
                Mistake(
                    "Steps undone in the wrong order",
                    lambda v: _expit(v.x_t / v.b - v.a),
                    "Undo the last step first: subtract `a`, and then divide by `b`.",
                ),
                Mistake(
                    "Left as log odds",
                    lambda v: (v.x_t - v.a) / v.b,
                    "Those are the old log odds. Turn them back into a risk.",
                    if_distinct=True,
                ),
                Mistake(
                    "Rounded too early",
                    lambda v: round(_expit(round((round(v.x_t, 3) - v.a) / v.b, 3)), 4),
                    _ROUNDED_EARLY_MESSAGE,
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "The log odds of p are log(p / (1 − p)), and the risk for log odds x is 1 / (1 + exp(−x)).",
        "For the second part, solve a + b × x = log odds of {t} for x, then turn x into a risk.",
    ],
    solution="""
        A risk of {old} has log odds {x:.6f}, which the line takes to {new:.6f}. Going back, {t} has
        log odds {x_t:.6f}: subtract a and divide by b. The line keeps the order, so flagging old
        risks from that cut picks the same turbines as flagging new risks from {t}.
    """,
    code="""
        from scipy.special import expit, logit

        a, b = {a}, {b}
        new_risk = expit(a + b * logit({old}))
        old_cut = expit((logit({t}) - a) / b)
    """,
)


def _compare_with_ideal(value: float, ideal: float, se: float) -> int:
    """Return −1 or 1 if `value` is over two standard errors below or above `ideal`, else 0."""
    return int(np.sign(value - ideal)) if abs(value - ideal) > 2 * se else 0


_MISCALIBRATION_STATEMENTS = [
    ("The risks are too high on average.", "intercept", -1),
    ("The risks are too low on average.", "intercept", 1),
    ("The risks are too spread out.", "slope", -1),
    ("The risks are too close together.", "slope", 1),
]
_MEASURE_FEEDBACK = {
    "intercept": "The intercept is what must be added to the log odds; its ideal is 0.",
    "slope": "The slope is what the log odds must be multiplied by; its ideal is 1.",
}


def _create_statement_options(text: str, measure: str, sign: int) -> list[Option]:
    """Return `text` as three options: correct, direction reversed, and within sampling error."""
    feedback = _MEASURE_FEEDBACK[measure]
    within_error_feedback = f"The {measure} is within two standard errors of its ideal."
    return [
        Option(text, feedback, when=lambda v: v.signs[measure] == sign),
        Option(text, feedback, "Direction reversed", when=lambda v: v.signs[measure] == -sign),
        Option(
            text,
            within_error_feedback,
            "Sampling variation read as miscalibration",
            when=lambda v: not v.signs[measure],
        ),
    ]


READ_INTERCEPT_AND_SLOPE = Exercise(
    id="read-intercept-and-slope",
    lesson=11,
    section="Two numbers for what is wrong",
    title="Read an intercept and a slope",
    question="""
        A flood model is checked on a new river basin. Its calibration intercept is {intercept}
        (standard error {intercept_se}) and its calibration slope is {slope} (standard error
        {slope_se}). Count a fault as shown only if the figure is more than two standard errors from
        the value that a calibrated model would have.
    """,
    default={"intercept": 0.74, "intercept_se": 0.16, "slope": 0.71, "slope_se": 0.21},
    draw=lambda draw: {
        "intercept": draw.decimal(-1.2, 1.2),
        "intercept_se": draw.decimal(0.12, 0.25),
        "slope": draw.decimal(0.35, 1.8),
        "slope_se": draw.decimal(0.1, 0.22),
    },
    work=lambda v: {
        "z_intercept": v.intercept / v.intercept_se,
        "z_slope": (v.slope - 1) / v.slope_se,
        "signs": {
            "intercept": _compare_with_ideal(v.intercept, 0, v.intercept_se),
            "slope": _compare_with_ideal(v.slope, 1, v.slope_se),
        },
    },
    require=lambda v: all(abs(abs(z) - 2) > 0.4 for z in (v.z_intercept, v.z_slope)),
    parts=[
        Choice(
            "shown",
            "what do these figures show?",
            [
                *(
                    option
                    for statement in _MISCALIBRATION_STATEMENTS
                    for option in _create_statement_options(*statement)
                ),
                Option(
                    "Recalibration will raise the AUC.",
                    "A rising line keeps the rows in order, so the AUC stays as it is.",
                    "Recalibration expected to improve the ranking",
                ),
            ],
            many=True,
        )
    ],
    hints=[
        "How many standard errors is the intercept from 0, and the slope from 1?",
        "Each describes the correction that is needed. If you must add, were the risks too high?",
    ],
    solution="""
        In standard errors, the intercept differs from 0 by {z_intercept:+.1f}, and the slope from
        1 by {z_slope:+.1f}. A negative intercept means risks that are too high, and a slope below 1
        means risks that are too spread out.
    """,
)


def _fit_isotonic_steps(rows: list[int], events: list[int]) -> list[float]:
    """Return each group's isotonic risk.

    The max-min formula needs no SciPy, whose import would slow a learner's first check.
    """
    n = len(rows)
    share = {
        (a, b): sum(events[a:b]) / sum(rows[a:b]) for a in range(n) for b in range(a + 1, n + 1)
    }
    return [
        max(min(share[a, b] for b in range(i + 1, n + 1)) for a in range(i + 1)) for i in range(n)
    ]


def _draw_five_groups(draw: Draw) -> dict[str, Any]:
    rows = [draw.integer(*bounds, step=5) for bounds in [(60, 120), (40, 80), (25, 45), (50, 90)]]
    events = [0, draw.integer(1, 2), draw.integer(3, 6), draw.integer(2, 5), draw.integer(5, 8)]
    return {"rows": [*rows, draw.integer(20, 30)], "events": events, "new": draw.integer(30, 95)}


def _compute_isotonic_risks(v: Values) -> dict[str, Any]:
    shares = np.divide(v.events, v.rows)
    steps = _fit_isotonic_steps(v.rows, v.events)
    return {
        "shares": shares,
        "steps": steps,
        "share_list": ", ".join(f"{share:.3f}" for share in shares),
        "counts": ", ".join(f"{k} of {n}" for k, n in zip(v.events, v.rows, strict=True)),
    }


ISOTONIC_BY_HAND = Exercise(
    id="isotonic-by-hand",
    lesson=11,
    section="Isotonic calibration",
    title="Build the staircase",
    question="""
        A model of raids on bird nests gives only five different risks, so it sorts the held-out
        nests into five groups. From the lowest risk to the highest, the nests raided were {counts}.
        You apply isotonic calibration, from the lesson's optional part.
    """,
    default={"rows": [90, 60, 30, 70, 25], "events": [0, 1, 4, 3, 6], "new": 80},
    draw=_draw_five_groups,
    work=_compute_isotonic_risks,
    require=lambda v: v.steps[1] < v.steps[2] < v.shares[2] and v.steps[3] < v.steps[4],
    parts=[
        Number(
            "third_risk",
            "the calibrated risk of the third group",
            key=lambda v: v.steps[2],
            mistakes=[
                Mistake(
                    "Groups not merged",
                    lambda v: v.shares[2],
                    "That is the group's own share, but the next group's is lower. Merge them.",
                ),
                Mistake(
                    "Group sizes ignored",
                    lambda v: v.shares[2:4].mean(),
                    "The two groups differ in size. Pool their events and their rows.",
                ),
                Mistake(
                    "Shares sorted instead of merged",
                    lambda v: v.shares[3],
                    "That is the fourth group's share. Groups out of order share one risk.",
                ),
            ],
        ),
        Number(
            "surprise",
            "if the first group's true risk is 0.01, the chance that at least one of {new} new "
            "nests in that group is raided (nests are independent)",
            key=lambda v: 1 - 0.99**v.new,
            mistakes=[
                Mistake(
                    "Chance of none",
                    lambda v: 0.99**v.new,
                    "That is the chance that no nest is raided.",
                ),
                Mistake(
                    "Expected count instead of chance",
                    lambda v: 0.01 * v.new,
                    "That is the expected number of raids. Start from the chance of none.",
                ),
                Mistake(
                    "Exactly one instead of at least one",
                    lambda v: v.new * 0.01 * 0.99 ** (v.new - 1),
                    "That is the chance of exactly one raid. Two or more count as well.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "then",
            "if that happens, what is the calibrated model's mean log loss on the new nests?",
            [
                Option(
                    "Infinite, even if just a single nest is raided.",
                    "Its step has a risk of exactly 0.",
                ),
                Option(
                    "Infinite, provided that most nests are raided.",
                    "Work out the loss of one raided nest. Can the others' losses offset it?",
                    "Risk of 0 taken as harmless",
                ),
                Option(
                    "Finite, as one nest is averaged with the rest.",
                    "What risk does the first step give, and what is minus its logarithm?",
                    "Risk of 0 taken as harmless",
                ),
                Option(
                    "Finite, as the staircase stays a little above 0.",
                    "A step's risk is its share of events, with nothing added.",
                    "Isotonic taken to smooth",
                ),
                Option(
                    "Zero, as the step matches this group's share.",
                    "It matched the calibration rows. These nests are new.",
                    "Calibration rows taken for new rows",
                ),
            ],
        ),
    ],
    hints=[
        "Work out each group's share of events. Where does the share go down?",
        "Merge those two groups: their joint share is all their events over all their rows.",
        "For the second part, find the chance that none of the {new} is raided.",
    ],
    solution="""
        The shares are {share_list}. The third is above the fourth, so the two are pooled. The first
        step stays at exactly 0, although a true risk of 0.01 easily gives no events in so few rows.
        One raid there makes the log loss infinite.
    """,
    code="""
        rows, events = {rows}, {events}
        third_risk = (events[2] + events[3]) / (rows[2] + rows[3])
        surprise = 1 - 0.99**{new}
    """,
)


def _compute_calibration_intercept(y: Any, p: Any) -> float:
    """Return the intercept by bisection. ``rl.calibration_line`` is too slow for every case."""
    log_odds, event_count = _logit(p), y.sum()
    low, high = -32.0, 32.0
    while high - low > 1e-12:
        middle = (low + high) / 2
        if _expit(log_odds + middle).sum() < event_count:
            low = middle
        else:
            high = middle
    return high


def _create_intercept_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [1, 0, 0, 1, 0], [0.8, 0.3, 0.7, 0.6, 0.5]),
        Case("risks that are too high", draw.outcomes(60, 5), draw.decimals(60, 0.1, 0.9)),
        Case("risks that are too low", draw.outcomes(40, 8), draw.decimals(40, 0.001, 0.05, 3)),
        Case("a single event", [0, 1, 0, 0], [0.01, 0.1, 0.04, 0.02]),
        Case("one risk for everyone", draw.outcomes(200, 2), [0.5] * 200),
    ]


def _create_added_intercept_cases(draw: Draw) -> list[Case]:
    # The intercepts are about 19.66 and -19.66. The log odds are evenly spaced, so the gradient
    # does not vanish between 0 and the root, and a solver that starts from 0 still converges.
    low_risks = [0.9, 0.5, 0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9]
    high_risks = [round(1 - risk, 9) for risk in low_risks]
    return [
        Case("risks that are far too low", [1] * 8 + [0, 1, 1], low_risks),
        Case("risks that are far too high", [0] * 8 + [1, 0, 0], high_risks),
        Case("more events than non-events", [1, 0, 1, 1], [0.3, 0.4, 0.2, 0.6]),
    ]


def _search_narrow_bracket(y: Any, p: Any) -> float:
    """Return the calibration intercept. Raise a ValueError unless it is between -10 and 10."""
    from scipy.optimize import brentq

    return brentq(lambda a: _expit(_logit(p) + a).mean() - y.mean(), -10, 10)


def _fit_intercept_with_free_slope(y: Any, p: Any) -> float:
    """Return the intercept of a logistic regression on logit(`p`), with the slope fitted too."""
    from scipy.optimize import minimize

    sign = 2 * y - 1
    x = _logit(p)
    return float(minimize(lambda c: np.logaddexp(0, -sign * (c[0] + c[1] * x)).sum(), [0, 1]).x[0])


_FREE_SLOPE_MISTAKE = Mistake(
    "Intercept of the free regression",
    _fit_intercept_with_free_slope,
    "That is the a of a line whose slope was fitted too. The calibration intercept holds the slope "
    "at 1.",
)


@dataclass(frozen=True)
class _InterceptFunction(Function):
    """A `Function` that detects `_FREE_SLOPE_MISTAKE` from the first case alone.

    Some later cases have no unique maximum-likelihood line, so solvers disagree on them.
    """

    @override
    def grade_answer(self, answer: Any, v: Values) -> Any:
        verdict = super().grade_answer(answer, v)
        if verdict.status in ("wrong", "mistake") and verdict.mistake != _FREE_SLOPE_MISTAKE.name:
            example_trial = answer["trials"][0]
            result = example_trial.get("value") if isinstance(example_trial, dict) else None
            free_slope_trials = self.run_cases(_fit_intercept_with_free_slope, self.get_cases())
            free_slope_intercept = next(free_slope_trials)["value"]
            if isinstance(result, float) and abs(result - free_slope_intercept) < 0.01:
                return _FREE_SLOPE_MISTAKE.build_verdict(v)
        return verdict


WRITE_CALIBRATION_INTERCEPT = Exercise(
    id="write-calibration-intercept",
    lesson=11,
    section="Two numbers for what is wrong",
    title="Write the calibration intercept",
    question="""
        There are always both events and non-events, no risk is exactly 0 or 1, and the answer
        lies between −20 and 20. The check wants six significant digits, so use a solver. A grid of
        trial values is too coarse.
    """,
    parts=[
        _InterceptFunction(
            "my_intercept",
            "the calibration intercept of the risks `p` for the 0/1 outcomes `y`.",
            parameters="y, p",
            key=_compute_calibration_intercept,
            libraries=["numpy", "scipy"],
            cases=_create_intercept_cases,
            added_cases=_create_added_intercept_cases,
            draws=4,
            equivalent=dict.fromkeys(
                [
                    "return brentq(lambda a: expit(logit(p) + a).mean() - y.mean(), -21, 20)",
                    "return brentq(lambda a: expit(logit(p) + a).mean() - y.mean(), -20, 21)",
                ],
                "A wider bracket contains the same unique root.",
            ),
            mistakes=[
                Mistake(
                    "Log odds of the mean risk",
                    lambda y, p: _logit(y.mean()) - _logit(p.mean()),
                    "That is right only when all risks are equal. Shift each row, then average.",
                ),
                Mistake(
                    "Mean of the log odds",
                    lambda y, p: _logit(y.mean()) - _logit(p).mean(),
                    "It is the mean *risk* that must match the prevalence, not the mean log odds.",
                ),
                Mistake(
                    "Direction reversed",
                    lambda y, p: -_compute_calibration_intercept(y, p),
                    "The intercept is added to the log odds, so risks too high make it negative.",
                ),
                Mistake(
                    "Difference of risks",
                    lambda y, p: y.mean() - p.mean(),
                    "The intercept is a shift in the log odds, not in the risks.",
                ),
                _FREE_SLOPE_MISTAKE,
                Mistake(
                    "Search too narrow",
                    _search_narrow_bracket,
                    "The answer can be anywhere between −20 and 20. Search that whole range.",
                    if_distinct=True,
                ),
                Mistake(
                    "Log of observed over expected",
                    lambda y, p: np.log(y.mean() / p.mean()),
                    "That multiplies every risk by one number. The intercept shifts the log odds.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Write a function of a: the mean risk after adding a to each log odds, minus `y.mean()`.",
        "`scipy.optimize.brentq(f, -20, 20)` finds where `f` is 0.",
    ],
    solution="""
        The mean risk rises steadily with the shift, so just one shift makes it equal the
        prevalence. There is no formula for it, because the same shift moves each risk differently.
    """,
    code="""
        from scipy.optimize import brentq
        from scipy.special import expit, logit

        def my_intercept(y, p):
            return brentq(lambda a: expit(logit(p) + a).mean() - y.mean(), -20, 20)
    """,
)

_PLAN_OPTIONS = [
    Option(
        "In each outer fold, fit an unweighted line to the inner out-of-fold risks of all the "
        "training rows.",
        "Inner out-of-fold risks are new to the model, and leave the scored fold untouched.",
    ),
    Option(
        "In each outer fold, fit the model on most of the training rows, and an unweighted line on "
        "the remaining ones.",
        "Setting some training rows aside for the line uses the events less well than inner folds "
        "do, but nothing leaks.",
    ),
    Option(
        "In each outer fold, fit the model on all the training rows, and an unweighted line on the "
        "same rows.",
        "Boosting looks far better on rows that it saw, so the line learns the wrong correction.",
        "Calibrated on the training rows",
    ),
    Option(
        "In each outer fold, fit a weighted line to the inner out-of-fold risks of the training "
        "rows.",
        "The line would match a population in which half of the loans default.",
        "Calibrated with weights",
    ),
    Option(
        "After the outer folds, fit one unweighted line to the out-of-fold risks, and score what "
        "it gives them.",
        "The line has seen the outcomes that score it, so its slope must look perfect.",
        "Scored on the calibration rows",
    ),
]
_EXTRA_PLAN_OPTIONS = [
    Option(
        "Fit an unweighted line to a random half of the new loans, and score it on the other half.",
        "New loans can serve both the line and the score, if each loan serves only one of them.",
    ),
    Option(
        "Split the loans at random into three parts. Fit the model on the first, fit an unweighted "
        "line on the second, and score on the third.",
        "One split is imprecise, but it is sound if each of the three jobs has its own rows.",
    ),
    Option(
        "Fit an unweighted line to the out-of-fold risks, and score it on new loans.",
        "A line may learn from every out-of-fold risk, if other loans are left to score it.",
    ),
    Option(
        "Fit an unweighted line to the new loans, and score it on those same loans.",
        "The loans are new to the model, but not to the line. Its slope must look perfect there.",
        "Scored on the calibration rows",
    ),
    Option(
        "In each outer fold, fit an unweighted line to the inner out-of-fold risks of the defaults "
        "and of an equal number of other loans.",
        "Dropping other loans acts like a weight. The line would expect half of loans to default.",
        "Calibrated at the wrong prevalence",
    ),
    Option(
        "In each outer fold, fit a line for each of several inner splits, and keep the one with "
        "the best score on the outer fold.",
        "The scored fold helped to choose the line, so its score is optimistic.",
        "Scored on the calibration rows",
    ),
]

SOUND_RECALIBRATION_PLANS = Exercise(
    id="sound-recalibration-plans",
    lesson=11,
    section="Which rows should the line learn from?",
    title="Which plans are sound?",
    question="""
        A weighted boosting model predicts which loans default. You want to recalibrate it with a
        line, and to report honest out-of-fold scores for the recalibrated risks.
    """,
    parts=[
        Choice(
            "sound",
            "which plans give both a sound line and honest scores?",
            _PLAN_OPTIONS,
            many=True,
        )
    ],
    hints=[
        "Rows have three jobs here: fitting the model, fitting the line, and scoring.",
        "For each plan, ask whether a risk is judged by something that has seen that row's "
        "outcome, and what prevalence the line sees.",
    ],
    solution="""
        The line must learn from risks for rows that the model did not see, at the real prevalence.
        The scores must come from rows that neither the model nor the line saw.
    """,
)

JUDGE_RECALIBRATION_PLANS = replace(
    SOUND_RECALIBRATION_PLANS,
    id="judge-recalibration-plans",
    replaces=SOUND_RECALIBRATION_PLANS.id,
    question="""
        A weighted boosting model predicts which loans default. You want to recalibrate it with a
        line, and to report honest scores for the recalibrated risks. Where a plan speaks of new
        loans, these are a random sample that the model has never seen.
    """,
    parts=[
        Choice(
            "sound",
            "which plans give both a sound line and honest scores?",
            _PLAN_OPTIONS + _EXTRA_PLAN_OPTIONS,
            many=True,
            offer=5,
        )
    ],
)


def _compute_wine_recalibration(v: Values) -> dict[str, Any]:
    from sklearn.linear_model import LogisticRegression

    X, y = map(np.asarray, load_distinct_wines())
    part = rl.assign_folds(y, 3, seed=v.seed)
    lasso = rl.Weighted(rl.PenalizedLogistic(penalty=v.penalty))
    p = lasso.fit(X[part == 1], y[part == 1]).predict_risk(X)
    x = _logit(p)
    y_calibration = y[part == 2]
    is_test = part == 3
    glm = create_logistic_model()
    lines = {
        "right": _fit_line(glm, x[part == 2], y_calibration),
        "seen": _fit_line(glm, x[part == 1], y[part == 1]),
        "weighted": _fit_line(rl.Weighted(glm), x[part == 2], y_calibration),
        "scored": _fit_line(glm, x[is_test], y[is_test]),
        "penalized": _fit_line(
            LogisticRegression(solver="newton-cholesky"), x[part == 2], y_calibration
        ),
    }
    losses = {
        name: rl.log_loss(y[is_test], _expit(a + b * x[is_test])) for name, (a, b) in lines.items()
    }
    a_on_risks, b_on_risks = _fit_line(glm, p[part == 2], y_calibration)
    losses["on_risks"] = rl.log_loss(y[is_test], _expit(a_on_risks + b_on_risks * p[is_test]))
    return {
        "slopes": {name: b for name, (_, b) in lines.items()},
        "on_risks": b_on_risks,
        "losses": losses,
        "on_part_2": rl.log_loss(
            y_calibration, _expit(np.polyval(lines["right"][::-1], x[part == 2]))
        ),
        "before": rl.log_loss(y[is_test], p[is_test]),
        "baseline": rl.log_loss(y[is_test], np.full(is_test.sum(), y_calibration.mean())),
        "events": y_calibration.sum(),
    }


_IN_SAMPLE_MESSAGE = "The model was fitted on part 1. The line needs rows that are new to it."
_WEIGHTED_LINE_MESSAGE = "Fit the line without weights, so that it sees the real prevalence."
_FITTED_ON_RISKS_MESSAGE = "The line's predictor is the model's log odds, not its risk."
_FITTED_ON_TEST_MESSAGE = "That line was fitted on part 3, which must be kept for scoring."

RECALIBRATE_THE_WINE_LASSO = Exercise(
    id="recalibrate-the-wine-lasso",
    lesson=11,
    section="Which rows should the line learn from?",
    kind="analysis",
    title="Recalibrate a weighted lasso",
    question="""
        The event is that a wine is rated exactly 4 out of 10. The cell splits the wines into parts
        1, 2 and 3. Fit the lasso
        `rl.Weighted(rl.PenalizedLogistic(penalty={penalty}))` on part 1. On part 2, fit its
        recalibration line yourself, with `LogisticRegression(C=np.inf, solver="newton-cholesky")`.
        Then apply the model and the line to part 3.
    """,
    default={"seed": 2026, "penalty": 0.05},
    draw=lambda draw: {"seed": draw.integer(2, 999), "penalty": draw.choice([0.03, 0.05, 0.08])},
    starter=DISTINCT_WINES_CODE
    + """\
        part = rl.assign_folds(y, 3, seed={q}.given.seed)
    """,
    work=_compute_wine_recalibration,
    parts=[
        Number(
            "line_slope",
            "the line's b, which is the calibration slope on part 2",
            key=lambda v: v.slopes["right"],
            decimals=2,
            tolerance=0.005,
            mistakes=[
                Mistake(
                    "Calibrated on the training rows",
                    lambda v: v.slopes["seen"],
                    _IN_SAMPLE_MESSAGE,
                ),
                Mistake(
                    "Calibrated with weights",
                    lambda v: v.slopes["weighted"],
                    _WEIGHTED_LINE_MESSAGE,
                ),
                Mistake(
                    "Scored on the calibration rows",
                    lambda v: v.slopes["scored"],
                    _FITTED_ON_TEST_MESSAGE,
                ),
                Mistake(
                    "Line fitted with a penalty",
                    lambda v: v.slopes["penalized"],
                    "scikit-learn shrinks the slope unless you pass `C=np.inf` (or `alpha=0`, "
                    "from version 1.10).",
                ),
                Mistake(
                    "Line applied to the probability",
                    lambda v: v.on_risks,
                    _FITTED_ON_RISKS_MESSAGE,
                ),
            ],
        ),
        Number(
            "mended_loss",
            "the mean log loss of the recalibrated risks on part 3",
            key=lambda v: v.losses["right"],
            decimals=3,
            tolerance=0.0002,
            mistakes=[
                Mistake(
                    "Calibrated on the training rows",
                    lambda v: v.losses["seen"],
                    _IN_SAMPLE_MESSAGE,
                ),
                Mistake(
                    "Calibrated with weights",
                    lambda v: v.losses["weighted"],
                    _WEIGHTED_LINE_MESSAGE,
                ),
                Mistake(
                    "Not recalibrated",
                    lambda v: v.before,
                    "That is the loss of the weighted model's own risks. Apply the line first.",
                ),
                Mistake(
                    "Scored on the calibration rows",
                    lambda v: v.on_part_2,
                    "That is the loss on part 2, where the line was fitted. Score part 3.",
                    if_distinct=True,
                ),
                Mistake(
                    "Line applied to the probability",
                    lambda v: v.losses["on_risks"],
                    _FITTED_ON_RISKS_MESSAGE,
                    if_distinct=True,
                ),
                Mistake(
                    "Scored on the calibration rows",
                    lambda v: v.losses["scored"],
                    _FITTED_ON_TEST_MESSAGE,
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "`X[part == 1]` picks part 1. Turn risks into log odds with `scipy.special.logit`.",
        "The line is a logistic regression of `y[part == 2]` on one column: those rows' log odds.",
    ],
    solution="""
        Before recalibration, the log loss on part 3 is {before:.3f}, against {baseline:.3f} for the
        baseline. The line takes away the excess that the weights caused. It rests on only {events}
        events, so try another variant to see how much its slope moves.
    """,
    code="""
        from scipy.special import logit
        from sklearn.linear_model import LogisticRegression

        lasso = rl.Weighted(rl.PenalizedLogistic(penalty={penalty}))
        lasso.fit(X[part == 1], y[part == 1])
        log_odds = logit(lasso.predict_proba(X)[:, [1]])
        line = LogisticRegression(C=np.inf, solver="newton-cholesky")
        line.fit(log_odds[part == 2], y[part == 2])
        line_slope = line.coef_[0, 0]
        mended_loss = rl.log_loss(y[part == 3], line.predict_proba(log_odds[part == 3])[:, 1])
    """,
)

EXERCISES = [
    APPLY_A_RECALIBRATION,
    READ_INTERCEPT_AND_SLOPE,
    ISOTONIC_BY_HAND,
    WRITE_CALIBRATION_INTERCEPT,
    SOUND_RECALIBRATION_PLANS,
    JUDGE_RECALIBRATION_PLANS,
    RECALIBRATE_THE_WINE_LASSO,
]
