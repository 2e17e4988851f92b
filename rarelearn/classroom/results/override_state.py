"""Apply ``marks.csv`` in one run of ``grade``, and store what the next run needs to know of it."""

from ..assignment.model import Assignment
from ..gradebook.history import SubmissionHistory
from ..gradebook.override_matching import OverrideHistory
from ..gradebook.overrides import GradeOverride, OverrideTable, parse_points
from ..gradebook.scoring import Gradebook
from ..lms.roster import Roster
from ..notebook.identity import normalize_id
from . import migration, publish
from .store import Setting, Store


def build_gradebook(
    assignment: Assignment,
    store: Store,
    history: SubmissionHistory,
    roster: Roster | None,
    groups: Roster | None,
    table: OverrideTable,
) -> Gradebook:
    """Return the gradebook, and store which submission each row of `table` is about."""
    override_history = OverrideHistory(
        store.run_number,
        store.get(Setting.OWNER_OVERRIDE_RUNS) or {},
        migration.read_override_versions(store),
    )
    gradebook = Gradebook(assignment, history.submissions, roster, table, override_history, groups)
    store.set(Setting.OWNER_OVERRIDE_RUNS, gradebook.override_history.first_runs)
    store.set(Setting.OVERRIDE_VERSIONS, gradebook.override_history.versions)
    return gradebook


def report_inactive_overrides(gradebook: Gradebook, store: Store) -> list[str]:
    """Return messages that list the marks that have left ``marks.csv``, or that do not apply."""
    table = gradebook.override_table
    previous = [GradeOverride(*cells) for cells in store.get(Setting.OVERRIDES) or []]
    store.set(Setting.OVERRIDES, [override for override in table.overrides if override.points])

    def get_identity(override: GradeOverride) -> tuple[object, ...]:
        return normalize_id(override.student), override.question, parse_points(override.points)

    identities = set(map(get_identity, table.overrides))
    removed = [override for override in previous if get_identity(override) not in identities]
    stale = [
        override
        for row in gradebook.rows
        for target, override in row.stale_overrides.items()
        if target not in row.overrides and row.is_uploadable
    ]
    messages = []
    for description, overrides in [
        ("were removed or changed since the last run", removed),
        ("were for other submissions, and are not applied", stale),
    ]:
        if overrides:
            messages.append(f"These lines of {publish.OVERRIDES_FILE} {description}:")
            messages += [f"  {table.format_line(each)}" for each in dict.fromkeys(overrides)]
    return messages


def list_blank_overrides(gradebook: Gradebook) -> list[GradeOverride]:
    """Return a row with no points for each written answer, in the order of its question's page."""
    overrides = (
        GradeOverride(row.override_key, name)
        for name in gradebook.assignment.written
        for row in gradebook.rows
        if name in row.pending_questions
    )
    return list(dict.fromkeys(overrides))
