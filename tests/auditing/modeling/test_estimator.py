"""Which models the audit accepts, and what each receives in a fold."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTENC
from imblearn.pipeline import make_pipeline as make_resampling_pipeline
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import rarelearn as rl
from rarelearn.auditing.modeling.estimator import PreprocessedClassifier
from tests.auditing.helpers import (
    any_line_contains,
    get_auc,
    make_patients,
    prepare_table,
    run_fast_audit,
)


@pytest.mark.slow
def test_held_out_row_does_not_affect_risks_in_its_fold():
    frame = make_patients().assign(marker=lambda f: f["marker"].mask(f.index % 9 == 4))
    changed = frame.copy()
    changed.loc[0, ["marker", "age", "ward"]] = [1e4, 500, "west"]
    for model in (None, LogisticRegression()):
        before, after = (rl.audit(f, "died", model=model).oof for f in (frame, changed))
        is_changed = (before["prob"] - after["prob"]).abs()[1:] > 1e-12
        assert is_changed.equals(before["fold"][1:] != before["fold"][0])


def test_custom_model_is_cloned_and_seeded():
    forest = RandomForestClassifier(5)
    assert run_fast_audit(make_patients(), model=forest).oof.equals(
        run_fast_audit(make_patients(), model=forest).oof
    )
    assert forest.random_state is None
    assert not hasattr(forest, "estimators_")


def test_column_transformer_receives_named_columns():
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer((numbers, ["age", "marker"]), (OneHotEncoder(), ["ward"]))
    model = make_pipeline(columns, LogisticRegression())
    frame = make_patients()
    expected = rl.out_of_fold(model, frame, frame["died"], rl.assign_folds(frame["died"]))
    pd.testing.assert_frame_equal(run_fast_audit(frame, model=model).oof, expected)


@pytest.mark.parametrize("cv", [GroupKFold(3), 3, None])
def test_inner_folds_do_not_split_groups(cv):
    table = prepare_table(make_patients())
    groups = np.arange(400) // 4
    model = PreprocessedClassifier(CalibratedClassifierCV(LogisticRegression(), cv=cv), groups, 0)
    inner = model.fit(table.X.iloc[:400], table.y[:400]).model_
    splits = list(inner.cv.split(groups, table.y[:400]))
    assert len(splits) == len(inner.calibrated_classifiers_) > 1
    assert not any(set(groups[train]) & set(groups[held_out]) for train, held_out in splits)


def test_group_splitter_receives_audit_groups():
    model = CalibratedClassifierCV(LogisticRegression(), cv=GroupKFold(3))
    assert get_auc(run_fast_audit(make_patients(), model=model, groups=np.arange(400) // 4)) > 0.65


def test_group_splitter_without_groups_raises():
    model = CalibratedClassifierCV(LogisticRegression(), cv=GroupKFold(3))
    with pytest.raises(ValueError, match="GroupKFold needs groups"):
        run_fast_audit(make_patients(), model=model)


@pytest.fixture
def fitted_model():
    frame = make_patients()
    return LogisticRegression().fit(frame[["age"]], frame["died"])


def test_frozen_model_raises(fitted_model):
    frozen = FrozenEstimator(fitted_model)
    for model in (frozen, CalibratedClassifierCV(frozen)):
        with pytest.raises(TypeError, match="FrozenEstimator.*rl.validate"):
            run_fast_audit(make_patients(), model=model)


def test_only_fitted_model_gets_already_fitted_warning(fitted_model):
    frame = make_patients()
    assert any_line_contains(run_fast_audit(frame, model=fitted_model).warnings, "already fitted")
    assert not any_line_contains(run_fast_audit(frame).warnings, "already fitted")


def test_audit_event_overrides_model_event():
    report = run_fast_audit(make_patients(), model=rl.PenalizedLogistic(penalty=0.01, event=0))
    assert report.oof.equals(
        run_fast_audit(make_patients(), model=rl.PenalizedLogistic(penalty=0.01)).oof
    )
    assert any_line_contains(report.warnings, "event= of its own")


@pytest.fixture
def incomplete_patients():
    return make_patients().assign(
        age=lambda f: f["age"].mask(f.index % 9 == 0), ward=lambda f: f["ward"].mask(f.index < 20)
    )


@pytest.mark.parametrize("categorical_features", [["ward"], "auto"])
def test_smotenc_receives_categorical_columns_by_name(categorical_features, incomplete_patients):
    model = make_resampling_pipeline(SMOTENC(categorical_features), LogisticRegression())
    report = run_fast_audit(incomplete_patients, model=model)
    assert get_auc(report) > 0.65
    assert report.summary.loc["model", "mean_prob"] > 0.25


def test_smotenc_with_unknown_column_raises(incomplete_patients):
    model = make_resampling_pipeline(SMOTENC(["wards"]), LogisticRegression())
    with pytest.raises(ValueError, match="'wards' is not among the predictors"):
        run_fast_audit(incomplete_patients, model=model)


@pytest.mark.parametrize(
    ("models", "message"),
    [({}, "empty"), ({"baseline": None}, "name"), ({1: None}, "name"), ({"a": "glm"}, "'glm'")],
)
def test_invalid_model_dict_raises(models, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rl.audit(make_patients(), "died", model=models)


@pytest.mark.slow
def test_model_without_predict_proba_raises():
    with pytest.raises(TypeError, match="predict_proba"):
        rl.audit(make_patients(), "died", model=LinearSVC())
