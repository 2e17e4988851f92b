"""The worksheet and feedback for Moodle, checked against the rules by which Moodle reads them."""

import re
from pathlib import Path

import pytest

from rarelearn.classroom.lms.base import FinalGrade, UploadRequest
from rarelearn.classroom.lms.moodle_worksheet import parse_worksheet
from tests.classroom.helpers import (
    QUIZ,
    build_recorded_notebook,
    read_csv_rows,
    read_scores,
    read_utf8,
    run_grade_command,
)
from tests.classroom.lms.helpers import (
    ROSTER_DIRECTORY,
    build_index,
    find_owner_id,
    read_feedback_zip,
    write_roster,
)

pytestmark = pytest.mark.usefixtures("course_directory")


@pytest.fixture(params=["assignsubmission_file", "assignsubmission_file_"])
def worksheet_rows(request, course_directory):
    """Grade one download, and return the rows of the original worksheet."""
    roster = write_roster("moodle", ("20.00", "15.00"), ('PM",-,\n"', 'PM",-,Kept\n"'))
    notebook = build_recorded_notebook(QUIZ, "a@example.com", payers=0)
    run_grade_command({f"Student A_11_{request.param}/hw.ipynb": notebook}, roster)
    return read_csv_rows("class.csv")


def grade_emailed_notebook_with_comments():
    Path("out/marks.csv").write_text("student,question,points,comment\n2002,2,,a < b\n2002,,,=Hi")
    run_grade_command({"mail.ipynb": build_recorded_notebook(QUIZ, "2002")})


def test_upload_is_worksheet_with_grade_filled_in(worksheet_rows):
    assert read_csv_rows("out/upload.csv") == [worksheet_rows[0] | {"Grade": "12"}]


def test_comments_are_uploaded_as_escaped_html(worksheet_rows):
    grade_emailed_notebook_with_comments()
    assert read_csv_rows("out/upload.csv")[1] == worksheet_rows[1] | {
        "Grade": "15",
        "Feedback comments": "'=Hi<br>Question 2: a &lt; b",
    }


def test_feedback_zip_has_directory_layout_of_download(worksheet_rows):
    grade_emailed_notebook_with_comments()
    for (name, page), n in zip(read_feedback_zip().items(), (1, 2), strict=True):
        assert re.fullmatch(rf"[^_/]+_1{n}_assignsubmission_file_?/feedback.html", name)
        assert f"Student {'a@example.com' if n == 1 else 2002}" in page or f"200{n}" in page


def test_lateness_is_read_from_worksheet():
    first_row = 'a@example.com,"Submitted for grading'
    roster = write_roster("moodle", (first_row, f"{first_row} - 2 hours late"))
    files = {
        "a.ipynb": build_recorded_notebook(QUIZ, "2001"),
        "b.ipynb": build_recorded_notebook(QUIZ, "2002"),
    }
    run_grade_command(files, roster)
    assert read_scores() == [("2001", "late", "15"), ("2002", "graded", "15")]


MONDAY, TUESDAY = '"Montag, 4. Januar 2027, 13:00"', '"Dienstag, 5. Januar 2027, 09:10"'
GERMAN = f"""\
ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,\
"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)",\
"Zuletzt geändert (Bewertung)","Feedback als Kommentar"
Teilnehmer/in11,Ann Adams,a@example.com,Abgegeben - Verlängert bis 6. Januar 2027,\
,"100,00",Ja,{MONDAY},-,
Teilnehmer/in12,Bo Berg,b@example.com,Abgegeben - 2 Stunden zu spät -  - ,,"100,00",Ja,{TUESDAY},-,
Teilnehmer/in13,Cy Cole,c@example.com,Entwurf (nicht abgegeben),,"100,00",Ja,{MONDAY},-,
Teilnehmer/in14,Di Dorn,d@example.com,Keine Abgabe - Überfällig seit 2 Tagen,,"100,00",Ja,-,-,
"""
# The cells of each optional part of a worksheet, for three students. Two of them are one group.
OPTIONAL_COLUMNS = {
    "identity": [["陈美", "李明", "王芳"], ["统计系"] * 3],
    "dates": [[""] * 3, ["2027年01月04日 13:00", "", ""], [""] * 3],
    "group": [["甲组", "甲组", "乙组"]],
    "workflow": [["未评分"] * 3],
    "marker": [["张老师", "", "张老师"]],
    "online text": [["好", "", ""]],
}


def build_chinese_worksheet(parts):
    """Return a worksheet with the optional `parts`. Each header is a column's role, in Chinese."""
    times = ["2027年01月04日 13:00", "2027年01月04日 13:00", "2027年01月05日 09:10"]
    if "group" not in parts:
        times[1] = "2027年01月04日 14:00"
    sequence = [
        ("标识符", ["参与者11", "参与者12", "参与者13"]),
        "identity",
        ("状态", ["已提交"] * 3),
        *("dates", "group", "marker"),
        ("成绩", ["", "7", ""]),
        ("最高成绩", ["20"] * 3),
        "workflow",
        ("可更改", ["是", "否", "是"]),
        ("提交时间", times),
        "online text",
        ("评分时间", ["-", times[2], "-"]),
        ("评语", [""] * 3),
    ]
    columns = []
    for item in sequence:
        if isinstance(item, tuple):
            columns.append([item[0], *item[1]])
        elif item in parts:
            header = "小组" if item == "group" else "其他"
            columns += [[header, *cells] for cells in OPTIONAL_COLUMNS[item]]
    return "\n".join(map(",".join, zip(*columns, strict=True)))


@pytest.mark.parametrize("identity", [[], ["identity"]])
@pytest.mark.parametrize("group", [[], ["group"]])
@pytest.mark.parametrize(
    "parts", [[], ["dates"], ["workflow"], ["online text"], ["dates", "workflow", "marker"]]
)
def test_translated_columns_are_found_by_structure(identity, group, parts):
    roster = build_index(build_chinese_worksheet(identity + group + parts)).roster
    worksheet = parse_worksheet(roster)
    roles = ["status", "grade", "maximum", "comments", "group"]
    indices = [getattr(worksheet, role) for role in roles]
    expected = ["状态", "成绩", "最高成绩", "评语", "小组" if group else None]
    assert [index and roster.columns[index] for index in indices] == expected


def test_plain_roster_with_numbered_ids_is_not_worksheet():
    index = build_index("Code,Name,Year,Group,Mark,Max,Paid\ns1,Ann,2027,A,,20,Yes\n")
    assert index.lms.name == "CSV"


def test_translated_statuses_flag_lateness_and_uncommon_state():
    flags = [student.flags for student in build_index(GERMAN).students]
    assert flags == [
        [],
        [("late", "It was handed in late.")],
        [("missing", "Moodle lists it as 'Entwurf (nicht abgegeben)', which may be a draft.")],
        [],
    ]


def test_translated_statuses_without_majority_are_all_flagged():
    students = build_index(GERMAN.replace("Abgegeben - Verl", "Erneut geöffnet - Verl")).students
    assert [student.flags[-1].status for student in students[:3]] == ["missing"] * 3


def test_english_draft_is_flagged():
    write_roster(
        "moodle", ('a@example.com,"Submitted for grading', 'a@example.com,"Draft (not submitted)')
    )
    first, second = build_index(read_utf8("class.csv")).students
    assert (first.flags, second.flags) == (
        [("missing", "Moodle lists it as a draft: 'Draft (not submitted)'.")],
        [],
    )


def grade_german_class(worksheet=GERMAN):
    Path("class.csv").write_text(worksheet, encoding="utf-8")
    notebook = build_recorded_notebook(QUIZ, "a@example.com", mean_loss=9)
    run_grade_command(
        {"Ann Adams_11_assignsubmission_file/a.ipynb": notebook}, "--roster=class.csv"
    )


def test_translated_upload_keeps_headers_and_decimal_comma():
    grade_german_class()
    expected = read_csv_rows("class.csv")[0] | {"Bewertung": "86,6667"}
    assert read_csv_rows("out/upload.csv") == [expected]


def test_state_that_is_read_as_submitted_is_printed(capsys):
    grade_german_class()
    assert "'Abgegeben', is read as submitted" in capsys.readouterr().out


def test_worksheet_with_scale_gives_no_upload(capsys):
    grade_german_class(GERMAN.replace('"100,00"', "nicht bestanden bestanden"))
    assert not Path("out/upload.csv").exists()
    assert "by scale" in capsys.readouterr().out


@pytest.mark.parametrize(
    "worksheet",
    [
        "Identifier,Status,Grade,Maximum grade\nParticipant 12,Submitted for grading,,20.00\n",
        build_chinese_worksheet([]),
    ],
)
def test_blind_marking_matches_participant_number(worksheet):
    owner_id = find_owner_id(build_index(worksheet), "Participant_12_assignsubmission_file/a.ipynb")
    assert owner_id.endswith("12")


def build_moodle_upload(score, column_name=None):
    """Return the upload of a `score` out of 10, for a worksheet whose maximum is 20."""
    index = build_index(read_utf8(ROSTER_DIRECTORY / "moodle.csv"))
    grade = FinalGrade("2001", list(index.students[0].cells), "11", score, False, [], [])
    return index.lms.build_upload(UploadRequest(index.roster, 2, "Quiz", 10, column_name, [grade]))


def test_bonus_is_capped_at_maximum_grade():
    rows, messages = build_moodle_upload(11)
    assert rows[1][rows[0].index("Grade")] == "20"
    assert "Moodle rejects a grade above 20, so upload.csv is capped at that for 2001." in messages


@pytest.mark.parametrize("score", [0, 5])
def test_skipped_zero_is_mentioned_only_for_zero(score):
    assert ("5.3.0 to 5.3.2" in str(build_moodle_upload(score).messages)) == (score == 0)


def test_column_option_is_reported_as_unused():
    assert "--column 'Quiz 2' is not used" in build_moodle_upload(5, "Quiz 2").messages[-1]
