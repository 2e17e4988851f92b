"""The `Assignment` model: its questions, their points, and the files that students receive."""

import itertools
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from ...course import catalog
from ...practice.exercise import Exercise
from ...practice.parts.base import Part
from ...practice.parts.choice import Choice
from ...practice.parts.custom import Custom
from ...practice.parts.function import Function
from ...practice.parts.number import Number
from ..grading.graded_submission import PartResult, get_part_score
from ..grading.sandbox.job import Limits
from ..notebook.identity import (
    compute_fingerprint,
    compute_short_digest,
    get_sample_variant,
    normalize_title,
)
from .custom_bank import CustomBank, locate_bank_errors
from .secret import SECRET_SUFFIX, Secret

_find_builtin_exercise = cache(catalog.find_exercise)


class WrittenQuestion(NamedTuple):
    """A manually graded question. Both fields are Markdown."""

    prompt: str
    rubric: str


@dataclass(frozen=True)
class Assignment:
    """The parsed content of an assignment file.

    Attributes
    ----------
    points : dict
        Points by exercise id or written question name, in question order: exercises come first.
    feedback : {"form", "full"}
        Whether ``check`` validates only the form of an answer, or also gives a verdict.
    part_points : dict
        Points by exercise id and part name, for exercises that set them part by part.
    files : dict
        The content of each file that students receive, by relative path.
    secret, secret_path
        The secret, if it exists, and the path of its file.
    accepts_unsealed : bool
        Whether the instructor accepts unsealed submissions although the handout is sealed.
    """

    title: str
    points: dict[str, float]
    feedback: str = "form"
    limits: Limits = Limits()
    part_points: dict[str, dict[str, float]] = field(default_factory=dict)
    written: dict[str, WrittenQuestion] = field(default_factory=dict)
    bank: CustomBank | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    secret: Secret | None = None
    secret_path: Path = field(default=Path(SECRET_SUFFIX), compare=False)
    accepts_unsealed: bool = False

    @property
    def exercises(self) -> list[Exercise]:
        """The exercises, in order. A custom exercise shadows a built-in one with the same id."""
        custom_exercises = self.bank.exercises if self.bank else {}
        return [
            custom_exercises.get(name) or _find_builtin_exercise(name)
            for name in self.points
            if name not in self.written
        ]

    @property
    def max_score(self) -> float:
        """The sum of all questions' points."""
        return sum(self.points.values())

    @property
    def sealing_key(self) -> str | None:
        """The secret's key if the handout is sealed, and otherwise None."""
        if self.secret and self.secret.handed_out and self.feedback != "full":
            return self.secret.key
        return None

    @cached_property
    def bank_digest(self) -> str:
        """A digest of how the custom exercises are graded, or "" if there are none.

        Rewording an exercise does not change it, unless the exercise has a `Custom` part. Results
        directories store it, so it must not change for a bank that has not.
        """
        components: list[object] = []
        for exercise in filter(self.is_custom, self.exercises):
            with self.locate_errors(exercise):
                components.append(compute_fingerprint(exercise))
                components += [part.follows is None for part in exercise.parts]
                for part, variant_number in itertools.product(exercise.parts, range(3)):
                    components += [getattr(part, name, "") for name in ("tolerance", "libraries")]
                    if isinstance(part, Number):  # an analysis's fingerprint omits its keys
                        values = get_sample_variant(exercise, variant_number).values
                        components.append(part.format_solution(values))
                    components += self._list_optional_settings(part, exercise, variant_number)
        return compute_short_digest(*components) if components else ""

    def _list_optional_settings(self, part: Part, exercise: Exercise, number: int) -> list[object]:
        """Return how `part` is graded in ways that a fingerprint omits. Defaults add nothing."""
        if isinstance(part, Custom) and self.bank:
            return [self.bank.source_digest]  # `score` may call any code in the bank
        if isinstance(part, Choice):
            return [index for index, option in enumerate(part.options) if option.accept]
        if isinstance(part, Number) and part.bounds:
            return [part.get_bounds(get_sample_variant(exercise, number).values)]
        if isinstance(part, Function):
            settings = (part.added_cases, [*part.removed_cases], part.draws, part.abs_tolerance)
            if exercise.kind == "analysis" or settings != (None, [], Function.draws, None):
                return [part.abs_tolerance, *(case.digest for case in part.get_cases())]
        return []

    def select_edition(self, question_ids: Sequence[str]) -> "Assignment":
        """Return the assignment as it was when it set `question_ids`, or else unchanged.

        Each of its built-in exercises may have replaced an earlier one, for the same points.
        """
        if len(question_ids) != len(self.points):
            return self
        earlier_ids = dict(zip(self.points, question_ids, strict=True))
        if not all(new == old or self._replaces(new, old) for new, old in earlier_ids.items()):
            return self
        edition = replace(
            self,
            points={earlier_ids[id]: points for id, points in self.points.items()},
            part_points={earlier_ids[id]: points for id, points in self.part_points.items()},
        )
        has_same_parts = all(
            list(edition.get_part_points(exercise)) == [part.name for part in exercise.parts]
            for exercise in edition.exercises
        )
        return edition if has_same_parts and edition.points != self.points else self

    def select_title(self, issued_title: str) -> "Assignment":
        """Return the assignment under `issued_title` if that is its own title, misread.

        Release 0.2.0 read some UTF-8 files as Windows-1252, and its handouts depend on that title.
        """
        misread_title = self.title.encode().decode("cp1252", "replace")
        is_misread = normalize_title(issued_title) == normalize_title(misread_title)
        return replace(self, title=misread_title) if is_misread else self

    def _replaces(self, new_id: str, old_id: str) -> bool:
        """Return whether the built-in exercise `new_id` replaces `old_id`, directly or not."""
        if {new_id, old_id} & {*self.written, *(self.bank.exercises if self.bank else ())}:
            return False
        replaced_id = _find_builtin_exercise(new_id).replaces
        return bool(replaced_id) and (replaced_id == old_id or self._replaces(replaced_id, old_id))

    @property
    def private_paths(self) -> list[Path]:
        """The paths of the secret, the custom bank and the assignment's files."""
        directory = self.secret_path.parent
        bank_paths = [self.bank.path] if self.bank else []
        return [self.secret_path, *bank_paths, *(directory / name for name in self.files)]

    def is_custom(self, exercise: Exercise) -> bool:
        """Return whether `exercise` is from the custom bank."""
        return bool(self.bank and exercise.id in self.bank.exercises)

    def locate_errors(self, exercise: Exercise) -> AbstractContextManager[None]:
        """Return a context that re-raises errors with the source location of `exercise`."""
        return locate_bank_errors(self.bank.path if self.bank else None, exercise.source_location)

    def get_question_number(self, name: str) -> int:
        """Return the 1-based question number of an exercise id or a written question's name."""
        return 1 + list(self.points).index(name)

    def get_part_points(self, exercise: Exercise) -> dict[str, float]:
        """Return the points of each part of `exercise`, by name. By default they are equal."""
        equal_points = self.points[exercise.id] / len(exercise.parts)
        return self.part_points.get(exercise.id) or {
            part.name: equal_points for part in exercise.parts
        }

    def compute_scores(
        self, score_fractions: Sequence[float], part_results: Sequence[Sequence[PartResult]]
    ) -> dict[str, float]:
        """Return the score of each exercise, by id, from those fields of a `GradedSubmission`."""
        scores = {}
        for index, (name, max_points) in enumerate(self.points.items()):
            if name in self.part_points and part_results:
                parts = zip(self.part_points[name].values(), part_results[index], strict=False)
                scores[name] = sum(points * get_part_score(result) for points, result in parts)
            elif name not in self.written:
                scores[name] = max_points * score_fractions[index]
        return scores
