"""Parse a submitted notebook without running it: its student id, assignment and records."""

import ast
import contextlib
import json
import re
import warnings
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..status import Status, SubmissionError
from .id_change_notice import IdChangeNotice, parse_id_change_notice
from .identity import MAX_ID_LENGTH, QUESTION_HEADING_PATTERN, normalize_id
from .payloads import PAYLOAD_PATTERN, SIGNATURE_PREFIX
from .records import CellRecord, RecordedAnswer, parse_records

_MAX_CELLS = 1000
_STUDENT_ID_PATTERN = re.compile(r"(?m)^[ \t]{0,20}student_id[ \t]{0,20}=(?!=)(.{0,300})")
_POOL_ENTRY_PATTERN = re.compile(
    rf"({SIGNATURE_PREFIX}\w{{16}}|\b[0-9a-f]{{8}}){PAYLOAD_PATTERN.pattern}"
)


class DisplayedVariant(NamedTuple):
    """Evidence, from a question heading or a recorded answer, of which variant a student saw."""

    question_number: int
    student: str
    variant_digest: str


@dataclass
class SavedCell:
    """One cell of a saved notebook.

    Attributes
    ----------
    number : int
        Its 1-based position among the notebook's cells of every type.
    execution_count : int
        0 if it has not been run.
    text : str
        Its outputs as plain text.
    error : str
        The error among its outputs, as ``Name: message``, or "".
    records, id_change_notice
        Those elements of the notebook format, parsed from its outputs.
    """

    number: int
    is_code: bool
    source: str
    id: str = ""
    has_answer_tag: bool = False
    execution_count: int = 0
    text: str = ""
    error: str = ""
    records: list[CellRecord] = field(default_factory=list)
    id_change_notice: IdChangeNotice = IdChangeNotice()


@dataclass
class Submission:
    """A parsed notebook. None of its content has been verified.

    Attributes
    ----------
    cells : list of SavedCell
    student : str
        The student id as it was typed, or "" if there is none.
    assignment_metadata : dict
        Any ``title``, ``format``, ``feedback``, ``questions`` and ``version`` that it declares.
    payloads : dict
        Each question's pool, by its signature or fingerprint. They are removed from cell sources.
    """

    cells: list[SavedCell]
    student: str = ""
    assignment_metadata: dict[str, Any] = field(default_factory=dict)
    payloads: dict[str, str] = field(default_factory=dict)

    @property
    def records(self) -> list[CellRecord]:
        """The records in the outputs of all cells."""
        return [record for cell in self.cells for record in cell.records]

    @property
    def answers(self) -> list[RecordedAnswer]:
        """Every recorded answer, including superseded ones."""
        return [answer for record in self.records for answer in record.answers]

    @property
    def displayed_variants(self) -> list[DisplayedVariant]:
        """The variant of each question heading in the outputs, and then of each answer."""
        from_headings = [
            DisplayedVariant(int(heading[1]), heading[2], heading[3])
            for cell in self.cells
            if (heading := QUESTION_HEADING_PATTERN.search(cell.text))
        ]
        return from_headings + [
            DisplayedVariant(answer.question, answer.student, answer.variant_digest)
            for answer in self.answers
        ]

    @property
    def student_ids(self) -> list[str]:
        """The student id of each displayed variant, and then those in id change notices."""
        return [
            *(displayed.student for displayed in self.displayed_variants),
            *(student for cell in self.cells for student in cell.id_change_notice.earlier_ids),
        ]


def parse_submission(content: bytes) -> Submission:
    """Return the parsed notebook. Raise `SubmissionError` if it is unreadable or too large."""
    if not content.strip():
        raise SubmissionError(Status.UNREADABLE, "The file is empty.")
    try:
        notebook = json.loads(content)
        if len(notebook["cells"]) > _MAX_CELLS:
            raise SubmissionError(Status.TOO_LARGE, f"It has more than {_MAX_CELLS:,} cells.")
        submission = Submission(
            [_parse_cell(number, cell) for number, cell in enumerate(notebook["cells"], start=1)]
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        if content.lstrip().startswith(b"{") and b'"cells"' in content[:1000]:
            raise SubmissionError(
                Status.UNREADABLE, "The notebook is cut short or damaged."
            ) from None
        raise SubmissionError(Status.UNREADABLE, "It is not a Jupyter notebook.") from None
    with contextlib.suppress(LookupError, TypeError, ValueError):
        submission.assignment_metadata = dict(notebook["metadata"]["rarelearn"])
    for cell in submission.cells:
        submission.payloads |= _POOL_ENTRY_PATTERN.findall(cell.source)
        cell.source = PAYLOAD_PATTERN.sub("", cell.source)
    _update_from_setup_code(submission)
    return submission


def _join_lines(multiline: Any) -> str:
    """Return an nbformat multiline value, a string or a list of lines, with LF line endings."""
    return "".join(multiline).replace("\r\n", "\n")


def _parse_cell(number: int, raw_cell: Any) -> SavedCell:
    """Return a parsed cell. Only its type and source must be valid: other damage is ignored."""
    cell = SavedCell(
        number,
        is_code=raw_cell["cell_type"] == "code",
        source=_join_lines(raw_cell.get("source") or ""),
        id=str(raw_cell.get("id")),
    )
    with contextlib.suppress(LookupError, TypeError):
        cell.has_answer_tag = "answer" in raw_cell["metadata"]["tags"]
    if isinstance(execution_count := raw_cell.get("execution_count"), int):
        cell.execution_count = execution_count
    if not isinstance(outputs := raw_cell.get("outputs"), list):
        return cell
    for output in outputs:
        with contextlib.suppress(LookupError, TypeError, AttributeError):
            if "ename" in output:
                cell.error = f"{output['ename']}: {output['evalue']}"[:300]
            cell.text += _join_lines(output["data"].get("text/plain", ""))[:20_000] + "\n"
            cell.records += parse_records(_join_lines(output["data"]["text/html"]))
    cell.id_change_notice = parse_id_change_notice(cell.text)
    return cell


def _update_from_setup_code(submission: Submission) -> None:
    """Set the student id and assignment metadata from the last ``rl.assignment(...)`` call.

    The code takes precedence over the notebook's metadata, which some editors drop.
    """
    code = "\n".join(
        cell.source for cell in submission.cells if cell.is_code or "rl.assignment(" in cell.source
    )
    before, _, after = code.rpartition("rl.assignment(")
    # In order of precedence: nearest above the call, and then nearest below it.
    id_expressions = (
        _STUDENT_ID_PATTERN.findall(before)[::-1][:20] + _STUDENT_ID_PATTERN.findall(after)[:20]
    )
    if before and (call := _parse_call_arguments(after)):
        with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
            arguments = {
                str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords
            }
            arguments["questions"] = [list(item) for item in dict(arguments["questions"]).items()]
            submission.assignment_metadata |= arguments
        if call.args and isinstance(call.args[0], ast.Constant):
            id_expressions.insert(0, repr(call.args[0].value))
    candidates = [
        *map(_parse_id_literal, id_expressions),
        *(displayed.student for displayed in submission.displayed_variants),
    ]
    valid_ids = (text for text in candidates if len(text) <= MAX_ID_LENGTH and normalize_id(text))
    submission.student = " ".join(next(valid_ids, "").split())


def _parse_call_arguments(code: str) -> ast.Call | None:
    """Return the call whose argument list starts `code`, just after its opening parenthesis."""
    for parenthesis in list(re.finditer(r"\)", code[:20_000]))[:30]:
        if isinstance(node := _parse_expression(f"f({code[: parenthesis.end()]}"), ast.Call):
            return node
    return None


def _parse_expression(code: str) -> ast.expr | None:
    """Return the syntax tree of `code`, or None if it is not a valid expression."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(code.strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def _parse_id_literal(expression: str) -> str:
    """Return the id in the `expression` after ``student_id =``, or "" if it is not a literal."""
    node = _parse_expression(expression)
    if isinstance(node, ast.Constant) and type(node.value) in (str, int, float):
        return str(node.value)
    # 007 and curly quotes are syntax errors, but the intended id is unambiguous.
    id_match = re.fullmatch(r"[\"'‘’“”]*([\w.@-]+)[\"'‘’“”]*", expression.partition("#")[0].strip())
    return id_match[1] if id_match and node is None else ""
