"""The test cases of a function part, and the suite of them on which every learner is graded."""

import json
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, override

from .._files import compute_sha256
from .answer_serialization import round_trip_json
from .data_serialization import TABLE_TAG, deserialize_data, format_table_code
from .draws import Draw

MAX_SUITE_LENGTH = 50_000  # characters of JSON arguments, after which no more cases are drawn


class Case:
    """The arguments of one test call, with a `label` such as "a fold with no events".

    An argument is a number, a string, a list, a dict or a DataFrame. `arguments` has them as JSON
    values. Cases with equal arguments are equal, and have the same `digest`.
    """

    def __init__(self, label: str, *arguments: Any) -> None:
        self.label = label
        self.arguments = round_trip_json(arguments, allow_tables=True)
        self.json = json.dumps(self.arguments)
        self.digest = compute_sha256(self.json.encode())[:8]

    @override
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Case) and self.json == other.json

    @override
    def __hash__(self) -> int:
        return hash(self.json)

    def create_arguments(self) -> list[Any]:
        """Return new objects to pass. A rectangular, non-empty list of numbers is a NumPy array."""
        arguments = json.loads(
            self.json,
            object_hook=lambda item: deserialize_data(item) if TABLE_TAG in item else item,
        )
        return [_convert_numeric_list(argument) for argument in arguments]

    def format_arguments(self) -> str:
        """Return Python code for the arguments, exactly as the function receives them.

        Examples
        --------
        >>> Case("", [0.5, float("nan")], ["nan", "a"]).format_arguments()
        "np.array([0.5, np.nan]), ['nan', 'a']"
        """
        code = ", ".join(map(_format_argument, self.create_arguments()))
        # Prefix nan and inf with "np.", except inside a string literal.
        return re.sub(
            r"""('[^']*'|"[^"]*")|\b(nan|inf)\b""", lambda match: match[1] or f"np.{match[2]}", code
        )


CaseGenerator = Callable[[Draw], Sequence[Case]]


@lru_cache(maxsize=64)
def draw_cases(generator: CaseGenerator, seed: str) -> tuple[Case, ...]:
    """Return the result of one call of `generator`. Raise a ValueError unless it lists cases."""
    cases = generator(Draw(seed))
    if not isinstance(cases, Sequence) or not all(isinstance(case, Case) for case in cases):
        raise ValueError(f"cases must return a list of Case, not {cases!r:.80}.")
    return tuple(cases)


@lru_cache(maxsize=128)
def draw_suite(
    generators: tuple[CaseGenerator, ...], draw_count: int, removed_labels: tuple[str, ...]
) -> tuple[Case, ...]:
    """Return the distinct cases from up to `draw_count` calls of each generator, in order.

    The seeds are fixed, so the suite is the same for every variant and on every machine.
    """
    suite: dict[Case, None] = {}
    for index in range(draw_count):
        for number, generator in enumerate(generators):
            cases = draw_cases(generator, f"suite/{number}/{index}")
            suite |= dict.fromkeys(case for case in cases if case.label not in removed_labels)
        if sum(len(case.json) for case in suite) > MAX_SUITE_LENGTH:
            break
    return tuple(suite)


def _convert_numeric_list(value: Any) -> Any:
    import numpy as np

    if not isinstance(value, list) or any(hasattr(item, "iloc") for item in value[:1]):
        return value
    try:
        array = np.array(value)
    except ValueError:  # the rows have different lengths
        return value
    return array if array.dtype.kind in "biuf" and array.size else value


def _format_argument(value: Any) -> str:
    if hasattr(value, "iloc"):
        return format_table_code(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_format_argument, value))}]"
    if isinstance(value, dict):
        items = (f"{key!r}: {_format_argument(item)}" for key, item in value.items())
        return f"{{{', '.join(items)}}}"
    return f"np.array({value.tolist()!r})" if hasattr(value, "tolist") else repr(value)
