"""The same submissions get the same scores in a real kernel, in nbgrader and on Gradescope."""

import contextlib
import json
import re
import sys
from dataclasses import replace

import pytest
from nbclient import NotebookClient

from rarelearn.classroom.notebook.payloads import PAYLOAD_PATTERN
from rarelearn.classroom.results.pipeline import grade_class
from rarelearn.cli import main
from tests.classroom.helpers import (
    QUIZ,
    SANDBOX_OPTIONS,
    SEALED,
    UNCONFINED,
    build_notebook,
    build_recorded_notebook,
    find_executable,
    get_cell,
    grade_notebook,
    install_autograder,
    read_csv_rows,
    read_utf8,
    require_or_skip,
    run_autograder,
    run_nbgrader,
    save_notebook_json,
    simulate_attempt,
    submit_to_nbgrader,
    write_sealed_assignment,
)

pytestmark = pytest.mark.slow

STUDENTS = ["s2", "s3"]


def build_submission(assignment, student):
    """Return a simulated attempt. s2's has a failing cell; s3's has a magic and a reused name."""
    notebook, _ = simulate_attempt(assignment, student)
    if student == "s2":
        cell = get_cell(notebook, "answer-2")
        cell.source = f"1 / 0\n{cell.source}"
    if student == "s3":
        cell = get_cell(notebook, "answer-3")
        cell.source += "\n%matplotlib inline\nimport warnings; warnings.warn('x')"
        cell = get_cell(notebook, "answer-4")
        cell.source = f"mean_loss = 9\n{cell.source}"
    return notebook


@pytest.fixture(scope="module")
def expected_scores(tmp_path_factory):
    """The score that ``rarelearn grade`` gives for each question, by student."""
    directory = tmp_path_factory.mktemp("graded")
    for student in STUDENTS:
        save_notebook_json(build_submission(SEALED, student), directory / f"in/{student}.ipynb")
    gradebook, *_ = grade_class(
        SEALED, directory / "in", directory / "out", unconfined=UNCONFINED, jobs=1
    )
    assert len({tuple(row.scores.values()) for row in gradebook.rows}) == len(STUDENTS)
    return {row.student: list(row.scores.values()) for row in gradebook.rows}


@pytest.mark.parametrize("student", STUDENTS)
def test_scores_match_verdicts_in_real_kernel(runner, course_directory, student):
    notebook = build_submission(replace(QUIZ, feedback="full"), student)
    score_fractions = grade_notebook(notebook, runner=runner).graded.score_fractions
    for cell in notebook.cells:  # so that a check is displayed even if it does not end its cell
        cell.source = re.sub(r"(?ms)^(q\d\.check\(.*?\))", r"print(\1)", cell.source)
    NotebookClient(notebook, allow_errors=True).execute()
    displayed_scores = []
    for number, exercise in enumerate(QUIZ.exercises, start=1):
        correct_count = str(get_cell(notebook, f"answer-{number}").outputs).count("✓")
        displayed_scores.append(QUIZ.points[exercise.id] * correct_count / len(exercise.parts))
    assert displayed_scores == list(QUIZ.compute_scores(score_fractions, []).values())
    assert sum(displayed_scores) < QUIZ.max_score


@pytest.fixture(scope="module")
def nbgrader_course(tmp_path_factory):
    """An nbgrader course directory, with the quiz released and each student's copy submitted."""
    require_or_skip(find_executable("nbgrader"), "nbgrader is not installed")
    directory = tmp_path_factory.mktemp("nbgrader")
    (directory / ".rarelearn").mkdir()
    write_sealed_assignment(directory / "hw")
    notebooks = {student: build_submission(SEALED, student) for student in STUDENTS}
    submit_to_nbgrader(directory, "hw.toml", notebooks)
    return directory


def test_nbgrader_release_has_no_hidden_tests_or_keys(nbgrader_course):
    released = str(json.loads(read_utf8(nbgrader_course / "release/hw/hw.ipynb")))
    assert "require(" not in released
    assert PAYLOAD_PATTERN.findall(released) == PAYLOAD_PATTERN.findall(str(build_notebook(SEALED)))


def test_nbgrader_release_has_nbgrader_instructions(nbgrader_course):
    assert "must lie **above**" in read_utf8(nbgrader_course / "release/hw/hw.ipynb")


def test_nbgrader_scores_match_grade_command(nbgrader_course, expected_scores):
    run_nbgrader(nbgrader_course, "autograde", "hw")
    run_nbgrader(nbgrader_course, "export")
    actual = {
        row["student_id"]: (float(row["score"]), float(row["max_score"]))
        for row in read_csv_rows(nbgrader_course / "grades.csv")
    }
    assert actual == {student: (sum(scores), 15) for student, scores in expected_scores.items()}


@pytest.fixture(scope="module")
def autograder_root(tmp_path_factory):
    """The directory in which the quiz's Gradescope autograder has installed itself."""
    if sys.platform == "win32":
        pytest.skip("Gradescope runs Linux")
    directory = tmp_path_factory.mktemp("gradescope")
    with contextlib.chdir(directory):
        write_sealed_assignment("hw")
        assert main(["export", "gradescope", "hw.toml", "-o", "hw.zip", *SANDBOX_OPTIONS]) == 0
        install_autograder("hw.zip", directory / "autograder")
    return directory / "autograder"


def submit_to_autograder(root, notebook):
    """Return the autograder's results for `notebook`, or for no file if that is None."""
    path = root / "submission/hw.ipynb"
    path.unlink(missing_ok=True)
    if notebook is not None:
        save_notebook_json(notebook, path)
    return run_autograder(root)


def test_gradescope_setup_checks_minimum_python_version(autograder_root):
    assert "sys.version_info < (3, 13)" in (autograder_root / "source/setup.sh").read_text()


@pytest.mark.parametrize(
    ("build_invalid_notebook", "expected_message"),
    [
        (lambda: None, "found no notebook"),
        (lambda: build_notebook(SEALED), "No student id"),
        (lambda: build_recorded_notebook(QUIZ, "s2"), "not from the sealed handout"),
    ],
    ids=["no file", "no id", "unsealed"],
)
def test_gradescope_scores_invalid_submission_zero(
    autograder_root, build_invalid_notebook, expected_message
):
    results = submit_to_autograder(autograder_root, build_invalid_notebook())
    assert results["score"] == 0
    assert expected_message in results["output"]


def test_gradescope_scores_match_grade_command(autograder_root, expected_scores):
    results = submit_to_autograder(autograder_root, build_submission(SEALED, "s2"))
    assert results["score"] == sum(expected_scores["s2"])
    actual = [(test["score"], test["max_score"], test["visibility"]) for test in results["tests"]]
    assert actual == [
        (score, points, "after_published")
        for score, points in zip(expected_scores["s2"], QUIZ.points.values(), strict=True)
    ]
