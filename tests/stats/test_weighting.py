import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn.utils.class_weight import compute_sample_weight

import rarelearn as rl
from tests.stats.strategies import predictions


@given(predictions())
def test_weights_match_balanced_weights_scaled_to_minimum_of_one(case):
    balanced = compute_sample_weight("balanced", case[0])
    np.testing.assert_allclose(rl.ifw_weights(case[0]), balanced / balanced.min())


@given(predictions(), st.floats(0.01, 1000))
def test_correction_subtracts_log_ratio_from_log_odds(case, ratio):
    p = case[1]
    np.testing.assert_allclose(rl.prior_correct(p, ratio), expit(logit(p) - np.log(ratio)))


def test_correction_preserves_index_and_risks_of_zero_and_one():
    p = pd.Series([0, 1, 0.5, 0.5], index=list("dcba"))
    assert rl.prior_correct(p, [9, 9, 9, 3]).to_dict() == {"d": 0, "c": 1, "b": 0.1, "a": 0.25}


def test_correction_broadcasts_scalar_risk_over_ratios():
    assert rl.prior_correct(0.5, [9, 3]).tolist() == [0.1, 0.25]


def test_correction_of_scalar_zero_or_one_is_python_float():
    assert [repr(rl.prior_correct(p, 9)) for p in (0, 1)] == ["0.0", "1.0"]


def test_corrected_one_half_equals_cost_threshold_exactly():
    ratios = np.arange(1, 200)
    assert rl.prior_correct(0.5, ratios).tolist() == (1 / (1 + ratios)).tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rl.ifw_weights([0, 0]), "0 events"),
        (lambda: rl.ifw_weights([1, 1]), "0 non-events"),
        (lambda: rl.prior_correct(0.5, 0), "ratio must be"),
        (lambda: rl.prior_correct(50, 9), "divide it by 100"),
        (lambda: rl.prior_correct([0.5, 0.5], [1, 2, 3]), "lengths differ"),
        (lambda: rl.prior_correct(pd.Series([0.5]), pd.Series([9], [7])), "different indexes"),
    ],
)
def test_invalid_arguments_raise(call, message):
    with pytest.raises(ValueError, match=message):
        call()
