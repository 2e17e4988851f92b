"""Real data with rare outcomes. All are openly licensed, and credited in docs/data.md."""

from functools import cache, lru_cache
from pathlib import Path

import pandas as pd

from .._inputs import validate_positive


@cache
def _load_table(name: str) -> pd.DataFrame:
    """Return the packaged CSV file `name`. The result is cached, so callers must not mutate it."""
    [path] = Path(__file__).parent.glob(f"{name}.csv*")  # the large ones are compressed
    return pd.read_csv(path)


def _split_outcome(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """Return copies of the predictors and of the outcome, which is the last column."""
    return table.iloc[:, :-1].copy(), table.iloc[:, -1].copy()


def heart_failure_records() -> pd.DataFrame:
    """Return all 299 heart-failure patients, with days of follow-up (``time``) and ``death``.

    Examples
    --------
    >>> heart_failure_records().shape
    (299, 13)
    """
    return _load_table("heart_failure").copy()


def heart_failure(horizon: float = 30) -> tuple[pd.DataFrame, pd.Series]:
    """Return 11 predictors of heart-failure patients, and who died within `horizon` days.

    Patients censored (last seen alive) on or before the horizon are dropped: their outcome is
    unknown. The index is each patient's row in `heart_failure_records`.

    Parameters
    ----------
    horizon : float
        Days from the start of follow-up.

    Returns
    -------
    X : DataFrame
    y : Series
        1 for a death within the horizon, otherwise 0.

    Examples
    --------
    >>> X, y = heart_failure(horizon=30)
    >>> X.shape, int(y.sum())
    ((294, 11), 35)
    """
    X, y = _load_heart_failure(validate_positive(horizon, "horizon"))
    return X.copy(), y.copy()


@lru_cache(maxsize=32)
def _load_heart_failure(horizon: float) -> tuple[pd.DataFrame, pd.Series]:
    records = _load_table("heart_failure")
    follow_up_ended, died = records["time"] <= horizon, records["death"] == 1
    table = records.drop(columns="time").assign(death=(follow_up_ended & died).astype("int64"))
    return _split_outcome(table[died | ~follow_up_ended])


def heart_failure_folds() -> pd.DataFrame:
    """Return the fixed folds of the 30-day study, on the index of ``heart_failure(30)``.

    Returns
    -------
    DataFrame
        ``outer`` has the 10 stratified evaluation folds, and ``five_fold`` 5 stratified folds.
        ``tuning_K`` has 5 folds within outer training set K, and ``penalty_K_J`` 10 folds within
        its tuning training set J; both are 0 for rows outside their set.

    Examples
    --------
    >>> heart_failure_folds()["outer"].nunique()
    10
    """
    folds = _load_table("heart_failure_folds")
    return folds.drop(columns="record").set_axis(folds["record"].to_numpy() - 1)


def wine() -> tuple[pd.DataFrame, pd.Series]:
    """Return 11 laboratory measurements of 1,599 red wines, and which were rated 4 out of 10.

    Ratings run from 3 to 8. The event is a rating of exactly 4, so the few wines rated 3 are
    non-events. 240 rows duplicate an earlier row, as they do in the original.

    Examples
    --------
    >>> X, y = wine()
    >>> X.shape, int(y.sum())
    ((1599, 11), 53)
    """
    return _split_outcome(_load_table("wine"))


def abalone() -> tuple[pd.DataFrame, pd.Series]:
    """Return the sex and 7 measurements of 4,174 abalone, and which have exactly 19 shell rings.

    The ring count measures the sea snail's age. ``sex`` is text: M, F, or I for an infant.

    Examples
    --------
    >>> X, y = abalone()
    >>> X.shape, int(y.sum())
    ((4174, 8), 32)
    """
    return _split_outcome(_load_table("abalone"))


def crashes() -> pd.DataFrame:
    """Return 26,217 front-seat occupants of cars that crashed, and who ``died``.

    They were sampled at 27 sites in the United States, from 1997 to 2002. ``speed`` is an ordered
    category. Some occupants share a ``vehicle``. ``injury`` was recorded afterwards, and
    ``survey_weight`` describes the sampling, so neither is a predictor.

    Examples
    --------
    >>> table = crashes()
    >>> table.shape, int(table["died"].sum())
    ((26217, 14), 1180)
    """
    speeds = pd.CategoricalDtype(["1-9", "10-24", "25-39", "40-54", "55+"], ordered=True)
    return _load_table("crashes").astype({"speed": speeds})


def flights() -> pd.DataFrame:
    """Return the 328,521 flights that left New York in 2013, and which were 3 hours ``late``.

    Rows are in the order of their scheduled ``date`` and ``hour``. The weather is the airport's,
    two hours earlier. Cancelled flights are excluded.

    Examples
    --------
    >>> table = flights()
    >>> table.shape, int(table["late"].sum())
    ((328521, 11), 3945)
    """
    return _load_flights().copy()


@cache
def _load_flights() -> pd.DataFrame:
    dtypes = {"date": "datetime64[ns]", "origin": "category"}
    table = (
        _load_table("flights").astype(dtypes).merge(_load_table("flights_weather").astype(dtypes))
    )
    late = table.pop("late")
    return table.astype({"carrier": "category"}).assign(late=late)
