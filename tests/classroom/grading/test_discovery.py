"""Discovery of submissions in zip archives and directories, and the limits on their size."""

import io
import sys
import zipfile

import pytest

from rarelearn.classroom.grading import discovery
from rarelearn.classroom.status import SubmissionError


def build_zip(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read_archive(tmp_path, archive_bytes):
    """Return each file's bytes, or the status of its error, by name."""
    (tmp_path / "class.zip").write_bytes(archive_bytes)
    with discovery.open_submissions(tmp_path / "class.zip", set()) as files:
        contents = {file.name: file.read_or_error() for file in files}
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]  # nothing is extracted
    return {
        name: content.flag.status if isinstance(content, SubmissionError) else content
        for name, content in contents.items()
    }


def get_readability_by_name(source):
    with discovery.open_submissions(source, set()) as files:
        return {file.name: isinstance(file.read_or_error(), bytes) for file in files}


def test_archive_is_read_without_its_ignored_files(tmp_path):
    notebooks = {
        "onestudent_LATE_4821_99301_hw1-2.ipynb": b"canvas",
        "Zoë Two_7_assignsubmission_file_/hw1.ipynb": b"moodle",
        "../outside.ipynb": b"stays inside",
    }
    ignored = ["__MACOSX/._hw1.ipynb", "a/.DS_Store", "a\\.ipynb_checkpoints\\b.ipynb", "empty/"]
    nested = {"nested.zip": build_zip({"hw1.ipynb": b"nested", "data.csv": b""})}
    content = build_zip(notebooks | nested | dict.fromkeys(ignored, b""))
    assert read_archive(tmp_path, content) == notebooks | {"nested.zip/hw1.ipynb": b"nested"}


def test_invalid_member_does_not_affect_other_members(tmp_path):
    members = {
        "a.ipynb": b"a" * 99,
        "b.ipynb": b"valid",
        "bomb.ipynb": bytes(discovery.MAX_FILE_BYTES + 1),
        "truncated.zip": b"PK",
        "many.zip": build_zip({f"{n}.ipynb": b"" for n in range(101)}),
    }
    content = bytearray(build_zip(members))
    content[38] ^= 0xFF  # corrupts the first member's data
    assert read_archive(tmp_path, content) == {
        "a.ipynb": "unreadable",
        "b.ipynb": b"valid",
        "bomb.ipynb": "too large",
        "truncated.zip": "unreadable",
        "many.zip": "too large",
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (build_zip({"a": b"a"})[:-30], "truncated or is not a valid zip"),
        (build_zip({".DS_Store": b""}), "no files to grade"),
        (build_zip(dict.fromkeys("abcd", b"")), "more than 3 files"),
        (build_zip(dict.fromkeys("abc", bytes(2**19))), "unpacks to more than 1 MB"),
        (bytes(2**20 + 1), "larger than 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_archive_is_rejected_before_any_member_is_read(
    tmp_path, monkeypatch, content, message
):
    monkeypatch.setattr(discovery, "MAX_FILE_COUNT", 3)
    monkeypatch.setattr(discovery, "MAX_ARCHIVE_BYTES", 2**20)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(ValueError, match=message):
        read_archive(tmp_path, content)


def create_empty_files(directory, *names):
    for name in names:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).touch()


@pytest.mark.skipif(sys.platform == "win32", reason="symlinks need privileges")
def test_only_top_level_directory_symlinks_without_cycles_are_followed(tmp_path):
    create_empty_files(tmp_path, "homes/a/hw.ipynb", "in/b/hw.ipynb")
    (tmp_path / "in/a").symlink_to(tmp_path / "homes/a")
    (tmp_path / "in/loop").symlink_to(tmp_path)
    (tmp_path / "in/b/data").symlink_to(tmp_path / "homes")
    expected = {"a/hw.ipynb": True, "b/hw.ipynb": True, "b/data": False, "loop": False}
    assert get_readability_by_name(tmp_path / "in") == expected


def test_virtual_environment_files_are_ignored(tmp_path):
    create_empty_files(tmp_path, "b/hw.ipynb", "b/pyvenv.cfg", "b/lib/x.ipynb")
    assert get_readability_by_name(tmp_path) == {"b/hw.ipynb": True}


@pytest.mark.parametrize("source", ["", "hw.ipynb"], ids=["directory", "file"])
def test_single_moodle_submission_keeps_its_account_directory(tmp_path, source):
    directory = tmp_path / "Student A_11_assignsubmission_file"
    create_empty_files(directory, "hw.ipynb")
    assert get_readability_by_name(directory / source) == {f"{directory.name}/hw.ipynb": True}


def test_directory_with_too_many_files_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "MAX_FILE_COUNT", 3)
    create_empty_files(tmp_path, *"abcd")
    with pytest.raises(ValueError, match="more than 3 files"):
        get_readability_by_name(tmp_path)
