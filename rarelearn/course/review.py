"""`rl.review`: spaced repetition of exercises, with new numbers."""

import itertools
from typing import override

from ..practice import progress_log
from ..practice.cells import SETUP_CODE, build_answer_code
from ..practice.exercise import Exercise, get_variant
from ..practice.feedback import Note
from ..practice.question import Question
from .exercise_progress import ExerciseProgress, compute_mastery_by_id, list_exercise_progress
from .links import format_section_link

# By mastery state, in order of review priority.
REVIEW_REASONS = {
    "tried": "You have not solved this one yet.",
    "solved": "You have solved this one. Master it by solving it with no hints.",
    "mastered": "You mastered this one a while ago.",
}


class ReviewQuestion(Question):
    """A question that also displays why it is due, and the code of its answer cell."""

    def __init__(self, item: ExerciseProgress, number: int) -> None:
        super().__init__(item.exercise, number)
        self._reason = (
            f"{REVIEW_REASONS[item.mastery.state]} "
            f"It is taught in {format_section_link(item.exercise)}."
        )

    @override
    def _render_note(self) -> Note:
        note = super()._render_note()
        code = (
            f"{SETUP_CODE}\n"
            f'q = rl.exercise("{self.id}").variant({self.number})\n\n'
            f"{build_answer_code(self._variant.exercise, 'q')}"
        )
        usage = f"Copy this into a new cell, and replace each `...`:\n\n```python\n{code}\n```"
        return Note(f"Review: {note.title}", f"{self._reason}\n\n{note.text}\n\n{usage}")


def list_due_exercises(items: list[ExerciseProgress]) -> list[ExerciseProgress]:
    """Return the exercises that are due: tried, then solved, then mastered; each oldest first."""
    due_items = [
        item
        for item in items
        if item.mastery.due and item.mastery.due <= progress_log.get_current_time()
    ]
    return sorted(
        due_items,
        key=lambda item: (list(REVIEW_REASONS).index(item.mastery.state), item.mastery.due),
    )


def review() -> Question | Note:
    """Return the next exercise that is due, with new numbers and the code to start from.

    Unsolved exercises come first. A mastered one is due after 2 days, and then after 7, 21 and 60.
    If nothing is due, a note gives the date of the next review.

    Examples
    --------
    >>> q = review()  # doctest: +SKIP
    """
    entries = progress_log.read_entries()
    items = list_exercise_progress(compute_mastery_by_id(entries))
    if not (due_items := list_due_exercises(items)):
        dates = [item.mastery.due.astimezone() for item in items if item.mastery.due]
        text = f"The next review is on {min(dates):%Y-%m-%d}." if dates else "Try some exercises."
        return Note("Nothing is due", f"{text} `rl.progress()` shows what is left.")
    number = _select_variant_number(due_items[0].exercise, entries)
    return ReviewQuestion(due_items[0], number)._display_after_cell()


def _select_variant_number(exercise: Exercise, entries: list[progress_log.LogEntry]) -> int:
    """Return the first of 5 unused variants whose given numbers are new, or else the first one."""
    entries = [entry for entry in entries if entry.exercise_id == exercise.id]
    used_numbers = {entry.variant_number for entry in entries}
    used_digests = {entry.given_digest for entry in entries}
    candidates = list(itertools.islice((n for n in itertools.count(1) if n not in used_numbers), 5))
    with_new_numbers = (
        number
        for number in candidates
        if progress_log.compute_given_digest(get_variant(exercise, number)) not in used_digests
    )
    return next(with_new_numbers, candidates[0]) if exercise.draw else candidates[0]
