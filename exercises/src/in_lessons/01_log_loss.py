"""The questions inside lesson 1."""

from math import log, log10

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

GUESS_SHARE_OF_TWO = Exercise(
    id="guess-share-of-two",
    lesson=1,
    section="The events' share",
    title="Two patients in a hundred",
    question="The model gave those two a risk of 20%, and everyone else a little under 2%.",
    parts=[
        Choice(
            "guess",
            "which is nearest to their share of the loss?",
            [
                Option(
                    "About 2%",
                    "That is their share of the rows, but rows do not cost the same. Read on.",
                    "Share of the rows",
                ),
                Option("About 20%", "It is more than that. Read on.", "Guess too low"),
                Option("About 65%", "The lesson shows why two rows can count for so much."),
                Option(
                    "About 95%",
                    "The other 98 small losses add up to more than that leaves. Read on.",
                    "Guess too high",
                ),
            ],
            shuffle=False,
        )
    ],
    hints=[
        "Which surprises this model more: a death, or a survival?",
        "There are 2 large losses, and 98 very small ones.",
    ],
    solution="Each death costs about as much as all the 98 survivors together.",
)

QUICK_LOSS_OF_TWO_ROWS = Exercise(
    id="quick-loss-of-two-rows",
    lesson=1,
    section="Score the probability of what happened",
    title="The loss of two rows",
    question="""
        One patient was given a risk of {p_event}, and died. Another was given {p_other}, and
        survived.
    """,
    default={"p_event": 0.3, "p_other": 0.1},
    draw=lambda draw: {"p_event": draw.decimal(0.05, 0.45), "p_other": draw.decimal(0.03, 0.3)},
    work=lambda v: {"event": -log(v.p_event), "other": -log(1 - v.p_other)},
    parts=[
        Number(
            "total",
            "the sum of their two log losses",
            key=lambda v: v.event + v.other,
            decimals=3,
            mistakes=[
                Mistake(
                    "Non-events scored as events",
                    lambda v: v.event - log(v.p_other),
                    "The survivor costs −log(1 − p): the model gave 1 − p to what happened.",
                ),
                Mistake(
                    "Outcomes swapped",
                    lambda v: -log(1 - v.p_event) - log(v.p_other),
                    "It is the death that costs −log(p), and the survivor −log(1 − p).",
                ),
                Mistake(
                    "Sign not flipped",
                    lambda v: -v.event - v.other,
                    "A loss is minus the logarithm, so it is positive.",
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: -log10(v.p_event * (1 - v.p_other)),
                    "Log loss uses the natural logarithm: `np.log`, or ln on a calculator.",
                ),
                Mistake(
                    "Mean instead of total",
                    lambda v: (v.event + v.other) / 2,
                    "That is the mean of the two losses. Give their sum.",
                ),
            ],
        )
    ],
    hints=[
        "What probability did the model give to what happened to each patient?",
        "Add −log({p_event}) and −log(1 − {p_other}).",
    ],
    solution="The death costs {event:.4f}, and the survivor {other:.4f}.",
    code="total = -np.log({p_event}) - np.log(1 - {p_other})",
)

QUICK_LOSS_OF_THE_BASELINE = Exercise(
    id="quick-loss-of-the-baseline",
    lesson=1,
    section="Compare with the baseline",
    title="The loss of knowing nothing",
    question="Of {n} patients, {events} died. The baseline gives each of them the prevalence.",
    default={"n": 200, "events": 10},
    draw=lambda draw: {"n": draw.integer(100, 500, step=50), "events": draw.integer(3, 19)},
    work=lambda v: {
        "p": (p := v.events / v.n),
        "others": v.n - v.events,
        "total": -v.events * log(p) - (v.n - v.events) * log(1 - p),
    },
    parts=[
        Number(
            "loss",
            "the baseline's mean log loss",
            key=lambda v: v.total / v.n,
            decimals=3,
            mistakes=[
                Mistake(
                    "Total instead of mean",
                    lambda v: v.total,
                    "That is the total. Divide it by all {n} patients.",
                ),
                Mistake(
                    "Events left out",
                    lambda v: -log(1 - v.p),
                    "That is the loss of one survivor. The {events} deaths count too.",
                ),
                Mistake(
                    "Non-events scored as events",
                    lambda v: -log(v.p),
                    "That is the loss of one death. A survivor costs −log(1 − p).",
                ),
                Mistake(
                    "Non-events left out",
                    lambda v: -v.p * log(v.p),
                    "That counts only the deaths' loss. Add the {others} survivors' too.",
                ),
                Mistake(
                    "Counts ignored",
                    lambda v: -log(v.p * (1 - v.p)) / 2,
                    "That averages one death and one survivor. Multiply each by its count first.",
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: v.total / v.n / log(10),
                    "Log loss uses the natural logarithm: `np.log`, or ln on a calculator.",
                    if_distinct=True,
                ),
                Mistake(
                    "Prevalence instead of the loss",
                    lambda v: v.p,
                    "That is the baseline's risk. Now work out its log loss.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Everyone's risk is p = {events} / {n}.",
        "The {events} deaths cost −log(p) each, and the {others} survivors −log(1 − p) each.",
    ],
    solution="With a risk of {events} / {n} for everyone, the total is {total:.3f}. Divide by {n}.",
    code="""
        p = {events} / {n}
        loss = ({events} * -np.log(p) + {others} * -np.log(1 - p)) / {n}
    """,
)

QUICK_RISK_WITH_LEAST_LOSS = Exercise(
    id="quick-risk-with-least-loss",
    lesson=1,
    section="Log loss is a proper scoring rule",
    title="The risk that scores best",
    question="""
        In a group of patients who look exactly alike, {events} die and {others} survive. A model
        must give them all the same risk.
    """,
    default={"events": 12, "others": 68},
    draw=lambda draw: {"events": draw.integer(6, 25), "others": draw.integer(55, 140)},
    work=lambda v: {"n": v.events + v.others},
    parts=[
        Number(
            "risk",
            "the risk that gives this group the lowest log loss",
            key=lambda v: v.events / v.n,
            decimals=3,
            mistakes=[
                Mistake(
                    "Commoner outcome predicted",
                    lambda v: 0,
                    "Absolute error would choose 0. By log loss, each death then costs infinity.",
                ),
                Mistake(
                    "Outcomes given equal weight",
                    lambda v: 0.5,
                    "That would be best if deaths were as common as survivals.",
                ),
                Mistake(
                    "Divided by the non-events",
                    lambda v: v.events / v.others,
                    "That divides by the survivors. A risk is a share of the whole group.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: v.others / v.n,
                    "That is the probability of surviving. A risk is that of the event.",
                ),
                Mistake(
                    "Loss instead of the risk",
                    lambda v: (
                        -(v.events * log(v.events / v.n) + v.others * log(v.others / v.n)) / v.n
                    ),
                    "That is the lowest mean log loss. Which risk gives it?",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "You need no logarithms. Which risk does a strictly proper scoring rule reward?",
        "What share of this group dies?",
    ],
    solution="Log loss is lowest when the risk equals the share who die: {events} of {n}.",
    code="risk = {events} / ({events} + {others})",
)

EXERCISES = [
    GUESS_SHARE_OF_TWO,
    QUICK_LOSS_OF_TWO_ROWS,
    QUICK_LOSS_OF_THE_BASELINE,
    QUICK_RISK_WITH_LEAST_LOSS,
]
