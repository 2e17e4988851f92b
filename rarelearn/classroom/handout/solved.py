"""Build a student's notebook with correct answers, and the outputs that running it would give."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...practice.parts.base import JsonObject
from ..assignment.model import Assignment
from ..student.api import StudentAssignment, VariantGetter
from ..student.recorder import MimeBundle, Recorder
from .builder import build_handout
from .pools import get_student_variant


def build_solved_notebook(assignment: Assignment, student: str) -> JsonObject:
    """Return the solved notebook. No cell is run: the keys are recorded as the answers."""
    notebook = build_handout(assignment, student)
    recorder = Recorder(assignment.title)
    recorder.set_student(student)
    variant_getters: list[VariantGetter] = [
        partial(get_student_variant, assignment, exercise, secret_key=assignment.sealing_key)
        for exercise in assignment.exercises
    ]
    student_assignment = StudentAssignment(
        assignment.title, assignment.feedback == "full", variant_getters, recorder
    )
    code_cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for execution_count, cell in enumerate(code_cells, start=1):
        bundles = [
            _simulate_cell(student_assignment, cell["id"]),
            recorder.finish_cell(cell["source"]),
        ]
        cell["execution_count"] = execution_count
        cell["outputs"] = [
            {"output_type": "display_data", "data": bundle, "metadata": {}}
            for bundle in bundles
            if bundle
        ]
    return notebook


def _simulate_cell(assignment: StudentAssignment, cell_id: str) -> MimeBundle:
    """Return what a solved code cell would display, and record any answers that it would check."""
    kind, _, number = cell_id.partition("-")
    if kind == "student":
        return _build_mime_bundle(assignment)
    if kind == "question":
        return _build_mime_bundle(assignment.question(int(number)))
    if kind != "answer":
        return assignment.render_summary()
    variant = assignment.get_variant(int(number))
    keys = {part.name: part.get_correct_answer(variant.values) for part in variant.exercise.parts}
    answers = replace(variant, strict=False).serialize_answers(keys)  # a key may use any library
    worked_code = variant.values.fill(variant.exercise.code)
    sources = {name: worked_code for name, key in keys.items() if callable(key)}
    assignment.recorder.record_answers(int(number), variant, answers, sources)
    feedback = variant.grade_answers(answers, assignment.has_full_feedback)
    return _build_mime_bundle(assignment.present_feedback(feedback))


def _build_mime_bundle(value: Any) -> MimeBundle:
    html = {"text/html": value._repr_html_()} if hasattr(value, "_repr_html_") else {}
    return {"text/plain": repr(value)} | html
