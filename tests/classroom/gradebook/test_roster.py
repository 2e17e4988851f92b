"""Reading rosters as spreadsheets and LMSs save them, and their columns in the gradebook."""

import csv
import io

import openpyxl
import pytest

from rarelearn.classroom import workbooks
from rarelearn.classroom.assignment.model import Assignment
from rarelearn.classroom.csv_tables import serialize_csv
from rarelearn.classroom.gradebook.overrides import OverrideTable
from rarelearn.classroom.gradebook.roster_index import read_roster
from rarelearn.classroom.gradebook.scoring import Gradebook
from rarelearn.classroom.grading.graded_submission import GradedSubmission
from rarelearn.classroom.status import Flag, Status

PLAIN_ROSTER = (
    "Name,Student ID,Section\nRenée One,00417,A\nStudent Two,s002,A\nStudent Three,00099,B\n"
)
SAVED_ROSTERS = {
    "byte-order mark and CRLF": PLAIN_ROSTER.replace("\n", "\r\n").encode("utf-8-sig"),
    "Windows-1252 with semicolons": PLAIN_ROSTER.replace(",", ";").encode("cp1252"),
    "UTF-16 with tabs": PLAIN_ROSTER.replace(",", "\t").encode("utf-16"),
    "CR": PLAIN_ROSTER.replace("\n", "\r").encode(),
    "no last line end": PLAIN_ROSTER.strip().encode(),
    "empty rows": ("\n" + PLAIN_ROSTER.replace("\n", "\n\n,,\n")).encode(),
    "empty columns": PLAIN_ROSTER.replace("\n", ",,\n").encode(),
    "spaces": PLAIN_ROSTER.replace(",", " , ").encode(),
    "quotes": ('"' + PLAIN_ROSTER.strip().replace(",", '","').replace("\n", '"\n"') + '"').encode(),
    "a title": f"Statistics 201, autumn\nStudent,,\n\n{PLAIN_ROSTER}".encode(),
    "a stated separator": f"sep=;\n{PLAIN_ROSTER.replace(',', ';')}".encode(),
    "a repeated header": (PLAIN_ROSTER + PLAIN_ROSTER.partition("\n")[0]).encode(),
    "a student listed twice": f"{PLAIN_ROSTER}Student Two,s002,B\n".encode(),
}
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (5512)
,,,,,Manual Posting
    Points Possible,,,,,20.00
"One, Student",9001,00417,sone,A,
"Two, Student",9002,S002,stwo,A,
"Three, Student",9003,00099,sthree,B,
"""
MOODLE = """"First name","Last name","ID number",Institution,Department,"Email address"
Student,One,417,,,one@example.org
Student,Two,s002,,,two@example.org
Student,Three,99,,,three@example.org
"""
ROSTER_BY_ID_HEADER = {
    "SIS User ID": CANVAS,
    "ID number": MOODLE,
    "STUDENT_ID": 'STUDENT_ID\n"=""00417"""\nS002\n99.0\n',
    "Matrikelnummer": "Kursliste\nName;Matrikelnummer\nEins, A;417\nZwei, B;s002\nDrei, C;99\n",
    "column 1": "00417\ns002\n00099\n",
}


def build_gradebook(tmp_path, content, id_column=None):
    (tmp_path / "class.csv").write_bytes(content)
    scores = {"417": 2, "S002": 1 / 3, "s404": 1}
    submissions = [
        GradedSubmission(f"{id}.ipynb", id, score_fractions=[score / 2])
        for id, score in scores.items()
    ]
    submissions.append(GradedSubmission("empty.ipynb", flags=[Flag(Status.UNREADABLE, "")]))
    roster = read_roster(tmp_path / "class.csv", id_column)
    return Gradebook(Assignment("Quiz", {"write-auc": 2}), submissions, roster, OverrideTable())


def get_id_header(gradebook):
    return gradebook.roster_index.roster.columns[gradebook.roster_index.id_column]


def round_trip_csv(gradebook):
    text = serialize_csv(gradebook.build_table()).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text)))


def test_gradebook_keeps_roster_columns_and_lists_missing_and_unknown_students(tmp_path):
    gradebook = build_gradebook(tmp_path, PLAIN_ROSTER.encode())
    assert serialize_csv(gradebook.build_table()).decode().splitlines() == [
        "\ufeffName,Student ID,Section,student,file,status,score,max_score,note,write-auc",
        "Renée One,00417,A,00417,417.ipynb,graded,2,2,,2",
        "Student Two,s002,A,s002,S002.ipynb,graded,0.3333,2,,0.3333",
        "Student Three,00099,B,00099,,missing,,2,No readable notebook is theirs.,",
        ",,,s404,s404.ipynb,unknown,1,2,This id is not on the roster.,1",
        ",,,,empty.ipynb,unreadable,,2,,",
    ]


@pytest.mark.parametrize("case", SAVED_ROSTERS)
def test_roster_encoding_and_layout_do_not_change_gradebook(tmp_path, case):
    expected = serialize_csv(build_gradebook(tmp_path, PLAIN_ROSTER.encode()).build_table())
    assert serialize_csv(build_gradebook(tmp_path, SAVED_ROSTERS[case]).build_table()) == expected


@pytest.mark.parametrize("column", ROSTER_BY_ID_HEADER)
def test_id_column_is_detected(tmp_path, column):
    gradebook = build_gradebook(tmp_path, ROSTER_BY_ID_HEADER[column].encode())
    assert get_id_header(gradebook) == column
    expected = ["graded", "graded", "missing", "unknown", "unreadable"]
    assert [row.status for row in gradebook.rows] == expected


@pytest.mark.parametrize(
    "content",
    [
        "astudent\nbstudent\n",
        "astudent\nb2\n",
        "astudent,A\nbstudent,B\n",
        "Kennung\nastudent\nb\n",
    ],
)
def test_first_user_name_is_not_taken_for_header(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    first, _ = read_roster(tmp_path / "a.csv").rows
    assert first[0] == "astudent"


def test_students_with_equivalent_ids_each_get_a_row(tmp_path):
    gradebook = build_gradebook(tmp_path, f"{PLAIN_ROSTER}Student Four,99,B\n".encode())
    assert [row.student for row in gradebook.rows if row.status == "missing"] == ["00099", "99"]


def test_gradebook_keeps_canvas_columns(tmp_path):
    header, first, *_ = round_trip_csv(build_gradebook(tmp_path, CANVAS.encode()))
    assert header[:6] == CANVAS.partition("\n")[0].split(",")
    assert first[:6] == ["One, Student", "9001", "00417", "sone", "A", ""]


def test_id_column_option_selects_column(tmp_path):
    assert (
        get_id_header(build_gradebook(tmp_path, CANVAS.encode(), "sis login id")) == "SIS Login ID"
    )


def test_unknown_id_column_suggests_closest_column(tmp_path):
    with pytest.raises(ValueError, match="Did you mean 'SIS Login ID'"):
        build_gradebook(tmp_path, CANVAS.encode(), "SIS Logon ID")


def test_roster_formulas_are_escaped(tmp_path):
    header, first, *_ = round_trip_csv(
        build_gradebook(tmp_path, b"id,@name,score\n417,=cmd(),-1\n")
    )
    assert header[:2] == ["id", "'@name"]
    assert first[:3] == ["417", "'=cmd()", "-1"]


def test_roster_header_that_collides_with_gradebook_is_renamed(tmp_path):
    header, *_ = round_trip_csv(build_gradebook(tmp_path, b"id,@name,score\n417,=cmd(),-1\n"))
    assert header[2] == "score (roster)"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "lists no students"),
        ("a.csv", b"Name,ID\n", "lists no students"),
        ("a.csv", b'Name,ID\n"One,1\nTwo,2\n', "never closed"),
        ("a.csv", b"PK\3\4\0\0\x81\xff", "not a text file"),
        ("a.xlsx", b"PK", "is damaged.*Save it as CSV"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "is a workbook.*Save it as CSV or .xlsx"),
        ("a.csv", b"Name,ID\nOne,2.02612E+11\n", "column 'ID': a spreadsheet has rounded"),
        ("a.csv", b"Name;Matrikel\nEins;2,02612E+11\n", "a spreadsheet has rounded"),
    ],
)
def test_unreadable_roster_error_gives_reason(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_roster(tmp_path / name)


def test_rounded_number_outside_named_id_column_is_accepted(tmp_path):
    (tmp_path / "a.csv").write_text("ID,Phone\n417,4.47701E+11\n")
    assert read_roster(tmp_path / "a.csv", "ID").rows == [["417", "4.47701E+11"]]


def write_workbook(path, student_id, number_format="General"):
    workbook = openpyxl.Workbook()
    for row in (["Statistics 201"], [], ["Name", "Student ID"], ["Renée One", student_id]):
        workbook.active.append(row)
    workbook.active["B4"].number_format = number_format
    workbook.save(path)
    return path


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (202612345678, "General", "202612345678"),
        (2.02612345678e11, "0.00E+00", "202612345678"),
        (417, "00000", "00417"),
        (" s002", "@", "s002"),
    ],
)
def test_workbook_id_keeps_all_its_digits(tmp_path, value, number_format, expected):
    roster = read_roster(write_workbook(tmp_path / "a.xlsx", value, number_format))
    assert [roster.columns, *roster.rows] == [["Name", "Student ID"], ["Renée One", expected]]


def test_workbook_id_over_15_digits_is_rejected(tmp_path):
    with pytest.raises(ValueError, match="a spreadsheet has rounded"):
        read_roster(write_workbook(tmp_path / "a.xlsx", 20261234567890100))


@pytest.mark.parametrize("limit", ["_MAX_UNCOMPRESSED_MB", "_MAX_CELL_COUNT"])
def test_workbook_over_limit_is_rejected(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(workbooks, limit, 0)
    with pytest.raises(ValueError, match="exceeds the limit"):
        read_roster(write_workbook(tmp_path / "a.xlsx", 417))
