"""Lesson 15's keys do not depend on the audit's defaults, and earlier answers keep their marks."""

from dataclasses import replace

import pytest

import rarelearn as rl
from rarelearn.course import catalog
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.parts.number import Number

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("course_directory")]

ALL_RULES = "0 < height < length and shucked_weight <= whole_weight"
# By variant: the saving from the default audit of 0.1.0, and from that of 0.2.0.
RELEASED_SAVINGS = {
    0: (2111, 2121),
    1: (1429, 1494),
    2: (1691, 1799),
    3: (1588, 1779),
    4: (1861, 1797),
    5: (2007, 2232),
}


def grade_saving(number, **answers):
    return rl.exercise("audit-the-abalone").variant(number).check(**answers).parts["saving"]


def run_default_audit(query):
    """Return the audit that variant 0 asked for before it named a model."""
    X, y = rl.datasets.abalone()
    return rl.audit(X.assign(old=y).query(query), "old", miss=150, seed=1)


def compute_saving(audit):
    flagged, is_event = audit.oof["prob"] >= audit.threshold, audit.oof["observed"] == 1
    return (~is_event & ~flagged).sum() - 150 * (is_event & ~flagged).sum()


@pytest.mark.parametrize("exercise_id", ["audit-the-abalone", "audit-then-predict"])
def test_keys_and_mistakes_are_computed_without_an_audit(exercise_id, monkeypatch):
    monkeypatch.setattr(rl, "audit", None)
    exercise = replace(catalog.find_exercise(exercise_id))  # a copy has no cached variants
    values = get_variant(exercise, 7).values
    assert all(part.serialize(values, include_keys=True)["mistakes"] for part in exercise.parts)


@pytest.mark.parametrize(("number", "savings"), RELEASED_SAVINGS.items())
def test_saving_from_each_release_is_correct(number, savings):
    assert [grade_saving(number, saving=saving).message for saving in savings] == ["Right."] * 2


@pytest.mark.parametrize(("rows", "saving"), [(4174, 1643), (4172, 1977), (4171, 2071)])
def test_follow_through_from_version_0_2_is_credited(rows, saving):
    assert grade_saving(0, rows=rows, saving=saving).status == "carried"


def test_saving_from_the_installed_default_model_is_correct():
    saving = compute_saving(run_default_audit(ALL_RULES))
    assert grade_saving(0, saving=saving).status == "correct"


def test_saving_from_the_default_models_mean_counts_is_correct():
    audit = run_default_audit(ALL_RULES)
    scores = audit.summary.loc["model"]
    cleared = round(scores["specificity"] * (audit.rows - audit.events))
    missed = round((1 - scores["sensitivity"]) * audit.events)
    assert grade_saving(0, saving=cleared - 150 * missed).status == "correct"


def test_follow_through_from_the_installed_default_model_is_credited():
    audit = run_default_audit("height > 0")
    assert grade_saving(0, rows=audit.rows, saving=compute_saving(audit)).status == "carried"


@pytest.mark.parametrize("is_sealed", [False, True])
@pytest.mark.parametrize(
    ("risk", "is_correct"), [(0.027545, True), (0.0275, True), (0.027434, False), (0.0274, False)]
)
def test_lowest_risk_is_distinguished_from_the_default_penalty(risk, is_correct, is_sealed):
    given = {"diameter": 0.56, "weight": 0.55}
    exercise = replace(catalog.find_exercise("audit-then-predict"), default=given)
    [part], values = exercise.parts, get_variant(exercise, 0).values
    if is_sealed:
        part = Number.deserialize(part.serialize(values, include_keys=True))
    assert (part.grade_answer(risk, values).status == "correct") == is_correct
