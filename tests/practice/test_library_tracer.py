"""Restricting a function to the libraries that its question allows."""

import gc
import sys

import pytest

import rarelearn as rl
from rarelearn.practice.bank import Case
from rarelearn.practice.function_runner import serialize_function_answer

IMPORTS = """
import functools, importlib, math, statistics
import numpy as np, pandas as pd, rarelearn as rl, scipy.special
from scipy.special import xlogy
from sklearn.metrics import log_loss as sklearn_loss
"""


def find_forbidden_libraries(code, allowed=("numpy",)):
    namespace = {"__name__": "__main__"}
    exec(IMPORTS + code, namespace)
    answer = serialize_function_answer(namespace["f"], [Case("", [0, 1], [0.2, 0.6])], allowed)
    assert answer["trials"][0]["error"] is None
    return answer.get("uses", [])


@pytest.mark.parametrize(
    ("code", "library"),
    [
        ("f = rl.log_loss", "rarelearn"),
        ("f = functools.partial(sklearn_loss, labels=[0, 1])", "sklearn"),
        ("f = lambda y, p: rl.log_loss(y, p)", "rarelearn"),
        ("f = lambda y, p: sklearn_loss(y, p)", "sklearn"),
        ("def g(y, p): return sklearn_loss(y, p)\nf = lambda y, p: g(y, p)", "sklearn"),
        ("f = lambda y, p: [sklearn_loss(y, p) for _ in 'a'][0]", "sklearn"),
        ("f = lambda y, p, g=sklearn_loss: g(y, p)", "sklearn"),
        ("f = lambda y, p: importlib.import_module('sklearn.metrics').log_loss(y, p)", "sklearn"),
        ("f = lambda y, p: xlogy(y, p).sum()", "scipy"),
        ("f = xlogy", "scipy"),
        ("f = lambda y, p: scipy.special.xlogy(y, p).sum()", "scipy"),
        ("def f(y, p):\n from scipy.special import xlogy\n return xlogy(y, p)", "scipy"),
        ("f = lambda y, p: pd.Series(p).mean()", "pandas"),
    ],
)
def test_direct_and_indirect_library_use_is_detected(code, library):
    assert find_forbidden_libraries(code) == [library]


@pytest.mark.parametrize(
    "code",
    [
        "f = lambda y, p: np.mean(np.unique(np.log(p)))",
        "from numpy import log\nf = lambda y, p: log(p).sum()",
        "f = lambda y, p: statistics.fmean(map(math.log, p))",
        "def f(y, p):\n print(p)\n pd = rl = 2\n return np.ma.masked_invalid(p).sum() * pd * rl",
        "def f(y, p):\n '''sklearn_loss, rl.log_loss'''\n return np.vectorize(lambda x: x)(p)",
    ],
)
def test_allowed_and_standard_libraries_and_unused_imports_are_not_reported(code):
    assert find_forbidden_libraries(code) == []


def test_calls_made_by_an_allowed_library_are_allowed():
    assert find_forbidden_libraries("f = lambda y, p: sklearn_loss(y, p)", ["sklearn"]) == []


def test_library_that_was_allowed_in_an_earlier_check_is_detected():
    code = "f = lambda y, p: sklearn_loss(y, p)"
    assert find_forbidden_libraries(code, ["sklearn"]) == []
    assert find_forbidden_libraries(code) == ["sklearn"]


def test_library_call_inside_a_callback_of_an_allowed_library_is_detected():
    code = "f = lambda y, p: np.vectorize(lambda _: sklearn_loss(y, p))(p)"
    assert find_forbidden_libraries(code) == ["sklearn"]


def test_empty_library_list_forbids_numpy():
    assert find_forbidden_libraries("f = lambda y, p: np.sum(p)", []) == ["numpy"]


def test_no_library_list_allows_every_library():
    assert find_forbidden_libraries("f = lambda y, p: sklearn_loss(y, p)", None) == []


def test_tracing_frees_its_monitor_and_restores_garbage_collection():
    find_forbidden_libraries("f = lambda y, p: sklearn_loss(y, p)", ["sklearn"])
    assert "rarelearn" not in map(sys.monitoring.get_tool, range(6))
    assert gc.isenabled()


def test_prompt_names_the_allowed_libraries():
    assert "Use NumPy alone." in repr(rl.exercise("write-log-loss"))


def test_rarelearn_counts_as_a_library(course_directory):
    verdict = rl.exercise("write-log-loss").check(rl.log_loss).parts["my_log_loss"]
    assert str(verdict) == "Uses a library. It uses `rl`. Write it yourself, with NumPy alone."
