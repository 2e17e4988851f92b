"""The questions inside lesson 11."""

from math import exp, log

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option


def _logit(p: float) -> float:
    return log(p / (1 - p))


def _expit(x: float) -> float:
    return 1 / (1 + exp(-x))


GUESS_CORRECTION_FROM_TRAINING_ROWS = Exercise(
    id="guess-correction-from-training-rows",
    lesson=11,
    section="Which rows should the line learn from?",
    title="A correction from the training rows",
    question="The model has almost memorized its training rows. You learn a correction from them.",
    parts=[
        Choice(
            "guess",
            "what does the correction do to the model?",
            [
                Option(
                    "It makes the model a lot less sure.",
                    "That is what we want, but these rows do not teach it. Read on.",
                    "Calibrated on the training rows",
                ),
                Option("It makes the model still more sure.", "The lesson shows why."),
                Option(
                    "It makes the model a bit less sure.",
                    "That would help a little, but these rows do not teach it. Read on.",
                    "Calibrated on the training rows",
                ),
                Option(
                    "It leaves the model just as it was.",
                    "The correction changes this model a great deal. Read on.",
                    "Calibrated on the training rows",
                ),
            ],
            shuffle=False,
        )
    ],
    hints=[
        "How well does a flexible model predict the rows that it was fitted to?",
        "If its high risks nearly always come true there, does it look too sure or too cautious?",
    ],
    solution="On its training rows the model looks too cautious, so the correction makes it surer.",
)

QUICK_CALIBRATION_INTERCEPT = Exercise(
    id="quick-calibration-intercept",
    lesson=11,
    section="Two numbers for what is wrong",
    title="The intercept when all risks are equal",
    question="A model gives every row a risk of {risk}. The prevalence is {prevalence}.",
    default={"risk": 0.2, "prevalence": 0.05},
    draw=lambda draw: {"risk": draw.decimal(0.15, 0.45), "prevalence": draw.decimal(0.02, 0.09)},
    parts=[
        Number(
            "intercept",
            "its calibration intercept",
            key=lambda v: _logit(v.prevalence) - _logit(v.risk),
            decimals=2,
            mistakes=[
                Mistake(
                    "Direction reversed",
                    lambda v: _logit(v.risk) - _logit(v.prevalence),
                    "The intercept is added to the log odds. These risks must come down.",
                ),
                Mistake(
                    "Difference of risks",
                    lambda v: v.prevalence - v.risk,
                    "The intercept is a shift in the log odds, not in the risks.",
                ),
                Mistake(
                    "Log of the risk instead of log odds",
                    lambda v: log(v.prevalence / v.risk),
                    "The log odds of p are log(p / (1 − p)), not log(p).",
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: (_logit(v.prevalence) - _logit(v.risk)) / log(10),
                    "Log odds use the natural logarithm, `np.log`.",
                ),
            ],
        )
    ],
    hints=[
        "After the shift, every row must have a risk of {prevalence}.",
        "Turn both numbers into log odds, log(p / (1 − p)). What takes the model's to the other?",
    ],
    solution="Subtract the log odds of {risk} from those of {prevalence}.",
    code="intercept = np.log({prevalence} / (1 - {prevalence})) - np.log({risk} / (1 - {risk}))",
)

QUICK_APPLY_A_LINE = Exercise(
    id="quick-apply-a-line",
    lesson=11,
    section="Learn the correction from data",
    title="Recalibrate one risk",
    question="A recalibration line has a = {a} and b = {b}. The model gives a risk of {old}.",
    default={"a": -1.8, "b": 0.4, "old": 0.9},
    draw=lambda draw: {
        "a": draw.decimal(-2.2, -1.2, 1),
        "b": draw.decimal(0.3, 0.7, 1),
        "old": draw.decimal(0.75, 0.95),
    },
    parts=[
        Number(
            "risk",
            "the recalibrated risk",
            key=lambda v: _expit(v.a + v.b * _logit(v.old)),
            decimals=3,
            mistakes=[
                Mistake(
                    "Line applied to the probability",
                    lambda v: _expit(v.a + v.b * v.old),
                    "The line works on log odds. Convert {old} before you multiply by b.",
                ),
                Mistake(
                    "Left as log odds",
                    lambda v: v.a + v.b * _logit(v.old),
                    "Those are the new log odds. Turn them back into a risk.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: exp(v.a + v.b * _logit(v.old)),
                    "Those are the new odds. The risk is odds / (1 + odds).",
                ),
                Mistake(
                    "Slope left out",
                    lambda v: _expit(v.a + _logit(v.old)),
                    "That only shifts the log odds. Multiply them by b first.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Start with the log odds of {old}, which are log(p / (1 − p)).",
        "Multiply them by b and add a. The risk for log odds x is 1 / (1 + exp(−x)).",
    ],
    solution="Turn {old} into log odds, multiply by {b}, add {a}, and turn the result into a risk.",
    code="""
        log_odds = {a} + {b} * np.log({old} / (1 - {old}))
        risk = 1 / (1 + np.exp(-log_odds))
    """,
)

QUICK_LINE_FROM_A_SAMPLE = Exercise(
    id="quick-line-from-a-sample",
    lesson=11,
    section="Trap: weights in the calibration step",
    title="A line from some of the rows",
    question="""
        Of {n} held-out rows, {events} are events. To save time, a colleague keeps all the events
        and only {kept} of the non-events. They fit a recalibration line to those rows, with no
        weights.
    """,
    default={"n": 4000, "events": 40, "kept": 120},
    draw=lambda draw: {
        "n": draw.integer(2000, 6000, step=500),
        "events": draw.integer(30, 70),
        "kept": draw.integer(100, 400, step=20),
    },
    parts=[
        Number(
            "mean_risk",
            "the mean recalibrated risk of the rows that were kept",
            key=lambda v: v.events / (v.events + v.kept),
            decimals=3,
            mistakes=[
                Mistake(
                    "Line taken to know the prevalence",
                    lambda v: v.events / v.n,
                    "That is the real prevalence, but the line saw only the rows that were kept.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.events / v.kept,
                    "Those are the odds among the kept rows. Divide by all the kept rows.",
                ),
                Mistake(
                    "Every sample taken as balanced",
                    lambda v: 0.5,
                    "That needs events and non-events to count equally. Here they do not.",
                ),
            ],
        )
    ],
    hints=[
        "A line makes the mean risk match the share of events in the rows that it learns from.",
        "How many rows did this line learn from, and how many of them are events?",
    ],
    solution="""
        The line matches the share of events among the kept rows, which is far above the real
        prevalence. Dropping non-events raises the risks, just as weighting the events does.
    """,
    code="mean_risk = {events} / ({events} + {kept})",
)

EXERCISES = [
    GUESS_CORRECTION_FROM_TRAINING_ROWS,
    QUICK_CALIBRATION_INTERCEPT,
    QUICK_APPLY_A_LINE,
    QUICK_LINE_FROM_A_SAMPLE,
]
