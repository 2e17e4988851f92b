"""The six-model study: three algorithms, weighted and not, on 30-day heart-failure deaths."""

from collections.abc import Iterable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config

from .._inputs import BoolArray, FloatArray, warn_rare_event
from .._progress import map_parallel
from ..datasets import heart_failure, heart_failure_folds
from ..models._splits import convert_folds_to_splits
from ..models.solver.newton import DesignMatrix
from ..models.solver.path import N_LAMBDAS, fit_elastic_net
from ..models.solver.threads import limit_blas_threads
from ..models.solver.tuning import cross_validate
from ..stats.weighting import ifw_weights

MODELS = ("GLM", "GLM, ifw", "GLMNET", "GLMNET, ifw", "LightGBM", "LightGBM, ifw")
LIGHTGBM_PARAMETERS = {
    "objective": "binary",
    "num_leaves": 8,
    "learning_rate": 0.01,
    "min_data_per_group": 32,
}
MAX_ROUNDS = 1000
EARLY_STOPPING_ROUNDS = 10


def heart_failure_study(
    models: str | Iterable[str] | None = None, n_jobs: int | None = 2
) -> pd.DataFrame:
    """Fit six models to the heart-failure patients, and predict 30-day death out of fold.

    Each algorithm is fitted with and without inverse-frequency weights (ifw), on the ten folds of
    `datasets.heart_failure_folds`. All tuning stays within each training set.

    - GLM is logistic regression with no penalty.
    - GLMNET is the lasso, at the mean one-standard-error lambda of five tuning sets.
    - LightGBM is gradient boosting, for the mean best number of rounds in five tuning splits.

    Parameters
    ----------
    models : str or list of str, optional
        Which to fit, of "GLM", "GLM, ifw", "GLMNET", "GLMNET, ifw", "LightGBM" and
        "LightGBM, ifw". By default, all; but where LightGBM cannot load, its two are then left
        out, with a warning that says how to get it.
    n_jobs : int, optional
        How many folds joblib fits at once. It uses threads, which start quickly, unless
        ``joblib.parallel_config`` names another back end. More than two threads gain little.

    Returns
    -------
    DataFrame
        ``fold``, ``observed``, ``prob`` and ``model``: each model's `out_of_fold` table in turn,
        on the patients' own index.

    Examples
    --------
    >>> import rarelearn as rl
    >>> rl.summarize(heart_failure_study(["GLM", "GLM, ifw"]))["mean_prob"].round(3).tolist()
    [0.118, 0.39]
    """
    requested = [models] if isinstance(models, str) else models
    names = list(dict.fromkeys(MODELS if requested is None else requested))
    if not names or not set(names) <= set(MODELS):
        raise ValueError(f"models must be one or more of {list(MODELS)}, not {names}.")
    if any(name.startswith("LightGBM") for name in names):
        try:
            _import_lightgbm()  # fail before the other models are fitted
        except ImportError as error:
            if models is not None:
                raise
            warn_rare_event(f"The two LightGBM models are left out. {error}")
            names = [name for name in names if not name.startswith("LightGBM")]
    X, y = heart_failure(horizon=30)
    folds = heart_failure_folds()
    outer_folds = folds["outer"].to_numpy()
    data = X.to_numpy(float), y.to_numpy(bool), {name: folds[name].to_numpy() for name in folds}
    # Ordered by fold, so that LightGBM, which releases the GIL, runs beside fits that hold it.
    tasks = [(name, k) for k in np.unique(outer_folds).tolist() for name in names]
    risks_by_model = {name: np.empty(len(y)) for name in names}
    with parallel_config(prefer="threads"), limit_blas_threads(X.size):
        results = map_parallel(partial(_predict_fold, *data), tasks, "Study", n_jobs)
    for (name, k), risks in zip(tasks, results, strict=True):
        risks_by_model[name][outer_folds == k] = risks
    base_table = pd.DataFrame({"fold": outer_folds, "observed": y})
    return pd.concat([base_table.assign(prob=risks_by_model[name], model=name) for name in names])


def _predict_fold(
    X: FloatArray, y: BoolArray, folds: dict[str, np.ndarray], task: tuple[str, int]
) -> FloatArray:
    """Tune and fit one model without outer fold k, and predict that fold."""
    name, k = task
    train, tuning_folds = folds["outer"] != k, folds[f"tuning_{k}"]
    inner_train = {j: train & (tuning_folds != j) for j in range(1, tuning_folds.max() + 1)}

    def select_rows(rows: BoolArray) -> tuple[FloatArray, BoolArray, FloatArray]:
        weights = ifw_weights(y[rows]) if name.endswith("ifw") else np.ones(rows.sum())
        return X[rows], y[rows], weights

    if name.startswith("LightGBM"):
        held_out = {j: (X[tuning_folds == j], y[tuning_folds == j]) for j in inner_train}
        best_rounds = [
            _fit_lightgbm(*select_rows(rows), MAX_ROUNDS, held_out[j]).best_iteration
            for j, rows in inner_train.items()
        ]
        booster = _fit_lightgbm(*select_rows(train), round(sum(best_rounds) / len(best_rounds)))
        return booster.predict(X[~train], num_threads=1)
    penalty = 0.0
    if name.startswith("GLMNET"):
        lambdas = [
            _select_lambda(*select_rows(rows), folds[f"penalty_{k}_{j}"][rows])
            for j, rows in inner_train.items()
        ]
        penalty = sum(lambdas) / len(lambdas)
    return fit_elastic_net(*select_rows(train), penalty).predict_risks(X[~train])


def _select_lambda(X: FloatArray, y: BoolArray, weights: FloatArray, folds: np.ndarray) -> float:
    """Return `PenalizedLogistic`'s ``lambda_1se_``, without its tables and its final fit."""
    splits, _ = convert_folds_to_splits(folds)
    curve = cross_validate(DesignMatrix(X, y), weights, splits, 1.0, N_LAMBDAS, extend=True)
    return float(curve.path.lambdas[curve.select_index("1se")])


def _fit_lightgbm(
    X: FloatArray,
    y: BoolArray,
    weights: FloatArray,
    round_count: int,
    held_out: tuple[FloatArray, BoolArray] | None = None,
) -> Any:
    """Fit LightGBM, stopping early once the unweighted log loss of `held_out` stops falling."""
    lightgbm = _import_lightgbm()
    parameters = LIGHTGBM_PARAMETERS | {"num_threads": 1, "verbose": -1, "force_row_wise": True}
    binary_columns = np.flatnonzero(((X == 0) | (X == 1)).all(axis=0)).tolist()
    dataset = lightgbm.Dataset(
        X, y, weight=weights, categorical_feature=binary_columns, params=parameters
    )
    # lightgbm.train and its callbacks would add a tenth to the time of rounds this short.
    booster = lightgbm.Booster(parameters, dataset)
    if held_out:
        booster.add_valid(dataset.create_valid(*held_out, params=parameters), "held_out")
    best_loss = np.inf
    for iteration in range(1, round_count + 1):
        booster.update()
        if not held_out:
            continue
        if (loss := booster.eval_valid()[0][2]) < best_loss:
            best_loss, booster.best_iteration = loss, iteration
        elif iteration - booster.best_iteration >= EARLY_STOPPING_ROUNDS:
            break
    return booster


def _import_lightgbm() -> ModuleType:
    try:
        import lightgbm
    except OSError as error:
        raise ImportError(
            f"LightGBM could not load a library that it needs, most likely OpenMP ({error}). "
            "Install it, then restart Python. macOS: `brew install libomp`. Debian or Ubuntu: "
            "`apt-get install libgomp1`. Fedora: `dnf install libgomp`. Windows: the Microsoft "
            'Visual C++ Redistributable. The others work without it: models=["GLM", "GLMNET"].'
        ) from None
    return lightgbm
