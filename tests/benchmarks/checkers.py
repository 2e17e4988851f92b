"""Function checks and follow-through: ``python -m tests.benchmarks checkers``."""

import contextlib
import statistics
import tempfile
from pathlib import Path

import rarelearn as rl
from rarelearn.classroom.assignment.answer_cell_runner import run_answer_cell
from rarelearn.classroom.assignment.config import find_assignment_file, read_assignment
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.parts import function
from tests.benchmarks.timing import measure_best_time, print_table
from tests.course.made_up_sheets import compute_guessing_points, find_best_sheet_points
from tests.course.test_function_checkers import NOTEBOOK_PREFIXES, import_answers


def measure_check(question, answer):
    """Return the milliseconds of a check for which no result of the key or a mistake is cached."""

    def check_uncached():
        function._run_author_case.cache_clear()
        question.check(answer)

    return 1000 * measure_best_time(check_uncached, 3)


def benchmark_function_checks():
    times = {"Worked solution": [], "Right, in another style": [], "Wrong": []}
    for exercise in NOTEBOOK_PREFIXES:
        namespace = run_answer_cell(get_variant(exercise, 0), solved=True).namespace
        answers = import_answers(exercise)
        groups = [
            [namespace[exercise.parts[0].name]],
            answers.RIGHT[exercise.id],
            answers.WRONG[exercise.id],
        ]
        question = rl.exercise(exercise.id)
        for label, group in zip(times, groups, strict=True):
            times[label] += [
                (measure_check(question, answer), f"{exercise.id}, {answer.__name__}")
                for answer in group
            ]
    for label, pairs in times.items():
        milliseconds = [each for each, _ in pairs]
        slow_count = sum(each > 50 for each in milliseconds)
        yield label, len(pairs), statistics.median(milliseconds), slow_count, *max(pairs)


def benchmark_follow_through():
    for name in ["hw1", "hw2", "hw3", "hw4", "hw5"]:
        homework = read_assignment(find_assignment_file(Path(name)))
        best_points = find_best_sheet_points(homework, student_count=200, sheet_count=200)
        yield name, sum(best_points.values()), compute_guessing_points(homework)


def main():
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        print_table(
            ["Function", "Count", "Median (ms)", "Over 50 ms", "Slowest (ms)", "Which"],
            benchmark_function_checks(),
        )
        print_table(["Homework", "Best made-up sheet", "Guessing"], benchmark_follow_through())
