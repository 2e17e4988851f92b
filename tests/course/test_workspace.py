"""Creating and updating a course directory, and the arguments of `rarelearn lab`."""

import json
import os
import re

import nbformat
import pytest

from rarelearn.course import save_hook, workspace

LAB_OPTIONS = ["--port", "9999", "--no-browser", "--ServerApp.open_browser=False"]


@pytest.fixture
def source_lesson(tmp_path, monkeypatch):
    """Replace the course files with one lesson, whose text a test can change."""
    lesson = tmp_path / "shipped.ipynb"
    lesson.write_text("first")
    monkeypatch.setattr(workspace, "list_course_files", lambda: {"lessons/01.ipynb": lesson})
    return lesson


def read_lessons(directory):
    return {path.name: path.read_text() for path in (directory / "lessons").iterdir()}


def test_init_copies_the_course_without_its_sources(tmp_path):
    directory = tmp_path / "mon cours é"
    workspace.init_course_directory(directory)
    for name in [
        workspace.WELCOME_NOTEBOOK,
        "exercises/review.ipynb",
        "exercises/assignments/hw1.toml",
    ]:
        assert (directory / name).read_bytes() == workspace.list_course_files()[name].read_bytes()
    assert len(list(directory.glob("lessons/*"))) == 20


def test_welcome_links_resolve_in_the_course_directory(tmp_path):
    workspace.init_course_directory(tmp_path)
    links = re.findall(
        r"\]\(([^)]+)\)", (tmp_path / workspace.WELCOME_NOTEBOOK).read_text(encoding="utf-8")
    )
    assert "../docs/glossary.md" in links
    assert [link for link in links if not (tmp_path / "lessons" / link).is_file()] == []


def test_unedited_lesson_is_updated(tmp_path, source_lesson):
    workspace.init_course_directory(tmp_path)
    source_lesson.write_text("second")
    workspace.init_course_directory(tmp_path)
    assert read_lessons(tmp_path) == {"01.ipynb": "second"}


def test_deleted_lesson_is_restored(tmp_path, source_lesson):
    source_lesson.write_text("second")
    workspace.init_course_directory(tmp_path)
    (tmp_path / "lessons/01.ipynb").unlink()
    workspace.init_course_directory(tmp_path)
    assert read_lessons(tmp_path) == {"01.ipynb": "second"}


def test_edited_lesson_is_kept_and_each_update_is_written_beside_it_once(tmp_path, source_lesson):
    workspace.init_course_directory(tmp_path)
    (tmp_path / "lessons/01.ipynb").write_text("mine")
    assert len(workspace.init_course_directory(tmp_path)) == 1
    assert read_lessons(tmp_path) == {"01.ipynb": "mine"}

    source_lesson.write_text("second")
    assert "01 (new).ipynb" in workspace.init_course_directory(tmp_path)[1]
    assert len(workspace.init_course_directory(tmp_path)) == 1
    (tmp_path / "lessons/01 (new).ipynb").write_text("mine too")
    source_lesson.write_text("third")
    workspace.init_course_directory(tmp_path)
    expected = {"01.ipynb": "mine", "01 (new).ipynb": "mine too", "01 (new 2).ipynb": "third"}
    assert read_lessons(tmp_path) == expected


@pytest.mark.parametrize("corrupt_content", [b"", b"[1]", b'{"files": 3}', b"\xff\x00"])
def test_corrupt_manifest_loses_no_edits(tmp_path, source_lesson, corrupt_content):
    workspace.init_course_directory(tmp_path)
    (tmp_path / "lessons/01.ipynb").write_text("mine")
    (tmp_path / workspace.MANIFEST_PATH).write_bytes(corrupt_content)
    workspace.init_course_directory(tmp_path)
    assert read_lessons(tmp_path) == {"01.ipynb": "mine", "01 (new).ipynb": "first"}


def test_format_1_directory_is_updated(tmp_path, source_lesson):
    old_digest = "cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4"
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/01.ipynb").write_text("old")
    (tmp_path / ".rarelearn").mkdir()
    manifest = {"format": 1, "files": {"lessons/01.ipynb": old_digest}}
    (tmp_path / ".rarelearn/files.json").write_text(json.dumps(manifest))
    workspace.init_course_directory(tmp_path)
    assert read_lessons(tmp_path) == {"01.ipynb": "first"}


def test_init_rejects_a_file_as_the_directory(source_lesson):
    with pytest.raises(ValueError, match="is a file"):
        workspace.init_course_directory(source_lesson)
    assert source_lesson.read_text() == "first"


@pytest.mark.parametrize("user_id", [0, 1000])
def test_lab_options_override_the_defaults(tmp_path, monkeypatch, user_id):
    monkeypatch.setattr(os, "geteuid", lambda: user_id, raising=False)
    options = ["--port", "9999", "--notebook-dir=elsewhere"]
    welcome = "--LabApp.default_url=/lab/tree/lessons/00_welcome.ipynb"
    root = ["--allow-root"] if user_id == 0 else []
    settings = f"--LabApp.app_settings_dir={tmp_path}/.rarelearn/jupyter/settings"
    assert workspace.build_lab_arguments(tmp_path, options) == [welcome, settings, *root, *options]


@pytest.mark.parametrize("index", [0, 2, 3, 4])
def test_directory_is_parsed_at_any_index_among_the_options(course_directory, index):
    arguments = [*LAB_OPTIONS[:index], "mycourse", *LAB_OPTIONS[index:]]
    assert workspace.parse_lab_arguments(arguments) == (course_directory / "mycourse", LAB_OPTIONS)


def test_directory_has_a_default(course_directory):
    assert workspace.parse_lab_arguments(LAB_OPTIONS)[0].name == "rarelearn-course"


@pytest.mark.parametrize("index", [0, 2, 3, 4])
def test_two_directories_are_rejected(course_directory, index):
    arguments = [*LAB_OPTIONS[:index], "mycourse", *LAB_OPTIONS[index:], "another"]
    with pytest.raises(ValueError, match="one course directory, but got mycourse and another"):
        workspace.parse_lab_arguments(arguments)


@pytest.mark.parametrize("language_info", [workspace.LANGUAGE_INFO, {"name": "python"}])
@pytest.mark.parametrize(("edit", "is_kept"), [("", False), ("é", True)])
def test_kernel_metadata_changes_do_not_count_as_edits(
    tmp_path, source_lesson, language_info, edit, is_kept
):
    notebook = nbformat.read(workspace.CONTENT_DIRECTORY / workspace.WELCOME_NOTEBOOK, 4)
    notebook.metadata.language_info = language_info
    nbformat.write(notebook, source_lesson)
    workspace.init_course_directory(tmp_path)
    notebook.metadata.language_info = {"name": "python", "version": "3.11.7"}
    notebook.metadata.kernelspec.display_name = "Python 3 (ipykernel)"
    notebook.cells[-1].source += edit
    nbformat.write(notebook, tmp_path / "lessons/01.ipynb")
    source_lesson.write_text("second")
    workspace.init_course_directory(tmp_path)
    assert ((tmp_path / "lessons/01.ipynb").read_text("utf-8") != "second") == is_kept


def test_save_hook_removes_only_rarelearn_widget_views():
    data = {save_hook.WIDGET_VIEW_MIME_TYPE: {}, "image/png": ""}
    outputs = [{"data": dict(data), "metadata": m} for m in ({"rarelearn": {}}, {})]
    save_hook.remove_widget_views(
        {"type": "notebook", "content": {"cells": [{"outputs": outputs}, {}]}}
    )
    save_hook.remove_widget_views({"type": "file", "content": "text"})
    assert [output["data"] for output in outputs] == [{"image/png": ""}, data]


def test_lab_rejects_ipywidgets_7_before_writing_files(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "version", lambda name: "7.7.1")
    with pytest.raises(ValueError, match="pip install -U ipywidgets"):
        workspace.launch_lab([str(tmp_path / "course")])
    assert list(tmp_path.iterdir()) == []
