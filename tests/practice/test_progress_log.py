"""The stored format of the progress log."""

from datetime import UTC, datetime

import pytest

import rarelearn as rl
from rarelearn.practice import progress_log

TIME = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
FORMAT_2_LINE = (
    '{"format": 2, "exercise": "mean-log-loss", "variant": 0, "numbers": "50532d54", '
    '"time": "2026-03-01T09:30:00+00:00", "event": "check", "solved": false, "guided": false, '
    '"mistakes": ["Wrong scale"]}'
)


@pytest.fixture
def log_path(course_directory, monkeypatch):
    monkeypatch.setattr(progress_log, "get_current_time", lambda: TIME)
    return course_directory / ".rarelearn/progress.jsonl"


def test_written_line_has_the_format_2_keys(log_path):
    rl.exercise("mean-log-loss").check(17.54)
    assert log_path.read_text() == f"\n{FORMAT_2_LINE}"


def test_format_2_line_is_read_into_its_fields(log_path):
    log_path.write_text(FORMAT_2_LINE.replace('"guided": false', '"guided": true'))
    expected = progress_log.LogEntry(
        exercise_id="mean-log-loss",
        variant_number=0,
        given_digest="50532d54",
        time=TIME,
        action="check",
        is_solved=False,
        is_guided=True,
        mistakes=["Wrong scale"],
    )
    assert progress_log.read_entries() == [expected]
