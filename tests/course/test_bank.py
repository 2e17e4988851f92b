"""Invariants of every exercise, over many variants. Select a lesson with ``-m "" -k L03``."""

import importlib
import re
import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import rarelearn as rl
from rarelearn._compat import ignore_c_deprecation
from rarelearn.course import catalog
from rarelearn.course.paths import BANK_DIRECTORY
from rarelearn.practice.answer_serialization import serialize_answer
from rarelearn.practice.bank import Choice, Function, Number, Values
from rarelearn.practice.cells import build_answer_code
from rarelearn.practice.comparison import are_values_close
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.loader import read_bank
from tests.markers import requires_alpha

NOTEBOOK_PREFIXES = {
    exercise: stem.partition("_")[0]
    for stem, exercises in [*read_bank(BANK_DIRECTORY), *catalog.iter_lesson_questions()]
    for exercise in exercises
}
pytestmark = pytest.mark.usefixtures("course_directory")


# With this scope, all the tests of one exercise run together, and share its cached variants.
@pytest.fixture(
    scope="module",
    params=[
        pytest.param(e, marks=pytest.mark.slow if e.kind == "analysis" else ())
        for e in NOTEBOOK_PREFIXES
    ],
    ids=lambda e: f"L{NOTEBOOK_PREFIXES[e]}-{e.id}",
)
def exercise(request):
    return request.param


def iter_variants(exercise):
    for number in range({"analysis": 6, "function": 10}.get(exercise.kind, 40)):
        yield rl.exercise(exercise.id).variant(number), get_variant(exercise, number)


def get_parts(exercise, part_type):
    return [part for part in exercise.parts if isinstance(part, part_type)]


def run_answer_cell(code, question):
    *body, check = re.split(r"^(?=q\.check\()", code, flags=re.MULTILINE)
    namespace = {"np": np, "pd": pd, "rl": rl, "q": question}
    with warnings.catch_warnings(action="ignore", category=rl.RareEventWarning):
        ignore_c_deprecation()  # as rl.setup() does in the notebook's first cell
        exec("".join(body), namespace)
    return eval(check, namespace)


def grade_part(variant, part, answer):
    """Grade one part, without follow-through. The author's functions may use any library."""
    return variant.grade_part(part.name, part.serialize_answer(answer, strict=False))


def test_solution_code_is_correct(exercise):
    for question, variant in iter_variants(exercise):
        feedback = run_answer_cell(build_answer_code(exercise, "q", variant), question)
        assert feedback.status == "correct", (variant.given, feedback)


@pytest.mark.slow
@requires_alpha
@pytest.mark.parametrize(
    "exercise_id",
    [e.id for e in NOTEBOOK_PREFIXES if "C=np.inf" in build_answer_code(e, "q") + e.code],
)
def test_solution_code_is_correct_with_alpha_0_for_c_inf(exercise_id):
    exercise = catalog.find_exercise(exercise_id)
    for question, variant in iter_variants(exercise):
        code = build_answer_code(exercise, "q", variant).replace("C=np.inf", "alpha=0")
        assert run_answer_cell(code, question).status == "correct", variant.given


def test_solution_function_reproduces_the_example_in_the_prompt(exercise):
    for part in get_parts(exercise, Function):
        question, variant = next(iter_variants(exercise))
        namespace = {"np": np, "pd": pd, "rl": rl, "q": question}
        exec(build_answer_code(exercise, "q", variant), namespace)
        prompt = part.format_prompt(variant.values)
        call, result = re.search(r"For example, `(.+)` returns `(.+)`\.", prompt).groups()
        assert are_values_close(
            serialize_answer(eval(call, namespace)),
            serialize_answer(eval(result, {"nan": np.nan, "inf": np.inf})),
        )


def test_unedited_answer_cell_is_blank(exercise):
    for question, _ in iter_variants(exercise):
        feedback = run_answer_cell(build_answer_code(exercise, "q"), question)
        assert {verdict.status for verdict in feedback.parts.values()} == {"blank"}


def test_independent_implementation_gives_the_same_keys(exercise):
    computed_names = {part.name for part in exercise.parts if not isinstance(part, Choice)}
    if not computed_names:
        pytest.skip("a choice has nothing to compute")
    module = "review" if NOTEBOOK_PREFIXES[exercise] == "review" else f"lesson{exercise.lesson:02}"
    compute_answers = importlib.import_module(
        f"tests.course.independent_solutions.{module}"
    ).SOLVERS[exercise.id]
    for _, variant in iter_variants(exercise):
        non_strict = replace(variant, strict=False)  # most implementations use a library
        parts = non_strict.grade_answers(
            non_strict.serialize_answers(compute_answers(variant.values))
        ).parts
        assert {parts[name].status for name in computed_names} == {"correct"}, (
            variant.given,
            parts,
        )


class DeclaredAnswer(NamedTuple):
    declaration: object  # an Option or a Mistake
    answer: object
    mistake_name: str | None  # None for a correct option
    message: str


def list_declared_answers(part, v):
    """Return an answer for each option or mistake that applies to the values `v`."""
    if isinstance(part, Choice):
        return [
            DeclaredAnswer(option, letter, option.mistake, option.feedback)
            for letter, option in part.get_options_by_letter(v).items()
        ]
    if isinstance(part, Function):
        return [DeclaredAnswer(m, m.value, m.name, m.message) for m in part.mistakes]
    return [
        DeclaredAnswer(mistake, round(value, part.decimals), mistake.name, mistake.message)
        for mistake, value in part.compute_mistake_values(v)
    ]


def test_every_declared_mistake_occurs_and_gets_its_message(exercise):
    variants = [variant for _, variant in iter_variants(exercise)]
    if any(part.offer for part in get_parts(exercise, Choice)):
        for n in range(20):  # more samples of the options
            values = Values(**vars(variants[0].values) | {"stream": str(n)})
            variants.append(replace(variants[0], values=values))
    covered = set()
    for variant in variants:
        for part in exercise.parts:
            for declared in list_declared_answers(part, variant.values):
                covered.add(declared.declaration)
                if declared.mistake_name:
                    verdict = grade_part(variant, part, declared.answer)
                    assert (verdict.status, verdict.mistake) == ("mistake", declared.mistake_name)
                    assert variant.values.fill(declared.message) in verdict.message
    for part in exercise.parts:
        assert set(part.options if isinstance(part, Choice) else part.mistakes) <= covered


def test_rounded_key_passes_and_a_near_miss_fails(exercise):
    for _, variant in iter_variants(exercise):
        v = variant.values
        for part in exercise.parts:
            if isinstance(part, Number):
                key = float(part.key(v))
                step = 10**-part.decimals + part.tolerance
                correct = round(key, part.decimals)
                near_misses = [key + 1.05 * step, key - 1.05 * step]
            elif isinstance(part, Choice):
                correct = part.key(v)
                near_misses = [
                    sorted(set(correct) ^ {letter}) for letter in part.get_options_by_letter(v)
                ]
            else:
                correct = part.key
                near_misses = [lambda *args, part=part: perturb_result(part.key(*args))]
            assert grade_part(variant, part, correct).status == "correct"
            assert "correct" not in {grade_part(variant, part, miss).status for miss in near_misses}


def perturb_result(result):
    if isinstance(result, dict):
        return {key: perturb_result(value) for key, value in result.items()}
    if isinstance(result, list | tuple):
        return [perturb_result(value) for value in result]
    return result + "?" if isinstance(result, str) else result * 1.001 + 0.001


def join_text_before_solution(exercise, question, v):
    """Return the question, its hints and the messages of its numeric mistakes."""
    messages = [
        mistake.message for part in get_parts(exercise, Number) for mistake in part.mistakes
    ]
    return "\n".join([repr(question), *map(v.fill, [*exercise.hints, *messages])])


def test_text_has_no_placeholder_latex_or_numpy_repr(exercise):
    for question, variant in iter_variants(exercise):
        text = join_text_before_solution(exercise, question, variant.values)
        text += repr(question.solution()).partition("```")[0]
        assert not re.search(r"\{\w+(:\S+)?\}|\$|np\.(float|int)64", text)


def test_numeric_keys_appear_only_in_the_solution(exercise):
    for question, variant in iter_variants(exercise):
        for part in get_parts(exercise, Number):
            key = f"{part.key(variant.values):.{part.decimals}f}"
            assert key in repr(question.solution())
            if len(key.strip("-0.").replace(".", "")) >= 4:  # shorter keys occur by chance
                text = join_text_before_solution(exercise, question, variant.values)
                assert not re.search(rf"(?<![\d.]){re.escape(key)}(?!\d)", text)


def test_declaration_has_hints_mistakes_and_valid_part_names(exercise):
    assert len(exercise.hints) >= 2
    assert all(len(part.mistakes) >= 2 for part in exercise.parts if not isinstance(part, Choice))
    assert all(part.name.isidentifier() for part in exercise.parts)


def test_numeric_keys_vary_between_variants(exercise):
    if parts := get_parts(exercise, Number):
        keys = {
            tuple(part.key(variant.values) for part in parts)
            for _, variant in iter_variants(exercise)
        }
        assert len(keys) >= (4 if exercise.kind == "analysis" else 15)


def test_choices_offer_at_least_four_options(exercise):
    for part in get_parts(exercise, Choice):
        for _, variant in iter_variants(exercise):
            assert len(part.get_options_by_letter(variant.values)) >= 4


def test_keys_can_be_compared_and_are_within_their_bounds(exercise):
    for _, variant in iter_variants(exercise):
        assert {part.find_key_error(variant.values) for part in exercise.parts} == {""}
