"""A simulated class, for measuring the detection of copying."""

import random

from rarelearn.classroom.grading.graded_submission import GradedSubmission
from rarelearn.classroom.grading.similarity import extract_similarity_features
from rarelearn.classroom.handout.pools import get_student_variant
from rarelearn.practice.bank import Number


def draw_honest_answer(part, values, rng, error_rate):
    """Return the key or, at `error_rate`, a blank, a known mistake or one of five other errors."""
    key = float(part.key(values))
    mistakes = [value for _, value in part.compute_mistake_values(values)]
    if rng.random() > error_rate:
        return key
    other_errors = [
        key * rng.lognormvariate(0, 0.3),
        key + rng.choice([-2, -1, 1, 2]) * 10**-part.decimals,
        key * rng.choice([0.1, 0.5, 2, 10]),
        float(f"{key * rng.uniform(0.5, 1.5):.1g}"),  # a round guess
        float(f"{key * rng.uniform(0.9, 1.1):.2g}"),
    ]
    return rng.choice([None, *rng.sample(mistakes, min(len(mistakes), 2)), *other_errors])


def simulate_class(assignment, size, seed, copier_count=0, copied_question_count=None):
    """Return `size` graded submissions, which have only their similarity features.

    The first `copier_count` students submit the last student's keys for `copied_question_count`
    numeric questions, or for all of them if that is None.
    """
    rng = random.Random(seed)

    def list_variants(student_index):
        student = f"{seed}-{student_index}"
        return [
            get_student_variant(assignment, exercise, student, assignment.sealing_key)
            for exercise in assignment.exercises
        ]

    source_variants = list_variants(size - 1)
    submissions = []
    for student_index in range(size):
        variants = list_variants(student_index)
        error_rate = rng.betavariate(2, 3)
        numeric = [v.exercise for v in variants if isinstance(v.exercise.parts[0], Number)]
        copied = []
        if student_index < copier_count:
            copied = rng.sample(numeric, copied_question_count or len(numeric))
        answers, verdicts = {}, []
        for number, (variant, source) in enumerate(zip(variants, source_variants, strict=True), 1):
            part_answers = {}
            for part in variant.exercise.parts:
                if not isinstance(part, Number):
                    continue
                answer = draw_honest_answer(part, variant.values, rng, error_rate)
                if variant.exercise in copied:
                    answer = float(part.key(source.values))
                part_answers[part.name] = None if answer is None else round(answer, part.decimals)
            answers |= {f"{number}.{name}": answer for name, answer in part_answers.items()}
            verdicts.append(variant.grade_answers(part_answers).parts)
        features = extract_similarity_features(variants, answers, verdicts, {}, {})
        submissions.append(GradedSubmission(str(student_index), similarity_features=features))
    return submissions
