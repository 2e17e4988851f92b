"""Group assignments and anonymous grading, from the download to the upload and the feedback."""

from pathlib import Path

import pytest

from tests.classroom.helpers import (
    QUIZ,
    build_recorded_notebook,
    read_csv_rows,
    read_scores,
    run_grade_command,
)
from tests.classroom.lms.helpers import (
    CANVAS_GROUPS,
    GROUP_WORKSHEET,
    read_feedback_zip,
    write_roster,
)

pytestmark = pytest.mark.usefixtures("course_directory")


def grade_moodle_group(directory="Team A_13_assignsubmission_file", student="2002"):
    Path("class.csv").write_text(GROUP_WORKSHEET)
    files = {f"{directory}/a.ipynb": build_recorded_notebook(QUIZ, student)}
    assert run_grade_command(files, "--roster=class.csv") == 0


def grade_canvas_group():
    Path("groups.csv").write_text(CANVAS_GROUPS)
    files = {"teama_101_9001_a.ipynb": build_recorded_notebook(QUIZ, "2002")}
    roster = write_roster("canvas", ("Homework 1", "Quiz"))
    assert run_grade_command(files, roster, "--groups=groups.csv") == 0


def test_moodle_group_score_is_uploaded_for_each_member():
    grade_moodle_group()
    grades = {row["ID number"]: row["Grade"] for row in read_csv_rows("out/upload.csv")}
    assert grades == {"2001": "15", "2002": "15"}


def test_moodle_group_gets_one_page_that_names_the_group():
    grade_moodle_group()
    [(name, page)] = read_feedback_zip().items()
    assert name == "Team A_13_assignsubmission_file/feedback.html"
    assert "feedback for Team A" in page


def test_moodle_default_group_is_not_uploaded():
    grade_moodle_group("Default group_assignsubmission_file", "2004")
    assert read_csv_rows("out/upload.csv") == []


def test_participant_id_never_names_feedback_in_group_assignment():
    grade_moodle_group()
    Path("out/marks.csv").write_text("student,question,points,comment\n2003,total,5,")
    run_grade_command({})
    assert sorted(read_feedback_zip()) == [
        "2003.html",  # as participant 13, it would reach Team A
        "Team A_13_assignsubmission_file/feedback.html",
    ]


def test_canvas_group_score_is_uploaded_for_each_member():
    grade_canvas_group()
    assert [row["ID"] for row in read_csv_rows("out/upload.csv")] == ["101", "102"]


def test_canvas_group_gets_one_notebook():
    grade_canvas_group()
    assert list(read_feedback_zip()) == ["teama_101_9001_feedback.ipynb"]


def test_one_members_override_is_not_returned_to_group(capsys):
    grade_canvas_group()
    Path("out/marks.csv").write_text("student,question,points,comment\n2001,total,5,Absent")
    run_grade_command({})
    assert list(read_feedback_zip()) == ["2001.html", "2002.html"]
    assert "cannot deliver feedback.zip to 2001, 2002." in capsys.readouterr().out


def test_anonymous_canvas_file_is_matched_to_export_by_typed_id():
    files = {"anon_aB3xZ_9001_a.ipynb": build_recorded_notebook(QUIZ, "2001")}
    run_grade_command(files, write_roster("canvas"))
    assert read_scores()[0] == ("2001", "graded", "15")
    assert list(read_feedback_zip()) == ["anon_aB3xZ_9001_feedback.ipynb"]
