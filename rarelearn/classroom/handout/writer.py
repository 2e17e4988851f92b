"""Write a handout, and the secret that seals it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...practice.parts.base import JsonObject
from ..assignment.model import Assignment
from ..assignment.secret import create_secret, save_secret
from .overwrite import is_sealed_notebook, save_notebook


def attach_secret(assignment: Assignment, seals_handout: bool) -> Assignment:
    """Return a copy of `assignment` that has a secret. `save_secret_if_changed` saves it."""
    secret = assignment.secret or create_secret()
    return replace(
        assignment, secret=secret._replace(handed_out=secret.handed_out or seals_handout)
    )


def save_secret_if_changed(assignment: Assignment, original: Assignment) -> list[str]:
    """Save the assignment's secret if it differs from the original's. Return messages to print."""
    if not assignment.secret or assignment.secret == original.secret:
        return []
    save_secret(assignment.secret, assignment.secret_path)
    if original.secret:
        return []
    return [
        f"Made {assignment.secret_path}. Graders need it, so keep a copy. Students must not see it."
    ]


def write_handout(
    assignment: Assignment,
    build_notebook: Callable[[Assignment], JsonObject],
    output_path: Path,
    command_name: str,
    force: bool,
) -> list[str]:
    """Write a handout, which is sealed unless it gives full feedback. Return messages to print."""
    validate_notebook_path(output_path)
    if assignment.feedback == "full":
        save_notebook(build_notebook(assignment), output_path, command_name, force)
        return ["It is for practice: with full feedback, a student can find every key."]
    if not (assignment.secret or force) and is_sealed_notebook(output_path):
        raise ValueError(
            f"{output_path} is sealed, but {assignment.secret_path} is missing. Restore that file. "
            "If nobody has the handout yet, add --force to start again with a new secret."
        )
    sealed = attach_secret(assignment, seals_handout=True)
    save_notebook(build_notebook(sealed), output_path, command_name, force)
    try:
        messages = save_secret_if_changed(sealed, assignment)
    except OSError:
        output_path.unlink()  # it could not be graded without the secret
        raise
    messages.append(f"It is sealed: it holds no keys, and is graded with {assignment.secret_path}.")
    if builtin_ids := [
        exercise.id for exercise in assignment.exercises if not assignment.is_custom(exercise)
    ]:
        messages.append(
            f"These have a public worked twin among our exercises: {', '.join(builtin_ids)}."
        )
    return messages


def validate_notebook_path(path: Path) -> Path:
    """Return `path`, or raise a ValueError if its suffix is not ``.ipynb``."""
    if path.suffix.casefold() != ".ipynb":
        raise ValueError(f"--output must be a file name that ends in .ipynb, not {path}.")
    return path
