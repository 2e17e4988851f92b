"""Render the Jinja templates in ``templates/``."""

from functools import lru_cache
from typing import Any

from markupsafe import Markup

from .._text import format_count, get_template_environment
from ..course.syllabus import LESSONS
from ..practice.feedback import render_markdown

_TEMPLATES = get_template_environment("rarelearn.classroom")
_TEMPLATES.filters.update(
    # `render_markdown` escapes any HTML in its input.
    markdown=lru_cache(1024)(lambda text: Markup(render_markdown(text))),
    points=lambda points: f"{round(points, 2):g}",
    lesson=lambda n: f"Lesson {n}: {LESSONS[n].title}" if n in LESSONS else "",
    plural=format_count,
)
_TEMPLATES.tests["ascii"] = str.isascii


def render_template(template: str, **values: Any) -> str:
    """Return the file `template`, rendered with `values`."""
    return _TEMPLATES.get_template(template).render(values)


def render_page(template: str, **values: Any) -> bytes:
    """Return the file `template`, rendered with `values`, in UTF-8."""
    return render_template(template, **values).encode(errors="replace")
