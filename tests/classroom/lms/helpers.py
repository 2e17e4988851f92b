"""Sample rosters, and readers of the files that go back to an LMS."""

import zipfile
from pathlib import Path

from rarelearn.classroom.gradebook.roster_index import RosterIndex, read_roster
from rarelearn.classroom.lms.registry import parse_account
from tests.classroom.helpers import read_utf8

ROSTER_DIRECTORY = Path(__file__).parent
CANVAS_GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"A, Student",101,2001,astudent,S1,Team A,7,
"B, Student",102,2002,bstudent,S1,Team A,7,
"C, Student",103,2003,cstudent,S1,Team B,8,
"""
GROUP_WORKSHEET = """\
Identifier,Full name,ID number,Status,Group,Grade,Maximum grade
Participant 11,Student A,2001,Submitted for grading,Team A,,15.00
Participant 12,Student B,2002,Submitted for grading,Team A,,15.00
Participant 13,Student C,2003,No submission,Team B,,15.00
Participant 14,Student D,2004,No submission,Default group,,15.00
Participant 15,Student E,2005,No submission,Default group,,15.00
"""


def write_roster(lms_name, *replacements):
    """Write a sample roster with (old, new) `replacements`, and return its ``--roster`` option."""
    content = read_utf8(ROSTER_DIRECTORY / f"{lms_name}.csv")
    for old, new in replacements:
        assert old in content
        content = content.replace(old, new)
    Path("class.csv").write_text(content, encoding="utf-8")
    return "--roster=class.csv"


def read_feedback_zip():
    """Return each page of ``feedback.zip`` by name, after asserting that names are unique."""
    with zipfile.ZipFile("out/feedback.zip") as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {name: archive.read(name).decode() for name in archive.namelist()}


def build_index(roster_text, groups_text=None):
    """Write a roster and any table of groups to the working directory, and return their index."""
    Path("class.csv").write_text(roster_text, encoding="utf-8")
    Path("groups.csv").write_text(groups_text or "", encoding="utf-8")
    groups = read_roster(Path("groups.csv")) if groups_text else None
    return RosterIndex(read_roster(Path("class.csv")), set(), groups)


def find_owner_id(index, path):
    """Return the main id of the student whom the account in `path` identifies, or None."""
    student = index.find_by_account(parse_account(path))
    return student and student.id
