"""Decide which notebook of a Gradescope upload counts, and whether it has the uploader's id."""

from collections.abc import Iterable

from ..assignment.model import Assignment
from ..gradebook.roster_index import normalize_ids
from ..grading.grader import GradingResult
from ..notebook.identity import normalize_id
from ..status import Flag, Status


def list_distinct_results(
    assignment: Assignment, results: Iterable[GradingResult]
) -> list[GradingResult]:
    """Return the scored `results`, without duplicates. An upload must have exactly one.

    Duplicates have the same id, scores and written answers, and are all withheld or all not.
    """
    result_by_outcome = {}
    for result in results:
        graded = result.graded
        if graded.score_fractions:
            scores = assignment.compute_scores(graded.score_fractions, graded.part_results)
            outcome = (
                normalize_id(graded.student),
                tuple(scores.values()),
                tuple(result.written_answers.items()),
                any(flag.status.policy.withholds_score for flag in graded.flags),
            )
            result_by_outcome[outcome] = result
    return list(result_by_outcome.values())


def check_uploader_id(
    typed_id: str, student_ids: list[str], emails: list[str], roster_ids: list[list[str]]
) -> list[Flag]:
    """Return a flag if `typed_id` is not the uploader's. Only ``wrong id`` withholds the score.

    `student_ids` and `emails` are those of the upload's group members. `roster_ids` has the
    normalized ids of each student, and is empty if there is no roster.
    """
    account_ids = normalize_ids(student_ids + emails) - {""}
    listed_ids = {id for ids in roster_ids if account_ids.intersection(ids) for id in ids}
    if not account_ids or normalize_id(typed_id) in account_ids | listed_ids:
        return []
    # Unless the roster lists the uploader, a typo cannot be distinguished from a classmate's id.
    is_borrowed = bool(student_ids)
    if listed_ids:
        is_borrowed = any(normalize_id(typed_id) in ids for ids in roster_ids)
    note = f"The id in the notebook, {typed_id!r}, is not one that this account is known by."
    return [Flag(Status.WRONG_ID if is_borrowed else Status.UNKNOWN, note)]
