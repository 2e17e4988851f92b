"""PenalizedLogistic against glmnet, scikit-learn's conventions, and invalid input."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.model_selection import PredefinedSplit, ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from tests.course.independent_solutions.lesson05 import create_elastic_net
from tests.models.references import SHARED_DIRECTORY, read_reference
from tests.models.simulation import simulate_data

X, y = rl.datasets.heart_failure(horizon=30)
STUDY_FOLDS = rl.datasets.heart_failure_folds()
FOLDS = STUDY_FOLDS["five_fold"]
GLMNET = read_reference("glmnet")


def summarize_fit(model, X):
    """Return the columns of reference-glmnet.csv for a model fitted with ``penalty="min"``."""
    best = model.cv_curve_.loc[model.cv_curve_["deviance"].idxmin()]
    prob = model.predict_risk(X)
    return {
        "lambda_max": model.cv_curve_["lambda"][0],
        "lambda_min": model.lambda_min_,
        "lambda_1se": model.lambda_1se_,
        "deviance_min": best["deviance"],
        "se_min": best["se"],
        "kept_min": best["kept"],
        "mean_prob_min": prob.mean(),
        "sd_prob_min": prob.std(ddof=1),
    }


@pytest.mark.parametrize("row", range(4))
def test_matches_glmnet_on_heart_failure(row):
    expected = GLMNET.loc[row]
    weights = rl.ifw_weights(y) if expected["ifw"] else None
    model = rl.PenalizedLogistic(expected["l1_ratio"], "min", FOLDS).fit(X, y, weights)
    actual = summarize_fit(model, X)
    assert actual == pytest.approx(expected[list(actual)].to_dict(), abs=1e-6)


@pytest.mark.skipif(
    not (SHARED_DIRECTORY / "outside/ozone.csv").exists(), reason="needs ../shared's ozone"
)
def test_matches_glmnet_on_ozone():
    ozone = pd.read_csv(SHARED_DIRECTORY / "outside/ozone.csv")
    expected = GLMNET.loc[4]
    predictors = ozone.drop(columns=["y", "fold"])
    model = rl.PenalizedLogistic(penalty="min", cv=ozone["fold"]).fit(predictors, ozone["y"])
    actual = summarize_fit(model, predictors)
    for name in ("lambda_max", "lambda_min"):
        assert actual[name] == pytest.approx(expected[name], rel=1e-6)
    # glmnet's default tolerance puts this one a grid step lower than thresh = 1e-10 does.
    assert abs(np.log(actual["lambda_1se"] / expected["lambda_1se"])) < np.log(1e4) / 99 + 1e-6
    assert actual["lambda_1se"] == pytest.approx(0.008346706, rel=1e-6)
    for name in ("deviance_min", "se_min", "kept_min", "mean_prob_min", "sd_prob_min"):
        assert actual[name] == pytest.approx(expected[name], abs=1e-3)


def test_selected_lambdas_match_glmnet_in_all_100_study_fits():
    tuned = read_reference("tuning").query("model.str.startswith('GLMNET')")
    assert len(tuned) == 100
    for name, outer, tuning, expected in tuned.itertuples(index=False):
        folds = STUDY_FOLDS[f"penalty_{outer}_{tuning}"]
        model = rl.PenalizedLogistic(cv=folds[folds > 0])
        model = rl.Weighted(model) if "ifw" in name else model
        model.fit(X[folds > 0], y[folds > 0])
        assert getattr(model, "model_", model).lambda_ == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(("l1_ratio", "penalty"), [(1, 0), (0, 0.05), (0.5, 0.02), (1, 0.02)])
def test_matches_scikit_learn_at_fixed_lambda(l1_ratio, penalty):
    alpha = len(y) * penalty
    if penalty:
        reference = create_elastic_net(alpha, l1_ratio, tol=1e-10)
    else:
        reference = create_logistic_regression(alpha=alpha, tol=1e-10, solver="newton-cg")
    reference.set_params(max_iter=10**5)
    expected = make_pipeline(StandardScaler(), reference).fit(X, y).predict_proba(X)
    model = rl.PenalizedLogistic(l1_ratio, penalty).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-7)


@pytest.fixture(scope="module")
def tuned_model():
    return rl.PenalizedLogistic(cv=FOLDS).fit(X, y)


def test_cv_curve_has_glmnet_lambda_grid(tuned_model):
    curve = tuned_model.cv_curve_
    assert list(curve) == ["lambda", "deviance", "se", "kept"]
    assert len(curve) == 58  # glmnet's path has the same length
    assert curve["lambda"].is_monotonic_decreasing


def test_default_penalty_is_lambda_1se(tuned_model):
    assert tuned_model.lambda_ == tuned_model.lambda_1se_ > tuned_model.lambda_min_


def test_coefficient_shapes_follow_scikit_learn(tuned_model):
    assert (tuned_model.coef_.shape, tuned_model.intercept_.shape) == ((1, 11), (1,))


def test_coef_path_matches_cv_curve_and_final_coefficients(tuned_model):
    curve, path = tuned_model.cv_curve_, tuned_model.coef_path_
    assert list(path) == list(X)
    assert list(path.index) == list(curve["lambda"])
    assert (path != 0).sum(axis=1).tolist() == curve["kept"].tolist()
    np.testing.assert_allclose(path.loc[tuned_model.lambda_], tuned_model.coef_[0], atol=1e-6)


def test_selected_lists_nonzero_coefficients(tuned_model):
    assert tuned_model.selected_ == X.columns[tuned_model.coef_[0] != 0].tolist()


def test_fold_counts_attribute_matches_fold_counts(tuned_model):
    pd.testing.assert_frame_equal(tuned_model.fold_counts_, rl.fold_counts(y, FOLDS))


def test_refit_at_fixed_lambda_removes_tuning_attributes():
    model = rl.PenalizedLogistic().fit(X, y).set_params(penalty=0.03).fit(X, y)
    assert model.lambda_ == 0.03
    assert not hasattr(model, "cv_curve_")


def test_every_form_of_cv_gives_same_curve():
    folds = rl.assign_folds(y, 5, seed=7)
    splitter = PredefinedSplit(folds)
    expected = rl.PenalizedLogistic(cv=5, seed=7).fit(X, y).cv_curve_
    letters = folds.map(dict(enumerate("abcde", 1)))
    for cv in (folds, folds.tolist(), letters, splitter, list(splitter.split())):
        pd.testing.assert_frame_equal(rl.PenalizedLogistic(cv=cv).fit(X, y).cv_curve_, expected)


@pytest.mark.parametrize("as_masks", [False, True])
def test_list_of_splits_inside_out_of_fold_raises(as_masks):
    masks = [(FOLDS.to_numpy() != k, FOLDS.to_numpy() == k) for k in range(1, 6)]
    splits = masks if as_masks else list(PredefinedSplit(FOLDS).split())
    with pytest.raises(ValueError, match=r"splits that do not index the 23\d rows.*or a splitter"):
        rl.out_of_fold(rl.PenalizedLogistic(cv=splits), X, y, FOLDS)


def test_seed_changes_curve():
    first, second = (rl.PenalizedLogistic(cv=5, seed=seed).fit(X, y).cv_curve_ for seed in (7, 8))
    assert not second.equals(first)


def test_splitter_may_train_on_subset_of_remaining_rows():
    cv = ShuffleSplit(3, test_size=50, train_size=150, random_state=0)
    assert rl.PenalizedLogistic(cv=cv).fit(X, y).fold_counts_["train_size"].tolist() == [150] * 3


def test_zero_weight_is_equivalent_to_dropping_row():
    included = X["age"] < 80
    weighted = rl.PenalizedLogistic(penalty="min").fit(X, y, 1000.0 * included)
    dropped = rl.PenalizedLogistic(penalty="min").fit(X[included], y[included])
    np.testing.assert_allclose(weighted.coef_, dropped.coef_, atol=1e-9)


def test_wide_data_uses_lambda_min_ratio_of_one_percent():
    lambdas = rl.PenalizedLogistic(cv=3).fit(*simulate_data(30, 60)).cv_curve_["lambda"]
    assert lambdas[1] / lambdas[0] == pytest.approx(0.01 ** (1 / 99))


def simulate_collinear_pair(noise_scale, seed):
    """Return X and y, where y depends on the small difference between X's two columns.

    The true AUC is about 0.9.
    """
    rng = np.random.RandomState(seed)
    x, noise = rng.randn(2, 5000)
    return np.c_[x, x + noise_scale * noise], rng.logistic(-5 + 1.5 * x + 1.5 * noise) > 0


@pytest.mark.parametrize("n_lambdas", [100, 25])
@pytest.mark.parametrize(("l1_ratio", "noise_scale"), [(0, 0.15), (0, 0.003), (1, 0.003)])
def test_grid_is_extended_when_minimum_is_at_last_lambda(l1_ratio, noise_scale, n_lambdas):
    train = simulate_collinear_pair(noise_scale, seed=0)
    X_test, y_test = simulate_collinear_pair(noise_scale, seed=1)
    best_auc = rl.auc(y_test, rl.PenalizedLogistic(penalty=0).fit(*train).predict_risk(X_test))
    model = rl.PenalizedLogistic(l1_ratio, "min", cv=5, n_lambdas=n_lambdas)
    risk = model.fit(*train).predict_risk(X_test)
    assert rl.auc(y_test, risk) == pytest.approx(best_auc, abs=0.003)
    assert rl.calibration_line(y_test, risk)["slope"] == pytest.approx(1, abs=0.15)
    assert model.cv_curve_["lambda"].is_monotonic_decreasing
    unextended = model.set_params(extend=False).fit(*train)
    assert unextended.lambda_ == unextended.cv_curve_["lambda"].iloc[-1]
    assert rl.auc(y_test, unextended.predict_risk(X_test)) < best_auc - 0.02


def test_constant_predictors_predict_prevalence():
    model = rl.PenalizedLogistic().fit(np.ones((294, 2)), y)
    assert model.selected_ == []
    assert model.predict_risk([[1, 1]])[0] == pytest.approx(35 / 294)


@pytest.mark.parametrize("n", range(280, 295))
def test_weighted_null_model_predicts_exactly_one_half(n):
    model = rl.PenalizedLogistic(penalty=1).fit(X[:n], y[:n], rl.ifw_weights(y[:n]))
    assert set(model.predict_risk(X)) == {0.5}
    assert set(model.predict(X)) == {1}


parametrize_labels = pytest.mark.parametrize(
    ("other", "label", "event"),
    [
        ("No", "Yes", None),
        (False, True, None),
        ("Survived", "Died", None),
        ("Survived", "Died", "died"),
        (2, 1, None),
    ],
)


@parametrize_labels
def test_fit_is_invariant_to_label_encoding(other, label, event):
    labels = y.map({0: other, 1: label})
    reference = rl.PenalizedLogistic(penalty="min").fit(X, y)
    model = rl.PenalizedLogistic(penalty="min", event=event).fit(X, labels)
    assert model.event_ == label
    assert list(model.classes_) == sorted([other, label])
    np.testing.assert_allclose(model.coef_, reference.coef_)
    risk = model.predict_proba(X)[:, list(model.classes_).index(label)]
    np.testing.assert_allclose(risk, reference.predict_risk(X))
    assert (model.predict(X) == label).tolist() == (risk >= 0.5).tolist()


@parametrize_labels
@pytest.mark.parametrize("scoring", ["roc_auc", "neg_log_loss"])
def test_scikit_learn_scores_are_invariant_to_label_encoding(scoring, other, label, event):
    labels = y.map({0: other, 1: label})
    model = rl.PenalizedLogistic(penalty=0.02, event=event)
    expected = cross_val_score(rl.PenalizedLogistic(penalty=0.02), X, y, scoring=scoring)
    np.testing.assert_allclose(cross_val_score(model, X, labels, scoring=scoring), expected)


def test_majority_label_can_be_event():
    model = rl.PenalizedLogistic(penalty=0.02, event=0).fit(X, y)
    np.testing.assert_allclose(model.coef_, -rl.PenalizedLogistic(penalty=0.02).fit(X, y).coef_)


def test_training_set_without_events_raises_with_fold_label():
    with pytest.raises(ValueError, match="training rows for fold 3 hold no events.*stratified"):
        rl.PenalizedLogistic(cv=FOLDS.where(y == 0, 3)).fit(X, y)


@pytest.mark.parametrize("cv", [5, np.arange(50) % 5])
def test_fewer_events_than_folds_warns_once(cv):
    with pytest.warns(rl.RareEventWarning, match="some folds must be empty") as caught:
        model = rl.PenalizedLogistic(cv=cv).fit(simulate_data(50, 2)[0], np.arange(50) < 3)
    assert len(caught) == 1
    assert np.isfinite(model.cv_curve_).all(axis=None)


def test_separation_warns_only_without_penalty():
    separable = simulate_data(50, 2, noise=0)
    with pytest.warns(rl.RareEventWarning, match="Perfect separation"):
        rl.PenalizedLogistic(penalty=0).fit(*separable)
    assert "x0" in rl.PenalizedLogistic(cv=5).fit(*separable).selected_


@pytest.mark.parametrize(
    ("parameters", "inputs", "message"),
    [
        ({"l1_ratio": 50}, {}, "l1_ratio must be from 0"),
        ({"penalty": "l1"}, {}, "set l1_ratio"),
        ({"penalty": -1}, {}, "at least 0"),
        ({"penalty": np.array([0.1, 0.2])}, {}, "one lambda"),
        ({"n_lambdas": 1}, {}, "n_lambdas must be a whole number of at least 10"),
        ({"cv": 1}, {}, "cv must be a whole number from 2"),
        ({"cv": "five"}, {}, "cv must be a number of folds"),
        ({"cv": FOLDS[:100]}, {}, "fold labels for 100 rows, but 294"),
        ({"cv": FOLDS[::-1]}, {}, "different indexes"),
        ({"cv": ShuffleSplit(1)}, {}, "at least 2 folds"),
        ({"event": "Died"}, {}, "not a label of y"),
        ({}, {"y": y[::-1]}, "different indexes"),
        ({}, {"y": y[:100]}, "lengths differ"),
        ({}, {"y": 0 * y}, "one class only"),
        ({}, {"y": y.where(y.index > 0)}, "y is missing"),
        ({}, {"y": FOLDS}, "y has 5 labels"),
        ({}, {"X": X.assign(sex="F")}, r"text in the columns \['sex'\]"),
        ({}, {"X": X.assign(age=np.nan)}, r"NaN\) in the columns \['age'\]"),
        ({}, {"sample_weight": -y}, "at least 0"),
        ({}, {"sample_weight": 1 - y}, "zero in at least one class"),
        ({}, {"sample_weight": (1 + y)[::-1]}, "different indexes"),
    ],
)
def test_invalid_arguments_raise(parameters, inputs, message):
    with pytest.raises(ValueError, match=message):
        rl.PenalizedLogistic(**parameters).fit(**{"X": X, "y": y} | inputs)


# Many checks use fewer than ten events, which correctly triggers a warning about empty folds.
@pytest.mark.filterwarnings("ignore:.*some folds must be empty")
@parametrize_with_checks([rl.PenalizedLogistic(), rl.PenalizedLogistic(0.5, penalty=0.01)])
def test_passes_scikit_learn_estimator_check(estimator, check):
    if (
        sklearn.__version__.startswith("1.6.")
        and "sample_weight_equivalence" in check.func.__name__
    ):
        pytest.skip("this release's check labels the classes differently in its two fits")
    check(estimator)
