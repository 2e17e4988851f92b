"""The shipped homework gives nothing to a sheet of answers that is passed around the class."""

from collections import Counter
from pathlib import Path

import pytest

from rarelearn.classroom.assignment.config import find_assignment_file, read_assignment
from rarelearn.course import catalog
from rarelearn.practice.bank import Choice
from rarelearn.practice.exercise import get_variant
from tests.course.made_up_sheets import compute_guessing_points, find_best_sheet_points

STUDENT_COUNT = 64  # the size of an analysis's pool


@pytest.fixture(params=["hw1", "hw2", "hw3", "hw4", "hw5"], scope="module")
def homework(request):
    return read_assignment(find_assignment_file(Path(request.param)))


def list_variants(exercise):
    return [get_variant(exercise, 1 + number) for number in range(STUDENT_COUNT)]


def test_homework_sets_no_replaced_exercise(homework):
    replaced_ids = {exercise.replaces for exercise in catalog.iter_all_exercises()}
    assert replaced_ids & homework.points.keys() == set()


@pytest.mark.slow
def test_no_choice_has_the_same_true_statements_for_over_three_quarters_of_students(homework):
    for exercise in homework.exercises:
        for part in (part for part in exercise.parts if isinstance(part, Choice)):
            statement_counts = Counter(
                frozenset(
                    option.text
                    for option in part.get_options_by_letter(variant.values).values()
                    if not option.mistake
                )
                for variant in list_variants(exercise)
            )
            assert max(statement_counts.values()) <= 0.75 * STUDENT_COUNT, exercise.id


@pytest.mark.slow
def test_most_variants_have_their_own_numbers(homework):
    for exercise in (exercise for exercise in homework.exercises if exercise.draw):
        distinct_count = len({repr(variant.given) for variant in list_variants(exercise)})
        assert distinct_count >= 0.7 * STUDENT_COUNT, exercise.id


@pytest.mark.slow
def test_no_made_up_sheet_earns_more_from_follow_through_than_guessing_the_choices(homework):
    best_points = find_best_sheet_points(homework, student_count=200, sheet_count=60)
    assert sum(best_points.values()) <= compute_guessing_points(homework), best_points
