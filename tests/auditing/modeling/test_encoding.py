"""Imputation and target encoding."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, TargetEncoder

import rarelearn as rl
from rarelearn.auditing.modeling.encoding import (
    TableEncoder,
    compute_level_effects,
    estimate_prior_weight,
)
from rarelearn.auditing.modeling.estimator import PreprocessedClassifier
from tests.auditing.helpers import (
    get_auc,
    make_patients,
    prepare_table,
    run_fast_audit,
)


def test_missing_number_is_imputed_with_training_median():
    recorded_inputs = []

    def record_input(table):
        recorded_inputs.append(table.to_numpy())
        return table

    frame = make_patients()[["income", "died"]].assign(
        income=lambda f: f["income"].mask(f.index < 40)
    )
    run_fast_audit(
        frame, model=make_pipeline(FunctionTransformer(record_input), LogisticRegression())
    )
    income, is_missing = recorded_inputs[0][:, 0], recorded_inputs[0][:, 1] > 0
    assert is_missing.any()
    assert income[is_missing] == pytest.approx(np.median(income[~is_missing]))


def test_level_effects_match_scikit_learn_target_encoder():
    rng = np.random.RandomState(0)
    codes = rng.randint(40, size=4000)
    y = rng.rand(4000) < rng.beta(2, 18, 40)[codes]
    prior_weight = estimate_prior_weight(codes, y)
    rates = TargetEncoder(smooth=prior_weight).fit(codes[:, None], y).encodings_[0]
    np.testing.assert_allclose(
        compute_level_effects(codes, y, prior_weight), logit(rates) - logit(y.mean())
    )
    assert 10 < prior_weight < 40  # the beta distribution's own weight is 2 + 18
    assert estimate_prior_weight(codes, rng.permutation(y)) == np.inf


def test_target_encoding_of_training_rows_is_cross_fitted():
    rng = np.random.RandomState(0)
    codes = rng.randint(300, size=3000)
    folds = np.arange(3000) % 5
    y = rng.rand(3000) < rng.beta(2, 18, 300)[codes]
    X = pd.DataFrame({"kind": codes.astype(str)}, dtype=object)
    encoder = TableEncoder(X, y)
    cross_fitted = encoder.encode_training_rows(X, y, folds)[:, 0]
    in_sample = encoder.encode(X)[:, 0]
    assert 0.53 < roc_auc_score(y, cross_fitted) < roc_auc_score(y, in_sample) - 0.1


@pytest.mark.slow
def test_many_categorical_columns_are_encoded_compactly_without_losing_signal():
    rng = np.random.RandomState(0)
    codes = rng.randint(20, size=(5000, 50))
    log_odds = 0.6 * rng.randn(20, 3)[codes[:, :3], [0, 1, 2]].sum(axis=1)
    frame = pd.DataFrame(codes).astype(str).assign(died=rng.logistic(log_odds) > 3)
    table = prepare_table(frame)
    classifier = PreprocessedClassifier(None, groups=None, seed=0).fit(table.X, table.y)
    assert len(classifier.encoder_.source_columns) == 50
    without_noise = rl.audit(frame[[0, 1, 2, "died"]], "died")
    assert get_auc(rl.audit(frame, "died")) > get_auc(without_noise) - 0.04 > 0.6
