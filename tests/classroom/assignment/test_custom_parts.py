"""`Custom` parts and table cases in an instructor's bank, from ``check`` to the gradebook."""

import contextlib
import shutil
from pathlib import Path

import nbformat
import pytest

from rarelearn.classroom.notebook.payloads import PAYLOAD_PATTERN, decode_payload
from tests.classroom.editor import run_handout
from tests.classroom.helpers import (
    SANDBOX_OPTIONS,
    find_executable,
    get_cell,
    read_csv_rows,
    read_gradebook_rows,
    read_utf8,
    require_or_skip,
    run_cli,
    run_nbgrader,
    save_notebook_json,
    submit_to_nbgrader,
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("course_directory")]

BANK = '''
import numpy as np
import pandas as pd
from rarelearn.practice.bank import *

EXAM_NOTES = "for next week's exam"
VISITS = pd.DataFrame({"site": ["a", "b", "a", "a"], "died": [1, 0, 0, 0]})


def score_private_risks(v, table):
    share = np.isclose(table["risk"], v.true_risks).mean()
    return share, "Compare the <b>rows</b>." if share < 1 else ""


EXERCISES = [
    Exercise(
        id="risks", title="Risks", question="Halve {doubled}.",
        draw=lambda draw: {"doubled": draw.decimals(4, 0.1, 0.9)},
        work=lambda v: {"true_risks": np.array(v.doubled) / 2},
        parts=[
            Custom("risks", "them", lambda v: pd.DataFrame({"risk": v.true_risks}),
                   score_private_risks, columns=["risk"], length=4),
            Custom("word", "a term", lambda v: "shrinkage", lambda v, text: "shrink" in text),
        ],
        code="""
            risks = pd.DataFrame({"risk": np.array({doubled}) / 2})
            word = "shrink"
        """,
    ),
    Exercise(
        id="rates", title="Rates", question="",
        parts=[
            Function("rates", "it", "visits", lambda visits: visits.groupby("site")["died"].mean(),
                     lambda draw: [Case("the example", VISITS), Case("three", VISITS[1:])]),
        ],
        code="""
            def rates(visits):
                return visits.groupby("site")["died"].mean()
        """,
    ),
]
'''
TOML = 'title = "Quiz"\nbank = "bank.py"\n[exercises]\nrisks = { risks = 8, word = 1 }\nrates = 2\n'
ANSWER_SOURCES = [
    "risk = np.array(q1.given.doubled) / [2, 2, 2, 3]\n"
    "q1.check(risks=pd.DataFrame({'risk': risk}), word='We shrink it. ' * 200)",
    "q2.check(lambda visits: visits.pivot_table('died', 'site')['died'])",
]
GRADE = " ".join(["grade hw.toml in -o out --jobs=1", *SANDBOX_OPTIONS])


def write_assignment(settings="", bank=BANK):
    Path("bank.py").write_text(bank)
    Path("hw.toml").write_text(settings + TOML)


def submit_handout(student_directory):
    assert run_cli("assign hw.toml -o hw.ipynb") == 0
    notebook = run_handout("hw.ipynb", "s1", ANSWER_SOURCES, student_directory)
    save_notebook_json(notebook, Path("in/s1.ipynb"))
    return notebook


@pytest.fixture(scope="module")
def sealed_directory(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("instructor")):
        write_assignment()
        submit_handout(tmp_path_factory.mktemp("student"))
        return Path.cwd()


@pytest.fixture
def sealed(sealed_directory):
    """Copy in a sealed handout with its bank, and return a student's notebook."""
    shutil.copytree(sealed_directory, ".", dirs_exist_ok=True)
    return nbformat.read("in/s1.ipynb", 4)


def read_row():
    [row] = read_gradebook_rows(Path("out"))
    return row["status"], row["risks"], row["rates"]


def read_handout_with_payloads():
    text = read_utf8("hw.ipynb")
    return text + "".join(decode_payload(each).decode() for each in PAYLOAD_PATTERN.findall(text))


def test_sealed_handout_has_no_scoring_code_or_key(sealed):
    text = read_handout_with_payloads()
    assert [
        word for word in ("score_private", "true_risks", "shrink", "next week") if word in text
    ] == []
    assert "Has the right form" in get_cell(sealed, "answer-1").outputs[0].data["text/plain"]


@pytest.mark.parametrize("option", ["", " --rerun"])
def test_partial_share_of_the_part_points_reaches_the_gradebook(sealed, option):
    assert run_cli(GRADE + option) == 0
    assert read_row() == ("graded", "7", "2")
    assert "It earns 75%. Compare the &lt;b&gt;rows" in read_utf8("out/feedback/s1.html")


def test_notebook_without_outputs_earns_the_same_from_a_run(sealed):
    for cell in sealed.cells:
        cell.get("outputs", []).clear()
    save_notebook_json(sealed, Path("in/s1.ipynb"))
    assert run_cli(GRADE) == 0
    assert read_row() == ("graded", "7", "2")


def test_edited_score_marks_old_keys_and_applies_when_graded_again(sealed):
    assert run_cli(GRADE) == 0
    write_assignment(bank=BANK.replace("v.true_risks).mean()", "v.true_risks, 0.5).mean()"))
    assert run_cli("grade hw.toml -o out") == 0
    assert read_row() == ("old keys", "7", "2")
    assert run_cli(GRADE) == 0
    assert read_row() == ("graded", "9", "2")


def test_score_that_raises_holds_the_row_until_it_has_points(sealed):
    write_assignment(bank=BANK.replace('"shrink" in text', "1 / (len(text) < 99)"))
    assert run_cli(GRADE) == 0
    assert read_row() == ("environment", "6", "2")
    assert "1.word could not be scored" in read_utf8("out/gradebook.csv")
    assert "bank.py" not in read_utf8("out/feedback/s1.html")
    Path("out/marks.csv").write_text("student,question,points\ns1,risks,7\n")
    assert run_cli("grade hw.toml -o out") == 0
    assert read_row() == ("graded", "7", "2")


def test_full_feedback_scores_in_the_notebook_without_the_rest_of_the_bank(tmp_path_factory):
    write_assignment('feedback = "full"\n')
    notebook = submit_handout(tmp_path_factory.mktemp("student"))
    assert "It earns 75%." in get_cell(notebook, "answer-1").outputs[0].data["text/plain"]
    assert "◐ Partly right" in get_cell(notebook, "summary").outputs[0].data["text/plain"]
    assert "next week" not in read_handout_with_payloads()
    assert run_cli(GRADE) == 0
    assert read_row() == ("graded", "7", "2")


def test_solved_notebook_earns_full_points():
    write_assignment()
    assert run_cli("solve hw.toml --student s1 -o in/s1.ipynb") == 0
    assert run_cli(GRADE) == 0
    assert read_row() == ("graded", "9", "2")


def test_paper_key_shows_the_model_answer():
    write_assignment()
    assert run_cli("export paper hw.toml -o quiz.html") == 0
    assert "shrinkage" in read_utf8("quiz-key.html")
    assert "shrinkage" not in read_utf8("quiz.html")


def test_nbgrader_gives_the_same_partial_points():
    require_or_skip(find_executable("nbgrader"), "nbgrader is not installed")
    write_assignment()
    cells = [
        nbformat.v4.new_code_cell(source, id=f"answer-{number}")
        for number, source in enumerate(ANSWER_SOURCES, start=1)
    ]
    submit_to_nbgrader(Path.cwd(), "hw.toml", {"s1": nbformat.v4.new_notebook(cells=cells)})
    path = Path("submitted/s1/hw/hw.ipynb")
    path.write_text(
        read_utf8(path).replace('student_id = \\"\\"', 'student_id = \\"s1\\"'), "utf-8"
    )
    run_nbgrader(Path.cwd(), "autograde", "hw")
    run_nbgrader(Path.cwd(), "export")
    assert [float(row["raw_score"]) for row in read_csv_rows("grades.csv")] == [9]


MODEL = (
    "__import__('sklearn.linear_model').linear_model.LogisticRegression().fit([[0], [1]], [0, 1])"
)


@pytest.mark.parametrize("command", ["check hw.toml", "assign hw.toml -o hw.ipynb"])
@pytest.mark.parametrize(
    "key", ['"shrinkage"', 'visits.groupby("site")["died"].mean(),'], ids=["Custom", "Function"]
)
def test_fitted_model_as_a_key_is_refused(command, key, capsys):
    write_assignment(bank=BANK.replace(key, MODEL + "," * key.endswith(",")))
    assert run_cli(command) == 1
    assert "LogisticRegression" in "".join(capsys.readouterr())
    assert not Path("hw.ipynb").exists()


def test_check_rejects_a_score_that_accepts_an_empty_answer(capsys):
    write_assignment(bank=BANK.replace('"shrink" in text', 'text in "shrinkage"'))
    assert run_cli("check hw.toml") == 1
    assert "an empty answer earns full marks for word" in capsys.readouterr().out


def test_check_passes_a_sound_bank(capsys):
    write_assignment()
    assert run_cli("check hw.toml") == 0
    assert "All is well" in capsys.readouterr().out


def test_check_warns_of_a_score_that_fails_on_an_empty_answer(capsys):
    write_assignment(bank=BANK.replace('"shrink" in text', 'text[0] == "s"'))
    assert run_cli("check hw.toml") == 0
    assert "on an empty answer, `score` failed" in capsys.readouterr().out
