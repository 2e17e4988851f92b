"""Run an exercise's blank or worked answer cell in this process, as a student's kernel would."""

import contextlib
import io
import warnings
from types import SimpleNamespace
from typing import Any, NamedTuple

from ...practice.answer_serialization import round_trip_json
from ...practice.cells import SETUP_CODE, build_answer_code
from ...practice.exercise import Variant
from ...practice.feedback import Feedback


class CellResult(NamedTuple):
    """The variables that an answer cell defined, and the result of its ``check``."""

    namespace: dict[str, Any]
    feedback: Feedback


def run_answer_cell(variant: Variant, solved: bool) -> CellResult:
    """Run the author's code on the given values as a handout stores them, and grade its answers."""
    results = []

    def check(**answers: Any) -> None:
        results.append(variant.grade_answers(variant.serialize_answers(answers)))

    given = SimpleNamespace(**round_trip_json(dict(variant.given)))
    namespace = {"__name__": "__main__", "q": SimpleNamespace(given=given, check=check)}
    code = build_answer_code(variant.exercise, "q", variant if solved else None)
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(f"{SETUP_CODE.removesuffix('rl.setup()')}{code}", namespace)
    return CellResult(namespace, results[-1])
