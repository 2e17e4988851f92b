"""Tests of the data that `explore.new_site` plots."""

import itertools
import re

import numpy as np
import pytest
from scipy.special import expit, logit

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from rarelearn.explore.validation import LOG_ODDS, _fit_updated_risks
from tests.explore.helpers import set_sliders


@pytest.fixture(scope="module")
def view():
    return rl.explore.new_site()


def get_mean_errors(view, **values):
    set_sliders(view, **values)
    return [float(number) for number in re.findall(r"\d+\.\d+", view.summary)]


def test_true_curve_matches_ratio_and_slope_sliders(view):
    unchanged, *_ = get_mean_errors(view, ratio=0.5, slope=0.7)
    model, true_line = view.figure.axes[0].lines
    p, true = true_line.get_data()
    assert true.sum() / p.sum() == pytest.approx(0.5)
    assert np.polyfit(logit(p), logit(true), 1)[0] == pytest.approx(0.7)
    assert model.get_ydata() == pytest.approx(p)
    assert unchanged == pytest.approx(100 * np.abs(p - true).mean(), abs=0.005)


@pytest.mark.parametrize(
    ("ratio", "slope", "events", "best_index"),
    [(1, 1, 400, 0), (0.7, 1, 30, 1), (0.7, 0.6, 200, 2)],
)
def test_each_update_is_best_for_some_setting(view, ratio, slope, events, best_index):
    assert np.argmin(get_mean_errors(view, ratio=ratio, slope=slope, events=events)) == best_index


def test_quadrupling_events_halves_error(view):
    few, many = (get_mean_errors(view, ratio=0.7, slope=1, events=n)[1] for n in (50, 200))
    assert few / many == pytest.approx(2, abs=0.3)


@pytest.mark.parametrize(("a", "b"), list(itertools.product([-1, 0.5], [0.5, 1.5])))
def test_updates_match_reference_fits(a, b):
    x = np.tile(LOG_ODDS, (12, 1))
    y = np.random.RandomState(1).rand(*x.shape) < expit(a - 3 + b * (x + 3))
    event_rates = y.mean(axis=0)[None]
    x = x.reshape(-1, 1)
    y = y.ravel()
    shift = rl.calibration_line(y, expit(x[:, 0]))["intercept"]
    line = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10).fit(x, y)
    assert _fit_updated_risks(event_rates, 1)[0] == pytest.approx(expit(LOG_ODDS + shift))
    assert _fit_updated_risks(event_rates, 2)[0] == pytest.approx(
        line.predict_proba(LOG_ODDS[:, None])[:, 1]
    )
