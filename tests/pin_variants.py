"""Record the variants of new exercises: ``python -m tests.pin_variants``. Old pins never change."""

import hashlib
import json
from pathlib import Path

from rarelearn.classroom.notebook import identity
from rarelearn.course import catalog
from rarelearn.practice.bank import Choice, Function
from rarelearn.practice.exercise import get_variant

VARIANT_PINS_PATH = Path(__file__).parent / "data/variants.json"
FINGERPRINTS_PATH = VARIANT_PINS_PATH.with_name("fingerprints.json")  # as embedded in handouts


def _get_pinned_fields(part, v):
    """Return a choice's correct letters, or the inputs with which a function was released."""
    if isinstance(part, Function):
        return [case.arguments for case in part.draw_variant_cases(v)]
    return part.key(v) if isinstance(part, Choice) else None


def compute_variant_pin(exercise):
    """Return a digest of the given numbers, correct letters and function inputs of 7 variants."""
    samples = []
    for number in [0, 1, 2, 3, 4, 5, 2**31 - 1]:
        variant = get_variant(exercise, number)
        v, parts = variant.values, exercise.parts
        samples.append(
            [
                variant.given,
                [_get_pinned_fields(part, v) for part in parts],
            ]
        )
    # Inputs that were computed, not drawn, may differ between machines in their last bit.
    rounded = json.loads(json.dumps(samples), parse_float=lambda text: round(float(text), 9))
    return hashlib.sha256(json.dumps(rounded, sort_keys=True).encode()).hexdigest()[:16]


def read_pins(path=VARIANT_PINS_PATH):
    return json.loads(path.read_bytes()) if path.exists() else {}


if __name__ == "__main__":
    for path, compute_digest in [
        (VARIANT_PINS_PATH, compute_variant_pin),
        (FINGERPRINTS_PATH, identity.compute_fingerprint),
    ]:
        pins = read_pins(path)
        pins |= {e.id: compute_digest(e) for e in catalog.iter_all_exercises() if e.id not in pins}
        path.write_text(json.dumps(pins, indent=1, sort_keys=True) + "\n", encoding="utf-8")
