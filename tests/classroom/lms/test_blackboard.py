"""Blackboard's download and upload, in the formats of public exports."""

from pathlib import Path

import pytest

from tests.classroom.helpers import (
    QUIZ,
    build_recorded_notebook,
    read_csv_rows,
    read_scores,
    run_grade_command,
)
from tests.classroom.lms.helpers import build_index, find_owner_id

pytestmark = pytest.mark.usefixtures("course_directory")

GRADE_HEADER = "Quiz [Total Pts: 1,500 Score] |502"
FULL_DOWNLOAD = f"""\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Quiz [Total Pts: up to 30 Score] |500"\t\
"Essay [Total Pts: 10 Score] |501"\t"{GRADE_HEADER}"
"Adams"\t"Zoë"\t"z_adams"\t"2001"\t"8"\t"8"\t"Needs Grading"
"Berg"\t"Bo"\t"bberg"\t"2002"\t""\t""\t""
"""
COLUMN_DOWNLOAD = f"""\
Username\t{GRADE_HEADER}\tGrading Notes\tNotes Format\tFeedback to Learner\tFeedback Format
z_adams\t\tKept\tSMART_TEXT\t\t
"""


def grade_two_attempts(download=FULL_DOWNLOAD):
    Path("gc.xls").write_text(download, encoding="utf-16")
    first, second = (f"Quiz_z_adams_attempt_2027-01-08-{hour}-22-01" for hour in ("09", "14"))
    files = {
        f"{first}_z.ipynb": build_recorded_notebook(QUIZ, "z_adams"),
        f"{second}_a.ipynb": build_recorded_notebook(QUIZ, "z_adams", mean_loss=9),
        f"{first}.txt": "Name: Zoë Adams",
        "Quiz_bberg_attempt_2027-01-08-10-00-00.txt": "Name: Bo Berg",
    }
    assert run_grade_command(files, "--roster=gc.xls") == 0


def test_latest_attempt_counts_and_receipts_have_no_row():
    grade_two_attempts()
    assert read_scores() == [("z_adams", "graded", "13"), ("bberg", "missing", "")]


def test_upload_has_username_and_scaled_grade():
    grade_two_attempts()
    assert read_csv_rows("out/upload.csv") == [{"Username": "z_adams", GRADE_HEADER: "1300"}]


def test_feedback_column_has_question_scores_and_escaped_comments():
    grade_two_attempts(COLUMN_DOWNLOAD)
    Path("out/marks.csv").write_text("student,question,points,comment\nz_adams,2,,λ < 1", "utf-8")
    run_grade_command({})
    [row] = read_csv_rows("out/upload.csv")
    assert list(row.values())[2:] == [
        "Kept",
        "SMART_TEXT",
        "Question 1: 0 of 2<br>Question 2: 3 of 3<br>Question 3: 4 of 4<br>Question 4: 6 of 6<br>"
        "Question 2: &#955; &lt; 1",
        "HTML",
    ]


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [("HW_1_bberg", "2002"), ("HW_1_z_adams", "2001"), ("HW_adams", None), ("HW_2001", None)],
)
def test_username_is_found_after_title_with_underscores(prefix, expected):
    path = f"{prefix}_attempt_2027-01-08-14-22-01_a.ipynb"
    assert find_owner_id(build_index(FULL_DOWNLOAD), path) == expected


def test_username_with_two_readings_matches_nobody():
    index = build_index(FULL_DOWNLOAD.replace("bberg", "adams"))
    assert find_owner_id(index, "HW_z_adams_attempt_2027-01-08-14-22-01_a.ipynb") is None


def test_translated_download_has_username_in_third_column():
    index = build_index(
        "Apellidos,Nombre,Nombre de usuario,Quiz [Puntos totales: 20 Puntuación] |5\nBerg,Bo,bb,\n"
    )
    assert find_owner_id(index, "Quiz_bb_intento_2027-01-08-14-22-01_a.ipynb") == "bb"
