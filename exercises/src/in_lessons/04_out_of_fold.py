"""The questions inside lesson 4."""

from rarelearn.practice.bank import Choice, Count, Exercise, Mistake, Option

GUESS_AUC_OF_NOISE = Exercise(
    id="guess-auc-of-noise",
    lesson=4,
    section="A leak: screening before the split",
    title="The AUC of random numbers",
    question="There are 294 patients, of whom 35 died. The real predictors score about 0.7.",
    parts=[
        Choice(
            "guess",
            "which is nearest to her AUC, as a mean over the folds?",
            [
                Option("About 1.0", "It is not quite as high as that. Read on.", "Guess too high"),
                Option("About 0.9", "The lesson shows what went wrong."),
                Option("About 0.7", "It is higher than that. Read on.", "Guess too low"),
                Option(
                    "About 0.5",
                    "That is what her model would score on new patients, but not what she gets.",
                    "Leak overlooked",
                ),
            ],
            shuffle=False,
        )
    ],
    hints=[
        "Whose outcomes did she use to choose the 10 columns?",
        "Are the held-out patients really new to her model?",
    ],
    solution="The held-out patients helped to choose the columns, so the columns fit them well.",
)

QUICK_STRATIFIED_TRAINING_EVENTS = Exercise(
    id="quick-stratified-training-events",
    lesson=4,
    section="Assign the events first",
    title="Events left for training",
    question="You stratify {events} events into {k} folds.",
    default={"events": 27, "k": 5},
    draw=lambda draw: {"events": draw.integer(13, 70), "k": draw.integer(4, 10)},
    work=lambda v: {"each": v.events // v.k, "over": v.events % v.k},
    require=lambda v: v.over > 0,
    parts=[
        Count(
            "most",
            "the largest number of events on which any fold's model is trained",
            key=lambda v: v.events - v.each,
            mistakes=[
                Mistake(
                    "Smallest instead of largest",
                    lambda v: v.events - v.each - 1,
                    "That is for a fold with one extra event. Other folds leave their models more.",
                ),
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda v: v.each + 1,
                    "That is the most in a held-out fold. A model trains on the other folds.",
                ),
                Mistake(
                    "Held-out rows used in the fit",
                    lambda v: v.events,
                    "Every fold holds some events here, so no model trains on all of them.",
                ),
                Mistake(
                    "Held-out count instead of training count",
                    lambda v: v.each,
                    "That is the fewest in a held-out fold. How many are left for its model?",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Give the events to the folds in turn. What is the smallest number that a fold gets?",
        "That fold's model trains on all the other events.",
    ],
    solution="Each fold gets {each} or one more. A fold with {each} leaves the most for training.",
    code="most = {events} - {events} // {k}",
)

_LEAKING_STEPS = [
    ("Keep the columns that differ most between the outcomes.", "It uses held-out outcomes."),
    ("Fill missing ages with the mean age.", "The held-out rows help to set that mean."),
    ("Scale every column by its standard deviation.", "Held-out rows help to set the scale."),
    ("Cut age at the value that best predicts death.", "It uses held-out outcomes."),
]
_FIXED_STEPS = [
    ("Replace a blood test by its logarithm, as planned.", "A logarithm uses one row at a time."),
    ("Convert every weight from pounds to kilograms.", "The conversion is not learnt from data."),
    ("Cut age at 65, as the study's plan said in advance.", "That cut was not learnt from data."),
    ("Divide each patient's weight by their squared height.", "That uses one row at a time."),
    ("Add a column that holds the square of age.", "A square uses one row at a time."),
]

QUICK_SPOT_THE_LEAK = Exercise(
    id="quick-spot-the-leak",
    lesson=4,
    section="A leak: screening before the split",
    title="Which step leaks?",
    question="An analyst does four things to the whole table, and only then assigns the folds.",
    default={"leak": 1, "harmless": [0, 1, 2]},
    draw=lambda draw: {
        "leak": draw.choice(range(len(_LEAKING_STEPS))),
        "harmless": draw.sample(range(len(_FIXED_STEPS)), 3),
    },
    parts=[
        Choice(
            "step",
            "which of them belongs inside the pipeline instead?",
            [
                *(
                    Option(text, feedback, when=lambda v, i=i: v.leak == i)  # type: ignore[misc]
                    for i, (text, feedback) in enumerate(_LEAKING_STEPS)
                ),
                *(
                    Option(
                        text,
                        feedback,
                        "Fixed rule taken for a leak",
                        lambda v, i=i: i in v.harmless,  # type: ignore[misc]
                    )
                    for i, (text, feedback) in enumerate(_FIXED_STEPS)
                ),
            ],
        )
    ],
    hints=[
        "Which step learns something from the data?",
        "Could you do the step for one new patient, without ever seeing the others?",
    ],
    solution="A step leaks if its result for one row depends on the other rows of the table.",
)

QUICK_ROWS_OF_AN_INNER_FIT = Exercise(
    id="quick-rows-of-an-inner-fit",
    lesson=4,
    section="The same leak: choosing the best model",
    title="Folds inside folds",
    question="You nest {inner} inner folds in each of {outer} outer folds. There are {n} rows.",
    default={"n": 600, "outer": 5, "inner": 3},
    draw=lambda draw: {
        "n": draw.integer(600, 6000, step=600),
        "outer": draw.choice([5, 10]),
        "inner": draw.integer(3, 4),
    },
    work=lambda v: {"train": v.n - v.n // v.outer},
    parts=[
        Count(
            "rows",
            "the number of rows to which a model is fitted during the inner cross-validation",
            key=lambda v: v.train - v.train // v.inner,
            mistakes=[
                Mistake(
                    "Held-out rows used in the fit",
                    lambda v: v.n - v.n // v.inner,
                    "The inner folds split only the training rows. Remove the outer fold first.",
                ),
                Mistake(
                    "Inner fold not held out",
                    lambda v: v.train,
                    "Those are the outer training rows. An inner fit holds out part of them too.",
                ),
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda v: v.train // v.inner,
                    "That is the size of one inner fold. The model is fitted to the others.",
                ),
                Mistake(
                    "Outer fold split instead of the training rows",
                    lambda v: v.n // v.outer * (v.inner - 1) // v.inner,
                    "That splits the held-out outer fold, which must have no part in the choice.",
                ),
            ],
        )
    ],
    hints=[
        "First hold out one of the {outer} outer folds. How many rows are left?",
        "Split those into {inner} inner folds, and hold out one again.",
    ],
    solution="The outer fold leaves {train} rows. An inner fit uses all but 1/{inner} of them.",
    code="""
        outer_training = {n} - {n} / {outer}
        rows = outer_training - outer_training / {inner}
    """,
)

EXERCISES = [
    GUESS_AUC_OF_NOISE,
    QUICK_STRATIFIED_TRAINING_EVENTS,
    QUICK_SPOT_THE_LEAK,
    QUICK_ROWS_OF_AN_INNER_FIT,
]
