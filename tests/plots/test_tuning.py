"""Tests of the data that `plots.cv_curve` and `plots.selection` draw."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rarelearn as rl
from tests.plots.helpers import get_bars, get_lines

X, Y = rl.datasets.heart_failure(30)
FOLDS = rl.datasets.heart_failure_folds()["five_fold"]


@pytest.fixture
def ax():
    return Figure().subplots()


def test_cv_curve_marks_selected_lambdas(ax):
    model = rl.PenalizedLogistic(0.5, cv=FOLDS).fit(X, Y)
    lines = get_lines(rl.plots.cv_curve(model.cv_curve_, ax=ax))
    assert np.array_equal(lines["Mean of the folds"], model.cv_curve_[["lambda", "deviance"]])
    assert (lines["λ min"][0, 0], lines["λ 1se"][0, 0]) == (model.lambda_min_, model.lambda_1se_)
    assert ax.get_xscale() == "log"


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1]])
def test_one_se_limit_is_independent_of_row_order(ax, order):
    table = pd.DataFrame({"lambda": [1, 2, 4, 8], "deviance": [6, 5, 7, 8], "se": [1, 2, 1, 4]})
    lines = get_lines(rl.plots.cv_curve(table.iloc[order], title="Mine", ax=ax))
    assert lines["Minimum + 1 SE"][:, 1].tolist() == [7, 7]
    assert (lines["λ min"].tolist(), lines["λ 1se"].tolist()) == ([[2, 5]], [[4, 7]])
    band = set(map(tuple, ax.collections[0].get_paths()[0].vertices))
    assert band == {(1, 5), (1, 7), (2, 3), (2, 7), (4, 6), (4, 8), (8, 4), (8, 12)}
    assert ax.get_title("left") == "Mine"


@pytest.mark.parametrize("convert", [pd.Series.copy, pd.Series.to_frame])
def test_selection_lists_predictors_from_top(ax, convert):
    shares = rl.selection_frequency([["b", "a"], ["b"], ["b"], ["b"]], predictors=["never"])
    rl.plots.selection(convert(shares), ax=ax)
    assert list(get_bars(ax).items()) == [("b", 1), ("a", 0.25), ("never", 0)]
    assert [text.get_text() for text in ax.texts] == ["100%", "25%", "0%"]
    assert ax.yaxis_inverted()


def test_predictor_name_is_not_parsed_as_mathtext(ax):
    rl.plots.selection(rl.selection_frequency([["from_$5_to_$9"]]), ax=ax)
    ax.figure.draw_without_rendering()
    assert get_bars(ax).to_dict() == {"from_$5_to_$9": 1}


def test_selection_accepts_empty_table(ax):
    assert not rl.plots.selection(rl.selection_frequency([[], []]), ax=ax).patches
