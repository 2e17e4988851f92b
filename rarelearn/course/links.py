"""Markdown links to the notebooks in a learner's course directory."""

import os
from pathlib import Path
from urllib.parse import quote

from ..practice import progress_log
from ..practice.exercise import Exercise
from .syllabus import LESSONS


def format_notebook_link(text: str, notebook: str, heading: str = "") -> str:
    """Return a link relative to the current directory, or plain text if `notebook` is missing."""
    path = progress_log.get_log_path().parents[1] / f"{notebook}.ipynb"
    if not path.is_file():
        return f"{text} (in `{notebook}.ipynb`)"
    anchor = f"#{quote(heading.replace(' ', '-'), safe=':,?')}" if heading else ""
    return f"[{text}]({quote(Path(os.path.relpath(path)).as_posix())}{anchor})"


def format_section_link(exercise: Exercise) -> str:
    """Return a link to the lesson section that teaches `exercise`."""
    return format_notebook_link(
        f"lesson {exercise.lesson}, “{exercise.section}”",
        f"lessons/{LESSONS[exercise.lesson].stem}",
        exercise.section,
    )
