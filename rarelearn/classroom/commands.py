"""The instructor's commands. Each returns the lines to print.

`cli` calls the function that has the subcommand's name, with its options as keyword arguments.
Modules that are slow to load are imported by the command that needs them.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .._files import write_atomically
from .._text import format_count
from ..course.paths import CONTENT_DIRECTORY
from .assignment.config import MAX_TITLE_LENGTH, find_assignment_file, read_assignment
from .assignment.model import Assignment
from .assignment.secret import SECRET_SUFFIX
from .handout.overwrite import save_notebook
from .handout.writer import validate_notebook_path, write_handout
from .notebook.identity import MAX_ID_LENGTH, normalize_id

_EXPORT_SUFFIXES = {"nbgrader": ".ipynb", "gradescope": ".zip", "paper": ".html"}
_TEMPLATE_TITLE_LINE = b'title = "Homework 1"'


def _load_assignment(given_path: Path) -> tuple[Assignment, Path, list[str]]:
    """Return the assignment, the path of its file, and a message if that is not `given_path`."""
    path = find_assignment_file(given_path)
    is_bundled = path != given_path and path.is_relative_to(CONTENT_DIRECTORY / "exercises")
    # A bundled assignment's secret is in the working directory, never inside the package.
    secret_path = Path(path.name).with_suffix(SECRET_SUFFIX) if is_bundled else None
    messages = [f"Using {path}."] if path != given_path else []
    return read_assignment(path, secret_path), path, messages


def _describe_size(assignment: Assignment) -> str:
    questions = format_count(len(assignment.points), "question")
    return f"{questions} worth {assignment.max_score:g} in all"


def _derive_title(directory: Path) -> str:
    """Return the name of `directory`, with a space for each control character or surrogate."""
    name = directory.resolve().name
    title = re.sub(r"[\s\x00-\x1f\x7f\ud800-\udfff]+", " ", name).strip()
    if not 0 < len(title) <= MAX_TITLE_LENGTH:
        raise ValueError(
            f"The directory's name is the title, so it needs 1 to {MAX_TITLE_LENGTH} characters, "
            f"not {name!r}."
        )
    return title


def new(directory: Path) -> list[str]:
    """Copy the assignment template into `directory`, whose name becomes the title."""
    # Without control characters, a JSON string is also a TOML string.
    title_line = f"title = {json.dumps(_derive_title(directory), ensure_ascii=False)}"
    template_directory = CONTENT_DIRECTORY / "exercises/template"
    sources = [path for path in sorted(template_directory.iterdir()) if path.is_file()]
    if existing := [source.name for source in sources if (directory / source.name).exists()]:
        raise ValueError(
            f"{directory} already holds {', '.join(existing)}. Name another directory."
        )
    for source in sources:
        content = source.read_bytes().replace(_TEMPLATE_TITLE_LINE, title_line.encode())
        write_atomically(directory / source.name, content)
    return [
        f"Wrote {', '.join(source.name for source in sources)} in {directory}, with {title_line}.",
        f"Edit them, and then run: rarelearn check {directory / 'hw.toml'}",
    ]


def check(assignment: Path) -> Iterator[str]:
    """Validate many variants of each exercise. Raise ValueError at the end if any has an error."""
    from .assignment.validation import get_validation_variant_count, validate_exercise

    loaded, _, messages = _load_assignment(assignment)
    yield from messages
    failed_count = weakness_count = 0
    for exercise in loaded.exercises:
        errors, weaknesses = validate_exercise(loaded, exercise)
        if errors:
            failed_count += 1
            yield f"{exercise.id}: FAULTY"
            yield from (f"  {' '.join(error.split())}" for error in errors)
            continue
        weakness_count += len(weaknesses)
        yield f"{exercise.id}: {get_validation_variant_count(exercise)} variants pass"
        yield from (f"  {weakness.location}: {weakness.finding}" for weakness in weaknesses)
        yield from dict.fromkeys(f"  {weakness.advice}" for weakness in weaknesses)
    if failed_count:
        raise ValueError(f"{format_count(failed_count, 'exercise')} to fix.")
    if weakness_count:
        warnings = format_count(weakness_count, "warning")
        yield f"No errors, but {warnings} to review: {_describe_size(loaded)}."
    else:
        yield f"All is well: {_describe_size(loaded)}."


def assign(
    assignment: Path, output: Path, force: bool = False, install: str | None = None
) -> list[str]:
    """Write the handout notebook for the whole class."""
    from .handout.builder import build_handout

    # A bare package name would install whatever a registry has under that name.
    if install is not None and not ("://" in install or install.strip().endswith((".whl", ".gz"))):
        raise ValueError(
            f"--install needs a wheel's URL or file name, or a git+https URL, not {install!r}."
        )
    loaded, _, messages = _load_assignment(assignment)
    requirement = (install or "").strip()
    handout_messages = write_handout(
        loaded, partial(build_handout, install=requirement), output, "assign", force
    )
    feedback = "full feedback" if loaded.feedback == "full" else "a check of form only"
    messages += [
        f"Wrote {output}: {_describe_size(loaded)}, with {feedback}. Hand it to the whole class.",
        *handout_messages,
    ]
    if requirement and "://" not in requirement:
        messages.append(
            f"Its first cell looks for {requirement} from the student's folder, so hand that out."
        )
    return messages


def solve(assignment: Path, student: str, output: Path, force: bool = False) -> list[str]:
    """Write the notebook of `student` with the correct answers filled in."""
    from .handout.solved import build_solved_notebook

    if not normalize_id(student) or len(student) > MAX_ID_LENGTH:
        raise ValueError(
            f"--student needs an id of 1 to {MAX_ID_LENGTH} characters, not {student!r}."
        )
    loaded, _, messages = _load_assignment(assignment)
    notebook = build_solved_notebook(loaded, student)
    save_notebook(notebook, validate_notebook_path(output), "solve", force)
    messages.append(f"Wrote {output}, with the answers for student {student}.")
    if loaded.feedback != "full" and not loaded.sealing_key:
        messages.append(
            f"Its numbers are not those of a sealed handout: that needs {loaded.secret_path}."
        )
    return messages


def grade(
    assignment: Path,
    submissions: Path | None,
    output: Path,
    roster: Path | None = None,
    id_column: str | None = None,
    groups: Path | None = None,
    **options: Any,
) -> list[str]:
    """Add `submissions` to the results in `output`. `options` are passed to `grade_class`."""
    from .gradebook.roster_index import read_roster
    from .results.pipeline import grade_class
    from .results.terminal import format_summary

    if id_column and not roster:
        raise ValueError(f"--id-column {id_column!r} names a roster column, so it needs --roster.")
    loaded, path, messages = _load_assignment(assignment)
    summary = grade_class(
        loaded,
        submissions,
        output,
        roster=read_roster(roster, id_column) if roster else None,
        groups=read_roster(groups) if groups else None,
        private_paths=[each for each in (path, roster, groups) if each],
        **options,
    )
    return messages + format_summary(summary, output)


def export(
    target: str,
    assignment: Path,
    output: Path,
    force: bool = False,
    unconfined: bool = False,
    roster: Path | None = None,
    versions: int = 4,
    accept_unsealed: bool = False,
) -> list[str]:
    """Write the assignment for the `target` ``nbgrader``, ``gradescope`` or ``paper``."""
    from .exporters.commands import export_gradescope, export_nbgrader, export_paper

    loaded, path, messages = _load_assignment(assignment)
    if output.is_dir() or not output.suffix:
        output /= path.stem + _EXPORT_SUFFIXES[target]
    if target == "nbgrader":
        return messages + export_nbgrader(loaded, output, force)
    if target == "paper":
        return messages + export_paper(loaded, output, force, versions)
    return messages + export_gradescope(
        loaded, path, output, force, roster, unconfined=unconfined, accept_unsealed=accept_unsealed
    )
