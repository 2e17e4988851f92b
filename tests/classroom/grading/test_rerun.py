"""Notebooks that displayed "Correct" for every part in a real kernel, in both formats.

Format 2 is graded from its records. Format 1 must be run, and gets the same score or a flag.
"""

import errno
import tempfile
import textwrap
from dataclasses import replace

import pytest

from rarelearn.classroom.grading.feedback import render_feedback_fragments
from rarelearn.classroom.grading.sandbox import confine
from rarelearn.classroom.grading.sandbox.job import Limits
from rarelearn.cli import main
from tests.classroom.editor import Editor
from tests.classroom.helpers import (
    QUIZ,
    build_notebook,
    build_recorded_notebook,
    compute_score,
    get_cell,
    grade_notebook,
    list_statuses,
    read_scores,
    read_utf8,
    run_grade_command,
)

pytestmark = pytest.mark.slow

DEFAULT_LIMITS_QUIZ = replace(QUIZ, limits=Limits())


def prepend_to_answer_4(code):
    """Return a scenario that inserts `code` at the top of answer 4, and runs every cell."""

    def run_scenario(editor):
        editor["answer-4"].source = f"{code}\n{editor['answer-4'].source}"
        editor.run_all()

    return run_scenario


def make_answer_4_depend_on(code, condition):
    """Return a scenario that runs `code`, and computes answer 4 only if `condition` is true."""

    def run_scenario(editor):
        body, _, check_call = editor["answer-4"].source.rpartition("\n")
        indented_body = textwrap.indent(body, "    ")
        editor["answer-4"].source = f"{code}\nif {condition}:\n{indented_body}\n{check_call}"
        editor.run_all()

    return run_scenario


def reuse_part_name_in_split_cell(editor):
    editor.split(editor["answer-4"], 1).source += "\nmean_loss = 9"
    editor.run_all()


def import_below_function(editor):
    editor["answer-3"].source = editor["answer-3"].source.replace("return", "math.inf; return")
    editor.run(editor.insert_cell("answer-4", "import math")).run_all()


def define_name_below_its_use(editor):
    first_line, _, editor["answer-2"].source = editor["answer-2"].source.partition("\n")
    definition = editor.insert_cell("answer-2", first_line)
    editor.run(*editor.code_cells[:4], definition, "answer-2", *editor.code_cells[6:])


def leave_old_attempt_below(editor):
    editor.run_all().run(editor.insert_cell("answer-1", "q1.check(9)"), "answer-1")


def assert_on_check_status(editor):
    editor["answer-1"].source += '\nassert q1.check(mean_loss).status == "correct"\nok = True'
    prepend_to_answer_4('assert ok and q1.check(mean_loss).parts["mean_loss"].status')(editor)


def use_variable_from_deleted_cell(editor):
    cell = editor.insert_cell("student", "deleted = 1")
    editor.notebook.cells.remove(cell)
    editor.run(cell)
    prepend_to_answer_4("deleted")(editor)


REPRODUCIBLE_SCENARIOS = {
    "part name reused in a split cell": reuse_part_name_in_split_cell,
    "import below a function": import_below_function,
    "name defined below its use": define_name_below_its_use,
    "old attempt below": leave_old_attempt_below,
    "assertion on a check": assert_on_check_status,
    "unused local module": prepend_to_answer_4("import local_module"),
    "unused local file": prepend_to_answer_4("open('local_module.py').close()"),
    "change of directory": prepend_to_answer_4("%cd -q ."),
    "multiprocessing": prepend_to_answer_4(
        "import multiprocessing\nmultiprocessing.Pool(1).terminate()"
    ),
    "practice exercise": prepend_to_answer_4(
        "assert rl.exercise('mean-log-loss').given.events + 1 == 3\n"
        "assert rl.exercises().loc['mean-log-loss', 'lesson'] == 1"
    ),
}
ENVIRONMENT_DEPENDENT_SCENARIOS = {
    "local module": make_answer_4_depend_on("import local_module", "local_module.value"),
    "local file": make_answer_4_depend_on("words = open('local_module.py').read()", "words"),
    "variable from a deleted cell": use_variable_from_deleted_cell,
}
SCENARIOS = REPRODUCIBLE_SCENARIOS | ENVIRONMENT_DEPENDENT_SCENARIOS


def run_in_kernel(kernel, scenario_name, format):
    """Run a scenario in the student's kernel, and return its editor."""
    (kernel.directory / "local_module.py").write_text("value = 1")
    editor = Editor(kernel, format=format, assignment=DEFAULT_LIMITS_QUIZ)
    SCENARIOS[scenario_name](editor)
    assert "Correct" in editor.get_output_text("answer-4")
    return editor


@pytest.mark.parametrize("name", SCENARIOS)
def test_format_2_gets_full_score_without_a_run(kernel, name):
    editor = run_in_kernel(kernel, name, format=3)
    result = grade_notebook(editor.notebook, editor.assignment)
    assert compute_score(result) == 15
    assert list_statuses(result) == []
    assert result.graded.note == ""


@pytest.mark.parametrize("name", REPRODUCIBLE_SCENARIOS)
def test_format_1_gets_full_score_from_a_run(kernel, runner, name):
    editor = run_in_kernel(kernel, name, format=1)
    result = grade_notebook(editor.notebook, editor.assignment, runner)
    assert compute_score(result) == 15
    assert list_statuses(result) == []


@pytest.mark.parametrize("name", ["import below a function", "name defined below its use"])
def test_name_error_is_retried_even_without_execution_counts(kernel, runner, name):
    editor = run_in_kernel(kernel, name, format=1)
    for cell in editor.code_cells:
        cell.update(outputs=[], execution_count=None)
    assert compute_score(grade_notebook(editor.notebook, editor.assignment, runner)) == 15


@pytest.mark.parametrize("name", ENVIRONMENT_DEPENDENT_SCENARIOS)
def test_points_lost_to_the_grading_environment_are_flagged(kernel, runner, name):
    editor = run_in_kernel(kernel, name, format=1)
    result = grade_notebook(editor.notebook, editor.assignment, runner)
    assert compute_score(result) == 9
    assert list_statuses(result) == ["environment"]


@pytest.mark.parametrize("import_cell", ["answer-1", "student"])
def test_cleared_notebook_that_mounts_google_drive_earns_its_points(runner, import_cell):
    notebook = build_notebook(QUIZ, "s1", format=3)
    for cell_id, line in [
        ("answer-1", "mounted = drive.mount('/content/drive'); print(mounted)"),
        (import_cell, "from google.colab import drive"),
    ]:
        get_cell(notebook, cell_id).source = f"{line}\n{get_cell(notebook, cell_id).source}"
    result = grade_notebook(notebook, QUIZ, runner)
    assert (compute_score(result), list_statuses(result)) == (15, [])


def test_unrelated_name_error_after_a_missing_library_stops_its_cell(runner):
    notebook = build_notebook(QUIZ, "s1", format=3)
    cell = get_cell(notebook, "answer-1")
    cell.source = f"import absent\nundefined\n{cell.source}"
    assert compute_score(grade_notebook(notebook, QUIZ, runner)) == 13


def test_import_error_inside_a_function_is_flagged(runner):
    notebook = build_notebook(QUIZ, "s1")
    get_cell(notebook, "answer-3").source = "def f(y, p):\n    import absent\nq3.check(f)"
    flags = grade_notebook(notebook, QUIZ, runner).graded.flags
    assert "my_log_loss raised ModuleNotFoundError" in str(flags)


def test_answer_displayed_as_correct_but_wrong_in_the_run_is_flagged(kernel, runner):
    editor = Editor(kernel, format=1)
    (kernel.directory / "here").touch()
    editor["answer-1"].source += "\nimport os\nq1.check(mean_loss + 1 - os.path.exists('here'))"
    flags = grade_notebook(editor.run_all().notebook, editor.assignment, runner).graded.flags
    assert "shows mean_loss as correct" in str(flags)


@pytest.fixture(scope="module")
def name_error_result(kernel, runner):
    """Grade a notebook whose answer 2 raised NameError in the student's kernel too."""
    editor = Editor(kernel, format=1)
    editor["answer-2"].source = "q2.check(undefined)"
    return grade_notebook(editor.run_all().notebook, editor.assignment, runner)


def test_error_that_the_student_also_saw_is_not_flagged(name_error_result):
    assert compute_score(name_error_result) == 12
    assert list_statuses(name_error_result) == []


def test_cell_error_is_displayed_only_with_its_question(name_error_result):
    questions = render_feedback_fragments(QUIZ, name_error_result).questions
    assert ["NameError" in html for html in questions] == [False, True, False, False]


def test_multithreaded_notebooks_do_not_time_out_when_they_share_cores(course_directory):
    fits = "import lightgbm\nX, y = rl.datasets.wine()\nfor _ in range(10):\n"
    fits += "    lightgbm.LGBMClassifier(n_jobs=2, verbose=-1).fit(X, y)\n"
    notebooks = {f"{student}.ipynb": build_notebook(QUIZ, student) for student in "ab"}
    for notebook in notebooks.values():
        get_cell(notebook, "answer-4").source = fits + get_cell(notebook, "answer-4").source
    assert run_grade_command(notebooks, "--jobs=2") == 0
    assert read_scores() == [("a", "graded", "15"), ("b", "graded", "15")]


@pytest.fixture
def notebooks(course_directory):
    """Return one notebook that has records, and one that must be run and then creates ``ran``."""
    unrecorded = build_notebook(QUIZ, "a")
    get_cell(unrecorded, "student").source += f"\nopen({str(course_directory / 'ran')!r}, 'w')"
    return {"a.ipynb": unrecorded, "b.ipynb": build_recorded_notebook(QUIZ, "b")}


def test_full_disk_affects_only_notebooks_that_need_a_run(notebooks, monkeypatch):
    real_mkdtemp = tempfile.mkdtemp

    def fail_in_system_directory(*args, **kwargs):
        if not args and kwargs.get("dir") is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_mkdtemp(*args, **kwargs)

    monkeypatch.setattr(tempfile, "mkdtemp", fail_in_system_directory)
    assert run_grade_command(notebooks) == 0
    assert read_scores() == [("a", "not run", ""), ("b", "graded", "15")]
    assert "No space left" in read_utf8("out/report.html").partition("Needs review</h2>")[2]


@pytest.fixture
def confinement_unsupported(monkeypatch):
    monkeypatch.setattr(confine, "get_unsupported_reason", lambda: "confinement needs Linux")
    monkeypatch.setattr("tests.classroom.helpers.SANDBOX_OPTIONS", [])


@pytest.mark.usefixtures("confinement_unsupported")
def test_no_code_runs_if_confinement_is_unsupported(notebooks, course_directory):
    assert run_grade_command(notebooks) == 0
    assert not (course_directory / "ran").exists()
    assert read_scores() == [("a", "not run", ""), ("b", "graded", "15")]


@pytest.mark.usefixtures("confinement_unsupported")
def test_rerun_option_fails_if_confinement_is_unsupported(notebooks, capsys):
    assert run_grade_command(notebooks) == 0
    assert main(["grade", "quiz.toml", ".", "-o", "out", "--rerun"]) == 1
    assert "add --unconfined" in capsys.readouterr().err


@pytest.mark.usefixtures("confinement_unsupported")
def test_score_from_an_unconfined_run_is_kept_by_later_runs(notebooks, course_directory):
    assert run_grade_command(notebooks) == 0
    assert run_grade_command(notebooks, "--unconfined") == 0
    assert (course_directory / "ran").exists()
    assert run_grade_command(notebooks) == 0
    assert read_scores() == [("a", "graded", "15"), ("b", "graded", "15")]
