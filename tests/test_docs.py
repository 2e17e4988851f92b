"""The manual against the product."""

import re
import tomllib
from pathlib import Path

import pytest

import rarelearn as rl
from rarelearn.cli import main
from rarelearn.course.syllabus import LESSONS
from rarelearn.practice.question import Question

ROOT = Path(__file__).parents[1]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]


def read_page(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_relative_links_resolve(path):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", read_page(path))
    assert [link for link in links if not (path.parent / link).exists()] == []


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md"])
def test_section_links_resolve(name):
    """Sphinx checks the anchors in docs/, but does not build these two files."""
    links = re.findall(r"\]\((docs/[^)#]+)#([^)]+)", read_page(name))
    assert links
    for target, anchor in links:
        headings = re.findall(r"(?m)^#+ (.+)", read_page(target))
        assert anchor in [heading.lower().replace(" ", "-") for heading in headings], target


def test_changelog_starts_with_package_version():
    assert re.search(r"(?m)^## (.+)", read_page("CHANGELOG.md"))[1] == VERSION


def test_documented_wheel_names_have_the_package_version():
    manual = "".join(map(read_page, ROOT.glob("docs/*.md")))
    assert set(re.findall(r"rarelearn-([\d.]+)-py3", manual)) == {VERSION}


def test_api_page_lists_every_public_name():
    names = [*rl.__all__, *filter(str.islower, rl.plots.__all__ + rl.explore.__all__)]
    assert [
        name for name in names if not re.search(rf"[`.]{name}\b", read_page("docs/api.md"))
    ] == []


@pytest.mark.parametrize("name", ["docs/course.md", "lessons/00_welcome.ipynb"])
def test_course_maps_list_every_lesson(name):
    assert [
        stem for stem, title, _ in LESSONS.values() if f"{title}](" not in read_page(name)
    ] == []


def test_example_exercise_runs_as_documented(course_directory):
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", read_page("docs/questions.md"), re.DOTALL)[1], namespace)
    question = Question(namespace["MISSED_FAULTS"])
    assert question.check(0.75) and "Share missed" in question.check(0.25).message
    other = question.variant(3)
    assert other.check(other.given.caught / other.given.faults)


def test_custom_question_tutorial_runs_as_documented(course_directory, monkeypatch):
    steps = read_page("docs/instructors.md").split("## Your own question")[1].split("\n## ")[0]
    edits = {
        "mine.py": (r"EXERCISES = .*", re.search(r"(?s)```python\n(.*?)```", steps)[1]),
        "hw.toml": (r"\n\[written", re.search("add `(.*?)`", steps)[1] + "\n[written"),
        "results/marks.csv": (r"s001,explain,,\n", re.search("as in `(.*?)`", steps)[1] + "\n"),
    }
    for program, *arguments in map(str.split, re.findall(r"(?m)^(?:rarelearn|cd) .*", steps)):
        if program == "cd":
            monkeypatch.chdir(*arguments)
        else:
            assert main(arguments) == 0
        for path in [Path(name) for name in edits if Path(name).exists()]:
            path.write_text(re.sub(*edits.pop(path.as_posix()), path.read_text("utf-8")), "utf-8")
    assert Path("results/upload.csv").read_text().split()[-1] == "s001,13"


@pytest.mark.slow
def test_audit_examples_run():
    namespace = {}
    for code in re.findall(r"```python\n(.*?)```", read_page("docs/audit.md"), re.DOTALL):
        exec(code, namespace)
    assert len(namespace["both"].comparison) == 4
