"""The methods of a report: `predict` and `save`."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from tests.auditing.helpers import make_patients, run_fast_audit

NEW_ROWS = pd.DataFrame({"marker": ["6.5 mg", "?"], "age": [80, 40], "other": 1}, ["a", "b"])


def make_unpenalized_model():
    return create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10)


@pytest.fixture(scope="module")
def patients():
    return make_patients().drop(columns=["ward", "income"])


@pytest.fixture(scope="module")
def reference_model(patients):
    return make_unpenalized_model().fit(patients[["age", "marker"]].to_numpy(), patients["died"])


@pytest.fixture(scope="module")
def linear_report(patients):
    """An audit of `patients` with a unit in one column, and with a leak."""
    frame = patients.assign(marker=patients["marker"].map("{} mg".format), leak=patients["died"])
    return run_fast_audit(frame, model=make_unpenalized_model())


def test_predict_parses_rows_and_uses_model_fitted_on_all_rows(
    linear_report, reference_model, patients
):
    risks = reference_model.predict_proba([[80, 6.5], [40, patients["marker"].median()]])[:, 1]
    expected = pd.Series(risks, NEW_ROWS.index, name="prob")
    pd.testing.assert_series_equal(linear_report.predict(NEW_ROWS), expected)


def test_predict_accepts_empty_frame(linear_report):
    assert linear_report.predict(NEW_ROWS.head(0)).empty


def test_predict_without_required_column_raises(linear_report):
    with pytest.raises(ValueError, match="age"):
        linear_report.predict(NEW_ROWS.drop(columns="age"))


def test_predict_after_refusal_raises():
    with pytest.raises(ValueError, match="fitted no model"):
        rl.audit(make_patients(30), "died").predict(make_patients())


def test_coefficients_are_from_model_fitted_on_all_rows(linear_report, reference_model):
    np.testing.assert_allclose(linear_report.coefficients["coefficient"], reference_model.coef_[0])


def test_page_gives_odds_ratio_across_the_quartiles(linear_report, reference_model, patients):
    low, high = patients["age"].quantile([0.25, 0.75], interpolation="nearest")
    odds_ratio = np.exp(reference_model.coef_[0, 0] * (high - low))
    assert re.search(rf"age +{low} to {high} +{odds_ratio:.2f}\n", repr(linear_report))


def test_page_marks_only_the_effect_that_falls_and_rises():
    rng = np.random.RandomState(0)
    frame = pd.DataFrame(rng.randn(2000, 2), columns=["u_shape", "line"])
    died = rng.logistic(size=2000) < frame["u_shape"] ** 2 + frame["line"] - 3.5
    lines = repr(run_fast_audit(frame.assign(died=died), model=None)).splitlines()
    assert [line.split()[0] for line in lines if "not monotonic" in line] == ["u_shape"]


def test_tree_report_has_no_odds_ratios():
    report = run_fast_audit(make_patients(), model=DecisionTreeClassifier(max_depth=3))
    assert "Odds ratio" not in repr(report)


@pytest.fixture(scope="module")
def report():
    return run_fast_audit(make_patients())


def test_save_replaces_unedited_report(report, tmp_path):
    path = run_fast_audit(make_patients(300)).save(tmp_path / "audit.html")
    assert "Rows: 400." in report.save(path).read_text("utf-8")


def test_save_replaces_other_file_only_with_overwrite(report, tmp_path):
    path = tmp_path / "patients.csv"
    path.write_text("age,died\n")
    with pytest.raises(FileExistsError, match="overwrite"):
        report.save(path)
    assert path.read_text() == "age,died\n"
    assert "Rows: 400." in report.save(path, overwrite=True).read_text("utf-8")


def test_save_keeps_edited_report(report, tmp_path):
    path = report.save(tmp_path / "audit.html")
    edited = path.read_bytes().replace(b"</body>", b"<p>My notes</p></body>")
    path.write_bytes(edited)
    with pytest.raises(FileExistsError, match="edited"):
        report.save(path)
    assert path.read_bytes() == edited


def test_save_keeps_report_with_truncated_digest(report, tmp_path):
    path = report.save(tmp_path / "audit.html")
    path.write_bytes(re.sub(rb'(content="rarelearn \w{8})\w+', rb"\1", path.read_bytes()))
    with pytest.raises(FileExistsError, match="edited"):
        report.save(path)


def test_failed_save_keeps_previous_report(report, tmp_path, monkeypatch):
    report_path = run_fast_audit(make_patients(300)).save(tmp_path / "audit.html")
    previous_content = report_path.read_bytes()
    write_bytes = Path.write_bytes

    def write_until_disk_full(path, content):
        write_bytes(path, content[:100])
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_until_disk_full)
    with pytest.raises(OSError, match="No space"):
        report.save(report_path)
    assert report_path.read_bytes() == previous_content
    assert list(tmp_path.iterdir()) == [report_path]
