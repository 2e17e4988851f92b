"""Render the feedback pages and the class report: HTML files with no scripts or external links."""

import statistics
from collections import Counter
from typing import NamedTuple

from ...practice.exercise import Exercise
from ...practice.feedback import CREDITED_STATUSES
from ..assignment.model import Assignment
from ..gradebook.overrides import TOTAL, GradeOverride
from ..gradebook.rows import GradebookRow
from ..gradebook.scoring import Gradebook
from ..grading.graded_submission import FeedbackFragments, GradedSubmission, PartResult
from ..grading.similarity import find_similar_submissions
from ..rendering import render_page
from ..status import Outcome

_BIN_COUNT = 10
_MAX_LISTED_MISTAKES = 12


class QuestionStatistics(NamedTuple):
    """A question's mean share of its points and, by part, the count of each verdict."""

    mean_fraction: float
    number: int
    exercise: Exercise
    outcome_counts: dict[str, Counter[str]]


def render_feedback_page(
    assignment: Assignment,
    row: GradebookRow,
    fragments: FeedbackFragments | None,
    show_solutions: bool,
) -> bytes:
    """Return the feedback page of the student in `row`."""
    return render_page(
        "feedback.html",
        TOTAL=TOTAL,
        assignment=assignment,
        row=row,
        fragments=fragments,
        show_solutions=show_solutions,
    )


def render_written_answers_page(
    gradebook: Gradebook, name: str, answers: list[tuple[GradebookRow, str]]
) -> bytes:
    """Return the page that shows the instructor all `answers` to the written question `name`."""
    table = gradebook.override_table
    assignment = gradebook.assignment
    blank_keys = {
        override.student
        for override in table.overrides
        if not override.points and override.find_target(assignment) == name
    }
    pending_rows = [row for row, _ in answers if name in row.pending_questions]
    return render_page(
        "written_answers.html",
        assignment=assignment,
        name=name,
        answers=answers,
        pending_count=len(pending_rows),
        absent_lines=[
            table.format_line(GradeOverride(row.override_key, name))
            for row in pending_rows
            if row.override_key not in blank_keys and name not in row.stale_overrides
        ],
        format_line=table.format_line,
    )


def render_class_report(gradebook: Gradebook) -> bytes:
    """Return the class report. Its statistics omit the rows that need review."""
    assignment = gradebook.assignment
    rows_by_outcome = {outcome: gradebook.select_rows(outcome) for outcome in Outcome}
    settled_rows = [row for row in gradebook.rows if row.outcome is not Outcome.NEEDS_REVIEW]
    totals = gradebook.list_final_scores()
    answered = [row.graded for row in settled_rows if row.graded and row.graded.part_results]
    row_by_submission = {row.graded: row for row in gradebook.rows if row.graded and row.is_scored}
    return render_page(
        "report.html",
        Outcome=Outcome,
        assignment=assignment,
        rows_by_outcome=rows_by_outcome,
        ignored_files=sorted(gradebook.ignored_files),
        format_line=gradebook.override_table.format_line,
        total_count=len(totals),
        answered_count=len(answered),
        mean=statistics.fmean(totals or [0]),
        median=statistics.median(totals or [0]),
        histogram=_compute_histogram(totals, assignment.max_score),
        written_scores={name: _list_scores(settled_rows, name) for name in assignment.written},
        pending_counts=Counter(name for row in gradebook.rows for name in row.pending_questions),
        questions=_compute_question_statistics(assignment, settled_rows, answered),
        mistakes=_count_common_mistakes(assignment, answered),
        similarity_matches=[
            ([row_by_submission[graded] for graded in match.submissions], match)
            for match in find_similar_submissions(list(row_by_submission))
        ],
    )


def _list_scores(rows: list[GradebookRow], question_id: str) -> list[float]:
    return [row.scores[question_id] for row in rows if question_id in row.scores]


def _compute_histogram(totals: list[float], max_score: float) -> list[int]:
    """Return the number of `totals` in each of `_BIN_COUNT` equal bins from 0 to `max_score`."""
    counts = Counter(
        min(int(_BIN_COUNT * total / max_score + 1e-9), _BIN_COUNT - 1) for total in totals
    )
    return [counts[index] for index in range(_BIN_COUNT)]


def _get_part_results(graded: GradedSubmission, index: int, exercise: Exercise) -> list[PartResult]:
    """Return the results of question `index`, or none if its handout set another exercise."""
    is_same_exercise = not graded.question_ids or graded.question_ids[index] == exercise.id
    return graded.part_results[index] if is_same_exercise else []


def _compute_question_statistics(
    assignment: Assignment, rows: list[GradebookRow], answered: list[GradedSubmission]
) -> list[QuestionStatistics]:
    """Return the statistics of each exercise that has points and scores, hardest first."""
    questions = []
    for i, exercise in enumerate(assignment.exercises):
        outcome_counts = {part.name: Counter[str]() for part in exercise.parts}
        for graded in answered:
            results = _get_part_results(graded, i, exercise)
            pairs = zip(outcome_counts.values(), results, strict=False)
            for counts, (status, *_) in pairs:
                uncredited = status if status in ("blank", "partial") else "wrong"
                counts["right" if status in CREDITED_STATUSES else uncredited] += 1
        scores = _list_scores(rows, exercise.id)
        if scores and (points := assignment.points[exercise.id]):
            mean_fraction = statistics.fmean(scores) / points
            questions.append(QuestionStatistics(mean_fraction, i + 1, exercise, outcome_counts))
    return sorted(questions)


def _count_common_mistakes(
    assignment: Assignment, answered: list[GradedSubmission]
) -> list[tuple[str, Exercise, int]]:
    """Return the most frequent known mistakes, each with its exercise and submission count."""
    counts = Counter(
        (i, mistake)
        for graded in answered
        for i, exercise in enumerate(assignment.exercises)
        for mistake in {name for _, name, *_ in _get_part_results(graded, i, exercise) if name}
    )
    ranked = sorted(counts, key=lambda key: (-counts[key], key))[:_MAX_LISTED_MISTAKES]
    return [(mistake, assignment.exercises[i], counts[i, mistake]) for i, mistake in ranked]
