"""A mistake whose `value` raises is reported before the handout is written."""

from pathlib import Path

import pytest

from tests.classroom.helpers import run_cli

BANK = """from rarelearn.practice.bank import *
MISTAKE = Mistake("Inverted", lambda v: 1 / 0, "", if_distinct=True)
PART = Number("share", "it", lambda v: 0.25, [MISTAKE])
EXERCISES = [Exercise(id="share", title="", question="", parts=[PART], code="share = 0.25")]
"""


@pytest.mark.usefixtures("course_directory")
def test_sealed_assign_reports_an_if_distinct_mistake_that_raises(capsys):
    Path("bank.py").write_text(BANK)
    Path("hw.toml").write_text('title = "Quiz"\nbank = "bank.py"\n[exercises]\nshare = 1\n')
    assert run_cli("assign hw.toml -o hw.ipynb") == 1
    assert "bank.py, line 2" in capsys.readouterr().err
