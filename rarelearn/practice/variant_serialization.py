"""Convert a variant to and from JSON, so that it can be answered without its declaration.

Handout signatures cover this format, including the order of its keys.
"""

from .answer_serialization import round_trip_json
from .exercise import Exercise, Variant
from .parts import deserialize_part
from .parts.base import JsonObject, Values


def serialize_variant(variant: Variant, include_keys: bool) -> JsonObject:
    """Return what the learner is shown, and with `include_keys` also the answer keys and hints."""
    exercise, v = variant.exercise, variant.values
    return round_trip_json(
        {
            "question": v.fill(exercise.question),
            "starter": exercise.starter,
            "given": dict(variant.given),
            "parts": [part.serialize(v, include_keys) for part in exercise.parts],
            "hints": [v.fill(hint) for hint in exercise.hints] if include_keys else [],
        }
    )


def deserialize_variant(exercise_id: str, data: JsonObject, variant_digest: str) -> Variant:
    """Return a serialized variant. One without keys can only check the format of an answer."""
    exercise = Exercise(
        id=exercise_id,
        title=exercise_id,
        parts=[deserialize_part(part) for part in data["parts"]],
        question=data["question"],
        hints=data["hints"],
        starter=data["starter"],
    )
    return Variant(exercise, 0, data["given"], Values(), stored_digest=variant_digest)
