"""The seal and the file modes of an autograder that is exported before ``assign``."""

import shlex
import stat
import sys
import zipfile
from pathlib import Path

import pytest

from rarelearn.classroom.assignment.config import read_assignment
from tests.classroom.helpers import (
    build_recorded_notebook,
    get_cell,
    run_autograder,
    run_cli,
    save_notebook_json,
)

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs Linux"),
    pytest.mark.usefixtures("course_directory"),
]
TOML = """title = "Quiz"
[exercises]
mean-log-loss = 2
[written.why]
points = 1
prompt = "Why?"
"""
SOLVE = "solve quiz.toml --student s1 -o submission/a.ipynb"


def export_autograder(options=""):
    """Export ``g.zip``, and unpack it to run on this Python, without its ``setup.sh``."""
    Path("quiz.toml").write_text(TOML)
    assert run_cli(f"export gradescope quiz.toml -o g.zip {options}") == 0
    with zipfile.ZipFile("g.zip") as archive:
        archive.extractall("source")
        archive.extract("run_autograder")
    python_path = Path("venv/bin/python")
    python_path.parent.mkdir(parents=True)
    python_path.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    for path in (python_path, Path("run_autograder")):
        path.chmod(0o755)


def test_unsealed_solution_earns_nothing():
    export_autograder()
    assert run_cli(SOLVE) == 0
    results = run_autograder(Path.cwd())
    assert results["score"] == 0
    assert "not from the sealed handout" in results["output"]


def test_unsealed_solution_is_scored_with_accept_unsealed():
    export_autograder("--accept-unsealed")
    assert run_cli(SOLVE) == 0
    assert run_autograder(Path.cwd())["score"] == 2


def test_handout_sealed_after_export_is_scored():
    export_autograder()
    assert run_cli("assign quiz.toml -o quiz.ipynb") == 0
    assert run_cli(SOLVE) == 0
    assert run_autograder(Path.cwd())["score"] == 2


def test_notebooks_that_differ_only_in_written_answer_ask_for_exactly_one():
    export_autograder("--accept-unsealed")
    notebook = build_recorded_notebook(read_assignment(Path("quiz.toml")), "s1")
    for name in ("draft", "final"):
        get_cell(notebook, "written-2").source += f"\nThe {name} answer."
        save_notebook_json(notebook, Path(f"submission/{name}.ipynb"))
    assert "Hand in exactly one." in run_autograder(Path.cwd())["output"]


def test_secret_in_zip_is_private_to_owner():
    export_autograder()
    with zipfile.ZipFile("g.zip") as archive:
        assert stat.S_IMODE(archive.getinfo("assignment.secret").external_attr >> 16) == 0o600


def test_zip_that_replaces_a_readable_file_is_private_to_owner():
    Path("g.zip").touch(0o644)
    export_autograder("--force")
    assert stat.S_IMODE(Path("g.zip").stat().st_mode) == 0o600
