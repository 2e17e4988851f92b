import importlib.metadata
import importlib.util
import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

import rarelearn as rl
from tests.stats.strategies import predictions


@given(st.floats(0.01, 1e4), st.floats(0.01, 1e4))
def test_expected_costs_are_equal_at_cost_threshold(miss, false_alarm):
    t = rl.cost_threshold(miss, false_alarm)
    assert t * miss == pytest.approx((1 - t) * false_alarm)


def test_false_alarm_cost_defaults_to_one():
    assert rl.cost_threshold(19) == 0.05


@pytest.mark.filterwarnings("ignore::rarelearn.RareEventWarning")
@given(predictions(), st.sampled_from([0, 0.1, 0.25, 0.5]))
def test_risk_equal_to_threshold_is_flagged_by_every_function(case, t):
    y, p = case
    (cleared, false_alarms), (missed, caught) = confusion_matrix(y, p >= t)
    result = rl.at_threshold(y, p, t)
    assert result["caught":].tolist() == [caught, missed, false_alarms, cleared]
    assert result["specificity"] == cleared / (cleared + false_alarms)
    benefit = (caught - false_alarms * t / (1 - t)) / len(y)
    assert rl.net_benefit(y, p, t)["model"].item() == pytest.approx(benefit)
    oof = pd.DataFrame({"fold": 1, "observed": y, "prob": p})
    assert rl.summarize(oof, t)["sensitivity"].item() == result["sensitivity"] == caught / y.sum()


def test_rates_use_correct_denominators():
    counts = [2, 3, 7, 13]  # caught, missed, false alarms, cleared
    y, p = np.repeat([1, 1, 0, 0], counts), np.repeat([0.9, 0.1, 0.9, 0.1], counts)
    rates = {"sensitivity": 2 / 5, "specificity": 13 / 20, "ppv": 2 / 9, "npv": 13 / 16}
    assert rl.at_threshold(y, p, 0.5)[:"accuracy"].to_dict() == rates | {"accuracy": 15 / 25}


def test_undefined_rates_are_nan_with_one_warning():
    with pytest.warns(rl.RareEventWarning, match="no events.*no case is flagged") as caught:
        rates = rl.at_threshold([0, 0], [0.1, 0.2], 0.5)
    assert len(caught) == 1
    assert list(rates.index[rates.isna()]) == ["sensitivity", "ppv"]


@pytest.mark.filterwarnings("ignore")  # warnings raised inside dcurves
def test_net_benefit_matches_dcurves():
    if not importlib.util.find_spec("dcurves"):
        fail_or_skip = pytest.fail if os.environ.get("RARELEARN_REQUIRE_PEERS") else pytest.skip
        fail_or_skip("dcurves is not installed; .ci/run adds it where pandas is old enough for it")
    from dcurves import dca

    data = pd.read_csv(
        importlib.metadata.distribution("dcurves").locate_file("dcurves/data/df_binary.csv")
    )
    # dcurves moves a risk of exactly 0 below 0, so it alone is not flagged at a threshold of 0.
    for model, first_percent in [("cancerpredmarker", 0), ("famhistory", 1)]:
        thresholds = [i / 100 for i in range(first_percent, 100)]
        expected = dca(data, outcome="cancer", modelnames=[model], thresholds=thresholds)
        expected = expected.pivot(index="threshold", columns="model", values="net_benefit")
        actual = rl.net_benefit(data["cancer"], data[model], thresholds)
        np.testing.assert_allclose(actual, expected[[model, "all", "none"]], rtol=0, atol=1e-12)


def test_threshold_of_zero_flags_risk_of_zero():
    [[model, treat_all, _]] = rl.net_benefit([1, 0, 0, 0], [0, 0, 0, 1], [0]).to_numpy()
    assert model == treat_all == 0.25


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rl.cost_threshold(miss=-1), "miss must be"),
        (lambda: rl.cost_threshold(9, np.nan), "false_alarm must be"),
        (lambda: rl.at_threshold([1, 0], [0.5, 0.1], 10), "divide it by 100"),
        (lambda: rl.net_benefit([1, 0], [0.5, 0.1], [0.5, 1]), "below 1"),
    ],
)
def test_invalid_costs_and_thresholds_raise(call, message):
    with pytest.raises(ValueError, match=message):
        call()
