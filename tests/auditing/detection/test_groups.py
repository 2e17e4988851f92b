"""Related rows are detected from their values, and kept in one fold."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

from tests.auditing.helpers import (
    any_line_contains,
    get_auc,
    make_patients,
    prepare_table,
    run_fast_audit,
)
from tests.benchmarks import evidence

pytestmark = pytest.mark.slow


def make_repeated_visits():
    """Return a table of noise with five nearly equal rows per person, and each row's person."""
    rng = np.random.RandomState(2)
    person = np.arange(150).repeat(5)
    frame = pd.DataFrame(rng.randn(150, 4)[person] + 0.01 * rng.randn(750, 4))
    return frame.assign(died=person % 6 == 0), person


@pytest.mark.parametrize(
    "add_id",
    [
        lambda f, person: f.assign(patient_id=person),
        lambda f, person: f.assign(who=[f"s{i:03}" for i in person], visit_id=range(750)),
        lambda f, person: f.set_axis(pd.Index(person, name="subject")),
        lambda f, person: f.iloc[person * 5],
        lambda f, person: f.assign(card=4_000_000_000 + 7_654_321 * person),
    ],
    ids=["numbers", "text", "index", "repeated rows", "long numbers"],
)
def test_related_rows_are_detected_and_kept_in_one_fold(add_id):
    frame, person = make_repeated_visits()
    nearest_neighbors = KNeighborsClassifier(3)
    assert get_auc(run_fast_audit(frame, model=nearest_neighbors)) > 0.95
    report = run_fast_audit(add_id(frame, person), model=nearest_neighbors)
    assert any_line_contains(report.warnings, "groups=")
    assert report.oof["fold"].groupby(person).nunique().max() == 1
    assert get_auc(report) < 0.65


def test_chance_duplicates_are_not_groups():
    frame = make_patients()
    assert not any_line_contains(run_fast_audit(frame[["age", "ward", "died"]]).warnings, "groups=")


def test_id_that_crosses_user_groups_gets_warning():
    frame, person = make_repeated_visits()
    report = run_fast_audit(frame.assign(patient_id=person), groups=np.arange(750) % 10)
    assert any_line_contains(report.warnings, "'patient_id'", "more than one of your groups")


def test_forest_shows_no_skill_on_noise_repeated_within_patients():
    frame, person = evidence.make_visits(np.random.RandomState(0), 300, 8)
    forest = RandomForestClassifier(20)
    assert get_auc(run_fast_audit(frame, model=forest, groups=frame.index)) > 0.9
    report = run_fast_audit(frame, model=forest)
    assert list(report.set_aside) == ["number"]
    assert report.oof["fold"].groupby(person).nunique().max() == 1
    assert report.summary.loc["model", "auc_low"] < 0.5


@pytest.mark.parametrize("convert", [lambda n: n, lambda n: n.astype(str)], ids=["numbers", "text"])
def test_18_digit_ids_stay_distinct(convert):
    frame, person = evidence.make_visits(np.random.RandomState(0), 200, 4)
    frame["number"] = convert(10**17 + person)
    assert prepare_table(frame).groups.max() + 1 == 200
    assert prepare_table(frame, groups="number").groups.max() + 1 == 200


def test_coarser_of_two_nested_ids_defines_groups():
    frame, person = evidence.make_visits(np.random.RandomState(0), 150, 6)
    frame = frame.assign(
        stay=np.arange(900) // 2, dose=np.random.RandomState(1).rand(450).repeat(2)
    )
    table = prepare_table(frame)
    np.testing.assert_array_equal(table.groups, person)
    assert set(table.set_aside) == {"number", "stay"}


def test_per_patient_measurement_defines_groups_and_is_kept():
    frame, person = evidence.make_visits(np.random.RandomState(0), 150, 6)
    table = prepare_table(frame.assign(number=np.random.RandomState(1).rand(150)[person]))
    np.testing.assert_array_equal(table.groups, person)
    assert not table.set_aside


def test_patient_age_is_neither_id_nor_second_grouping():
    frame, person = evidence.make_visits(np.random.RandomState(0), 300, 8)
    frame.insert(0, "age", np.random.RandomState(1).randint(30, 90, 300)[person])
    for groups, warning_count in [(None, 1), ("number", 0)]:
        table = prepare_table(frame, groups=groups)
        np.testing.assert_array_equal(table.groups, person)
        assert "age" in table.X
        assert len(table.warnings) == warning_count


@pytest.mark.parametrize(
    "name",
    [name for name in evidence.INDEPENDENT_SETTINGS if ",000" not in name and "*" not in name],
)
def test_independent_rows_are_not_grouped_and_keep_every_column(name):
    rates = evidence.measure_false_positive_rates(evidence.INDEPENDENT_SETTINGS[name], range(3))
    assert rates.tolist() == [0, 0]


@pytest.mark.parametrize(
    "name", [name for name in evidence.GROUPED_SETTINGS if "one outcome" in name]
)
def test_people_with_one_outcome_each_are_grouped_or_scored_both_ways(name):
    grouped, checked, _ = evidence.measure_detection_rates(
        evidence.GROUPED_SETTINGS[name], range(3)
    )
    assert (checked if name.startswith("40 × 100") else grouped) == 1


def test_crossed_groupings_are_not_merged():
    frame, person = evidence.make_visits(np.random.RandomState(0), 300, 8)
    rng = np.random.RandomState(1)
    day = rng.randint(200, size=len(frame))
    frame = frame.assign(day=day, heat=rng.rand(200)[day] + 0.01 * rng.rand(len(frame)))
    table = prepare_table(frame.assign(died=frame["died"] | (rng.rand(200) < 0.05)[day]))
    np.testing.assert_array_equal(table.groups, person)
    assert any_line_contains(table.warnings, "'day'", "more than one of the groups")


def test_matches_among_correlated_counts_are_not_duplicates():
    make_table = evidence.INDEPENDENT_SETTINGS["8 sparse counts, 2,000 rows"]
    assert evidence.measure_false_positive_rates(make_table, range(4))[0] == 0


def test_oversampled_events_are_grouped_with_their_originals():
    frame = make_patients(1000)
    frame = pd.concat([frame, *[frame[frame["died"] == 1]] * 4])
    table = prepare_table(frame.reset_index(drop=True))
    np.testing.assert_array_equal(table.groups, frame.index)


def test_seven_patients_with_one_outcome_each_get_no_scores():
    frame, _ = evidence.make_visits(np.random.RandomState(0), 7, 40, prevalence=0.4)
    assert "lie in 3 groups" in run_fast_audit(frame).refusal


def test_verdict_says_that_detected_groups_recur_in_time():
    frame, _ = evidence.make_visits(np.random.RandomState(0), 100, 6, prevalence=0.2)
    report = run_fast_audit(frame, time=np.arange(600) % 6)
    assert "later rows of the same groups" in report.verdict


def test_repeated_table_is_reported_as_identical_rows():
    table = prepare_table(pd.concat([make_patients(250)] * 3))
    assert any_line_contains(table.warnings, "identical predictors")


def test_three_duplicates_among_hundreds_of_events_are_not_groups():
    frame = make_patients(3000)
    duplicates = frame[frame["died"] == 1].head(3)
    assert prepare_table(pd.concat([frame, duplicates], ignore_index=True)).groups is None


def test_score_computed_from_small_integers_is_not_a_group_id():
    rng = np.random.RandomState(0)
    counts = rng.randint(8, size=(5000, 3))
    died = rng.rand(5000) < expit(-5 + counts @ [0.2, -0.2, 0.5])
    frame = pd.DataFrame(counts).assign(score=counts @ [1.37, 0.291, 0.0533], died=died)
    assert prepare_table(frame).groups is None


@pytest.mark.parametrize("floor_count", [200, 600])
def test_rows_at_a_detection_limit_are_not_one_group(floor_count):
    frame = make_patients(1000)
    at_floor = frame.assign(age=0, marker=0, income=0, ward="north", died=0).head(floor_count)
    groups = prepare_table(pd.concat([frame, frame, at_floor], ignore_index=True)).groups
    assert len(set(groups[2000:])) == floor_count


def test_leak_with_repeated_values_is_not_a_group_id():
    frame = make_patients(3000)
    leak = (frame["died"] * 0.9 + frame["age"] / 1000 + (frame["ward"] == "east") / 7000).round(5)
    table = prepare_table(frame.assign(leak=leak))
    assert table.groups is None
    assert not table.ambiguous


@pytest.fixture
def sorted_children():
    """Return a table whose ids were assigned after sorting by outcome, and its random state."""
    rng = np.random.RandomState(0)
    outcomes = rng.rand(400, 4) < rng.beta(0.5, 3, (400, 1))
    outcomes = outcomes[np.lexsort(outcomes.T)]
    frame = pd.DataFrame({"child": np.arange(1600) // 4, "noise": rng.rand(1600)})
    return frame.assign(died=outcomes.ravel()), rng


def test_id_assigned_after_sorting_by_outcome_is_set_aside(sorted_children):
    frame, _ = sorted_children
    report = run_fast_audit(frame)
    assert list(report.set_aside) == ["child"]
    assert get_auc(report) < 0.6


def test_sorted_measurement_is_not_a_group_id(sorted_children):
    frame, rng = sorted_children
    ages = np.sort(rng.randint(20, 100, 1600))
    sorted_by_age = frame.assign(child=ages, died=rng.rand(1600) < (ages - 19) / 300)
    assert not run_fast_audit(sorted_by_age).set_aside
    assert prepare_table(sorted_by_age).groups is None
