"""Normalize ids and titles, select unsealed variants, and compute digests and fingerprints.

Released handouts depend on every function here. To change what one returns, increment
`FORMAT_VERSION` and keep the old behaviour for the old format.
"""

import json
import math
import re
import unicodedata
from functools import cache, lru_cache

from ..._files import compute_sha256
from ...practice.answer_serialization import format_value, serialize_answer
from ...practice.draws import Draw
from ...practice.exercise import Exercise, NoValidDrawError, Variant, draw_variant, get_variant
from ...practice.parts.choice import Choice
from ...practice.parts.function import Function

FORMAT_VERSION = 3  # the newest format of assignment files and handouts
MAX_ID_LENGTH = 100
QUESTION_HEADING = "Question {number} for student {student} (numbers {digest})"
QUESTION_HEADING_PATTERN = re.compile(
    r"Question (\d{1,4}) for student (.{1,100}?) \(numbers ([0-9a-f]{8})\)"
)


def normalize_id(student: object) -> str:
    """Return a student id's canonical form, without case, spaces or a number's leading zeros.

    Examples
    --------
    >>> normalize_id(" S 001"), normalize_id("00420"), normalize_id(420), normalize_id("420.0")
    ('s001', '420', '420', '420')
    """
    return _normalize_id_text("" if student in (None, ...) else str(student))


@lru_cache(maxsize=2**16)
def _normalize_id_text(student: str) -> str:
    text = unicodedata.normalize("NFKC", student).casefold()
    text = "".join(char for char in text if char.isprintable() and not char.isspace())
    text = text.strip("'\"‘’“”")
    # Excel keeps a number's leading zeros by writing it as ="007".
    number_match = re.fullmatch(r'(?:=")?0*([0-9]+)(?:\.0+)?', text[:200])
    return number_match[1] if number_match else text


def normalize_title(title: str) -> str:
    """Return `title` case-folded, with its whitespace collapsed."""
    return " ".join(unicodedata.normalize("NFKC", title).casefold().split())


def compute_short_digest(*components: object) -> str:
    """Return 8 hexadecimal digits of the SHA-256 of `components`, with whitespace collapsed."""
    text = "|".join(" ".join(str(component).split()) for component in components)
    return compute_sha256(text.encode(errors="replace"))[:8]


def get_unsealed_variant(title: str, student: object, exercise: Exercise) -> Variant:
    """Return a student's variant of `exercise` in the unsealed assignment named `title`."""
    return get_variant(
        exercise, 1 + int(compute_short_digest(normalize_title(title), normalize_id(student)), 16)
    )


def _format_given_values(given: object) -> str:
    """Return `given` as text, rounded to 7 digits so that it is the same on every platform."""
    return format_value(serialize_answer(given), width=10**6)


def compute_variant_digest(variant: Variant) -> str:
    """Return a digest of a variant's given values and of the order of its options."""
    return variant.stored_digest or compute_short_digest(
        variant.values.stream, _format_given_values(variant.given)
    )


@lru_cache(maxsize=64)
def get_sample_variant(exercise: Exercise, number: int) -> Variant:
    """Return a variant for a digest, even if a correction after hand-in left no valid draw."""
    try:
        return get_variant(exercise, number)
    except NoValidDrawError:
        return draw_variant(exercise, number, 0)


def _compute_rounded_keys(variant: Variant) -> object:
    """Return a variant's keys, rounded so that they are the same on every platform."""
    values = variant.values
    keys: list[object] = []
    for part in variant.exercise.parts:
        if isinstance(part, Function):
            keys.append({"trials": list(part.run_cases(part.key, part.draw_variant_cases(values)))})
        else:
            key = part.key(values) if isinstance(part, Choice) else part.get_correct_answer(values)
            keys.append(serialize_answer(key))
    # Multiplying by π moves a key such as 1/64 off a rounding boundary.
    return json.loads(json.dumps(keys), parse_float=lambda text: f"{float(text) * math.pi:z.5f}")


@cache
def compute_fingerprint(exercise: Exercise) -> str:
    """Return a digest of an exercise's parts, given values and keys, but not of its wording.

    The keys of an analysis are slow to compute and vary slightly with library versions, so its
    starter code and the positions of its correct options are used instead.
    """
    components: list[object] = [exercise.id, re.sub("#.*", "", exercise.starter)]
    for part in exercise.parts:
        components += [part.name, getattr(part, "decimals", ""), getattr(part, "many", "")]
        components += [not option.mistake for option in getattr(part, "options", [])]
    draw_given = exercise.draw or (lambda _: exercise.default)
    components += [_format_given_values(draw_given(Draw(f"fingerprint/{n}"))) for n in range(20)]
    if exercise.kind != "analysis":
        components += [_compute_rounded_keys(get_sample_variant(exercise, n)) for n in range(3)]
    return compute_short_digest(*components)
