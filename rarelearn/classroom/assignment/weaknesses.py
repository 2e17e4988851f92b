"""Find where a valid exercise may still grade unfairly. ``rarelearn check`` lists these."""

import linecache
from collections.abc import Iterator
from typing import NamedTuple

from ...practice.exercise import Variant
from ...practice.follow_through import get_source_parts
from ...practice.mutation import Mutant, NotMutableError, find_surviving_mutants
from ...practice.parts.custom import Custom
from ...practice.parts.function import Function
from .answer_cell_runner import run_answer_cell


class Weakness(NamedTuple):
    """A source `location`, the `finding` there, and `advice` that is the same for its kind."""

    location: str
    finding: str
    advice: str


_MUTANT_ADVICE = (
    "For each mutant, add a Case that it gets wrong. If it is always right, say why in the "
    'Function: equivalent={"the mutated line": "the reason"}.'
)
_SCORE_ADVICE = "Such an answer would be held for review. Handle it in `score`, or set `length`."
_BOUNDS_ADVICE = "If such a value is possible, give the Number its bounds=(low, high)."


def find_mutants(variant: Variant, part: Function) -> list[Mutant]:
    """Return each mutant of the worked ``code`` that earns full marks for `part`."""
    namespace = run_answer_cell(variant, solved=True).namespace
    return find_surviving_mutants(part, variant.values.fill(variant.exercise.code), namespace)


def iter_weaknesses(variant: Variant) -> Iterator[Weakness]:
    """Yield unexplained surviving mutants, fragile scores, and mistakes outside default bounds."""
    parts, v = variant.exercise.parts, variant.values
    for part in parts:
        if isinstance(part, Function):
            yield from _iter_mutant_weaknesses(variant, part)
        elif isinstance(part, Custom) and (error := part.grade_empty_answer(v).checker_error):
            yield Weakness(part.source_location, f"on an empty answer, {error}", _SCORE_ADVICE)
    sources = {source.name: source for part in parts for source in get_source_parts(part, parts)}
    for source in sources.values():
        for mistake, value in source.compute_mistake_values(v):
            if not source.bounds and not source.is_possible(value, v):
                finding = (
                    f"the mistake {mistake.name!r} gives {value:.4g}, which is outside the default "
                    f"bounds {source.get_bounds(v)}, so nothing follows through from it."
                )
                yield Weakness(source.source_location, finding, _BOUNDS_ADVICE)


def _iter_mutant_weaknesses(variant: Variant, part: Function) -> Iterator[Weakness]:
    try:
        for mutant in find_mutants(variant, part):
            if mutant.mutated not in part.equivalent:
                finding = f"this mutant earns full marks: {mutant.mutated}"
                yield Weakness(_locate_mutant(variant, mutant), finding, _MUTANT_ADVICE)
    except NotMutableError as error:
        yield Weakness(part.source_location, str(error), "Define it in `code`, with a plain def.")


def _locate_mutant(variant: Variant, mutant: Mutant) -> str:
    """Return the mutated line's position in the bank's file, or else in the exercise's ``code``."""
    exercise = variant.exercise
    path, _, declaration_line = exercise.source_location.rpartition(", line ")
    code_lines = [line.strip() for line in exercise.code.strip().splitlines()]
    linecache.checkcache(path)
    file_lines = [line.strip() for line in linecache.getlines(path)]
    for index in range(int(declaration_line), len(file_lines)):
        if file_lines[index : index + len(code_lines)] == code_lines:
            return f"{path}, line {index + mutant.line_number}"
    return f"{exercise.source_location}: line {mutant.line_number} of `code`"
