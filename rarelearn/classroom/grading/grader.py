"""Grade one submitted file. This process has the answer keys, and never runs student code.

A part key, such as ``"2.share"``, is a question's number and the name of one of its parts.
"""

import contextlib
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from ...practice.exercise import Variant
from ...practice.feedback import Verdict
from ...practice.parts.function import Function
from ...practice.parts.number import Number
from ..assignment.model import Assignment
from ..notebook.answer_cells import find_runnable_cells
from ..notebook.id_change_notice import select_earlier_ids
from ..notebook.identity import compute_short_digest, normalize_id, normalize_title
from ..notebook.parser import Submission, parse_submission
from ..notebook.record_order import RecordOrder
from ..notebook.written_questions import extract_written_answers
from ..status import Flag, Status, SubmissionError
from .answers import CollectedAnswers, collect_answers
from .changed_cases import match_recorded_cases
from .graded_submission import GradedSubmission, build_part_result
from .rerun import NotebookRunner, Remark
from .similarity import extract_similarity_features
from .verification import VariantResolver, create_variant_resolver, get_question_digests


class GradedQuestion(NamedTuple):
    """The result of one question. Each dict is keyed by part name.

    Attributes
    ----------
    variant : Variant
    verdicts : dict
    formatted_answers : dict
        The text of each answer that is neither blank nor invalid.
    sources : dict
        The source code in each recorded answer, which is "" unless it is a function.
    cell_error : str
        A description of the answer cell's failure if a part is blank, and otherwise "".
    """

    variant: Variant
    verdicts: dict[str, Verdict]
    formatted_answers: dict[str, str]
    sources: dict[str, str]
    cell_error: str


@dataclass
class GradingResult:
    """A graded submission, and the details from which its feedback is rendered.

    `cell_errors` describes the failure of each question's answer cell, by question number.
    `written_answers` has the text of each written answer, by name.
    """

    graded: GradedSubmission
    questions: list[GradedQuestion] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    cell_errors: dict[int, str] = field(default_factory=dict)
    written_answers: dict[str, str] = field(default_factory=dict)

    def add_flag(self, status: Status, note: str) -> None:
        """Flag the submission for the instructor's review."""
        self.graded.flags.append(Flag(status, note))


def grade_submission(
    assignment: Assignment,
    file_name: str,
    content: bytes | SubmissionError,
    runner: NotebookRunner,
    verify: bool = False,
) -> GradingResult:
    """Grade the file with this `content`. A file that cannot be graded gets a flag and no score.

    Recorded answers are graded. `runner` runs the notebook if an attempted part has no record, or
    if `verify` is true, in which case recorded answers that differ from the run's are flagged.
    """
    graded = GradedSubmission(file_name, bank_digest=assignment.bank_digest)
    result = GradingResult(graded)
    try:
        if isinstance(content, SubmissionError):
            raise content
        submission = parse_submission(content)
        graded.student = submission.student
        assignment = assignment.select_edition(
            [*get_question_digests(submission), *assignment.written]
        ).select_title(str(submission.assignment_metadata.get("title")))
        _apply_recorded_id(assignment, submission, result)
        resolve_variant, handout_flags = create_variant_resolver(assignment, submission)
        variants = [
            resolve_variant(submission.student, exercise) for exercise in assignment.exercises
        ]
        graded.flags = handout_flags + graded.flags
        collected = collect_answers(assignment, submission, variants, runner, verify)
    except SubmissionError as error:
        graded.flags.append(error.flag)
        return result

    answers = collected.values
    graded.question_ids = list(assignment.points)
    graded.flags += collected.flags
    result.remarks, result.cell_errors = collected.remarks, collected.cell_errors
    _grade_questions(assignment, submission, variants, collected, result)
    _add_written_answers(assignment, submission, result)
    graded.similarity_features = extract_similarity_features(
        variants,
        answers,
        [question.verdicts for question in result.questions],
        _find_function_sources(submission, result.questions),
        result.written_answers,
    )
    _check_earlier_ids(resolve_variant, submission, answers, result)
    if assignment.feedback == "form" and submission.assignment_metadata.get("feedback") == "full":
        result.remarks.append(
            Remark("Its first cell asks for full feedback, which the assignment does not give.")
        )
    graded.note = " ".join(remark.summary for remark in result.remarks)
    return result


def _apply_recorded_id(
    assignment: Assignment, submission: Submission, result: GradingResult
) -> None:
    """Drop other assignments' records from `submission`, and use the latest record's student id."""
    is_format_1 = submission.assignment_metadata.get("format") == 1  # which has no valid records
    title = None if is_format_1 else normalize_title(assignment.title)
    for cell in submission.cells:
        cell.records = [record for record in cell.records if record.title == title]
    if not (latest_ids := RecordOrder(submission.records).find_latest_students()):
        return
    # Where the order is unknown, the typed id decides. `_check_earlier_ids` checks the others.
    typed_id = normalize_id(submission.student)
    student = next((id for id in latest_ids if normalize_id(id) == typed_id), latest_ids[-1])
    if typed_id and typed_id != normalize_id(student):
        result.add_flag(
            Status.CHANGED_ID,
            f"Its id was changed to {submission.student!r} after it was last run. "
            f"It is marked on the numbers of {student!r}.",
        )
    submission.student = result.graded.student = student
    result.graded.last_answer_time = max(
        (record.time for record in submission.records if record.answers or not record.is_setup),
        default=0,
    )


def _grade_questions(
    assignment: Assignment,
    submission: Submission,
    variants: list[Variant],
    collected: CollectedAnswers,
    result: GradingResult,
) -> None:
    """Grade the answers, and append each question's verdicts and score fraction to `result`."""
    if any(cell.error for cell in submission.cells):
        saved_errors = {
            number: f"raised {runnable.cell.error}"
            for runnable in find_runnable_cells(submission, assignment.exercises)
            if runnable.cell.error
            for number in runnable.questions
        }
        result.cell_errors = saved_errors | result.cell_errors
    for number, variant in enumerate(variants, start=1):
        parts = {f"{number}.{part.name}": part for part in variant.exercise.parts}
        answers = {part.name: collected.values[key] for key, part in parts.items()}
        verdicts = variant.grade_answers(answers).parts
        formatted_answers, sources = {}, {}
        for key, part in parts.items():
            if verdicts[part.name].status not in ("blank", "invalid"):
                formatted_answers[part.name] = part.format_answer(answers[part.name]).strip("`")
            if key in collected.sources:
                sources[part.name] = collected.sources[key]
            # A released handout may have a function whose key `assign` now refuses.
            key_error = part.find_key_error(variant.values) if isinstance(part, Function) else ""
            error = verdicts[part.name].checker_error or key_error
            if error and answers[part.name] is not None:
                result.add_flag(
                    Status.ENVIRONMENT, f"{key} could not be scored: {error.rstrip('.')}."
                )
        has_blank = any(verdict.status == "blank" for verdict in verdicts.values())
        cell_error = result.cell_errors.get(number, "") if has_blank else ""
        result.questions.append(
            GradedQuestion(variant, verdicts, formatted_answers, sources, cell_error)
        )
        scores = [verdict.score for verdict in verdicts.values()]
        result.graded.score_fractions.append(sum(scores) / len(scores))
        result.graded.part_results.append(list(map(build_part_result, verdicts.values())))


def _add_written_answers(
    assignment: Assignment, submission: Submission, result: GradingResult
) -> None:
    """Add the written answers to `result`. They score 0 until the instructor grades them."""
    result.written_answers = extract_written_answers(submission, assignment)
    result.graded.score_fractions += [0] * len(result.written_answers)
    result.graded.part_results += [[] for _ in result.written_answers]
    result.graded.written_digests = {
        name: compute_short_digest(text) for name, text in result.written_answers.items()
    }


def _find_function_sources(
    submission: Submission, questions: list[GradedQuestion]
) -> dict[str, str]:
    """Return each answer's source by part key, from its record or the last cell that defines it."""
    sources = {}
    for number, question in enumerate(questions, start=1):
        for name in question.formatted_answers:
            definitions = (
                cell.source for cell in reversed(submission.cells) if f"def {name}(" in cell.source
            )
            sources[f"{number}.{name}"] = (
                question.sources.get(name) or next(definitions, "")[:10_000]
            )
    return sources


def _check_earlier_ids(
    resolve_variant: VariantResolver,
    submission: Submission,
    answers: dict[str, Any],
    result: GradingResult,
) -> None:
    """Flag incorrect parts that have a correct answer for an id that the student used earlier."""
    for earlier_id in select_earlier_ids(submission.student_ids, submission.student):
        earlier_answers = RecordOrder(submission.records).find_latest_answers(earlier_id)
        matching_keys = []
        for number, question in enumerate(result.questions, start=1):
            for part in question.variant.exercise.parts:
                key = f"{number}.{part.name}"
                if question.verdicts[part.name].status == "correct":
                    continue
                candidates = [answer.value for answer in earlier_answers.get(key, [])]
                # Only for numbers: the letter of a choice could match by chance.
                if isinstance(part, Number) and answers[key] is not None:
                    candidates.append(answers[key])
                if not candidates:  # resolving a variant can be slow, since it may fit models
                    continue
                with contextlib.suppress(SubmissionError):
                    variant = resolve_variant(earlier_id, question.variant.exercise)
                    if any(
                        variant.grade_part(part.name, matched).status == "correct"
                        for matched in map(partial(match_recorded_cases, variant, part), candidates)
                    ):
                        matching_keys.append(key)
        if matching_keys:
            result.add_flag(
                Status.CHANGED_ID,
                "The id was changed. These earn nothing, but were right for "
                f"{earlier_id!r}: {', '.join(matching_keys)}.",
            )
        elif not submission.answers and any(
            student == earlier_id for _, student, _ in submission.displayed_variants
        ):
            result.remarks.append(
                Remark(
                    f"It last showed the numbers for {earlier_id!r}, "
                    "but is marked for the id typed in it."
                )
            )
