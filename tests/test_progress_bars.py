"""Progress bars appear only on a terminal or in a notebook, unless ``TQDM_DISABLE`` is set."""

import os
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow
DEFAULT_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
SLOW_LOOP_CODE = """import time
from rarelearn._progress import track_progress
for _ in track_progress(range(3), "Waiting"):
    time.sleep(0.6)"""


def execute_slow_loop(environment):
    """Return the outputs of `SLOW_LOOP_CODE` in a kernel that has the given `environment`."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLOW_LOOP_CODE)])
    NotebookClient(notebook).execute(env=environment)
    return notebook.cells[0].outputs


def test_progress_bar_in_notebook_is_plain_stdout():
    outputs = execute_slow_loop(DEFAULT_ENVIRONMENT)
    assert {output.get("name") for output in outputs} == {"stdout"}
    assert "Waiting" in outputs[0].text


def test_tqdm_disable_hides_progress_bar():
    assert execute_slow_loop(os.environ | {"TQDM_DISABLE": "1"}) == []


@pytest.mark.parametrize("setup_code", ["", "import ipykernel"])
def test_piped_output_has_no_progress_bar(setup_code):
    command = [sys.executable, "-c", f"{setup_code}\n{SLOW_LOOP_CODE}"]
    output = subprocess.check_output(command, env=DEFAULT_ENVIRONMENT, stderr=subprocess.STDOUT)
    assert output == b""


@pytest.mark.parametrize(("variables", "is_shown"), [({}, True), ({"TQDM_DISABLE": "1"}, False)])
def test_terminal_shows_progress_bar_unless_disabled(variables, is_shown):
    termios = pytest.importorskip("termios")
    reader_fd, terminal_fd = os.openpty()
    termios.tcsetwinsize(terminal_fd, (24, 80))
    with os.fdopen(reader_fd, "rb", 0) as reader, os.fdopen(terminal_fd, "wb", 0) as terminal:
        command = [sys.executable, "-c", SLOW_LOOP_CODE]
        subprocess.run(command, env=DEFAULT_ENVIRONMENT | variables, stderr=terminal, check=True)
        terminal.write(b"end")  # so that the read does not block if there is no output
        assert (b"Waiting" in reader.read(4096)) == is_shown
