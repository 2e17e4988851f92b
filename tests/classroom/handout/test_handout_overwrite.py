"""Which existing files ``assign`` and ``solve`` overwrite."""

import json
from pathlib import Path

import nbformat
import pytest

from tests.classroom.helpers import QUIZ_TOML, get_cell, run_cli

pytestmark = pytest.mark.usefixtures("course_directory")
ASSIGN = "assign hw1 -o hw.ipynb"
HANDOUT_PATH = Path("hw.ipynb")


def test_assign_overwrites_unedited_handout():
    Path("quiz.toml").write_text(QUIZ_TOML)
    assert run_cli("assign quiz.toml -o hw.ipynb") == 0
    assert run_cli(ASSIGN) == 0


def test_solve_does_not_overwrite_handout_with_keys():
    assert run_cli(ASSIGN) == 0
    assert run_cli("solve hw1 --student s1 -o hw.ipynb") == 1


def test_assign_overwrites_edited_or_unrelated_file_only_with_force(capsys):
    assert run_cli(ASSIGN) == 0
    handout = HANDOUT_PATH.read_bytes()
    edited = nbformat.reads(handout, 4)
    get_cell(edited, "introduction").source += " Due on Friday."
    for content in (json.dumps(edited), "my notes"):
        HANDOUT_PATH.write_text(content)
        assert run_cli(ASSIGN) == 1
        assert HANDOUT_PATH.read_text() == content
        assert "--force" in capsys.readouterr().err
    assert run_cli(f"{ASSIGN} --force") == 0
    assert HANDOUT_PATH.read_bytes() == handout
