"""Edit a results directory as an instructor does."""

import csv
import re
from pathlib import Path

from tests.classroom.helpers import read_gradebook_rows, run_grade_command

HEADER = "student,question,points,comment\n"


def append_overrides(*lines):
    """Add `lines` to ``marks.csv``, grade again, and return the exit status."""
    with Path("out/marks.csv").open("a", encoding="utf-8") as file:
        file.writelines(f"\n{line}\n" for line in lines)
    return run_grade_command({})


def save_gradebook(changes, rows=None, delimiter=";", encoding="cp1252"):
    """Save `rows`, with `changes` by student, as a spreadsheet does: sorted, with ids rounded."""
    rows = rows or read_gradebook_rows(Path("out"))
    with Path("out/gradebook.csv").open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        for row in reversed(rows):
            cells = row | changes.get(row["student"], {})
            writer.writerow({column: round_long_number(cell) for column, cell in cells.items()})


def round_long_number(cell):
    return f"{int(cell):.5E}" if re.fullmatch(r"\d{12,}", cell) else cell
