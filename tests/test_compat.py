"""scikit-learn's penalty parameters ``C`` and ``alpha``, and the warning that ``C`` is deprecated.

pytest turns warnings into errors, so a call that returns has raised none.
"""

import warnings

import nbformat
import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from nbclient import NotebookClient
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from rarelearn.practice.cells import SETUP_CODE
from tests.markers import requires_alpha

X, Y = rl.datasets.heart_failure()
SEPARABLE_X = np.arange(40.0)[:, None]
SEPARABLE_Y = SEPARABLE_X[:, 0] >= 28
FOLDS = [1, 2] * 20
DEFAULTS = LogisticRegression().get_params()
NO_PENALTY = [
    pytest.param({"C": np.inf}, id="C"),
    pytest.param({"alpha": 0}, id="alpha", marks=requires_alpha),
    pytest.param(
        {"penalty": None},
        id="penalty",
        marks=pytest.mark.skipif(DEFAULTS.get("penalty") != "l2", reason="deprecated in 1.8"),
    ),
]
WRAPPERS = {
    "unwrapped": lambda model: model,
    "pipeline": lambda model: make_pipeline(StandardScaler(), model),
    "weighted": rl.Weighted,
    "threshold": FixedThresholdClassifier,
}


@pytest.mark.parametrize("penalty", [0, 0.05])
def test_alpha_is_row_count_times_lambda(penalty):
    model = create_logistic_regression(alpha=len(Y) * penalty, solver="newton-cholesky", tol=1e-10)
    expected = rl.PenalizedLogistic(l1_ratio=0, penalty=penalty).fit(scale(X), Y).coef_
    assert model.fit(scale(X), Y).coef_ == pytest.approx(expected, abs=1e-5)


@pytest.mark.usefixtures("c_deprecation_ignored")
@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
@pytest.mark.parametrize("parameters", NO_PENALTY)
def test_out_of_fold_reports_separation_for_every_penalty_parameter(parameters, wrap):
    with pytest.warns(rl.RareEventWarning, match="separation.*folds 1, 2"):
        rl.out_of_fold(wrap(LogisticRegression(**parameters)), SEPARABLE_X, SEPARABLE_Y, FOLDS)


@pytest.mark.usefixtures("c_deprecation_ignored")
@pytest.mark.parametrize("parameters", NO_PENALTY)
def test_audit_reports_separation_for_every_penalty_parameter(parameters):
    table = pd.DataFrame(np.random.RandomState(0).normal(size=(300, 3))).add_prefix("x")
    table["y"] = table.sum(axis=1) > 2
    report = rl.audit(table, outcome="y", model=LogisticRegression(**parameters))
    assert any("Perfect separation" in message for message in report.warnings)


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        create_logistic_regression(alpha=0.01),
        SGDClassifier(loss="log_loss", alpha=0, learning_rate="constant", eta0=1, random_state=0),
    ],
    ids=["default penalty", "weak penalty", "another estimator's alpha"],
)
def test_separation_is_reported_only_for_unpenalized_logistic_regression(model):
    pipeline = make_pipeline(StandardScaler(), model)
    oof = rl.out_of_fold(pipeline, SEPARABLE_X, SEPARABLE_Y, FOLDS)
    assert rl.summarize(oof)["auc"].item() == 1


@pytest.mark.usefixtures("c_deprecation_ignored")
def test_separation_follows_the_penalty_that_a_search_selected():
    search = GridSearchCV(LogisticRegression(), {"C": [np.inf]}, cv=2)
    with pytest.warns(rl.RareEventWarning, match="separation"):
        rl.out_of_fold(search, SEPARABLE_X, SEPARABLE_Y, FOLDS)


@requires_alpha
def test_c_deprecation_is_raised_without_the_filter():
    with pytest.warns(FutureWarning, match="'C' was deprecated"):
        rl.out_of_fold(LogisticRegression(C=2), SEPARABLE_X, SEPARABLE_Y, FOLDS)


@requires_alpha
@pytest.mark.usefixtures("c_deprecation_ignored")
def test_filter_keeps_other_deprecations():
    with pytest.raises(FutureWarning, match="'liblinear' was deprecated"):
        LogisticRegression(C=2, solver="liblinear").fit(SEPARABLE_X, SEPARABLE_Y)


@requires_alpha
def test_deprecation_does_not_mask_a_resample_warning():
    model = LogisticRegression(C=2, max_iter=1)
    with warnings.catch_warnings(record=True, action="always") as caught:
        rl.selection_runs(model, X, Y, 3)
    [warning] = caught
    assert "failed to converge" in str(warning.message)


def test_worker_processes_apply_the_callers_filters():
    model = LogisticRegression(max_iter=1)
    with parallel_config(backend="loky"), pytest.raises(UserWarning, match="failed to converge"):
        rl.out_of_fold(model, X, Y, rl.assign_folds(Y, seed=0), n_jobs=2)


@pytest.mark.slow
def test_notebook_that_passes_c_prints_nothing_after_setup(tmp_path):
    code = """
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

X, y = rl.datasets.heart_failure()
X = X[["age", "ejection_fraction"]]
model = LogisticRegression(C=np.inf, solver="newton-cholesky").fit(X, y)
for n_jobs in (1, 2):
    rl.out_of_fold(model, X, y, rl.assign_folds(y, seed=0), n_jobs=n_jobs)
    rl.optimism(model, X, y, 4, n_jobs=n_jobs)
    cross_val_score(model, X, y, n_jobs=n_jobs)
"""
    cells = [nbformat.v4.new_code_cell(source) for source in (SETUP_CODE, code)]
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=cells)).execute(cwd=tmp_path)
    assert [output for cell in notebook.cells for output in cell.outputs] == []
