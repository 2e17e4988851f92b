"""Each function exercise accepts every right function and no wrong one.

``function_answers/`` has the answers, in a module for each exercise notebook. Select a lesson with
``-m "" -k L03``.
"""

import importlib
from dataclasses import replace

import pytest

import rarelearn as rl
from rarelearn.classroom.assignment.answer_cell_runner import run_answer_cell
from rarelearn.classroom.assignment.weaknesses import find_mutants
from rarelearn.course import catalog
from rarelearn.course.paths import BANK_DIRECTORY
from rarelearn.practice.bank import Function
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.loader import read_bank

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("course_directory")]
NOTEBOOK_PREFIXES = {
    exercise: stem.partition("_")[0]
    for stem, exercises in read_bank(BANK_DIRECTORY)
    for exercise in exercises
    if any(isinstance(part, Function) for part in exercise.parts)
}


@pytest.fixture(params=NOTEBOOK_PREFIXES, ids=lambda e: f"L{NOTEBOOK_PREFIXES[e]}-{e.id}")
def exercise(request):
    return request.param


@pytest.fixture
def part(exercise):
    [part] = exercise.parts
    return part


def import_answers(exercise):
    """Return the module with this exercise's `RIGHT` and `WRONG` functions."""
    prefix = NOTEBOOK_PREFIXES[exercise]
    module = prefix if prefix == "review" else f"lesson{prefix}"
    return importlib.import_module(f"tests.course.function_answers.{module}")


def check_function(exercise, function):
    return rl.exercise(exercise.id).check(function).parts[exercise.parts[0].name]


def test_surviving_mutants_are_exactly_those_listed_as_equivalent(exercise, part):
    survivors = {mutant.mutated for mutant in find_mutants(get_variant(exercise, 0), part)}
    assert survivors == set(part.equivalent)
    assert all(len(reason.split()) >= 3 for reason in part.equivalent.values())


def test_all_64_variants_give_a_function_the_same_inputs(exercise):
    def record_inputs(*arguments):
        inputs[-1].append(repr(arguments))

    inputs = []
    for number in range(64):
        inputs.append([])
        rl.exercise(exercise.id).variant(number).check(record_inputs)
    assert len(inputs[0]) >= 15
    assert all(each == inputs[0] for each in inputs)


@pytest.mark.parametrize(
    ("exercise_id", "old", "new"),
    [
        ("write-forward-baseline", "np.unique(year)", "np.unique(year[1:])"),
        ("write-penalized-loss", "(1 - mixing)", "round(1 - mixing, 4)"),
        ("code-the-one-se-rule", "mean[best] + se", "round(mean[best] + se, 4)"),
        ("write-prior-correction", "(1 - p)", "np.round(1 - p, 4)"),
        ("write-total-cost", "(false_alarm + miss)", "round(false_alarm + miss, 4)"),
        ("write-net-benefit-lead", "(1 - t)", "round(1 - t, 4)"),
        ("write-a-smote-row", "events - events[i]", "np.round(events - events[i], 4)"),
        ("write-a-linear-spline", "b * x", "np.round(b * x, 4)"),
        ("write-the-optimism", "(y - p)", "np.round(y - p, 4)"),
        ("review-write-cost", "(1 + miss)", "round(1 + miss, 4)"),
    ],
)
def test_skipped_row_or_rounded_intermediate_value_is_rejected(exercise_id, old, new):
    exercise = catalog.find_exercise(exercise_id)
    edited = replace(exercise, code=exercise.code.replace(old, new))
    [verdict] = run_answer_cell(get_variant(edited, 0), solved=True).feedback.parts.values()
    assert verdict.status in ("wrong", "mistake")
    assert "raised" not in verdict.message


def test_right_functions_in_other_styles_are_accepted(exercise):
    functions = import_answers(exercise).RIGHT[exercise.id]
    verdicts = {function.__name__: check_function(exercise, function) for function in functions}
    assert len(verdicts) >= 2
    assert {name: str(each) for name, each in verdicts.items() if each.status != "correct"} == {}


def test_conceptual_errors_are_rejected_for_their_results(exercise):
    functions = import_answers(exercise).WRONG[exercise.id]
    verdicts = {function.__name__: check_function(exercise, function) for function in functions}
    assert len(verdicts) >= 3
    assert [name for name, each in verdicts.items() if each.status == "correct"] == []
    # These would show a faulty test, and not a wrong result.
    assert [name for name, each in verdicts.items() if each.mistake == "Uses a library"] == []
    assert [name for name, each in verdicts.items() if "NameError" in each.message] == []
