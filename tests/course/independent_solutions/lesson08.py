"""Independent computations of lesson 8's answer keys.

Methods: SciPy's intervals, and scikit-learn's cross-validation.
"""

import numpy as np
import pandas as pd
from scipy.stats import binom, binomtest
from sklearn.calibration import calibration_curve
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def compute_wilson_interval(events, rows):
    return binomtest(int(events), int(rows)).proportion_ci(method="wilson")


def sum_band(y, p, low, high):
    rows = pd.DataFrame({"p": p, "y": y})
    return rows[rows["p"].between(low, high, inclusive="left")].sum().tolist()


def solve_wine_calibration(v):
    X, y = rl.datasets.wine()
    X, y = X[~X.duplicated()], y[~X.duplicated()]
    glm = make_pipeline(
        StandardScaler(), create_logistic_regression(alpha=0, solver="newton-cholesky")
    )
    folds = PredefinedSplit(rl.assign_folds(y, 5, seed=v.seed))
    p = cross_val_predict(glm, X, y, cv=folds, method="predict_proba")[:, 1]
    # Only the group sizes come from the key, because splitting tied risks is a convention.
    groups = np.split(np.argsort(p), v.table["count"].cumsum().iloc[:-1])
    intervals_and_risks = [
        (compute_wilson_interval(y.iloc[g].sum(), len(g)), p[g].mean()) for g in groups
    ]
    return {
        "crowded": np.histogram(p, bins=10, range=(0, 1))[0][0],
        "ratio": y.iloc[groups[-1]].sum() / p[groups[-1]].sum(),
        "strays": sum(not low <= risk <= high for (low, high), risk in intervals_and_risks),
    }


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-group-standard-error": lambda v: {"se": binom.std(v.rows, v.risk) / v.rows},
    "judge-one-group": lambda v: {
        "expected": binom.mean(v.rows, v.risk),
        "upper": compute_wilson_interval(v.events, v.rows).high,
    },
    "perfect-model-scatter": lambda v: {
        "at_zero": binom.pmf(0, v.rows, v.risk),
        "any_miss": binom.sf(0, v.groups, 0.05),
    },
    "write-calibration-groups": lambda v: {
        "observed_shares": lambda y, p, groups: calibration_curve(
            y, p, n_bins=groups, strategy="quantile"
        )[0]
    },
    "write-band-check": lambda v: {"band_counts": sum_band},
    "wine-calibration": solve_wine_calibration,
}
