"""The ``results.json`` for one upload to Gradescope."""

import json
import zipfile
from pathlib import Path

import pytest

from rarelearn.classroom.exporters import gradescope_runner
from rarelearn.classroom.grading.sandbox import confine
from rarelearn.cli import main
from tests.classroom.helpers import (
    QUIZ,
    QUIZ_TOML,
    SEALED,
    build_notebook,
    build_recorded_notebook,
    read_utf8,
    save_notebook_json,
)
from tests.classroom.lms.helpers import write_roster

pytestmark = pytest.mark.usefixtures("course_directory")
USER = {"email": "astudent@example.com", "sid": "2001", "name": "Student A"}


def run_autograder(notebooks, users=(), created_at="2027-01-04T12:00:00.000000-08:00"):
    Path("source").mkdir(exist_ok=True)
    Path("source/assignment.toml").write_text(QUIZ_TOML)
    for n, notebook in enumerate(notebooks):
        save_notebook_json(notebook, Path(f"submission/{n}.ipynb"))
    assignment = {"due_date": "2027-01-04T21:00:00.000000+00:00"}
    metadata = {"users": users, "created_at": created_at, "assignment": assignment}
    Path("submission_metadata.json").write_text(json.dumps(metadata))
    gradescope_runner.grade_upload(Path.cwd(), unconfined=False)
    results = json.loads(read_utf8("results/results.json"))
    assert results["score"] == sum(test.get("score", 0) for test in results.get("tests", []))
    return results


@pytest.mark.parametrize(
    ("typed_id", "user", "expected_score", "expected_flags"),
    [
        ("2001", USER, 15, []),
        ("AStudent", USER, 15, []),
        ("2002", USER, 0, ["wrong id"]),
        ("2002", USER | {"sid": None}, 15, ["unknown"]),
    ],
)
def test_typed_id_is_compared_with_uploader(typed_id, user, expected_score, expected_flags):
    results = run_autograder([build_recorded_notebook(QUIZ, typed_id)], [user])
    assert results["score"] == expected_score
    assert results["extra_data"]["flags"] == expected_flags
    assert ("Flagged" in results["output"]) == bool(expected_flags)
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}


@pytest.mark.parametrize(
    ("typed_id", "expected_score"), [("101", 15), ("2010", 15), ("bstudent", 0)]
)
def test_with_roster_only_classmate_id_withholds_score(typed_id, expected_score):
    Path("quiz.toml").write_text(QUIZ_TOML)
    assert main(["export", "gradescope", "quiz.toml", "-o", "a.zip", write_roster("canvas")]) == 0
    with zipfile.ZipFile("a.zip") as archive:
        archive.extract("ids.json", "source")
    notebook = build_recorded_notebook(QUIZ, typed_id)
    assert run_autograder([notebook, notebook], [USER])["score"] == expected_score
    unlisted_results = run_autograder([notebook], [{"email": "other@example.com", "sid": None}])
    assert unlisted_results["score"] == 15
    assert unlisted_results["extra_data"]["flags"] == ["unknown"]


@pytest.mark.parametrize(
    ("typed_id", "answers"), [("2001", {"mean_loss": 9}), ("2002", {})], ids=["scores", "id"]
)
def test_upload_with_differing_notebooks_asks_for_exactly_one(typed_id, answers):
    earlier = build_recorded_notebook(QUIZ, "2001")
    later = build_recorded_notebook(QUIZ, typed_id, **answers)
    results = run_autograder([later, earlier], [USER])
    assert results["score"] == 0
    assert "Hand in exactly one." in results["output"]


def test_notebooks_with_equal_id_and_scores_count_as_one():
    notebooks = [build_recorded_notebook(QUIZ, "2001", mean_loss=answer) for answer in (8, 9)]
    assert run_autograder(notebooks, [USER])["score"] == 13


@pytest.mark.slow
def test_sealed_notebook_scores_zero_if_autograder_has_no_secret():
    results = run_autograder([build_recorded_notebook(SEALED, "2001")], [USER])
    assert results["score"] == 0
    assert "lacks the handout's secret" in results["output"]


def test_upload_after_due_date_is_flagged_late_and_keeps_its_score():
    notebook = build_recorded_notebook(QUIZ, "2001", mean_loss=9)
    results = run_autograder([notebook], [USER], created_at="2027-01-04T14:00:00.000000-08:00")
    assert results["extra_data"]["flags"] == ["late"]
    assert results["score"] == 13


@pytest.fixture
def without_landlock(monkeypatch):
    monkeypatch.setattr(confine, "get_unsupported_reason", lambda: "this kernel has no Landlock")


def test_recorded_answers_are_graded_without_landlock(without_landlock):
    assert run_autograder([build_recorded_notebook(QUIZ, "2001")])["score"] == 15


def test_unexecuted_notebook_is_rejected_without_landlock(without_landlock):
    results = run_autograder([build_notebook(QUIZ, "2001")])
    assert results["score"] == 0
    assert "with its outputs" in results["output"]
    assert "no Landlock" in results["output"]
