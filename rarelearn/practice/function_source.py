"""Serialize an author's function as source code, with everything that it refers to.

A handout with full feedback uses this for the ``score`` of a `Custom` part, so that the rest of the
bank stays private. cloudpickle does the same with bytecode, which only one version of Python can
load. The result is code: deserialize it only from the instructor's handout, never from a student.
"""

import ast
import inspect
import symtable
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from .data_serialization import deserialize_data, serialize_data

_HEADER = "from __future__ import annotations\n"  # so that no name in an annotation is needed


@lru_cache(maxsize=64)
def serialize_function(function: Callable[..., Any]) -> dict[str, Any]:
    """Return the ``source`` of `function`, and the ``data`` and other ``functions`` that it names.

    The source includes the imports that it needs, and binds it to ``name``. Raise a ValueError if
    it names anything else.
    """
    if not inspect.isfunction(unwrapped := inspect.unwrap(function)):
        raise ValueError(f"Expected a def or a lambda, but got {function!r:.80}.")
    module = ast.parse(Path(inspect.getfile(unwrapped)).read_bytes())
    definition = _find_definition(module, unwrapped)
    name = getattr(definition, "name", "function")
    source = ast.unparse(definition)
    if isinstance(definition, ast.Lambda):
        source = f"{name} = {source}"
    imports = dict(_iter_imports(module))
    values = unwrapped.__globals__ | dict(inspect.getclosurevars(unwrapped).nonlocals)
    stored: dict[str, Any] = {"name": name, "source": source, "data": {}, "functions": {}}
    global_names = set(_iter_global_names(symtable.symtable(_HEADER + source, "", "exec")))
    for global_name in sorted(global_names & values.keys() - {name}):
        value = values[global_name]
        if global_name in imports and value is unwrapped.__globals__.get(global_name):
            stored["source"] = f"{imports[global_name]}\n{stored['source']}"
        elif callable(value):
            stored["functions"][global_name] = serialize_function(value)
        else:
            stored["data"][global_name] = serialize_data(value)
    return stored


def deserialize_function(stored: dict[str, Any]) -> Any:
    """Run the code that `serialize_function` stored, and return the function."""
    namespace = {name: deserialize_data(value) for name, value in stored["data"].items()}
    namespace |= {name: deserialize_function(each) for name, each in stored["functions"].items()}
    exec(_HEADER + stored["source"], namespace)
    return namespace[stored["name"]]


def _find_definition(module: ast.Module, function: Any) -> ast.FunctionDef | ast.Lambda:
    """Return the node of `function`, which is identified by its first line and its parameters."""
    code = function.__code__
    definitions = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and [*getattr(node, "decorator_list", []), node][0].lineno == code.co_firstlineno
        and tuple(argument.arg for argument in node.args.posonlyargs + node.args.args)
        == code.co_varnames[: code.co_argcount]
    ]
    if len(definitions) != 1:
        raise ValueError(f"Line {code.co_firstlineno} has two functions. Put each on its own line.")
    return definitions[0]


def _iter_imports(module: ast.Module) -> Iterator[tuple[str, str]]:
    """Yield each name that an absolute, top-level import binds, with a statement that binds it."""
    for node in module.body:
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            prefix = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                yield (
                    alias.asname or alias.name.split(".")[0],
                    f"{prefix}import {ast.unparse(alias)}",
                )


def _iter_global_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _iter_global_names(child)
