"""The questions inside lesson 2."""

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

_TOO_HIGH_MESSAGE = "It takes fewer than that. Read on."

GUESS_RISKS_TO_CHANGE = Exercise(
    id="guess-risks-to-change",
    lesson=2,
    section="Folds",
    title="How safe is the lead?",
    question="You may move a risk up or down, but by no more than 0.06.",
    parts=[
        Choice(
            "guess",
            "what is the smallest number of risks that you must change?",
            [
                Option("A single risk", "The lesson shows which one."),
                Option("Three risks", _TOO_HIGH_MESSAGE, "Guess too high"),
                Option("Ten risks", _TOO_HIGH_MESSAGE, "Guess too high"),
                Option("Nineteen risks", _TOO_HIGH_MESSAGE, "Guess too high"),
            ],
            shuffle=False,
        )
    ],
    hints=["Do all 20 patients matter equally?", "In lesson 1, where did most of the loss arise?"],
    solution="The model's whole lead comes from the risk that it gave to the patient who died.",
)

QUICK_AUC_OF_ONE_EVENT = Exercise(
    id="quick-auc-of-one-event",
    lesson=2,
    section="Three more scores",
    title="The AUC of one event",
    question="""
        A fold has one event. Of its non-events, {lower} have a lower risk than the event, {tied}
        have the same risk, and {higher} have a higher risk.
    """,
    default={"lower": 17, "tied": 2, "higher": 6},
    draw=lambda draw: {
        "lower": draw.integer(10, 30),
        "tied": draw.integer(2, 5),
        "higher": draw.integer(2, 9),
    },
    work=lambda v: {"pairs": v.lower + v.tied + v.higher, "won": v.lower + v.tied / 2},
    parts=[
        Number(
            "auc",
            "the fold's AUC",
            key=lambda v: v.won / v.pairs,
            decimals=3,
            mistakes=[
                Mistake(
                    "Ties counted as losses",
                    lambda v: v.lower / v.pairs,
                    "A pair with equal risks is not in the wrong order. It counts as half.",
                ),
                Mistake(
                    "Ties counted as wins",
                    lambda v: (v.lower + v.tied) / v.pairs,
                    "A pair with equal risks is not in the right order. It counts as half.",
                ),
                Mistake(
                    "Ties left out",
                    lambda v: v.lower / (v.lower + v.higher),
                    "The tied pairs are pairs too, and each counts as half.",
                ),
                Mistake(
                    "Order reversed",
                    lambda v: 1 - v.won / v.pairs,
                    "Count the pairs in which the event has the higher risk.",
                ),
                Mistake(
                    "Divided by all the rows",
                    lambda v: v.won / (v.pairs + 1),
                    "Divide by the number of pairs. The event is not paired with itself.",
                ),
            ],
        )
    ],
    hints=[
        "The event makes one pair with each non-event.",
        "A pair counts 1 if the event has the higher risk, and a half if they are tied.",
    ],
    solution="The event is higher in {lower} of the {pairs} pairs, and {tied} more count as half.",
    code="auc = ({lower} + {tied} / 2) / {pairs}",
)

QUICK_BASELINE_OF_A_FOLD = Exercise(
    id="quick-baseline-of-a-fold",
    lesson=2,
    section="Fifteen real folds",
    title="The baseline for one fold",
    question="""
        A study has {n} rows, with {events} events. One fold holds {size} of the rows, and {held} of
        the events.
    """,
    default={"n": 200, "events": 18, "size": 40, "held": 6},
    draw=lambda draw: {
        "n": (n := draw.integer(150, 400, step=25)),
        "events": draw.integer(14, 30),
        "size": n // 5,
        "held": draw.integer(2, 9),
    },
    work=lambda v: {"train_events": v.events - v.held, "train": v.n - v.size},
    parts=[
        Number(
            "risk",
            "the baseline's out-of-fold risk for the rows of that fold",
            key=lambda v: v.train_events / v.train,
            decimals=3,
            mistakes=[
                Mistake(
                    "Held-out rows used in the fit",
                    lambda v: v.events / v.n,
                    "The overall prevalence includes the held-out fold's own outcomes.",
                ),
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda v: v.held / v.size,
                    "That is the fold's own prevalence. The baseline learns from the other folds.",
                ),
                Mistake(
                    "Divided by all the rows",
                    lambda v: v.train_events / v.n,
                    "You removed the fold's events. Remove its rows from the divisor too.",
                ),
                Mistake(
                    "Held-out events kept",
                    lambda v: v.events / v.train,
                    "You removed the fold's rows. Remove its events too.",
                ),
            ],
        )
    ],
    hints=[
        "The baseline may use only the training rows.",
        "How many rows, and how many events, are outside this fold?",
    ],
    solution="The training rows hold {train_events} events among {train} rows.",
    code="risk = ({events} - {held}) / ({n} - {size})",
)

QUICK_MEAN_OF_FOLD_AUCS = Exercise(
    id="quick-mean-of-fold-aucs",
    lesson=2,
    section="From 15 scores to one",
    title="A mean with a gap in it",
    question="The AUCs of four folds are {first}, {second}, `nan` and {last}.",
    default={"first": 0.82, "second": 0.64, "last": 0.91},
    draw=lambda draw: {name: draw.decimal(0.55, 0.95) for name in ["first", "second", "last"]},
    work=lambda v: {"total": v.first + v.second + v.last},
    parts=[
        Number(
            "fold_mean",
            "the fold mean that you would report",
            key=lambda v: v.total / 3,
            decimals=3,
            mistakes=[
                Mistake(
                    "Undefined score taken as 0",
                    lambda v: v.total / 4,
                    "Dividing by 4 counts the undefined AUC as 0. Leave that fold out.",
                ),
                Mistake(
                    "Undefined score taken as a number",
                    lambda v: (v.total + 0.5) / 4,
                    "That counts the undefined AUC as 0.5, but the fold had no pairs to judge.",
                ),
            ],
        )
    ],
    hints=["What does `nan` say about that fold?", "Average only the folds that have an AUC."],
    solution="Average the three defined scores, and report that one fold of the four had none.",
    code="fold_mean = ({first} + {second} + {last}) / 3",
)

EXERCISES = [
    GUESS_RISKS_TO_CHANGE,
    QUICK_AUC_OF_ONE_EVENT,
    QUICK_BASELINE_OF_A_FOLD,
    QUICK_MEAN_OF_FOLD_AUCS,
]
