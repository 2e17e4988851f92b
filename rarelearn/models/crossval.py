"""Out-of-fold predictions, and their scores."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._inputs import (
    FloatArray,
    check_same_rows,
    encode_folds,
    suppress_rare_event_warnings,
    validate_column,
    validate_outcomes,
    validate_predictions,
    validate_threshold,
    warn_rare_event,
)
from .._progress import map_parallel
from .._text import format_count
from ..stats.folds import check_trainable_folds, fold_counts, format_fold_labels
from ..stats.scores import auc, brier, log_loss
from ..stats.thresholds import at_threshold
from ._introspection import (
    check_predict_proba,
    clone_for_binary_outcome,
    has_unpenalized_logistic,
    resolve_event,
)
from ._splits import take_rows


def out_of_fold(
    model: Any,
    X: Any,
    y: ArrayLike,
    folds: ArrayLike,
    *,
    forward: bool = False,
    n_jobs: int | None = None,
    event: Any = None,
) -> pd.DataFrame:
    """Predict each fold with a clone of `model`, fitted on the other folds.

    Parameters
    ----------
    model : scikit-learn classifier
        Put scaling, imputing and resampling in a pipeline, so that they too see only the
        training rows. It is fitted on outcomes coded 1 for an event and 0 otherwise.
    X : DataFrame or array-like
        The predictors.
    y : array-like
        Outcomes: 0/1, True/False or Yes/No, or any two labels together with `event`.
    folds : array-like
        The fold of each row, as from `assign_folds`.
    forward : bool
        Train on earlier folds only, as `time_folds` needs. The first fold has no training rows,
        so it is excluded from the result.
    n_jobs : int, optional
        The number of folds that joblib fits in parallel.
    event : optional
        The label of the rare outcome. By default it is the model's `event` parameter, if set.

    Returns
    -------
    DataFrame
        ``fold``, ``observed`` (0 or 1) and ``prob``, with the input's order and index.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> out_of_fold(DummyClassifier(), [[0]] * 4, [1, 0, 0, 1], folds=[1, 1, 2, 2])["prob"].tolist()
    [0.5, 0.5, 0.5, 0.5]
    """
    check_predict_proba(model)
    observed = validate_outcomes(y, resolve_event(model, event)).astype(np.int64)
    codes, labels = encode_folds(folds)
    check_same_rows(X=X, y=y, folds=folds)
    first_code = 1 if forward else 0
    check_trainable_folds(fold_counts(observed, folds, forward=forward).iloc[first_code:])
    table = X if hasattr(X, "shape") else np.asarray(X)

    def predict_fold(code: int) -> tuple[FloatArray, bool]:
        """Return the fold's held-out risks, and whether its training rows are separated."""
        train = np.flatnonzero(codes < code if forward else codes != code)
        X_train, y_train = take_rows(table, train), observed[train]
        fitted = _fit_fold(clone_for_binary_outcome(model), X_train, y_train, labels[code])
        prob = fitted.predict_proba(take_rows(table, np.flatnonzero(codes == code)))[:, 1]
        return prob, _has_perfect_separation(fitted, X_train, y_train)

    results = map_parallel(predict_fold, range(first_code, len(labels)), "Folds", n_jobs)
    prob = np.empty(len(observed))
    separated_folds = []
    for code, (fold_prob, is_separated) in enumerate(results, first_code):
        prob[codes == code] = fold_prob
        if is_separated:
            separated_folds.append(labels[code])
    if separated_folds:
        warn_rare_event(
            f"Perfect separation in the training rows for {format_fold_labels(separated_folds)}: "
            "with no penalty, the coefficients depend on where the solver stopped. Add one, or use "
            "Firth's."
        )
    index = next((x.index for x in (X, y, folds) if isinstance(x, pd.Series | pd.DataFrame)), None)
    oof = pd.DataFrame(
        {"fold": labels.to_numpy()[codes], "observed": observed, "prob": prob}, index
    )
    return oof[codes >= first_code].copy()


def _fit_fold(model: Any, X: Any, y: np.ndarray, fold: Any) -> Any:
    """Fit `model`. Add the fold and its event count to a ValueError: too few is the usual cause."""
    try:
        return model.fit(X, y)
    except ValueError as error:
        context = f"The training rows for fold {fold} hold {format_count(y.sum(), 'event')}."
        if "n_neighbors <=" in str(error):
            raise ValueError(
                f"{context} That is too few for a nearest-neighbor step. SMOTE needs more events "
                f"than its k_neighbors, so lower that, or do not resample. ({error})"
            ) from error
        error.add_note(context)
        raise


def _has_perfect_separation(fitted: Any, X: Any, y: Any) -> bool:
    """Return whether `fitted` is an unpenalized logistic regression that separates `y` on `X`."""
    if not has_unpenalized_logistic(fitted):
        return False
    p = fitted.predict_proba(X)[:, 1]
    return bool(p[y == 1].min() > p[y == 0].max())


def fold_scores(oof: pd.DataFrame, threshold: float = 0.5) -> pd.DataFrame:
    """Score each fold of an out-of-fold table. An undefined score is NaN, with one warning.

    Parameters
    ----------
    oof : DataFrame
        The result of `out_of_fold`, optionally with a ``model`` column.
    threshold : float
        The risk at or above which a case is flagged, for the sensitivity.

    Returns
    -------
    DataFrame
        A row for each fold (of each model), with ``size``, ``events``, ``log_loss``, ``brier``,
        ``auc`` and ``sensitivity``.

    Examples
    --------
    >>> oof = pd.DataFrame({"fold": [1, 1, 2, 2], "observed": [1, 0] * 2, "prob": [0.6, 0.2] * 2})
    >>> fold_scores(oof).round(2)
          size  events  log_loss  brier  auc  sensitivity
    fold
    1        2       1      0.37    0.1  1.0          1.0
    2        2       1      0.37    0.1  1.0          1.0
    """
    scores = _score_folds(_validate_oof(oof, threshold), threshold, "Those scores are NaN.")
    return scores if "model" in oof else scores.droplevel("model")


def summarize(oof: pd.DataFrame, threshold: float = 0.5, *, pooled: bool = False) -> pd.DataFrame:
    """Summarize out-of-fold predictions, with a row for each model.

    Parameters
    ----------
    oof, threshold
        As for `fold_scores`.
    pooled : bool
        Score all rows at once. By default each fold is scored, and the folds in which a score
        is defined are averaged; a warning counts the others.

    Returns
    -------
    DataFrame
        ``auc``, ``brier``, ``mean_prob``, ``sd_prob`` and ``sensitivity``. The mean and standard
        deviation of the probabilities are always over all rows.

    Examples
    --------
    >>> oof = pd.DataFrame({"fold": [1, 1, 2, 2], "observed": [1, 0] * 2, "prob": [0.6, 0.2] * 2})
    >>> summarize(oof).round(2)
           auc  brier  mean_prob  sd_prob  sensitivity
    model
    model  1.0    0.1        0.4     0.23          1.0
    """
    rows = _validate_oof(oof, threshold)
    rows = rows.assign(fold="(pooled)") if pooled else rows
    scores = _score_folds(rows, threshold, "Each mean is over the other folds.")
    summary = scores.groupby("model", sort=False).mean()
    probs = rows.groupby("model", sort=False)["prob"]
    summary = summary.assign(mean_prob=probs.mean(), sd_prob=probs.std())
    return summary[["auc", "brier", "mean_prob", "sd_prob", "sensitivity"]]


def _validate_oof(oof: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """Return the validated ``model``, ``fold``, ``observed`` and ``prob`` columns of `oof`."""
    if missing := [c for c in ("fold", "observed", "prob") if c not in getattr(oof, "columns", [])]:
        raise ValueError(f"oof must be a table from out_of_fold; it lacks the columns {missing}.")
    observed, prob = validate_predictions(
        oof["observed"], oof["prob"], thresholds=validate_threshold(threshold)
    )
    model = validate_column(oof["model"], "model") if "model" in oof else "model"
    fold = validate_column(oof["fold"], "fold")
    return pd.DataFrame({"model": model, "fold": fold, "observed": observed, "prob": prob})


def _score_folds(rows: pd.DataFrame, threshold: float, warning_suffix: str) -> pd.DataFrame:
    """Return the scores of each (model, fold), with one warning if any are undefined."""
    scores = {}
    with suppress_rare_event_warnings():  # replaced by the single warning below
        for model, model_rows in rows.groupby("model", sort=False):
            for fold, fold_rows in model_rows.groupby("fold"):
                y, p = fold_rows["observed"].to_numpy(), fold_rows["prob"].to_numpy()
                scores[model, fold] = {
                    "size": len(y),
                    "events": int(y.sum()),
                    "log_loss": log_loss(y, p),
                    "brier": brier(y, p),
                    "auc": auc(y, p),
                    "sensitivity": at_threshold(y, p, threshold)["sensitivity"],
                }
    table = pd.DataFrame.from_dict(scores, orient="index").rename_axis(["model", "fold"])
    folds = table.index.get_level_values("fold")
    messages = []
    for is_affected, missing_class, undefined_scores in [
        (table["events"] == 0, "events", "AUC and sensitivity are"),
        (table["events"] == table["size"], "non-events", "AUC is"),
    ]:
        if len(affected := folds[is_affected].unique()):
            messages.append(
                f"No {missing_class} in {len(affected)} of {folds.nunique()} folds "
                f"({format_fold_labels(affected)}), so {undefined_scores} undefined there."
            )
    if messages:
        warn_rare_event(" ".join([*messages, warning_suffix]))
    return table
