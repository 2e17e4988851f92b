"""The notebook that returns feedback through Canvas, as JupyterLab shows it."""

import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.classroom.helpers import QUIZ, build_recorded_notebook, run_grade_command
from tests.classroom.lms.helpers import write_roster
from tests.course.test_browser import CHROMIUM, CHROMIUM_OFFLINE_FLAGS, run_lab_server

MARKUP = r"$x$ $$y$$ \(z\) \begin{a}b\end{a} **bold** `code` <b>b</b> [a](b) @@0@@ &amp;"
APPEND_FORMULA_SCRIPT = """() => {
    const notebook = jupyterapp.shell.currentWidget.model.sharedModel;
    notebook.addCell({cell_type: "markdown", source: "$x$"});
}"""


@pytest.mark.slow
def test_jupyterlab_shows_markup_in_feedback_as_text(course_directory):
    notebook = build_recorded_notebook(QUIZ, "2001", mean_loss=9)
    run_grade_command({"astudent_101_9001_$a$.ipynb": notebook}, write_roster("canvas"))
    Path("out/marks.csv").write_text(f'student,question,points,comment\n2001,1,,"{MARKUP}\n\n# b"')
    run_grade_command({})
    content = zipfile.ZipFile("out/feedback.zip").read("astudent_101_9001_feedback.ipynb")
    with run_lab_server(Path.cwd()) as url, sync_playwright() as playwright:
        Path("rarelearn-course/hw1.ipynb").write_bytes(content)
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_OFFLINE_FLAGS)
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{url.partition('/lab')[0]}/lab/tree/hw1.ipynb?{url.partition('?')[2]}")
        cell = page.locator(".jp-MarkdownOutput", has_text="13 of 15 points")
        expect(cell).to_be_visible(timeout=120_000)
        # Typesetting is asynchronous. When a later cell has its formula, this one is done too.
        page.evaluate(APPEND_FORMULA_SCRIPT)
        expect(page.locator("mjx-container").last).to_be_attached(timeout=60_000)
        assert cell.locator("mjx-container").count() == 0
        expect(cell).to_contain_text(f"{MARKUP} # b")
