"""Search for the one sheet of answers that earns a whole class the most from follow-through.

A sheet is self-consistent: its later answers follow from its earlier ones for some student. It
names a choice by its statement, so that shuffled letters are no defence.
"""

import contextlib
import random
import statistics

from rarelearn.practice.bank import Choice
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.follow_through import get_source_parts

ROUND_NUMBERS = [-1, 0, 0.015, 0.02, 0.1, 0.5, 1, 2, 10, 100]


def draw_sheet(variant, rng):
    """Return made-up answers by part name: round numbers, or near the keys or mistakes of one."""
    sheet, v, parts = {}, variant.values, variant.exercise.parts
    for part in parts:
        if part.follows and (isinstance(part, Choice) or rng.random() < 0.8):
            with contextlib.suppress(ArithmeticError, ValueError):
                sources = get_source_parts(part, parts)
                sheet[part.name] = part.follows(v, *(sheet[source.name] for source in sources))
        if part.name not in sheet and not isinstance(part, Choice):
            candidates = [part.key(v) * rng.uniform(0.9, 1.1), rng.choice(ROUND_NUMBERS)]
            candidates += [value for _, value in part.compute_mistake_values(v)]
            value = rng.choices(candidates, [4, 1, *[1] * (len(candidates) - 2)])[0]
            sheet[part.name] = round(float(value), part.decimals)
    return sheet


def compute_carried_points(sheet, variant, part_points):
    """Return the points that `sheet` earns for `variant` from follow-through alone."""
    answers = dict(sheet)
    for part in variant.exercise.parts:
        if isinstance(part, Choice) and part.name in sheet:
            answers[part.name] = [
                letter
                for letter in part.get_options_by_letter(variant.values)
                if part.matches_follow_through(letter, [sheet[part.name]], variant.values)
            ]
    verdicts = variant.grade_answers(variant.serialize_answers(answers)).parts
    return sum(part_points[name] for name in verdicts if verdicts[name].status == "carried")


def find_best_sheet_points(assignment, student_count, sheet_count):
    """Return, by exercise id, the highest mean over students of a sheet's follow-through points."""
    rng = random.Random(0)
    best_points = {}
    for exercise in assignment.exercises:
        if any(part.follows for part in exercise.parts):
            variants = [get_variant(exercise, 1 + n) for n in range(student_count)]
            part_points = assignment.get_part_points(exercise)
            sheets = (draw_sheet(rng.choice(variants), rng) for _ in range(sheet_count))
            best_points[exercise.id] = max(
                statistics.fmean(compute_carried_points(sheet, v, part_points) for v in variants)
                for sheet in sheets
            )
    return best_points


def compute_guessing_points(assignment):
    """Return the expected points from answering every choice at random."""
    points = 0
    for exercise in assignment.exercises:
        for part in exercise.parts:
            if isinstance(part, Choice):
                count = len(part.get_options_by_letter(get_variant(exercise, 1).values))
                answer_count = 2**count - 1 if part.many else count
                points += assignment.get_part_points(exercise)[part.name] / answer_count
    return points
