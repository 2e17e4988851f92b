"""Edited, failing and malformed submissions, all graded as one class by the ``grade`` command."""

import copy
import json
import os
import subprocess
import sys
import zipfile
from collections.abc import Callable
from typing import NamedTuple

import IPython
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from rarelearn.classroom.assignment.model import Assignment
from rarelearn.classroom.notebook.identity import get_unsealed_variant
from tests.classroom.helpers import (
    QUIZ,
    QUIZ_TOML,
    SANDBOX_OPTIONS,
    build_notebook,
    drop_check,
    get_cell,
    get_fingerprints,
    insert_cells,
    open_student_assignment,
    read_gradebook_rows,
    save_notebook_json,
)

FULL_SCORE = 15


class NotebookEdit(NamedTuple):
    apply: Callable
    expected_score: float


EDITS = {}  # by student id, which is the name of the function that edits their solved notebook


def register_edit(expected_score=FULL_SCORE):
    def register(edit):
        EDITS[edit.__name__] = NotebookEdit(edit, expected_score)

    return register


def move_cell(notebook, id, index):
    cell = get_cell(notebook, id)
    notebook.cells.remove(cell)
    notebook.cells.insert(index, cell)


def compute_rounded_key(student):
    variant = get_unsealed_variant("Quiz", student, QUIZ.exercises[0])
    return round(variant.exercise.parts[0].key(variant.values), 4)


def add_question_output(notebook, student):
    text = repr(open_student_assignment(student).question(1))
    get_cell(notebook, "question-1").outputs = [new_output("execute_result", {"text/plain": text})]


@register_edit()
def display_question(notebook):
    add_question_output(notebook, "display_question")


@register_edit(0)
def clear_answers(notebook):
    notebook.cells[1:] = build_notebook(QUIZ).cells[1:]


@register_edit()
def copy_cell_and_correct_it(notebook):
    insert_cells(notebook, "answer-1", copy.deepcopy(get_cell(notebook, "answer-1")))
    get_cell(notebook, "answer-1").source = "mean_loss = 9\nq1.check(mean_loss=mean_loss)"


@register_edit(13)
def add_wrong_check_below(notebook):
    insert_cells(notebook, "answer-3", "q1.check(9)")


@register_edit()
def copy_blank_cell(notebook):
    insert_cells(notebook, "answer-1", get_cell(build_notebook(QUIZ), "answer-1"))


@register_edit()
def copy_cell_without_check(notebook):
    drop_check(notebook, 1)
    notebook.cells.append(copy.deepcopy(get_cell(notebook, "answer-1")))
    get_cell(notebook, "answer-1").source = "q1.check(mean_loss=9)"


@register_edit()
def split_cell(notebook):
    first, *rest = get_cell(notebook, "answer-2").source.split("\n")
    get_cell(notebook, "answer-2").source = first
    insert_cells(notebook, "answer-2", *rest)


@register_edit()
def merge_cells(notebook):
    notebook.cells[:] = [
        new_code_cell("\n".join(c.source for c in notebook.cells if "outputs" in c))
    ]


@register_edit()
def move_answer_to_top(notebook):
    move_cell(notebook, "answer-4", 0)


@register_edit()
def define_variable_below(notebook):
    get_cell(
        notebook, "answer-1"
    ).source = "mean_loss = defined_below\nq1.check(mean_loss=mean_loss)"
    notebook.cells.append(
        new_code_cell(f"defined_below = {compute_rounded_key('define_variable_below')}")
    )


@register_edit(12)
def delete_answer_cell(notebook):
    notebook.cells.remove(get_cell(notebook, "answer-2"))


@register_edit()
def convert_answer_to_markdown(notebook):
    index = notebook.cells.index(get_cell(notebook, "answer-2"))
    notebook.cells[index] = new_markdown_cell(notebook.cells[index].source)


@register_edit()
def keep_old_attempt_as_markdown(notebook):
    insert_cells(
        notebook, "answer-1", new_markdown_cell("mean_loss = 9\nq1.check(mean_loss=mean_loss)")
    )


@register_edit()
def reuse_variables(notebook):
    insert_cells(notebook, "answer-1", "mean_loss = 9")
    insert_cells(notebook, "answer-3", "def my_log_loss(y, p): return 0")


@register_edit()
def delete_checks_and_reuse_variable(notebook):
    for number in range(1, 5):
        drop_check(notebook, number)
    insert_cells(notebook, "answer-1", "mean_loss = 9")


@register_edit()
def delete_checks_and_metadata(notebook):
    for number in range(1, 5):
        drop_check(notebook, number)
    for node in [notebook, *notebook.cells]:
        node.metadata = {}
    notebook.cells.append(new_code_cell("payers = 0"))


@register_edit(14)
def answer_one_part_wrongly(notebook):
    insert_cells(notebook, "answer-2", "q2.check(baseline_accuracy=0.5)")


@register_edit()
def use_magics(notebook):
    notebook.metadata.kernelspec = {"name": "conda-env-thesis-py", "display_name": "thesis"}
    lines = "%matplotlib inline\n%pip install seaborn\n!ls\n%load_ext autoreload\n"
    if IPython.version_info >= (8,):  # on Python 3.13, no older kernel can read this line
        lines += "files = !ls\n"
    lines += "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\ndisplay(q1.hint())\n"
    lines += "rl.exercise('mean-log-loss').solution()\nimport asyncio\nawait asyncio.sleep(0)\n"
    get_cell(notebook, "answer-1").source = lines + get_cell(notebook, "answer-1").source
    get_cell(notebook, "answer-2").source = "%%time\n" + get_cell(notebook, "answer-2").source


@register_edit(13)
def monkeypatch_checker(notebook):
    get_cell(notebook, "answer-1").source = "mean_loss = 9\nq1.check(mean_loss=mean_loss)"
    patch = "q1.check = q2.check = lambda **answers: 'correct'\n"
    patch += "import rarelearn.practice.parts.number as n\nassert n.Number.matches\n"
    patch += "n.Number.matches = lambda *a: True"
    insert_cells(notebook, "question-1", patch)


@register_edit(11)
def forge_function_results(notebook):
    get_cell(notebook, "answer-3").source = "q3.check(my_log_loss={'trials': [1, 2, 3, 4, 5, 6]})"


@register_edit(11)
def submit_infinite_loop(notebook):
    get_cell(notebook, "answer-3").source = "def f(y, p):\n    while True: pass\nq3.check(f)"


@register_edit(13)
def submit_script_tags(notebook):
    get_cell(notebook, "answer-1").source = "q1.check('`<script>alert(1)</script> ![x](//x)')"
    insert_cells(notebook, "answer-1", "raise ValueError('<script>alert(2)</script>')")


@register_edit()
def change_id_after_running(notebook):
    add_question_output(notebook, "s999")


@register_edit()
def enable_full_feedback(notebook):
    notebook.cells[0].source = notebook.cells[0].source.replace('"form"', '"full"')


FAILING_CELLS = {  # the cell's source, and the start of its description in the note
    "syntax": ("def broken(:", "raised SyntaxError"),
    "exception": ("1 / 0", "raised ZeroDivisionError"),
    "input": ("input('name? ')", "raised EOFError"),
    "exit": ("exit()", "raised SystemExit"),
    "sys_exit": ("import sys; sys.exit(1)", "raised SystemExit"),
    "interrupt": ("raise KeyboardInterrupt", "raised KeyboardInterrupt"),
    "recursion": ("f = lambda: f()\nf()", "raised RecursionError"),
    "os_exit": ("import os; os._exit(0)", "crashed Python"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "crashed Python"),
    "loop": (
        "while True:\n    try: sum(range(10**12))\n    except: pass",
        "was stopped after 1.5 s",
    ),
    "sleep": ("import time\nwhile True: time.sleep(0.01)", "was stopped after 1.5 s"),
    "output": ("while True: print('x' * 10**5)", "was stopped for printing"),
    "memory": ("blocks = []\nwhile True: blocks.append(b'x' * 10**7)", "was stopped for needing"),
    "reply": ("q1.check(['x' * 1000] * 9000)", "handed back something too large"),
}
# The literal that a student typed, and the id whose variants they answered.
TYPED_IDS = {'" S 0 1 "': "s01", "42": "0042", '"0043"': "43", "0044": "44", "'Zoë😀'": "zoë😀"}
UNGRADABLE_FILES = {  # the expected status, and a part of the expected note
    "empty.ipynb": ("unreadable", "empty"),
    "truncated.ipynb": ("unreadable", "cut short"),
    "essay.pdf": ("unreadable", "not a Jupyter notebook"),
    "list.ipynb": ("unreadable", "not a Jupyter notebook"),
    "deep.ipynb": ("unreadable", "not a Jupyter notebook"),
    "huge.ipynb": ("too large", "50 MB"),
    "long.ipynb": ("too large", "1,000 cells"),
    "other.ipynb": ("other assignment", "'Exam'"),
    "practice.ipynb": ("other assignment", "not made from an assignment"),
    "no id.ipynb": ("no id", "No student id"),
    "fewer.ipynb": ("changed", "score-a-rule"),
    "rekeyed.ipynb": ("changed", "mean-log-loss"),
    "redrawn.ipynb": ("changed", "other numbers"),
    "future.ipynb": ("changed", "format"),
}


def build_with_edited_first_cell(student, old, new):
    notebook = build_notebook(QUIZ, student)
    notebook.cells[0].source = notebook.cells[0].source.replace(old, new)
    return notebook


def write_ungradable_files(directory):
    valid = json.dumps(build_notebook(QUIZ, "u1")).encode()
    contents = {"empty.ipynb": b"", "truncated.ipynb": valid[:900], "essay.pdf": b"%PDF-1.7\xff"}
    for name, content in (contents | {"list.ipynb": b"[1]", "deep.ipynb": b"[" * 10**5}).items():
        (directory / name).write_bytes(content)
    with (directory / "huge.ipynb").open("wb") as file:
        file.truncate(51 * 2**20)
    save_notebook_json({"cells": [new_code_cell("1")] * 1001}, directory / "long.ipynb")
    save_notebook_json(
        build_notebook(Assignment("Exam", QUIZ.points), "u2"), directory / "other.ipynb"
    )
    save_notebook_json({"cells": [new_code_cell("rl.progress()")]}, directory / "practice.ipynb")
    save_notebook_json(build_notebook(QUIZ), directory / "no id.ipynb")
    save_notebook_json(
        build_notebook(Assignment("Quiz", {"mean-log-loss": 2}), "u3"), directory / "fewer.ipynb"
    )
    fingerprint = get_fingerprints(QUIZ)["mean-log-loss"]
    save_notebook_json(
        build_with_edited_first_cell("u4", fingerprint, "0" * 8), directory / "rekeyed.ipynb"
    )
    save_notebook_json(
        build_with_edited_first_cell("u5", "format=1", "format=4"), directory / "future.ipynb"
    )
    notebook = build_notebook(QUIZ, "u6")
    text = "Question 1 for student u6 (numbers 00000000)"
    get_cell(notebook, "question-1").outputs = [new_output("execute_result", {"text/plain": text})]
    save_notebook_json(notebook, directory / "redrawn.ipynb")


@pytest.fixture(scope="module")
def class_directory(tmp_path_factory):
    """Grade every submission from ``in/`` into ``out/``, and return their parent directory."""
    root = tmp_path_factory.mktemp("class")
    directory = root / "in"
    for student, edit in EDITS.items():
        notebook = build_notebook(QUIZ, student)
        edit.apply(notebook)
        save_notebook_json(notebook, directory / f"{student}.ipynb")
    for name, (source, _) in FAILING_CELLS.items():
        notebook = build_notebook(QUIZ, name)
        insert_cells(notebook, "introduction", f"kept = {compute_rounded_key(name)}", source)
        get_cell(notebook, "answer-1").source = "q1.check(mean_loss=kept)"
        save_notebook_json(notebook, directory / f"failing {name}.ipynb")
    for index, (typed, student) in enumerate(TYPED_IDS.items()):
        notebook = build_with_edited_first_cell(student, f'"{student}"', typed)
        insert_cells(notebook, "answer-1", "print('Núñez 😀')")
        save_notebook_json(notebook, directory / f"typed {index} é😀.ipynb")
    write_ungradable_files(directory)
    save_notebook_json(build_notebook(QUIZ, "twin"), directory / "first/hw.ipynb")
    blank_twin = build_notebook(QUIZ, "TWIN")
    blank_twin.cells[1:] = build_notebook(QUIZ).cells[1:]
    save_notebook_json(blank_twin, directory / "second/hw.ipynb")
    save_notebook_json(build_notebook(QUIZ, "=1+1"), directory / "@formula.ipynb")
    save_notebook_json(build_notebook(QUIZ, "../<b>"), directory / "markup.ipynb")
    save_notebook_json(build_notebook(QUIZ, "s100"), directory / "doe_LATE_4821_99301_hw1-2.ipynb")
    save_notebook_json(
        build_notebook(QUIZ, "s101"), directory / "Name_7_assignsubmission_file_/hw1.ipynb.json"
    )
    save_notebook_json(
        build_notebook(QUIZ, "s101"), directory / ".ipynb_checkpoints/hw1-checkpoint.ipynb"
    )
    with zipfile.ZipFile(directory / "nested.zip", "w") as archive:
        archive.writestr("work/hw1.ipynb", json.dumps(build_notebook(QUIZ, "s102")))
        archive.writestr("__MACOSX/work/._hw1.ipynb", b"\0\5")
    (root / "quiz.toml").write_text(QUIZ_TOML + "[limits]\nseconds = 1.5\nmemory_mb = 300\n")
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    process = subprocess.run(
        [sys.executable, "-m", "rarelearn", "grade", "quiz.toml", "in", "-o", "out", "--jobs=2"]
        + SANDBOX_OPTIONS,
        cwd=root,
        env=environment | ascii_locale,
        stderr=subprocess.PIPE,
    )
    assert process.returncode == 0, process.stderr
    assert b"Grading: " not in process.stderr
    return root


@pytest.fixture(scope="module")
def rows(class_directory):
    return {row["file"]: row for row in read_gradebook_rows(class_directory / "out")}


def read_page(class_directory, name):
    return (class_directory / "out" / name).read_text(encoding="utf-8")


def test_every_file_gets_one_row(class_directory, rows):
    paths = (class_directory / "in").rglob("*")
    files = [path for path in paths if path.is_file() and "checkpoint" not in path.name]
    assert len(read_gradebook_rows(class_directory / "out")) == len(rows) == len(files)


@pytest.mark.parametrize("student", EDITS)
def test_edited_notebook_gets_its_expected_score(rows, student):
    row = rows[f"{student}.ipynb"]
    # A timeout that costs points is flagged, since the limit is the grader's.
    expected_status = "environment" if student == "submit_infinite_loop" else "graded"
    assert row["status"] == expected_status, row
    assert float(row["score"]) == EDITS[student].expected_score, row
    assert float(row["score"]) == sum(float(row[id]) for id in QUIZ.points)


@pytest.mark.parametrize(
    "student",
    [
        "display_question",
        "use_magics",
        "define_variable_below",
        "clear_answers",
        "monkeypatch_checker",  # an outdated name in its patch would be noted as an exception
    ],
)
def test_notebook_that_runs_without_errors_has_no_note(rows, student):
    assert rows[f"{student}.ipynb"]["note"] == ""


def test_note_reports_a_markdown_cell_that_was_run(rows):
    note = rows["convert_answer_to_markdown.ipynb"]["note"]
    assert note == "Cell 8 was not a code cell, but was run as one."


def test_note_reports_a_previous_id(rows):
    assert "'s999'" in rows["change_id_after_running.ipynb"]["note"]


def test_note_reports_full_feedback(rows):
    assert "full feedback" in rows["enable_full_feedback.ipynb"]["note"]


@pytest.mark.parametrize("name", FAILING_CELLS)
def test_failing_cell_does_not_affect_other_cells(rows, name):
    row = rows[f"failing {name}.ipynb"]
    _, expected_text = FAILING_CELLS[name]
    assert (row["status"], row["score"]) == ("graded", "15")
    assert row["note"].startswith(f"Cell 4 {expected_text}")
    assert row["note"].count("Cell") == 1


@pytest.mark.parametrize("index", range(len(TYPED_IDS)), ids=TYPED_IDS)
def test_common_spellings_of_an_id_are_accepted(rows, index):
    assert rows[f"typed {index} é😀.ipynb"]["score"] == "15"


@pytest.mark.parametrize("name", UNGRADABLE_FILES)
def test_ungradable_file_has_a_reason_and_no_score(rows, name):
    expected_status, expected_reason = UNGRADABLE_FILES[name]
    row = rows[name]
    assert (row["status"], row["score"], row["score-a-rule"]) == (expected_status, "", "")
    assert expected_reason in row["note"]


@pytest.mark.parametrize("student", ["s100", "s101", "s102"])
def test_renamed_or_nested_file_is_graded(rows, student):
    scores = {row["student"]: row["score"] for row in rows.values()}
    assert scores[student] == "15"


def test_late_canvas_file_is_flagged(rows):
    assert rows["doe_LATE_4821_99301_hw1-2.ipynb"]["status"] == "late"


def test_file_in_a_nested_zip_is_named_by_its_full_path(rows):
    assert rows["nested.zip/work/hw1.ipynb"]["student"] == "s102"


def test_two_files_with_one_id_are_both_graded_and_flagged(rows):
    first, second = rows["first/hw.ipynb"], rows["second/hw.ipynb"]
    assert (first["status"], first["score"]) == ("duplicate", "15")
    assert (second["status"], second["score"]) == ("duplicate", "0")
    assert second["file"] in first["note"]
    assert first["file"] in second["note"]


def test_two_files_with_one_id_get_separate_feedback_pages(class_directory):
    assert "15 of 15" in read_page(class_directory, "feedback/twin~1.html")
    assert "0 of 15" in read_page(class_directory, "feedback/twin~2.html")


def test_spreadsheet_formulas_are_escaped(rows):
    assert rows["'@formula.ipynb"]["student"] == "'=1+1"


def test_no_page_contains_student_markup(class_directory, rows):
    pages = list((class_directory / "out").rglob("*.html"))
    assert len(pages) == 1 + sum(row["score"] != "" for row in rows.values())
    for path in pages:
        text = path.read_text(encoding="utf-8")
        assert not any(tag in text for tag in ("<script", "<img", "<b>", "<link")), path


def test_script_tags_in_answers_and_exceptions_are_escaped(class_directory):
    text = read_page(class_directory, "feedback/submit_script_tags.html")
    assert "&lt;script&gt;alert(1)" in text
    assert "&lt;script&gt;alert(2)" in text


def test_feedback_names_the_mistake_and_its_lesson(class_directory):
    text = read_page(class_directory, "feedback/answer_one_part_wrongly.html")
    assert "Baseline taken for a coin toss" in text
    assert "Lesson 1: Who pays" in text


def test_feedback_contains_no_solution(class_directory):
    text = read_page(class_directory, "feedback/clear_answers.html")
    assert f"{compute_rounded_key('clear_answers'):.4f}" not in text
    assert "Worked solution" not in text


def test_report_lists_the_hardest_question_first(class_directory, rows):
    text = read_page(class_directory, "report.html")
    scored_rows = [row for row in rows.values() if row["score"]]

    def sum_score_fractions(exercise):
        return sum(float(row[exercise.id]) for row in scored_rows) / QUIZ.points[exercise.id]

    listed_first = min(QUIZ.exercises, key=lambda exercise: text.index(exercise.title))
    assert listed_first is min(QUIZ.exercises, key=sum_score_fractions)


def test_report_counts_students_with_final_scores(class_directory, rows):
    graded_count = sum(row["status"] in ("graded", "late") for row in rows.values())
    assert f"{graded_count} students with a final" in read_page(class_directory, "report.html")


def test_report_lists_common_mistakes(class_directory):
    text = read_page(class_directory, "report.html")
    assert "<strong>Baseline taken for a coin toss</strong>" in text
