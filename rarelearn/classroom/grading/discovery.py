"""Find the submitted files in a directory or a zip archive. Nothing is extracted to disk."""

import contextlib
import io
import os
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..lms.registry import find_generated_files, parse_account
from ..status import Flag, Status, SubmissionError
from .sandbox.job import MB

MAX_FILE_BYTES = 50 * MB
MAX_ARCHIVE_BYTES = 4096 * MB  # applies to both the compressed and the uncompressed size
MAX_FILE_COUNT = 20_000
_MAX_NESTED_FILE_COUNT = 100  # in one student's zip archive
_IGNORED_NAMES = {
    *("__macosx", "__pycache__", "thumbs.db", "desktop.ini", ".ds_store"),
    *(".ipynb_checkpoints", ".git", ".rarelearn", ".virtual_documents"),
}
_VIRTUAL_ENVIRONMENT_NAMES = {
    *("pyvenv.cfg", "bin", "scripts", "lib", "lib64", "include", "share", "etc"),
    *(".gitignore", ".lock", "cachedir.tag"),
}


class SubmittedFile(NamedTuple):
    """A file that is read on demand.

    `name` is its path within the submissions. `read` returns its bytes or raises `SubmissionError`.
    """

    name: str
    read: Callable[[], bytes]

    def read_or_error(self) -> bytes | SubmissionError:
        """Return the file's bytes, or the error that `read` raised."""
        try:
            return self.read()
        except SubmissionError as error:
            return error


def _is_ignored(name: str) -> bool:
    return name.casefold() in _IGNORED_NAMES or name.startswith(("._", ".rarelearn-"))


def _read_with_size_limit(size: int, open_stream: Callable[[], io.BufferedIOBase]) -> bytes:
    if size > MAX_FILE_BYTES:
        raise SubmissionError(
            Status.TOO_LARGE, f"The file is larger than {MAX_FILE_BYTES // MB} MB."
        )
    try:
        with open_stream() as stream:
            return stream.read(size + 1)
    except Exception as error:  # a corrupt archive raises many exception types
        reason = getattr(error, "strerror", None) or "it is damaged, or locked with a password"
        raise SubmissionError(Status.UNREADABLE, f"The file cannot be read: {reason}.") from None


def _create_disk_file(path: Path, name: str) -> SubmittedFile:
    def read_file() -> bytes:
        if not path.is_file():  # reading a named pipe could block forever
            raise SubmissionError(Status.UNREADABLE, "It is not an ordinary file.")
        return _read_with_size_limit(path.stat().st_size, lambda: path.open("rb"))

    # The name is decoded as UTF-8 in every locale.
    return SubmittedFile(os.fsencode(name).decode(errors="replace"), read_file)


def _read_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # For other compression methods, zipfile does not bound the size of the decompressed data.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise SubmissionError(Status.UNREADABLE, "It is packed in an unusual way. Unzip it first.")
    return _read_with_size_limit(member.file_size, lambda: archive.open(member))  # type: ignore[arg-type,return-value]


def _list_zip_members(
    archive: zipfile.ZipFile, archive_name: str, max_file_count: int, max_bytes: int
) -> dict[str, SubmittedFile]:
    """Return the files in `archive` by name, or raise ValueError if it exceeds a limit."""
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and not any(map(_is_ignored, member.filename.replace("\\", "/").split("/")))
    ]
    if len(members) > max_file_count:
        raise ValueError(f"{archive_name} holds more than {max_file_count:,} files.")
    sizes = (member.file_size for member in members if member.file_size <= MAX_FILE_BYTES)
    if sum(sizes) > max_bytes:
        raise ValueError(f"{archive_name} unpacks to more than {max_bytes // MB:,} MB.")
    files = {}
    for entry_number, member in enumerate(members, start=1):
        name = member.filename
        if name in files:  # the zip format allows duplicate names
            name += f" (entry {entry_number})"
        files[name] = SubmittedFile(name, partial(_read_zip_member, archive, member))
    return files


def _list_nested_members(file: SubmittedFile) -> dict[str, SubmittedFile]:
    archive = zipfile.ZipFile(io.BytesIO(file.read()))
    return _list_zip_members(archive, file.name, _MAX_NESTED_FILE_COUNT, MAX_FILE_BYTES)


def _expand_nested_zip(file: SubmittedFile) -> list[SubmittedFile]:
    """Return the notebooks in a student's zip archive, or ``[file]`` for any other file.

    An archive with no readable notebook gives one file, whose `read` raises `SubmissionError`.
    """
    if not file.name.casefold().endswith(".zip"):
        return [file]
    names = []
    flag = Flag(Status.UNREADABLE, "It is a zip with no notebook that can be read.")
    try:
        names = [name for name in _list_nested_members(file) if name.casefold().endswith(".ipynb")]
    except SubmissionError as error:
        flag = error.flag
    except ValueError as error:
        flag = Flag(Status.TOO_LARGE, f"{error} If it is the whole class, grade it on its own.")
    except Exception:  # a corrupt archive raises many exception types
        pass

    def read_notebook(name: str) -> bytes:
        if not names:
            raise SubmissionError(*flag)
        return _list_nested_members(file)[name].read()  # reopened, so that it is not kept in memory

    notebooks = [
        SubmittedFile(f"{file.name}/{name}", partial(read_notebook, name)) for name in names
    ]
    return notebooks or [SubmittedFile(file.name, partial(read_notebook, ""))]


def _get_account_prefix(directory: Path) -> str:
    """Return ``"NAME/"`` if the name of `directory` identifies an LMS account, and otherwise ""."""
    return f"{directory.name}/" if parse_account(f"{directory.name}/") else ""


def _walk_directory(
    directory: Path, excluded_paths: set[Path], root: Path, prefix: str
) -> Iterator[SubmittedFile]:
    """Yield the files under `directory`. Only directory symlinks in `root` itself are followed."""
    entries = sorted(directory.iterdir())
    is_virtual_environment = any(entry.name == "pyvenv.cfg" for entry in entries)
    for path in entries:
        name = prefix + path.name
        if _is_ignored(path.name) or path in excluded_paths:
            continue
        if is_virtual_environment and path.name.casefold() in _VIRTUAL_ENVIRONMENT_NAMES:
            continue
        can_descend = not path.is_symlink() or (
            directory == root and not root.is_relative_to(path.resolve())
        )
        if path.is_dir() and can_descend:
            yield from _walk_directory(path, excluded_paths, root, f"{name}/")
        else:
            yield _create_disk_file(path, name)


@contextlib.contextmanager
def open_submissions(
    source: Path | None, excluded_paths: set[Path]
) -> Iterator[list[SubmittedFile]]:
    """Yield the files in `source`, sorted by name. It is a directory, a zip, one file, or None.

    Raises
    ------
    ValueError
        If `source` has no files, is a corrupt archive, or exceeds a limit on size or file count.
    """
    with contextlib.ExitStack() as stack:
        files: list[SubmittedFile] = []
        if source is None:
            pass
        elif source.is_dir():
            root = source.resolve()
            excluded_paths = {path.resolve() for path in excluded_paths}
            for file in _walk_directory(root, excluded_paths, root, _get_account_prefix(root)):
                files.append(file)
                if len(files) > MAX_FILE_COUNT:
                    raise ValueError(f"{source} contains more than {MAX_FILE_COUNT:,} files.")
        elif source.stat().st_size > MAX_ARCHIVE_BYTES:
            raise ValueError(f"{source} is larger than {MAX_ARCHIVE_BYTES // MB:,} MB.")
        elif source.suffix.casefold() == ".zip" or zipfile.is_zipfile(source):
            try:
                archive = stack.enter_context(zipfile.ZipFile(source))
            except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
                raise ValueError(
                    f"{source} is truncated or is not a valid zip file. Download it again."
                ) from None
            files += _list_zip_members(
                archive, str(source), MAX_FILE_COUNT, MAX_ARCHIVE_BYTES
            ).values()
        else:
            name = _get_account_prefix(source.resolve().parent) + source.name
            files = [_create_disk_file(source, name)]
        generated_names = find_generated_files([file.name for file in files])
        files = [file for file in files if file.name not in generated_names]
        if source and not files:
            raise ValueError(f"{source} contains no files to grade.")
        expanded = (member for file in files for member in _expand_nested_zip(file))
        yield sorted(expanded, key=lambda file: file.name)
