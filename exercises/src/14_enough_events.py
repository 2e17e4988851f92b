"""Exercises for lesson 14: how many events are enough?"""

from dataclasses import replace
from math import ceil, inf, log
from typing import Any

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

from ._legacy_keys import LegacyKeyNumber
from ._logistic_model import EXACT_LOGISTIC_MODEL_CODE, LOGISTIC_MODEL_CODE, create_logistic_model
from ._wine_data import DISTINCT_WINES_CODE, load_distinct_wines


def _compute_events_for_margin(v: Values, z: float = 1.96) -> float:
    return v.sensitivity * (1 - v.sensitivity) * (z / v.margin) ** 2


EVENTS_FOR_A_MARGIN = Exercise(
    id="events-for-a-margin",
    lesson=14,
    section="The events set the width",
    title="Plan a test set",
    question="""
        A model for cracked rails is thought to have a sensitivity of {sensitivity}, and 1 rail in
        {one_in} is cracked. You want a test that measures the sensitivity to within ±{margin}. Use
        the simple interval: a share s of m cases has a margin of 1.96 × √(s(1 − s)/m).
    """,
    default={"sensitivity": 0.7, "one_in": 80, "margin": 0.08},
    draw=lambda draw: {
        "sensitivity": draw.decimal(0.55, 0.85),
        "one_in": draw.integer(30, 200, 10),
        "margin": draw.decimal(0.04, 0.09),
    },
    work=lambda v: {"exact": _compute_events_for_margin(v)},
    require=lambda v: 0.05 < v.exact % 1 < 0.95,
    parts=[
        Count(
            "cracked",
            "the fewest cracked rails that give this margin",
            key=lambda v: ceil(v.exact),
            bounds=(0, inf),
            mistakes=[
                Mistake(
                    "Rounded down",
                    lambda v: int(v.exact),
                    "That many leave the margin a little too wide. Round a sample size up.",
                ),
                Mistake(
                    "One standard error",
                    lambda v: ceil(_compute_events_for_margin(v, z=1)),
                    "That makes the standard error {margin}. The margin is 1.96 of them.",
                ),
                Mistake(
                    "Margin taken as the whole width",
                    lambda v: ceil(_compute_events_for_margin(v) * 4),
                    "The interval may go {margin} to each side, so do not halve it.",
                ),
                Mistake(
                    "Square forgotten",
                    lambda v: ceil(v.exact**0.5),
                    "That is about √m. Square it, and then round up.",
                ),
            ],
        ),
        Count(
            "rails",
            "the rails to inspect, to find that whole number of cracked ones on average",
            key=lambda v: ceil(v.exact) * v.one_in,
            follows=lambda v, cracked: cracked * v.one_in,
            mistakes=[
                Mistake(
                    "Rows taken for events",
                    lambda v: ceil(v.exact),
                    "Only cracked rails tell you about the sensitivity, and most rails are sound.",
                ),
                Mistake(
                    "Unrounded count carried on",
                    lambda v: ceil(v.exact * v.one_in),
                    "Start from your whole number of cracked rails, not the fraction behind it.",
                ),
                Mistake(
                    "Only the non-events",
                    lambda v: ceil(v.exact) * (v.one_in - 1),
                    "Those are the sound rails. Add the cracked ones.",
                ),
            ],
        ),
    ],
    hints=[
        "Sensitivity is a share of the events, so m counts cracked rails.",
        "Set the margin to {margin}, square both sides, and solve for m.",
    ],
    solution="""
        The margin is {margin} at m = {exact:.2f}, which we round up. Each cracked rail takes
        {one_in} inspections to find, on average.
    """,
    code="""
        cracked = np.ceil({sensitivity} * (1 - {sensitivity}) * (1.96 / {margin}) ** 2)
        rails = cracked * {one_in}
    """,
)


def _compute_required_rows(v: Values, parameters: int) -> int:
    from rarelearn._inputs import suppress_rare_event_warnings  # which imports pandas

    with suppress_rare_event_warnings():  # the solution text explains this warning
        sizes = rl.sample_size(r2=v.r2, parameters=parameters, prevalence=v.percent / 100)
    return sizes["required"]


def _compute_study_size(v: Values) -> dict[str, Any]:
    parameter_count = v.numeric + v.regions - 1 + v.jobs - 1
    rows_per_parameter = 1 / (-0.1 * log(1 - v.r2 / 0.9))
    return {
        "parameters": parameter_count,
        "required": _compute_required_rows(v, parameter_count),
        "rows_per_param": rows_per_parameter,
    }


ROWS_FOR_A_NEW_MODEL = Exercise(
    id="rows-for-a-new-model",
    lesson=14,
    section="Planning a new model",
    title="Plan a new model",
    computer=True,
    question="""
        A lender plans a logistic regression for defaults, which affect {percent}% of loans. The
        candidates are {numeric} numeric predictors with one coefficient each, a region with
        {regions} levels, and a type of job with {jobs} levels. A lasso will probably keep about
        {kept} coefficients. An earlier model had a Cox–Snell R² of {r2}.
    """,
    default={"percent": 4, "numeric": 9, "regions": 6, "jobs": 4, "kept": 5, "r2": 0.028},
    draw=lambda draw: {
        "percent": draw.integer(3, 7),
        "numeric": draw.integer(7, 14),
        "regions": draw.integer(4, 9),
        "jobs": draw.integer(3, 6),
        "kept": draw.integer(4, 6),
        "r2": draw.decimal(0.025, 0.06, 3),
    },
    work=_compute_study_size,
    require=lambda v: 0.05 < 2000 / v.rows_per_param % 1 < 0.95,
    parts=[
        Count(
            "loans",
            "the loans that Riley's criteria require",
            key=lambda v: v.required,
            mistakes=[
                Mistake(
                    "Columns counted instead of coefficients",
                    lambda v: _compute_required_rows(v, v.numeric + 2),
                    "A category needs several coefficients. Count those, not the columns.",
                ),
                Mistake(
                    "A coefficient for every level",
                    lambda v: _compute_required_rows(v, v.parameters + 2),
                    "One level of each category is the reference, and needs no coefficient.",
                ),
                Mistake(
                    "Counted after selection",
                    lambda v: _compute_required_rows(v, v.kept),
                    "Choosing among the candidates uses the data too. Count them all.",
                ),
                Mistake(
                    "Intercept counted",
                    lambda v: _compute_required_rows(v, v.parameters + 1),
                    "That is for one parameter too many. The intercept is not counted.",
                ),
                Mistake(
                    "Rule of ten",
                    lambda v: ceil(1000 * v.parameters / v.percent),
                    "That gives ten events per variable, which ignores the model's strength.",
                ),
            ],
        ),
        Count(
            "affordable",
            "the most parameters that the criteria allow, if only 2,000 loans are available",
            key=lambda v: int(2000 / v.rows_per_param),
            mistakes=[
                Mistake(
                    "Rounded up",
                    lambda v: ceil(2000 / v.rows_per_param),
                    "That many would need a little more than 2,000 loans.",
                ),
                Mistake(
                    "Rule of ten",
                    lambda v: 2 * v.percent,
                    "That allows ten events per variable. Use Riley's criteria.",
                ),
            ],
        ),
    ],
    hints=[
        "Count every candidate coefficient. A category needs one fewer than it has levels.",
        "`rl.sample_size` takes `r2`, `parameters` and `prevalence`. For the second part, the "
        "loans needed are in proportion to the parameters. How many does each one take?",
    ],
    solution="""
        There are {parameters} candidate coefficients. Shrinkage is the strictest criterion here,
        and asks for {rows_per_param:.1f} loans for each. Divide 2,000 by that, and round down. If
        `rl.sample_size` warns that the AUC is above 0.8, a real study should plan for more loans.
    """,
    code="""
        count = {numeric} + ({regions} - 1) + ({jobs} - 1)
        loans = rl.sample_size(r2={r2}, parameters=count, prevalence={percent} / 100)["required"]
        affordable = int(2000 / (loans / count))
    """,
)


def _compute_placement_values(y: Any, p: Any, tie_credit: float = 0.5) -> list[Any]:
    """Return DeLong's placement values: one array for the events, one for the non-events."""
    differences = p[y == 1, None] - p[y == 0]
    concordance = (differences > 0) + tie_credit * (differences == 0)
    return [concordance.mean(axis=1), concordance.mean(axis=0)]


def _compute_delong_error(samples: list[Any], ddof: int = 1) -> float:
    return sum(values.var(ddof=ddof) / len(values) for values in samples) ** 0.5


def _subtract_placement_values(y: Any, p: Any, other: Any, tie_credit: float = 0.5) -> list[Any]:
    return [
        a - b
        for a, b in zip(
            _compute_placement_values(y, p, tie_credit),
            _compute_placement_values(y, other, tie_credit),
            strict=True,
        )
    ]


def _create_paired_error_cases(draw: Draw) -> list[Case]:
    y = draw.outcomes(30, 6)
    p = draw.decimals(30, 0.01, 0.6, 3)
    tied_risks = [draw.decimals(30, 0.1, 0.4, 1) for _ in range(2)]
    return [
        Case("the example", [1, 1, 0, 0, 0], [0.6, 0.3, 0.4, 0.2, 0.1], [0.5, 0.1, 0.3, 0.2, 0.6]),
        Case("thirty rows", y, p, draw.decimals(30, 0.01, 0.6, 3)),
        Case("tied risks", y, *tied_risks),
        Case("two models with the same ranking", y, p, [risk / 2 for risk in p]),
    ]


def _create_added_paired_error_cases(draw: Draw) -> list[Case]:
    y, p = [1, 0, 0, 1, 0], [0.7, 0.4, 0.1, 0.3, 0.5]
    drawn_cases = []
    for label, event_count in [("a rare outcome", 3), ("more events than non-events", 14)]:
        for _ in range(5):
            row_count = draw.integer(16, 25)
            risks = [draw.decimals(row_count, 0.01, 0.3) for _ in range(2)]
            drawn_cases.append(Case(label, draw.outcomes(row_count, event_count), *risks))
    return [
        Case("two non-events", [1, 0, 1, 1, 0], p, [0.2, 0.3, 0.6, 0.5, 0.1]),
        Case("two models with the same AUC", y, p, [0.3, 0.4, 0.1, 0.7, 0.5]),
        Case("a model that ranks perfectly", y, [0.9, 0.2, 0.1, 0.8, 0.3], p),
        Case("a model with one risk for everyone", y, p, [0.4] * 5),
        Case("two models with opposite rankings", y, p, [0.3, 0.6, 0.9, 0.7, 0.5]),
        Case("tiny risks that do not tie", y, [7e-6, 4e-6, 1e-6, 3e-6, 5e-6], p[::-1]),
        *drawn_cases,
    ]


WRITE_A_PAIRED_AUC_ERROR = Exercise(
    id="write-a-paired-auc-error",
    lesson=14,
    section="Do the models differ?",
    title="Pair two AUCs",
    question="""
        The lesson found the standard error of one AUC from each row's share of pairs in the right
        order, and it paired two Brier scores. Put the two ideas together. `p` and `other` are two
        models' risks for the same rows. A tie counts half, and variances use `ddof=1`.
    """,
    parts=[
        Function(
            "paired_error",
            "DeLong's standard error for the difference between the two AUCs.",
            parameters="y, p, other",
            key=lambda y, p, other: _compute_delong_error(_subtract_placement_values(y, p, other)),
            cases=_create_paired_error_cases,
            added_cases=_create_added_paired_error_cases,
            equivalent={
                **dict.fromkeys(
                    [
                        "gaps = risks[y >= 1, None] - risks[y == 0]",
                        "gaps = risks[y == 1, None] - risks[y <= 0]",
                    ],
                    "Outcomes are 0 or 1.",
                ),
                "return (gaps < 0) + 0.5 * (gaps == 0)": (
                    "Each share s becomes 1 - s, which negates the differences and leaves their "
                    "variances unchanged."
                ),
            },
            # Its key is 0, which the correct formula var + var - 2 cov misses by rounding error.
            removed_cases=["two models with the same ranking"],
            draws=2,
            mistakes=[
                Mistake(
                    "Not paired",
                    lambda y, p, other: _compute_delong_error(
                        _compute_placement_values(y, p) + _compute_placement_values(y, other)
                    ),
                    "That adds the two models' variances. Subtract their shares row by row first.",
                ),
                Mistake(
                    "Non-events left out",
                    lambda y, p, other: _compute_delong_error(
                        _subtract_placement_values(y, p, other)[:1]
                    ),
                    "The non-events add a variance of their own, though a smaller one.",
                ),
                Mistake(
                    "Variance returned",
                    lambda y, p, other: (
                        _compute_delong_error(_subtract_placement_values(y, p, other)) ** 2
                    ),
                    "That is the variance. Take its square root.",
                ),
                Mistake(
                    "Divided by n instead of n − 1",
                    lambda y, p, other: _compute_delong_error(
                        _subtract_placement_values(y, p, other), ddof=0
                    ),
                    "NumPy's `var` needs `ddof=1`.",
                ),
                Mistake(
                    "Ties counted as wrong",
                    lambda y, p, other: _compute_delong_error(
                        _subtract_placement_values(y, p, other, tie_credit=0)
                    ),
                    "A tied pair counts half.",
                ),
                Mistake(
                    "Risks subtracted instead of shares",
                    lambda y, p, other: _compute_delong_error(
                        _compute_placement_values(y, p - other)
                    ),
                    "Find each model's shares first. Then subtract the shares, not the risks.",
                ),
                Mistake(
                    "Standard errors added",
                    lambda y, p, other: sum(
                        _compute_delong_error([differences])
                        for differences in _subtract_placement_values(y, p, other)
                    ),
                    "Add the two variances first, and take one square root at the end.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Each event has a share under `p` and one under `other`. So has each non-event.",
        "Subtract to get one set of differences for the events and one for the non-events. Add the "
        "variances of their two means.",
    ],
    solution="""
        The difference in AUC is the mean of either set of differences, so it is treated just as one
        AUC was. Two models with the same ranking get a standard error of 0, however uncertain each
        AUC is.
    """,
    code="""
        def paired_error(y, p, other):
            def right(risks):
                gaps = risks[y == 1, None] - risks[y == 0]
                return (gaps > 0) + 0.5 * (gaps == 0)

            gained = right(p) - right(other)
            sets = gained.mean(axis=1), gained.mean(axis=0)
            return np.sqrt(sum(values.var(ddof=1) / len(values) for values in sets))
    """,
)

_SUPPORTED_STATEMENTS_CHOICE = Choice(
    "supported",
    "which statements do these results support?",
    [
        Option(
            "B ranks the rows better than A.",
            "The paired interval for B − A is well clear of 0.",
        ),
        Option(
            "C could be ahead of A by more than B is.",
            "C's lead could be as large as 0.09, and B's is at most about 0.06.",
        ),
        Option(
            "A and B cannot be told apart, since their intervals overlap.",
            "Much of that width is variation that both share. Read the paired interval.",
            "Overlap taken as no difference",
        ),
        Option(
            "A and C rank equally well, for any practical purpose.",
            "The interval allows a sizeable gap in either direction.",
            "No evidence taken as no difference",
        ),
        Option(
            "Another 24,000 non-events would about halve the margins.",
            "Nearly all the variance comes from the 40 events.",
            "Rows taken for events",
        ),
        Option(
            "B's risks are probably better calibrated than A's.",
            "The AUC sees only the order of the risks.",
            "Ranking taken for calibration",
        ),
    ],
    many=True,
)
READ_A_MODEL_COMPARISON = Exercise(
    id="read-a-model-comparison",
    lesson=14,
    section="Do the models differ?",
    title="What do the intervals say?",
    question="""
        Three models, chosen in advance, are scored on one test set of 8,000 rows with 40 events.
        Their AUCs, with 95% intervals, are: A 0.74 (0.65 to 0.81), B 0.78 (0.69 to 0.85) and C 0.75
        (0.66 to 0.82). The paired differences are B − A = 0.04 (0.02 to 0.06) and C − A = 0.01
        (−0.07 to 0.09).
    """,
    parts=[_SUPPORTED_STATEMENTS_CHOICE],
    hints=[
        "For a question about two models, which of the intervals applies?",
        "Read both ends of each interval. Every value between them is plausible.",
    ],
    solution="""
        A and B must order the rows much alike, so even a small gap between them is measured well. C
        orders them differently, and 40 events leave its place open. More events would narrow every
        interval, but none of them says anything about calibration or about other training rows.
    """,
)

READ_PAIRED_INTERVALS = replace(
    READ_A_MODEL_COMPARISON,
    id="read-paired-intervals",
    replaces=READ_A_MODEL_COMPARISON.id,
    parts=[
        replace(
            _SUPPORTED_STATEMENTS_CHOICE,
            offer=5,
            options=[
                *_SUPPORTED_STATEMENTS_CHOICE.options,
                Option(
                    "With 160 events, the margins would be about half as wide as they are now.",
                    "A margin falls with the square root of the number of events.",
                ),
                Option(
                    "The results cannot tell us whether A or C ranks better.",
                    "The paired interval for C − A extends to both sides of 0.",
                ),
                Option(
                    "All three models rank better than chance.",
                    "Chance gives an AUC of 0.5. Look at the lower end of each model's interval.",
                ),
                Option(
                    "C ranks better than A.",
                    "Its estimate is higher, but the paired interval includes 0.",
                    "Estimate read without its interval",
                ),
                Option(
                    "B's method would beat A's on any training rows.",
                    "The intervals are for these fitted models, and not for their methods.",
                    "Fitted model taken for the method",
                ),
            ],
        )
    ],
)


def _predict_wine_risks(
    v: Values, predictor: str, exact: bool = False
) -> tuple[Any, Any, Any, Any]:
    """Return `y`, out-of-fold risks from all predictors and from `predictor`, and the folds."""
    X, y = load_distinct_wines()
    folds = rl.assign_folds(y, 5, seed=v.seed)
    tables = (X, X[[predictor]])
    p_full, p_single = (
        rl.out_of_fold(create_logistic_model(exact), x, y, folds)["prob"] for x in tables
    )
    return y, p_full, p_single, folds


def _compute_legacy_auc_margin(y: Any, p: Any, other: Any, folds: Any) -> tuple[float, float]:
    """Return the AUC difference and its 95% margin, as rarelearn 0.1.0 computed them.

    That release added (0.3 / n)² to the variance, to allow for a disagreement between the models.
    """
    from scipy.special import stdtrit

    from rarelearn.stats._influence import compute_auc_score

    is_event = y.to_numpy() == 1
    n = y.sum()
    fold_numbers = folds.to_numpy()
    auc, other_auc = (
        compute_auc_score(is_event, risks.to_numpy(), fold_numbers) for risks in (p, other)
    )
    difference, influence = auc.subtract(other_auc)
    return difference, stdtrit(n - 1, 0.975) * (
        influence @ influence * n / (n - 1) + (0.3 / n) ** 2
    ) ** 0.5


def _compare_with_acidity_model(v: Values) -> dict[str, Any]:
    y, p_full, p_single, folds = _predict_wine_risks(v, "volatile_acidity")
    difference, margin = _compute_legacy_auc_margin(y, p_full, p_single, folds)
    full_interval, single_interval = (
        rl.score_intervals(y, p, folds=folds).loc["auc"] for p in (p_full, p_single)
    )
    current = rl.score_differences(y, p_full, p_single, folds=folds).loc["auc"]
    without_folds = rl.score_differences(y, p_full, p_single).loc["auc"]
    return {
        "gap": difference,
        "low": difference - 4 / 3 * margin,
        "high": difference + 4 / 3 * margin,
        "current_low": current["low"],
        "current_high": current["high"],
        "current_high_without_folds": without_folds["high"],
        "low_without_folds": without_folds["low"],
        "events": y.sum(),
        "high_without_folds": sum(_compute_legacy_auc_margin(y, p_full, p_single, 0 * folds)),
        "unpaired_high": full_interval["high"] - single_interval["low"],
    }


_MODELS_SWAPPED_MESSAGE = "That is the most that could be lost. Put the full model's risks first."
_FOLDS_IGNORED_MESSAGE = "These risks come from five fits. Pass `folds=`, to allow for that."

ELEVEN_MEASURES_OR_ONE = Exercise(
    id="eleven-measures-or-one",
    lesson=14,
    section="Do the models differ?",
    kind="analysis",
    title="Eleven measures, or one?",
    question="""
        Do ten more laboratory measures help to find the wines rated exactly 4? On the cell's folds,
        predict out of fold with the cell's `glm`: once from all 11 measures, and once from
        `X[["volatile_acidity"]]` alone (two pairs of brackets keep it a table). Compare the two
        AUCs with `rl.score_differences`.
    """,
    default={"seed": 1},
    draw=lambda draw: {"seed": draw.integer(2, 999)},
    starter=LOGISTIC_MODEL_CODE
    + DISTINCT_WINES_CODE
    + """
        folds = rl.assign_folds(y, 5, seed={q}.given.seed)
    """,
    work=_compare_with_acidity_model,
    require=lambda v: v.low < -0.01 and v.high > 0.03,
    parts=[
        LegacyKeyNumber(
            "largest_gain",
            "the upper end of the 95% interval for the AUC gained by using all 11",
            key=lambda v: v.high,
            current_key=lambda v: v.current_high,
            decimals=3,
            tolerance=0.0005,
            mistakes=[
                Mistake(
                    "Direction reversed",
                    lambda v: -v.low,
                    _MODELS_SWAPPED_MESSAGE,
                ),
                Mistake(
                    "Out-of-fold risks taken as fixed",
                    lambda v: v.high_without_folds,
                    _FOLDS_IGNORED_MESSAGE,
                ),
                Mistake(
                    "Not paired",
                    lambda v: v.unpaired_high,
                    "That subtracts the ends of two separate intervals. Pair the models.",
                ),
                Mistake(
                    "Estimate instead of its upper end",
                    lambda v: v.gap,
                    "That is the difference itself. Read the column `high`.",
                ),
                # The remaining mistakes use the current package's interval.
                Mistake(
                    "Out-of-fold risks taken as fixed",
                    lambda v: v.current_high_without_folds,
                    _FOLDS_IGNORED_MESSAGE,
                    if_distinct=True,
                ),
                Mistake(
                    "Direction reversed",
                    lambda v: -v.current_low,
                    _MODELS_SWAPPED_MESSAGE,
                    if_distinct=True,
                ),
                Mistake(
                    "Wrong end of the interval",
                    lambda v: v.current_low,
                    "That is the lower end. Read the column `high`.",
                    if_distinct=True,
                ),
                Mistake(
                    "Direction reversed, and risks taken as fixed",
                    lambda v: -v.low_without_folds,
                    "Put the full model's risks first. Pass `folds=` too, for the five fits.",
                    if_distinct=True,
                ),
            ],
        ),
        Choice(
            "finding",
            "what does the whole interval show?",
            [
                Option(
                    "These wines leave open whether the ten measures help or harm.",
                    "The interval extends to both sides of 0.",
                ),
                Option(
                    "The ten measures improve the ranking, but the gain is modest.",
                    "Look at the lower end too.",
                    "One end of the interval read",
                ),
                Option(
                    "The ten measures make the ranking worse.",
                    "Look at the upper end too.",
                    "Sampling variation taken as harm",
                ),
                Option(
                    "The gain from the ten measures is less than 0.01.",
                    "The interval allows a gain several times that size.",
                    "No evidence taken as no difference",
                ),
            ],
        ),
    ],
    hints=[
        "Call `rl.out_of_fold` twice. What else must the comparison be told about such risks?",
        "`rl.score_differences(y, p, other, folds=folds)` gives `p`'s scores minus `other`'s.",
    ],
    solution="""
        The full model's AUC differs by {gap:+.3f}, with an interval from {current_low:+.3f} to
        {current_high:+.3f}. With {events} events, we cannot tell whether all 11 measures rank
        better than volatile acidity alone. Version 0.1.0 of rarelearn gave the upper end below,
        which also counts.
    """,
    code="""
        full = rl.out_of_fold(glm, X, y, folds)["prob"]
        one = rl.out_of_fold(glm, X[["volatile_acidity"]], y, folds)["prob"]
        largest_gain = rl.score_differences(y, full, one, folds=folds).loc["auc", "high"]
    """,
)


def _compare_with_alcohol_model(v: Values) -> dict[str, Any]:
    y, p_full, p_single, folds = _predict_wine_risks(v, "alcohol", exact=True)
    difference, low, high = rl.score_differences(y, p_full, p_single, folds=folds).loc["auc"]
    without_folds = rl.score_differences(y, p_full, p_single).loc["auc"]
    X = load_distinct_wines()[0]
    model = create_logistic_model(exact=True)
    in_sample = [model.fit(x, y).predict_proba(x)[:, 1] for x in (X, X[["alcohol"]])]
    return {
        "gap": difference,
        "low": low,
        "high": high,
        "low_without_folds": without_folds["low"],
        "high_without_folds": without_folds["high"],
        "in_sample_low": rl.score_differences(y, in_sample[0], in_sample[1]).loc["auc", "low"],
    }


ELEVEN_MEASURES_OR_ALCOHOL = Exercise(
    id="eleven-measures-or-alcohol",
    lesson=14,
    section="Do the models differ?",
    kind="analysis",
    title="A gain that can be shown",
    question="""
        A winery looks for the wines that will be rated exactly 4, by their alcohol alone. What
        would it gain, at the least, from all 11 measures? On the cell's folds, predict out of fold
        with the cell's `glm`: once from `X`, and once from `X[["alcohol"]]`. Compare the two AUCs
        with `rl.score_differences`.
    """,
    default={"seed": 1},
    draw=lambda draw: {"seed": draw.integer(2, 999)},
    starter=ELEVEN_MEASURES_OR_ONE.starter.replace(LOGISTIC_MODEL_CODE, EXACT_LOGISTIC_MODEL_CODE),
    work=_compare_with_alcohol_model,
    require=lambda v: v.low > 0.01,
    parts=[
        Number(
            "least_gain",
            "the lower end of the 95% interval for the AUC gained by using all 11",
            key=lambda v: v.low,
            decimals=3,
            tolerance=0.0005,
            mistakes=[
                Mistake(
                    "Direction reversed",
                    lambda v: -v.high,
                    "That is alcohol minus the full model. Put the full model's risks first.",
                ),
                Mistake(
                    "Out-of-fold risks taken as fixed",
                    lambda v: v.low_without_folds,
                    _FOLDS_IGNORED_MESSAGE,
                ),
                Mistake(
                    "Estimate instead of its lower end",
                    lambda v: v.gap,
                    "That is the difference itself. Read the column `low`.",
                ),
                Mistake(
                    "Wrong end of the interval",
                    lambda v: v.high,
                    "That is the upper end. Read the column `low`.",
                    if_distinct=True,
                ),
                Mistake(
                    "Direction reversed, and risks taken as fixed",
                    lambda v: -v.high_without_folds,
                    "Put the full model's risks first. Pass `folds=` too, for the five fits.",
                    if_distinct=True,
                ),
                Mistake(
                    "Scored on the training rows",
                    lambda v: v.in_sample_low,
                    "Those models were fitted to the wines that score them. Predict out of fold.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=ELEVEN_MEASURES_OR_ONE.hints,
    solution="""
        The full model's AUC is higher by {gap:.3f}, with an interval from {low:.3f} to {high:.3f}.
        Few events can show a large gain, though they leave its size in doubt.
    """,
    code="""
        full = rl.out_of_fold(glm, X, y, folds)["prob"]
        one = rl.out_of_fold(glm, X[["alcohol"]], y, folds)["prob"]
        least_gain = rl.score_differences(y, full, one, folds=folds).loc["auc", "low"]
    """,
)

EXERCISES = [
    EVENTS_FOR_A_MARGIN,
    ROWS_FOR_A_NEW_MODEL,
    READ_A_MODEL_COMPARISON,
    READ_PAIRED_INTERVALS,
    WRITE_A_PAIRED_AUC_ERROR,
    ELEVEN_MEASURES_OR_ONE,
    ELEVEN_MEASURES_OR_ALCOHOL,
]
