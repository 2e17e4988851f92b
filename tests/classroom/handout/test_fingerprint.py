"""An exercise's fingerprint depends on its values and keys, but not on its wording."""

from dataclasses import replace

from rarelearn.classroom.notebook.identity import compute_fingerprint
from tests.classroom.helpers import QUIZ, get_fingerprints


def replace_part(exercise, index, **changes):
    parts = list(exercise.parts)
    parts[index] = replace(parts[index], **changes)
    return replace(exercise, parts=parts)


def test_rewording_keeps_fingerprint():
    number, mixed, function, analysis = QUIZ.exercises
    options = [replace(option, text="New") for option in mixed.parts[-1].options]
    reworded = [
        replace(number, title="New", question="New.", hints=[], solution=""),
        replace_part(mixed, -1, prompt="New?", options=options),
        replace_part(function, 0, prompt="New.", parameters="a, b"),
        replace(analysis, starter=f"# New\n{analysis.starter}"),
    ]
    actual = {exercise.id: compute_fingerprint(exercise) for exercise in reworded}
    assert actual == get_fingerprints(QUIZ)


def test_changing_values_keys_or_parts_changes_fingerprint():
    number, mixed, function, analysis = QUIZ.exercises
    options = mixed.parts[-1].options
    changed = {
        "draw": replace(number, draw=lambda draw: number.default),
        "number key": replace_part(number, 0, key=lambda v: 2 * number.parts[0].key(v) + 1),
        "decimals": replace_part(number, 0, decimals=3),
        "part name": replace_part(number, 0, name="other"),
        "option order": replace_part(mixed, -1, options=[*options[1:], options[0]]),
        "function key": replace_part(function, 0, key=lambda y, p: function.parts[0].key(y, p) + 1),
        "starter": replace(analysis, starter="X, y = rl.datasets.wine()"),
    }
    original_fingerprints = get_fingerprints(QUIZ).values()
    for change, exercise in changed.items():
        assert compute_fingerprint(exercise) not in original_fingerprints, change
