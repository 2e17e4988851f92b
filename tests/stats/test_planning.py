"""Riley's criteria against pmsampsize's results, and against their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from scipy.stats import norm

import rarelearn as rl
from rarelearn.stats.planning import compute_max_r2, convert_auc_to_r2

ignore_strong_auc_warning = pytest.mark.filterwarnings(
    "ignore:The model that you expect has an AUC above"
)


@ignore_strong_auc_warning
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"r2": 0.288, "parameters": 24, "prevalence": 0.174}, [623, 662, 221, 662]),
        ({"r2": 0.288, "parameters": 36, "prevalence": 0.174}, [934, 992, 221, 992]),
        # The first two are published; the Python package pmsampsize gave the rest.
        ({"r2": 0.05, "parameters": 10, "prevalence": 0.03}, [1750, 821, 45, 1750]),
        ({"r2": 0.1, "parameters": 2, "prevalence": 0.5}, [170, 50, 385, 385]),
        ({"r2": 0.2, "parameters": 5, "prevalence": 0.1, "shrinkage": 0.8}, [87, 185, 139, 185]),
        ({"auc": 0.8, "parameters": 11, "prevalence": 0.05}, [1534, 645, 73, 1534]),
    ],
)
def test_sample_size_matches_pmsampsize(arguments, expected):
    result = rl.sample_size(**arguments)
    assert result.index.tolist() == ["shrinkage", "optimism", "overall_risk", "required"]
    assert result.tolist() == expected


@pytest.mark.parametrize("prevalence", [0.005, 0.174, 0.5])
@pytest.mark.parametrize("parameter", ["auc", "r2"])
def test_auc_above_0_8_warns_once_for_auc_or_r2(parameter, prevalence):
    def compute_sample_size(auc):
        value = auc if parameter == "auc" else convert_auc_to_r2(auc, prevalence)
        return rl.sample_size(parameters=10, prevalence=prevalence, **{parameter: value})

    compute_sample_size(0.8)  # any warning here is an error
    with pytest.warns(rl.RareEventWarning, match="too few rows. Pavlou") as caught:
        compute_sample_size(0.81)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(("auc", "prevalence"), [(0.65, 0.2), (0.8, 0.05), (0.97, 0.02)])
def test_auc_to_r2_conversion_matches_simulation(auc, prevalence):
    n, d = 400_000, np.sqrt(2) * norm.ppf(auc)
    y = np.arange(n) < n * prevalence
    x = np.random.RandomState(0).normal(d * y)
    p = expit(logit(prevalence) + d * x - d**2 / 2)
    gain = rl.log_loss(y, np.full(n, prevalence)) - rl.log_loss(y, p)
    assert convert_auc_to_r2(auc, prevalence) == pytest.approx(1 - np.exp(-2 * gain), rel=0.03)


@pytest.mark.parametrize("prevalence", [0.01, 0.174, 0.5])
def test_max_r2_is_one_minus_squared_null_likelihood(prevalence):
    likelihood = prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)
    assert compute_max_r2(prevalence) == pytest.approx(1 - likelihood**2)


@ignore_strong_auc_warning
@given(st.integers(1, 200), st.floats(0.001, 0.5), st.floats(0.02, 0.9))
def test_shrinkage_criterion_is_minimum_sufficient_sample_size(k, prevalence, fraction):
    r2 = fraction * compute_max_r2(prevalence)
    n = rl.sample_size(r2=r2, parameters=k, prevalence=prevalence)["shrinkage"]
    shrinkage_below, shrinkage_at_n = 1 + k / (np.array([n - 1, n]) * np.log(1 - r2 / 0.9))
    assert shrinkage_below < 0.9 <= shrinkage_at_n


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"prevalence": 17.4}, "percent"),
        ({"prevalence": 0.01}, "Nagelkerke"),
        ({"prevalence": 0}, "prevalence must be above 0 and below 1, not 0.$"),
        ({"prevalence": 1}, "prevalence must be above 0 and below 1, not 1.$"),
        ({"prevalence": 1.5}, "percent"),
        ({"shrinkage": 1}, "shrinkage must be above 0 and below 1"),
        ({"shrinkage": 0.288}, "above r2"),
        ({"r2": None, "auc": 1}, "auc must be above 0.5 and below 1"),
        ({"parameters": 0}, "at least 1"),
        ({"r2": 0}, "r2 must be above 0"),
        ({"r2": None}, "exactly one of r2 and auc.*r2=None and auc=None"),
        ({"auc": 0.8}, "exactly one of r2 and auc.*r2=0.288 and auc=0.8"),
        ({"r2": None, "auc": 0.5}, "auc must be above 0.5"),
        ({"parameters": 2.5}, "whole number"),
        ({"shrinkage": 0.2}, "above r2"),
    ],
)
def test_invalid_arguments_raise(overrides, message):
    with pytest.raises(ValueError, match=message):
        rl.sample_size(**{"r2": 0.288, "parameters": 24, "prevalence": 0.174} | overrides)
