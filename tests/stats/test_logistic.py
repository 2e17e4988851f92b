"""The NumPy logistic regression stops where scikit-learn's does, since answer keys depend on it."""

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from rarelearn.stats._logistic import fit_unpenalized


def load_data(name):
    X, y = getattr(rl.datasets, name)()
    return X.select_dtypes("number").to_numpy(float), y.to_numpy(bool)


def compute_reference_log_odds(X, y, weights=None, tolerance=1e-4):
    regression = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=tolerance)
    model = make_pipeline(StandardScaler(), regression)
    return model.fit(X, y, logisticregression__sample_weight=weights).decision_function(X)


@pytest.mark.parametrize("name", ["heart_failure", "abalone", "wine"])
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("tolerance", [1e-2, 1e-4, 1e-10])
def test_log_odds_match_newton_cholesky(name, is_weighted, tolerance):
    X, y = load_data(name)
    weights = rl.ifw_weights(y) if is_weighted else None
    actual = fit_unpenalized(X, y, weights, tolerance).predict_log_odds(X)
    assert actual == pytest.approx(compute_reference_log_odds(X, y, weights, tolerance), abs=1e-8)


def test_separated_classes_stop_at_the_same_iteration_as_newton_cholesky():
    X, y = np.arange(20.0)[:, None], np.arange(20) >= 15
    actual = fit_unpenalized(X, y).predict_log_odds(X)
    assert actual == pytest.approx(compute_reference_log_odds(X, y), abs=1e-8)
