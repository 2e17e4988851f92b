"""Resampling and weights must apply only to a model's training rows.

The tests also run the incorrect procedure, to show that these data can expose the error.
"""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import rarelearn as rl
from rarelearn._compat import create_logistic_regression

LOGISTIC = create_logistic_regression(alpha=0, solver="newton-cholesky")
parametrize_samplers = pytest.mark.parametrize(
    "sampler", [RandomOverSampler, SMOTE, RandomUnderSampler]
)


def predict_out_of_fold(model, X, y):
    return rl.out_of_fold(model, X, y, rl.assign_folds(y, 5))["prob"]


def create_calibrated(model):
    return CalibratedClassifierCV(model, cv=3, ensemble=False)


@pytest.fixture(scope="module")
def rare_event_data():
    """About 5% events, which three predictors partly explain."""
    rng = np.random.RandomState(0)
    X = rng.normal(size=(4000, 3))
    return X, (rng.uniform(size=len(X)) < expit(-3.4 + 0.6 * X.sum(axis=1))).astype(int)


def assert_calibrated(y, p):
    assert p.mean() == pytest.approx(y.mean(), abs=0.005)
    assert rl.calibration_line(y, p)["slope"] == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("sampler", [RandomOverSampler, SMOTE])
def test_oversampling_inflates_auc_on_noise_only_before_split(sampler):
    X, y = np.random.RandomState(0).normal(size=(1200, 10)), np.repeat([1, 0], [60, 1140])
    forest = RandomForestClassifier(n_estimators=15, random_state=0)
    X_leaky, y_leaky = sampler(random_state=0).fit_resample(X, y)
    assert rl.auc(y_leaky, predict_out_of_fold(forest, X_leaky, y_leaky)) > 0.97
    p = predict_out_of_fold(make_pipeline(sampler(random_state=0), forest), X, y)
    assert rl.auc(y, p) == pytest.approx(0.5, abs=0.11)  # three standard errors


@parametrize_samplers
def test_sampler_receives_training_rows_only(rare_event_data, sampler):
    X, y = rare_event_data
    held_out = rl.assign_folds(y, 5) == 1
    reference = LogisticRegression(**LOGISTIC.get_params())
    reference.fit(*sampler(random_state=0).fit_resample(X[~held_out], y[~held_out]))
    p = predict_out_of_fold(make_pipeline(sampler(random_state=0), LOGISTIC), X, y)
    assert p[held_out].to_numpy() == pytest.approx(reference.predict_proba(X[held_out])[:, 1])


@parametrize_samplers
def test_calibration_corrects_resampling_only_on_original_rows(rare_event_data, sampler):
    X, y = rare_event_data
    step = sampler(random_state=0)
    assert predict_out_of_fold(make_pipeline(step, create_calibrated(LOGISTIC)), X, y).mean() > 0.3
    assert_calibrated(
        y, predict_out_of_fold(create_calibrated(make_pipeline(step, LOGISTIC)), X, y)
    )


def test_calibration_corrects_weights_only_if_calibrator_is_unweighted(rare_event_data):
    X, y = rare_event_data
    assert predict_out_of_fold(rl.Weighted(create_calibrated(LOGISTIC)), X, y).mean() > 0.3
    assert_calibrated(y, predict_out_of_fold(create_calibrated(rl.Weighted(LOGISTIC)), X, y))


def test_weighted_calibrator_fit_overestimates_risk(rare_event_data):
    X, y = rare_event_data
    model = create_calibrated(LOGISTIC).fit(X, y, sample_weight=rl.ifw_weights(y))
    assert model.predict_proba(X)[:, 1].mean() > 0.3


def test_weighted_rejects_pipeline_with_sampler(rare_event_data):
    with pytest.raises(TypeError, match="changes the rows"):
        rl.Weighted(make_pipeline(SMOTE(), LOGISTIC)).fit(*rare_event_data)
