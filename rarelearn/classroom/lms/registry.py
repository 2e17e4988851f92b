"""The supported LMSs, and the functions that select one for a roster or a file name."""

from collections.abc import Collection
from functools import lru_cache

from .base import Account, Lms
from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .generic_csv import GenericCsv
from .moodle import Moodle
from .roster import Roster

# The first LMS that matches a roster is used, so `GenericCsv`, which matches any, stays last.
SUPPORTED_LMSS: list[Lms] = [
    Canvas(),
    Moodle(),
    Blackboard(),
    Brightspace(),
    GenericCsv(),
]


def detect_lms(roster: Roster) -> Lms:
    """Return the LMS that exported `roster`."""
    return next(lms for lms in SUPPORTED_LMSS if lms.matches_roster(roster))


def drop_non_student_rows(roster: Roster) -> Roster:
    """Return `roster` without the rows that any LMS adds to its students'."""
    for lms in SUPPORTED_LMSS:
        roster = lms.drop_non_student_rows(roster)
    return roster


def find_generated_files(paths: Collection[str]) -> set[str]:
    """Return the `paths` that an LMS added to its download, such as receipts."""
    sources = {account.lms for account in map(parse_account, paths) if account}
    return {
        path for path in paths for lms in sources if lms.is_generated_file(path.replace("\\", "/"))
    }


@lru_cache(maxsize=2**16)
def parse_account(path: str) -> Account | None:
    """Return the account in the `path` of a submitted file, or None.

    The leftmost account is used, because the student chooses the rest of the path.

    Examples
    --------
    >>> account = parse_account("bstudent_LATE_102_9003_hw1.ipynb")
    >>> account.lms.name, account.id, parse_account("hw_2027_01_04.ipynb")
    ('Canvas', '102', None)
    """
    for component in path.replace("\\", "/").split("/"):
        accounts = [account for lms in SUPPORTED_LMSS if (account := lms.parse_account(component))]
        if accounts:
            return min(accounts, key=lambda account: account.id_end_index)
    return None
