"""Track the answers checked in a student's kernel, and write their records to cell outputs."""

import contextlib
import json
import os
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from ...practice import progress_log
from ...practice.answer_serialization import MAX_ANSWER_LENGTH, UNSERIALIZABLE_KEY
from ...practice.exercise import Variant
from ...practice.question import get_ipython_shell
from ..notebook.id_change_notice import IdChangeNotice, select_earlier_ids
from ..notebook.identity import compute_variant_digest, normalize_id, normalize_title
from ..notebook.parser import Submission, parse_submission
from ..notebook.record_order import RecordOrder, compute_kernel_order, list_kernels
from ..notebook.records import CellRecord, KernelPair, RecordedAnswer, find_checked_questions
from ..status import SubmissionError

_MAX_SOURCE_LENGTH = 10_000  # characters
_ID_LOG_NAME = "ids.jsonl"  # student ids are logged because "Restart and Run All" erases records

MimeBundle = dict[str, str]  # one output's content, by MIME type


class SaveState(Enum):
    """What a kernel can know about the answers of earlier kernels, from the saved notebook."""

    UNREADABLE = auto()  # as on Colab, or after the file was renamed
    STALE = auto()  # not saved since this kernel started, so the editor may hold newer records
    CURRENT = auto()  # saved since then, so it has every record of an earlier kernel


def _read_saved_notebook() -> Submission | None:
    """Return this notebook as last saved, or None unless JupyterLab or VS Code gives its path."""
    shell = get_ipython_shell()
    path = shell and shell.user_ns.get("__vsc_ipynb_file__", os.environ.get("JPY_SESSION_NAME"))
    with contextlib.suppress(OSError, TypeError, SubmissionError):
        return parse_submission(Path(path).read_bytes())
    return None


def _get_answer_key(answer: RecordedAnswer) -> tuple[str, str]:
    return normalize_id(answer.student), answer.part_key


class Recorder:
    """One assignment's answers in one kernel, under every student id.

    Attributes
    ----------
    student : str
        The student id in use.
    cell_errors : dict
        By question number, the error of each answer cell that failed when it last ran.
    save_state : SaveState
        The state of the saved notebook when it was last read.
    on_change : callable
        Called after each answer cell, to update the summary cell.
    """

    def __init__(self, title: str) -> None:
        self.title = normalize_title(title)
        self.student = ""
        self.cell_errors: dict[int, str] = {}
        self.save_state = SaveState.UNREADABLE
        self.on_change: Callable[[], None] = lambda: None
        self._kernel = secrets.token_hex(6)  # independent of any seed that the student sets
        self._kernel_order: list[KernelPair] = []
        self._saved_records: dict[tuple[str, float], CellRecord] = {}  # by kernel and timestamp
        self._answers: dict[tuple[str, str], RecordedAnswer] = {}
        self._current_cell_answers: dict[tuple[str, str], RecordedAnswer] = {}
        self._is_setup_cell = False
        self._last_timestamp = 0.0
        self._logged_ids = self._read_id_log() if get_ipython_shell() else []

    @property
    def answers(self) -> list[RecordedAnswer]:
        """The latest answer that was checked in this kernel, for each student id and part."""
        return list(self._answers.values())

    @property
    def id_change_notice(self) -> IdChangeNotice:
        """The notice of the last few other student ids under which answers were checked."""
        saved = [answer for record in self._saved_records.values() for answer in record.answers]
        used_ids = [*self._logged_ids, *(answer.student for answer in saved + self.answers)]
        return IdChangeNotice(select_earlier_ids(used_ids, self.student))

    def start(self) -> None:
        """Read the saved notebook, and register the hook that writes cells' records."""
        self._load_saved_records()
        get_ipython_shell().events.register("post_run_cell", self._on_post_run_cell)

    def set_student(self, student: str) -> None:
        """Use the id `student`, and mark the running cell as the handout's first cell."""
        self.student = " ".join(student.split())
        self._is_setup_cell = True

    def record_answers(
        self,
        question_number: int,
        variant: Variant,
        serialized_answers: Mapping[str, Any],
        sources: Mapping[str, str],
    ) -> None:
        """Store each answer that is not blank. Both mappings are keyed by part name."""
        for part_name, value in serialized_answers.items():
            if value is None:
                continue
            if len(json.dumps(value)) > MAX_ANSWER_LENGTH:
                value = {UNSERIALIZABLE_KEY: "too large"}
            answer = RecordedAnswer(
                student=self.student,
                question=question_number,
                part=part_name,
                variant_digest=compute_variant_digest(variant),
                time=self._create_timestamp(),
                value=value,
                source=sources.get(part_name, "")[:_MAX_SOURCE_LENGTH],
                kernel=self._kernel,
            )
            key = _get_answer_key(answer)
            self._answers[key] = self._current_cell_answers[key] = answer
            self._log_student_id()

    def finish_cell(self, source: str, error: BaseException | None = None) -> MimeBundle | None:
        """Return the output that records the cell that just ran, or None if it needs no record."""
        answers = list(self._current_cell_answers.values())
        record = self._create_record(answers, is_setup=self._is_setup_cell)
        self._current_cell_answers.clear()
        self._is_setup_cell = False
        answered_questions = {answer.question for answer in answers}
        questions = answered_questions | find_checked_questions(source)
        if not questions:
            return {"text/plain": "", "text/html": record.to_html()} if record.is_setup else None
        for number in questions:
            self.cell_errors.pop(number, None)
            if error and number not in answered_questions:
                self.cell_errors[number] = f"{type(error).__name__}: {error}"
        text = "Recorded for handing in." if answers else "This cell recorded no answer."
        return {"text/plain": text, "text/html": f"<small>{text}</small>{record.to_html()}"}

    def build_summary_record(self) -> CellRecord:
        """Read the saved notebook again, and return a record of each part's latest answers.

        The answers of earlier kernels are included only if `save_state` is ``CURRENT``.
        """
        self._load_saved_records()
        records = [self._create_record(self.answers)]
        if self.save_state is SaveState.CURRENT:
            records += self._saved_records.values()
        order = RecordOrder(records)
        students = {normalize_id(answer.student) for record in records for answer in record.answers}
        answers = [
            answer
            for student in sorted(students)
            for part_answers in order.find_latest_answers(student).values()
            for answer in part_answers
        ]
        return replace(records[0], answers=answers, is_summary=True)

    def _create_record(self, answers: list[RecordedAnswer], is_setup: bool = False) -> CellRecord:
        return CellRecord(
            self.title,
            self.student,
            self._create_timestamp(),
            answers,
            is_setup=is_setup,
            kernel=self._kernel,
            kernel_order=self._kernel_order,
        )

    def _load_saved_records(self) -> None:
        """Add the saved notebook's records from other kernels, which this kernel follows.

        Records from earlier reads are kept: running the summary cell erases its previous record.
        """
        if not (saved := _read_saved_notebook()):
            self.save_state = SaveState.UNREADABLE
            return
        records = [record for record in saved.records if record.title == self.title]
        kernels = list_kernels(records)
        self.save_state = SaveState.CURRENT if self._kernel in kernels else SaveState.STALE
        self._saved_records |= {
            (record.kernel, record.time): record
            for record in records
            if record.kernel != self._kernel
        }
        pairs = {(kernel, self._kernel) for kernel in kernels - {self._kernel}}
        self._kernel_order = sorted({*self._kernel_order, *compute_kernel_order(records), *pairs})
        # A later version of a file then has a later `GradedSubmission.last_answer_time`.
        self._last_timestamp = max([self._last_timestamp, *(record.time for record in records)])

    def _create_timestamp(self) -> float:
        """Return the current time, adjusted to increase strictly even if the clock is set back."""
        self._last_timestamp = max(time.time(), self._last_timestamp + 0.001)
        return self._last_timestamp

    def _on_post_run_cell(self, result: Any) -> None:
        from IPython.display import display

        # A magic such as %%capture runs a nested cell, which is not stored in the history.
        if result and result.info.store_history and _current_recorder is self:
            error = result.error_before_exec or result.error_in_exec
            if output := self.finish_cell(result.info.raw_cell, error):
                display(output, raw=True)
                self.on_change()

    def _read_id_log(self) -> list[str]:
        with contextlib.suppress(OSError, ValueError, TypeError):
            lines = progress_log.get_log_path().with_name(_ID_LOG_NAME).read_bytes().splitlines()
            return [
                str(student) for title, student in map(json.loads, lines) if title == self.title
            ]
        return []

    def _log_student_id(self) -> None:
        if get_ipython_shell() and self.student not in self._logged_ids:
            self._logged_ids.append(self.student)
            path = progress_log.get_log_path().with_name(_ID_LOG_NAME)
            with contextlib.suppress(OSError):
                path.parent.mkdir(exist_ok=True)
                with path.open("a", encoding="utf-8") as file:
                    file.write(json.dumps([self.title, self.student]) + "\n")


_current_recorder: Recorder | None = None


def get_recorder(title: str, student: str, writes_records: bool) -> Recorder:
    """Return this kernel's recorder, set to `student`. A new `title` replaces the recorder."""
    global _current_recorder
    if _current_recorder is None or _current_recorder.title != normalize_title(title):
        _current_recorder = Recorder(title)
        if writes_records and get_ipython_shell():
            _current_recorder.start()
    _current_recorder.set_student(student)
    return _current_recorder
