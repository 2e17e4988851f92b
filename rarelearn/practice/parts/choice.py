"""The multiple-choice part type."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any, override

from ..answer_serialization import format_value
from ..draws import Draw
from ..feedback import Verdict
from .base import JsonObject, Part, Values


@dataclass(frozen=True)
class Option:
    """A statement, and the `feedback` that explains why it is true or false.

    An option is incorrect if it names a `mistake`, and correct otherwise. It is offered only in
    variants for which `when` returns True, so that the correct option can depend on the numbers.
    With `accept`, choosing it is never penalized, and nor is omitting it. That changes no variant,
    so it can be added after hand-in.
    """

    text: str
    feedback: str
    mistake: str | None = None
    when: Callable[[Values], Any] = lambda v: True
    accept: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Choice(Part):
    """A choice of the one correct option, or with `many` of every correct option.

    Each variant has its own order, unless `shuffle` is False. With `offer`, a variant shows a
    random sample of that many options, so that the true statements also differ between variants.
    """

    options: Sequence[Option]
    many: bool = False
    shuffle: bool = True
    offer: int | None = None

    def get_options_by_letter(self, v: Values) -> dict[str, Option]:
        """Return this variant's options by letter."""
        options = [option for option in self.options if option.when(v)]
        if self.shuffle or self.offer:
            options = Draw(f"{v.stream}/{self.name}").sample(options)[: self.offer]
        return dict(zip(ascii_lowercase, options, strict=False))

    def key(self, v: Values) -> list[str]:
        """Return the letters of the correct options. The name matches `Number.key`."""
        return [
            letter for letter, option in self.get_options_by_letter(v).items() if not option.mistake
        ]

    @override
    def get_mistake_names(self) -> list[str]:
        return [option.mistake for option in self.options if option.mistake]

    def _describe_format(self) -> str:
        return "every letter that holds, in quotes" if self.many else "one letter, in quotes"

    @override
    def format_prompt(self, v: Values) -> str:
        option_lines = (
            f"  - ({letter}) {v.fill(option.text)}"
            for letter, option in self.get_options_by_letter(v).items()
        )
        return "\n".join(
            [f"- `{self.name}`: {v.fill(self.prompt)} ({self._describe_format()})", *option_lines]
        )

    @override
    def build_stub_code(self) -> str:
        example = 'letters, as in "x, y"' if self.many else 'a letter, as in "x"'
        return f"{self.name} = ...  # {example}"

    @override
    def get_correct_answer(self, v: Values) -> str:
        return ", ".join(self.key(v))

    @override
    def build_solution_code(self, v: Values) -> str:
        return f'{self.name} = "{self.get_correct_answer(v)}"'

    @override
    def format_solution(self, v: Values) -> str:
        option_lines = (
            f"  - ({letter}) {'No' if option.mistake else 'Yes'}"
            f"{', but either answer is accepted' if option.accept else ''}. "
            f"{v.fill(option.feedback)}"
            for letter, option in self.get_options_by_letter(v).items()
        )
        return "\n".join([f"- `{self.name}` = {self.get_correct_answer(v)}", *option_lines])

    @override
    def find_ambiguity(self, v: Values) -> str:
        key_count = len(self.key(v))
        if 0 < key_count < len(self.get_options_by_letter(v)) and (self.many or key_count == 1):
            return ""
        return (
            f"{key_count} of the options are right. Give each wrong one a `mistake`. "
            "To accept a second option, keep its `mistake` and add `accept=True`"
        )

    @override
    def check_format(self, answer: Any, v: Values) -> Verdict | None:
        options, letters = self.get_options_by_letter(v), _parse_letters(answer)
        if not letters:
            return Verdict("blank", "No letter is chosen yet.")
        max_letter_count = len(set(letters)) if self.many else 1  # no letter may be repeated
        if not set(letters) <= set(options) or len(letters) > max_letter_count:
            return Verdict(
                "invalid",
                f"Expected {self._describe_format()}, from a to {max(options)}, "
                f"but got {format_value(answer)}.",
            )
        return None

    @override
    def matches_follow_through(self, answer: Any, results: Sequence[Any], v: Values) -> bool:
        option = self.get_options_by_letter(v)[_parse_letters(answer)[0]]
        return not self.many and results[0] in " ".join(v.fill(option.text).split())

    @override
    def grade_answer(self, answer: Any, v: Values) -> Verdict:
        if format_verdict := self.check_format(answer, v):
            return format_verdict
        options, chosen = self.get_options_by_letter(v), _parse_letters(answer)
        # Explain one option per check, so that selecting every option does not reveal the key.
        accepted = [letter for letter, option in options.items() if option.accept]
        judged = [letter for letter in chosen if letter not in accepted]
        if incorrect := next((letter for letter in judged if options[letter].mistake), None):
            reason = f"({incorrect}) {v.fill(options[incorrect].feedback)}"
            return Verdict("mistake", reason, options[incorrect].mistake)
        required = self.key(v) if self.many else []
        if omitted := next((letter for letter in required if letter not in chosen + accepted), ""):
            return Verdict(
                "wrong",
                "What you chose holds, but you left something out. "
                f"Think about this: {v.fill(options[omitted].feedback)}",
            )
        reasons = (
            f"({letter}) {v.fill(options[letter].feedback) if letter in judged else 'Accepted.'}"
            for letter in chosen
        )
        return Verdict("correct", f"Right. {' '.join(reasons)}")

    @override
    def serialize_public_fields(self, v: Values) -> JsonObject:
        options = self.get_options_by_letter(v).values()
        return {"many": self.many, "options": [v.fill(option.text) for option in options]}

    @override
    def serialize_key_fields(self, v: Values) -> JsonObject:
        options = self.get_options_by_letter(v).values()
        return {
            "reasons": [[v.fill(option.feedback), option.mistake] for option in options],
            "accepted": [index for index, option in enumerate(options) if option.accept],
        }

    @classmethod
    @override
    def deserialize(cls, data: JsonObject) -> "Choice":
        reasons = data.get("reasons") or [["", None]] * len(data["options"])
        options = [
            Option(text, *reasons[index], accept=index in data.get("accepted", []))
            for index, text in enumerate(data["options"])
        ]
        return cls(data["name"], data["prompt"], options, data["many"], shuffle=False)


def _parse_letters(answer: Any) -> list[str]:
    """Return the sorted lowercase characters of `answer`, without separators such as "and"."""
    items = answer if isinstance(answer, list) else [answer]
    text = " ".join(item if isinstance(item, str) else "?" for item in items).lower()
    return sorted(re.sub(r"\band\b|[\s,;.()&+/]", "", text))
