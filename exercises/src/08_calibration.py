"""Exercises for lesson 8: calibration curves."""

from math import sqrt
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
from ._option_pools import extend_option_pool
from ._wine_data import DISTINCT_WINES_CODE, load_distinct_wines


def _compute_wald_interval(events: int, rows: int) -> tuple[float, float]:
    share = events / rows
    margin = 1.96 * sqrt(share * (1 - share) / rows)
    return share - margin, share + margin


def _compute_wilson_upper(share: float, rows: int) -> float:
    z_squared_over_n = 1.96**2 / rows
    return (
        share
        + z_squared_over_n / 2
        + sqrt(z_squared_over_n * share * (1 - share) + z_squared_over_n**2 / 4)
    ) / (1 + z_squared_over_n)


def _compute_group_interval(v: Values) -> dict[str, Any]:
    low, high = rl.proportion_interval(v.events, v.rows)
    return {"expected": v.rows * v.risk, "share": v.events / v.rows, "low": low, "high": high}


def _interpret_upper_bound(v: Values, upper: float) -> str:
    """Return the words of the option that follows from the learner's `upper` bound.

    The lower bound is Wald's if `upper` matches the Wald interval, and otherwise Wilson's.
    """
    wald_low, wald_high = _compute_wald_interval(v.events, v.rows)
    low = wald_low if abs(upper - wald_high) < min(0.0011, abs(upper - v.high)) else v.low
    if v.risk > upper:
        return "too high"
    return "too low" if v.risk < low else "may be right"


JUDGE_ONE_GROUP = Exercise(
    id="judge-one-group",
    lesson=8,
    section="An interval for each group",
    title="One point of a curve",
    question="""
        Before a year began, a forecaster picked out {rows} river gauges and gave them a mean flood
        risk of {risk}. Floods came at {events} of them. Take the gauges as independent.
    """,
    default={"rows": 140, "risk": 0.018, "events": 7},
    draw=lambda draw: {
        "rows": draw.integer(80, 300, step=10),
        "risk": draw.decimal(*draw.choice([(0.005, 0.02), (0.02, 0.12)]), 3),
        "events": draw.integer(2, 12),
    },
    work=_compute_group_interval,
    require=lambda v: min(abs(v.risk - bound) for bound in (v.low, v.high, v.share)) > 0.002,
    parts=[
        Number(
            "expected",
            "the number of floods that the forecaster expected",
            key=lambda v: v.expected,
            decimals=2,
            mistakes=[
                Mistake(
                    "Observed instead of expected",
                    lambda v: v.events,
                    "That is how many came. The expected number is the sum of the risks.",
                ),
                Mistake(
                    "Risk multiplied by the events",
                    lambda v: v.events * v.risk,
                    "All {rows} gauges carried a risk, not only those that flooded.",
                ),
                Mistake(
                    "Share instead of count",
                    lambda v: v.share,
                    "That is the share of gauges that flooded. Add up the forecast risks instead.",
                    if_distinct=True,
                ),
                Mistake(
                    "Expected count rounded",
                    lambda v: round(v.expected) or None,
                    "An expected number need not be whole. Give it to 2 decimals.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "upper",
            "the top of the 95% Wilson interval for the group's true risk",
            key=lambda v: v.high,
            bounds=(0, 1),
            decimals=3,
            tolerance=1e-5,  # 1.96 for 1.959964, or the lesson's grid
            mistakes=[
                Mistake(
                    "Simple interval instead of Wilson's",
                    lambda v: _compute_wald_interval(v.events, v.rows)[1],
                    "That is the share plus 1.96 standard errors, which is too low when events "
                    "are few.",
                ),
                Mistake(
                    "Wrong end of the interval",
                    lambda v: v.low,
                    "That is the bottom of the interval.",
                ),
                Mistake(
                    "Share instead of the interval",
                    lambda v: v.share,
                    "That is the observed share. Its interval goes higher.",
                    if_distinct=True,
                ),
                Mistake(
                    "Interval around the forecast",
                    lambda v: v.risk + 1.96 * sqrt(v.risk * (1 - v.risk) / v.rows),
                    "That is built around the forecast. Start from the floods that came.",
                    if_distinct=True,
                ),
                Mistake(
                    "Wilson's interval around the forecast",
                    lambda v: _compute_wilson_upper(v.risk, v.rows),
                    "That is built around the forecast. Start from the floods that came.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "verdict",
            "what does the whole interval say of this group's forecasts?",
            [
                Option(
                    "There is evidence that they were too low.",
                    "The whole interval lies above the forecast.",
                    when=lambda v: v.risk < v.low,
                ),
                Option(
                    "There is evidence that they were too low.",
                    "That needs the whole interval to lie above the forecast. Does it?",
                    "Interval misread",
                    when=lambda v: v.risk >= v.low,
                ),
                Option(
                    "There is evidence that they were too high.",
                    "The whole interval lies below the forecast.",
                    when=lambda v: v.risk > v.high,
                ),
                Option(
                    "There is evidence that they were too high.",
                    "That needs the whole interval to lie below the forecast. Does it?",
                    "Interval misread",
                    when=lambda v: v.risk <= v.high,
                ),
                Option(
                    "They may be right, or they may be far off.",
                    "The interval holds the forecast, and risks far from it too.",
                    when=lambda v: v.low <= v.risk <= v.high,
                ),
                Option(
                    "They may be right, or they may be far off.",
                    "The data say more than that. Does the interval hold the forecast?",
                    "Interval misread",
                    when=lambda v: not v.low <= v.risk <= v.high,
                ),
                Option(
                    "They can be taken as close to the truth.",
                    "That would take a narrow interval around the forecast. How wide is this one?",
                    "No evidence of a fault taken as calibration",
                ),
            ],
            follows=_interpret_upper_bound,
        ),
    ],
    hints=[
        "The expected number of events is the sum of the risks: the rows times their mean risk.",
        "`rl.proportion_interval(events, rows)` gives both ends. Where does {risk} fall?",
    ],
    solution="""
        The forecaster expected {rows} × {risk} floods. The observed share is {share:.4f}, with a
        Wilson interval from {low:.4f} to {high:.4f}. Compare the forecast of {risk} with the
        interval, not with the share.
    """,
    code="""
        expected = {rows} * {risk}
        upper = rl.proportion_interval({events}, {rows})[1]
    """,
)


def _compute_scatter_probabilities(v: Values) -> dict[str, Any]:
    p_no_events = (1 - v.risk) ** v.rows
    return {"p_no_events": p_no_events, "p_any_miss": 1 - 0.95**v.groups}


PERFECT_MODEL_SCATTER = Exercise(
    id="perfect-model-scatter",
    lesson=8,
    section="What a perfect model looks like",
    title="What chance does to a perfect model",
    question="""
        A model of turbine faults is perfectly calibrated, and the faults are independent. Its curve
        has {groups} groups of {rows} turbines. Every turbine in the lowest group has a risk of
        {risk}.
    """,
    default={"groups": 12, "rows": 150, "risk": 0.004},
    draw=lambda draw: {
        "groups": draw.integer(5, 18),
        "rows": draw.integer(80, 240, step=10),
        "risk": draw.decimal(0.002, 0.012, 3),
    },
    work=_compute_scatter_probabilities,
    parts=[
        Number(
            "at_zero",
            "the chance that the lowest group has no fault, so that its point lies at 0",
            key=lambda v: v.p_no_events,
            mistakes=[
                Mistake(
                    "One minus the expected count",
                    lambda v: 1 - v.rows * v.risk,
                    "An expected count is not a probability. Multiply the chances of no fault.",
                ),
                Mistake(
                    "Complement instead of the chance",
                    lambda v: 1 - v.p_no_events,
                    "That is the chance of at least one fault.",
                ),
                Mistake(
                    "One row instead of all",
                    lambda v: 1 - v.risk,
                    "That is the chance for one turbine. All {rows} must have no fault.",
                    if_distinct=True,
                ),
                Mistake(
                    "Approximation instead of the exact chance",
                    lambda v: np.exp(-v.rows * v.risk),
                    "That is Poisson's approximation. Multiply the turbines' own chances.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "any_miss",
            "the chance that at least one interval misses the diagonal, if each does so 5% of "
            "the time",
            key=lambda v: v.p_any_miss,
            mistakes=[
                Mistake(
                    "Chances added",
                    lambda v: 0.05 * v.groups,
                    "That is the expected number of misses. Start from the chance of no miss.",
                ),
                Mistake(
                    "Complement instead of the chance",
                    lambda v: 1 - v.p_any_miss,
                    "That is the chance that all {groups} intervals cross the diagonal.",
                ),
                Mistake(
                    "One group instead of any",
                    lambda v: 0.05,
                    "That is the chance for one given group, and there are {groups}.",
                ),
            ],
        ),
    ],
    hints=[
        "The chance that several independent things all happen is the product of their chances.",
        '"At least one misses" is the opposite of "none of the {groups} misses".',
    ],
    solution="""
        All {rows} turbines have no fault with chance (1 − {risk}) to the power {rows}. All {groups}
        intervals cross the diagonal with chance 0.95 to the power {groups}; take that from 1.
        Neither a point at 0 nor one interval that misses is much evidence against a model.
    """,
    code="""
        at_zero = (1 - {risk}) ** {rows}
        any_miss = 1 - 0.95 ** {groups}
    """,
)


def _compute_group_means(values: Any, order: Any, groups: int) -> Any:
    """Return the mean of `values` in each of `groups` equal-sized groups, taken in `order`."""
    return values[order].reshape(groups, -1).mean(axis=1)


def _compute_equal_width_shares(y: Any, p: Any, groups: int) -> Any:
    bins = np.floor(p * groups)
    return [y[bins == b].mean() for b in range(groups)]


def _create_calibration_group_cases(draw: Draw) -> list[Case]:
    def draw_rows(n: int, events: int, max_per_mille: int) -> tuple[list[int], list[float]]:
        return draw.outcomes(n, events), [k / 1000 for k in draw.sample(range(1, max_per_mille), n)]

    return [
        Case("the example", [0, 1, 0, 0, 1, 0], [0.02, 0.3, 0.05, 0.2, 0.6, 0.01], 2),
        Case("a dozen rows", *draw_rows(12, 4, 900), 3),
        Case("risks that are all low", *draw_rows(60, 7, 90), 5),
        Case("a single group", *draw_rows(8, 2, 400), 1),
        Case("rows with no events", *draw_rows(8, 0, 400), 4),
    ]


def _create_added_calibration_group_cases(draw: Draw) -> list[Case]:
    groups, group_size = draw.integer(2, 12), draw.integer(2, 7)
    row_count = groups * group_size
    y = draw.outcomes(row_count, draw.integer(1, row_count // 2))
    p = [k / 1000 for k in draw.sample(range(1, 1000), row_count)]
    return [
        Case("one row in each group", [1, 0, 0], [0.2, 0.5, 0.1], 3),
        Case("risks of exactly 0 and 1", [1, 0, 0, 1], [1, 0.6, 0.3, 0], 2),
        Case("risks that barely differ", [1, 1, 0, 0], [0.02004, 0.02003, 0.02002, 0.02001], 2),
        Case("twelve groups", [0, 0, 1] * 8, [k / 100 for k in range(24, 0, -1)], 12),
        Case(f"{groups} groups of {group_size} rows", y, p, groups),
    ]


WRITE_CALIBRATION_GROUPS = Exercise(
    id="write-calibration-groups",
    lesson=8,
    section="What calibration means",
    title="Build the groups yourself",
    question="""
        You may rely on two things: no two risks are equal, and the number of rows
        is a multiple of `groups`.
    """,
    parts=[
        Function(
            "observed_shares",
            "the share of events in each of `groups` groups of equal size, from the lowest risks "
            "`p` to the highest, as a list or array.",
            parameters="y, p, groups",
            key=lambda y, p, groups: _compute_group_means(y, np.argsort(p), groups),
            libraries=["numpy"],
            cases=_create_calibration_group_cases,
            added_cases=_create_added_calibration_group_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "Rows not sorted by risk",
                    lambda y, p, groups: _compute_group_means(y, np.arange(len(y)), groups),
                    "Put the outcomes in the order of their risks before you cut them up.",
                ),
                Mistake(
                    "Sorted from the top",
                    lambda y, p, groups: _compute_group_means(y, np.argsort(-p), groups),
                    "The group with the lowest risks comes first.",
                ),
                Mistake(
                    "Outcomes sorted apart from their risks",
                    lambda y, p, groups: _compute_group_means(y, np.argsort(y), groups),
                    "Sorting `y` by itself separates each outcome from its risk. Order it by `p`.",
                ),
                Mistake(
                    "Bins of equal width",
                    _compute_equal_width_shares,
                    "You cut the scale into equal parts. Cut the rows instead.",
                ),
                Mistake(
                    "Predicted instead of observed",
                    lambda y, p, groups: _compute_group_means(p, np.argsort(p), groups),
                    "Those are the groups' mean risks. Average the outcomes.",
                ),
                Mistake(
                    "Rows assigned to the groups in turn",
                    lambda y, p, groups: y[np.argsort(p)].reshape(-1, groups).mean(axis=0),
                    "Each of your groups mixes low and high risks. A group must hold neighbouring "
                    "rows. Check the order of the sizes in `reshape`.",
                    if_distinct=True,
                ),
                Mistake(
                    "Count instead of share",
                    lambda y, p, groups: y[np.argsort(p)].reshape(groups, -1).sum(axis=1),
                    "Those are the numbers of events. Divide each by the size of its group.",
                    if_distinct=True,
                ),
                Mistake(
                    "Ranks used as indices",
                    lambda y, p, groups: _compute_group_means(y, p.argsort().argsort(), groups),
                    "You indexed `y` with each row's rank. That does not sort the rows by risk.",
                    if_distinct=True,
                ),
                Mistake(
                    "Shares sorted",
                    lambda y, p, groups: np.sort(_compute_group_means(y, np.argsort(p), groups)),
                    "Keep the groups in the order of their risks. Their shares need not rise.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "`np.argsort(p)` gives the positions of the rows, from the lowest risk to the highest.",
        "Index `y` with those positions, then cut it up with `np.split` and average each piece.",
    ],
    solution="""
        Cutting the sorted rows gives each group the same size, however the risks crowd near 0. With
        tied risks you would also have to keep the ties together, as `rl.calibration_table` does.
    """,
    code="""
        def observed_shares(y, p, groups):
            return [piece.mean() for piece in np.split(y[np.argsort(p)], groups)]
    """,
)


def _count_band_events(y: Any, p: Any, in_band: Any) -> tuple[float, float]:
    """Return the expected and the observed event count of the rows where `in_band` is True."""
    return p[in_band].sum(), y[in_band].sum()


def _count_band_events_via_mean(y: Any, p: Any, in_band: Any) -> tuple[float, float]:
    """Return the same counts as `_count_band_events`, but expect NaN events in an empty band."""
    return in_band.sum() * p[in_band].mean(), y[in_band].sum()


def _compute_band_mean_and_events(y: Any, p: Any, in_band: Any) -> tuple[float, float]:
    return p[in_band].mean(), y[in_band].sum()


def _create_band_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [0, 1, 0, 1, 0], [0.02, 0.12, 0.15, 0.4, 0.18], 0.1, 0.2),
        Case("a rare outcome", draw.outcomes(80, 8), draw.decimals(80, 0.001, 0.2, 3), 0.05, 0.15),
        Case("a risk at the bottom of the band", [1, 0, 0], [0.1, 0.15, 0.3], 0.1, 0.2),
        Case("a risk at the top of the band", [0, 1, 1], [0.12, 0.15, 0.2], 0.1, 0.2),
        Case("a band with no rows", [0, 1, 0], draw.decimals(3, 0.01, 0.2), 0.5, 0.9),
    ]


def _create_added_band_cases(draw: Draw) -> list[Case]:
    row_count = draw.integer(5, 15)
    y = draw.outcomes(row_count, draw.integer(1, row_count // 2))
    p = draw.decimals(row_count, 0, 1, 5)
    return [
        Case("a band with no events", [0, 0, 1], [0.12, 0.15, 0.3], 0.1, 0.2),
        Case("rows with equal risks", [1, 0, 1], [0.15, 0.15, 0.15], 0.1, 0.2),
        Case("risks just below each end of the band", [1, 0], [0.09999, 0.19999], 0.1, 0.2),
        Case("a band that starts at 0", [1, 0, 0], [0, 0.04, 0.3], 0, 0.1),
        Case("a band that ends at 1", [1, 1, 0], [1, 0.8, 0.3], 0.5, 1),
        Case("a wide band", y, p, draw.decimal(0, 0.4), draw.decimal(0.6, 1)),
    ]


WRITE_BAND_CHECK = Exercise(
    id="write-band-check",
    lesson=8,
    section="The curve",
    title="Check the risks that you will act on",
    question="""
        A curve's groups may not line up with the risks that matter to you. Write a check for any
        band of risks. A row is in the band if its risk is at least `low` and below `high`.
    """,
    parts=[
        Function(
            "band_counts",
            "two numbers for the rows in the band: the events that the model expected, and the "
            "events seen.",
            parameters="y, p, low, high",
            key=lambda y, p, low, high: _count_band_events(y, p, (p >= low) & (p < high)),
            cases=_create_band_cases,
            added_cases=_create_added_band_cases,
            mistakes=[
                Mistake(
                    "Bottom of the band left out",
                    lambda y, p, low, high: _count_band_events(y, p, (p > low) & (p < high)),
                    "A risk equal to `low` is in the band.",
                ),
                Mistake(
                    "Top of the band included",
                    lambda y, p, low, high: _count_band_events(y, p, (p >= low) & (p <= high)),
                    "A risk equal to `high` belongs to the next band up.",
                ),
                Mistake(
                    "Mean instead of total",
                    lambda y, p, low, high: [
                        values[(p >= low) & (p < high)].mean() for values in (p, y)
                    ],
                    "Those are shares. Give numbers of events: they show how few there are.",
                ),
                Mistake(
                    "Mean of an empty band",
                    lambda y, p, low, high: _count_band_events_via_mean(
                        y, p, (p >= low) & (p < high)
                    ),
                    "A band with no rows has no mean risk, but it has a sum. Add the risks up.",
                ),
                Mistake(
                    "Middle of the band for its risks",
                    lambda y, p, low, high: _count_band_events(
                        y, np.full(len(p), (low + high) / 2), (p >= low) & (p < high)
                    ),
                    "Rare-event risks crowd towards the bottom of a band. Use the rows' own risks.",
                ),
                Mistake(
                    "Mean risk instead of expected events",
                    lambda y, p, low, high: _compute_band_mean_and_events(
                        y, p, (p >= low) & (p < high)
                    ),
                    "Your first number is the mean risk. Add the risks up instead.",
                ),
                Mistake(
                    "Order reversed",
                    lambda y, p, low, high: _count_band_events(y, p, (p >= low) & (p < high))[::-1],
                    "Return the events expected first, and the events seen second.",
                ),
                Mistake(
                    "Risks added over the events only",
                    lambda y, p, low, high: _count_band_events(y, p * y, (p >= low) & (p < high)),
                    "Every row in the band adds to the expected number, not only the events.",
                    if_distinct=True,
                ),
                Mistake(
                    "Rows counted instead of events",
                    lambda y, p, low, high: _count_band_events(
                        np.ones_like(y), p, (p >= low) & (p < high)
                    ),
                    "Your second number counts all the rows in the band. Count only its events.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Build a True/False array for the band, joining two comparisons with `&`.",
        "A row with a risk of 0.1 adds a tenth of an event to the expected number.",
    ],
    solution="""
        The expected number is the sum of the risks. An empty band gives 0 and 0, where shares
        would be undefined.
    """,
    code="""
        def band_counts(y, p, low, high):
            inside = (p >= low) & (p < high)
            return p[inside].sum(), y[inside].sum()
    """,
)


def _create_curve_options(direction: str, side: str, comparison: str) -> list[Option]:
    """Return one statement as two options: correct if `side` is in `v.picture`, else wrong."""
    text = f"There is good evidence that the higher risks are too {direction}."
    feedback = (
        f"Intervals wholly {side} the diagonal mean {comparison} frauds than the model expected."
    )
    return [
        Option(text, feedback, when=lambda v: side in v.picture),
        Option(
            text, f"{feedback} Is that so here?", "Curve misread", lambda v: side not in v.picture
        ),
    ]


READ_A_CURVE = Exercise(
    id="read-a-curve",
    lesson=8,
    section="The curve",
    title="What a curve can show",
    question="""
        A bank checks a fraud model on {rows} held-out payments, of which {events} are frauds. It
        draws a calibration curve from five groups of equal size. {picture}
    """,
    default={"rows": 3000, "events": 24, "picture": "Every interval crosses the diagonal."},
    draw=lambda draw: {
        "rows": draw.integer(2000, 5000, step=500),
        "events": draw.integer(18, 32),
        "picture": draw.choice(
            [
                "Every interval crosses the diagonal.",
                "The top three intervals lie wholly below the diagonal.",
                "The top three intervals lie wholly above the diagonal.",
            ]
        ),
    },
    parts=[
        Choice(
            "sound",
            "which statements are sound?",
            [
                *_create_curve_options("high", "below", "fewer"),
                *_create_curve_options("low", "above", "more"),
                Option(
                    "This check could easily miss a twofold error in the lowest group's risks.",
                    "The lowest group holds a few frauds at most, so its interval is very wide.",
                ),
                Option(
                    "Where an interval crosses the diagonal, the risks are probably about right.",
                    "Such an interval also holds many risks that are far from the model's.",
                    "No evidence of a fault taken as calibration",
                ),
                Option(
                    "With twenty groups, every point would be more precise.",
                    "The same {events} frauds would be split further, so points would vary more.",
                    "More groups taken as more evidence",
                ),
                Option(
                    "Giving every payment the prevalence puts a model on the diagonal.",
                    "The baseline is calibrated, though it separates nothing.",
                ),
                Option(
                    "Dropping most honest payments first could make the check a fairer one.",
                    "That raises every observed share, so even true risks would look too low.",
                    "Calibration checked on rebalanced rows",
                ),
            ],
            many=True,
        )
    ],
    hints=[
        "A point's height is what happened. Its place along the bottom is what was predicted.",
        "Share {events} frauds among five groups. How much can any one group show?",
    ],
    solution="""
        Several intervals on one side of the diagonal show a fault. With {events} events, those that
        cross it are too wide to show that the model is right. A curve needs rows at their real
        prevalence, and it says most where the risks are dense.
    """,
)


JUDGE_A_CURVE = extend_option_pool(
    READ_A_CURVE,
    "judge-a-curve",
    Option(
        "A histogram of the risks would show where the curve has data.",
        "A curve says little in a range of risks that holds few payments.",
    ),
    Option(
        "One fraud can move the end of a smooth curve a long way.",
        "At the ends of a smooth curve, a single row has great influence.",
    ),
    Option(
        "If a group expects almost no fraud, a single one can make its interval miss.",
        "Where a tenth of an event is expected, one event is enough for a miss.",
    ),
    Option(
        "A smooth curve uses all the rows, so it needs no interval.",
        "It rests on the same {events} frauds. Its band is wide too.",
        "Smooth curve taken as precise",
    ),
    Option(
        "If the mean risk is right, the curve must follow the diagonal.",
        "Risks that are too low and too high can cancel in the mean.",
        "Calibration in the mean taken as enough",
    ),
)


def _compute_wine_calibration(v: Values) -> dict[str, Any]:
    X, y = load_distinct_wines()
    p = rl.out_of_fold(create_logistic_model(), X, y, rl.assign_folds(y, 5, seed=v.seed))["prob"]
    table = rl.calibration_table(y, p, bins=v.groups)
    top_group = table.iloc[-1]
    in_first_bin = p < 0.1
    top_decile = rl.calibration_table(y, p).iloc[-1]
    return {
        "table": table,
        "n": len(y),
        "bin_rows": int(in_first_bin.sum()),
        "bin_events": int(y[in_first_bin].sum()),
        "bin_rows_by_range": np.histogram(p, bins=10)[0][0],
        "edge_distance": (p - 0.1).abs().min(),
        "top_rows": int(top_group["count"]),
        "top_events": int(top_group["events"]),
        "top_risk": top_group["mean_prob"],
        "top_low": top_group["low"],
        "top_high": top_group["high"],
        "top_decile_ratio": top_decile["observed"] / top_decile["mean_prob"],
    }


WINE_CALIBRATION = Exercise(
    id="wine-calibration",
    lesson=8,
    section="Optional: bins of equal width",
    kind="analysis",
    title="A curve for wines rated 4",
    question="""
        The event is a red wine that tasters rated exactly 4 out of 10. The cell gives each wine an
        out-of-fold risk, `risk`. Compare two ways to group the wines: ten bins of equal width from
        0 to 1, and `rl.calibration_table` with {groups} groups of about equal size.
    """,
    default={"seed": 1, "groups": 5},
    draw=lambda draw: {"seed": draw.integer(2, 999), "groups": draw.integer(4, 8)},
    starter=LOGISTIC_MODEL_CODE
    + DISTINCT_WINES_CODE
    + """\
        folds = rl.assign_folds(y, 5, seed={q}.given.seed)
        risk = rl.out_of_fold(glm, X, y, folds)["prob"]
    """,
    work=_compute_wine_calibration,
    require=lambda v: v.edge_distance > 1e-5,
    parts=[
        Count(
            "crowded",
            "how many wines fall in the first bin of equal width",
            key=lambda v: v.bin_rows,
            mistakes=[
                Mistake(
                    "Groups of equal size",
                    lambda v: round(v.n / 10),
                    "That is a tenth of the wines. This bin is a tenth of the scale from 0 to 1.",
                ),
                Mistake(
                    "Bins over the risks' own range",
                    lambda v: None if v.bin_rows_by_range == v.bin_rows else v.bin_rows_by_range,
                    "Your bins stop at the highest risk. These run from 0 to 1.",
                ),
                Mistake(
                    "Events instead of rows",
                    lambda v: v.bin_events,
                    "That counts the bin's events only. Count all its wines.",
                ),
                Mistake(
                    "First group instead of first bin",
                    lambda v: v.table["count"].iloc[0],
                    "That is the first group of equal size. Count all the risks below 0.1.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "ratio",
            "in the top group of equal size, the events seen divided by the events expected",
            key=lambda v: v.top_events / (v.top_rows * v.top_risk),
            decimals=2,
            tolerance=0.001,
            mistakes=[
                Mistake(
                    "Ratio upside down",
                    lambda v: v.top_rows * v.top_risk / v.top_events,
                    "That is expected over seen.",
                ),
                Mistake(
                    "Share instead of ratio",
                    lambda v: v.top_events / v.top_rows,
                    "That divides by the group's rows. Divide by the sum of their risks.",
                ),
                Mistake(
                    "Count divided by the mean risk",
                    lambda v: v.top_events / v.top_risk,
                    "The events expected are the mean risk times the number of wines in the group.",
                    if_distinct=True,
                ),
                Mistake(
                    "Groups left at their default",
                    lambda v: v.top_decile_ratio,
                    "That is the top one of 10 groups, the default. Pass `bins={groups}`.",
                    if_distinct=True,
                ),
            ],
        ),
        Count(
            "strays",
            "how many of the {groups} groups have a 95% interval that misses the diagonal",
            key=lambda v: (~v.table["mean_prob"].between(v.table["low"], v.table["high"])).sum(),
            mistakes=[
                Mistake(
                    "Points counted instead of intervals",
                    lambda v: v.groups,
                    "That is every group. Count only intervals that lie wholly on one side.",
                ),
                Mistake(
                    "Interval checked against its own share",
                    lambda v: (
                        None
                        if v.table["mean_prob"].between(v.table["low"], v.table["high"]).all()
                        else 0
                    ),
                    "An interval always holds `observed`. Check whether it holds `mean_prob`.",
                ),
                Mistake(
                    "Comparison reversed",
                    lambda v: v.table["mean_prob"].between(v.table["low"], v.table["high"]).sum(),
                    "That many intervals cross the diagonal. Count the others.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Ten bins share the scale from 0 to 1. Count the risks below the end of the first.",
        "In the table's last row, the events expected are `count` times `mean_prob`.",
        "An interval misses the diagonal when `mean_prob` is below `low` or above `high`.",
    ],
    solution="""
        One bin of equal width holds {bin_rows} of the {n} wines. The top group of equal size has
        {top_events} events among {top_rows} wines, whose mean risk is {top_risk:.4f}. Its interval
        runs from {top_low:.4f} to {top_high:.4f}: read the ratio with that width in mind.
    """,
    code="""
        crowded = (risk < 0.1).sum()
        table = rl.calibration_table(y, risk, bins={groups})
        top = table.iloc[-1]
        ratio = top["events"] / (top["count"] * top["mean_prob"])
        strays = ((table["mean_prob"] < table["low"]) | (table["mean_prob"] > table["high"])).sum()
    """,
)

EXERCISES = [
    JUDGE_ONE_GROUP,
    PERFECT_MODEL_SCATTER,
    WRITE_CALIBRATION_GROUPS,
    WRITE_BAND_CHECK,
    READ_A_CURVE,
    JUDGE_A_CURVE,
    WINE_CALIBRATION,
]
