import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_out_of_fold_matches_cross_val_predict_in_input_order(n_jobs):
    X, y = (part.sample(frac=0.5, random_state=0) for part in rl.datasets.abalone())
    columns = make_column_transformer((OneHotEncoder(), ["sex"]), remainder=StandardScaler())
    model, folds = make_pipeline(columns, LogisticRegression()), rl.assign_folds(y)
    expected = cross_val_predict(model, X, y, cv=PredefinedSplit(folds), method="predict_proba")
    labels = y.map({1: "aged", 0: "other"})  # the event sorts first
    oof = rl.out_of_fold(model, X, labels, folds, event="aged", n_jobs=n_jobs)
    table = pd.DataFrame({"fold": folds, "observed": y, "prob": expected[:, 1]})
    pd.testing.assert_frame_equal(oof, table)


def test_event_can_be_set_in_both_model_and_call():
    X, y = rl.datasets.heart_failure()
    labels, folds = y.map({1: "Died", 0: "Survived"}), rl.assign_folds(y)
    with_event = rl.Weighted(rl.PenalizedLogistic(penalty=0.05, event="Died"), event="Died")
    without_event = rl.Weighted(rl.PenalizedLogistic(penalty=0.05))
    actual = rl.out_of_fold(with_event, X, labels, folds, event="Died")
    pd.testing.assert_frame_equal(actual, rl.out_of_fold(without_event, X, y, folds))


def test_forward_folds_train_on_earlier_folds_only():
    y, folds = [1, 0, 0, 0, 1, 1], [1, 1, 2, 2, 3, 3]
    oof = rl.out_of_fold(DummyClassifier(), np.zeros((6, 1)), y, folds, forward=True)
    assert oof["prob"].to_dict() == {2: 0.5, 3: 0.5, 4: 0.25, 5: 0.25}


def test_training_set_without_events_raises_with_fold_label():
    with pytest.raises(ValueError, match="fold b hold no events.*Try stratified"):
        rl.out_of_fold(DummyClassifier(), np.zeros((4, 1)), [0, 0, 1, 0], list("aabb"))


def test_mismatched_indexes_raise():
    X, y = rl.datasets.heart_failure()
    with pytest.raises(ValueError, match="X and y have different indexes"):
        rl.out_of_fold(DummyClassifier(), X.sort_values("age"), y, rl.assign_folds(y))


def test_separation_warning_lists_folds():
    x = np.arange(20.0)[:, None]
    with pytest.warns(rl.RareEventWarning, match="separation.*folds 1, 2"):
        rl.out_of_fold(create_logistic_regression(alpha=0), x, x[:, 0] > 15, [1, 2] * 10)


OOF = pd.DataFrame(
    {
        "fold": [1, 1, 2, 2, 3, 3],
        "observed": [1, 0, 1, 0, 0, 0],
        "prob": [0.5, 0.1, 0.2, 0.2, 0.1, 0.3],
    }
)


def test_fold_without_events_has_losses_and_warns_once():
    with pytest.warns(rl.RareEventWarning, match=r"No events in 1 of 3 folds \(fold 3\)") as caught:
        empty = rl.fold_scores(OOF).loc[3]
    assert len(caught) == 1
    assert empty[["log_loss", "brier"]].tolist() == pytest.approx([-np.log(0.63) / 2, 0.05])
    assert empty[["auc", "sensitivity"]].isna().all()


def test_summary_averages_defined_folds_in_model_order():
    oof = pd.concat([OOF.assign(model="z"), OOF.assign(model="a")])
    with pytest.warns(rl.RareEventWarning, match="1 of 3 folds") as caught:
        summary = rl.summarize(oof)
    assert len(caught) == 1
    assert list(summary.index) == ["z", "a"]
    assert summary.loc["z", ["auc", "sensitivity"]].tolist() == [0.75, 0.5]


def test_pooled_summary_scores_all_rows_together():
    assert rl.summarize(OOF, pooled=True)["auc"].item() == 6.5 / 8


def test_summarize_error_lists_missing_columns():
    with pytest.raises(ValueError, match="lacks the columns.*'fold'"):
        rl.summarize(OOF.drop(columns="fold"))


def test_out_of_fold_uses_event_of_model():
    X, y = rl.datasets.heart_failure(30)
    folds, model = rl.assign_folds(y), rl.PenalizedLogistic(penalty=0.05, event=0)
    actual = rl.out_of_fold(model, X, y, folds)
    expected = rl.out_of_fold(rl.PenalizedLogistic(penalty=0.05), X, 1 - y, folds)
    pd.testing.assert_frame_equal(actual, expected)


def test_selection_runs_uses_event_of_model():
    X, y = rl.datasets.heart_failure(30)
    model = rl.PenalizedLogistic(penalty=0.05, event=0)
    assert set(rl.selection_runs(model, X, y, repeats=2, resample="bootstrap")["events"]) == {259}


def test_conflicting_events_raise():
    X, y = rl.datasets.heart_failure(30)
    model = rl.PenalizedLogistic(penalty=0.05, event=0)
    with pytest.raises(ValueError, match="different events"):
        rl.out_of_fold(model, X, y, rl.assign_folds(y), event=1)


def test_polars_input_matches_pandas():
    polars = pytest.importorskip("polars")
    X, y = rl.datasets.heart_failure(30)
    folds, model = rl.assign_folds(y.to_numpy()), rl.PenalizedLogistic(penalty=0.05)
    actual = rl.out_of_fold(
        model, polars.DataFrame(X.to_dict("list")), polars.Series(y.tolist()), folds
    )
    np.testing.assert_allclose(actual, rl.out_of_fold(model, X, y, folds))


def test_smote_error_reports_fold_and_event_count():
    X, y = np.random.RandomState(0).randn(60, 2), np.arange(60) < 6
    model = make_sampling_pipeline(SMOTE(), rl.PenalizedLogistic(penalty=0.05))
    with pytest.raises(ValueError, match="fold 1 hold 4 events.*k_neighbors"):
        rl.out_of_fold(model, X, y, rl.assign_folds(y, 3))


def test_frozen_estimator_raises():
    X, y = rl.datasets.heart_failure(30)
    model = FrozenEstimator(rl.PenalizedLogistic(penalty=0.05).fit(X, y))
    with pytest.raises(TypeError, match="may have been trained on the held-out rows"):
        rl.out_of_fold(model, X, y, rl.assign_folds(y))


def test_float32_risk_that_equals_the_threshold_is_flagged():
    oof = pd.DataFrame({"fold": 1, "observed": [1, 0], "prob": np.float32([0.7, 0.1])})
    assert rl.fold_scores(oof, threshold=0.7)["sensitivity"].tolist() == [1]
