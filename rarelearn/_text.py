"""Text formatting for messages, and the Jinja environment for HTML pages."""

import difflib
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


def pluralize_noun(noun: str, n: float) -> str:
    """Return `noun` if `n` is 1, otherwise `noun` with an "s" appended."""
    return noun if n == 1 else f"{noun}s"


def format_count(n: float, noun: str) -> str:
    """Return `n` with thousands separators, followed by the singular or plural of `noun`.

    Examples
    --------
    >>> format_count(1, "file"), format_count(2000, "file"), format_count(2.5, "point")
    ('1 file', '2,000 files', '2.5 points')
    """
    return f"{n:,.10g} {pluralize_noun(noun, n)}"


def suggest_closest_name(
    name: object, candidates: Iterable[str], cutoff: float = 0, quote: Callable[[str], str] = repr
) -> str:
    """Return "Did you mean …?" with the candidate most similar to `name`, ignoring case.

    Return "" if no candidate has a `difflib` similarity of at least `cutoff`.

    Examples
    --------
    >>> suggest_closest_name("Titel", ["format", "title"])
    "Did you mean 'title'?"
    >>> suggest_closest_name("x", ["title"], cutoff=0.6)
    ''
    """
    by_casefold = {candidate.casefold(): candidate for candidate in candidates}
    matches = difflib.get_close_matches(str(name).casefold(), by_casefold, n=1, cutoff=cutoff)
    return f"Did you mean {quote(by_casefold[matches[0]])}?" if matches else ""


@cache
def get_template_environment(package: str) -> "Environment":
    """Return an autoescaping Jinja environment for the ``templates`` directory of `package`."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
