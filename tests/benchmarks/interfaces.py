"""Time the interactive operations: checks, sliders, lessons and commands."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import rarelearn as rl
from rarelearn.classroom.assignment.config import find_assignment_file, read_assignment
from rarelearn.course.workspace import list_course_files
from tests.benchmarks.timing import measure_best_time, print_table
from tests.classroom.editor import Editor, Kernel

FIRST_CHECK_CODE = "import rarelearn as rl; rl.exercise({!r}).check(0.5)"


def make_python_runner(*arguments):
    """Return a function that runs Python with `arguments` in a subprocess."""
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)


def benchmark_checks():
    pandas_seconds = measure_best_time(make_python_runner("-c", "import pandas"), 10)
    yield "`import pandas`, in a new process", 1000 * pandas_seconds, ""
    numeric_ids = rl.exercises().query("kind == 'number'").index
    first_check_seconds = {
        exercise_id: measure_best_time(
            make_python_runner("-c", FIRST_CHECK_CODE.format(exercise_id)), 3
        )
        for exercise_id in numeric_ids
    }
    for label, seconds in [
        ("median", statistics.median(first_check_seconds.values())),
        (
            f"slowest ({max(first_check_seconds, key=first_check_seconds.get)})",
            max(first_check_seconds.values()),
        ),
    ]:
        yield (
            f"Import and first numeric check, {label}",
            1000 * seconds,
            f"{seconds / pandas_seconds:.2f}",
        )
    later_check_seconds = [
        measure_best_time(partial(rl.exercise(exercise_id).check, 0.5))
        for exercise_id in rl.exercises().index
    ]
    yield "A later check of a number, median", 1000 * statistics.median(later_check_seconds), ""
    yield "A later check of a number, slowest", 1000 * max(later_check_seconds), ""
    for call in (rl.exercises, rl.progress, rl.review):
        yield f"`{call.__name__}()`", 1000 * measure_best_time(call), ""


def benchmark_sliders():
    for name in filter(str.islower, rl.explore.__all__):
        explorer = getattr(rl.explore, name)()
        times = []
        for slider in explorer.sliders.values():
            for value in (slider.min, slider.max, slider.value):
                if value != slider.value:
                    times.append(
                        1000 * measure_best_time(partial(setattr, slider, "value", value), 1)
                    )
        yield f"`{name}`", statistics.median(times), max(times)


def benchmark_lessons():
    for name, path in list_course_files().items():
        if name.startswith("lessons"):
            client = NotebookClient(
                nbformat.read(path, 4),
                extra_arguments=["--log-level=ERROR"],
                shutdown_kernel="immediate",  # exclude the shutdown from the time
            )
            yield path.stem, measure_best_time(client.execute, 1)


def benchmark_handout():
    with contextlib.closing(Kernel(Path.cwd(), JPY_SESSION_NAME="hw.ipynb")) as kernel:
        editor = Editor(
            kernel, assignment=read_assignment(find_assignment_file(Path("hw1")))
        ).run_all()
        editor.save()  # as in JupyterLab, the last cell then reads the saved notebook
        plain_cell = editor.insert_cell("answer-1", "1 + 1")
        editor.run(plain_cell)
        for label, cell in [
            ("`1 + 1`", plain_cell),
            ("An answer", "answer-1"),
            ("The last", "summary"),
        ]:
            yield label, 1000 * measure_best_time(partial(editor.run, cell), 10)


def benchmark_commands():
    hw1 = "course/exercises/assignments/hw1.toml"
    make_python_runner("-m", "rarelearn", "new", "own")()
    for line in [
        "init course",
        f"assign {hw1} -o hw1.ipynb --force",
        f"solve {hw1} --student s001 -o s001.ipynb --force",
        f"grade {hw1} s001.ipynb -o results",
        f"export nbgrader {hw1} -o source.ipynb --force",
        f"export gradescope {hw1} -o autograder.zip --force",
        "check own/hw.toml",
        "assign own/hw.toml -o own.ipynb",
        "export paper own/hw.toml -o quiz.html",
        "assign hw2 -o hw2.ipynb",
        "solve hw2 --student s001 -o s002.ipynb",
    ]:
        yield (
            f"`{line.partition(' course')[0]}`",
            measure_best_time(make_python_runner("-m", "rarelearn", *line.split()), 3),
        )
    yield "`lab`, until it prints its address", measure_best_time(start_lab, 3)


def start_lab():
    command = [sys.executable, "-m", "rarelearn", "lab", "course", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        next(line for line in server.stderr if b"token=" in line)
        server.terminate()
        server.communicate()


def main():
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        print_table(["Exercises", "ms", "Times `import pandas`"], benchmark_checks())
        print_table(["Slider redraw", "Median (ms)", "Slowest (ms)"], benchmark_sliders())
        print_table(["Lesson, with kernel start", "Seconds"], benchmark_lessons())
        print_table(["Cell of hw1, in a kernel", "ms"], benchmark_handout())
        print_table(["Command", "Seconds"], benchmark_commands())
