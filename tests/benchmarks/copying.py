"""False alarms and detection rates for copying: ``python -m tests.benchmarks copying``."""

from dataclasses import replace
from pathlib import Path

from rarelearn.classroom.assignment.config import find_assignment_file, read_assignment
from rarelearn.classroom.grading.similarity import find_similar_submissions
from tests.benchmarks.timing import print_table
from tests.classroom.helpers import SEALED
from tests.classroom.simulated import simulate_class

SEEDS = range(1000, 1020)  # one for each simulated class
COPIER_COUNT = 5


def measure_detection_rate(assignment, size, copied_question_count):
    """Return the fraction of copiers who are matched with the student whom they copied."""
    detected_count = 0
    for seed in SEEDS:
        submissions = simulate_class(assignment, size, seed, COPIER_COUNT, copied_question_count)
        groups = [match.submissions for match in find_similar_submissions(submissions)]
        for copier in submissions[:COPIER_COUNT]:
            detected_count += any(
                group[0] is copier and submissions[-1] in group for group in groups
            )
    return detected_count / len(SEEDS) / COPIER_COUNT


def measure_false_alarms(assignment, size):
    """Return the mean number of matches in a class in which nobody copies."""
    classes = (simulate_class(assignment, size, seed) for seed in SEEDS)
    return sum(len(find_similar_submissions(submissions)) for submissions in classes) / len(SEEDS)


def main():
    rows = []
    for name in ("hw1", "hw2", "hw3", "hw4"):
        assignment = read_assignment(find_assignment_file(Path(name)))
        assignment = replace(assignment, feedback="form", secret=SEALED.secret)
        for size in (30, 200):
            false_alarms = measure_false_alarms(assignment, size)
            rates = [f"{measure_detection_rate(assignment, size, n):.0%}" for n in (None, 2)]
            rows.append((name, size, false_alarms, *rates))
    print_table(["Homework", "Students", "False alarms a class", "All copied", "Two copied"], rows)
