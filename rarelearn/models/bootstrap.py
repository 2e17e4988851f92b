"""Bootstrap refits of a model: the optimism of its scores, and the stability of its risks."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_array

from .._inputs import (
    BoolArray,
    FloatArray,
    IndexArray,
    check_same_rows,
    validate_column,
    validate_integer,
    validate_outcomes,
    warn_rare_event,
    wrap_like_input,
)
from ..stats.calibration import LOG_ODDS_TOLERANCE
from ..stats.scores import auc, brier
from ._introspection import check_predict_proba, clone_for_binary_outcome, resolve_event
from ._resampling import check_min_class_counts, clone_for_resample, run_seeded_repeats
from ._splits import take_rows
from .penalized import PenalizedLogistic
from .solver.newton import DesignMatrix, FitBatch, compute_losses
from .solver.path import fit_elastic_net
from .solver.threads import limit_blas_threads

MEMORIZATION_AUC = 0.99  # a mean training AUC this high makes the correction unreliable


def optimism(
    model: Any,
    X: Any,
    y: ArrayLike,
    repeats: int = 200,
    *,
    groups: ArrayLike | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    event: Any = None,
) -> pd.DataFrame:
    """Score `model` on its training rows, and correct those apparent scores by the bootstrap.

    The model is refitted to each resample, and scored on the resample and on the original rows.
    The mean difference is the optimism (Efron, 1983; Harrell, Lee and Mark, 1996). It is
    underestimated with very few events, and severely so for a model that can memorize its rows.

    Parameters
    ----------
    model : scikit-learn classifier
        Put every step that learns from the rows in a pipeline, so that each resample repeats it.
        In a resample, any ``cv`` becomes stratified folds that keep a row's duplicates together,
        unless it is an array of fold labels. Early stopping and target encoding split the rows
        internally, so they can separate duplicates.
    X, y, event
        As for `out_of_fold`.
    repeats : int
        The number of resamples. One that has a single outcome, or cannot be fitted, is excluded.
        One with separation is kept, though its slope may be undefined. Warnings count both kinds.
    groups : array-like, optional
        A label for each row, such as its patient. Whole groups are resampled, and tuning folds do
        not split them, except after a sampler or inside a nested search.
    seed : int
        The same seed gives the same resamples, regardless of `n_jobs`.
    n_jobs : int, optional
        The number of resamples that joblib fits in parallel.

    Returns
    -------
    DataFrame
        Rows ``auc``, ``brier`` and the calibration ``slope``. Columns ``apparent``, ``optimism``
        and ``corrected``, which is the first minus the second.

    Examples
    --------
    >>> import rarelearn as rl
    >>> X, y = rl.datasets.heart_failure(horizon=30)
    >>> optimism(rl.PenalizedLogistic(penalty=0), X, y).round(2)
           apparent  optimism  corrected
    auc        0.78      0.07       0.71
    brier      0.09     -0.01       0.10
    slope      1.00      0.37       0.63
    """
    original, refits = _run_bootstrap(
        _compute_scores, model, X, y, repeats, groups, seed, n_jobs, event
    )
    names = ["auc", "brier", "slope"]
    apparent = pd.Series(original[0], index=names)
    training_scores, test_scores = refits[:, 0], refits[:, 1]
    differences = pd.DataFrame(training_scores - test_scores, columns=names)
    if np.isnan(apparent["slope"]) or differences["slope"].hasnans:
        suffix = " and in the original fit" if np.isnan(apparent["slope"]) else ""
        warn_rare_event(
            f"The calibration slope is undefined in {differences['slope'].isna().sum()} of "
            f"{len(differences)} resamples{suffix}: the risks are "
            "all equal, or separate the outcomes, or include a wrong 0 or 1. Any corrected slope "
            "leaves those resamples out, so it may be too high."
        )
    if training_scores[:, names.index("auc")].mean() >= MEMORIZATION_AUC:
        warn_rare_event(
            "The model ranks its own rows almost perfectly. If it has memorized them, the "
            "corrected scores are still far too good. Check them by cross-validation."
        )
    table = pd.DataFrame({"apparent": apparent, "optimism": differences.mean()})
    return table.assign(corrected=table["apparent"] - table["optimism"])


def risk_stability(
    model: Any,
    X: Any,
    y: ArrayLike,
    repeats: int = 200,
    *,
    groups: ArrayLike | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    event: Any = None,
) -> pd.DataFrame:
    """Return each row's risk, and how much it varies when `model` is refitted to resamples.

    The method is that of Riley and Collins (2023). A stable risk can still be biased: a
    misspecified model makes the same error in every resample.

    Parameters
    ----------
    model, X, y, repeats, groups, seed, n_jobs, event
        As for `optimism`, which draws the same resamples.

    Returns
    -------
    DataFrame
        With the input's order and index: the ``risk`` from the fit to all rows, the central 95% of
        the refits' risks from ``low`` to ``high``, and their ``mean_change``, which is the mean
        absolute difference from ``risk``.

    Examples
    --------
    >>> import rarelearn as rl
    >>> X, y = rl.datasets.heart_failure(horizon=30)
    >>> risk_stability(rl.PenalizedLogistic(penalty=0), X, y).head(2).round(2)
       risk   low  high  mean_change
    0  0.39  0.12  0.69         0.12
    1  0.04  0.00  0.45         0.09
    """
    risk, refits = _run_bootstrap(_get_risks, model, X, y, repeats, groups, seed, n_jobs, event)
    low, high = np.quantile(refits, [0.025, 0.975], axis=0)
    return pd.DataFrame(
        {
            "risk": wrap_like_input(X if isinstance(X, pd.DataFrame) else y, risk, "risk"),
            "low": low,
            "high": high,
            "mean_change": np.abs(refits - risk).mean(axis=0),
        }
    )


def _run_bootstrap(
    measure: Callable[[BoolArray, FloatArray, IndexArray], FloatArray],
    model: Any,
    X: Any,
    y: ArrayLike,
    repeats: int,
    groups: ArrayLike | None,
    seed: int,
    n_jobs: int | None,
    event: Any,
) -> tuple[FloatArray, FloatArray]:
    """Return ``measure(y, risks, training_rows)`` for the original fit and for each refit."""
    check_predict_proba(model)
    is_event = validate_outcomes(y, resolve_event(model, event))
    check_same_rows(X=X, y=y, groups=groups)
    check_min_class_counts(is_event)
    seed = validate_integer(seed, "seed")
    n = len(is_event)
    all_rows = np.arange(n)
    unit_codes = all_rows if groups is None else pd.factorize(validate_column(groups, "groups"))[0]
    if (unit_count := unit_codes.max() + 1) < 2:
        raise ValueError("groups has one label only, so every resample would be the same.")
    table = X if hasattr(X, "shape") else np.asarray(X)
    has_fixed_penalty = type(model) is PenalizedLogistic and not isinstance(model.penalty, str)

    def fit_and_measure(estimator: Any, rows: IndexArray) -> FloatArray:
        estimator.fit(take_rows(table, rows), is_event[rows].astype(np.int64))
        return measure(is_event, estimator.predict_proba(table)[:, 1], rows)

    def fit_resample(seed: int) -> FloatArray | str:
        """Return the measurement for one resample, or an error message if it cannot be fitted."""
        drawn_units = np.random.RandomState(seed).randint(unit_count, size=unit_count)
        counts = np.bincount(drawn_units, minlength=unit_count)[unit_codes]
        rows = all_rows.repeat(counts)
        if is_event[rows].all() or not is_event[rows].any():
            return "It held one outcome only."
        try:
            if has_fixed_penalty:  # the original fit has validated the model and the data
                drawn = counts > 0  # weighting these gives the same fit, on a third fewer rows
                fit = fit_elastic_net(
                    table[drawn], is_event[drawn], counts[drawn], model.penalty, model.l1_ratio
                )
                return measure(is_event, fit.predict_risks(table), rows)
            estimator = clone_for_resample(model, rows, n, "bootstrap", seed, unit_codes)
            return fit_and_measure(estimator, rows)
        except ValueError as error:  # such as too few distinct events for the tuning folds
            return str(error)

    original_model = clone_for_binary_outcome(model, seed)
    if groups is not None:
        original_model = clone_for_resample(model, all_rows, n, "bootstrap", seed, unit_codes)
    with limit_blas_threads(int(np.prod(table.shape))):
        original = fit_and_measure(original_model, all_rows)
        # These need no column names, and validating a DataFrame is slow.
        if type(model) in (PenalizedLogistic, LogisticRegression):
            table = check_array(table, accept_sparse="csr", dtype=np.float64)
        results = run_seeded_repeats(fit_resample, repeats, seed, n_jobs, "Resamples")
    if errors := [result for result in results if isinstance(result, str)]:
        message = f"No fit in {len(errors)} of {repeats} resamples. The first: {errors[0]}"
        if len(errors) == repeats:
            raise ValueError(message)
        warn_rare_event(
            f"{message} The result leaves them out, so it may look better than it should."
        )
    return original, np.array([result for result in results if not isinstance(result, str)])


def _get_risks(y: BoolArray, p: FloatArray, training_rows: IndexArray) -> FloatArray:
    return p


def _compute_scores(y: BoolArray, p: FloatArray, training_rows: IndexArray) -> FloatArray:
    """Return the AUC, Brier score and slope: row 0 on the `training_rows`, row 1 on all rows."""
    samples = [(y[training_rows], p[training_rows]), (y, p)]
    counts = np.array([np.bincount(training_rows, minlength=len(y)), np.ones(len(y))], dtype=float)
    scores = np.array([[auc(*sample), brier(*sample)] for sample in samples])
    return np.column_stack([scores, _fit_calibration_slopes(y, p, counts)])


def _fit_calibration_slopes(y: BoolArray, p: FloatArray, counts: FloatArray) -> FloatArray:
    """Return the slope of `calibration_line`, or NaN, for each row of frequency weights `counts`.

    Solving them as one batch is several times as fast as calling that function.
    """
    # If an outcome contradicts a risk of 0 or 1, excluding it would overrate the fit.
    is_defined = ~counts[:, p == ~y].any(axis=1)
    finite = (p > 0) & (p < 1)
    y, x, counts = y[finite], logit(p[finite]), counts[:, finite]
    is_defined &= [_has_finite_slope(y[drawn], x[drawn]) for drawn in counts > 0]
    slopes = np.full(len(counts), np.nan)
    if fit_count := is_defined.sum():
        design = DesignMatrix(x[:, None], y)
        batch = FitBatch(design, counts[is_defined], l1_ratio=0.0)
        identity_coefs = np.array([design.center[0], design.scale[0]])  # intercept 0 and slope 1
        beats_null = compute_losses(design.signs * x, batch.weights) < batch.null_loss
        start = np.where(beats_null[:, None], identity_coefs, batch.null_coefs)
        solution = batch.minimize(np.arange(fit_count), np.zeros(fit_count), start, tolerance=1e-6)
        slopes[is_defined] = design.unscale_coefs(solution.coefs)[1][:, 0]
    return slopes


def _has_finite_slope(y: BoolArray, log_odds: FloatArray) -> bool:
    """Return whether `log_odds` varies, and overlaps between the events and the non-events."""
    if y.all() or not y.any() or np.ptp(log_odds) < LOG_ODDS_TOLERANCE:
        return False
    events, non_events = log_odds[y], log_odds[~y]
    return bool(events.min() < non_events.max() and events.max() > non_events.min())
