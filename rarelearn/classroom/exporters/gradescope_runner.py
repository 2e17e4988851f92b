"""The program that a Gradescope autograder runs on one submission."""

import contextlib
import json
import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ..._files import write_atomically
from ..assignment.config import read_assignment
from ..assignment.model import Assignment
from ..csv_tables import format_points
from ..grading.discovery import open_submissions
from ..grading.grader import GradingResult, grade_submission
from ..grading.rerun import NotebookRunner
from ..grading.workers import GradingTask
from ..status import LATE_FLAG, Flag, Status
from .gradescope_attribution import check_uploader_id, list_distinct_results

_MAX_FILES = 50
_MAX_LISTED_REASONS = 20
_MAX_MEMORY_MB = 350  # of Gradescope's 768, which also holds the grader and the libraries

JsonObject = dict[str, Any]


def _read_json(path: Path) -> Any:
    """Return the JSON value in `path`, or None if the file is missing or invalid."""
    with contextlib.suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    return None


def _read_upload_flags(root: Path, typed_id: str) -> list[Flag]:
    """Return the flags from Gradescope's metadata: a `typed_id` that differs, and lateness."""
    metadata = _read_json(root / "submission_metadata.json") or {}
    users = metadata.get("users") or []
    flags = check_uploader_id(
        typed_id,
        student_ids=[str(user["sid"]) for user in users if user.get("sid")],
        emails=[str(user["email"]) for user in users if user.get("email")],
        roster_ids=_read_json(root / "source/ids.json") or [],
    )
    with contextlib.suppress(LookupError, TypeError, ValueError):
        due_date = (users[0].get("assignment") or metadata["assignment"])["due_date"]
        if datetime.fromisoformat(metadata["created_at"]) > datetime.fromisoformat(due_date):
            flags.append(LATE_FLAG)
    return flags


def _build_ungraded_report(results: list[GradingResult], candidate_count: int) -> JsonObject:
    """Return a score of 0, and why nothing was graded. Gradescope requires a score."""
    statuses = {flag.status for result in results for flag in result.graded.flags}
    if candidate_count:
        output = (
            f"Not graded: {candidate_count} notebooks differ in id, scores or written answers. "
            "Hand in exactly one."
        )
    elif statuses & {Status.NO_SECRET, Status.SEAL_INVALID}:
        output = (
            "Not graded: the notebook's seal is invalid, or this autograder lacks the handout's "
            "secret. Tell your instructor."
        )
    elif Status.NOT_RUN in statuses:
        output = "Not graded: run every cell, save, and hand in the notebook with its outputs."
    else:
        output = "Not graded: hand in exactly one notebook of this assignment."
    reasons = [
        f"{result.graded.file}: {flag.note}" for result in results for flag in result.graded.flags
    ]
    output = "\n".join([output, *reasons[:_MAX_LISTED_REASONS]])
    return {"score": 0, "output": output, "output_format": "text"}


def _build_test(name: str, lines: list[str], is_visible: bool, **fields: Any) -> JsonObject:
    """Return one item of ``tests``. Unless it `is_visible`, it shows once grades are published."""
    return {
        "name": name,
        "output": "\n".join(lines),
        "output_format": "text",
        "visibility": "visible" if is_visible else "after_published",
        **fields,
    }


def _build_tests(
    assignment: Assignment, result: GradingResult, scores: list[float], is_withheld: bool
) -> list[JsonObject]:
    """Return an item for each question, and one for the notebook's flags."""
    is_visible = assignment.feedback == "full" and not is_withheld
    max_scores = list(assignment.points.values())
    tests = [
        _build_test(
            question.variant.exercise.title,
            [f"{part}: {verdict}" for part, verdict in question.verdicts.items()],
            is_visible,
            number=str(i + 1),
            score=0 if is_withheld else round(scores[i], 4),
            max_score=max_scores[i],
        )
        for i, question in enumerate(result.questions)
    ]
    for name, text in result.written_answers.items():
        title = (
            f"{assignment.get_question_number(name)}. Written answer, which your instructor marks"
        )
        tests.append(_build_test(title, [text or "No answer was found."], is_visible=True))
    # A flag's note can reveal which answers are correct, so it is as visible as the verdicts.
    notes = [flag.note for flag in result.graded.flags]
    if is_withheld:
        notes.append(f"Once the instructor settles it, it earns {format_points(sum(scores))}.")
    if notes:
        tests.append(_build_test("To look at", notes, is_visible, status="failed"))
    return tests


def _build_report(assignment: Assignment, results: list[GradingResult], root: Path) -> JsonObject:
    """Return the contents of ``results.json`` for the `results` of one upload's files."""
    candidates = list_distinct_results(assignment, results)
    if len(candidates) != 1:
        return _build_ungraded_report(results, len(candidates))

    [result] = candidates
    graded = result.graded
    upload_flags = _read_upload_flags(root, graded.student)
    statuses = [flag.status for flag in upload_flags + graded.flags]
    is_withheld = any(status.policy.withholds_score for status in statuses)
    scores = list(assignment.compute_scores(graded.score_fractions, graded.part_results).values())

    shown_flags = upload_flags + [f for f in graded.flags if f.status.policy.is_shown_to_student]
    messages = [f"Marked for student {graded.student}."]
    messages += [f"Flagged: {flag.note}" for flag in shown_flags]
    if is_withheld:
        messages.append(
            "It earns nothing yet. Hand in the handout under your own id, or ask your instructor."
        )
    messages += [
        remark.summary
        for remark in result.remarks
        if assignment.feedback == "full" or remark.cell_number is not None
    ]
    return {
        "score": 0 if is_withheld else round(sum(scores), 4),
        "output": " ".join(messages),
        "output_format": "text",
        "tests": _build_tests(assignment, result, scores, is_withheld),
        "extra_data": {"flags": statuses},
    }


def grade_upload(root: Path, unconfined: bool, accept_unsealed: bool = False) -> None:
    """Grade ``submission/`` under `root`, and write ``results/results.json``.

    The file is first written from recorded answers alone, which stand if running code times out.
    """
    assignment = read_assignment(root / "source" / "assignment.toml")
    memory_mb = min(assignment.limits.memory_mb, _MAX_MEMORY_MB)
    limits = replace(assignment.limits, memory_mb=memory_mb)
    assignment = replace(assignment, limits=limits, accepts_unsealed=accept_unsealed)
    private_paths = [root / name for name in ("source", "submission", "results")]
    runners = [
        NotebookRunner(None, unsupported_reason="it took too long"),
        GradingTask.create(assignment, private_paths, unconfined).create_runner(),
    ]
    with open_submissions(root / "submission", set()) as files:
        files = sorted(files, key=lambda file: not file.name.endswith(".ipynb"))[:_MAX_FILES]
        for runner in runners:
            with contextlib.closing(runner):
                results = [
                    grade_submission(assignment, file.name, file.read_or_error(), runner)
                    for file in files
                ]
            report = json.dumps(_build_report(assignment, results, root), indent=1)
            write_atomically(root / "results" / "results.json", report.encode())


if __name__ == "__main__":
    grade_upload(Path(sys.argv[1]), "--unconfined" in sys.argv, "--accept-unsealed" in sys.argv)
