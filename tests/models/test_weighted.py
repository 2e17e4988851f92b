"""`Weighted` computes its weights inside ``fit``, and passes them to the final step."""

import numpy as np
import pytest
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from lightgbm import LGBMClassifier
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import rarelearn as rl
from tests.models.references import read_reference

X, y = rl.datasets.heart_failure(horizon=30)
OUTER_FOLDS = rl.datasets.heart_failure_folds()["outer"]
GLM = rl.PenalizedLogistic(penalty=0)


def test_weights_are_computed_per_training_fold():
    oof = rl.out_of_fold(rl.Weighted(GLM), X, y, OUTER_FOLDS)
    np.testing.assert_allclose(oof["prob"], read_reference("predictions")["GLM, ifw"], atol=1e-8)


def test_correction_uses_ratio_of_each_training_fold():
    oof = rl.out_of_fold(rl.Weighted(GLM, correct=True), X, y, OUTER_FOLDS)
    assert round(oof["prob"].mean(), 5) == 0.11823
    assert round(rl.brier(y, oof["prob"]), 5) == 0.09876


def test_fit_sets_ratio_and_feature_names():
    model = rl.Weighted(GLM).fit(X, y)
    assert model.ratio_ == 259 / 35
    assert list(model.feature_names_in_) == list(X)


def test_fit_clones_inner_model():
    model = rl.Weighted(GLM).fit(X, y)
    assert hasattr(model.model_, "coef_")
    assert not hasattr(GLM, "coef_")


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    "model",
    [
        rl.Weighted(make_pipeline(StandardScaler(), LogisticRegression())),
        rl.Weighted(
            make_pipeline(SimpleImputer(), make_pipeline(StandardScaler(), LogisticRegression()))
        ),
        make_pipeline(StandardScaler(), rl.Weighted(LogisticRegression())),
    ],
)
def test_only_final_pipeline_step_receives_weights(model, routing):
    scaled = StandardScaler().fit_transform(X)
    expected = LogisticRegression().fit(scaled, y, np.where(y, 259 / 35, 1)).predict_proba(scaled)
    with config_context(enable_metadata_routing=routing):
        np.testing.assert_allclose(model.fit(X, y).predict_proba(X), expected)


def test_grid_search_tunes_inner_model():
    search = GridSearchCV(rl.Weighted(GLM), {"model__penalty": [0.02, 5]}, scoring="roc_auc")
    assert search.fit(X, y).best_params_ == {"model__penalty": 0.02}


@pytest.mark.parametrize("event", [None, "Died", "Survived"])
def test_correction_has_correct_direction_with_text_labels(event):
    labels = y.map({0: "Survived", 1: "Died"})
    model = rl.Weighted(DummyClassifier(), correct=True, event=event).fit(X, labels)
    assert list(model.classes_) == ["Died", "Survived"]
    assert model.predict_proba(X)[0] == pytest.approx([35 / 294, 259 / 294])
    assert model.event_ == (event or "Died")
    assert model.ratio_ == (35 / 259 if event == "Survived" else 259 / 35)
    assert model.predict_risk(X)[0] == pytest.approx((labels == model.event_).mean())
    assert set(model.predict(X)) == {"Survived"}


def test_event_is_passed_to_inner_event_classifier():
    assert rl.Weighted(GLM, event=0).fit(X, y).model_.event_ == 0


def test_labels_differing_in_case_or_whitespace_are_one_class():
    labels = np.where(y, np.where(X["sex"], "Yes", "yes "), "No")
    assert rl.Weighted(DummyClassifier()).fit(X, labels).model_.class_prior_ == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (KNeighborsClassifier(), "KNeighborsClassifier.fit has no sample_weight"),
        (make_pipeline(StandardScaler(), KNeighborsClassifier()), "has no sample_weight"),
        (GridSearchCV(GLM, {}), "Put Weighted inside the search"),
        (LinearSVC(), "has no predict_proba"),
        (LogisticRegression(class_weight="balanced"), "weighted twice"),
        (make_sampling_pipeline(RandomOverSampler(), GLM), "changes the rows"),
    ],
)
def test_unsupported_model_raises(model, message):
    with pytest.raises((TypeError, ValueError), match=message):
        rl.Weighted(model).fit(X, y)


@pytest.mark.parametrize(
    ("correct", "outcomes", "message"),
    [
        (False, y[::-1], "different indexes"),
        (False, 0 * y, "one class only"),
        ("no", y, "True or False"),
    ],
)
def test_invalid_arguments_raise(correct, outcomes, message):
    with pytest.raises(ValueError, match=message):
        rl.Weighted(GLM, correct=correct).fit(X, outcomes)


@parametrize_with_checks(
    [
        rl.Weighted(LogisticRegression(max_iter=1000)),
        rl.Weighted(rl.PenalizedLogistic(penalty=0.01), correct=True),
    ]
)
def test_passes_scikit_learn_estimator_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "model",
    [
        LGBMClassifier(is_unbalance=True),
        LGBMClassifier(scale_pos_weight=19),
        BaggingClassifier(LogisticRegression(class_weight="balanced")),
    ],
)
def test_model_with_class_weights_raises(model):
    with pytest.raises(ValueError, match="weighted twice"):
        rl.Weighted(model, correct=True).fit(*rl.datasets.heart_failure(30))


def test_neutral_class_weight_parameters_are_accepted():
    model = LGBMClassifier(n_estimators=2, is_unbalance=False, scale_pos_weight=1.0, verbose=-1)
    assert rl.Weighted(model).fit(*rl.datasets.heart_failure(30)).ratio_ == 259 / 35
