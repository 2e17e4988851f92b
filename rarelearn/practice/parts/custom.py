"""The custom part type: any plain value, array or table, which the author's function scores."""

import contextlib
import json
import re
from collections.abc import Callable, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast, override

from ..._text import format_count, pluralize_noun
from ..answer_serialization import (
    MAX_ANSWER_LENGTH,
    UNSERIALIZABLE_KEY,
    format_code_span,
    format_value,
    serialize_answer,
)
from ..data_serialization import create_array, deserialize_data, serialize_data
from ..feedback import Verdict
from ..function_source import deserialize_function, serialize_function
from .base import AnswerSerializer, JsonObject, ValuePart, Values, create_constant_function

_SEQUENCE_NAMES = ("list", "tuple", "set", "ndarray")


class _AnswerType(NamedTuple):
    phrase: str
    paper_phrase: str
    accepted_names: Sequence[str]  # of the types that are converted to it


# By the name of the key's type, which handouts store. A vector is a 1-D array.
_ANSWER_TYPES = {
    "bool": _AnswerType("True or False", "true or false", ["bool"]),
    "str": _AnswerType("text, in quotes", "text", ["str"]),
    "dict": _AnswerType("a dict or a Series", "a labelled list", ["dict", "Series"]),
    "Series": _AnswerType("a Series", "a list", ["Series", "dict", *_SEQUENCE_NAMES]),
    "vector": _AnswerType(
        "a list or a 1-D array", "a list", [*_SEQUENCE_NAMES, "Series", "DataFrame"]
    ),
    "DataFrame": _AnswerType("a DataFrame", "a table", ["DataFrame", "dict"]),
    **dict.fromkeys(["int", "float"], _AnswerType("a number", "a number", ["int", "float"])),
    **dict.fromkeys(
        _SEQUENCE_NAMES, _AnswerType("a list or an array", "a list", [*_SEQUENCE_NAMES, "Series"])
    ),
}


@dataclass(frozen=True)
class Custom(ValuePart):
    """A vector, a table, text or any other plain value, which `score` grades from 0 to 1.

    Parameters
    ----------
    key : callable
        Returns a model answer from the variant's `Values`. Answers are converted to its type, so
        if it is an array, `score` receives an array even from a learner who gave a list.
    score : callable
        Takes the `Values` and the answer. Returns the share of the points that it earns, or that
        and a message.
    columns : list of str
        The columns that a table must have.
    length : int or callable
        The required number of items or rows, or a function of the `Values` that returns it. The
        prompt states `columns` and `length`, and even a sealed handout checks them.
    """

    callback_names = ("key", "score")

    score: Callable[[Values, Any], Any]
    columns: Sequence[str] = field(default=(), kw_only=True)
    length: int | Callable[[Values], int] | None = field(default=None, kw_only=True)

    def get_answer_type(self, v: Values) -> str:
        """Return the name of the key's type, or for a type such as ``int64``, its plain type."""
        key = self.key(v)
        if type(key).__name__ not in _ANSWER_TYPES:
            key = deserialize_data(serialize_data(key))
        is_vector = type(key).__name__ == "ndarray" and key.ndim == 1
        return "vector" if is_vector else type(key).__name__

    def get_length(self, v: Values) -> int | None:
        """Return the required number of items or rows, if there is one."""
        return self.length(v) if callable(self.length) else self.length

    @override
    def describe_format(self, v: Values) -> str:
        """Return a phrase that states the answer's type, and any required length and columns."""
        phrase = _ANSWER_TYPES[self.get_answer_type(v)].phrase
        if (length := self.get_length(v)) is not None:
            phrase += f" of length {length}"
        names = ", ".join(f"`{name}`" for name in self.columns)
        return f"{phrase} with the columns {names}" if names else phrase

    def describe_paper_format(self, v: Values) -> str:
        """Return what `describe_format` states, without Python's terms, for a printed quiz."""
        type_name = self.get_answer_type(v)
        is_table = getattr(self.key(v), "ndim", 0) > 1
        phrase = "a table" if is_table else _ANSWER_TYPES[type_name].paper_phrase
        if (length := self.get_length(v)) is not None:
            unit = "row" if is_table else "character" if type_name == "str" else "item"
            phrase += f" of {format_count(length, unit)}"
        if self.columns:
            names = ", ".join(f"`{name}`" for name in self.columns)
            phrase += f" with the {pluralize_noun('column', len(self.columns))} {names}"
        return phrase

    @override
    def format_solution(self, v: Values) -> str:
        return f"- `{self.name}`, for example: {_format_data(self.key(v), 600)}"

    @override
    def format_answer(self, answer: Any, width: int = 160) -> str:
        with contextlib.suppress(Exception):  # `answer` is untrusted
            answer = deserialize_data(answer)
        return _format_data(answer, width)

    @override
    def find_ambiguity(self, v: Values) -> str:
        return ""

    @override
    def find_key_error(self, v: Values) -> str:
        key = serialize_custom_answer(self.key(v))
        if key is None or (isinstance(key, dict) and UNSERIALIZABLE_KEY in key):
            return (
                f"the key is {format_value(key)}, which cannot be recorded. Ask for numbers, text, "
                "an array or a table, such as a model's predictions"
            )
        verdict = self.grade_answer(key, v)
        if verdict.status != "correct":
            return f"the key scores {verdict.score:g}, not 1. {verdict.checker_error or verdict}"
        return ""

    @override
    def get_answer_serializer(self, strict: bool) -> AnswerSerializer:
        return serialize_custom_answer

    def _parse_answer(self, answer: Any, v: Values) -> Any:
        """Return a serialized `answer` with the key's type, or None if it has the wrong format."""
        type_name, length = self.get_answer_type(v), self.get_length(v)
        with contextlib.suppress(Exception):  # `answer` is untrusted
            value = deserialize_data(answer)
            if type(value).__name__ in _ANSWER_TYPES[type_name].accepted_names:
                value = _convert_value(value, type_name)
                has_columns = all(name in value for name in self.columns)
                if has_columns and (length is None or len(value) == length):
                    return value
        return None

    def _build_format_verdict(self, answer: Any, v: Values) -> Verdict:
        message = f"Expected {self.describe_format(v)}, but got {self.format_answer(answer)}."
        return Verdict("invalid", message)

    @override
    def check_format(self, answer: Any, v: Values) -> Verdict | None:
        is_valid = self._parse_answer(answer, v) is not None
        return None if is_valid else self._build_format_verdict(answer, v)

    @override
    def grade_answer(self, answer: Any, v: Values) -> Verdict:
        if (value := self._parse_answer(answer, v)) is None:
            return self._build_format_verdict(answer, v)
        try:
            share, message = _parse_score(self.score(v, value))
        except Exception as error:
            # The exception's text may reveal the key, so only the instructor sees it.
            message = (
                "It could not be scored. Check that it has the form that the question asks for."
            )
            return Verdict("invalid", message, checker_error=f"`score` failed: {error!s:.300}")
        if share == 1:
            return Verdict("correct", message or "Right.")
        if share == 0:
            return Verdict("wrong", message or "That is not it.")
        percent = min(max(round(100 * share), 1), 99)
        return Verdict("partial", f"It earns {percent}%. {message}".strip(), partial_score=share)

    def grade_empty_answer(self, v: Values) -> Verdict:
        """Return the verdict on an answer with no items. It is blank unless the key has some."""
        key = self.key(v)
        if not isinstance(key, Sized) or not len(key):
            return Verdict("blank", "")
        empty_answer = type(key)() if isinstance(key, Mapping | Set) else cast(Any, key)[:0]
        return self.grade_answer(serialize_custom_answer(empty_answer), v)

    @override
    def serialize_public_fields(self, v: Values) -> JsonObject:
        return {
            "answer_type": self.get_answer_type(v),
            "columns": list(self.columns),
            "length": self.get_length(v),
        }

    @override
    def serialize_key_fields(self, v: Values) -> JsonObject:
        try:
            score = serialize_function(self.score)
            attribute_names = set(re.findall(r"\.(\w+)", json.dumps(score)))
            values = {name: value for name, value in vars(v).items() if name in attribute_names}
            fields = {
                "key": serialize_custom_answer(self.key(v)),
                "score": score,
                "values": serialize_data(values),
            }
            stored = self.deserialize(self.serialize(v, include_keys=False) | fields)
            error = stored.find_key_error(v)
        except (ValueError, RecursionError) as exception:
            error = str(exception)
        if error:
            raise ValueError(
                f"{self.source_location}: the `score` of {self.name} cannot be copied into a "
                "notebook, as full feedback and nbgrader need. It may use only imported libraries, "
                f"plain data and other functions. A sealed handout has no such limit. {error}"
            )
        return fields

    @classmethod
    @override
    def deserialize(cls, data: JsonObject) -> "Custom":
        def score(unused: Values, answer: Any) -> Any:
            values = Values(**deserialize_data(data["values"]))
            return deserialize_function(data["score"])(values, answer)

        return _DeserializedCustom(
            data["name"],
            data["prompt"],
            key=create_constant_function(deserialize_data(data.get("key"))),
            score=score,
            columns=data["columns"],
            length=data["length"],
            answer_type=data["answer_type"],
        )


@dataclass(frozen=True)
class _DeserializedCustom(Custom):
    """A custom part that knows its `answer_type` without its key."""

    answer_type: str = field(kw_only=True)

    @override
    def get_answer_type(self, v: Values) -> str:
        return self.answer_type


def serialize_custom_answer(answer: Any) -> Any:
    """Return `answer` as JSON values that keep its type, or None if it is blank."""
    description = type(answer).__name__
    with contextlib.suppress(Exception):  # it is not plain data
        is_too_large = getattr(answer, "size", 0) > MAX_ANSWER_LENGTH
        serialized = None if answer is ... or is_too_large else serialize_data(answer)
        if not is_too_large and len(json.dumps(serialized)) <= MAX_ANSWER_LENGTH:
            return serialized
        description += f" of more than {MAX_ANSWER_LENGTH:,} characters"
    return {UNSERIALIZABLE_KEY: description}


def _convert_value(value: Any, type_name: str) -> Any:
    """Return `value` as the type with that name. A scalar is returned unchanged."""
    import pandas as pd

    if type_name == "vector":
        array = _convert_value(getattr(value, "values", value), "ndarray")
        return array.reshape(len(array))  # raises unless it has one column
    if type_name in _SEQUENCE_NAMES or isinstance(value, set):
        value = value.tolist() if hasattr(value, "tolist") else list(value)
    constructors: dict[str, Any] = {
        "tuple": tuple,
        "set": set,
        "ndarray": create_array,
        "dict": dict,
        "Series": pd.Series,
        "DataFrame": pd.DataFrame,
    }
    return constructors[type_name](value) if type_name in constructors else value


def _format_data(value: Any, width: int) -> str:
    """Return the start of `value` as a code span, with its shape if it is a table or is long."""
    shape = getattr(value, "shape", ())
    if not shape or (len(shape) == 1 and shape[0] <= 10):
        return format_value(serialize_answer(value), width)
    start = serialize_answer(value.iloc[:width] if hasattr(value, "iloc") else value[:width])
    return format_code_span(f"shape {shape}: {format_value(start, width).strip('`')}", width)


def _parse_score(result: Any) -> tuple[float, str]:
    """Return the share and the message that ``score`` returned. A rounding error is corrected."""
    share, message = result if isinstance(result, tuple) else (result, "")
    number = serialize_answer(share)
    if not (isinstance(number, float | bool) and 0 <= round(number, 9) <= 1):
        raise ValueError(f"score must return a number from 0 to 1, not {share!r:.80}")
    return round(float(number), 9), str(message or "")
