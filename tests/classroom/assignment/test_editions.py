"""An updated assignment file still grades the handouts of its earlier editions.

``format2/hw2`` is hw2 as release 0.2.0 sealed and graded it. In its notebook, s2 takes the largest
standard error of any lambda, which that release accepted.
"""

import contextlib
import shutil
import sqlite3
import tomllib
from pathlib import Path

import pytest

from rarelearn.classroom.assignment.config import find_assignment_file, read_assignment
from rarelearn.classroom.assignment.model import Assignment
from rarelearn.classroom.grading.sandbox import confine
from tests.classroom.helpers import (
    SANDBOX_OPTIONS,
    UNCONFINED,
    read_gradebook_rows,
    read_scores,
    read_utf8,
    run_cli,
)

pytestmark = pytest.mark.usefixtures("course_directory")
RELEASED_DIRECTORY = Path(__file__).parents[1] / "format2/hw2"
RELEASED_HW2_IDS = list(tomllib.loads(read_utf8(RELEASED_DIRECTORY / "hw2.toml"))["exercises"])
RELEASED_POINTS = {
    "hw1": "mean-log-loss 2 accuracy-for-free 3 write-log-loss 3 score-a-rule 4 one-event-fold 6 "
    "empty-fold-chance 2",
    "hw2": "stratified-counts 3 close-the-leak 6 read-a-tuning-curve 2 write-one-se-rule 3 "
    "selection-frequency 3 write-selection-frequency 3",
    "hw3": "ifw-by-hand 3 shift-on-abalone 4 judge-one-group 3 write-prior-correction 2 "
    "threshold-from-costs 2 price-the-ward 6",
    "hw4": "apply-a-recalibration 3 net-benefit-by-hand 3 tuned-threshold-on-wine 6 "
    "write-a-smote-row 3 judge-a-rebalancing-report 2 events-for-a-margin 3",
    "hw5": "from-coefficient-to-risk 3 write-a-linear-spline 3 correct-and-shrink 3 "
    "observed-over-expected 3 update-at-one-site 5 correct-a-sampled-fit 3",
}
GRADE = " ".join(["grade hw2 in -o out --jobs=1", *SANDBOX_OPTIONS])


@pytest.fixture
def released_submission(course_directory):
    Path("in").mkdir()
    shutil.copy(RELEASED_DIRECTORY / "submitted.json", "in/s2.ipynb")
    shutil.copy(RELEASED_DIRECTORY / "secret.txt", "hw2.secret")


def read_question_ids():
    return list(read_gradebook_rows(Path("out"))[0])[6:]


@pytest.mark.parametrize("name", RELEASED_POINTS)
def test_shipped_homework_has_its_released_edition(name):
    words = RELEASED_POINTS[name].split()
    points = list(zip(words[::2], map(float, words[1::2]), strict=True))
    assignment = read_assignment(find_assignment_file(Path(name)))
    assert list(assignment.select_edition(words[::2]).points.items()) == points


@pytest.mark.parametrize(
    "question_ids",
    [["write-auc", "mean-log-loss"], ["mean-log-loss", "write-one-se-rule"], ["write-one-se-rule"]],
)
def test_other_exercises_or_another_order_are_no_edition(question_ids):
    assignment = Assignment("Quiz", {"code-the-one-se-rule": 1, "mean-log-loss": 2})
    assert assignment.select_edition(question_ids) is assignment


@pytest.mark.slow
@pytest.mark.usefixtures("released_submission")
class TestReleasedHw2:
    def test_handout_is_graded_on_its_own_exercises_with_the_new_cases(self):
        assert run_cli(GRADE) == 0
        assert read_scores() == [("s2", "graded", "17")]
        assert read_question_ids() == RELEASED_HW2_IDS

    @pytest.mark.skipif(UNCONFINED, reason="the command runs notebooks unconfined here")
    def test_handout_keeps_its_earlier_score_where_it_cannot_be_run(self, monkeypatch):
        monkeypatch.setattr(confine, "get_unsupported_reason", lambda: "no sandbox")
        assert run_cli(GRADE) == 0
        assert read_scores() == [("s2", "not run", "20")]

    def test_results_keep_their_scores_and_marks_and_take_the_new_edition_too(self):
        Path("out").mkdir()
        with contextlib.closing(sqlite3.connect("out/.rarelearn-class.db")) as connection:
            connection.executescript(read_utf8(RELEASED_DIRECTORY / "class.sql"))
        Path("out/marks.csv").write_text("student,question,points\ns1,close-the-leak,1\n")
        Path("in/s2.ipynb").unlink()
        assert run_cli("solve hw2 --student s3 -o in/s3.ipynb") == 0
        assert run_cli(GRADE) == 0
        assert [row[1:] for row in read_scores()] == [("graded", n) for n in ("15", "20", "20")]
        assert read_question_ids() == RELEASED_HW2_IDS
