"""Mutation testing (DeMillo, Lipton and Sayward, 1978) of a function part's worked solution.

A mutant is the solution with one small change. One that still earns full marks is either
equivalent to the solution, or shows that a case is missing.
"""

import ast
import contextlib
import copy
import io
import time
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from .call_timer import CallTimer
from .function_runner import run_case
from .parts.function import Function

_MIN_TIMEOUT_SECONDS = 1  # for one call of a mutant, which may loop forever
_TIMEOUT_FACTOR = 10  # times the solution's time on all of its cases

_OPERATOR_REPLACEMENTS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt, ast.NotEq],
    ast.LtE: [ast.Lt, ast.GtE, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt, ast.NotEq],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
# A function or method is replaced by each of the others in its group.
_CONFUSABLE_NAMES = [
    ("min", "max"),
    ("minimum", "maximum"),
    ("argmin", "argmax"),
    ("sum", "mean", "median"),
    ("std", "var"),
    ("any", "all"),
    ("floor", "ceil", "round"),
    ("log", "log2", "log1p"),
    ("sort", "unique"),
    ("zeros", "ones"),
]


class NotMutableError(ValueError):
    """A worked solution does not define its function in statements that can be run again."""


class Mutant(NamedTuple):
    """One line of a worked solution, before and after a change. A deleted line is commented out.

    `line_number` counts from the first line of the code that was mutated.
    """

    line_number: int
    original: str
    mutated: str


def find_surviving_mutants(part: Function, code: str, namespace: dict[str, Any]) -> list[Mutant]:
    """Return the mutants of `code` that earn full marks for `part`, including equivalent ones.

    `namespace` is the result of running `code`. Only what the part's function uses is mutated.
    Raise `NotMutableError` if that cannot be run on its own.
    """
    module = _select_definitions(ast.parse(code), part.name)
    start = time.perf_counter()
    if not module.body or not _passes_every_case(part, module, namespace, timeout=None):
        raise NotMutableError(f"{part.name} cannot be rebuilt from `code`, so it was not mutated.")
    timeout = max(_MIN_TIMEOUT_SECONDS, _TIMEOUT_FACTOR * (time.perf_counter() - start))
    original_source = ast.unparse(module)
    seen_sources = {original_source}
    survivors = []
    for node in _iter_mutations(module):
        if (source := ast.unparse(module)) in seen_sources:
            continue
        seen_sources.add(source)
        if _passes_every_case(part, module, namespace, timeout):
            survivors.append(_describe_mutant(node.lineno, original_source, source))
    return sorted(set(survivors))


def _select_definitions(module: ast.Module, name: str) -> ast.Module:
    """Return the top-level functions and assignments of `module` that `name` depends on."""
    needed_names = {name}
    selected: list[ast.stmt] = []
    for _ in module.body:  # each pass follows the dependencies one step further
        selected = [each for each in module.body if _get_bound_names(each) & needed_names]
        for statement in selected:
            needed_names |= _get_names(statement, ast.Load) - _get_local_names(statement)
    return ast.Module(selected, type_ignores=[])


def _get_names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    nodes = ast.walk(node)
    return {each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is context}


def _get_bound_names(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    return _get_names(statement, ast.Store)


def _get_local_names(statement: ast.stmt) -> set[str]:
    parameters = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    return parameters | _get_names(statement, ast.Store)


def _passes_every_case(
    part: Function, module: ast.Module, namespace: dict[str, Any], timeout: float | None
) -> bool:
    """Return whether the function in `module` agrees with the key. It stops at a difference."""
    namespace = dict(namespace)
    with (
        contextlib.suppress(Exception),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        with CallTimer(timeout) as timer, timer.limit_call():
            exec(ast.unparse(module), namespace)
        cases = part.get_cases()
        trials = (run_case(namespace[part.name], case, timeout) for case in cases)
        return all(
            part.are_equivalent(trial, key_trial) and not trial["changed"]
            for trial, key_trial in zip(trials, part.run_cases(part.key, cases), strict=True)
        )
    return False


def _describe_mutant(line_number: int, original_source: str, source: str) -> Mutant:
    lines = zip(original_source.splitlines(), source.splitlines(), strict=False)
    original, mutated = next((old.strip(), new.strip()) for old, new in lines if old != new)
    return Mutant(line_number, original, f"# {original}" if mutated == "pass" else mutated)


def _iter_mutations(module: ast.Module) -> Iterator[ast.expr | ast.stmt]:
    """Make each mutation of `module` in place, yield the node that it replaced, and undo it."""
    for statement in module.body:
        variable_names = sorted(_get_local_names(statement))
        for parent in list(ast.walk(statement)):
            for field_name, value in ast.iter_fields(parent):
                if field_name in ("annotation", "returns"):
                    continue
                is_list = isinstance(value, list)
                container: Any = value if is_list else vars(parent)
                for key in range(len(value)) if is_list else [field_name]:
                    node = container[key]
                    for replacement in _iter_replacements(node, variable_names):
                        container[key] = replacement
                        yield node
                    container[key] = node


def _replace_fields(node: ast.AST, **fields: Any) -> ast.AST:
    replaced = copy.copy(node)
    vars(replaced).update(fields)
    return replaced


def _list_confusable_names(name: str) -> list[str]:
    return next((list(group) for group in _CONFUSABLE_NAMES if name in group), [])


def _iter_replacements(node: Any, variable_names: list[str]) -> Iterator[ast.AST]:
    """Yield the nodes that may replace `node`. Some may be equal to it."""
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        for operator in _OPERATOR_REPLACEMENTS.get(type(node.op), []):
            yield _replace_fields(node, op=operator())
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.BoolOp(values=operands):
            yield from operands
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=alternative):
            yield from (body, alternative)
        case ast.Compare(ops=operators):
            for i, original in enumerate(operators):
                for operator in _OPERATOR_REPLACEMENTS.get(type(original), []):
                    yield _replace_fields(
                        node, ops=[*operators[:i], operator(), *operators[i + 1 :]]
                    )
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from map(ast.Constant, [value + 1, value - 1, value // 2])
        case ast.Constant(value=float(value)):
            yield from map(ast.Constant, [value + 1, value * 2, value / 2])
        case ast.Name(id=name, ctx=ast.Load()):
            names = variable_names if name in variable_names else _list_confusable_names(name)
            yield from (_replace_fields(node, id=other) for other in names)
        case ast.Attribute(attr=name):
            yield from (_replace_fields(node, attr=other) for other in _list_confusable_names(name))
        case ast.Call(func=function, args=arguments, keywords=keywords):
            yield from arguments[:1]  # the call is omitted
            if isinstance(function, ast.Attribute):
                yield function.value
            for keyword in keywords:
                yield _replace_fields(node, keywords=[k for k in keywords if k is not keyword])
        case ast.Assign() | ast.AugAssign() | ast.If() | ast.Expr(value=ast.Call()):
            yield ast.Pass()
