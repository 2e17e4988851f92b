"""Exercises for lesson 6: which predictors survive."""

from dataclasses import replace
from typing import Any, cast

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

from ._option_pools import extend_option_pool

_FREQUENCY_AS_PROBABILITY_NAME = "Frequency read as a probability of relevance"


def _create_frequency_part(predictor: str) -> Number:
    def get_selection_count(v: Values) -> int:
        return getattr(v, f"kept_{predictor.lower()}")

    return Number(
        f"frequency_{predictor.lower()}",
        f"the selection frequency of {predictor}, from 0 to 1",
        key=lambda v: get_selection_count(v) / v.fits,
        decimals=2,
        mistakes=[
            Mistake(
                "Count instead of share",
                get_selection_count,
                "That is the number of fits that kept it. A frequency is a share of all {fits}.",
            ),
            Mistake(
                "Frequencies made to add up to 1",
                lambda v: get_selection_count(v) / (v.kept_d + v.kept_e),
                "Divide by the number of fits. One can keep both, so these need not add up to 1.",
            ),
            Mistake(
                "Share of runs that dropped it",
                lambda v: 1 - get_selection_count(v) / v.fits,
                "That is the share of fits that left it out.",
            ),
        ],
    )


SELECTION_FREQUENCY = Exercise(
    id="selection-frequency",
    lesson=6,
    section="Counting runs",
    title="Two frequencies, and what they mean",
    question="""
        A lasso is tuned and fitted {fits} times, each time on a different resample of one data set.
        It keeps predictor D in {kept_d} of those fits, and predictor E in {kept_e}.
    """,
    default={"fits": 10, "kept_d": 7, "kept_e": 4},
    draw=lambda draw: {
        "fits": (fits := draw.choice([20, 25, 50])),
        "kept_d": draw.integer(fits * 3 // 5, fits - 1),
        "kept_e": draw.integer(3, fits * 9 // 20),
    },
    parts=[
        _create_frequency_part("D"),
        _create_frequency_part("E"),
        Choice(
            "conclusion",
            "which statement do these figures support?",
            [
                Option(
                    "In more resamples of these rows, D would probably lead E.",
                    "A frequency describes a procedure on one sample, and no more.",
                ),
                Option(
                    "On this evidence, the chance that D really matters is {kept_d} in {fits}.",
                    "That is a share of fits. Noise that suits this sample can score as much.",
                    _FREQUENCY_AS_PROBABILITY_NAME,
                ),
                Option(
                    "E is probably unrelated to the outcome, as most of the fits drop it.",
                    "A real predictor is often dropped if it is weak or has a twin.",
                    "Seldom kept taken as irrelevant",
                ),
                Option(
                    "In new studies of this size, this lasso would keep D just as steadily.",
                    "Resamples share this sample's accidents. A new study has its own.",
                    "Frequency read as a chance of replication",
                ),
                Option(
                    "Changing D would affect the outcome more than changing E.",
                    "Being kept is about predicting. A marker can predict without causing.",
                    "Selection read as cause",
                ),
            ],
        ),
    ],
    hints=[
        "A selection frequency is the share of all the fits that kept the predictor.",
        "For the last part, ask what changed from fit to fit, and what never did.",
    ],
    solution="""
        D has {kept_d} / {fits} and E has {kept_e} / {fits}. Both are facts about how this lasso
        behaves on these rows. Neither is a probability that the predictor matters.
    """,
    code="""
        frequency_d = {kept_d} / {fits}
        frequency_e = {kept_e} / {fits}
    """,
)


def _create_conclusion_options(*pairs: tuple[Option, Option]) -> list[Option]:
    """Return the options of `pairs`, each a true and a false statement on one topic.

    A variant offers the true statement of one pair, and the false statement of every other pair.
    """

    def draw_true_index(v: Values) -> int:
        return Draw(f"{v.stream}/true_index").integer(0, len(pairs) - 1)

    def restrict_pair(index: int, true_option: Option, false_option: Option) -> list[Option]:
        return [
            replace(true_option, when=lambda v: draw_true_index(v) == index),
            replace(false_option, when=lambda v: draw_true_index(v) != index),
        ]

    return [option for index, pair in enumerate(pairs) for option in restrict_pair(index, *pair)]


_CONCLUSION_PART = cast(Choice, SELECTION_FREQUENCY.parts[-1])
_RESAMPLE_OPTION, _PROBABILITY_OPTION, _IRRELEVANCE_OPTION, _REPLICATION_OPTION, _CAUSE_OPTION = (
    _CONCLUSION_PART.options
)
INTERPRET_TWO_FREQUENCIES = replace(
    SELECTION_FREQUENCY,
    id="interpret-two-frequencies",
    replaces=SELECTION_FREQUENCY.id,
    draw=lambda draw: {
        "fits": (fits := draw.integer(40, 95, step=5)),
        "kept_d": draw.integer(fits * 3 // 5, fits - 1),
        "kept_e": draw.integer(5, fits * 9 // 20),
    },
    parts=[
        *SELECTION_FREQUENCY.parts[:-1],
        replace(
            _CONCLUSION_PART,
            prompt="given these figures, which statement is sound?",
            options=_create_conclusion_options(
                (
                    _RESAMPLE_OPTION,
                    Option(
                        "The figures give no hint of whether D or E would lead in more resamples.",
                        "That is just what they estimate: how this lasso behaves on these rows.",
                        "Frequency taken as uninformative",
                    ),
                ),
                (
                    Option(
                        "Noise that happens to suit these rows could be kept as often as D.",
                        "Resamples share one sample's chance patterns, so noise can score high.",
                    ),
                    _PROBABILITY_OPTION,
                ),
                (
                    Option(
                        "E's frequency is consistent with a real link to the outcome.",
                        "A real predictor is often dropped if it is weak or has a twin.",
                    ),
                    _IRRELEVANCE_OPTION,
                ),
                (
                    Option(
                        "D is a reasonable candidate to test in a new study with other rows.",
                        "Most fits keep it here. New rows can show whether that was chance.",
                    ),
                    _REPLICATION_OPTION,
                ),
                (
                    Option(
                        "Whether changing D would affect the outcome is still an open question.",
                        "Being kept is about predicting. It neither shows nor rules out a cause.",
                    ),
                    _CAUSE_OPTION,
                ),
            ),
        ),
    ],
)

_WEATHER_PREDICTORS = ["humidity", "pressure", "shear", "wind"]


def _draw_selection_runs(draw: Draw) -> dict[str, Any]:
    run_count = draw.integer(7, 10)
    runs = [
        sorted(draw.sample(_WEATHER_PREDICTORS, draw.integer(1, 3))) for _ in range(run_count - 1)
    ]
    return {
        "runs": draw.sample([*runs, []]),
        "fewest": [draw.integer(0, 2) for _ in range(run_count)],
    }


def _summarize_selection_runs(v: Values) -> dict[str, Any]:
    rows = enumerate(zip(v.runs, v.fewest, strict=True), start=1)
    return {
        "table": "\n".join(
            f"| {i} | {', '.join(selected) or 'nothing'} | {min_events} |"
            for i, (selected, min_events) in rows
        ),
        "frequencies": rl.selection_frequency(v.runs, _WEATHER_PREDICTORS),
        "n": len(v.runs),
        "non_empty_runs": sum(map(bool, v.runs)),
        "shear": sum("shear" in selected for selected in v.runs),
        "selections": sum(map(len, v.runs)),
        "empty_fold_runs": v.fewest.count(0),
    }


READ_SELECTION_RUNS = Exercise(
    id="read-selection-runs",
    lesson=6,
    section="Counting runs",
    title="Summarize a table of runs",
    question="""
        A forecaster repeats a lasso for hailstorms, with four candidate predictors.

        | Run | Kept | Fewest storms in a tuning fold |
        |---|---|---|
        {table}
    """,
    default={
        "runs": [
            ["shear", "wind"],
            ["humidity", "shear"],
            [],
            ["humidity", "pressure", "shear"],
            ["shear"],
            ["humidity", "wind"],
            ["humidity", "shear"],
            ["humidity"],
        ],
        "fewest": [1, 2, 0, 1, 1, 0, 2, 0],
    },
    draw=_draw_selection_runs,
    work=_summarize_selection_runs,
    require=lambda v: v.empty_fold_runs > 0,
    parts=[
        Number(
            "shear_frequency",
            "the selection frequency of shear, from 0 to 1",
            key=lambda v: v.frequencies["shear"],
            bounds=(0, 1),
            decimals=3,
            mistakes=[
                Mistake(
                    "Empty runs left out",
                    lambda v: v.shear / v.non_empty_runs,
                    "A run that kept nothing is still a run, and it dropped shear.",
                ),
                Mistake(
                    "Frequencies made to add up to 1",
                    lambda v: v.shear / v.selections,
                    "Divide by the number of runs, not by the number of names in the table.",
                ),
                Mistake(
                    "Count instead of share",
                    lambda v: v.shear,
                    "That is the number of runs that kept shear. Divide by all {n} runs.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "total",
            "the sum of all four selection frequencies",
            key=lambda v: v.frequencies.sum(),
            follows=lambda v, shear_frequency: (
                shear_frequency * v.selections / v.shear
            ),  # same divisor
            decimals=2,
            mistakes=[
                Mistake(
                    "Frequencies made to add up to 1",
                    lambda v: 1,
                    "The predictors do not compete for one place. A run can keep several.",
                ),
                Mistake(
                    "Empty runs left out",
                    lambda v: v.selections / v.non_empty_runs,
                    "Every frequency is out of all {n} runs, the empty one too.",
                ),
                Mistake(
                    "Count instead of share",
                    lambda v: v.selections,
                    "That is the number of names in the table. Each frequency is out of {n} runs.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "caveat",
            "what should the report say about the last column?",
            [
                Option(
                    "In {empty_fold_runs} of the runs, one fold or more scored each λ without "
                    "seeing a storm.",
                    "So λ was chosen on weak evidence, and the reader should know.",
                ),
                Option(
                    "In {empty_fold_runs} of the runs, one model or more had to learn without "
                    "seeing a storm.",
                    "The column counts one held-out fold. The other folds held the storms.",
                    "Held-out fold taken for the training rows",
                ),
                Option(
                    "In {empty_fold_runs} of the runs, one fold or more had an undefined deviance.",
                    "Deviance needs no events. That fold just says nothing about storms.",
                    "Log loss thought undefined",
                ),
                Option(
                    "In {empty_fold_runs} of the runs, storms were scarce, but the others "
                    "make up for it.",
                    "The runs reuse the same few storms.",
                    "Repeats counted as new events",
                ),
            ],
        ),
    ],
    hints=[
        "There are {n} runs, whatever each of them kept.",
        "Each name in the table adds 1 / {n} to one of the frequencies.",
    ],
    solution="""
        Shear is kept in {shear} of {n} runs. The table holds {selections} names in all, so the
        frequencies add up to {selections} / {n}, the mean number of predictors that a run keeps.
    """,
    code="""
        shear_frequency = {shear} / {n}
        total = {selections} / {n}
    """,
)

TWINS_SHARE_CREDIT = Exercise(
    id="twins-share-credit",
    lesson=6,
    section="Correlated predictors can replace each other",
    title="Two sensors, one signal",
    question="""
        Two vibration sensors on one pump are correlated at 0.97. In {runs} runs of a lasso for
        bearing failures, the front sensor is kept {front} times and the rear one {rear} times.
        Those counts include {both} runs that keep both. Oil temperature is kept {oil} times.
    """,
    default={"runs": 200, "front": 104, "rear": 92, "both": 14, "oil": 132},
    draw=lambda draw: {
        "runs": 200,
        "front": draw.integer(85, 112),
        "rear": draw.integer(80, 105),
        "both": draw.integer(8, 25),
        "oil": draw.integer(120, 145),
    },
    work=lambda v: {"either": v.front + v.rear - v.both},
    require=lambda v: v.oil < v.either < v.runs,
    parts=[
        Number(
            "vibration",
            "the share of runs that keep at least one of the two sensors, from 0 to 1",
            key=lambda v: v.either / v.runs,
            decimals=3,
            mistakes=[
                Mistake(
                    "Members' frequencies added",
                    lambda v: (v.front + v.rear) / v.runs,
                    "That counts twice the {both} runs that keep both.",
                ),
                Mistake(
                    "Runs with both left out",
                    lambda v: (v.either - v.both) / v.runs,
                    "That is the share with exactly one. A run with both has at least one.",
                ),
                Mistake(
                    "Twins treated as independent",
                    lambda v: 1 - (1 - v.front / v.runs) * (1 - v.rear / v.runs),
                    "They are not kept independently: with one, the lasso rarely needs the other.",
                ),
                Mistake(
                    "Every member required",
                    lambda v: v.both / v.runs,
                    "That is the share that keep both. One sensor is enough.",
                    if_distinct=True,
                ),
                Mistake(
                    "Count instead of share",
                    lambda v: v.either,
                    "That is the number of runs. Divide by all {runs}.",
                    if_distinct=True,
                ),
                Mistake(
                    "Members' frequencies averaged",
                    lambda v: (v.front + v.rear) / 2 / v.runs,
                    "That is the mean of the two frequencies. Count the runs that keep either.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "reading",
            "which of these hold?",
            [
                Option(
                    "The lasso keeps some vibration sensor more often than oil temperature.",
                    "As a group, the sensors are kept in more runs than the oil is.",
                ),
                Option(
                    "Without the rear sensor, the front one would probably be kept more often.",
                    "A sensor is dropped mostly when its twin can stand in for it.",
                ),
                Option(
                    "Each sensor has roughly an even chance of being related to the failures.",
                    "They carry nearly the same signal. The lasso needs only one of them.",
                    _FREQUENCY_AS_PROBABILITY_NAME,
                ),
                Option(
                    "Both sensors could probably be removed, as each is so often dropped.",
                    "Each is dropped mostly when the other is there to stand in.",
                    "Seldom kept taken as irrelevant",
                ),
                Option(
                    "A mixing nearer to 0 would probably make the runs with both sensors rarer.",
                    "The ridge part spreads a coefficient over twins, so it keeps both more often.",
                    "Mixing reversed",
                ),
            ],
            many=True,
        ),
    ],
    hints=[
        "Split the runs into four kinds: front only, rear only, both and neither.",
        "Adding {front} and {rear} counts some runs twice. Subtract those once.",
    ],
    solution="""
        {front} + {rear} − {both} = {either} of the {runs} runs keep a sensor, against {oil} for the
        oil. Counted one at a time, the two sensors hide the most stable signal.
    """,
    code="vibration = ({front} + {rear} - {both}) / {runs}",
)


COUNT_TWIN_SENSORS = extend_option_pool(
    TWINS_SHARE_CREDIT,
    "count-twin-sensors",
    Option(
        "Most of the runs that keep a sensor keep only one of the two.",
        "Only {both} runs keep both sensors, and far more keep at least one.",
    ),
    Option(
        "In a new sample, the sensor that is kept less often here could be the leader.",
        "Which of two near copies fits better is mostly an accident of the sample.",
    ),
    Option(
        "An elastic net would keep both sensors together in more of the runs.",
        "A ridge part prefers two small coefficients to one large one.",
    ),
    Option(
        "Oil temperature must be a stronger cause of failures than vibration is.",
        "Frequencies say nothing about cause, and the sensors' are split between two.",
        "Selection read as cause",
    ),
    Option(
        "The lasso keeps each sensor independently of the other one.",
        "Then far more than {both} runs would keep both.",
        "Twins treated as independent",
    ),
)


def _compute_frequencies(runs: Any, predictors: Any) -> dict[str, float]:
    return rl.selection_frequency(runs, predictors).to_dict()


def _create_frequency_cases(draw: Draw) -> list[Case]:
    predictors = ["amount", "country", "device", "hour"]
    runs = [draw.sample(predictors, draw.integer(1, 3)) for _ in range(5)]
    return [
        Case("the example", [["age", "sex"], ["age"]], ["age", "sex"]),
        Case("five runs", runs, predictors),
        Case("a run that kept nothing", [runs[0], [], runs[1]], predictors),
        Case("a predictor that no run kept", [["hour"], ["hour", "device"]], predictors),
        Case("one name inside another", [["x10"], ["x1"], ["x10"]], ["x1", "x10"]),
    ]


def _create_added_frequency_cases(draw: Draw) -> list[Case]:
    predictors = draw.sample(["age", "bmi", "dose", "pulse", "sex", "sodium"], draw.integer(2, 6))
    runs = [
        draw.sample(predictors, draw.integer(0, len(predictors)))
        for _ in range(draw.integer(2, 13))
    ]
    return [
        Case("a single run", [["sex"]], ["age", "sex"]),
        Case("a single candidate", [[], ["age"], []], ["age"]),
        Case("runs that all kept nothing", [[], []], ["age", "sex"]),
        Case("candidates that are not in alphabetical order", [["sex"], []], ["sex", "age"]),
        Case("a name with a space", [["heart rate"], ["rate"], ["rate"]], ["heart rate", "rate"]),
        Case(f"{len(runs)} runs", runs, predictors),
    ]


WRITE_SELECTION_FREQUENCY = Exercise(
    id="write-selection-frequency",
    lesson=6,
    section="Counting runs",
    title="Count the runs yourself",
    question="""
        `runs` is a list with one list of kept names for each run, and `predictors` lists every
        candidate. Do not call `rl.selection_frequency`: plain Python is enough.
    """,
    parts=[
        Function(
            "frequencies",
            "a dict that gives the selection frequency of every candidate.",
            parameters="runs, predictors",
            key=_compute_frequencies,
            libraries=["numpy", "pandas"],
            cases=_create_frequency_cases,
            added_cases=_create_added_frequency_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "Never-kept predictors left out",
                    lambda runs, predictors: _compute_frequencies(runs, []),
                    "A candidate that no run kept has a frequency too, and it must be reported.",
                ),
                Mistake(
                    "Empty runs left out",
                    lambda runs, predictors: _compute_frequencies(
                        [run for run in runs if run], predictors
                    ),
                    "A run that kept nothing still counts as a run.",
                ),
                Mistake(
                    "Count instead of share",
                    lambda runs, predictors: {
                        name: sum(name in run for run in runs) for name in predictors
                    },
                    "Divide each count by the number of runs.",
                ),
                Mistake(
                    "Frequencies made to add up to 1",
                    lambda runs, predictors: _compute_frequencies(
                        [[name] for run in runs for name in run], predictors
                    ),
                    "Divide by the number of runs, not by the number of names kept.",
                ),
                Mistake(
                    "Divided by the predictors",
                    lambda runs, predictors: {
                        name: sum(name in run for run in runs) / len(predictors)
                        for name in predictors
                    },
                    "Divide by the number of runs, not by the number of predictors.",
                ),
                Mistake(
                    "Part of a name matched",
                    lambda runs, predictors: {
                        name: np.mean([name in " ".join(run) for run in runs])
                        for name in predictors
                    },
                    "One name can be part of another. Compare whole names, not pieces of text.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Loop over `predictors`, so that none is forgotten.",
        "`sum(name in run for run in runs)` counts the runs that kept `name`.",
    ],
    solution="""
        Starting from the candidates gives a 0 to those that were never kept, and dividing by
        `len(runs)` counts the runs that kept nothing. Leaving out either makes the selection look
        steadier than it was.
    """,
    code="""
        def frequencies(runs, predictors):
            return {name: sum(name in run for run in runs) / len(runs) for name in predictors}
    """,
)


def _create_group_frequency_cases(draw: Draw) -> list[Case]:
    def draw_coefficients(run_count: int) -> list[list[float]]:
        return [
            [draw.choice([0, 0, 1]) * draw.decimal(0.1, 0.9, 1) for _ in range(4)]
            for _ in range(run_count)
        ]

    return [
        Case("the example", [[0.4, 0, 0.2], [0, 0.3, 0], [0, 0, 0.5], [0.1, 0.2, 0]], [0, 1]),
        Case("a group of three", draw_coefficients(6), [0, 2, 3]),
        Case("a group of one", draw_coefficients(5), [draw.integer(0, 3)]),
        Case("negative coefficients", [[-0.4, 0], [0, -0.2], [0, 0]], [0, 1]),
        Case("opposite signs", [[0.3, -0.3], [0, 0]], [0, 1]),
    ]


def _create_added_group_frequency_cases(draw: Draw) -> list[Case]:
    column_count = draw.integer(3, 7)
    coefs = [
        [draw.choice([0, 0, 0, 1]) * draw.decimal(-2, 2) or 0 for _ in range(column_count)]
        for _ in range(draw.integer(2, 9))
    ]
    group = draw.sample(range(column_count), draw.integer(2, column_count))
    return [
        Case("a single run", [[0, 1.5, 0]], [1, 2]),
        Case("a very small coefficient", [[0.00005, 0], [0, 0.4]], [0]),
        Case("a group that no run kept", [[0, 0, 0.3], [0, 0, 0.5]], [0, 1]),
        Case("a group out of order", [[0, 0, 0.3], [0.2, 0, 0], [0, 0.4, 0]], [2, 0]),
        Case("runs with equal coefficients", [[0, 0], [0.3, 0], [0, 0]], [0, 1]),
        Case("a group of four", [[0, 0, 0, 0.3, 0], [0, 0, 0, 0, 0.2]], [0, 1, 2, 3]),
        Case(f"{len(coefs)} runs with {column_count} predictors", coefs, group),
    ]


WRITE_GROUP_FREQUENCY = Exercise(
    id="write-group-frequency",
    lesson=6,
    section="Correlated predictors can replace each other",
    title="Count twins as a group",
    question="""
        `coefs` holds a lasso's coefficients, with a row for each run and a column for each
        predictor. `group` holds the column positions of some closely related predictors.
    """,
    parts=[
        Function(
            "group_frequency",
            "the share of runs that kept at least one member of the group.",
            parameters="coefs, group",
            key=lambda coefs, group: coefs[:, group].any(axis=1).mean(),
            cases=_create_group_frequency_cases,
            added_cases=_create_added_group_frequency_cases,
            mistakes=[
                Mistake(
                    "Members' frequencies added",
                    lambda coefs, group: (coefs[:, group] != 0).mean(axis=0).sum(),
                    "A run that keeps two members must count once.",
                ),
                Mistake(
                    "Members' frequencies averaged",
                    lambda coefs, group: (coefs[:, group] != 0).mean(),
                    "Decide for each run whether it kept any member, and only then average.",
                ),
                Mistake(
                    "Every member required",
                    lambda coefs, group: coefs[:, group].all(axis=1).mean(),
                    "One member is enough.",
                ),
                Mistake(
                    "Negative coefficients taken as dropped",
                    lambda coefs, group: (coefs[:, group] > 0).any(axis=1).mean(),
                    "A predictor with a negative coefficient is kept too.",
                ),
                Mistake(
                    "Coefficients added before testing",
                    lambda coefs, group: (coefs[:, group].sum(axis=1) != 0).mean(),
                    "Two coefficients can cancel. Test each against 0.",
                ),
                Mistake(
                    "Most frequent member taken for the group",
                    lambda coefs, group: (coefs[:, group] != 0).mean(axis=0).max(),
                    "That is the highest frequency of one member. A run that kept another member "
                    "counts too.",
                    if_distinct=True,
                ),
                Mistake(
                    "Group ignored",
                    lambda coefs, group: coefs.any(axis=1).mean(),
                    "You counted runs that kept any predictor. Look only at the group's columns.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "`coefs[:, group] != 0` says which members each run kept.",
        "Reduce each row to one True or False with `.any(axis=1)`, then take the mean.",
    ],
    solution="""
        Each run gives one yes or no for the whole group. The result is at least the highest
        member's frequency, and at most the sum of them all.
    """,
    code="""
        def group_frequency(coefs, group):
            return (coefs[:, group] != 0).any(axis=1).mean()
    """,
)


def _compute_noise_frequencies(v: Values) -> dict[str, Any]:
    """Return the selection frequencies of ten added noise columns and of the real predictors."""
    import pandas as pd

    X, y = rl.datasets.heart_failure(30)
    noise = pd.DataFrame(np.random.RandomState(v.seed).normal(size=(len(X), 10)), X.index)
    noise = noise.add_prefix("noise_")
    runs = rl.selection_runs(rl.PenalizedLogistic(1, v.strength), X.join(noise), y, 100)
    frequencies_of_100 = rl.selection_frequency(runs)
    runs = runs.head(40)  # 40 runs are the first 40 of 100
    frequencies = rl.selection_frequency(runs, frequencies_of_100.index)
    noise_frequencies = frequencies[noise.columns]
    real_frequencies = frequencies[X.columns]
    return {
        "max_noise": noise_frequencies.max(),
        "max_of_all": frequencies.max(),
        "leader": noise_frequencies.idxmax(),
        "real": real_frequencies.to_numpy(),
        "mean": noise_frequencies.mean(),
        "any_noise": np.mean([noise.columns.isin(selected).any() for selected in runs["kept"]]),
        "above": int((real_frequencies > noise_frequencies.max()).sum()),
        "above_mean": int((real_frequencies > noise_frequencies.mean()).sum()),
        "max_noise_of_100": (max_noise_of_100 := frequencies_of_100[noise.columns].max()),
        "above_of_100": int((frequencies_of_100[X.columns] > max_noise_of_100).sum()),
        "tied": (real_frequencies == noise_frequencies.max()).any(),
    }


PLANT_SOME_NOISE = Exercise(
    id="plant-some-noise",
    lesson=6,
    section="When we know the truth",
    kind="analysis",
    title="Plant noise among real predictors",
    question="""
        The cell adds ten columns of random numbers to the heart-failure patients' 11 measurements,
        making `both`. Fit a lasso to `both` at a fixed λ of {strength}, on 40 subsamples, with
        `rl.selection_stability`. Set `repeats`, and leave its `seed` and other settings unchanged.
    """,
    default={"seed": 4, "strength": 0.03},
    draw=lambda draw: {"seed": draw.integer(5, 999), "strength": draw.choice([0.025, 0.03, 0.035])},
    starter="""
        X, y = rl.datasets.heart_failure(horizon=30)
        numbers = np.random.RandomState({q}.given.seed).normal(size=(len(X), 10))
        noise = pd.DataFrame(numbers, X.index).add_prefix("noise_")
        both = X.join(noise)
    """,
    work=_compute_noise_frequencies,
    require=lambda v: not v.tied,
    parts=[
        Number(
            "top_noise",
            "the highest selection frequency of any noise column, from 0 to 1",
            key=lambda v: v.max_noise,
            bounds=(0, 1),
            decimals=3,
            mistakes=[
                Mistake(
                    "Typical noise instead of the highest",
                    lambda v: v.mean,
                    "That is the mean of the ten. It is the highest one that could mislead you.",
                ),
                Mistake(
                    "Noise counted as a group",
                    lambda v: v.any_noise,
                    "That is the share of runs with any noise. Find the single most kept column.",
                ),
                Mistake(
                    "Real measurements included",
                    lambda v: v.max_of_all,
                    "That is the highest of all 21 columns. Look at the noise alone.",
                ),
                Mistake(
                    "Repeats left at their default",
                    lambda v: v.max_noise_of_100,
                    "That is the result of 100 runs, the default. Pass `repeats=40`.",
                    if_distinct=True,
                ),
            ],
        ),
        Count(
            "ahead",
            "how many of the 11 measurements have a higher frequency than that",
            key=lambda v: v.above,
            follows=lambda v, top_noise: (v.real > top_noise).sum(),
            mistakes=[
                Mistake(
                    "Typical noise instead of the highest",
                    lambda v: v.above_mean,
                    "That many beat the average noise column. Compare with the highest.",
                ),
                Mistake(
                    "Comparison reversed",
                    lambda v: 11 - v.above,
                    "That many fall below the top noise column.",
                ),
                Mistake(
                    "Repeats left at their default",
                    lambda v: v.above_of_100,
                    "100 runs, the default, give that count. Check that you passed `repeats=40`, "
                    "and that you count no noise column.",
                    if_distinct=True,
                ),
                Mistake(
                    "Top noise column counted",
                    lambda v: v.above + 1,
                    "That is one too many. Do not count the top noise column itself.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "lesson_learnt",
            "what does the experiment show?",
            [
                Option(
                    "Chance alone can produce a frequency as high as the top noise column's.",
                    "We know that the column is random, so nothing else can have done it.",
                ),
                Option(
                    "Measurements below the top noise column can be set aside as irrelevant.",
                    "With so few deaths, a real but weak predictor can fall behind noise.",
                    "Seldom kept taken as irrelevant",
                ),
                Option(
                    "The top noise column has a weak but real link with death.",
                    "It has none, since we made the column up. It only suits these rows.",
                    _FREQUENCY_AS_PROBABILITY_NAME,
                ),
                Option(
                    "With far more runs, the top noise column would fall back to the rest.",
                    "Every subsample draws on the same rows, with the same accident in them.",
                    "Repeats counted as new events",
                ),
                Option(
                    "Any measurement above the top noise column is likely to be a cause.",
                    "Beating noise suggests that they predict. It says nothing about cause.",
                    "Selection read as cause",
                ),
            ],
        ),
    ],
    hints=[
        "The model is `rl.PenalizedLogistic(l1_ratio=1, penalty={strength})`, with `repeats=40`.",
        'Take the `"frequency"` column, and index it with `noise.columns` and with `X.columns`.',
    ],
    solution="""
        The noise columns average {mean:.3f}, but `{leader}` reaches {max_noise:.3f}. It is ahead of
        all but {above} of the real measurements. Added noise shows roughly how high a frequency can
        be by chance alone.
    """,
    code="""
        lasso = rl.PenalizedLogistic(l1_ratio=1, penalty={strength})
        frequency = rl.selection_stability(lasso, both, y, repeats=40)["frequency"]
        top_noise = frequency[noise.columns].max()
        ahead = (frequency[X.columns] > top_noise).sum()
    """,
)

REVIEW_A_SELECTION = Exercise(
    id="review-a-selection",
    lesson=6,
    section="What to report",
    title="Review a draft report",
    question="""
        A draft says: "We tuned a lasso on our {n} insurance claims, and repeated this {repeats}
        times, {how}. Claim size was kept in 98% of the runs, so it is a robust sign of fraud.
        Predictors kept in under half of the runs are not shown."
    """,
    default={"n": 900, "repeats": 200, "scheme": "folds"},
    draw=lambda draw: {
        "n": draw.integer(600, 1500, step=100),
        "repeats": draw.choice([100, 200, 500]),
        "scheme": draw.choice(["folds", "bootstrap", "subsample"]),
    },
    work=lambda v: {
        "how": {
            "folds": "each time on all the claims, with new tuning folds",
            "bootstrap": "each time on a bootstrap sample, assigning its rows to folds one by one",
            "subsample": "each time on a stratified subsample, with new tuning folds",
        }[v.scheme]
    },
    parts=[
        Choice(
            "requests",
            "which requests would fix a real fault in this draft?",
            [
                Option(
                    "Say how many frauds there were, in all and in the tuning folds.",
                    "The events, not the {n} rows, say how much the runs rest on.",
                ),
                Option(
                    "Show the frequencies of all the candidates, including the low ones.",
                    "Readers need to see how many were tried, including those seldom kept.",
                ),
                Option(
                    "Vary which claims are fitted, and not just their tuning folds.",
                    "With the same rows in every run, only λ could move.",
                    when=lambda v: v.scheme == "folds",
                ),
                Option(
                    "Vary which claims are fitted, and not just their tuning folds.",
                    "The draft's runs already differ in their rows.",
                    "Resampling scheme misread",
                    when=lambda v: v.scheme != "folds",
                ),
                Option(
                    "Stop copies of one claim from falling into different tuning folds.",
                    "A bootstrap copies rows. Scoring on copies of training rows lowers λ.",
                    when=lambda v: v.scheme == "bootstrap",
                ),
                Option(
                    "Stop copies of one claim from falling into different tuning folds.",
                    "Only drawing with replacement makes copies, and the draft does not do that.",
                    "Resampling scheme misread",
                    when=lambda v: v.scheme != "bootstrap",
                ),
                Option(
                    "Restate the result as a 98% probability that claim size matters.",
                    "That would be a new fault: 98% is a share of runs.",
                    _FREQUENCY_AS_PROBABILITY_NAME,
                ),
                Option(
                    "Make ten times as many runs, to make up for the rarity of fraud.",
                    "More runs reuse the same frauds.",
                    "Repeats counted as new events",
                ),
            ],
            many=True,
        )
    ],
    hints=[
        "What changed from run to run? Could a row appear twice in one run?",
        "Compare the draft with the lesson's report. What is missing, or claimed too strongly?",
    ],
    solution="""
        A report needs the procedure, the events behind it and every frequency. Its runs must differ
        in their rows, and must not tune on copies of their training rows. Even then it shows only
        how stable the selection is.
    """,
)

JUDGE_A_SELECTION_REPORT = extend_option_pool(
    REVIEW_A_SELECTION,
    "judge-a-selection-report",
    Option(
        "Say which rule chose λ, and how far λ varied between the runs.",
        "A frequency depends on the procedure, so readers need the tuning rule.",
    ),
    Option(
        "Say whether some of the candidates are strongly correlated.",
        "Closely related predictors replace each other, which lowers both frequencies.",
    ),
    Option(
        "Drop the word robust, as noise can also be kept in most runs.",
        "A high frequency can come from an accident that all the runs share.",
    ),
    Option(
        "Add that the predictors not shown are probably unrelated to fraud.",
        "A real predictor is often dropped if it is weak or has a twin.",
        "Seldom kept taken as irrelevant",
    ),
    Option(
        "Leave out all the runs that kept no predictors.",
        "Those are runs too. Without them every frequency would be too high.",
        "Empty runs left out",
    ),
    Option(
        "Rescale the frequencies of the candidates so that they add up to 100%.",
        "A run can keep several predictors, so the sum need not be 100%.",
        "Frequencies made to add up to 1",
    ),
)

EXERCISES = [
    SELECTION_FREQUENCY,
    INTERPRET_TWO_FREQUENCIES,
    READ_SELECTION_RUNS,
    TWINS_SHARE_CREDIT,
    COUNT_TWIN_SENSORS,
    WRITE_SELECTION_FREQUENCY,
    WRITE_GROUP_FREQUENCY,
    REVIEW_A_SELECTION,
    JUDGE_A_SELECTION_REPORT,
    PLANT_SOME_NOISE,
]
