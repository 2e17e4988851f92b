"""Parts whose released key came from a method that the package has since improved."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, override

from rarelearn.practice.bank import Count, Number, Values
from rarelearn.practice.feedback import Verdict


@dataclass(frozen=True)
class LegacyKeyNumber(Number):
    """A `Number` that accepts two answers: `key`, as released, and `current_key`.

    `current_key` computes what the current package returns, and is the model answer.
    """

    current_key: Callable[[Values], Any] = field(kw_only=True)

    @override
    def get_correct_answer(self, v: Values) -> Any:
        return self.current_key(v)

    @override
    def grade_answer(self, answer: Any, v: Values) -> Verdict:
        verdict = Number.grade_answer(replace(self, key=self.current_key), answer, v)
        return verdict if verdict.status == "correct" else super().grade_answer(answer, v)


@dataclass(frozen=True)
class LegacyKeyCount(Count, LegacyKeyNumber):
    """A `Count` that accepts both `key` and `current_key`."""

    decimals: int = 0
