"""The questions inside lesson 12."""

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

GUESS_SHELLS_WORTH_CUTTING = Exercise(
    id="guess-shells-worth-cutting",
    lesson=12,
    section="Precision and recall",
    title="How many flags are right?",
    question="""
        Fewer than 1 abalone in 100 has exactly 19 rings. A model with a good AUC flags four in five
        of those that do.
    """,
    parts=[
        Choice(
            "guess",
            "about how many of the flagged animals have 19 rings?",
            [
                Option(
                    "8 in 10",
                    "That is the share of the wanted animals that are flagged. Read on.",
                    "Recall instead of precision",
                ),
                Option(
                    "5 in 10",
                    "It is fewer than that. Think about the animals that are not wanted.",
                    "Prevalence ignored",
                ),
                Option("1 in 10", "It is even fewer than that. Read on.", "Prevalence ignored"),
                Option("1 in 40", "The lesson shows why, and asks whether that is too few."),
            ],
            shuffle=False,
        )
    ],
    hints=[
        "Take 1,000 animals. About 8 have 19 rings, and the model flags 6 or 7 of them.",
        "Suppose that it also flags a quarter of the others. How many flags is that in all?",
    ],
    solution="The other animals are so many that their false alarms make up nearly all the flags.",
)

QUICK_PRECISION_FROM_RATES = Exercise(
    id="quick-precision-from-rates",
    lesson=12,
    section="Precision and recall",
    title="Precision from three rates",
    question="""
        A test has a sensitivity of {sensitivity} and a specificity of {specificity}. The prevalence
        is {prevalence}.
    """,
    default={"sensitivity": 0.8, "specificity": 0.95, "prevalence": 0.02},
    draw=lambda draw: {
        "sensitivity": draw.decimal(0.6, 0.9),
        "specificity": draw.decimal(0.91, 0.97),
        "prevalence": draw.decimal(0.01, 0.04),
    },
    work=lambda v: {
        "caught": v.prevalence * v.sensitivity,
        "alarms": (1 - v.prevalence) * (1 - v.specificity),
    },
    parts=[
        Number(
            "precision",
            "its precision, from 0 to 1",
            key=lambda v: v.caught / (v.caught + v.alarms),
            decimals=3,
            mistakes=[
                Mistake(
                    "Prevalence ignored",
                    lambda v: v.sensitivity / (v.sensitivity + 1 - v.specificity),
                    "That would hold if half of the rows were events. Use the prevalence.",
                ),
                Mistake(
                    "Specificity instead of the false-alarm rate",
                    lambda v: v.caught / (v.caught + (1 - v.prevalence) * v.specificity),
                    "The share of non-events that are flagged is 1 minus the specificity.",
                ),
                Mistake(
                    "Divided by the false alarms",
                    lambda v: v.caught / v.alarms,
                    "Divide by all the flags, the right ones included.",
                ),
                Mistake(
                    "False-alarm rate applied to all rows",
                    lambda v: v.caught / (v.caught + 1 - v.specificity),
                    "Only non-events can be false alarms. They are 1 − {prevalence} of the rows.",
                ),
            ],
        )
    ],
    hints=[
        "Take 10,000 rows. How many events are flagged, and how many non-events?",
        "Divide the flagged events by all the flagged rows.",
    ],
    solution="Of all rows, {caught:.4f} are flagged events and {alarms:.4f} are false alarms.",
    code="""
        caught = {prevalence} * {sensitivity}
        precision = caught / (caught + (1 - {prevalence}) * (1 - {specificity}))
    """,
)

QUICK_NET_BENEFIT = Exercise(
    id="quick-net-benefit",
    lesson=12,
    section="Net benefit",
    title="One net benefit",
    question="""
        A model is tested on {n:,} loans. At a threshold of {t}, it catches {caught} defaults and
        raises {alarms} false alarms.
    """,
    default={"n": 1000, "t": 0.05, "caught": 24, "alarms": 190},
    draw=lambda draw: {
        "n": draw.integer(600, 1200, step=100),
        "t": draw.choice([0.05, 0.08, 0.1]),
        "caught": draw.integer(25, 45),
        "alarms": draw.integer(100, 190, step=5),
    },
    work=lambda v: {"odds": v.t / (1 - v.t)},
    parts=[
        Number(
            "benefit",
            "its net benefit, per loan",
            key=lambda v: (v.caught - v.odds * v.alarms) / v.n,
            mistakes=[
                Mistake(
                    "Threshold instead of its odds",
                    lambda v: (v.caught - v.t * v.alarms) / v.n,
                    "A false alarm cancels t / (1 − t) of a caught event, not t.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.caught - v.odds * v.alarms,
                    "Divide by all {n} loans.",
                ),
                Mistake(
                    "Exchange rate upside down",
                    lambda v: (v.caught - v.alarms / v.odds) / v.n,
                    "At a low threshold a false alarm costs little. Multiply by t / (1 − t).",
                ),
                Mistake(
                    "False alarms left out",
                    lambda v: v.caught / v.n,
                    "That counts only the defaults caught. Subtract what the false alarms cancel.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Each false alarm cancels t / (1 − t) of a caught event.",
        "Subtract what the false alarms cancel from {caught}, and divide by {n}.",
    ],
    solution="Each of the {alarms} false alarms cancels {odds:.5f} of a caught event.",
    code="benefit = ({caught} - {t} / (1 - {t}) * {alarms}) / {n}",
)

QUICK_LEAD_OVER_RIVALS = Exercise(
    id="quick-lead-over-rivals",
    lesson=12,
    section="Net benefit",
    title="The advantage over the better policy",
    question="""
        At your threshold, a model has a net benefit of {model} per 100 patients. Treating all has
        a net benefit of {everyone} per 100.
    """,
    default={"model": 1.8, "everyone": -2.5},
    draw=lambda draw: {
        "model": draw.decimal(1.5, 4.5, 1),
        "everyone": draw.choice([-1, 1]) * draw.decimal(0.6, 3.5, 1),
    },
    require=lambda v: v.model > v.everyone,
    parts=[
        Number(
            "lead",
            "the model's advantage per 100 patients over the best policy that needs no model",
            key=lambda v: v.model - max(v.everyone, 0),
            decimals=1,
            mistakes=[
                Mistake(
                    "Treat none forgotten",
                    lambda v: v.model - v.everyone if v.everyone < 0 else None,
                    "Treating all is below 0 here. Is there a policy that does better?",
                ),
                Mistake(
                    "Treat all forgotten",
                    lambda v: v.model if v.everyone > 0 else None,
                    "That is the advantage over treating none. Treating all is better here.",
                ),
                Mistake(
                    "Added instead of subtracted",
                    lambda v: v.model + v.everyone,
                    "That adds the two net benefits. Subtract that of the better policy.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Two policies need no model. What is the net benefit of treating none?",
        "Take the higher of their two net benefits, and subtract it from the model's.",
    ],
    solution="Treating none scores 0, so the better policy scores the higher of 0 and {everyone}.",
    code="lead = {model} - max({everyone}, 0)",
)

EXERCISES = [
    GUESS_SHELLS_WORTH_CUTTING,
    QUICK_PRECISION_FROM_RATES,
    QUICK_NET_BENEFIT,
    QUICK_LEAD_OVER_RIVALS,
]
