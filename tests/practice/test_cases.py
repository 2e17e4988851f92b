"""A function's cases: one suite for every variant, tables as arguments, and comparable results."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from rarelearn.practice.bank import Case, Exercise, Function, Values
from rarelearn.practice.cases import MAX_SUITE_LENGTH
from rarelearn.practice.data_serialization import deserialize_data, serialize_data
from rarelearn.practice.parts import deserialize_part
from rarelearn.practice.question import Question

pytestmark = pytest.mark.usefixtures("course_directory")
VALUES = Values(stream="s")
VISITS = pd.DataFrame(
    {
        "site": pd.Categorical(["b", "a", None], ["b", "a", "c"], ordered=True),
        "day": pd.DatetimeIndex(["2020-03-01 00:00", None, "2020-03-03 08:30"]).as_unit("us"),
        "age": [61.5, np.nan, np.inf],
        "note": ["nan", "it's", "<b>"],
        "died": [0, 1, 0],
        7: [True, False, True],
    },
    index=pd.Index([30, 10, 10], name="patient"),
)
TABLES = [
    VISITS,
    VISITS.set_index(["note", "died"]),
    VISITS.reset_index(drop=True),
    VISITS.assign(day=VISITS["day"].dt.tz_localize("Europe/Oslo")),
]


def create_part(key, cases, **options):
    return Function("f", "it", "x", key=key, cases=cases, **options)


def check_function(part, function, number=0):
    exercise = Exercise(id="x", title="", question="", parts=[part])
    return Question(exercise, number).check(function).parts["f"]


def assert_tables_equal(actual, expected):
    def normalize_time_unit(table):  # pandas 2 parses to nanoseconds
        return table.assign(day=table["day"].dt.as_unit("us"))

    pd.testing.assert_frame_equal(normalize_time_unit(actual), normalize_time_unit(expected))


def test_function_that_is_wrong_on_half_of_the_draws_fails_on_every_variant():
    part = create_part(abs, lambda draw: [Case("one", 1), Case("any", draw.integer(-99, 99))])
    assert {check_function(part, lambda x: x, number).status for number in range(64)} == {"wrong"}


def test_suite_starts_with_the_example_and_has_no_repeated_case():
    part = create_part(abs, lambda draw: [Case("one", 1), Case("any", draw.integer(1, 3))])
    assert part.get_cases()[0].label == "one"
    assert sorted(case.arguments for case in part.get_cases()) == [[1], [2], [3]]


def test_drawing_stops_once_the_suite_is_large():
    part = create_part(len, lambda draw: [Case("long", draw.decimals(4000, 0, 1))])
    *earlier_lengths, last_length = (len(case.json) for case in part.get_cases())
    assert sum(earlier_lengths) <= MAX_SUITE_LENGTH < sum(earlier_lengths) + last_length


def test_removed_case_is_not_graded_but_stays_in_the_draw():
    part = create_part(abs, lambda _: [Case("one", 1), Case("minus", -2)], removed_cases=["minus"])
    assert check_function(part, lambda x: x).status == "correct"
    assert len(part.draw_variant_cases(VALUES)) == 2


def test_added_cases_are_graded_but_do_not_affect_the_draw():
    part = create_part(abs, lambda _: [Case("one", 1)], added_cases=lambda _: [Case("minus", -2)])
    assert "On minus, it returned `-2`, not `2`" in check_function(part, lambda x: x).message
    assert [case.label for case in part.draw_variant_cases(VALUES)] == ["one"]


@pytest.mark.parametrize("cases", [lambda _: [], lambda _: Case("one", 1), lambda _: [(1,)]])
def test_cases_must_be_a_non_empty_list(cases):
    with pytest.raises(ValueError, match="Case"):
        create_part(abs, cases).get_cases()


@pytest.mark.parametrize("table", TABLES)
def test_table_argument_survives_a_handout(table):
    part = create_part(len, lambda _: [Case("visits", table)])
    restored = deserialize_part(json.loads(json.dumps(part.serialize(VALUES, False))))
    assert_tables_equal(restored.get_cases()[0].create_arguments()[0], table)


@pytest.mark.parametrize("table", TABLES)
def test_code_in_feedback_builds_the_same_table(table):
    [rebuilt] = eval(Case("", [table]).format_arguments(), {"pd": pd, "np": np})
    assert_tables_equal(rebuilt, table)


@pytest.mark.parametrize(
    ("function", "status"),
    [
        (lambda x: x.loc[x["died"].eq(0), ["day", "age"]], "correct"),
        (lambda x: x[["day", "age"]][:2], "wrong"),
        (lambda x: x.query("died == 0")[["day", "age"]].assign(day=pd.Timestamp(0)), "wrong"),
        (lambda x: x[x.pop("died") == 0][["day", "age"]], "mistake"),  # it changes its input
    ],
)
def test_function_of_a_table_is_compared_on_every_column(function, status):
    part = create_part(lambda x: x[x["died"] == 0][["day", "age"]], lambda _: [Case("", VISITS)])
    assert check_function(part, function).status == status


DEATHS = pd.DataFrame({"year": [2021, 2019, 2021], "y": [1, 0, 0], "age": [70, 50, 60]})


def compute_rates(x, **options):
    return x.groupby("year", **options)["y"].mean()


def sort_named_rows(x, **options):
    return x.set_axis(["a", "b", "c"]).sort_values("age", **options)


@pytest.mark.parametrize(
    ("key", "function", "status"),
    [
        (compute_rates, lambda x: compute_rates(x, sort=False), "correct"),
        (compute_rates, lambda x: compute_rates(x).to_dict(), "correct"),
        (compute_rates, lambda x: compute_rates(x).to_numpy(), "correct"),
        (compute_rates, lambda x: compute_rates(x).set_axis([2021, 2019]), "wrong"),
        (lambda x: x.y.value_counts(), lambda x: (1 - x.y).value_counts(), "wrong"),
        (lambda x: x.y.value_counts(), lambda x: x.groupby("y").size(), "correct"),
        (
            lambda x: x.sort_values("age"),
            lambda x: x.sort_values("age", ignore_index=True),
            "correct",
        ),
        (lambda x: x.sort_values("age"), lambda x: x.copy(), "wrong"),
        (sort_named_rows, lambda x: sort_named_rows(x, ascending=False), "wrong"),
        (lambda x: x.mean(), lambda x: x.mean().sort_index(), "correct"),
        (lambda x: {9, 10}, lambda x: [9, 10], "correct"),
        (lambda x: {9, 10}, lambda x: [9, 10, 10], "wrong"),
    ],
)
def test_labels_are_compared_and_order_only_where_the_key_chose_one(key, function, status):
    part = create_part(key, lambda _: [Case("", DEATHS)])
    assert check_function(part, function).status == status


def test_example_shows_labels_and_sets():
    part = create_part(lambda x: (compute_rates(x), {9}), lambda _: [Case("", DEATHS)])
    assert "returns `[{2019: 0, 2021: 0.5}, {9}]`" in part.format_prompt(VALUES)


def test_tiny_results_are_refused_until_the_tolerance_is_stated():
    def create_cases(draw):
        return [Case("one", [0.5]), Case("forty", draw.decimals(40, 0.1, 0.5))]

    assert "0 would pass" in create_part(np.prod, create_cases).find_key_error(VALUES)
    part = create_part(np.prod, create_cases, abs_tolerance=0)
    assert part.find_key_error(VALUES) == ""
    assert check_function(part, lambda x: np.prod(x).round(9)).status == "wrong"
    assert check_function(part, lambda x: np.exp(np.log(x).sum())).status == "correct"


def test_every_value_of_a_series_with_repeated_labels_is_compared():
    part = create_part(lambda x: pd.Series(x, ["a", "a"]), lambda _: [Case("", [1, 2])])
    assert check_function(part, lambda x: pd.Series([9, 2], ["a", "a"])).status == "wrong"


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (lambda x: LinearRegression().fit([[0], [x]], [0, 1]), "returns a LinearRegression that"),
        (lambda x: (x, {"model": LinearRegression()}), "cannot be compared"),
        (lambda x: lambda y: x, "returns a function that"),
        (lambda x: np.zeros(20_000), "returns a ndarray that"),
        (lambda x: "a" * 2000, "returns a long str that"),
        (lambda x: None, "None on every case"),
        (lambda x: np.full(9000, 1 / 3), "too large to record"),
    ],
)
def test_key_whose_results_cannot_be_compared_is_an_error(key, message):
    part = create_part(key, lambda draw: [Case("a number", draw.integer(1, 999))])
    assert re.search(message, part.find_key_error(VALUES))


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(
    st.recursive(
        SCALARS | st.sets(SCALARS),
        lambda items: st.lists(items) | st.tuples(items, items) | st.dictionaries(SCALARS, items),
        max_leaves=10,
    )
)
def test_plain_data_survives_json(value):
    assert deserialize_data(json.loads(json.dumps(serialize_data(value)))) == value
