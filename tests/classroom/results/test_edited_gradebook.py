"""``gradebook.csv`` is an output: an edited score stops the run, and other changes are ignored."""

from pathlib import Path

import pytest

from tests.classroom.helpers import (
    QUIZ,
    build_recorded_notebook,
    read_gradebook_rows,
    read_scores,
    read_utf8,
    run_grade_command,
    snapshot_directory,
)
from tests.classroom.results.helpers import HEADER, append_overrides, save_gradebook

# A spreadsheet rounds all four ids to 2.02612E+11.
ONE, TWO, THREE, FOUR = (f"20261200000{n}" for n in range(1, 5))


@pytest.fixture(autouse=True)
def first_run(course_directory):
    Path("class.csv").write_text(f"id,name\n{ONE},One\n{TWO},Two\n{THREE},Three\n{FOUR},Four\n")
    files = {
        "a.ipynb": build_recorded_notebook(QUIZ, ONE, mean_loss=9),
        "b.ipynb": build_recorded_notebook(QUIZ, TWO),
    }
    assert run_grade_command(files, "--roster=class.csv") == 0


def read_printed_lines(capsys):
    return capsys.readouterr().err.splitlines()[1:]


@pytest.mark.parametrize(
    ("changes", "expected_line"),
    [
        ({ONE: {"score": "14,5"}}, f"{ONE},total,14.5,"),
        ({ONE: {"mean-log-loss": "1,5"}}, f"{ONE},mean-log-loss,1.5,"),
        ({ONE: {"mean-log-loss": "1.5", "score": "14.5"}}, f"{ONE},mean-log-loss,1.5,"),
        ({THREE: {"score": "7"}}, f"{THREE},total,7,"),
        ({ONE: {"score": "A+"}}, f"{ONE},total,POINTS,"),
        ({ONE: {"score": ""}}, f"{ONE},total,POINTS,"),
    ],
)
def test_edited_score_stops_run_and_prints_its_line(changes, expected_line, capsys):
    save_gradebook(changes)
    before = snapshot_directory("out")
    assert run_grade_command({"c.ipynb": build_recorded_notebook(QUIZ, FOUR)}) == 1
    assert read_printed_lines(capsys) == [expected_line]
    assert snapshot_directory("out") == before


def test_printed_lines_give_the_edited_scores(capsys):
    save_gradebook({ONE: {"mean-log-loss": "1,5"}, THREE: {"score": "7"}})
    run_grade_command({})
    assert append_overrides(*read_printed_lines(capsys)) == 0
    assert [score for *_, score in read_scores()] == ["14.5", "15", "7", ""]


def test_printed_lines_have_the_layout_of_marks_file(capsys):
    Path("out/marks.csv").write_text("Points;Student;By;Question\n")
    save_gradebook({ONE: {"score": "14"}})
    run_grade_command({})
    assert read_printed_lines(capsys) == [f"14;{ONE};;total"]


@pytest.mark.parametrize(
    "changes", [{}, {ONE: {"student": THREE}}, {ONE: {"status": "checked", "note": "Seen."}}]
)
def test_other_changes_are_ignored(changes):
    append_overrides(f"{THREE},total,7,")
    expected = {name: read_utf8(f"out/{name}") for name in ("upload.csv", "marks.csv")}
    save_gradebook(changes)
    assert run_grade_command({}) == 0
    assert {name: read_utf8(f"out/{name}") for name in expected} == expected


def test_score_of_unidentifiable_row_goes_to_no_student(capsys):
    rows = [row | {"name": ""} for row in read_gradebook_rows(Path("out"))]
    save_gradebook({THREE: {"score": "7"}}, rows)
    assert run_grade_command({}) == 1
    assert read_printed_lines(capsys) == ["THEIR_ID,total,7,"]


def test_file_with_no_scores_is_backed_up():
    Path("out/gradebook.csv").write_text("notes")
    assert run_grade_command({}) == 0
    assert read_utf8("out/gradebook.edited-1.csv") == "notes"


def test_older_copy_does_not_undo_an_appeal(capsys):
    older_rows = read_gradebook_rows(Path("out"))
    append_overrides(f"{ONE},1,2,On appeal")
    save_gradebook({}, older_rows)
    assert run_grade_command({}) == 1
    assert "an older copy was saved over it, delete that file" in capsys.readouterr().err
    Path("out/gradebook.csv").unlink()
    assert run_grade_command({}) == 0
    assert read_scores()[0] == (ONE, "graded", "15")


def test_edit_that_is_in_marks_file_does_not_block_a_resubmission():
    save_gradebook({ONE: {"score": "14"}})
    Path("out/marks.csv").write_text(f"{HEADER}{ONE},total,14,")
    assert run_grade_command({"again.ipynb": build_recorded_notebook(QUIZ, ONE)}) == 0
    assert read_scores()[0] == (ONE, "duplicate", "15")


def test_score_that_follows_a_question_and_a_bonus_needs_no_line(capsys):
    append_overrides("everyone,bonus,1,")
    save_gradebook({ONE: {"mean-log-loss": "1", "score": "15"}})
    run_grade_command({})
    assert read_printed_lines(capsys) == [f"{ONE},mean-log-loss,1,"]


def test_edited_score_is_not_lost_to_an_existing_total(capsys):
    append_overrides(f"{ONE},total,13,")
    save_gradebook({ONE: {"mean-log-loss": "1", "score": "14"}})
    assert append_overrides(f"{ONE},1,1,") == 1
    assert read_printed_lines(capsys) == [f"{ONE},total,14,"]


def test_edit_that_repeats_an_override_of_an_earlier_file_names_the_new_file(capsys):
    append_overrides(f"{ONE},1,1,")
    run_grade_command({"again.ipynb": build_recorded_notebook(QUIZ, ONE)})
    save_gradebook({ONE: {"mean-log-loss": "1"}})
    run_grade_command({})
    assert read_printed_lines(capsys) == ["again.ipynb,mean-log-loss,1,"]
