"""The ``rarelearn`` command. It only parses arguments; each handler is imported when it runs."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, override


class _VersionAction(argparse.Action):
    @override
    def __call__(self, parser: argparse.ArgumentParser, *args: Any, **kwargs: Any) -> None:
        from importlib.metadata import version

        print(f"rarelearn {version('rarelearn')}")
        parser.exit()


def _add_assignment_arguments(
    parser: argparse.ArgumentParser, output_metavar: str = "", output_help: str = ""
) -> None:
    """Add the assignment file's argument, and with `output_metavar` a required ``--output``."""
    parser.add_argument("assignment", type=Path, metavar="HW.toml", help="the assignment file")
    if output_metavar:
        parser.add_argument(
            "-o", "--output", type=Path, metavar=output_metavar, required=True, help=output_help
        )


def _add_flag(parser: argparse.ArgumentParser, name: str, help_text: str) -> None:
    parser.add_argument(name, action="store_true", help=help_text)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rarelearn", description="A Jupyter course on predicting rare binary outcomes."
    )
    parser.add_argument(
        "--version", action=_VersionAction, nargs=0, help="show the version and exit"
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add_command(name: str, description: str, **kwargs: Any) -> argparse.ArgumentParser:
        return subparsers.add_parser(name, help=description, description=description, **kwargs)

    lab = add_command(
        "lab", "open the course in JupyterLab", usage="%(prog)s [DIR] [JupyterLab options ...]"
    )
    lab.add_argument("directory", nargs="?", metavar="DIR", help="your course directory")
    init = add_command("init", "copy the course into a directory")
    init.add_argument("directory", type=Path, metavar="DIR", help="your course directory")

    new = add_command("new", "write an assignment with exercises of its own, to start from")
    new.add_argument("directory", type=Path, metavar="DIR", help="the directory for it")
    _add_assignment_arguments(
        add_command("check", "try many variants of each of an assignment's exercises")
    )
    assign = add_command("assign", "write one notebook for the whole class")
    _add_assignment_arguments(assign, "FILE.ipynb", "the notebook to write")
    assign.add_argument(
        "--install", metavar="SPEC", help="a wheel or git URL, which it installs where needed"
    )
    solve = add_command("solve", "write a student's notebook with the answers filled in")
    _add_assignment_arguments(solve, "FILE.ipynb", "the notebook to write")
    solve.add_argument("--student", metavar="ID", required=True, help="the student's id")

    grade = add_command(
        "grade",
        "add submissions to a class's results, and apply its marks.csv",
        epilog="The results directory remembers every option except --jobs and --unconfined.",
    )
    _add_assignment_arguments(grade, "DIR", "the directory for the results")
    grade.add_argument(
        "submissions",
        nargs="?",
        type=Path,
        metavar="SUBMISSIONS",
        help="a directory, a zip or one notebook; leave it out to apply marks.csv alone",
    )
    grade.add_argument("--roster", type=Path, metavar="FILE", help="the class list: CSV or .xlsx")
    grade.add_argument("--id-column", metavar="NAME", help="the roster's column of student ids")
    grade.add_argument("--groups", type=Path, metavar="FILE", help="each student's id and group")
    grade.add_argument("--column", metavar="NAME", help="the roster's column for these marks")
    grade.add_argument("--jobs", type=int, metavar="N", help="cores to use (default: all)")
    for name, help_text in {
        "--solutions": "put worked solutions in the feedback pages",
        "--rerun": "also run every notebook, and flag answers that differ from its record",
        "--accept-unsealed": "count notebooks that you handed out before sealing",
    }.items():
        grade.add_argument(name, action=argparse.BooleanOptionalAction, help=help_text)
    _add_flag(grade, "--unconfined", "run students' code with your own access to files and network")

    export = add_command("export", "write the assignment for another grader, or to print")
    export.add_argument("target", choices=["nbgrader", "gradescope", "paper"])
    _add_assignment_arguments(
        export, "PATH", "the notebook (nbgrader), zip (Gradescope) or HTML (paper)"
    )
    export.add_argument(
        "--versions", type=int, default=4, metavar="N", help="paper: how many (default: 4)"
    )
    export.add_argument(
        "--roster", type=Path, metavar="FILE", help="Gradescope: tell a typo from a classmate's id"
    )
    _add_flag(export, "--unconfined", "Gradescope: run students' code unconfined in its container")
    _add_flag(export, "--accept-unsealed", "Gradescope: score notebooks of an unsealed handout")

    for subparser in (assign, solve, export):
        _add_flag(subparser, "--force", "replace the output even if it has been edited")
    return parser


def _run_command(arguments: list[str]) -> int:
    if arguments[:1] == ["lab"] and not {"-h", "--help"} & set(arguments):
        from .course.workspace import launch_lab

        return launch_lab(arguments[1:])

    parser = _build_parser()
    namespace, unparsed = parser.parse_known_args(arguments)
    options = vars(namespace)
    # argparse misses the optional SUBMISSIONS argument when it follows an option.
    if unparsed and options.get("submissions", "") is None and not unparsed[0].startswith("-"):
        options["submissions"] = Path(unparsed.pop(0))
    if unparsed:
        parser.error(f"unrecognized arguments: {' '.join(unparsed)}")
    if not (command := options.pop("command")):
        parser.print_help()
        return 0
    del options["version"]
    if command == "init":
        from .course.workspace import init_course_directory as handler
    else:
        from .classroom import commands

        handler = getattr(commands, command)
    for line in handler(**options):
        print(_escape_control_characters(line))
    return 0


def _escape_control_characters(line: str) -> str:
    """Return `line` without what a terminal would interpret. Students choose their file names."""
    return re.sub(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]", "?", line)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status. A user error is printed to stderr."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for unencodable characters
    try:
        return _run_command(list(sys.argv[1:] if arguments is None else arguments))
    except (ValueError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename and error.strerror:
            message = f"{error.filename}: {error.strerror}."
        first_line = f"rarelearn: {' '.join(message.splitlines())}"
        for line in [first_line, *getattr(error, "__notes__", [])]:
            print(_escape_control_characters(line), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("rarelearn: interrupted.", file=sys.stderr)
        return 130
