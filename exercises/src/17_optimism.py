"""Exercises for lesson 17: how much is optimism?"""

from typing import Any

import numpy as np

import rarelearn as rl
from rarelearn.practice.bank import (
    Case,
    Choice,
    Draw,
    Exercise,
    Function,
    Mistake,
    Number,
    Option,
    Values,
)

CORRECT_AND_SHRINK = Exercise(
    id="correct-and-shrink",
    lesson=17,
    section="The bootstrap correction",
    title="Correct a score, and shrink a coefficient",
    question="""
        A logistic regression with no penalty predicts which pumps will fail. Its apparent Brier
        score is {apparent:.4f}, and its coefficient for vibration is {coefficient}. On average, its
        bootstrap refits have a Brier score of {own:.4f} on their own resamples, and of
        {original:.4f} on the original rows. Their mean calibration slope on the original rows is
        {slope}.
    """,
    default={
        "apparent": 0.062,
        "own": 0.0585,
        "original": 0.0662,
        "slope": 0.78,
        "coefficient": 1.3,
    },
    draw=lambda draw: {
        "apparent": (apparent := draw.decimal(0.045, 0.085, 4)),
        "own": round(apparent - draw.decimal(0.002, 0.005, 4), 4),
        "original": round(apparent + draw.decimal(0.002, 0.005, 4), 4),
        "slope": draw.decimal(0.62, 0.88),
        "coefficient": draw.decimal(1.1, 1.9, 1),
    },
    work=lambda v: {"optimism": v.own - v.original},
    parts=[
        Number(
            "brier",
            "the corrected Brier score",
            key=lambda v: v.apparent - v.optimism,
            mistakes=[
                Mistake(
                    "Corrected the wrong way",
                    lambda v: v.apparent + v.optimism,
                    "That is better than the apparent score. A lower Brier score is better, so "
                    "the correction must raise it.",
                ),
                Mistake(
                    "Refits' score taken as corrected",
                    lambda v: v.original,
                    "That is the refits' score on rows that they have mostly seen. Apply the "
                    "difference between their two scores to the apparent score.",
                ),
                Mistake(
                    "Optimism given instead",
                    lambda v: v.optimism,
                    "That is the optimism. Now subtract it from the apparent score.",
                ),
                Mistake(
                    "Size of the optimism given instead",
                    lambda v: -v.optimism,
                    "That is the size of the correction. Now apply it to the apparent score.",
                ),
                Mistake(
                    "Wrong pair of scores",
                    lambda v: 2 * v.apparent - v.own,
                    "The optimism is the difference between the refits' two scores.",
                ),
            ],
        ),
        Number(
            "shrunk",
            "the coefficient for vibration, shrunk by the corrected calibration slope",
            key=lambda v: v.coefficient * v.slope,
            decimals=3,
            mistakes=[
                Mistake(
                    "Divided by the slope",
                    lambda v: v.coefficient / v.slope,
                    "That makes the risks more extreme, and they are too extreme already.",
                ),
                Mistake(
                    "Multiplied by the optimism",
                    lambda v: v.coefficient * (1 - v.slope),
                    "That multiplies by the slope's optimism. Multiply by the corrected slope.",
                ),
                Mistake(
                    "Optimism subtracted from the coefficient",
                    lambda v: v.coefficient - (1 - v.slope),
                    "Subtract the optimism from the apparent slope, not from the coefficient. "
                    "Then multiply the coefficient by the result.",
                ),
            ],
        ),
    ],
    hints=[
        "The optimism is the score on the resamples minus the score on the original rows. For the "
        "Brier score it is negative.",
        "With no penalty, every fit has a calibration slope of 1 on its own rows.",
    ],
    solution="""
        The Brier score's optimism is {optimism:.4f}, and subtracting it raises the score. The
        apparent slope is 1, and its optimism is 1 − {slope}. So the corrected slope is {slope}, and
        we multiply each coefficient by that. The intercept must then be refitted.
    """,
    code="""
        brier = {apparent} - ({own} - {original})
        shrunk = {coefficient} * {slope}
    """,
)

A_MODEL_THAT_MEMORIZES = Exercise(
    id="a-model-that-memorizes",
    lesson=17,
    section="Where the bootstrap fails",
    title="A model that only remembers",
    question="""
        A model remembers the events in its training rows, and gives them a risk of 1. It gives
        every other row a risk of 0. No two rows are alike, so its apparent AUC is 1. Your sample
        has {events} events. One bootstrap resample holds {seen} different ones, and you refit the
        model to that resample. In an AUC, a tie counts as half.
    """,
    default={"events": 30, "seen": 19},
    draw=lambda draw: {
        "events": (events := draw.integer(21, 60)),
        "seen": round(0.63 * events) + draw.integer(-2, 2),
    },
    work=lambda v: {"share": v.seen / v.events, "undrawn": v.events - v.seen},
    parts=[
        Number(
            "on_original",
            "the refit's AUC on the original sample",
            key=lambda v: v.share + (1 - v.share) / 2,
            bounds=(0, 1),
            decimals=3,
            mistakes=[
                Mistake(
                    "Ties counted as losses",
                    lambda v: v.share,
                    "An event that was not drawn ties with every non-event, and a tie counts half.",
                ),
                Mistake(
                    "Scored on the resample",
                    lambda v: 1,
                    "That is its AUC on the resample. The original sample also has events that "
                    "the refit has not seen.",
                ),
                Mistake(
                    "Original rows taken as new",
                    lambda v: 0.5,
                    "That is its AUC on new rows. But it remembers many of the original events.",
                ),
            ],
        ),
        Number(
            "too_high",
            "the corrected AUC from this one resample, minus the model's true AUC on new rows",
            key=lambda v: v.share / 2,
            follows=lambda v, on_original: on_original - 0.5,
            decimals=3,
            mistakes=[
                Mistake(
                    "Optimism given instead",
                    lambda v: (1 - v.share) / 2,
                    "That is the optimism that the bootstrap finds. How much does it miss?",
                ),
                Mistake(
                    "True AUC not subtracted",
                    lambda v: 0.5 + v.share / 2,
                    "That is the corrected AUC. On new rows every pair is a tie, so the true AUC "
                    "is not 0.",
                ),
                Mistake(
                    "Apparent AUC used",
                    lambda v: 0.5,
                    "That is the error of the apparent AUC. Start from the corrected AUC.",
                ),
            ],
        ),
    ],
    hints=[
        "The {seen} remembered events beat every non-event. What risk do the other {undrawn} get?",
        "The refit's AUC on its resample is 1. On new rows, everyone gets the same risk.",
    ],
    solution="""
        The {seen} remembered events win all their pairs, and the other {undrawn} tie in all of
        theirs. Both apparent AUCs are 1, so the corrected AUC equals the refit's AUC on the
        original sample. The true AUC is 0.5. The bootstrap makes a useless model look good.
    """,
    code="""
        on_original = ({seen} + 0.5 * ({events} - {seen})) / {events}
        corrected = 1 - (1 - on_original)
        too_high = corrected - 0.5
    """,
)


def _compute_brier_optimism(
    y: Any, refits: Any, resamples: Any, get_test_rows: Any = lambda rows: slice(None)
) -> float:
    """Return the refits' mean Brier score on their resampled rows, minus that on the test rows.

    `get_test_rows(rows)` selects the test rows for one resample. The default selects all rows.
    """
    squared_errors = (y - refits) ** 2
    return np.mean(
        [
            errors[rows].mean() - errors[get_test_rows(rows)].mean()
            for errors, rows in zip(squared_errors, resamples, strict=True)
        ]
    )


def _create_optimism_cases(draw: Draw) -> list[Case]:
    def draw_case(label: str, n: int, events: int, repeats: int) -> Case:
        refits = [draw.decimals(n, 0.02, 0.7) for _ in range(repeats)]
        resamples = [[draw.integer(0, n - 2) for _ in range(n)] for _ in range(repeats)]
        return Case(label, draw.outcomes(n, events), refits, resamples)

    refits = [[0.8, 0.1, 0.5], [0.6, 0.4, 0.2]]
    resamples = [[0, 0, 1], [0, 2, 2]]
    return [
        Case("the example", [1, 0, 0], refits, resamples),
        draw_case("twelve rows and five resamples", 12, 3, 5),
        draw_case("a single resample", 8, 2, 1),
        draw_case("as many resamples as rows", 6, 2, 6),
    ]


def _create_added_optimism_cases(draw: Draw) -> list[Case]:
    y, refits = [1, 0, 0], [[0.7, 0.2, 0.4], [0.5, 0.1, 0.3]]
    return [
        Case("a resample that holds every row once", y, refits, [[2, 0, 1], [0, 1, 1]]),
        Case("refits that do worse on their resamples", y, refits, [[0, 2, 2], [0, 0, 2]]),
        Case("risks with many decimals", y, [[0.712345, 0.234567, 0.456789]], [[0, 0, 2]]),
        Case("risks of 0 and 1", [1, 1, 0, 0], [[1.0, 0.0, 0.0, 0.5]], [[0, 0, 2, 3]]),
        Case(
            "more resamples than rows",
            draw.outcomes(4, draw.integer(1, 3)),
            [draw.decimals(4, 0.01, 0.99) for _ in range(7)],
            [[draw.integer(0, 3) for _ in range(4)] for _ in range(7)],
        ),
    ]


def _compute_absolute_error_optimism(y: Any, refits: Any, resamples: Any) -> float:
    errors = np.abs(y - refits)
    return np.mean(np.take_along_axis(errors, resamples, axis=1) - errors)


WRITE_THE_OPTIMISM = Exercise(
    id="write-the-optimism",
    lesson=17,
    section="The bootstrap correction",
    title="Write the optimism",
    question="""
        A bootstrap has been run for you. `y` holds the original outcomes. `resamples[b]` holds the
        positions of the rows that were drawn for resample `b`, with repeats. `refits[b]` holds the
        risks that the model fitted to that resample gives to all the original rows, in their
        original order.
    """,
    parts=[
        Function(
            "brier_optimism",
            "return the optimism of the Brier score",
            parameters="y, refits, resamples",
            key=_compute_brier_optimism,
            cases=_create_optimism_cases,
            added_cases=_create_added_optimism_cases,
            draws=8,
            equivalent=dict.fromkeys(
                [
                    "gaps.append(errors[rows] - errors.mean())",
                    "gaps.append(errors[rows].mean() - errors)",
                ],
                "The final np.mean also averages over the rows, and all resamples have one size.",
            ),
            libraries=["numpy"],
            mistakes=[
                Mistake(
                    "Sign reversed",
                    lambda y, refits, resamples: -_compute_brier_optimism(y, refits, resamples),
                    "The optimism is the score on the resample minus the score on the original "
                    "rows, even for a score where lower is better.",
                ),
                Mistake(
                    "Copies counted once",
                    lambda y, refits, resamples: _compute_brier_optimism(
                        y, refits, map(np.unique, resamples)
                    ),
                    "A row that was drawn twice counts twice in the resample's score.",
                ),
                Mistake(
                    "Compared with the undrawn rows",
                    lambda y, refits, resamples: _compute_brier_optimism(
                        y, refits, resamples, lambda rows: np.setdiff1d(np.arange(len(y)), rows)
                    ),
                    "The second score is on all the original rows, not only those left undrawn.",
                ),
                Mistake(
                    "Risks not matched to the drawn rows",
                    lambda y, refits, resamples: np.mean(
                        (y[resamples] - refits) ** 2 - (y - refits) ** 2
                    ),
                    "You picked the drawn rows' outcomes. Pick their risks in the same way.",
                ),
                Mistake(
                    "Sum instead of mean",
                    lambda y, refits, resamples: (
                        len(refits) * _compute_brier_optimism(y, refits, resamples)
                    ),
                    "Take the mean over the resamples, not their sum.",
                ),
                Mistake(
                    "Sign dropped",
                    lambda y, refits, resamples: abs(_compute_brier_optimism(y, refits, resamples)),
                    "Keep the sign. The optimism of a Brier score is usually negative.",
                    if_distinct=True,
                ),
                Mistake(
                    "Errors not squared",
                    _compute_absolute_error_optimism,
                    "The Brier score is the mean of the squared errors, not of their sizes.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "For one refit, work out every original row's squared error, `(y - p) ** 2`.",
        "Index those errors by the resample's positions to get the errors on the resample.",
    ],
    solution="""
        Each refit is scored twice: on its resample, with every copy counted, and on all the
        original rows. The optimism is the mean of the first score minus the second.
    """,
    code="""
        def brier_optimism(y, refits, resamples):
            gaps = []
            for p, rows in zip(refits, resamples):
                errors = (y - p) ** 2
                gaps.append(errors[rows].mean() - errors.mean())
            return np.mean(gaps)
    """,
)


def _create_reversed_decision_cases(draw: Draw) -> list[Case]:
    refits = [draw.decimals(7, 0.01, 0.4, 3) for _ in range(10)]
    return [
        Case("the example", [0.3, 0.05], [[0.4, 0.02], [0.08, 0.2], [0.2, 0.3], [0.5, 0.15]], 0.1),
        Case("seven people and ten refits", draw.decimals(7, 0.01, 0.4, 3), refits, 0.2),
        Case("risks equal to the threshold", [0.2, 0.1], [[0.3, 0.2], [0.4, 0.1], [0.1, 0.1]], 0.2),
        Case("a single refit", [0.3, 0.1, 0.5], [[0.1, 0.2, 0.6]], 0.25),
    ]


def _create_added_reversed_decision_cases(draw: Draw) -> list[Case]:
    return [
        Case("a single person", [0.4], [[0.2], [0.5], [0.1]], 0.3),
        Case("refits that all agree", [0.6, 0.1], [[0.7, 0.2], [0.5, 0.1], [0.9, 0.3]], 0.4),
        Case("two equal refits", [0.3, 0.1], [[0.1, 0.1], [0.1, 0.1], [0.4, 0.3]], 0.2),
        Case("very small risks", [0.00021, 0.00019], [[0.00018, 0.00017]], 0.0002),
        Case(
            "as many refits as people",
            draw.decimals(4, 0.01, 0.99),
            [draw.decimals(4, 0.01, 0.99) for _ in range(4)],
            draw.decimal(0.2, 0.8),
        ),
    ]


WRITE_REVERSED_DECISIONS = Exercise(
    id="write-reversed-decisions",
    lesson=17,
    section="How far one person's risk moves",
    title="How often would the decision change?",
    question="""
        A person is flagged when their risk is at least `threshold`. `risk` holds each person's risk
        from the original model. `refits` has one row for each bootstrap refit, and one column for
        each person.
    """,
    parts=[
        Function(
            "reversed_share",
            "return, for each person, the share of refits whose decision differs from that of the "
            "original model",
            parameters="risk, refits, threshold",
            key=lambda risk, refits, threshold: ((refits >= threshold) != (risk >= threshold)).mean(
                axis=0
            ),
            cases=_create_reversed_decision_cases,
            added_cases=_create_added_reversed_decision_cases,
            libraries=["numpy"],
            mistakes=[
                Mistake(
                    "Share flagged instead",
                    lambda risk, refits, threshold: (refits >= threshold).mean(axis=0),
                    "That is the share of refits that flag each person. Compare each decision "
                    "with the original one.",
                ),
                Mistake(
                    "Share that agree",
                    lambda risk, refits, threshold: (
                        (refits >= threshold) == (risk >= threshold)
                    ).mean(axis=0),
                    "That is the share of refits that agree with the original model.",
                ),
                Mistake(
                    "Mean over people",
                    lambda risk, refits, threshold: (
                        (refits >= threshold) != (risk >= threshold)
                    ).mean(axis=1),
                    "That gives one share for each refit. Average down the columns instead.",
                ),
                Mistake(
                    "One direction only",
                    lambda risk, refits, threshold: (
                        (refits < threshold) & (risk >= threshold)
                    ).mean(axis=0),
                    "A decision also changes when a refit flags someone who was not flagged.",
                ),
                Mistake(
                    "Threshold itself not flagged",
                    lambda risk, refits, threshold: (
                        (refits > threshold) != (risk > threshold)
                    ).mean(axis=0),
                    "A risk that equals the threshold is flagged.",
                ),
                Mistake(
                    "Count instead of share",
                    lambda risk, refits, threshold: (
                        (refits >= threshold) != (risk >= threshold)
                    ).sum(axis=0),
                    "That counts the refits. Divide by their number.",
                ),
                Mistake(
                    "Share not flagged instead",
                    lambda risk, refits, threshold: (refits < threshold).mean(axis=0),
                    "That is the share of refits that do not flag each person. It is right only "
                    "for the people whom the original model flags.",
                ),
                Mistake(
                    "Compared with most refits",
                    lambda risk, refits, threshold: np.minimum(
                        (refits >= threshold).mean(axis=0), (refits < threshold).mean(axis=0)
                    ),
                    "Compare each refit with the original model, not with the other refits. Most "
                    "of them may disagree with it.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Turn both `risk` and `refits` into decisions, True or False.",
        "Compare the two with `!=`, and take the mean with `axis=0`.",
    ],
    solution="""
        NumPy compares every row of the refits' decisions with the original decisions. The share is
        usually largest for the people whose risks are near the threshold.
    """,
    code="""
        def reversed_share(risk, refits, threshold):
            differs = (refits >= threshold) != (risk >= threshold)
            return differs.mean(axis=0)
    """,
)

JUDGE_AN_INTERNAL_VALIDATION = Exercise(
    id="judge-an-internal-validation",
    lesson=17,
    section="Three methods, on many samples",
    title="What can this team say?",
    question="""
        A hospital has {rows} patients, of whom {events} had a rare complication. A team fits a
        logistic regression with six coefficients, and corrects its AUC with 500 resamples.
    """,
    default={"rows": 600, "events": 24},
    draw=lambda draw: {"rows": draw.integer(500, 800, 20), "events": draw.integer(21, 30)},
    parts=[
        Choice(
            "sound",
            "which statements are sound?",
            [
                Option(
                    "The team should report the model that was fitted to all {rows} patients.",
                    "The refits serve only to measure the optimism of the original fit.",
                ),
                Option(
                    "The corrected AUC can still miss the model's true AUC by as much as 0.05.",
                    "The correction removes bias. It leaves the sampling variation of few events.",
                ),
                Option(
                    "Repeated cross-validation would give an estimate of about the same accuracy.",
                    "For a small regression, the lesson found cross-validation about as accurate "
                    "as the bootstrap.",
                ),
                Option(
                    "If the outcomes were used to choose predictors, each resample must choose "
                    "again.",
                    "The bootstrap measures only the optimism of the steps that it repeats.",
                ),
                Option(
                    "For a deep decision tree, this correction would be too small.",
                    "A refit has seen most of the original rows, and some models remember them.",
                ),
                Option(
                    "A patient's risk might double in a refit, even if the AUC is high.",
                    "A good ranking of the group does not make each person's risk stable.",
                ),
                Option(
                    "Testing on a held-out third of the patients would usually be more accurate.",
                    "A third of {events} events is too few. One split varies the most.",
                    "One split trusted",
                ),
                Option(
                    "With 50,000 resamples, the corrected AUC would be the true AUC.",
                    "More resamples bring no new patients, so the sampling variation stays.",
                    "Resamples taken for data",
                ),
                Option(
                    "The corrected AUC can also be trusted at a different hospital.",
                    "Every resample comes from this hospital. Other places need their own check.",
                    "Internal taken for external",
                ),
                Option(
                    "The team should report the refit with the highest AUC of all.",
                    "That picks a refit by chance. Report the fit to the original rows.",
                    "A refit taken as the model",
                ),
                Option(
                    "An apparent calibration slope of 1 shows that there is no overfitting.",
                    "With no penalty, the apparent slope is 1 however much the model overfits.",
                    "Apparent score taken as true",
                ),
                Option(
                    "If a patient's risk is about the same in the refits, then that risk is "
                    "accurate.",
                    "A model of the wrong form makes the same error in every refit.",
                    "Stable taken as right",
                ),
            ],
            many=True,
            offer=5,
        )
    ],
    hints=[
        "What are the refits for, and which rows have they seen?",
        "A method can remove bias. Can it remove the sampling variation of so few events?",
    ],
    solution="""
        The bootstrap estimates the mean optimism of this way of fitting, in this population. It
        needs every step to be repeated, and a model that cannot remember single rows. It adds
        no information to the {events} events.
    """,
)


def _compute_selection_optimism(v: Values) -> dict[str, Any]:
    from sklearn.feature_selection import SelectKBest
    from sklearn.pipeline import make_pipeline

    X, y = rl.datasets.heart_failure(v.horizon)
    X = X.to_numpy(float)
    model = rl.PenalizedLogistic(penalty=0)
    pipeline = make_pipeline(SelectKBest(k=v.k), model)
    X_selected = SelectKBest(k=v.k).fit_transform(X, y)
    selected_once = rl.optimism(model, X_selected, y, 40, seed=v.seed).loc["auc"]
    reselected = rl.optimism(pipeline, X, y, 40, seed=v.seed).loc["auc"]
    return {
        "apparent": reselected["apparent"],
        "outside": selected_once["corrected"],
        "inside": reselected["corrected"],
        "unselected": rl.optimism(model, X, y, 40, seed=v.seed).loc["auc", "corrected"],
    }


BOOTSTRAP_THE_SELECTION = Exercise(
    id="bootstrap-the-selection",
    lesson=17,
    section="Where the bootstrap fails",
    kind="analysis",
    title="Repeat every step",
    question="""
        A colleague predicts death within {horizon} days among the heart-failure patients. They keep
        the {k} predictors that are most strongly related to the outcome, and fit a logistic
        regression to those. The cell below has their two steps, `select` and `model`. Use
        `rl.optimism` with `repeats=40` and `seed={seed}` to correct the AUC in two ways.
    """,
    default={"horizon": 60, "k": 5, "seed": 1},
    draw=lambda draw: {
        "horizon": draw.choice([50, 60, 75, 90]),
        "k": draw.integer(4, 6),
        "seed": draw.integer(1, 99),
    },
    starter="""
        from sklearn.feature_selection import SelectKBest
        from sklearn.pipeline import make_pipeline

        X, y = rl.datasets.heart_failure(horizon={q}.given.horizon)
        select = SelectKBest(k={q}.given.k)
        model = rl.PenalizedLogistic(penalty=0)
    """,
    work=_compute_selection_optimism,
    require=lambda v: v.inside < v.outside,
    parts=[
        Number(
            "chosen_once",
            "the corrected AUC if the predictors are chosen once, on all the patients",
            key=lambda v: v.outside,
            decimals=3,
            tolerance=1e-4,
            mistakes=[
                Mistake(
                    "Not corrected",
                    lambda v: v.apparent,
                    "That is the apparent AUC. Read the column `corrected`.",
                ),
                Mistake(
                    "Optimism given instead",
                    lambda v: v.apparent - v.outside,
                    "That is the optimism. Read the column `corrected`.",
                ),
                Mistake(
                    "Selection repeated",
                    lambda v: v.inside,
                    "That chooses again in each resample. Here, choose the columns first.",
                ),
                Mistake(
                    "All predictors used",
                    lambda v: v.unselected,
                    "That model uses all the predictors. Give it only the {k} that `select` keeps.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "chosen_again",
            "the corrected AUC if each resample chooses its own predictors",
            key=lambda v: v.inside,
            decimals=3,
            tolerance=1e-4,
            mistakes=[
                Mistake(
                    "Not corrected",
                    lambda v: v.apparent,
                    "That is the apparent AUC. Read the column `corrected`.",
                ),
                Mistake(
                    "Optimism given instead",
                    lambda v: v.apparent - v.inside,
                    "That is the optimism. Read the column `corrected`.",
                ),
                Mistake(
                    "Selection left outside",
                    lambda v: v.outside,
                    "Every resample got the same predictors. Pass a pipeline of both steps, with "
                    "all the columns of X.",
                ),
                Mistake(
                    "All predictors used",
                    lambda v: v.unselected,
                    "That model uses all the predictors. Put `select` before it in a pipeline.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "`select.fit_transform(X, y)` returns the chosen columns.",
        "`make_pipeline(select, model)` is one model that chooses whenever it is fitted.",
    ],
    solution="""
        Both routes start from the same apparent AUC, {apparent:.3f}. Only the second repeats the
        choice of predictors, so only the second measures its optimism. Report that one. With more
        candidates to choose from, the gap between the two would usually be larger.
    """,
    code="""
        once = rl.optimism(model, select.fit_transform(X, y), y, repeats=40, seed={seed})
        again = rl.optimism(make_pipeline(select, model), X, y, repeats=40, seed={seed})
        chosen_once = once.loc["auc", "corrected"]
        chosen_again = again.loc["auc", "corrected"]
    """,
)

EXERCISES = [
    CORRECT_AND_SHRINK,
    WRITE_THE_OPTIMISM,
    JUDGE_AN_INTERNAL_VALIDATION,
    A_MODEL_THAT_MEMORIZES,
    BOOTSTRAP_THE_SELECTION,
    WRITE_REVERSED_DECISIONS,
]
