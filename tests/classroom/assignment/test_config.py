"""Finding and parsing assignment files."""

from dataclasses import replace
from pathlib import Path

import pytest

from rarelearn.classroom.assignment.config import find_assignment_file, read_assignment
from rarelearn.classroom.assignment.model import Assignment, WrittenQuestion
from rarelearn.classroom.grading.sandbox.job import Limits
from rarelearn.cli import main
from tests.classroom.helpers import QUIZ, QUIZ_TOML

VALID = (
    'title = "Devoir nº 1"\nfeedback = "full"\n[exercises]\nmean-log-loss = 2\nwrite-auc = 1.5\n'
)
EQUIVALENT_FILES = {
    "UTF-8": VALID.encode(),
    "byte-order mark": VALID.encode("utf-8-sig"),
    "UTF-16": VALID.encode("utf-16"),
    "Windows-1252": VALID.encode("cp1252"),
    "CRLF": VALID.replace("\n", "\r\n").encode(),
    "CR": VALID.replace("\n", "\r").encode(),
    "blank lines, indents and a comment": ("# Week 1\n" + VALID).replace("\n", " \n\n\t").encode(),
    "upper case": VALID.upper().replace("DEVOIR Nº", "Devoir nº").encode(),
    "no-break spaces": VALID.replace(" ", "\xa0").encode(),
    "underscores": VALID.replace("-", "_").encode(),
    "format 2": f"format = 2\n{VALID}".encode(),
    "quoted points": VALID.replace("1.5", '"1.5"').encode(),
}
ERROR_PATTERN_BY_TEXT = {
    VALID.replace("mean-log-loss", "mean-logloss"): "Did you mean 'mean-log-loss'",
    VALID.replace("title", "titel"): "Did you mean 'title'",
    VALID.replace("[exercises]", "[exercise]"): "Did you mean 'exercises'",
    VALID.replace("full", "ful"): "Did you mean 'full'",
    VALID + "[limits]\nsecs = 3": "Did you mean 'seconds'",
    VALID + "[limits]\nseconds = 0": "seconds must be a number from 0.1",
    VALID + 'feedback = "form"': "above \\[exercises\\]",
    VALID + 'Title = "Other"': "above \\[exercises\\]",
    VALID + "Write_AUC = 1": "given twice",
    VALID.replace("1.5", "-1"): "points for write-auc",
    VALID.replace("1.5", "nan"): "points for write-auc",
    VALID.replace("1.5", "1,5"): "cannot parse 'write-auc = 1,5'",
    VALID.replace('"full"', "“full”"): "straight quotes",
    "format = 4\nnovelty = 1\n" + VALID: "format 4.*Upgrade",
    'title = "T"\nexercises = ["write-auc"]': "line of its own",
    'title = "T"': "needs \\[exercises\\]",
    "": "title must be a string .* but is missing",
    "#" * 2**21: "limit of 1 MB",
}


@pytest.fixture
def toml_path(tmp_path):
    return tmp_path / "a.toml"


@pytest.mark.parametrize("content", EQUIVALENT_FILES.values(), ids=EQUIVALENT_FILES)
def test_encoding_and_spelling_do_not_change_assignment(toml_path, content):
    toml_path.write_bytes(content)
    points = {"mean-log-loss": 2, "write-auc": 1.5}
    assert read_assignment(toml_path) == Assignment("Devoir nº 1", points, "full")


@pytest.mark.parametrize(
    ("text", "pattern"), ERROR_PATTERN_BY_TEXT.items(), ids=list(ERROR_PATTERN_BY_TEXT.values())
)
def test_invalid_file_raises_with_cause(toml_path, text, pattern):
    toml_path.write_bytes(text.encode())
    with pytest.raises(ValueError, match=f"a.toml.*{pattern}"):
        read_assignment(toml_path)


def test_written_question_is_read_from_released_keys(toml_path):
    toml_path.write_text(
        QUIZ_TOML + '[written.why]\nrubric = "Costs."\nprompt = "Why?"\npoints = 4'
    )
    assignment = read_assignment(toml_path)
    assert assignment.written == {"why": WrittenQuestion("Why?", "Costs.")}
    assert assignment.points["why"] == 4


def test_limits_are_read_from_released_keys(toml_path):
    toml_path.write_text(QUIZ_TOML + "[limits]\nmemory_mb = 500\nseconds = 3")
    assert read_assignment(toml_path).limits == Limits(3, 500)


def test_defaults_are_form_feedback_and_standard_limits(toml_path):
    toml_path.write_text(QUIZ_TOML)
    assert read_assignment(toml_path) == replace(QUIZ, limits=Limits(10, 2048))


def test_model_fitting_exercise_extends_default_timeout(toml_path):
    toml_path.write_text(QUIZ_TOML + "close-the-leak = 1")
    assert read_assignment(toml_path).limits.seconds == 60


def test_bare_name_prefers_course_copy_to_packaged_file(course_directory):
    name = Path("hw1")
    assert read_assignment(find_assignment_file(name)).title.startswith("Homework 1")
    (course_directory / "exercises/assignments").mkdir(parents=True)
    (course_directory / "exercises/assignments/hw1.toml").write_text(QUIZ_TOML)
    assert read_assignment(find_assignment_file(name)).title == "Quiz"


def test_misspelled_file_name_gets_suggestion(course_directory, capsys):
    assert main(["assign", "hw01.toml", "-o", "a.ipynb"]) == 1
    assert "Did you mean 'hw1.toml'?" in capsys.readouterr().err
