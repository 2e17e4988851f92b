"""The numeric part types."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any, NamedTuple, override

from ..._text import format_count
from ..answer_serialization import UNSERIALIZABLE_KEY, format_value, serialize_answer
from ..feedback import Verdict, VerdictStatus
from .base import JsonObject, Mistake, ValuePart, Values, create_constant_function

NEAR_MISS_FRACTION = 0.1  # of the key. It is our heuristic, which tests/benchmarks measures.
Bounds = tuple[float, float]


class MistakeValue(NamedTuple):
    """A mistake, and the answer that it gives in one variant."""

    mistake: Mistake
    value: float


@dataclass(frozen=True)
class Number(ValuePart):
    """A number, to be given to at least `decimals` decimal places.

    Parameters
    ----------
    key : callable
        Returns the unrounded answer from the variant's `Values`.
    mistakes : list of Mistake
        A factor of 100 and too few decimals are diagnosed automatically.
    tolerance : float
        Additional absolute tolerance, for a result that differs between valid methods, such as
        two solvers.
    bounds : tuple or callable
        The lowest and highest possible value, or a function of the `Values` that returns them.
        An answer outside them gives no follow-through. By default they are ``(0, 1)`` for a
        fraction, ``(0, math.inf)`` for any other key that is not negative, and else infinite.
    """

    callback_names = ("key", "follows")

    mistakes: Sequence[Mistake] = ()
    decimals: int = 4
    tolerance: float = 0
    bounds: Bounds | Callable[[Values], Bounds] | None = field(default=None, kw_only=True)

    @override
    def describe_format(self, v: Values) -> str:
        """Return a phrase that states the required precision."""
        if self.decimals == 0:
            return "to the nearest whole number"
        return f"to {format_count(self.decimals, 'decimal')}"

    @override
    def format_solution(self, v: Values) -> str:
        return f"- `{self.name}` = {self.key(v):.{self.decimals}f}"

    def matches(self, answer: float, target: float) -> bool:
        """Return whether `answer` equals `target`, rounded to `decimals` places or more."""
        max_error = 0.5 * 10**-self.decimals * (1 + 1e-6) + self.tolerance
        is_equal_rounded = round(answer, self.decimals) == round(target, self.decimals)
        return is_equal_rounded or abs(answer - target) <= max_error

    def compute_mistake_values(self, v: Values) -> list[MistakeValue]:
        """Return each mistake that can be diagnosed for `v`, with the answer that it gives."""
        results: list[MistakeValue] = []
        for mistake in self.mistakes:
            if (value := mistake.value(v)) is None:
                continue
            candidate = MistakeValue(mistake, float(value))
            if not mistake.if_distinct or self._is_distinct(candidate, results, v):
                results.append(candidate)
        return results

    def _is_distinct(self, candidate: MistakeValue, earlier: list[MistakeValue], v: Values) -> bool:
        """Return whether `candidate` differs from the key and from `earlier` mistakes.

        An earlier mistake with the same message is not compared.
        """
        return not self._find_collision([candidate], v) and not any(
            self._find_collision([other, candidate], v)
            for other in earlier
            if other.mistake.message != candidate.mistake.message
        )

    @override
    def find_ambiguity(self, v: Values) -> str:
        required = [mistake for mistake in self.mistakes if not mistake.if_distinct]
        return self._find_collision(replace(self, mistakes=required).compute_mistake_values(v), v)

    def _find_collision(self, mistake_values: list[MistakeValue], v: Values) -> str:
        """Describe a non-finite value, or two that match, among the key and `mistake_values`."""
        named_values = [("the key", float(self.key(v)))] + [
            (repr(mistake.name), value) for mistake, value in mistake_values
        ]
        for name, value in named_values:
            if not math.isfinite(value):
                return f"{name} is {value}"
        for (name_a, a), (name_b, b) in permutations(named_values, 2):
            if self.matches(a, b) or self.matches(round(a, self.decimals), b):
                return f"{name_a} and {name_b} give the same answer, {self.describe_format(v)}"
        return ""

    @override
    def find_key_error(self, v: Values) -> str:
        key = self.get_correct_answer(v)
        if not isinstance(serialize_answer(key), float | bool):
            return f"the key must be one number, but is {format_value(serialize_answer(key))}"
        if not self.is_possible(key, v):
            return f"the key, {key:g}, is outside the bounds {self.get_bounds(v)}"
        self.compute_mistake_values(v)  # so that a mistake that raises stops `assign`, not `grade`
        return ""

    def get_bounds(self, v: Values) -> Bounds:
        """Return the lowest and the highest possible value."""
        if self.bounds:
            return self.bounds(v) if callable(self.bounds) else self.bounds
        if (key := self.key(v)) < 0:
            return -math.inf, math.inf
        return 0, 1 if key <= 1 and not isinstance(self, Count) else math.inf

    def is_possible(self, number: float, v: Values) -> bool:
        """Return whether `number` is finite, and within the bounds or one of them rounded."""
        low, high = self.get_bounds(v)
        is_rounded_bound = number in (round(low, self.decimals), round(high, self.decimals))
        return math.isfinite(number) and (low <= number <= high or is_rounded_bound)

    def _is_near_miss(self, number: float, v: Values) -> bool:
        """Return whether `number` is within `NEAR_MISS_FRACTION` of the key, or one last digit."""
        key = float(self.key(v))
        max_error = max(NEAR_MISS_FRACTION * abs(key), 10**-self.decimals) + self.tolerance
        is_whole_if_required = not isinstance(self, Count) or self.matches(number, round(number))
        return abs(number - key) <= max_error and is_whole_if_required

    def _is_chance_match(self, number: float, v: Values) -> bool:
        """Return whether `number` matches only mistakes that a made-up number would match too.

        Such a mistake uses no given value although the key does, or is matched only by rounding.
        """
        is_key_constant = _is_constant(self.key)
        are_chance_matches = [
            (_is_constant(mistake.value) and not is_key_constant)
            or abs(number - value) > NEAR_MISS_FRACTION * abs(value)
            for mistake, value in self.compute_mistake_values(v)
            if self.matches(number, value)
        ]
        return bool(are_chance_matches) and all(are_chance_matches)

    def get_follow_through_inputs(self, answer: Any, status: str, v: Values) -> list[float]:
        """Return the values that a learner who gave `answer` may have used in a later part.

        A blank stands for the key. An incorrect answer gives none, unless it is a possible value
        that is a named mistake in the learner's own numbers, a near miss, or follows from one. If
        it may have been rounded, it also stands for both ends of its rounding interval.
        """
        number, unit = unwrap_scalar(answer), 10**-self.decimals
        if status in ("blank", "invalid"):
            return [float(self.key(v))] if status == "blank" else []
        if status == "correct":
            return [number]
        if not self.is_possible(number, v):
            return []
        is_slip = status != "wrong" and not self._is_chance_match(number, v)
        if not (is_slip or self._is_near_miss(number, v)):
            return []
        is_rounded = round(number, self.decimals) == number and abs(number) >= 10 * unit
        if is_rounded and not isinstance(self, Count):
            return [number, number - unit / 2, number + unit / 2]
        return [number]

    @override
    def matches_follow_through(self, answer: Any, results: Sequence[Any], v: Values) -> bool:
        number = unwrap_scalar(answer)
        finite_results = [
            result
            for result in map(serialize_answer, results)
            if isinstance(result, float) and math.isfinite(result)
        ]
        if not finite_results:
            return False
        nearest_in_range = min(max(number, min(finite_results)), max(finite_results))
        return self.matches(number, nearest_in_range)

    @override
    def check_format(self, answer: Any, v: Values) -> Verdict | None:
        return _check_is_number(answer)

    @override
    def grade_answer(self, answer: Any, v: Values) -> Verdict:
        if format_verdict := _check_is_number(answer):
            return format_verdict
        number, key = unwrap_scalar(answer), float(self.key(v))
        if self.matches(number, key):
            return Verdict("correct", "Right.")
        for mistake, value in self.compute_mistake_values(v):
            if self.matches(number, value):
                return mistake.build_verdict(v)
        return self._diagnose_generic_error(number, key, v) or Verdict(
            "wrong", f"{format_value(number)} is not it. Go over your steps, or ask for a hint."
        )

    def _diagnose_generic_error(self, number: float, key: float, v: Values) -> Verdict | None:
        """Return a verdict for too few decimals, a factor of 100, or a near miss."""
        if number == 0 or math.isinf(number):
            return None
        # A single significant digit, or the 1 at the end of a scale, matches too easily by chance.
        coarser_keys = [round(key, n) for n in range(self.decimals) if abs(key) * 10**n >= 10]
        if number in coarser_keys and number != 1:
            return Verdict(
                "mistake",
                f"You are on the right track. Give it {self.describe_format(v)}.",
                "Too few decimals",
            )
        if abs(key) <= 1 and self.matches(number / 100, key):
            return Verdict(
                "mistake",
                "That is 100 times too large. Give the number itself, not a percentage.",
                "Wrong scale",
            )
        if 1 < abs(key) <= 100 and self.matches(number * 100, key):
            return Verdict(
                "mistake", "Check the scale: that is 100 times too small.", "Wrong scale"
            )
        if self.decimals and abs(number - key) <= 2 * 10**-self.decimals + self.tolerance:
            return Verdict("wrong", "Close. Check each step and setting; round only at the end.")
        return None

    @override
    def serialize_public_fields(self, v: Values) -> JsonObject:
        return {"decimals": self.decimals, "whole": isinstance(self, Count)}

    @override
    def serialize_key_fields(self, v: Values) -> JsonObject:
        return {
            "key": float(self.get_correct_answer(v)),
            "tolerance": self.tolerance,
            "mistakes": [
                mistake.serialize(value, v) for mistake, value in self.compute_mistake_values(v)
            ],
        }

    @classmethod
    @override
    def deserialize(cls, data: JsonObject) -> "Number":
        part_type = Count if data["whole"] else Number
        return part_type(
            data["name"],
            data["prompt"],
            key=create_constant_function(data.get("key", math.nan)),
            mistakes=[Mistake.deserialize(mistake) for mistake in data.get("mistakes", [])],
            decimals=data["decimals"],
            tolerance=data.get("tolerance", 0),
        )


@dataclass(frozen=True)
class Count(Number):
    """An integer, which must be exact."""

    decimals: int = 0

    @override
    def describe_format(self, v: Values) -> str:
        return "a whole number"

    @override
    def matches(self, answer: float, target: float) -> bool:
        return math.isclose(answer, target, rel_tol=0, abs_tol=1e-9)

    @override
    def check_format(self, answer: Any, v: Values) -> Verdict | None:
        return _check_is_number(answer) or self._check_is_integer(unwrap_scalar(answer), "invalid")

    @override
    def _diagnose_generic_error(self, number: float, key: float, v: Values) -> Verdict | None:
        return self._check_is_integer(number, "wrong")

    def _check_is_integer(self, number: float, status: VerdictStatus) -> Verdict | None:
        """Return a verdict with `status` unless `number` is an integer."""
        if math.isfinite(number) and self.matches(number, round(number)):
            return None
        return Verdict(status, f"This must be a whole number, not {format_value(number)}.")


def _is_constant(function: Callable[[Values], Any]) -> bool:
    """Return whether `function` needs none of a variant's values."""
    try:
        function(Values())
    except Exception:
        return False
    return True


def _check_is_number(answer: Any) -> Verdict | None:
    """Return an ``invalid`` verdict unless `answer` is a single number other than NaN."""
    value = unwrap_scalar(answer)
    if isinstance(value, float) and not math.isnan(value):
        return None
    return Verdict(
        "invalid", f"Expected one number, but got {format_value(answer)}.{_suggest_fix(value)}"
    )


def unwrap_scalar(answer: Any) -> Any:
    """Return the only element of a serialized list, array or table, or else `answer` itself."""
    while isinstance(answer, list | dict) and len(answer) == 1 and UNSERIALIZABLE_KEY not in answer:
        [answer] = answer.values() if isinstance(answer, dict) else answer
    return float(answer) if type(answer) is int else answer


def _suggest_fix(value: Any) -> str:
    """Return a sentence to append about the likely reason that `value` is not a number, or ""."""
    if isinstance(value, str):
        return " That is text: write the number without quotes or a percent sign."
    if isinstance(value, float):
        return " NaN often comes from 0 / 0, the log of a negative number, or a missing value."
    if isinstance(value, list) and len(value) == 2:
        return " If you typed a decimal comma, use a point."
    return ""
