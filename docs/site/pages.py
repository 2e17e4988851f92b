"""A Sphinx extension that adapts the notebooks and the API page to a site with no kernel."""

import re
from pathlib import Path
from typing import Any

import nbformat
from joblib import Parallel, delayed
from sphinx.application import Sphinx

import rarelearn as rl
from rarelearn.course import catalog
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.feedback import render_markdown

from . import frames

EXPLORER_CALL = re.compile(r"^rl\.explore\.(\w+)\(\)$", re.MULTILINE)
_explorer_html: dict[str, str] = {}  # by explorer name


def render_explorers(app: Sphinx, env: Any, docnames: list[str]) -> None:
    """Render, in parallel, the explorers in the lessons among `docnames`."""
    names = set()
    for docname in docnames:
        if docname.startswith("lessons/"):
            for cell in nbformat.read(env.doc2path(docname), 4).cells:
                names.update(EXPLORER_CALL.findall(cell.source))
    sorted_names = sorted(names)
    fragments = Parallel(n_jobs=-1 if len(names) > 1 else 1)(
        delayed(frames.render_explorer)(name, Path(app.outdir)) for name in sorted_names
    )
    _explorer_html.update(zip(sorted_names, fragments, strict=True))


def convert_to_static_lesson(text: str) -> str:
    """Return notebook JSON with pre-rendered explorers, and collapsed answers for answer cells."""
    notebook = nbformat.reads(text, 4)
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        if call := EXPLORER_CALL.search(cell.source):
            html = _explorer_html[call[1]]
        elif "question" in cell.metadata.get("tags", []):
            [exercise_id] = re.findall(r'rl\.exercise\("(.+?)"\)', cell.source)
            answer = render_markdown(
                get_variant(catalog.find_exercise(exercise_id), 0).render_solution().text
            )
            html = f"<details><summary>Answer</summary>{answer}</details>"
        else:
            continue
        cell.outputs = [nbformat.v4.new_output("display_data", {"text/html": html})]
        cell.metadata = {"tags": ["remove-input"]}
    return str(nbformat.writes(notebook))


def link_api_names(text: str) -> str:
    """Return the API page with each name in a table linked to its docstring."""
    module = ""  # the submodule that the current table's header names
    lines = []

    def replace_with_link(code_span: re.Match[str]) -> str:
        for namespace in (module, ""):
            if code_span[2] in getattr(rl, namespace, rl).__dir__() and code_span[2] != "rl":
                target = ".".join(filter(None, ["rarelearn", namespace, code_span[2]]))
                return f"{{py:obj}}`{code_span[1]} <{target}>`"
        return code_span[0]

    for line in text.splitlines():
        if header := re.match(r"\| `rl\.(\w+)\.`", line):
            module = header[1]
        elif line.startswith("| `"):
            line = re.sub(r"`((\w+)(?:\([^`]*\))?)`", replace_with_link, line)
        elif not line.startswith("|"):
            module = ""
        lines.append(line)
    return "\n".join(lines)


def transform_source(app: Sphinx, docname: str, source: list[str]) -> None:
    """Rewrite ``source[0]`` in place, on Sphinx's ``source-read`` event."""
    if docname.startswith("lessons/"):
        source[0] = convert_to_static_lesson(source[0])
    elif docname == "docs/api":
        source[0] = link_api_names(source[0])
    source[0] = source[0].replace("00_welcome.ipynb#The-course", "00_welcome.ipynb")


def setup(app: Sphinx) -> None:
    """Register the extension's event handlers."""
    app.connect("env-before-read-docs", render_explorers)
    app.connect("source-read", transform_source)
