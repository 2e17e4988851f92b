"""Convert a learner's answer to JSON values, and format such values as Markdown.

This module has no access to answer keys. The grader runs it in the student's process, and grades
the serialized values in another process.
"""

import itertools
import json
import numbers
import re
from collections.abc import Callable, Iterator, Mapping, Set
from typing import Any

from .data_serialization import serialize_data

MAX_ANSWER_LENGTH = 2_000_000  # characters of JSON for one part, which its record must hold
# These limit a number, a choice, and each result of a function. Variant digests depend on them.
MAX_VALUE_COUNT = 10_000
MAX_TEXT_LENGTH = 1000
MAX_DEPTH = 30
_MAX_STORED_DEPTH = 2 * MAX_DEPTH
UNSERIALIZABLE_KEY = "<a value of type>"  # {UNSERIALIZABLE_KEY: "Axes"} replaces an Axes object
# In a function's result: ``{ROWS_KEY: [[label, value], ...], "ascending": bool}``, with the labels
# as text, and ``{SET_KEY: [...]}``.
ROWS_KEY, SET_KEY = "<rows>", "<set>"


def serialize_answer(value: Any, tagged: bool = False) -> Any:
    """Return `value` as None (blank), a bool, a float, a string, a list or a dict.

    If `tagged`, a set and the row labels of a table or Series are kept, for comparison.

    Examples
    --------
    >>> from fractions import Fraction
    >>> serialize_answer((Fraction(1, 4), ..., {"b", "a"}))
    [0.25, None, ['a', 'b']]
    """
    try:
        return _serialize_value(value, itertools.count(1), tagged, depth=0)
    except Exception:  # too large, too deep, or an object that raises when it is inspected
        return {UNSERIALIZABLE_KEY: type(value).__name__}


def _serialize_value(value: Any, counter: Iterator[int], tagged: bool, depth: int) -> Any:
    """Serialize `value` recursively. All the calls for one answer share one `counter`."""
    if next(counter) > MAX_VALUE_COUNT or depth > MAX_DEPTH:
        raise OverflowError
    if value is None or value is ...:
        return None
    if type(value) in (bool, float):
        return value
    if getattr(value, "size", 0) > MAX_VALUE_COUNT:
        raise OverflowError
    if isinstance(value, str):
        return str(value[:MAX_TEXT_LENGTH])
    if isinstance(value, numbers.Number):
        return float(value)  # type: ignore[arg-type]

    def serialize_item(item: Any) -> Any:
        return _serialize_value(item, counter, tagged, depth + 1)

    if hasattr(value, "iloc"):
        return _serialize_pandas_object(value, serialize_item, tagged)
    if hasattr(value, "tolist"):
        return _serialize_value(value.tolist(), counter, tagged, depth)
    if isinstance(value, Mapping):
        return {str(key)[:MAX_TEXT_LENGTH]: serialize_item(item) for key, item in value.items()}
    if isinstance(value, Set):
        items = serialize_item(sorted(value, key=str))
        return {SET_KEY: items} if tagged else items
    if isinstance(value, list | tuple | range):
        return list(map(serialize_item, value))
    return serialize_data(value)  # such as a date, or pandas' missing value


def _serialize_pandas_object(value: Any, serialize_item: Callable[[Any], Any], tagged: bool) -> Any:
    """Return a DataFrame as a dict of columns, and a Series with distinct text labels as a dict."""
    index = value.index
    has_text_labels = index.dtype.kind not in "iu" and index.is_unique
    is_default_index = type(index).__name__ == "RangeIndex" and index.name is None
    is_default_index = is_default_index and list(index) == list(range(len(index)))

    def serialize_column(column: Any) -> Any:
        if not tagged or is_default_index:
            return serialize_item(dict(column.items()) if has_text_labels else column.tolist())
        rows = [[str(label)[:MAX_TEXT_LENGTH], serialize_item(x)] for label, x in column.items()]
        return {ROWS_KEY: rows, "ascending": bool(index.is_monotonic_increasing)}

    if value.ndim == 2:
        return {str(name)[:MAX_TEXT_LENGTH]: serialize_column(each) for name, each in value.items()}
    return serialize_item(dict(value.items())) if has_text_labels else serialize_column(value)


def round_trip_json(value: Any, allow_tables: bool = False) -> Any:
    """Return `value` after encoding and decoding it as JSON: tuples and arrays become lists.

    With `allow_tables`, a DataFrame is stored as `serialize_data` stores it.
    """

    def convert_array(array: Any) -> Any:
        if allow_tables and hasattr(array, "columns"):
            return serialize_data(array)
        if not hasattr(array, "tolist"):
            type_name = type(array).__name__
            raise ValueError(f"Give numbers, text and lists of them, and not a {type_name}.")
        return array.tolist()

    return json.loads(json.dumps(value, default=convert_array))


def parse_untrusted_json(text: bytes) -> Any:
    """Return JSON that holds serialized answers. Raise a ValueError if it is nested too deeply."""
    level = [parsed := json.loads(text)]
    for _ in range(_MAX_STORED_DEPTH):
        level = [
            item
            for container in level
            if isinstance(container, list | dict)
            for item in (container.values() if isinstance(container, dict) else container)
            if type(item) in (list, dict)
        ]
        if not level:
            return parsed
    raise ValueError(f"The JSON is nested more than {_MAX_STORED_DEPTH} levels deep.")


def format_value(value: Any, width: int = 160) -> str:
    """Return a serialized value as a Markdown code span, truncated to `width` characters."""
    return format_code_span(_format_literal(value), width)


def format_code_span(text: str, width: int = 300) -> str:
    """Return `text` as a one-line Markdown code span, in which markup has no effect."""
    text = " ".join(text.replace("`", "'").split())
    return f"`{text if len(text) <= width else text[: width - 1] + '…'}`"


def format_code_block(text: str) -> str:
    """Return `text` as an indented Markdown code block, in which markup has no effect."""
    return "\n".join(f"    {line}" for line in re.split(r"\r\n?|\n", text.rstrip()))


def _format_literal(value: Any) -> str:
    """Return a serialized value in Python syntax, with floats to 7 significant digits."""
    if isinstance(value, list):
        return f"[{', '.join(map(_format_literal, value))}]"
    if isinstance(value, dict) and ROWS_KEY in value:
        rows = (f"{label}: {_format_literal(item)}" for label, item in value[ROWS_KEY])
        return f"{{{', '.join(rows)}}}"
    if isinstance(value, dict) and SET_KEY in value:
        return f"{{{_format_literal(value[SET_KEY])[1:-1]}}}"
    if isinstance(value, dict):
        items = ", ".join(f"{key!r}: {_format_literal(item)}" for key, item in value.items())
        return f"<{value[UNSERIALIZABLE_KEY]}>" if UNSERIALIZABLE_KEY in value else f"{{{items}}}"
    return f"{value:.7g}" if isinstance(value, float) else repr(value)
