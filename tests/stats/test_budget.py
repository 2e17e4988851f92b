import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rarelearn as rl
from tests.stats.strategies import predictions

Y, P = [1, 0, 0, 1, 0, 0], [0.8, 0.1, 0.3, 0.2, 0.1, 0.05]


@st.composite
def predictions_with_periods(draw):
    y, p = draw(predictions())
    return y, p, np.array(draw(st.lists(st.sampled_from("dbca"), min_size=len(y), max_size=len(y))))


def compute_reference_budget(y, p, alerts):
    """Return the `at_budget` values by sorting. Tied rows get their mean outcome."""
    top = sorted(p, reverse=True)[:alerts]
    caught = sum(y[p == risk].mean() for risk in top)
    recall = caught / y.sum() if y.any() else np.nan
    return [caught / len(top), recall, len(top), caught, y.sum()]


@given(predictions_with_periods(), st.integers(1, 25))
def test_at_budget_matches_reference_implementation(case, alerts):
    y, p, by = case
    np.testing.assert_allclose(rl.at_budget(y, p, alerts), compute_reference_budget(y, p, alerts))
    table = rl.at_budget(y, p, alerts, by=by)
    assert table.index.tolist() == sorted(set(by))
    for label, row in table.iterrows():
        np.testing.assert_allclose(
            row, compute_reference_budget(y[by == label], p[by == label], alerts)
        )


@given(predictions_with_periods(), st.integers(1, 25), st.data())
def test_result_is_independent_of_row_order(case, alerts, data):
    y, p, by = case
    order = data.draw(st.permutations(range(len(y))))
    shuffled = rl.at_budget(y[order], p[order], alerts, by=by[order])
    assert shuffled.equals(rl.at_budget(y, p, alerts, by=by))


@pytest.mark.parametrize("alerts", range(1, 7))
def test_caught_is_mean_over_all_tie_breaks(alerts):
    rows = list(zip([0, 1, 1, 0, 1, 0], [0.9, 0.4, 0.4, 0.4, 0.0, 0.0], strict=True))
    rankings = (sorted(order, key=lambda row: -row[1]) for order in itertools.permutations(rows))
    mean = np.mean([sum(y for y, _ in ranked[:alerts]) for ranked in rankings])
    assert rl.at_budget(*zip(*rows, strict=True), alerts)["caught"] == pytest.approx(mean)


def test_budget_without_ties_matches_at_threshold():
    budget, threshold = rl.at_budget(Y, P, 3), rl.at_threshold(Y, P, 0.2)
    assert budget[["precision", "recall"]].tolist() == threshold[["ppv", "sensitivity"]].tolist()


def test_tiny_risk_differences_are_not_ties_with_many_periods():
    by = np.repeat(np.arange(100_000), 2)
    table = rl.at_budget(np.tile([0, 1], 100_000), np.tile([1e-20, 2e-20], 100_000), 1, by=by)
    assert len(table) == 100_000
    assert (table["caught"] == 1).all()


def test_budget_above_row_count_flags_all_rows():
    expected = {"precision": 2 / 6, "recall": 1, "alerts": 6, "caught": 2, "events": 2}
    assert rl.at_budget(Y, P, 10**30).to_dict() == expected


def test_period_without_events_has_nan_recall_and_no_warning():
    table = rl.at_budget(Y, P, 1, by=[1, 2, 2, 1, 2, 2])
    np.testing.assert_array_equal(table, [[1, 0.5, 1, 1, 2], [0, np.nan, 1, 0, 0]])


@pytest.mark.parametrize("by", [None, [1, 2]])
def test_sample_without_events_warns_once(by):
    with pytest.warns(rl.RareEventWarning, match="recall.*no events") as caught:
        result = rl.at_budget([0, 0], [0.1, 0.2], 1, by=by)
    assert len(caught) == 1
    assert np.all(np.isnan(result["recall"]))


DATES = pd.Series(pd.to_datetime(["2013-02-01"] * 3 + ["2013-01-01"] * 3), name="when")


@pytest.mark.parametrize(
    "by",
    [
        DATES,
        DATES.dt.to_period("M"),
        DATES.dt.tz_localize("UTC"),
        DATES.dt.month_name().astype(pd.CategoricalDtype(["January", "February", "March"])),
    ],
)
def test_period_index_keeps_labels_name_and_order(by):
    table = rl.at_budget(Y, P, 1, by=by)
    assert table.index.name == "when"
    assert table.index.tolist() == [by[3], by[0]]


@pytest.mark.parametrize(
    ("alerts", "by", "message"),
    [
        (0, None, "alerts must be a whole number of at least 1"),
        (0.05, None, "alerts must be a whole number"),
        (2, "date", "by must hold one value for each row"),
        (2, [1, 2], "by has 2"),
        (2, [1, 1, 1, 2, 2, None], "by is missing.*position 5"),
        (2, DATES.shift(), "by is missing.*position 0"),
        (2, DATES[::-1], "different indexes"),
    ],
)
def test_invalid_alerts_or_by_raises(alerts, by, message):
    with pytest.raises(ValueError, match=message):
        rl.at_budget(pd.Series(Y), P, alerts, by=by)
