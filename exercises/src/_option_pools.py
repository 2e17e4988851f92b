"""Extend the option pool of a released exercise, under a new id."""

from dataclasses import replace
from typing import Any

from rarelearn.practice.bank import Exercise, Option


def extend_option_pool(exercise: Exercise, id: str, *options: Option) -> Exercise:
    """Return a successor to `exercise`, with `options` added to the pool of its last part.

    That part, a `Choice`, offers five options from the pool in each variant.
    """
    choice: Any = exercise.parts[-1]
    pooled_choice = replace(choice, options=[*choice.options, *options], offer=5)
    return replace(
        exercise, id=id, replaces=exercise.id, parts=[*exercise.parts[:-1], pooled_choice]
    )
