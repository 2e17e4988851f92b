"""A choice cannot be answered from its wording alone.

``python -m tests.course.test_choice_wording 3 4`` prints the statistics for lessons 3 and 4.
"""

import re
import sys
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from rarelearn.course import catalog
from rarelearn.practice.bank import Choice, Exercise
from rarelearn.practice.exercise import get_variant

HEDGE_PATTERN = r"\b(may|might|can|could|often|usually|probably|likely|about|roughly|some|tends?)\b"
ABSOLUTE_PATTERN = (
    r"\b(always|never|every|all|must|cannot|only|exactly|proves?|no|none|nothing|any)\b"
)


def match_texts(pattern, texts):
    return np.array([bool(re.search(pattern, text, re.IGNORECASE)) for text in texts])


def compute_lengths(texts):
    return np.array([len(text) for text in texts])


# Each strategy returns a mask of the options among which it would guess.
GUESSING_STRATEGIES = {
    "shortest": lambda texts: compute_lengths(texts) == compute_lengths(texts).min(),
    "longest": lambda texts: compute_lengths(texts) == compute_lengths(texts).max(),
    "hedged": lambda texts: match_texts(HEDGE_PATTERN, texts),
    "not hedged": lambda texts: ~match_texts(HEDGE_PATTERN, texts),
    "absolute": lambda texts: match_texts(ABSOLUTE_PATTERN, texts),
    "not absolute": lambda texts: ~match_texts(ABSOLUTE_PATTERN, texts),
}


class ChoiceKey(NamedTuple):
    exercise: Exercise
    part_name: str
    many: bool


class OfferedOptions(NamedTuple):
    """The options of one choice in one variant."""

    texts: list[str]
    is_true: np.ndarray


def get_offered_options(part, v):
    options = part.get_options_by_letter(v).values()
    return OfferedOptions(
        texts=[" ".join(v.fill(option.text).split()) for option in options],
        is_true=np.array([not option.mistake for option in options]),
    )


@cache
def collect_choices():
    """Return the `OfferedOptions` of several variants, for each choice in the notebooks."""
    choices = {}
    for _, exercises in [*catalog.iter_notebook_exercises(), *catalog.iter_lesson_questions()]:
        for exercise in exercises:
            for part in exercise.parts:
                if isinstance(part, Choice):
                    choices[ChoiceKey(exercise, part.name, part.many)] = [
                        get_offered_options(part, get_variant(exercise, number).values)
                        for number in range(3 if exercise.kind == "analysis" else 20)
                    ]
    return choices


def compute_advantage(strategy, variants):
    """Return how much more often the strategy's option is true than a random option."""
    advantages = []
    for texts, is_true in variants:
        is_selected = GUESSING_STRATEGIES[strategy](texts)
        advantages.append(is_true[is_selected].mean() - is_true.mean() if is_selected.any() else 0)
    return np.mean(advantages)


def count_true_statement_sets(variants):
    """Count the distinct sets of true statements, ignoring the numbers in them."""
    return len(
        {
            frozenset(re.sub(r"[\d.]+", "", text) for text in np.array(texts)[is_true])
            for texts, is_true in variants
        }
    )


@pytest.mark.parametrize("strategy", GUESSING_STRATEGIES)
@pytest.mark.slow
def test_guessing_by_wording_does_no_better_than_chance(strategy):
    advantages = np.array(
        [compute_advantage(strategy, variants) for variants in collect_choices().values()]
    )
    standard_error = advantages.std(ddof=1) / np.sqrt(len(advantages))
    assert advantages.mean() < standard_error


def test_selecting_every_option_is_never_correct():
    assert not any(
        options.is_true.all() for variants in collect_choices().values() for options in variants
    )


def test_true_statements_differ_between_variants():
    for key, variants in collect_choices().items():
        if key.many:
            assert count_true_statement_sets(variants) >= min(4, len(variants) - 1), key.exercise.id


def print_advantages(lessons):
    """Print each strategy's advantage on each choice of `lessons`, which are given as strings."""
    choices = {
        key: variants
        for key, variants in collect_choices().items()
        if str(key.exercise.lesson) in lessons
    }
    headers = (f"{strategy:>12}" for strategy in GUESSING_STRATEGIES)
    print(f"{'':44}", *headers, " sets of true statements")
    for key, variants in choices.items():
        label = f"{key.exercise.id} {key.part_name}"
        cells = (
            f"{compute_advantage(strategy, variants):12.2f}" for strategy in GUESSING_STRATEGIES
        )
        print(
            f"{label:44.44}", *cells, f" {count_true_statement_sets(variants)}" if key.many else ""
        )
    means = (
        np.mean([compute_advantage(strategy, variants) for variants in choices.values()])
        for strategy in GUESSING_STRATEGIES
    )
    print(f"{'mean lead over chance':44}", *(f"{mean:12.2f}" for mean in means))


if __name__ == "__main__":
    print_advantages(sys.argv[1:])
