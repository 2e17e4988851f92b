"""The six-model study against the same study in R."""

import builtins

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config, register_parallel_backend
from joblib.parallel import ThreadingBackend

import rarelearn as rl
from tests.models.references import read_reference

PREDICTIONS = read_reference("predictions").set_index("record")


@pytest.fixture(scope="module")
def study():
    return rl.heart_failure_study()


@pytest.mark.parametrize("name", PREDICTIONS.columns)
def test_predictions_match_r(study, name):
    oof = study[study["model"] == name]
    y = rl.datasets.heart_failure(30)[1]
    assert list(oof.index) == list(y.index) == list(PREDICTIONS.index - 1)
    assert list(oof["observed"]) == list(y)
    assert list(oof["fold"]) == list(rl.datasets.heart_failure_folds()["outer"])
    # R's refit stops at glmnet's default threshold, a few millionths short of the optimum.
    tolerance = 1e-5 if name.startswith("GLMNET") else 1e-8
    np.testing.assert_allclose(oof["prob"], PREDICTIONS[name], rtol=0, atol=tolerance)


def test_columns_and_model_order(study):
    assert list(study) == ["fold", "observed", "prob", "model"]
    assert list(study["model"].unique()) == list(PREDICTIONS)


def test_one_model_on_one_job_matches_the_full_study(study):
    subset = rl.heart_failure_study("LightGBM", n_jobs=1)
    pd.testing.assert_frame_equal(subset, study[study["model"] == "LightGBM"], check_exact=True)


def test_models_are_returned_in_the_requested_order():
    models = ["GLM, ifw", "GLM"]
    assert list(rl.heart_failure_study(models)["model"].unique()) == models


def test_configured_joblib_backend_is_used(study):
    class RecordingBackend(ThreadingBackend):
        uses_threads = supports_sharedmem = False
        was_used = False

        def configure(self, *args, **kwargs):
            RecordingBackend.was_used = True
            return super().configure(*args, **kwargs)

    register_parallel_backend("recording", RecordingBackend)
    for backend in ("recording", "loky"):
        with parallel_config(backend=backend):
            glm = rl.heart_failure_study("GLM")
        pd.testing.assert_frame_equal(glm, study[study["model"] == "GLM"])
    assert RecordingBackend.was_used


@pytest.mark.parametrize("models", ["glm", [], ["GLM", "forest"]])
def test_invalid_models_error_lists_the_valid_names(models):
    with pytest.raises(ValueError, match="one or more of.*GLMNET, ifw"):
        rl.heart_failure_study(models)


@pytest.fixture
def missing_openmp(monkeypatch):
    real_import = builtins.__import__

    def import_without_lightgbm(name, *args, **kwargs):
        if name == "lightgbm":
            raise OSError("libgomp.so.1: cannot open shared object file")
        return real_import(name, *args, **kwargs)

    monkeypatch.setattr(builtins, "__import__", import_without_lightgbm)


def test_requesting_lightgbm_without_openmp_raises_with_install_advice(missing_openmp):
    with pytest.raises(ImportError, match="brew install libomp.*apt-get install libgomp1"):
        rl.heart_failure_study("LightGBM")


def test_default_study_without_openmp_omits_lightgbm_with_a_warning(missing_openmp):
    with pytest.warns(rl.RareEventWarning, match="left out.*brew install libomp"):
        models = rl.heart_failure_study(n_jobs=1)["model"]
    assert list(models.unique()) == ["GLM", "GLM, ifw", "GLMNET", "GLMNET, ifw"]
