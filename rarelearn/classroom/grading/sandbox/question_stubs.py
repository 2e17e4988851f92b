"""Stubs of the student API for a notebook that is being graded. They have no answer keys."""

import copy
from collections import defaultdict
from types import SimpleNamespace
from typing import Any, override

import pandas as pd

from .job import Job, JobQuestion


class NullFeedback:
    """A null object with a `status`. Any call, or any unknown public attribute, returns itself."""

    message = text = title = ""

    def __init__(self, status: str) -> None:
        self.status = status
        self.parts: dict[str, NullFeedback] = defaultdict(lambda: self)

    def __call__(self, *args: Any, **kwargs: Any) -> "NullFeedback":
        return self

    def __getattr__(self, name: str) -> "NullFeedback":
        if name.startswith("_"):
            raise AttributeError(name)
        return self


class QuestionStub(NullFeedback):
    """A question whose ``check`` only records answers. `number` is 0 for a practice exercise."""

    def __init__(self, assignment: "AssignmentStub", number: int, question: JobQuestion) -> None:
        super().__init__(assignment.status if number else "correct")
        self.id, self.given = question.id, SimpleNamespace(**copy.deepcopy(question.given))
        self._number, self._question = number, question
        self._checked_answers = assignment.checked_answers

    @override
    def __repr__(self) -> str:
        return self._question.text

    def check(self, /, *args: Any, **kwargs: Any) -> NullFeedback:
        """Serialize each non-blank answer into the assignment's `checked_answers`."""
        part_names = self._question.serializers.keys()
        for name, answer in (dict(zip(part_names, args, strict=False)) | kwargs).items():
            if (
                name in part_names
                and (serialized := self._question.serializers[name](answer)) is not None
            ):
                self._checked_answers[f"{self._number}.{name}"] = serialized
        return NullFeedback(self.status)


class AssignmentStub(NullFeedback):
    """The notebook's ``hw``. `checked_answers` has the current cell's answers, by part key."""

    def __init__(self, job: Job) -> None:
        super().__init__(job.check_status)
        self.student, self._practice_exercises = job.student, job.practice_exercises
        self._questions = dict(enumerate(job.questions, start=1))
        self.checked_answers: dict[str, Any] = {}

    def question(self, number: int) -> QuestionStub:
        """Replace ``hw.question``. `number` is 1-based."""
        return QuestionStub(self, number, self._questions[number])

    def exercise(self, id: str) -> QuestionStub:
        """Replace ``rl.exercise``. Every variant has the given values of variant 0."""
        return QuestionStub(self, 0, JobQuestion(id, self._practice_exercises[id].given, {}))

    def exercises(self) -> pd.DataFrame:
        """Replace ``rl.exercises``."""
        rows = [
            (id, info.lesson, info.title, info.kind)
            for id, info in self._practice_exercises.items()
        ]
        return pd.DataFrame(rows, columns=["id", "lesson", "title", "kind"]).set_index("id")
