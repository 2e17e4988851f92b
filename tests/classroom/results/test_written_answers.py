"""Written answers and partial credit, from the notebook to the upload."""

from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.notebook.answer_cells import WRITTEN_PLACEHOLDER
from rarelearn.classroom.notebook.identity import get_unsealed_variant
from tests.classroom.helpers import (
    build_notebook,
    build_recorded_notebook,
    get_cell,
    grade_notebook,
    insert_cells,
    read_csv_rows,
    read_gradebook_rows,
    read_scores,
    read_utf8,
    run_grade_command,
)

TOML = """title = "Quiz"
[exercises]
ifw-by-hand = { weight = 1, total_weight = 2, imbalance = 4 }
[written.why]
points = 3
prompt = "Why?"
rubric = "Look for <costs>."
[written.how]
points = 1
prompt = "How?"
"""


@pytest.fixture
def quiz(course_directory):
    Path("quiz.toml").write_text(TOML)
    return read_assignment(Path("quiz.toml"))


def build_answered_notebook(quiz, student, why="Because.", how="So.", **answers):
    notebook = build_recorded_notebook(quiz, student, **answers)
    get_cell(notebook, "written-2").source = why
    get_cell(notebook, "written-3").source = how
    return notebook


def apply_overrides(*lines):
    Path("out/marks.csv").write_text("\n".join(["student,question,points,comment", *lines]))
    assert run_grade_command({}) == 0


def write_below_placeholder(notebook):
    get_cell(notebook, "written-2").source = f"{WRITTEN_PLACEHOLDER}\n\nA.\n\nB."


def write_in_new_cells(notebook):
    insert_cells(notebook, "written-2", new_markdown_cell("A."), "B.")
    notebook.cells.remove(get_cell(notebook, "written-2"))


def write_in_heading(notebook):
    get_cell(notebook, "heading-2").source += "\nA."
    get_cell(notebook, "written-2").source = "B."


def move_answer_and_delete_heading(notebook):
    notebook.cells.remove(get_cell(notebook, "heading-2"))
    answer = get_cell(notebook, "written-2")
    notebook.cells.remove(answer)
    notebook.cells.append(answer)
    answer.source = "A.\n\nB."


def delete_cell_ids(notebook):
    get_cell(notebook, "written-2").source = "A.\n\nB."
    for cell in notebook.cells:
        del cell["id"]


@pytest.mark.parametrize(
    "edit_notebook",
    [
        write_below_placeholder,
        write_in_new_cells,
        write_in_heading,
        move_answer_and_delete_heading,
        delete_cell_ids,
    ],
)
def test_written_answer_is_found_in_any_position(quiz, edit_notebook):
    notebook = build_answered_notebook(quiz, "s1", how="## 1. First\n\nSo.")
    edit_notebook(notebook)
    assert grade_notebook(notebook, quiz).written_answers == {
        "why": "A.\n\nB.",
        "how": "## 1. First\n\nSo.",
    }


def test_misplaced_text_is_shown_for_blank_answer(quiz):
    notebook = build_answered_notebook(quiz, "s1", why=WRITTEN_PLACEHOLDER)
    assert grade_notebook(notebook, quiz).written_answers["why"] == ""
    insert_cells(notebook, "answer-1", new_markdown_cell("A."), "x = 1")
    notebook.cells.append(new_markdown_cell("B."))
    written = grade_notebook(notebook, quiz).written_answers
    assert written["why"].endswith("the notebook has:]\n\nA.\n\nB.")
    assert written["how"] == "So."


def test_override_by_file_applies_to_unchanged_answer_in_resubmission(quiz):
    assert run_grade_command({"a.ipynb": build_answered_notebook(quiz, "s1")}) == 0
    apply_overrides("a.ipynb,why,2,Good.", "a.ipynb,how,1,")
    assert (
        run_grade_command({"b.ipynb": build_answered_notebook(quiz, "s1", how="Otherwise.")}) == 0
    )
    [row] = read_gradebook_rows(Path("out"))
    assert (row["file"], row["status"], row["why"], row["how"]) == ("b.ipynb", "pending", "2", "")


@pytest.fixture
def pending_run(quiz):
    """Grade one notebook with written answers and one without."""
    notebooks = {
        "a.ipynb": build_answered_notebook(quiz, "s1", "<script>x</script>"),
        "b.ipynb": build_recorded_notebook(quiz, "s2"),
    }
    assert run_grade_command(notebooks) == 0


def test_written_answers_page_shows_escaped_answers_and_rubric(pending_run):
    page = read_utf8("out/written/why.html")
    assert "&lt;script&gt;" in page
    assert "Look for &lt;costs&gt;." in page
    assert "No answer" in page


def test_each_ungraded_answer_gets_one_placeholder_row(pending_run):
    placeholders = read_utf8("out/marks.csv")
    assert placeholders.split()[1:] == ["s1,why,,", "s2,why,,", "s1,how,,", "s2,how,,"]
    assert run_grade_command({}) == 0
    assert read_utf8("out/marks.csv") == placeholders


def test_student_is_pending_until_every_written_answer_has_points(pending_run):
    assert read_scores() == [("s1", "pending", ""), ("s2", "pending", "")]
    apply_overrides("s1,why,2,Good.", "s1,3,0,", "s2,why,0,", "s2,how,,Not yet.")
    assert read_scores() == [("s1", "graded", "9"), ("s2", "pending", "")]
    assert read_csv_rows("out/upload.csv") == [{"student": "s1", "Quiz": "9"}]


def test_feedback_shows_written_points_and_comment_but_no_rubric(pending_run):
    apply_overrides("s1,why,2,Good.", "s1,3,0,")
    feedback = read_utf8("out/feedback/s1.html")
    assert "Good." in feedback
    assert "2 of 3" in feedback
    assert "Look for" not in feedback


def test_total_override_clears_pending(pending_run):
    apply_overrides("s1,why,2,Good.", "s1,3,0,", "s2,total,5,")
    assert read_scores()[1] == ("s2", "graded", "5")


def test_owner_overrides_and_written_points_are_independent(quiz):
    Path("class.csv").write_text("id\ns1\n")
    assert (
        run_grade_command(
            {"a.ipynb": build_answered_notebook(quiz, "s11")}, "--roster", "class.csv"
        )
        == 0
    )
    assert read_utf8("out/marks.csv").split()[1] == "a.ipynb,why,,"
    apply_overrides("a.ipynb,why,1,", "a.ipynb,how,1,")
    assert read_scores()[1] == ("s11", "unknown", "9")
    apply_overrides("a.ipynb,why,1,", "s1,a.ipynb,,")
    assert read_scores() == [("s1", "pending", "")]


@pytest.mark.parametrize(
    ("line", "expected"), [("s1,why,3,", "11"), ("s1,why,1,\nb.ipynb,why,1,", "9")]
)
def test_points_do_not_apply_to_changed_answer(quiz, line, expected):
    assert run_grade_command({"a.ipynb": build_answered_notebook(quiz, "s1")}) == 0
    Path("out/marks.csv").write_text("student,question,points\ns1,why,1\ns1,how,1")
    assert (
        run_grade_command({"b.ipynb": build_answered_notebook(quiz, "s1", why="A better reason.")})
        == 0
    )
    for _ in range(2):
        assert read_gradebook_rows(Path("out"))[0]["note"].count("To mark: why.") == 1
        assert run_grade_command({}) == 0
    assert "changed since you gave it 1" in read_utf8("out/written/why.html")
    apply_overrides(line, "s1,how,1,")
    assert read_scores() == [("s1", "graded", expected)]


def test_written_points_and_comments_reach_moodle_worksheet(quiz):
    header = "Identifier,Full name,ID number,Status,Grade,Maximum grade,Feedback comments"
    Path("class.csv").write_text(f"{header}\nParticipant 7,A Student,s1,Submitted,,11,")
    assert (
        run_grade_command({"a.ipynb": build_answered_notebook(quiz, "s1")}, "--roster", "class.csv")
        == 0
    )
    apply_overrides("s1,why,2,Why <not>?", "s1,how,1,")
    [row] = read_csv_rows("out/upload.csv")
    assert (row["Grade"], row["Feedback comments"]) == ("10", "Question 2: Why &lt;not&gt;?")


def test_assignment_can_have_only_written_questions(course_directory):
    Path("quiz.toml").write_text('title = "Quiz"\n[written.why]\npoints = 3\nprompt = "Why?"')
    notebook = build_recorded_notebook(read_assignment(Path("quiz.toml")), "s1")
    assert run_grade_command({"a.ipynb": notebook}) == 0
    assert read_scores() == [("s1", "pending", "")]
    apply_overrides("s1,why,2,")
    assert read_scores() == [("s1", "graded", "2")]


def test_handout_shows_part_points(quiz):
    assert "2 for `total_weight`" in get_cell(build_notebook(quiz), "heading-1").source


def test_part_points_can_change_without_regrading(quiz):
    assert run_grade_command({"a.ipynb": build_answered_notebook(quiz, "s1", imbalance=-1.0)}) == 0
    assert read_gradebook_rows(Path("out"))[0]["ifw-by-hand"] == "3"
    Path("quiz.toml").write_text(TOML.replace("weight = 1", "weight = 1.5"))
    assert run_grade_command({}) == 0
    assert read_gradebook_rows(Path("out"))[0]["ifw-by-hand"] == "3.5"


@pytest.mark.parametrize(("format", "second_status"), [(1, "wrong"), (2, "carried")])
def test_follow_through_is_credited_from_format_2(quiz, runner, format, second_status):
    values = get_unsealed_variant("Quiz", "s1", quiz.exercises[0]).values
    notebook = build_notebook(quiz, "s1", format)
    answer = get_cell(notebook, "answer-1")
    answer.source = answer.source.replace(f"weight = {values.others} /", f"weight = {values.n} /")
    graded = grade_notebook(notebook, quiz, runner).graded
    assert [status for status, _ in graded.part_results[0]] == ["mistake", second_status, "correct"]
    assert quiz.compute_scores(graded.score_fractions, graded.part_results) == {
        "ifw-by-hand": 4 + 2 * (format == 2)
    }


def test_page_lists_the_rows_that_marks_file_lacks(quiz, pending_run):
    marks = read_utf8("out/marks.csv")
    run_grade_command({"c.ipynb": build_answered_notebook(quiz, "s3")})
    assert read_utf8("out/marks.csv") == marks
    assert "<pre>s3,why,,</pre>" in read_utf8("out/written/why.html")


def test_dropped_or_given_written_questions_need_no_marks(pending_run):
    Path("quiz.toml").write_text(TOML.replace("points = 3", "points = 0"))
    apply_overrides("everyone,how,1,")
    assert read_scores() == [("s1", "graded", "8"), ("s2", "graded", "8")]
