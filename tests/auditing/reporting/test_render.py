"""A report as text, as HTML and as notebook output."""

from html.parser import HTMLParser

import pytest

from tests.auditing.helpers import get_auc, make_patients, run_fast_audit


class ParsedPage(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_html_is_self_contained_and_escapes_user_text(tmp_path):
    name, label = "<script>größe</script>", "<b>{{ 7 * 7 }}"
    frame = make_patients().rename(columns={"marker": name, "died": "</title><i>"})
    frame["</title><i>"] = frame["</title><i>"].map({1: label, 0: "no"})
    report = run_fast_audit(frame.assign(**{"<u>": 1}), "</title><i>", event=label)
    for html in (report.save(str(tmp_path / "a.html")).read_text("utf-8"), report._repr_html_()):
        page = ParsedPage(html)
        assert not page.tags & {"script", "b", "i", "u", "link"}
        assert [link[:22] for link in page.links] == ["data:image/png;base64,"] * 2
        assert all(text in page.text for text in [name, label, *report.warnings, *report.changes])
        assert f"{get_auc(report):.2f}" in page.text


def test_notebook_displays_text_and_figure_separately(monkeypatch):
    bundles = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: bundles.append(bundle))
    report = run_fast_audit(make_patients())
    report._ipython_display_()
    assert bundles[0]["text/plain"] == repr(report)
    assert "<img" not in bundles[0]["text/html"]
    assert "image/png" in bundles[1]


@pytest.mark.parametrize("row_count", [30, 400])
def test_text_and_html_start_with_verdict(row_count):
    report = run_fast_audit(make_patients(row_count))
    assert " ".join(repr(report).split()).startswith(report.verdict)
    text = ParsedPage(report._repr_html_().partition("</style>")[2]).text
    assert " ".join(text.split()).startswith(f"{report.title} {report.verdict}")
