"""An instructor's custom exercises and data files, from ``rarelearn new`` to the LMS upload."""

import contextlib
import io
import shutil
from pathlib import Path
from typing import NamedTuple

import nbformat
import pytest

from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.notebook.answer_cells import WRITTEN_PLACEHOLDER
from rarelearn.cli import main
from tests.classroom.editor import Editor, Kernel
from tests.classroom.helpers import (
    SANDBOX_OPTIONS,
    build_notebook,
    build_recorded_notebook,
    find_executable,
    get_cell,
    grade_notebook,
    install_autograder,
    list_statuses,
    read_csv_rows,
    read_gradebook_rows,
    read_utf8,
    require_or_skip,
    run_autograder,
    run_cli,
    run_nbgrader,
    save_notebook_json,
    submit_to_nbgrader,
)

pytestmark = pytest.mark.slow

ASSIGN = "assign hw/hw.toml -o hw1.ipynb"
SOURCE_BY_CELL_ID = {
    # The first part has a known mistake, and the second follows through from it.
    "answer-1": "sensitivity = q1.given.caught / q1.given.n\n"
    "missed = q1.given.coming * (1 - sensitivity)\nq1.check(sensitivity, missed)",
    "answer-2": "def specificity(y, p, threshold):\n"
    "    return 1 - np.mean(p[y == 0] >= threshold)\nq2.check(specificity)",
    "answer-3": 'ward = pd.read_csv("ward.csv")\nage, drugs = q3.given.age, q3.given.drugs\n'
    'rows = ward.query("age >= @age and drugs >= @drugs")\nq3.check(len(rows), rows.fell.mean())',
    "written-4": "It misses <b>every</b> fall.",
}


@pytest.fixture(autouse=True)
def template_assignment(course_directory):
    """Write the template assignment to hw/."""
    assert run_cli("new hw") == 0


def read_homework():
    return read_assignment(Path("hw/hw.toml"))


def replace_in_file(path, old, new):
    assert old in read_utf8(path)
    Path(path).write_text(read_utf8(path).replace(old, new, 1), encoding="utf-8")


@contextlib.contextmanager
def open_answered_handout(student_directory):
    """Yield an editor on hw1.ipynb with answers typed in. Its kernel has no instructor files."""
    with contextlib.closing(Kernel(student_directory)) as kernel:
        editor = Editor(kernel)
        editor.notebook = nbformat.read("hw1.ipynb", 4)
        editor.type_student_id("s1")
        for cell_id, source in SOURCE_BY_CELL_ID.items():
            editor[cell_id].source = source
        yield editor


class SubmittedHomework(NamedTuple):
    directory: Path  # the instructor's, with hw/, hw1.ipynb and in/s1.ipynb
    stdout: str  # of ``check`` and ``assign``
    editor: Editor


@pytest.fixture(scope="module")
def submitted(tmp_path_factory):
    """An edited template that was checked and assigned, and that a student ran and submitted."""
    directory = tmp_path_factory.mktemp("instructor")
    (directory / ".rarelearn").mkdir()
    with contextlib.ExitStack() as stack:
        with contextlib.chdir(directory):
            assert run_cli("new hw") == 0
            replace_in_file(
                "hw/mine.py", "welds, {faults} are faulty", "rails, {faults} are cracked"
            )
            replace_in_file("hw/hw.toml", "missed = 1 }", "missed = 2 }")
            with contextlib.redirect_stdout(io.StringIO()) as stdout:
                assert run_cli("check hw/hw.toml") == 0
                assert run_cli(ASSIGN) == 0
            editor = stack.enter_context(open_answered_handout(tmp_path_factory.mktemp("student")))
        save_notebook_json(editor.run_all().notebook, directory / "in/s1.ipynb")
        yield SubmittedHomework(directory, stdout.getvalue(), editor)


def test_assign_does_not_warn_of_public_solutions_for_custom_exercises(submitted):
    assert "twin" not in submitted.stdout


def test_custom_handout_is_valid_notebook(submitted):
    nbformat.validate(nbformat.read(submitted.directory / "hw1.ipynb", 4))


def test_custom_handout_runs_without_bank(submitted):
    assert "rails" in submitted.editor.get_output_text("question-1")
    assert "5 of 5" in submitted.editor.get_output_text("summary")


def test_unpack_does_not_overwrite_student_file(submitted):
    editor = submitted.editor
    (editor.kernel.directory / "ward.csv").write_text("mine")
    assert "Rename or move" in editor.run("student")["student"].outputs[0].evalue
    assert read_utf8(editor.kernel.directory / "ward.csv") == "mine"


def test_custom_submission_is_uploaded_once_written_answer_is_graded(submitted):
    shutil.copytree(submitted.directory, ".", dirs_exist_ok=True)
    assert main(["grade", "hw/hw.toml", "in", "-o", "out", "--rerun", *SANDBOX_OPTIONS]) == 0
    [row] = read_gradebook_rows(Path("out"))
    assert list(row.values())[2:] == ["pending", "", "13", "To mark: explain.", "2", "3", "3", ""]
    assert read_csv_rows("out/upload.csv") == []
    assert "&lt;b&gt;every" in read_utf8("out/written/explain.html")

    replace_in_file("out/marks.csv", "s1,explain,,", "s1,explain,2.5,Name a better score.")
    assert run_cli("grade hw/hw.toml -o out") == 0
    assert read_csv_rows("out/upload.csv") == [{"student": "s1", "hw": "10.5"}]
    feedback = read_utf8("out/feedback/s1.html")
    assert "Right, given your" in feedback
    assert "Name a better score." in feedback
    assert "mostly counts" not in feedback  # from the rubric
    assert "rl.exercise" not in feedback


def test_gradescope_grades_custom_submission_without_instructor_files(submitted):
    shutil.copytree(submitted.directory, ".", dirs_exist_ok=True)
    assert main(["export", "gradescope", "hw/hw.toml", "-o", "hw.zip", *SANDBOX_OPTIONS]) == 0
    shutil.rmtree("hw")
    root = Path("autograder").resolve()
    install_autograder("hw.zip", root)
    shutil.copy("in/s1.ipynb", root / "submission")
    results = run_autograder(root)
    assert results["score"] == 8
    assert [test.get("score") for test in results["tests"]] == [2, 3, 3, None]
    assert results["tests"][-1]["output"] == SOURCE_BY_CELL_ID["written-4"]


def test_nbgrader_grades_custom_exercises_without_follow_through(course_directory, capsys):
    require_or_skip(find_executable("nbgrader"), "nbgrader is not installed")
    assert run_cli("export nbgrader hw/hw.toml -o trial.ipynb") == 0
    assert "cannot carry: marks for a part that follows" in capsys.readouterr().out
    notebook = build_notebook(read_homework(), "s1")
    for cell_id, source in SOURCE_BY_CELL_ID.items():
        get_cell(notebook, cell_id).source = source
    submit_to_nbgrader(course_directory, "hw/hw.toml", {"s1": notebook})
    assert "mostly counts" not in read_utf8("release/hw/hw.ipynb")  # from the rubric
    shutil.rmtree("hw")
    run_nbgrader(course_directory, "autograde", "hw")
    run_nbgrader(course_directory, "export")
    [row] = read_csv_rows("grades.csv")
    assert row["score"] == "6.0"
    assert row["max_score"] == "12.0"


def test_full_feedback_gives_verdicts_and_hints_without_bank(tmp_path_factory):
    replace_in_file("hw/hw.toml", "format = 3", 'feedback = "full"')
    assert run_cli(ASSIGN) == 0
    with open_answered_handout(tmp_path_factory.mktemp("student")) as editor:
        hint_cell = editor.insert_cell("answer-1", "q1.hint()")
        editor.run_all()
    assert "Divided by all rows" in editor.get_output_text("answer-1")
    assert "welds is" in str(hint_cell.outputs)
    assert "Correct" in editor.get_output_text("answer-2")
    assert "Correct" in editor.get_output_text("answer-3")
    result = grade_notebook(editor.notebook, read_homework())
    assert result.graded.score_fractions == [0.5, 1, 1, 0]
    assert list_statuses(result) == []


def test_rerun_has_data_files_and_enforces_allowed_libraries(runner):
    assert run_cli(ASSIGN) == 0
    assignment = read_homework()
    notebook = build_notebook(assignment, "s1", 2)
    assert grade_notebook(notebook, assignment, runner).graded.score_fractions == [1, 1, 1, 0]
    cell = get_cell(notebook, "answer-2")
    cell.source = cell.source.replace("len(cleared)", "len(pd.Series(cleared))")
    graded = grade_notebook(notebook, assignment, runner).graded
    assert graded.part_results[1] == [["mistake", "Uses a library"]]


@pytest.mark.parametrize(
    ("old", "new", "expected_fractions"),
    [
        ("Of {n} welds", "Among {n} welds", [1, 1, 1, 0]),
        # The recorded answer to this part is still credited as follow-through.
        ('key=lambda v: v.rows["fell"].mean()', "key=lambda v: 0.9", [1, 1, 1, 0]),
        ("key=lambda v: len(v.rows)", "key=lambda v: len(v.rows) + 1", [1, 1, 0.5, 0]),
        ("draw.integer(31, 79)", "draw.integer(131, 179)", []),
        ("decimals=4", "decimals=5", []),
    ],
)
def test_wording_and_keys_may_change_after_assign_but_not_the_numbers(old, new, expected_fractions):
    assert run_cli(ASSIGN) == 0
    notebook = build_recorded_notebook(read_homework(), "s1")
    replace_in_file("hw/mine.py", old, new)
    result = grade_notebook(notebook, read_homework())
    assert result.graded.score_fractions == expected_fractions
    assert list_statuses(result) == ([] if expected_fractions else ["changed"])


def test_key_change_withholds_scores_until_regraded():
    def assert_grade_outcome(submissions, expected_status, expected_upload_count):
        assert run_cli(f"grade hw/hw.toml {submissions} -o out") == 0
        assert read_gradebook_rows(Path("out"))[0]["status"] == expected_status
        assert len(read_csv_rows("out/upload.csv")) == expected_upload_count

    assert run_cli(ASSIGN) == 0
    assert run_cli("solve hw/hw.toml --student s1 -o in/s1.ipynb") == 0
    assert_grade_outcome("in", "pending", 0)
    replace_in_file("out/marks.csv", "explain,,", "explain,1,")
    replace_in_file("hw/mine.py", "Of {n} welds", "Among {n} welds")
    assert_grade_outcome("", "graded", 1)
    replace_in_file("hw/mine.py", "key=lambda v: len(v.rows)", "key=lambda v: len(v.rows) + 1")
    assert_grade_outcome("", "old keys", 0)
    assert_grade_outcome("in", "graded", 1)


def test_data_file_changed_after_assign_is_flagged_without_score():
    assert run_cli(ASSIGN) == 0
    notebook = build_recorded_notebook(read_homework(), "s1")
    replace_in_file("hw/ward.csv", "fell\n", "fell\n99,9,1\n")
    graded = grade_notebook(notebook, read_homework()).graded
    assert graded.score_fractions == []
    assert "ward.csv has changed" in graded.flags[0].note


def test_option_may_be_reworded_but_not_moved_or_removed():
    def write_choice_assignment(options):
        Path("b.py").write_text(
            "from rarelearn.practice.bank import *\n"
            "EXERCISES = [Exercise(id='mean-log-loss', title='T', question='', "
            f"parts=[Choice('c', 'which?', [{', '.join(options)}])])]"
        )
        Path("b.toml").write_text('title = "B"\nbank = "b.py"\n[exercises]\nmean-log-loss = 1')
        return read_assignment(Path("b.toml"))

    options = ["Option('yes', '')", "Option('no', '', 'No')", "Option('maybe', '', 'Maybe')"]
    write_choice_assignment(options)
    assert run_cli("assign b.toml -o b.ipynb") == 0
    notebook = build_recorded_notebook(read_assignment(Path("b.toml")), "s1")
    reworded = write_choice_assignment([options[0].replace("yes", "Yes!"), *options[1:]])
    assert grade_notebook(notebook, reworded).graded.score_fractions
    for changed_options in (options[::-1], options[:2]):
        result = grade_notebook(notebook, write_choice_assignment(changed_options))
        assert list_statuses(result) == ["changed"]


# By name: the old and new text in mine.py, the text that starts the reported line, and the message.
BANK_ERRORS = {
    "syntax": ("decimals=1,", "decimals=1 x,", "decimals=1 x", "SyntaxError"),
    "unknown keyword": (
        "decimals=1,",
        "places=1,",
        '        Number(\n            "missed"',
        "'places'",
    ),
    "unknown value": (
        "v: v.caught / v.faults",
        "v: v.cought",
        "v.cought",
        "Unknown value: 'cought'",
    ),
    "key not callable": (
        "key=lambda v: len(v.rows)",
        "key=3",
        'Count("flagged"',
        "must be a function",
    ),
    "key not a number": ("key=lambda v: len(v.rows)", "key=lambda v: None", "FALLS_ON", "NoneType"),
    "mistake equals key": (
        "v.caught / v.n,",
        "v.caught / v.faults,",
        "        Number(",
        "the same answer",
    ),
    "placeholder": ("Of {n} welds", "Of {m} welds", "MISSED_FAULTS =", "{m}"),
    "wrong code": ("{caught} / {faults}", "{caught} / {n}", "        Number(", "is not correct"),
    "failing code": ("{caught} / {faults}", "caught", "MISSED_FAULTS =", "raises NameError"),
    "follows": (
        "(1 - sensitivity),",
        "sensitivity,",
        '        Number(\n            "missed"',
        "`follows`",
    ),
    "unseeded randomness": (
        "draw.integer(12, 29)",
        "np.random.randint(9999)",
        "MISSED_FAULTS =",
        "each time",
    ),
    "DataFrame as given value": (
        '"age": draw',
        '"t": WARD, "age": draw',
        "FALLS_ON",
        "not a DataFrame",
    ),
    "library": (
        "len(cleared)\n",
        "len(pd.Series(cleared))\n",
        "        Function(",
        "uses pandas",
    ),
    "failing key": (
        "p[y == 0] < threshold",
        "p[99]",
        "        Function(",
        "the key raises IndexError",
    ),
    "failing starter": ("starter='", "starter='1 / 0; ", "FALLS_ON", "the blank cell raises"),
    "duplicate id": (
        '"write-specificity"',
        '"missed-faults"',
        "WRITE_SPECIFICITY =",
        "is already used",
    ),
    "import name": ('["numpy"]', '["NumPy"]', "        Function(", "as they are imported"),
    "zero passes": (
        "v.coming * (1 - v.caught / v.faults)",
        "0.01",
        '        Number(\n            "m',
        "0 passes",
    ),
    "part name": ('"flagged"', '"flagged rows"', "FALLS_ON", "variable name"),
}


@pytest.mark.parametrize(
    ("old", "new", "line_start", "expected_message"), BANK_ERRORS.values(), ids=BANK_ERRORS
)
def test_check_reports_bank_error_by_file_and_line(old, new, line_start, expected_message, capsys):
    replace_in_file("hw/mine.py", old, new)
    assert run_cli("check hw/hw.toml") == 1
    output = "".join(capsys.readouterr())
    line_number = 1 + read_utf8("hw/mine.py").partition(line_start)[0].count("\n")
    assert f"mine.py, line {line_number}: " in output
    assert expected_message in output
    assert "Traceback" not in output


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ('["ward.csv"]', "[]", "Is it among the assignment's files?"),
        ('["ward.csv"]', '["wards.csv"]', "Did you mean 'ward.csv'?"),
        ('["ward.csv"]', '["ward.csv", "mine.py"]', "would reveal answers"),
        ('["ward.csv"]', '["./hw.toml"]', "would reveal answers"),
        ('["ward.csv"]', '["../hw/ward.csv"]', "inside the assignment's directory"),
        ('"mine.py"', '"yours.py"', "must be a Python file or a directory"),
        ("sensitivity = 1, ", "", "every part of missed-faults: sensitivity, missed"),
        ("sensitivity = 1", "sensitivty = 1", "Did you mean 'sensitivity'?"),
        ("written.explain", "written.total", "a word such as explain"),
        ("written.explain", "written.missed-faults", "Two questions"),
        ("written.explain", "written", "[written.why]"),
        ("points = 4", "write-auc = 4", "just under [exercises]"),
        ("write-specificity =", "new-one =", "list it in your bank's EXERCISES"),
        ('"ward.csv"', '"data\\ward.csv"', "paths with /"),
        ("points = 4", "", "points for explain must be"),
        ("rubric =", "rubrik =", "Did you mean 'rubric'?"),
    ],
)
def test_check_reports_assignment_file_error(old, new, expected_message, capsys):
    replace_in_file("hw/hw.toml", old, new)
    assert run_cli("check hw/hw.toml") == 1
    assert expected_message in "".join(capsys.readouterr())


def test_gradescope_export_needs_private_data_inside_bank_directory(capsys):
    shutil.copy("hw/ward.csv", "hw/truth.csv")
    replace_in_file(
        "hw/mine.py", 'WARD = pd.read_csv("ward.csv")', 'WARD = pd.read_csv("truth.csv")'
    )
    assert run_cli("export gradescope hw/hw.toml -o g.zip") == 1
    assert "Make the bank a directory" in capsys.readouterr().err
    assert not Path("g.zip").exists()

    Path("hw/bank").mkdir()
    Path("hw/truth.csv").rename("hw/bank/truth.csv")
    Path("hw/bank/_data.py").write_text('import pandas\nDATA = pandas.read_csv("bank/truth.csv")')
    replace_in_file(
        "hw/mine.py", 'WARD = pd.read_csv("truth.csv")', "from ._data import DATA as WARD"
    )
    Path("hw/mine.py").rename("hw/bank/week 1.py")
    replace_in_file("hw/hw.toml", '"mine.py"', '"bank"')
    assert run_cli("export gradescope hw/hw.toml -o g.zip") == 0
    assert run_cli("check hw/hw.toml") == 0


def test_worker_processes_load_custom_bank():
    assert run_cli(ASSIGN) == 0
    for student in ("s1", "s2"):
        assert run_cli(f"solve hw/hw.toml --student {student} -o in/{student}.ipynb") == 0
    assert WRITTEN_PLACEHOLDER in read_utf8("in/s1.ipynb")
    assert run_cli("grade hw/hw.toml in -o out --jobs 2") == 0
    assert [row["falls-on-the-ward"] for row in read_gradebook_rows(Path("out"))] == ["3", "3"]


def test_new_does_not_overwrite_files():
    replace_in_file("hw/mine.py", "Your own", "My own")
    assert run_cli("new hw") == 1
    assert "My own" in read_utf8("hw/mine.py")


def test_packaged_homework_passes_check(capsys):
    assert run_cli("check hw1") == 0
    assert "All is well: 6 questions" in capsys.readouterr().out
