"""Files from earlier releases still open. Those in format*/ are user data: never regenerate them.

Each notebook was solved, given one wrong part in question 2, and run in a kernel.
"""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.gradebook.history import RepairedFile
from rarelearn.classroom.gradebook.overrides import GradeOverride
from rarelearn.classroom.lms.roster import Roster
from rarelearn.classroom.notebook.identity import QUESTION_HEADING_PATTERN
from rarelearn.classroom.results.store import Setting, open_store
from rarelearn.cli import main
from tests.classroom.helpers import (
    SANDBOX_OPTIONS,
    build_recorded_notebook,
    read_csv_rows,
    read_gradebook_rows,
    read_scores,
    read_utf8,
    run_grade_command,
    snapshot_directory,
)

FORMAT_1_DIRECTORY = Path(__file__).parent / "format1"
NOTEBOOK_PATH = FORMAT_1_DIRECTORY / "submitted.json"  # as .ipynb, nbval would run it


def test_format_1_submission_keeps_its_score(tmp_path):
    arguments = [
        "grade",
        str(FORMAT_1_DIRECTORY / "quiz.toml"),
        str(NOTEBOOK_PATH),
        "-o",
        str(tmp_path),
        *SANDBOX_OPTIONS,
    ]
    assert main(arguments) == 0
    [row] = read_gradebook_rows(tmp_path)
    assert ",".join(row.values()) == "S 0042,submitted.json,graded,14,15,,2,2,4,6"


def test_format_1_handout_shows_same_variants(monkeypatch):
    monkeypatch.setattr("rarelearn.setup", lambda: None)
    cells = {cell["id"]: cell for cell in json.loads(NOTEBOOK_PATH.read_bytes())["cells"]}
    namespace = {}
    exec("".join(cells["student"]["source"]), namespace)
    for number in range(1, 5):
        [output] = cells[f"question-{number}"]["outputs"]
        heading = QUESTION_HEADING_PATTERN.match(repr(namespace["hw"].question(number)))[0]
        assert heading == output["data"]["text/plain"][0].strip()


@pytest.mark.parametrize(("directory", "release"), [("format1", "0.1.0"), ("format2", "0.2.0")])
def test_changed_note_names_the_release_that_wrote_the_handout(tmp_path, directory, release):
    assignment = tmp_path / "quiz.toml"
    assignment.write_text(
        read_utf8(FORMAT_1_DIRECTORY / "quiz.toml").replace("mean-log-loss", "empty-fold-chance")
    )
    submission = FORMAT_1_DIRECTORY.parent / directory / "submitted.json"
    main(["grade", str(assignment), str(submission), "-o", str(tmp_path / "out"), *SANDBOX_OPTIONS])
    [row] = read_gradebook_rows(tmp_path / "out")
    assert row["status"] == "changed"
    assert f"handed out by rarelearn {release}." in row["note"]


FORMAT_1_SCORES = [
    ("S0042", "graded", "14"),
    ("s2", "graded", "13"),
    ("s3", "missing", ""),
    ("s4", "missing", ""),
    ("s44", "unknown", "15"),
    ("", "unreadable", ""),
]


def build_submission(student):
    return build_recorded_notebook(read_assignment(Path("quiz.toml")), student)


@pytest.fixture
def format_1_results(course_directory):
    shutil.copy(FORMAT_1_DIRECTORY / "quiz.toml", ".")
    return shutil.copytree(FORMAT_1_DIRECTORY / "results", Path("out"))


def test_format_1_results_are_imported_completely(format_1_results):
    expected_rows = [row for row in read_gradebook_rows(format_1_results) if row["file"]]
    expected_words = read_utf8("out/feedback/s2.html").partition("<main>")[2].split()
    assert run_grade_command({"late.ipynb": build_submission("s3")}) == 0
    assert read_scores() == [*FORMAT_1_SCORES[:2], ("s3", "graded", "15"), *FORMAT_1_SCORES[3:]]
    rows = read_gradebook_rows(format_1_results)
    assert [row for row in rows if row["file"] not in ("", "late.ipynb")] == expected_rows
    assert read_utf8("out/feedback/s2.html").partition("<main>")[2].split() == expected_words
    assert "<strong>Total instead of mean</strong>" in read_utf8("out/report.html")
    assert read_utf8("out/marks.csv").split() == ["student,question,points,comment"]


def test_scores_edited_in_format_1_gradebook_are_kept(format_1_results):
    edited = read_utf8("out/gradebook.csv").replace("graded,13,15,,0,", "graded,14,15,,1,")
    Path("out/gradebook.csv").write_text(
        edited.replace("s4,,missing,,", "s4,,missing,15,"), "utf-8"
    )
    assert run_grade_command({"submitted.ipynb": json.loads(NOTEBOOK_PATH.read_bytes())}) == 0
    assert read_scores()[:4] == [
        FORMAT_1_SCORES[0],
        ("s2", "graded", "14"),
        FORMAT_1_SCORES[2],
        ("s4", "graded", "15"),
    ]
    assert "1 of 2" in read_utf8("out/feedback/s2.html")


def test_edited_status_and_mean_row_in_format_1_gradebook_add_no_override(format_1_results):
    edited = read_utf8("out/gradebook.csv").replace(",graded,", ",checked,") + "Mean,,,,,14,15\n"
    Path("out/gradebook.csv").write_text(edited, "utf-8")
    assert run_grade_command({}) == 0
    assert read_scores() == FORMAT_1_SCORES
    assert read_csv_rows("out/marks.csv") == []


def test_points_for_every_question_clear_pending_typed_in_format_1_gradebook(format_1_results):
    edited = read_utf8("out/gradebook.csv").replace(
        ",cut.ipynb,unreadable,,15,It is not a Jupyter notebook.,,,,",
        "s4,cut.ipynb,pending,,15,It is not a Jupyter notebook.,2,3,4,5",
    )
    Path("out/gradebook.csv").write_text(edited, "utf-8")
    assert run_grade_command({}) == 0
    assert ("s4", "graded", "14") in read_scores()


def test_unrecognized_status_in_format_1_gradebook_is_stored_and_read_back(format_1_results):
    edited = read_utf8("out/gradebook.csv").replace(",unreadable,", ",asked to resend,")
    Path("out/gradebook.csv").write_text(edited, "utf-8")
    for _ in range(2):  # the first run imports the gradebook, and the second reads the database
        assert run_grade_command({}) == 0
        assert read_scores() == [*FORMAT_1_SCORES[:-1], ("", "asked to resend", "")]
    with open_store(format_1_results) as store:
        submissions = store.read_history().submissions
    assert [flag.status for each in submissions for flag in each.flags] == ["asked to resend"]


def test_first_download_does_not_undo_resubmission_to_format_1_results(format_1_results):
    run_grade_command({"again.ipynb": build_submission("S0042")})
    run_grade_command({"submitted.ipynb": json.loads(NOTEBOOK_PATH.read_bytes())})
    assert read_scores()[0] == ("S0042", "graded", "15")


def test_stale_format_1_gradebook_reverts_no_score(format_1_results):
    stale = Path("out/gradebook.csv").read_bytes()
    run_grade_command({"again.ipynb": build_submission("S0042")})
    Path("out/gradebook.csv").write_bytes(stale)
    assert run_grade_command({}) == 1
    Path("out/gradebook.csv").unlink()
    assert run_grade_command({}) == 0
    assert read_scores()[0] == ("S0042", "graded", "15")


def test_format_1_results_without_feedback_pages_keep_scores(format_1_results):
    shutil.rmtree("out/feedback")
    assert run_grade_command({}) == 0
    assert read_scores() == FORMAT_1_SCORES


@pytest.mark.parametrize("change", [("Stored quiz", "Exam"), ("score-a-rule", "write-auc")])
def test_format_1_results_reject_another_assignment(format_1_results, change, capsys):
    Path("quiz.toml").write_text(read_utf8("quiz.toml").replace(*change))
    assert run_grade_command({}) == 1
    assert "another assignment" in capsys.readouterr().err
    assert snapshot_directory("out") == snapshot_directory(FORMAT_1_DIRECTORY / "results")


def test_format_2_submission_and_database_keep_their_scores(course_directory):
    format_2_directory = FORMAT_1_DIRECTORY.with_name("format2")
    shutil.copy(FORMAT_1_DIRECTORY / "quiz.toml", ".")
    Path("out").mkdir()
    with contextlib.closing(sqlite3.connect("out/.rarelearn-class.db")) as connection:
        connection.executescript(read_utf8(format_2_directory / "class.sql"))
    assert (
        run_grade_command(
            {"a.ipynb": json.loads((format_2_directory / "submitted.json").read_bytes())}
        )
        == 0
    )
    assert read_scores() == [("s1", "graded", "14"), ("s2", "graded", "13"), ("s3", "missing", "")]
    assert read_gradebook_rows(Path("out"))[0]["note"] == ""
    assert "13 of 15" in read_utf8("out/feedback/s2.html")


EDITED_DIRECTORY = FORMAT_1_DIRECTORY.with_name("format2") / "edited"


@pytest.fixture
def format_2_results(course_directory):
    """Results whose marks were all moved from an edited gradebook, under a garbled title.

    They have a mistyped id, two files that a clock ordered, an ``edited`` flag, a resubmission
    after an appeal, and a written answer that changed after it was marked.
    """
    shutil.copy(EDITED_DIRECTORY / "quiz.toml", ".")
    shutil.copytree(EDITED_DIRECTORY / "results", "out")
    with contextlib.closing(sqlite3.connect("out/.rarelearn-class.db")) as connection:
        connection.executescript(read_utf8(EDITED_DIRECTORY / "class.sql"))


@pytest.mark.parametrize("name", ["gradebook.csv", "upload.csv", "marks.csv"])
def test_format_2_results_are_unchanged(format_2_results, name):
    for _ in range(2):  # the first run migrates the database
        assert run_grade_command({}) == 0
        assert read_utf8(f"out/{name}") == read_utf8(EDITED_DIRECTORY / "results" / name)


def test_score_edited_in_format_2_gradebook_stops_run(format_2_results, capsys):
    edited = read_utf8("out/gradebook.csv").replace("missing,,5", "missing,2,5")
    Path("out/gradebook.csv").write_text(edited, "utf-8")
    assert run_grade_command({}) == 1
    assert capsys.readouterr().err.splitlines()[1:] == ["2008,total,2,"]


def test_handout_with_garbled_title_is_graded(format_2_results):
    notebook = json.loads((EDITED_DIRECTORY / "submitted.json").read_bytes())
    assert run_grade_command({"late.ipynb": notebook}) == 0
    row = read_gradebook_rows(Path("out"))[-1]
    assert (row["student"], row["status"], row["mean-log-loss"]) == ("2008", "pending", "2")


def test_roster_keeps_its_stored_keys():
    roster = Roster(
        ["id"], [["s1"]], id_column=0, points_possible=["20"], excluded_account_ids=["999"]
    )
    stored = {
        "columns": ["id"],
        "rows": [["s1"]],
        "chosen": 0,
        "possible": ["20"],
        "left_out": ["999"],
    }
    assert roster.to_dict() == stored
    assert Roster.from_dict(stored) == roster


def test_override_keeps_its_csv_headers():
    override = GradeOverride(student="s1", question="2", points="3", comment="Good.")
    cells = {"student": "s1", "question": "2", "points": "3", "comment": "Good."}
    assert override.to_cells() == cells
    assert GradeOverride.from_cells(cells) == override


def test_settings_keep_their_stored_keys():
    assert {setting.name: setting.value for setting in Setting} == {
        "FORMAT": "format",
        "RUN_COUNT": "runs",
        "TITLE": "title",
        "QUESTION_IDS": "questions",
        "IS_SEALED": "sealed",
        "ROSTER": "roster",
        "COLUMN_NAME": "column",
        "OWNER_OVERRIDE_RUNS": "claims",
        "OVERRIDES": "marks",
        "OVERRIDE_VERSIONS": "judged",
        "FORMAT_2_WRITTEN_REVIEWS": "read",
        "REPAIRED_FILES": "mended",
        "GRADEBOOK_TABLES": "gradebooks",
        "GROUPS": "groups",
        "SHOWS_SOLUTIONS": "solutions",
        "ACCEPTS_UNSEALED": "unsealed",
        "RERUNS": "rerun",
    }


def test_stored_tuples_keep_their_order():
    assert RepairedFile(file="hw.ipynb", content_digest="a") == ("hw.ipynb", "a")
