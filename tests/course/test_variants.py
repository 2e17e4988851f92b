"""Variants are the same on every machine and in every release."""

import hashlib

import pytest

from rarelearn.classroom.notebook import identity
from rarelearn.course import catalog
from rarelearn.practice.draws import Draw
from tests.pin_variants import FINGERPRINTS_PATH, compute_variant_pin, read_pins


def test_draws_are_derived_from_sha256():
    first, second = (int(hashlib.sha256(b"s#%d" % i).hexdigest(), 16) for i in (1, 2))
    draw = Draw("s")
    assert draw.integer(10, 19) == 10 + first % 10
    assert draw.decimal(0.1, 0.5) == (10 + second % 41) / 100


def test_pinned_ids_equal_the_exercise_ids():
    assert sorted(exercise.id for exercise in catalog.iter_all_exercises()) == sorted(read_pins())


@pytest.mark.slow
@pytest.mark.parametrize("exercise_id", read_pins())
def test_variants_and_fingerprint_match_their_pins(exercise_id):
    exercise = catalog.find_exercise(exercise_id)
    assert compute_variant_pin(exercise) == read_pins()[exercise_id]
    # If the fingerprint changed, no released handout with this exercise would open.
    assert identity.compute_fingerprint(exercise) == read_pins(FINGERPRINTS_PATH)[exercise_id]
