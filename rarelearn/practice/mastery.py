"""Compute an exercise's mastery state and next review date from the progress log."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from .progress_log import LogEntry, VariantKey

DAY = timedelta(days=1)
# The interval after an exercise was mastered on 1, 2, 3 and more distinct days, with no other
# state in between. These values are the course's own choice.
REVIEW_INTERVAL_DAYS = (2, 7, 21, 60)


@dataclass
class VariantResult:
    """The outcome of all work on one variant. `time` is when it was solved, or else first tried."""

    time: datetime
    state: str = "tried"
    mistakes: set[str] = field(default_factory=set)


@dataclass
class Mastery:
    """An exercise's results, oldest first, and when its review is `due`.

    `state` is ``new`` if there is no result, and otherwise that of the latest result:

    - ``mastered``: solved with no hint or solution, and with each choice correct at the first try;
    - ``solved``: solved with some such help;
    - ``tried``: not solved, or solved only after this variant's solution was shown.
    """

    results: list[VariantResult]
    due: datetime | None = None

    @property
    def state(self) -> str:
        return self.results[-1].state if self.results else "new"


def compute_mastery(entries: Sequence[LogEntry], has_random_numbers: bool) -> Mastery:
    """Return the mastery that one exercise's log `entries` show. Rerunning a cell has no effect."""
    mastery = Mastery(_compute_variant_results(entries))
    if mastery.state == "mastered":
        streak = itertools.takewhile(lambda r: r.state == "mastered", reversed(mastery.results))
        day_count = len({result.time.astimezone().date() for result in streak})
        interval = REVIEW_INTERVAL_DAYS[min(day_count, len(REVIEW_INTERVAL_DAYS)) - 1]
        mastery.due = mastery.results[-1].time + DAY * interval
    elif mastery.results:
        must_wait = mastery.state == "solved" and not has_random_numbers
        mastery.due = mastery.results[-1].time + (DAY if must_wait else timedelta())
    return mastery


def _compute_variant_results(entries: Sequence[LogEntry]) -> list[VariantResult]:
    """Return one result for each variant in `entries`, ordered by the log and not by time."""
    results: dict[VariantKey, VariantResult] = {}
    latest_help: dict[VariantKey, LogEntry] = {}
    solutions_shown: set[VariantKey] = set()
    for entry in entries:
        key = entry.variant_key
        result = results.setdefault(key, VariantResult(entry.time))
        if entry.action == "solution":
            solutions_shown.add(key)
        if entry.action != "check" or entry.is_guided:
            latest_help[key] = entry
        if result.state != "tried":
            continue
        result.mistakes.update(entry.mistakes)
        if entry.is_solved and key not in solutions_shown:
            # Help on the same given numbers, as on any variant of a function, counts for a day.
            had_help = key in latest_help or any(
                other.given_digest == entry.given_digest and abs(entry.time - other.time) < DAY
                for other in latest_help.values()
            )
            result.time = entry.time
            result.state = "solved" if had_help or entry.variant_number is None else "mastered"
            results[key] = results.pop(key)  # it is now the latest result
    return list(results.values())
