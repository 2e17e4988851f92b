"""What ``rarelearn check`` warns of in an exercise that has no error."""

from pathlib import Path

import pytest

from tests.classroom.helpers import run_cli

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("course_directory")]

BANK = '''from rarelearn.practice.bank import *
EXERCISES = [
    Exercise(
        id="half", title="", question="",
        parts=[
            Function("half", "it", "x", lambda x: x / 2, lambda draw: [Case("six", 6)]),
            Number("odds", "it", lambda v: 0.25, [Mistake("Inverted", lambda v: 4, "")]),
            Number("twice", "it", lambda v: 0.5, follows=lambda v, odds: 2 * odds),
        ],
        code="""
            odds, twice = 0.25, 0.5
            def half(x):
                return x / 2
        """,
    )
]
'''
BOUNDS = ('4, "")]', '4, "")], bounds=(0, 99)')


def run_check(capsys, *edits):
    bank = BANK
    for old, new in edits:
        bank = bank.replace(old, new)
    Path("bank.py").write_text(bank)
    Path("hw.toml").write_text('title = "Quiz"\nbank = "bank.py"\n[exercises]\nhalf = 1')
    assert run_cli("check hw.toml") == 0
    return capsys.readouterr().out


def test_surviving_mutant_is_shown_at_its_line_of_the_bank(capsys):
    output = run_check(capsys, BOUNDS)
    assert "bank.py, line 13: this mutant earns full marks: return x // 2\n" in output
    assert output.endswith("No errors, but 1 warning to review: 1 question worth 1 in all.\n")


@pytest.mark.parametrize(
    "edit",
    [
        ('Case("six", 6)]', 'Case("six", 6), Case("seven", 7)]'),
        ("6)])", '6)], equivalent={"return x // 2": "x is even."})'),
    ],
)
def test_new_case_or_a_reason_removes_the_warning(edit, capsys):
    assert "All is well" in run_check(capsys, BOUNDS, edit)


def test_mistake_outside_the_default_bounds_is_shown(capsys):
    assert "line 7: the mistake 'Inverted' gives 4, which is outside" in run_check(capsys)


def test_function_that_cannot_be_mutated_is_shown(capsys):
    edits = [
        ("def half(x):\n                return x / 2", "from math import fabs as half"),
        ("x / 2", "x"),
    ]
    assert "half cannot be rebuilt from `code`" in run_check(capsys, BOUNDS, *edits)
