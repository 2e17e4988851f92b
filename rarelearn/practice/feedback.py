"""Notes and verdicts for the learner, displayed as HTML in a notebook and as text elsewhere."""

from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from typing import Any, Literal, NamedTuple, override

VerdictStatus = Literal[
    "correct", "carried", "partial", "mistake", "wrong", "blank", "invalid", "received"
]
CREDITED_STATUSES = ("correct", "carried")  # "carried" is the stored name for follow-through


class _StatusStyle(NamedTuple):
    symbol: str
    title: str
    colour: str  # of the border only: text keeps the theme's colour, for light and dark themes


# In order of precedence, for `Feedback.status`.
_STATUS_STYLES: dict[VerdictStatus, _StatusStyle] = {
    "invalid": _StatusStyle("?", "Cannot be checked", "#CC79A7"),
    "mistake": _StatusStyle("✗", "Not yet", "#E69F00"),
    "wrong": _StatusStyle("✗", "Not yet", "#D55E00"),
    "partial": _StatusStyle("◐", "Partly right", "#E69F00"),
    "blank": _StatusStyle("○", "Not answered yet", "#999999"),
    "received": _StatusStyle("•", "Noted", "#56B4E9"),
    "carried": _StatusStyle("→", "Not yet", "#E69F00"),
    "correct": _StatusStyle("✓", "Correct", "#009E73"),
}


@cache
def _get_markdown_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default")  # tables on, raw HTML off


@lru_cache(maxsize=1024)  # a class shares many questions and messages
def render_markdown(text: str) -> str:
    """Return Markdown `text` as HTML, with any HTML in it escaped."""
    return str(_get_markdown_parser().render(text))


@dataclass(frozen=True, repr=False)
class Note:
    """A titled piece of Markdown: a question, a hint or a solution."""

    title: str
    text: str
    colour: str = "#56B4E9"

    @override
    def __repr__(self) -> str:
        return f"{self.title}\n\n{self.text}"

    def _repr_html_(self) -> str:
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="border-left: 4px solid '
            f'{self.colour}; padding: 2px 12px; margin: 4px 0; max-width: 800px">'
            f"<p><strong>{escape(self.title)}</strong></p>{render_markdown(self.text)}</div>"
        )


@dataclass(frozen=True)
class Verdict:
    """The result of grading one part. `mistake` names a known mistake; `message` is Markdown.

    `partial_score` is the share of the points for the status ``partial``. `checker_error` says how
    the author's code failed on the answer, in which case a person must grade it.
    """

    status: VerdictStatus
    message: str
    mistake: str | None = None
    partial_score: float = 0
    checker_error: str = ""

    @property
    def score(self) -> float:
        """The share of the part's points that it earns."""
        return 1 if self.status in CREDITED_STATUSES else self.partial_score

    @override
    def __str__(self) -> str:
        return f"{self.mistake}. {self.message}" if self.mistake else self.message


@dataclass(frozen=True, repr=False)
class Feedback:
    """The result of a check, with a `Verdict` for each of its `parts`.

    Attributes
    ----------
    status : str
        The first of ``invalid``, ``mistake``, ``wrong``, ``partial``, ``blank`` and ``correct``
        that any part has. So it is ``correct`` only when every part is. A part that earns
        follow-through credit from an earlier incorrect answer has the status ``carried``.
    message : str
        A paragraph for each part.
    """

    parts: dict[str, Verdict]

    @property
    def status(self) -> VerdictStatus:
        statuses = {verdict.status for verdict in self.parts.values()}
        return next(status for status in _STATUS_STYLES if status in statuses)

    @property
    def message(self) -> str:
        return "\n\n".join(
            f"{_STATUS_STYLES[verdict.status].symbol} `{name}`: {verdict}"
            for name, verdict in self.parts.items()
        )

    def __bool__(self) -> bool:
        return self.status == "correct"

    def _render_note(self) -> Note:
        _, title, colour = _STATUS_STYLES[self.status]
        correct_count = sum(verdict.status == "correct" for verdict in self.parts.values())
        if 0 < correct_count < len(self.parts):
            title = f"{correct_count} of {len(self.parts)} parts correct"
        return Note(title, self.message, colour)

    @override
    def __repr__(self) -> str:
        return repr(self._render_note())

    def _repr_html_(self) -> str:
        return self._render_note()._repr_html_()
