"""Tests of the data that `explore.one_event` and `explore.empty_fold` plot."""

from itertools import product

import pytest
from scipy.stats import hypergeom
from sklearn.metrics import log_loss

import rarelearn as rl
from tests.course.independent_solutions.lesson03 import compute_any_empty_fold_probability
from tests.explore.helpers import set_sliders


def compute_fold_loss(p_event, p_other):
    return log_loss([1] + [0] * 19, [p_event] + [p_other] * 19)


@pytest.mark.parametrize(("p_event", "p_other"), list(product([0.01, 0.4], [0.01, 0.12])))
def test_one_event_plots_loss_and_reports_tie_risk(p_event, p_other):
    view = rl.explore.one_event()
    ax = set_sliders(view, p_event=p_event, p_other=p_other)
    curve, baseline_line, dot = ax.lines
    loss, baseline = compute_fold_loss(p_event, p_other), compute_fold_loss(0.05, 0.05)
    for risk, height in curve.get_xydata()[::13]:
        assert height == pytest.approx(compute_fold_loss(risk, p_other))
    assert baseline_line.get_ydata()[0] == pytest.approx(baseline)
    assert dot.get_xydata()[0] == pytest.approx([p_event, loss])
    assert loss < ax.get_ylim()[1]
    assert ("beats" if loss < baseline else "loses to") in ax.get_title("left")
    tie = float(view.summary.split()[-1].rstrip("."))
    assert (
        compute_fold_loss(tie + 0.0005, p_other)
        < baseline
        < compute_fold_loss(tie - 0.0005, p_other)
    )


def test_one_event_title_reports_tie():
    assert "ties with" in set_sliders(rl.explore.one_event(), p_event=0.05).get_title("left")


@pytest.mark.parametrize(("events", "k", "n"), list(product([1, 40], [2, 20], [100, 4000])))
def test_empty_fold_plots_exact_probabilities(events, k, n):
    view = rl.explore.empty_fold()
    any_fold, one_fold, dots = set_sliders(view, events=events, k=k, n=n).lines
    counts = any_fold.get_xdata()
    expected_any = [compute_any_empty_fold_probability(n, count, k) for count in counts]
    expected_one = hypergeom.pmf(0, n, counts, n // k)
    assert any_fold.get_ydata() == pytest.approx(expected_any, abs=1e-9)
    assert one_fold.get_ydata() == pytest.approx(expected_one)
    assert list(dots.get_xdata()) == [events, events]
    assert dots.get_ydata() == pytest.approx(
        [expected_any[events - 1], expected_one[events - 1]], abs=1e-9
    )
    assert f"{(1 - events / n) ** (n // k):.4f} by the binomial" in view.summary
