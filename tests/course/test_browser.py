"""End-to-end tests of `rarelearn lab`, in Chromium."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import rarelearn as rl
from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.course import catalog, workspace
from tests.classroom.helpers import (
    QUIZ,
    QUIZ_TOML,
    build_notebook,
    build_recorded_notebook,
    compute_score,
    get_cell,
    grade_notebook,
    read_scores,
    require_or_skip,
    run_cli,
    run_grade_command,
    save_notebook_json,
)

pytestmark = pytest.mark.slow

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
CHROMIUM_OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
RUN_ALL_CELLS_SCRIPT = """async () => {
    await jupyterapp.shell.currentWidget.sessionContext.ready;
    await jupyterapp.commands.execute("notebook:run-all-cells");
}"""


@contextlib.contextmanager
def run_lab_server(tmp_path):
    """Run `rarelearn lab` with a broken "python3" kernel installed, and yield its URL."""
    require_or_skip(CHROMIUM, "Chromium is not on PATH")
    require_or_skip(not version("ipywidgets").startswith("7."), "JupyterLab needs ipywidgets 8")
    broken_kernelspec = tmp_path / "data/kernels/python3/kernel.json"
    broken_kernelspec.parent.mkdir(parents=True, exist_ok=True)
    broken_kernelspec.write_text(
        json.dumps({"argv": ["false"], "display_name": "Old", "language": "python"})
    )
    settings_directory = tmp_path / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings_directory.mkdir(parents=True, exist_ok=True)
    (settings_directory / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    jupyter_directories = {
        "JUPYTER_DATA_DIR": broken_kernelspec.parents[2],
        "JUPYTER_CONFIG_DIR": tmp_path / "config",
    }
    with socket.create_server(("127.0.0.1", 0)) as probe_socket:
        port = probe_socket.getsockname()[1]
    options = ["--no-browser", "--port", str(port), "--LabApp.expose_app_in_browser=True"]
    options.append("--LabApp.extension_manager=readonly")  # so that it queries no registry
    with subprocess.Popen(
        [sys.executable, "-m", "rarelearn", "lab", *options],
        cwd=tmp_path,
        env=os.environ | jupyter_directories | {"JUPYTER_PREFER_ENV_PATH": "0"},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        url_matches = (
            re.search(r"http://(127.0.0.1|localhost)\S+token=\w+", s) for s in server.stderr
        )
        try:
            yield next(filter(None, url_matches))[0]
        finally:
            server.terminate()
            server.communicate(timeout=60)


@pytest.fixture
def lab_url(tmp_path):
    with run_lab_server(tmp_path) as url:
        yield url


def open_notebook(browser, url, name):
    """Return a page with a notebook open, once its kernel has replied to kernel_info."""
    page = browser.new_page()
    page.set_default_timeout(120_000)
    expect.set_options(timeout=120_000)
    page.goto(re.sub(r"/lab.*\?", f"/lab/tree/{name}?", url))
    page.wait_for_function(f"window.jupyterapp?.shell.currentWidget?.context?.path == {name!r}")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session.kernel.info")
    expect(page.get_by_text("| Idle")).to_be_visible()
    return page


def test_saved_lesson_reopens_with_static_sliders_and_no_unsaved_changes(tmp_path, monkeypatch):
    name = "lessons/09_prior_correction.ipynb"
    is_dirty_script = "jupyterapp.shell.currentWidget.context.model.dirty"
    with sync_playwright() as playwright:
        require_or_skip(CHROMIUM, "Chromium is not on PATH")
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_OFFLINE_FLAGS)
        with run_lab_server(tmp_path) as url:
            page = open_notebook(browser, url, name)
            page.get_by_role("heading", name="What you may not").scroll_into_view_if_needed()
            assert not page.evaluate(is_dirty_script)

            line = page.locator(".cm-line", has_text="question.check(risk=").first
            line.click()  # on a fresh kernel
            page.keyboard.press("End")
            page.keyboard.press("Shift+Home")
            page.keyboard.insert_text("question.check(risk=4 / 23)")
            page.keyboard.press("Control+Enter")
            expect(
                page.locator(".jp-OutputArea").get_by_text("Correct", exact=True)
            ).to_be_visible()
            page.evaluate(RUN_ALL_CELLS_SCRIPT)
            summary = page.locator(".widget-html [role=status]")
            initial_summary = summary.inner_text()
            page.locator(".noUi-handle").first.press("ArrowRight")
            expect(summary).not_to_have_text(initial_summary)
            expect(page.locator(".widget-html details")).to_contain_text(summary.inner_text())
            page.set_viewport_size({"width": 700, "height": 900})
            page.wait_for_function("document.querySelector('.noUi-base').offsetWidth < 300")
            assert page.locator(".noUi-base").first.bounding_box()["width"] > 90
            page.evaluate("jupyterapp.shell.currentWidget.context.save()")
            page.close()

        with run_lab_server(tmp_path) as url:
            page = open_notebook(browser, url, name)
            slider = page.locator(".jp-CodeCell", has_text="rl.explore.")
            expect(slider.locator(".jp-RenderedImage img")).to_have_count(1)
            expect(slider.get_by_role("status")).to_have_text(initial_summary)
            expect(page.locator(".jupyter-widgets, .jp-Dialog, .Toastify__toast")).to_have_count(0)
            assert not page.evaluate(is_dirty_script)

    monkeypatch.chdir(tmp_path / workspace.DEFAULT_DIRECTORY_NAME)
    states = rl.progress().table["state"]
    assert states[states != "new"].to_dict() == {"quick-correct-a-risk": "mastered"}


def test_learner_can_open_a_lesson_run_it_and_move_a_slider(lab_url, tmp_path):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=CHROMIUM, args=CHROMIUM_OFFLINE_FLAGS
        ).new_page()
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        page.goto(lab_url)
        expect(page.get_by_role("heading", name="Predicting rare outcomes")).to_be_visible()
        page.get_by_role("link", name="1. Who pays the log loss").click()
        expect(page.get_by_role("heading", name="1. Who pays the log loss")).to_be_visible()
        expect(page.get_by_text("model not found")).to_have_count(0)

        page.evaluate(RUN_ALL_CELLS_SCRIPT)
        summary = page.locator(".widget-html [role=status]")
        image = page.locator(".widget-image")
        expect(summary).to_contain_text("Mean loss: 0.0480")
        initial_source = image.get_attribute("src")
        page.locator(".noUi-handle").first.press("ArrowRight")  # a third event
        expect(summary).to_contain_text("Mean loss: 0.0639")
        expect(image).not_to_have_attribute("src", initial_source)
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

    assert (tmp_path / "rarelearn-course/lessons/01_log_loss.ipynb").is_file()
    with pytest.raises(urllib.error.HTTPError, match="403") as unauthenticated_error:
        urllib.request.urlopen(lab_url.partition("/lab")[0] + "/api/contents")
    unauthenticated_error.value.close()


def test_handout_score_matches_its_summary_cell(lab_url, tmp_path):
    directory = tmp_path / "rarelearn-course"
    quiz = replace(QUIZ, feedback="full")
    notebook = build_notebook(quiz, "s1", format=3)
    get_cell(notebook, "answer-4").source = get_cell(notebook, "answer-4").source.replace(
        "=payers", "=0"
    )
    save_notebook_json(notebook, directory / "hw.ipynb")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=CHROMIUM, args=CHROMIUM_OFFLINE_FLAGS
        ).new_page()
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        page.goto(re.sub(r"/lab.*\?", "/lab/tree/hw.ipynb?", lab_url))
        expect(page.get_by_role("heading", name="Handing in")).to_be_visible()
        page.evaluate(RUN_ALL_CELLS_SCRIPT)
        table = page.locator(".jp-OutputArea table")
        expect(table.get_by_text("✓ Correct")).to_have_count(6)

        # The student makes an answer incorrect and splits its cell, without rerunning the summary.
        page.locator(".cm-line", has_text="q1.check(").click()
        page.keyboard.press("Home")
        page.keyboard.insert_text("mean_loss = 9\n")
        page.keyboard.press("Control+Enter")
        expect(table.get_by_text("✓ Correct")).to_have_count(5)
        page.locator(".cm-line", has_text="mean_loss = 9").click()
        page.evaluate("jupyterapp.commands.execute('notebook:split-cell-at-cursor').then(() => 0)")
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")

    saved = json.loads((directory / "hw.ipynb").read_bytes())
    result = grade_notebook(saved, quiz)
    assert len(saved["cells"]) == len(notebook.cells) + 1
    assert (compute_score(result), result.graded.flags) == (10, [])


def test_hand_in_that_follows_the_handout_gets_the_score_shown(lab_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path / "rarelearn-course")
    Path("quiz.toml").write_text(f'feedback = "full"\n{QUIZ_TOML}')
    assert run_cli("assign quiz.toml -o hw.ipynb") == 0
    solved = build_notebook(QUIZ, "s1")
    answers = {
        "student_id = ": 'student_id = "s1"',
        "mean_loss = ...": get_cell(solved, "answer-1").source.partition("\n\nq1.check")[0],
        "payers = ...": "payers = 0",
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_OFFLINE_FLAGS)
        page = open_notebook(browser, lab_url, "hw.ipynb")

        def run_cell(text):
            cell = page.locator(".jp-CodeCell", has=page.locator(".cm-line", has_text=text))
            cell.locator(".cm-line", has_text=text).click()
            page.keyboard.press("Control+Enter")
            expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
            return cell

        def save_notebook():
            with page.expect_response(
                lambda response: (
                    response.request.method == "PUT" and "/api/contents/" in response.url
                )
            ):
                page.keyboard.press("Control+s")

        for stub, code in answers.items():
            page.locator(".cm-line", has_text=stub).click()
            page.keyboard.press("End")
            page.keyboard.press("Shift+Home")
            page.keyboard.insert_text(code)
        for text in ["student_id = ", "hw.question(1)", "q1.check(", "hw.question(4)", "q4.check("]:
            run_cell(text)
        save_notebook()
        last_cell = run_cell("hw.summary()")
        expect(last_cell).to_contain_text("To hand in: 2 of 7 parts answered")
        expect(last_cell.get_by_role("row").filter(has_text="✓")).to_contain_text(["mean_loss"])
        expect(last_cell.get_by_role("row").filter(has_text="✗")).to_contain_text(["payers"])
        save_notebook()

    assert run_cli("grade quiz.toml hw.ipynb -o out") == 0
    assert read_scores() == [("s1", "graded", "2")]


def test_report_and_feedback_fit_a_320_pixel_viewport(course_directory):
    require_or_skip(CHROMIUM, "Chromium is not on PATH")
    ids_with_tables = [
        e.id for e in catalog.iter_all_exercises() if "|--" in e.question and e.kind == "number"
    ]
    Path("quiz.toml").write_text(QUIZ_TOML + "".join(f"{id} = 1\n" for id in ids_with_tables))
    notebook = build_recorded_notebook(
        read_assignment(Path("quiz.toml")), "a" * 60, mean_loss="x" * 200
    )
    assert ids_with_tables
    assert run_grade_command({f"{'a' * 60}_LATE_1_2_hw.ipynb": notebook}, "--solutions") == 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=CHROMIUM, args=CHROMIUM_OFFLINE_FLAGS
        ).new_page()
        page.set_viewport_size({"width": 320, "height": 600})
        for name in ("report", f"feedback/{'a' * 60}"):
            page.goto((course_directory / f"out/{name}.html").as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 320
