"""Read the cells of an Excel workbook as text."""

import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

_MAX_UNCOMPRESSED_MB = 100
_MAX_CELL_COUNT = 5_000_000
_MAX_EXACT_NUMBER = 10**15  # a spreadsheet keeps 15 significant digits


def read_workbook_rows(path: Path) -> list[list[str]]:
    """Return the non-empty rows of the first visible sheet of the .xlsx file at `path`.

    Raises
    ------
    ValueError
        If the file is damaged, encrypted, or over a size limit.
    """
    with path.open("rb") as file:
        try:
            size = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            rows = _read_first_sheet(file) if size <= _MAX_UNCOMPRESSED_MB * 2**20 else None
        except Exception:  # a corrupt workbook raises many exception types
            raise ValueError(
                f"{path} is damaged, has a password, or is not an .xlsx workbook. Save it as CSV."
            ) from None
    if rows is None:
        raise ValueError(
            f"{path} exceeds the limit of {_MAX_UNCOMPRESSED_MB} MB uncompressed, or of "
            f"{_MAX_CELL_COUNT:,} cells. Save it as CSV."
        )
    return rows


def _read_first_sheet(file: Any) -> list[list[str]] | None:
    """Return the rows without their trailing empty cells, or None if there are too many cells."""
    import openpyxl

    rows = []
    cell_count = 0
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it drops
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheet = next(sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
        sheet.reset_dimensions()  # some exporters state a wrong size
        for cells in sheet.iter_rows():
            cell_count += len(cells) or 1
            if cell_count > _MAX_CELL_COUNT:
                return None
            row = [_format_cell(cell) for cell in cells]
            while row and not row[-1]:
                row.pop()
            if row:
                rows.append(row)
    return rows


def _format_cell(cell: Any) -> str:
    """Return the text of `cell`. An integer has all its digits, unless the workbook lost some."""
    value = cell.value
    if type(value) not in (int, float) or value % 1:
        return "" if value is None else str(value).strip()
    if value >= _MAX_EXACT_NUMBER:
        return f"{value:.5E}"
    width = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
    return str(int(value)).zfill(width)
