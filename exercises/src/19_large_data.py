"""Exercises for lesson 19: hundreds of thousands of rows."""

from dataclasses import replace
from math import inf, log, log10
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

from ._logistic_model import EXACT_LOGISTIC_MODEL_CODE, create_logistic_model

_WRONG_DIRECTION_NAME = "Shifted the wrong way"

CORRECT_A_SAMPLED_FIT = Exercise(
    id="correct-a-sampled-fit",
    lesson=19,
    section="Keep every event, and sample the rest",
    title="A sample of both outcomes",
    question="""
        A bank has {frauds:,} fraudulent payments and {honest:,} honest ones. It draws
        {kept_frauds:,} of the frauds and {kept_honest:,} of the honest payments at random, and fits
        a logistic regression to them. The fitted intercept is {a}.
    """,
    default={
        "frauds": 8000,
        "honest": 3_000_000,
        "kept_frauds": 5000,
        "kept_honest": 18_000,
        "a": -2.1,
    },
    draw=lambda draw: {
        "frauds": draw.integer(7000, 12_000, step=500),
        "honest": draw.integer(2_000_000, 6_000_000, step=500_000),
        "kept_frauds": draw.integer(3000, 5000, step=500),
        "kept_honest": draw.integer(12_000, 24_000, step=1000),
        "a": draw.decimal(-3, -1.1, 1),
    },
    work=lambda v: {"r": (v.kept_frauds / v.frauds) / (v.kept_honest / v.honest)},
    parts=[
        Number(
            "factor",
            "the number by which the sampling multiplied the odds of fraud",
            key=lambda v: v.r,
            bounds=(0, inf),
            decimals=2,
            mistakes=[
                Mistake(
                    "Dropped events ignored",
                    lambda v: v.honest / v.kept_honest,
                    "That would hold if every fraud had been kept. Some were dropped too.",
                ),
                Mistake(
                    "Factor upside down",
                    lambda v: 1 / v.r,
                    "Fraud is more common in the sample than in the bank, so the odds went up.",
                ),
                Mistake(
                    "Weight instead of sampling factor",
                    lambda v: v.honest / v.frauds,
                    "That would hold if the sample had equal numbers of both. It does not.",
                ),
                Mistake(
                    "Ratio within the sample",
                    lambda v: v.kept_honest / v.kept_frauds,
                    "That uses the sample alone. Compare its odds with those of all the payments.",
                ),
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: (1 + v.honest / v.frauds) / (1 + v.kept_honest / v.kept_frauds),
                    "That compares the two prevalences. Compare the two odds.",
                ),
            ],
        ),
        Number(
            "intercept",
            "the corrected intercept",
            key=lambda v: v.a - log(v.r),
            follows=lambda v, factor: v.a - log(factor),
            decimals=2,
            mistakes=[
                Mistake(
                    _WRONG_DIRECTION_NAME,
                    lambda v: v.a + log(v.r),
                    "The sampling already raised the log odds. Take the shift off.",
                ),
                Mistake(
                    "Ratio instead of its logarithm",
                    lambda v: v.a - v.r,
                    "Dividing the odds by a factor takes its logarithm off the log odds.",
                ),
                Mistake(
                    "Log odds scaled instead of odds",
                    lambda v: v.a / v.r,
                    "The intercept is in log odds. Dividing the odds is a subtraction there.",
                ),
                Mistake(
                    "Base-10 logarithm",
                    lambda v: v.a - log10(v.r),
                    "Log odds use the natural logarithm, `np.log`.",
                ),
            ],
        ),
    ],
    hints=[
        "What share of the frauds was kept? And what share of the honest payments?",
        "The factor is the first share divided by the second. Take its log off the intercept.",
    ],
    solution="""
        The odds are frauds for each honest payment. The sampling multiplied the frauds by
        {kept_frauds:,} / {frauds:,}, and the honest payments by {kept_honest:,} / {honest:,}. The
        factor is the first divided by the second. Only the intercept needs correcting.
    """,
    code="""
        factor = ({kept_frauds} / {frauds}) / ({kept_honest} / {honest})
        intercept = {a} - np.log(factor)
    """,
)

# Its intercept has more values, so that one made-up pair of answers suits few students.
UNDO_A_SAMPLING = replace(
    CORRECT_A_SAMPLED_FIT,
    id="undo-a-sampling",
    replaces=CORRECT_A_SAMPLED_FIT.id,
    draw=lambda draw: {
        "frauds": draw.integer(6000, 14_000, step=100),
        "honest": draw.integer(1_000_000, 9_000_000, step=100_000),
        "kept_frauds": draw.integer(3000, 5000, step=500),
        "kept_honest": draw.integer(12_000, 24_000, step=1000),
        "a": draw.decimal(-3.5, -1.1),
    },
)

_DRIFT_AS_SAMPLING_NAME = "Drift blamed on the sampling"
_ALWAYS_EXACT_NAME = "Correction taken as always exact"

SAMPLING_OR_DRIFT = Exercise(
    id="sampling-or-drift",
    lesson=19,
    section="What is left after the correction",
    title="Sampling, or drift?",
    question="""
        A factory fits a logistic regression to all of last year's faulty parts and a random
        {s:.0%} of its good ones, and applies the prior correction. Observed over expected is then
        {then} on all of last year's parts, and {now} on all of this year's. Each year has thousands
        of faults, which do not come in clusters.
    """,
    default={"s": 0.04, "then": 1.01, "now": 0.68},
    draw=lambda draw: {
        "s": draw.decimal(0.02, 0.08),
        "then": draw.choice([0.98, 0.99, 1.01, 1.02]),
        "now": draw.decimal(0.55, 0.75),
    },
    parts=[
        Choice(
            "sound",
            "which statements are sound?",
            [
                Option(
                    "An unsampled fit would probably expect too many faults this year too.",
                    "On last year's parts the corrected fit has about the right mean, as a fit to "
                    "all of them would. What would that fit do this year?",
                ),
                Option(
                    "The correction cannot change the AUC.",
                    "Dividing all the odds by one number keeps the parts in the same order.",
                ),
                Option(
                    "On average, this year's risks are too high.",
                    "A ratio below 1 means that fewer faults were observed than were expected.",
                ),
                Option(
                    "Updating the intercept on recent parts is a sensible next step.",
                    "Drift in the mean risk is corrected with recent outcomes.",
                ),
                Option(
                    "No one factor would be right if the share kept had differed between machines.",
                    "One factor is right only when the chance of being kept depends on the outcome "
                    "alone.",
                ),
                Option(
                    "Last year's risks may still be too high for some kinds of part.",
                    "A right mean does not show that the model has the right form.",
                ),
                Option(
                    "Keeping far more of the good parts would bring this year's ratio to about 1.",
                    "More of last year's rows say nothing about what has changed since.",
                    _DRIFT_AS_SAMPLING_NAME,
                ),
                Option(
                    "The correction must have used the wrong factor.",
                    "A wrong factor would show on last year's parts too.",
                    _DRIFT_AS_SAMPLING_NAME,
                ),
                Option(
                    "On average, this year's risks are too low.",
                    "Fewer faults were observed than were expected, so the risks are too high.",
                    "Ratio read backwards",
                ),
                Option(
                    "Last year's ratio shows that the model has about the right form.",
                    "Risks too high for some parts and too low for others can average out.",
                    "Calibration in the mean taken as calibration",
                ),
                Option(
                    "The factor is known exactly, so last year's risks are now the true ones.",
                    "The factor is exact for the true odds. A fitted model only estimates those.",
                    _ALWAYS_EXACT_NAME,
                ),
                Option(
                    "The other coefficients should be divided by the same factor.",
                    "The sampling adds one number to all the log odds. That moves the intercept.",
                    "Coefficients corrected too",
                ),
            ],
            many=True,
            offer=5,
        )
    ],
    hints=[
        "Which of the two ratios tests the correction, and which tests the passing of time?",
        "The correction divides all the odds by one number. What can that change, and what not?",
    ],
    solution="""
        Last year's ratio of {then} shows that the correction undid the sampling, on average. So
        this year's {now} is drift. Neither ratio says whether the model's form is right.
    """,
)


def _create_alert_budget_cases(draw: Draw) -> list[Case]:
    tied_risks = draw.sample([0.6] * 2 + [0.3] * 7 + [0.1] * 5)
    distinct_risks = [risk / 100 for risk in draw.sample(range(1, 90), 12)]
    return [
        Case("the example", [1, 0, 1, 0, 0], [0.9, 0.2, 0.5, 0.5, 0.1], 2),
        Case("no ties", draw.outcomes(12, 5), distinct_risks, draw.integer(3, 5)),
        Case("a long tie", draw.outcomes(14, 6), tied_risks, draw.integer(4, 7)),
        Case("one risk for every row", [0, 0, 1, 0, 1], [0.2] * 5, 2),
        Case("fewer rows than alerts", [0, 1, 1], [0.3, 0.2, 0.1], 5),
    ]


def _create_added_alert_budget_cases(draw: Draw) -> list[Case]:
    return [
        Case("a single alert", [0, 1, 0, 0], [0.7, 0.7, 0.2, 0.7], 1),
        Case("as many alerts as rows", [1, 0, 1], [0.1, 0.5, 0.3], 3),
        Case("a day with no events", [0, 0, 0], [0.4, 0.1, 0.2], 2),
        Case("a tie that just fits the budget", [1, 1, 0, 1], [0.3, 0.8, 0.3, 0.1], 3),
        Case("a tie at a risk of 0", [0, 1, 0, 1], [0.0, 0.6, 0.0, 0.0], 3),
        Case("very small risks", [0, 1, 0, 1], [0.00011, 0.00014, 0.00012, 0.00013], 2),
        Case(
            "several ties",
            draw.outcomes(16, draw.integer(3, 10)),
            draw.decimals(16, 0.1, 0.5, 1),
            draw.integer(1, 15),
        ),
    ]


def _find_lowest_flagged_risk(p: Any, alerts: int) -> Any:
    return np.sort(p)[::-1][:alerts][-1]


def _count_events_caught(y: Any, p: Any, alerts: int) -> float:
    """Return what ``rl.at_budget`` counts as caught. That is too slow to run on every case."""
    cutoff = _find_lowest_flagged_risk(p, alerts)
    remaining_alerts = min(alerts, len(p)) - np.sum(p > cutoff)
    return float(y[p > cutoff].sum() + remaining_alerts * y[p == cutoff].mean())


def _count_events_with_one_shared_alert(y: Any, p: Any, alerts: int) -> float:
    cutoff = _find_lowest_flagged_risk(p, alerts)
    return y[p > cutoff].sum() + y[p == cutoff].mean()


_ROW_ORDER_MESSAGE = "The order of the rows decides your ties. Share the last alerts evenly."
_TIES_BY_SORTING_NAME = "Ties broken by sorting"


WRITE_EVENTS_CAUGHT = Exercise(
    id="write-events-caught",
    lesson=19,
    section="A daily budget of alerts",
    title="Write the budget yourself",
    question="""
        One day's rows have 0/1 outcomes `y` and risks `p`. The highest risks are flagged, up to a
        budget of `alerts`. Rows that are tied at the end of the list get equal shares of the alerts
        that are left. If there are fewer rows than alerts, all are flagged.
    """,
    parts=[
        Function(
            "events_caught",
            "the number of events caught, which need not be whole.",
            parameters="y, p, alerts",
            key=_count_events_caught,
            libraries=["numpy"],
            cases=_create_alert_budget_cases,
            added_cases=_create_added_alert_budget_cases,
            equivalent={"alerts = min(alerts, len(y))": "y and p have the same length."},
            mistakes=[
                Mistake(
                    _TIES_BY_SORTING_NAME,
                    lambda y, p, alerts: y[np.argsort(-p, kind="stable")[:alerts]].sum(),
                    _ROW_ORDER_MESSAGE,
                ),
                Mistake(
                    _TIES_BY_SORTING_NAME,
                    lambda y, p, alerts: y[np.argsort(p, kind="stable")[-alerts:]].sum(),
                    _ROW_ORDER_MESSAGE,
                ),
                Mistake(
                    _TIES_BY_SORTING_NAME,
                    lambda y, p, alerts: y[np.argsort(-p)[:alerts]].sum(),
                    _ROW_ORDER_MESSAGE,
                    if_distinct=True,
                ),
                Mistake(
                    _TIES_BY_SORTING_NAME,
                    lambda y, p, alerts: y[np.argsort(p)[-alerts:]].sum(),
                    _ROW_ORDER_MESSAGE,
                    if_distinct=True,
                ),
                Mistake(
                    "Over the budget",
                    lambda y, p, alerts: y[p >= _find_lowest_flagged_risk(p, alerts)].sum(),
                    "That gives every tied row a whole alert, which can exceed the budget.",
                ),
                Mistake(
                    "Tied rows left out",
                    lambda y, p, alerts: y[p > _find_lowest_flagged_risk(p, alerts)].sum(),
                    "The rows at the lowest flagged risk get the alerts that are left. Add them.",
                ),
                Mistake(
                    "Lowest risks flagged",
                    lambda y, p, alerts: _count_events_caught(y, 1 - p, alerts),
                    "NumPy sorts from low to high. The list takes the highest risks.",
                ),
                Mistake(
                    "Budget larger than the rows",
                    lambda y, p, alerts: _count_events_caught(y, p, alerts) + 0 * p[alerts - 1],
                    "Use no more alerts than there are rows: `min(alerts, len(p))`.",
                ),
                Mistake(
                    "Share instead of count",
                    lambda y, p, alerts: _count_events_caught(y, p, alerts) / min(alerts, len(p)),
                    "That is the precision. Return the number of events caught.",
                ),
                Mistake(
                    "Only one alert shared",
                    _count_events_with_one_shared_alert,
                    "More than one alert can be left for the tied rows. Count how many are left.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Sort the risks, and find the lowest one that still gets an alert.",
        "Rows above it get a whole alert. Each alert left over catches the mean of the tied `y`.",
    ],
    solution="""
        An alert that goes to one of the tied rows at random catches, on average, the share of
        events among them. So the result is the same in any order of the rows.
    """,
    code="""
        def events_caught(y, p, alerts):
            alerts = min(alerts, len(p))
            edge = np.sort(p)[-alerts]
            left = alerts - np.sum(p > edge)
            return y[p > edge].sum() + left * y[p == edge].mean()
    """,
)

_CLUSTERS_IGNORED_NAME = "Clusters ignored"
_SAMPLED_TEST_NAME = "Tested on a sample"

ALERTS_AND_CLUSTERS = Exercise(
    id="alerts-and-clusters",
    lesson=19,
    section="Events come in clusters",
    title="Power cuts come together",
    question="""
        Each morning, a power company inspects the {alerts} of its {lines:,} lines that have the
        highest risks of a fault. It tests the model on all the lines, on each day of one year.
        There were {faults:,} faults, and half of them came on {storms} stormy days.
    """,
    default={"alerts": 20, "lines": 5000, "faults": 3000, "storms": 8},
    draw=lambda draw: {
        "alerts": draw.integer(10, 30, step=5),
        "lines": draw.integer(4000, 9000, step=500),
        "faults": draw.integer(2400, 4000, step=200),
        "storms": draw.integer(6, 10),
    },
    parts=[
        Choice(
            "sound",
            "which statements are sound?",
            [
                Option(
                    "No model could reach a recall of 75% with this budget.",
                    "Compare the number of faults on a stormy day with that day's alerts.",
                ),
                Option(
                    "A bootstrap interval for recall should resample whole days.",
                    "Faults on one day share a cause, so they are not independent.",
                ),
                Option(
                    "Moving inspections from quiet days to stormy ones should catch more faults.",
                    "A fixed daily number spends as much on a quiet day as on a bad one.",
                ),
                Option(
                    "Doubling all the odds on stormy days would leave each day's list as it is.",
                    "A daily list depends only on the order of the risks within the day.",
                ),
                Option(
                    "The AUC can be high even while most alerts are false.",
                    "The AUC does not depend on how rare the faults are. Precision does.",
                ),
                Option(
                    "Even without drift, next year's observed over expected may be far off.",
                    "A few storms more or fewer would change the year's total a great deal.",
                ),
                Option(
                    "With so many faults, Wilson's interval for the fault rate is about right.",
                    "It assumes independent rows. Here a few days decide the total.",
                    _CLUSTERS_IGNORED_NAME,
                ),
                Option(
                    "A bootstrap interval should probably resample single rows.",
                    "That treats the faults of one storm as independent, so it is too narrow.",
                    _CLUSTERS_IGNORED_NAME,
                ),
                Option(
                    "The year's recall is the mean of the daily recalls.",
                    "That counts a quiet day as much as a storm. Add up the counts, then divide.",
                    "Rates averaged over days",
                ),
                Option(
                    "Precision would hardly change if the test kept only 5% of non-events.",
                    "That removes most of the false alarms, so precision looks far too good.",
                    _SAMPLED_TEST_NAME,
                ),
                Option(
                    "Correcting the intercept might raise the precision of the daily list.",
                    "A new intercept keeps the order of the lines, so the list stays the same.",
                    "Recalibration taken to change the order",
                ),
                Option(
                    "A model that ranked every day's lines perfectly would catch all the faults.",
                    "A stormy day has many more faults than alerts, however good the model is.",
                    "Budget ignored",
                ),
            ],
            many=True,
            offer=5,
        )
    ],
    hints=[
        "About how many faults does a stormy day have? How many of them can the list hold?",
        "What decides a day's list? And which rows are independent of each other?",
    ],
    solution="""
        A daily list depends only on the order within each day, and it holds only {alerts} lines,
        even in a storm. The year's totals depend heavily on {storms} days, so they are much less
        certain than {faults:,} faults would suggest.
    """,
)


def _compute_airport_alerts(v: Values) -> dict[str, Any]:
    flights = rl.datasets.flights()
    flights = flights[flights["origin"] == v.airport]
    first_half = flights[flights["date"] < "2013-07-01"]
    test = flights[flights["date"] >= "2013-07-01"]
    train = first_half[(first_half["late"] == 1) | (np.arange(len(first_half)) % v.every == 0)]
    columns = ["hour", "humidity", "wind"]
    glm = create_logistic_model(exact=True).fit(train[columns], train["late"])
    y = test["late"]
    p = glm.predict_proba(test[columns])[:, 1]
    daily_results = rl.at_budget(y, p, v.alerts, by=test["date"])
    sorted_by_risk = test.assign(p=p).sort_values("p", ascending=False, kind="stable")
    return {
        "y": y,
        "p": p,
        "days": daily_results,
        "ifw": 1 / first_half["late"].mean() - 1,
        "events": int(y.sum()),
        "expected": rl.prior_correct(p, v.every).sum(),
        "caught": daily_results["caught"].sum(),
        "by_row_order": sorted_by_risk.groupby("date").head(v.alerts)["late"].sum(),
    }


def _keep_if_distinct(value: float, key: float) -> float | None:
    """Return `value`, or None if it is too close to `key` to be reported as a mistake."""
    return None if abs(value - key) < 2e-4 else value


ALERTS_AT_ONE_AIRPORT = Exercise(
    id="alerts-at-one-airport",
    lesson=19,
    section="A daily budget of alerts",
    kind="analysis",
    title="A list for one airport",
    question="""
        The cell below fits a small model to the flights from {airport} in January to June. It keeps
        every late flight, and 1 in {every} of the others. `test` holds all of the airport's flights
        from July to December, and `p` their risks, not yet corrected. The airport can act on
        {alerts} alerts a day. Tied flights share the alerts that are left.
    """,
    default={"airport": "LGA", "every": 20, "alerts": 15},
    draw=lambda draw: {
        "airport": draw.choice(["EWR", "JFK", "LGA"]),
        "every": draw.choice([10, 15, 20, 25]),
        "alerts": draw.choice([8, 12, 15, 20, 25]),
    },
    starter=EXACT_LOGISTIC_MODEL_CODE
    + """
        flights = rl.datasets.flights()
        flights = flights[flights["origin"] == {q}.given.airport]
        past = flights[flights["date"] < "2013-07-01"]
        test = flights[flights["date"] >= "2013-07-01"]
        train = past[(past["late"] == 1) | (np.arange(len(past)) % {q}.given.every == 0)]
        columns = ["hour", "humidity", "wind"]
        p = glm.fit(train[columns], train["late"]).predict_proba(test[columns])[:, 1]
    """,
    work=_compute_airport_alerts,
    parts=[
        Number(
            "ratio",
            "observed over expected in `test`, after the prior correction",
            key=lambda v: v.events / v.expected,
            decimals=2,
            tolerance=3e-3,  # a learner may count the factor from the rows that were kept
            mistakes=[
                Mistake(
                    "Not corrected",
                    lambda v: v.events / v.p.sum(),
                    "Those risks are for the sample. Correct them before you add them up.",
                ),
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: v.events / (v.p / v.every).sum(),
                    "Divide the odds by {every}, not the risks.",
                ),
                Mistake(
                    "Weight instead of sampling factor",
                    lambda v: v.events / rl.prior_correct(v.p, v.ifw).sum(),
                    "That is the factor for inverse-frequency weights. Here it is 1 / s.",
                ),
                Mistake(
                    "Expected over observed",
                    lambda v: v.expected / v.events,
                    "That is expected over observed. Put the late flights on top.",
                ),
                Mistake(
                    _WRONG_DIRECTION_NAME,
                    lambda v: v.events / rl.prior_correct(v.p, 1 / v.every).sum(),
                    "That raises the odds again. Divide them by {every}.",
                ),
            ],
        ),
        Number(
            "recall",
            "the recall of the daily list, over the whole of `test`",
            key=lambda v: v.caught / v.events,
            mistakes=[
                Mistake(
                    "Rates averaged over days",
                    lambda v: v.days["recall"].mean(),
                    "That is the mean of the daily recalls. Add up the counts, and then divide.",
                ),
                Mistake(
                    "Precision instead of recall",
                    lambda v: v.caught / v.days["alerts"].sum(),
                    "That is the precision. Divide by the late flights, not by the alerts.",
                ),
                Mistake(
                    "One budget for all days",
                    lambda v: rl.at_budget(v.y, v.p, v.days["alerts"].sum())["recall"],
                    "That moves alerts between days. Give each day its own, with `by`.",
                ),
                Mistake(
                    "One day's budget for all days",
                    lambda v: rl.at_budget(v.y, v.p, v.alerts)["recall"] or None,
                    "That is {alerts} alerts in the whole half year. Give each day its own.",
                ),
                Mistake(
                    "Ties go to the first rows",
                    lambda v: _keep_if_distinct(v.by_row_order / v.events, v.caught / v.events),
                    _ROW_ORDER_MESSAGE,
                ),
            ],
        ),
    ],
    hints=[
        "The sampling multiplied the odds by {every}. The expected count is the sum of the risks.",
        '`rl.at_budget` with `by=test["date"]` gives each day\'s `caught` and `events`.',
    ],
    solution="""
        The corrected risks add up to {expected:.0f}, and {events} flights were late. The daily list
        catches {caught:.1f} of them. The list is the same with or without the correction, which
        does not change the order.
    """,
    code="""
        ratio = test["late"].sum() / rl.prior_correct(p, {every}).sum()
        days = rl.at_budget(test["late"], p, {alerts}, by=test["date"])
        recall = days["caught"].sum() / days["events"].sum()
    """,
)

ALLOW_FOR_LATE_LABELS = Exercise(
    id="allow-for-late-labels",
    lesson=19,
    section="Delayed labels",
    title="Frauds not yet reported (optional section)",
    question="""
        A model's risks add up to {older} frauds for April's payments, and {newer} for May's. So
        far, {known} frauds have been reported for the two months together. In past years,
        {most:.0%} of April's frauds had been reported by this date, and {few:.0%} of May's.
    """,
    default={"older": 180, "newer": 260, "known": 270, "most": 0.85, "few": 0.35},
    draw=lambda draw: {
        "older": draw.integer(140, 200, step=10),
        "newer": draw.integer(240, 320, step=10),
        "known": draw.integer(190, 300),
        "most": draw.decimal(0.75, 0.9),
        "few": draw.decimal(0.25, 0.45),
    },
    work=lambda v: {"expected": v.older * v.most + v.newer * v.few, "total": v.older + v.newer},
    parts=[
        Number(
            "expected",
            "the number of reports that the model expects by now",
            key=lambda v: v.expected,
            bounds=lambda v: (0, v.total),
            decimals=1,
            mistakes=[
                Mistake(
                    "Wait ignored",
                    lambda v: v.total,
                    "That is the number expected in the end. Only some are reported by now.",
                ),
                Mistake(
                    "One share for both months",
                    lambda v: v.total * (v.most + v.few) / 2,
                    "The two months expect different numbers of frauds. Give each its own share.",
                ),
                Mistake(
                    "Divided by the share",
                    lambda v: v.older / v.most + v.newer / v.few,
                    "Fewer reports are due by now than in the end. Multiply by each share.",
                ),
                Mistake(
                    "Labels still to come",
                    lambda v: v.total - v.expected,
                    "Those are the reports that are still to come.",
                ),
            ],
        ),
        Number(
            "ratio",
            "observed over expected, allowing for the wait",
            key=lambda v: v.known / v.expected,
            follows=lambda v, expected: v.known / expected,
            decimals=2,
            mistakes=[
                Mistake(
                    "Wait ignored",
                    lambda v: v.known / v.total,
                    "That compares the reports so far with the frauds expected in the end.",
                ),
                Mistake(
                    "Expected over observed",
                    lambda v: v.expected / v.known,
                    "That is expected over observed. Put the reported frauds on top.",
                ),
            ],
        ),
    ],
    hints=[
        "If the model is right, how many of April's frauds are reported by now? And of May's?",
        "Add those two numbers, and divide the {known} reports by the sum.",
    ],
    solution="""
        By now the model expects {older} × {most} + {newer} × {few} reports. Compare the {known}
        with that. Comparing them with all {total} would give a ratio that is far too low.
    """,
    code="""
        expected = {older} * {most} + {newer} * {few}
        ratio = {known} / expected
    """,
)

EXERCISES = [
    CORRECT_A_SAMPLED_FIT,
    UNDO_A_SAMPLING,
    SAMPLING_OR_DRIFT,
    WRITE_EVENTS_CAUGHT,
    ALERTS_AT_ONE_AIRPORT,
    ALERTS_AND_CLUSTERS,
    ALLOW_FOR_LATE_LABELS,
]
