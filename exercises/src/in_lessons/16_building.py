"""The questions inside lesson 16."""

from math import exp, log, log2

from rarelearn.practice.bank import Choice, Count, Exercise, Mistake, Number, Option

GUESS_CUT_AT_65 = Exercise(
    id="guess-cut-at-65",
    lesson=16,
    section="Do not cut a number in two",
    title="What a cut loses",
    question="""
        Adding age in years to a model of death in a crash improves its fit. Now replace the years
        with "65 or over: yes or no".
    """,
    parts=[
        Choice(
            "guess",
            "how much of that improvement is lost?",
            [
                Option("About 10%", "It loses much more than that. Read on.", "Cut taken as free"),
                Option("About 20%", "It loses more than that. Read on.", "Cut taken as cheap"),
                Option("About 35%", "The lesson shows where it goes."),
                Option("About 60%", "It loses less than that. Read on.", "Loss overestimated"),
                Option(
                    "About 85%", "The cut keeps more than that. Read on.", "Cut taken as useless"
                ),
            ],
            shuffle=False,
        )
    ],
    hints=["Is a person of 60 as likely to survive as one of 20?", "Can the cut tell them apart?"],
    solution="The cut keeps the gap between old and young, and loses every gap within each group.",
)

QUICK_COUNT_PARAMETERS = Exercise(
    id="quick-count-parameters",
    lesson=16,
    section="Let the line bend",
    title="Count the parameters",
    question="""
        A model has {plain} yes-or-no predictors, one category with {levels} levels, and one number
        that enters as a restricted cubic spline with {knots} knots.
    """,
    default={"plain": 4, "levels": 6, "knots": 5},
    draw=lambda draw: {
        "plain": draw.integer(2, 20),
        "levels": draw.integer(4, 12),
        "knots": draw.integer(3, 6),
    },
    parts=[
        Count(
            "parameters",
            "how many parameters it has, apart from the intercept",
            key=lambda v: v.plain + (v.levels - 1) + (v.knots - 1),
            mistakes=[
                Mistake(
                    "Predictors counted instead of parameters",
                    lambda v: v.plain + 2,
                    "Those are the predictors. The category and the spline need several columns.",
                ),
                Mistake(
                    "A column for every level and knot",
                    lambda v: v.plain + v.levels + v.knots,
                    "The reference level has no column, and a spline has fewer columns than knots.",
                ),
                Mistake(
                    "One column too many",
                    lambda v: v.plain + v.levels + v.knots - 1,
                    "That is one too many. Leave out the intercept and the reference level, and "
                    "give the spline one column fewer than its knots.",
                ),
            ],
        )
    ],
    hints=[
        "Each column is one parameter. How many columns does each predictor need?",
        "A category needs one fewer than its levels, and the spline one fewer than its knots.",
    ],
    solution="Add {plain} columns, {levels} − 1 indicators and {knots} − 1 columns for the spline.",
    code="parameters = {plain} + ({levels} - 1) + ({knots} - 1)",
)

QUICK_ODDS_RATIO_FOR_YEARS = Exercise(
    id="quick-odds-ratio-for-years",
    lesson=16,
    section="Coefficients and odds ratios",
    title="An odds ratio for several years",
    question="In a logistic regression, age in years has a coefficient of {b}.",
    default={"b": 0.045, "years": 20},
    draw=lambda draw: {"b": draw.decimal(0.025, 0.07, 3), "years": draw.integer(10, 30, 5)},
    parts=[
        Number(
            "odds_ratio",
            "the odds ratio for being {years} years older",
            key=lambda v: exp(v.b * v.years),
            decimals=2,
            mistakes=[
                Mistake(
                    "Log odds left as log odds",
                    lambda v: v.b * v.years,
                    "That is the rise in the log odds. Raise e to that power.",
                ),
                Mistake(
                    "Odds ratio for one unit",
                    lambda v: exp(v.b),
                    "That is the odds ratio for one year.",
                ),
                Mistake(
                    "Odds ratios added",
                    lambda v: v.years * exp(v.b),
                    "Each year multiplies the odds again, so the yearly ratios do not add up.",
                ),
            ],
        )
    ],
    hints=["How far do the log odds rise in {years} years?", "`np.exp` turns that into a ratio."],
    solution="The log odds rise by {years} × {b}. The odds ratio is e to that power.",
    code="odds_ratio = np.exp({years} * {b})",
)


def _expit(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


QUICK_USE_AN_EQUATION = Exercise(
    id="quick-use-an-equation",
    lesson=16,
    section="Write down the equation",
    title="Use someone else's equation",
    question="""
        A paper gives log odds = −{a} + {b} × age + {c} × log₂(creatinine). Your patient is {age}
        years old, with a creatinine of {creatinine}.
    """,
    default={"a": 6.2, "b": 0.05, "c": 0.7, "age": 60, "creatinine": 4},
    draw=lambda draw: {
        "a": draw.decimal(6.0, 7.0, 1),
        "b": draw.choice([0.04, 0.05]),
        "c": draw.decimal(0.5, 0.9, 1),
        "age": draw.integer(50, 80),
        "creatinine": draw.choice([2, 4]),
    },
    work=lambda v: {
        "partial_sum": (partial_log_odds := -v.a + v.b * v.age),
        "log_odds": partial_log_odds + v.c * log2(v.creatinine),
    },
    parts=[
        Number(
            "risk",
            "the patient's risk",
            key=lambda v: _expit(v.log_odds),
            decimals=3,
            mistakes=[
                Mistake(
                    "Log odds left as log odds",
                    lambda v: v.log_odds,
                    "Those are the log odds. Turn them into a risk.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: exp(v.log_odds),
                    "Those are the odds. The risk is odds / (1 + odds).",
                ),
                Mistake(
                    "Transform left out",
                    lambda v: _expit(v.partial_sum + v.c * v.creatinine),
                    "The coefficient belongs to the logarithm of creatinine. Take that first.",
                ),
                Mistake(
                    "Wrong base of logarithm",
                    lambda v: _expit(v.partial_sum + v.c * log(v.creatinine)),
                    "That uses the natural logarithm. This equation needs base 2.",
                ),
                Mistake(
                    "Chance of the opposite",
                    lambda v: _expit(-v.log_odds),
                    "That is the chance of no event. Check the sign in the exponent.",
                ),
            ],
        )
    ],
    hints=[
        "Work out the log odds first. log₂(2) is 1, and log₂(4) is 2.",
        "The risk is 1 / (1 + exp(−log odds)).",
    ],
    solution="The log odds are {log_odds:.2f}, and the risk is 1 / (1 + exp(−log odds)).",
    code="""
        log_odds = -{a} + {b} * {age} + {c} * np.log2({creatinine})
        risk = 1 / (1 + np.exp(-log_odds))
    """,
)

EXERCISES = [
    GUESS_CUT_AT_65,
    QUICK_COUNT_PARAMETERS,
    QUICK_ODDS_RATIO_FOR_YEARS,
    QUICK_USE_AN_EQUATION,
]
