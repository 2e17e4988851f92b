"""Stored notebooks against their sources. nbval, run by the same command, compares outputs."""

import os
import re

import nbformat
import pytest
from nbclient import NotebookClient

from lessons.src import build, quotes

parametrize_notebooks = pytest.mark.parametrize("name", build.list_notebook_names())
parametrize_lessons = pytest.mark.parametrize(
    "name", [n for n in build.list_notebook_names() if n.startswith("lessons")]
)


def read_stored_notebook(name):
    return nbformat.read(build.ROOT / f"{name}.ipynb", 4)


def join_code_cells(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


@parametrize_notebooks
def test_stored_notebook_matches_its_source(name):
    expected = [
        (c.cell_type, quotes.render_prose(c.source) if c.cell_type == "markdown" else c.source)
        for c in build.load_source_notebook(name).cells
    ]
    actual = [(cell.cell_type, cell.source) for cell in read_stored_notebook(name).cells]
    assert actual == expected, f"Run: python -m lessons.src.build {name}"


@parametrize_notebooks
def test_stored_notebook_was_executed_in_order(name):
    notebook = read_stored_notebook(name)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))


@parametrize_notebooks
def test_stored_notebook_has_no_widget_views(name):
    assert "jupyter.widget" not in nbformat.writes(read_stored_notebook(name))


@parametrize_notebooks
def test_relative_links_resolve(name):
    prose = "\n".join(
        cell.source for cell in read_stored_notebook(name).cells if cell.cell_type == "markdown"
    )
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert links
    assert [link for link in links if not ((build.ROOT / name).parent / link).exists()] == []


@pytest.mark.slow
@parametrize_lessons
def test_rerun_lesson_matches_its_prose_and_stored_figures(name):
    def get_figure_metadata(notebook):
        return [cell.metadata.get("mystnb") for cell in notebook.cells]

    assert get_figure_metadata(
        build.execute_and_check(build.load_source_notebook(name))
    ) == get_figure_metadata(read_stored_notebook(name))


@pytest.mark.parametrize(
    ("prose", "error_pattern"),
    [
        ("It is {{0.34 = x}}.", "is 0.333"),
        ("It is {{33.4% = x}}.", "is 33.33"),
        ("It is {{0.33 = float('nan')}}.", "is nan"),
        ("It is large.{{check: x > 1}}", "is false"),
        ("It is 0.33.", "neither quoted nor in the code"),
    ],
)
def test_prose_that_disagrees_with_the_code_fails_the_build(prose, error_pattern):
    cells = [nbformat.v4.new_code_cell("x = 1 / 3"), nbformat.v4.new_markdown_cell(prose)]
    with pytest.raises(build.LessonError, match=error_pattern):
        build.execute_and_check(nbformat.v4.new_notebook(cells=cells))


@pytest.mark.slow
def test_lessons_run_without_lightgbm_and_show_install_advice_once(tmp_path, monkeypatch):
    lightgbm_pattern = r"(?i)lightgbm|heart_failure_study\(\)"
    lightgbm_notebooks = [
        name
        for name in build.list_notebook_names()
        if re.search(lightgbm_pattern, join_code_cells(read_stored_notebook(name)))
    ]
    assert lightgbm_notebooks == ["lessons/07_ifw_shift"]
    (tmp_path / "lightgbm.py").write_text("raise OSError('dlopen: no libomp.dylib')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    client = NotebookClient(read_stored_notebook(lightgbm_notebooks[0]))
    notebook = client.execute(cwd=tmp_path)  # outside any course directory
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("brew install libomp" in str(output) for output in outputs) == 1
