"""The title that ``rarelearn new`` writes."""

import sys
import tomllib
from pathlib import Path

import pytest

from rarelearn.cli import main
from tests.classroom.helpers import read_utf8

pytestmark = pytest.mark.usefixtures("course_directory")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows rejects the name")


def create_and_read_title(directory):
    assert main(["new", directory]) == 0
    return tomllib.loads(read_utf8(Path(directory, "hw.toml")))["title"]


@pytest.mark.parametrize(
    ("directory", "expected_title"),
    [
        ("week3", "week3"),
        ("term 2/week 3.1/", "week 3.1"),
        ("λ's week #3 📈", "λ's week #3 📈"),
        pytest.param('a "b" \\1 \\', 'a "b" \\1 \\', marks=posix_only),
        pytest.param("a\nb\x7fc", "a b c", marks=posix_only),
    ],
)
def test_title_is_the_directory_name(directory, expected_title):
    assert create_and_read_title(directory) == expected_title


def test_dot_takes_the_name_of_the_working_directory(course_directory):
    assert create_and_read_title(".") == course_directory.name


@pytest.mark.parametrize("name", [" ", "x" * 201], ids=["blank", "too long"])
def test_name_that_is_not_a_valid_title_is_rejected(name, capsys):
    assert main(["new", name]) == 1
    assert "1 to 200 characters" in capsys.readouterr().err
