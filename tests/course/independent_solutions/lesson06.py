"""Independent computations of lesson 6's answer keys."""

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer, StandardScaler

import rarelearn as rl
from tests.course.independent_solutions.lesson05 import create_elastic_net


def compute_frequencies(runs, predictors):
    kept = MultiLabelBinarizer(classes=predictors).fit_transform(runs)
    return pd.Series(kept.mean(axis=0), predictors)


def solve_selection_frequency(v):
    runs = [["D"] * (i < v.kept_d) + ["E"] * (i < v.kept_e) for i in range(v.fits)]
    shares = rl.selection_frequency(runs)
    return {"frequency_d": shares["D"], "frequency_e": shares["E"]}


def solve_read_selection_runs(v):
    shares = compute_frequencies(v.runs, ["humidity", "pressure", "shear", "wind"])
    return {"shear_frequency": shares["shear"], "total": np.mean([len(run) for run in v.runs])}


def solve_twins_share_credit(v):
    front, rear = set(range(v.front)), set(range(-v.rear + v.both, v.both))
    return {"vibration": len(front | rear) / v.runs}


def compute_group_frequency(slopes, group):
    return len(set(np.nonzero(slopes[:, group])[0])) / len(slopes)


def solve_plant_some_noise(v):
    """Fit scikit-learn's lasso to the same subsamples."""
    X, y = rl.datasets.heart_failure(30)
    X_with_noise = np.hstack([X, np.random.RandomState(v.seed).normal(size=(len(X), 10))])
    subsample_size = sum(round(0.632 * n) for n in y.value_counts())
    lasso = make_pipeline(
        StandardScaler(), create_elastic_net(subsample_size * v.strength, 1, tol=1e-8)
    )
    runs = rl.selection_runs(lasso, X_with_noise, y, 40)["kept"]
    real, noise = np.split(compute_frequencies(runs, [f"x{j}" for j in range(21)]).to_numpy(), [11])
    return {"top_noise": noise.max(), "ahead": (real > noise.max()).sum()}


def solve_quick_real_among_kept(v):
    prior_odds, likelihood_ratio = v.real / v.noise, v.real_chance / v.noise_chance
    return {"share": 1 - 1 / (1 + prior_odds * likelihood_ratio)}


def solve_quick_selection_frequency(v):
    runs = [["age"]] * v.kept + [["sex"]] * v.others + [[]] * v.empty
    return {"frequency": compute_frequencies(runs, ["age", "sex"])["age"]}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-selection-frequency": solve_quick_selection_frequency,
    "quick-real-among-kept": solve_quick_real_among_kept,
    "selection-frequency": solve_selection_frequency,
    "read-selection-runs": solve_read_selection_runs,
    "twins-share-credit": solve_twins_share_credit,
    "write-selection-frequency": lambda v: {"frequencies": compute_frequencies},
    "write-group-frequency": lambda v: {"group_frequency": compute_group_frequency},
    "plant-some-noise": solve_plant_some_noise,
}
SOLVERS["interpret-two-frequencies"] = SOLVERS["selection-frequency"]
SOLVERS["count-twin-sensors"] = SOLVERS["twins-share-credit"]
