"""Exercises for lesson 13: does rebalancing help?"""

from dataclasses import replace
from math import log, log10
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

from ._logistic_model import LOGISTIC_MODEL_CODE, create_logistic_model


def _compute_training_counts(v: Values) -> dict[str, Any]:
    events = v.events * 4 // 5
    non_events = (v.n - v.events) * 4 // 5
    return {"train_events": events, "train_others": non_events, "r": non_events / events}


ROWS_AFTER_REBALANCING = Exercise(
    id="rows-after-rebalancing",
    lesson=13,
    section="Three ways to balance the rows",
    title="What the model gets to see",
    question="""
        Of {n} deliveries, {events} were lost. You cross-validate a logistic regression on 5
        stratified folds, with a sampler in the pipeline that makes the two classes equal in number.
        Consider one of the five fits.
    """,
    default={"n": 6000, "events": 45},
    draw=lambda draw: {"n": draw.integer(2000, 9000, 250), "events": draw.integer(30, 120, 5)},
    work=_compute_training_counts,
    parts=[
        Count(
            "under_rows",
            "the rows that the model is fitted on, with undersampling",
            key=lambda v: 2 * v.train_events,
            mistakes=[
                Mistake(
                    "Resampled the held-out rows too",
                    lambda v: 2 * v.events,
                    "The sampler sees only the training rows, which are four folds of the five.",
                ),
                Mistake(
                    "One class counted",
                    lambda v: v.train_events,
                    "That is one class. The model gets as many rows again from the other.",
                ),
                Mistake(
                    "Samplers confused",
                    lambda v: 2 * v.train_others,
                    "That is for oversampling. Undersampling cuts the non-events down instead.",
                ),
                Mistake(
                    "Sampler ignored",
                    lambda v: v.train_events + v.train_others,
                    "Those are the training rows before the sampler drops any.",
                ),
            ],
        ),
        Count(
            "invented",
            "the rows that SMOTE invents, if it is the sampler instead",
            key=lambda v: v.train_others - v.train_events,
            mistakes=[
                Mistake(
                    "Resampled the held-out rows too",
                    lambda v: v.n - 2 * v.events,
                    "The sampler sees only the training rows, which are four folds of the five.",
                ),
                Mistake(
                    "Real events counted as invented",
                    lambda v: v.train_others,
                    "That is all the events after SMOTE. Some of them are real.",
                ),
                Mistake(
                    "All rows counted as invented",
                    lambda v: 2 * v.train_others,
                    "That is all the rows after SMOTE. Count only the new ones.",
                ),
            ],
        ),
        Number(
            "shift",
            "the calibration intercept to expect on held-out rows from the change of prevalence "
            "alone",
            key=lambda v: -log(v.r),
            decimals=3,
            mistakes=[
                Mistake(
                    "Direction reversed",
                    lambda v: log(v.r),
                    "That is what balancing adds. The intercept is what must be added to undo it.",
                ),
                Mistake(
                    "Ratio of prevalences instead of odds",
                    lambda v: log(v.events / v.n / 0.5),
                    "Compare the odds before and after. Balanced rows have odds of 1.",
                ),
                Mistake(
                    "All rows instead of non-events",
                    lambda v: log(v.events / v.n),
                    "The odds are events to non-events, not events to all rows.",
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: -log10(v.r),
                    "Log odds use the natural logarithm, `np.log`.",
                ),
            ],
        ),
    ],
    hints=[
        "Start by counting the events and the non-events in four folds of the five.",
        "Balancing multiplies the odds by r, the non-events per event, so it adds log r to the log "
        "odds.",
    ],
    solution="""
        The training rows hold {train_events} events and {train_others} non-events. Undersampling
        cuts the second number to the first, and SMOTE raises the first to the second. Either way
        the odds are multiplied by {r:.2f}, and the intercept is minus the logarithm of that.
    """,
    code="""
        events, others = {events} * 4 // 5, ({n} - {events}) * 4 // 5
        under_rows = 2 * events
        invented = others - events
        shift = -np.log(others / events)
    """,
)

THRESHOLD_HIDDEN_IN_A_SAMPLER = Exercise(
    id="threshold-hidden-in-a-sampler",
    lesson=13,
    section="But the sensitivity went up",
    title="The threshold hidden in a sampler",
    question="""
        A team keeps every fraud and a random 1 in {k} of the honest payments, fits a logistic
        regression, and flags risks of {cut} or more. Take the model's form to be right and the data
        to be plentiful, so that the sampler only shifts the log odds.
    """,
    default={"k": 20, "cut": 0.6},
    draw=lambda draw: {"k": draw.integer(8, 40), "cut": draw.choice([0.3, 0.4, 0.6, 0.7, 0.8])},
    work=lambda v: {"odds": v.cut / (1 - v.cut), "t": rl.prior_correct(v.cut, v.k)},
    parts=[
        Number(
            "plain_threshold",
            "the threshold at which a model fitted on all the payments flags the same ones",
            key=lambda v: v.t,
            bounds=(0, 1),
            mistakes=[
                Mistake(
                    "Probability scaled instead of odds",
                    lambda v: v.cut / v.k,
                    "The sampler multiplies the odds by {k}, not the risk.",
                ),
                Mistake(
                    "Direction reversed",
                    lambda v: rl.prior_correct(v.cut, 1 / v.k),
                    "Dropping honest payments inflates the risks, so the real ones are lower.",
                ),
                Mistake(
                    "Left as odds",
                    lambda v: v.odds / v.k,
                    "Those are the real odds. Turn them into a risk.",
                ),
                Mistake(
                    "Threshold taken as a half",
                    lambda v: 1 / (v.k + 1),
                    "That matches a threshold of 0.5. This team flags from {cut}.",
                ),
            ],
        ),
        Number(
            "miss_cost",
            "the cost of a miss, in false alarms, for which that is the right threshold",
            key=lambda v: v.k / v.odds,
            follows=lambda v, plain_threshold: (1 - plain_threshold) / plain_threshold,
            decimals=1,
            mistakes=[
                Mistake(
                    "Sampler ignored",
                    lambda v: 1 / v.odds,
                    "That takes {cut} as a real risk. Use the plain model's threshold.",
                ),
                Mistake(
                    "Flags counted instead of false alarms",
                    lambda v: 1 / v.t,
                    "The threshold is 1 / (1 + cost), so the cost is not quite 1 / t.",
                ),
                Mistake(
                    "Threshold taken as a half",
                    lambda v: v.k,
                    "That would be the cost if they flagged from 0.5. They flag from {cut}.",
                ),
            ],
        ),
    ],
    hints=[
        "With 1 in {k} of the non-events left, what has happened to the odds of fraud?",
        "Turn {cut} into odds, undo that, and turn back. Then solve t = 1 / (1 + cost).",
    ],
    solution="""
        A risk of {cut} is odds of {odds:.4f}, and the real odds are {k} times smaller. The cost of
        a miss is 1 over those real odds. The team has chosen that cost, perhaps without knowing.
    """,
    code="""
        odds = {cut} / (1 - {cut}) / {k}
        plain_threshold = odds / (1 + odds)
        miss_cost = 1 / odds
    """,
)


def _create_smote_row(events: Any, i: int, rank: int, step: float, norm_order: int = 2) -> Any:
    by_distance = np.argsort(np.linalg.norm(events - events[i], ord=norm_order, axis=1))
    return events[i] + step * (events[by_distance[rank]] - events[i])


def _create_smote_row_without_difference(events: Any, i: int, rank: int, step: float) -> Any:
    return events[i] + step * _create_smote_row(events, i, rank, 1)


def _create_smote_row_with_shifted_index(events: Any, i: int, rank: int, step: float) -> Any:
    """Index `events` with the neighbour's index in an array from which row `i` was deleted."""
    distances = np.linalg.norm(np.delete(events, i, axis=0) - events[i], axis=1)
    return events[i] + step * (events[np.argsort(distances)[rank - 1]] - events[i])


def _create_smote_cases(draw: Draw) -> list[Case]:
    def draw_points(rows: int, columns: int) -> list[list[float]]:
        return [draw.decimals(columns, -2, 2, 3) for _ in range(rows)]

    return [
        Case("the example", [[0.0, 0.0], [5.0, 5.0], [1.0, 2.0]], 0, 1, 0.25),
        Case(
            "the third-nearest event",
            draw_points(8, 2),
            draw.integer(1, 7),
            3,
            draw.decimal(0.1, 0.4),
        ),
        Case("four predictors", draw_points(7, 4), draw.integer(1, 6), 5, draw.decimal(0.6, 0.9)),
        Case("a neighbour on a diagonal", [[4.0, 1.0], [3.0, 3.0], [1.0, 1.0]], 2, 1, 0.4),
        Case("a step of 0", draw_points(4, 2), 3, 2, 0.0),
    ]


def _create_added_smote_cases(draw: Draw) -> list[Case]:
    events = [draw.decimals(3, -2, 2, 3) for _ in range(12)]
    wide_events = [[0.5, 1.0, 0.0, 2.0], [1.5, -1.0, 2.5, 0.0], [0.0, 0.5, 1.0, 1.0]]
    return [
        Case("a step of 1", [[1.0, 2.0], [0.0, 0.5], [4.0, 3.0]], 0, 1, 1.0),
        Case("only two events", [[1.0, -1.0], [-2.0, 0.5]], 1, 1, 0.2),
        Case("very small values", [[0.00001, 0.0], [0.00004, 0.0], [0.0, 0.00002]], 0, 1, 0.5),
        Case("one predictor", [[0.5], [-1.0], [2.5], [0.0]], 0, 2, 0.3),
        Case("events that share a value", [[1.0, 0.0], [3.0, 2.0], [1.0, 1.0]], 0, 1, 0.4),
        Case("two almost equal distances", [[0.0, 0.0], [1.0001, 0.0], [0.6, 0.8]], 0, 1, 0.4),
        Case("more predictors than events", wide_events, 0, 2, 0.7),
        Case(
            "a distant neighbour",
            events,
            draw.integer(0, 11),
            draw.integer(6, 11),
            draw.decimal(0.05, 0.95),
        ),
    ]


WRITE_A_SMOTE_ROW = Exercise(
    id="write-a-smote-row",
    lesson=13,
    section="Three ways to balance the rows",
    title="Invent one event",
    question="""
        Write one step of SMOTE, with its random choices given to you. `events` has a row for each
        event, already scaled. Distance is along a straight line, and no two distances tie.
    """,
    parts=[
        Function(
            "smote_row",
            "the row that lies a share `step` of the way from `events[i]` to its `rank`-th nearest "
            "other event, where rank 1 is the nearest.",
            parameters="events, i, rank, step",
            key=_create_smote_row,
            cases=_create_smote_cases,
            added_cases=_create_added_smote_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "Event taken as its own neighbour",
                    lambda events, i, rank, step: _create_smote_row(events, i, rank - 1, step),
                    "The row nearest to an event is that event itself. Skip it.",
                ),
                Mistake(
                    "Stepped away from the neighbour",
                    lambda events, i, rank, step: _create_smote_row(events, i, rank, -step),
                    "The direction is the neighbour minus the start.",
                ),
                Mistake(
                    "Stepped from the wrong end",
                    lambda events, i, rank, step: _create_smote_row(events, i, rank, 1 - step),
                    "A step of 0 should stay at `events[i]`.",
                ),
                Mistake(
                    "Gaps added instead of squared",
                    lambda events, i, rank, step: _create_smote_row(
                        events, i, rank, step, norm_order=1
                    ),
                    "A straight-line distance squares each gap before adding them.",
                ),
                Mistake(
                    "Neighbour added instead of the gap",
                    _create_smote_row_without_difference,
                    "Multiply `step` by the neighbour minus the start, not by the neighbour.",
                ),
                Mistake(
                    "Index shifted by a removed row",
                    _create_smote_row_with_shifted_index,
                    "Removing row `i` changes the index of each later row. Take the neighbour "
                    "from the same array that gave the distances.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "`np.linalg.norm(events - events[i], axis=1)` gives every event's distance from the start.",
        "`np.argsort` lists the rows from nearest to furthest. Which row comes first?",
    ],
    solution="""
        The new row is a weighted average of two real events, so it can never lie outside the region
        that the real events span. That is why it tells the model so little that is new.
    """,
    code="""
        def smote_row(events, i, rank, step):
            by_distance = np.argsort(np.linalg.norm(events - events[i], axis=1))
            return events[i] + step * (events[by_distance[rank]] - events[i])
    """,
)


def _find_leaked_rows(source: Any, folds: Any) -> Any:
    """Return the mask of rows that share their `source` with a row in another fold."""
    return ((source[:, None] == source) & (folds[:, None] != folds)).any(axis=1)


def _count_leaks_once_per_fold(source: Any, folds: Any) -> int:
    is_leaked = _find_leaked_rows(source, folds)
    return len(set(zip(source[is_leaked], folds[is_leaked], strict=True)))


def _create_leak_count_cases(draw: Draw) -> list[Case]:
    source = [*range(30), *(draw.integer(0, 5) for _ in range(18))]
    return [
        Case("the example", [0, 1, 2, 3, 3], [1, 1, 2, 1, 2]),
        Case("oversampled rows", source, draw.sample([1, 2, 3, 4] * 12)),
        Case("copies that share a fold", [7, 7, 7, 4, 9, 9], [2, 2, 2, 1, 1, 3]),
        Case("rows with no copies", [0, 1, 2, 3], [1, 2, 1, 2]),
    ]


def _create_added_leak_count_cases(draw: Draw) -> list[Case]:
    folds = draw.sample([row % 10 for row in range(draw.integer(21, 29))])
    return [
        Case("folds numbered from 0", [0, 1, 1, 2, 0], [0, 0, 1, 1, 2]),
        Case("gaps in the fold numbers", [3, 1, 3, 2, 1], [2, 5, 9, 9, 5]),
        Case("one source for every row", [4, 4, 4, 4], [1, 2, 3, 1]),
        Case("ten folds", [draw.integer(100, 115) for _ in folds], folds),
    ]


WRITE_A_LEAK_COUNT = Exercise(
    id="write-a-leak-count",
    lesson=13,
    section="Trap: rebalancing before the split",
    title="Count the leak",
    question="""
        Someone oversampled their rows and then assigned folds. For each row, `source` is the number
        of the original row that it is (or is a copy of), and `folds` is its fold.
    """,
    parts=[
        Function(
            "leaked_rows",
            "how many rows, when their fold is held out, have a training row with the same source.",
            parameters="source, folds",
            key=lambda source, folds: _find_leaked_rows(source, folds).sum(),
            cases=_create_leak_count_cases,
            added_cases=_create_added_leak_count_cases,
            mistakes=[
                Mistake(
                    "Copies in one fold counted",
                    lambda source, folds: _find_leaked_rows(source, np.arange(len(source))).sum(),
                    "Copies that all share a fold are held out together, so they do not leak.",
                ),
                Mistake(
                    "Sources counted instead of rows",
                    lambda source, folds: len(set(source[_find_leaked_rows(source, folds)])),
                    "Count each row that leaks, not each original behind them.",
                ),
                Mistake(
                    "Share instead of count",
                    lambda source, folds: _find_leaked_rows(source, folds).mean(),
                    "Return the number of rows, not their share.",
                ),
                Mistake(
                    "Copies in a fold counted once",
                    _count_leaks_once_per_fold,
                    "That counts a source once in each fold, as a set does. Count every row.",
                ),
                Mistake(
                    "Training rows counted",
                    lambda source, folds: sum(
                        np.isin(source[folds != k], source[folds == k]).sum()
                        for k in np.unique(folds)
                    ),
                    "That counts the training rows with a held-out copy. Count the held-out rows.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Take the folds one at a time. The training rows are those in all the other folds.",
        "`np.isin(a, b)` says, for each value in `a`, whether it is found in `b`.",
    ],
    solution="""
        A row leaks when its source also appears in another fold. With many copies of each event,
        nearly every held-out event does, while no non-event does.
    """,
    code="""
        def leaked_rows(source, folds):
            return sum(
                np.isin(source[folds == k], source[folds != k]).sum() for k in np.unique(folds)
            )
    """,
)

_FAIR_COMMENTS_CHOICE = Choice(
    "fair",
    "which comments are fair?",
    [
        Option(
            "A lower threshold on the plain model would do much the same.",
            "The AUC hardly changed. So what could the old model do at another threshold?",
        ),
        Option(
            "As they stand, the new risks are far too high to be used in a calculation of costs.",
            "The new risks average 33%, where 2% of pumps fail.",
        ),
        Option(
            "The rise in sensitivity suggests that the model now knows failures better.",
            "Specificity fell and the AUC did not rise. In effect, the threshold moved.",
            "Higher sensitivity taken as a better model",
        ),
        Option(
            "Invented rows may have leaked into the held-out folds, lifting the scores.",
            "SMOTE ran inside the training folds, so the held-out rows were untouched.",
            "Leak seen where there is none",
        ),
        Option(
            "Recalibrating on the rebalanced rows would bring the risks back down.",
            "Half of those rows are events, so the risks would stay high.",
            "Calibrated on rebalanced rows",
        ),
        Option(
            "The extra events should make the new model's coefficients more precise.",
            "The invented rows are made from the same few real events.",
            "Invented rows taken as evidence",
        ),
    ],
    many=True,
)
JUDGE_A_REBALANCING_REPORT = Exercise(
    id="judge-a-rebalancing-report",
    lesson=13,
    section="But the sensitivity went up",
    title="Judge a report",
    question="""
        A report on pump failures (2% of pumps) put SMOTE inside each training fold of a logistic
        regression. At a threshold of 0.5, sensitivity rose from 3% to 71% and specificity fell from
        100% to 74%. The AUC went from 0.79 to 0.78, and the mean risk from 2% to 33%.
    """,
    parts=[_FAIR_COMMENTS_CHOICE],
    hints=[
        "Which of the figures depend on the threshold, and which describe the ranking?",
        "Ask which rows SMOTE touched, and what it could know that the real events did not.",
    ],
    solution="""
        The evaluation is honest, but it shows a moved threshold and inflated risks, not a better
        model.
    """,
)

COMMENT_ON_A_REBALANCING_REPORT = replace(
    JUDGE_A_REBALANCING_REPORT,
    id="comment-on-a-rebalancing-report",
    replaces=JUDGE_A_REBALANCING_REPORT.id,
    parts=[
        replace(
            _FAIR_COMMENTS_CHOICE,
            offer=5,
            options=[
                *_FAIR_COMMENTS_CHOICE.options,
                Option(
                    "Most of the new model's flags are false alarms.",
                    "Of 1,000 pumps, it flags about 14 that fail and 255 that do not.",
                ),
                Option(
                    "Nothing in the report shows that the ranking is better.",
                    "The AUC measures the ranking, and it did not rise.",
                ),
                Option(
                    "Flagging from 0.5 now treats a miss as roughly 49 false alarms.",
                    "After balancing, a risk of 0.5 stands for the prevalence, 1 in 50.",
                ),
                Option(
                    "The plain model is probably useless at any threshold.",
                    "Its AUC was 0.79. A threshold of 0.5 was just too high for it.",
                    "Low sensitivity taken as a bad model",
                ),
                Option(
                    "The held-out folds should be balanced too.",
                    "Real pumps are not balanced. Scores must come from untouched rows.",
                    "Resampled the held-out rows too",
                ),
            ],
        )
    ],
)


def _compute_oversampling_results(v: Values) -> dict[str, Any]:
    from imblearn.over_sampling import RandomOverSampler
    from imblearn.pipeline import make_pipeline

    predictors, outcomes = rl.datasets.abalone()
    X = predictors.drop(columns="sex").to_numpy()
    y = outcomes.to_numpy()
    sampler = RandomOverSampler(random_state=0)
    folds = rl.assign_folds(y, 4, seed=v.seed)
    p_plain = rl.out_of_fold(create_logistic_model(), X, y, folds)["prob"].to_numpy()
    p_oversampled = rl.out_of_fold(make_pipeline(sampler, create_logistic_model()), X, y, folds)[
        "prob"
    ].to_numpy()
    flagged = p_oversampled >= 0.5
    return {
        "flags": flagged.sum(),
        "caught": y[flagged].sum(),
        "events": y.sum(),
        "false_positive_rate": flagged[y == 0].mean(),
        "plain_caught": y[np.argsort(-p_plain)[: flagged.sum()]].sum(),
        "plain_at_half": y[p_plain >= 0.5].sum(),
        "mean_risk": p_oversampled.mean(),
    }


OVERSAMPLE_THE_ABALONE = Exercise(
    id="oversample-the-abalone",
    lesson=13,
    section="But the sensitivity went up",
    kind="analysis",
    title="The same number of flags",
    question="""
        The event is that an abalone has exactly 19 rings. Predict it out of fold twice, on
        the cell's folds: once with its plain model `glm`, and once with
        `RandomOverSampler(random_state=0)` ahead of that model in a pipeline. Pool the folds. Flag
        the oversampled model's risks from 0.5, then let the plain model flag the same number of
        animals, from its highest risk down.
    """,
    default={"seed": 1},
    draw=lambda draw: {"seed": draw.integer(2, 999)},
    starter=LOGISTIC_MODEL_CODE
    + """
        X, y = rl.datasets.abalone()
        X = X.drop(columns="sex")
        folds = rl.assign_folds(y, 4, seed={q}.given.seed)
    """,
    work=_compute_oversampling_results,
    parts=[
        Number(
            "over_precision",
            "the precision of the oversampled model's flags",
            key=lambda v: v.caught / v.flags,
            tolerance=0.00005,
            mistakes=[
                Mistake(
                    "Recall instead of precision",
                    lambda v: v.caught / v.events,
                    "That is the share of the events that are flagged. Divide by the flags.",
                ),
                Mistake(
                    "Resampled the held-out rows too",
                    lambda v: v.caught / (v.caught + v.false_positive_rate * v.events),
                    "That is the precision among balanced rows. Score the animals as they are.",
                ),
            ],
        ),
        Count(
            "plain_catch",
            "the events that the plain model catches with as many flags",
            key=lambda v: v.plain_caught,
            mistakes=[
                Mistake(
                    "Highest risks not flagged",
                    lambda v: v.plain_at_half,
                    "Sort the plain model's risks from the highest down. Flag the top ones, even "
                    "if they are far below 0.5.",
                ),
                Mistake(
                    "Flags counted instead of events",
                    lambda v: v.flags,
                    "That is the number of flags. Count the events among them.",
                ),
                Mistake(
                    "Wrong model's flags",
                    lambda v: None if v.caught in (v.plain_caught, v.plain_at_half) else v.caught,
                    "That is what the oversampled model catches. Use the plain model's risks.",
                ),
            ],
        ),
    ],
    hints=[
        "Import the sampler from `imblearn.over_sampling`. Join it to `glm` with the "
        "`make_pipeline` of `imblearn.pipeline`, and give the result to `rl.out_of_fold`.",
        'If `oof` is the plain model\'s table, `oof.nlargest(n, "prob")` holds its top n animals.',
    ],
    solution="""
        The oversampled model has a mean risk of {mean_risk:.2f}. It flags {flags} animals and
        catches {caught} of the {events} events. At 0.5 the plain model catches {plain_at_half},
        which looks far worse. With the same number of flags it catches {plain_caught}.
    """,
    code="""
        from imblearn.over_sampling import RandomOverSampler
        from imblearn.pipeline import make_pipeline

        plain = rl.out_of_fold(glm, X, y, folds)
        over = rl.out_of_fold(make_pipeline(RandomOverSampler(random_state=0), glm), X, y, folds)
        flagged = over["prob"] >= 0.5
        over_precision = y[flagged].mean()
        plain_catch = plain.nlargest(flagged.sum(), "prob")["observed"].sum()
    """,
)

FLAGS_WITH_AND_WITHOUT_A_SAMPLER = replace(
    OVERSAMPLE_THE_ABALONE,
    id="flags-with-and-without-a-sampler",
    replaces=OVERSAMPLE_THE_ABALONE.id,
    starter=OVERSAMPLE_THE_ABALONE.starter.replace("sklearn.pipeline", "imblearn.pipeline"),
)

EXERCISES = [
    ROWS_AFTER_REBALANCING,
    THRESHOLD_HIDDEN_IN_A_SAMPLER,
    WRITE_A_SMOTE_ROW,
    WRITE_A_LEAK_COUNT,
    JUDGE_A_REBALANCING_REPORT,
    COMMENT_ON_A_REBALANCING_REPORT,
    OVERSAMPLE_THE_ABALONE,
    FLAGS_WITH_AND_WITHOUT_A_SAMPLER,
]
