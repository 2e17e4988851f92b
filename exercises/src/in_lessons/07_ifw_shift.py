"""The questions inside lesson 7."""

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

GUESS_WEIGHTED_MEAN = Exercise(
    id="guess-weighted-mean",
    lesson=7,
    section="The risks move up",
    title="The mean risk of a weighted model",
    question="We fit a logistic regression with those weights, and average its patients' risks.",
    parts=[
        Choice(
            "guess",
            "which is nearest to that average?",
            [
                Option("About 12%", "The weights do move the risks. Read on.", "No shift"),
                Option("About 40%", "The lesson shows where that comes from."),
                Option(
                    "About 60%", "The weights move it less far. Read on.", "Shift overestimated"
                ),
                Option(
                    "About 88%", "The weights move it less far. Read on.", "Shift overestimated"
                ),
            ],
            shuffle=False,
        )
    ],
    hints=["With the weights, what share of the ward seems to die?", "Most real patients survive."],
    solution="With the weights, half of the ward seems to die. So the risks move towards a half.",
)

QUICK_IFW_WEIGHT = Exercise(
    id="quick-ifw-weight",
    lesson=7,
    section="Weights by hand",
    title="What an event weighs",
    question="A training set has {n} rows, and {events} of them are events.",
    default={"n": 500, "events": 20},
    draw=lambda draw: {"n": draw.integer(300, 900, step=20), "events": draw.integer(12, 40)},
    parts=[
        Number(
            "weight",
            "the weight of an event under ifw",
            key=lambda v: (v.n - v.events) / v.events,
            decimals=1,
            mistakes=[
                Mistake(
                    "All rows instead of non-events",
                    lambda v: v.n / v.events,
                    "That divides all the rows by the events. Divide only the non-events.",
                ),
                Mistake(
                    "Balanced weights instead of ifw",
                    lambda v: v.n / (2 * v.events),
                    'That is `class_weight="balanced"`. Under ifw a non-event weighs exactly 1.',
                ),
                Mistake(
                    "Total instead of one weight",
                    lambda v: v.n - v.events,
                    "That is what all the events weigh together. What does one of them weigh?",
                ),
                Mistake(
                    "Ratio upside down",
                    lambda v: v.events / (v.n - v.events),
                    "An event must weigh more than 1. Divide the non-events by the events.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=["How many non-events are there?", "The {events} events must weigh that much in total."],
    solution="The non-events weigh {n} − {events} in all. The events share the same total.",
    code="weight = ({n} - {events}) / {events}",
)

QUICK_EXPECTED_OVER_OBSERVED = Exercise(
    id="quick-expected-over-observed",
    lesson=7,
    section="What the mean risk can show",
    title="Expected over observed",
    question="A model gives {n} loans a mean risk of {mean}. In the end, {events} are not repaid.",
    default={"n": 800, "mean": 0.27, "events": 48},
    draw=lambda draw: {
        "n": draw.integer(500, 1200, step=50),
        "mean": draw.decimal(0.2, 0.4),
        "events": draw.integer(25, 60),
    },
    parts=[
        Number(
            "ratio",
            "the events that the model expected, divided by the events observed",
            key=lambda v: v.n * v.mean / v.events,
            decimals=2,
            mistakes=[
                Mistake(
                    "Ratio upside down",
                    lambda v: v.events / (v.n * v.mean),
                    "That is observed over expected. Both are in use, but we asked for the other.",
                ),
                Mistake(
                    "Expected count instead of the ratio",
                    lambda v: v.n * v.mean,
                    "That is how many events the model expected. Now divide by those observed.",
                ),
            ],
        )
    ],
    hints=["The expected number is the sum of all the risks.", "A sum is a mean times a count."],
    solution="The model expected {n} × {mean} events, and there were {events}.",
    code="ratio = {n} * {mean} / {events}",
)

QUICK_MEAN_MATCHES = Exercise(
    id="quick-mean-matches",
    lesson=7,
    section="What the mean risk can show",
    title="A mean risk that matches",
    question="""
        A logistic regression is cross-validated on {n} patients, of whom {events} had the event.
        Its out-of-fold risks add up to {total:.1f}.
    """,
    default={"n": 400, "events": 30, "gap": 0.3},
    draw=lambda draw: {
        "n": draw.integer(300, 700, step=50),
        "events": draw.integer(20, 40),
        "gap": draw.choice([-0.3, -0.2, 0.2, 0.3]),
    },
    work=lambda v: {"total": v.events + v.gap},
    parts=[
        Choice(
            "meaning",
            "what does this close match show?",
            [
                Option(
                    "Its risks are not inflated by weights.",
                    "A large weight would have raised the sum. Without one, a match is expected.",
                ),
                Option(
                    "Its mean risk will be as accurate in new patients.",
                    "The intercept matches this sample, whose prevalence is itself uncertain.",
                    "Forced match taken as validation",
                ),
                Option(
                    "It ranks the events well above all the rest.",
                    "The baseline matches too, and it ranks nobody above anybody else.",
                    "Calibration in the mean taken as enough",
                ),
                Option(
                    "Both its low risks and its high risks are accurate.",
                    "Risks that are too low and risks that are too high can cancel in a sum.",
                    "Calibration in the mean taken as enough",
                ),
            ],
        )
    ],
    hints=["Would the baseline pass this check?", "Which model in the lesson failed it?"],
    solution="A fitted intercept almost forces the match. Only something like weighting breaks it.",
)

EXERCISES = [
    GUESS_WEIGHTED_MEAN,
    QUICK_IFW_WEIGHT,
    QUICK_EXPECTED_OVER_OBSERVED,
    QUICK_MEAN_MATCHES,
]
