"""Independent computations of lesson 16's answer keys."""

import numpy as np
import pandas as pd
from firthmodels import FirthLogisticRegression
from scipy import interpolate, optimize, special, stats

import rarelearn as rl


def solve_quick_count_parameters(v):
    """Take the rank of a design with SciPy's natural splines and an indicator for every level."""
    rng = np.random.RandomState(0)
    splines = interpolate.CubicSpline(range(v.knots), np.eye(v.knots), bc_type="natural")
    columns = [
        np.ones(300),
        rng.randint(2, size=(300, v.plain)),
        pd.get_dummies(np.arange(300) % v.levels),
        splines(rng.uniform(0, v.knots - 1, 300)),
    ]
    return {"parameters": np.linalg.matrix_rank(np.column_stack(columns)) - 1}


def solve_quick_odds_ratio_for_years(v):
    young, old = special.expit(-5 + v.b * np.array([30, 30 + v.years]))
    return {"odds_ratio": old * (1 - young) / (young * (1 - old))}


def solve_quick_use_an_equation(v):
    odds = np.exp(-v.a) * np.exp(v.b) ** v.age * v.creatinine ** (v.c / np.log(2))
    return {"risk": odds / (1 + odds)}


def solve_from_coefficient_to_risk(v):
    hot = special.expit(special.logit(v.risk) + v.b * v.rise)
    return {"odds_ratio": hot * (1 - v.risk) / (v.risk * (1 - hot)), "hot_risk": hot}


def solve_firth_by_hand(v):
    sizes = [v.failed, v.old - v.failed, v.new]
    seal = np.repeat([0, 0, 1], sizes)[:, None]
    y = np.repeat([1, 0, 0], sizes)
    model = FirthLogisticRegression(gtol=1e-7, xtol=1e-7).fit(seal, y)
    return {"new_risk": model.predict_proba([[1]])[0, 1], "slope": model.coef_.item()}


def compute_linear_spline_risk(x, intercept, b, knots, changes):
    """Accumulate the log odds at each breakpoint, and interpolate linearly between them."""
    breakpoints = np.array([-200, *knots, 200])
    increments = np.diff(breakpoints) * np.cumsum([b, *changes])
    log_odds = np.cumsum([intercept + b * breakpoints[0], *increments])
    return special.expit(np.interp(x, breakpoints, log_odds))


def solve_cut_or_line_on_crashes(v):
    table = rl.datasets.crashes()
    table = table[table["year"] == v.year]

    def compute_log_likelihood(*age):
        X = np.column_stack([table["belted"], table["frontal"], *age])
        p = rl.PenalizedLogistic(penalty=0).fit(X, table["died"]).predict_risk(X)
        return stats.bernoulli.logpmf(table["died"], p).sum()

    ages = {"line_gain": table["age"], "cut_gain": table["age"] < v.at}
    return {
        name: 2 * (compute_log_likelihood(age) - compute_log_likelihood())
        for name, age in ages.items()
    }


def solve_firth_then_flic(v):
    """Solve Firth's modified score equations, then maximize the likelihood in the intercept."""
    X, y = rl.datasets.heart_failure(horizon=v.days)
    X, y = X[["age", "ejection_fraction", "serum_sodium", v.extra]].to_numpy(), y.to_numpy()
    design = np.column_stack([np.ones(len(y)), X])
    b = np.zeros(5)
    for _ in range(100):
        p = special.expit(design @ b)
        inverse = np.linalg.inv(design.T * (p * (1 - p)) @ design)
        leverage = p * (1 - p) * np.sum(design @ inverse * design, axis=1)
        b += inverse @ design.T @ (y - p + leverage * (0.5 - p))
    refit = optimize.minimize_scalar(
        lambda a: -stats.bernoulli.logpmf(y, special.expit(a + X @ b[1:])).sum(), (b[0] - 1, b[0])
    )
    return {"mean_risk": p.mean(), "intercept": refit.x}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-count-parameters": solve_quick_count_parameters,
    "quick-odds-ratio-for-years": solve_quick_odds_ratio_for_years,
    "quick-use-an-equation": solve_quick_use_an_equation,
    "from-coefficient-to-risk": solve_from_coefficient_to_risk,
    "firth-by-hand": solve_firth_by_hand,
    "write-a-linear-spline": lambda v: {"bent_risk": compute_linear_spline_risk},
    "cut-or-line-on-crashes": solve_cut_or_line_on_crashes,
    "firth-then-flic": solve_firth_then_flic,
}
