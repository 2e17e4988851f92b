"""The `Part` interface, and the types that every part uses."""

import re
import sys
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, ClassVar, override

from ..answer_serialization import format_value, serialize_answer
from ..feedback import Verdict

JsonObject = dict[str, Any]
AnswerSerializer = Callable[[Any], Any]


def get_declaration_location() -> str:
    """Return the file and line that instantiates a dataclass. Use it as a `default_factory`."""
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"


def create_constant_function(value: Any) -> Callable[..., Any]:
    """Return a function that ignores its arguments and returns `value`."""
    return lambda *unused: value


class Values(SimpleNamespace):
    """A variant's given and derived values, as attributes. `stream` seeds its random draws."""

    stream: str

    def fill(self, template: str) -> str:
        """Return `template`, dedented, with each ``{name}`` or ``{name:.2f}`` substituted.

        Braces around anything else are left unchanged, so templates can contain Python code.
        """
        values = vars(self)

        def format_placeholder(match: re.Match[str]) -> str:
            return format(values[match[1]], match[2] or "") if match[1] in values else match[0]

        text = textwrap.dedent(template).strip()
        return re.sub(r"\{(\w+)(?::([^\s{}]+))?\}", format_placeholder, text)


@dataclass(frozen=True)
class Mistake:
    """A known incorrect answer, with its feedback.

    Parameters
    ----------
    name : str
        A few words, such as "Total instead of mean". Class reports count mistakes by name.
    value : callable
        For a number, a function of the variant's `Values` that returns the incorrect answer, or
        None where the mistake does not apply. For a function, the incorrect implementation.
    message : str
        What went wrong, without the key. It may contain ``{placeholders}``.
    if_distinct : bool
        A variant is redrawn when a mistake gives the same answer as the key or as another
        mistake. If True, the draw is kept, and this mistake is not diagnosed in it. It can then
        be added to a released exercise without changing any variant.
    """

    name: str
    value: Callable[..., Any]
    message: str
    if_distinct: bool = field(default=False, kw_only=True)

    def build_verdict(self, v: Values) -> Verdict:
        """Return the verdict on an answer that makes this mistake."""
        return Verdict("mistake", v.fill(self.message), self.name)

    def serialize(self, result: Any, v: Values) -> list[Any]:
        """Return the mistake as JSON values. `result` is the answer that it gives for `v`."""
        return [self.name, result, v.fill(self.message)]

    @classmethod
    def deserialize(cls, data: list[Any]) -> "Mistake":
        """Return a mistake whose `value` returns the stored result."""
        name, result, message = data
        return cls(name, create_constant_function(result), message)


@dataclass(frozen=True)
class Part(ABC):
    """One answer in an exercise: its variable `name`, and a `prompt` that describes it.

    `follows` enables follow-through. It computes the answer from the `Values` and from earlier
    `Number` parts, which its other parameters name: ``lambda v, weight: v.events * weight``. An
    answer then earns credit if it is correct given the learner's earlier slip. For a choice,
    `follows` returns text that occurs only in the matching option.
    """

    callback_names: ClassVar[tuple[str, ...]] = ("follows",)  # the fields that hold author's code

    name: str
    prompt: str
    follows: Callable[..., Any] | None = field(default=None, kw_only=True)
    source_location: str = field(
        default_factory=get_declaration_location, kw_only=True, compare=False
    )

    @abstractmethod
    def format_prompt(self, v: Values) -> str:
        """Return the part's lines in the question, as Markdown."""

    @abstractmethod
    def format_solution(self, v: Values) -> str:
        """Return the part's lines in the solution, as Markdown."""

    @abstractmethod
    def build_stub_code(self) -> str:
        """Return the code that the learner completes. It is the same for every variant."""

    def build_solution_code(self, v: Values) -> str:
        """Return code that answers this part, or "" if the exercise's `code` does."""
        return ""

    @abstractmethod
    def get_correct_answer(self, v: Values) -> Any:
        """Return the correct answer, as a learner would pass it to ``check``."""

    def format_answer(self, answer: Any, width: int = 160) -> str:
        """Return a well-formed, serialized answer as Markdown of about `width` characters."""
        return format_value(answer, width)

    def get_mistake_names(self) -> list[str]:
        """Return the names of the mistakes that the author declared."""
        return [mistake.name for mistake in getattr(self, "mistakes", [])]

    @abstractmethod
    def find_ambiguity(self, v: Values) -> str:
        """Return why the key and the mistakes are indistinguishable for `v`, or ""."""

    def find_key_error(self, v: Values) -> str:
        """Return why answers cannot be compared with the key, or ""."""
        return ""

    def get_answer_serializer(self, strict: bool) -> AnswerSerializer:
        """Return the function that converts an answer to JSON values, or to None if it is blank.

        It is pickled for the sandbox, so it must hold no key. If `strict`, it traces libraries.
        """
        return serialize_answer

    def serialize_answer(self, answer: Any, strict: bool) -> Any:
        """Return `answer` as JSON values. If `strict`, apply a function's limits."""
        return self.get_answer_serializer(strict)(answer)

    @abstractmethod
    def check_format(self, answer: Any, v: Values) -> Verdict | None:
        """Return a verdict if a serialized answer is malformed. The key must not be read."""

    @abstractmethod
    def grade_answer(self, answer: Any, v: Values) -> Verdict:
        """Return the verdict on a non-blank answer, as `serialize_answer` returned it."""

    def matches_follow_through(self, answer: Any, results: Sequence[Any], v: Values) -> bool:
        """Return whether a well-formed answer agrees with the `results` of `follows`."""
        return False

    def serialize(self, v: Values, include_keys: bool) -> JsonObject:
        """Return the part as JSON values. Handout signatures depend on the order of the fields."""
        data = {"name": self.name, "prompt": v.fill(self.prompt)} | self.serialize_public_fields(v)
        return data | self.serialize_key_fields(v) if include_keys else data

    @abstractmethod
    def serialize_public_fields(self, v: Values) -> JsonObject:
        """Return the fields to show the part and check its format. Students can read them."""

    @abstractmethod
    def serialize_key_fields(self, v: Values) -> JsonObject:
        """Return the additional fields for grading. A sealed handout omits them."""

    @classmethod
    @abstractmethod
    def deserialize(cls, data: JsonObject) -> "Part":
        """Return the part that `serialize` wrote as `data`, with or without the key fields."""


@dataclass(frozen=True)
class ValuePart(Part):
    """A part that is answered by assigning a value to its variable. `key` computes that value."""

    key: Callable[[Values], Any]

    @abstractmethod
    def describe_format(self, v: Values) -> str:
        """Return a phrase that states the required form of the answer."""

    @override
    def format_prompt(self, v: Values) -> str:
        return f"- `{self.name}`: {v.fill(self.prompt)} ({self.describe_format(v)})"

    @override
    def build_stub_code(self) -> str:
        return f"{self.name} = ..."

    @override
    def get_correct_answer(self, v: Values) -> Any:
        return self.key(v)
