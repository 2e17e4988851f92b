"""Follow-through: credit for an answer that is correct given the learner's earlier slip."""

import contextlib
import inspect
import itertools
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from .feedback import Verdict
from .parts.base import Part, Values
from .parts.number import Number


def get_source_parts(part: Part, parts: Sequence[Part]) -> list[Number]:
    """Return the earlier `Number` parts that the parameters of ``part.follows`` name."""
    source_names = list(inspect.signature(part.follows).parameters)[1:] if part.follows else []
    earlier_parts = {p.name: p for p in parts[: parts.index(part)] if isinstance(p, Number)}
    if unknown_names := [name for name in source_names if name not in earlier_parts]:
        raise ValueError(
            f"`follows` of part {part.name!r} has the parameter {unknown_names[0]!r}, "
            "which is not the name of an earlier Number or Count."
        )
    return [earlier_parts[name] for name in source_names]


def grade_follow_through(
    part: Part,
    parts: Sequence[Part],
    answers: Mapping[str, Any],
    verdicts: Mapping[str, Verdict],
    v: Values,
) -> Verdict | None:
    """Return a verdict if an answer that differs from the key follows from earlier answers."""
    if not (follows := part.follows):
        return None
    inputs_by_source = {
        source.name: source.get_follow_through_inputs(
            answers.get(source.name), verdicts[source.name].status, v
        )
        for source in get_source_parts(part, parts)
    }
    incorrect_sources = [
        name for name in inputs_by_source if verdicts[name].status not in ("correct", "blank")
    ]
    results = []
    for arguments in itertools.product(*inputs_by_source.values()):
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(Exception):
            results.append(follows(v, *arguments))
    if not results or not part.matches_follow_through(answers[part.name], results, v):
        return None
    if not incorrect_sources:
        return Verdict("correct", "Right, from your rounded answer above.")
    names = " and ".join(f"`{name}`" for name in incorrect_sources)
    return Verdict("carried", f"Right, given your {names}.")
