"""The optional first cell of a handout, which installs rarelearn if it is missing."""

import json
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from rarelearn.cli import main

pytestmark = pytest.mark.usefixtures("course_directory")
WHEEL_PATH = 'it\'s "here" $(x)/rarelearn-0-py3-none-any.whl'  # has shell and Python metacharacters


def build_install_cell(requirement):
    assert main(["assign", "hw1.toml", "-o", "hw.ipynb", "--install", requirement]) == 0
    return json.loads(Path("hw.ipynb").read_bytes())["cells"][0]


def write_stub_wheel(path):
    Path(path).parent.mkdir()
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("rarelearn/__init__.py", "MARKER = 'stub'")
        dist_info = "rarelearn-0.dist-info"
        wheel.writestr(
            f"{dist_info}/METADATA", "Metadata-Version: 2.1\nName: rarelearn\nVersion: 0\n"
        )
        wheel.writestr(f"{dist_info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{dist_info}/RECORD", "")


def test_cell_does_nothing_if_rarelearn_is_installed():
    namespace = {}
    exec(build_install_cell("no-such.whl")["source"], namespace)
    assert "pip" not in namespace


@pytest.mark.slow
def test_cell_raises_until_wheel_exists_and_then_installs_it(monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create("env", with_pip=True, symlinks=sys.platform != "win32")
    code = build_install_cell(WHEEL_PATH)["source"] + "\nimport rarelearn; print(rarelearn.MARKER)"
    command = ["env/bin/python", "-I", "-c", code]
    process = subprocess.run(command, capture_output=True, text=True)
    assert "rarelearn could not be installed" in process.stderr
    write_stub_wheel(WHEEL_PATH)
    assert subprocess.run(command, capture_output=True, text=True).stdout == "stub\n"


def test_cell_affects_neither_records_nor_rerun(capsys):
    install_cell = build_install_cell("git+https://example.org/course.git")
    assert main(["solve", "hw1.toml", "--student", "s1", "-o", "in/s1.ipynb"]) == 0
    notebook = json.loads(Path("in/s1.ipynb").read_bytes())
    notebook["cells"].insert(0, install_cell)
    Path("in/s1.ipynb").write_text(json.dumps(notebook))
    assert main(["grade", "hw1.toml", "in", "-o", "out", "--rerun"]) == 0
    stdout = capsys.readouterr().out
    assert "mean 20.00 of 20" in stdout
    assert "note" not in stdout
    assert "Held back" not in stdout


@pytest.mark.parametrize("requirement", ["", "rarelearn", "rarelearn==0.1"])
def test_bare_package_name_is_rejected(requirement, capsys):
    assert main(["assign", "hw1.toml", "-o", "hw.ipynb", "--install", requirement]) == 1
    assert "--install needs" in capsys.readouterr().err
    assert not Path("hw.ipynb").exists()
