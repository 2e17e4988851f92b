"""Random terms of grading, against a model of the rules: no mark is lost or reaches a classmate."""

import contextlib
import csv
import io
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rarelearn.classroom.assignment.config import read_assignment
from tests.classroom.helpers import (
    build_recorded_notebook,
    get_cell,
    read_csv_rows,
    read_gradebook_rows,
    run_grade_command,
    snapshot_directory,
)
from tests.classroom.results.helpers import save_gradebook

TOML = """title = "Quiz"
[exercises]
mean-log-loss = 2
write-log-loss = 1
[written.why]
points = 3
prompt = "Why?"
"""
NAMES = {"202612000001": "Ann", "202612000002": "Bo", "202612000003": "Cy"}
QUESTION = "mean-log-loss"
STUDENT = st.sampled_from(list(NAMES))
MARK = st.tuples(STUDENT, st.sampled_from([QUESTION, "why", "total"]), st.sampled_from([0.5, 1.5]))
STEP = st.one_of(
    st.tuples(st.just("submit_work"), STUDENT, st.booleans(), st.sampled_from(["So.", "Thus."])),
    st.tuples(st.just("add_override"), MARK),
    st.tuples(st.just("edit_gradebook"), MARK),
    st.tuples(st.just("accept_file"), STUDENT),
    st.tuples(st.just("save_in_spreadsheet"), st.sampled_from(",;\t"), st.booleans()),
    st.tuples(st.just("grade_class")),
)


class Work(NamedTuple):
    file: str
    is_right: bool
    text: str


def build_notebook(student, work):
    wrong_answers = {} if work.is_right else {"mean_loss": 9}
    notebook = build_recorded_notebook(read_assignment(Path("quiz.toml")), student, **wrong_answers)
    get_cell(notebook, "written-3").source = work.text
    return notebook


@dataclass
class Term:
    """Performs each step on a results directory, and on the model."""

    points: dict = field(default_factory=dict)  # the lines of marks.csv, by (student, target)
    accepted: dict = field(default_factory=dict)  # its lines that name a file: student by file
    judged: dict = field(default_factory=dict)  # the Work of each (student, target, points) so far
    latest: dict = field(default_factory=dict)  # each student's Work at the last run
    queued: dict = field(default_factory=dict)  # each student's Work for the next run
    delimiter: str = ","
    encoding: str = "utf-8"
    attachment_id: int = 0

    def submit_work(self, student, is_right, text):
        self.attachment_id += 1
        file = f"{NAMES[student]}_{student[-1]}_{self.attachment_id}_hw.ipynb"
        self.queued[student] = Work(file, is_right, text)

    def add_override(self, mark):
        student, target, points = mark
        if student in self.latest or target == "total":
            self.points[student, target] = points
            self.save_marks()

    def accept_file(self, student):
        if student in self.latest:
            self.accepted[self.latest[student].file] = student
            self.save_marks()

    def save_marks(self):
        rows = [[*key, points, "Très bien"] for key, points in self.points.items()]
        rows += [[student, file, "", ""] for file, student in self.accepted.items()]
        with Path("out/marks.csv").open("w", newline="", encoding=self.encoding) as file:
            header = ["student", "question", "points", "comment"]
            csv.writer(file, delimiter=self.delimiter).writerows([header, *reversed(rows)])

    def save_in_spreadsheet(self, delimiter, is_unicode):
        self.grade_class()
        self.delimiter, self.encoding = delimiter, "utf-16" if is_unicode else "cp1252"
        self.save_marks()
        save_gradebook({}, delimiter=delimiter, encoding=self.encoding)

    def edit_gradebook(self, mark):
        """Edit a score to one that no line has had, and then do as the error says."""
        self.grade_class()
        student, target, points = mark
        if student not in self.latest:
            target = "total"
        points = round(points + 0.01 * (1 + len(self.judged)), 2)
        column = "score" if target == "total" else target
        save_gradebook({student: {column: str(points)}})
        before = snapshot_directory("out")
        with contextlib.redirect_stderr(io.StringIO()) as stderr:
            assert run_grade_command({}) == 1
        assert snapshot_directory("out") == before
        expected_line = self.delimiter.join([student, target, str(points), ""])
        assert stderr.getvalue().splitlines()[1:] == [expected_line]
        self.add_override((student, target, points))
        self.grade_class()

    def grade_class(self, *options):
        lines = [(*key, points) for key, points in self.points.items()]
        self.judged = {line: self.latest.get(line[0]) for line in lines} | self.judged
        self.latest |= self.queued
        files = {work.file: build_notebook(student, work) for student, work in self.queued.items()}
        self.queued = {}
        marks = Path("out/marks.csv").read_bytes() if Path("out").exists() else None
        assert run_grade_command(files, *options) == 0
        assert marks in (None, Path("out/marks.csv").read_bytes())
        expected = {student: self.compute_row(student) for student in NAMES}
        statuses = {row["student"]: row["status"] for row in read_gradebook_rows(Path("out"))}
        assert statuses == {student: status for student, (status, _) in expected.items()}
        assert {row["id"]: float(row["Quiz"]) for row in read_csv_rows("out/upload.csv")} == {
            student: score for student, (status, score) in expected.items() if status == "graded"
        }

    def compute_row(self, student):
        """Return the status and the score that the rules give."""
        work = self.latest.get(student)
        current, stale = {}, set()
        for (name, target), points in self.points.items():
            judged = self.judged[name, target, points]
            is_same_text = target == "why" and judged and work and judged.text == work.text
            if name == student and (judged == work or is_same_text):
                current[target] = points
            elif name == student:
                stale.add(target)
        if "total" in current:
            return "graded", current["total"]
        if not work:
            return "missing", None
        if stale - {"why"} and work.file not in self.accepted:
            return "duplicate", None
        if "why" not in current:
            return "pending", None
        score = current.get(QUESTION, 2 * work.is_right) + 1 + current["why"]
        return "graded", round(score, 4)  # the decimals that upload.csv has


@pytest.mark.slow
@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(steps=st.lists(STEP, min_size=8, max_size=25))
def test_results_follow_the_model(steps):
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        Path("quiz.toml").write_text(TOML)
        Path("class.csv").write_text("id,name\n" + "\n".join(map(",".join, NAMES.items())))
        term = Term()
        for student in list(NAMES)[:2]:
            term.submit_work(student, False, "So.")
        term.grade_class("--roster=class.csv")
        for name, *arguments in [*steps, ("grade_class",)]:
            getattr(term, name)(*arguments)
