"""Brightspace's download, import and feedback, in the formats of public exports."""

import shutil
from pathlib import Path

import pytest

from tests.classroom.helpers import (
    QUIZ,
    build_recorded_notebook,
    read_scores,
    read_utf8,
    run_grade_command,
)
from tests.classroom.lms.helpers import read_feedback_zip
from tests.classroom.results.helpers import append_overrides

GRADE_HEADER = "Quiz Points Grade <Numeric MaxPoints:30 Weight:5 Category:Homework>"
EXPORT = f"""\
OrgDefinedId,Username,Last Name,First Name,Essay Points Grade <Numeric MaxPoints:5>,\
{GRADE_HEADER},End-of-Line Indicator
#002001,#aadams,Adams,Ann,4,,#
#002002,#bberg,Berg,Bo,,,#
"""
LATEST_DIRECTORY = "5001-777 - Ann Adams - Jan 8, 2027 122 PM"


@pytest.fixture(autouse=True)
def graded_class(course_directory):
    Path("class.csv").write_text(EXPORT)
    files = {
        "5001-777 - Ann Adams - Jan 8, 2027 1159 AM/a.ipynb": build_recorded_notebook(QUIZ, "2001"),
        f"{LATEST_DIRECTORY}/a.ipynb": build_recorded_notebook(QUIZ, "2001", mean_loss=9),
        "index.html": "<html>",
    }
    assert run_grade_command(files, "--roster=class.csv") == 0


def test_latest_submission_counts_and_index_has_no_row():
    assert read_scores() == [("002001", "graded", "13"), ("002002", "missing", "")]


def test_upload_has_marked_ids_scaled_grade_and_end_of_line():
    assert read_utf8("out/upload.csv").splitlines() == [
        f"OrgDefinedId,Username,{GRADE_HEADER},End-of-Line Indicator",
        "#002001,#aadams,26,#",
    ]


def test_feedback_is_in_directory_of_latest_submission():
    assert list(read_feedback_zip()) == [f"{LATEST_DIRECTORY}/feedback.html"]


def test_accepted_namesake_gets_feedback_in_their_own_directory():
    Path("class.csv").write_text("id,name\n2001,Wei Li\n2002,Wei Li\n")
    directories = {id: f"5{id}-777 - Wei Li - Jan 8, 2027 122 PM" for id in ("2001", "2002")}
    files = {
        f"{name}/hw.ipynb": build_recorded_notebook(QUIZ, id) for id, name in directories.items()
    }
    shutil.rmtree("out")
    run_grade_command(files, "--roster=class.csv")
    append_overrides(f'2002,"{directories["2002"]}/hw.ipynb",,')
    assert list(read_feedback_zip()) == [f"{directories['2002']}/feedback.html"]
