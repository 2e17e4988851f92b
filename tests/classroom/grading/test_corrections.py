"""An instructor corrects a question after hand-in, and grades again."""

import contextlib
import shutil
from pathlib import Path

import nbformat
import pytest

from rarelearn.classroom.grading.sandbox import confine
from rarelearn.classroom.notebook.payloads import PAYLOAD_PATTERN, encode_payload
from tests.classroom.editor import run_handout
from tests.classroom.helpers import (
    SANDBOX_OPTIONS,
    UNCONFINED,
    get_cell,
    read_gradebook_rows,
    read_utf8,
    run_cli,
    save_notebook_json,
)

pytestmark = pytest.mark.slow

BANK = """
from rarelearn.practice.bank import *

CASES = [Case("the example", 4), Case("a zero", 0)]
EXERCISES = [
    Exercise(id="size", title="Size", question="", code="def size(x): return abs(x)", parts=[
        Function("size", "", "x", abs, lambda draw: [*CASES, Case("any", draw.integer(1, 99))]),
    ]),
    Exercise(
        id="share", title="Share", question="", code="share = {n} / 7",
        draw=lambda draw: {"n": draw.choice([1, 2, 3])},
        parts=[
            Number(
                "share", "", lambda v: v.n / 7, decimals=4,
                mistakes=[Mistake("Slightly off", lambda v: v.n / 7.001, "")],
            ),
        ],
    ),
    Exercise(id="pick", title="Pick", question="", parts=[
        Choice("pick", "", shuffle=False, options=[
            Option("First.", "Yes."), Option("Second.", "No.", "Two"), Option("3rd", "", "Three"),
        ]),
    ]),
]
"""
ANSWERS = {  # the function's result, the decimals of the share, and the letter
    "careful": ("abs(x)", 6, "a"),
    "hasty": ("x", 2, "b"),
    "lost": ("x or 1", 0, "c"),
}
ADD_CASE = ('Case("a zero", 0)', 'Case("a zero", 0), Case("a negative number", -3)')
GRADE = " ".join(["grade hw.toml in -o out --jobs=1", *SANDBOX_OPTIONS])


@pytest.fixture(scope="module", params=["form", "full"])
def graded_directory(request, tmp_path_factory):
    """A class that ran a sealed or an unsealed handout in real kernels, and was graded."""
    directory = tmp_path_factory.mktemp("class")
    with contextlib.chdir(directory):
        Path("bank.py").write_text(BANK)
        Path("hw.toml").write_text(
            f'title = "Quiz"\nfeedback = "{request.param}"\nbank = "bank.py"\n'
            "[exercises]\nsize = 4\nshare = 2\npick = 1\n"
        )
        assert run_cli("assign hw.toml -o hw.ipynb") == 0
        for student, (result, decimals, letter) in ANSWERS.items():
            sources = [
                f"def size(x):\n    return {result}\nq1.check(size)",
                f"q2.check(round(q2.given.n / 7, {decimals}))",
                f"q3.check('{letter}')",
            ]
            notebook = run_handout("hw.ipynb", student, sources, tmp_path_factory.mktemp(student))
            save_notebook_json(notebook, Path(f"in/{student}.ipynb"))
        assert run_cli(GRADE) == 0
        assert read_results() == [("graded", "7"), ("graded", "4"), ("graded", "0")]
    return directory


@pytest.fixture(autouse=True)
def class_copy(graded_directory, course_directory):
    shutil.copytree(graded_directory, ".", dirs_exist_ok=True)


def read_results():
    """Return the status and the score of each student, in the order of `ANSWERS`."""
    return [(row["status"], row["score"]) for row in read_gradebook_rows(Path("out"))]


def edit_bank(old, new):
    assert old in BANK
    Path("bank.py").write_text(read_utf8("bank.py").replace(old, new))


def forbid_running(monkeypatch):
    if UNCONFINED:
        pytest.skip("the command runs notebooks unconfined here")
    monkeypatch.setattr(confine, "get_unsupported_reason", lambda: "no sandbox")


CORRECTIONS = {
    "added case": (ADD_CASE, ["7", "0", "0"]),
    "replaced case": (('"a zero", 0', '"minus three", -3'), ["7", "0", "0"]),
    "removed case": ((', Case("a zero", 0)', ""), ["7", "4", "4"]),
    "fewer decimals": (("decimals=4", "decimals=2"), ["7", "6", "0"]),  # now equal to the mistake
    "accepted option": (('"Two"', '"Two", accept=True'), ["7", "5", "0"]),
    "option without its mistake": ((', "Two"', ""), ["7", "5", "0"]),
}


@pytest.mark.parametrize("name", CORRECTIONS)
def test_correction_holds_the_old_scores_until_the_class_is_graded_again(name):
    edit, expected_scores = CORRECTIONS[name]
    edit_bank(*edit)
    assert run_cli("grade hw.toml -o out") == 0
    assert read_results() == [("old keys", "7"), ("old keys", "4"), ("old keys", "0")]
    assert run_cli(GRADE) == 0
    assert read_results() == [("graded", score) for score in expected_scores]


@pytest.mark.parametrize("name", ["removed case", "fewer decimals", "accepted option"])
def test_correction_without_a_new_case_runs_no_code(name, monkeypatch):
    forbid_running(monkeypatch)
    edit, expected_scores = CORRECTIONS[name]
    edit_bank(*edit)
    assert run_cli(GRADE) == 0
    assert read_results() == [("graded", score) for score in expected_scores]


def test_feedback_names_the_new_case():
    edit_bank(*ADD_CASE)
    assert run_cli(GRADE) == 0
    assert "On a negative number, it returned" in read_utf8("out/feedback/hasty.html")


@pytest.mark.parametrize("name", ["added case", "replaced case"])
def test_new_case_that_cannot_be_run_holds_each_row_with_its_earlier_score(name, monkeypatch):
    forbid_running(monkeypatch)
    edit_bank(*CORRECTIONS[name][0])
    assert run_cli(GRADE) == 0
    assert read_results() == [("not run", "7"), ("not run", "4"), ("not run", "0")]
    assert "There are new cases for 1.size" in read_gradebook_rows(Path("out"))[0]["note"]
    assert [path for path in Path("out").glob("upload.csv") if "careful" in read_utf8(path)] == []


@pytest.mark.parametrize(
    "source", ["abs = len", "abs = str", "abs = lambda x: __import__('my_notes')"]
)
def test_run_that_does_not_reproduce_the_function_holds_the_row(source):
    notebook = nbformat.read("in/careful.ipynb", 4)
    get_cell(notebook, "question-1").source = f"{source}\nq1 = hw.question(1)"
    save_notebook_json(notebook, Path("in/careful.ipynb"))
    edit_bank(*ADD_CASE)
    assert run_cli(GRADE) == 0
    assert read_results()[0] == ("environment", "7")


@pytest.mark.parametrize("edit", [("decimals=4", "decimals=5"), ("[1, 2, 3]", "[4, 5, 6]")])
def test_more_decimals_or_other_numbers_are_refused(edit):
    edit_bank(*edit)
    assert run_cli(GRADE.replace("-o out", "-o new")) == 0
    assert {row["status"] for row in read_gradebook_rows(Path("new"))} == {"changed"}


def test_refused_change_is_explained_when_the_earlier_scores_are_kept(capsys):
    edit_bank("decimals=4", "decimals=5")
    assert run_cli(GRADE) == 0
    assert "parts of share have changed" in capsys.readouterr().out
    assert read_results()[0] == ("old keys", "7")


def test_accepted_option_passes_check_and_can_be_exported():
    edit_bank(*CORRECTIONS["accepted option"][0])
    assert run_cli("check hw.toml") == 0
    assert run_cli("export gradescope hw.toml -o autograder.zip") == 0


@pytest.mark.parametrize("content", [b"[]", b'{"size": 0, "versions": {}}', b"not JSON"])
def test_damaged_pool_affects_only_its_own_notebook(content):
    path = Path("in/lost.ipynb")
    path.write_text(PAYLOAD_PATTERN.sub(f" {encode_payload(content)}", read_utf8(path)), "utf-8")
    edit_bank(*CORRECTIONS["fewer decimals"][0])
    assert run_cli(GRADE.replace("-o out", "-o new")) == 0
    statuses = [row["status"] for row in read_gradebook_rows(Path("new"))]
    assert statuses[:2] == ["graded", "graded"]
    assert statuses[2] in ("changed", "altered", "error")
