"""Find the parts that a notebook's code attempts, without running it.

A part is attempted if the code gives its variable, its function or its argument of ``check``
something other than the handout's stub.
"""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from ...practice.cells import build_answer_code
from ...practice.exercise import Exercise
from .answer_cells import find_runnable_cells
from .parser import Submission

_MAX_SOURCE_LENGTH = 100_000  # characters of one cell that are parsed
_MAGIC_LINE_PATTERN = re.compile(r"(?m)^([ \t]*)[%!].*")
_CHECK_METHOD_PATTERN = re.compile(r"(?:q|hw\.question\()(\d{1,4})\)?\.check")


def find_attempted_parts(
    submission: Submission, exercises: Sequence[Exercise], part_keys: Collection[str]
) -> set[str]:
    """Return those of `part_keys`, such as ``"2.share"``, that are attempted."""
    question_numbers = {int(key.partition(".")[0]) for key in part_keys}
    part_names = {
        number: [part.name for part in exercise.parts]
        for number, exercise in enumerate(exercises, start=1)
    }
    handout_statements = {
        text
        for number, exercise in enumerate(exercises, start=1)
        for text in _list_handout_statements(exercise, number)
    }
    attempted: set[str] = set()
    stubbed: set[str] = set()
    passed_by_name: set[str] = set()
    for runnable in find_runnable_cells(submission, exercises):
        checked_numbers = map(int, _CHECK_METHOD_PATTERN.findall(runnable.source))
        if runnable.variable_ranks.keys().isdisjoint(part_keys) and question_numbers.isdisjoint(
            [*runnable.questions, *checked_numbers]
        ):
            continue  # parsing every cell would take a sixth of the time to grade
        statements = _parse_statements(runnable.source)
        if statements is None:  # only a run can show what this cell answers
            attempted.update(runnable.variable_ranks)
            attempted.update(f"{n}.{name}" for n in runnable.questions for name in part_names[n])
            continue
        for text, statement in statements.items():
            names = set(_iter_bound_names(statement))
            keys = {key for key in runnable.variable_ranks if key.partition(".")[2] in names}
            (stubbed if text in handout_statements else attempted).update(keys)
            for number, name, argument in _iter_check_arguments(statement, part_names):
                if argument != "...":
                    (passed_by_name if argument == name else attempted).add(f"{number}.{name}")
    # A variable whose stub was deleted may get its value from any cell.
    return (attempted | (passed_by_name - stubbed)).intersection(part_keys)


@lru_cache(maxsize=256)
def _list_handout_statements(exercise: Exercise, number: int) -> list[str]:
    """Return the normalized text of each statement in the blank answer cell of a question."""
    return list(_parse_statements(build_answer_code(exercise, f"q{number}")) or {})


def _parse_statements(source: str) -> dict[str, ast.stmt] | None:
    """Return a cell's top-level statements by normalized text, or None if it cannot be parsed."""
    if len(source) > _MAX_SOURCE_LENGTH:
        return None
    with warnings.catch_warnings(action="ignore"):
        try:
            module = ast.parse(_MAGIC_LINE_PATTERN.sub(r"\1pass", source))
            return {ast.unparse(statement): statement for statement in module.body}
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def _iter_bound_names(statement: ast.stmt) -> Iterator[str]:
    """Yield each name that `statement` assigns, defines or imports."""
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name):
                yield name
            case ast.alias():
                yield node.asname or node.name


def _iter_check_arguments(
    statement: ast.stmt, part_names: dict[int, list[str]]
) -> Iterator[tuple[int, str, str]]:
    """Yield the question number, part name and source of each argument of a ``check`` call."""
    for node in ast.walk(statement):
        match node:
            case ast.Call(func=ast.Attribute(attr="check")) if method := (
                _CHECK_METHOD_PATTERN.fullmatch(ast.unparse(node.func))
            ):
                number = int(method[1])
                names = part_names.get(number, [])
                arguments = [ast.unparse(argument) for argument in (*node.args, *node.keywords)]
                if any(argument.startswith("*") for argument in arguments):
                    yield from ((number, name, "*") for name in names)  # it may unpack any part
                for name, argument in zip(names, node.args, strict=False):
                    yield number, name, ast.unparse(argument)
                for keyword in node.keywords:
                    if keyword.arg in names:
                        yield number, keyword.arg, ast.unparse(keyword.value)
