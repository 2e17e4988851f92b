"""Decide who owns each submission, and which of a student's submissions counts.

No other module makes either decision. Where the evidence does not settle one, the file is flagged.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..grading.graded_submission import GradedSubmission
from ..lms.base import Account, Lms
from ..lms.registry import parse_account
from ..lms.roster import RosterStudent
from ..notebook.identity import normalize_id
from ..status import LATE_FLAG, Flag, Status
from .history import remove_repeat_suffix
from .roster_index import RosterIndex

_MAX_DUPLICATES = 20  # recorded per submission, so that a widely shared id takes linear time


class OwnerOverride(NamedTuple):
    """A row of ``marks.csv`` that assigns a file to `student`, first applied in `first_run`."""

    student: str
    first_run: int


@dataclass(eq=False)
class AttributedSubmission:
    """A graded submission and its owner.

    Attributes
    ----------
    graded : GradedSubmission
    account : Account or None
        The LMS account in its file name.
    owner_override : OwnerOverride or None
    student : str
        The owner's id on the roster, or else the typed id, or else the account's fallback id.
    roster_student : RosterStudent or None
    flags : list of Flag
        The flags from grading and from attribution.
    superseded : list of AttributedSubmission
        The owner's other files, which do not count.
    duplicates : list of AttributedSubmission
        Other files that count, with the same id in the notebook or the same owner.
    """

    graded: GradedSubmission
    account: Account | None
    owner_override: OwnerOverride | None
    student: str = ""
    roster_student: RosterStudent | None = None
    flags: list[Flag] = field(default_factory=list)
    superseded: list["AttributedSubmission"] = field(default_factory=list)
    duplicates: list["AttributedSubmission"] = field(default_factory=list)

    @property
    def account_key(self) -> tuple[Lms, str] | None:
        """A value that is equal for the files of one LMS account."""
        return (self.account.lms, self.account.id) if self.account else None

    @property
    def group(self) -> str:
        """The owner's group, or "" unless the assignment is submitted in groups."""
        return self.roster_student.group if self.roster_student else ""

    @property
    def owner_key(self) -> Hashable:
        """A value that is equal for the files of one student, or of one group."""
        if self.roster_student:
            return _get_owner_key(self.roster_student)
        return normalize_id(self.student) or self

    def has_flag(self, status: Status) -> bool:
        """Return whether one of the `flags` has `status`."""
        return any(flag.status == status for flag in self.flags)

    def has_duplicate_from_owner(self) -> bool:
        """Return whether another file of the same student counts too."""
        return any(other.owner_key == self.owner_key for other in self.duplicates)

    def flag_duplicates(self, resolved: Collection["AttributedSubmission | None"]) -> list[Flag]:
        """Return a ``duplicate`` flag that names one of the `duplicates`, or an empty list.

        A file that borrowed this student's id is ignored once ``marks.csv`` has `resolved` it.
        """
        files = [
            other.graded.file
            for other in dict.fromkeys(self.duplicates)
            if not (other in resolved and other.has_flag(Status.WRONG_ID))
        ]
        if not files:
            return []
        suffix = " and others" if len(files) > 1 else ""
        return [Flag(Status.DUPLICATE, f"The same id is in {files[0]}{suffix}.")]


@dataclass(eq=False)
class Attribution:
    """A student, and one submission that counts for them.

    Attributes
    ----------
    student : str
        The gradebook's ``student`` column. It is "" for a file with no id and no account.
    roster_student : RosterStudent or None
        None if there is no roster, or the student is not on it.
    submission : AttributedSubmission or None
        None if the student submitted nothing.
    """

    student: str
    roster_student: RosterStudent | None
    submission: AttributedSubmission | None

    @property
    def graded(self) -> GradedSubmission | None:
        return self.submission.graded if self.submission else None

    @property
    def file(self) -> str:
        return self.submission.graded.file if self.submission else ""

    @property
    def name(self) -> str:
        return self.roster_student.name if self.roster_student else ""

    @property
    def all_submissions(self) -> list[AttributedSubmission]:
        """The submission that counts, followed by those that it supersedes."""
        return [self.submission, *self.submission.superseded] if self.submission else []

    def find_feedback_account(self) -> Account | None:
        """Return an account in the student's files through which feedback reaches only them."""
        roster_account_id = self.roster_student.account_id if self.roster_student else ""
        if (
            self.submission
            and self.submission.owner_override
            and not roster_account_id
            and normalize_id(self.student) != normalize_id(self.submission.graded.student)
        ):
            return None  # the file was reassigned, so its account may be another student's
        accounts = (each.account for each in self.all_submissions if each.account)
        return next((each for each in accounts if roster_account_id in ("", each.id)), None)


def attribute_submissions(
    graded_submissions: list[GradedSubmission],
    roster_index: RosterIndex | None,
    owner_overrides: Mapping[str, OwnerOverride],
) -> list[Attribution]:
    """Return the roster's students in order, and then the owners who are not on the roster.

    A student appears more than once if it is undecidable which of their files counts.
    `owner_overrides` is keyed by file name.
    """
    submissions = [
        AttributedSubmission(graded, parse_account(graded.file), owner_overrides.get(graded.file))
        for graded in sorted(graded_submissions, key=lambda graded: graded.file)
    ]
    if roster_index:
        excluded = {(roster_index.lms, id) for id in roster_index.roster.excluded_account_ids}
        submissions = [each for each in submissions if each.account_key not in excluded]
    for group in _group_by(submissions, lambda each: each.account_key or each):
        _check_ambiguous_account(group, roster_index)
    # A roster with nobody's typed id lacks the kind of id that the class was told to type.
    has_typed_ids = any(
        roster_index and roster_index.find_by_any_id(each.graded.student) for each in submissions
    )
    for submission in submissions:
        _assign_owner(submission, roster_index)
        if roster_index:
            submission.flags[:0] = _check_typed_id(submission, roster_index, has_typed_ids)

    # Select among each account's files that have no override, and then among each student's.
    for key in (_get_account_key_unless_overridden, lambda each: each.owner_key):
        submissions = [
            counted for group in _group_by(submissions, key) for counted in _select_counted(group)
        ]
    _record_conflicts([each for each in submissions if each.graded.score_fractions])
    return _order_by_roster(submissions, roster_index.students if roster_index else [])


def _get_owner_key(student: RosterStudent) -> Hashable:
    return ("group", student.group) if student.group else student


def _get_account_key_unless_overridden(submission: AttributedSubmission) -> Hashable:
    return submission if submission.owner_override else submission.account_key or submission


def _group_by(
    submissions: Iterable[AttributedSubmission], key: Callable[[AttributedSubmission], Hashable]
) -> list[list[AttributedSubmission]]:
    groups = defaultdict(list)
    for submission in submissions:
        groups[key(submission)].append(submission)
    return list(groups.values())


def _check_ambiguous_account(
    submissions: list[AttributedSubmission], roster_index: RosterIndex | None
) -> None:
    """Discard or flag an account whose `submissions` hold the ids of several students.

    A name such as ``HW_1_2001_x`` matches an LMS's pattern by chance.
    """
    account = submissions[0].account
    if not account or not account.lms.has_ambiguous_file_names:
        return
    ids = {normalize_id(each.graded.student) for each in submissions if not each.owner_override} - {
        ""
    }
    if len(ids) < 2 or (roster_index and roster_index.find_by_account(account)):
        return
    for submission in submissions:
        if len(ids) > 2 or (roster_index and all(map(roster_index.find_by_any_id, ids))):
            submission.account = None
        else:
            submission.flags.append(
                Flag(Status.DUPLICATE, "The files of its account hold different ids.")
            )


def find_student_by_id(
    roster_index: RosterIndex, student_id: str, is_from_instructor: bool = False
) -> RosterStudent | None:
    """Return the only student whose main id is `student_id`, or else the only one who has it.

    Where main ids are numbers, a typo can equal a classmate's row number or account id. So a short
    number must be under a header for student ids, unless it `is_from_instructor`.
    """
    if students := roster_index.find_by_main_id(student_id):
        students = [each for each in students if each.id == student_id] or students  # 099 and 99
    else:
        students = roster_index.find_by_any_id(student_id)
        normalized_id = normalize_id(student_id)
        if re.fullmatch(r"\d{1,5}", normalized_id) and not is_from_instructor:
            labelled = [each for each in students if normalized_id in each.labelled_ids]
            students = labelled or [s for s in students if not normalize_id(s.id).isdecimal()]
    return students[0] if len(students) == 1 else None


def _assign_owner(submission: AttributedSubmission, roster_index: RosterIndex | None) -> None:
    """Set the owner from the override, or else the account, or else the typed id."""
    account, owner_override = submission.account, submission.owner_override
    submission.student = owner_override.student if owner_override else submission.graded.student
    submission.flags = submission.graded.flags + submission.flags
    owner = _find_owner(submission, roster_index) if roster_index else None
    submission.roster_student = owner
    if owner:
        submission.student = owner.id or submission.student
    elif account and not owner_override and (roster_index or not submission.student):
        submission.student = account.fallback_student_id
    roster_flags = owner.flags if owner else []
    account_flags = [LATE_FLAG] if account and account.is_late else []
    submission.flags += dict.fromkeys(roster_flags + account_flags)
    if roster_index and submission.student and not owner:
        note = "This id is not on the roster."
        if account:
            note = "Its account matches no student on the roster, or more than one."
        submission.flags.append(Flag(Status.UNKNOWN, note))


def _find_owner(submission: AttributedSubmission, index: RosterIndex) -> RosterStudent | None:
    account = submission.account
    if account and not submission.owner_override and index.can_look_up(account):
        holder = index.find_by_account(account)
        if holder or account.lms is index.lms or not submission.graded.is_migrated:
            return holder
    return find_student_by_id(index, submission.student, bool(submission.owner_override))


def _check_typed_id(
    submission: AttributedSubmission, roster_index: RosterIndex, has_typed_ids: bool
) -> list[Flag]:
    """Return a flag if the id in a file from an LMS account is not one of its sender's."""
    graded = submission.graded
    if not submission.account:
        return []
    sender = roster_index.find_by_account(submission.account) or submission.roster_student
    id_holders = roster_index.find_by_any_id(graded.student)
    if sender and _get_owner_key(sender) in map(_get_owner_key, id_holders):
        return []
    if id_holders:
        note = f"It holds {graded.student!r}, the id of {id_holders[0].name or id_holders[0].id}."
        return [Flag(Status.WRONG_ID, note)]
    if sender and has_typed_ids and graded.score_fractions and not graded.is_migrated:
        return [Flag(Status.UNKNOWN, f"Its id, {graded.student!r}, is not on the roster.")]
    return []


def _get_attachment_id(submission: AttributedSubmission) -> int:
    return submission.account.attachment_id if submission.account else 0


def _select_order_key(
    submissions: list[AttributedSubmission],
) -> Callable[[AttributedSubmission], tuple[float, ...]]:
    """Return a chronological sort key, from the best evidence that all `submissions` have.

    That is the LMS's order, or else the order of grading. Format 2 went by the student's clock.
    """
    if all(map(_get_attachment_id, submissions)):
        return lambda each: (_get_attachment_id(each),)
    if all(each.graded.is_migrated and each.graded.last_answer_time for each in submissions):
        return lambda each: (each.graded.last_answer_time, each.graded.last_run)
    return lambda each: (each.graded.last_run, each.graded.first_run)


def _select_counted(submissions: list[AttributedSubmission]) -> list[AttributedSubmission]:
    """Return the one of an owner's `submissions` that counts, or several if that is undecidable.

    Each of those that it returns records the rest as superseded.
    """
    overridden = [each for each in submissions if _has_current_owner_override(each, submissions)]
    if len(overridden) > 1:
        raise ValueError(
            f"marks.csv assigns {overridden[0].student} both {overridden[0].graded.file} and "
            f"{overridden[1].graded.file}. Delete one of the rows."
        )
    account_keys = {each.account_key for each in submissions} - {None}
    is_owner_certain = submissions[0].group or (overridden and overridden[0].roster_student)
    if len(account_keys) > 1 and not is_owner_certain:
        return submissions  # from different accounts, so none supersedes another

    scored = overridden or [each for each in submissions if each.graded.score_fractions]
    get_order = _select_order_key(scored or submissions)
    latest = max(
        scored or submissions,
        key=lambda each: (_is_notebook(each.graded), get_order(each), each.graded.last_answer_time),
    )
    # Without an account, files that were graded in the same run may be two students' work.
    counted = [
        each
        for each in scored or [latest]
        if each is latest
        or (_has_same_run(each.graded, latest.graded) and not (each.account and latest.account))
    ]
    superseded = [
        each for other in submissions if other not in counted for each in [other, *other.superseded]
    ]
    for submission in counted:
        submission.superseded += superseded
    return counted


def _has_current_owner_override(
    submission: AttributedSubmission, submissions: list[AttributedSubmission]
) -> bool:
    """Return whether `submission` has an owner override, and no scored file is newer."""
    if not submission.owner_override:
        return False
    first_unreviewed_run = max(submission.owner_override.first_run, submission.graded.first_run + 1)
    return not any(
        other.graded.score_fractions and other.graded.first_run >= first_unreviewed_run
        for other in submissions
    )


def _has_same_run(graded: GradedSubmission, other: GradedSubmission) -> bool:
    return graded.last_run == other.last_run or graded.first_run == other.first_run


def _is_notebook(graded: GradedSubmission) -> bool:
    return bool(graded.student or re.search(r"(?i)\.(ipynb|zip)\b", graded.file))


def _record_conflicts(submissions: list[AttributedSubmission]) -> None:
    """Record the duplicates among scored `submissions`, and flag doubtful replacements."""
    for key in (lambda each: normalize_id(each.graded.student), lambda each: each.owner_key):
        for group in _group_by(submissions, key):
            for each in group:
                each.duplicates += [other for other in group[:_MAX_DUPLICATES] if other is not each]
    for each in submissions:
        if each.duplicates and each.account and not (each.roster_student or each.owner_override):
            each.student = each.account.fallback_student_id
        each.flags += filter(None, (_check_replacement(each, other) for other in each.superseded))


def _check_replacement(counted: AttributedSubmission, other: AttributedSubmission) -> Flag | None:
    """Return a flag if it is doubtful that `counted` should supersede `other`."""
    file = other.graded.file
    if not other.graded.score_fractions:
        get_order = _select_order_key([counted, other])
        if _is_notebook(other.graded) and get_order(other) > get_order(counted):
            status, reason = other.graded.flags[-1]
            return Flag(status, f"The later {file} has no mark. {reason}")
    elif other.account and not counted.account:
        return Flag(Status.DUPLICATE, f"It came from no account, yet takes the place of {file}.")
    elif any(other.graded.score_fractions) and not any(counted.graded.score_fractions):
        return Flag(Status.DUPLICATE, f"It earns nothing, yet takes the place of {file}.")
    elif counted.owner_override or _has_same_results(counted.graded, other.graded):
        return None
    elif not _is_certainly_later(counted, other):
        return Flag(Status.DUPLICATE, f"It may not be later than {file}, which has other answers.")
    elif _could_be_from_classmate(counted, other):
        return Flag(Status.DUPLICATE, f"It has the id in {file}, and scores less than that file.")
    return None


def _could_be_from_classmate(submission: AttributedSubmission, other: AttributedSubmission) -> bool:
    """Return whether only its typed id makes `submission` replace a better file of another name."""
    new, old = submission.graded, other.graded
    return (
        not (submission.account or new.is_migrated)
        and remove_repeat_suffix(new.file) != remove_repeat_suffix(old.file)
        and sum(new.score_fractions) < sum(old.score_fractions)
    )


def _is_certainly_later(submission: AttributedSubmission, other: AttributedSubmission) -> bool:
    """Return whether the LMS says so, or it was graded later and no student's clock disagrees."""
    new, old = submission.graded, other.graded
    if new.is_migrated and old.is_migrated:
        return True
    if _get_attachment_id(submission) and _get_attachment_id(other):
        return _get_attachment_id(submission) > _get_attachment_id(other)
    return new.first_run > old.first_run and not 0 < new.last_answer_time < old.last_answer_time


def _has_same_results(graded: GradedSubmission, other: GradedSubmission) -> bool:
    return (
        graded.score_fractions == other.score_fractions
        and graded.written_digests == other.written_digests
    )


def _order_by_roster(
    submissions: list[AttributedSubmission], students: list[RosterStudent]
) -> list[Attribution]:
    """Return a row for each student and file. Each member of a group has the group's files."""
    by_owner: dict[Hashable, list[AttributedSubmission | None]] = defaultdict(list)
    for each in submissions:
        by_owner[each.owner_key].append(each)
    listed = [
        Attribution(student.id or (each.student if each else ""), student, each)
        for student in students
        for each in by_owner.get(_get_owner_key(student), [None])
    ]
    unlisted = [
        Attribution(each.student, None, each) for each in submissions if not each.roster_student
    ]
    return listed + sorted(
        unlisted, key=lambda each: (not each.student, normalize_id(each.student), each.file)
    )
