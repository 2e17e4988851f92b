"""The audit compares its model with boosting, with one column, and with new values of a column."""

import re

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import rarelearn as rl
from tests.auditing.helpers import any_line_contains, get_auc, make_patients, run_fast_audit

pytestmark = pytest.mark.slow


def test_verdict_gives_boosted_auc_when_an_interaction_is_missed():
    rng = np.random.RandomState(0)
    frame = pd.DataFrame(rng.randn(4000, 3))
    risks = expit(-3 + 0.5 * frame[2] + 1.5 * frame[0] * frame[1])
    died = rng.rand(4000) < risks
    verdict = rl.audit(frame.assign(died=died), "died").verdict
    boosted_auc = re.search(r"boosted model does better: its AUC is (0\.\d\d)", verdict)[1]
    assert float(boosted_auc) == pytest.approx(rl.auc(died, risks), abs=0.05)


def test_verdict_names_a_column_that_beats_a_linear_model():
    rng = np.random.RandomState(0)
    u = rng.rand(4000)
    died = rng.rand(4000) < expit(-6 + 5 * u)
    u[:10] = np.linspace(500, 9000, 10)
    report = rl.audit(pd.DataFrame({"u": u, "died": died}), "died", model=LogisticRegression())
    assert f"'u' alone does better: its AUC is {rl.auc(died, u):.2f}" in report.verdict


def test_verdict_on_an_additive_truth_names_no_better_model():
    assert "better:" not in rl.audit(make_patients(2000), "died").verdict


def test_best_of_many_noise_columns_is_not_called_better():
    frame = pd.DataFrame(np.random.RandomState(0).randn(1000, 150))
    assert "alone" not in rl.audit(frame.assign(died=frame.index % 10 == 0), "died").verdict


def make_ten_patients(seed, convert):
    """Return 50 rows each, whose predictors differ by patient and are unrelated to the outcome."""
    rng = np.random.RandomState(seed)
    person = np.arange(10).repeat(50)
    frame = pd.DataFrame(rng.randn(10, 5)[person] + 0.3 * rng.randn(500, 5))
    died = rng.rand(500) < expit(-2.5 + 2 * rng.randn(10)[person])
    return frame.assign(patient=list(map(convert, person)), died=died)


@pytest.mark.parametrize("convert", [int, "Zebedee {}".format], ids=["numbers", "text"])
@pytest.mark.parametrize("seed", range(4))
def test_ten_patients_of_noise_are_not_called_of_use(seed, convert):
    report = run_fast_audit(make_ten_patients(seed, convert), model=None)
    prefixes = ("It depends on whether new rows have new values of 'patient'", "No evidence of use")
    assert report.verdict.startswith(prefixes)


def test_page_does_not_quote_the_levels_of_a_possible_id():
    report = run_fast_audit(make_ten_patients(1, "Zebedee {}".format), model=None)
    assert any_line_contains(report.coefficients.index, "Zebedee")
    assert "Zebedee" not in repr(report)


def test_auc_for_new_values_equals_that_of_an_audit_with_groups():
    frame = make_ten_patients(1, "Zebedee {}".format)
    expected = get_auc(rl.audit(frame.assign(label=frame["patient"]), "died", groups="label"))
    assert f"and {expected:.2f} (95% interval" in rl.audit(frame, "died").verdict


def test_diagnosis_codes_keep_their_signal_and_get_both_scores():
    rng = np.random.RandomState(0)
    codes = rng.randint(32, size=4000)
    risks = expit(-3.5 + 1.6 * rng.randn(32)[codes])
    died = rng.rand(4000) < risks
    labels = [f"V{code}" if code < 3 else str(400 + code) for code in codes]
    report = run_fast_audit(pd.DataFrame({"code": labels, "died": died}), model=None)
    assert get_auc(report) == pytest.approx(rl.auc(died, risks), abs=0.03)
    assert "for these same values of 'code', and 0.50" in report.verdict


def test_category_whose_signal_is_in_another_column_does_not_change_the_verdict():
    frame = make_patients(4000)
    report = run_fast_audit(frame.assign(band=(frame["age"] // 5).astype("category")))
    assert report.verdict.startswith("Of use")
    assert "new values" not in report.verdict


def test_possible_id_with_time_gets_a_warning():
    frame = make_ten_patients(1, "Zebedee {}".format)
    report = run_fast_audit(frame, time=np.arange(500) % 50)
    assert any_line_contains(report.warnings, "same values of 'patient'", "time=")


def test_model_that_rejects_new_levels_gets_a_warning():
    encoder = make_column_transformer((OneHotEncoder(), ["patient"]))
    model = make_pipeline(encoder, LogisticRegression())
    report = run_fast_audit(make_ten_patients(1, "Zebedee {}".format), model=model)
    assert any_line_contains(report.warnings, "same values of 'patient'", "rejects them")


def test_events_in_three_of_ten_values_qualify_the_verdict():
    frame = make_ten_patients(1, int)
    frame["died"] = (frame["patient"] % 4 == 0) & (frame.index % 6 == 0)
    report = run_fast_audit(frame.astype({"patient": "category"}))
    assert "cannot be scored with so few of them" in report.verdict


def test_verdict_begins_by_saying_that_events_look_synthetic():
    X = np.random.RandomState(0).randn(1000, 20)
    X, y = SMOTE(random_state=0).fit_resample(X, np.arange(1000) < 40)
    report = run_fast_audit(pd.DataFrame(X).assign(died=y).sample(frac=1, random_state=0))
    assert "synthetic" in report.verdict.partition(". ")[0]
