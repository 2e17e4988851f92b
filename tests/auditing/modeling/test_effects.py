"""Coefficients that are estimated from a model's predictions."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, PolynomialFeatures

import rarelearn as rl
from rarelearn.auditing.modeling.effects import estimate_effects
from rarelearn.auditing.modeling.estimator import PreprocessedClassifier
from tests.auditing.helpers import make_patients, prepare_table


def fit_effects(model, frame):
    table = prepare_table(frame)
    classifier = PreprocessedClassifier(model, groups=None, seed=0).fit(table.X, table.y)
    return estimate_effects(classifier.predict_proba, table.X)


@pytest.mark.parametrize(
    "model",
    [
        rl.PenalizedLogistic(penalty=0),
        make_pipeline(MinMaxScaler(), rl.PenalizedLogistic(penalty=0)),
        make_pipeline(
            make_column_transformer(
                (OneHotEncoder(drop="first"), ["ward"]),
                remainder=SimpleImputer(strategy="median", add_indicator=True),
            ),
            rl.PenalizedLogistic(penalty=0),
        ),
    ],
    ids=["plain", "scaled", "column transformer"],
)
def test_coefficients_match_regression_in_original_units(model):
    frame = make_patients(1000).assign(age=lambda f: f["age"].mask(f.index % 9 == 0))
    reference, *others = frame["ward"].value_counts().index
    design = frame[["age", "marker", "income"]].fillna(frame["age"].median())
    design["age is missing"] = frame["age"].isna()
    for ward in others:
        design[f"ward: {ward} against {reference}"] = frame["ward"] == ward
    slopes = rl.PenalizedLogistic(penalty=0).fit(design, frame["died"]).coef_[0]
    actual = fit_effects(model, frame).coefficients[["coefficient", "odds_ratio"]]
    assert list(actual.index) == list(design)
    np.testing.assert_allclose(actual, np.c_[slopes, np.exp(slopes)], rtol=1e-5)


@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(10),
        DummyClassifier(),
        make_pipeline(PolynomialFeatures(), LogisticRegression()),
    ],
)
def test_model_that_is_not_additive_has_no_effects(model):
    assert fit_effects(model, make_patients(1000)) is None


def test_range_odds_ratio_spans_the_quartiles():
    frame = make_patients(1001)
    term = fit_effects(LogisticRegression(), frame).coefficients.loc["income"]
    assert term[["low", "high"]].tolist() == frame["income"].quantile([0.25, 0.75]).tolist()
    width = term["high"] - term["low"]
    assert term["range_odds_ratio"] == pytest.approx(np.exp(term["coefficient"] * width))


def test_mostly_zero_count_with_extreme_codes_has_odds_ratio_above_one():
    rng = np.random.RandomState(0)
    late_count = rng.poisson(0.08, 5000)
    died = rng.rand(5000) < expit(-3 + 1.5 * late_count)
    late_count[np.flatnonzero(~died)[:10]] = 98
    frame = pd.DataFrame({"late": late_count, "age": rng.randn(5000), "died": died})
    term = fit_effects(None, frame).coefficients.loc["late"]
    assert term[["low", "high"]].tolist() == [0, 1]
    assert np.log(term["range_odds_ratio"]) == pytest.approx(1.5, abs=0.3)


def test_curve_of_default_model_follows_a_u_shape():
    rng = np.random.RandomState(0)
    x = rng.uniform(-2, 2, 10_000)
    frame = pd.DataFrame({"x": x, "died": rng.rand(10_000) < expit(-3 + 0.6 * x**2)})
    curve = fit_effects(None, frame).curves
    np.testing.assert_allclose(curve["log_odds_ratio"], 0.6 * curve["value"] ** 2, atol=0.3)


def test_columns_that_are_nonzero_in_a_few_rows_have_coefficients():
    frame = make_patients()[["died"]].assign(a=lambda f: f.index < 3, b=lambda f: f.index == 9)
    assert list(fit_effects(None, frame).coefficients.index) == ["a", "b"]


def test_unused_column_has_coefficient_of_exactly_zero():
    model = make_pipeline(SelectKBest(k=1), LogisticRegression())
    assert fit_effects(model, make_patients()).coefficients.loc["income", "coefficient"] == 0
