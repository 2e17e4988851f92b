"""End-to-end results of `rl.audit`: its scores, verdicts and comparisons of models."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import rarelearn as rl
from tests.auditing.helpers import any_line_contains, get_auc, make_patients, run_fast_audit


def test_audit_matches_public_helpers():
    X, y = rl.datasets.heart_failure(30)
    ridge = rl.PenalizedLogistic(0, "min", cv=5, seed=2026, n_lambdas=20)
    report = run_fast_audit(X.assign(died=y), model=ridge, miss=18, false_alarm=2)
    folds = rl.assign_folds(y, 5)
    oof = rl.out_of_fold(ridge, X, y, folds)
    pd.testing.assert_frame_equal(report.oof, oof, atol=1e-6)
    pd.testing.assert_frame_equal(report.fold_counts, rl.fold_counts(y, folds))
    assert (report.rows, report.events, report.threshold) == (294, 35, 0.1)
    model, baseline = report.summary.loc["model"], report.summary.loc["baseline"]
    assert model["auc"] == pytest.approx(rl.summarize(oof)["auc"].iloc[0])
    assert model["brier"] == pytest.approx(rl.brier(y, oof["prob"]))
    assert model["net_benefit"] == pytest.approx(rl.net_benefit(y, oof["prob"], 0.1).iloc[0, 0])
    assert baseline["brier"] == pytest.approx(35 * 259 / 294**2)
    assert baseline[["auc_low", "auc", "auc_high"]].tolist() == [0.5] * 3


def test_auc_interval_matches_score_intervals_with_folds():
    report = run_fast_audit(make_patients())
    oof, model = report.oof, report.summary.loc["model"]
    expected = rl.score_intervals(oof["observed"], oof["prob"], folds=oof["fold"]).loc["auc"]
    assert model[["auc", "auc_low", "auc_high"]].tolist() == expected.tolist()


def test_dummy_model_has_auc_of_one_half():
    report = run_fast_audit(make_patients(), model=DummyClassifier())
    assert get_auc(report) == 0.5
    assert any_line_contains(report.findings, "do not show")


def test_feature_selection_on_noise_shows_no_skill():
    frame = pd.DataFrame(np.random.RandomState(0).randn(150, 200)).assign(died=np.arange(150) < 25)
    report = run_fast_audit(frame, model=make_pipeline(SelectKBest(k=10), LogisticRegression()))
    assert report.summary.loc["model", "auc_low"] < 0.5
    assert any_line_contains(report.warnings, "Riley")


def test_weighted_unconverged_model_gets_calibration_and_convergence_warnings():
    report = run_fast_audit(make_patients(), model=rl.Weighted(LogisticRegression(max_iter=1)))
    assert any_line_contains(report.warnings, "miscalibrated")
    assert any_line_contains(report.warnings, "While fitting", "converge")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("miss", "prefix"),
    [
        (1, "Of no use at these costs: the model catches 0 of 35"),
        (9, "Too few events to say whether it is of use at these costs"),
        (1000, "Of no use at these costs: the model catches 35 of 35"),
    ],
)
def test_heart_failure_verdict_depends_on_miss_cost(miss, prefix):
    X, y = rl.datasets.heart_failure(30)
    ridge = rl.PenalizedLogistic(0, "min", cv=5, seed=2026, n_lambdas=20)
    assert run_fast_audit(X.assign(died=y), model=ridge, miss=miss).verdict.startswith(prefix)


def test_majority_class_as_event_gets_warning():
    assert any_line_contains(run_fast_audit(make_patients(), event=0).warnings, "commoner")


def test_large_table_with_signal_is_of_use():
    assert run_fast_audit(make_patients(3000), miss=6).verdict.startswith("Of use at these costs")


@pytest.mark.slow
def test_noise_gives_no_evidence_even_with_positive_net_benefit():
    reports = [
        run_fast_audit(make_patients(seed=seed).assign(died=lambda f: f.index % 10 == 0), miss=9)
        for seed in range(8)
    ]
    assert any(report.summary.loc["model", "net_benefit"] > 0 for report in reports)
    assert all(report.verdict.startswith("No evidence of use") for report in reports)


COLUMN_SELECTING_MODEL = make_pipeline(
    make_column_transformer(("passthrough", ["age", "tte"])), LogisticRegression(max_iter=1000)
)


@pytest.mark.parametrize("model", [None, LogisticRegression(), COLUMN_SELECTING_MODEL])
def test_verdict_reports_auc_without_dominant_column(model):
    frame = make_patients(1500).drop(columns="marker")
    frame["tte"] = np.random.RandomState(1).randn(1500) - 1.6 * frame["died"]
    report = run_fast_audit(frame, model=model)
    expected = get_auc(run_fast_audit(frame.drop(columns="tte")))
    remainder = report.verdict.partition("skill comes from 'tte': without it, the AUC is ")[2]
    assert float(remainder[:4]) == pytest.approx(expected, abs=0.03)


@pytest.fixture(scope="module")
def patients():
    return make_patients(1500)


@pytest.fixture(scope="module")
def glm_report(patients):
    return run_fast_audit(patients, model=LogisticRegression())


@pytest.fixture(scope="module")
def comparison_report(patients):
    models = {"none": DummyClassifier(), "glm": LogisticRegression(), "ridge": None}
    return rl.audit(patients, "died", model=models)


def get_model_oof(report, name):
    return report.oof[report.oof["model"] == name].drop(columns="model")


def test_named_model_has_same_out_of_fold_risks_as_alone(comparison_report, glm_report):
    pd.testing.assert_frame_equal(get_model_oof(comparison_report, "glm"), glm_report.oof)


def test_summary_has_a_row_for_each_named_model(comparison_report):
    assert comparison_report.summary.index.tolist() == ["none", "glm", "ridge", "baseline"]


def test_comparison_matches_score_differences(comparison_report, glm_report):
    y, folds = glm_report.oof["observed"], glm_report.oof["fold"]
    risks = (get_model_oof(comparison_report, name)["prob"] for name in ("none", "glm"))
    expected = rl.score_differences(y, *risks, comparison_report.threshold, folds=folds)
    actual = comparison_report.comparison.sort_index().loc["none", "glm"]
    np.testing.assert_allclose(actual.loc[expected.index], expected)


def test_comparison_covers_every_pair_of_models(comparison_report):
    assert len(comparison_report.comparison) == 3 * 4
    assert "none − glm" in repr(comparison_report)


def test_verdict_names_best_model(comparison_report):
    assert comparison_report.best != "none"
    assert repr(comparison_report.best) in comparison_report.verdict


def test_gain_interval_is_bonferroni_corrected(comparison_report):
    assert any_line_contains(comparison_report.findings, "98.3% interval")


def test_predict_uses_named_model(comparison_report, glm_report, patients):
    actual = comparison_report.predict(patients, "glm")
    pd.testing.assert_series_equal(actual, glm_report.predict(patients))


def test_predict_defaults_to_best_model(comparison_report, patients):
    expected = comparison_report.predict(patients, comparison_report.best)
    pd.testing.assert_series_equal(comparison_report.predict(patients), expected)


def test_predict_suggests_closest_model_name(comparison_report, patients):
    with pytest.raises(ValueError, match="Did you mean 'glm'"):
        comparison_report.predict(patients, "GLM")
