"""The function part type, which is graded by calling the answer on generated and edge cases."""

import contextlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import combinations
from typing import Any, override

from ..answer_serialization import (
    MAX_ANSWER_LENGTH,
    MAX_VALUE_COUNT,
    format_code_block,
    format_code_span,
    format_value,
)
from ..cases import Case, CaseGenerator, draw_cases, draw_suite
from ..comparison import (
    DEFAULT_ABS_TOLERANCE,
    are_trials_equivalent,
    are_values_close,
    find_incomparable_type,
    iter_leaves,
)
from ..feedback import Verdict
from ..function_runner import Trial, is_timeout_error, run_case, serialize_function_answer
from ..library_tracer import format_library_names
from .base import AnswerSerializer, JsonObject, Mistake, Part, Values, create_constant_function

CALL_TIMEOUT_SECONDS = 10
_run_author_case = lru_cache(maxsize=2**14)(run_case)


class EarlierAnswer(dict[str, Any]):
    """A serialized answer from before its part gained a case. It is graded on its own `cases`."""

    cases: Sequence[Case]


@dataclass(frozen=True)
class Function(Part):
    """A function to write. Lists of numbers are passed to it as NumPy arrays.

    Every learner's function is called on the same cases, whatever their variant.

    Parameters
    ----------
    parameters : str
        Its parameter list, as in ``"y, p"``.
    key : callable
        A correct implementation. Results must agree with it to 6 digits; NaN agrees with NaN.
    cases : callable
        Takes a `Draw` and returns a list of `Case`. The first is shown as the example.
    mistakes : list of Mistake
        Incorrect implementations. Raising, returning None, mutating an argument and hard-coding
        the example are diagnosed automatically.
    libraries : list of str, optional
        The only libraries that it may use, by import name, as in ``["numpy"]``. The prompt states
        them. The standard library is always allowed.
    abs_tolerance : float
        Results that differ by less than this agree too. It is 1e-9 unless it is given.
    draws : int
        How many times `cases` is called, each with another seed. Repeated cases are dropped.
    added_cases : callable
    removed_cases : list of str
        More cases, and the labels of cases to omit. Unlike an edit of `cases`, they change no
        variant or fingerprint, so this is how a released built-in exercise is corrected.
    equivalent : dict
        The reason why each mutant that ``rarelearn check`` lists is correct, by its changed line.
    """

    callback_names = ("cases", "added_cases")  # what a key or a mistake raises is its result

    parameters: str
    key: Callable[..., Any]
    cases: CaseGenerator
    mistakes: Sequence[Mistake] = ()
    libraries: Sequence[str] | None = None
    abs_tolerance: float | None = field(default=None, kw_only=True)
    draws: int = field(default=16, kw_only=True)
    added_cases: CaseGenerator | None = field(default=None, kw_only=True)
    removed_cases: Sequence[str] = field(default=(), kw_only=True)
    equivalent: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    def get_cases(self) -> Sequence[Case]:
        """Return the cases on which every answer is graded."""
        generators = (self.cases, self.added_cases) if self.added_cases else (self.cases,)
        if not (suite := draw_suite(generators, self.draws, tuple(self.removed_cases))):
            raise ValueError(f"{self.name} needs at least one Case, and draws of 1 or more.")
        return suite

    def draw_variant_cases(self, v: Values) -> Sequence[Case]:
        """Return one draw of `cases`, seeded by the variant.

        It decides whether the variant is redrawn. Before format 3, it also graded the answer.
        """
        return draw_cases(self.cases, f"{v.stream}/{self.name}")

    def run_cases(self, function: Callable[..., Any], cases: Sequence[Case]) -> Iterator[Trial]:
        """Yield the trial of each of `cases` for `function`, which is the key or a mistake."""
        return (_run_author_case(function, case) for case in cases)

    def are_equivalent(self, actual: Trial, expected: Trial) -> bool:
        """Return whether two trials agree, within this part's tolerance."""
        tolerance = DEFAULT_ABS_TOLERANCE if self.abs_tolerance is None else self.abs_tolerance
        return are_trials_equivalent(actual, expected, tolerance)

    def get_example_trial(self) -> Trial:
        """Return the key's trial on the first case."""
        return next(self.run_cases(self.key, self.get_cases()))

    @override
    def get_answer_serializer(self, strict: bool) -> AnswerSerializer:
        libraries = self.libraries if strict else None
        return partial(serialize_function_answer, cases=self.get_cases(), libraries=libraries)

    @override
    def serialize_answer(self, answer: Any, strict: bool) -> Any:
        if not strict:
            return super().serialize_answer(answer, strict)
        return serialize_function_answer(
            answer, self.get_cases(), self.libraries, CALL_TIMEOUT_SECONDS
        )

    def _format_call(self, case: Case) -> str:
        return f"{self.name}({case.format_arguments()})"

    def _format_debug_details(self, answer: Any, case_index: int, case: Case) -> str:
        """Return paragraphs to append: a call's failing line, its stdout, and code to rerun it."""
        error_line = stdout = ""
        with contextlib.suppress(LookupError, TypeError, ValueError):  # `answer` is untrusted
            error_line, stdout = map(str, answer["traces"][case_index])
        details = f"\n\nThat was at line {format_code_span(error_line)}." if error_line else ""
        if stdout.strip():
            details += f"\n\nIt printed:\n\n{format_code_block(stdout)}"
        return f"{details}\n\nTo try it yourself:\n\n{format_code_block(self._format_call(case))}"

    @override
    def format_prompt(self, v: Values) -> str:
        call = format_code_span(self._format_call(self.get_cases()[0]), width=10**5)
        result = self.get_example_trial()["value"]
        text = f"- `{self.name}({self.parameters})`: {v.fill(self.prompt)}"
        if text[-1].isalnum() or text[-1] == "`":
            text += "."
        if self.libraries is not None:
            text += f" Use {format_library_names(self.libraries)} alone."
        text += f" For example, {call} returns {format_value(result, width=10**4)}."
        if "." in format_value(result):
            text += " Do not round."
        return text

    @override
    def build_stub_code(self) -> str:
        return f"def {self.name}({self.parameters}):\n    return ...\n\n"

    @override
    def get_correct_answer(self, v: Values) -> Any:
        return self.key

    @override
    def format_solution(self, v: Values) -> str:
        return f"- `{self.name}`: see the code below"

    @override
    def format_answer(self, answer: Any, width: int = 160) -> str:
        return "your function"

    @override
    def find_ambiguity(self, v: Values) -> str:
        cases = self.draw_variant_cases(v)
        for case, trial in zip(cases, self.run_cases(self.key, cases), strict=True):
            if trial["error"]:
                return f"the key raises {trial['error']} on {case.label}"
        named_functions = [("the key", self.key)] + [
            (repr(mistake.name), mistake.value)
            for mistake in self.mistakes
            if not mistake.if_distinct
        ]
        for (name_a, a), (name_b, b) in combinations(named_functions, 2):
            if all(map(self.are_equivalent, self.run_cases(a, cases), self.run_cases(b, cases))):
                return f"{name_a} and {name_b} give the same result on every case"
        return ""

    @override
    def find_key_error(self, v: Values) -> str:
        return _find_key_error(self.key, self.get_cases(), self.abs_tolerance is None)

    def _get_graded_cases(self, answer: Any) -> Sequence[Case]:
        return answer.cases if isinstance(answer, EarlierAnswer) else self.get_cases()

    def _check_preconditions(self, answer: Any) -> Verdict | None:
        """Return a verdict unless `answer` has a trial of each case, with permitted libraries."""
        if not (trials := get_valid_trials(answer)):
            return Verdict(
                "invalid",
                f"Expected the function itself, with no brackets, but got {format_value(answer)}.",
            )
        digests = [case.digest for case in self._get_graded_cases(answer)]
        if len(trials) != len(digests) or answer.get("cases", digests) != digests:
            return Verdict("invalid", "It was checked on other inputs. Run its cell again.")
        if self.libraries is not None and isinstance(names := answer.get("uses"), list):
            forbidden = [name for name in names if isinstance(name, str) and name.isidentifier()]
            return Verdict(
                "mistake",
                f"It uses {format_library_names(forbidden)}. "
                f"Write it yourself, with {format_library_names(self.libraries)} alone.",
                "Uses a library",
            )
        return None

    @override
    def check_format(self, answer: Any, v: Values) -> Verdict | None:
        """Check only the example case, whose result the prompt shows."""
        if verdict := self._check_preconditions(answer):
            return Verdict("invalid", verdict.message)
        trial, expected = get_valid_trials(answer)[0], self.get_example_trial()["value"]
        if trial["error"]:
            problem = _describe_error(trial)
        elif trial["value"] is None:
            problem = "returned nothing"
        elif not are_values_close(trial["value"], expected, shape_only=True):
            problem = (
                f"returned {format_value(trial['value'])}, "
                f"which does not have the form of {format_value(expected)}"
            )
        else:
            return None
        details = self._format_debug_details(answer, 0, self.get_cases()[0])
        return Verdict("invalid", f"On the example, it {problem}.{details}")

    @override
    def grade_answer(self, answer: Any, v: Values) -> Verdict:
        if verdict := self._check_preconditions(answer):
            return verdict
        cases, trials = self._get_graded_cases(answer), get_valid_trials(answer)
        key_trials = list(self.run_cases(self.key, cases))
        failed_indices = [
            i for i, trial in enumerate(trials) if not self.are_equivalent(trial, key_trials[i])
        ]
        mutated_indices = [i for i, trial in enumerate(trials) if trial["changed"]]
        if not failed_indices and not mutated_indices:
            return Verdict("correct", f"Right on all {len(trials)} inputs.")

        index = (failed_indices or mutated_indices)[0]
        trial = trials[index]
        prefix = f"On {cases[index].label}, it"
        if trial["error"]:
            message = f"{prefix} {_describe_error(trial)}."
        else:
            actual, expected = trial["value"], key_trials[index]["value"]
            message = f"{prefix} returned {format_value(actual)}, not {format_value(expected)}."
        matching_mistakes = (
            mistake
            for mistake in self.mistakes
            if all(map(self.are_equivalent, trials, self.run_cases(mistake.value, cases)))
        )
        mistake_name = None
        if not failed_indices:
            mistake_name = "Changes its input"
            message = f"{prefix} altered its input. Work on a copy."
        elif mistake := next(matching_mistakes, None):
            mistake_name = mistake.name
            message = f"{v.fill(mistake.message)} {message}"
        elif trial["error"]:
            mistake_name = "Does not end" if is_timeout_error(trial["error"]) else "Raises an error"
        elif trial["value"] is None:
            mistake_name = "Returns nothing"
            message = f"{prefix} returned nothing. End with `return`; printing is not enough."
        elif all(self.are_equivalent(other, key_trials[0]) for other in trials):
            mistake_name = "Only knows the example"
            message = f"It gives the example's result for any input: use the parameters. {message}"
        message += self._format_debug_details(answer, index, cases[index])
        return Verdict("mistake" if mistake_name else "wrong", message, mistake_name)

    @override
    def serialize_public_fields(self, v: Values) -> JsonObject:
        return {
            "parameters": self.parameters,
            "libraries": self.libraries,
            "inputs": [case.arguments for case in self.get_cases()],
            "results": [self.get_example_trial()],
        }

    @override
    def serialize_key_fields(self, v: Values) -> JsonObject:
        cases = self.get_cases()
        return {
            "abs_tolerance": self.abs_tolerance,
            "labels": [case.label for case in cases],
            "results": list(self.run_cases(self.key, cases)),
            "mistakes": [
                mistake.serialize(list(self.run_cases(mistake.value, cases)), v)
                for mistake in self.mistakes
            ],
        }

    @classmethod
    @override
    def deserialize(cls, data: JsonObject) -> "Function":
        labels = data.get("labels") or [""] * len(data["inputs"])
        cases = [
            Case(label, *arguments) for label, arguments in zip(labels, data["inputs"], strict=True)
        ]
        return _DeserializedFunction(
            data["name"],
            data["prompt"],
            data["parameters"],
            key=create_constant_function(data["results"]),
            cases=create_constant_function(cases),
            mistakes=[Mistake.deserialize(mistake) for mistake in data.get("mistakes", [])],
            libraries=data["libraries"],
            abs_tolerance=data.get("abs_tolerance"),
        )


@dataclass(frozen=True)
class _DeserializedFunction(Function):
    """A function part whose `cases`, `key` and `mistakes` return stored results and run no code."""

    @override
    def get_cases(self) -> Sequence[Case]:
        return self.cases(None)  # type: ignore[arg-type]

    @override
    def run_cases(self, function: Callable[..., Any], cases: Sequence[Case]) -> Iterator[Trial]:
        return iter(function())

    @override
    def find_key_error(self, v: Values) -> str:
        return ""  # it was validated before it was serialized


@lru_cache(maxsize=64)
def _find_key_error(
    key: Callable[..., Any], cases: Sequence[Case], has_default_tolerance: bool
) -> str:
    """Return why the results of `key` on `cases` cannot be compared or recorded, or ""."""
    trials = [_run_author_case(key, case) for case in cases]
    for case, trial in zip(cases, trials, strict=True):
        if trial["error"]:
            return f"the key raises {trial['error']} on {case.label}"
        if type_name := find_incomparable_type(trial["value"]):
            return (
                f"on {case.label}, the key returns a {type_name} that cannot be compared. Return "
                f"up to {MAX_VALUE_COUNT:,} numbers or short strings, such as a model's predictions"
            )
    if all(trial["value"] is None for trial in trials):
        return "the key returns None on every case, so there is nothing to compare"
    if has_default_tolerance and 2 * sum(map(_is_only_tiny, trials)) > len(trials):
        return (
            f"most of the key's results are below {DEFAULT_ABS_TOLERANCE:g}, so 0 would pass. Set "
            f"abs_tolerance=0, or abs_tolerance={DEFAULT_ABS_TOLERANCE:g} for rounding error"
        )
    if len(json.dumps(trials)) > MAX_ANSWER_LENGTH // 2:
        return "the key's results are too large to record. Use smaller cases, or fewer `draws`"
    return ""


def _is_only_tiny(trial: Trial) -> bool:
    """Return whether a result has nonzero numbers, and the default tolerance absorbs them all."""
    sizes = (abs(leaf) for leaf in iter_leaves(trial["value"]) if isinstance(leaf, float))
    return 0 < max(sizes, default=0) <= DEFAULT_ABS_TOLERANCE


def get_valid_trials(answer: Any) -> list[Trial]:
    """Return the well-formed trials. In grading, `answer` comes from the student's process."""
    trials = answer.get("trials") if isinstance(answer, dict) else None
    if not isinstance(trials, list):
        return []
    return [t for t in trials if isinstance(t, dict) and t.keys() == {"value", "error", "changed"}]


def _describe_error(trial: Trial) -> str:
    if is_timeout_error(trial["error"]):
        return f"was stopped after {CALL_TIMEOUT_SECONDS} seconds. Look for a loop that never ends"
    return f"raised {format_code_span(str(trial['error']))}"
