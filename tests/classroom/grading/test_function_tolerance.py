"""A function's recorded trials are compared with a run's within the part's `abs_tolerance`."""

import pytest

from rarelearn.classroom.grading.changed_cases import is_same_function
from rarelearn.practice.bank import Case, Exercise, Function
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.function_runner import serialize_function_answer
from rarelearn.practice.parts.function import EarlierAnswer

CASES = [Case("negative", -4)]


@pytest.mark.parametrize(("difference", "expected"), [(0.005, True), (0.05, False)])
def test_run_matches_record_within_abs_tolerance(difference, expected):
    part = Function("size", "it", "x", abs, lambda draw: CASES, abs_tolerance=0.01)
    variant = get_variant(Exercise(id="size", title="", question="", parts=[part]), 0)
    recorded = EarlierAnswer(serialize_function_answer(abs, CASES))
    recorded.cases = CASES
    rerun_answer = serialize_function_answer(lambda x: abs(x) + difference, CASES)
    assert is_same_function([variant], "1.size", recorded, rerun_answer) == expected
