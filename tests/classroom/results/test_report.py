"""The class report's statistics."""

import re

from rarelearn.classroom.gradebook.overrides import OverrideTable
from rarelearn.classroom.gradebook.scoring import Gradebook
from rarelearn.classroom.grading.graded_submission import GradedSubmission
from rarelearn.classroom.results import pages
from tests.classroom.helpers import QUIZ


def render_report(*class_fractions):
    submissions = [
        GradedSubmission(f"{n}.ipynb", f"s{n}", score_fractions=list(fractions))
        for n, fractions in enumerate(class_fractions)
    ]
    return pages.render_class_report(Gradebook(QUIZ, submissions, None, OverrideTable())).decode()


def test_report_shows_mean_median_and_histogram():
    report = render_report([0, 0, 0, 0], [0, 1, 0, 0], [1, 1, 1, 1])
    assert "Mean <strong>6</strong> and median <strong>3</strong>" in report
    assert "from the lowest: 1, 0, 1, 0, 0, 0, 0, 0, 0, 1" in report


def test_questions_are_ranked_by_mean_score_fraction():
    report = render_report([1, 0, 1, 0.5], [1, 0, 0, 1])
    ranked = re.findall(r"(?s)<strong>(\d)\. .*?<strong>(\d+)%", report)
    assert ranked == [("2", "0"), ("3", "50"), ("4", "75"), ("1", "100")]
