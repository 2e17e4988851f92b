"""Running a learner's function, and the feedback on what it did."""

import re
import signal
import sys

import numpy as np
import pytest

import rarelearn as rl
from rarelearn.course import catalog
from rarelearn.practice.bank import Case, Function
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.function_runner import run_case

pytestmark = pytest.mark.usefixtures("course_directory")


def check_function(function):
    return rl.exercise("write-log-loss").check(my_log_loss=function)


def compute_loss(y, p):
    return -np.log(np.where(y == 1, p, 1 - p)).mean()


def compute_loss_in_place(y, p):
    p[y == 0] = 1 - p[y == 0]
    return -np.log(p).mean()


def do_nothing(y, p):
    """Still to do."""


def print_and_raise(y, p):
    print("rows:", len(y), "\n```\n<b>")
    return np.mean(y[99])


@pytest.mark.parametrize(
    ("function", "status", "pattern"),
    [
        (compute_loss, "correct", r"all \d+ inputs"),
        (lambda y, p: ..., "blank", "Replace"),
        (do_nothing, "blank", "Replace"),
        (0.3375, "invalid", "the function itself"),
        (
            lambda y, p: compute_loss(y, p) * (1 // int(y.any())),
            "mistake",
            "no events.*ZeroDivisionError",
        ),
        (lambda y, p: sys.exit(), "mistake", "the example.*SystemExit"),
        (lambda y: 0, "mistake", "TypeError"),
        (lambda y, p: print(compute_loss(y, p)), "mistake", "Returns nothing.*the example"),
        (compute_loss_in_place, "mistake", "Changes its input.*the example"),
        (lambda y, p: -np.log(0.4 * 0.81 * 0.8) / 4, "mistake", "Only knows.*a few rows"),
        (lambda y, p: compute_loss(y, p) * (1 + 3e-6), "correct", r"all \d+ inputs"),  # six digits
        (
            lambda y, p: compute_loss(y, p.clip(1e-15)),
            "mistake",
            "an event given a risk of 0.*not `inf`",
        ),
        (lambda y, p: compute_loss(y, p) + 1, "wrong", "the example, it returned"),
    ],
)
def test_feedback_names_the_behaviour_and_the_case(function, status, pattern, capsys):
    feedback = check_function(function)
    assert feedback.status == status
    assert re.search(pattern, feedback.message)
    assert capsys.readouterr() == ("", "")


def test_error_feedback_shows_the_failing_line():
    line_number = print_and_raise.__code__.co_firstlineno + 2
    assert f"line `{line_number}: return np.mean(y[99])`" in check_function(print_and_raise).message


def test_error_feedback_shows_escaped_stdout():
    html = check_function(print_and_raise)._repr_html_()
    assert "<code>rows: 4 \n```\n&lt;b&gt;\n</code>" in html


def test_error_feedback_ends_with_a_call_that_reproduces_the_error():
    call = check_function(print_and_raise).message.splitlines()[-1].strip()
    with pytest.raises(IndexError, match="index 99 is out of bounds"):
        eval(call, {"np": np, "my_log_loss": print_and_raise})


def test_infinite_loop_times_out_once_and_its_case_is_named(monkeypatch):
    def loop_without_events(y, p):
        calls.append(len(y))
        while not y.any():
            print("again")
        return compute_loss(y, p)

    calls = []
    monkeypatch.setattr("rarelearn.practice.parts.function.CALL_TIMEOUT_SECONDS", 0.5)
    previous_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as in a background job
    verdict = check_function(loop_without_events).parts["my_log_loss"]
    assert signal.signal(signal.SIGINT, previous_handler) == signal.SIG_IGN
    assert verdict.mistake == "Does not end"
    assert re.search("no events.*stopped", verdict.message)
    assert len(calls) < 6
    assert len(verdict.message) < 3000


def test_captured_stdout_returns_the_number_of_characters_written():
    trial = run_case(lambda text: sys.stdout.write(text), Case("a word", "four"))
    assert trial["value"] == 4


def test_keyboard_interrupt_propagates():
    def raise_interrupt(y, p):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check_function(raise_interrupt)


@pytest.mark.parametrize("trial", [None, 3.0, "text", [], {"value": 1.0}])
def test_malformed_trials_are_invalid(trial):
    exercise = next(e for e in catalog.iter_all_exercises() if e.kind == "function")
    variant = get_variant(exercise, 0)
    part = next(part for part in exercise.parts if isinstance(part, Function))
    for trials in (trial, [trial] * len(part.get_cases())):
        feedback = variant.grade_answers({part.name: {"trials": trials}})
        assert feedback.parts[part.name].status == "invalid"
