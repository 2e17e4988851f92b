"""The notice of earlier student ids, which the student's kernel writes and the grader parses."""

import json

import pytest

from rarelearn.classroom.notebook.id_change_notice import (
    MAX_EARLIER_IDS,
    IdChangeNotice,
    format_id_change_notice,
    parse_id_change_notice,
)
from rarelearn.classroom.notebook.identity import MAX_ID_LENGTH
from rarelearn.classroom.notebook.parser import parse_submission

RELEASED_TEXT = (
    "You answered before as `s1`, `S 2`. Your numbers changed with your id, so read each question "
    "again, and check every answer against it."
)


@pytest.mark.parametrize(
    "earlier_ids",
    [
        (),
        ("s1",),
        ("O'Neil, A.", "ré@example.org"),
        (
            "a`b",
            "`s1",
            "``",
        ),
        ("`" * MAX_ID_LENGTH, "s1"),
        tuple(str(n) * MAX_ID_LENGTH for n in range(MAX_EARLIER_IDS)),
    ],
    ids=["none", "one", "punctuation", "backticks", "only backticks", "maximum count and length"],
)
def test_notice_round_trips(earlier_ids):
    notice = IdChangeNotice(earlier_ids)
    assert parse_id_change_notice(format_id_change_notice(notice)) == notice


def test_notice_is_written_as_released():
    assert format_id_change_notice(IdChangeNotice(("s1", "S 2"))) == RELEASED_TEXT


def test_submission_lists_only_ids_inside_notice():
    output = {"data": {"text/plain": f"Student `s3`. {RELEASED_TEXT}\n| 1 | `share` |"}}
    notebook = {"cells": [{"cell_type": "code", "source": "", "outputs": [output]}]}
    assert parse_submission(json.dumps(notebook).encode()).student_ids == ["s1", "S 2"]
