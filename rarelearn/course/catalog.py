"""Look up and list the built-in exercises."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from .._text import suggest_closest_name
from ..practice.exercise import Exercise
from ..practice.loader import read_bank
from ..practice.question import Question
from .paths import BANK_DIRECTORY

if TYPE_CHECKING:
    import pandas as pd


def iter_notebook_exercises() -> Iterator[tuple[str, list[Exercise]]]:
    """Yield the name of each exercise notebook (without ``.ipynb``), and its exercises."""
    for stem, declared in read_bank(BANK_DIRECTORY):
        replaced = {exercise.replaces for exercise in declared}
        yield stem, [exercise for exercise in declared if exercise.id not in replaced]


def iter_lesson_questions() -> Iterator[tuple[str, list[Exercise]]]:
    """Yield each lesson's name, and its inline questions. The first is its opening guess."""
    return read_bank(BANK_DIRECTORY / "in_lessons")


def iter_all_exercises() -> Iterator[Exercise]:
    """Yield every exercise, including replaced ones, and then the lessons' questions."""
    for _, declared in chain(read_bank(BANK_DIRECTORY), iter_lesson_questions()):
        yield from declared


def iter_practice_exercises() -> Iterator[Exercise]:
    """Yield every exercise except the opening guesses, which need their lesson's context."""
    return (exercise for exercise in iter_all_exercises() if not exercise.id.startswith("guess-"))


def find_exercise(id: str) -> Exercise:
    """Return the exercise with this `id`, or raise a ValueError that suggests the closest id."""
    # Search the lessons' questions first if the id is like theirs, since they import much faster.
    lessons = iter_lesson_questions() if str(id).startswith(("guess-", "quick-")) else []
    for candidate in chain(
        (q for _, questions in lessons for q in questions), iter_all_exercises()
    ):
        if candidate.id == id:
            return candidate
    suggestion = suggest_closest_name(id, (candidate.id for candidate in iter_all_exercises()))
    raise ValueError(f"No exercise has the id {id!r}. {suggestion}")


def exercise(id: str) -> Question:
    """Return an exercise, with `check`, `hint`, `solution` and `variant` methods.

    Parameters
    ----------
    id : str
        Its id, as listed by `exercises`.

    Examples
    --------
    >>> exercise("mean-log-loss").check(mean_loss=3.5074).status
    'mistake'
    """
    return Question(find_exercise(id))


def exercises() -> "pd.DataFrame":
    """Return a table of all exercises, indexed by id, with ``lesson``, ``title`` and ``kind``.

    Examples
    --------
    >>> exercises().loc["mean-log-loss", "kind"]
    'number'
    """
    import pandas as pd

    rows = [(item.id, item.lesson, item.title, item.kind) for item in iter_practice_exercises()]
    return pd.DataFrame(rows, columns=["id", "lesson", "title", "kind"]).set_index("id")
