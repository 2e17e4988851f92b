"""The declaration of an exercise, and the variants that are drawn from it."""

import keyword
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from .._text import suggest_closest_name
from .draws import Draw
from .feedback import Feedback, Note, Verdict
from .follow_through import get_source_parts, grade_follow_through
from .parts.base import Part, Values, get_declaration_location
from .parts.choice import Choice
from .parts.function import Function

MAX_DRAW_ATTEMPTS = 500
KINDS = ("number", "choice", "function", "analysis")
_RESERVED_NAMES = re.compile(r"hw|np|pd|rl|student_id|q\d*")  # variables that a notebook defines


class NoValidDrawError(ValueError):
    """Every draw of a variant is rejected by ``require``, or is ambiguous."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise:
    """The declaration of one exercise. Text is Markdown, with ``{placeholders}`` for its numbers.

    Parameters
    ----------
    id, lesson, title
        Its permanent identifier, the lesson that it practises (if any), and its heading.
    section : str
        The heading of the lesson's section that teaches it, to which feedback links.
    question : str
        The problem statement. Each part adds its own prompt.
    default : dict
        The given numbers of variant 0: numbers, strings, and lists of them. Drawn if omitted.
    draw : callable
        Takes a `Draw` and returns the given numbers of any other variant.
    work : callable
        Takes the given `Values` and returns derived ones, for keys, hints and the solution.
    require : callable
        Takes all the `Values`, and returns False to have a variant redrawn.
    parts : list of Number, Count, Choice, Function or Custom
    hints : list of str
        In order, from the least to the most specific.
    solution : str
        The reasoning, with this variant's numbers.
    starter : str
        Code that opens the answer cell, such as loading data. It is the same for every variant,
        so it reads given numbers as ``{q}.given.name``.
    code : str
        What a learner would write after `starter` to answer every part but the choices.
    kind : str
        ``"analysis"`` for work on real data, whose keys may need model fits. If omitted,
        it is ``"function"``, ``"choice"`` or ``"number"``, according to its parts.
    computer : bool
        Whether it needs more than a calculator, and so is omitted from a printed quiz. A
        function, an analysis and anything with a `starter` always do.
    replaces : str
        The id of an exercise that this one supersedes in the notebooks. The old one still works,
        and an assignment that sets this built-in exercise also grades handouts with the old one.
    """

    id: str
    lesson: int = 0
    section: str = ""
    title: str
    question: str
    parts: Sequence[Part]
    hints: Sequence[str] = ()
    solution: str = ""
    default: Mapping[str, Any] = field(default_factory=dict)
    draw: Callable[[Draw], Mapping[str, Any]] | None = None
    work: Callable[[Values], Mapping[str, Any]] = lambda v: {}
    require: Callable[[Values], Any] = lambda v: True
    starter: str = ""
    code: str = ""
    kind: str = ""
    computer: bool = False
    replaces: str = ""
    source_location: str = field(default_factory=get_declaration_location)

    def __post_init__(self) -> None:
        self._validate_fields()
        has_function = any(isinstance(part, Function) for part in self.parts)
        if self.kind:
            kind = self.kind
        elif has_function:
            kind = "function"
        else:
            kind = "choice" if all(isinstance(part, Choice) for part in self.parts) else "number"
        needs_code = bool(self.starter) or has_function or kind in ("function", "analysis")
        object.__setattr__(self, "kind", kind)  # the dataclass is frozen
        object.__setattr__(self, "computer", self.computer or needs_code)

    def _validate_fields(self) -> None:
        if self.kind not in ("", *KINDS):
            raise ValueError(
                f"kind of {self.id} must be one of {list(KINDS)}, not {self.kind!r}. "
                f"{suggest_closest_name(self.kind, KINDS)}"
            )
        if not re.fullmatch(r"[a-z][a-z0-9-]{0,79}", str(self.id)):
            raise ValueError(
                "id must be up to 80 lowercase letters, digits and hyphens, starting with a "
                f"letter, not {self.id!r}."
            )
        has_parts = isinstance(self.parts, Sequence) and self.parts
        if not has_parts or not all(isinstance(part, Part) for part in self.parts):
            raise ValueError(
                "parts must be a non-empty list of Number, Count, Choice, Function or Custom."
            )
        if isinstance(self.hints, str):
            raise ValueError(f"hints must be a list, in square brackets, not {self.hints!r}.")
        names = [part.name for part in self.parts]
        for part in self.parts:
            is_taken = _RESERVED_NAMES.fullmatch(part.name) or names.count(part.name) > 1
            if is_taken or not part.name.isidentifier() or keyword.iskeyword(part.name):
                raise ValueError(f"A part needs a variable name of its own, not {part.name!r}.")
            get_source_parts(part, self.parts)  # raises if `follows` names an unknown part


@dataclass(frozen=True)
class Variant:
    """An exercise with its numbers fixed. `given` holds the values that the learner is shown.

    If `strict` is False, there is no follow-through, and a function has no library restriction or
    timeout. A deserialized variant has no seed, so it stores its variant digest in `stored_digest`.
    For the grader, `issued_inputs` has the arguments of each case in the handout, by part name.
    """

    exercise: Exercise
    number: int
    given: Mapping[str, Any]
    values: Values
    strict: bool = True
    stored_digest: str = ""
    issued_inputs: Mapping[str, Sequence[Sequence[Any]]] = field(default_factory=dict)

    def render_question(self) -> Note:
        """Return the question, with a prompt for each part."""
        prompts = "\n".join(part.format_prompt(self.values) for part in self.exercise.parts)
        title = self.exercise.title
        if self.number:
            title += f" (variant {self.number})"
        return Note(title, f"{self.values.fill(self.exercise.question)}\n\n{prompts}")

    def render_solution(self) -> Note:
        """Return the reasoning, the keys and the code."""
        keys = "\n".join(part.format_solution(self.values) for part in self.exercise.parts)
        text = f"{self.values.fill(self.exercise.solution)}\n\n{keys}"
        if self.exercise.code:
            text += f"\n\n```python\n{self.values.fill(self.exercise.code)}\n```"
        return Note(f"Solution: {self.exercise.title}", text)

    def serialize_answers(self, answers: Mapping[str, Any]) -> dict[str, Any]:
        """Return the serialized answer to each part, by name. A missing answer is None."""
        return {
            part.name: part.serialize_answer(answers.get(part.name), self.strict)
            for part in self.exercise.parts
        }

    def grade_answers(self, answers: Mapping[str, Any], full: bool = True) -> Feedback:
        """Grade serialized answers, by part name, with follow-through from earlier parts."""
        parts = self.exercise.parts
        verdicts: dict[str, Verdict] = {}
        for part in parts:
            verdict = self.grade_part(part.name, answers.get(part.name), full)
            if self.strict and verdict.status in ("mistake", "wrong"):
                verdict = (
                    grade_follow_through(part, parts, answers, verdicts, self.values) or verdict
                )
            verdicts[part.name] = verdict
        return Feedback(verdicts)

    def grade_part(self, name: str, answer: Any, full: bool = True) -> Verdict:
        """Grade one serialized answer, or if not `full` check its format. No learner code runs."""
        if answer is None:
            return Verdict("blank", "Replace the `...` with your answer.")
        [part] = (part for part in self.exercise.parts if part.name == name)
        if full:
            return part.grade_answer(answer, self.values)
        received = Verdict("received", "Has the right form. It is marked after you hand in.")
        return part.check_format(answer, self.values) or received

    def validate_keys(self) -> None:
        """Raise a ValueError if answers cannot be compared with the key of a part."""
        for part in self.exercise.parts:
            if error := part.find_key_error(self.values):
                raise ValueError(f"{part.source_location}: in {part.name}, {error}.")

    @property
    def attempt(self) -> int:
        """The number of draws that were rejected before this one."""
        return int(self.values.stream.rpartition("/")[2])


@lru_cache(maxsize=512)
def draw_variant(exercise: Exercise, number: int, attempt: int) -> Variant:
    """Return one draw of variant `number`, without checking `require` or ambiguity."""
    stream = f"{exercise.id}/{number}/{attempt}"
    given = exercise.default
    if exercise.draw and (number or not given):
        given = exercise.draw(Draw(stream))
    values = Values(stream=stream, **given)
    vars(values).update(exercise.work(values))
    return Variant(exercise, number, given, values)


@lru_cache(maxsize=512)
def get_variant(exercise: Exercise, number: int) -> Variant:
    """Return the first draw of variant `number` that passes `require` and is unambiguous."""
    for attempt in range(MAX_DRAW_ATTEMPTS):
        variant = draw_variant(exercise, number, attempt)
        v = variant.values
        if exercise.require(v) and not any(part.find_ambiguity(v) for part in exercise.parts):
            return variant
    if not exercise.require(v):
        raise NoValidDrawError(
            f"{exercise.source_location}: `require` rejects every draw of {exercise.id}."
        )
    part = next(part for part in exercise.parts if part.find_ambiguity(v))
    raise NoValidDrawError(
        f"{part.source_location}: in every draw of {part.name}, {part.find_ambiguity(v)}."
    )
