"""`rl.progress`: what is solved and mastered, which mistakes recur, and what to try next."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from .._text import format_count
from ..practice import progress_log
from ..practice.feedback import Note
from ..practice.mastery import Mastery
from . import catalog
from .exercise_progress import ExerciseProgress, compute_mastery_by_id, list_exercise_progress
from .links import format_notebook_link, format_section_link
from .review import list_due_exercises
from .syllabus import LESSONS

if TYPE_CHECKING:
    import pandas as pd

STATE_SYMBOLS = {"mastered": "★", "solved": "●", "tried": "◐", "new": "○"}
SOLVED_STATES = ("solved", "mastered")
MAX_LISTED_ITEMS = 6


@dataclass(frozen=True, repr=False)
class Progress(Note):
    """A learner's progress, as a note and as a `table`."""

    mastery_by_id: dict[str, Mastery] = field(default_factory=dict)

    @property
    def table(self) -> "pd.DataFrame":
        """The table of `exercises`, with each one's ``state`` and when its review is ``due``."""
        import pandas as pd

        masteries = self.mastery_by_id.values()
        return catalog.exercises().assign(
            state=[mastery.state for mastery in masteries],
            due=pd.to_datetime([mastery.due for mastery in masteries], utc=True),
        )


def progress() -> Progress:
    """Show what is solved and mastered, what is unfinished, and the mistakes that recur.

    An exercise is mastered once you solve it with no hints, on numbers whose solution you have not
    seen. The log is ``.rarelearn/progress.jsonl`` in the course directory; delete it to reset your
    progress. The result's ``table`` has the ``state`` of each exercise, by id.

    Examples
    --------
    >>> progress().table.loc["mean-log-loss", "state"] in ["new", "tried", "solved", "mastered"]
    True
    """
    entries = progress_log.read_entries()
    mastery_by_id = compute_mastery_by_id(entries)
    items = list_exercise_progress(mastery_by_id)
    sections = [
        _format_next_exercise(items, entries),
        _format_unfinished_exercises(items),
        _format_recurring_mistakes(items),
        _format_state_table(items),
    ]
    if not progress_log.are_entries_saved():
        sections.append(
            f"`{progress_log.get_log_path()}` cannot be written, so new progress will not last."
        )
    states = [item.mastery.state for item in items]
    solved_count = sum(state in SOLVED_STATES for state in states)
    return Progress(
        f"{solved_count} of {len(items)} exercises solved, and {states.count('mastered')} mastered",
        "\n\n".join(filter(None, sections)),
        mastery_by_id=mastery_by_id,
    )


def _format_next_exercise(
    items: list[ExerciseProgress], entries: list[progress_log.LogEntry]
) -> str:
    """Suggest the next unsolved exercise, from the open notebook or else the latest log entry."""
    stems = [Path(item.notebook).name for item in items]
    stem_by_id = {item.exercise.id: Path(item.notebook).name for item in items}
    latest_stem = next(
        (
            stem_by_id[entry.exercise_id]
            for entry in reversed(entries)
            if entry.exercise_id in stem_by_id
        ),
        stems[0],
    )
    open_stem = Path(os.environ.get("JPY_SESSION_NAME", "")).stem
    start = stems.index(open_stem if open_stem in stems else latest_stem)
    unsolved = [
        item for item in items[start:] + items[:start] if item.mastery.state not in SOLVED_STATES
    ]
    # A lesson's questions come last, since the learner reaches them by reading the lesson.
    unsolved.sort(key=lambda item: item.notebook.startswith("lessons"))
    text = (
        f"Try next: {unsolved[0].format_link()} (`{unsolved[0].exercise.id}`)."
        if unsolved
        else "All solved."
    )
    if due_items := list_due_exercises(items):
        text += f" `rl.review()` has {format_count(len(due_items), 'exercise')} for you."
    return text


def _format_unfinished_exercises(items: list[ExerciseProgress]) -> str:
    """List the exercises that were tried and not solved, most recent first."""
    tried = [item for item in items if item.mastery.state == "tried"]
    tried.sort(key=lambda item: item.mastery.results[-1].time, reverse=True)
    suffix = f"; and {len(tried) - MAX_LISTED_ITEMS} more" if len(tried) > MAX_LISTED_ITEMS else ""
    links = "; ".join(item.format_link() for item in tried[:MAX_LISTED_ITEMS])
    return f"**Unfinished:** {links}{suffix}." if tried else ""


def _format_recurring_mistakes(items: list[ExerciseProgress]) -> str:
    """List the declared mistakes that were made on two or more variants."""
    exercises_by_mistake = defaultdict(list)
    for item in items:
        declared_names = {name for part in item.exercise.parts for name in part.get_mistake_names()}
        for result in item.mastery.results:
            for name in sorted(result.mistakes & declared_names):
                exercises_by_mistake[name].append(item.exercise)
    most_common = sorted(exercises_by_mistake.items(), key=lambda pair: -len(pair[1]))
    lines = [
        f"- {name} ({len(exercises)} times): "
        f"see {format_section_link(max(exercises, key=exercises.count))}"
        for name, exercises in most_common[:MAX_LISTED_ITEMS]
        if len(exercises) > 1
    ]
    return "\n".join(["**Mistakes that recur**", "", *lines]) if lines else ""


def _format_state_table(items: list[ExerciseProgress]) -> str:
    """Return a Markdown table with a row for each lesson and a symbol for each exercise."""
    symbols = defaultdict(list)
    for item in items:
        symbols[item.notebook].append(STATE_SYMBOLS[item.mastery.state])
    titles = {lesson.stem: f"{number}. {lesson.title}" for number, lesson in LESSONS.items()}
    rows = ["| | In the lesson | Exercises |", "|:--|:--|:--|"]
    for stem, title in (titles | {"review": "Mixed review"}).items():
        cells = [" ".join(symbols[f"{directory}/{stem}"]) for directory in ("lessons", "exercises")]
        rows.append(f"| {format_notebook_link(title, f'exercises/{stem}')} | {' | '.join(cells)} |")
    legend = ", ".join(f"{symbol} {state}" for state, symbol in STATE_SYMBOLS.items())
    return "\n".join([*rows, "", legend])
