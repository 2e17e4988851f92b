"""The questions inside lesson 14."""

from rarelearn.practice.bank import Choice, Count, Exercise, Mistake, Number, Option

GUESS_AUC_MARGIN = Exercise(
    id="guess-auc-margin",
    lesson=14,
    section="An interval for the AUC",
    title="How sure is an AUC?",
    question="Think of a range around 0.7 that would hold the true AUC 95 times in 100.",
    parts=[
        Choice(
            "guess",
            "about how far does it go on each side?",
            [
                Option("0.01", "That would take thousands of deaths. Read on.", "Too sure"),
                Option("0.02", "That would take many hundreds of deaths. Read on.", "Too sure"),
                Option("0.05", "That would take over a hundred deaths. Read on.", "Too sure"),
                Option("0.10", "We will work it out from the patients' risks."),
            ],
            shuffle=False,
        )
    ],
    hints=["Which matter more: the 294 patients, or the 35 deaths?", "Think of a poll of 35."],
    solution="The AUC is a mean over only 35 deaths, so its margin is about 0.1.",
)

QUICK_EVENTS_FOR_A_NARROWER_MARGIN = Exercise(
    id="quick-events-for-a-narrower-margin",
    lesson=14,
    section="The events set the width",
    title="A narrower margin",
    question="""
        A test set with {events} events measures a sensitivity with a margin of {margin:.2f}. You
        want a margin of {wanted}.
    """,
    default={"events": 30, "margin": 0.15, "wanted": 0.05},
    draw=lambda draw: {
        "events": draw.integer(24, 42),
        "margin": (margin := draw.choice([0.12, 0.15])),
        "wanted": draw.choice([0.03, 0.04] if margin == 0.12 else [0.03, 0.05]),
    },
    work=lambda v: {"factor": round(v.margin / v.wanted)},
    parts=[
        Count(
            "needed",
            "the events that you need in all",
            key=lambda v: v.events * v.factor**2,
            mistakes=[
                Mistake(
                    "Square root forgotten",
                    lambda v: v.events * v.factor,
                    "The margin falls with the square root of the events, so it takes more.",
                ),
                Mistake(
                    "Only the extra events",
                    lambda v: v.events * (v.factor**2 - 1),
                    "That is how many to add. Count the {events} that you have as well.",
                ),
                Mistake(
                    "Factor instead of count",
                    lambda v: v.factor**2,
                    "That is how many times more events you need. Multiply it by {events}.",
                ),
            ],
        )
    ],
    hints=[
        "How many times smaller is the margin that you want?",
        "To halve a margin takes 2² times the events.",
    ],
    solution="The margin must be {factor} times smaller, which takes {factor}² times the events.",
    code="needed = {events} * round({margin} / {wanted}) ** 2",
)

QUICK_PAIRED_MARGIN = Exercise(
    id="quick-paired-margin",
    lesson=14,
    section="Do the models differ?",
    title="The margin of a difference",
    question="""
        Two fixed models are scored on the same {n} rows. Each model's squared errors have a
        standard deviation of {each}. The differences between the two models' squared errors, row
        by row, have a standard deviation of {gaps}.
    """,
    default={"n": 400, "each": 0.22, "gaps": 0.06},
    draw=lambda draw: {
        "n": draw.integer(200, 600, 25),
        "each": draw.decimal(0.2, 0.26),
        "gaps": draw.decimal(0.04, 0.09),
    },
    parts=[
        Number(
            "margin",
            "the 95% margin of the difference between their Brier scores",
            key=lambda v: 1.96 * v.gaps / v.n**0.5,
            mistakes=[
                Mistake(
                    "Not paired",
                    lambda v: 1.96 * v.each * (2 / v.n) ** 0.5,
                    "That treats the models as scored on different rows. Use the differences.",
                ),
                Mistake(
                    "One model's margin",
                    lambda v: 1.96 * v.each / v.n**0.5,
                    "That is the margin of one Brier score. Use the differences.",
                ),
                Mistake(
                    "One standard error",
                    lambda v: v.gaps / v.n**0.5,
                    "That is the standard error. The margin is 1.96 of them.",
                ),
                Mistake(
                    "Square root forgotten",
                    lambda v: 1.96 * v.gaps / v.n,
                    "Divide a standard deviation by the square root of the number of rows.",
                ),
            ],
        )
    ],
    hints=[
        "The difference between the scores is the mean of the row-by-row differences.",
        "A mean's standard error is the standard deviation over √{n}. The margin is 1.96 of them.",
    ],
    solution="Only the differences matter. What the two models share has cancelled in them.",
    code="margin = 1.96 * {gaps} / np.sqrt({n})",
)

EXERCISES = [GUESS_AUC_MARGIN, QUICK_EVENTS_FOR_A_NARROWER_MARGIN, QUICK_PAIRED_MARGIN]
