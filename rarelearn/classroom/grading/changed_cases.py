"""Match a function's recorded trials to its current cases, which may have changed since hand-in.

A removed case is dropped from the record. A new case needs a run of the notebook, and until then
the answer is an `EarlierAnswer`, which earns what it earned on the handout's cases.
"""

from collections.abc import Sequence
from typing import Any

from ...practice.cases import Case
from ...practice.exercise import Variant
from ...practice.function_runner import Trial
from ...practice.parts.base import Part
from ...practice.parts.function import (
    EarlierAnswer,
    Function,
    get_valid_trials,
)


def match_recorded_cases(variant: Variant, part: Part, answer: Any) -> Any:
    """Return a recorded `answer` with a trial for each current case, or as an `EarlierAnswer`.

    Any answer that is not a function's trials is returned unchanged.
    """
    if not isinstance(part, Function) or not (trials := get_valid_trials(answer)):
        return answer
    cases = part.get_cases()
    if answer.get("cases") == [case.digest for case in cases]:
        return answer
    issued_inputs = variant.issued_inputs.get(part.name, [])
    issued_cases = [Case("another input", *arguments) for arguments in issued_inputs]
    variant_cases = part.draw_variant_cases(variant.values)
    # Before format 3, a record has no digests. Its cases are the handout's, or the variant's own.
    unnamed_cases = issued_cases if len(issued_cases) == len(trials) else variant_cases
    digests = answer.get("cases", [case.digest for case in unnamed_cases])
    if not isinstance(digests, list) or len(digests) != len(answer["trials"]):
        digests = []
    index_by_digest = {str(digest): index for index, digest in enumerate(digests[: len(trials)])}
    if all(case.digest in index_by_digest for case in cases):
        return _select_trials(answer, cases, index_by_digest)
    labelled_cases = dict.fromkeys([*cases, *variant_cases, *issued_cases])
    tried_cases = [case for case in labelled_cases if case.digest in index_by_digest]
    earlier_answer = EarlierAnswer(_select_trials(answer, tried_cases, index_by_digest))
    earlier_answer.cases = tried_cases
    return earlier_answer


def is_same_function(
    variants: Sequence[Variant], part_key: str, recorded: EarlierAnswer, rerun_answer: Any
) -> bool:
    """Return whether a run's function gave the recorded result on each case that they share.

    Results are compared within the tolerance of the part with `part_key`, such as ``"2.loss"``.
    """
    number, _, name = part_key.partition(".")
    [part] = (part for part in variants[int(number) - 1].exercise.parts if part.name == name)
    assert isinstance(part, Function)
    rerun_trials = get_valid_trials(rerun_answer)
    digests = rerun_answer.get("cases") if rerun_trials else None
    if not isinstance(digests, list):
        return False
    trial_by_digest: dict[str, Trial] = dict(zip(map(str, digests), rerun_trials, strict=False))
    return all(
        part.are_equivalent(trial_by_digest[case.digest], trial)
        for case, trial in zip(recorded.cases, recorded["trials"], strict=True)
        if case.digest in trial_by_digest
    )


def _select_trials(
    answer: dict[str, Any], cases: Sequence[Case], index_by_digest: dict[str, int]
) -> dict[str, Any]:
    """Return `answer` with only the trials, digests and traces of `cases`, in their order."""
    selected = answer | {"cases": [case.digest for case in cases]}
    for key in ("trials", "traces"):
        if isinstance(items := answer.get(key), list) and len(items) == len(answer["trials"]):
            selected[key] = [items[index_by_digest[case.digest]] for case in cases]
    return selected
