"""`rl.progress` and `rl.review`: mastery states, review dates and the progress report."""

import subprocess
import sys
from datetime import timedelta

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

import rarelearn as rl
from rarelearn.course import catalog, workspace
from rarelearn.practice import progress_log
from rarelearn.practice.exercise import get_variant

pytestmark = pytest.mark.usefixtures("course_directory")
EXERCISE_ID = "mean-log-loss"
FORMAT_1_LINE = '\n{"format": 1, "exercise": "mean-log-loss", "solved": true}'


@pytest.fixture
def log_path(course_directory):
    return course_directory / ".rarelearn/progress.jsonl"


@pytest.fixture
def advance_clock(monkeypatch):
    """Return a function that advances the progress log's clock by a number of days."""

    def advance_by_days(days):
        later = progress_log.get_current_time() + timedelta(days)
        monkeypatch.setattr(progress_log, "get_current_time", lambda: later)

    return advance_by_days


def solve_default_variant():
    return rl.exercise(EXERCISE_ID).check(0.1754)


def solve_variant(number, exercise_id=EXERCISE_ID):
    variant = get_variant(catalog.find_exercise(exercise_id), number)
    keys = {part.name: part.get_correct_answer(variant.values) for part in variant.exercise.parts}
    assert rl.exercise(exercise_id).variant(number).check(**keys)


def compute_loss(y, p):
    return -np.log(np.where(y == 1, p, 1 - p)).mean()


def get_state(exercise_id=EXERCISE_ID):
    return rl.progress().table.loc[exercise_id, "state"]


def test_new_learner_is_pointed_to_the_first_exercise():
    assert "`mean-log-loss`" in rl.progress().text


def test_progress_persists_to_a_new_process_in_a_subdirectory(course_directory):
    solve_default_variant()
    rl.exercise(EXERCISE_ID).check(9)  # a later incorrect answer does not undo it
    rl.exercise("events-share").check(share=9)
    rl.exercise("accuracy-for-free").check()  # a blank check is not an attempt
    (course_directory / "lessons").mkdir()
    command = [sys.executable, "-X", "utf8", "-c", "import rarelearn as rl; print(rl.progress())"]
    output = subprocess.check_output(command, cwd="lessons", encoding="utf-8")
    assert output.startswith("1 of")
    assert "★ ◐ ○" in output
    assert "`events-share`" in output


def test_format_1_log_is_read(log_path):
    log_path.write_text(FORMAT_1_LINE)
    assert rl.progress().title.startswith("1 of")
    assert get_state() == "solved"
    assert rl.review().id == EXERCISE_ID


def test_format_1_log_is_appended_to(log_path):
    log_path.write_text(FORMAT_1_LINE)
    solve_default_variant()
    assert get_state() == "mastered"
    assert log_path.read_text().startswith(FORMAT_1_LINE)


@pytest.mark.parametrize("corrupt_line", [b"\xff\xfe\x00", b"[1]", b'{"exercise": []}', b'{"form'])
def test_corrupt_line_affects_no_other_line(log_path, corrupt_line):
    log_path.write_bytes(b'{"exercise": "events-share", "solved": true}\n' + corrupt_line)
    assert solve_default_variant().status == "correct"
    assert rl.progress().title.startswith("2 of")


def test_unwritable_log_keeps_progress_in_memory_and_is_reported(log_path):
    log_path.mkdir()  # unlike a permission, this also blocks root
    assert solve_default_variant().status == "correct"
    assert rl.progress().title.startswith("1 of")
    assert "cannot be written" in rl.progress().text


def test_after_viewing_the_solution_only_another_variant_counts(advance_clock):
    question = rl.exercise(EXERCISE_ID)
    assert get_state() == "new"
    question.check(9)
    question.solution()
    solve_default_variant()
    assert get_state() == "tried"
    advance_clock(30)
    solve_default_variant()
    assert get_state() == "tried"
    solve_variant(1)
    assert get_state() == "mastered"


def test_solving_after_a_hint_is_not_mastery():
    rl.exercise(EXERCISE_ID).hint()
    solve_default_variant()
    assert get_state() == "solved"


def test_help_after_solving_keeps_mastery():
    solve_default_variant()
    rl.exercise(EXERCISE_ID).hint()
    rl.exercise(EXERCISE_ID).solution()
    assert get_state() == "mastered"


def test_latest_variant_determines_the_state_even_if_older_cells_are_rerun():
    solve_default_variant()
    rl.exercise(EXERCISE_ID).variant(1).check(9)
    solve_default_variant()
    assert get_state() == "tried"
    solve_variant(2)
    rl.exercise(EXERCISE_ID).variant(1).check(9)
    assert get_state() == "mastered"


def test_choice_found_by_elimination_is_not_mastered():
    exercise_id = "accuracy-for-free"
    for letter in "abcd":
        rl.exercise(exercise_id).check(verdict=letter)
    solve_variant(0, exercise_id)
    assert get_state(exercise_id) == "solved"


def test_viewing_a_function_solution_delays_mastery_of_every_variant_by_a_day(advance_clock):
    exercise_id = "write-log-loss"
    rl.exercise(exercise_id).solution()
    assert rl.exercise(exercise_id).variant(1).check(compute_loss)
    assert get_state(exercise_id) == "solved"
    assert rl.review().title == "Nothing is due"
    advance_clock(1)
    assert rl.exercise(exercise_id).variant(rl.review().number).check(compute_loss)
    assert get_state(exercise_id) == "mastered"


def test_parts_checked_separately_count_as_solved():
    question = rl.exercise("empty-fold-chance")
    question.check(expected=1.2)
    question.check(probability=0.2939)
    assert get_state(question.id) == "mastered"


def test_nothing_is_due_for_a_new_learner():
    assert rl.review().title == "Nothing is due"


def test_review_returns_unsolved_exercises_first_with_new_numbers(advance_clock):
    solve_default_variant()
    advance_clock(3)
    rl.exercise("events-share").check(share=9)
    question = rl.review()
    assert (question.id, question.number) == ("events-share", 1)
    assert question.given != rl.exercise(question.id).given
    solve_variant(question.number, question.id)
    assert rl.review().id == EXERCISE_ID


def test_review_shows_a_blank_answer_cell_that_runs():
    rl.exercise("events-share").check(share=9)
    question = rl.review()
    code = repr(question).split("```")[1].removeprefix("python").replace("rl.setup()", "")
    *body, check_call = code.split("\n\n")
    namespace = {}
    exec("\n".join(body), namespace)
    assert eval(check_call, namespace).status == "blank"
    assert namespace["q"].given == question.given


def test_review_intervals_grow_and_reset_after_an_incorrect_answer(advance_clock):
    intervals = []
    for number in range(7):
        if number == 5:
            rl.exercise(EXERCISE_ID).variant(number).check(9)
            continue
        advance_clock(0.001)
        solve_variant(number)
        due = rl.progress().table.loc[EXERCISE_ID, "due"]
        intervals.append((due - progress_log.get_current_time()).days)
        advance_clock(intervals[-1] - 0.1)
        assert rl.review().title == "Nothing is due"
        advance_clock(0.2)
        assert rl.review().id == EXERCISE_ID
    assert intervals == [2, 7, 21, 60, 60, 2]


def test_variant_solved_last_determines_the_state():
    rl.exercise(EXERCISE_ID).check(9)
    rl.exercise(EXERCISE_ID).variant(1).check(9)
    solve_default_variant()
    assert get_state() == "mastered"


@pytest.mark.parametrize("elapsed_days", [0, 400])
@pytest.mark.parametrize("skew_days", [0.125, 365])
def test_try_dated_ahead_does_not_outrank_a_later_solution(advance_clock, skew_days, elapsed_days):
    advance_clock(skew_days)
    rl.exercise(EXERCISE_ID).check(9)
    advance_clock(-skew_days)
    solve_variant(1)
    advance_clock(elapsed_days + 0.001)
    assert get_state() == "mastered"


def test_solution_dated_behind_outranks_an_earlier_try(advance_clock):
    rl.exercise(EXERCISE_ID).check(9)
    advance_clock(-365)
    solve_variant(1)
    advance_clock(365)
    assert get_state() == "mastered"


def test_mastery_dated_a_year_ahead_is_due_after_the_usual_interval(advance_clock):
    solve_variant(1, "events-share")
    advance_clock(365)
    solve_default_variant()
    advance_clock(-365)
    due_dates = rl.progress().table["due"]
    assert due_dates[EXERCISE_ID] == due_dates["events-share"]


def test_entry_dated_behind_does_not_change_other_review_dates(advance_clock):
    solve_default_variant()
    expected = rl.progress().table.loc[EXERCISE_ID, "due"]
    advance_clock(-365)
    solve_variant(1, "events-share")
    advance_clock(366)
    assert rl.progress().table.loc[EXERCISE_ID, "due"] == expected


@pytest.mark.parametrize("elapsed_days", [0, 400])
def test_hint_dated_a_year_ahead_does_not_prevent_mastery(advance_clock, elapsed_days):
    advance_clock(365)
    rl.exercise("write-log-loss").hint()
    advance_clock(-363)
    rl.exercise("write-log-loss").variant(1).check(compute_loss)
    advance_clock(elapsed_days)
    assert get_state("write-log-loss") == "mastered"


@pytest.fixture
def lessons_directory(course_directory, monkeypatch):
    """Run in the lessons directory of a full copy of the course."""
    workspace.init_course_directory(course_directory)
    monkeypatch.chdir("lessons")


def submit_first_mistake(number):
    """Answer a variant of "correct-one-risk" with its first mistake, and return that mistake."""
    variant = get_variant(catalog.find_exercise("correct-one-risk"), number)
    mistake, value = variant.exercise.parts[0].compute_mistake_values(variant.values)[0]
    rl.exercise("correct-one-risk").variant(number).check(value)
    return mistake


def test_progress_links_to_an_unfinished_exercise(lessons_directory):
    submit_first_mistake(0)
    text = rl.progress().text
    link = "[There and back](../exercises/09_prior_correction.ipynb#Exercise-1)"
    assert f"Try next: {link}" in text
    assert f"**Unfinished:** {link}" in text


def test_mistake_on_two_variants_is_reported_with_a_link_to_its_section(lessons_directory):
    for number in (0, 0, 3):
        assert "recur" not in rl.progress().text
        mistake = submit_first_mistake(number)
    text = rl.progress().text
    assert f"{mistake.name} (2 times)" in text
    assert "(09_prior_correction.ipynb#The-same-thing" in text


def test_next_exercise_is_taken_from_the_open_notebook(lessons_directory, monkeypatch):
    submit_first_mistake(0)
    monkeypatch.setenv("JPY_SESSION_NAME", "/any/11_recalibration.ipynb")
    assert "11_recalibration.ipynb#Exercise-1" in rl.progress().text.splitlines()[0]


def test_exercise_inherits_the_state_of_the_one_that_it_replaces(log_path):
    successor = next(exercise for exercise in catalog.iter_all_exercises() if exercise.replaces)
    log_path.write_text(FORMAT_1_LINE.replace(EXERCISE_ID, successor.replaces))
    assert get_state(successor.id) == get_state(successor.replaces) == "solved"


def test_incorrect_opening_guess_is_not_due_or_unfinished():
    assert rl.exercise("guess-weighted-half").check("a").status == "mistake"
    assert rl.review().title == "Nothing is due"
    assert "Unfinished" not in rl.progress().text


def test_notebook_displays_a_new_variant_exactly_once(capsys):
    shell = InteractiveShell.instance(user_ns={"rl": rl})
    shell.display_formatter.active_types = ["text/plain", "text/html"]
    try:
        shell.run_cell(f"q = rl.exercise({EXERCISE_ID!r}); q.check(9); q")
        for code, title in [
            ("q = q.variant(7)", "(variant 7)"),
            ("q = q.variant(8); q", "(variant 8)"),
            ("q = rl.review()", "Review: "),
            ("rl.review()", "Review: "),
        ]:
            capsys.readouterr()
            shell.run_cell(code)
            assert capsys.readouterr().out.count(title) == 1
    finally:
        InteractiveShell.clear_instance()
