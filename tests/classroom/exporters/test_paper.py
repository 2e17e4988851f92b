"""The printable quiz and its answer key."""

import re
from pathlib import Path

import pytest

from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.handout.pools import get_pool_variant
from rarelearn.cli import main
from rarelearn.course import catalog
from tests.classroom.helpers import QUIZ_TOML, read_utf8, write_sealed_assignment

pytestmark = pytest.mark.usefixtures("course_directory")
WRITTEN_TOML = '[written.why]\npoints = 2\nprompt = "Why <b>so</b>?"\nrubric = "Look for costs."\n'


def run_export(*options):
    return main(["export", "paper", "quiz.toml", "-o", "quiz.html", *options])


def export_three_versions():
    """Export a quiz with a written question, and return the HTML of each version's sheet."""
    write_sealed_assignment(toml=QUIZ_TOML + WRITTEN_TOML)
    assert run_export("--versions", "3") == 0
    return read_utf8("quiz.html").split("<section")[1:]


def test_versions_have_distinct_variants_with_answers_only_in_key():
    sheets = export_three_versions()
    key_tables = read_utf8("quiz-key.html").split("<h2>Version ")[1:]
    quiz = read_assignment(Path("quiz.toml"))
    answers = set()
    for letter, sheet, key_table in zip("ABC", sheets, key_tables, strict=True):
        variant = get_pool_variant(quiz.secret.key, "Quiz", quiz.exercises[1], f"paper {letter}")
        answer = f"{variant.exercise.parts[1].key(variant.values):.4f}"
        answers.add(answer)
        assert f"Version {letter}, 7 points" in sheet
        assert f"{variant.given['n']}" in sheet
        assert f"<strong>{answer}</strong>" in key_table
        assert answer not in sheet
    assert len(answers) == 3


def test_written_question_is_on_every_sheet_with_rubric_only_in_key():
    sheets = export_three_versions()
    assert len(sheets) == 3
    for sheet in sheets:
        assert "3. Written answer" in sheet
        assert "Why &lt;b&gt;so" in sheet
    assert "Look for costs." in read_utf8("quiz-key.html")
    assert "Look for" not in read_utf8("quiz.html")


def test_computer_exercises_are_omitted_and_listed(capsys):
    export_three_versions()
    assert "need a computer: write-log-loss, score-a-rule." in capsys.readouterr().out
    assert "Write log loss yourself" in read_utf8("quiz-key.html")
    assert "Write log loss" not in read_utf8("quiz.html")


def test_printable_builtin_exercises_do_not_mention_python():
    lines = [
        f"{exercise.id} = 1" for exercise in catalog.iter_all_exercises() if not exercise.computer
    ]
    assert len(lines) > 50
    write_sealed_assignment(toml="\n".join(['title = "All"', "[exercises]", *lines]))
    assert run_export("--versions", "1") == 0
    python_terms = (
        r"\b(Python|NumPy|pandas|scikit|rl|np|ddof|in quotes|notebook|q\.given|baseline_loss)\b"
    )
    assert re.findall(python_terms, read_utf8("quiz.html")) == []


def test_identical_export_can_be_repeated():
    write_sealed_assignment()
    assert run_export() == 0
    assert run_export() == 0


@pytest.mark.parametrize(
    "options", ["--versions 2", "--versions 0 --force"], ids=["no --force", "invalid --versions"]
)
def test_failed_export_keeps_quiz_and_edited_key(options):
    write_sealed_assignment()
    assert run_export() == 0
    Path("quiz-key.html").write_text("Mine")
    quiz_html = read_utf8("quiz.html")
    assert run_export(*options.split()) == 1
    assert read_utf8("quiz-key.html") == "Mine"
    assert read_utf8("quiz.html") == quiz_html


def test_assignment_with_only_computer_exercises_is_rejected(capsys):
    write_sealed_assignment(toml='title = "Code"\n[exercises]\nwrite-auc = 1')
    assert run_export("--force") == 1
    assert "Every question needs a computer" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("key", "options", "expected_format", "expected_key"),
    [
        ("np.array([0.1 + 0.2, 2])", "length=2", "a list of 2 items", "0.3, 2"),
        ("{'sex', 'age', 'bill'}", "", "a list", "age, bill, sex"),
        ("[(1, 2), (3, 4)]", "", "a list", "1, 2; 3, 4"),
        ("'<b>ridge'", "", "text", "&lt;b&gt;ridge"),
        ("{'a': 1, 'b': 2}", "", "a labelled list", "a: 1\nb: 2"),
        ("np.array([[1, 2], [3, 4]])", "", "a table", "1 2\n3 4"),
        (
            "pd.DataFrame({'risk': [0.5]})",
            "columns=['risk'], length=1",
            "a table of 1 row with the column <code>risk</code>",
            " risk\n  0.5",
        ),
    ],
)
def test_custom_part_is_worded_for_paper(key, options, expected_format, expected_key):
    Path("bank.py").write_text(
        "import numpy as np, pandas as pd\nfrom rarelearn.practice.bank import *\n"
        f"PART = Custom('x', 'it', lambda v: {key}, lambda v, answer: 1, {options})\n"
        "EXERCISES = [Exercise(id='own', title='Own', question='', parts=[PART])]"
    )
    write_sealed_assignment(toml='title = "Quiz"\nbank = "bank.py"\n[exercises]\nown = 1')
    assert run_export() == 0
    assert f"It ({expected_format})" in read_utf8("quiz.html")
    assert f"<pre>{expected_key}</pre>" in read_utf8("quiz-key.html")
