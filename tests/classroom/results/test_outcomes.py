"""The five outcomes, and the line that settles each row that needs review."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pytest

from tests.classroom.helpers import (
    QUIZ,
    build_recorded_notebook,
    read_gradebook_rows,
    read_utf8,
    run_grade_command,
)
from tests.classroom.lms.helpers import ROSTER_DIRECTORY
from tests.classroom.results.helpers import append_overrides

pytestmark = pytest.mark.usefixtures("course_directory")
CANVAS = f"--roster={ROSTER_DIRECTORY}/canvas.csv"


def build_class(files):
    """Return 2004's notebook and `files`, in which an id stands for that id's solved notebook."""
    return {
        name: build_recorded_notebook(QUIZ, content) if str(content).isdigit() else content
        for name, content in (files | {"estudent_104_1_hw.ipynb": "2004"}).items()
    }


def read_settling_lines():
    lines = re.findall(r'<code class="line">(.*?)</code>', read_utf8("out/report.html"))
    return list(map(html.unescape, lines))


# By the status that they give: the files, and the status once the line is added.
UNTIDY_CLASSES = {
    "wrong id": ({"astudent_101_2_hw.ipynb": "2002"}, "graded"),
    "unknown": ({"astudent_LATE_101_2_hw.ipynb": "1999"}, "late"),
    "unreadable": ({"astudent_101_2_a, b.pdf": "%PDF", "astudent_101_3_c.pdf": "%PDF"}, "missing"),
    "other assignment": (
        {"astudent_101_2_hw.ipynb": build_recorded_notebook(replace(QUIZ, title="Exam"), "2001")},
        "missing",
    ),
}


@pytest.mark.parametrize("status", UNTIDY_CLASSES)
def test_lines_in_report_and_terminal_settle_the_row(status, capsys):
    files, expected_status = UNTIDY_CLASSES[status]
    run_grade_command(build_class(files), CANVAS)
    assert read_gradebook_rows(Path("out"))[0]["status"] == status
    assert re.findall(r"(?m)^ {6}(.*)", capsys.readouterr().out) == read_settling_lines()
    assert append_overrides(*read_settling_lines()) == 0
    assert read_gradebook_rows(Path("out"))[0]["status"] == expected_status
    assert "needs review" not in capsys.readouterr().out


@pytest.mark.parametrize(("typed_id", "expected"), [("2001", "2001"), ("2004", "THEIR_ID")])
def test_stranger_s_file_is_suggested_only_for_a_student_with_none(typed_id, expected):
    run_grade_command(build_class({"stranger_555_2_hw.ipynb": typed_id}), CANVAS)
    assert f"{expected},stranger_555_2_hw.ipynb,," in read_settling_lines()


def test_terminal_and_report_count_each_outcome(capsys):
    files = {"astudent_LATE_101_2_hw.ipynb": "2001", "a.ipynb": "2002", "b.ipynb": "2002"}
    run_grade_command(build_class(files), CANVAS)
    expected = [("graded", "1"), ("late", "1"), ("missing", "1"), ("needs review", "2")]
    assert re.findall(r"(?m)^  ([a-z ]+) \((\d)\)", capsys.readouterr().out) == expected
    report = read_utf8("out/report.html").lower()
    assert re.findall(r">([a-z ]+)</a></th><td>(\d) row", report) == expected


def test_report_counts_students_with_final_scores():
    run_grade_command(build_class({"a.ipynb": "2002", "b.ipynb": "2002"}), CANVAS)
    append_overrides("2003,total,5,")
    report = read_utf8("out/report.html")
    assert "2 students with a final score.\nMean <strong>10</strong>" in report
    assert "1 right, 0 wrong, 0 blank" in report
