"""Decide which answer counts for each part: the recorded one, or the one from a confined run.

A part key, such as ``"2.share"``, is a question's number and the name of one of its parts.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...practice.comparison import are_values_close
from ...practice.exercise import Variant
from ...practice.parts.function import EarlierAnswer
from ..assignment.model import Assignment
from ..notebook.attempts import find_attempted_parts
from ..notebook.parser import Submission
from ..notebook.record_order import RecordOrder
from ..status import Flag, Status, SubmissionError
from .changed_cases import is_same_function, match_recorded_cases
from .rerun import NotebookRunner, Remark, RerunResult, is_correct, rerun_notebook

_MAX_ORDERS = 100  # combinations of one question's unordered answers that are graded


@dataclass
class CollectedAnswers:
    """The result of `collect_answers`.

    Attributes
    ----------
    values : dict
        Each serialized answer, or None for a blank, by part key.
    sources : dict
        The source code in each record that counts, by part key. It is "" except for a function.
    flags : list of Flag
    remarks : list of Remark
    cell_errors : dict
        By question number, how its answer cell failed when the grader ran it.
    """

    values: dict[str, Any]
    sources: dict[str, str]
    flags: list[Flag] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    cell_errors: dict[int, str] = field(default_factory=dict)


def collect_answers(
    assignment: Assignment,
    submission: Submission,
    variants: Sequence[Variant],
    runner: NotebookRunner,
    verify: bool,
) -> CollectedAnswers:
    """Return the answers, running the notebook for an unrecorded attempt or a new test case."""
    latest = RecordOrder(submission.records).find_latest_answers(submission.student)
    candidates = {  # each part's latest answers: more than one if their order is unknown
        f"{number}.{part.name}": [
            match_recorded_cases(variant, part, answer.value)
            for answer in latest.get(f"{number}.{part.name}", [])
        ]
        or [None]
        for number, variant in enumerate(variants, start=1)
        for part in variant.exercise.parts
    }
    recorded = {key: values[-1] for key, values in candidates.items()}
    collected = CollectedAnswers(dict(recorded), {key: latest[key][-1].source for key in latest})
    if unordered_keys := _find_order_dependent_parts(variants, candidates):
        note = (
            f"It has more than one answer to {', '.join(unordered_keys)}, with different scores, "
            "and does not show which was checked last."
        )
        collected.flags.append(Flag(Status.RERUN_MISMATCH, note))

    is_format_1 = submission.assignment_metadata["format"] == 1
    unrecorded_keys = _find_unrecorded_attempts(assignment, submission, list(recorded))
    if is_format_1 and unrecorded_keys:  # it has no records, so its run decides every part
        unrecorded_keys = list(recorded)
    new_case_keys = [key for key in recorded if isinstance(recorded[key], EarlierAnswer)]
    if not (unrecorded_keys or new_case_keys or verify):
        return collected

    part_keys = list(recorded) if verify else unrecorded_keys + new_case_keys
    try:
        run = rerun_notebook(runner, assignment, submission, variants, part_keys)
    except OSError as error:
        failure = f"and its code could not be run: {error}."
        if not submission.answers:
            raise SubmissionError(
                Status.NOT_RUN, f"It holds no record of its answers, {failure}"
            ) from None
        reason = _describe_reason_to_run(unrecorded_keys, new_case_keys)
        note = f"{reason}, {failure} Its recorded answers are marked."
        collected.flags.append(Flag(Status.NOT_RUN, note))
        return collected

    collected.cell_errors, collected.remarks = run.cell_errors, run.remarks
    collected.flags += _compare_run_with_records(variants, recorded, run, unrecorded_keys)
    filled = {key: run.answers[key] for key in unrecorded_keys if run.answers[key] is not None}
    collected.values |= filled
    if filled and not is_format_1:
        collected.remarks.append(
            Remark(
                f"No answer was recorded for {', '.join(filled)}, so a run of its code is marked."
            )
        )
    for key in new_case_keys:
        if problem := _diagnose_new_case_run(variants, key, recorded[key], run):
            note = (
                f"The new cases of {key} could not be tried: {problem}. It has its earlier score."
            )
            collected.flags.append(Flag(Status.ENVIRONMENT, note))
        else:
            collected.values[key] = run.answers[key]
    return collected


def _find_order_dependent_parts(
    variants: Sequence[Variant], candidates: Mapping[str, list[Any]]
) -> list[str]:
    """Return the keys of the parts with several `candidates`, if the choice changes a score.

    A question is graded as a whole, because follow-through depends on its earlier parts.
    """
    dependent_keys = []
    for number, variant in enumerate(variants, start=1):
        names = [part.name for part in variant.exercise.parts]
        keys = [f"{number}.{name}" for name in names]
        if not (unordered_keys := [key for key in keys if len(candidates[key]) > 1]):
            continue
        combinations = itertools.product(*(candidates[key] for key in keys))
        scores = []
        for values in itertools.islice(combinations, _MAX_ORDERS):
            verdicts = variant.grade_answers(dict(zip(names, values, strict=True))).parts
            scores.append(tuple(verdict.score for verdict in verdicts.values()))
        if len(set(scores)) > 1 or len(scores) == _MAX_ORDERS:
            dependent_keys += unordered_keys
    return dependent_keys


def _find_unrecorded_attempts(
    assignment: Assignment, submission: Submission, part_keys: Sequence[str]
) -> list[str]:
    """Return those of `part_keys` that are attempted, but have no record under any student id."""
    recorded_keys = {answer.part_key for answer in submission.answers}
    keys = [key for key in part_keys if key not in recorded_keys]
    attempted_keys = find_attempted_parts(submission, assignment.exercises, keys) if keys else set()
    return [key for key in keys if key in attempted_keys]


def _describe_reason_to_run(unrecorded_keys: list[str], new_case_keys: list[str]) -> str:
    if unrecorded_keys:
        return f"It has code but no recorded answer for {', '.join(unrecorded_keys)}"
    if new_case_keys:
        return f"There are new cases for {', '.join(new_case_keys)}"
    return "It is to be rerun"


def _diagnose_new_case_run(
    variants: Sequence[Variant], key: str, recorded: EarlierAnswer, run: RerunResult
) -> str:
    """Return why the run's result on a function's new cases cannot be trusted, or ""."""
    if not is_same_function(variants, key, recorded, run.answers[key]):
        return run.cell_problem or "a run does not give the function that was recorded"
    is_newly_wrong = is_correct(variants, key, recorded) > is_correct(
        variants, key, run.answers[key]
    )
    return run.cell_problem if is_newly_wrong else ""


def _compare_run_with_records(
    variants: Sequence[Variant],
    recorded: Mapping[str, Any],
    run: RerunResult,
    unrecorded_keys: Sequence[str],
) -> list[Flag]:
    """Return flags for answers that the grader may have spoiled, or that differ."""
    flags = []
    correct_in_record = {key for key in recorded if is_correct(variants, key, recorded[key])}
    correct_in_run = {key for key in run.answers if is_correct(variants, key, run.answers[key])}
    if run.environment_problem and set(unrecorded_keys) - correct_in_run:
        note = f"A mark may be lost to the grader: {run.environment_problem}."
        flags.append(Flag(Status.ENVIRONMENT, note))
    if differing_keys := [
        key
        for key, answer in run.answers.items()
        if key not in unrecorded_keys
        and key not in correct_in_record & correct_in_run
        and not isinstance(recorded[key], EarlierAnswer)
        and not are_values_close(answer, recorded[key])
    ]:
        note = f"A rerun gives other answers to {', '.join(differing_keys)}."
        flags.append(Flag(Status.RERUN_MISMATCH, note))
    return flags
