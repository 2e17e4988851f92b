"""Validate an exercise on many variants before it is handed out: ``rarelearn check``."""

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..._files import write_atomically
from ..._progress import track_progress
from ...practice.exercise import Exercise, Variant, draw_variant, get_variant
from ...practice.follow_through import get_source_parts
from ...practice.parts.base import Part, Values
from ...practice.parts.choice import Choice
from ...practice.parts.custom import Custom
from ...practice.parts.function import Function
from ...practice.parts.number import Number
from ...practice.variant_serialization import serialize_variant
from ..notebook.identity import compute_variant_digest
from .answer_cell_runner import run_answer_cell
from .custom_bank import BankError
from .model import Assignment
from .weaknesses import Weakness, iter_weaknesses

_PLACEHOLDER_PATTERN = re.compile(r"\{[A-Za-z_]\w*(:[^\s{}]+)?\}")


class ValidationResult(NamedTuple):
    """The messages of an exercise's `errors`, with file and line, and its `weaknesses`."""

    errors: list[str]
    weaknesses: list[Weakness]


def get_validation_variant_count(exercise: Exercise) -> int:
    """Return how many variants of `exercise` are validated."""
    return {"analysis": 10, "function": 20}.get(exercise.kind, 100)


def validate_exercise(assignment: Assignment, exercise: Exercise) -> ValidationResult:
    """Return the errors of the first variant that has any, or else the exercise's weaknesses."""
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        for name, content in assignment.files.items():  # the only files that a student will have
            write_atomically(Path(name), content)
        try:
            with assignment.locate_errors(exercise):
                numbers = range(1, get_validation_variant_count(exercise) + 1)
                for number in track_progress(numbers, exercise.id):
                    variant = get_variant(exercise, number)
                    if errors := list(_iter_variant_errors(variant, assignment.feedback == "full")):
                        return ValidationResult(errors + _describe_given_values(variant), [])
                return ValidationResult([], list(iter_weaknesses(variant)))
        except BankError as error:
            return ValidationResult([str(error)], [])


def _describe_given_values(variant: Variant) -> list[str]:
    given = ", ".join(f"{name} = {value}" for name, value in variant.given.items())
    return [f"The variant's given values were {given[:200]}."] if given else []


def _iter_variant_errors(variant: Variant, has_full_feedback: bool) -> Iterator[str]:
    """Yield a message for each error in a variant's draw, text, parts and answer cells."""
    exercise = variant.exercise
    if not _is_reproducible(variant):
        yield (
            f"{exercise.source_location}: the same variant differs each time it is drawn. "
            "Take all random numbers from `draw`, or use a fixed seed."
        )
        return
    variant.validate_keys()
    serialize_variant(variant, include_keys=has_full_feedback)  # raises if `assign` would
    if placeholder := _find_unfilled_placeholder(variant):
        yield (
            f"{exercise.source_location}: the text has the placeholder {placeholder[0]}, "
            "but no value has that name."
        )
    for part in exercise.parts:
        for message in _iter_part_errors(variant, part):
            yield f"{part.source_location}: {message}"
    yield from _iter_answer_cell_errors(variant)


def _is_reproducible(variant: Variant) -> bool:
    """Return whether drawing `variant` again, uncached, gives the same numbers and keys."""
    redrawn = draw_variant.__wrapped__(variant.exercise, variant.number, variant.attempt)
    return compute_variant_digest(redrawn) == compute_variant_digest(variant) and all(
        part.format_solution(redrawn.values) == part.format_solution(variant.values)
        for part in variant.exercise.parts
    )


def _find_unfilled_placeholder(variant: Variant) -> re.Match[str] | None:
    """Return the first ``{name}`` that is left in the variant's text, outside code blocks."""
    exercise, values = variant.exercise, variant.values
    templates = [exercise.question, *exercise.hints, exercise.solution]
    for part in exercise.parts:
        templates.append(part.prompt)
        if isinstance(part, Number):
            templates += [mistake.message for mistake, _ in part.compute_mistake_values(values)]
        elif isinstance(part, Function):
            templates += [mistake.message for mistake in part.mistakes]
        elif isinstance(part, Choice):
            for option in part.get_options_by_letter(values).values():
                templates += [option.text, option.feedback]
    texts = map(values.fill, templates)
    return _PLACEHOLDER_PATTERN.search(re.sub(r"(?s)```.*?```", "", "\n".join(texts)))


def _iter_part_errors(variant: Variant, part: Part) -> Iterator[str]:
    """Yield a message if a null answer passes, or the key, a mistake or `follows` is wrong."""
    values = variant.values
    if isinstance(part, Number) and part.key(values) and part.matches(0, float(part.key(values))):
        yield (
            f"0 passes for {part.name}, whose key is {part.key(values):.2g}. Ask for more decimals."
        )
    if isinstance(part, Custom) and part.grade_empty_answer(values).status == "correct":
        yield f"an empty answer earns full marks for {part.name}. Its `score` must reject one."
    key = part.serialize_answer(part.get_correct_answer(values), strict=False)
    if (verdict := variant.grade_part(part.name, key)).status != "correct":
        yield f"the key of {part.name} is not graded as correct. {verdict}"
    for mistake_name, answer in _list_mistaken_answers(part, values):
        verdict = variant.grade_part(part.name, part.serialize_answer(answer, strict=False))
        if verdict.mistake != mistake_name:
            yield f"the mistake {mistake_name!r} is not recognized. Its verdict is: {verdict}"
    if part.follows:
        source_parts = get_source_parts(part, variant.exercise.parts)
        result = part.follows(values, *(float(source.key(values)) for source in source_parts))
        matches_key = (
            part.matches(float(result), float(part.key(values)))
            if isinstance(part, Number)
            else part.matches_follow_through(key, [result], values)
        )
        if not matches_key:
            yield f"given correct answers, `follows` returns {result!r}, which is not the key."


def _list_mistaken_answers(part: Part, values: Values) -> list[tuple[str, Any]]:
    """Return the name of each mistake that `part` declares, with an answer that makes it."""
    if isinstance(part, Number):
        return [
            (mistake.name, round(value, part.decimals))
            for mistake, value in part.compute_mistake_values(values)
        ]
    if isinstance(part, Choice):
        return [
            (option.mistake, letter)
            for letter, option in part.get_options_by_letter(values).items()
            if option.mistake and not option.accept
        ]
    if isinstance(part, Function):
        return [(mistake.name, mistake.value) for mistake in part.mistakes]
    return []


def _iter_answer_cell_errors(variant: Variant) -> Iterator[str]:
    """Yield messages unless the blank cell is graded blank, and the worked cell correct."""
    exercise = variant.exercise
    for label, solved, expected_status in [
        ("the blank cell", False, "blank"),
        ("the worked `code`", True, "correct"),
    ]:
        try:
            verdicts = run_answer_cell(variant, solved).feedback.parts
        except Exception as error:
            advice = " Is it among the assignment's files?" if isinstance(error, OSError) else ""
            if solved and not exercise.code:
                advice = " Give the exercise `code` that answers it."
            yield (
                f"{exercise.source_location}: {label} raises {type(error).__name__}: {error}."
                f"{advice}"
            )
            return
        for part in exercise.parts:
            if (verdict := verdicts[part.name]).status != expected_status:
                yield (
                    f"{part.source_location}: from {label}, {part.name} is not {expected_status}. "
                    f"{verdict}"
                )
