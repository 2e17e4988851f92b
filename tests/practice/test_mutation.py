"""Mutation testing of a worked solution."""

import textwrap

import numpy as np

from rarelearn.practice.bank import Case, Function
from rarelearn.practice.mutation import Mutant, find_surviving_mutants


def find_survivors(code, *arguments):
    """Return the mutants of `f` in `code` that agree with it on a case for each argument."""
    code, namespace = textwrap.dedent(code).strip(), {"np": np}
    exec(code, namespace)
    cases = [Case("", argument) for argument in arguments]
    part = Function("f", "", "x", key=namespace["f"], cases=lambda _: cases)
    return find_surviving_mutants(part, code, namespace)


def test_floor_division_survives_until_a_case_has_a_remainder():
    code = "def f(x):\n    # A comment.\n    return x / 2"
    assert find_survivors(code, 4, 10) == [Mutant(3, "return x / 2", "return x // 2")]
    assert find_survivors(code, 4, 5) == []


def test_boundary_and_deleted_statement_survive_without_an_edge_case():
    code = """
        def f(x):
            x = abs(x)
            return x >= 50
    """
    mutated = {mutant.mutated for mutant in find_survivors(code, 1, 99)}
    assert {"# x = abs(x)", "return x > 50", "return x >= 51"} <= mutated
    assert find_survivors(code, -50, 49, 50, 99) == []


def test_helpers_and_constants_are_mutated_but_unrelated_code_is_not():
    code = """
        unrelated = 1 + 2
        LIMIT = 10
        def clip(x):
            return min(x, LIMIT)
        def f(x):
            return clip(x)
    """
    assert {mutant.line_number for mutant in find_survivors(code, 1, 2)} == {2, 4, 6}


def test_mutant_that_never_ends_is_killed(monkeypatch):
    monkeypatch.setattr("rarelearn.practice.mutation._MIN_TIMEOUT_SECONDS", 0.05)
    code = """
        def f(x):
            while x > 3:
                x -= 2
            return x
    """
    assert find_survivors(code, 2, 3, 4, 5, 8, 11) == []
