"""Convert a gradebook to what an LMS imports: ``upload.csv``, and the names in ``feedback.zip``."""

from collections import defaultdict

from ..assignment.model import Assignment
from ..csv_tables import format_points
from ..gradebook.overrides import TOTAL
from ..gradebook.roster_index import RosterIndex
from ..gradebook.rows import GradebookRow
from ..gradebook.scoring import Gradebook
from ..lms.base import Account, FinalGrade, Upload, UploadRequest, format_id_list
from ..lms.registry import detect_lms
from ..lms.roster import Roster
from ..notebook.identity import normalize_id


def build_upload(gradebook: Gradebook, column_name: str | None) -> Upload:
    """Return the final scores in the format of the roster's LMS. `column_name` is ``--column``.

    With a roster, only its students are uploaded. Without one, each row's `student` is its id.
    """
    assignment = gradebook.assignment
    roster_index = gradebook.roster_index
    roster = roster_index.roster if roster_index else Roster(["student"], [])
    grades = [
        _create_final_grade(assignment, row)
        for row in gradebook.rows
        if row.is_uploadable and (row.roster_student or not roster_index)
    ]
    id_column = roster_index.id_column if roster_index else 0
    rows, messages = detect_lms(roster).build_upload(
        UploadRequest(
            roster, id_column, assignment.title, assignment.max_score, column_name, grades
        )
    )
    if roster_index and (ids := roster_index.unlisted_member_ids):
        messages.append(
            f"--groups lists students who are not on the roster: {format_id_list(ids)}."
        )
    names = assign_feedback_file_names(gradebook)
    if names and (
        ids := [row.student for row in gradebook.rows if row.is_uploadable and not names.get(row)]
    ):
        messages.append(
            f"The LMS cannot deliver feedback.zip to {format_id_list(ids)}. "
            "Send them their pages from feedback/."
        )
    return Upload(rows, messages)


def _create_final_grade(assignment: Assignment, row: GradebookRow) -> FinalGrade:
    comments = list(row.comments.get(TOTAL, []))
    question_scores = []
    for number, (question, max_points) in enumerate(assignment.points.items(), start=1):
        comments += [f"Question {number}: {text}" for text in row.comments.get(question, [])]
        if question in row.scores and TOTAL not in row.overrides:
            points = format_points(round(row.scores[question], 2))
            question_scores.append(f"Question {number}: {points} of {max_points:g}")
    return FinalGrade(
        student=row.student,
        cells=list(row.roster_student.cells) if row.roster_student else [row.student],
        account_id=row.roster_student.account_id if row.roster_student else "",
        score=row.total or 0,
        has_total_override=TOTAL in row.overrides,
        comments=comments,
        question_scores=question_scores,
    )


def assign_feedback_file_names(gradebook: Gradebook) -> dict[GradebookRow, str | None]:
    """Return the name in ``feedback.zip`` by which the LMS delivers each uploadable row's page.

    The members of a group can share a name. It is None if their points or comments differ, because
    each would see the others'. A row that no name reaches is omitted.
    """
    rows_by_name = defaultdict(list)
    for row in gradebook.rows:
        if row.is_uploadable and (name := _find_feedback_file_name(gradebook.roster_index, row)):
            rows_by_name[name].append(row)
    names: dict[GradebookRow, str | None] = {}
    for name, rows in rows_by_name.items():
        results = [(row.file, row.total, row.scores, row.comments) for row in rows]
        is_identical = all(result == results[0] for result in results)
        names |= dict.fromkeys(rows, name if is_identical else None)
    return names


def _find_feedback_file_name(roster_index: RosterIndex | None, row: GradebookRow) -> str | None:
    """Return the name that reaches the student of `row`. The roster's LMS chooses first."""
    account = _find_indirect_account(roster_index, row) if roster_index else None
    if roster_index and roster_index.has_group_accounts:
        # The student is not passed, because the LMS would read their id as a group's.
        return roster_index.lms.get_feedback_file_name(account, None)
    account = account or row.find_feedback_account()
    for source in (roster_index, account):
        if source and (name := source.lms.get_feedback_file_name(account, row.roster_student)):
            return name
    return None


def _find_indirect_account(roster_index: RosterIndex, row: GradebookRow) -> Account | None:
    """Return an account of `row` that reaches its student, although the roster lacks its id.

    It is their group's, or one that has only their name, or one that no student matches
    and that has their typed id, if it is anonymous or ``marks.csv`` accepts its file.
    """
    if not (student := row.roster_student):
        return None
    for submission in row.all_submissions:
        if not (account := submission.account):
            continue
        if holder := roster_index.find_by_account(account):
            is_shared = account.lms.shares_feedback_with_group or roster_index.is_named_for_group(
                account
            )
            is_reached = (bool(is_shared and student.group) and holder.group == student.group) or (
                holder is student and not account.lms.has_account_ids_in_file_names
            )
        else:
            has_own_id = normalize_id(submission.graded.student) in student.ids
            is_accepted = (
                submission.owner_override and not account.lms.has_account_ids_in_file_names
            )
            is_reached = has_own_id and bool(is_accepted or not roster_index.can_look_up(account))
        if is_reached:
            return account
    return None
