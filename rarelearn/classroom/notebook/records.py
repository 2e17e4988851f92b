"""Records: the answers that a cell stores in its output, and that the grader reads back.

A record is Base64-encoded JSON in an attribute of an HTML output. Every notebook editor saves HTML
outputs unchanged, while some drop metadata or unknown output types. A record holds no verdict.
Submitted notebooks pin the attribute's name and the JSON keys, but not the dataclasses' fields.
"""

import base64
import contextlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...practice.answer_serialization import parse_untrusted_json
from ...practice.parts.base import JsonObject
from .identity import MAX_ID_LENGTH, normalize_id

FORMAT_2_KERNEL = ""  # the kernel id of every record that release 0.2.0 wrote
KernelPair = tuple[str, str]  # the ids of an earlier and a later kernel

_CHECK_CALL_PATTERN = re.compile(r"(?m)^[^#\n]{0,200}?\bq(\d{1,4})\.check\(")
_RECORD_ATTRIBUTE_PATTERN = re.compile(r"data-rarelearn=\"([\w+/=]+)\"")


@dataclass(frozen=True)
class RecordedAnswer:
    """One answer to one part.

    Attributes
    ----------
    student : str
        The student id whose variant it answers.
    question : int
        The question's number.
    part : str
        The part's name.
    variant_digest : str
        The `compute_variant_digest` of that variant.
    time : float
        When it was checked, as a Unix timestamp.
    value
        The serialized answer. For a function, that is its results on the test cases.
    source : str
        A function's source code.
    kernel : str
        The random id of the kernel in which it was checked.
    """

    student: str
    question: int
    part: str
    variant_digest: str
    time: float
    value: Any
    source: str = ""
    kernel: str = FORMAT_2_KERNEL

    @property
    def part_key(self) -> str:
        """The question's number and the part's name, as in ``"2.share"``."""
        return f"{self.question}.{self.part}"


@dataclass(frozen=True)
class CellRecord:
    """The answers from one execution of a cell.

    Attributes
    ----------
    title, student : str
        The assignment's normalized title, and the student id that was in use.
    time : float
        When the cell finished, as a Unix timestamp.
    answers : list of RecordedAnswer
    is_summary : bool
        Whether this is the summary cell's record, which repeats each part's latest answers.
    is_setup : bool
        Whether the cell called ``rl.assignment``, as the handout's first cell does.
    kernel : str
        The random id of the kernel that ran the cell.
    kernel_order : list
        Each pair of kernels whose order that kernel knew. See `record_order`.
    """

    title: str
    student: str
    time: float
    answers: list[RecordedAnswer] = field(default_factory=list)
    is_summary: bool = False
    is_setup: bool = False
    kernel: str = FORMAT_2_KERNEL
    kernel_order: list[KernelPair] = field(default_factory=list)

    def to_html(self) -> str:
        """Return an empty HTML element that stores this record, for `parse_records` to read."""
        encoded = base64.b64encode(json.dumps(_serialize_record(self)).encode()).decode()
        return f'<span data-rarelearn="{encoded}"></span>'


def parse_records(html: str) -> Iterator[CellRecord]:
    """Yield the records in an HTML output, which is untrusted. Invalid records are skipped."""
    for encoded in _RECORD_ATTRIBUTE_PATTERN.findall(html):
        with contextlib.suppress(ValueError, TypeError, KeyError, OverflowError, RecursionError):
            yield _deserialize_record(parse_untrusted_json(base64.b64decode(encoded)))


def _serialize_record(record: CellRecord) -> JsonObject:
    return {
        "title": record.title,
        "student": record.student,
        "time": record.time,
        "answers": [_serialize_recorded_answer(answer) for answer in record.answers],
        "is_summary": record.is_summary,
        "is_setup": record.is_setup,
        "kernel": record.kernel,
        "kernel_order": record.kernel_order,
    }


def _deserialize_record(stored: JsonObject) -> CellRecord:
    return CellRecord(
        title=str(stored["title"]),
        student=_parse_student_id(stored["student"]),
        time=_parse_timestamp(stored["time"]),
        answers=[_deserialize_recorded_answer(answer) for answer in stored["answers"]],
        is_summary=stored["is_summary"] is True,
        is_setup=stored.get("is_setup") is True,
        kernel=str(stored.get("kernel", FORMAT_2_KERNEL)),
        kernel_order=[
            (str(earlier), str(later)) for earlier, later in stored.get("kernel_order", [])
        ],
    )


def _serialize_recorded_answer(answer: RecordedAnswer) -> JsonObject:
    return {
        "student": answer.student,
        "question": answer.question,
        "part": answer.part,
        "numbers": answer.variant_digest,
        "time": answer.time,
        "value": answer.value,
        "source": answer.source,
        "kernel": answer.kernel,
    }


def _deserialize_recorded_answer(stored: JsonObject) -> RecordedAnswer:
    return RecordedAnswer(
        student=_parse_student_id(stored["student"]),
        question=int(stored["question"]),
        part=str(stored["part"]),
        variant_digest=str(stored["numbers"]),
        time=_parse_timestamp(stored["time"]),
        value=stored["value"],
        source=str(stored["source"]),
        kernel=str(stored.get("kernel", FORMAT_2_KERNEL)),
    )


def _parse_student_id(value: Any) -> str:
    if not normalize_id(value) or len(value) > MAX_ID_LENGTH:
        raise ValueError(f"student must have 1 to {MAX_ID_LENGTH} characters, not {value!r:.80}.")
    return " ".join(str(value).split())


def _parse_timestamp(value: Any) -> float:
    if not 0 <= value < 1e10:
        raise ValueError(f"time must be a Unix timestamp from 0 to 1e10, not {value!r}.")
    return float(value)


def find_checked_questions(source: str) -> set[int]:
    """Return the numbers of the questions whose ``check`` is called in `source`."""
    return {int(number) for number in _CHECK_CALL_PATTERN.findall(source)}
