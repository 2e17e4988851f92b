"""Draw a pool of a question's variants in advance, so that a handout omits the code behind them.

Every question of a sealed handout is embedded as a pool, and so is every custom exercise.
Released handouts depend on `_derive_variant_number`: never change what it returns.
"""

import hmac
from dataclasses import replace
from functools import lru_cache

from ..._progress import track_progress
from ...practice.exercise import Exercise, Variant, draw_variant, get_variant
from ...practice.parts.base import JsonObject
from ...practice.variant_serialization import serialize_variant
from ..assignment.model import Assignment
from ..assignment.secret import compute_hmac
from ..notebook.identity import (
    compute_fingerprint,
    compute_variant_digest,
    get_unsealed_variant,
    normalize_title,
)
from ..notebook.payloads import (
    SIGNATURE_PREFIX,
    VariantPool,
    decode_pool,
    encode_pool,
    get_pool_index,
)
from ..status import Status, SubmissionError

_FIXED_FIELDS = ("name", "whole", "many", "answer_type")  # of a part that has been handed out


def _get_pool_size(exercise: Exercise) -> int:
    """Return the pool size. A function's variants are large, and an analysis's are slow to draw."""
    return 64 if exercise.kind in ("function", "analysis") else 512


def _derive_variant_number(secret_key: str, title: str, exercise_id: str, pool_index: str) -> int:
    return 1 + int(
        compute_hmac(secret_key, normalize_title(title), exercise_id, pool_index)[:32], 16
    )


@lru_cache(maxsize=4096)  # a few whole pools, since computing a key may fit a model
def get_pool_variant(secret_key: str, title: str, exercise: Exercise, pool_index: str) -> Variant:
    """Return the variant at `pool_index` of an exercise's pool."""
    return get_variant(exercise, _derive_variant_number(secret_key, title, exercise.id, pool_index))


def build_question_entry(
    assignment: Assignment, exercise: Exercise, student: str | None = None
) -> str:
    """Return a question's entry in the first cell: a fingerprint or signature, and any payload."""
    with assignment.locate_errors(exercise):
        if secret_key := assignment.sealing_key:
            payload = build_pool_payload(assignment, exercise, include_keys=False, student=student)
            signature = compute_signature(secret_key, assignment.title, exercise.id, payload)
            return f"{signature} {payload}"
        if not assignment.is_custom(exercise):
            return compute_fingerprint(exercise)
        payload = build_pool_payload(
            assignment, exercise, include_keys=assignment.feedback == "full", student=student
        )
        return f"{compute_fingerprint(exercise)} {payload}"


def build_pool_payload(
    assignment: Assignment, exercise: Exercise, include_keys: bool, student: str | None = None
) -> str:
    """Return an exercise's pool as a payload.

    Given a `student`, an analysis's pool has only their variant, since drawing them all is slow.
    """
    only_index = (
        get_pool_index(assignment.title, student, exercise.id, _get_pool_size(exercise))
        if student and exercise.kind == "analysis"
        else None
    )
    return _build_cached_payload(
        assignment.sealing_key or "", assignment.title, exercise, only_index, include_keys
    )


@lru_cache(maxsize=64)
def _build_cached_payload(
    secret_key: str, title: str, exercise: Exercise, only_index: str | None, include_keys: bool
) -> str:
    pool = VariantPool(_get_pool_size(exercise), variants={})
    pool_indices = [only_index] if only_index else [str(index) for index in range(pool.size)]
    for pool_index in track_progress(pool_indices, exercise.id):
        variant = get_pool_variant(secret_key, title, exercise, pool_index)
        variant.validate_keys()
        pool.variants[pool_index] = serialize_pool_entry(variant, include_keys)
    return encode_pool(pool)


def compute_signature(secret_key: str, title: str, exercise_id: str, payload: str) -> str:
    """Return the HMAC signature which proves that `payload` is the instructor's, and unaltered."""
    digest = compute_hmac(secret_key, "signature", normalize_title(title), exercise_id, payload)
    return SIGNATURE_PREFIX + digest[:16]


def is_signature_valid(
    secret_key: str, title: str, exercise_id: str, signature: str, payload: str
) -> bool:
    """Return whether `signature`, which is untrusted text, is the signature of `payload`."""
    return hmac.compare_digest(
        compute_signature(secret_key, title, exercise_id, payload).encode(),
        ascii(signature)[1:-1].encode(),
    )


def get_student_variant(
    assignment: Assignment,
    exercise: Exercise,
    student: str,
    secret_key: str | None,
    payload: str = "",
) -> Variant:
    """Return a student's variant, with its keys. `secret_key` is None for an unsealed notebook.

    The handout's `payload` identifies the draw that the student saw, so that the author can
    correct the exercise after handing it out.
    """
    title = assignment.title
    if secret_key is None and not assignment.is_custom(exercise):
        return get_unsealed_variant(title, student, exercise)
    pool = decode_pool(payload) if payload else VariantPool(_get_pool_size(exercise), {})
    pool_index = get_pool_index(title, student, exercise.id, pool.size)
    if pool_index in pool.variants:
        variant_number = _derive_variant_number(secret_key or "", title, exercise.id, pool_index)
        return _redraw_issued_variant(exercise, variant_number, payload, pool_index)
    return get_pool_variant(secret_key or "", title, exercise, pool_index)


@lru_cache(maxsize=4096)
def _redraw_issued_variant(
    exercise: Exercise, variant_number: int, payload: str, pool_index: str
) -> Variant:
    return redraw_variant(exercise, variant_number, decode_pool(payload).variants[pool_index])


def serialize_pool_entry(variant: Variant, include_keys: bool) -> JsonObject:
    """Return a variant as a pool stores it, with what identifies its draw."""
    provenance = {"numbers": compute_variant_digest(variant), "attempt": variant.attempt}
    return serialize_variant(variant, include_keys) | provenance


def redraw_variant(exercise: Exercise, variant_number: int, issued: JsonObject) -> Variant:
    """Return the `issued` pool entry as it is graded now. Raise `SubmissionError` if it changed."""
    variant = draw_variant(exercise, variant_number, issued["attempt"])
    parts = [part.serialize(variant.values, include_keys=False) for part in exercise.parts]
    if not (
        len(parts) == len(issued["parts"])
        and all(map(_is_compatible_part, parts, issued["parts"]))
        and issued["numbers"] == compute_variant_digest(variant)
    ):
        raise SubmissionError(
            Status.ASSIGNMENT_MISMATCH,
            f"The numbers or parts of {exercise.id} have changed since it was handed out. "
            "Put its declaration back as it was.",
        )
    inputs = {part["name"]: part["inputs"] for part in issued["parts"] if "inputs" in part}
    return replace(variant, issued_inputs=inputs)


def _is_compatible_part(current: JsonObject, issued: JsonObject) -> bool:
    """Return whether an answer to the `issued` part is also one to the `current` part.

    Wording and cases may differ, and fewer decimals may be required. No option may change letter.
    """
    current_options = current.get("options", [])
    issued_options = issued.get("options", [])
    has_moved_option = any(
        new != old and new in issued_options
        for new, old in zip(current_options, issued_options, strict=False)
    )
    return (
        all(current.get(key) == issued.get(key) for key in _FIXED_FIELDS)
        and ("inputs" in current) == ("inputs" in issued)
        and current.get("decimals", 0) <= issued.get("decimals", 0)
        and len(current_options) == len(issued_options)
        and not has_moved_option
    )
