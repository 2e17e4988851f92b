"""Who owns each submission, and which of a student's submissions counts."""

from pathlib import Path

import pytest

from tests.classroom.helpers import (
    QUIZ,
    build_notebook,
    build_recorded_notebook,
    read_csv_rows,
    read_gradebook_rows,
    read_scores,
    read_utf8,
    run_grade_command,
)
from tests.classroom.lms.helpers import ROSTER_DIRECTORY

pytestmark = pytest.mark.usefixtures("course_directory")
CANVAS = f"--roster={ROSTER_DIRECTORY}/canvas.csv"
MOODLE = f"--roster={ROSTER_DIRECTORY}/moodle.csv"
COLUMN = "--column=Homework 1"


def build_submission(student, score=15):
    wrong_answers = {15: {}, 13: {"mean_loss": 9}, 12: {"payers": 0}}[score]
    return build_recorded_notebook(QUIZ, student, **wrong_answers)


def apply_overrides(*lines):
    Path("out/marks.csv").write_text("\n".join(["student,question,points,comment", *lines]))
    return run_grade_command({})


def read_uploaded_scores():
    return {row["ID"]: row["Homework 1 (502)"] for row in read_csv_rows("out/upload.csv")}


@pytest.fixture
def borrowed_id_run(course_directory):
    """Grade a late file from the account of 2002 that contains the id 2003."""
    run_grade_command(
        {"bstudent_LATE_102_9003_hw1.ipynb": build_submission("2003")}, CANVAS, COLUMN
    )


def test_classmate_id_credits_neither_student(borrowed_id_run):
    assert read_scores()[1:3] == [("2002", "wrong id", ""), ("2003", "missing", "")]
    assert read_uploaded_scores() == {}
    assert not Path("out/feedback/2003.html").exists()
    assert "15 of 15" not in read_utf8("out/feedback/2002.html")


def test_wrong_id_note_names_classmate_and_withheld_score(borrowed_id_run):
    note = read_gradebook_rows(Path("out"))[1]["note"]
    assert "the id of C, Student" in note
    assert "late" in note
    assert "it earns 15" in note


def test_override_of_one_question_does_not_resolve_wrong_id(borrowed_id_run):
    assert apply_overrides("2002,1,2,One question does not say whose it is.") == 0
    assert read_scores()[1] == ("2002", "wrong id", "")


def test_override_line_in_report_resolves_wrong_id(borrowed_id_run):
    line = "2002,bstudent_LATE_102_9003_hw1.ipynb,,"
    assert line in read_utf8("out/report.html")
    assert apply_overrides(line) == 0
    assert read_scores()[1:3] == [("2002", "late", "15"), ("2003", "missing", "")]
    assert read_uploaded_scores() == {"102": "20"}


@pytest.mark.parametrize("typed_id", ["2001", "astudent", "2010"])
@pytest.mark.parametrize(
    ("roster", "file"),
    [(CANVAS, "astudent_101_1_hw.ipynb"), (MOODLE, "Student A_11_assignsubmission_file/hw.ipynb")],
)
def test_account_decides_owner_if_id_is_theirs_or_roster_has_no_typed_id(roster, file, typed_id):
    id_column = "SIS User ID" if roster == CANVAS else "ID number"
    run_grade_command({file: build_submission(typed_id, 13)}, roster, f"--id-column={id_column}")
    first, *rest = read_scores()
    assert first == ("2001", "graded", "13")
    assert {status for _, status, _ in rest} == {"missing"}


def test_roster_without_accounts_is_matched_by_name():
    Path("class.csv").write_text("id,First name,Surname\ns1,Student,A\ns2,Student,B\ns3,Student,C")
    files = {
        "astudent_101_1_x.ipynb": build_submission("s1"),
        "bstudent_102_2_x.ipynb": build_submission("s3"),
    }
    run_grade_command(files, "--roster=class.csv")
    assert read_scores() == [("s1", "graded", "15"), ("s2", "wrong id", ""), ("s3", "missing", "")]


def test_account_missing_from_roster_is_not_uploaded():
    files = {
        "gone_555_1_x.ipynb": build_submission("2001"),
        "studenttest_999_2_x.ipynb": build_submission("2002"),
    }
    run_grade_command(files | {"new_556_3_x.ipynb": build_submission("2050")}, CANVAS, COLUMN)
    assert read_scores()[4:] == [("gone_555", "wrong id", ""), ("new_556", "unknown", "15")]
    assert read_uploaded_scores() == {}
    assert "Test" not in read_utf8("out/gradebook.csv")


def build_two_accounts_with_one_id():
    return {
        "astudent_101_1_x.ipynb": build_submission("2002", 13),
        "bstudent_102_2_x.ipynb": build_submission("2002"),
    }


def test_two_accounts_with_one_id_are_flagged_until_resolved():
    run_grade_command(build_two_accounts_with_one_id(), CANVAS, COLUMN)
    assert read_scores()[:2] == [("2001", "wrong id", ""), ("2002", "duplicate", "15")]
    assert read_uploaded_scores() == {}
    apply_overrides("2001,total,0,See me.")
    assert read_uploaded_scores() == {"101": "0", "102": "20"}


def test_accounts_that_share_an_id_each_get_only_their_own_page():
    run_grade_command(build_two_accounts_with_one_id(), CANVAS, COLUMN)
    assert "bstudent" not in read_utf8("out/feedback/2001.html")
    assert "astudent" not in read_utf8("out/feedback/2002.html")


def test_without_roster_each_duplicate_is_resolved_separately():
    run_grade_command(build_two_accounts_with_one_id())
    assert read_scores() == [
        ("astudent_101", "duplicate", "13"),
        ("bstudent_102", "duplicate", "15"),
    ]
    assert not Path("out/feedback/2002.html").exists()
    apply_overrides("2002,bstudent_102_2_x.ipynb,,")
    assert read_scores() == [("2002", "graded", "15"), ("astudent_101", "duplicate", "13")]


@pytest.mark.parametrize("options", [[], [CANVAS]])
def test_highest_attachment_counts_unless_another_is_named(options):
    # The latest attachment is neither the last by name nor the best.
    scores = {"1000": 13, "999": 12, "998": 15}
    files = {
        f"astudent_101_{n}_x.ipynb": build_submission("2001", score) for n, score in scores.items()
    }
    run_grade_command(files | {"astudent_101_1001_essay.pdf": "%PDF"}, *options)
    assert [row for row in read_scores() if row[1] != "missing"] == [("2001", "graded", "13")]
    assert "13 of 15" in read_utf8("out/feedback/2001.html")
    assert "1 student with a final score" in read_utf8("out/report.html")
    apply_overrides("2001,astudent_101_998_x.ipynb,,")
    assert read_scores()[0] == ("2001", "graded", "15")


def test_damaged_later_notebook_flags_earlier_score():
    run_grade_command(
        {"astudent_101_1_x.ipynb": build_submission("2001"), "astudent_101_2_x.ipynb": "cut"},
        CANVAS,
    )
    assert read_scores()[0] == ("2001", "unreadable", "15")


def test_file_names_that_resemble_one_account_lose_no_student():
    run_grade_command(
        {
            "hw_2027_1530_a.ipynb": build_submission("a"),
            "hw_2027_1545_b.ipynb": build_submission("b"),
        }
    )
    [row] = read_gradebook_rows(Path("out"))
    assert row["status"] == "duplicate"
    assert "hw_2027_1530_a.ipynb" in row["note"]
    apply_overrides("a,hw_2027_1530_a.ipynb,,")
    assert read_scores() == [("a", "graded", "15"), ("b", "graded", "15")]


def test_owner_override_assigns_file_with_mistyped_id():
    run_grade_command({"mail.ipynb": build_submission("2010", 13)}, CANVAS, COLUMN)
    assert read_scores()[-1] == ("2010", "unknown", "13")
    apply_overrides("astudent,mail.ipynb,,")
    assert read_scores()[0] == ("2001", "graded", "13")
    assert len(read_scores()) == 4


@pytest.mark.parametrize(
    ("name", "student_count", "options"),
    [("HW_1_{}_x.ipynb", 2, [CANVAS]), ("stats_301_2027_hw1/{}.ipynb", 3, [])],
)
def test_account_with_many_student_ids_is_discarded(name, student_count, options):
    ids = ["2001", "2002", "2003"][:student_count]
    run_grade_command({name.format(id): build_submission(id) for id in ids}, *options)
    assert read_scores()[:student_count] == [(id, "graded", "15") for id in ids]


def test_owner_override_supersedes_other_file_of_student():
    run_grade_command(build_two_accounts_with_one_id(), CANVAS, COLUMN)
    apply_overrides("2002,astudent_101_1_x.ipynb,,")
    assert read_scores()[:2] == [("2001", "missing", ""), ("2002", "graded", "13")]
    assert len(read_csv_rows("out/upload.csv")) == 1


@pytest.mark.parametrize(
    ("roster", "names"),
    [
        (CANVAS, [f"bstudent_102_{n}_x.ipynb" for n in range(1, 4)]),
        (MOODLE, ["Student B_12_assignsubmission_file/x.ipynb"] * 3),
    ],
)
def test_owner_override_does_not_apply_to_later_submissions(roster, names):
    run_grade_command({names[0]: build_submission("2001", 12)}, roster)
    apply_overrides(f"2002,{names[0]},,")
    assert read_scores()[1] == ("2002", "graded", "12")
    for index, typed_id, expected in [(1, "2001", ("wrong id", "")), (2, "2002", ("graded", "15"))]:
        for files in ({names[index]: build_submission(typed_id)}, {}):
            assert run_grade_command(files) == 0
            assert read_scores()[1] == ("2002", *expected)


def test_blank_later_attachment_is_not_uploaded_as_zero():
    blank = build_notebook(QUIZ, format=2)
    blank.cells[0] = build_submission("2001").cells[0]
    files = {"astudent_101_1_x.ipynb": build_submission("2001"), "astudent_101_2_copy.ipynb": blank}
    run_grade_command(files, CANVAS, COLUMN)
    assert read_scores()[0] == ("2001", "duplicate", "0")
    assert read_uploaded_scores() == {}


def test_two_files_with_one_id_stay_flagged_until_one_is_named():
    files = {"a.ipynb": build_submission("s1"), "b.ipynb": build_submission("s1", 12)}
    for batch in (files, {"a.ipynb": files["a.ipynb"]}):
        run_grade_command(batch)
        assert read_scores() == [("s1", "duplicate", "15"), ("s1", "duplicate", "12")]
    assert apply_overrides("b.ipynb,total,0,") == 0
    assert read_csv_rows("out/upload.csv") == []
    assert read_scores() == [("s1", "duplicate", "15"), ("s1", "duplicate", "0")]
    assert apply_overrides("b.ipynb,total,0,", "s1,a.ipynb,,") == 0
    assert read_scores() == [("s1", "graded", "15")]


def test_later_roster_does_not_move_override_to_absent_classmate(capsys):
    run_grade_command({"bstudent_102_1_x.ipynb": build_submission("2003", 13)})
    assert apply_overrides("2003,1,2,On appeal") == 0
    assert run_grade_command({}, CANVAS) == 1
    assert "bstudent_102_1_x.ipynb contains their id" in capsys.readouterr().err


def test_ids_from_different_roster_columns_match():
    Path("class.csv").write_text("name,number,login\nA,1,aa\nB,2,bb\nC,3,cc\n")
    run_grade_command(
        {f"{id}.ipynb": build_submission(id) for id in ("1", "bb", "cc")}, "--roster=class.csv"
    )
    assert [status for _, status, _ in read_scores()] == ["graded"] * 3


def test_points_for_every_question_resolve_row():
    run_grade_command({"bstudent_102_1_x.ipynb": build_submission("2003")}, CANVAS)
    assert apply_overrides(*(f"bstudent_102,{n},1," for n in range(1, 5))) == 0
    assert read_scores()[1] == ("2002", "graded", "4")
    assert "numbers of '2003'. Set in marks.csv." in read_gradebook_rows(Path("out"))[1]["note"]


def test_override_for_id_in_two_files_is_rejected(capsys):
    run_grade_command({"a.ipynb": build_submission("s1"), "b.ipynb": build_submission("s1", 12)})
    assert apply_overrides("s1,total,3,") == 1
    assert "both a.ipynb and b.ipynb" in capsys.readouterr().err


def test_main_id_takes_precedence_over_classmate_alias():
    Path("class.csv").write_text("Student ID,login\n1,2\n2,bb\n")
    run_grade_command(
        {"a.ipynb": build_submission("1")}, "--roster=class.csv", "--id-column=Student ID"
    )
    assert apply_overrides("2,total,3,") == 0
    assert read_scores() == [("1", "graded", "15"), ("2", "graded", "3")]


def test_new_file_counts_when_earlier_file_is_named_in_same_run():
    run_grade_command({"astudent_101_1_x.ipynb": build_submission("2001", 12)}, CANVAS)
    Path("out/marks.csv").write_text("student,question,points\n2001,astudent_101_1_x.ipynb,")
    run_grade_command({"astudent_101_2_x.ipynb": build_submission("2001")})
    assert read_scores()[0] == ("2001", "graded", "15")


def test_file_without_account_duplicates_account_file_from_same_run():
    run_grade_command(
        {
            "astudent_101_1_x.ipynb": build_submission("2001"),
            "mail.ipynb": build_submission("2001", 12),
        },
        CANVAS,
    )
    assert read_scores()[:2] == [("2001", "duplicate", "15"), ("2001", "duplicate", "12")]


def test_text_entry_does_not_affect_attachment_order():
    files = {
        "astudent_101_2_x.ipynb": build_submission("2001", 13),
        "astudent_101_1_x.ipynb": build_submission("2001"),
    }
    run_grade_command(files | {"astudent_101_text.html": "Hello"}, CANVAS)
    assert read_scores()[0] == ("2001", "graded", "13")


def test_account_unmatched_by_plain_roster_falls_back_to_typed_id():
    Path("class.csv").write_text("id\ns1\ns2\n")
    run_grade_command({"nickname_101_1_x.ipynb": build_submission("s2")}, "--roster=class.csv")
    assert read_scores() == [("s1", "missing", ""), ("s2", "graded", "15")]


def test_typo_equal_to_classmate_row_number_is_unknown():
    Path("class.csv").write_text("No,Name,Student ID\n1,A,201\n2,B,202\n21,C,203\n")
    notebooks = {f"{id}.ipynb": build_recorded_notebook(QUIZ, id) for id in ["201", "202", "21"]}
    assert run_grade_command(notebooks, "--roster", "class.csv") == 0
    assert read_scores()[2:] == [("203", "missing", ""), ("21", "unknown", "15")]


def test_id_that_is_not_the_account_holder_s_is_held():
    files = {
        "astudent_101_1_x.ipynb": build_submission("1901"),
        "bstudent_102_2_x.ipynb": build_submission("2002"),
    }
    run_grade_command(files, CANVAS, COLUMN)
    assert read_scores()[0] == ("2001", "unknown", "15")
    assert read_uploaded_scores() == {"102": "20"}


@pytest.mark.parametrize("typed_id", ["2001", "9999"])
def test_account_with_another_name_credits_no_student(typed_id):
    Path("class.csv").write_text("id,name\n2001,May Chen\n")
    files = {"chenamy_555_9001_hw.ipynb": build_submission(typed_id)}
    run_grade_command(files, "--roster=class.csv")
    assert read_scores()[0] == ("2001", "missing", "")
    assert read_csv_rows("out/upload.csv") == []


def test_id_that_is_equivalent_to_two_students_ids_is_unknown():
    Path("class.csv").write_text("id\n099\n99\n")
    run_grade_command({"a.ipynb": build_submission("0099")}, "--roster=class.csv")
    assert [status for _, status, _ in read_scores()] == ["missing", "missing", "unknown"]


MOODLE_FILE = "Student A_11_assignsubmission_file/x.ipynb"


@pytest.mark.parametrize(("score", "expected_status"), [(13, "duplicate"), (15, "graded")])
def test_two_notebooks_in_one_moodle_directory_are_held_if_they_differ(score, expected_status):
    files = {
        MOODLE_FILE: build_submission("2001"),
        MOODLE_FILE.replace("x.", "a."): build_submission("2001", score),
    }
    run_grade_command(files, MOODLE)
    assert read_scores()[0] == ("2001", expected_status, str(score))


def test_later_download_counts_if_the_student_s_clock_agrees():
    for score in (15, 13):
        run_grade_command({MOODLE_FILE: build_submission("2001", score)}, MOODLE)
    assert read_scores()[0] == ("2001", "graded", "13")


@pytest.mark.parametrize(("file", "expected"), [(MOODLE_FILE, "12"), (f"{MOODLE_FILE} (2)", "15")])
def test_later_download_is_held_if_the_student_s_clock_disagrees(file, expected):
    earlier_by_clock = build_submission("2001")
    for notebook in (build_submission("2001", 12), earlier_by_clock):
        run_grade_command({MOODLE_FILE: notebook}, MOODLE)
    assert read_scores()[0] == ("2001", "duplicate", "15")
    apply_overrides(f"2001,{file},,")
    assert read_scores()[0] == ("2001", "graded", expected)
