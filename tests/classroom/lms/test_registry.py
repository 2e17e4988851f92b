"""Selecting the LMS of a file name or a roster, and adding another LMS."""

import ast
import re
from pathlib import Path

import pytest

from rarelearn.classroom.gradebook.roster_index import read_roster
from rarelearn.classroom.lms import registry
from rarelearn.classroom.lms.base import Account, Lms
from tests.classroom.helpers import (
    QUIZ,
    build_recorded_notebook,
    read_csv_rows,
    read_scores,
    run_grade_command,
)
from tests.classroom.lms.helpers import ROSTER_DIRECTORY, read_feedback_zip


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("bstudent_LATE_102_9003_hw1.ipynb", ("Canvas", "102", 9003, True)),
        ("submissions/élève_7_8_mine_12_34_x.ipynb", ("Canvas", "7", 8, False)),
        ("a_101_9_B_12_assignsubmission_file_x.ipynb", ("Canvas", "101", 9, False)),
        ("a_101_9_own.zip/b_102_10_hw.ipynb", ("Canvas", "101", 9, False)),
        ("astudent_101_text.html", ("Canvas", "101", 0, False)),
        ("Student A_11_assignsubmission_file/b_102_9_hw.ipynb", ("Moodle", "11", 0, False)),
        ("A_11_assignsubmission_file_B_12_assignsubmission_file_x", ("Moodle", "11", 0, False)),
        ("A_2_11_assignsubmission_file/x.ipynb", ("Moodle", "11", 0, False)),
        ("शर्माअनु_LATE_7_8_hw.ipynb", ("Canvas", "7", 8, True)),
        ("ใจดีสมศักดิ์_7_8_hw.ipynb", ("Canvas", "7", 8, False)),
        ("LATE_anon_aB3xZ_8_hw_1_2_x.ipynb", ("Canvas", "aB3xZ", 8, True)),
        ("Default group_assignsubmission_file/a_1_2_x.ipynb", ("Moodle", "0", 0, False)),
        (
            "HW 1_ann_attempt_2027-01-08-14-22-01_a_1_2_x",
            ("Blackboard", "ann", 20270108142201, False),
        ),
        (
            "hw_1_2001_attempt_2027-01-08-14-22-01_x",
            ("Blackboard", "1_2001", 20270108142201, False),
        ),
        ("a_7_8_x_ann_attempt_2027-01-08-14-22-01_x", ("Canvas", "7", 8, False)),
        (
            "5-77 - Ann Adams - Jan 8, 2027 122 PM/a_1_2_x",
            ("Brightspace", "5-77", 202701081322, False),
        ),
        (
            "5-77 - Ann - 8 January 2027 1205 AM - x.ipynb",
            ("Brightspace", "5-77", 202701080005, False),
        ),
        ("5-77 - Ann - 8 janv. 2027 1322/x.ipynb", ("Brightspace", "5-77", 0, False)),
        ("2026-27 - Statistics - Homework 1/x.ipynb", None),
        ("hw—1_2_3_x.ipynb", None),
        ("hw1_2027_01_04.ipynb", None),
        ("s001_2.ipynb", None),
    ],
)
def test_leftmost_account_in_path_is_used(path, expected):
    account = registry.parse_account(path)
    actual = account and (account.lms.name, account.id, account.attachment_id, account.is_late)
    assert actual == expected


@pytest.mark.parametrize(("file", "expected"), [("canvas.csv", "Canvas"), ("moodle.csv", "Moodle")])
def test_lms_is_detected_from_roster_columns(file, expected):
    assert registry.detect_lms(read_roster(ROSTER_DIRECTORY / file)).name == expected


class ExampleLms(Lms):
    """An LMS whose file names are ``example-<account id>-<original name>``."""

    name = "Example"
    account_header = "Example account"

    def parse_account(self, file_name):
        match = re.match(r"example-(\w+)-", file_name)
        return match and Account(self, match[1], "example", match[0], match.end())

    def matches_roster(self, roster):
        return "exampleaccount" in roster.headers

    def build_upload(self, request):
        return self.fill_grade_column(request, request.roster.find_column("Result"))

    def get_feedback_file_name(self, account, student):
        return f"{account.prefix}feedback.html"


def test_new_lms_needs_only_a_subclass_and_a_registry_entry(course_directory, monkeypatch):
    monkeypatch.setattr(registry, "SUPPORTED_LMSS", [ExampleLms(), *registry.SUPPORTED_LMSS])
    Path("class.csv").write_text("Student ID,Example account,Result\ns1,71,\n")
    files = {"example-71-hw.ipynb": build_recorded_notebook(QUIZ, "typo")}
    assert run_grade_command(files, "--roster=class.csv") == 0
    assert read_scores() == [("s1", "graded", "15")]
    assert read_csv_rows("out/upload.csv") == [
        {"Student ID": "s1", "Example account": "71", "Result": "15"}
    ]
    assert list(read_feedback_zip()) == ["example-71-feedback.html"]


def test_accounts_can_be_usernames(course_directory, monkeypatch):
    monkeypatch.setattr(registry, "SUPPORTED_LMSS", [ExampleLms(), *registry.SUPPORTED_LMSS])
    Path("class.csv").write_text("Student ID,Example account,Result\ns1,a1,\ns2,b1,\ns3,c,\n")
    files = {
        f"example-{account}-hw.ipynb": build_recorded_notebook(QUIZ, student)
        for account, student in [("a1", "s1"), ("b1", "s2"), ("c", "s3")]
    }
    assert run_grade_command(files, "--roster=class.csv") == 0
    assert [row["Example account"] for row in read_csv_rows("out/upload.csv")] == ["a1", "b1", "c"]


def test_lms_package_imports_neither_gradebook_nor_results():
    imported = {
        (node.module or "").partition(".")[0]
        for path in Path(registry.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom)
    }
    assert imported.isdisjoint({"gradebook", "results"})
