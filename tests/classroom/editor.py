"""Simulate a student: a real kernel, and a notebook that is edited as JupyterLab would edit it."""

import contextlib
import copy
import itertools
import os
import re
from dataclasses import replace

import nbformat
from jupyter_client.manager import start_new_kernel
from nbformat.v4 import new_code_cell, output_from_msg

from tests.classroom.helpers import QUIZ, build_notebook, get_cell, save_notebook_json

_unique_titles = (f"Quiz {n}" for n in itertools.count())
# Gives a running kernel the state of a new one. VS Code sets `__vsc_ipynb_file__`.
_RESTART_TEMPLATE = """\
%reset -f
__spec__ = None
import time, types, rarelearn.classroom.student.recorder as recorder
recorder._current_recorder = None
recorder.time = types.SimpleNamespace(time=lambda clock=time.time: clock() + {offset_seconds})
del time, types, recorder
"""


class Kernel:
    """An IPython kernel that runs in `directory`, with extra `environment` variables."""

    def __init__(self, directory, **environment):
        (directory / ".rarelearn").mkdir(exist_ok=True)
        self.directory = directory
        self._manager, self.client = start_new_kernel(
            cwd=directory, env=os.environ | environment, extra_arguments=["--log-level=ERROR"]
        )

    def close(self):
        self.client.stop_channels()
        self._manager.shutdown_kernel(now=True)


class Editor:
    """An editor on a solved notebook that has not been run. ``editor[cell_id]`` is a cell.

    The assignment gets a unique title, which isolates its records in a shared kernel.
    """

    def __init__(self, kernel, student="s1", format=3, assignment=QUIZ, feedback="full"):
        self.assignment = replace(assignment, title=next(_unique_titles), feedback=feedback)
        self.kernel = kernel
        self.notebook = build_notebook(self.assignment, student, format)
        self._outputs_by_display_id = {}
        self.path = kernel.directory / "hw.ipynb"
        self.restart_kernel(has_path=False)

    def __getitem__(self, cell_id):
        return get_cell(self.notebook, cell_id)

    @property
    def code_cells(self):
        """The code cells, in order."""
        return [cell for cell in self.notebook.cells if cell.cell_type == "code"]

    def _get_index(self, target):
        return [cell is target for cell in self.notebook.cells].index(True)

    def run(self, *cells_or_ids):
        """Execute cells and replace their outputs. Return the editor."""
        for cell_or_id in cells_or_ids:
            cell = self[cell_or_id] if isinstance(cell_or_id, str) else cell_or_id
            cell.outputs = []
            reply = self.kernel.client.execute_interactive(
                cell.source,
                output_hook=lambda message, cell=cell: self._handle_output(cell, message),
                stop_on_error=False,
                timeout=120,
            )
            cell.execution_count = reply["content"]["execution_count"]
        return self

    def restart_kernel(self, has_path=True, clock_offset_hours=0):
        """Simulate a kernel restart. Without `has_path`, as on Colab, it cannot read the file."""
        source = _RESTART_TEMPLATE.format(offset_seconds=3600 * clock_offset_hours)
        if has_path:
            source += f"__vsc_ipynb_file__ = {str(self.path)!r}"
        return self.run(new_code_cell(source))

    def run_setup(self):
        """Run the first cell, and each cell that displays a question."""
        return self.run("student", *(c for c in self.code_cells if "hw.question(" in c.source))

    def run_all(self):
        return self.run(*self.code_cells)

    def _handle_output(self, cell, message):
        outputs = self._outputs_by_display_id
        display_id = message["content"].get("transient", {}).get("display_id")
        if message["msg_type"] == "update_display_data" and display_id in outputs:
            outputs[display_id].data = message["content"]["data"]
        elif message["msg_type"] in ("display_data", "execute_result", "error", "stream"):
            outputs[display_id] = output_from_msg(message)
            cell.outputs.append(outputs[display_id])

    def insert_cell(self, after, source):
        """Insert a code cell below the cell with the id `after`, and return it."""
        cell = new_code_cell(source)
        self.notebook.cells.insert(self._get_index(self[after]) + 1, cell)
        return cell

    def split(self, cell, line_count):
        """Move the first lines to a new cell with the same tags, and return it. Outputs stay."""
        lines = cell.source.split("\n")
        top = new_code_cell("\n".join(lines[:line_count]), metadata=copy.deepcopy(cell.metadata))
        cell.source = "\n".join(lines[line_count:])
        self.notebook.cells.insert(self._get_index(cell), top)
        return top

    def copy_cell(self, cell, index):
        duplicate = copy.deepcopy(cell)
        duplicate.id = new_code_cell().id
        self.notebook.cells.insert(index, duplicate)

    def move_cell(self, cell, index):
        self.notebook.cells.insert(index, self.notebook.cells.pop(self._get_index(cell)))

    def type_student_id(self, student):
        """Change the id in the source, without running the cell."""
        for cell in self.code_cells:
            cell.source = re.sub(r'^student_id = ".*?"', f'student_id = "{student}"', cell.source)

    def save(self):
        save_notebook_json(self.notebook, self.path)
        return self

    def rename_file(self):
        """Save the notebook and rename its file. The running kernel keeps the old path."""
        self.path = self.save().path.replace(self.path.with_stem(f"{self.path.stem}_"))
        return self

    def get_output_text(self, cell_id):
        """Return the plain text of a cell's display outputs."""
        outputs = self[cell_id].outputs
        return "\n".join(output.data["text/plain"] for output in outputs if "data" in output)

    def read_summary_rows(self):
        """Return the answer and state columns of the summary cell's table, by part key."""
        pattern = r"(?m)^\| (\d+) \| `(\w+)` \| (.*?) \| (.*) \|$"
        rows = re.findall(pattern, self.get_output_text("summary"))
        return {f"{number}.{name}": (answer, state) for number, name, answer, state in rows}


def run_handout(path, student, answer_sources, student_directory):
    """Return the handout at `path`, with these answer cells, after a new kernel has run it."""
    with contextlib.closing(Kernel(student_directory)) as kernel:
        editor = Editor(kernel)
        editor.notebook = nbformat.read(path, 4)
        editor.type_student_id(student)
        for number, source in enumerate(answer_sources, start=1):
            editor[f"answer-{number}"].source = source
        return editor.run_all().notebook
