"""Tests of `explore.weight_shift` and `explore.weight_correction` against scikit-learn's fits."""

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import scale

import rarelearn as rl
from rarelearn._compat import create_logistic_regression

X, Y = rl.datasets.heart_failure(30)
parametrize_weight = pytest.mark.parametrize("weight", [1, 7.4, 33])


def predict_reference_risks(weight):
    glm = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10)
    glm.set_params(class_weight={0: 1, 1: weight})
    cv = PredefinedSplit(rl.datasets.heart_failure_folds()["outer"])
    return cross_val_predict(glm, scale(X), Y, cv=cv, method="predict_proba")[:, 1]


def assert_strips(view, expected):
    [ax] = view.figure.axes
    assert [label.get_text() for label in ax.get_yticklabels()] == list(expected)
    points = {dots.get_label(): np.asarray(dots.get_offsets()) for dots in ax.collections}
    lines = {line.get_label(): line.get_xydata() for line in ax.lines}
    assert lines["Prevalence"][0, 0] == pytest.approx(35 / 294)
    for strip_index, p in enumerate(expected.values()):
        assert lines["Mean"][strip_index] == pytest.approx([p.mean(), strip_index], abs=1e-6)
        for outcome, label in enumerate(["Non-event", "Event"]):
            risks, positions = points[label].T
            assert risks[positions.round() == strip_index] == pytest.approx(
                p[Y.eq(outcome)], abs=1e-6
            )


@parametrize_weight
def test_weight_shift_shows_out_of_fold_risks_and_scores(weight):
    view = rl.explore.weight_shift()
    p = predict_reference_risks(weight)
    view.sliders["weight"].value = weight
    assert_strips(view, {"Unweighted": predict_reference_risks(1), "Weighted": p})
    assert f"is {p.mean() / Y.mean():.1f} times" in view.figure.axes[0].get_title("left")
    assert view.summary == (
        f"Weighted: mean risk {p.mean():.3f}, pooled AUC {roc_auc_score(Y, p):.3f}, pooled Brier "
        f"score {brier_score_loss(Y, p):.3f}. {np.sum(p >= 0.5)} of 294 patients reach 0.5."
    )


@parametrize_weight
def test_weight_correction_subtracts_log_weight_from_log_odds(weight):
    view = rl.explore.weight_correction()
    p = predict_reference_risks(weight)
    view.sliders["weight"].value = weight
    corrected = expit(logit(p) - np.log(weight))
    assert_strips(
        view, {"Weighted": p, "Corrected": corrected, "Unweighted": predict_reference_risks(1)}
    )
    assert f"weighted {p.mean():.3f}, corrected {corrected.mean():.3f}" in view.summary
