"""The ``rarelearn export`` commands. Each writes its files, and returns messages to print."""

from pathlib import Path

from ..._files import write_atomically
from ..._text import format_count
from ..assignment.model import Assignment
from ..assignment.secret import SECRET_FILE_MODE
from ..gradebook.roster_index import read_roster
from ..handout.overwrite import check_can_overwrite
from ..handout.writer import attach_secret, save_secret_if_changed, write_handout
from .gradescope import build_autograder_zip
from .nbgrader import build_source_notebook, list_unsupported_features
from .paper import render_quiz_and_key


def export_nbgrader(assignment: Assignment, output_path: Path, force: bool) -> list[str]:
    """Write nbgrader's source notebook."""
    messages = write_handout(assignment, build_source_notebook, output_path, "nbgrader", force)
    return [
        f"Wrote {output_path}. It belongs in a folder under nbgrader's source/.",
        "Its hidden tests give the keys, so hand out only the copy that nbgrader releases.",
        *messages,
        f"nbgrader cannot carry: {'; '.join(list_unsupported_features(assignment))}.",
    ]


def export_gradescope(
    assignment: Assignment,
    assignment_path: Path,
    output_path: Path,
    force: bool,
    roster_path: Path | None,
    *,
    unconfined: bool,
    accept_unsealed: bool,
) -> list[str]:
    """Write the zip archive of a Gradescope autograder, which only its owner can read."""
    is_practice = assignment.feedback == "full"
    # The autograder gets the secret now, so that it can grade a handout that is sealed later.
    exported = assignment if is_practice else attach_secret(assignment, seals_handout=False)
    roster = read_roster(roster_path) if roster_path else None
    content = build_autograder_zip(exported, assignment_path, roster, unconfined, accept_unsealed)
    check_can_overwrite(content, output_path, force)
    messages = save_secret_if_changed(exported, assignment)
    write_atomically(output_path, content, mode=SECRET_FILE_MODE)
    if accept_unsealed:
        messages.append("It scores unsealed notebooks, even a student's own `rarelearn solve`.")
    elif not is_practice and not exported.sealing_key:
        messages.append(
            f"It scores only the handout that `assign` seals with {exported.secret_path}. If a "
            "handout is already out, export again with its secret in that file, or with "
            "--accept-unsealed if it is unsealed."
        )
    if written_points := sum(assignment.points[name] for name in assignment.written):
        messages.append(
            f"It gives up to {format_count(assignment.max_score - written_points, 'point')}. "
            f"Turn on manual grading in Gradescope for the {written_points:g} of the written "
            "answers, which its output shows."
        )
    return [
        f"Wrote {output_path}. Upload it as the autograder of a programming assignment.",
        *messages,
    ]


def export_paper(
    assignment: Assignment, output_path: Path, force: bool, version_count: int
) -> list[str]:
    """Write a printable quiz, and its answer key in the same directory."""
    if output_path.suffix.casefold() not in (".html", ".htm"):
        raise ValueError(f"--output must be a file name that ends in .html, not {output_path}.")
    exported = attach_secret(assignment, seals_handout=False)
    assert exported.secret
    quiz_page, key_page = render_quiz_and_key(exported, exported.secret.key, version_count)
    key_path = output_path.with_stem(f"{output_path.stem}-key")
    pages = {output_path: quiz_page, key_path: key_page}
    for path, content in pages.items():
        check_can_overwrite(content, path, force)
    messages = save_secret_if_changed(exported, assignment)
    for path, content in pages.items():
        write_atomically(path, content)
    if omitted_ids := [exercise.id for exercise in assignment.exercises if exercise.computer]:
        messages.append(f"Left out, since they need a computer: {', '.join(omitted_ids)}.")
    return [
        f"Wrote {output_path}, with {format_count(version_count, 'version')} to print, "
        f"and {key_path}.",
        *messages,
    ]
