"""Render a submission's feedback while its variants and verdicts are in memory."""

from ..assignment.model import Assignment
from ..rendering import render_template
from .graded_submission import FeedbackFragments
from .grader import GradingResult


def render_feedback_fragments(assignment: Assignment, result: GradingResult) -> FeedbackFragments:
    """Return the parts of a student's page that do not depend on overrides or on later runs."""
    return FeedbackFragments(
        render_template("remarks.html", remarks=result.remarks),
        [
            render_template("question.html", question=question, assignment=assignment)
            for question in result.questions
        ],
        [question.variant.render_solution().text for question in result.questions],
        list(result.written_answers.values()),
    )
