"""Detect similarities that suggest copying. They are reported, and never change a score.

The thresholds are this project's heuristics. ``tests/benchmarks/copying.py`` simulates them.
"""

import ast
import math
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from ...practice.exercise import Variant
from ...practice.feedback import Verdict
from ...practice.parts.function import Function
from ...practice.parts.number import Number, unwrap_scalar
from ..notebook.identity import compute_short_digest
from .graded_submission import GradedSubmission, SimilarityFeatures

MIN_MATCHING_KEYS, MIN_AST_NODES, MIN_WORDS = 2, 50, 20
MAX_EXPECTED_COINCIDENCES = 0.1  # chance matches that are as unlikely, over all pairs of students


class SimilarityMatch(NamedTuple):
    """Similar `submissions`, and the part keys or written question names in which they match.

    If `is_key_match`, the first submission's wrong answers are the answer keys of the others.
    Otherwise all of them have the same code or text.
    """

    submissions: list[GradedSubmission]
    parts: list[str]
    is_key_match: bool


def extract_similarity_features(
    variants: Sequence[Variant],
    answers: Mapping[str, Any],
    verdicts: Sequence[Mapping[str, Verdict]],
    sources: Mapping[str, str],
    written_answers: Mapping[str, str],
) -> SimilarityFeatures:
    """Return one submission's features. `answers` and function `sources` are by part key."""
    features = SimilarityFeatures(keys={}, wrong={}, texts={})
    for number, (variant, part_verdicts) in enumerate(zip(variants, verdicts, strict=True), 1):
        for part in variant.exercise.parts:
            part_key = f"{number}.{part.name}"
            if isinstance(part, Number):
                features["keys"][part_key] = f"{part.key(variant.values):z.{part.decimals}f}"
                if part_verdicts[part.name].status == "wrong":
                    answer = unwrap_scalar(answers[part_key])
                    features["wrong"][part_key] = f"{answer:z.{part.decimals}f}"
            elif isinstance(part, Function):
                digest = _compute_body_digest(sources.get(part_key, ""), part.name)
                # Worked solutions are public, so a match with one is no evidence of copying.
                solution = variant.values.fill(variant.exercise.code)
                if digest not in ("", _compute_body_digest(solution, part.name)):
                    features["texts"][part_key] = digest
    for name, text in written_answers.items():
        if len(text.split()) >= MIN_WORDS:
            features["texts"][name] = compute_short_digest(text.casefold())
    return features


@lru_cache(maxsize=256)
def _compute_body_digest(source: str, function_name: str) -> str:
    """Return a digest of a function's body, ignoring its comments, docstring and formatting.

    The function is the last one called `function_name`, or else the last one in `source`. Return
    "" if there is none, if `source` is invalid, or if the body has fewer than `MIN_AST_NODES`.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            functions = [n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)]
        function = max(reversed(functions), key=lambda function: function.name == function_name)
        body = ast.Module(function.body[1:] if ast.get_docstring(function) else function.body, [])
        node_count = sum(isinstance(node, ast.expr | ast.stmt) for node in ast.walk(body))
        return compute_short_digest(ast.dump(body)) if node_count >= MIN_AST_NODES else ""
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""


def find_similar_submissions(submissions: Sequence[GradedSubmission]) -> list[SimilarityMatch]:
    """Return the matches among `submissions`, which must contain at most one for each student."""
    return [*_find_copied_keys(submissions), *_find_identical_texts(submissions)]


def _group_by_feature(
    submissions: Sequence[GradedSubmission], feature: Literal["keys", "texts"]
) -> dict[tuple[str, str], list[GradedSubmission]]:
    """Return the submissions that have each pair of part key and value in `feature`."""
    groups = defaultdict(list)
    for graded in submissions:
        for part_key, value in graded.similarity_features.get(feature, {}).items():
            groups[part_key, value].append(graded)
    return groups


def _find_copied_keys(submissions: Sequence[GradedSubmission]) -> Iterator[SimilarityMatch]:
    """Yield a match for each submission whose wrong answers are, improbably, a classmate's keys."""
    owners_by_key = _group_by_feature(submissions, "keys")
    pair_count = len(submissions) * (len(submissions) - 1)
    for graded in submissions:
        # By classmate and part key, the probability that the match is a coincidence.
        matches: dict[GradedSubmission, dict[str, float]] = defaultdict(dict)
        for part_key, answer in graded.similarity_features.get("wrong", {}).items():
            owners = owners_by_key.get((part_key, answer), [])
            # A coincidence is more probable for a short number, or a key that many students have.
            digit_count = len(answer.strip("-0.").replace(".", ""))
            probability = max((len(owners) - 1) / len(submissions), 10.0**-digit_count)
            for owner in owners:
                matches[owner][part_key] = probability
        joint_probabilities = {
            owner: math.prod(probabilities.values())
            for owner, probabilities in matches.items()
            if len(probabilities) >= MIN_MATCHING_KEYS
        }
        if not joint_probabilities:
            continue
        min_probability = min(joint_probabilities.values())
        if min_probability * pair_count <= MAX_EXPECTED_COINCIDENCES:
            sources = [owner for owner, p in joint_probabilities.items() if p == min_probability]
            yield SimilarityMatch([graded, *sources], list(matches[sources[0]]), is_key_match=True)


def _find_identical_texts(submissions: Sequence[GradedSubmission]) -> Iterator[SimilarityMatch]:
    """Yield a match for each group with identical code or text, smallest group first."""
    parts_by_group = defaultdict(list)
    for (part_key, _), group in _group_by_feature(submissions, "texts").items():
        if len(group) > 1:
            parts_by_group[tuple(group)].append(part_key)
    for members in sorted(parts_by_group, key=len):
        yield SimilarityMatch(list(members), parts_by_group[members], is_key_match=False)
