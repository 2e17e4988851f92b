"""Render a report's content as plain text, HTML or notebook output. HTML escapes all user text."""

import base64
import re
import textwrap
from typing import NamedTuple

from ..._files import compute_sha256
from ..._text import get_template_environment
from .sections import Section

FIGURE_WIDTH_INCHES = 8.0
_DIGEST_PATTERN = re.compile(rb'(?<=<meta name="generator" content="rarelearn )\w*')


class Image(NamedTuple):
    """A rendered figure."""

    png: bytes
    alt_text: str

    @property
    def data_url(self) -> str:
        """The image as a URL that needs no other file."""
        return "data:image/png;base64," + base64.b64encode(self.png).decode()


class Document(NamedTuple):
    """The content of a report, except its figures, as formatted text."""

    title: str
    verdict: str
    sample_size: str
    sections: list[Section]


def render_text(document: Document) -> str:
    """Return `document` as plain text."""
    blocks = [_wrap_text(document.verdict), f"{document.title}\n{document.sample_size}"]
    for section in document.sections:
        lines = [
            section.heading,
            _wrap_text(section.intro),
            *(_wrap_text(item, "- ") for item in section.items),
            "" if section.table is None else section.table.to_string(),
            _wrap_text(section.caption),
        ]
        blocks.append("\n".join(filter(None, lines)))
    return "\n\n".join(blocks)


def _wrap_text(paragraph: str, bullet: str = "") -> str:
    return textwrap.fill(bullet + paragraph, 100, subsequent_indent=" " * len(bullet))


def render_html(
    document: Document, images: dict[str, Image], *, is_standalone: bool = False
) -> str:
    """Return a standalone page, or else a fragment that inherits the colours of its page."""
    template = get_template_environment(__package__).get_template("report.html.jinja")
    return template.render(document=document, images=images, is_standalone=is_standalone)


def render_page(document: Document, images: dict[str, Image]) -> bytes:
    """Return a standalone page that contains its own digest, so that an edit can be detected."""
    content = render_html(document, images, is_standalone=True).encode(errors="replace")
    return _DIGEST_PATTERN.sub(compute_page_digest(content).encode(), content, 1)


def compute_page_digest(content: bytes) -> str:
    """Return the digest of a page, excluding the digest that is embedded in it."""
    return compute_sha256(_DIGEST_PATTERN.sub(b"", content, 1))


def read_embedded_digest(content: bytes) -> str:
    """Return the digest that `render_page` embedded in a page, or "" if there is none."""
    match = _DIGEST_PATTERN.search(content)
    return match[0].decode() if match else ""


def display_in_notebook(document: Document, images: dict[str, Image]) -> None:
    """Display the text, and then each figure as a separate output, as notebook tools expect."""
    from IPython.display import display

    from ...plots.display import display_png

    display({"text/html": render_html(document, {}), "text/plain": render_text(document)}, raw=True)
    for png, alt_text in images.values():
        display_png(png, FIGURE_WIDTH_INCHES, alt_text)
