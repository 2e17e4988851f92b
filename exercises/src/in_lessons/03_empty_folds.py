"""The questions inside lesson 3."""

from math import comb, exp

from rarelearn.practice.bank import Choice, Count, Exercise, Mistake, Number, Option

_TOO_LOW_MESSAGE = "It happens more often than that. Read on."

GUESS_ANY_EMPTY_FOLD = Exercise(
    id="guess-any-empty-fold",
    lesson=3,
    section="The chance that any fold is empty",
    title="Ten events, six folds",
    question="The shuffle is fair, and does not look at who had the event.",
    parts=[
        Choice(
            "guess",
            "which is nearest to that chance?",
            [
                Option(
                    "About 15%",
                    "That is near the chance for one fold, chosen in advance. Read on.",
                    "One fold instead of any",
                ),
                Option("About 30%", _TOO_LOW_MESSAGE, "Guess too low"),
                Option("About 50%", _TOO_LOW_MESSAGE, "Guess too low"),
                Option("About 70%", "The lesson shows why it is so high."),
            ],
            shuffle=False,
        )
    ],
    hints=["Imagine throwing a die 10 times.", "How often would you see all six faces?"],
    solution="One fold is empty about one time in six, and any of six folds could be that one.",
)

QUICK_BINOMIAL_EMPTY_FOLD = Exercise(
    id="quick-binomial-empty-fold",
    lesson=3,
    section="The chance that a given fold is empty",
    title="A quick chance of an empty fold",
    question="The prevalence is {prevalence}, and a fold has {size} rows.",
    default={"prevalence": 0.03, "size": 50},
    draw=lambda draw: {"prevalence": draw.decimal(0.02, 0.06), "size": draw.integer(20, 60)},
    parts=[
        Number(
            "chance",
            "the chance that the fold has no events, by the binomial approximation",
            key=lambda v: (1 - v.prevalence) ** v.size,
            decimals=3,
            mistakes=[
                Mistake(
                    "One minus the expected count",
                    lambda v: 1 - v.prevalence * v.size,
                    "That is 1 minus the expected count, and a count is not a probability.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: 1 - (1 - v.prevalence) ** v.size,
                    "That is the chance that the fold has at least one event.",
                ),
                Mistake(
                    "One row instead of the fold",
                    lambda v: 1 - v.prevalence,
                    "That is the chance for one row. All {size} rows must be non-events.",
                ),
                Mistake(
                    "Expected count instead of a chance",
                    lambda v: v.prevalence * v.size,
                    "That is the number of events that the fold expects.",
                ),
                Mistake(
                    "Chance that every row is an event",
                    lambda v: v.prevalence**v.size,
                    "The chance is not near 0. Each row must be a non-event: use 1 − {prevalence}.",
                    if_distinct=True,
                ),
                Mistake(
                    "Poisson instead of binomial",
                    lambda v: exp(-v.prevalence * v.size),
                    "That is the Poisson approximation. Multiply one factor for each row.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "What is the chance that one row is a non-event?",
        "Multiply that chance by itself, once for each of the {size} rows.",
    ],
    solution="Each row is a non-event with chance 1 − {prevalence}, and all {size} must be.",
    code="chance = (1 - {prevalence}) ** {size}",
)

QUICK_EXACT_EMPTY_FOLD = Exercise(
    id="quick-exact-empty-fold",
    lesson=3,
    section="The chance that a given fold is empty",
    title="An exact chance by hand",
    question="Of {n} rows, {events} are events. A tiny fold takes 3 of the rows at random.",
    default={"n": 12, "events": 4},
    draw=lambda draw: {"n": draw.integer(10, 24), "events": draw.integer(3, 6)},
    work=lambda v: {
        "others": v.n - v.events,
        "exact": comb(v.n - 3, v.events) / comb(v.n, v.events),
    },
    parts=[
        Number(
            "chance",
            "the exact chance that the fold has no events",
            key=lambda v: v.exact,
            decimals=3,
            mistakes=[
                Mistake(
                    "Binomial instead of exact",
                    lambda v: (v.others / v.n) ** 3,
                    "That is the binomial approximation. Each row drawn changes the next chance.",
                ),
                Mistake(
                    "Only the numerator shrinks",
                    lambda v: v.others * (v.others - 1) * (v.others - 2) / v.n**3,
                    "Each draw leaves one non-event fewer, and also one row fewer.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: 1 - v.exact,
                    "That is the chance that the fold has at least one event.",
                ),
            ],
        )
    ],
    hints=[
        "The first row is a non-event with chance {others} / {n}.",
        "Then one non-event and one row are gone. Multiply three such fractions.",
    ],
    solution="Start from {others} / {n}. For each further row, lower both numbers by 1.",
    code="chance = {others} / {n} * ({others} - 1) / ({n} - 1) * ({others} - 2) / ({n} - 2)",
)

QUICK_FEWEST_TO_TRAIN_ON = Exercise(
    id="quick-fewest-to-train-on",
    lesson=3,
    section="Worse: no events to train on",
    title="The model with least to learn from",
    question="Four held-out folds contain `{counts}` events.",
    default={"counts": [3, 0, 14, 2]},
    draw=lambda draw: {
        "counts": draw.sample([0, draw.integer(1, 12), draw.integer(1, 12), draw.integer(13, 30)])
    },
    work=lambda v: {"total": sum(v.counts), "max_count": max(v.counts)},
    parts=[
        Count(
            "fewest",
            "the smallest number of events on which any of the four models is trained",
            key=lambda v: v.total - v.max_count,
            mistakes=[
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda v: 0,
                    "That is the smallest held-out count. A model trains on the other folds.",
                ),
                Mistake(
                    "Largest instead of smallest",
                    lambda v: v.total,
                    "The empty fold's model gets every event. Which fold takes the most away?",
                ),
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda v: sorted(v.counts)[1],
                    "That is the count in one held-out fold. A model trains on the other three.",
                    if_distinct=True,
                ),
                Mistake(
                    "Held-out count instead of training count",
                    lambda v: v.max_count,
                    "That is the most in a held-out fold. How many does that leave for its model?",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "A fold's model trains on the events of the other three folds.",
        "Hold out the fold with the most events. How many are left?",
    ],
    solution="Of the {total} events, one fold holds {max_count}. Its model trains on the rest.",
    code="fewest = {total} - {max_count}",
)

EXERCISES = [
    GUESS_ANY_EMPTY_FOLD,
    QUICK_BINOMIAL_EMPTY_FOLD,
    QUICK_EXACT_EMPTY_FOLD,
    QUICK_FEWEST_TO_TRAIN_ON,
]
