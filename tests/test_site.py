"""The static site, built from lesson 1 and the API pages, in an offline Chromium."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import rarelearn as rl
from tests.classroom.helpers import require_or_skip
from tests.course.test_browser import CHROMIUM, CHROMIUM_OFFLINE_FLAGS

pytestmark = pytest.mark.slow

pytest.importorskip("myst_nb", reason="the site needs the docs extra")
ROOT = Path(__file__).parents[1]
PHONE_WIDTH = 360


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    require_or_skip(CHROMIUM, "Chromium is not on PATH")
    directory = tmp_path_factory.mktemp("site")
    pages = "include_patterns=docs/index.md,docs/api.md,docs/*.rst,lessons/01*.ipynb"
    arguments = ["-m", "sphinx", "-Q", "-c", ROOT / "docs", "-D", pages, ROOT, directory]
    subprocess.run([sys.executable, *arguments], check=True)
    return directory


@pytest.fixture(scope="module")
def browser(site_directory):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_OFFLINE_FLAGS)


@pytest.fixture
def requested_urls():
    """Return the list in which `page` records each URL that it requests."""
    return []


@pytest.fixture
def page(browser, site_directory, requested_urls):
    """Yield a phone-sized page that has loaded lesson 1."""
    with browser.new_page(viewport={"width": PHONE_WIDTH, "height": 700}) as page:
        page.on("request", lambda request: requested_urls.append(request.url))
        page.goto((site_directory / "lessons/01_log_loss.html").as_uri())
        yield page


def test_lesson_loads_only_initial_frame(page, requested_urls):
    expect(page.locator(".explorer p")).to_have_text(rl.explore.loss_share().summary)
    assert len({url for url in requested_urls if "_frames" in url}) == 1


def test_slider_works_by_keyboard_offline_at_phone_width(page, requested_urls):
    figure = page.locator(".explorer")
    figure.locator("input").first.press("End")
    explorer = rl.explore.loss_share()
    first_slider = next(iter(explorer.sliders.values()))
    first_slider.value = first_slider.max
    expect(figure.locator("p")).to_have_text(explorer.summary)
    expect(figure.locator("img")).to_have_attribute("alt", explorer.description)
    expect(figure.locator("img")).to_have_js_property(
        "naturalWidth", explorer.figure.get_figwidth() * 120
    )
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE_WIDTH
    assert all(url.startswith("file:") for url in requested_urls)


def test_lesson_has_no_answer_cells(page):
    assert "question.check" not in page.content()


def test_api_names_link_to_docstrings(page, site_directory):
    page.goto((site_directory / "docs/api.html").as_uri())
    page.get_by_role("link", name="prior_correct(p, ratio)").click()
    expect(page.locator("[id='rarelearn.prior_correct']")).to_be_in_viewport()


def test_frames_total_less_than_4_mb(site_directory):
    assert sum(path.stat().st_size for path in site_directory.glob("_frames/*/*")) < 4e6
