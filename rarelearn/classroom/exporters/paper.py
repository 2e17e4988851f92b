"""Render an assignment as a printable quiz in lettered versions, and its answer key."""

from collections.abc import Collection, Mapping, Set
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from ..assignment.model import Assignment
from ..handout.pools import get_pool_variant
from ..rendering import render_page


def render_quiz_and_key(
    assignment: Assignment, secret_key: str, version_count: int
) -> tuple[bytes, bytes]:
    """Return the quiz and its answer key as HTML, without the exercises that need a computer.

    `secret_key` determines the variants in each version.
    """
    if version_count not in range(1, len(ascii_uppercase) + 1):
        raise ValueError(
            f"--versions must be from 1 to {len(ascii_uppercase)}, not {version_count}."
        )
    omitted_titles = {
        exercise.id: exercise.title for exercise in assignment.exercises if exercise.computer
    }
    printed_points = {
        name: points for name, points in assignment.points.items() if name not in omitted_titles
    }
    if not printed_points:
        raise ValueError("Every question needs a computer, so there is nothing to print.")
    quiz = replace(assignment, points=printed_points)
    variants_by_letter = {
        letter: [
            get_pool_variant(secret_key, quiz.title, exercise, f"paper {letter}")
            for exercise in quiz.exercises
        ]
        for letter in ascii_uppercase[:version_count]
    }
    context = {
        "assignment": quiz,
        "variants_by_letter": variants_by_letter,
        "omitted_titles": omitted_titles,
        "format_model_answer": _format_model_answer,
    }
    return (
        render_page("paper.html", **context),
        render_page("paper_key.html", **context),
    )


def _format_model_answer(value: Any) -> str:
    """Return the key of a `Custom` part as plain text, without Python's syntax."""
    import pandas as pd

    dimension_count = getattr(value, "ndim", None)
    if dimension_count == 2:
        table = pd.DataFrame(value)
        has_row_labels = not isinstance(table.index, pd.RangeIndex)
        return str(table.to_string(index=has_row_labels, header=isinstance(value, pd.DataFrame)))
    if isinstance(value, Mapping | pd.Series):
        return "\n".join(f"{label}: {_format_model_answer(item)}" for label, item in value.items())
    if isinstance(value, Collection) and not isinstance(value, str) and dimension_count != 0:
        items = [_format_model_answer(item) for item in value]
        separator = "; " if any(", " in item for item in items) else ", "
        # A set's order differs between processes, and the export must be reproducible.
        return separator.join(sorted(items) if isinstance(value, Set) else items) or "none"
    return f"{value:.10g}" if isinstance(value, float) else str(value)
