"""Each part type, at the boundaries of what it accepts."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from rarelearn.practice.bank import Case, Choice, Count, Function, Mistake, Number, Option, Values
from rarelearn.practice.comparison import are_values_close
from rarelearn.practice.function_runner import serialize_function_answer
from rarelearn.practice.parts import deserialize_part

VALUES = Values(stream="")


def create_number(key, **kwargs):
    return Number("x", "it", key=lambda v: key, **kwargs)


@pytest.mark.parametrize(
    ("key", "tolerance", "accepted", "rejected"),
    [
        (0.123, 0, [0.12, 0.116, 0.1279], [0.13, 0.114, 0.1281]),
        (0.125, 0, [0.12, 0.13], [0.11, 0.14]),  # a tie may be rounded either way
        (0.123, 0.01, [0.1379, 0.1081], [0.1381, 0.1079]),
    ],
)
def test_number_is_correct_within_half_a_unit_in_the_last_place(key, tolerance, accepted, rejected):
    part = create_number(key, decimals=2, tolerance=tolerance)
    assert {part.grade_answer(answer, VALUES).status for answer in accepted} == {"correct"}
    assert "correct" not in {part.grade_answer(answer, VALUES).status for answer in rejected}


@pytest.mark.parametrize(
    ("key", "answer", "expected_text"),
    [
        (12.345, 0.12345, "100 times too small"),
        (12.345, 12.0, "Too few decimals"),
        (12.345, 10.0, "is not it"),
        (1.234, 1.2, "Too few decimals"),
        (1.234, 1.0, "is not it"),
        (1.234, 123.4, "is not it"),
        (0.123, 0.00123, "is not it"),
        (0.004, 0.0, "is not it"),
        (1.0, 100.0, "100 times too large"),
        (0.962, 1.0, "is not it"),
        (0.123, 0.1, "is not it"),
        (0.123, 0.1249, "Close"),
        (0.123, 0.1251, "is not it"),
    ],
)
def test_scale_and_rounding_errors_are_diagnosed_only_where_they_apply(key, answer, expected_text):
    assert expected_text in str(create_number(key, decimals=3).grade_answer(answer, VALUES))


@pytest.mark.parametrize(
    ("decimals", "expected"),
    [(0, "to the nearest whole number)"), (1, "to 1 decimal)"), (2, "to 2 decimals)")],
)
def test_number_prompt_states_the_precision(decimals, expected):
    assert create_number(1, decimals=decimals).format_prompt(VALUES).partition("(")[2] == expected


def test_count_solution_has_no_decimals():
    assert Count("n", "it", key=lambda v: 3).format_solution(VALUES).endswith("= 3")


def test_count_requires_an_integer():
    assert "whole number" in Count("n", "it", key=lambda v: 3).grade_answer(2.5, VALUES).message


def find_number_ambiguity(mistake_value):
    mistakes = [Mistake("M", lambda v: mistake_value, "")]
    return create_number(0.123, decimals=2, mistakes=mistakes).find_ambiguity(VALUES)


def test_number_mistake_far_from_the_key_is_unambiguous():
    assert find_number_ambiguity(0.2) == ""


@pytest.mark.parametrize("mistake_value", [0.1249, 0.1279])
def test_number_mistake_that_matches_the_key_is_ambiguous(mistake_value):
    ambiguity = find_number_ambiguity(mistake_value)
    assert "the key" in ambiguity
    assert "'M'" in ambiguity


def create_number_with_if_distinct_mistake(mistake_value):
    mistakes = [
        Mistake("First", lambda v: 0.7, "One."),
        Mistake("Added", lambda v: mistake_value, "", if_distinct=True),
    ]
    return create_number(0.5, mistakes=mistakes)


@pytest.mark.parametrize("mistake_value", [0.5, 0.7, float("nan")])
def test_colliding_if_distinct_mistake_is_dropped_without_ambiguity(mistake_value):
    part = create_number_with_if_distinct_mistake(mistake_value)
    assert not part.find_ambiguity(Values())
    assert [mistake.name for mistake, _ in part.compute_mistake_values(Values())] == ["First"]


def test_distinct_if_distinct_mistake_is_diagnosed():
    part = create_number_with_if_distinct_mistake(0.9)
    assert part.grade_answer(0.9, Values()).mistake == "Added"


def create_choice(true_count, false_count, many):
    options = [Option(f"true {n}", f"Because {n}.") for n in range(true_count)]
    options += [Option(f"false {n}", f"Not {n}.", f"Mistake {n}") for n in range(false_count)]
    return Choice("c", "which", options, many)


def get_letters_by_text(choice):
    return {option.text: letter for letter, option in choice.get_options_by_letter(VALUES).items()}


def grade_options(choice, texts):
    return choice.grade_answer([get_letters_by_text(choice)[text] for text in texts], VALUES)


@pytest.mark.parametrize(
    ("texts", "status"),
    [
        (["true 0", "true 1"], "correct"),
        (["true 0"], "wrong"),
        (["true 0", "true 1", "false 0", "false 1"], "mistake"),
    ],
)
def test_multiple_choice_requires_exactly_the_true_options(texts, status):
    assert grade_options(create_choice(2, 2, many=True), texts).status == status


def test_false_option_gives_its_mistake_and_feedback():
    verdict = grade_options(create_choice(2, 2, many=True), ["true 0", "false 1"])
    assert (verdict.mistake, verdict.message[4:]) == ("Mistake 1", "Not 1.")


def test_multiple_choice_prompt_asks_for_every_letter():
    assert "every letter" in create_choice(2, 2, many=True).format_prompt(VALUES)


def test_choice_solution_explains_the_true_options():
    assert "Yes. Because 0." in create_choice(2, 2, many=True).format_solution(VALUES)


def test_choice_explains_one_false_option_per_check():
    part = create_choice(2, 3, many=True)
    assert grade_options(part, get_letters_by_text(part)).message.count("Not ") == 1


def test_omitted_option_gives_its_feedback_but_not_its_letter():
    part = create_choice(2, 3, many=True)
    letters = get_letters_by_text(part)
    message = part.grade_answer(letters["true 0"], VALUES).message
    assert "Because 1." in message
    assert f"({letters['true 1']})" not in message


def test_offer_samples_different_options_for_each_variant():
    part = replace(create_choice(5, 5, many=True), offer=4)
    samples = [
        frozenset(part.get_options_by_letter(Values(stream=str(n))).values()) for n in range(20)
    ]
    assert {len(options) for options in samples} == {4}
    assert len(set(samples)) > 15


def test_single_choice_rejects_two_letters():
    part = create_choice(1, 3, many=False)
    letters = get_letters_by_text(part)
    assert part.grade_answer(letters["true 0"] + letters["false 0"], VALUES).status == "invalid"


@pytest.mark.parametrize(
    ("true_count", "false_count", "many"), [(0, 3, True), (3, 0, True), (2, 2, False)]
)
def test_choice_with_an_invalid_number_of_true_options_is_ambiguous(true_count, false_count, many):
    assert create_choice(true_count, false_count, many).find_ambiguity(VALUES)


@pytest.mark.parametrize(
    ("a", "b", "is_close", "has_same_shape"),
    [
        ({"a": 1.0}, {"a": 1.0000001}, True, True),
        ({"a": 1.0}, {"a": 1.00001}, False, True),
        ({"a": 1.0}, {"b": 1.0}, False, False),
        ([1.0, 2.0], [1.0], False, False),
        (1.0, [1.0], False, False),
        (1.0, {"a": 1.0}, False, False),
        ("low", "high", False, True),
    ],
)
def test_are_values_close_compares_values_or_shapes(a, b, is_close, has_same_shape):
    assert are_values_close(a, b) == is_close
    assert are_values_close(a, b, shape_only=True) == has_same_shape


def create_halving_function(*mistakes):
    cases = [Case("the example", [2.0, 4.0]), Case("one value", [6.0]), Case("none", [])]
    return Function("f", "", "x", lambda x: [value / 2 for value in x], lambda _: cases, mistakes)


def serialize_function(part, function):
    return serialize_function_answer(function, part.get_cases())


def test_function_prompt_shows_the_first_case():
    prompt = create_halving_function().format_prompt(VALUES)
    assert "`f(np.array([2.0, 4.0]))` returns `[1, 2]`." in prompt


def test_function_format_check_uses_only_the_first_case():
    part = create_halving_function()
    assert part.check_format(serialize_function(part, lambda x: [0, 0]), VALUES) is None


def test_function_mistake_equal_to_the_key_is_ambiguous_unless_if_distinct():
    key, v = create_halving_function().key, Values(stream="0")
    assert create_halving_function(Mistake("Same", key, "")).find_ambiguity(v)
    assert not create_halving_function(Mistake("Same", key, "", if_distinct=True)).find_ambiguity(v)


def test_function_mistake_equivalent_to_the_key_is_ambiguous():
    mistake = Mistake("No mistake", lambda x: [value * 0.5 for value in x], "")
    assert create_halving_function(mistake).find_ambiguity(VALUES)


@pytest.mark.parametrize(
    ("function", "mistake_name"),
    [
        (lambda x: x[0] * 0 + x / 2, "Needs a value"),
        (lambda x: x / 2 if len(x) else {}["none"], "Raises an error"),
    ],
)
def test_function_mistake_that_raises_is_matched_by_exception_type(function, mistake_name):
    part = create_halving_function(Mistake("Needs a value", lambda x: [x[0] / 2, *(x[1:] / 2)], ""))
    assert part.grade_answer(serialize_function(part, function), VALUES).mistake == mistake_name
    assert not part.find_ambiguity(VALUES)


@pytest.mark.parametrize(("result", "status"), [([2.0, 4.0], "correct"), ([4.0, 2.0], "wrong")])
def test_function_may_return_a_labelled_series_for_a_list(result, status):
    part = Function("f", "", "x", key=lambda x: 2 * x, cases=lambda _: [Case("two", [1.0, 2.0])])
    answer = serialize_function(part, lambda x: pd.Series(result, ["low", "high"]))
    assert part.grade_answer(answer, VALUES).status == status


def test_stored_timeout_error_is_recognized():
    trial = {"value": None, "error": "TimeoutError: it was stopped", "changed": False}
    verdict = create_halving_function().grade_answer({"trials": [trial] * 3}, VALUES)
    assert verdict.mistake == "Does not end"


# Handout signatures depend on these fields and on their order.
@pytest.mark.parametrize(
    ("part", "public_fields", "key_fields"),
    [
        (create_number(0.5), ["decimals", "whole"], ["key", "tolerance", "mistakes"]),
        (Count("n", "it", lambda v: 3), ["decimals", "whole"], ["key", "tolerance", "mistakes"]),
        (create_choice(1, 3, many=False), ["many", "options"], ["reasons", "accepted"]),
        (
            create_halving_function(Mistake("Unchanged", lambda x: x, "Halve it.")),
            ["parameters", "libraries", "inputs", "results"],
            ["abs_tolerance", "labels", "mistakes"],
        ),
    ],
    ids=["Number", "Count", "Choice", "Function"],
)
@pytest.mark.parametrize("include_keys", [False, True])
def test_serialized_part_has_fixed_fields_and_round_trips(
    part, public_fields, key_fields, include_keys
):
    data = part.serialize(VALUES, include_keys)
    assert list(data) == ["name", "prompt", *public_fields, *(key_fields if include_keys else [])]
    deserialized = deserialize_part(data)
    assert isinstance(deserialized, type(part))
    assert json.dumps(deserialized.serialize(VALUES, include_keys)) == json.dumps(data)
