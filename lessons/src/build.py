"""Build the notebooks: lessons from their sources here, and exercises from exercises/src.

Usage, from the project's root: ``python -m lessons.src.build [PREFIX ...]``. A prefix such as
``03`` or ``lessons/03`` selects notebooks; with none, all are built.
"""

import os
import sys
import tempfile
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from rarelearn.course import catalog, save_hook, workspace
from rarelearn.course.syllabus import LESSONS
from rarelearn.practice import cells, progress_log

from . import exercise_notebooks, questions, quotes

ROOT = Path(__file__).resolve().parents[2]
KERNEL_ARGUMENTS = [
    "--InteractiveShell.xmode=Plain",
    "--InteractiveShell.colors=nocolor",
    "--log-level=ERROR",
]
# The text asks a learner to run these cells, perhaps before any other, so each gets an import.
STANDALONE_CELL_PREFIXES = ("rl.explore.", "rl.progress(", "rl.review(")


class LessonError(Exception):
    """A notebook's prose disagrees with its results, or its outputs cannot be stored."""


def list_notebook_names() -> list[str]:
    """Return every notebook's path relative to `ROOT`, without ``.ipynb``."""
    lessons = sorted(f"lessons/{path.stem}" for path in (ROOT / "lessons/src").glob("[0-9]*.py"))
    return lessons + [f"exercises/{stem}" for stem, _ in catalog.iter_notebook_exercises()]


def load_source_notebook(name: str) -> NotebookNode:
    """Return the unexecuted notebook `name`, with its ``{{...}}`` quotes and claims intact."""
    directory, stem = name.split("/")
    if directory == "exercises":
        notebook = exercise_notebooks.build_exercise_notebook(
            stem, dict(catalog.iter_notebook_exercises())[stem]
        )
    else:
        notebook = _load_lesson(stem)
    for i, cell in enumerate(notebook.cells):
        cell.id = f"cell-{i}"
        cell.metadata = {"tags": cell.metadata["tags"]} if "tags" in cell.metadata else {}
        if "hide-input" in cell.metadata.get("tags", []):  # the site reads the tag itself
            cell.metadata["jupyter"] = {"source_hidden": True}
    notebook.metadata = {"kernelspec": cells.KERNELSPEC, "language_info": workspace.LANGUAGE_INFO}
    return notebook


def _load_lesson(stem: str) -> NotebookNode:
    """Return lesson `stem` with its duration and links added, and its questions expanded."""
    text = (ROOT / "lessons/src" / f"{stem}.py").read_text(encoding="utf-8")
    notebook = jupytext.reads(text, "py:percent")
    if lesson := LESSONS.get(int(stem[:2])):
        exercises = f"[Exercises](../exercises/{stem}.ipynb)"
        links = (
            f"About {lesson.minutes} minutes · {exercises} · {exercise_notebooks.NAVIGATION_LINKS}"
        )
        notebook.cells[0].source = notebook.cells[0].source.replace("\n", f"\n\n{links}\n", 1)
    notebook.cells = [
        cell for source_cell in notebook.cells for cell in questions.expand_questions(source_cell)
    ]
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.startswith(STANDALONE_CELL_PREFIXES):
            cell.source = f"import rarelearn as rl\n\n{cell.source}"
    return notebook


def execute_and_check(notebook: NotebookNode) -> NotebookNode:
    """Execute `notebook`, and return it ready to store.

    Raise `LessonError` if its prose disagrees with the results, or an output cannot be stored.
    """
    # Each Markdown cell is executed as the code that checks it, at its position in the notebook.
    check_cells = {
        cell.id: nbformat.v4.new_code_cell(quotes.build_check_code(cell.source))
        for cell in notebook.cells
        if cell.cell_type == "markdown"
    }
    executed = nbformat.v4.new_notebook(cells=[check_cells.get(c.id, c) for c in notebook.cells])
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, progress_log.STATE_DIRECTORY_NAME).mkdir()
        NotebookClient(
            executed,
            kernel_name="python3",
            extra_arguments=[*KERNEL_ARGUMENTS],
            record_timing=False,
            coalesce_streams=True,
        ).execute(cwd=directory)

    markdown_cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    errors = [
        output.get("text", "")
        for check_cell in check_cells.values()
        for output in check_cell.outputs
    ]
    prose = "\n".join(
        cell.source for cell in markdown_cells if "question" not in cell.metadata.get("tags", [])
    )
    code = "\n".join(cell.source for cell in code_cells)
    for number in quotes.find_unverified_numbers(prose, code):
        errors.append(f"{number} is in the prose, but is neither quoted nor in the code")
    for cell in markdown_cells:
        cell.source = quotes.render_prose(cell.source)
    for execution_count, cell in enumerate(code_cells, start=1):
        errors += _normalize_outputs(cell, execution_count)
    if errors:
        raise LessonError("\n".join(error.strip() for error in errors))
    return notebook


def _normalize_outputs(cell: NotebookNode, execution_count: int) -> list[str]:
    """Remove the outputs that vary between runs, and return a message for each invalid one."""
    cell.execution_count = execution_count
    errors = []
    if "nbval-ignore-output" in cell.metadata.get("tags", []):
        cell.outputs = []
    for output in cell.outputs:
        if "execution_count" in output:
            output.execution_count = execution_count
        if output.get("name") == "stderr":
            errors.append(f"Code cell {execution_count} writes to stderr: {output.text}")
        data = output.get("data", {})
        data.pop(save_hook.WIDGET_VIEW_MIME_TYPE, None)
        if "image/png" in data:
            if alt := output.metadata.get("image/png", {}).get("alt"):
                cell.metadata["mystnb"] = {"image": {"alt": alt}}
            else:
                errors.append(
                    f"Code cell {execution_count} has a figure with no alternative text. "
                    "Display it with rl.plots.show(alt)."
                )
    return errors


def main(prefixes: list[str]) -> int:
    """Build the notebooks that match any of `prefixes`, and return the exit status."""
    patterns = tuple(prefixes or [""])
    selected = [
        name
        for name in list_notebook_names()
        if name.startswith(patterns) or name.split("/")[1].startswith(patterns)
    ]
    if not selected:
        print(f"No notebook name starts with {' or '.join(prefixes)}.", file=sys.stderr)
    failed = not selected
    for name in selected:
        try:
            text = (
                nbformat.writes(nbformat.from_dict(execute_and_check(load_source_notebook(name))))
                + "\n"
            )
        except (LessonError, CellExecutionError) as error:
            print(f"Failed to build {name}:\n{error}", file=sys.stderr)
            failed = True
        else:
            (ROOT / f"{name}.ipynb").write_text(text, encoding="utf-8", newline="\n")
            print(f"Built {name}.ipynb")
    return int(failed)


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    sys.exit(main(sys.argv[1:]))
