import numpy as np
import pandas as pd
import pytest

import rarelearn as rl


def test_heart_failure_column_sums_match_published_data():
    expected_sums = {
        "age": 18189.334,
        "creatinine_phosphokinase": 173970,
        "ejection_fraction": 11387,
        "platelets": 78744050.75,
        "serum_creatinine": 416.77,
        "serum_sodium": 40851,
        "time": 38948,
        "death": 96,
    }
    actual = rl.datasets.heart_failure_records().sum()[list(expected_sums)].to_dict()
    assert actual == pytest.approx(expected_sums, rel=1e-12)


@pytest.mark.parametrize(("horizon", "rows", "events"), [(30, 294, 35), (60, 290, 54)])
def test_horizon_determines_rows_and_events(horizon, rows, events):
    X, y = rl.datasets.heart_failure(horizon)
    assert (X.shape, y.sum()) == ((rows, 11), events)


@pytest.mark.parametrize("horizon", [30, 60])
def test_follow_up_time_is_not_a_predictor(horizon):
    X, _ = rl.datasets.heart_failure(horizon)
    assert "time" not in X


def test_heart_failure_folds_share_index_with_outcomes():
    assert rl.datasets.heart_failure_folds().index.equals(rl.datasets.heart_failure()[1].index)


def test_mutating_predictors_and_outcome_does_not_affect_cache():
    X, y = rl.datasets.wine()
    X.iloc[0, 0], y.iloc[0] = -1, 1
    X, y = rl.datasets.wine()
    assert (X.iloc[0, 0], y.iloc[0]) == (7.4, 0)


def test_crashes_match_source_data():
    table = rl.datasets.crashes()
    assert (table["site"].nunique(), table["vehicle"].nunique()) == (27, 20670)
    assert table.groupby("speed", observed=True)["died"].sum().tolist() == [3, 114, 304, 344, 415]
    assert round(np.average(table["died"], weights=table["survey_weight"]), 4) == 0.0054
    assert table.isna().sum()[lambda n: n > 0].to_dict() == {"model_year": 1, "injury": 288}


def test_flights_have_no_missing_values():
    assert not rl.datasets.flights().isna().any(axis=None)


def test_flights_are_in_chronological_order():
    table = rl.datasets.flights()
    assert (table["date"] + pd.to_timedelta(table["hour"], "h")).is_monotonic_increasing


def test_ten_worst_days_have_22_percent_of_late_flights():
    table = rl.datasets.flights()
    late_on_worst_days = table.groupby("date")["late"].sum().nlargest(10).sum()
    assert round(late_on_worst_days / table["late"].sum(), 2) == 0.22


@pytest.mark.parametrize("load", [rl.datasets.crashes, rl.datasets.flights])
def test_mutating_table_does_not_affect_cache(load):
    table = load()
    table.iloc[0, -1] = 1
    assert load().iloc[0, -1] == 0
