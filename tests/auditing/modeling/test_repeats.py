"""With few events, the audit averages its scores over several fold assignments."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import rarelearn as rl
from tests.auditing.helpers import make_patients, run_fast_audit

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def report():
    return rl.audit(make_patients(), "died", model=LogisticRegression())


def test_summary_is_the_mean_of_five_different_assignments(report):
    assert report.repeats["brier"].nunique() == 5
    np.testing.assert_allclose(report.summary.loc["model"], report.repeats.mean())


def test_out_of_fold_table_is_that_of_the_first_assignment(report):
    pd.testing.assert_frame_equal(report.oof, run_fast_audit(make_patients()).oof)
    assert report.repeats.loc[1, "brier"] == rl.brier(report.oof["observed"], report.oof["prob"])


def test_plan_gives_the_range_of_the_aucs(report):
    aucs = report.repeats["auc"]
    assert f"from {aucs.min():.2f} to {aucs.max():.2f}" in report.plan


@pytest.mark.parametrize(("row_count", "options"), [(1500, {}), (400, {"time": np.arange(400)})])
def test_many_events_or_periods_are_not_repeated(row_count, options):
    assert len(rl.audit(make_patients(row_count), "died", **options).repeats) == 1


def test_repeats_describe_one_model_even_if_the_best_differs_between_them():
    models = {"plain": LogisticRegression(), "additive": None}
    report = rl.audit(make_patients(), "died", model=models)
    np.testing.assert_allclose(report.summary.loc[report.best], report.repeats.mean())


@pytest.mark.parametrize("seed", [2026, 0, 1, 2])
def test_abalone_verdict_does_not_depend_on_the_seed(seed):
    table = pd.concat(rl.datasets.abalone(), axis=1)
    assert rl.audit(table, "rings_19", miss=99, seed=seed).verdict.startswith("Of use")
