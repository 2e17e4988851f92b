"""Incremental updates of a results directory, and the persistence of overrides."""

import contextlib
import itertools
import shutil
import sqlite3
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from rarelearn.classroom.results.store import DATABASE_FILE
from rarelearn.cli import main
from tests.classroom.helpers import (
    QUIZ,
    QUIZ_TOML,
    build_recorded_notebook,
    read_csv_rows,
    read_scores,
    read_utf8,
    run_grade_command,
    snapshot_directory,
)
from tests.classroom.results.helpers import HEADER

INITIAL_SCORES = [("s1", "graded", "13"), ("s2", "graded", "15"), ("s3", "missing", "")]


@pytest.fixture(scope="module")
def files():
    return {
        "a.ipynb": build_recorded_notebook(QUIZ, "s1", mean_loss=9),
        "b.ipynb": build_recorded_notebook(QUIZ, "s2"),
    }


@pytest.fixture(autouse=True)
def first_run(course_directory, files):
    Path("class.csv").write_text("id,name\ns1,Student One\ns2,Student Two\ns3,Student Three\n")
    assert run_grade_command(files, "--roster=class.csv") == 0
    assert read_scores() == INITIAL_SCORES


def assert_total_in_all_outputs(student, total):
    assert (student, "graded", total) in read_scores()
    assert {"id": student, "Quiz": total} in read_csv_rows("out/upload.csv")
    page = read_utf8(f"out/feedback/{student}.html")
    assert f"<strong>{total} of 15 points" in page
    with zipfile.ZipFile("out/feedback.zip") as archive:
        assert archive.read(f"{student}.html").decode() == page
    report_row = read_utf8("out/report.html").partition(f">{student}</a>")[2].partition("</tr>")[0]
    assert f"<td>{total}</td>" in report_row


def test_later_notebook_with_existing_file_name_is_added(capsys):
    before = snapshot_directory("out")
    run_grade_command({"a.ipynb": build_recorded_notebook(QUIZ, "s3")})
    assert read_scores() == [*INITIAL_SCORES[:2], ("s3", "graded", "15")]
    assert snapshot_directory("out")["feedback/s1.html"] == before["feedback/s1.html"]
    assert "Marked 1 of 1 file. The class has 3 final scores: mean 14.33" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "answers", "total"), [("a.ipynb", {"payers": 0}, "12"), ("again.ipynb", {}, "15")]
)
def test_resubmission_stays_current_after_regrading_old_download(
    files, name, answers, total, capsys
):
    run_grade_command({name: build_recorded_notebook(QUIZ, "S1", **answers)})
    assert "Other work counts in place of a.ipynb" in capsys.readouterr().out
    assert_total_in_all_outputs("s1", total)
    for _ in range(2):
        run_grade_command(files)
        assert_total_in_all_outputs("s1", total)
    assert len(read_scores()) == 3
    assert "in place of" not in capsys.readouterr().out


def test_repaired_file_permanently_replaces_unreadable_row():
    run_grade_command({"c.ipynb": "cut"})
    assert read_scores()[-1] == ("", "unreadable", "")
    for content in (build_recorded_notebook(QUIZ, "s3"), "cut"):
        run_grade_command({"c.ipynb": content})
        assert [status for _, status, _ in read_scores()] == ["graded"] * 3


def test_changed_points_and_solutions_apply_to_stored_submissions():
    Path("quiz.toml").write_text(QUIZ_TOML.replace("rule = 6", "rule = 1"))
    assert run_grade_command({}, "--solutions") == 0
    assert [total for *_, total in read_scores()] == ["8", "10", ""]
    assert read_utf8("out/feedback/s2.html").count("Worked solution") == 4


@pytest.mark.parametrize(
    "toml", [QUIZ_TOML.replace("Quiz", "Exam"), QUIZ_TOML + "write-auc = 1", QUIZ_TOML]
)
def test_another_assignment_is_rejected_without_changes(toml, capsys):
    before = snapshot_directory("out")
    Path("quiz.toml").write_text(toml)
    notebook = build_recorded_notebook(replace(QUIZ, title="Exam"), "s1")
    assert run_grade_command({"a.ipynb": notebook}) == 1
    assert "Nothing was changed" in capsys.readouterr().err
    assert snapshot_directory("out") == before


def test_directory_without_scores_accepts_another_assignment(files):
    Path("quiz.toml").write_text(QUIZ_TOML.replace("Quiz", "Exam"))
    run_grade_command(files, output_directory="new")
    Path("quiz.toml").write_text(QUIZ_TOML)
    assert run_grade_command(files, output_directory="new") == 0
    assert read_scores("new") == INITIAL_SCORES[:2]


OVERRIDES = HEADER + 's1,mean-log-loss,1.5,"Très bien, <b>but</b> late"\ns3,,7,On paper\n'
SAVED_OVERRIDES = {
    "plain": OVERRIDES.encode(),
    "Excel": OVERRIDES.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel in French": "Student;Question;Points;Comments\nS1;1;1,5;Très bien, <b>but</b> late\n"
    "s3;Total;7;On paper\n;;;\n".encode("cp1252"),
    "other order": "Appeals\n\npoints\tcomment\tstudent\tquestion\tby\n"
    "1.50\tTrès bien, <b>but</b> late\tStudent One\tQ1\tme\n7\tOn paper\ts3\n".encode("utf-16"),
}


@pytest.mark.parametrize("case", SAVED_OVERRIDES)
def test_overrides_apply_to_every_output_on_every_run(files, case):
    Path("out/marks.csv").write_bytes(SAVED_OVERRIDES[case])
    for source in ({}, files):
        assert run_grade_command(source) == 0
        assert_total_in_all_outputs("s1", "14.5")
        assert_total_in_all_outputs("s3", "7")
        page = read_utf8("out/feedback/s1.html")
        assert "1.5 of 2" in page
        assert "Très bien, &lt;b&gt;but" in page.partition("<h2>2.")[0]
    assert Path("out/marks.csv").read_bytes() == SAVED_OVERRIDES[case]
    Path("out/marks.csv").unlink()
    assert run_grade_command({}) == 0
    assert read_scores() == INITIAL_SCORES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "s11,1,2,", "no student in this class has the id 's11'"),
        (HEADER + "s1,mean-los,2,", "Did you mean 'mean-log-loss'"),
        (HEADER + "s1,5,2,", "'5' is neither a question nor a graded file"),
        (HEADER + "s1,0.2,2,", "'0.2' is neither a question nor a graded file"),
        (HEADER + "s1,meanlogloss,2,", "Did you mean 'mean-log-loss'"),
        (HEADER + "s092,a.ipynb,,", "row 's092,a.ipynb,': no student in this class"),
        (HEADER + "THEIR_ID,a.ipynb,,", "replace THEIR_ID"),
        (HEADER + "2.02612E+11,1,2,", "A spreadsheet has rounded it"),
        (HEADER + "everyone,total,15,", "give everyone a question's points, or a bonus"),
        ("student;question;points\ns1;1;2\ns2,1,1,", "separate its cells with ';'"),
        (HEADER + "s1,total,16,", "add a bonus row"),
        (HEADER + "s1,1,20,", "from 0 to 2"),
        (HEADER + "s1,1,-1,", "from 0 to 2"),
        (HEADER + "s1,total,nan,", "from 0 to 15"),
        (HEADER + "s1,1,1,5,Well done", "more cells than the header"),
        (HEADER + ",1,2,", "the student column is empty"),
        (HEADER + "s1,1,2,\ns1,q1,1,", "another row sets mean-log-loss to 2"),
        (HEADER + "s1,b.ipynb,,\ns2,b.ipynb,,", "another row assigns this file to s1"),
        (HEADER + "s1,a.ipynb,,\ns1,b.ipynb,,", "assigns s1 both a.ipynb and b.ipynb"),
        ("student,mark\ns1,2", "needs a header"),
    ],
)
def test_invalid_override_is_reported_without_changes(content, message, capsys):
    Path("out/marks.csv").write_text(content)
    before = snapshot_directory("out")
    assert run_grade_command({}) == 1
    assert message in capsys.readouterr().err
    assert snapshot_directory("out") == before


def test_edited_pages_are_backed_up(capsys):
    for name in ("report.html", "feedback/s1.html", "feedback/mine.html"):
        Path("out", name).write_text("edited")
    assert main(["grade", "quiz.toml", "-o", "out", ".", "--jobs=1", "--roster=class.csv"]) == 0
    expected = {"report.edited-1.html", "feedback/s1.edited-1.html", "feedback/mine.html"}
    actual = {name for name, content in snapshot_directory("out").items() if content == b"edited"}
    assert actual == expected
    assert "report.edited-1.html" in capsys.readouterr().out
    assert read_scores() == INITIAL_SCORES


def test_results_directory_can_be_moved():
    shutil.move("out", "moved")
    assert run_grade_command({}, output_directory="moved") == 0
    assert read_scores("moved") == INITIAL_SCORES


def test_new_directory_requires_submissions(capsys):
    assert run_grade_command({}, output_directory="new") == 1
    assert "has no results yet" in capsys.readouterr().err


def test_concurrent_run_is_rejected(capsys):
    with contextlib.closing(sqlite3.connect(Path("out", DATABASE_FILE))) as connection:
        connection.execute("BEGIN IMMEDIATE")
        assert run_grade_command({}) == 1
    assert "Another run" in capsys.readouterr().err
    assert read_scores() == INITIAL_SCORES


def test_report_counts_right_wrong_and_blank_parts():
    run_grade_command({"c.ipynb": build_recorded_notebook(QUIZ, "s3", mean_loss=None, payers=0)})
    report = read_utf8("out/report.html")
    for part, counts in [
        ("mean_loss", "1 right, 1 wrong, 1 blank"),
        ("payers", "2 right, 1 wrong"),
    ]:
        assert counts in report.partition(f"<code>{part}</code>")[2].partition("</tr>")[0]


def test_unrecognized_wrong_answer_gets_hint_section_and_practice():
    wrong_question, _, correct_questions = read_utf8("out/feedback/s1.html").partition("<h2>2.")
    advice = ["Hint.", "<em>", 'rl.exercise("mean-log-loss").variant(1)']
    assert [text in wrong_question for text in advice] == [True] * 3
    assert [text in correct_questions for text in advice[::2]] == [False] * 2


def test_rerun_requires_submissions(capsys):
    assert run_grade_command({}, "--rerun") == 1
    assert "--rerun requires SUBMISSIONS" in capsys.readouterr().err


def test_differs_status_persists_until_overridden(files):
    for options in (["--rerun"], []):
        run_grade_command({"a.ipynb": files["a.ipynb"]}, *options)
        assert read_scores()[0] == ("s1", "differs", "13")
    Path("out/marks.csv").write_text(HEADER + "s1,1,0,")
    run_grade_command({})
    assert_total_in_all_outputs("s1", "13")


@pytest.mark.parametrize("pattern", [DATABASE_FILE, ".*"])
def test_copy_without_hidden_files_stops_run(pattern, capsys):
    for path in Path("out").glob(pattern):
        path.unlink()
    before = snapshot_directory("out")
    assert run_grade_command({"c.ipynb": build_recorded_notebook(QUIZ, "s3")}) == 1
    assert f"{DATABASE_FILE} is missing" in capsys.readouterr().err
    assert snapshot_directory("out") == before


def test_solutions_option_is_remembered_until_negated():
    for options, expected_count in [
        (["--solutions"], 4),
        ([], 4),
        (["--no-solutions"], 0),
        ([], 0),
    ]:
        run_grade_command({}, *options)
        assert read_utf8("out/feedback/s2.html").count("Worked solution") == expected_count


def test_id_column_is_remembered_for_a_new_roster():
    Path("class.csv").write_text("id,number\ns1,71\ns2,72\n")
    run_grade_command({}, "--roster=class.csv", "--id-column=number")
    run_grade_command({}, "--roster=class.csv")
    assert [row["number"] for row in read_csv_rows("out/upload.csv")] == ["71", "72"]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("operation_count", range(14))
def test_kill_while_publishing_never_mixes_outputs(monkeypatch, operation_count):
    def list_outputs():
        return {
            (name, content)
            for name, content in snapshot_directory("out").items()
            if not name.startswith(".") and name != "marks.csv"
        }

    def wrap_with_kill(operation):
        def call_or_kill(path, *arguments, **keywords):
            if next(counter) >= operation_count:
                raise Killed
            return operation(path, *arguments, **keywords)

        return call_or_kill

    old_outputs, counter = list_outputs(), itertools.count()
    Path("out/marks.csv").write_text(HEADER + "everyone,bonus,1,")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "replace", wrap_with_kill(Path.replace))
        patch.setattr(Path, "unlink", wrap_with_kill(Path.unlink))
        run_grade_command({})
    outputs = list_outputs()
    assert run_grade_command({}) == 0
    assert outputs <= old_outputs or outputs <= list_outputs()
    assert_total_in_all_outputs("s1", "14")


def test_worse_file_with_another_name_and_no_account_is_held():
    run_grade_command({"classmate.ipynb": build_recorded_notebook(QUIZ, "s2", payers=0)})
    assert read_scores()[1] == ("s2", "duplicate", "12")


def test_new_submissions_with_remembered_roster_say_so(files, capsys):
    run_grade_command(files)
    assert "The roster is as you last passed it." in capsys.readouterr().out
