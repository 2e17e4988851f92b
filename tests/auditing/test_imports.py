"""The audit's modules import in one direction."""

import ast
import graphlib
import importlib.util
from pathlib import Path

import pytest

from rarelearn import auditing

PACKAGE_DIRECTORY = Path(auditing.__file__).parent
# Each may import only from itself and from those before it.
STAGES = [
    "formatting",
    "notes",
    "ingest",
    "modeling",
    "detection",
    "reporting",
    "_audit",
    "_validate",
]


@pytest.fixture(scope="module")
def import_graph():
    """Map each module to those that it imports, including in functions and for type checking."""
    paths = {
        ".".join(path.relative_to(PACKAGE_DIRECTORY).with_suffix("").parts): path
        for path in PACKAGE_DIRECTORY.rglob("*.py")
        if path.name != "__init__.py"
    }
    graph = {}
    for module, path in paths.items():
        package = f"{auditing.__name__}.{module}".rpartition(".")[0]
        imported = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                source = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), package
                )
                imported |= {source, *(f"{source}.{alias.name}" for alias in node.names)}
        graph[module] = {name for name in paths if f"{auditing.__name__}.{name}" in imported}
    return graph


def get_stage_index(module):
    return STAGES.index(module.partition(".")[0])


def test_imports_have_no_cycle(import_graph):
    assert "reporting.figure" in import_graph["reporting.report"]  # imported inside a function
    graphlib.TopologicalSorter(import_graph).prepare()  # raises CycleError


def test_no_module_imports_from_later_stage(import_graph):
    violations = [
        (module, dependency)
        for module, dependencies in import_graph.items()
        for dependency in dependencies
        if get_stage_index(dependency) > get_stage_index(module)
    ]
    assert violations == []
