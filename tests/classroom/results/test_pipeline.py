"""End-to-end runs of ``grade``: its inputs, its process models, and interruptions."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.grading.feedback import render_feedback_fragments
from rarelearn.classroom.handout.solved import build_solved_notebook
from rarelearn.classroom.notebook.records import parse_records
from rarelearn.classroom.results import publish
from rarelearn.classroom.results.pipeline import grade_class
from rarelearn.classroom.results.store import DATABASE_FILE
from rarelearn.cli import main
from rarelearn.course.syllabus import LESSONS
from rarelearn.course.workspace import list_course_files
from tests.classroom.helpers import (
    QUIZ,
    QUIZ_TOML,
    SANDBOX_OPTIONS,
    build_notebook,
    grade_notebook,
    insert_cells,
    read_gradebook_rows,
    save_notebook_json,
    simulate_attempt,
    snapshot_directory,
)

GRADE_ARGUMENTS = ["grade", "quiz.toml", "in", "-o", "out", *SANDBOX_OPTIONS]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    class_directory = tmp_path_factory.mktemp("first")
    (class_directory / "quiz.toml").write_text(QUIZ_TOML)
    for n in range(8):
        save_notebook_json(simulate_attempt(QUIZ, f"s{n}")[0], class_directory / f"in/s{n}.ipynb")
    with contextlib.chdir(class_directory):
        assert main([*GRADE_ARGUMENTS, "--jobs=1"]) == 0
    return class_directory


@pytest.fixture
def class_directory(first_run, course_directory):
    return shutil.copytree(first_run, course_directory, dirs_exist_ok=True)


def test_partial_credit_is_by_part(class_directory):
    expected = [simulate_attempt(QUIZ, f"s{n}")[1] for n in range(8)]
    assert [float(row["score"]) for row in read_gradebook_rows(class_directory / "out")] == expected
    assert len(set(expected)) > 2


@pytest.mark.slow
def test_parallel_regrade_gives_same_files(class_directory, first_run):
    assert main([*GRADE_ARGUMENTS, "--jobs=2"]) == 0
    actual = snapshot_directory(class_directory / "out")
    expected = snapshot_directory(first_run / "out")
    assert actual.pop(DATABASE_FILE)
    assert expected.pop(DATABASE_FILE)
    assert actual == expected


@pytest.mark.slow
def test_spawned_processes_give_same_score(class_directory):
    notebook, expected = simulate_attempt(QUIZ, "s1")
    insert_cells(notebook, "answer-1", "while True: pass")
    save_notebook_json(notebook, class_directory / "one.ipynb")
    summary = grade_class(
        QUIZ, class_directory / "one.ipynb", class_directory / "new", unconfined=True, fork=False
    )
    [row] = summary.gradebook.rows
    assert (row.total, row.note) == (expected, "Cell 6 was stopped after 1.5 s.")


def grade_zip_with_roster(*options):
    shutil.make_archive("download", "zip", "in")
    Path("class.csv").write_text(
        "id,First name,Surname\n" + "\n".join(f"S{n},Student,<{n}>" for n in range(1, 9))
    )
    options = ["--roster=class.csv", "--jobs=1", *SANDBOX_OPTIONS, *options]
    assert main(["grade", "quiz.toml", "download.zip", "-o", "out", *options]) == 0


def test_missing_and_unknown_students_are_reported(class_directory, capsys):
    grade_zip_with_roster()
    assert "  missing (1): S8\n  needs review (1)" in capsys.readouterr().out
    report = (class_directory / "out/report.html").read_text(encoding="utf-8")
    assert "Student &lt;8&gt;" in report
    assert "THEIR_ID,s0.ipynb,," in report


def test_solutions_option_adds_worked_solutions(class_directory):
    assert b"Worked solution" not in (class_directory / "out/feedback/s1.html").read_bytes()
    grade_zip_with_roster("--solutions")
    assert (class_directory / "out/feedback/s1.html").read_bytes().count(b"Worked solution") == 4


def test_locked_gradebook_leaves_results_unchanged(class_directory, first_run, monkeypatch):
    def raise_permission_error(*paths):
        raise PermissionError

    monkeypatch.setattr(Path, "unlink", raise_permission_error)
    with (
        pytest.raises(OSError, match="gradebook.csv cannot be replaced"),
        publish.create_staging_directory(class_directory / "out") as staging_directory,
    ):
        (staging_directory / "gradebook.csv").touch()
        publish.publish_results(staging_directory, class_directory / "out", pytest.fail)
    assert snapshot_directory(class_directory / "out") == snapshot_directory(first_run / "out")


@pytest.fixture
def guide():
    return (Path(__file__).parents[3] / "docs/instructors.md").read_text(encoding="utf-8")


def test_commands_in_instructor_guide_work(guide, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for line in re.search(r"(?s)```bash\n(.*?)```", guide)[1].splitlines():
        program, *arguments = line.split()
        if program == "cd":
            monkeypatch.chdir(*arguments)
        else:
            assert main(arguments) == 0
    assert re.search(r"prints `(.*?)`", guide)[1] in capsys.readouterr().out
    assert all(Path(name).is_file() for name in re.findall(r"(?m)^\| `(.*?)`", guide))


def test_instructor_guide_lists_every_lesson(guide):
    assert all(f"{n} {lesson.title}" in guide for n, lesson in LESSONS.items())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
@pytest.mark.slow
def test_interrupted_run_keeps_previous_results_and_leaves_no_process(
    class_directory, first_run, signal_name
):
    notebook = build_notebook(QUIZ, "slow")
    insert_cells(notebook, "student", "open('asleep', 'w'); import time; time.sleep(600)")
    save_notebook_json(notebook, class_directory / "in/z.ipynb")
    (class_directory / "quiz.toml").write_text(QUIZ_TOML + "[limits]\nseconds = 600")
    (class_directory / "tmp").mkdir()
    command = [sys.executable, "-m", "rarelearn", *GRADE_ARGUMENTS, "--jobs=2", "--solutions"]
    with subprocess.Popen(
        command,
        env=os.environ | {"TMPDIR": str(class_directory / "tmp")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        while not list(Path(class_directory, "tmp").glob("*/*/asleep")):
            assert grader.poll() is None
            time.sleep(0.05)
        child_processes = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(getattr(signal, signal_name))
        assert grader.wait(30) == {"SIGINT": 130, "SIGKILL": -9}[signal_name]
    assert snapshot_directory(class_directory / "out") == snapshot_directory(first_run / "out")
    deadline = time.monotonic() + 30
    for process in child_processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, process.cmdline()
                time.sleep(0.05)


@pytest.mark.parametrize("name", [name for name in list_course_files() if name.endswith(".toml")])
def test_bundled_assignment_solution_gets_full_score_with_rerun(runner, name):
    assignment = read_assignment(list_course_files()[name])
    notebook = build_solved_notebook(assignment, "s001")
    graded = grade_notebook(notebook, assignment, runner, verify=True).graded
    assert set(graded.score_fractions) == {1}
    assert graded.flags == []
    assert graded.note == ""


JSON_SCALARS = (
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(st.characters(), max_size=5)
)
JSON_KEYS = st.sampled_from(["trials", "value", "error", "changed", "<a value of type>"])
JSON = st.recursive(
    JSON_SCALARS, lambda x: st.lists(x) | st.dictionaries(JSON_KEYS, x), max_leaves=6
)
TRIAL = st.fixed_dictionaries(dict.fromkeys(["value", "error", "changed"], JSON))
ANSWER = JSON | st.builds(lambda t, n: {"trials": [t] * n}, TRIAL, st.integers(3, 8))


@pytest.mark.skipif(sys.platform != "linux", reason="too slow without fork")
@given(answer=ANSWER.map(json.dumps), error=JSON.map(json.dumps))
@example(answer="[" * 600 + "1" + "]" * 600, error="[" * 600 + "]" * 600)
@example(answer="[" * 10**5, error="null")
@example(answer="9" * 5000, error='"\\ud800: \\ud800"')
def test_grading_survives_any_sandbox_reply(runner, answer, error):
    parts = ["1.mean_loss", "2.verdict", "3.my_log_loss", "9.other"]
    answers = ", ".join(f'"{part}": {answer}' for part in parts)
    other_fields = f'"error": {error}, "set": {{}}, "defined": [{error}]'
    line = f'{{{other_fields}, "checked": {{{answers}}}}}\n'.encode()
    source = f"import os\nfor n in range(3, 9):\n    try: os.write(n, {line!r})\n    except: pass"
    notebook = build_notebook(QUIZ, "s1")
    insert_cells(notebook, "answer-4", source)
    result = grade_notebook(notebook, QUIZ, runner)
    assert result.graded.score_fractions[3] == 1
    assert (
        result.graded.score_fractions[0] == 0 or answer == "null" or "garbled" in result.graded.note
    )
    assert len(render_feedback_fragments(QUIZ, result).questions) == 4


@given(answer=ANSWER, field=st.sampled_from(["value", "question", "time", "student", "source"]))
@example(answer=json.loads("[" * 200 + "1" + "]" * 200), field="value")
def test_grading_survives_any_record(answer, field):
    notebook = build_solved_notebook(QUIZ, "s1")
    [record] = parse_records(notebook["cells"][-1]["outputs"][0]["data"]["text/html"])
    forged = [replace(a, time=a.time + 1) for a in record.answers if a.question < 4]
    record = replace(record, answers=[replace(a, **{field: answer}) for a in forged])
    notebook["cells"][-1]["outputs"][0]["data"]["text/html"] = record.to_html()
    result = grade_notebook(notebook)
    if result.graded.score_fractions:
        assert result.graded.score_fractions[3] == 1
        assert len(render_feedback_fragments(QUIZ, result).questions) == 4
    else:
        assert [flag.status for flag in result.graded.flags] == ["changed"]
        assert field == "question"
