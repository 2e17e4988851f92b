"""Follow-through: credit for a part that is correct given an earlier incorrect answer."""

from dataclasses import replace
from math import inf

import pytest

import rarelearn as rl
from rarelearn.course import catalog
from rarelearn.practice.bank import Choice, Count, Exercise, Mistake, Number
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.follow_through import get_source_parts
from tests.course.made_up_sheets import compute_carried_points

pytestmark = pytest.mark.usefixtures("course_directory")
FOLLOW_THROUGH_PARTS = [
    (exercise, part)
    for exercise in catalog.iter_all_exercises()
    for part in exercise.parts
    if part.follows
]
FOLLOW_THROUGH_ANSWERS = {"weight": 23.5, "total_weight": 1270.0}  # for "ifw-by-hand"


def check_statuses(exercise_id, **answers):
    verdicts = rl.exercise(exercise_id).check(**answers).parts
    return [verdicts[name].status for name in answers]


def test_follow_through_is_reported_but_does_not_solve_the_exercise():
    feedback = rl.exercise("ifw-by-hand").check(weight=22.86, total_weight=1252, imbalance=0.8327)
    statuses = [verdict.status for verdict in feedback.parts.values()]
    assert statuses == ["mistake", "carried", "correct"]
    assert "Right, given your `weight`." in feedback.message
    assert not feedback


@pytest.mark.parametrize(
    ("weight", "total_weight", "status"),
    [
        (22.86, 1224, "correct"),  # the key is correct after any earlier answer
        (22.86, 1253, "wrong"),
        (21.86, 1252, "wrong"),
        (23.5, 1270, "carried"),  # a near miss that is not a declared mistake
        (30, 1452, "wrong"),  # a made-up number
        (None, 1252, "wrong"),
        ("22.86", 1252, "wrong"),
        (0, 612, "mistake"),
        (0.01, 612, "mistake"),
        (float("inf"), float("inf"), "wrong"),
    ],
)
def test_only_a_derivable_answer_earns_follow_through(weight, total_weight, status):
    assert check_statuses("ifw-by-hand", weight=weight, total_weight=total_weight)[1] == status


# times = exp(250 * (0.212 - loss_b)), which the fifth decimal of loss_b changes by 0.8.
@pytest.mark.parametrize(
    ("loss_b", "times", "status"),
    [
        (0.1944, 81.45, "carried"),
        (0.1944, 80.64, "carried"),
        (0.1944, 79, "wrong"),
        (0.19444, 81.45, "wrong"),
    ],
)
def test_a_rounded_earlier_answer_stands_for_its_rounding_interval(loss_b, times, status):
    assert check_statuses("deviance-scale", loss_b=loss_b, times=times)[1] == status


def test_an_answer_derived_from_a_rounded_correct_answer_is_correct():
    answers = {"plain_threshold": 0.0698, "miss_cost": 0.9302 / 0.0698}
    exercise = catalog.find_exercise("threshold-hidden-in-a-sampler")
    parts = [exercise.parts[0], replace(exercise.parts[1], decimals=4)]
    variant = get_variant(replace(exercise, parts=parts), 0)
    assert variant.grade_part("miss_cost", answers["miss_cost"]).status == "wrong"
    assert variant.grade_answers(answers).status == "correct"


def test_an_extreme_earlier_answer_earns_no_follow_through():
    assert check_statuses("events-share", total_loss=1e9, share=0) == ["wrong", "wrong"]
    assert check_statuses("correct-an-intercept", intercept=500, risk=1) == ["wrong", "wrong"]


def grade_doubled(source, answer):
    """Return the status of a part that doubles `source`, given `answer` and twice that."""
    doubled = Number("doubled", "", lambda v: 2 * v.key, follows=lambda v, x: 2 * x)
    exercise = Exercise(
        id="x", title="", question="", parts=[source, doubled], default={"key": 0.95}
    )
    variant = get_variant(exercise, 0)
    return variant.grade_answers({"x": answer, "doubled": 2 * answer}).parts["doubled"].status


MISTAKES = [
    Mistake("Complement", lambda v: 1 - v.key, ""),
    Mistake("Odds", lambda v: v.key / (1 - v.key), ""),
    Mistake("Coin toss", lambda v: 0.5, ""),
]


@pytest.mark.parametrize(
    ("answer", "bounds", "status"),
    [
        (0.05, None, "carried"),
        (0.86, None, "carried"),
        (0.85, None, "wrong"),  # over 10% from the key
        (0.5, None, "wrong"),  # a mistake that is the same for every student
        (1.01, None, "wrong"),  # a near miss, but above 1
        (1.01, (0, inf), "carried"),
        (19.0, None, "wrong"),  # a named mistake, but above 1
        (19.0, lambda v: (0, 100 * v.key), "carried"),
        (95.0, (0, 1), "wrong"),  # a percentage
        (0.05, (0.5, 1), "wrong"),
        (0.9667, (0, 29 / 30), "carried"),  # the bound, rounded up
    ],
)
def test_follow_through_needs_a_possible_mistake_or_near_miss(answer, bounds, status):
    source = Number("x", "", lambda v: v.key, MISTAKES, bounds=bounds)
    assert grade_doubled(source, answer) == status


@pytest.mark.parametrize(("answer", "status"), [(0.05, "carried"), (0.02, "wrong"), (0.0, "wrong")])
def test_mistake_that_is_matched_only_by_coarse_rounding_is_no_slip(answer, status):
    assert (
        grade_doubled(Number("x", "", lambda v: v.key, MISTAKES[:1], decimals=1), answer) == status
    )


@pytest.mark.parametrize(("answer", "status"), [(4.0, "carried"), (5.0, "wrong"), (3.1, "wrong")])
def test_count_that_is_off_by_one_is_a_near_miss(answer, status):
    assert grade_doubled(Count("x", "", lambda v: 3), answer) == status


@pytest.mark.parametrize(
    ("exercise_id", "numbers", "statement"),
    [
        ("observed-over-expected", {"ratio": 0.02, "lower": 0.015}, "too large"),
        ("judge-one-group", {"upper": -1.0}, "too high"),
        ("net-benefit-by-hand", {"model_benefit": 0.02, "all_benefit": 0.02}, "the model flags"),
    ],
)
def test_one_made_up_answer_for_the_class_earns_almost_nothing(exercise_id, numbers, statement):
    exercise = catalog.find_exercise(exercise_id)
    sheet = numbers | {exercise.parts[-1].name: statement}
    part_points = dict.fromkeys((part.name for part in exercise.parts), 1)
    variants = [get_variant(exercise, 1 + number) for number in range(100)]
    assert sum(bool(compute_carried_points(sheet, v, part_points)) for v in variants) <= 5


def grade_action(risk, option_prefix):
    """Grade the option of "review-weighted-alarm" that starts with these 13 characters."""
    variant = get_variant(catalog.find_exercise("review-weighted-alarm"), 0)
    options = variant.exercise.parts[2].get_options_by_letter(variant.values)
    letters = {option.text[:13]: letter for letter, option in options.items()}
    answers = {"risk": risk, "threshold": 0.0816, "action": letters[option_prefix]}
    return variant.grade_answers(answers).parts["action"]


def test_a_choice_consistent_with_an_incorrect_number_earns_follow_through():
    assert str(grade_action(0.72, "Stop it: that")) == "Right, given your `risk`."


def test_a_choice_inconsistent_with_the_earlier_numbers_is_a_mistake():
    assert grade_action(0.72, "Stop it: the ").mistake
    assert grade_action(0.0499, "Stop it: that").mistake == "Comparison reversed"


def test_a_non_strict_variant_has_no_follow_through():
    variant = replace(get_variant(catalog.find_exercise("ifw-by-hand"), 0), strict=False)
    assert variant.grade_answers(FOLLOW_THROUGH_ANSWERS).parts["total_weight"].status == "wrong"


def test_a_format_check_has_no_follow_through():
    variant = get_variant(catalog.find_exercise("ifw-by-hand"), 0)
    feedback = variant.grade_answers(FOLLOW_THROUGH_ANSWERS, full=False)
    assert feedback.parts["total_weight"].status == "received"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("exercise", "part"), FOLLOW_THROUGH_PARTS, ids=lambda value: getattr(value, "id", "")
)
def test_built_in_follows_gives_the_key_and_depends_on_its_input(exercise, part):
    depends_on_input = False
    for number in range(3 if exercise.kind == "analysis" else 40):
        v = get_variant(exercise, number).values
        source_keys = [float(source.key(v)) for source in get_source_parts(part, exercise.parts)]
        result = part.follows(v, *source_keys)
        if isinstance(part, Choice):
            matching_letters = [
                letter
                for letter in part.get_options_by_letter(v)
                if part.matches_follow_through(letter, [result], v)
            ]
            assert matching_letters == part.key(v)
        else:
            assert result == pytest.approx(part.key(v))
        depends_on_input |= part.follows(v, source_keys[0] * 0.2, *source_keys[1:]) != result
    assert depends_on_input


def test_follows_must_name_an_earlier_number():
    parts = [Number("a", "", lambda v: 1, follows=lambda v, b: b), Number("b", "", lambda v: 2)]
    with pytest.raises(ValueError, match="part 'a' has the parameter 'b', which is not.*earlier"):
        Exercise(id="x", title="", question="", parts=parts)


@pytest.mark.parametrize(
    ("exercise", "part"), FOLLOW_THROUGH_PARTS, ids=lambda value: getattr(value, "id", "")
)
def test_built_in_sources_of_follow_through_declare_their_bounds(exercise, part):
    assert all(source.bounds for source in get_source_parts(part, exercise.parts))
