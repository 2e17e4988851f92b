import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics

import rarelearn as rl
from tests.stats.strategies import predictions


@given(predictions())
def test_scores_match_scikit_learn(case):
    assert rl.log_loss(*case) == pytest.approx(metrics.log_loss(*case), rel=1e-12)
    assert rl.deviance(*case) == pytest.approx(2 * metrics.log_loss(*case), rel=1e-12)
    assert rl.brier(*case) == pytest.approx(metrics.brier_score_loss(*case), rel=1e-12)
    assert rl.auc(*case) == pytest.approx(metrics.roc_auc_score(*case), abs=1e-12)


@given(predictions())
def test_loss_shares_sum_to_totals(case):
    table = rl.loss_shares(*case)
    summed = table.loc[["event", "non-event"], ["count", "total", "share"]].sum()
    np.testing.assert_allclose(summed, [len(case[0]), metrics.log_loss(*case, normalize=False), 1])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_risk_of_zero_or_one_has_infinite_loss_if_wrong_and_zero_if_correct(dtype):
    p = np.array([0, 1], dtype)
    assert rl.log_loss([1, 1], p) == rl.log_loss([0, 0], p) == np.inf
    assert rl.log_loss([0, 1], p) == 0


@pytest.mark.parametrize("y", [[1], [0], [0, 1, 0]])
def test_zero_loss_is_not_negative_zero(y):
    assert str(rl.log_loss(y, y)) == str(rl.deviance(y, y)) == "0.0"
    assert rl.loss_shares(y, y)["total"].map(str).tolist() == ["0.0"] * 3


def test_infinite_loss_does_not_affect_other_class_total():
    table = rl.loss_shares([1, 0, 0], [0, 0.5, 0.75])
    assert table["total"].tolist() == pytest.approx([np.inf, np.log(8), np.inf])
    assert table["mean"].tolist() == pytest.approx([np.inf, np.log(8) / 2, np.inf])


def test_losses_are_defined_without_events():
    y, p = [0] * 40, [0.1] * 40
    assert (rl.log_loss(y, p), rl.brier(y, p)) == pytest.approx((-np.log(0.9), 0.01))
    assert rl.loss_shares(y, p).loc["event", "share"] == 0


def test_auc_is_undefined_without_events():
    y, p = [0] * 40, [0.1] * 40
    with pytest.warns(rl.RareEventWarning, match="no events") as caught:
        assert np.isnan(rl.auc(y, p))
    assert [warning.filename for warning in caught] == [__file__]


def test_auc_is_undefined_without_non_events():
    with pytest.warns(rl.RareEventWarning, match="no non-events"):
        assert np.isnan(rl.auc([1, 1], [0.2, 0.6]))
