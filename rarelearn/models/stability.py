"""Selection stability: how often a model selects each predictor across resamples or folds."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._inputs import BoolArray, check_same_rows, validate_outcomes, validate_positive
from ._introspection import get_selection, resolve_event
from ._resampling import (
    check_min_class_counts,
    clone_for_resample,
    draw_rows,
    find_tuning_cv_parameters,
    run_seeded_repeats,
)
from ._splits import take_rows


def selection_frequency(runs: Any, predictors: Iterable[Any] = ()) -> pd.Series:
    """Return the proportion of runs that kept each predictor, highest first.

    Parameters
    ----------
    runs : iterable of collections, dict of them, or the table from `selection_runs`
        The names that each run kept. A run that kept nothing still counts.
    predictors : iterable, optional
        Names to list even if no run kept them.

    Examples
    --------
    >>> selection_frequency([["age", "sodium"], ["age"], [], ["age"]]).to_dict()
    {'age': 0.75, 'sodium': 0.25}
    """
    if isinstance(runs, pd.DataFrame):
        if "kept" not in runs:
            raise ValueError(
                "runs is a DataFrame without the column 'kept', which lists each run's predictors."
            )
        predictors = [*predictors, *runs.attrs.get("predictors", ())]
        runs = runs["kept"]
    runs = list(runs.values() if isinstance(runs, Mapping) else runs)
    if not runs:
        raise ValueError("runs is empty: a frequency needs at least one run.")
    counts = Counter(dict.fromkeys(predictors, 0))
    for run in runs:
        names = None if isinstance(run, str) or not isinstance(run, Iterable) else list(run)
        if names is None or any(isinstance(n, bool | np.bool_ | float) for n in names):
            raise ValueError(
                f"Each run must list the names it kept, as in [['age', 'sex'], []], not {run!r}."
            )
        counts.update(set(names))
    order = sorted(counts, key=lambda name: (-counts[name], str(name)))
    frequencies = [counts[name] / len(runs) for name in order]
    return pd.Series(frequencies, pd.Index(order, name="predictor"), dtype=float, name="frequency")


def selection_runs(
    model: Any,
    X: Any,
    y: ArrayLike,
    repeats: int = 100,
    *,
    resample: str = "subsample",
    fraction: float = 0.632,
    seed: int = 0,
    n_jobs: int | None = None,
    event: Any = None,
) -> pd.DataFrame:
    """Tune and fit a clone of `model` many times, and record the predictors that each run kept.

    Parameters
    ----------
    model : scikit-learn classifier
        Any model with ``coef_``, alone or in a pipeline, a search or `Weighted`. It is fitted on
        outcomes coded 1 for an event and 0 otherwise.
    X : DataFrame or array-like
        The predictors.
    y : array-like
        Outcomes: 0/1, True/False or Yes/No, or any two labels together with `event`.
    repeats : int
        The number of runs.
    resample : "subsample", "bootstrap" or "folds"
        What changes between runs. "subsample" draws `fraction` of the events and of the
        non-events, without replacement. "bootstrap" draws as many of each as there are, with
        replacement, and keeps a row's duplicates in one tuning fold. "folds" keeps every row, and
        only assigns new stratified tuning folds, so it does not measure sampling variation.
        If the model's `cv` is an array of fold labels, resampled rows keep their labels.
    fraction : float
        The relative size of a subsample. The default is the expected fraction of distinct rows in
        a bootstrap sample.
    seed : int
        The same seed gives the same runs, regardless of `n_jobs`.
    n_jobs : int, optional
        The number of runs that joblib fits in parallel.
    event : optional
        The label of the rare outcome.

    Returns
    -------
    DataFrame
        A row for each run: the names ``kept``, their number ``n_kept``, the ``lambda`` in use, the
        ``events`` fitted and the ``fewest_events`` in any tuning fold. A model other than
        `PenalizedLogistic` has NaN for ``lambda`` and ``fewest_events``.

    Examples
    --------
    >>> import rarelearn as rl
    >>> X, y = rl.datasets.heart_failure(horizon=30)
    >>> runs = selection_runs(rl.PenalizedLogistic(cv=5), X, y, repeats=3, resample="folds")
    >>> runs["fewest_events"].tolist()
    [7, 7, 7]
    """
    if resample not in ("subsample", "bootstrap", "folds"):
        raise ValueError(f'resample must be "subsample", "bootstrap" or "folds", not {resample!r}.')
    if validate_positive(fraction, "fraction") >= 1:
        raise ValueError(
            f'fraction must be below 1, not {fraction!r}. To keep every row, use resample="folds".'
        )
    if resample == "folds" and not find_tuning_cv_parameters(model):
        raise ValueError(
            'model has no tuning folds (cv), so resample="folds" would repeat one fit. '
            'Use resample="subsample".'
        )
    is_event = validate_outcomes(y, resolve_event(model, event))
    check_same_rows(X=X, y=y)
    check_min_class_counts(is_event)
    table = X if hasattr(X, "shape") else np.asarray(X)
    fit_run = partial(_fit_run, model, table, is_event, resample, fraction)
    results = run_seeded_repeats(fit_run, repeats, seed, n_jobs, "Runs")
    records, candidates = zip(*results, strict=True)
    runs = pd.DataFrame(list(records), pd.RangeIndex(1, len(records) + 1, name="run"))
    runs.attrs["predictors"] = tuple(sorted(set().union(*candidates)))
    return runs


def selection_stability(
    model: Any, X: Any, y: ArrayLike, repeats: int = 100, **options: Any
) -> pd.DataFrame:
    """Return how often `model` keeps each predictor when it is retuned and refitted.

    A frequency describes this procedure on these data. It is not the probability that a predictor
    matters: correlated predictors substitute for each other, which lowers the frequency of each.

    Parameters
    ----------
    model, X, y, repeats, **options
        As for `selection_runs`, whose result this summarizes. The options are ``resample``,
        ``fraction``, ``seed``, ``n_jobs`` and ``event``.

    Returns
    -------
    DataFrame
        A row for each predictor, even if no run kept it, with its ``frequency``, highest first.

    Examples
    --------
    >>> import rarelearn as rl
    >>> X, y = rl.datasets.heart_failure(horizon=30)
    >>> selection_stability(rl.PenalizedLogistic(penalty=0.05), X, y, repeats=10).shape
    (11, 1)
    """
    return selection_frequency(selection_runs(model, X, y, repeats, **options)).to_frame()


def _fit_run(
    model: Any, X: Any, is_event: BoolArray, resample: str, fraction: float, seed: int
) -> tuple[dict[str, Any], list[str]]:
    """Return one run's record, and its candidate predictors."""
    rows = draw_rows(is_event, resample, fraction, np.random.RandomState(seed))
    estimator = clone_for_resample(model, rows, len(is_event), resample, seed)
    estimator.fit(take_rows(X, rows), is_event[rows].astype(np.int64))
    names = X.columns if isinstance(X, pd.DataFrame) else [f"x{j}" for j in range(X.shape[1])]
    selection = get_selection(estimator, [str(name) for name in names])
    counts = getattr(selection.estimator, "fold_counts_", None)
    record = {
        "kept": selection.kept,
        "n_kept": len(selection.kept),
        "lambda": getattr(selection.estimator, "lambda_", np.nan),
        "events": int(is_event[rows].sum()),
        "fewest_events": np.nan if counts is None else int(counts["events"].min()),
    }
    return record, selection.candidates
