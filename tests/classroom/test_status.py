"""The table of statuses, and its agreement with the manual."""

import re
from pathlib import Path

import pytest

from rarelearn.classroom.gradebook.overrides import OverrideTable
from rarelearn.classroom.gradebook.scoring import Gradebook
from rarelearn.classroom.grading.graded_submission import GradedSubmission
from rarelearn.classroom.status import POLICIES, Flag, Status
from tests.classroom.helpers import QUIZ, read_utf8


def test_every_status_has_a_policy():
    assert set(POLICIES) == set(Status)


def test_manual_lists_every_status():
    manual = read_utf8(Path(__file__).parents[2] / "docs/results.md")
    first_cells = " ".join(re.findall(r"(?m)^\|([^|]*)\|", manual))
    assert [status for status in Status if f"`{status}`" not in first_cells] == []


@pytest.mark.parametrize("status", Status)
def test_policy_decides_score_and_upload(status):
    graded = GradedSubmission("a.ipynb", "s1", [Flag(status, "")], score_fractions=[1, 1, 1, 1])
    [row] = Gradebook(QUIZ, [graded], None, OverrideTable()).rows
    assert row.status == status
    assert row.total == (None if status.policy.withholds_score else 15)
    assert row.is_uploadable == (not status.policy.blocks_upload)


def test_unrecognized_status_has_error_policy():
    assert Status("checked") == "checked"
    assert Status("checked").policy == POLICIES[Status.ERROR]
