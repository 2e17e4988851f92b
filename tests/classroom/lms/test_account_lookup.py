"""Finding the student or the group of an account, by name and in a table of groups."""

import pytest

from rarelearn.classroom.lms.registry import parse_account
from tests.classroom.helpers import read_utf8
from tests.classroom.lms.helpers import (
    CANVAS_GROUPS,
    GROUP_WORKSHEET,
    ROSTER_DIRECTORY,
    build_index,
    find_owner_id,
)

pytestmark = pytest.mark.usefixtures("course_directory")

CANVAS = read_utf8(ROSTER_DIRECTORY / "canvas.csv")
PLAIN = "Name,Student ID,Username\nAnn Adams,2001,aa\nBo Berg,2002,bb\nCy Cole,2003,cc\n"


@pytest.mark.parametrize(
    ("name", "path", "is_match"),
    [
        ("Amy Chen", "chenamy_5_9_a", True),
        ("May Chen", "chenamy_5_9_a", False),
        ("O'Neil, Mary-Ann", "oneilmaryann_5_9_a", True),
        ("Ann Anna Na", "annanaann_5_9_a", True),
        ("Rene\u0301e Roy", "royrenée_5_9_a", True),
        ("Renee Roy", "royrenée_5_9_a", False),
        ("अनु शर्मा", "शर्माअनु_5_9_a", True),
        ("अनु शर्मा", "शर्मअनु_5_9_a", False),
        ("Student 12", "21student_5_9_a", False),
        ("陈美", "美 陈_5_assignsubmission_file", True),
        ("O'Neil, Mary-Ann", "MARY-ANN ONeil_5_assignsubmission_file", True),
        ("Mary-Ann Roy", "Maryann Roy_5_assignsubmission_file", False),
    ],
)
def test_name_matches_exactly_apart_from_word_order(name, path, is_match):
    index = build_index(f'Name,Student ID\n"{name}",2001\n')
    assert find_owner_id(index, path) == ("2001" if is_match else None)


def test_shared_name_matches_nobody():
    assert find_owner_id(build_index(f"{PLAIN}Berg Bo,2004,bb2\n"), "bergbo_5_9_a") is None


@pytest.mark.parametrize(
    ("roster", "path", "expected"),
    [
        (CANVAS, "nobody_5_9_a", True),
        (CANVAS, "anon_aB3xZ_9_a", False),
        (PLAIN, "nobody_5_9_a", True),
        (PLAIN, "Participant_5_assignsubmission_file", False),
        (PLAIN, "HW_zz_attempt_2027-01-08-14-22-01_a", True),
        ("Name,ID\nAnn Adams,2001\n", "HW_aa_attempt_2027-01-08-14-22-01_a", False),
        ("2001\n2002\n", "adamsann_5_9_a", False),
        (GROUP_WORKSHEET, "Default group_assignsubmission_file", True),
    ],
)
def test_account_can_be_looked_up_only_if_roster_could_identify_it(roster, path, expected):
    assert build_index(roster).can_look_up(parse_account(path)) == expected


def list_groups(index):
    return [student.group for student in index.students]


def test_worksheet_gives_groups_except_default_group():
    assert list_groups(build_index(GROUP_WORKSHEET)) == ["Team A", "Team A", "Team B", "", ""]


def test_group_column_of_plain_roster_is_ignored():
    assert list_groups(build_index("Student ID,Group\n2001,A\n")) == [""]


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [("Team A_13", "2001"), ("Team Z_13", None), ("A Team_13", None), ("Default group", None)],
)
def test_moodle_group_id_is_never_read_as_participant(prefix, expected):
    index = build_index(GROUP_WORKSHEET)
    assert find_owner_id(index, f"{prefix}_assignsubmission_file/a.ipynb") == expected


@pytest.mark.parametrize(
    "groups",
    [
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        "Bo Berg,2001,2002,bb,S1,Team 1,7,\nCy Cole,3,2003,cc,S1,Team 1,7,\n"
        "Ann Adams,4,2001,aa,S1,,,",
        "Group Code,User Name,Student Id,First Name\nTeam_gc_1,bb,,Bo\nTeam_gc_1,cc,,Cy\n",
        "OrgDefinedId,Last Name,Project,End-of-Line Indicator\n#2002,B,Team 1,#\n#2003,C,Team 1,#",
        "Matrikelnummer;Team\n02002;Team 1\n2003;team  1\n",
    ],
    ids=["Canvas", "Blackboard", "Brightspace", "spreadsheet"],
)
def test_group_export_joins_its_members(groups):
    index = build_index(PLAIN, groups)
    ungrouped, first, second = list_groups(index)
    assert (ungrouped, first) == ("", second)
    assert find_owner_id(index, "HW_Team 1_attempt_2027-01-08-14-22-01_a") == "2002"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("teama_102_9_a", "2002"),
        ("bstudent_102_9_a", "2002"),
        ("teama_103_9_a", None),  # the groups contradict the account
        ("5-77 - Team A - Jan 8, 2027 122 PM/a", "2001"),
        ("5-77 - Team A - Student B - Jan 8, 2027 122 PM/a", "2002"),
    ],
)
def test_file_named_for_group_gives_member(path, expected):
    assert find_owner_id(build_index(CANVAS, CANVAS_GROUPS), path) == expected


def test_member_who_is_not_on_roster_is_listed():
    assert build_index(PLAIN, "ID,Group\n2001,A\n2099,A\n").unlisted_member_ids == ["2099"]


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ("Student ID,Lab,Project\n2001,A,B\n", 'one column with the header "Group"'),
        ("Student ID,Section\n2001,A\n", 'one column with the header "Group"'),
        ("Student ID,Group\n2001,\n", "no group in its column 'Group'"),
        ("Student ID,Group\n9,A\n", "No column of --groups has the roster's ids"),
        ("Student ID,Group\n2001,A\n2001,B\n", "2001 in both 'A' and 'B'"),
    ],
)
def test_invalid_groups_error_gives_reason(groups, message):
    with pytest.raises(ValueError, match=message):
        build_index(PLAIN, groups)
