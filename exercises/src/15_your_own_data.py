"""Exercises for lesson 15: your own data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, override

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
from rarelearn.practice.feedback import Verdict
from rarelearn.practice.parts.number import unwrap_scalar

from ._legacy_keys import LegacyKeyCount
from ._logistic_model import EXACT_LOGISTIC_MODEL_CODE, create_logistic_model, predict_out_of_fold

MISSING_OUTCOMES = Exercise(
    id="missing-outcomes",
    lesson=15,
    section="Step 2. Look, and count the events",
    title="What the dropped rows could hide",
    question="""
        A table has {n} operations. The column `infected` says "yes" for {events}, "?" for {unknown}
        and "no" for the rest. Of the rows with a known outcome, {gaps} lack the patient's weight,
        which is a predictor.
    """,
    default={"n": 1200, "events": 30, "unknown": 45, "gaps": 110},
    draw=lambda draw: {
        "n": draw.integer(800, 1600, 50),
        "events": draw.integer(22, 48),
        "unknown": draw.integer(25, 70),
        "gaps": draw.integer(80, 160),
    },
    parts=[
        Number(
            "prevalence",
            "the prevalence among the rows that an audit uses",
            key=lambda v: v.events / (v.n - v.unknown),
            mistakes=[
                Mistake(
                    "Missing outcomes taken as non-events",
                    lambda v: v.events / v.n,
                    'A "?" is not a "no". Those rows cannot be scored.',
                ),
                Mistake(
                    "Rows with a missing predictor dropped",
                    lambda v: v.events / (v.n - v.unknown - v.gaps),
                    "A missing predictor is filled within the folds, and its row stays.",
                ),
            ],
        ),
        Number(
            "at_most",
            "the highest that the prevalence among all the operations could really be",
            key=lambda v: (v.events + v.unknown) / v.n,
            mistakes=[
                Mistake(
                    "Dropped rows left out of the total",
                    lambda v: (v.events + v.unknown) / (v.n - v.unknown),
                    "If those rows count as events, they count as rows too.",
                ),
                Mistake(
                    "Dropped rows taken to be like the rest",
                    lambda v: v.events / (v.n - v.unknown),
                    "That holds if the unknown outcomes are like the known. Take the worst case.",
                ),
                Mistake(
                    "Missing outcomes taken as non-events",
                    lambda v: v.events / v.n,
                    'That is the lowest that it could be. Suppose that every "?" is a "yes".',
                ),
                Mistake(
                    "Missing predictors taken as events",
                    lambda v: (v.events + v.unknown + v.gaps) / v.n,
                    "The {gaps} rows that lack a weight have a known outcome. It cannot change.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "A row can be used without one of its predictors, but not without its outcome.",
        'Suppose that every "?" is a patient who went to another hospital with an infection.',
    ],
    solution="""
        The audit drops the {unknown} rows with no outcome. They are a small share of the table, but
        set them beside the {events} events: they could hide a large part of all the infections. So
        a report says how many outcomes were missing and, if it can, why.
    """,
    code="""
        prevalence = {events} / ({n} - {unknown})
        at_most = ({events} + {unknown}) / {n}
    """,
)

_LEAKING_COLUMNS_CHOICE = Choice(
    "drop",
    "which columns must go?",
    [
        Option(
            "The number of depots at which the parcel was scanned (0.71).",
            "Scans at depots come after posting, and a lost parcel stops collecting them.",
        ),
        Option(
            "The sender's total of complaints, as it stands in the database (0.62).",
            "A total of complaints taken this morning includes any about this very parcel.",
        ),
        Option(
            "The share of all last year's parcels on its route that were lost (0.68).",
            "A share of lost parcels is worked out from outcomes, this parcel's included.",
        ),
        Option(
            "The value that the sender declared at the counter (0.83).",
            "It is strong, but it is known on the day. Strength alone makes no leak.",
            "Strong predictor taken for a leak",
        ),
        Option(
            "The number of the sender's parcels reported lost before that day (0.66).",
            "Earlier outcomes are fair, if they had been reported by then.",
            "Past outcomes taken for a leak",
        ),
        Option(
            "The number of depots on the route planned at posting (0.52).",
            "It is known in time. Dropping it for a low AUC would be screening on all the "
            "rows, which is a leak of its own.",
            "Screened on the outcome",
        ),
    ],
    many=True,
)
KNOWN_IN_TIME = Exercise(
    id="known-in-time",
    lesson=15,
    section="Step 4. Find what the audit cannot",
    title="Would you have it in time?",
    question="""
        On the day that a parcel is posted, a courier wants to predict whether it will be lost. The
        table covers last year's parcels, and was drawn from the database this morning. The audit
        warns of no leak. Each column below is given with its AUC alone.
    """,
    parts=[_LEAKING_COLUMNS_CHOICE],
    hints=[
        "The AUCs cannot settle this. Imagine standing at the counter as the parcel is posted.",
        "A total or a share may include things that happened after that day.",
    ],
    solution="""
        What matters is when a value became known, not how well it predicts. Totals and rates are
        the easiest to miss, since a database keeps them up to date.
    """,
)

KNOWN_WHEN_POSTED = replace(
    KNOWN_IN_TIME,
    id="known-when-posted",
    replaces=KNOWN_IN_TIME.id,
    parts=[
        replace(
            _LEAKING_COLUMNS_CHOICE,
            offer=5,
            options=[
                *_LEAKING_COLUMNS_CHOICE.options,
                Option(
                    "The number of days from its posting to its last scan (0.58).",
                    "Nobody knows, on the day of posting, when the last scan will be.",
                ),
                Option(
                    "Whether the sender has since asked for a refund (0.79).",
                    "A refund is asked for after a parcel goes missing.",
                ),
                Option(
                    "The parcel's weight, as measured at the counter (0.61).",
                    "The parcel is weighed as it is posted.",
                    "Predictor known in time taken for a leak",
                ),
                Option(
                    "The share of all parcels on this route that were lost two years ago (0.65).",
                    "Those outcomes were known before any of last year's parcels was posted.",
                    "Past outcomes taken for a leak",
                ),
            ],
        )
    ],
)


def _compute_column_auc(
    y: Any, column: Any, tie_credit: float = 0.5, both_directions: bool = True
) -> float:
    differences = column[y == 1, None] - column[y == 0]
    auc = np.mean((differences > 0) + tie_credit * (differences == 0))
    return max(auc, 1 - auc) if both_directions else auc


def _create_column_auc_cases(draw: Draw) -> list[Case]:
    y = draw.outcomes(24, 5)
    return [
        Case("the example", [1, 1, 0, 0, 0], [40, 25, 30, 20, 10]),
        Case(
            "a column that is low in events",
            y,
            [draw.integer(50, 99) - 30 * outcome for outcome in y],
        ),
        Case("a column of 0s and 1s", [1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0, 1]),
        Case("negative values", y, [draw.decimal(-9, -3) + 2 * outcome for outcome in y]),
        Case("a constant column", y, [7] * 24),
    ]


def _create_added_column_auc_cases(draw: Draw) -> list[Case]:
    y = [1, 0, 1, 0, 0]
    return [
        Case("a single event", [0, 0, 1, 0, 0], [3, 8, 6, 1, 5]),
        Case("a single non-event", [1, 1, 0, 1], [2, 9, 4, 7]),
        Case("a column that gives the outcome away", y, [1, 6, 2, 9, 4]),
        Case("a column with one extreme value", [1, 1, 1, 0, 0, 0], [1, 2, 900, 3, 4, 5]),
        Case("values on both sides of 0", y, [4, -7, -1, 2, -3]),
        Case("very small values", y, [5e-6, 1e-6, 3e-6, 4e-6, 2e-6]),
        Case("very large values", y, [1_700_000_000 + offset for offset in (50, 10, 30, 40, 20)]),
        Case(
            "a column with many ties",
            draw.outcomes(15, draw.integer(3, 12)),
            [draw.integer(-2, 2) for _ in range(15)],
        ),
    ]


def _compute_auc_in_direction_of_means(y: Any, column: Any) -> float:
    sign = 1 if column[y == 1].mean() >= column[y == 0].mean() else -1
    return _compute_column_auc(y, sign * column, both_directions=False)


WRITE_A_LEAK_SCREEN = Exercise(
    id="write-a-leak-screen",
    lesson=15,
    section="Step 2. Look, and count the events",
    title="Try one column alone",
    question="""
        Write the check that found `injury`, for one column of numbers on any scale. It has no
        missing values, but it may have many ties, and a tied pair counts half.
    """,
    parts=[
        Function(
            "auc_alone",
            "the AUC of the column, in whichever direction gives the higher one.",
            parameters="y, column",
            key=_compute_column_auc,
            cases=_create_column_auc_cases,
            added_cases=_create_added_column_auc_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "One direction only",
                    lambda y, column: _compute_column_auc(y, column, both_directions=False),
                    "A column that is low in events gives the outcome away just as well.",
                ),
                Mistake(
                    "Ties counted as wrong",
                    lambda y, column: _compute_column_auc(y, column, tie_credit=0),
                    "A tied pair counts half, or a constant column would look like a leak.",
                ),
                Mistake(
                    "Ties counted as right",
                    lambda y, column: _compute_column_auc(y, column, tie_credit=1),
                    "A tied pair counts half, or a constant column would look like a leak.",
                ),
                Mistake(
                    "Direction chosen by the means",
                    _compute_auc_in_direction_of_means,
                    "One extreme value can move a mean a long way. Choose the direction by the "
                    "AUC itself.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Compare each event's value with each non-event's. `rl.auc` does that for any score.",
        "Turning the column upside down turns an AUC of a into 1 − a.",
    ],
    solution="""
        The result runs from 0.5 to 1. A high one is a reason to ask when the column was recorded. A
        low one does not clear it.
    """,
    code="""
        def auc_alone(y, column):
            area = rl.auc(y, column)
            return max(area, 1 - area)
    """,
)

_SOUND_SENTENCES_CHOICE = Choice(
    "keep",
    "which sentences may stay in the report?",
    [
        Option(
            "The model ranked failures above other turbines better than chance.",
            "The AUC's whole interval lies above 0.5.",
        ),
        Option(
            "Of the flagged turbines, 7% went on to fail.",
            "The model flagged 300 turbines, and 21 of them failed.",
        ),
        Option(
            "With well-chosen folds, the model reaches an AUC of 0.79.",
            "A seed changes only the folds. The best of six is partly chance.",
            "Best of several tries reported",
        ),
        Option(
            "The Brier score shows that the model is no use.",
            "It fails to show a gain, which is another thing. Use is a matter of costs.",
            "No evidence taken as no difference",
        ),
        Option(
            "Less vibration would prevent failures.",
            "Vibration may be a sign of the fault and not its cause.",
            "Predictor taken for a cause",
        ),
        Option(
            "In other regions, the AUC should lie between 0.67 and 0.83.",
            "The interval is for turbines like these. It knows nothing of other places.",
            "Interval carried to another population",
        ),
        Option(
            "The audit confirmed that all the predictors are known before a failure.",
            "It sees only the values, not when they were recorded.",
            "No warning taken as no leak",
        ),
    ],
    many=True,
)
EDIT_AN_AUDIT_REPORT = Exercise(
    id="edit-an-audit-report",
    lesson=15,
    section="Step 6. Report",
    title="Edit a report",
    question="""
        An audit of 3,000 turbines in one region, with 42 failures, gives an AUC of 0.76 (0.67 to
        0.83). The Brier score cannot be told from the baseline's. At the cost threshold it catches
        21 failures with 279 false alarms. Vibration is the strongest predictor, and no leak is
        flagged. The author tried five other seeds afterwards, and the best gave an AUC of 0.79.
    """,
    parts=[_SOUND_SENTENCES_CHOICE],
    hints=[
        "For each sentence, find the figure that would back it. Work it out if need be.",
        "An audit describes these rows. It makes no experiment, and visits no other place.",
    ],
    solution="""
        The sentences that stay say what was measured. The others pick the best of several tries, or
        claim something that no table of this kind can show.
    """,
)

EDIT_A_MODEL_REPORT = replace(
    EDIT_AN_AUDIT_REPORT,
    id="edit-a-model-report",
    replaces=EDIT_AN_AUDIT_REPORT.id,
    question=EDIT_AN_AUDIT_REPORT.question.rstrip()
    + """
        Out of fold, observed over expected is 1.01. A miss costs as much as 31 false alarms.
    """,
    parts=[
        replace(
            _SOUND_SENTENCES_CHOICE,
            offer=5,
            options=[
                *_SOUND_SENTENCES_CHOICE.options,
                Option(
                    "The net benefit was about 4 per 1,000 turbines.",
                    "The net benefit is (21 − 279 / 31) / 3,000.",
                ),
                Option(
                    "The model missed half of all the failures that followed.",
                    "The model caught 21 of the 42 failures.",
                ),
                Option(
                    "We tried six assignments of folds in all, and report the first of them.",
                    "A report should say everything that was tried.",
                ),
                Option(
                    "The risks have been shown to be about right, on average, for other turbines.",
                    "Fitting almost forces a ratio of 1 out of fold. To show this, you need data "
                    "from other turbines.",
                    "Calibration in the mean taken as proof",
                ),
            ],
        )
    ],
)


@cache
def _load_cleaned_abalone() -> dict[int, Any]:
    """Return the table after none, some and all of the cleaning rules, by its row count."""
    X, y = rl.datasets.abalone()
    abalone = X.assign(old=y)
    queries = [
        "height > 0",
        "0 < height < length",
        "0 < height < length and shucked_weight <= whole_weight",
    ]
    return {len(table): table for table in [abalone, *map(abalone.query, queries)]}


@cache
def _predict_ridge_risks(rows: int, seed: int, is_current: bool) -> Any:
    """Return the out-of-fold risks of the question's ridge if `is_current`, else of 0.1.0's."""
    import pandas as pd

    abalone = _load_cleaned_abalone()[rows]
    X, y = pd.get_dummies(abalone.drop(columns="old")).to_numpy(float), abalone["old"].to_numpy()
    grid: dict[str, Any] = {"n_lambdas": 20} if is_current else {"extend": False}
    ridge = rl.PenalizedLogistic(0, "min", cv=5, seed=seed, **grid)
    return predict_out_of_fold(
        X,
        y,
        rl.assign_folds(y, 5, seed=seed),
        lambda X_train, y_train, X_test: ridge.fit(X_train, y_train).predict_risk(X_test),
    )


def _count_errors(v: Values, rows: int, is_current: bool = True) -> tuple[int, int]:
    """Return the ridge's counts of missed events and of false alarms, at the cost threshold."""
    flagged = _predict_ridge_risks(rows, v.seed, is_current) >= rl.cost_threshold(v.miss)
    is_event = _load_cleaned_abalone()[rows]["old"].to_numpy() == 1
    return (is_event & ~flagged).sum(), (flagged & ~is_event).sum()


def _compute_saving(rows: int, miss: int, missed: float, false_alarms: float) -> float:
    """Return the saving against flagging all, which is the cheaper rival in every variant."""
    return (_load_cleaned_abalone()[rows]["old"] == 0).sum() - miss * missed - false_alarms


def _compute_saving_for_rows(v: Values, rows: int) -> float:
    """Return the follow-through saving for a learner whose cleaned table has `rows` rows.

    Return NaN if none of the expected combinations of cleaning rules leaves that many rows.
    """
    if rows == v.valid_rows:
        return v.flag_all - v.cost
    if rows not in _load_cleaned_abalone():
        return np.nan
    return _compute_saving(rows, v.miss, *_count_errors(v, rows))


@cache
def _compute_default_model_savings(rows: int, miss: int, seed: int) -> set[float]:
    """Return the savings that the installed audit gives without ``model=``.

    They come from the counts in `oof`, and from the findings' mean counts, exact or rounded.
    """
    audit = rl.audit(_load_cleaned_abalone()[rows], "old", miss=miss, seed=seed)
    assert audit.oof is not None and audit.summary is not None
    flagged, is_event = audit.oof["prob"] >= audit.threshold, audit.oof["observed"] == 1
    mean_missed = is_event.sum() * (1 - audit.summary["sensitivity"]["model"])
    mean_false_alarms = (~is_event).sum() * (1 - audit.summary["specificity"]["model"])
    error_counts = [
        ((is_event & ~flagged).sum(), (flagged & ~is_event).sum()),
        (mean_missed, mean_false_alarms),
        (round(mean_missed), round(mean_false_alarms)),
    ]
    return {round(_compute_saving(rows, miss, *counts)) for counts in error_counts}


@dataclass(frozen=True)
class _SavingCount(LegacyKeyCount):
    """A count that also credits the result of the installed audit's default model.

    Handouts from 0.1.0 and 0.2.0 name no model, and their code may run on any later version. No
    key depends on this: the audit runs only for an answer that matches neither key.
    """

    @override
    def grade_answer(self, answer: Any, v: Values) -> Verdict:
        verdict = super().grade_answer(answer, v)
        if verdict.status in ("mistake", "wrong") and self._is_default(answer, v.valid_rows, v):
            return Verdict(
                "correct",
                "Right for the audit's default model, which an earlier wording asked for. A "
                "default can change between versions, so pass the question's `model`.",
            )
        return verdict

    @override
    def matches_follow_through(self, answer: Any, results: Sequence[Any], v: Values) -> bool:
        return super().matches_follow_through(answer, results, v) or any(
            _compute_saving_for_rows(v, rows) in results and self._is_default(answer, rows, v)
            for rows in _load_cleaned_abalone()
        )

    def _is_default(self, answer: Any, rows: int, v: Values) -> bool:
        return unwrap_scalar(answer) in _compute_default_model_savings(rows, v.miss, v.seed)


def _create_saving_mistakes(is_current: bool) -> list[Mistake]:
    """Return the mistakes for the question's ridge if `is_current`, else for that of 0.1.0."""
    cost_name, alarms_name = (
        ("current_cost", "current_alarms") if is_current else ("cost", "alarms")
    )
    mistakes = [
        Mistake(
            "Compared with the weaker rival",
            lambda v: v.flag_none - getattr(v, cost_name),
            "That is the saving against flagging none. What would flagging all cost?",
        ),
        Mistake(
            "Cost instead of saving",
            lambda v: getattr(v, cost_name),
            "That is what the model's errors cost. Subtract it from the cost of flagging all or "
            "of flagging none, whichever is lower.",
        ),
        Mistake(
            "Misses left out",
            lambda v: v.flag_all - getattr(v, alarms_name),
            "The model avoids that many false alarms, but it also misses some events.",
        ),
    ]
    return [replace(mistake, if_distinct=is_current) for mistake in mistakes]


def _compute_abalone_audit_costs(v: Values) -> dict[str, Any]:
    all_rows, nonzero_height_rows, valid_height_rows, valid_rows = _load_cleaned_abalone()
    is_event = _load_cleaned_abalone()[valid_rows]["old"] == 1
    missed, false_alarms = _count_errors(v, valid_rows, is_current=False)
    current_missed, current_false_alarms = _count_errors(v, valid_rows)
    return {
        "valid_rows": valid_rows,
        "dropped": all_rows - valid_rows,
        "nonzero_height_rows": nonzero_height_rows,
        "valid_height_rows": valid_height_rows,
        "alarms": false_alarms,
        "cost": v.miss * missed + false_alarms,
        "current_missed": current_missed,
        "current_alarms": current_false_alarms,
        "current_cost": v.miss * current_missed + current_false_alarms,
        "current_saving": _compute_saving(valid_rows, v.miss, current_missed, current_false_alarms),
        "flag_none": v.miss * is_event.sum(),
        "flag_all": (~is_event).sum(),
    }


AUDIT_THE_ABALONE = Exercise(
    id="audit-the-abalone",
    lesson=15,
    section="Now your own table",
    kind="analysis",
    title="Clean, audit, decide",
    question="""
        An abalone counts as `old` if its shell has exactly 19 rings. Some have impossible measures,
        which an audit cannot know. Keep only the rows whose `height` is above 0 and below their
        `length`, and whose `shucked_weight` (the meat) is at most their `whole_weight`. Audit
        those, in their own order, for the outcome `old`, with `miss={miss}`, `seed={seed}` and this
        ridge model: `model=rl.PenalizedLogistic(0, "min", cv=5, seed={seed}, n_lambdas=20)`. A
        false alarm costs 1.
    """,
    default={"miss": 150, "seed": 1},
    draw=lambda draw: {"miss": draw.integer(140, 200, 5), "seed": draw.integer(2, 999)},
    starter="""
        X, y = rl.datasets.abalone()
        shells = X.assign(old=y)
    """,
    work=_compute_abalone_audit_costs,
    require=lambda v: v.cost < v.flag_all,
    parts=[
        Count(
            "rows",
            "the rows that are left",
            key=lambda v: v.valid_rows,
            bounds=lambda v: (0, v.valid_rows + v.dropped),
            mistakes=[
                Mistake(
                    "Only the zeros dropped",
                    lambda v: v.nonzero_height_rows,
                    "A height of 0 is not the only impossible value. Apply all three rules.",
                ),
                Mistake(
                    "Weights not checked",
                    lambda v: v.valid_height_rows,
                    "Some animals' meat weighs more than the whole animal.",
                ),
                Mistake(
                    "Dropped rows counted",
                    lambda v: v.dropped,
                    "That many rows are dropped. Count those that are left.",
                    if_distinct=True,
                ),
            ],
        ),
        _SavingCount(
            "saving",
            "the total cost that the model's flags save, against the cheaper of flagging all and "
            "flagging none (count the errors in the audit's `oof` table, not in its findings)",
            key=lambda v: v.flag_all - v.cost,
            current_key=lambda v: v.current_saving,
            follows=_compute_saving_for_rows,
            mistakes=[
                *_create_saving_mistakes(is_current=False),
                *_create_saving_mistakes(is_current=True),
            ],
        ),
    ],
    hints=[
        "A row of the audit's `oof` is flagged if its `prob` is at least the audit's `threshold`. "
        "Compare the flags with the column `observed`.",
        "Flagging none misses every event. Flagging all makes a false alarm of every non-event.",
    ],
    solution="""
        On the {valid_rows} rows, the model misses {current_missed} events and raises {current_alarms} false
        alarms, at a cost of {current_cost}. Flagging none costs {flag_none}, and flagging all costs
        {flag_all}, so it saves {current_saving}. That is an estimate: each further miss would take
        {miss} off it. The saving below, from a ridge with `extend=False` and 100 lambdas, also counts.
    """,  # noqa: E501
    code="""
        clean = shells.query("0 < height < length and shucked_weight <= whole_weight")
        ridge = rl.PenalizedLogistic(0, "min", cv=5, seed={seed}, n_lambdas=20)
        audit = rl.audit(clean, outcome="old", model=ridge, miss={miss}, seed={seed})
        flagged, old = audit.oof["prob"] >= audit.threshold, audit.oof["observed"] == 1
        cost = {miss} * (old & ~flagged).sum() + (flagged & ~old).sum()
        rows = audit.rows
        saving = min({miss} * old.sum(), (~old).sum()) - cost
    """,
)


@cache
def _fit_shell_models() -> dict[str, Any]:
    """Return `glm`, and ``LogisticRegression()`` on standardized and raw columns, all fitted."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = rl.datasets.abalone()
    models = {
        "risk": create_logistic_model(exact=True),
        "penalized": make_pipeline(StandardScaler(), LogisticRegression()),
        "penalized_raw": LogisticRegression(),
    }
    predictors = X[["diameter", "shell_weight"]].to_numpy()
    return {name: model.fit(predictors, y) for name, model in models.items()}


def _predict_new_shell(v: Values) -> dict[str, Any]:
    risks = {
        name: model.predict_proba([[v.diameter, v.weight]])[0, 1]
        for name, model in _fit_shell_models().items()
    }
    return risks | {"prevalence": rl.datasets.abalone()[1].mean()}


@dataclass(frozen=True)
class _RiskNumber(Number):
    """A risk that has no `tolerance` in a variant where that would admit the default penalty."""

    def _narrow_tolerance(self, v: Values) -> Number:
        return replace(self, tolerance=0) if self.matches(v.penalized, v.risk) else self

    @override
    def grade_answer(self, answer: Any, v: Values) -> Verdict:
        return Number.grade_answer(self._narrow_tolerance(v), answer, v)

    @override
    def serialize_key_fields(self, v: Values) -> dict[str, Any]:
        return Number.serialize_key_fields(self._narrow_tolerance(v), v)


_DEFAULT_PENALTY_NAME = "Default penalty left on"
_DEFAULT_PENALTY_MESSAGE = (
    "That risk comes from `LogisticRegression()`, which has a ridge penalty by default. Use the "
    "cell's `glm`, which has none."
)

AUDIT_THEN_PREDICT = Exercise(
    id="audit-then-predict",
    lesson=15,
    section="Now your own table",
    kind="analysis",
    title="Audit, then predict",
    question="""
        Audit the cell's `shells` for the outcome `old` (exactly 19 rings), with the cell's `glm` as
        the model. Then a new shell arrives, with a `diameter` of {diameter} and a `shell_weight` of
        {weight}.
    """,
    default={"diameter": 0.5, "weight": 0.6},
    draw=lambda draw: {"diameter": draw.decimal(0.48, 0.56), "weight": draw.decimal(0.55, 0.85)},
    starter=EXACT_LOGISTIC_MODEL_CODE
    + """
        X, y = rl.datasets.abalone()
        shells = X[["diameter", "shell_weight"]].assign(old=y)
    """,
    work=_predict_new_shell,
    parts=[
        _RiskNumber(
            "risk",
            "the new shell's risk, from the model fitted on all rows",
            key=lambda v: v.risk,
            tolerance=0.0001,
            mistakes=[
                Mistake(
                    "Baseline instead of the model",
                    lambda v: v.prevalence,
                    "That is the prevalence, which ignores this shell's measures.",
                ),
                Mistake(
                    "The other outcome",
                    lambda v: 1 - v.risk,
                    "That is the chance that the shell is not old.",
                ),
                Mistake(
                    _DEFAULT_PENALTY_NAME,
                    lambda v: v.penalized,
                    _DEFAULT_PENALTY_MESSAGE,
                    if_distinct=True,
                ),
                Mistake(
                    _DEFAULT_PENALTY_NAME,
                    lambda v: v.penalized_raw,
                    _DEFAULT_PENALTY_MESSAGE,
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Pass `model=glm`. The folds only score the way of fitting, and the audit also keeps a "
        "model of all the rows.",
        "Put the two measures in a DataFrame of one row, and pass it to the audit's `predict`.",
    ],
    solution="""
        The out-of-fold risks come from five models, each of which missed a fifth of the rows. For a
        new shell there is nothing to hold out, so the model fitted on all rows is the one to use.
    """,
    code="""
        audit = rl.audit(shells, outcome="old", model=glm)
        new = pd.DataFrame([dict(diameter={diameter}, shell_weight={weight})])
        risk = audit.predict(new).iloc[0]
    """,
)

EXERCISES = [
    MISSING_OUTCOMES,
    KNOWN_IN_TIME,
    KNOWN_WHEN_POSTED,
    WRITE_A_LEAK_SCREEN,
    EDIT_AN_AUDIT_REPORT,
    EDIT_A_MODEL_REPORT,
    AUDIT_THE_ABALONE,
    AUDIT_THEN_PREDICT,
]
