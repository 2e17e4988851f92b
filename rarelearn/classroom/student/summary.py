"""The table in the handout's last cell: the recorded answer that counts for each part."""

from collections.abc import Sequence

from ..._text import format_count
from ...practice.answer_serialization import format_code_span
from ...practice.exercise import Variant
from ...practice.feedback import Note
from ..notebook.id_change_notice import format_id_change_notice
from ..notebook.identity import normalize_id
from ..notebook.records import CellRecord
from .recorder import Recorder, SaveState

_STATUS_LABELS = {
    "correct": "✓ Correct",
    "carried": "→ Right, given your earlier answer",
    "partial": "◐ Partly right",
    "mistake": "✗ Not right",
    "wrong": "✗ Not right",
    "invalid": "? Cannot be marked",
    "received": "Has the right form",
}
_UNLISTED_NOTICE = (
    "Answers from before the kernel started are not listed. They still count if their cells say "
    "“Recorded”."
)
_MISSING_ANSWER_ADVICE = {
    SaveState.CURRENT: "Is an answer missing? Run its cell, with the `check` line at its end.",
    SaveState.STALE: (
        f"{_UNLISTED_NOTICE} **Save, and run this cell again.** If they are still missing, run "
        "all cells."
    ),
    SaveState.UNREADABLE: f"{_UNLISTED_NOTICE} **To list every answer, run all cells.**",
}


def build_summary_note(
    recorder: Recorder, record: CellRecord, variants: Sequence[Variant], has_full_feedback: bool
) -> Note:
    """Return a note with a row for each part. `record` is the summary cell's record."""
    rows = []
    answered_count = 0
    for number, variant in enumerate(variants, start=1):
        values, reasons = _split_answers(record, number)
        verdicts = variant.grade_answers(values, has_full_feedback).parts
        has_unlisted_part = False
        for part in variant.exercise.parts:
            answer_text = ""
            if part.name in values:
                status = verdicts[part.name].status
                answer_text = part.format_answer(values[part.name], 40)
                state = f"{_STATUS_LABELS.get(status, '**Blank**')}."
                if part.follows and has_unlisted_part and status in ("mistake", "wrong"):
                    state = "Not right, unless it follows from an answer that is not listed."
                answered_count += status not in ("invalid", "blank")
            elif part.name in reasons:
                state = reasons[part.name]
            elif recorder.save_state is SaveState.CURRENT:
                state = "**No answer recorded.**"
            else:
                state = "**Not checked** since the kernel started."
            has_unlisted_part |= part.name not in values
            if error := recorder.cell_errors.get(number):
                state += f" Its cell last failed with {format_code_span(error, 120)}."
            cells = [str(number), format_code_span(part.name), answer_text, state]
            rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")

    notice = format_id_change_notice(recorder.id_change_notice)
    lines = [
        f"Student {format_code_span(record.student)}. {notice}".strip(),
        "",
        "| Question | Part | Answer | State |",
        "|--:|:--|:--|:--|",
        *rows,
    ]
    is_complete = answered_count == len(rows)
    if not is_complete:
        lines += ["", _MISSING_ANSWER_ADVICE[recorder.save_state]]
    lines += ["", "Written answers, if the assignment has any, are not listed or counted here."]
    is_count_known = is_complete or recorder.save_state is SaveState.CURRENT
    title = (
        f"{'To hand in' if is_count_known else 'Since the kernel started'}: "
        f"{answered_count} of {format_count(len(rows), 'part')} answered"
    )
    return Note(title, "\n".join(lines), "#009E73" if is_complete else "#E69F00")


def _split_answers(
    record: CellRecord, question_number: int
) -> tuple[dict[str, object], dict[str, str]]:
    """Return a question's values that count, and why its other answers do not, by part name."""
    values: dict[str, object] = {}
    reasons = {}
    unordered_names = set()
    for answer in record.answers:
        if answer.question != question_number:
            continue
        if normalize_id(answer.student) != normalize_id(record.student):
            reasons[answer.part] = (
                "**Out of date**, and not handed in: "
                f"it was for the id {format_code_span(answer.student)}."
            )
        elif repr(values.setdefault(answer.part, answer.value)) != repr(answer.value):
            unordered_names.add(answer.part)  # `repr` makes NaN equal to itself
    for name in unordered_names:
        del values[name]
        reasons[name] = "**Two answers**, in an unknown order. Run the cell with the one you mean."
    return values, reasons
