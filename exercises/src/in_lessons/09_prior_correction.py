"""The questions inside lesson 9."""

import rarelearn as rl
from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

GUESS_WEIGHTED_HALF = Exercise(
    id="guess-weighted-half",
    lesson=9,
    section="The same thing in odds",
    title="What a weighted 50% means",
    question="The weighted model gives this patient 50%.",
    parts=[
        Choice(
            "guess",
            "which is nearest to the risk once the weights are undone?",
            [
                Option("About 50%", "The weights changed what 50% means. Read on.", "No shift"),
                Option("About 25%", "The weights moved it further than that. Read on.", "Halved"),
                Option("About 12%", "That is the ward's prevalence. The lesson shows why."),
                Option(
                    "About 7%",
                    "That divides the risk by the weight, which goes too far. Read on.",
                    "Risk scaled instead of odds",
                ),
            ],
            shuffle=False,
        )
    ],
    hints=["With the weights, what share of the ward seems to die?", "And what share really did?"],
    solution="With the weights, half of the ward seems to die. So 50% means an average risk.",
)

QUICK_CORRECT_A_RISK = Exercise(
    id="quick-correct-a-risk",
    lesson=9,
    section="The same thing in odds",
    title="Undo a weight",
    question="A model was fitted with a weight of {r} on each event. It gives a risk of {shown}.",
    default={"r": 19, "shown": 0.8},
    draw=lambda draw: {"r": draw.integer(6, 30), "shown": draw.decimal(0.55, 0.9)},
    parts=[
        Number(
            "risk",
            "the corrected risk",
            key=lambda v: rl.prior_correct(v.shown, v.r),
            decimals=3,
            mistakes=[
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: v.shown / v.r,
                    "The weight multiplied the odds, so it is the odds that you must divide.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.shown / (1 - v.shown) / v.r,
                    "Those are the corrected odds. Turn them back into a risk.",
                ),
                Mistake(
                    "Shifted the wrong way",
                    lambda v: rl.prior_correct(v.shown, 1 / v.r),
                    "That applies the weight again. Divide the odds by {r}.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=["Turn the risk into odds, p / (1 − p).", "Divide the odds by {r}, then turn them back."],
    solution="Divide the odds of {shown} by {r}. The risk is then odds / (1 + odds).",
    code="""
        odds = {shown} / (1 - {shown}) / {r}
        risk = odds / (1 + odds)
    """,
)

QUICK_WEIGHT_OF_A_FOLD = Exercise(
    id="quick-weight-of-a-fold",
    lesson=9,
    section="Real patients, fold by fold",
    title="Which r for this fold?",
    question="""
        A model with inverse-frequency weights is cross-validated on {events} events and {others}
        non-events. One fold holds {fold_events} of the events and {fold_others} of the non-events.
    """,
    default={"events": 30, "others": 570, "fold_events": 10, "fold_others": 110},
    draw=lambda draw: {
        "events": draw.integer(24, 45),
        "others": draw.integer(500, 900, step=10),
        "fold_events": draw.integer(2, 12),
        "fold_others": draw.integer(100, 180, step=10),
    },
    work=lambda v: {
        "train_events": v.events - v.fold_events,
        "train_others": v.others - v.fold_others,
    },
    parts=[
        Number(
            "r",
            "the r by which you must divide the odds of that fold's rows",
            key=lambda v: v.train_others / v.train_events,
            decimals=1,
            mistakes=[
                Mistake(
                    "Ratio from the held-out fold",
                    lambda v: v.fold_others / v.fold_events,
                    "The model that predicts this fold never saw it. Count on the other rows.",
                ),
                Mistake(
                    "One ratio for all folds",
                    lambda v: v.others / v.events,
                    "No model was fitted to all the rows. Leave this fold out before you count.",
                ),
                Mistake(
                    "All rows instead of non-events",
                    lambda v: v.train_others / v.train_events + 1,
                    "The weight is the non-events divided by the events, not all the rows.",
                ),
            ],
        )
    ],
    hints=[
        "Which rows trained the model that predicts this fold?",
        "Take the fold's rows away from both counts. Then divide non-events by events.",
    ],
    solution="The training rows hold {train_others} non-events and {train_events} events.",
    code="r = ({others} - {fold_others}) / ({events} - {fold_events})",
)

EXERCISES = [GUESS_WEIGHTED_HALF, QUICK_CORRECT_A_RISK, QUICK_WEIGHT_OF_A_FOLD]
