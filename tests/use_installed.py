"""Use an installed rarelearn as a learner and an instructor would, for `.ci/install-check`."""

import contextlib
import csv
import re
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import nbformat
from nbclient import NotebookClient

COMMAND = Path(sys.executable).with_name("rarelearn")


def fetch_url(url):
    """Return the response body. Retry for 60 s: JupyterLab prints its URL before it listens."""
    for _ in range(120):
        with contextlib.suppress(urllib.error.URLError), urllib.request.urlopen(url) as response:
            return response.read()
        time.sleep(0.5)
    raise TimeoutError(f"No successful response from {url} in 120 attempts.")


def check_lab_serves_course():
    arguments = [COMMAND, "lab", "course", "--no-browser"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        matches = (
            re.search(r"(http://127.0.0.1:\d+)\S+(\?token=\w+)", line) for line in server.stderr
        )
        host, token = next(filter(None, matches)).groups()
        try:
            assert b"15_your_own_data.ipynb" in fetch_url(f"{host}/api/contents/lessons{token}")
            assert b"glossary.md" in fetch_url(f"{host}/api/contents/docs{token}")
        finally:
            server.terminate()


def execute_notebook(path, *replacement):
    """Execute a notebook, after an optional (old, new) text `replacement`, and return its JSON."""
    text = Path(path).read_text(encoding="utf-8")
    notebook = nbformat.reads(text.replace(*replacement) if replacement else text, 4)
    NotebookClient(notebook).execute(cwd=Path(path).parent)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == [], path
    return nbformat.writes(notebook)


def check_traceback_is_readable():
    sources = ["def invert(x):\n    return 1 / x", "invert(0)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    [error] = NotebookClient(notebook, allow_errors=True).execute().cells[-1].outputs
    displayed = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))  # Jupyter renders these
    assert "return 1 / x" in displayed, displayed
    assert "^[" not in displayed, displayed


def check_grading_workflow():
    assignment = "course/exercises/assignments/hw1.toml"
    Path("in").mkdir()
    for arguments in [
        ["assign", assignment, "-o", "hw1.ipynb"],
        ["solve", assignment, "--student", "s001", "-o", "in/s001.ipynb"],
        ["grade", assignment, "in", "-o", "out", "--rerun"],
        ["export", "gradescope", assignment, "-o", "autograder.zip"],
    ]:
        subprocess.run([COMMAND, *arguments], check=True)
    [row] = csv.DictReader(Path("out/gradebook.csv").read_text(encoding="utf-8-sig").splitlines())
    assert float(row["score"]) == float(row["max_score"]) > 0, row
    assert row["status"] == "graded", row


def check_custom_questions():
    for arguments in [
        "new custom",
        "check custom/hw.toml",
        "export paper custom/hw.toml -o quiz.html",
    ]:
        subprocess.run([COMMAND, *arguments.split()], check=True)
    assert "Version D" in Path("quiz-key.html").read_text(encoding="utf-8")


def check_bank_is_hidden_from_students():
    from rarelearn.course.paths import BANK_DIRECTORY

    assert (BANK_DIRECTORY / "review.py").is_file()
    assert not list(Path("course").rglob("*.py"))
    notebook = nbformat.read("in/s001.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(f"open({str(BANK_DIRECTORY / 'review.py')!r})"))
    nbformat.write(notebook, "in/s001.ipynb")
    subprocess.run([COMMAND, "grade", "hw1", "in", "-o", "bank-access", "--rerun"], check=True)
    assert "raised PermissionError" in Path("bank-access/gradebook.csv").read_text(encoding="utf-8")


if __name__ == "__main__":
    check_lab_serves_course()
    check_traceback_is_readable()
    assert "0.035894" in execute_notebook("course/lessons/07_ifw_shift.ipynb")
    answered = execute_notebook(
        "course/exercises/01_log_loss.ipynb", "mean_loss = ...", "mean_loss = 0.1754"
    )
    assert "1 of " in answered
    assert "Right." in answered
    check_grading_workflow()
    check_custom_questions()
    check_bank_is_hidden_from_students()
