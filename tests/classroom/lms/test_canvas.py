"""The upload and feedback for Canvas, checked against the rules by which Canvas reads them."""

import csv
import io
import json
import zipfile
from pathlib import Path

import nbformat
import pytest

from rarelearn.classroom.gradebook.roster_index import read_roster
from tests.classroom.helpers import (
    QUIZ,
    QUIZ_TOML,
    build_recorded_notebook,
    read_csv_rows,
    read_scores,
    read_utf8,
    run_cli,
    run_grade_command,
)
from tests.classroom.lms.helpers import read_feedback_zip, write_roster

pytestmark = pytest.mark.usefixtures("course_directory")


def grade_canvas_class(column_title="Quiz", points_possible="15.00"):
    files = {
        "astudent_101_9001_hw_1_2.ipynb": build_recorded_notebook(QUIZ, "2001", mean_loss=9),
        "bstudent_LATE_102_9003_hw1.ipynb": build_recorded_notebook(QUIZ, "bstudent"),
        "cstudent_103_text.html": "I was ill",
        "stray.ipynb": build_recorded_notebook(QUIZ, "2099"),
    }
    roster = write_roster("canvas", ("Homework 1", column_title), ("20.00", points_possible))
    return run_grade_command(files, roster)


def read_upload_column(header):
    return [row[header] for row in read_csv_rows("out/upload.csv")]


def test_upload_has_only_student_columns_and_this_assignment():
    grade_canvas_class()
    assert read_utf8("out/upload.csv").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (502)",
        '"A, Student",101,2001,astudent,S1,13',
        '"B, Student",102,2002,bstudent,S1,15',
    ]


def test_export_resaved_by_spreadsheet_gives_same_upload():
    grade_canvas_class()
    expected = read_utf8("out/upload.csv")
    rows = read_csv_rows("class.csv")
    with Path("changed.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0])[::-1], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"ID": row["ID"] and f"{row['ID']}.0"} for row in rows)
    assert run_grade_command({}, "--roster=changed.csv") == 0
    assert read_utf8("out/upload.csv").replace(".0,", ",") == expected


def test_feedback_file_names_contain_user_and_attachment_ids():
    grade_canvas_class()
    page_by_ids = {
        tuple(filter(str.isdigit, name.split("_"))): page
        for name, page in read_feedback_zip().items()
    }
    assert list(page_by_ids) == [("101", "9001"), ("102", "9003")]
    assert "Student 2001" in page_by_ids["101", "9001"]
    assert "Student 2002" in page_by_ids["102", "9003"]


def test_feedback_for_emailed_notebook_uses_earlier_attachment():
    grade_canvas_class()
    run_grade_command(
        {
            "mail.ipynb": build_recorded_notebook(QUIZ, "2001"),
            "ill.ipynb": build_recorded_notebook(QUIZ, "2003"),
        }
    )
    assert read_upload_column("ID") == ["102", "103"]  # the id in mail.ipynb may be a typo
    Path("out/marks.csv").write_text("student,question,points,comment\n2001,mail.ipynb,,")
    run_grade_command({})
    assert read_upload_column("Quiz (502)") == ["15"] * 3
    assert "From mail.ipynb" in read_feedback_zip()["astudent_101_9001_feedback.ipynb"]
    assert "2003.html" in read_feedback_zip()  # Canvas skips a name with no attachment id


@pytest.mark.parametrize("title", ["quiz", "Quiz: week 2"])
def test_assignment_title_selects_grade_column(title):
    grade_canvas_class(column_title=title)
    assert list(read_csv_rows("out/upload.csv")[0])[-1] == f"{title} (502)"


def test_unmatched_title_writes_no_upload(capsys):
    assert grade_canvas_class(column_title="Quiz 2") == 0
    assert not Path("out/upload.csv").exists()
    assert "--column. The roster has: Quiz 1 (501), Quiz 2 (502)" in capsys.readouterr().out


def test_unknown_column_option_suggests_closest_column(capsys):
    grade_canvas_class(column_title="Quiz 2")
    assert run_grade_command({}, "--column=Quiz 22") == 1
    assert "Did you mean 'Quiz 2 (502)'" in capsys.readouterr().err


def test_column_option_accepts_title_or_id_and_is_remembered():
    grade_canvas_class(column_title="Quiz 2")
    for options in (["--column=quiz 2"], ["--column=502"], []):
        assert run_grade_command({}, *options) == 0
        assert list(read_csv_rows("out/upload.csv")[0])[-2:] == ["Section", "Quiz 2 (502)"]


def test_scores_are_scaled_to_points_possible(capsys):
    grade_canvas_class(points_possible="30.00")
    assert read_upload_column("Quiz (502)") == ["26", "30"]
    assert "out of 30" in capsys.readouterr().out


def test_maximum_grade_column_takes_precedence_over_points_possible():
    roster = write_roster("canvas", ("Homework 1", "Quiz"), ("Final Score", "Maximum grade"))
    run_grade_command({"a.ipynb": build_recorded_notebook(QUIZ, "2001")}, roster)
    assert read_upload_column("Quiz (502)") == ["26.67"]


def test_excused_student_is_not_uploaded(capsys):
    files = {"e.ipynb": build_recorded_notebook(QUIZ, "2004")}
    run_grade_command(files, write_roster("canvas"), "--column=Quiz 1")
    assert read_csv_rows("out/upload.csv") == []
    assert "2004 is excused" in capsys.readouterr().out


def test_grade_column_is_printed(capsys):
    grade_canvas_class()
    assert "upload.csv fills the column 'Quiz (502)'" in capsys.readouterr().out


def test_translated_test_student_is_excluded():
    write_roster("canvas", ("Student, Test", "Testteilnehmer"), ("4f6c1a0be3", "4f6c1a0be3" * 4))
    assert read_roster(Path("class.csv")).excluded_account_ids == ["999"]


def test_feedback_for_notebook_is_valid_notebook():
    grade_canvas_class()
    notebook = json.loads(read_feedback_zip()["astudent_101_9001_feedback.ipynb"])
    nbformat.validate(notebook)
    assert "13 of 15 points" in notebook["cells"][0]["source"]


def test_feedback_for_zip_is_zip():
    Path("download").mkdir()
    with zipfile.ZipFile("download/astudent_101_9001_work.ZIP", "w") as archive:
        archive.writestr("hw.ipynb", json.dumps(build_recorded_notebook(QUIZ, "2001")))
    Path("quiz.toml").write_text(QUIZ_TOML)
    assert run_cli(f"grade quiz.toml download -o out --jobs=1 {write_roster('canvas')}") == 0
    content = zipfile.ZipFile("out/feedback.zip").read("astudent_101_9001_feedback.zip")
    assert b"15 of 15 points" in zipfile.ZipFile(io.BytesIO(content)).read("feedback.html")


def test_feedback_for_other_file_type_is_reported_as_undelivered(capsys):
    files = {
        "astudent_101_9001_hw.json": build_recorded_notebook(QUIZ, "2001"),
        "bstudent_102_9002_hw.ipynb.txt": build_recorded_notebook(QUIZ, "2002"),
    }
    run_grade_command(files, write_roster("canvas"))
    feedback = read_feedback_zip()
    assert list(feedback) == ["2001.html", "bstudent_102_9002_feedback.txt"]
    assert "Student 2002:\n15 of 15 points" in feedback["bstudent_102_9002_feedback.txt"]
    assert "cannot deliver feedback.zip to 2001." in capsys.readouterr().out


def test_anonymous_file_is_late_and_gets_feedback():
    """The roster has no account ids, so the typed id identifies the student."""
    Path("class.csv").write_text("Name,Student ID\nStudent A,2001\n")
    files = {"LATE_anon_aB3xZ_9001_hw.ipynb": build_recorded_notebook(QUIZ, "2001")}
    run_grade_command(files, "--roster=class.csv")
    assert read_scores() == [("2001", "late", "15")]
    assert list(read_feedback_zip()) == ["LATE_anon_aB3xZ_9001_feedback.ipynb"]
