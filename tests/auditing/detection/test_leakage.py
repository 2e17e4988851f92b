"""Leaks must not inflate a score, and legitimate predictors must be kept."""

import numpy as np
import pandas as pd
import pytest

import rarelearn as rl
from tests.auditing.helpers import (
    any_line_contains,
    find_leakage,
    get_auc,
    make_patients,
    prepare_table,
    run_fast_audit,
)

pytestmark = pytest.mark.slow


LEAKS = {
    "a copy": lambda y, rng: y,
    "a reversed copy with one error": lambda y, rng: (1 - y).mask(y.index == 0, y),
    "a value": lambda y, rng: 10 * y + rng.randn(len(y)),
    "both tails": lambda y, rng: y * rng.choice([-9, 9], len(y)) + rng.randn(len(y)),
    "an amount, for most events": lambda y, rng: y * (rng.rand(len(y)) < 0.7) * rng.rand(len(y)),
    "categories": lambda y, rng: np.where(
        y, rng.choice(list("ab"), len(y)), rng.choice(list("cd"), len(y))
    ),
    "a category of most events": lambda y, rng: np.where(
        y * rng.rand(len(y)) > 0.3, "morgue", rng.choice(list("abc"), len(y))
    ),
    "filled in for events": lambda y, rng: np.where(y, rng.randn(len(y)), np.nan),
    "missing for events": lambda y, rng: np.where(
        y + rng.rand(len(y)) > 0.95, np.nan, rng.randn(len(y))
    ),
    "a note on events": lambda y, rng: np.where(
        y, rng.choice(list("abcdefghijklmno"), len(y)), "?"
    ),
}


@pytest.mark.parametrize("make_leak", LEAKS.values(), ids=LEAKS)
def test_leaking_column_is_set_aside(make_leak):
    frame = make_patients()
    report = run_fast_audit(frame.assign(extra=make_leak(frame["died"], np.random.RandomState(1))))
    assert any_line_contains(report.warnings, "'extra'", "gives the outcome away")
    assert list(report.set_aside) == ["extra"]
    assert get_auc(report) == get_auc(run_fast_audit(frame))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("effect_size", "expects_warning"), [(1.2, False), (2.6, True)])
def test_strong_legitimate_predictor_is_kept(effect_size, expects_warning, seed):
    frame = make_patients(seed=seed)
    troponin = np.random.RandomState(seed + 9).normal(effect_size * frame["died"]).round(1)
    report = run_fast_audit(frame.assign(troponin=troponin))
    assert not report.set_aside
    assert any_line_contains(report.warnings, "'troponin'", "kept") == expects_warning


@pytest.mark.parametrize("keep", ["test", ["test"], ("age", "test")])
def test_keep_overrides_leak_exclusion(keep):
    frame = make_patients()
    report = run_fast_audit(frame.assign(test=frame["died"]), keep=keep)
    assert get_auc(report) == 1
    assert any_line_contains(report.changes, "Kept 'test'")


def test_leak_across_two_columns_gets_warning():
    frame = make_patients()
    billed = np.random.RandomState(1).normal(0, 3, len(frame))
    report = run_fast_audit(frame[["died"]].assign(billed=billed, paid=billed - frame["died"]))
    assert any_line_contains(report.warnings, "several columns")


def test_heart_failure_follow_up_time_is_set_aside():
    records = rl.datasets.heart_failure_records()
    report = rl.audit(records, "death")
    without_time = rl.audit(records.drop(columns="time"), "death")
    with_time = rl.audit(records, "death", keep=["time"])
    assert any_line_contains(report.warnings, "'time'", "leak")
    assert get_auc(report) == get_auc(without_time) < get_auc(with_time) - 0.1
    assert not any_line_contains(without_time.warnings, "leak")


def test_follow_up_time_passed_as_time_gets_warning():
    report = run_fast_audit(rl.datasets.heart_failure_records(), "death", time="time")
    assert any_line_contains(report.warnings, "length of follow-up")


@pytest.mark.parametrize("name", ["days", "TIMESTRK", "tte", "seguimiento"])
def test_renamed_follow_up_time_is_only_suspect(name):
    records = rl.datasets.heart_failure_records().rename(columns={"time": name})
    assert find_leakage(prepare_table(records, "death")).suspects == [name]


def test_columns_with_high_likelihood_ratio_are_all_suspects():
    frame = make_patients(900)
    rng = np.random.RandomState(1)
    for name, sensitivity in {"first": 0.88, "second": 0.5, "third": 0.4}.items():
        frame[name] = rng.rand(900) < np.where(frame["died"], sensitivity, 0.025)
    assert set(find_leakage(prepare_table(frame)).suspects) == {"first", "second", "third"}


def test_dominant_predictor_is_suspect_but_not_possible_leak():
    frame = make_patients(2000).drop(columns="age")
    leakage = find_leakage(prepare_table(frame))
    assert (leakage.suspects, leakage.possible_leaks, leakage.leaks) == (["marker"], [], [])
    assert not any_line_contains(run_fast_audit(frame).warnings, "leak")


def test_noise_and_evenly_spread_signal_have_no_suspects():
    rng = np.random.RandomState(0)
    frame = pd.DataFrame(rng.randn(2000, 12))
    noise = frame.assign(died=rng.rand(2000) < 0.1)
    even_signal = frame.assign(died=rng.logistic(0.4 * frame.sum(axis=1)) > 3)
    assert find_leakage(prepare_table(noise)).suspects == []
    assert find_leakage(prepare_table(even_signal)).suspects == []


@pytest.mark.parametrize(
    "load_dataset", [rl.datasets.heart_failure, rl.datasets.wine, rl.datasets.abalone]
)
def test_course_datasets_keep_every_column(load_dataset):
    X, y = load_dataset()
    report = run_fast_audit(X.assign(died=y))
    assert not report.set_aside
    assert not any_line_contains(report.warnings, "leak")


def test_codes_that_determine_outcome_are_a_leak_not_groups():
    frame = make_patients(3000)
    rng = np.random.RandomState(1)
    code = np.where(frame["died"], rng.randint(3, size=3000), rng.randint(3, 30, 3000))
    report = run_fast_audit(frame.assign(code=[f"c{value}" for value in code]))
    assert "leak" in report.set_aside["code"]
    assert "groups" not in report.plan
