"""Build an assignment's source notebook for nbgrader."""

from ...practice.parts.base import JsonObject
from ..assignment.model import Assignment
from ..handout.builder import build_handout, create_code_cell, format_string_literal
from ..handout.pools import build_pool_payload


def build_source_notebook(assignment: Assignment) -> JsonObject:
    """Return the handout, with a hidden test for each part after its answer cell.

    Answer cells have no nbgrader metadata, so that nbgrader releases their stubs unchanged, and
    does not fail when a student duplicates one.
    """
    notebook = build_handout(assignment, format_version=1)
    cells = notebook["cells"]
    cell_by_id = {cell["id"]: cell for cell in cells}
    for number, exercise in enumerate(assignment.exercises, start=1):
        payload_literal = (
            format_string_literal(build_pool_payload(assignment, exercise, include_keys=True))
            if assignment.sealing_key or assignment.is_custom(exercise)
            else "None"
        )
        answer_index = cells.index(cell_by_id[f"answer-{number}"])
        part_points = assignment.get_part_points(exercise)
        for part_number, (part_name, points) in enumerate(part_points.items(), start=1):
            arguments = map(format_string_literal, [assignment.title, exercise.id, part_name])
            source = (
                f"# This cell marks `{part_name}` after you hand in.\n"
                "### BEGIN HIDDEN TESTS\n"
                "from rarelearn.classroom.student import require as _require\n\n"
                f"_require({', '.join(arguments)}, globals(), {payload_literal}, {points!r})\n"
                "### END HIDDEN TESTS"
            )
            metadata = _build_cell_metadata(f"{exercise.id}-{part_name}", points, is_manual=False)
            cells.insert(
                answer_index + part_number,
                create_code_cell(source, f"test-{number}-{part_number}", nbgrader=metadata),
            )
    for name in assignment.written:
        cell = cell_by_id[f"written-{assignment.get_question_number(name)}"]
        cell["metadata"]["nbgrader"] = _build_cell_metadata(
            name, assignment.points[name], is_manual=True
        )
    return notebook


def _build_cell_metadata(grade_id: str, points: float, is_manual: bool) -> JsonObject:
    """Return nbgrader's metadata for a manually graded answer, or for an autograder test."""
    return {
        "schema_version": 3,
        "grade_id": grade_id,
        "points": points,
        "grade": True,
        "locked": not is_manual,
        "solution": is_manual,
        "task": False,
    }


def list_unsupported_features(assignment: Assignment) -> list[str]:
    """Return the features that ``rarelearn grade`` applies to `assignment`, and nbgrader lacks."""
    parts = [part for exercise in assignment.exercises for part in exercise.parts]
    is_used_by_feature = {
        "marks for a part that follows from an earlier slip": any(part.follows for part in parts),
        "limits on libraries": any(getattr(part, "libraries", None) is not None for part in parts),
        "rubrics": any(question.rubric for question in assignment.written.values()),
        "the report on copying": True,
    }
    return [feature for feature, is_used in is_used_by_feature.items() if is_used]
