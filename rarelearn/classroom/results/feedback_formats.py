"""Convert a feedback page to the file type under which an LMS returns it."""

import html
import io
import json
import re
import zipfile
from pathlib import PurePosixPath

_TAG = re.compile(r"(<[^>]*>)")
# Jupyter parses a cell as Markdown, and then typesets any TeX delimiters in one text node. It does
# neither for a character reference in an element of its own.
_NOTEBOOK_ESCAPES = str.maketrans(
    {char: f"&#{ord(char)};" for char in "\n\r`*_[]~@"}
    | {char: f"<span>&#{ord(char)};</span>" for char in "$\\"}
)
# Jupyter removes style sheets, so the page's classes become inline styles.
_STYLE_BY_CLASS = {
    "box": "border-left: 4px solid #999; padding-left: 0.8em; margin: 0.6em 0",
    "correct": "border-left-color: #009e73",
    "carried": "border-left-color: #009e73",
    "mistake": "border-left-color: #e69f00",
    "partial": "border-left-color: #e69f00",
    "wrong": "border-left-color: #d55e00",
    "comment": "border-left-color: #0072b2; white-space: pre-line",
    "answer": "white-space: pre-wrap; border: 1px solid #999; padding: 0.6em",
}


def convert_page(page: bytes, file_name: str) -> bytes:
    """Return the HTML `page` as the content of a file called `file_name`."""
    match PurePosixPath(file_name).suffix:
        case ".ipynb":
            return _build_notebook(_extract_body(page))
        case ".txt":
            return html.unescape(_TAG.sub("", _extract_body(page))).encode()
        case ".zip":
            with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
                add_zip_member(archive, "feedback.html", page)
            return buffer.getvalue()
    return page


def add_zip_member(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    """Add a file with a fixed timestamp, so that the same results give the same `archive`."""
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def _extract_body(page: bytes) -> str:
    return page.decode().partition("<main>")[2].rpartition("</main>")[0].strip()


def _build_notebook(body: str) -> bytes:
    """Return a notebook whose Markdown cell is `body` on one line, which is one raw HTML block."""
    pieces = _TAG.split(body)
    pieces[::2] = [text.translate(_NOTEBOOK_ESCAPES) for text in pieces[::2]]
    pieces[1::2] = map(_convert_tag, pieces[1::2])
    source = f"<div>{''.join(pieces)}</div>"
    notebook = {
        "cells": [{"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": source}],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def _convert_tag(tag: str) -> str:
    """Return `tag` on one line, with inline styles for its classes."""
    if tag == "<span>":  # the points in a heading
        return '<span style="float: right">'
    if classes := re.search(r'class="([^"]*)"', tag):
        styles = filter(None, map(_STYLE_BY_CLASS.get, classes[1].split()))
        tag = tag.replace(classes[0], f'style="{"; ".join(styles)}"')
    return " ".join(tag.split()).replace("$", "&#36;")
