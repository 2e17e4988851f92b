"""Grading speed against nbgrader: ``python -m tests.benchmarks.grading [NAME ...]``.

A name is a homework, ``hw1-large`` (2,000 students) or ``hw1-sandbox`` (no recorded answers).
Memory is proportional set size, which counts a page that forked processes share only once.
"""

import contextlib
import math
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import psutil

from rarelearn.classroom.assignment.config import find_assignment_file, read_assignment
from tests.benchmarks.timing import print_table
from tests.classroom.helpers import (
    build_recorded_notebook,
    find_executable,
    read_gradebook_rows,
    save_notebook_json,
    simulate_attempt,
    submit_to_nbgrader,
)

CLASS_SIZE = 200
NBGRADER_BATCH_SIZE = 5
PIECES = ("hw1", "hw2", "hw3", "hw4", "hw5", "hw1-large", "hw1-sandbox")
TOML_NAME = "homework.toml"


class ResourceUsage(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_mb: float
    peak_mb_with_children: float


def measure_command(directory, program, *arguments, samples_memory=True):
    """Run a command in `directory`, and return its `ResourceUsage`.

    Sampling memory takes processor time from a command that uses every core.
    """
    command = [find_executable(program), *arguments]
    peak_mb = peak_mb_with_children = 0
    times_before, start = os.times(), time.perf_counter()
    with psutil.Popen(
        command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while True:
            with contextlib.suppress(psutil.TimeoutExpired):
                assert process.wait(0.25 if samples_memory else None) == 0, command
                break
            with contextlib.suppress(psutil.Error):
                processes = [process, *process.children(recursive=True)]
                sizes_mb = [member.memory_full_info().pss / 1e6 for member in processes]
                peak_mb = max(peak_mb, sizes_mb[0])
                peak_mb_with_children = max(peak_mb_with_children, sum(sizes_mb))
    wall_seconds = time.perf_counter() - start
    cpu_seconds = sum(os.times()[2:4]) - sum(times_before[2:4])  # children's user and system time
    return ResourceUsage(wall_seconds, cpu_seconds, peak_mb, peak_mb_with_children)


def simulate_recorded_attempt(assignment, student):
    """Return a notebook with records, a third of them wrong or blank, and its expected score."""
    rng = random.Random(student)
    wrong_answers = {}
    part_names = (part.name for exercise in assignment.exercises for part in exercise.parts)
    for name in dict.fromkeys(part_names):
        if rng.random() < 1 / 3:
            wrong_answers[name] = rng.choice([None, -9.0, -8.0])
    expected_score = 0
    for exercise in assignment.exercises:
        correct_count = sum(part.name not in wrong_answers for part in exercise.parts)
        expected_score += assignment.points[exercise.id] * correct_count / len(exercise.parts)
    return build_recorded_notebook(assignment, student, **wrong_answers), expected_score


@contextlib.contextmanager
def create_course_directory(name):
    """Yield a temporary directory with the homework `name` and its secret, and its assignment."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        shutil.copy(find_assignment_file(Path(name)), directory / TOML_NAME)
        # This creates the secret that seals hw2 to hw5.
        measure_command(directory, "rarelearn", "assign", TOML_NAME, "-o", "handout.ipynb")
        yield directory, read_assignment(directory / TOML_NAME)


def measure_rarelearn(name, size, simulate=simulate_recorded_attempt):
    """Return the `ResourceUsage` of grading a class, and the seconds to add one file."""
    with create_course_directory(name) as (directory, assignment):
        expected_scores = {}
        for student in (f"s{n:04}" for n in range(size)):
            notebook, score = simulate(assignment, student)
            expected_scores[student] = round(score, 4)
            save_notebook_json(notebook, directory / f"in/{student}.ipynb")
        grade = partial(measure_command, directory, "rarelearn", "grade", TOML_NAME)
        grade("in/s0000.ipynb", "-o", "warm-up")
        memory = grade("in", "-o", "out")
        timed_runs = [grade("in", "-o", f"timed-{n}", samples_memory=False) for n in range(3)]
        usage = ResourceUsage(*sorted(timed_runs)[1][:2], *memory[2:])  # the median run's times
        rows = read_gradebook_rows(directory / "out")
        assert {row["student"]: float(row["score"]) for row in rows} == expected_scores
        update = grade("in/s0000.ipynb", "-o", "out")
    return usage, update.wall_seconds


def measure_nbgrader(name):
    """Return the `ResourceUsage` of ``autograde`` for a class of `CLASS_SIZE`, by extrapolation.

    A run on one notebook and a run on `NBGRADER_BATCH_SIZE` give the time of each further
    notebook, so that nbgrader's start-up is counted once for the class.
    """
    from nbgrader.api import Gradebook

    students = [f"s{n:04}" for n in range(2 + NBGRADER_BATCH_SIZE)]
    with create_course_directory(name) as (directory, assignment):
        attempts = {student: simulate_attempt(assignment, student) for student in students}
        submit_to_nbgrader(directory, TOML_NAME, {id: attempts[id][0] for id in students})
        autograde = partial(
            measure_command,
            *(directory, "nbgrader", "autograde", "hw", "--CourseDirectory.course_id=course"),
        )
        autograde(f"--student={students[0]}")  # a warm-up
        single = autograde(f"--student={students[1]}")
        batch = autograde()  # it skips those two
        with Gradebook(f"sqlite:///{directory}/gradebook.db", "course") as gradebook:
            for student, (_, expected_score) in attempts.items():
                score = gradebook.find_submission("hw", student).score
                assert math.isclose(score, expected_score, abs_tol=0.01), (student, score)
    scale = (CLASS_SIZE - 1) / (NBGRADER_BATCH_SIZE - 1)
    return batch._replace(
        wall_seconds=single.wall_seconds + scale * (batch.wall_seconds - single.wall_seconds),
        cpu_seconds=single.cpu_seconds + scale * (batch.cpu_seconds - single.cpu_seconds),
    )


def build_row(baseline, label, size, usage, update_seconds):
    """Return a table row. `baseline` is nbgrader's usage for a class of `CLASS_SIZE`."""
    return [
        *(label, size, usage.wall_seconds, usage.wall_seconds / size),
        baseline.wall_seconds / CLASS_SIZE * size / usage.wall_seconds,
        baseline.cpu_seconds / CLASS_SIZE * size / usage.cpu_seconds,
        *(usage.peak_mb, usage.peak_mb_with_children, update_seconds),
    ]


def measure_rows(names):
    """Yield the table's rows for each of `names`, which are from `PIECES`."""
    get_baseline = cache(measure_nbgrader)
    for name in names:
        homework = name.partition("-")[0]
        baseline = get_baseline(homework)
        yield build_row(baseline, f"nbgrader, {homework}", CLASS_SIZE, baseline, "")
        size = 2000 if name == "hw1-large" else CLASS_SIZE
        simulate = simulate_attempt if name == "hw1-sandbox" else simulate_recorded_attempt
        usage, update_seconds = measure_rarelearn(homework, size, simulate)
        yield build_row(baseline, f"rarelearn, {name}", size, usage, update_seconds)


def main(names=PIECES):
    if unknown := set(names) - set(PIECES):
        sys.exit(f"Unknown name {', '.join(sorted(unknown))}. Choose from {', '.join(PIECES)}.")
    header = [
        *("Grader", "Notebooks", "Seconds", "Each (s)", "Speedup", "CPU-time speedup"),
        *("Grader (MB)", "With children (MB)", "Adding one notebook (s)"),
    ]
    # Both graders run from bytecode, as after a pip install. Their warm-up runs write it.
    with tempfile.TemporaryDirectory() as bytecode_directory, mock.patch.dict(os.environ):
        os.environ.update(PYTHONPYCACHEPREFIX=bytecode_directory, PYTHONDONTWRITEBYTECODE="")
        print_table(header, measure_rows(names))


if __name__ == "__main__":
    main(sys.argv[1:] or PIECES)
