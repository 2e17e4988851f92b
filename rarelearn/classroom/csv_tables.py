"""Read CSV files as LMSs and spreadsheets save them, and write ones that are safe to open."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from .._files import read_text
from .workbooks import read_workbook_rows

Rows = list[list[str]]

_MAX_COLUMNS = 2000
_MAX_HEADER_SEARCH_ROWS = 30
_DELIMITERS = ",;\t|"
_BINARY_SIGNATURES = (b"\xd0\xcf\x11\xe0", b"PK\3\4")  # of an OLE file and of a zip archive
_FORMULA_START = r'(?=[ "]*[=+\-@])'


class CsvTable(NamedTuple):
    """A file's header, its other rows, and the character that separates its cells."""

    columns: list[str]
    rows: Rows
    delimiter: str = ","


def normalize_header(header: str) -> str:
    """Return `header` in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", header.casefold())


def is_placeholder_header(header: str) -> bool:
    """Return whether `header` has the form that `read_csv_table` gives to an unnamed column."""
    return bool(re.fullmatch(r"column \d+", header))


def format_points(points: float) -> str:
    """Return `points` with at most 4 decimals.

    Examples
    --------
    >>> format_points(2 / 3), format_points(10.0)
    ('0.6667', '10')
    """
    return f"{points:.4f}".rstrip("0").rstrip(".")


def escape_formula(cell: str) -> str:
    """Return `cell` escaped so that no spreadsheet evaluates it, even one that splits at ``;``.

    Examples
    --------
    >>> escape_formula("=1+1"), escape_formula("-2.5")
    ("'=1+1", '-2.5')
    """
    if re.fullmatch(r"[-+]?[\d.,]*", cell):
        return cell
    return re.sub(rf"(^|[;\t\r\n]){_FORMULA_START}", r"\1'", cell)


def _unescape_formula(cell: str) -> str:
    return re.sub(rf"(^|[;\t\n])'{_FORMULA_START}", r"\1", cell)


def serialize_csv(
    rows: Iterable[Iterable[str]], for_excel: bool = True, delimiter: str = ","
) -> bytes:
    """Return `rows` as UTF-8 CSV. `for_excel` adds a byte-order mark, unless the text is ASCII."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(map(escape_formula, row) for row in rows)
    text = buffer.getvalue()
    return text.encode("utf-8-sig" if for_excel and not text.isascii() else "utf-8", "replace")


def read_csv_table(path: Path, known_headers: Collection[str]) -> CsvTable:
    """Return the header and the rows of a CSV or .xlsx file, detecting its delimiter and header.

    The header row is the one that has any of `known_headers`, which are normalized. Rows above it,
    repeats of it, and empty rows and columns are dropped. An unnamed column is called ``column N``.
    """
    rows, delimiter = _read_padded_rows(path, known_headers)
    if not rows:
        return CsvTable([], [])
    width = len(rows[0])
    header_index = _find_header_row(rows, known_headers)
    if header_index is None:  # the headers are in another language, or there are none
        usual_count = Counter(map(_count_filled_cells, reversed(rows))).most_common(1)[0][0]
        header_index = next(
            i for i, row in enumerate(rows) if _count_filled_cells(row) >= usual_count
        )
        if not _is_probable_header(rows[header_index], rows[header_index + 1 :]):
            rows.insert(header_index, [""] * width)
    header = rows[header_index]
    body = [row for row in rows[header_index + 1 :] if row != header]
    indices = [i for i in range(width) if header[i] or any(row[i] for row in body)]
    columns = [header[i] or f"column {number}" for number, i in enumerate(indices, start=1)]
    return CsvTable(columns, [[row[i] for i in indices] for row in body], delimiter)


def _read_padded_rows(path: Path, known_headers: Collection[str]) -> tuple[Rows, str]:
    """Return the file's non-empty rows, padded to one width, and the delimiter that fits best."""
    suffix = path.suffix.casefold()
    if suffix in (".ods", ".numbers") or (suffix == ".xls" and _is_binary_workbook(path)):
        raise ValueError(
            f"{path} is a workbook in a format that cannot be read. Save it as CSV or .xlsx."
        )
    if suffix == ".xlsx":
        rows, delimiter = read_workbook_rows(path), ","
    else:
        rows, delimiter = _read_delimited_rows(path, known_headers)
    width = max(map(len, rows), default=0)
    if width > _MAX_COLUMNS:
        raise ValueError(f"{path} has {width:,} columns, but the limit is {_MAX_COLUMNS:,}.")
    return [row + [""] * (width - len(row)) for row in rows], delimiter


def _is_binary_workbook(path: Path) -> bool:
    """Return whether `path` is not text. Blackboard gives the suffix .xls to tab-separated text."""
    with path.open("rb") as file:
        return file.read(4) in _BINARY_SIGNATURES


def _read_delimited_rows(path: Path, known_headers: Collection[str]) -> tuple[Rows, str]:
    text = re.sub(r'\A"?sep=."?\n', "", read_text(path, max_size_mb=20))
    try:
        rows, delimiter = max(
            ((_parse_rows(text, delimiter), delimiter) for delimiter in _DELIMITERS),
            key=lambda candidate: _rank_parse(candidate[0], known_headers),
        )
    except csv.Error as error:
        raise ValueError(f"{path} cannot be read as CSV: {error}.") from None
    multiline_cell = next((cell for row in rows for cell in row if "\n" in cell), None)
    if multiline_cell and text.count('"') % 2:
        line = multiline_cell.partition("\n")[0]
        raise ValueError(f"{path} has a quotation mark that is never closed, before {line!r}.")
    return rows, delimiter


def _parse_rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = ([_unescape_formula(cell).strip() for cell in row] for row in reader)
    return [row for row in rows if any(row)]


def _rank_parse(rows: Rows, known_headers: Collection[str]) -> tuple[bool, int, int]:
    """Return a sort key: whether `rows` have a header, how many share a width, and that width."""
    width_counts = Counter(len(row) for row in rows if len(row) > 1)
    row_count, width = max(
        ((count, width) for width, count in width_counts.items()), default=(0, 1)
    )
    return _find_header_row(rows, known_headers) is not None, row_count, width


def _count_filled_cells(row: list[str]) -> int:
    return sum(map(bool, row))


def _find_header_row(rows: Rows, known_headers: Collection[str]) -> int | None:
    """Return the index of the fullest of the top rows that has one of `known_headers`."""
    indices = [
        i
        for i, row in enumerate(rows[:_MAX_HEADER_SEARCH_ROWS])
        if any(normalize_header(cell) in known_headers for cell in row)
    ]
    return max(indices, key=lambda i: _count_filled_cells(rows[i]), default=None)


def _is_probable_header(row: list[str], rows_below: Rows) -> bool:
    """Return whether `row` has no id or address, and a capitalized word above a column of none."""

    def is_capitalized_word(cell: str) -> bool:
        # A script without letter case, such as Chinese, counts as capitalized.
        return cell[:1].isalpha() and not cell[0].islower() and not re.search(r"[\d@]", cell)

    # A header may state a maximum in brackets, as Blackboard's do.
    return not any(re.search(r"\d\d|@", cell) for cell in row if "[" not in cell) and any(
        is_capitalized_word(cell) and not any(is_capitalized_word(each[i]) for each in rows_below)
        for i, cell in enumerate(row)
    )
