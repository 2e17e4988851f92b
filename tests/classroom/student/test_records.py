"""The grade equals what the student saw: notebooks are run in a real kernel, and then graded."""

import contextlib
import json
import re
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell

from rarelearn.classroom import commands
from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.assignment.model import WrittenQuestion
from rarelearn.classroom.grading.feedback import render_feedback_fragments
from rarelearn.classroom.grading.graded_submission import get_part_score
from rarelearn.classroom.notebook.identity import normalize_id
from rarelearn.classroom.notebook.parser import parse_submission
from tests.classroom.editor import Editor, Kernel
from tests.classroom.helpers import (
    QUIZ,
    build_recorded_notebook,
    compute_score,
    get_cell,
    grade_notebook,
    insert_cells,
    list_statuses,
)

pytestmark = pytest.mark.slow

PARTS = [
    (number, part.name)
    for number, exercise in enumerate(QUIZ.exercises, start=1)
    for part in exercise.parts
]
PART_KEYS = [f"{number}.{name}" for number, name in PARTS]
INDEX = st.integers(0, 40)  # taken modulo the number of cells or lines
KERNEL = st.tuples(st.booleans(), st.sampled_from([-3, 0, 3]))  # arguments of `Editor.restart`
STEP = st.one_of(
    st.tuples(st.sampled_from(["run", "run from", "remove check"]), INDEX),
    st.tuples(st.sampled_from(["split", "copy", "move"]), INDEX, INDEX),
    st.tuples(st.sampled_from(["reuse", "edit"]), INDEX, st.sampled_from(PARTS)),
    st.tuples(st.just("try"), INDEX, st.sampled_from(PARTS)),
    st.tuples(st.just("id"), st.sampled_from(["s1", "S 1", "s2"])),
    st.tuples(st.sampled_from(["save", "rename_file", "summary"])),
)
SESSION = st.tuples(KERNEL, st.lists(STEP, min_size=1, max_size=5))


def apply_step(editor, action, *arguments):
    """Apply a `STEP`. "reuse" reassigns a part's variable, and "try" checks a wrong answer."""
    if action == "id":
        editor.type_student_id(*arguments)
        editor.run("student")
    elif action == "summary":
        editor.run("summary")
    elif action in ("save", "rename_file"):
        getattr(editor, action)()
    else:
        apply_cell_step(editor, action, *arguments)


def apply_cell_step(editor, action, index, argument=None):
    movable_cells = [cell for cell in editor.code_cells if cell.id not in ("student", "summary")]
    index %= len(movable_cells)
    cell = movable_cells[index]
    destination_count = len(editor.notebook.cells) - 2  # between the first cell and the summary
    if action == "run":
        editor.run(cell)
    elif action == "run from":
        editor.run(*movable_cells[index:])
    elif action == "remove check":
        cell = editor[f"answer-{1 + index % len(QUIZ.exercises)}"]
        cell.source = re.sub(r"q\d\.check\(", "dict(", cell.source)
        editor.run(cell)
    elif action == "split":
        editor.split(cell, argument % (cell.source.count("\n") + 1))
    elif action == "copy":
        editor.copy_cell(cell, 1 + argument % destination_count)
    elif action == "move":
        editor.move_cell(cell, 1 + argument % destination_count)
    elif action == "edit":  # which is not run
        number, name = argument
        cell = editor[f"answer-{number}"]
        cell.source = cell.source.replace(f"={name}", "=8")
    else:
        number, name = argument
        source = f"{name} = p = 9" if action == "reuse" else f"q{number}.check({name}=9)"
        editor.run(editor.insert_cell(cell.id, source))


def follow_closing_instructions(editor):
    """Do what the handout's closing section says, and then what its last cell says."""
    editor.save().run("summary")
    if "run all cells" in editor.get_output_text("summary"):
        editor.run_all()
    for key, (_, state) in editor.read_summary_rows().items():
        if "Two answers" in state:
            number, name = key.split(".")
            editor.run_setup().run(editor.insert_cell("closing", f"q{number}.check({name}=9)"))


def get_summary_html(editor):
    return editor["summary"].outputs[0].data["text/html"]


def grade_editor_notebook(editor, runner=None):
    return grade_notebook(editor.notebook, editor.assignment, runner)


def read_shown_scores(editor):
    """Return the score of each part for which the last cell shows a verdict, by part key."""
    rows = editor.read_summary_rows()
    assert list(rows) == PART_KEYS
    return {key: int(state[0] in "✓→") for key, (_, state) in rows.items() if state[0] in "✓→✗?"}


def assert_scores_match_summary(editor, runner):
    """No score is negative, so this also asserts that the total is at least what is shown."""
    results = grade_editor_notebook(editor, runner).graded.part_results
    part_scores = [get_part_score(part) for question in results for part in question]
    scores = dict(zip(PART_KEYS, part_scores, strict=True))
    shown_scores = read_shown_scores(editor)
    assert {key: scores[key] for key in shown_scores} == shown_scores


@settings(max_examples=25, suppress_health_check=[HealthCheck.too_slow])
@given(sessions=st.lists(SESSION, min_size=1, max_size=3), first_kernel=KERNEL)
def test_grade_matches_summary_cell(kernel, runner, sessions, first_kernel):
    editor = Editor(kernel).save().restart_kernel(*first_kernel).run_all()
    for index, (restart_arguments, steps) in enumerate(sessions):
        if index:
            editor.restart_kernel(*restart_arguments).run_setup()
        for step in steps:
            apply_step(editor, *step)
    if len(sessions) > 1:  # otherwise the last cell has updated itself
        editor.run("summary")
    assert_scores_match_summary(editor, runner)

    follow_closing_instructions(editor)
    assert_scores_match_summary(editor, runner)
    submission = parse_submission(json.dumps(editor.notebook).encode())
    assert {key for key, (answer, _) in editor.read_summary_rows().items() if answer} == {
        answer.part_key
        for answer in submission.answers
        if normalize_id(answer.student) == normalize_id(submission.student)
    }


def test_reusing_variable_of_unanswered_question_needs_no_rerun(kernel):
    editor = Editor(kernel).run_all()
    for step in [("run", 0), ("id", "s2"), ("reuse", 0, (1, "mean_loss"))]:
        apply_step(editor, *step)
    assert list_statuses(grade_editor_notebook(editor)) == ["changed id"]


def test_latest_check_counts_at_any_position_without_summary(kernel):
    editor = Editor(kernel)
    editor.run(*editor.code_cells[:-1], editor.insert_cell("answer-4", "q1.check(9)"))
    assert compute_score(grade_editor_notebook(editor)) == 13
    editor.run("answer-1", editor.insert_cell("answer-4", "q1.check(...)"))
    assert compute_score(grade_editor_notebook(editor)) == 15


@pytest.mark.parametrize(
    "template", ["{};", "assert {}", "result = {}", "%%capture\n{}", "for _ in range(50): {}"]
)
def test_check_writes_one_record_however_it_is_called(kernel, template):
    editor = Editor(kernel)
    editor.run(*editor.code_cells[:-1])
    editor["answer-1"].source = template.format("q1.check(mean_loss=mean_loss)")
    editor.run("answer-1")
    assert json.dumps(editor["answer-1"]).count("data-rarelearn") == 1
    assert compute_score(grade_editor_notebook(editor)) == 15


@pytest.fixture(scope="module")
def incomplete_editor(kernel):
    """A notebook with form feedback, a failed answer cell, an invalid answer and a blank."""
    editor = Editor(kernel, feedback="form")
    editor["answer-1"].source = "q1.check(mean_loss=nameless)"
    editor["answer-2"].source = "q2.check(0.25, 'a | <b>', ...)"
    return editor.run_all()


def test_summary_counts_answered_parts(incomplete_editor):
    assert incomplete_editor.get_output_text("summary").startswith(
        "Since the kernel started: 4 of 7 parts"
    )


def test_summary_shows_no_verdict_with_form_feedback(incomplete_editor):
    assert "✓" not in incomplete_editor.get_output_text("summary")
    assert "✗" not in incomplete_editor.get_output_text("summary")


def test_summary_shows_state_of_each_part(incomplete_editor):
    summary = incomplete_editor.get_output_text("summary")
    assert (
        "**Not checked** since the kernel started. Its cell last failed with `NameError" in summary
    )
    assert "| `0.25` | Has the right form." in summary
    assert r"`'a \| <b>'` | ? Cannot be" in summary


def test_summary_escapes_html_in_answers(incomplete_editor):
    assert "<b>" not in get_summary_html(incomplete_editor)


def test_failed_cell_is_graded_as_blank_and_reported_in_feedback(incomplete_editor, runner):
    result = grade_editor_notebook(incomplete_editor, runner)
    assert compute_score(result) == 10
    assert list_statuses(result) == []
    feedback = render_feedback_fragments(QUIZ, result).questions[0]
    assert "raised NameError: name &#39;nameless&#39;" in feedback


def test_function_is_recorded_with_its_source(kernel):
    editor = Editor(kernel)
    editor["answer-3"].source = "def f(y, p):\n    return y.mean() < 2\n\nq3.check(f)"
    result = grade_editor_notebook(editor.run_all())
    feedback = render_feedback_fragments(QUIZ, result).questions[2]
    assert "<pre>def f(y, p):\n    return y.mean() &lt; 2" in feedback


def test_answers_under_earlier_id_are_out_of_date_and_flagged(kernel):
    editor = Editor(kernel).run_all()
    editor.type_student_id("s2")
    editor.run("student", "answer-1")
    assert "Not checked: your id has changed" in editor.get_output_text("answer-1")
    assert editor.get_output_text("summary").count("**Out of date**, and not handed in") == 7
    result = grade_editor_notebook(editor)
    assert result.graded.student == "s2"
    assert compute_score(result) == 0
    assert list_statuses(result) == ["changed id"]


def test_id_typed_but_not_run_does_not_change_variants(kernel):
    editor = Editor(kernel).run_all()
    editor.type_student_id("s2")
    result = grade_editor_notebook(editor)
    assert result.graded.student == "s1"
    assert compute_score(result) == 15
    assert list_statuses(result) == ["changed id"]


def test_id_corrected_before_answering_is_not_flagged(kernel):
    editor = Editor(kernel)
    editor.type_student_id("typo")
    editor.run("student", "question-1", editor.insert_cell("question-1", "q1.check(9)"))
    editor.type_student_id("s1")
    result = grade_editor_notebook(editor.run_all())
    assert compute_score(result) == 15
    assert list_statuses(result) == []


@pytest.mark.parametrize("format_version", [1, 2])
def test_id_change_is_detected_after_kernel_restart(kernel, runner, format_version):
    editor = Editor(kernel, format=format_version, feedback="form").run_all()
    editor.type_student_id("s2")
    with contextlib.closing(Kernel(kernel.directory)) as editor.kernel:
        editor.run_all()
    assert "You answered before as `s1`. Your numbers changed" in editor.get_output_text("student")
    result = grade_editor_notebook(editor, runner)
    assert list_statuses(result) == ["changed id"]
    assert "right for 's1': 1.mean_loss" in str(result.graded)


def test_summary_lists_earlier_answers_after_a_true_restart_and_a_save(kernel):
    editor = Editor(kernel)
    editor.run(*editor.code_cells[:5]).save()
    new_kernel = Kernel(kernel.directory, JPY_SESSION_NAME=str(editor.path))
    with contextlib.closing(new_kernel) as editor.kernel:
        editor.run_setup().run(editor.insert_cell("answer-1", "q1.check(9)"), "answer-3")
        editor.run("answer-4").save().run("summary")
    assert list(read_shown_scores(editor).values()) == [0, 1, 1, 1, 1, 1, 1]
    assert compute_score(grade_editor_notebook(editor)) == 13


@pytest.fixture
def unsaved_editor(kernel):
    """A notebook whose answer 1 was saved, made wrong, and not saved before a restart."""
    editor = Editor(kernel).restart_kernel().run_all().save()
    editor["answer-1"].source = "q1.check(9)"
    return editor.run("answer-1").restart_kernel().run("student", "summary")


def test_summary_shows_no_answer_from_a_stale_file(unsaved_editor):
    assert {answer for answer, _ in unsaved_editor.read_summary_rows().values()} == {""}
    assert "Save, and run this cell again" in unsaved_editor.get_output_text("summary")


def test_summary_shows_the_unsaved_answer_once_it_is_saved(unsaved_editor):
    unsaved_editor.save().run("summary")
    assert list(read_shown_scores(unsaved_editor).values()) == [0, 1, 1, 1, 1, 1, 1]
    assert compute_score(grade_editor_notebook(unsaved_editor)) == 13


def test_answer_of_a_deleted_cell_survives_a_restart(kernel):
    editor = Editor(kernel).run_all()
    editor.notebook.cells.remove(editor["answer-1"])
    editor.save().restart_kernel().run("student", "summary").save().run("summary")
    assert compute_score(grade_editor_notebook(editor)) == 15


def test_copy_at_the_kernels_path_adds_no_answer(kernel):
    editor = Editor(kernel)
    editor["answer-1"].source = "q1.check(...)"
    editor.run_all().run(attempt := editor.insert_cell("answer-1", "q1.check(9)")).save()
    editor.notebook.cells.remove(attempt)
    editor.restart_kernel().run_all()
    assert grade_editor_notebook(editor).graded.part_results[0] == [["blank", None]]


def test_summary_without_the_saved_file_calls_no_earlier_answer_blank(kernel):
    editor = Editor(kernel).run_all().restart_kernel(has_path=False).run("student", "summary")
    states = {state for _, state in editor.read_summary_rows().values()}
    assert states == {"**Not checked** since the kernel started."}
    assert "To list every answer, run all cells." in editor.get_output_text("summary")


def test_summary_gives_no_verdict_that_an_unlisted_answer_could_change(kernel):
    editor = Editor(kernel, assignment=replace(QUIZ, points={"ifw-by-hand": 3})).run_setup()
    name = next(part.name for part in editor.assignment.exercises[0].parts if part.follows)
    editor.run(editor.insert_cell("answer-1", f"q1.check({name}=9)"), "summary")
    assert "unless it follows" in editor.read_summary_rows()[f"1.{name}"][1]


@pytest.mark.parametrize("is_renamed", [False, True])
def test_half_renamed_variable_that_is_not_run_changes_nothing(kernel, is_renamed):
    editor = Editor(kernel).restart_kernel().run_all().save()
    editor["answer-1"].source = editor["answer-1"].source.replace("mean_loss =", "loss =")
    if is_renamed:
        editor.rename_file()
    result = grade_editor_notebook(editor.run("summary"))
    assert editor.get_output_text("summary").startswith("To hand in: 7 of 7 parts")
    assert (compute_score(result), list_statuses(result), result.graded.note) == (15, [], "")


def test_check_replaced_by_print_is_filled_in_by_a_run(kernel, runner):
    editor = Editor(kernel)
    editor["answer-1"].source = re.sub(
        r"q1\.check.*", "print(mean_loss)", editor["answer-1"].source
    )
    result = grade_editor_notebook(editor.run_all(), runner)
    assert (compute_score(result), list_statuses(result)) == (15, [])
    assert result.graded.note.startswith("No answer was recorded for 1.mean_loss, so a run")


def answer_wrongly_with_fast_clock(kernel):
    """Return an editor whose last cell has a wrong answer 1, dated three hours ahead."""
    editor = Editor(kernel).restart_kernel(has_path=False, clock_offset_hours=3).run_all()
    return editor.run(editor.insert_cell("answer-1", "q1.check(9)"))


def test_correction_counts_although_the_earlier_clock_was_fast(kernel):
    editor = answer_wrongly_with_fast_clock(kernel)
    result = grade_editor_notebook(
        editor.restart_kernel(has_path=False).run_setup().run("answer-1")
    )
    assert (compute_score(result), list_statuses(result)) == (15, [])


def test_later_id_counts_although_the_earlier_clock_was_fast(kernel):
    editor = answer_wrongly_with_fast_clock(kernel).restart_kernel(has_path=False)
    editor.type_student_id("s2")
    editor.run_setup().type_student_id("s1")
    assert grade_editor_notebook(editor).graded.student == "s2"


def test_order_of_two_kernels_is_kept_by_a_third_that_reads_the_saved_file(kernel):
    editor = answer_wrongly_with_fast_clock(kernel)
    editor.restart_kernel(has_path=False).run_setup().run("answer-1").save().restart_kernel().run(
        "student"
    )
    result = grade_editor_notebook(editor)
    assert (compute_score(result), list_statuses(result)) == (15, [])


@pytest.fixture
def unordered_editor(kernel):
    """A notebook in which two kernels answered 1 differently, and a third ran the first cell."""
    editor = answer_wrongly_with_fast_clock(kernel)
    editor.restart_kernel(has_path=False).run_setup().run("answer-1")
    return editor.restart_kernel().run("student").save().run("summary")


def test_unordered_answers_with_different_scores_are_held(unordered_editor):
    [flag] = grade_editor_notebook(unordered_editor).graded.flags
    assert flag.status == "differs"
    assert "more than one answer to 1.mean_loss," in flag.note


def test_summary_shows_neither_of_two_unordered_answers(unordered_editor):
    answer, state = unordered_editor.read_summary_rows()["1.mean_loss"]
    assert not answer
    assert state.startswith("**Two answers**")


def test_checking_again_settles_unordered_answers(unordered_editor):
    result = grade_editor_notebook(unordered_editor.run("question-1", "answer-1"))
    assert (compute_score(result), list_statuses(result)) == (15, [])


@pytest.mark.parametrize("is_answered", [False, True], ids=["placeholder deleted", "new cell"])
def test_summary_claims_nothing_about_written_answers(kernel, is_answered):
    written = {"why": WrittenQuestion("Why?", "")}
    quiz = replace(QUIZ, points={"mean-log-loss": 2, "why": 1}, written=written)
    editor = Editor(kernel, assignment=quiz).restart_kernel()
    if is_answered:
        insert_cells(editor.notebook, "written-2", new_markdown_cell("Because."))
    else:
        editor["written-2"].source = ""
    lines = editor.run_all().save().run("summary").get_output_text("summary").splitlines()
    assert lines[0] == "To hand in: 1 of 1 part answered"
    assert [line for line in lines if "written" in line.lower()] == [
        "Written answers, if the assignment has any, are not listed or counted here."
    ]


def test_summary_of_a_fresh_template_handout_reports_only_missing_answers(kernel, tmp_path):
    commands.new(tmp_path / "week")
    editor = Editor(kernel, student=None, assignment=read_assignment(tmp_path / "week/hw.toml"))
    editor.type_student_id("s1")
    editor.restart_kernel().run("student").save().run("summary")
    assert set(editor.read_summary_rows().values()) == {("", "**No answer recorded.**")}


def test_record_needs_only_its_html_output():
    # Other editors save text as CRLF lines, and drop metadata, cell ids and execution counts.
    notebook = build_recorded_notebook(QUIZ, "s1", mean_loss=9)
    notebook.metadata = {}
    for cell in notebook.cells:
        cell.pop("id")
        cell.source = cell.source.replace("\n", "\r\n").splitlines(keepends=True)
        cell.metadata = {}
        cell.execution_count = None
        for output in cell.get("outputs", []):
            output.data = {"text/html": output.data.get("text/html", "").splitlines(keepends=True)}
            output.metadata = {}
    result = grade_notebook(notebook)
    assert compute_score(result) == 13
    assert list_statuses(result) == []


def test_displayed_verdict_earns_no_points():
    # The outputs of both parts still show "right form".
    notebook = build_recorded_notebook(QUIZ, "s1", mean_loss=9, payers=None)
    assert compute_score(grade_notebook(notebook)) == 10


def test_heading_with_other_variant_digest_is_rejected():
    text = json.dumps(build_recorded_notebook(QUIZ, "s1"))
    altered_text = re.sub(r"\(numbers \w+\)", "(numbers 00000000)", text)
    assert list_statuses(grade_notebook(json.loads(altered_text))) == ["changed"]


EDITS = {
    "wrong answer": lambda code: code.replace("=mean_loss", "=9"),
    "deleted line": lambda code: code.partition("\n")[2],
    "stray character": lambda code: f"{code}x",
    "deleted code": lambda code: "",
}


@pytest.mark.parametrize("name", EDITS)
def test_edit_that_was_not_run_changes_nothing(name):
    notebook = build_recorded_notebook(QUIZ, "s1")
    cell = get_cell(notebook, "answer-1")
    cell.source = EDITS[name](cell.source)
    result = grade_notebook(notebook)
    assert (compute_score(result), list_statuses(result)) == (15, [])


def test_only_unrecorded_part_is_taken_from_a_run(kernel, runner):
    editor = Editor(kernel)
    (kernel.directory / "mine.py").write_text("")
    editor["answer-4"].source = "import mine\nassert mine\n" + editor["answer-4"].source
    solved_source = editor["answer-1"].source
    editor["answer-1"].source = "q1.check(...)"
    editor.run_all()
    editor["answer-1"].source = solved_source
    result = grade_editor_notebook(editor, runner)
    assert compute_score(result) == 15
    assert list_statuses(result) == []


def test_rerun_flags_recorded_answers_that_code_does_not_give(runner):
    notebook = build_recorded_notebook(QUIZ, "s1", mean_loss=9)
    result = grade_notebook(notebook, runner=runner, verify=True)
    assert compute_score(result) == 13
    assert result.graded.flags == [("differs", "A rerun gives other answers to 1.mean_loss.")]


def test_unexecuted_draft_does_not_displace_checked_answer(kernel):
    editor = Editor(kernel)
    earlier_attempt = editor.insert_cell("answer-1", "q1.check(8)")
    editor.run("student", "question-1", earlier_attempt)
    editor.run(*(cell for cell in editor.code_cells if cell is not earlier_attempt))
    earlier_attempt.source = "q1.check(7)"
    editor.insert_cell("answer-2", "q2.check(0.5)")
    result = grade_editor_notebook(editor)
    assert compute_score(result) == 15
    assert list_statuses(result) == []
