"""Compare the serialized results of a learner's function with those of the key."""

import math
from collections.abc import Iterator
from typing import Any

from .answer_serialization import MAX_TEXT_LENGTH, ROWS_KEY, SET_KEY, UNSERIALIZABLE_KEY
from .function_runner import Trial

DEFAULT_ABS_TOLERANCE = 1e-9  # absorbs rounding error where the exact result is 0
_RELATIVE_TOLERANCE = 5e-6


def are_trials_equivalent(
    actual: Trial, expected: Trial, abs_tolerance: float = DEFAULT_ABS_TOLERANCE
) -> bool:
    """Return whether two calls raised the same exception type, or returned close values."""
    if actual["error"] or expected["error"]:
        return str(actual["error"]).partition(":")[0] == str(expected["error"]).partition(":")[0]
    return are_values_close(actual["value"], expected["value"], abs_tolerance=abs_tolerance)


def are_values_close(
    actual: Any,
    expected: Any,
    shape_only: bool = False,
    abs_tolerance: float = DEFAULT_ABS_TOLERANCE,
) -> bool:
    """Return whether two serialized values agree to 6 digits, or with `shape_only` in structure."""
    if actual == expected:
        return True
    actual, expected = _align_containers(actual, expected)
    if isinstance(actual, dict) and isinstance(expected, dict):
        if actual.keys() != expected.keys():
            return False
        actual, expected = [actual[key] for key in expected], list(expected.values())
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(
            are_values_close(a, b, shape_only, abs_tolerance)
            for a, b in zip(actual, expected, strict=True)
        )
    if isinstance(actual, float | int) and isinstance(expected, float | int):
        is_close = math.isclose(
            actual, expected, rel_tol=_RELATIVE_TOLERANCE, abs_tol=abs_tolerance
        )
        return shape_only or is_close or (math.isnan(actual) and math.isnan(expected))
    return shape_only and type(actual) is type(expected)


def _align_containers(actual: Any, expected: Any) -> tuple[Any, Any]:
    """Return both values as plain lists or dicts, whose items correspond.

    Labels are compared if both values have them. Their order counts only if the key's labels are
    not ascending, since the key has then chosen an order.
    """
    if _has_tag(actual, ROWS_KEY) and _has_tag(expected, ROWS_KEY):
        if expected["ascending"]:
            return _sort_by_label(actual[ROWS_KEY]), _sort_by_label(expected[ROWS_KEY])
        return actual[ROWS_KEY], expected[ROWS_KEY]
    actual, is_set = _drop_tag(actual, like=expected), _has_tag(expected, SET_KEY)
    expected = _drop_tag(expected, like=actual)
    if isinstance(actual, dict) and UNSERIALIZABLE_KEY not in actual and isinstance(expected, list):
        actual = list(actual.values())  # a labelled Series, as from groupby, is accepted for a list
    if is_set and isinstance(actual, list):
        return sorted(actual, key=str), sorted(expected, key=str)
    return actual, expected


def _has_tag(value: Any, tag: str) -> bool:
    return isinstance(value, dict) and tag in value


def _sort_by_label(rows: list[list[Any]]) -> list[list[Any]]:
    return sorted(rows, key=lambda row: row[0])


def _drop_tag(value: Any, like: Any) -> Any:
    """Return a set as a list, and labelled rows as a dict if `like` is one and else as a list."""
    if not _has_tag(value, ROWS_KEY):
        return value[SET_KEY] if _has_tag(value, SET_KEY) else value
    if isinstance(like, dict) and SET_KEY not in like:
        return dict(value[ROWS_KEY])
    return [item for _, item in value[ROWS_KEY]]


def iter_leaves(value: Any) -> Iterator[Any]:
    """Yield each scalar in a serialized value, and each marker of an unserializable object."""
    if isinstance(value, list) or (isinstance(value, dict) and UNSERIALIZABLE_KEY not in value):
        for item in value.values() if isinstance(value, dict) else value:
            yield from iter_leaves(item)
    else:
        yield value


def find_incomparable_type(value: Any) -> str:
    """Return the type name of a value in `value` that serialization dropped or cut, or ""."""
    for leaf in iter_leaves(value):
        if isinstance(leaf, dict):
            return str(leaf[UNSERIALIZABLE_KEY])
        if isinstance(leaf, str) and len(leaf) >= MAX_TEXT_LENGTH:
            return "long str"
    return ""
