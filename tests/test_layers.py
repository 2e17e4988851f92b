"""Imports point only down the layers, and the heavy libraries load only when needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import rarelearn as rl

PACKAGE_DIRECTORY = Path(rl.__file__).parent
LAYERS = [
    "_compat _inputs _text _files _progress",
    "stats datasets",
    "models",
    "plots",
    "auditing explore practice",
    "course",
    "classroom",
    "cli __main__",
]
LAYER_INDEX = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
MODULES = sorted(
    {p.relative_to(PACKAGE_DIRECTORY) for p in PACKAGE_DIRECTORY.rglob("*.py")}
    - {Path("__init__.py")}
)


@pytest.mark.parametrize("module", MODULES, ids=Path.as_posix)
def test_module_imports_only_from_lower_layers(module):
    imported = set()
    for node in ast.walk(ast.parse((PACKAGE_DIRECTORY / module).read_bytes())):
        if isinstance(node, ast.ImportFrom):
            base = ["rarelearn", *module.parts][: -node.level] if node.level else []
            path = base + (node.module.split(".") if node.module else [])
            imported |= {[*path, alias.name][1] for alias in node.names if path[0] == "rarelearn"}
    layer_index = LAYER_INDEX[module.parts[0].removesuffix(".py")]
    assert [name for name in imported if LAYER_INDEX.get(name, 0) > layer_index] == []


def test_scores_and_numeric_check_import_no_slow_library(course_directory):
    program = """
import sys, rarelearn as rl
rl.exercises()
rl.auc([1, 0], [0.6, 0.1])
assert rl.exercise("empty-fold-chance").check(expected=1.2, probability=0.2939).status == "correct"
print(*{"sklearn", "scipy", "lightgbm", "matplotlib", "IPython"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []


def test_listing_every_exercise_does_not_import_pandas():
    program = """
import sys
from rarelearn.course.catalog import iter_all_exercises
print(len(list(iter_all_exercises())) > 0, "pandas" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split() == ["True", "False"]


@pytest.mark.slow
def test_keys_of_the_homeworks_do_not_import_scikit_learn():
    program = """
import sys
from pathlib import Path
from rarelearn.classroom.assignment.config import find_assignment_file, read_assignment
from rarelearn.practice.exercise import get_variant
for number in range(1, 6):
    for exercise in read_assignment(find_assignment_file(Path(f"hw{number}"))).exercises:
        get_variant(exercise, 1).render_solution()
print("sklearn" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False"]


@pytest.mark.parametrize("package", [rl, rl.plots, rl.explore], ids=lambda p: p.__name__)
def test_every_public_function_is_documented(package):
    public = {name: getattr(package, name) for name in package.__all__}
    assert [name for name, value in public.items() if callable(value) and not value.__doc__] == []
