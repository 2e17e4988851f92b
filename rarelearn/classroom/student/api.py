"""The objects that a handout uses in the student's kernel: ``hw`` and its questions.

Released notebooks call `assignment` with its keywords, `require`, and the methods ``question``,
``unpack``, ``summary`` and ``check``. During a rerun, `grading.sandbox` replaces them with stubs.
"""

import contextlib
import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, override

from ..._files import write_atomically
from ...course import catalog
from ...practice.answer_serialization import format_code_span
from ...practice.exercise import Variant
from ...practice.feedback import Feedback, Note
from ...practice.question import Question
from ..notebook.id_change_notice import format_id_change_notice
from ..notebook.identity import (
    FORMAT_VERSION,
    MAX_ID_LENGTH,
    QUESTION_HEADING,
    compute_fingerprint,
    compute_variant_digest,
    get_unsealed_variant,
    normalize_id,
)
from ..notebook.payloads import SIGNATURE_PREFIX, decode_payload, load_pool_variant
from .recorder import MimeBundle, Recorder, get_recorder
from .summary import build_summary_note

VariantGetter = Callable[[str], Variant]  # maps a student id to their variant of one question


class NotReadyError(ValueError):
    """A setup error that the student must fix. A notebook shows it without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@contextlib.contextmanager
def _report_corrupt_payload() -> Iterator[None]:
    """Convert the ValueError from decoding a payload into instructions for the student."""
    try:
        yield
    except ValueError:
        raise NotReadyError(
            "One of the long lines in this cell has been changed. Undo that, or copy the cell from "
            "a fresh handout."
        ) from None


@dataclass(frozen=True, repr=False)
class FormFeedback(Note):
    """A check's result without a verdict. `status` is ``invalid``, ``blank`` or ``received``."""

    status: str = "received"

    @property
    def message(self) -> str:
        """The text, which has a line for each part."""
        return self.text


def _get_function_source(answer: Any) -> str:
    """Return the source of `answer`, or "" if it is not a function or has no readable source."""
    with contextlib.suppress(OSError, TypeError, ValueError, SyntaxError):
        return inspect.getsource(answer) if inspect.isroutine(answer) else ""
    return ""


class AssignedQuestion(Question):
    """One question of an assignment, with the student's numbers in ``given``."""

    _last_hint_notice = "That is the last hint."

    def __init__(self, assignment: "StudentAssignment", question_number: int) -> None:
        self._set_variant(assignment.get_variant(question_number))
        self._assignment = assignment
        self._question_number = question_number

    @override
    def _render_note(self) -> Note:
        heading = QUESTION_HEADING.format(
            number=self._question_number,
            student=self._assignment.student,
            digest=compute_variant_digest(self._variant),
        )
        return Note(heading, super()._render_note().text)

    @override
    def _grade_answers(self, answers: Mapping[str, Any]) -> Feedback:
        serialized = self._variant.serialize_answers(answers)
        sources = {name: _get_function_source(answer) for name, answer in answers.items()}
        self._assignment.recorder.record_answers(
            self._question_number, self._variant, serialized, sources
        )
        return self._variant.grade_answers(
            self._update_latest_answers(serialized, answers), self._assignment.has_full_feedback
        )

    @override
    def check(self, /, *positional_answers: Any, **named_answers: Any) -> Any:
        """Record your answers. The assignment decides if you see a verdict or only a form check."""
        question_student = self._assignment.student
        current_student = self._assignment.recorder.student
        if normalize_id(question_student) != normalize_id(current_student):
            return FormFeedback(
                "Not checked: your id has changed",
                f"This question still has the numbers for {format_code_span(question_student)}, "
                f"but your id is now {format_code_span(current_student)}. Run the cell that shows "
                f"question {self._question_number} again, and answer with its new numbers.",
                "#CC79A7",
                status="invalid",
            )
        return self._assignment.present_feedback(
            super().check(*positional_answers, **named_answers)
        )

    @override
    def hint(self) -> Note:
        """Show one more hint, if this assignment gives hints."""
        if not self._assignment.has_full_feedback:
            return Note("No hints", "This assignment gives no hints.")
        return super().hint()

    @override
    def solution(self) -> Note:
        """Return a note that an assignment shows no solutions."""
        return Note("No solution", "An assignment does not show its solutions.")

    @override
    def variant(self, n: int) -> Question:
        """Raise a ValueError, because each student is graded on one variant."""
        raise ValueError("Your numbers follow from your student id, so they cannot be changed.")


class StudentAssignment:
    """One student's copy of an assignment: the handout's ``hw``. Create it with `assignment`."""

    def __init__(
        self,
        title: str,
        has_full_feedback: bool,
        variant_getters: list[VariantGetter],
        recorder: Recorder,
    ) -> None:
        self.title = title
        self.has_full_feedback = has_full_feedback
        self.recorder = recorder
        self.student = recorder.student  # stays fixed when the recorder's id changes
        self._variant_getters = variant_getters

    @override
    def __repr__(self) -> str:
        return (
            f"{self.title}, for student {self.student}. If that is not your id, correct it above.\n"
            f"{format_id_change_notice(self.recorder.id_change_notice)}"
        ).strip()

    def get_variant(self, number: int) -> Variant:
        """Return this student's variant of question `number`."""
        if number not in range(1, len(self._variant_getters) + 1):
            raise ValueError(
                f"The question number must be from 1 to {len(self._variant_getters)}, "
                f"not {number!r}."
            )
        return self._variant_getters[number - 1](self.student)

    def unpack(self, name: str, entry: str) -> None:
        """Write the file in `entry` to the working directory. It never overwrites a file."""
        path = Path(name)
        with _report_corrupt_payload():
            content = decode_payload(entry.rpartition(" ")[2])
        if not path.exists():
            write_atomically(path, content)
        elif path.read_bytes() != content:
            raise NotReadyError(
                f"This assignment includes a file {name}, but {path.resolve()} has other content. "
                "Rename or move that file, and run this cell again."
            )

    def question(self, number: int) -> AssignedQuestion:
        """Return question `number`, counting from 1."""
        return AssignedQuestion(self, number)

    def present_feedback(self, feedback: Feedback) -> Feedback | FormFeedback:
        """Return `feedback` as ``check`` shows it in this assignment's feedback mode."""
        if self.has_full_feedback:
            return feedback
        titles = {"invalid": "Cannot be marked", "blank": "Not answered yet", "received": "Noted"}
        text = "\n".join(f"- `{name}`: {verdict}" for name, verdict in feedback.parts.items())
        return FormFeedback(titles[feedback.status], text, status=feedback.status)

    def summary(self) -> None:
        """Show what will be handed in. Later answers update the table while the kernel runs."""
        from IPython.display import display

        handle = display(self.render_summary(), raw=True, display_id=True)
        if handle:  # None outside a notebook
            self.recorder.on_change = lambda: handle.update(self.render_summary(), raw=True)

    def render_summary(self) -> MimeBundle:
        """Return the summary cell's output, with its record, for the student id now in use."""
        variants = [get_variant(self.recorder.student) for get_variant in self._variant_getters]
        record = self.recorder.build_summary_record()
        note = build_summary_note(self.recorder, record, variants, self.has_full_feedback)
        return {"text/plain": repr(note), "text/html": note._repr_html_() + record.to_html()}


def assignment(
    student: str | int, *, title: str, format: int, feedback: str, questions: Mapping[str, str]
) -> StudentAssignment:
    """Return a student's copy of an assignment. ``rarelearn assign`` writes this call.

    Parameters
    ----------
    student : str or int
        The student's id. Case, spaces and a number's leading zeros are ignored.
    title : str
        The title and the id together determine the student's variants.
    format : int
        The version of the notebook format. From 2, each answer cell records its answers.
    feedback : {"form", "full"}
    questions : dict
        By exercise id, its fingerprint in the instructor's rarelearn or, if it is sealed, its
        signature. A payload of its variants follows, unless the installed bank can draw them.

    Examples
    --------
    >>> questions = {"mean-log-loss": compute_fingerprint(catalog.find_exercise("mean-log-loss"))}
    >>> hw = assignment("s001", title="Quiz", format=2, feedback="form", questions=questions)
    >>> hw.question(1).check(mean_loss=0.5).status
    'received'
    """
    if not normalize_id(student) or len(str(student)) > MAX_ID_LENGTH:
        raise NotReadyError(
            "Type your student id between the quotes in the first cell, and run it."
        )
    # An entry without a payload is the fingerprint of a built-in exercise.
    fingerprints = {id: entry for id, entry in questions.items() if re.fullmatch(r"\w+", entry)}
    bank = (
        {exercise.id: exercise for exercise in catalog.iter_all_exercises()} if fingerprints else {}
    )
    if format not in range(1, FORMAT_VERSION + 1) or any(
        id not in bank or compute_fingerprint(bank[id]) != fingerprint
        for id, fingerprint in fingerprints.items()
    ):
        raise NotReadyError(
            "This notebook's questions do not match the rarelearn that you have installed. "
            "Install the version that your instructor uses, or ask for a new copy of the notebook."
        )

    def get_variant(exercise_id: str, student: str) -> Variant:
        if exercise_id in fingerprints:
            variant = get_unsealed_variant(title, student, bank[exercise_id])
        else:
            payload = questions[exercise_id].split()[-1]
            variant = _load_student_variant(payload, title, student, exercise_id)
        return replace(variant, strict=format > 1)

    for exercise_id in questions.keys() - fingerprints:
        get_variant(exercise_id, str(student))  # so that a corrupt payload raises in this cell
    recorder = get_recorder(title, str(student), writes_records=format > 1)
    recorder.on_change()
    is_sealed = any(entry.startswith(SIGNATURE_PREFIX) for entry in questions.values())
    return StudentAssignment(
        title,
        has_full_feedback=feedback == "full" and not is_sealed,
        variant_getters=[partial(get_variant, exercise_id) for exercise_id in questions],
        recorder=recorder,
    )


def _load_student_variant(payload: str, title: str, student: str, exercise_id: str) -> Variant:
    """Return the student's variant from a pool's payload, or raise `NotReadyError`."""
    with _report_corrupt_payload():
        variant = load_pool_variant(payload, title, student, exercise_id)
    if not variant:
        raise NotReadyError("This copy was solved for another id. Start from the handout.")
    return variant


def require(
    title: str,
    exercise_id: str,
    part_name: str,
    namespace: Mapping[str, Any],
    payload: str | None = None,
    points: float = 0,
) -> float | None:
    """Raise an AssertionError if a part's answer earns nothing. nbgrader's hidden tests call it.

    For a partly right answer, return its share of `points`, which nbgrader reads as partial credit.
    The answer is the last one checked, or else the variable `part_name` in `namespace`. `payload`
    is the exercise's pool with its keys, or None if the installed bank can draw the variant.
    """
    student = namespace["hw"].student
    if payload:
        variant = _load_student_variant(payload, title, student, exercise_id)
    else:
        variant = get_unsealed_variant(title, student, catalog.find_exercise(exercise_id))
    variant = replace(variant, strict=False)
    checked_values = [
        answer.value
        for answer in namespace["hw"].recorder.answers
        if normalize_id(answer.student) == normalize_id(student)
        and answer.part == part_name
        and answer.variant_digest == compute_variant_digest(variant)
    ]
    value = (
        checked_values[0]
        if checked_values
        else variant.serialize_answers({part_name: namespace.get(part_name)})[part_name]
    )
    verdict = variant.grade_part(part_name, value)
    if not verdict.score:
        raise AssertionError(f"{part_name}: {verdict}")
    return verdict.partial_score * points if verdict.partial_score else None
