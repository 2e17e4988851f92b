"""Find, parse and validate an assignment's TOML file."""

import math
import re
import textwrap
import tomllib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from ..._files import read_text
from ..._text import suggest_closest_name
from ...course import catalog
from ...course.workspace import list_course_files
from ...practice.exercise import Exercise
from ..grading.sandbox.job import MB, Limits
from ..notebook.identity import FORMAT_VERSION
from .custom_bank import BankError, CustomBank
from .model import Assignment, WrittenQuestion
from .secret import SECRET_SUFFIX, read_secret

MAX_TITLE_LENGTH = 200
_MAX_TOTAL_FILE_SIZE_MB = 10
_TOP_LEVEL_KEYS = ("format", "title", "feedback", "bank", "files", "exercises", "written", "limits")
_FEEDBACK_MODES = ("form", "full")
_MIN_LIMITS = {"seconds": 0.1, "memory_mb": 100}  # by key of the [limits] table
_FIRST_MODEL_FITTING_LESSON = 4
_MODEL_FITTING_TIMEOUT_SECONDS = 60
# Gradebook columns and override targets, which a question's name must not collide with.
_RESERVED_NAME_PATTERN = re.compile(
    r"student|file|status|score|max-score|note|total|(q|question)?-?\d+"
)


def find_assignment_file(path: Path) -> Path:
    """Return `path` if it exists, or else the assignment file with that name or stem.

    The course directory is searched before the package.
    """
    if path.exists():
        return path
    candidates = [
        candidate
        for directory in (Path.cwd(), *Path.cwd().parents)
        for candidate in sorted((directory / "exercises" / "assignments").glob("*.toml"))
    ]
    candidates += [file for file in list_course_files().values() if file.suffix == ".toml"]
    for candidate in candidates:
        if str(path).casefold() in (candidate.name.casefold(), candidate.stem.casefold()):
            return candidate
    names = {file.name for file in [*candidates, *path.parent.glob("*.toml")]}
    raise ValueError(f"There is no file {path}. {suggest_closest_name(path.name, names)}")


def read_assignment(path: Path, secret_path: Path | None = None) -> Assignment:
    """Return the assignment in a TOML file, or raise a ValueError that says what to fix.

    `secret_path` defaults to `path` with the suffix ``.secret``.
    """
    if path.suffix.casefold() == ".ipynb":
        raise ValueError(f"{path} is a notebook. Pass the assignment file, which ends in .toml.")
    text = read_text(path, max_size_mb=1).replace("\N{NO-BREAK SPACE}", " ")
    try:
        assignment = _parse_assignment(tomllib.loads(text), path)
    except BankError:
        raise
    except tomllib.TOMLDecodeError as error:
        line_match = re.search(r"line (\d+)", str(error))
        line_number = int(line_match[1]) if line_match else None  # None at the end of the file
        line = text.rstrip().split("\n")[:line_number][-1].strip()
        advice = 'Write each setting once, as name = 2.5 or name = "text", with straight quotes'
        if "\\" in line:
            advice += ", and paths with / between directories"
        raise ValueError(f"{path}: cannot parse {line[:80]!r}: {error}. {advice}.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None
    secret_path = secret_path or path.with_suffix(SECRET_SUFFIX)
    return replace(assignment, secret=read_secret(secret_path), secret_path=secret_path)


def _parse_assignment(document: dict[str, Any], path: Path) -> Assignment:
    """Return the assignment, without its secret, in the TOML `document` read from `path`."""
    # The format is checked first, because a newer format may have keys that are unknown here.
    format_version = next(
        (value for key, value in document.items() if key.casefold() == "format"), FORMAT_VERSION
    )
    if _parse_number(format_version, "format", minimum=1) not in range(1, FORMAT_VERSION + 1):
        raise ValueError(
            f"The file has format {format_version}, but this rarelearn reads formats 1 to "
            f"{FORMAT_VERSION}. Upgrade rarelearn."
        )
    settings = _canonicalize_keys(document, _TOP_LEVEL_KEYS, "setting")

    title = settings.get("title")
    if (
        not isinstance(title, str)
        or not 0 < len(title := " ".join(title.split())) <= MAX_TITLE_LENGTH
    ):
        raise ValueError(
            f"title must be a string of 1 to {MAX_TITLE_LENGTH} characters, but is "
            f'{_describe_value(title)}. Write it as title = "Homework 1".'
        )
    feedback = str(settings.get("feedback", "form")).strip().casefold()
    if feedback not in _FEEDBACK_MODES:
        raise ValueError(
            f"feedback must be 'form' or 'full', but is {feedback!r}. "
            f"{suggest_closest_name(feedback, _FEEDBACK_MODES)}"
        )

    exercises = _load_builtin_exercises(settings.get("exercises"))
    bank = None
    if "bank" in settings:
        bank = CustomBank.locate(path.parent, _parse_relative_path(settings["bank"], "bank"))
        exercises |= bank.exercises
    advice = "If it is a custom exercise, list it in your bank's EXERCISES." if bank else ""
    exercise_table = _canonicalize_keys(
        settings.get("exercises", {}), exercises, "exercise", advice
    )
    points, part_points = {}, {}
    for exercise_id, value in exercise_table.items():
        if _RESERVED_NAME_PATTERN.fullmatch(exercise_id):
            raise ValueError(
                f"The exercise id {exercise_id!r} is reserved by the gradebook. Choose another id."
            )
        if isinstance(value, dict):
            part_points[exercise_id] = _parse_part_points(value, exercises[exercise_id])
            value = sum(part_points[exercise_id].values())
        points[exercise_id] = _parse_number(value, f"points for {exercise_id}", minimum=0)

    limits = _parse_limits(settings.get("limits", {}), [exercises[id] for id in points])
    written = _parse_written_questions(settings.get("written", {}), points)
    if not any(points.values()):
        raise ValueError(
            "The assignment is worth 0 points. It needs [exercises], and under it lines such as "
            "mean-log-loss = 2."
        )
    files = _read_student_files(settings.get("files", []), path, bank)
    return Assignment(title, points, feedback, limits, part_points, written, bank, files)


def _load_builtin_exercises(table: Any) -> dict[str, Exercise]:
    """Return built-in exercises by id: all of them, or up to the last one that `table` names."""
    missing_ids = set(map(_normalize_key, table)) if isinstance(table, dict) else set()
    exercises = {}
    for exercise in catalog.iter_all_exercises():  # which imports one lesson's module at a time
        exercises[exercise.id] = exercise
        missing_ids.discard(exercise.id)
        if not missing_ids:
            break
    return exercises


def _parse_part_points(table: dict[str, Any], exercise: Exercise) -> dict[str, float]:
    """Return the points of each part of `exercise`, by name, in the order of its parts."""
    names = [part.name for part in exercise.parts]
    table = _canonicalize_keys(table, names, f"part of {exercise.id}")
    if len(table) < len(names):
        raise ValueError(f"Give points for every part of {exercise.id}: {', '.join(names)}.")
    return {name: _parse_number(table[name], f"points for {name}", minimum=0) for name in names}


def _parse_limits(table: Any, exercises: Iterable[Exercise]) -> Limits:
    """Return the ``[limits]``. The default timeout is longer if an exercise may fit a model."""
    values = {
        key: _parse_number(value, key, _MIN_LIMITS[key])
        for key, value in _canonicalize_keys(table, _MIN_LIMITS, "limit").items()
    }
    if any(
        exercise.kind == "analysis" and exercise.lesson not in range(1, _FIRST_MODEL_FITTING_LESSON)
        for exercise in exercises
    ):
        values.setdefault("seconds", _MODEL_FITTING_TIMEOUT_SECONDS)
    return Limits(
        seconds=values.get("seconds", Limits.seconds),
        memory_mb=values.get("memory_mb", Limits.memory_mb),
    )


def _parse_written_questions(tables: Any, points: dict[str, float]) -> dict[str, WrittenQuestion]:
    """Return the ``[written.*]`` questions by name, and add their points to `points` in place."""
    if not isinstance(tables, dict) or not all(
        isinstance(table, dict) for table in tables.values()
    ):
        raise ValueError("Give each written question a name, in a heading such as [written.why].")
    questions = {}
    for key, table in tables.items():
        name = _normalize_key(key)
        if not re.fullmatch(r"[a-z][a-z0-9-]{0,79}", name) or _RESERVED_NAME_PATTERN.fullmatch(
            name
        ):
            raise ValueError(
                f"The written question name {key!r} is invalid or reserved. "
                "Use a word such as explain."
            )
        if name in points:
            raise ValueError(f"Two questions are named {name!r}.")
        settings = _canonicalize_keys(
            table,
            ("points", "prompt", "rubric"),
            f"setting of [written.{key}]",
            advice="If it is an exercise, move its line up, to just under [exercises].",
        )
        questions[name] = _deserialize_written_question(settings, key)
        points[name] = _parse_number(settings.get("points"), f"points for {name}", minimum=0)
    return questions


def _deserialize_written_question(settings: dict[str, Any], key: str) -> WrittenQuestion:
    """Return the question in the table ``[written.<key>]``, whose keys are a released format."""
    prompt = settings.get("prompt", "")
    rubric = settings.get("rubric", "")
    if not (isinstance(prompt, str) and prompt.strip() and isinstance(rubric, str)):
        raise ValueError(
            f"In [written.{key}], prompt and any rubric must be quoted strings, and prompt must "
            f"not be blank. Got prompt={prompt!r:.80} and rubric={rubric!r:.80}."
        )
    return WrittenQuestion(
        prompt=textwrap.dedent(prompt).strip(), rubric=textwrap.dedent(rubric).strip()
    )


def _read_student_files(
    setting: Any, assignment_path: Path, bank: CustomBank | None
) -> dict[str, bytes]:
    """Return the content of each file that the ``files`` setting lists, by relative path."""
    entries = setting if isinstance(setting, list) else [setting]
    names = [_parse_relative_path(entry, "files") for entry in entries]
    paths = {name: (assignment_path.parent / name).resolve() for name in names}
    for name, path in paths.items():
        if not path.is_file():
            suggestion = suggest_closest_name(
                name, (sibling.name for sibling in assignment_path.parent.iterdir()), cutoff=0.6
            )
            raise ValueError(
                f"files lists {name!r}, which is not a file in the assignment's directory. "
                f"{suggestion}"
            )
        is_bank_code = bank and path.is_relative_to(bank.path) and path.suffix in (".py", ".pyc")
        if is_bank_code or path == assignment_path.resolve() or path.suffix == SECRET_SUFFIX:
            raise ValueError(
                f"files lists {name!r}, which would reveal answers: students get every listed file."
            )
    if sum(path.stat().st_size for path in paths.values()) > _MAX_TOTAL_FILE_SIZE_MB * MB:
        raise ValueError(
            f"The total size of files exceeds a handout's limit of {_MAX_TOTAL_FILE_SIZE_MB} MB."
        )
    return {name: path.read_bytes() for name, path in paths.items()}


def _normalize_key(key: str) -> str:
    """Return `key` in lower case, with hyphens for spaces and underscores."""
    return re.sub(r"[\s_]+", "-", key.strip().casefold())


def _canonicalize_keys(
    table: Any, valid_keys: Iterable[str], kind: str, advice: str = ""
) -> dict[str, Any]:
    """Return `table` with its keys spelled as in `valid_keys`. Reject unknown and duplicate keys.

    `kind` is the noun for a key in error messages. `advice` ends the message for an unknown key.
    """
    if not isinstance(table, dict):
        raise ValueError(
            f"{kind}s must be a table, but is {_describe_value(table)}. "
            f"Put each {kind} on a line of its own under [{kind}s], as name = 2."
        )
    canonical_keys = {_normalize_key(key): key for key in valid_keys}
    canonical_table = {}
    for key, value in table.items():
        canonical_key = canonical_keys.get(_normalize_key(key))
        if canonical_key is None and kind != "setting" and key.lower() in _TOP_LEVEL_KEYS:
            raise ValueError(f"{key} is a top-level setting. Move its line above [exercises].")
        if canonical_key is None:
            suggestion = suggest_closest_name(key, canonical_keys.values())
            raise ValueError(f"Unknown {kind}: {key!r}. {suggestion} {advice}".strip())
        if canonical_key in canonical_table:
            raise ValueError(f"The {kind} {canonical_key!r} is given twice.")
        canonical_table[canonical_key] = value
    return canonical_table


def _parse_number(value: Any, label: str, minimum: float) -> float:
    """Return `value` as a float from `minimum` to a million. `label` names it in the error."""
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not minimum <= number <= 10**6:
        raise ValueError(
            f"{label} must be a number from {minimum:g} to 1000000, "
            f"but is {_describe_value(value)}."
        )
    return number


def _parse_relative_path(value: Any, setting_name: str) -> str:
    """Return `value` as a path inside the assignment's directory, with forward slashes."""
    path = PureWindowsPath(value.strip() if isinstance(value, str) else "")
    if path.anchor or ".." in path.parts or not path.parts:
        raise ValueError(
            f"{setting_name} must give a relative path inside the assignment's directory, "
            f"not {value!r}."
        )
    return path.as_posix()


def _describe_value(value: Any) -> str:
    """Return a TOML value as an error message shows it. TOML has no null, so None is absent."""
    return "missing" if value is None else f"{value!r:.80}"
