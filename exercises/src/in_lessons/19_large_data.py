"""The questions inside lesson 19."""

import rarelearn as rl
from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

_AUC_AS_PRECISION_NAME = "AUC taken as precision"

GUESS_DAILY_ALERTS = Exercise(
    id="guess-daily-alerts",
    lesson=19,
    section="A daily budget of alerts",
    title="How many alerts are right",
    question="""
        About 1 flight in 85 is very late. A model with an AUC of 0.78 picks ten flights each day.
    """,
    parts=[
        Choice(
            "guess",
            "which is nearest to the share of its picks that are very late?",
            [
                Option(
                    "0.80", "An AUC is not a share of the alerts. Read on.", _AUC_AS_PRECISION_NAME
                ),
                Option("0.50", "It is far less than that. Read on.", "Prevalence ignored"),
                Option("0.20", "It is less than that. Read on.", "Prevalence underrated"),
                Option("0.04", "Most of the alerts are false. The lesson shows why."),
                Option("0.01", "Picking at random does about that well.", "Model ignored"),
            ],
            shuffle=False,
        )
    ],
    hints=["What share would be right by chance?", "How many times better might the model be?"],
    solution="The model is about three times as good as chance, and chance is about 1 in 85.",
)

QUICK_UNDO_SAMPLING = Exercise(
    id="quick-undo-sampling",
    lesson=19,
    section="Keep every event, and sample the rest",
    title="Undo the sampling",
    question="""
        A model was fitted to every event and a random {s:.0%} of the non-events. It gives a risk of
        {shown}.
    """,
    default={"s": 0.04, "shown": 0.6},
    draw=lambda draw: {"s": draw.decimal(0.02, 0.1), "shown": draw.decimal(0.55, 0.9)},
    parts=[
        Number(
            "risk",
            "the corrected risk",
            key=lambda v: rl.prior_correct(v.shown, 1 / v.s),
            decimals=3,
            mistakes=[
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: v.shown * v.s,
                    "The sampling multiplied the odds, so it is the odds that you must correct.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.shown / (1 - v.shown) * v.s,
                    "Those are the corrected odds. Turn them back into a risk.",
                ),
                Mistake(
                    "Shifted the wrong way",
                    lambda v: rl.prior_correct(v.shown, v.s),
                    "Dropping non-events raised the odds, so the correction must lower them. "
                    "Divide them by 1 / s, not by s.",
                ),
            ],
        )
    ],
    hints=["Turn the risk into odds, p / (1 − p).", "Multiply the odds by {s}, then turn back."],
    solution="Multiply the odds of {shown} by {s}. The risk is then odds / (1 + odds).",
    code="""
        odds = {shown} / (1 - {shown}) * {s}
        risk = odds / (1 + odds)
    """,
)

QUICK_SHARE_A_TIE = Exercise(
    id="quick-share-a-tie",
    lesson=19,
    section="A daily budget of alerts",
    title="A tie at the end of the list",
    question="""
        The budget is {alerts} alerts. The {above} highest risks include {sure} events. The next
        {tied} rows have equal risks, and {among} of them are events. They share the alerts that
        are left.
    """,
    default={"alerts": 20, "above": 17, "sure": 4, "tied": 8, "among": 2},
    draw=lambda draw: {
        "alerts": (alerts := draw.integer(15, 30, step=5)),
        "above": alerts - draw.integer(2, 5),
        "sure": draw.integer(2, 7),
        "tied": draw.integer(7, 12),
        "among": draw.integer(2, 4),
    },
    work=lambda v: {
        "remaining": v.alerts - v.above,
        "shared": (v.alerts - v.above) * v.among / v.tied,
    },
    parts=[
        Number(
            "precision",
            "the precision, from 0 to 1",
            key=lambda v: (v.sure + v.shared) / v.alerts,
            mistakes=[
                Mistake(
                    "Every tied event counted",
                    lambda v: (v.sure + v.among) / v.alerts,
                    "Each tied row gets only part of an alert, so its event is only partly caught.",
                ),
                Mistake(
                    "Over the budget",
                    lambda v: (v.sure + v.among) / (v.above + v.tied),
                    "That flags all the tied rows, which takes more than {alerts} alerts.",
                ),
                Mistake(
                    "Tied rows left out",
                    lambda v: v.sure / v.alerts,
                    "The last {remaining} alerts go to the tied rows, and catch part of "
                    "their events.",
                ),
                Mistake(
                    "Budget not spent",
                    lambda v: v.sure / v.above,
                    "That stops before the tie. There are still {remaining} alerts to share.",
                ),
                Mistake(
                    "Count instead of share",
                    lambda v: v.sure + v.shared,
                    "Those are the events caught. Divide by the number of alerts.",
                ),
            ],
        )
    ],
    hints=[
        "How many alerts are left, and what part of one does each tied row get?",
        "Each tied event counts as {remaining}/{tied} of an event caught.",
    ],
    solution="The list catches {sure} + {among} × {remaining}/{tied} events with {alerts} alerts.",
    code="precision = ({sure} + {among} * {remaining} / {tied}) / {alerts}",
)

EXERCISES = [GUESS_DAILY_ALERTS, QUICK_UNDO_SAMPLING, QUICK_SHARE_A_TIE]
