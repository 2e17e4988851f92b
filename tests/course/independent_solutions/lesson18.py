"""Independent computations of lesson 18's answer keys.

Methods: rows written out, root finding and exact distributions.
"""

import itertools

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit, log_expit
from scipy.stats import lognorm, poisson

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def compute_ratio_interval(observed, expected):
    return lognorm(observed**-0.5, scale=observed / expected).interval(0.95)


def solve_observed_over_expected(v):
    expected = np.repeat(v.risks, v.rows).sum()
    return {
        "ratio": v.observed / expected,
        "lower": compute_ratio_interval(v.observed, expected)[0],
    }


def solve_residual_sd(observed_sd, sampling_sd):
    return brentq(lambda residual_sd: np.hypot(residual_sd, sampling_sd) - observed_sd, 0, 1)


def solve_clinics_or_chance(v):
    sampling_sd = poisson(v.mean * v.expected).std() / v.expected
    residual_sd = solve_residual_sd(v.seen, sampling_sd)
    return {
        "chance": sampling_sd,
        "spread": residual_sd,
        "lowest": v.mean - residual_sd - residual_sd,
    }


def find_min_count(predicate):
    return next(filter(predicate, itertools.count(1)))


def solve_days_to_validate(v):
    return {
        "worth": brentq(lambda events: events**-0.5 - v.error, 1, 1000),
        "needed": find_min_count(
            lambda n: np.exp(1.96 * v.error * np.sqrt(v.days / n)) <= v.factor
        ),
    }


def compute_day_clustered_error(y, p, day):
    """The delta method: a day moves log O by its share of O, and log E by its share of E."""
    totals = pd.DataFrame({"y": y, "p": p}).groupby(day).sum()
    shares = totals / totals.sum()
    return np.sqrt(((shares["y"] - shares["p"]) ** 2).sum())


def solve_site_update(v, columns=("belted", "frontal", "age", "band"), year=2000):
    crashes = rl.datasets.crashes()
    band = crashes["speed"].map({"1-9": 0, "10-24": 1, "25-39": 2, "40-54": 3, "55+": 4})
    X, y = crashes.assign(band=band.astype(int))[list(columns)], crashes["died"]
    home, new, early = crashes["site"] == v.home, crashes["site"] == v.new, crashes["year"] < year
    glm = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10).fit(
        X[home], y[home]
    )
    x = glm.decision_function(X[new & early])
    sign = 2 * y[new & early].to_numpy() - 1
    shift = minimize_scalar(lambda a: -log_expit(sign * (x + a)).sum()).x
    updated = expit(glm.decision_function(X[new & ~early]) + shift)
    return {"shift": shift, "ratio_after": y[new & ~early].mean() / updated.mean()}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-ratio-upper-end": lambda v: {"upper": compute_ratio_interval(v.observed, v.expected)[1]},
    "quick-spread-beyond-chance": lambda v: {"spread": solve_residual_sd(v.seen, v.chance)},
    "quick-events-to-validate": lambda v: {
        "events": find_min_count(lambda n: np.exp(1.96 / np.sqrt(n)) <= v.factor)
    },
    "observed-over-expected": solve_observed_over_expected,
    "clinics-or-chance": solve_clinics_or_chance,
    "days-to-validate": solve_days_to_validate,
    "write-error-by-day": lambda v: {"error_by_day": compute_day_clustered_error},
    "update-at-one-site": solve_site_update,
    "update-then-judge": lambda v: solve_site_update(v, v.columns, v.year),
}
