"""The questions inside lesson 17."""

import numpy as np

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

GUESS_AUC_ON_NEW_CRASHES = Exercise(
    id="guess-auc-on-new-crashes",
    lesson=17,
    section="The apparent score and the true score",
    title="The AUC on new people",
    question="On the 500 people that it was fitted to, the model's AUC is 0.91.",
    parts=[
        Choice(
            "guess",
            "which is nearest to its AUC on new people from the same population?",
            [
                Option(
                    "About 0.91",
                    "The model was fitted to suit these 500 people. Read on.",
                    "Apparent score taken as true",
                ),
                Option("About 0.86", "It falls, but the model is still useful. Read on."),
                Option("About 0.70", "It falls by less than that. Read on.", "Optimism overrated"),
                Option(
                    "About 0.55",
                    "Even 22 deaths can show strong, real patterns. Read on.",
                    "All taken as noise",
                ),
            ],
            shuffle=False,
        )
    ],
    hints=[
        "Does a model do better on rows that it has seen, or on new ones?",
        "Speed, age and seat belts really do matter in a crash.",
    ],
    solution="Most of what the model learned is real. A small part suits only these 500 people.",
)

QUICK_SUBTRACT_THE_OPTIMISM = Exercise(
    id="quick-subtract-the-optimism",
    lesson=17,
    section="The bootstrap correction",
    title="Correct an AUC",
    question="""
        A model has an apparent AUC of {apparent:.3f}. Its bootstrap refits have a mean AUC of
        {own:.3f} on their own resamples, and of {original:.3f} on the original rows.
    """,
    default={"apparent": 0.82, "own": 0.855, "original": 0.795},
    draw=lambda draw: {
        "apparent": (apparent := draw.decimal(0.74, 0.88, 3)),
        "own": round(apparent + draw.decimal(0.015, 0.045, 3), 3),
        "original": round(apparent - draw.decimal(0.012, 0.035, 3), 3),
    },
    parts=[
        Number(
            "corrected",
            "the corrected AUC",
            key=lambda v: v.apparent - (v.own - v.original),
            decimals=3,
            mistakes=[
                Mistake(
                    "Refits' score taken as corrected",
                    lambda v: v.original,
                    "That is the refits' AUC on the original rows, most of which they have seen. "
                    "Subtract the optimism from the original model's apparent AUC.",
                ),
                Mistake(
                    "Optimism added",
                    lambda v: v.apparent + v.own - v.original,
                    "The apparent AUC is too high, so the optimism must be subtracted.",
                ),
                Mistake(
                    "Optimism given instead",
                    lambda v: v.own - v.original,
                    "That is the optimism. Now subtract it from the apparent AUC.",
                ),
                Mistake(
                    "Wrong pair of scores",
                    lambda v: v.apparent - (v.own - v.apparent),
                    "The optimism is the difference between the refits' two scores.",
                ),
            ],
        )
    ],
    hints=[
        "How much better are the refits on their own resamples than on the original rows?",
        "Subtract that difference from {apparent:.3f}.",
    ],
    solution="The optimism is {own:.3f} − {original:.3f}. Subtract it from {apparent:.3f}.",
    code="corrected = {apparent} - ({own} - {original})",
)

QUICK_MEAN_CHANGE = Exercise(
    id="quick-mean-change",
    lesson=17,
    section="How far one person's risk moves",
    title="One person, four refits",
    question="""
        A model gives one person a risk of {risk}. Four bootstrap refits give that person the risks
        {refits}.
    """,
    default={"risk": 0.2, "refits": [0.12, 0.35, 0.24, 0.27]},
    draw=lambda draw: {"risk": draw.decimal(0.15, 0.25), "refits": draw.decimals(4, 0.05, 0.45)},
    work=lambda v: {"changes": np.subtract(v.refits, v.risk)},
    parts=[
        Number(
            "mean_change",
            "the mean absolute change in this person's risk, on the scale from 0 to 1",
            key=lambda v: np.abs(v.changes).mean(),
            mistakes=[
                Mistake(
                    "Signs kept",
                    lambda v: v.changes.mean(),
                    "Rises and falls have cancelled. Take the size of each change first.",
                ),
                Mistake(
                    "Signs dropped too late",
                    lambda v: -v.changes.mean(),
                    "Rises and falls have cancelled. Drop each sign before you take the mean.",
                ),
                Mistake(
                    "Measured from the refits' mean",
                    lambda v: np.abs(v.changes - v.changes.mean()).mean(),
                    "Measure each change from the original risk, not from the refits' mean.",
                ),
                Mistake(
                    "Sum instead of mean",
                    lambda v: np.abs(v.changes).sum(),
                    "That is the total. Divide it by the number of refits.",
                ),
            ],
        )
    ],
    hints=["Subtract {risk} from each refit's risk.", "Drop the signs, and then take the mean."],
    solution="Take each refit's distance from {risk}, whether up or down, and average the four.",
    code="mean_change = sum(abs(p - {risk}) for p in {refits}) / 4",
)

EXERCISES = [GUESS_AUC_ON_NEW_CRASHES, QUICK_SUBTRACT_THE_OPTIMISM, QUICK_MEAN_CHANGE]
