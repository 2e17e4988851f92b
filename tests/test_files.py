"""Edit detection, which every command that overwrites a generated file relies on."""

import json

import pytest

from rarelearn._files import compute_sha256, is_unedited

CONTENT = b"generated"
DIGEST = compute_sha256(CONTENT)


@pytest.mark.parametrize(
    ("content", "recorded_digest", "expected"),
    [
        (CONTENT, DIGEST, True),
        (CONTENT, DIGEST[:8], True),
        (b"edited", DIGEST, False),
        (CONTENT, None, False),
        (CONTENT, "", False),
    ],
)
def test_is_unedited_compares_recorded_digest(tmp_path, content, recorded_digest, expected):
    path = tmp_path / "file"
    path.write_bytes(content)
    assert is_unedited(path, recorded_digest) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (json.dumps({"digest": DIGEST, "body": "generated", "ignored": 1}), True),
        (json.dumps({"digest": DIGEST, "body": "edited"}), False),
        (json.dumps({"digest": "", "body": "generated"}), False),
        (json.dumps({"digest": DIGEST[:8], "body": "generated"}), False),
        (json.dumps({"body": "generated"}), False),
        ("[]", False),
        ("not JSON", False),
    ],
)
def test_is_unedited_compares_embedded_digest(tmp_path, text, expected):
    path = tmp_path / "file"
    path.write_text(text)
    actual = is_unedited(
        path,
        lambda content: json.loads(content)["digest"],
        lambda content: compute_sha256(json.loads(content)["body"].encode()),
    )
    assert actual is expected


def test_missing_file_counts_as_edited(tmp_path):
    assert not is_unedited(tmp_path / "missing", DIGEST)
