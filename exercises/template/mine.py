"""Your own exercises. These three come with rarelearn, so change them before they earn credit."""

import numpy as np
import pandas as pd

from rarelearn.practice.bank import Case, Count, Exercise, Function, Mistake, Number

# A numeric exercise. `v` holds one student's values, and {placeholders} insert them into text.
MISSED_FAULTS = Exercise(
    id="missed-faults",
    title="Faults that slip through",
    question="""
        Of {n} welds, {faults} are faulty, and a scanner flags {caught} of those. Next year it will
        meet {coming} faulty welds.
    """,
    draw=lambda draw: {
        "n": draw.integer(600, 1500, step=50),
        "faults": draw.integer(31, 79),
        "caught": draw.integer(12, 29),
        "coming": draw.integer(150, 400, step=10),
    },
    parts=[
        Number(
            "sensitivity",
            "the scanner's sensitivity, from 0 to 1",
            key=lambda v: v.caught / v.faults,
            decimals=4,
            bounds=(0, 1),  # nothing follows through from an impossible value
            mistakes=[
                Mistake("Divided by all rows", lambda v: v.caught / v.n, "Only faults count."),
                Mistake("Share missed", lambda v: 1 - v.caught / v.faults, "Count those caught."),
            ],
        ),
        Number(
            "missed",
            "how many of next year's faults it can be expected to miss",
            key=lambda v: v.coming * (1 - v.caught / v.faults),
            # Follow-through, so that an error in the first part loses points only once:
            follows=lambda v, sensitivity: v.coming * (1 - sensitivity),
            decimals=1,
        ),
    ],
    hints=["Which of the welds is sensitivity about?"],
    solution="It flags {caught} of the {faults} faults, and misses the same share next year.",
    code="""
        sensitivity = {caught} / {faults}
        missed = {coming} * (1 - sensitivity)
    """,
)

# A function exercise. The answer is called on each case, and the first is shown as the example.
WRITE_SPECIFICITY = Exercise(
    id="write-specificity",
    title="Write specificity yourself",
    question="`y` holds 0/1 outcomes, and `p` risks. A risk at or above `threshold` is flagged.",
    parts=[
        Function(
            "specificity",
            "the share of non-events that are not flagged.",
            parameters="y, p, threshold",
            key=lambda y, p, threshold: np.mean(p[y == 0] < threshold),
            cases=lambda draw: [
                Case("the example", [0, 0, 1, 0, 0], [0.1, 0.4, 0.8, 0.2, 0.05], 0.3),
                Case("forty rows", draw.outcomes(40, 5), draw.decimals(40, 0, 0.6), 0.255),
                Case("a risk at the threshold", [0, 0, 1], [0.2, 0.1, 0.9], 0.2),
            ],
            mistakes=[
                Mistake(
                    "Threshold not flagged",
                    lambda y, p, threshold: np.mean(p[y == 0] <= threshold),
                    "A risk that equals the threshold is flagged.",
                )
            ],
            libraries=["numpy"],
            # `rarelearn check` mutates `code`. This mutant passes because it is right.
            equivalent={"cleared = p[y <= 0] < threshold": "Outcomes are 0 or 1."},
        )
    ],
    hints=["Keep only the rows where `y` is 0."],
    solution="Among the non-events, take the share whose risk is below the threshold.",
    code="""
        def specificity(y, p, threshold):
            cleared = p[y == 0] < threshold
            return cleared.sum() / len(cleared)
    """,
)

# An analysis. `work` computes values for the keys, and `starter` begins the student's answer cell.
WARD = pd.read_csv("ward.csv")
FALLS_ON_THE_WARD = Exercise(
    id="falls-on-the-ward",
    title="Falls on the ward",
    kind="analysis",
    question="""
        `ward.csv` has a row for each of some made-up patients, and `fell` is 1 for those who had a
        fall. A rule flags each patient who is at least {age} and takes at least {drugs} drugs.
    """,
    draw=lambda draw: {"age": draw.integer(60, 84), "drugs": draw.integer(2, 6)},
    work=lambda v: {"rows": WARD[(WARD["age"] >= v.age) & (WARD["drugs"] >= v.drugs)]},
    parts=[
        Count("flagged", "how many patients it flags", key=lambda v: len(v.rows)),
        Number(
            "precision",
            "the share of those who fell, from 0 to 1",
            key=lambda v: v.rows["fell"].mean(),
            follows=lambda v, flagged: v.rows["fell"].sum() / flagged,
        ),
    ],
    hints=["Join the two conditions with `&`."],
    solution="Count the rows that meet both conditions, and take the mean of `fell` among them.",
    starter='ward = pd.read_csv("ward.csv")',
    code="""
        chosen = (ward["age"] >= {age}) & (ward["drugs"] >= {drugs})
        flagged, precision = chosen.sum(), ward.loc[chosen, "fell"].mean()
    """,
)

EXERCISES = [MISSED_FAULTS, WRITE_SPECIFICITY, FALLS_ON_THE_WARD]
