"""The questions inside lesson 5."""

from math import exp, sqrt

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

GUESS_LAMBDA_MOVES = Exercise(
    id="guess-lambda-moves",
    lesson=5,
    section="Assign the folds again",
    title="How far the chosen penalty moves",
    question="""
        We assign the folds in 30 different ways. Each time we take the strength with the best
        cross-validated score. Then we divide the largest of those strengths by the smallest.
    """,
    parts=[
        Choice(
            "guess",
            "what is the result?",
            [
                Option("From 1 to 1.1", "The folds matter more. Read on.", "Tuning taken as exact"),
                Option("From 1.1 to 2", "It moves further. Read on.", "Tuning taken as exact"),
                Option("From 2 to 10", "The lesson shows why it moves so far."),
                Option(
                    "More than 10", "It moves far, but less. Read on.", "Tuning taken as random"
                ),
            ],
            shuffle=False,
        )
    ],
    hints=[
        "How many deaths are there in each of five folds?",
        "Could one death change the choice?",
    ],
    solution="Each fold holds only seven deaths, so it matters which deaths are held out together.",
)

QUICK_ODDS_RATIO = Exercise(
    id="quick-odds-ratio",
    lesson=5,
    section="Coefficients and odds ratios",
    title="From a coefficient to an odds ratio",
    question="In a model of engine faults, heat has a coefficient of {coefficient} per degree.",
    default={"coefficient": 0.12, "units": 5},
    draw=lambda draw: {"coefficient": draw.decimal(0.08, 0.2), "units": draw.integer(4, 9)},
    parts=[
        Number(
            "odds_ratio",
            "the odds ratio for a rise of {units} degrees",
            key=lambda v: exp(v.coefficient * v.units),
            decimals=2,
            mistakes=[
                Mistake(
                    "Log odds left as log odds",
                    lambda v: v.coefficient * v.units,
                    "That is the change in the log odds. Raise e to that power.",
                ),
                Mistake(
                    "Odds ratio for one unit",
                    lambda v: exp(v.coefficient),
                    "That is the odds ratio for one degree, and the rise is {units} degrees.",
                ),
                Mistake(
                    "Odds ratios added",
                    lambda v: v.units * exp(v.coefficient),
                    "Each degree multiplies the odds again. Put the {units} inside the exponent.",
                ),
                Mistake(
                    "Odds ratios added",
                    lambda v: 1 + v.units * (exp(v.coefficient) - 1),
                    "The rises do not add up: each degree multiplies the odds again.",
                ),
            ],
        )
    ],
    hints=["How much do {units} degrees add to the log odds?", "`np.exp` undoes the logarithm."],
    solution="The log odds rise by {units} × {coefficient}. The odds ratio is e to that power.",
    code="odds_ratio = np.exp({units} * {coefficient})",
)

QUICK_ONE_SE_LIMIT = Exercise(
    id="quick-one-se-limit",
    lesson=5,
    section="Let the folds choose",
    title="The limit of the one-standard-error rule",
    question="""
        A penalty is tuned on {k} folds. At the best λ, the folds' deviances have a mean of {lowest}
        and a standard deviation of {sd}.
    """,
    default={"k": 10, "lowest": 0.52, "sd": 0.12},
    draw=lambda draw: {
        "k": draw.choice([5, 8, 10]),
        "lowest": draw.decimal(0.3, 0.7),
        "sd": draw.decimal(0.05, 0.18),
    },
    parts=[
        Number(
            "limit",
            "the highest mean deviance that the one-standard-error rule will accept",
            key=lambda v: v.lowest + v.sd / sqrt(v.k),
            decimals=3,
            mistakes=[
                Mistake(
                    "Standard deviation instead of standard error",
                    lambda v: v.lowest + v.sd,
                    "That adds the spread of single folds. The mean of {k} folds varies less.",
                ),
                Mistake(
                    "Square root left out",
                    lambda v: v.lowest + v.sd / v.k,
                    "Divide the standard deviation by the square root of the number of folds.",
                ),
                Mistake(
                    "Standard error instead of the limit",
                    lambda v: v.sd / sqrt(v.k),
                    "That is the SE. The limit lies that far above the lowest mean.",
                ),
                Mistake(
                    "Standard error subtracted",
                    lambda v: v.lowest - v.sd / sqrt(v.k),
                    "No mean is below the lowest one. The rule accepts slightly higher deviances.",
                ),
            ],
        )
    ],
    hints=[
        "First find the standard error of the mean of {k} scores.",
        "Add it to the lowest mean.",
    ],
    solution="The SE is {sd} divided by the square root of {k}. The limit is {lowest} plus that.",
    code="limit = {lowest} + {sd} / np.sqrt({k})",
)

EXERCISES = [GUESS_LAMBDA_MOVES, QUICK_ODDS_RATIO, QUICK_ONE_SE_LIMIT]
