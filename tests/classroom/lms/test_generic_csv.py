"""The upload for a roster that no supported LMS exported."""

from pathlib import Path

from tests.classroom.helpers import QUIZ, build_recorded_notebook, read_csv_rows, run_grade_command


def test_upload_omits_unknown_students_and_blank_ids(course_directory):
    Path("class.csv").write_text("First name,Last name,ID number\nStudent,A,1\nStudent,B,\n")
    files = {
        "a.ipynb": build_recorded_notebook(QUIZ, "1"),
        "c.ipynb": build_recorded_notebook(QUIZ, "3"),
        "Student B_12_assignsubmission_file/b.ipynb": build_recorded_notebook(QUIZ, "2"),
    }
    run_grade_command(files, "--roster=class.csv")
    assert read_csv_rows("out/upload.csv") == [{"ID number": "1", "Quiz": "15"}]
