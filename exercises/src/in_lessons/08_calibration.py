"""The questions inside lesson 8."""

from collections.abc import Callable
from math import sqrt
from typing import Any

from rarelearn.practice.bank import Choice, Draw, Exercise, Mistake, Number, Option, Values

_VARIATION_UNDERESTIMATED_NAME = "Sampling variation underestimated"

GUESS_THREE_DEATHS = Exercise(
    id="guess-three-deaths",
    lesson=8,
    section="How far can chance move a group?",
    title="Three deaths among 29",
    question="Suppose that the model's risks for these 29 patients are exactly right.",
    parts=[
        Choice(
            "guess",
            "how often would three or more of them die?",
            [
                Option("About 13 times in 100", "The lesson shows how to find that out."),
                Option(
                    "About 4 times in 100",
                    "It happens more often. Read on.",
                    _VARIATION_UNDERESTIMATED_NAME,
                ),
                Option(
                    "About 1 time in 100",
                    "It happens more often. Read on.",
                    _VARIATION_UNDERESTIMATED_NAME,
                ),
                Option(
                    "About 1 time in 1,000",
                    "It is far more common. Read on.",
                    _VARIATION_UNDERESTIMATED_NAME,
                ),
            ],
            shuffle=False,
        )
    ],
    hints=["How many deaths does the model expect?", "Is three far above that, for a small count?"],
    solution="The model expects just over one death, and small counts vary a lot by chance.",
)

QUICK_GROUP_STANDARD_ERROR = Exercise(
    id="quick-group-standard-error",
    lesson=8,
    section="An interval for each group",
    title="How far a group's share varies",
    question="A group has {rows} rows, and each has a true risk of {risk}.",
    default={"rows": 60, "risk": 0.15},
    draw=lambda draw: {"rows": draw.integer(30, 120, step=5), "risk": draw.decimal(0.08, 0.25)},
    parts=[
        Number(
            "se",
            "the standard error of the group's observed share of events",
            key=lambda v: sqrt(v.risk * (1 - v.risk) / v.rows),
            decimals=3,
            mistakes=[
                Mistake(
                    "Square root left out",
                    lambda v: v.risk * (1 - v.risk) / v.rows,
                    "That is the variance. Take its square root.",
                ),
                Mistake(
                    "Count instead of share",
                    lambda v: sqrt(v.rows * v.risk * (1 - v.risk)),
                    "That is for the number of events. The share is that number divided by {rows}.",
                ),
                Mistake(
                    "Margin instead of standard error",
                    lambda v: 1.96 * sqrt(v.risk * (1 - v.risk) / v.rows),
                    "That is 1.96 standard errors. Give just one.",
                ),
                Mistake(
                    "Rows left outside the square root",
                    lambda v: sqrt(v.risk * (1 - v.risk)) / v.rows,
                    "Divide by the {rows} rows first, and then take the square root.",
                ),
            ],
        )
    ],
    hints=[
        "Multiply the risk by one minus the risk.",
        "Divide by {rows}, and take the square root.",
    ],
    solution="It is the square root of {risk} × (1 − {risk}) / {rows}.",
    code="se = np.sqrt({risk} * (1 - {risk}) / {rows})",
)


def _draw_band(draw: Draw) -> dict[str, Any]:
    risk = draw.integer(16, 30)
    low = risk + draw.choice([-14, -7, 3])
    return {"risk": risk, "low": low, "high": low + (11 if low != risk - 7 else 19)}


def _create_band_options(
    text: str, condition_text: str, condition: Callable[[Values], bool]
) -> list[Option]:
    """Return `text` as two options: correct if `condition(v)` is True, else wrong."""
    wrong_feedback = f"That needs {condition_text}. Compare {{risk}}% with both ends."
    return [
        Option(text, f"That follows from {condition_text}.", when=condition),
        Option(text, wrong_feedback, "Curve misread", when=lambda v: not condition(v)),
    ]


QUICK_READ_THE_BAND = Exercise(
    id="quick-read-the-band",
    lesson=8,
    section="A smooth curve",
    title="Read a band at one risk",
    question="""
        You plan to act on risks near {risk}%. At that risk, the band of a smooth calibration curve
        runs from {low}% to {high}%.
    """,
    default={"risk": 20, "low": 6, "high": 17},
    draw=_draw_band,
    parts=[
        Choice(
            "reading",
            "what does the band show about the model's risks there?",
            [
                *_create_band_options(
                    "They are higher than the true risks.",
                    "a band that lies wholly below the model's risk",
                    lambda v: v.high < v.risk,
                ),
                *_create_band_options(
                    "They are lower than the true risks.",
                    "a band that lies wholly above the model's risk",
                    lambda v: v.low > v.risk,
                ),
                *_create_band_options(
                    "They could be too high or too low.",
                    "a wide band that includes the model's risk",
                    lambda v: v.low <= v.risk <= v.high,
                ),
                Option(
                    "They are very close to the true risks.",
                    "That needs a narrow band around the model's risk. How wide is this one?",
                    "No evidence of a fault taken as calibration",
                ),
            ],
        )
    ],
    hints=["The band shows which true risks fit the data.", "Is {risk}% below, in or above it?"],
    solution="The true risk is plausibly from {low}% to {high}%, where the model says {risk}%.",
)

EXERCISES = [GUESS_THREE_DEATHS, QUICK_GROUP_STANDARD_ERROR, QUICK_READ_THE_BAND]
