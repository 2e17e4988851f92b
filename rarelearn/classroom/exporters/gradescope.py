"""Build the zip archive that is uploaded to Gradescope as an assignment's autograder."""

import base64
import hashlib
import io
import json
import os
import stat
import tempfile
import zipfile
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

from ..._files import write_atomically
from ..._text import get_template_environment
from ...course.paths import (
    BANK_DIRECTORY,
    CONTENT_DIRECTORY,
    INSTALLED_CONTENT_DIRECTORY,
    PACKAGE_DIRECTORY,
)
from ...practice.exercise import get_variant
from ..assignment.config import read_assignment
from ..assignment.custom_bank import BankError
from ..assignment.model import Assignment
from ..assignment.secret import SECRET_FILE_MODE, SECRET_SUFFIX, serialize_secret
from ..gradebook.roster_index import RosterIndex
from ..lms.roster import Roster

_SCRIPT_NAMES = ("setup.sh", "run_autograder")
_SECRET_NAME = f"assignment{SECRET_SUFFIX}"
_MODE_BY_NAME = dict.fromkeys(_SCRIPT_NAMES, 0o755) | {_SECRET_NAME: SECRET_FILE_MODE}


def build_autograder_zip(
    assignment: Assignment,
    assignment_path: Path,
    roster: Roster | None,
    unconfined: bool,
    accept_unsealed: bool,
) -> bytes:
    """Return a zip of the assignment, two scripts, any roster's ids, and a rarelearn wheel."""
    wheel_name, wheel = _build_wheel()
    files = _collect_assignment_files(assignment, assignment_path)
    _check_self_contained(files)
    templates = get_template_environment("rarelearn.classroom")
    min_python = distribution("rarelearn").metadata["Requires-Python"].removeprefix(">=")
    for name in _SCRIPT_NAMES:
        script = templates.get_template(name).render(
            unconfined=unconfined,
            accept_unsealed=accept_unsealed,
            min_python_version=min_python.split("."),
        )
        files[name] = f"{script}\n".encode()
    if roster:
        student_ids = [sorted(student.ids) for student in RosterIndex(roster, set()).students]
        files["ids.json"] = json.dumps(student_ids).encode()
    return _build_zip(files | {wheel_name: wheel})


def _build_zip(files: Mapping[str, bytes]) -> bytes:
    """Return a reproducible zip archive of `files`: it has no timestamps."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the file mode applies
            entry.external_attr = (stat.S_IFREG | _MODE_BY_NAME.get(name, 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _build_wheel() -> tuple[str, bytes]:
    """Return the file name and content of a wheel of the running package, without notebooks."""
    installed = distribution("rarelearn")
    dist_info = f"rarelearn-{installed.version}.dist-info"
    source_by_target = {
        path: path
        for path in PACKAGE_DIRECTORY.rglob("*")
        if not path.is_relative_to(INSTALLED_CONTENT_DIRECTORY)
    }
    source_by_target |= {
        INSTALLED_CONTENT_DIRECTORY / path.relative_to(CONTENT_DIRECTORY): path
        for path in BANK_DIRECTORY.rglob("*")
    }
    files = {
        target.relative_to(PACKAGE_DIRECTORY.parent).as_posix(): source.read_bytes()
        for target, source in sorted(source_by_target.items())
        if source.is_file() and "__pycache__" not in target.parts
    }
    for name in ("METADATA", "licenses/LICENSE", "licenses/docs/data.md"):
        files[f"{dist_info}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{dist_info}/WHEEL"] = (
        b"Wheel-Version: 1.0\nGenerator: rarelearn\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    record = ""
    for name, content in files.items():
        checksum = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{name},sha256={checksum},{len(content)}\n"
    files[f"{dist_info}/RECORD"] = f"{record}{dist_info}/RECORD,,\n".encode()
    return f"rarelearn-{installed.version}-py3-none-any.whl", _build_zip(files)


def _collect_assignment_files(assignment: Assignment, assignment_path: Path) -> dict[str, bytes]:
    """Return the assignment's data files, bank, TOML file and secret, by name in the archive."""
    files = dict(assignment.files)
    if bank := assignment.bank:
        paths = sorted(bank.path.rglob("*")) if bank.path.is_dir() else [bank.path]
        for path in paths:
            if path.is_file() and "__pycache__" not in path.parts:
                name = PurePosixPath(bank.name, *path.relative_to(bank.path).parts)
                files[str(name)] = path.read_bytes()
    files["assignment.toml"] = assignment_path.read_bytes()
    if assignment.secret:
        # The autograder must require the seal even if `assign` runs after this export.
        files[_SECRET_NAME] = serialize_secret(assignment.secret._replace(handed_out=True))
    return files


def _check_self_contained(files: Mapping[str, bytes]) -> None:
    """Raise a ValueError unless the custom exercises work in a directory with only `files`."""
    with tempfile.TemporaryDirectory() as directory:
        for name, content in files.items():
            write_atomically(Path(directory, name), content)
        try:
            assignment = read_assignment(Path(directory, "assignment.toml"))
            for exercise in filter(assignment.is_custom, assignment.exercises):
                get_variant(exercise, 1)
        except BankError as error:
            message = str(error).replace(f"{Path(directory).resolve()}{os.sep}", "")
            raise ValueError(
                "The autograder gets only the bank and the assignment's files, and fails with "
                f"those: {message} Make the bank a directory, and put every file it needs there."
            ) from None
