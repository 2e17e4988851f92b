"""Detection of copying, and its section of the class report."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.grading.similarity import find_similar_submissions
from rarelearn.classroom.notebook.identity import get_unsealed_variant
from tests.classroom.helpers import (
    QUIZ,
    QUIZ_TOML,
    SEALED,
    build_notebook,
    build_recorded_notebook,
    get_cell,
    grade_notebook,
    read_scores,
    read_utf8,
    run_grade_command,
)
from tests.classroom.simulated import simulate_class

pytestmark = pytest.mark.usefixtures("course_directory")
ESSAY = "When the events are rare, " + "a model that flags nobody is nearly always right. " * 2
SHORT_FUNCTION = "def my_log_loss(y, p):\n    return -np.mean(np.log(np.where(y == 1, p, 1 - p)))\n"
LONG_FUNCTION = """def my_log_loss(y, p):
    total, count = 0.0, 0
    for i in range(len(y)):
        chance = p[i] if y[i] == 1 else 1 - p[i]
        if chance <= 0:
            return float("inf")
        total, count = total - np.log(chance), count + 1
    return total / count
"""


def read_reported_matches():
    section = read_utf8("out/report.html").partition('id="copying"')[2].partition("</ul>")[0]
    items = re.findall(r"(?s)<li>(.*?)</li>", section)
    return [" ".join(re.sub("<.*?>", "", item).split()) for item in items]


def compute_rounded_keys(student, *part_names):
    variants = [get_unsealed_variant("Quiz", student, exercise) for exercise in QUIZ.exercises]
    return {
        part.name: round(float(part.key(variant.values)), part.decimals)
        for variant in variants
        for part in variant.exercise.parts
        if part.name in part_names
    }


def grade_functions(runner, *sources):
    """Return one graded submission for each source of ``my_log_loss``."""
    quiz = replace(QUIZ, points={"write-log-loss": 1})
    submissions = []
    for index, source in enumerate(sources):
        notebook = build_notebook(quiz, f"s{index}", 2)
        get_cell(notebook, "answer-1").source = f"{source}q1.check(my_log_loss)"
        submissions.append(grade_notebook(notebook, quiz, runner).graded)
    assert all(graded.score_fractions for graded in submissions)
    return submissions


def test_copied_keys_are_reported_without_a_penalty():
    two_keys = compute_rounded_keys("s1", "mean_loss", "rule_loss")
    one_key = compute_rounded_keys("s1", "mean_loss")  # fewer than MIN_MATCHING_KEYS
    notebooks = {
        "a.ipynb": build_recorded_notebook(QUIZ, "s1"),
        "b.ipynb": build_recorded_notebook(QUIZ, "s2", **two_keys),
        "c.ipynb": build_recorded_notebook(QUIZ, "s3", **one_key),
    }
    for name, notebook in notebooks.items():  # in separate runs
        assert run_grade_command({name: notebook}) == 0
    assert read_reported_matches() == [
        "The wrong answers of s2 are the keys of s1, in 1.mean_loss, 4.rule_loss."
    ]
    assert read_scores() == [("s1", "graded", "15"), ("s2", "graded", "10"), ("s3", "graded", "13")]


def test_identical_long_written_answers_are_reported():
    Path("quiz.toml").write_text(f'{QUIZ_TOML}[written.why]\npoints = 1\nprompt = "Why?"')
    quiz = read_assignment(Path("quiz.toml"))
    essays = [ESSAY, ESSAY.upper().replace(" ", "\n"), ESSAY + "So.", "It is rare.", "It is rare."]
    notebooks = {}
    for index, essay in enumerate(essays):
        notebooks[f"{index}.ipynb"] = notebook = build_recorded_notebook(quiz, f"s{index}")
        get_cell(notebook, "written-5").source = essay
    assert run_grade_command(notebooks) == 0
    assert read_reported_matches() == ["s0, s1 handed in the same code or text, in why."]


def test_long_functions_match_if_only_comments_and_formatting_differ(runner):
    reformatted = LONG_FUNCTION.replace(":\n", ":\n    '''Mine.'''\n\n", 1)
    reformatted = reformatted.replace(" + 1", "+1  # one more")
    different = LONG_FUNCTION.replace("<= 0", "== 0")
    submissions = grade_functions(runner, LONG_FUNCTION, reformatted, different)
    assert find_similar_submissions(submissions) == [(submissions[:2], ["1.my_log_loss"], False)]


def test_short_functions_never_match(runner):
    assert find_similar_submissions(grade_functions(runner, SHORT_FUNCTION, SHORT_FUNCTION)) == []


def test_public_worked_solution_never_matches():
    quiz = replace(QUIZ, points={"write-a-paired-auc-error": 1})
    submissions = [
        grade_notebook(build_recorded_notebook(quiz, student), quiz).graded for student in "ab"
    ]
    assert find_similar_submissions(submissions) == []


def test_200_honest_students_have_no_matches():
    assert find_similar_submissions(simulate_class(SEALED, 200, seed=1)) == []


def test_copiers_are_detected_among_200_students():
    submissions = simulate_class(SEALED, 200, seed=2, copier_count=3)
    actual = [match.submissions for match in find_similar_submissions(submissions)]
    assert actual == [[copier, submissions[-1]] for copier in submissions[:3]]
