"""Exercises for lesson 4: assigning folds and predicting out of fold."""

from dataclasses import replace
from typing import Any

import numpy as np

import rarelearn as rl
from rarelearn.practice.bank import (
    Case,
    Choice,
    Count,
    Draw,
    Exercise,
    Function,
    Mistake,
    Number,
    Option,
    Values,
)

from ._logistic_model import predict_logistic_risks, predict_out_of_fold

STRATIFIED_COUNTS = Exercise(
    id="stratified-counts",
    lesson=4,
    section="Rows that belong together",
    title="What stratifying can do",
    question="""
        A vet tested cattle on 40 farms and found {events} infected animals, all on {farms} of the
        farms. She wants {k} folds.
    """,
    default={"events": 23, "farms": 4, "k": 10},
    draw=lambda draw: {
        "events": draw.integer(17, 58),
        "farms": draw.integer(3, 7),
        "k": draw.integer(8, 12),
    },
    work=lambda v: {"each": v.events // v.k, "over": v.events % v.k},
    require=lambda v: v.over > 0,
    parts=[
        Count(
            "fewest_training",
            "the fewest infected animals that any model trains on, if she stratifies the animals "
            "and ignores the farms",
            key=lambda v: v.events - v.each - 1,
            mistakes=[
                Mistake(
                    "Largest instead of smallest",
                    lambda v: v.events - v.each,
                    "The events do not divide evenly. Some folds hold one more than the rest.",
                ),
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda v: v.each,
                    "That is the fewest in a held-out fold. A model trains on the other folds.",
                ),
                Mistake(
                    "Held-out count instead of training count",
                    lambda v: v.each + 1,
                    "That is the most in a held-out fold. How many does that leave for its model?",
                    if_distinct=True,
                ),
            ],
        ),
        Count(
            "must_be_empty",
            "the smallest possible number of folds with no infected animal, if she keeps each farm "
            "whole",
            key=lambda v: v.k - v.farms,
            mistakes=[
                Mistake(
                    "Groups split",
                    lambda v: 0,
                    "There are more events than folds, but a farm's events must stay in one fold.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: v.farms,
                    "That is the most folds that can have an infected animal.",
                ),
            ],
        ),
        Choice(
            "plan",
            "the model is meant for farms that she has never visited. Which plan suits that?",
            [
                Option(
                    "Keep farms whole, use {farms} folds, and accept that event counts will vary.",
                    "Each model then faces new farms, and each fold can hold events.",
                ),
                Option(
                    "Stratify the animals, use {farms} folds, and report how few farms had cases.",
                    "Each model would be trained and tested on the same farms.",
                    "Groups split",
                ),
                Option(
                    "Keep farms whole, use {k} folds, and shuffle until none is empty.",
                    "No assignment can spread {farms} farms over {k} folds.",
                    "Folds thought to add events",
                ),
                Option(
                    "Split just the infected farms, so that each fold gets events.",
                    "Those are exactly the farms that a model would learn to recognize.",
                    "Groups split",
                ),
            ],
        ),
    ],
    hints=[
        "Give {events} events to {k} folds in turn. What is the most that a fold gets?",
        "With farms kept whole, how many folds can get an infected animal?",
    ],
    solution="""
        {events} = {k} × {each} + {over}, so the fullest fold holds {each} + 1 events, and its model
        trains on the rest. Whole farms can carry events to only {farms} of the {k} folds.
    """,
    code="""
        fewest_training = {events} - np.ceil({events} / {k})
        must_be_empty = {k} - {farms}
    """,
)

_NEW_FARMS_PLAN_POOL = [
    Option(
        "Keep farms whole, use {farms} folds, and accept that event counts will vary.",
        "Each model then faces new farms, and each fold can hold events.",
    ),
    Option(
        "Report, beside the score, that the events come from only {farms} farms.",
        "What the score says about finding infection on a new farm rests on those {farms} farms.",
    ),
    Option(
        "Divide the inner folds by farm too, when she chooses between models.",
        "Otherwise the inner folds would favour a model that recognizes farms.",
    ),
    Option(
        "Scale the predictors again for each model, with just the farms that it trains on.",
        "A farm that she has never visited cannot help to set the scale.",
    ),
    Option(
        "Hold out every healthy animal together with the rest of its own farm.",
        "A model can learn to recognize a farm from its healthy animals too.",
    ),
    Option(
        "Stratify the animals, use {farms} folds, and report how few farms had cases.",
        "Each model would be trained and tested on the same farms.",
        "Groups split",
    ),
    Option(
        "Keep farms whole, use {k} folds, and shuffle until none is empty.",
        "No assignment can spread {farms} farms over {k} folds.",
        "Folds thought to add events",
    ),
    Option(
        "Split just the infected farms, so that each fold gets events.",
        "Those are exactly the farms that a model would learn to recognize.",
        "Groups split",
    ),
    Option(
        "Keep the infected farms whole, and split the others to even out the folds.",
        "A model could then recognize the healthy farms, which will not help it on a new one.",
        "Groups split",
    ),
    Option(
        "Repeat the folds with 10 seeds, to make up for having only {farms} infected farms.",
        "Repeats show how much the assignment matters. They add no farms and no events.",
        "Repeats thought to add events",
    ),
    Option(
        "Keep farms whole, use {k} folds, and give each empty fold an AUC of 0.5.",
        "A fold with no infected animal has no pairs, so its AUC is undefined.",
        "Undefined score taken as a number",
    ),
    Option(
        "Choose the predictors on all 40 farms, and then divide the farms into folds.",
        "The held-out farms would have helped to choose the predictors.",
        "Screened outside the folds",
    ),
    Option(
        "Try folds by animal and folds by farm, and report the higher score.",
        "Folds by animal can score higher because a model recognizes farms. That is a leak.",
        "Groups split",
    ),
]

STRATIFY_OR_GROUP = replace(
    STRATIFIED_COUNTS,
    id="stratify-or-group",
    replaces=STRATIFIED_COUNTS.id,
    draw=lambda draw: {
        "events": draw.integer(17, 99),
        "farms": draw.integer(3, 7),
        "k": draw.integer(8, 12),
    },
    parts=[
        *STRATIFIED_COUNTS.parts[:-1],
        Choice(
            "plan",
            "the model is meant for farms that she has never visited. Which of these belongs in "
            "her plan?",
            _NEW_FARMS_PLAN_POOL,
            offer=4,  # a variant is redrawn unless exactly one offered option is correct
        ),
    ],
)


def _draw_two_fold_counts(draw: Draw) -> dict[str, Any]:
    return {
        "n": draw.integer(600, 3000, step=60),
        "events": draw.integer(14, 45),
        "before": draw.choice([10, 12, 15, 20]),
        "after": draw.integer(3, 5),
    }


_FEWER_FOLDS_OPTIONS = [
    Option(
        "Each fold's own AUC rests on more cracked blades.",
        "With fewer folds, each held-out fold gets a larger share of the events.",
    ),
    Option(
        "The scores tend more to understate a model fitted to all the blades.",
        "Each model learns from a smaller part of the data than the final one will.",
    ),
    Option(
        "The pooled AUC rests on more cracked blades.",
        "Each of the {events} is held out once, under either plan.",
        "Folds thought to add events",
    ),
    Option(
        "Repeating the {after} folds with 10 seeds is like having 10 times the events.",
        "Repeats show how much the assignment matters, on the same {events} events.",
        "Repeats thought to add events",
    ),
    Option(
        "Scaling the predictors once, before the split, no longer leaks.",
        "The held-out rows would still help to set the scale.",
        "Held-out rows used in the fit",
    ),
]

FEWER_FOLDS = Exercise(
    id="fewer-folds",
    lesson=4,
    section="How many folds?",
    title="The cost of fewer folds",
    question="""
        Of {n} turbine blades, {events} cracked. An engineer moves from {before} stratified folds to
        {after}.
    """,
    default={"n": 1200, "events": 18, "before": 10, "after": 3},
    draw=_draw_two_fold_counts,
    work=lambda v: {"old_n": v.n // v.before, "new_n": v.n // v.after},
    parts=[
        Count(
            "change",
            "the change in the number of rows that train each model, negative for a fall",
            key=lambda v: v.old_n - v.new_n,
            mistakes=[
                Mistake(
                    "Fewer folds thought to enlarge the training rows",
                    lambda v: v.new_n - v.old_n,
                    "That is what the held-out fold gains. Where do those rows come from?",
                ),
                Mistake(
                    "New value instead of the change",
                    lambda v: v.n - v.new_n,
                    "That is the new number of training rows. Subtract the old one.",
                ),
            ],
        ),
        Number(
            "training_events",
            "the number of cracked blades that a model now trains on, as a mean over the folds",
            key=lambda v: v.events * (1 - 1 / v.after),
            decimals=2,
            mistakes=[
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda v: v.events / v.after,
                    "That is the mean in a held-out fold. A model trains on the other folds.",
                ),
                Mistake(
                    "Held-out rows used in the fit",
                    lambda v: v.events,
                    "No model sees them all: its own fold is held out.",
                ),
                Mistake(
                    "Old plan instead of the new",
                    lambda v: v.events * (1 - 1 / v.before),
                    "That is the mean with {before} folds. There are now {after}.",
                    if_distinct=True,
                ),
                Mistake(
                    "Change instead of the new value",
                    lambda v: v.events / v.before - v.events / v.after,
                    "That is the change. For this part, give the new number itself.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "effects",
            "what else follows from the move?",
            _FEWER_FOLDS_OPTIONS,
            many=True,
        ),
    ],
    hints=[
        "How many rows does one held-out fold have under each plan?",
        "With k folds, a model trains on (k − 1)/k of the rows, and on average of the events.",
    ],
    solution="""
        A held-out fold grows from {old_n} rows to {new_n}, and its training rows shrink by just as
        many. Each model is left ({after} − 1)/{after} of the {events} events, on average.
    """,
    code="""
        change = ({n} - {n} / {after}) - ({n} - {n} / {before})
        training_events = {events} * ({after} - 1) / {after}
    """,
)


_FEWER_FOLDS_POOL = [
    *_FEWER_FOLDS_OPTIONS,
    Option("There are fewer models to fit.", "Cross-validation fits one model for each fold."),
    Option(
        "Every blade is still held out exactly once.",
        "However many folds there are, each row is in just one of them.",
    ),
    Option(
        "One cracked blade has less influence on the sensitivity of the fold that it is in.",
        "An event is a smaller part of a fold that holds more events.",
    ),
    Option(
        "Each model learns from more blades.",
        "The held-out fold grows, so the training rows shrink.",
        "Fewer folds thought to enlarge the training rows",
    ),
    Option(
        "A held-out fold can expect a higher prevalence.",
        "Its rows and its events grow by the same factor.",
        "Folds thought to add events",
    ),
    Option(
        "The best of several models can now be chosen and fairly scored on the same folds.",
        "With any number of folds, the winner's score is optimistic.",
        "Tuned and scored on the same folds",
    ),
]

COST_OF_FEWER_FOLDS = replace(
    FEWER_FOLDS,
    id="cost-of-fewer-folds",
    replaces=FEWER_FOLDS.id,
    parts=[
        *FEWER_FOLDS.parts[:-1],
        Choice(
            "effects", "what else follows from the move?", _FEWER_FOLDS_POOL, many=True, offer=5
        ),
    ],
)


def _draw_score_tables(draw: Draw) -> dict[str, Any]:
    return {
        "inner": [[x / 100 for x in draw.sample(range(62, 75), 3)] for _ in range(3)],
        "outer": [draw.decimals(3, 0.58, 0.78) for _ in range(3)],
    }


def _compute_nested_scores(v: Values) -> dict[str, Any]:
    inner = np.array(v.inner)
    outer = np.array(v.outer)
    selected_indices = inner.argmax(axis=1)
    rows = (
        f"| {fold} | " + " | ".join(f"{score:.2f}" for score in scores) + " |"
        for fold, scores in enumerate(np.hstack([inner, outer]), start=1)
    )
    return {
        "table": "\n".join(rows),
        "chosen": ", ".join("ABC"[index] for index in selected_indices),
        "selects_one_model": len(set(selected_indices)) == 1,
        "nested": outer[range(3), selected_indices].mean(),
        "best": outer.mean(axis=0).max(),
        "outer_best": outer.max(axis=1).mean(),
        "inner_best": inner.max(axis=1).mean(),
    }


_OUTER_SELECTION_MISTAKE = Mistake(
    "Winner picked on each held-out fold",
    lambda v: v.outer_best,
    "That takes the highest held-out score in each fold, which is known only afterwards.",
)
_INNER_SCORE_MISTAKE = Mistake(
    "Tuning score reported",
    lambda v: v.inner_best,
    "Those inner scores made the choice, so they are optimistic too. Use the held-out ones.",
)

NESTED_BY_HAND = Exercise(
    id="nested-by-hand",
    lesson=4,
    section="The same leak: choosing the best model",
    title="Nested cross-validation by hand",
    question="""
        Three models of late deliveries, A, B and C, were tried on three outer folds. An *inner* AUC
        comes from cross-validating within that fold's training rows. A *held-out* AUC comes from
        fitting to those rows and scoring the fold.

        | Fold | Inner A | Inner B | Inner C | Held-out A | Held-out B | Held-out C |
        |---|---|---|---|---|---|---|
        {table}
    """,
    default={
        "inner": [[0.71, 0.68, 0.66], [0.67, 0.72, 0.69], [0.66, 0.68, 0.73]],
        "outer": [[0.66, 0.72, 0.69], [0.72, 0.67, 0.63], [0.61, 0.71, 0.68]],
    },
    draw=_draw_score_tables,
    work=_compute_nested_scores,
    require=lambda v: v.best > v.nested and not v.selects_one_model,
    parts=[
        Number(
            "winner_auc",
            "the AUC reported by someone who skips the inner folds, and quotes the model with the "
            "best mean held-out AUC",
            key=lambda v: v.best,
            decimals=3,
            mistakes=[
                _OUTER_SELECTION_MISTAKE,
                replace(  # the best single held-out score can be the same number
                    _INNER_SCORE_MISTAKE,
                    name="Not a held-out mean",
                    message="Use only the held-out columns. Average each, and take the best mean.",
                ),
                Mistake(
                    "Designs swapped",
                    lambda v: v.nested,
                    "That lets the inner scores choose. This person looks only at held-out ones.",
                    if_distinct=True,
                ),
                Mistake(
                    "All models averaged",
                    lambda v: np.mean(v.outer),
                    "That averages all three models. Average each column, and take the best.",
                    if_distinct=True,
                ),
                Mistake(
                    "Best single score taken",
                    lambda v: np.max(v.outer),
                    "That is the best score in one fold. Average each model over the three folds.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "nested_auc",
            "the nested estimate, as a fold mean",
            key=lambda v: v.nested,
            decimals=3,
            mistakes=[
                Mistake(
                    "Tuned and scored on the same folds",
                    lambda v: v.best,
                    "That model was chosen by its held-out scores. Let the inner ones choose.",
                ),
                _OUTER_SELECTION_MISTAKE,
                _INNER_SCORE_MISTAKE,
            ],
        ),
        Choice(
            "meaning",
            "what does the nested figure estimate?",
            [
                Option(
                    "How a model chosen by the inner folds does on new rows.",
                    "The choice is redone in each fold, so it is part of what is scored.",
                ),
                Option(
                    "How the truly best of these models will do on new rows.",
                    "The inner folds may pick a weaker model, and the figure includes that risk.",
                    "Procedure confused with its winner",
                ),
                Option(
                    "How the model with the best held-out mean does on new rows.",
                    "The held-out scores chose nothing, and the pick can differ between folds.",
                    "Procedure confused with its winner",
                ),
                Option(
                    "The lowest score that the three models will get on new rows.",
                    "It is an estimate that may be too high or too low, not a lower limit.",
                    "Estimate taken as a guarantee",
                ),
            ],
        ),
    ],
    hints=[
        "For the first part, average each held-out column.",
        "For the second, let each row's inner scores pick a model, and read its held-out score.",
    ],
    solution="""
        The best held-out column was picked for being high, so its mean is optimistic. The inner
        scores pick {chosen} without seeing the held-out folds, so those picks' held-out scores are
        a fair test.
    """,
    code="""
        inner = np.array({inner})
        outer = np.array({outer})
        winner_auc = outer.mean(axis=0).max()
        nested_auc = outer[[0, 1, 2], inner.argmax(axis=1)].mean()
    """,
)


def _create_scaling_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [1.0, 3.0, 4.0, 8.0], [1, 1, 2, 2], 2),
        Case("shuffled rows", draw.decimals(15, 20, 90, 1), draw.sample([1, 2, 3] * 5), 1),
        Case("a held-out outlier", [2.0, 4.0, 900.0, 3.0, 5.0, 1.0], [1, 2, 3, 1, 2, 3], 3),
    ]


def _create_added_scaling_cases(draw: Draw) -> list[Case]:
    return [
        Case("whole numbers", [61, 45, 70, 52, 58, 49], [1, 2, 3, 1, 2, 3], 2),
        Case("a held-out fold with one row", [2.0, 7.0, 3.0, 5.0, 9.0], [1, 2, 1, 3, 1], 2),
        Case("zeros and repeated values", [0.0, 1.0, 0.0, 0.0, 1.0, 1.0], [1, 1, 2, 2, 2, 3], 1),
        Case("a small spread", [0.12, 0.31, 0.25, 0.18, 0.4], [1, 2, 1, 2, 2], 1),
        Case(
            "negative values, in folds of unequal size",
            draw.decimals(16, -9, 4, 1),
            draw.sample([*range(1, 7), *(draw.integer(1, 6) for _ in range(10))]),
            draw.integer(1, 6),
        ),
    ]


def _standardize_values(x: Any, mean_sample: Any, std_sample: Any, ddof: int = 0) -> Any:
    """Return `x` standardized by the mean of `mean_sample` and the SD of `std_sample`."""
    return (x - mean_sample.mean()) / std_sample.std(ddof=ddof)


WRITE_FOLD_SCALING = Exercise(
    id="write-fold-scaling",
    lesson=4,
    section="A leak: screening before the split",
    title="Scale without a leak",
    question="""
        `StandardScaler` subtracts a mean and divides by a standard deviation (that of `np.std`). Do
        what it does inside a cross-validated pipeline, for one predictor `x`.
    """,
    parts=[
        Function(
            "scale_held_out",
            "the scaled values of the rows in fold number `fold`, while that fold is held out.",
            parameters="x, folds, fold",
            key=lambda x, folds, fold: _standardize_values(
                x[folds == fold], x[folds != fold], x[folds != fold]
            ),
            libraries=["numpy"],
            cases=_create_scaling_cases,
            added_cases=_create_added_scaling_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "Held-out rows used in the fit",
                    lambda x, folds, fold: _standardize_values(x[folds == fold], x, x),
                    "The held-out rows helped to set the mean and the spread. That is the leak.",
                ),
                Mistake(
                    "Held-out fold scaled by itself",
                    lambda x, folds, fold: _standardize_values(
                        x[folds == fold], x[folds == fold], x[folds == fold]
                    ),
                    "The coefficients were fitted on the training rows' scale, so use that scale.",
                ),
                Mistake(
                    "Spread taken from all rows",
                    lambda x, folds, fold: _standardize_values(
                        x[folds == fold], x[folds != fold], x
                    ),
                    "The standard deviation is learnt from data too.",
                ),
                Mistake(
                    "Divisor n − 1",
                    lambda x, folds, fold: _standardize_values(
                        x[folds == fold], x[folds != fold], x[folds != fold], ddof=1
                    ),
                    "No leak, but `np.std` divides by the number of rows, not by one fewer.",
                ),
                Mistake(
                    "Every row returned",
                    lambda x, folds, fold: _standardize_values(
                        x, x[folds != fold], x[folds != fold]
                    ),
                    "The scale is right. Return only the rows of the held-out fold.",
                ),
                Mistake(
                    "Mean taken from all rows",
                    lambda x, folds, fold: _standardize_values(
                        x[folds == fold], x, x[folds != fold]
                    ),
                    "The mean is learnt from data too.",
                    if_distinct=True,
                ),
                Mistake(
                    "Scaled values stored as whole numbers",
                    lambda x, folds, fold: _standardize_values(
                        x[folds == fold], x[folds != fold], x[folds != fold]
                    ).astype(x.dtype),
                    "If `x` holds whole numbers, so does an array that is made like it.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Which rows may the scaler learn from, and which does it only transform?",
        "Take the mean and standard deviation of `x[folds != fold]`.",
    ],
    solution="""
        The held-out rows stand for future cases, which cannot change a scale fixed before they
        arrive. So their scaled values need not average 0, and an outlier stays an outlier.
    """,
    code="""
        def scale_held_out(x, folds, fold):
            train = x[folds != fold]
            return (x[folds == fold] - train.mean()) / train.std()
    """,
)


def _create_forward_baseline_cases(draw: Draw) -> list[Case]:
    years = draw.sample([*range(2015, 2020)] * 6)
    return [
        Case("the example", [1, 0, 0, 0, 1, 1], [2020, 2020, 2021, 2021, 2022, 2022]),
        Case("rows that are not in time order", draw.outcomes(30, 8), years),
        Case("uneven years, with a gap", [1, 0, 0, 1, 0, 1], [2018, 2018, 2018, 2019, 2022, 2023]),
    ]


def _create_added_forward_baseline_cases(draw: Draw) -> list[Case]:
    years = draw.sample(range(1995, 2026), 9)
    return [
        Case("a year with one flight", [1, 0, 1, 0, 0], [2019, 2020, 2020, 2021, 2021]),
        Case("two years", [1, 1, 0, 1, 0], [2021, 2020, 2020, 2020, 2021]),
        Case("a first year with no events", [0, 0, 1, 0, 1], [2020, 2020, 2021, 2022, 2022]),
        Case("later years with no events", [1, 0, 0, 0, 0], [2020, 2020, 2021, 2022, 2022]),
        Case(
            "many uneven years",
            draw.outcomes(20, draw.integer(3, 9)),
            draw.sample([*years, *(draw.choice(years) for _ in range(11))]),
        ),
    ]


def _compute_baseline_by_year(y: Any, year: Any, is_training_row: Any) -> list[float]:
    """Return the training prevalence for each year but the first.

    `is_training_row(year, test_year)` returns the mask of the training rows.
    """
    return [y[is_training_row(year, test_year)].mean() for test_year in np.unique(year)[1:]]


def _average_earlier_year_prevalences(y: Any, year: Any) -> Any:
    """Return, for each year but the first, the unweighted mean of earlier years' prevalences."""
    prevalences = [y[year == training_year].mean() for training_year in np.unique(year)[:-1]]
    return np.cumsum(prevalences) / np.arange(1, len(prevalences) + 1)


WRITE_FORWARD_BASELINE = Exercise(
    id="write-forward-baseline",
    lesson=4,
    section="Rows in time",
    title="A baseline that cannot see the future",
    question="""
        Each row is a flight, with its `year` and whether it hit a bird, `y`. Treat each year as a
        forward fold. The first year has no past, so it gets no prediction.
    """,
    parts=[
        Function(
            "forward_baseline",
            "a list with the baseline's risk for each later year in the data, earliest first.",
            parameters="y, year",
            key=lambda y, year: _compute_baseline_by_year(y, year, np.less),
            libraries=["numpy", "pandas"],
            cases=_create_forward_baseline_cases,
            added_cases=_create_added_forward_baseline_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "Trained on the future",
                    lambda y, year: _compute_baseline_by_year(y, year, np.not_equal),
                    "All the other years include later ones, which had not happened yet.",
                ),
                Mistake(
                    "Held-out rows used in the fit",
                    lambda y, year: _compute_baseline_by_year(y, year, np.less_equal),
                    "The year that is being predicted is among your training rows.",
                ),
                Mistake(
                    "Only the latest block used",
                    lambda y, year: [
                        y[year == training_year].mean() for training_year in np.unique(year)[:-1]
                    ],
                    "A forward fold trains on every earlier year, not only on the latest.",
                ),
                Mistake(
                    "Years with no rows predicted",
                    lambda y, year: [
                        y[year < test_year].mean()
                        for test_year in range(year.min() + 1, year.max() + 1)
                    ],
                    "Some of those years have no flights. Go through the years that occur.",
                ),
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda y, year: _compute_baseline_by_year(y, year, np.equal),
                    "That is each year's own prevalence, which is not known in advance.",
                ),
                Mistake(
                    "Fold mean instead of pooled",
                    _average_earlier_year_prevalences,
                    "That counts each earlier year equally, but some have more flights. Put the "
                    "training rows together first.",
                    if_distinct=True,
                ),
                Mistake(
                    "Rows taken to be in time order",
                    lambda y, year: [
                        y[: np.sum(year < test_year)].mean() for test_year in np.unique(year)[1:]
                    ],
                    "The rows can come in any order. Choose the training rows by their year.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "On the first day of a year, which rows could you have known?",
        "`np.unique(year)` lists the years in order. Skip the first, and compare with `<`.",
    ],
    solution="""
        Choosing rows by their year, and not by their place in the table, works whatever order they
        come in. The training rows grow as time goes on, so the first risks are the least certain.
    """,
    code="""
        def forward_baseline(y, year):
            return [y[year < now].mean() for now in np.unique(year)[1:]]
    """,
)


def _compute_aucs(name: str, y: Any, risks: Any, folds: Any) -> dict[str, float]:
    """Return the fold-mean AUC under the key `name`, and the pooled AUC under `{name}_pooled`."""
    fold_aucs = [rl.auc(y[folds == fold], risks[folds == fold]) for fold in np.unique(folds)]
    return {name: float(np.mean(fold_aucs)), f"{name}_pooled": rl.auc(y, risks)}


def _compute_out_of_fold_aucs(
    name: str, model: Any, X: Any, y: Any, folds: Any
) -> dict[str, float]:
    oof = rl.out_of_fold(model, X, y, folds)
    return _compute_aucs(name, oof["observed"], oof["prob"], oof["fold"])


def _create_auc_part(name: str, prompt: str, value_name: str, *mistakes: Mistake) -> Number:
    """Return a part whose key is the fold-mean AUC that `work` stored under `value_name`."""
    pooled_mistake = Mistake(
        "Pooled instead of fold mean",
        lambda v: getattr(v, f"{value_name}_pooled"),
        "That is the pooled AUC. Score each fold, then average.",
    )
    return Number(
        name,
        prompt,
        key=lambda v: getattr(v, value_name),
        mistakes=[*mistakes, pooled_mistake],
        decimals=3,
        tolerance=0.0005,
    )


def _select_best_columns(X: Any, y: Any, count: int) -> Any:
    """Return the column indices that ``SelectKBest(k=count)`` keeps.

    With two classes, its F statistic increases with the squared correlation with `y`.
    """
    scores = ((y - y.mean()) @ X) ** 2 / X.var(axis=0)
    return np.sort(np.argsort(scores)[-count:])


def _compute_screening_aucs(v: Values) -> dict[str, Any]:
    """Return the AUCs with columns selected before the split, in each fold, and with no noise."""
    measurements, y = map(np.asarray, rl.datasets.heart_failure(horizon=30))
    X = np.hstack([measurements, np.random.RandomState(v.seed).normal(size=(len(y), 500))])
    folds = rl.assign_folds(y, 5, seed=v.seed)

    def select_and_predict(X_train: Any, y_train: Any, X_test: Any) -> Any:
        columns = _select_best_columns(X_train, y_train, v.keep)
        return predict_logistic_risks(X_train[:, columns], y_train, X_test[:, columns])

    leaky_columns = _select_best_columns(X, y, v.keep)
    return (
        _compute_aucs("leaky", y, predict_out_of_fold(X[:, leaky_columns], y, folds), folds)
        | _compute_aucs("honest", y, predict_out_of_fold(X, y, folds, select_and_predict), folds)
        | _compute_aucs("real", y, predict_out_of_fold(measurements, y, folds), folds)
        | {"n_noise": int(np.sum(leaky_columns >= measurements.shape[1]))}
    )


_LEAKING_STEP_OPTIONS = [
    Option(
        "Filling in missing ages with the median age.",
        "A value that is learnt from all the rows leaks a little, even with no outcomes.",
    ),
    Option(
        "Cutting age into two bands, at the age that best separates the deaths.",
        "A cut that is chosen by looking at the outcomes has seen the held-out ones.",
    ),
    Option(
        "Taking the logarithm of creatinine.",
        "That uses one row at a time, and learns nothing from the others.",
        "Fixed rule taken for a leak",
    ),
    Option(
        "Dropping a column that a doctor, who has not seen the data, distrusts.",
        "That choice does not depend on these rows.",
        "Fixed rule taken for a leak",
    ),
    Option(
        "Dropping the columns whose coefficients are smallest in a fit to all the rows.",
        "Choosing columns by a fit to all the rows is screening too.",
    ),
]

CLOSE_THE_LEAK = Exercise(
    id="close-the-leak",
    lesson=4,
    section="A leak: screening before the split",
    kind="analysis",
    title="Measure a leak, then close it",
    question="""
        The answer cell hides the 11 real heart-failure predictors among 500 columns of noise, and
        gives you `folds` and `glm`. Keep {keep} columns with `SelectKBest(k={keep})`, and fit `glm`
        to them. Give each AUC as a fold mean.
    """,
    default={"keep": 8, "seed": 1},
    draw=lambda draw: {"keep": draw.integer(6, 12), "seed": draw.integer(1, 999)},
    starter="""
        from sklearn.feature_selection import SelectKBest
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        real, y = rl.datasets.heart_failure(horizon=30)
        X = np.hstack([real, np.random.RandomState({q}.given.seed).normal(size=(len(y), 500))])
        folds = rl.assign_folds(y, 5, seed={q}.given.seed)
        logistic = LogisticRegression(C=np.inf, solver="newton-cholesky")
        glm = make_pipeline(StandardScaler(), logistic)
    """,
    work=_compute_screening_aucs,
    parts=[
        _create_auc_part(
            "leaky_auc",
            "the cross-validated AUC when the columns are chosen once, on all the rows",
            "leaky",
            Mistake(
                "Designs swapped",
                lambda v: v.honest,
                "That is the AUC with no leak. For this part, screen before you cross-validate.",
            ),
        ),
        _create_auc_part(
            "honest_auc",
            "the cross-validated AUC with no leak",
            "honest",
            Mistake(
                "Screened outside the folds",
                lambda v: v.leaky,
                "The screen has still seen every outcome. Give the pipeline all of `X`.",
            ),
            Mistake(
                "Screen left out",
                lambda v: v.real,
                "That fits the 11 real predictors. The screen must choose from all of `X`.",
            ),
        ),
        Choice(
            "leaks",
            "which of these, done once before the split, would also let held-out rows shape a fit?",
            _LEAKING_STEP_OPTIONS,
            many=True,
        ),
    ],
    hints=[
        "`SelectKBest(k={keep}).fit_transform(X, y)` screens on all the rows.",
        "`make_pipeline(SelectKBest(k={keep}), glm)` screens again whenever it is fitted.",
        '`rl.summarize(rl.out_of_fold(...))["auc"]` is a fold mean.',
    ],
    solution="""
        Of the {keep} columns chosen on all the rows, {n_noise} are noise that happens to fit these
        deaths, held-out ones included. Inside the folds the screen also keeps some noise, but
        that noise does not fit the held-out rows.
    """,
    code="""
        kept = SelectKBest(k={keep}).fit_transform(X, y)
        leaky_auc = rl.summarize(rl.out_of_fold(glm, kept, y, folds))["auc"].item()
        screened = make_pipeline(SelectKBest(k={keep}), glm)
        honest_auc = rl.summarize(rl.out_of_fold(screened, X, y, folds))["auc"].item()
    """,
)

_LEAKING_STEP_POOL = [
    *_LEAKING_STEP_OPTIONS,
    Option(
        "Scaling each column by its standard deviation.",
        "A column's spread is learnt from data, and the held-out rows are part of it.",
    ),
    Option(
        "Choosing the best of several models by cross-validation on the whole table.",
        "Tuning on the whole table uses the outcomes of rows that are held out later.",
    ),
    Option(
        "Converting age from years to months.",
        "That uses one row at a time, and learns nothing from the others.",
        "Fixed rule taken for a leak",
    ),
    Option(
        "Cutting age at 65 for all patients, because the plan of the study said so in advance.",
        "That cut was fixed before anyone saw these rows.",
        "Fixed rule taken for a leak",
    ),
    Option(
        "Adding a column with the square of every patient's age.",
        "That uses one row at a time, and learns nothing from the others.",
        "Fixed rule taken for a leak",
    ),
]

MEASURE_AND_CLOSE_THE_LEAK = replace(
    CLOSE_THE_LEAK,
    id="measure-and-close-the-leak",
    replaces=CLOSE_THE_LEAK.id,
    parts=[
        *CLOSE_THE_LEAK.parts[:-1],
        Choice(
            "leaks",
            "which of these, done once before the split, would also let held-out rows shape a fit?",
            _LEAKING_STEP_POOL,
            many=True,
            offer=5,
        ),
    ],
)


def _compute_duplicate_leakage(v: Values) -> dict[str, Any]:
    """Return counts of duplicated wines, and the AUCs on ungrouped and on grouped folds."""
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = rl.datasets.wine()
    groups = X.groupby(list(X.columns)).ngroup()
    ungrouped_folds, grouped_folds = (
        rl.assign_folds(y, v.k, seed=v.seed, groups=g) for g in (None, groups)
    )
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(40, weights="distance"))
    is_leaked = ungrouped_folds.groupby(groups).transform("nunique") > 1
    return {
        "leaked": int(is_leaked.sum()),
        "n_split": groups[is_leaked].nunique(),
        "duplicated_rows": int(groups.duplicated(keep=False).sum()),
        "copies": int(groups.duplicated().sum()),
        **_compute_out_of_fold_aucs("split", model, X, y, ungrouped_folds),
        **_compute_out_of_fold_aucs("whole", model, X, y, grouped_folds),
        **_compute_out_of_fold_aucs(
            "unseeded", model, X, y, rl.assign_folds(y, v.k, groups=groups)
        ),
    }


KEEP_TWINS_TOGETHER = Exercise(
    id="keep-twins-together",
    lesson=4,
    section="Rows that belong together",
    kind="analysis",
    title="Keep the twins together",
    question="""
        The event is a red wine rated exactly 4 out of 10. Call wines twins if they agree in all 11
        predictors. The answer cell makes {k} stratified `folds` from seed {seed}, ignoring twins,
        and a nearest-neighbour `model`.
    """,
    default={"k": 4, "seed": 7},
    draw=lambda draw: {"k": draw.integer(3, 6), "seed": draw.integer(1, 999)},
    starter="""
        from sklearn.neighbors import KNeighborsClassifier
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        X, y = rl.datasets.wine()
        folds = rl.assign_folds(y, {q}.given.k, seed={q}.given.seed)
        model = make_pipeline(StandardScaler(), KNeighborsClassifier(40, weights="distance"))
    """,
    work=_compute_duplicate_leakage,
    parts=[
        Count(
            "exposed",
            "the number of wines that, when held out, have a twin among the training rows",
            key=lambda v: v.leaked,
            mistakes=[
                Mistake(
                    "Twins in one fold counted",
                    lambda v: v.duplicated_rows,
                    "That is every wine with a twin. Twins in one fold are held out together.",
                ),
                Mistake(
                    "Only the later copies counted",
                    lambda v: v.copies,
                    "That counts rows that repeat an earlier one, whatever their folds.",
                ),
                Mistake(
                    "Groups counted instead of rows",
                    lambda v: v.n_split,
                    "That is the number of groups that are split. Count their wines.",
                ),
            ],
        ),
        _create_auc_part(
            "grouped_auc",
            "the model's AUC, as a fold mean, when `rl.assign_folds` keeps twins together, with "
            "the same seed and number of folds",
            "whole",
            Mistake(
                "Groups split",
                lambda v: v.split,
                "Those folds still split the twins. Assign them again, with `groups=`.",
            ),
            Mistake(
                "Seed left at its default",
                lambda v: v.unseeded,
                "The method is right, but those are other folds. Pass `seed={seed}`.",
            ),
        ),
    ],
    hints=[
        "`groups = X.groupby(list(X.columns)).ngroup()` gives twins the same number.",
        "For each fold, `np.isin(groups[folds == fold], groups[folds != fold])` marks the exposed.",
        "Assign folds with `groups=`, and take the fold mean from `rl.summarize`.",
    ],
    solution="""
        The first folds split {n_split} groups, so the model can copy the answer for {leaked} wines.
        Its AUC, as a fold mean, is {split:.3f} on those folds and {whole:.3f} with twins together.
        Part of any one gap is chance, but only the second figure is about unseen wines.
    """,
    code="""
        groups = X.groupby(list(X.columns)).ngroup()
        exposed = 0
        for fold in np.unique(folds):
            exposed += np.isin(groups[folds == fold], groups[folds != fold]).sum()
        whole = rl.assign_folds(y, {k}, seed={seed}, groups=groups)
        grouped_auc = rl.summarize(rl.out_of_fold(model, X, y, whole))["auc"].item()
    """,
)

EXERCISES = [
    WRITE_FOLD_SCALING,
    CLOSE_THE_LEAK,
    MEASURE_AND_CLOSE_THE_LEAK,
    NESTED_BY_HAND,
    FEWER_FOLDS,
    COST_OF_FEWER_FOLDS,
    STRATIFIED_COUNTS,
    STRATIFY_OR_GROUP,
    KEEP_TWINS_TOGETHER,
    WRITE_FORWARD_BASELINE,
]
