"""Join the learner's progress log with the course's exercises."""

from collections import defaultdict
from typing import NamedTuple

from ..practice.exercise import Exercise
from ..practice.mastery import Mastery, compute_mastery
from ..practice.progress_log import LogEntry
from . import catalog
from .links import format_notebook_link


class ExerciseProgress(NamedTuple):
    """An exercise, the notebook and heading where it appears, and the learner's mastery of it."""

    exercise: Exercise
    notebook: str
    heading: str
    mastery: Mastery

    def format_link(self) -> str:
        """Return the exercise's title as a Markdown link to it."""
        return format_notebook_link(self.exercise.title, self.notebook, self.heading)


def compute_mastery_by_id(entries: list[LogEntry]) -> dict[str, Mastery]:
    """Return each exercise's mastery. An exercise inherits the entries of the one it replaces."""
    exercises = list(catalog.iter_practice_exercises())
    successor_ids = {exercise.replaces: exercise.id for exercise in exercises}
    entries_by_id: dict[str | None, list[LogEntry]] = defaultdict(list)
    for entry in entries:
        entries_by_id[entry.exercise_id].append(entry)
        entries_by_id[successor_ids.get(entry.exercise_id)].append(entry)
    return {
        exercise.id: compute_mastery(
            entries_by_id[exercise.id], has_random_numbers=bool(exercise.draw)
        )
        for exercise in exercises
    }


def list_exercise_progress(mastery_by_id: dict[str, Mastery]) -> list[ExerciseProgress]:
    """Return every exercise in the notebooks, in course order, except the opening guesses."""
    lesson_questions = dict(catalog.iter_lesson_questions())
    items = []
    for stem, exercises in catalog.iter_notebook_exercises():
        items += [
            ExerciseProgress(
                question, f"lessons/{stem}", question.section, mastery_by_id[question.id]
            )
            for question in lesson_questions.get(stem, [])[1:]
        ]
        items += [
            ExerciseProgress(
                exercise, f"exercises/{stem}", f"Exercise {i}", mastery_by_id[exercise.id]
            )
            for i, exercise in enumerate(exercises, start=1)
        ]
    return items
