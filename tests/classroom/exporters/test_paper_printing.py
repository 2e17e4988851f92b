"""The pages of a paper quiz, as Chromium prints them."""

import io
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from rarelearn.course import catalog
from tests.classroom.helpers import require_or_skip, run_cli, write_sealed_assignment

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("course_directory")]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Each block is too tall to share a page, so a version with n blocks has n pages.
SET_PAGE_COUNTS_SCRIPT = """counts => document.querySelectorAll(".sheet").forEach((sheet, i) => {
    sheet.innerHTML = '<article style="height: 170mm">Question</article>'.repeat(counts[i]);
})"""


@pytest.fixture
def page():
    """A browser page, with a quiz of four versions exported to the working directory."""
    require_or_skip(CHROMIUM, "Chromium is not on PATH")
    write_sealed_assignment()
    assert run_cli("export paper quiz.toml -o quiz.html") == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM).new_page()


def print_pages(page, paper_size="A4"):
    """Return the text of each printed page."""
    pdf = PdfReader(io.BytesIO(page.pdf(format=paper_size)))
    return [" ".join(pdf_page.extract_text().split()) for pdf_page in pdf.pages]


@pytest.mark.parametrize("paper_size", ["A4", "Letter"])
def test_each_version_is_padded_to_an_even_number_of_numbered_pages(page, paper_size):
    page.goto(Path("quiz.html").resolve().as_uri())
    page.evaluate(SET_PAGE_COUNTS_SCRIPT, [1, 2, 3, 1])
    footers = re.findall(r"Version (\w), page (\d)", " ".join(print_pages(page, paper_size)))
    expected = ["A1", "A2", "B1", "B2", "C1", "C2", "C3", "C4", "D1", "D2"]
    assert [letter + number for letter, number in footers] == expected


def test_every_page_has_version_page_number_and_name_line(page):
    page.goto(Path("quiz.html").resolve().as_uri())
    texts = print_pages(page)
    assert len(texts) >= 8
    for text in texts:
        assert re.search(r"Version [A-D], page \d", text)
        assert "Name ____" in text


def test_key_lists_one_mistake_per_line(page):
    page.goto(Path("quiz-key.html").resolve().as_uri())
    lines = page.locator(".key td:last-child").first.inner_text().splitlines()
    expected = catalog.find_exercise("mean-log-loss").parts[0].get_mistake_names()
    assert len(lines) > 1
    assert {line.partition(": ")[2] for line in lines} <= set(expected)
