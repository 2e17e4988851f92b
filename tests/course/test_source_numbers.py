"""The course against its two source texts. Select one lesson with ``-k L03``."""

import re
from pathlib import Path

import nbformat
import pytest

from rarelearn.course.syllabus import LESSONS
from tests.course.source_numbers import SOURCE_NUMBERS

ROOT = Path(__file__).parents[2]
parametrize_numbers = pytest.mark.parametrize(
    "number",
    SOURCE_NUMBERS,
    ids=lambda number: f"L{number.lesson:02}-{number.location}-{number.text}",
)


@parametrize_numbers
def test_recomputed_number_matches_its_printed_digits(number):
    expected = number.correction or number.text
    decimals = len(expected.rstrip("%").partition(".")[2])
    assert f"{number.compute():.{decimals}{'%' if '%' in expected else 'f'}}" == expected


@parametrize_numbers
def test_number_appears_in_its_lesson(number):
    notebook = nbformat.read(ROOT / "lessons" / f"{LESSONS[number.lesson].stem}.ipynb", 4)
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            texts.append(output.get("text") or output.data.get("text/plain", ""))
    assert re.search(
        rf"(?<![\d.]){re.escape(number.correction or number.text)}(?!\.?\d)", "\n".join(texts)
    )


@pytest.mark.parametrize(
    "number",
    [number for number in SOURCE_NUMBERS if number.correction],
    ids=lambda number: number.text,
)
def test_misprint_is_listed_in_the_errata(number):
    errata = (ROOT / "docs/errata.md").read_text(encoding="utf-8").splitlines()
    assert any(number.text in line and number.correction in line for line in errata)
