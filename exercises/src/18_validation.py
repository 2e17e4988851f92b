"""Exercises for lesson 18: validation in another place, and at another time."""

from dataclasses import replace
from functools import cache
from math import inf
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

from ._logistic_model import EXACT_LOGISTIC_MODEL_CODE

_INVERTED_RATIO_MESSAGE = "The ratio is the observed count divided by the expected count."
_ONE_STANDARD_ERROR_MESSAGE = "A 95% interval goes 1.96 standard errors each way."


def _compute_ratio_interval(v: Values) -> dict[str, Any]:
    expected = np.dot(v.rows, v.risks)
    factor = np.exp(1.96 / np.sqrt(v.observed))
    ratio = v.observed / expected
    return {
        "bands": ", ".join(f"{p} to {n} pumps" for n, p in zip(v.rows, v.risks, strict=True)),
        "total": sum(v.rows),
        "sum_of_risks": expected,
        "oe": ratio,
        "factor": factor,
        "bounds": (ratio / factor, ratio * factor),
        "interpretation": _interpret_interval(ratio / factor, ratio * factor),
    }


def _interpret_interval(low: float, high: float) -> str:
    """Return the words that identify the correct option for an O/E interval."""
    if high < 1:
        return "too large"
    return "too small" if low > 1 else "is within"


def _create_interval_options(text: str, interpretation: str, feedback: str) -> list[Option]:
    """Return `text` as two options: correct if `interpretation` applies, else wrong."""
    mistake_name = "Interval of the ratio misread"
    return [
        Option(text, feedback, when=lambda v: v.interpretation == interpretation),
        Option(
            text,
            f"{feedback} Is that so here?",
            mistake_name,
            when=lambda v: v.interpretation != interpretation,
        ),
    ]


OBSERVED_OVER_EXPECTED = Exercise(
    id="observed-over-expected",
    lesson=18,
    section="How much of a gap is chance?",
    title="Pumps in another city",
    question="""
        A model of pump failures is taken to another city. It gives only three different risks:
        {bands}. Of these pumps, {observed} fail. Pumps fail independently, so take the standard
        error of log(O/E) to be 1 / √O.
    """,
    default={"rows": [900, 300, 80], "risks": [0.01, 0.04, 0.15], "observed": 52},
    draw=lambda draw: {
        "rows": [draw.integer(*bounds, step=10) for bounds in [(700, 1200), (200, 400), (50, 120)]],
        "risks": [0.01, draw.decimal(0.03, 0.06), draw.decimal(0.12, 0.2)],
        "observed": draw.integer(12, 70),
    },
    work=_compute_ratio_interval,
    require=lambda v: all(abs(bound - 1) > 0.04 for bound in v.bounds),
    parts=[
        Number(
            "ratio",
            "observed over expected",
            key=lambda v: v.oe,
            bounds=(0, inf),
            decimals=3,
            mistakes=[
                Mistake("Ratio upside down", lambda v: 1 / v.oe, _INVERTED_RATIO_MESSAGE),
                Mistake(
                    "Group sizes ignored",
                    lambda v: v.observed / (v.total * np.mean(v.risks)),
                    "Most pumps have the lowest risk. Count each risk once for each of its pumps.",
                ),
                Mistake(
                    "Divided by all rows",
                    lambda v: v.observed / v.total,
                    "That is the share that failed. Divide by the sum of the pumps' risks.",
                ),
            ],
        ),
        Number(
            "lower",
            "the lower end of its 95% interval",
            key=lambda v: v.bounds[0],
            follows=lambda v, ratio: ratio / v.factor,
            decimals=3,
            tolerance=0.0005,
            mistakes=[
                Mistake(
                    "Margin subtracted from the ratio",
                    lambda v: v.oe - np.log(v.factor),
                    "The margin is for the logarithm. Divide the ratio by exp(margin).",
                ),
                Mistake(
                    "Rows instead of events",
                    lambda v: v.oe / np.exp(1.96 / np.sqrt(v.total)),
                    "The precision comes from the {observed} failures, not from all the pumps.",
                ),
                Mistake(
                    "Expected count in the standard error",
                    lambda v: v.oe / np.exp(1.96 / np.sqrt(v.sum_of_risks)),
                    "The standard error uses the {observed} failures that happened.",
                ),
                Mistake(
                    "One standard error",
                    lambda v: v.oe / v.factor ** (1 / 1.96),
                    _ONE_STANDARD_ERROR_MESSAGE,
                ),
                Mistake(
                    "Wrong end of the interval",
                    lambda v: v.bounds[1],
                    "That is the upper end. Divide by the factor.",
                ),
            ],
        ),
        Choice(
            "reading",
            "what does the whole interval say about the level of the risks in this city?",
            [
                *_create_interval_options(
                    "On the whole, the risks are too large.",
                    "too large",
                    "That is shown when the whole interval is below 1.",
                ),
                *_create_interval_options(
                    "On the whole, the risks are too small.",
                    "too small",
                    "That is shown when the whole interval is above 1.",
                ),
                *_create_interval_options(
                    "This gap is within sampling variation.",
                    "is within",
                    "That is the reading when the interval holds 1.",
                ),
                Option(
                    "The risks are proven to be calibrated.",
                    "An interval cannot show that. Even one that holds 1 holds other ratios too.",
                    "No evidence taken for calibration",
                ),
            ],
            follows=lambda v, ratio: _interpret_interval(ratio / v.factor, ratio * v.factor),
        ),
    ],
    hints=[
        "The expected count is the sum of all the pumps' risks.",
        "Divide and multiply the ratio by exp(1.96 / √{observed}). Is 1 between the two ends?",
    ],
    solution="""
        The model expects {sum_of_risks:.1f} failures, and {observed} happened. Divide and multiply
        the ratio by {factor:.3f} to get its interval. Fewer events than expected mean that the
        risks are too high, and more mean that they are too low.
    """,
    code="""
        ratio = {observed} / np.dot({rows}, {risks})
        lower = ratio / np.exp(1.96 / np.sqrt({observed}))
    """,
)

CLINICS_OR_CHANCE = Exercise(
    id="clinics-or-chance",
    lesson=18,
    section="Site by site",
    title="How much do the clinics differ?",
    question="""
        A model is validated at 60 clinics of the same size. It expects {expected} events at each.
        The clinics' ratios O/E have a mean of {mean} and a standard deviation of {seen}. Take the
        variance of a count of events to be equal to its true mean.
    """,
    default={"expected": 40, "mean": 0.7, "seen": 0.19},
    draw=lambda draw: {
        "expected": draw.integer(25, 60),
        "mean": draw.decimal(0.55, 0.8),
        "seen": draw.decimal(0.19, 0.25),
    },
    work=lambda v: {
        "count": v.mean * v.expected,
        "chance_sd": np.sqrt(v.mean / v.expected),
        "true_sd": np.sqrt(v.seen**2 - v.mean / v.expected),
    },
    parts=[
        Number(
            "chance",
            "the standard deviation of O/E if every clinic's true ratio were {mean}",
            key=lambda v: v.chance_sd,
            bounds=(0, inf),
            decimals=3,
            mistakes=[
                Mistake(
                    "Error of the logarithm",
                    lambda v: 1 / np.sqrt(v.count),
                    "That is for log(O/E). For the ratio itself, divide the count's standard "
                    "deviation by E.",
                ),
                Mistake(
                    "Expected count in the standard error",
                    lambda v: 1 / np.sqrt(v.expected),
                    "The count's true mean is not {expected}, because the risks are too high.",
                ),
                Mistake(
                    "Spread of the count",
                    lambda v: np.sqrt(v.count),
                    "That is the standard deviation of O. Divide it by E.",
                ),
                Mistake(
                    "Left as a variance",
                    lambda v: v.chance_sd**2,
                    "That is the variance of the ratio. Take its square root.",
                ),
            ],
        ),
        Number(
            "spread",
            "the standard deviation of the clinics' true ratios",
            key=lambda v: v.true_sd,
            bounds=(0, inf),
            follows=lambda v, chance: np.sqrt(max(v.seen**2 - chance**2, 0)),
            decimals=3,
            tolerance=0.001,
            mistakes=[
                Mistake(
                    "Standard deviations subtracted",
                    lambda v: v.seen - v.chance_sd,
                    "It is variances that add. Square both numbers before you subtract.",
                ),
                Mistake(
                    "Left as a variance",
                    lambda v: v.true_sd**2,
                    "That is the variance. Take its square root.",
                ),
                Mistake(
                    "Chance taken for heterogeneity",
                    lambda v: v.seen,
                    "That is the spread that was seen. Part of it is sampling variation.",
                ),
            ],
        ),
        Number(
            "lowest",
            "a low true ratio for one more clinic: the mean, minus two such standard deviations",
            key=lambda v: v.mean - 2 * v.true_sd,
            follows=lambda v, spread: v.mean - 2 * spread,
            decimals=2,
            tolerance=0.002,
            mistakes=[
                Mistake(
                    "Chance taken for heterogeneity",
                    lambda v: v.mean - 2 * v.seen,
                    "That describes a measured ratio. A true ratio has no sampling variation.",
                ),
                Mistake(
                    "Interval for the mean",
                    lambda v: v.mean - 2 * v.true_sd / np.sqrt(60),
                    "One clinic varies more than a mean of 60 does. Do not divide by √60.",
                ),
            ],
        ),
    ],
    hints=[
        "A clinic has {mean} × {expected} events on average. What is that count's variance?",
        "E is fixed, so the standard deviation of O/E is that of O, divided by E.",
        "The variance that was seen is the true variance plus the variance due to chance.",
    ],
    solution="""
        A clinic has {count:.1f} events on average. The square root of that, divided by {expected},
        is the spread that identical clinics would show. Subtract its square from {seen}², and take
        the square root. More clinics would make the mean more precise, but this spread would stay.
    """,
    code="""
        chance = np.sqrt({mean} * {expected}) / {expected}
        spread = np.sqrt({seen}**2 - chance**2)
        lowest = {mean} - 2 * spread
    """,
)


def _sum_daily_residuals(y: Any, p: Any, day: Any) -> Any:
    return np.array([(y - p)[day == label].sum() for label in np.unique(day)])


def _compute_clustered_error(y: Any, p: Any, day: Any) -> float:
    """Return the standard error of log(O/E), clustered by `day`."""
    return np.linalg.norm(_sum_daily_residuals(y, p * y.sum() / p.sum(), day)) / y.sum()


def _create_clustered_error_cases(draw: Draw) -> list[Case]:
    def draw_risks(n: int) -> list[float]:
        return draw.decimals(n, 0.02, 0.3)

    unordered_days = [draw.choice([3, 8, 9, 20, 31]) for _ in range(50)]
    return [
        Case("the example", [1, 1, 0, 0, 0, 1], [0.2, 0.3, 0.1, 0.2, 0.4, 0.3], [1, 1, 2, 2, 3, 3]),
        Case("days in no order, with gaps", draw.outcomes(50, 9), draw_risks(50), unordered_days),
        Case("all events on one day", [1] * 4 + [0] * 16, draw_risks(20), sorted([1, 2, 3, 4] * 5)),
        Case("one row a day", draw.outcomes(30, 4), draw_risks(30), list(range(1, 31))),
    ]


def _create_added_clustered_error_cases(draw: Draw) -> list[Case]:
    y, p = [1, 0, 0, 1, 1, 0], [0.3, 0.1, 0.2, 0.4, 0.1, 0.2]
    return [
        Case("days that are counted from 0", y, p, [0, 0, 1, 2, 2, 2]),
        Case("days from a whole year", y, p, [365, 40, 200, 365, 40, 365]),
        Case("a single event", [0, 0, 1, 0, 0, 0], p, [1, 1, 2, 2, 3, 3]),
        Case("two days", y, p, [5, 5, 5, 6, 6, 6]),
        Case("very small risks", [0, 1, 0, 1], [0.0002, 0.0009, 0.0001, 0.004], [1, 2, 2, 3]),
        Case("risks that are too high", y, [0.9, 0.6, 0.8, 0.95, 0.7, 0.5], [1, 2, 2, 3, 3, 4]),
    ]


def _compute_error_from_event_days(y: Any, p: Any, day: Any) -> float:
    has_event = np.isin(day, day[y == 1])
    expected = p * y.sum() / p.sum()
    residuals = _sum_daily_residuals(y[has_event], expected[has_event], day[has_event])
    return np.linalg.norm(residuals) / y.sum()


WRITE_ERROR_BY_DAY = Exercise(
    id="write-error-by-day",
    lesson=18,
    section="Month by month",
    title="A standard error for events in clusters",
    question="""
        A day's gap is its observed count, minus its expected count multiplied by the overall O/E.
        The sum of the squared gaps estimates the variance of O. Each row's day is a whole number,
        the rows can be in any order, and there is at least one event.
    """,
    parts=[
        Function(
            "error_by_day",
            "the cluster-robust standard error of log(O/E), for 0/1 outcomes `y` and risks `p`.",
            parameters="y, p, day",
            key=_compute_clustered_error,
            cases=_create_clustered_error_cases,
            added_cases=_create_added_clustered_error_cases,
            mistakes=[
                Mistake(
                    "Clusters ignored",
                    lambda y, p, day: 1 / np.sqrt(y.sum()),
                    "That formula is for independent rows. Work from each day's gap.",
                ),
                Mistake(
                    "Squared before summing by day",
                    lambda y, p, day: _compute_clustered_error(y, p, np.arange(len(y))),
                    "You squared each row's gap. Add up a day's rows first, and then square.",
                ),
                Mistake(
                    "Expected counts not scaled",
                    lambda y, p, day: np.linalg.norm(_sum_daily_residuals(y, p, day)) / y.sum(),
                    "Multiply each day's expected count by the overall O/E, so the gaps sum to 0.",
                ),
                Mistake(
                    "Spread of the count",
                    lambda y, p, day: _compute_clustered_error(y, p, day) * y.sum(),
                    "That is the standard error of O. For the logarithm, divide it by O.",
                ),
                Mistake(
                    "Expected count in the standard error",
                    lambda y, p, day: _compute_clustered_error(y, p, day) * y.sum() / p.sum(),
                    "Dividing by E gives the error of the ratio. For its logarithm, divide by O.",
                ),
                Mistake(
                    "Square root left out",
                    lambda y, p, day: _compute_clustered_error(y, p, day) ** 2 * y.sum(),
                    "The sum of squares is a variance. Take its square root before you divide.",
                ),
                Mistake(
                    "Days with no events left out",
                    _compute_error_from_event_days,
                    "A day with no events has a gap too, because some events were expected.",
                    if_distinct=True,
                ),
                Mistake(
                    "Sample variance of the gaps",
                    lambda y, p, day: (
                        _compute_clustered_error(y, p, day) / np.sqrt(1 - 1 / len(set(day)))
                    ),
                    "Some programs multiply the variance by days / (days − 1). Here, use the plain "
                    "sum of the squared gaps.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Start with the overall ratio, `y.sum() / p.sum()`. A row's gap is `y - ratio * p`.",
        "`np.bincount(day, gaps)` adds up the rows' gaps for each day.",
    ],
    solution="""
        When a day's events happen together, their gaps add up before they are squared. That makes
        the standard error larger than it would be for independent rows.
    """,
    code="""
        def error_by_day(y, p, day):
            ratio = y.sum() / p.sum()
            gaps = np.bincount(day, y - ratio * p)
            return np.sqrt(np.sum(gaps**2)) / y.sum()
    """,
)


def _compute_required_days(v: Values, standard_error: float) -> float:
    return v.days * (1.96 * standard_error / np.log(v.factor)) ** 2


DAYS_TO_VALIDATE = Exercise(
    id="days-to-validate",
    lesson=18,
    section="Month by month",
    title="How long must the validation run?",
    question="""
        A model predicts faults on power lines, and storms cause many faults on one day. A trial of
        {days} days saw {faults} faults. With the rows grouped by day, the standard error of
        log(O/E) was {error}. Assume that days are independent, and that later days are like these.
    """,
    default={"days": 90, "faults": 400, "error": 0.16, "factor": 1.2},
    draw=lambda draw: {
        "days": draw.integer(60, 150, step=10),
        "faults": draw.integer(250, 600, step=10),
        "error": draw.decimal(0.13, 0.24),
        "factor": draw.choice([1.15, 1.2, 1.25]),
    },
    parts=[
        Number(
            "worth",
            "how many independent events would give the same standard error, by 1 / √O",
            key=lambda v: 1 / v.error**2,
            bounds=(0, inf),
            decimals=1,
            mistakes=[
                Mistake(
                    "Not squared",
                    lambda v: 1 / v.error,
                    "That is the square root of the number of events.",
                ),
                Mistake(
                    "Variance ratio instead of events",
                    lambda v: v.faults * v.error**2,
                    "That is how many times the clusters multiply the variance. Divide the "
                    "{faults} faults by it.",
                ),
            ],
        ),
        Number(
            "needed",
            "the days needed in all, for a 95% interval that goes a factor of {factor} each way",
            key=lambda v: _compute_required_days(v, v.error),
            follows=lambda v, worth: _compute_required_days(v, 1) / worth if worth else np.nan,
            decimals=0,
            tolerance=1,
            mistakes=[
                Mistake(
                    "Clusters ignored",
                    lambda v: _compute_required_days(v, v.faults**-0.5),
                    "That counts every fault as independent. They are worth far fewer events.",
                ),
                Mistake(
                    "Not squared",
                    lambda v: np.sqrt(v.days * _compute_required_days(v, v.error)),
                    "Halving a standard error takes four times as many days, not twice as many.",
                ),
                Mistake(
                    "One standard error",
                    lambda v: _compute_required_days(v, v.error / 1.96),
                    _ONE_STANDARD_ERROR_MESSAGE,
                ),
                Mistake(
                    "Events instead of days",
                    lambda v: (1.96 / np.log(v.factor)) ** 2,
                    "That is the number of independent events. How many days are worth that many?",
                ),
                Mistake(
                    "Extra days only",
                    lambda v: _compute_required_days(v, v.error) - v.days,
                    "Those are the extra days. Count the trial's {days} too.",
                ),
                Mistake(
                    "Margin not on the log scale",
                    lambda v: v.days * (1.96 * v.error / (v.factor - 1)) ** 2,
                    "The standard error is on the log scale. So the margin is log({factor}).",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Solve 1 / √O = {error} for O. That is what {days} days are worth.",
        "You need (1.96 / log {factor})² independent events. How many days are worth that many?",
    ],
    solution="""
        The {faults} faults are worth only 1 / {error}² independent events. The target takes
        (1.96 / log {factor})² such events, so multiply the {days} days by the ratio of the two.
    """,
    code="""
        worth = 1 / {error}**2
        needed = {days} * (1.96 / np.log({factor})) ** 2 / worth
    """,
)

WHAT_A_VALIDATION_SHOWS = Exercise(
    id="what-a-validation-shows",
    lesson=18,
    section="What you may not conclude",
    title="Read a validation with care",
    question="A model from one hospital is validated at twenty others.",
    parts=[
        Choice(
            "sound",
            "which statements are sound?",
            [
                Option(
                    "A hospital's AUC stays the same if its risks are divided by two.",
                    "The AUC depends only on the order of the risks.",
                ),
                Option(
                    "Twenty identical hospitals would still show different values of O/E.",
                    "A count of events varies by chance, even when nothing else does.",
                ),
                Option(
                    "An overall O/E of 1 can hide risks that are too high for women.",
                    "Errors in opposite directions cancel in a total.",
                ),
                Option(
                    "A new intercept gives an O/E of exactly 1 on the rows that it learnt from.",
                    "The calibration intercept is chosen to make the mean risk right.",
                ),
                Option(
                    "With 15 events, a refit can predict worse than the model with no update.",
                    "Each number that is learnt from few events adds sampling variation.",
                ),
                Option(
                    "A hospital that sampled its events more often will tend to have a higher O/E.",
                    "How the rows were chosen changes the odds of the event in the data.",
                ),
                Option(
                    "If the AUC is as high as at home, the risks can be used with no change.",
                    "The AUC says nothing about the level of the risks.",
                    "Ranking taken for calibration",
                ),
                Option(
                    "With 15 events, an interval for O/E that holds 1 shows good calibration.",
                    "That interval is wide. It also holds ratios that are far from 1.",
                    "No evidence taken for calibration",
                ),
                Option(
                    "The overall interval for O/E tells you what to expect at one more hospital.",
                    "It describes these hospitals together. A single one can lie far outside it.",
                    "Interval for the mean",
                ),
                Option(
                    "A hospital's own new intercept will usually raise that hospital's AUC.",
                    "Adding one number to every log odds leaves their order as it was.",
                    "Recalibration expected to improve the ranking",
                ),
                Option(
                    "The best update always has the lowest loss on the rows that it learnt from.",
                    "On those rows the largest update always wins. Judge it on other rows.",
                    "Scored on the calibration rows",
                ),
                Option(
                    "An O/E below 1 means that the risks are too low overall.",
                    "Fewer events happened than were expected, so the risks are too high overall.",
                    "Direction reversed",
                ),
            ],
            many=True,
            offer=5,
        )
    ],
    hints=[
        "For each statement, ask what the score can see: the order of the risks, or their level?",
        "Then ask what chance alone would do, and which rows the score was worked out on.",
    ],
    solution="""
        The AUC measures order, and O/E measures the overall level. Both vary by chance, and a total
        can hide errors in its parts. An update must be judged on rows that it did not learn from.
    """,
)


@cache
def _load_crashes() -> Any:
    crashes = rl.datasets.crashes()
    return crashes.assign(band=crashes["speed"].cat.codes)


_BASE_COLUMNS = ("band", "belted", "frontal", "age")


@cache
def _compute_crash_log_odds(site: int, columns: tuple[str, ...]) -> Any:
    """Return the log odds of every crash, from a model that is fitted to the rows of `site`."""
    from rarelearn.stats._logistic import fit_unpenalized

    crashes = _load_crashes()
    X, is_event = crashes[list(columns)].to_numpy(float), crashes["died"].to_numpy(bool)
    is_training = (crashes["site"] == site).to_numpy()
    fit = fit_unpenalized(X[is_training], is_event[is_training], tolerance=1e-10)
    return fit.predict_log_odds(X)


def _solve_intercept(y: Any, log_odds: Any) -> float:
    """Return the shift in `log_odds` at which the risks sum to the event count."""
    from scipy.optimize import brentq
    from scipy.special import expit

    return brentq(lambda shift: expit(log_odds + shift).sum() - y.sum(), -50, 50)


def _compute_site_intercepts(
    v: Values, columns: tuple[str, ...] = _BASE_COLUMNS, split_year: int = 2000
) -> dict[str, Any]:
    """Fit at site `v.home`, and update at site `v.new` on the years before `split_year`."""
    from scipy.special import expit

    is_new_site = (_load_crashes()["site"] == v.new).to_numpy()
    validation = _load_crashes()[is_new_site]
    y, is_early = validation["died"].to_numpy(), validation["year"].to_numpy() < split_year
    log_odds = _compute_crash_log_odds(v.home, columns)[is_new_site]
    p = expit(log_odds)
    line = rl.calibration_line(y[is_early], p[is_early])
    return {
        "year": split_year,
        "shifts": {
            "early": line["intercept"],
            "later": _solve_intercept(y[~is_early], log_odds[~is_early]),
            "all": _solve_intercept(y, log_odds),
            "ratio": np.log(y[is_early].sum() / p[is_early].sum()),
            "free_slope": _solve_intercept(y[is_early], line["slope"] * log_odds[is_early]),
        },
        "slope": line["slope"],
        "log_odds": log_odds[~is_early],
        "before": y[~is_early].sum() / p[~is_early].sum(),
        "early": y[is_early].sum(),
        "later": y[~is_early].sum(),
    }


def _compute_ratio_after_line(v: Values, intercept: float, slope: float) -> float:
    from scipy.special import expit

    return v.later / max(expit(intercept + slope * v.log_odds).sum(), 1e-300)


def _compute_ratio_after_shift(v: Values, shift: float) -> float:
    return _compute_ratio_after_line(v, shift, slope=1)


_FREE_SLOPE_NAME = "Slope fitted too"
_ALL_YEARS_MESSAGE = (
    "That intercept was learnt from all the years. Keep the later ones for judging it."
)
_LOG_RATIO_MESSAGE = (
    "A shift of log(O/E) is right only when every risk is tiny. Use the calibration intercept."
)

UPDATE_AT_ONE_SITE = Exercise(
    id="update-at-one-site",
    lesson=18,
    section="Updating the model",
    kind="analysis",
    title="Update, and then judge",
    question="""
        The cell picks two sites of the crashes, and numbers the bands of speed from 0 to 4. Fit
        `glm` to all the rows of `home` (site {home}), with the predictors in `columns`. Then take
        it to `new` (site {new}). Learn a new intercept there from the years before {year}, and
        judge it on the years from {year} on.
    """,
    default={"home": 49, "new": 13},
    draw=lambda draw: {
        "home": draw.choice([9, 11, 45, 49]),
        "new": draw.choice([2, 8, 13, 41, 48, 72, 73, 81, 82]),
    },
    starter=EXACT_LOGISTIC_MODEL_CODE
    + """\
        crashes = rl.datasets.crashes()
        crashes["band"] = crashes["speed"].cat.codes
        columns = ["band", "belted", "frontal", "age"]
        home = crashes[crashes["site"] == {q}.given.home]
        new = crashes[crashes["site"] == {q}.given.new]
    """,
    work=_compute_site_intercepts,
    parts=[
        Number(
            "shift",
            "the calibration intercept at the new site, in the years before {year}",
            key=lambda v: v.shifts["early"],
            bounds=(-inf, inf),
            decimals=3,
            tolerance=0.0005,
            mistakes=[
                Mistake(
                    "Learnt from the judging rows", lambda v: v.shifts["all"], _ALL_YEARS_MESSAGE
                ),
                Mistake(
                    "Periods swapped",
                    lambda v: v.shifts["later"],
                    "That is the intercept of the later years. Learn it from those before {year}.",
                ),
                Mistake("Logarithm of the ratio", lambda v: v.shifts["ratio"], _LOG_RATIO_MESSAGE),
                Mistake(
                    "Direction reversed",
                    lambda v: -v.shifts["early"],
                    "The intercept is added to the log odds, so risks too high make it negative.",
                ),
                Mistake(
                    _FREE_SLOPE_NAME,
                    lambda v: v.shifts["free_slope"],
                    "That is the intercept of a line whose slope was fitted too. For the "
                    "calibration intercept, keep the slope at 1.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "ratio_after",
            "O/E at the new site from {year} on, after that update",
            key=lambda v: _compute_ratio_after_shift(v, v.shifts["early"]),
            follows=_compute_ratio_after_shift,
            decimals=3,
            tolerance=0.001,
            mistakes=[
                Mistake(
                    "Not recalibrated",
                    lambda v: v.before,
                    "That is the ratio before the update. Add the shift to the log odds first.",
                ),
                Mistake(
                    "Scored on the calibration rows",
                    lambda v: 1,
                    "An intercept always gives 1 on the rows that it learnt from. Use other rows.",
                ),
                Mistake(
                    "Learnt from the judging rows",
                    lambda v: _compute_ratio_after_shift(v, v.shifts["all"]),
                    _ALL_YEARS_MESSAGE,
                ),
                Mistake(
                    "Ratio upside down",
                    lambda v: 1 / _compute_ratio_after_shift(v, v.shifts["early"]),
                    _INVERTED_RATIO_MESSAGE,
                ),
                Mistake(
                    _FREE_SLOPE_NAME,
                    lambda v: _compute_ratio_after_line(v, v.shifts["free_slope"], v.slope),
                    "That update has a new slope as well. Change only the intercept.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        '`rl.calibration_line(y, p)["intercept"]` gives the shift. Pass it the early rows only.',
        "The updated risks are `expit(logit(p) + shift)`, with both from `scipy.special`.",
    ],
    solution="""
        Without the update, O/E in the later years is {before:.2f}. The update was learnt from
        {early} deaths and is judged on {later}. Both counts vary by chance, so the new ratio can
        be far from 1, and even further than the old one. Try another variant to see.
    """,
    code="""
        from scipy.special import expit, logit

        p = glm.fit(home[columns], home["died"]).predict_proba(new[columns])[:, 1]
        y, early = new["died"].to_numpy(), new["year"].to_numpy() < {year}
        shift = rl.calibration_line(y[early], p[early])["intercept"]
        ratio_after = y[~early].sum() / expit(logit(p[~early]) + shift).sum()
    """,
)

_MIN_DEATH_COUNT = 10  # at the new site, in each period


def _draw_site_update(draw: Draw) -> dict[str, Any]:
    """Draw two different sites, the first year of the later period, and up to 2 more columns."""
    development_sites = [9, 11, 12, 43, 45, 49, 73]  # each has at least 60 deaths
    validation_sites = [*development_sites, 2, 4, 8, 13, 41, 48, 72, 75, 78, 79, 81]
    home = draw.choice(development_sites)
    extra_columns = draw.sample(["airbag", "driver", "male"], draw.choice([0, 1, 1, 1, 2, 2, 2]))
    return {
        "home": home,
        "new": draw.choice([site for site in validation_sites if site != home]),
        "year": draw.integer(1999, 2001),
        "columns": [*_BASE_COLUMNS, *sorted(extra_columns)],
    }


UPDATE_THEN_JUDGE = replace(
    UPDATE_AT_ONE_SITE,
    id="update-then-judge",
    replaces=UPDATE_AT_ONE_SITE.id,
    default={**UPDATE_AT_ONE_SITE.default, "year": 2000, "columns": list(_BASE_COLUMNS)},
    draw=_draw_site_update,
    starter=EXACT_LOGISTIC_MODEL_CODE
    + """\
        crashes = rl.datasets.crashes()
        crashes["band"] = crashes["speed"].cat.codes
        columns = {q}.given.columns
        home = crashes[crashes["site"] == {q}.given.home]
        new = crashes[crashes["site"] == {q}.given.new]
    """,
    work=lambda v: _compute_site_intercepts(v, tuple(v.columns), v.year),
    require=lambda v: min(v.early, v.later) >= _MIN_DEATH_COUNT,
)

EXERCISES = [
    OBSERVED_OVER_EXPECTED,
    CLINICS_OR_CHANCE,
    DAYS_TO_VALIDATE,
    WRITE_ERROR_BY_DAY,
    WHAT_A_VALIDATION_SHOWS,
    UPDATE_AT_ONE_SITE,
    UPDATE_THEN_JUDGE,
]
