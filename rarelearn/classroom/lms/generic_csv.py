"""The fallback for a roster that no supported LMS exported, or for no roster."""

from typing import override

from ..csv_tables import format_points
from .base import Lms, Upload, UploadRequest, describe_grade_column
from .roster import Roster


class GenericCsv(Lms):
    """A plain CSV roster. It has no accounts."""

    name = "CSV"

    @override
    def matches_roster(self, roster: Roster) -> bool:
        return True

    @override
    def build_upload(self, request: UploadRequest) -> Upload:
        """Return two columns, the id and the score, for each student who has an id."""
        header = [request.roster.columns[request.id_column], request.column_name or request.title]
        rows = [
            [grade.cells[request.id_column], format_points(grade.score)]
            for grade in request.grades
            if grade.cells[request.id_column]
        ]
        return Upload([header, *rows], [describe_grade_column(header[1])])
