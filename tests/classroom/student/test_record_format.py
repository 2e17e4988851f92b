"""The stored form of a cell's record, which submitted notebooks pin."""

import base64
import json
from dataclasses import replace

from rarelearn.classroom.notebook.records import CellRecord, RecordedAnswer, parse_records

ANSWER = RecordedAnswer("s1", 2, "share", "0123abcd", 10.5, [0.25, "a"], "def f(): ...")
RECORD = CellRecord("quiz", "s2", 11.5, [ANSWER], is_summary=True)
STORED_RECORD = {
    "title": "quiz",
    "student": "s2",
    "time": 11.5,
    "lines": ["89abcdef"],
    "answers": [
        {
            "student": "s1",
            "question": 2,
            "part": "share",
            "numbers": "0123abcd",
            "time": 10.5,
            "value": [0.25, "a"],
            "source": "def f(): ...",
        }
    ],
    "is_summary": True,
}
STORED_HTML = (
    f'<span data-rarelearn="{base64.b64encode(json.dumps(STORED_RECORD).encode()).decode()}">'
    "</span>"
)


def test_record_is_written_with_format_3_keys():
    record = replace(
        RECORD,
        answers=[replace(ANSWER, kernel="a")],
        is_setup=True,
        kernel="b",
        kernel_order=[("a", "b")],
    )
    expected = STORED_RECORD | {
        "answers": [STORED_RECORD["answers"][0] | {"kernel": "a"}],
        "is_setup": True,
        "kernel": "b",
        "kernel_order": [["a", "b"]],
    }
    del expected["lines"]
    assert json.loads(base64.b64decode(record.to_html().split('"')[1])) == expected
    assert list(parse_records(record.to_html())) == [record]


def test_record_is_parsed_from_released_keys():
    assert list(parse_records(STORED_HTML)) == [RECORD]
