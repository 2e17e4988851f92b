"""What a row of ``marks.csv`` applies to, and a term's chores."""

from dataclasses import replace
from pathlib import Path

import pytest

from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.results import pipeline
from tests.classroom.helpers import (
    QUIZ,
    QUIZ_TOML,
    build_recorded_notebook,
    read_csv_rows,
    read_gradebook_rows,
    read_scores,
    read_utf8,
    run_cli,
    run_grade_command,
    write_sealed_assignment,
)
from tests.classroom.results.helpers import HEADER, append_overrides


@pytest.fixture
def first_run(course_directory):
    """Grade s1, who has question 1 wrong, and s2, who has full marks. s3 is missing."""
    Path("class.csv").write_text("id\ns1\ns2\ns3\n")
    files = {
        "a.ipynb": build_recorded_notebook(QUIZ, "s1", mean_loss=9),
        "b.ipynb": build_recorded_notebook(QUIZ, "s2"),
    }
    assert run_grade_command(files, "--roster=class.csv") == 0


def read_uploaded_scores():
    return {row["id"]: row["Quiz"] for row in read_csv_rows("out/upload.csv")}


def resubmit_with_full_marks(student="s1"):
    assert run_grade_command({"again.ipynb": build_recorded_notebook(QUIZ, student)}) == 0


@pytest.mark.parametrize("line", ["s1,1,1,", "a.ipynb,1,1,", "s1,total,14,"])
def test_resubmission_brings_override_up_for_review(first_run, line):
    append_overrides(line)
    resubmit_with_full_marks()
    assert run_grade_command({}) == 0
    assert read_scores()[0] == ("s1", "duplicate", "15")
    assert line.rstrip(",") in read_gradebook_rows(Path("out"))[0]["note"]
    assert "s1" not in read_uploaded_scores()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("s1,again.ipynb,,", "15"),
        ("s1,a.ipynb,,", "14"),
        ("s1,1,1,", "14"),
        ("again.ipynb,1,1,", "14"),
        ("s1,1,1.5,", "14.5"),
    ],
)
def test_one_more_line_settles_a_resubmission(first_run, line, expected):
    append_overrides("s1,1,1,")
    resubmit_with_full_marks()
    assert append_overrides(line) == 0
    assert read_uploaded_scores()["s1"] == expected


def test_override_written_before_a_resubmission_is_graded_belongs_to_the_earlier_file(first_run):
    Path("out/marks.csv").write_text(HEADER + "s1,1,1,")
    resubmit_with_full_marks()
    assert read_scores()[0] == ("s1", "duplicate", "15")


def test_total_for_missing_student_is_reviewed_when_their_file_arrives(first_run):
    append_overrides("s3,total,0,")
    resubmit_with_full_marks("s3")
    assert read_scores()[2] == ("s3", "duplicate", "15")


def test_comment_is_not_shown_on_a_later_submission(first_run):
    append_overrides("s1,1,,Take the mean.")
    resubmit_with_full_marks()
    assert read_scores()[0] == ("s1", "graded", "15")
    assert "Take the mean." not in read_utf8("out/feedback/s1.html")


def test_override_does_not_follow_a_file_to_another_student(first_run):
    append_overrides("s1,total,1,", "s3,a.ipynb,,")
    assert read_uploaded_scores()["s3"] == "13"


@pytest.mark.parametrize("function_name", ["_grade_files", "_write_outputs"])
def test_marks_saved_during_a_run_are_kept(first_run, monkeypatch, capsys, function_name):
    function = getattr(pipeline, function_name)

    def save_and_call(*arguments):
        Path("out/marks.csv").write_text(HEADER + "s2,total,3,")
        return function(*arguments)

    monkeypatch.setattr(pipeline, function_name, save_and_call)
    resubmit_with_full_marks()
    assert read_utf8("out/marks.csv") == HEADER + "s2,total,3,"
    is_applied = read_uploaded_scores()["s2"] == "3"
    assert is_applied != ("was saved during this run" in capsys.readouterr().out)


def test_ignored_file_is_in_no_row(first_run):
    run_grade_command({"notes.pdf": "%PDF"})
    append_overrides("ignore,notes.pdf,,", "ignore,b.ipynb,,")
    assert read_scores() == [("s1", "graded", "13"), ("s2", "missing", ""), ("s3", "missing", "")]


def test_total_does_not_settle_a_student_who_is_not_on_the_roster(first_run):
    run_grade_command({"c.ipynb": build_recorded_notebook(QUIZ, "s9")})
    append_overrides("s9,total,5,")
    assert read_scores()[-1] == ("s9", "unknown", "5")


def test_question_worth_0_is_dropped_with_its_overrides(first_run):
    append_overrides("s1,1,1,")
    Path("quiz.toml").write_text(QUIZ_TOML.replace("mean-log-loss = 2", "mean-log-loss = 0"))
    assert run_grade_command({}) == 0
    assert read_uploaded_scores() == {"s1": "13", "s2": "13"}
    assert "13 of 13 points" in read_utf8("out/feedback/s1.html")


def test_deleting_a_question_says_how_to_drop_it(first_run, capsys):
    Path("quiz.toml").write_text(QUIZ_TOML.replace("mean-log-loss = 2", ""))
    assert run_grade_command({}) == 1
    assert "To drop a question, set its points to 0." in capsys.readouterr().err


def test_everyone_who_submits_gets_a_question_s_points(first_run):
    append_overrides("s1,1,1,", "everyone,1,2,The question was unclear.")
    assert read_uploaded_scores() == {"s1": "15", "s2": "15"}
    run_grade_command({"c.ipynb": build_recorded_notebook(QUIZ, "s3", mean_loss=9)})
    assert read_uploaded_scores()["s3"] == "15"
    assert "The question was unclear." in read_utf8("out/feedback/s3.html")


def test_points_for_everyone_lower_no_score(first_run):
    append_overrides("everyone,1,1,")
    assert read_uploaded_scores() == {"s1": "14", "s2": "15"}


def test_bonuses_add_up_above_the_maximum(first_run):
    append_overrides("everyone,bonus,1,", "s2,Bonus,0.5,For finding an error.")
    assert read_uploaded_scores() == {"s1": "14", "s2": "16.5"}
    assert "including a bonus of 1.5" in read_utf8("out/feedback/s2.html")


def test_bonus_applies_to_a_resubmission(first_run):
    append_overrides("s1,bonus,1,")
    resubmit_with_full_marks()
    assert read_uploaded_scores()["s1"] == "16"


def test_total_is_final_despite_a_bonus(first_run):
    append_overrides("everyone,bonus,1,", "s2,total,0,")
    assert read_uploaded_scores()["s2"] == "0"


def test_question_called_bonus_takes_precedence(course_directory):
    Path("quiz.toml").write_text('title = "Quiz"\n[written.bonus]\npoints = 3\nprompt = "Why?"')
    notebook = build_recorded_notebook(read_assignment(Path("quiz.toml")), "s1")
    run_grade_command({"a.ipynb": notebook})
    append_overrides("s1,bonus,2,", "s1,extra credit,0.5,")
    assert read_scores() == [("s1", "graded", "2.5")]


def test_typed_id_everyone_is_never_suggested_as_a_student(course_directory):
    Path("quiz.toml").write_text('title = "Quiz"\n[written.why]\npoints = 3\nprompt = "Why?"')
    notebook = build_recorded_notebook(read_assignment(Path("quiz.toml")), "Everyone")
    run_grade_command({"a.ipynb": notebook})
    assert read_utf8("out/marks.csv").split()[1:] == ["a.ipynb,why,,"]


@pytest.mark.parametrize("is_title_forged", [False, True])
def test_last_year_s_notebook_earns_nothing_under_a_new_title(course_directory, is_title_forged):
    write_sealed_assignment()
    assert run_cli("solve quiz.toml --student s1 -o in/a.ipynb") == 0
    Path("quiz.toml").write_text(QUIZ_TOML.replace('"Quiz"', '"Quiz (2028)"'))
    if is_title_forged:
        Path("in/a.ipynb").write_text(
            read_utf8("in/a.ipynb").replace("Quiz", "Quiz (2028)"), "utf-8"
        )
    assert run_cli("grade quiz.toml in -o out") == 0
    assert read_scores() == [("s1", "altered" if is_title_forged else "other assignment", "")]


def test_utf8_comment_and_title_are_unchanged(course_directory):
    Path("quiz.toml").write_text(QUIZ_TOML.replace("Quiz", "Use λmin"), "utf-8")
    run_grade_command({"a.ipynb": build_recorded_notebook(replace(QUIZ, title="Use λmin"), "s1")})
    assert append_overrides("s1,1,,Use λmin", "s1,2,,jäääär") == 0
    assert read_utf8("out/feedback/s1.html").count("Use λmin") == 3
    assert "jäääär" in read_utf8("out/feedback/s1.html")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [("quiz.toml", "mean-log-loss = 2", "mean-log-loss = 0"), ("out/marks.csv", "s1,1,1,", "")],
)
def test_override_that_was_inactive_for_a_run_keeps_its_submission(first_run, path, old, new):
    append_overrides("s1,1,1,")
    resubmit_with_full_marks()
    content = read_utf8(path)
    for text in (content.replace(old, new), content):
        Path(path).write_text(text)
        assert run_grade_command({}) == 0
    assert read_scores()[0] == ("s1", "duplicate", "15")


def test_lines_that_an_older_copy_lacks_are_printed(first_run, capsys):
    append_overrides("s1,1,1,On appeal", "s2,1,1.50,")
    Path("out/marks.csv").write_text(HEADER + "S2,1,1.5,")
    run_grade_command({})
    assert "since the last run:\n  s1,1,1,On appeal\nWrote" in capsys.readouterr().out


def test_line_that_an_accepted_file_leaves_unused_is_printed(first_run, capsys):
    append_overrides("s1,1,1,")
    resubmit_with_full_marks()
    append_overrides("s1,again.ipynb,,")
    assert "are not applied:\n  s1,1,1,\n" in capsys.readouterr().out


def test_some_points_for_missing_student_need_review(first_run, capsys):
    append_overrides("s3,1,2,")
    assert "      s3,total,2,\n" in capsys.readouterr().out


def test_member_s_own_line_takes_precedence_over_the_group_s(first_run):
    Path("groups.csv").write_text("id,group\ns1,A\ns3,A\n")
    run_grade_command({}, "--groups=groups.csv")
    assert append_overrides("a.ipynb,1,2,", "s3,1,1,") == 0
    assert read_uploaded_scores() == {"s1": "15", "s2": "15", "s3": "14"}
    assert append_overrides("a.ipynb,1,0,") == 1


def test_generated_lines_name_the_file_if_a_spreadsheet_would_round_the_id(course_directory):
    Path("quiz.toml").write_text('title = "Quiz"\n[written.why]\npoints = 3\nprompt = "Why?"')
    notebook = build_recorded_notebook(read_assignment(Path("quiz.toml")), "202612000001")
    run_grade_command({"a.ipynb": notebook})
    assert read_utf8("out/marks.csv").split()[1:] == ["a.ipynb,why,,"]
