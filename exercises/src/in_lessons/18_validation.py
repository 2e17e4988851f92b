"""The questions inside lesson 18."""

from math import ceil, exp, log, log10, sqrt

from rarelearn.practice.bank import Choice, Count, Exercise, Mistake, Number, Option

GUESS_MODEL_TRAVELS = Exercise(
    id="guess-model-travels",
    lesson=18,
    section="Observed over expected",
    title="A model leaves home",
    question="The model goes to the other 26 sites, without any change.",
    parts=[
        Choice(
            "guess",
            "what happens there?",
            [
                Option(
                    "It ranks just as well, and its total of deaths is correct.",
                    "One of the two does not survive the move. Read on.",
                    "Validation taken for granted",
                ),
                Option(
                    "It ranks just as well, but its total of deaths is far off.",
                    "The lesson shows how far off, and what to do about it.",
                ),
                Option(
                    "It ranks quite poorly, but its total of deaths is correct.",
                    "That can happen, but it does not happen here. Read on.",
                    "Ranking expected to fail first",
                ),
                Option(
                    "It ranks quite poorly, and its total of deaths is far off.",
                    "One of the two survives the move. Read on.",
                    "Ranking expected to fail first",
                ),
            ],
            shuffle=False,
        )
    ],
    hints=[
        "Is a fast crash worse than a slow one at every site?",
        "Must the same share of people die at every site?",
    ],
    solution="What makes a crash dangerous is alike at all sites. The level of risk is not.",
)

QUICK_RATIO_UPPER_END = Exercise(
    id="quick-ratio-upper-end",
    lesson=18,
    section="How much of a gap is chance?",
    title="An interval for the ratio",
    question="""
        At a new site, a model expects {expected} events, and {observed} happen. Take the standard
        error of log(O/E) to be 1 / √O.
    """,
    default={"expected": 25, "observed": 16},
    draw=lambda draw: {"expected": draw.integer(25, 45), "observed": draw.integer(12, 21)},
    work=lambda v: {"ratio": v.observed / v.expected, "margin": 1.96 / sqrt(v.observed)},
    parts=[
        Number(
            "upper",
            "the upper end of the 95% interval for O/E",
            key=lambda v: v.ratio * exp(v.margin),
            decimals=2,
            mistakes=[
                Mistake(
                    "Margin added to the ratio",
                    lambda v: v.ratio + v.margin,
                    "The margin is for the logarithm. Multiply the ratio by exp(margin).",
                ),
                Mistake(
                    "Ratio upside down",
                    lambda v: exp(v.margin) / v.ratio,
                    "The ratio is the observed count divided by the expected count.",
                ),
                Mistake(
                    "Expected count in the standard error",
                    lambda v: v.ratio * exp(1.96 / sqrt(v.expected)),
                    "The standard error uses the {observed} events that happened.",
                ),
                Mistake(
                    "One standard error",
                    lambda v: v.ratio * exp(v.margin / 1.96),
                    "A 95% interval goes 1.96 standard errors each way.",
                ),
                Mistake(
                    "Wrong end of the interval",
                    lambda v: v.ratio / exp(v.margin),
                    "That is the lower end. Multiply by the factor.",
                ),
                Mistake(
                    "Factor instead of end",
                    lambda v: exp(v.margin),
                    "That is the factor. Multiply the ratio by it.",
                ),
            ],
        )
    ],
    hints=["The ratio is {observed} / {expected}.", "Multiply it by exp(1.96 / √{observed})."],
    solution="Multiply the ratio, {ratio:.3f}, by exp({margin:.3f}).",
    code="""
        from math import exp, sqrt

        upper = {observed} / {expected} * exp(1.96 / sqrt({observed}))
    """,
)

QUICK_SPREAD_BEYOND_CHANCE = Exercise(
    id="quick-spread-beyond-chance",
    lesson=18,
    section="Site by site",
    title="The spread that is not chance",
    question="""
        Over many hospitals, a model's O/E has a standard deviation of {seen}. If the hospitals did
        not differ, chance alone would give {chance}.
    """,
    default={"seen": 0.25, "chance": 0.2},
    draw=lambda draw: {"seen": draw.decimal(0.24, 0.4), "chance": draw.decimal(0.12, 0.22)},
    parts=[
        Number(
            "spread",
            "the standard deviation of the hospitals' true ratios",
            key=lambda v: sqrt(v.seen**2 - v.chance**2),
            decimals=3,
            mistakes=[
                Mistake(
                    "Standard deviations subtracted",
                    lambda v: v.seen - v.chance,
                    "It is variances that add. Square both numbers before you subtract.",
                ),
                Mistake(
                    "Left as a variance",
                    lambda v: v.seen**2 - v.chance**2,
                    "That is the variance. Take its square root.",
                ),
                Mistake(
                    "Variances added",
                    lambda v: sqrt(v.seen**2 + v.chance**2),
                    "The spread that was seen already includes chance. Take that part away.",
                ),
            ],
        )
    ],
    hints=["Turn both numbers into variances.", "Subtract, and then take the square root."],
    solution="The true variance is {seen}² − {chance}², and the spread is its square root.",
    code="spread = ({seen}**2 - {chance}**2) ** 0.5",
)

QUICK_EVENTS_TO_VALIDATE = Exercise(
    id="quick-events-to-validate",
    lesson=18,
    section="How many events does a validation need?",
    title="Events for a validation",
    question="""
        You want the 95% interval for O/E to go no further than a factor of {factor} each way. The
        rows are independent, so take the standard error of log(O/E) to be 1 / √O.
    """,
    default={"factor": 1.25},
    draw=lambda draw: {"factor": draw.decimal(1.11, 1.45)},
    work=lambda v: {"exact": (1.96 / log(v.factor)) ** 2},
    parts=[
        Count(
            "events",
            "the events that you need, rounded up",
            key=lambda v: ceil(v.exact),
            mistakes=[
                Mistake(
                    "Not squared",
                    lambda v: ceil(sqrt(v.exact)),
                    "That is the square root of the number of events.",
                ),
                Mistake(
                    "One standard error",
                    lambda v: ceil(v.exact / 1.96**2),
                    "A 95% interval goes 1.96 standard errors each way.",
                ),
                Mistake(
                    "Logarithm left out",
                    lambda v: ceil((1.96 / (v.factor - 1)) ** 2),
                    "The margin is log({factor}), which is a little less than {factor} − 1.",
                ),
                Mistake(
                    "Logarithm to base 10",
                    lambda v: ceil((1.96 / log10(v.factor)) ** 2),
                    "Use the natural logarithm.",
                ),
                Mistake(
                    "Rounded down",
                    lambda v: ceil(v.exact) - 1,
                    "With that many, the interval is just too wide. Round up.",
                ),
            ],
        )
    ],
    hints=["The margin 1.96 / √O must equal log({factor}).", "Solve for √O, and then square."],
    solution="(1.96 / log {factor})² is {exact:.2f}. Round it up.",
    code="""
        from math import ceil, log

        events = ceil((1.96 / log({factor})) ** 2)
    """,
)

EXERCISES = [
    GUESS_MODEL_TRAVELS,
    QUICK_RATIO_UPPER_END,
    QUICK_SPREAD_BEYOND_CHANCE,
    QUICK_EVENTS_TO_VALIDATE,
]
