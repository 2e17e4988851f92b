"""Create and update a learner's course directory, and launch JupyterLab in it."""

import itertools
import json
import os
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

from .._files import compute_sha256, is_unedited, read_manifest, write_atomically, write_manifest
from ..practice.cells import KERNELSPEC
from ..practice.progress_log import STATE_DIRECTORY_NAME
from .paths import CONTENT_DIRECTORY

DEFAULT_DIRECTORY_NAME = "rarelearn-course"
WELCOME_NOTEBOOK = "lessons/00_welcome.ipynb"
MANIFEST_PATH = Path(STATE_DIRECTORY_NAME, "files.json")  # each file's digest when last copied
LANGUAGE_INFO = {
    "name": "python",
    "version": "3",
    "mimetype": "text/x-python",
    "file_extension": ".py",
    "nbconvert_exporter": "python",
}


def list_course_files() -> dict[str, Path]:
    """Return the files to copy, by their relative path in a course directory."""
    patterns = [
        "lessons/*.ipynb",
        "exercises/*.ipynb",
        "exercises/assignments/*.toml",
        "docs/glossary.md",
        "docs/data.md",
    ]
    paths = sorted(path for pattern in patterns for path in CONTENT_DIRECTORY.glob(pattern))
    return {path.relative_to(CONTENT_DIRECTORY).as_posix(): path for path in paths}


def init_course_directory(directory: Path) -> list[str]:
    """Copy the course into `directory`, and return the messages to print.

    A missing file is copied and an unedited one is updated. An edited one is never replaced:
    if the course has a newer version, that is written beside it.
    """
    directory = directory.expanduser()
    if directory.exists() and not directory.is_dir():
        raise ValueError(f"{directory} is a file. Give the path of a directory for the course.")
    digests = read_manifest(directory / MANIFEST_PATH)
    copied_count = 0
    messages = []
    for name, source in list_course_files().items():
        content, target = source.read_bytes(), directory / name
        previous_digest = digests.get(name)
        digests[name] = compute_sha256(content)
        if target.exists() and (previous_digest == digests[name] or target.read_bytes() == content):
            continue
        if not target.exists() or _is_unedited_copy(target, previous_digest):
            write_atomically(target, content)
            copied_count += 1
        else:
            copy_path = _write_beside(target, content)
            messages.append(
                f'Kept your {name}. The newer version is beside it: "{copy_path.name}".'
            )
    write_manifest(directory / MANIFEST_PATH, digests)
    summary = f"Copied {copied_count} course files to" if copied_count else "The course is in"
    return [f"{summary} {directory.resolve()}", *messages]


def _is_unedited_copy(path: Path, recorded_digest: str | None) -> bool:
    """Return whether a course file is unedited, ignoring kernel metadata that Jupyter wrote."""
    return is_unedited(path, recorded_digest) or any(
        is_unedited(path, recorded_digest, partial(_compute_notebook_digest, language_info))
        for language_info in (LANGUAGE_INFO, {"name": "python"})  # current, and format 1
    )


def _compute_notebook_digest(language_info: dict[str, str], content: bytes) -> str:
    """Return the digest of a notebook with its kernel metadata reset to `language_info`."""
    notebook = json.loads(content)
    notebook["metadata"] |= {"kernelspec": KERNELSPEC, "language_info": language_info}
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    return compute_sha256(f"{text}\n".encode())


def parse_lab_arguments(arguments: list[str]) -> tuple[Path, list[str]]:
    """Return the course directory and JupyterLab's options, whose flags take no value."""
    from jupyter_server.serverapp import flags
    from jupyterlab.labapp import LabApp

    positionals: list[str] = []
    options: list[str] = []
    expects_value = False
    for argument in arguments:
        is_option = argument.startswith("-")
        (options if is_option or expects_value else positionals).append(argument)
        is_complete = "=" in argument or argument.lstrip("-") in flags | LabApp.flags
        expects_value = is_option and not is_complete
    if len(positionals) > 1:
        raise ValueError(f"Expected one course directory, but got {' and '.join(positionals)}.")
    enclosing = (
        path for path in [Path.cwd(), *Path.cwd().parents] if (path / MANIFEST_PATH).is_file()
    )
    directory = Path(positionals[0] if positionals else next(enclosing, DEFAULT_DIRECTORY_NAME))
    return directory.expanduser().resolve(), options


def launch_lab(arguments: list[str]) -> int:
    """Update the course directory, and run JupyterLab in it with the remaining `arguments`."""
    directory, options = parse_lab_arguments(arguments)
    if version("ipywidgets").startswith("7."):  # allowed only because Colab has it
        raise ValueError(
            "JupyterLab cannot show sliders with ipywidgets 7. Run: pip install -U ipywidgets"
        )
    print(*init_course_directory(directory), sep="\n", flush=True)

    # JUPYTER_PATH is searched first, so no other "python3" kernel can shadow this one.
    data_directory = directory / STATE_DIRECTORY_NAME / "jupyter"
    command = [
        sys.executable,
        "-m",
        "ipykernel_launcher",
        "-f",
        "{connection_file}",
        "--IPKernelApp.kernel_class=rarelearn.course.kernel.Kernel",
    ]
    write_atomically(
        data_directory / "kernels/python3/kernel.json",
        json.dumps(KERNELSPEC | {"argv": command}).encode(),
    )
    settings_overrides = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}
    write_atomically(
        data_directory / "settings/overrides.json", json.dumps(settings_overrides).encode()
    )
    search_paths = [str(data_directory), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, search_paths))

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(build_lab_arguments(directory, options))
    return 0


def build_lab_arguments(directory: Path, options: list[str]) -> list[str]:
    """Return `options`, preceded by the course's default for each setting that they omit."""
    settings_directory = f"{directory / STATE_DIRECTORY_NAME}/jupyter/settings"
    # Each default argument, and the suffixes of the option names that override it.
    defaults = {
        f"--ServerApp.root_dir={directory}": ("root_dir", "notebook_dir"),
        f"--LabApp.default_url=/lab/tree/{WELCOME_NOTEBOOK}": ("default_url",),
        f"--LabApp.app_settings_dir={settings_directory}": ("app_settings_dir",),
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults["--allow-root"] = ("allow_root",)
    option_names = [option.partition("=")[0].replace("-", "_") for option in options]
    return [
        argument
        for argument, suffixes in defaults.items()
        if not any(name.endswith(suffixes) for name in option_names)
    ] + options


def _write_beside(target: Path, content: bytes) -> Path:
    """Write `content` to the first free or identical "NAME (new N)" path, and return that path."""
    labels = (f"new {n}" if n > 1 else "new" for n in itertools.count(1))
    paths = (target.with_stem(f"{target.stem} ({label})") for label in labels)
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    write_atomically(path, content)
    return path
