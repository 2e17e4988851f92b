"""Exercises for lesson 7: the ifw shift."""

import math
from functools import partial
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
from ._option_pools import extend_option_pool


def _compute_class_counts(v: Values) -> dict[str, Any]:
    y = np.arange(v.n) < v.events
    return {"y": y, "others": v.n - v.events, "prevalence": y.mean()}


IFW_BY_HAND = Exercise(
    id="ifw-by-hand",
    lesson=7,
    section="Weights by hand",
    title="Weights and imbalance by hand",
    question="""
        A training set holds {n} welds, of which {events} later cracked. (The lesson defines the
        imbalance index in its optional section "Where the outcome comes from".)
    """,
    default={"n": 640, "events": 28},
    draw=lambda draw: {"n": draw.integer(300, 900, step=10), "events": draw.integer(15, 60)},
    work=_compute_class_counts,
    parts=[
        Number(
            "weight",
            "the ifw weight of a cracked weld",
            key=lambda v: rl.ifw_weights(v.y)[0],
            bounds=(0, math.inf),
            decimals=2,
            mistakes=[
                Mistake(
                    "All rows instead of non-events",
                    lambda v: v.n / v.events,
                    "That divides all the welds by the events. Divide only the non-events.",
                ),
                Mistake(
                    "Balanced weights instead of ifw",
                    lambda v: v.n / (2 * v.events),
                    'That is `class_weight="balanced"`. Under ifw a non-event weighs exactly 1.',
                ),
                Mistake(
                    "Ratio upside down",
                    lambda v: v.events / v.others,
                    "The rare class gets the larger weight.",
                ),
            ],
        ),
        Number(
            "total_weight",
            "the sum of all the welds' weights",
            key=lambda v: 2 * v.others,
            follows=lambda v, weight: v.events * weight + v.others,
            decimals=0,
            mistakes=[
                Mistake(
                    "Balanced weights instead of ifw",
                    lambda v: v.n,
                    "Balanced weights add up to the number of rows. These do not.",
                ),
                Mistake(
                    "One class only",
                    lambda v: v.others,
                    "That is what each class weighs. Add both.",
                ),
                Mistake(
                    "Every row given the weight",
                    lambda v: v.n * v.others / v.events,
                    "Only the cracked welds get the large weight. The others weigh 1 each.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "imbalance",
            "the imbalance index",
            key=lambda v: rl.class_imbalance(v.y),
            mistakes=[
                Mistake(
                    "Not multiplied by the classes",
                    lambda v: rl.class_imbalance(v.y) / 2,
                    "Add up both classes' squares, and then multiply by the number of classes.",
                ),
                Mistake(
                    "Distances not squared",
                    lambda v: 1 - 2 * v.prevalence,
                    "Square each class's distance from a half.",
                ),
                Mistake(
                    "Majority share instead of the index",
                    lambda v: 1 - v.prevalence,
                    "That is the share of non-events. The index uses distance from a half.",
                ),
                Mistake(
                    "Ratio instead of the index",
                    lambda v: v.others / v.events,
                    "That is the ratio of the two classes. The index lies between 0 and 1.",
                    if_distinct=True,
                ),
                Mistake(
                    "Prevalence instead of the index",
                    lambda v: v.prevalence,
                    "That is the prevalence. The index squares each class's distance from a half.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "The {others} non-events weigh 1 each. The cracked welds must weigh as much in total.",
        "The imbalance index is 2 × the sum, over both classes, of (share − 0.5)².",
    ],
    solution="""
        A cracked weld weighs {others} / {events}, so each class weighs {others} in all. The
        prevalence is {prevalence:.6f}, and the index is (1 − 2 × {prevalence:.6f})².
    """,
    code="""
        weight = {others} / {events}
        total_weight = {events} * weight + {others}
        imbalance = (1 - 2 * {events} / {n}) ** 2
    """,
)


def _compute_weighted_risk(v: Values) -> dict[str, Any]:
    counts = _compute_class_counts(v)
    total_event_weight = v.weight * v.events
    risk = total_event_weight / (total_event_weight + counts["others"])
    return counts | {
        "event_weight": total_event_weight,
        "risk": risk,
        "baseline": v.events / v.n * (1 - v.events / v.n),
    }


WEIGHTED_BEST_GUESS = Exercise(
    id="weighted-best-guess",
    lesson=7,
    section="Weights by hand",
    title="Where a weight moves the risk",
    question="""
        A river flooded in {events} of {n} weeks. An analyst gives each flood week a weight of
        {weight}, and every other week a weight of 1. The model has no predictors, so it gives every
        week the one risk that has the lowest weighted log loss.
    """,
    default={"n": 520, "events": 18, "weight": 10},
    draw=lambda draw: {
        "n": draw.integer(416, 1040, step=52),
        "events": draw.integer(12, 35),
        "weight": draw.integer(4, 12),
    },
    work=_compute_weighted_risk,
    parts=[
        Number(
            "risk",
            "that risk",
            key=lambda v: v.risk,
            bounds=(0, 1),
            mistakes=[
                Mistake(
                    "Risk multiplied by the weight",
                    lambda v: v.weight * v.prevalence,
                    "The total grows too. Divide by the total weight, not by {n}.",
                ),
                Mistake(
                    "Every weighting taken for ifw",
                    lambda v: 0.5,
                    "A half needs the two classes to weigh the same. Do they, at this weight?",
                ),
                Mistake(
                    "Weights ignored",
                    lambda v: v.prevalence,
                    "That is the best risk when every week weighs 1.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.event_weight / v.others,
                    "That is the weighted odds. Divide by the total weight of all the weeks.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "brier",
            "its Brier score on the {n} real weeks, each counted once",
            key=lambda v: rl.brier(v.y, np.full(v.n, v.risk)),
            follows=lambda v, risk: (v.events * (1 - risk) ** 2 + v.others * risk**2) / v.n,
            mistakes=[
                Mistake(
                    "Scored with the weights",
                    lambda v: v.risk * (1 - v.risk),
                    "That scores the weighted weeks. The real river does not flood that often.",
                ),
                Mistake(
                    "Weights ignored",
                    lambda v: v.baseline,
                    "That is the baseline's score. Score the weighted model's risk.",
                ),
                Mistake(
                    "Total instead of mean",
                    lambda v: v.events * (1 - v.risk) ** 2 + v.others * v.risk**2,
                    "That is the sum of the squared errors. Divide by the {n} weeks.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Imagine {weight} copies of each flood week. What share of the weeks are now floods?",
        "A flood week's squared error is (1 − risk)², and any other week's is risk².",
    ],
    solution="""
        The floods weigh {event_weight} and the other weeks {others}, so the risk is {event_weight} / ({event_weight} +
        {others}). On the real weeks it scores worse than the baseline's {baseline:.4f}.
    """,  # noqa: E501
    code="""
        risk = {weight} * {events} / ({weight} * {events} + {others})
        brier = ({events} * (1 - risk) ** 2 + {others} * risk**2) / {n}
    """,
)


def _create_horizon_cases(draw: Draw) -> list[Case]:
    days = [draw.integer(1, 150) for _ in range(12)]
    return [
        Case("the example", [10, 20, 50, 80], [1, 0, 0, 1], 30),
        Case("a dozen patients", days, draw.outcomes(12, 5), draw.choice([45, 60, 90])),
        Case("a death on the last day", [30, 31, 5], [1, 1, 1], 30),
        Case("a patient last seen alive on the last day", [60, 61, 7], [0, 0, 1], 60),
    ]


def _create_added_horizon_cases(draw: Draw) -> list[Case]:
    patient_count, horizon = draw.integer(4, 15), draw.choice([7, 28, 180, 365])
    days = [horizon + draw.integer(-3, 3) for _ in range(patient_count)]
    died = draw.outcomes(patient_count, draw.integer(1, patient_count - 1))
    return [
        Case("a single patient", [12], [1], 30),
        Case("a death on day 0", [0, 0, 40], [1, 0, 0], 30),
        Case("patients who all survive", [45, 10, 90], [0, 0, 0], 30),
        Case("a horizon before any follow-up ends", [45, 60, 90], [1, 0, 1], 30),
        Case("a horizon after all follow-up ends", [45, 60, 90], [1, 0, 1], 365),
        Case("patients whose outcomes are all unknown", [10, 20], [0, 0], 30),
        Case("follow-up that ends near the horizon", days, died, horizon),
    ]


WRITE_HORIZON_OUTCOME = Exercise(
    id="write-horizon-outcome",
    lesson=7,
    section="Where the outcome comes from",
    title="Build an outcome from follow-up",
    question="""
        Each patient was followed for `time` days, and `died` is 1 if that ended in death. The event
        is death on or before day `horizon`. As in the lesson, leave out anyone whose follow-up
        ended, alive, on or before that day.
    """,
    parts=[
        Function(
            "outcome_at",
            "the 0/1 outcomes of the patients who remain, in their order.",
            parameters="time, died, horizon",
            key=lambda time, died, horizon: (time <= horizon)[
                (died == 1) | (time > horizon)
            ].astype(int),
            cases=_create_horizon_cases,
            added_cases=_create_added_horizon_cases,
            equivalent={
                "unknown = ended & (died <= 0)": "`died` is 0 or 1.",
                "return ended[~unknown]": "True and False are accepted for 1 and 0.",
            },
            mistakes=[
                Mistake(
                    "Unknown outcomes counted as survivors",
                    lambda time, died, horizon: died * (time <= horizon),
                    "Someone last seen alive before the horizon may yet have died by then.",
                ),
                Mistake(
                    "Later deaths counted as events",
                    lambda time, died, horizon: died[(died == 1) | (time > horizon)],
                    "A patient who died after the horizon was alive at it.",
                ),
                Mistake(
                    "Later deaths dropped",
                    lambda time, died, horizon: died[(died == 1) == (time <= horizon)],
                    "Those who died later are known non-events, and they stay in.",
                ),
                Mistake(
                    "Last day left out",
                    lambda time, died, horizon: (time < horizon)[
                        (died == 1) | (time >= horizon)
                    ].astype(int),
                    "The day of the horizon is inside it: use `<=`.",
                ),
                Mistake(
                    "Last seen on the last day, but kept",
                    lambda time, died, horizon: (died * (time <= horizon))[
                        (died == 1) | (time >= horizon)
                    ],
                    "Also leave out a patient who was last seen alive on day `horizon` itself.",
                ),
                Mistake(
                    "Every survivor dropped",
                    lambda time, died, horizon: (time[died == 1] <= horizon).astype(int),
                    "A survivor who was followed past the horizon has a known outcome.",
                    if_distinct=True,
                ),
                Mistake(
                    "Unknown outcomes counted as events",
                    lambda time, died, horizon: (time <= horizon).astype(int),
                    "Follow-up can end without a death. Use `died` too.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "There are four kinds of patient: dead or alive, and by the horizon or after it.",
        "Make a mask of the one kind whose outcome is unknown, and index with `~mask`.",
    ],
    solution="""
        Anyone followed past the horizon was alive at it, whatever came later. Of the rest, the
        deaths are events and the others are unknown.
    """,
    code="""
        def outcome_at(time, died, horizon):
            ended = time <= horizon
            unknown = ended & (died == 0)
            return ended[~unknown].astype(int)
    """,
)


def _compute_ifw_weight(y: Any) -> float:
    return (y == 0).sum() / y.sum()


def _create_fold_weight_cases(draw: Draw) -> list[Case]:
    def draw_case(label: str, n: int, events: int, fold_count: int) -> Case:
        return Case(
            label,
            draw.outcomes(n, events),
            draw.sample([i % fold_count + 1 for i in range(n)]),
            fold_count,
        )

    return [
        Case("the example", [1, 0, 0, 0, 1, 1, 0, 0, 0], [1, 1, 1, 1, 2, 2, 2, 2, 2], 2),
        draw_case("three folds", 18, 7, 3),
        draw_case("five folds", 40, 9, 5),
        Case("a held-out fold with no events", [1, 0, 0, 0, 0, 0], [1, 1, 1, 1, 2, 2], 2),
    ]


def _create_added_fold_weight_cases(draw: Draw) -> list[Case]:
    def draw_case() -> Case:
        """Return a case whose training rows have an event, and more non-events than events."""
        fold_count = draw.integer(2, 6)
        rows = draw.sample(
            [
                (outcome, fold)
                for fold in range(1, fold_count + 1)
                for outcome in [1] * draw.integer(1, 2) + [0] * draw.integer(3, 7)
            ]
        )
        y, folds = zip(*rows, strict=True)
        return Case(f"{fold_count} shuffled folds", y, folds, draw.integer(1, fold_count))

    y, folds = [1, 0, 0, 1, 0, 0, 0, 1, 0, 0], [1, 1, 2, 2, 2, 3, 3, 3, 3, 3]
    return [
        Case("the first fold held out", y, folds, 1),
        Case("a middle fold held out", y, folds, 2),
        Case("training rows of which half are events", [0, 0, 0, 1], [1, 1, 2, 2], 1),
        Case("a training fold with no events", [0, 0, 1, 0, 0, 1], [1, 1, 2, 2, 3, 3], 2),
        Case("one event among 60 training rows", [1, 1] + [0] * 60, [1, 2] + [2] * 59 + [1], 1),
        *(draw_case() for _ in range(20)),
    ]


WRITE_FOLD_WEIGHTS = Exercise(
    id="write-fold-weights",
    lesson=7,
    section="Weights by hand",
    title="Weights inside cross-validation",
    question="""
        `y` holds 0/1 outcomes and `folds` the fold of each row. You are about to fit the model that
        will predict fold number `held_out`.
    """,
    parts=[
        Function(
            "training_weights",
            "the ifw weight of each row that this model is fitted to, in their order.",
            parameters="y, folds, held_out",
            key=lambda y, folds, held_out: np.where(
                y[folds != held_out], _compute_ifw_weight(y[folds != held_out]), 1
            ),
            cases=_create_fold_weight_cases,
            added_cases=_create_added_fold_weight_cases,
            # Its training rows can be mostly events. There `rl.ifw_weights`, which is a correct
            # answer, weights the non-events instead.
            removed_cases=["three folds"],
            draws=2,
            equivalent=dict.fromkeys(
                [
                    "return np.where(train == 1, (train <= 0).sum() / train.sum(), 1)",
                    "return np.where(train >= 1, (train == 0).sum() / train.sum(), 1)",
                ],
                "Outcomes are 0 or 1.",
            ),
            mistakes=[
                Mistake(
                    "Weights counted on all rows",
                    lambda y, folds, held_out: np.where(
                        y[folds != held_out], _compute_ifw_weight(y), 1
                    ),
                    "Your ratio used the held-out outcomes. Count on the training rows alone.",
                ),
                Mistake(
                    "Held-out fold taken for the training rows",
                    lambda y, folds, held_out: np.where(
                        y[folds == held_out], _compute_ifw_weight(y[folds == held_out]), 1
                    ),
                    "The model is fitted to every fold except `held_out`.",
                ),
                Mistake(
                    "All rows instead of non-events",
                    lambda y, folds, held_out: np.where(
                        y[folds != held_out], _compute_ifw_weight(y[folds != held_out]) + 1, 1
                    ),
                    "An event weighs non-events / events, not rows / events.",
                ),
                Mistake(
                    "Balanced weights instead of ifw",
                    lambda y, folds, held_out: (
                        (weights := rl.ifw_weights(y[folds != held_out])) / weights.mean()
                    ),
                    "Those weights average 1. Under ifw, each non-event weighs 1.",
                ),
                Mistake(
                    "Weights truncated to integers",
                    lambda y, folds, held_out: np.where(
                        y[folds != held_out], int(_compute_ifw_weight(y[folds != held_out])), 1
                    ),
                    "Your weights lost their decimals. An array of integers, such as "
                    "`np.ones_like(y)`, cannot hold them, and `//` drops them.",
                    if_distinct=True,
                ),
                Mistake(
                    "Held-out rows given weights",
                    lambda y, folds, held_out: np.where(
                        y, _compute_ifw_weight(y[folds != held_out]), 1
                    ),
                    "Your ratio is right. Return weights for the training rows alone.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Start by taking the training outcomes, `y[folds != held_out]`, and use nothing else.",
        "Count the non-events and events among them, and build the weights with `np.where`.",
    ],
    solution="""
        The weights are part of the fit, so they must not depend on the outcomes that will score it.
        Each fold can therefore have its own ratio.
    """,
    code="""
        def training_weights(y, folds, held_out):
            train = y[folds != held_out]
            return np.where(train == 1, (train == 0).sum() / train.sum(), 1)
    """,
)


def _draw_model_scores(draw: Draw) -> dict[str, Any]:
    auc = draw.decimal(0.7, 0.8)
    return {
        "n": draw.integer(2000, 4000, step=100),
        "events": draw.integer(60, 150),
        "auc": auc,
        "auc_ifw": round(auc - draw.choice([0, 0.01]), 2),
        "mean_ifw": draw.decimal(0.33, 0.42, 3),
        "brier_ifw": draw.decimal(0.17, 0.21, 3),
        "sensitivity_ifw": draw.decimal(0.58, 0.72),
    }


def _compute_unweighted_scores(v: Values) -> dict[str, Any]:
    prevalence = v.events / v.n
    baseline_brier = prevalence * (1 - prevalence)
    return {"prevalence": prevalence, "baseline": baseline_brier, "brier": 0.95 * baseline_brier}


READ_A_WEIGHTING_TABLE = Exercise(
    id="read-a-weighting-table",
    lesson=7,
    section="The trap: higher sensitivity looks like a better model",
    title="Did the weights help?",
    question="""
        Of {n} online orders, {events} were frauds. Here are one model's out-of-fold results.

        | | Pooled AUC | Brier | Mean risk | Sensitivity at 0.5 |
        |---|---|---|---|---|
        | Unweighted | {auc:.2f} | {brier:.3f} | {prevalence:.3f} | 0.02 |
        | With ifw | {auc_ifw:.2f} | {brier_ifw:.3f} | {mean_ifw:.3f} | {sensitivity_ifw:.2f} |
    """,
    default={
        "n": 2500,
        "events": 100,
        "auc": 0.76,
        "auc_ifw": 0.75,
        "mean_ifw": 0.372,
        "brier_ifw": 0.188,
        "sensitivity_ifw": 0.66,
    },
    draw=_draw_model_scores,
    work=_compute_unweighted_scores,
    parts=[
        Number(
            "promised",
            "the number of frauds that the weighted model expects: the sum of its risks",
            key=lambda v: v.n * v.mean_ifw,
            decimals=1,
            mistakes=[
                Mistake(
                    "Events found instead of expected",
                    lambda v: v.events * v.sensitivity_ifw,
                    "That many frauds were flagged. Add up the risks of all the orders.",
                ),
                Mistake(
                    "Risks added over the events only",
                    lambda v: v.events * v.mean_ifw,
                    "Every one of the {n} orders has a risk, not only the frauds.",
                ),
                Mistake(
                    "Observed instead of expected",
                    lambda v: v.events,
                    "That is how many frauds there were. Use the weighted model's mean risk.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "reading",
            "which of these does the table support?",
            [
                Option(
                    "Taken as risks, the weighted outputs score worse than the baseline.",
                    "Giving every order the prevalence has a Brier score of only {baseline:.3f}.",
                ),
                Option(
                    "On these orders, only the unweighted model is calibrated in the mean.",
                    "Compare each model's mean risk with the prevalence, {events} / {n}.",
                ),
                Option(
                    "The weighted model is better at telling frauds from honest orders.",
                    "The AUC did not rise. Sensitivity did because more orders reach 0.5.",
                    "Sensitivity taken for better ranking",
                ),
                Option(
                    "The unweighted model cannot catch more than 2% of the frauds.",
                    "That holds at 0.5 only. A lower threshold flags more.",
                    "Threshold of 0.5 taken as fixed",
                ),
                Option(
                    "The unweighted risks are probably right for low- and high-risk orders alike.",
                    "A correct mean can hide errors in both directions.",
                    "Calibration in the mean taken as enough",
                ),
            ],
            many=True,
        ),
    ],
    hints=[
        "A sum is a mean times a count.",
        "Which column measures ranking? Which ones depend on how large the risks are?",
    ],
    solution="""
        The weighted risks add up to {n} × {mean_ifw}, against {events} real frauds. The ranking is
        no better, so the gain in sensitivity comes from moving the risks past a fixed threshold.
    """,
    code="promised = {n} * {mean_ifw}",
)

JUDGE_A_WEIGHTING_TABLE = extend_option_pool(
    READ_A_WEIGHTING_TABLE,
    "judge-a-weighting-table",
    Option(
        "A lower threshold could give the unweighted model the same sensitivity.",
        "Sensitivity depends on the threshold, and a lower one flags more orders.",
    ),
    Option(
        "The two models rank the orders about equally well.",
        "The AUC measures ranking, and the two AUCs are nearly the same.",
    ),
    Option(
        "The weighted model expects several times as many frauds as there really were.",
        "Compare the sum of the weighted risks with the {events} real frauds.",
    ),
    Option(
        "The unweighted mean risk will be just as accurate for next year's orders.",
        "The fit almost forces this match. It says nothing about new orders.",
        "Forced match taken as validation",
    ),
    Option(
        "Of the orders that the weighted model gives 50%, about half are frauds.",
        "Its risks are far too high. A weighted 50% is about an average risk.",
        "Weighted outputs taken as risks",
    ),
)

DIAGNOSE_A_FLAT_LASSO = Exercise(
    id="diagnose-a-flat-lasso",
    lesson=7,
    section="Why the lasso fails without weights",
    title="A lasso that says the same of everyone",
    question="""
        An unweighted lasso predicts equipment failures, with λ chosen by the one-standard-error
        rule on {dealt} folds. Out of fold, its mean risk equals the prevalence, 0.06, and the
        standard deviation of its risks is 0.001. Its AUC is {auc} averaged over the folds, and 0.52
        pooled.
    """,
    default={"dealt": "unstratified", "auc": 0.61},
    draw=lambda draw: {
        "dealt": draw.choice(["stratified", "unstratified"]),
        "auc": draw.decimal(0.58, 0.64),
    },
    parts=[
        Choice(
            "diagnosis",
            "which of these hold?",
            [
                Option(
                    "Its Brier score must be very close to the Brier score of the baseline.",
                    "Its risks are all very close to the baseline's.",
                ),
                Option(
                    "A fold's AUC can be well above a half even if its risks barely differ.",
                    "The AUC sees the order of the risks, however small the gaps.",
                ),
                Option(
                    "Changing to stratified tuning folds might let it keep more predictors.",
                    "Equal event counts in the tuning folds make the SE and the limit smaller.",
                    when=lambda v: v.dealt == "unstratified",
                ),
                Option(
                    "Very uneven event counts in its tuning folds are the likely cause.",
                    "These folds are stratified, so their event counts are already even.",
                    "Resampling scheme misread",
                    when=lambda v: v.dealt == "stratified",
                ),
                Option(
                    "Its correct mean risk shows that it can find the failures.",
                    "The baseline's mean is right too, and it knows nothing.",
                    "Calibration in the mean taken as enough",
                ),
                Option(
                    "Its flat risks are good evidence that no predictor is related to failure.",
                    "It shows that a cautious rule could not tell. Try the minimum rule.",
                    "Seldom kept taken as irrelevant",
                ),
                Option(
                    "If ifw raised its AUC, it might also bring its risks closer to the truth.",
                    "They would lie near a half, far above the prevalence.",
                    "Weighted outputs taken as risks",
                ),
            ],
            many=True,
        )
    ],
    hints=[
        "Picture the risks: nearly all lie between 0.058 and 0.062. What other model is that like?",
        "Each statement is about its risks or its tuning. What did the lesson find of each?",
    ],
    solution="""
        The penalty has shrunk the coefficients to 0 or nearly 0, so this is almost the baseline.
        Look at the tuning before you try weights, which would shift every risk.
    """,
)


EXPLAIN_A_FLAT_LASSO = extend_option_pool(
    DIAGNOSE_A_FLAT_LASSO,
    "explain-a-flat-lasso",
    Option(
        "The minimum rule would choose a λ that is no larger than this one.",
        "The one-standard-error rule starts at the minimum, and only moves to larger λ.",
    ),
    Option(
        "With a threshold of 0.5, it flags none of the units.",
        "Nearly all its risks lie within a few thousandths of the prevalence.",
    ),
    Option(
        "Its penalty has shrunk its coefficients either to zero, or to very nearly zero.",
        "Risks that hardly vary mean that the predictors have almost no effect on them.",
    ),
    Option(
        "Its very small standard deviation means that its risks are precise.",
        "That is the spread between units. It only says that all get the same risk.",
        "Spread of risks taken as precision",
    ),
    Option(
        "A stronger penalty would spread its risks out.",
        "A stronger penalty shrinks the coefficients further, towards the baseline.",
        "Penalty reversed",
    ),
    Option(
        "Its pooled AUC must be wrong, as it differs from the mean over folds.",
        "Pooling also compares units from different folds, so the two can differ.",
        "Pooled and fold mean confused",
    ),
)


def _compare_abalone_models(v: Values) -> dict[str, Any]:
    X, y = rl.datasets.abalone()
    X, y = X.drop(columns="sex").to_numpy(), y.to_numpy()
    folds = rl.assign_folds(y, 5, seed=v.seed)
    predict_weighted = partial(predict_logistic_risks, weighted=True)
    unweighted = predict_out_of_fold(X, y, folds)
    weighted = predict_out_of_fold(X, y, folds, predict_weighted)
    flagged = weighted >= 0.5
    return {
        "mean": weighted.mean(),
        "plain_mean": unweighted.mean(),
        "in_sample": predict_weighted(X, y, X).mean(),
        "among_events": weighted[y == 1].mean(),
        "share_flagged": flagged.mean(),
        "flagged": int(flagged.sum()),
        "caught_weighted": int(y[flagged].sum()),
        "caught": int(y[np.argsort(-unweighted)[: flagged.sum()]].sum()),
        "caught_at_half": int(y[unweighted >= 0.5].sum()),
    }


SHIFT_ON_ABALONE = Exercise(
    id="shift-on-abalone",
    lesson=7,
    section="The trap: higher sensitivity looks like a better model",
    kind="analysis",
    title="The shift when events are very rare",
    question="""
        Of 4,174 abalone, a kind of sea snail, 32 have exactly 19 rings in their shell. Predict that
        event out of fold with `glm`, on the `folds` given, once without weights and once with ifw.
    """,
    default={"seed": 4},
    draw=lambda draw: {"seed": draw.integer(5, 999)},
    starter="""
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        X, y = rl.datasets.abalone()
        X = X.drop(columns="sex")
        folds = rl.assign_folds(y, 5, seed={q}.given.seed)
        logistic = LogisticRegression(C=np.inf, solver="newton-cholesky")
        glm = make_pipeline(StandardScaler(), logistic)
    """,
    work=_compare_abalone_models,
    parts=[
        Number(
            "mean_risk",
            "the weighted model's mean risk, over all the abalone",
            key=lambda v: v.mean,
            tolerance=0.0001,
            mistakes=[
                Mistake(
                    "Weights ignored",
                    lambda v: v.plain_mean,
                    "That is the unweighted model. Wrap it in `rl.Weighted`.",
                ),
                Mistake(
                    "Decisions scored instead of risks",
                    lambda v: v.share_flagged,
                    "That is the share of abalone that reach 0.5. Average the risks instead.",
                ),
                Mistake(
                    "Risks added over the events only",
                    lambda v: v.among_events,
                    "That is the mean among the 32 events. Take it over every row.",
                ),
                Mistake(
                    "Scored on the training rows",
                    lambda v: v.in_sample,
                    "That is the mean on the rows that it was fitted to. Predict out of fold.",
                    if_distinct=True,
                ),
            ],
        ),
        Count(
            "found",
            "how many events the unweighted model finds if, from its highest risk down, it flags "
            "as many abalone as the weighted model flags at 0.5",
            key=lambda v: v.caught,
            mistakes=[
                Mistake(
                    "Threshold of 0.5 taken as fixed",
                    lambda v: v.caught_at_half,
                    "That is what it finds at 0.5. Let it flag as many as the weighted model.",
                ),
                Mistake(
                    "Flags counted instead of events",
                    lambda v: v.flagged,
                    "That is how many are flagged. How many of those are events?",
                ),
                Mistake(
                    "Weighted model's finds counted",
                    lambda v: v.caught_weighted,
                    "That is what the weighted model finds. Rank by the unweighted risks.",
                ),
            ],
        ),
    ],
    hints=[
        "Call `rl.out_of_fold` twice: with `glm`, and with `rl.Weighted(glm)`.",
        "Count the weighted risks of 0.5 or more. Then use `nlargest` on the unweighted risks.",
    ],
    solution="""
        Weighting takes the mean risk from {plain_mean:.4f} to {mean:.4f}. The weighted model flags
        {flagged} abalone and finds {caught_weighted} of the 32 events. With as many flags, the
        unweighted one finds {caught}. With events this rare the weight is huge, and so is the
        shift. Most of what the weighted model finds comes simply from flagging so many.
    """,
    code="""
        plain = rl.out_of_fold(glm, X, y, folds)["prob"]
        weighted = rl.out_of_fold(rl.Weighted(glm), X, y, folds)["prob"]
        mean_risk = weighted.mean()
        found = y[plain.nlargest((weighted >= 0.5).sum()).index].sum()
    """,
)

EXERCISES = [
    IFW_BY_HAND,
    WEIGHTED_BEST_GUESS,
    READ_A_WEIGHTING_TABLE,
    JUDGE_A_WEIGHTING_TABLE,
    DIAGNOSE_A_FLAT_LASSO,
    EXPLAIN_A_FLAT_LASSO,
    WRITE_HORIZON_OUTCOME,
    WRITE_FOLD_WEIGHTS,
    SHIFT_ON_ABALONE,
]
