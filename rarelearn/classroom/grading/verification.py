"""Verify that a submission is from the assignment's handout, and determine its variants."""

from collections.abc import Callable
from dataclasses import replace

from ...course import catalog
from ...practice.exercise import Exercise, Variant
from ..assignment.model import Assignment
from ..handout.builder import format_string_literal
from ..handout.pools import (
    get_student_variant,
    is_signature_valid,
    redraw_variant,
    serialize_pool_entry,
)
from ..notebook.identity import (
    FORMAT_VERSION,
    compute_fingerprint,
    compute_variant_digest,
    get_unsealed_variant,
    normalize_id,
    normalize_title,
)
from ..notebook.parser import Submission
from ..notebook.payloads import SIGNATURE_PREFIX, compute_file_checksum
from ..status import Flag, Status, SubmissionError

# Given a student id and an exercise, returns that student's variant.
VariantResolver = Callable[[str, Exercise], Variant]


def create_variant_resolver(
    assignment: Assignment, submission: Submission
) -> tuple[VariantResolver, list[Flag]]:
    """Return the resolver for the handout of `submission`, and flags if it may not be authentic.

    Raises
    ------
    SubmissionError
        If `submission` does not match `assignment`, has no student id, is sealed with a secret
        that is unavailable, or displayed other variants than the resolver returns.
    """
    metadata = submission.assignment_metadata
    version = str(metadata.get("version", "of some version"))[:20]
    if version == "0.1.0" and metadata.get("format") == 2:
        version = "0.2.0"  # release 0.2.0 introduced format 2, but wrote 0.1.0 into its handouts
    version_note = f"It was handed out by rarelearn {version}."
    digests = get_question_digests(submission)
    _verify_assignment_metadata(assignment, submission, version_note)
    displayed_variants = {
        (number, student, digest)
        for number, student, digest in submission.displayed_variants
        if normalize_id(student) == normalize_id(submission.student)
    }
    secret_key, valid_payloads, flags = None, {}, []
    if any(digest.startswith(SIGNATURE_PREFIX) for digest in digests.values()):
        secret = assignment.secret
        secret_key = secret.key if secret else ""
        payloads = {
            exercise_id: submission.payloads[signature]
            for exercise_id, signature in digests.items()
            if signature in submission.payloads
        }
        valid_payloads = {
            id: payload
            for id, payload in payloads.items()
            if is_signature_valid(secret_key, assignment.title, id, digests[id], payload)
        }
        # An export may have generated a new secret, which has sealed no handout.
        if not secret or not (secret.handed_out or valid_payloads):
            raise SubmissionError(
                Status.NO_SECRET, "It is sealed, and the grader does not have its secret."
            )
        # If payloads were deleted, the displayed variants suffice, since they are verified below.
        is_verifiable = displayed_variants or valid_payloads.keys() == digests.keys()
        if valid_payloads != payloads or not is_verifiable:
            note = "Its first cell is not as it was sealed with this assignment's secret."
            flags.append(Flag(Status.SEAL_INVALID, note))
    elif digests and assignment.sealing_key and not assignment.accepts_unsealed:
        flags.append(Flag(Status.NOT_SEALED, "It is not from the sealed handout."))

    def resolve_variant(student: str, exercise: Exercise) -> Variant:
        digest = digests[exercise.id]
        if digest not in submission.payloads and (
            builtin := _find_overridden_exercise(assignment, exercise, digest)
        ):
            issued = get_unsealed_variant(assignment.title, student, builtin)
            entry = serialize_pool_entry(issued, include_keys=False)
            variant = redraw_variant(exercise, issued.number, entry)
        elif digest.startswith(SIGNATURE_PREFIX) or digest == compute_fingerprint(exercise):
            payload = valid_payloads.get(exercise.id, "")
            variant = get_student_variant(assignment, exercise, student, secret_key, payload)
        else:
            payload = submission.payloads[digest]
            variant = _get_corrected_variant(assignment, exercise, student, payload)
        return replace(variant, strict=metadata["format"] > 1)

    exercises = assignment.exercises
    for number, student, digest in sorted(displayed_variants):
        if 0 < number <= len(exercises) and digest != compute_variant_digest(
            resolve_variant(student, exercises[number - 1])
        ):
            mismatch_note = f"Question {number} showed the student other numbers."
            if flags:
                raise SubmissionError(flags[0].status, f"{flags[0].note} {mismatch_note}")
            raise SubmissionError(Status.ASSIGNMENT_MISMATCH, f"{mismatch_note} {version_note}")
    return resolve_variant, flags


def get_question_digests(submission: Submission) -> dict[str, str]:
    """Return the fingerprint or signature that `submission` states for each exercise id."""
    try:
        return {str(id): str(digest) for id, digest in submission.assignment_metadata["questions"]}
    except (LookupError, TypeError, ValueError):
        return {}


def _find_overridden_exercise(
    assignment: Assignment, exercise: Exercise, digest: str | None
) -> Exercise | None:
    """Return the built-in exercise that a custom one overrides, if `digest` is its fingerprint."""
    if not assignment.is_custom(exercise) or str(digest).startswith(SIGNATURE_PREFIX):
        return None
    builtins = (each for each in catalog.iter_all_exercises() if each.id == exercise.id)
    return next((each for each in builtins if compute_fingerprint(each) == digest), None)


def _get_corrected_variant(
    assignment: Assignment, exercise: Exercise, student: str, unsigned_payload: str
) -> Variant:
    """Return the variant of a custom exercise that has changed since an unsealed handout.

    The student could have altered the payload, so no error in using it may stop the class.
    """
    try:
        return get_student_variant(assignment, exercise, student, None, unsigned_payload)
    except SubmissionError:
        raise
    except Exception:
        note = f"Its copy of {exercise.id} is damaged, or differs from the assignment's."
        raise SubmissionError(Status.ASSIGNMENT_MISMATCH, note) from None


def _verify_assignment_metadata(
    assignment: Assignment, submission: Submission, version_note: str
) -> None:
    """Raise `SubmissionError` if the title, format, questions or files do not match `assignment`.

    Also raise it if `submission` has no student id.
    """
    metadata = submission.assignment_metadata
    if "title" not in metadata:
        raise SubmissionError(
            Status.OTHER_ASSIGNMENT, "This notebook was not made from an assignment."
        )
    if normalize_title(title := str(metadata["title"])[:200]) != normalize_title(assignment.title):
        raise SubmissionError(
            Status.OTHER_ASSIGNMENT, f"Its title is {title!r}, not {assignment.title!r}."
        )
    if metadata.get("format") not in range(1, FORMAT_VERSION + 1):
        raise SubmissionError(
            Status.ASSIGNMENT_MISMATCH,
            f"This grader reads no format after {FORMAT_VERSION}. {version_note}",
        )
    digests = get_question_digests(submission)
    changed_ids = [
        exercise.id
        for exercise in assignment.exercises
        if not digests.get(exercise.id, "").startswith(SIGNATURE_PREFIX)
        and digests.get(exercise.id) != compute_fingerprint(exercise)
        and not (assignment.is_custom(exercise) and digests.get(exercise.id) in submission.payloads)
        and not _find_overridden_exercise(assignment, exercise, digests.get(exercise.id))
    ]
    if changed_ids or list(digests) != [exercise.id for exercise in assignment.exercises]:
        difference = ", ".join(changed_ids) or "their number or order"
        raise SubmissionError(
            Status.ASSIGNMENT_MISMATCH,
            f"Its questions differ from the assignment's: {difference}. {version_note}",
        )
    for name, content in assignment.files.items():
        unpack_call = f'hw.unpack({format_string_literal(name)}, "file-'
        sources = [cell.source for cell in submission.cells if unpack_call in cell.source]
        if sources and not any(compute_file_checksum(content) in source for source in sources):
            raise SubmissionError(
                Status.ASSIGNMENT_MISMATCH,
                f"{name} has changed since it was handed out. "
                "Put it back as it was: running the handout's first cell writes a copy.",
            )
    if not submission.student:
        raise SubmissionError(Status.NO_ID, "No student id is typed in its first cell.")
