"""Build submissions, run the graders on them, and read the results."""

import ast
import base64
import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

import rarelearn as rl
from rarelearn.classroom import commands
from rarelearn.classroom.assignment.model import Assignment
from rarelearn.classroom.assignment.secret import Secret, serialize_secret
from rarelearn.classroom.grading.grader import grade_submission
from rarelearn.classroom.grading.rerun import NotebookRunner
from rarelearn.classroom.grading.sandbox import confine
from rarelearn.classroom.grading.sandbox.job import Limits
from rarelearn.classroom.handout.builder import build_handout
from rarelearn.classroom.handout.pools import get_student_variant
from rarelearn.classroom.handout.solved import build_solved_notebook
from rarelearn.classroom.notebook.identity import compute_fingerprint
from rarelearn.cli import main
from rarelearn.practice.bank import Number

UNCONFINED = confine.get_unsupported_reason() is not None
SANDBOX_OPTIONS = ["--unconfined"] if UNCONFINED else []
QUIZ_POINTS = {"mean-log-loss": 2, "accuracy-for-free": 3, "write-log-loss": 4, "score-a-rule": 6}
QUIZ = Assignment("Quiz", QUIZ_POINTS, "form", Limits(seconds=1.5, memory_mb=300))
QUIZ_TOML = 'title = "Quiz"\n[exercises]\n' + "".join(
    f"{exercise_id} = {points}\n" for exercise_id, points in QUIZ_POINTS.items()
)
SEALED = replace(QUIZ, secret=Secret("5e" * 32, handed_out=True))


def write_sealed_assignment(stem="quiz", toml=QUIZ_TOML):
    """Write an assignment file and a fixed secret, so that its variants are reproducible."""
    Path(f"{stem}.toml").write_text(toml, encoding="utf-8")
    Path(f"{stem}.secret").write_bytes(serialize_secret(SEALED.secret))


def require_or_skip(is_available, reason):
    """Skip the test unless `is_available`. With RARELEARN_REQUIRE_ALL=1, fail it instead."""
    if is_available:
        return
    if os.environ.get("RARELEARN_REQUIRE_ALL") == "1":
        pytest.fail(reason)
    pytest.skip(reason)


def find_executable(name):
    """Return the path of a program in this Python environment, or None."""
    return shutil.which(name, path=Path(sys.executable).parent)


def run_cli(command_line):
    """Run rarelearn with space-separated arguments, and return its exit status."""
    return main(command_line.split())


def build_notebook(assignment, student=None, format=1):
    """Return a notebook that has not been run. In format 1, the grader has to run it."""
    return nbformat.from_dict(build_handout(assignment, student, format))


def build_recorded_notebook(assignment, student, **answers):
    """Return a solved notebook whose records have `answers` instead, by part. None is a blank."""
    notebook = nbformat.from_dict(build_solved_notebook(assignment, student))

    def replace_answers(attribute_match):
        record = json.loads(base64.b64decode(attribute_match[1]))
        for answer in record["answers"]:
            answer["value"] = answers.get(answer["part"], answer["value"])
        record["answers"] = [answer for answer in record["answers"] if answer["value"] is not None]
        return f'data-rarelearn="{base64.b64encode(json.dumps(record).encode()).decode()}"'

    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if html := output.data.get("text/html"):
                output.data["text/html"] = re.sub(r'data-rarelearn="(.*?)"', replace_answers, html)
    for number, exercise in enumerate(assignment.exercises, start=1):
        for part in exercise.parts:
            if answers.get(part.name, ...) is None:
                restore_stub(get_cell(notebook, f"answer-{number}"), part)
    return notebook


def restore_stub(cell, part):
    """Make `part` blank in a solved answer cell. Its code stays, under another variable name."""
    *statements, check_call = ast.parse(cell.source).body
    body = ast.Module(statements, type_ignores=[])
    for node in ast.walk(body):
        for attribute in ("id", "name", "arg"):
            if getattr(node, attribute, None) == part.name and not isinstance(node, ast.keyword):
                setattr(node, attribute, f"draft_{part.name}")
    cell.source = "\n".join([ast.unparse(body), part.build_stub_code(), ast.unparse(check_call)])


def grade_notebook(notebook, assignment=QUIZ, runner=None, verify=False):
    """Return a notebook's `GradingResult`. Without a `runner`, none of its code can be run."""
    runner = runner or NotebookRunner(None, unsupported_reason="this test runs no code")
    return grade_submission(assignment, "a.ipynb", json.dumps(notebook).encode(), runner, verify)


def compute_score(result, assignment=QUIZ):
    """Return the total score of a `GradingResult`."""
    questions = zip(assignment.points.values(), result.graded.score_fractions, strict=True)
    return sum(points * fraction for points, fraction in questions)


def list_statuses(result):
    """Return the status of each flag of a `GradingResult`."""
    return [flag.status for flag in result.graded.flags]


def run_grade_command(notebooks, *options, output_directory="out"):
    """Grade `notebooks`, keyed by file name, from a new directory. Return the exit status.

    With no notebooks, the command gets no submissions argument.
    """
    if not Path("quiz.toml").exists():
        Path("quiz.toml").write_text(QUIZ_TOML)
    source_arguments = [tempfile.mkdtemp(dir=".")] if notebooks else []
    for name, notebook in notebooks.items():
        save_notebook_json(notebook, Path(*source_arguments, name))
    return main(
        [
            "grade",
            "quiz.toml",
            *source_arguments,
            "-o",
            output_directory,
            "--jobs=1",
            *SANDBOX_OPTIONS,
            *options,
        ]
    )


def read_csv_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_gradebook_rows(results_directory):
    return read_csv_rows(results_directory / "gradebook.csv")


def read_scores(results_directory="out"):
    """Return the student, status and score of each gradebook row."""
    rows = read_gradebook_rows(Path(results_directory))
    return [(row["student"], row["status"], row["score"]) for row in rows]


def read_utf8(path):
    return Path(path).read_text(encoding="utf-8")


def snapshot_directory(directory):
    """Return each file's content by relative path, except staged files and the store's journal."""
    paths = {path.relative_to(directory).as_posix(): path for path in Path(directory).rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not re.search("drafts|journal", name)
    }


def get_cell(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.id == cell_id)


def insert_cells(notebook, after, *cells):
    """Insert `cells` below the cell with the id `after`. A string becomes a code cell."""
    index = notebook.cells.index(get_cell(notebook, after)) + 1
    notebook.cells[index:index] = [
        new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells
    ]


def drop_check(notebook, question_number):
    """Remove the ``check`` call from the end of a question's answer cell."""
    cell = get_cell(notebook, f"answer-{question_number}")
    cell.source = cell.source.partition(f"q{question_number}.check(")[0]


def save_notebook_json(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json.dumps(notebook, ensure_ascii=False).encode())


def simulate_attempt(assignment, student):
    """Return a notebook with correct, mistaken and blank answers, and its expected score."""
    notebook = build_notebook(assignment, student)
    blank_notebook = build_notebook(assignment)
    rng = random.Random(student)
    expected_score = 0
    for number, exercise in enumerate(assignment.exercises, start=1):
        cell = get_cell(notebook, f"answer-{number}")
        part = exercise.parts[0]
        uniform = rng.random()
        score_fraction = 1
        if uniform < 0.1:
            cell.source = get_cell(blank_notebook, f"answer-{number}").source
            score_fraction = 0
        elif uniform < 0.3 + 0.04 * number and isinstance(part, Number):
            variant = get_student_variant(assignment, exercise, student, assignment.sealing_key)
            _, mistaken_value = rng.choice(part.compute_mistake_values(variant.values))
            line = f"{part.name} = {mistaken_value!r}\n"
            cell.source = re.sub(rf"(?m)^(?=q{number}\.check\()", line, cell.source)
            score_fraction = 1 - 1 / len(exercise.parts)
        expected_score += score_fraction * assignment.points[exercise.id]
    return notebook, expected_score


def get_fingerprints(assignment):
    return {exercise.id: compute_fingerprint(exercise) for exercise in assignment.exercises}


def open_student_assignment(student, assignment=QUIZ):
    """Return the ``hw`` object that a format 1 handout's first cell creates."""
    return rl.assignment(
        student,
        title=assignment.title,
        format=1,
        feedback=assignment.feedback,
        questions=get_fingerprints(assignment),
    )


def run_nbgrader(course_directory, *arguments):
    command = [find_executable("nbgrader"), *arguments, "--CourseDirectory.course_id=course"]
    search_path = f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}"  # it runs `alembic`
    process = subprocess.run(
        command,
        cwd=course_directory,
        env=os.environ | {"PATH": search_path},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr


def submit_to_nbgrader(course_directory, toml_name, notebooks):
    """Export and release an assignment, and submit the code in `notebooks`, keyed by student."""
    commands.export(
        "nbgrader", course_directory / toml_name, course_directory / "source/hw/hw.ipynb"
    )
    run_nbgrader(course_directory, "generate_assignment", "hw")
    for student, notebook in notebooks.items():
        released = nbformat.read(course_directory / "release/hw/hw.ipynb", 4)
        for cell in notebook.cells:
            get_cell(released, cell.id).source = cell.source
        save_notebook_json(released, course_directory / f"submitted/{student}/hw/hw.ipynb")


def install_autograder(zip_path, root):
    """Install an autograder in Gradescope's directory layout, under `root`."""
    with zipfile.ZipFile(zip_path) as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(mode)
    # The archive's rarelearn is installed. Its dependencies come from this environment, offline.
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    offline = {"PATH": search_path, "PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1"}
    subprocess.run(["bash", root / "source/setup.sh"], env=os.environ | offline, check=True)
    [site_packages] = root.glob("venv/lib/python*/site-packages")
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (root / "submission").mkdir()


def run_autograder(root):
    """Run the autograder that is installed under `root`, and return its parsed results.json."""
    subprocess.run([root / "run_autograder"], cwd=root, check=True)
    return json.loads((root / "results/results.json").read_bytes())
