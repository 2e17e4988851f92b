"""Input validation, through every function that takes outcomes and probabilities."""

import numpy as np
import pandas as pd
import pytest

import rarelearn as rl

Y, P = [1, 0, 0, 1, 0, 0], [0.8, 0.1, 0.3, 0.2, 0.1, 0.05]
SCORING_FUNCTIONS = {
    **{
        function.__name__: function
        for function in [rl.log_loss, rl.deviance, rl.brier, rl.auc, rl.loss_shares]
    },
    "calibration_table": rl.calibration_table,
    "calibration_line": rl.calibration_line,
    "at_threshold": lambda y, p, **options: rl.at_threshold(y, p, 0.2, **options),
    "net_benefit": lambda y, p, **options: rl.net_benefit(y, p, [0.2], **options),
    "at_budget": lambda y, p, **options: rl.at_budget(y, p, 2, **options),
}
for_each_scoring_function = pytest.mark.parametrize(
    "function", SCORING_FUNCTIONS.values(), ids=SCORING_FUNCTIONS
)


RANK_FUNCTION_NAMES = ["auc", "at_budget"]


def make_labels(event, non_event):
    return [event if value else non_event for value in Y]


@for_each_scoring_function
@pytest.mark.parametrize(
    ("y", "event"),
    [
        (make_labels(True, False), None),
        (make_labels(1.0, 0.0), None),
        (make_labels("Yes", "No"), None),
        (["YES", "no ", "No", " yes", "NO", "no"], None),
        (make_labels("TRUE", "FALSE"), None),
        (pd.Series(Y, dtype="Int64"), None),
        (pd.Series(Y, dtype="boolean"), 1),
        (pd.Series(make_labels("Yes", "No"), dtype="category"), None),
        (pd.DataFrame({"y": Y}), None),
        (make_labels("Died", "Survived"), "Died"),
        (make_labels("case", "control"), "Case"),
        (make_labels(2, 1), 2),
        (make_labels(1, 2), 1),
        (make_labels(0, 1), 0),
        (make_labels(1, -1), 1),
    ],
)
def test_equivalent_outcome_labels_give_same_result(function, y, event):
    np.testing.assert_array_equal(function(y, P, event=event), function(Y, P))


@for_each_scoring_function
@pytest.mark.parametrize(
    ("y", "p", "message"),
    [
        (
            make_labels("Died", "Survived"),
            P,
            r"event='Died'.*'Died' \(2 rows\), 'Survived' \(4 rows\)",
        ),
        (make_labels(2, 1), P, r"event=2.*2 \(2 rows\), 1 \(4 rows\)"),
        ([0, 1, 2, 0, 1, 2], P, "two outcomes"),
        (P, Y, "swap the arguments"),
        ([np.nan, *Y[1:]], P, "y is missing.*Drop"),
        (["Yes", np.nan, "No", "Yes", "No", "No"], P, "y is missing.*position 1"),
        (pd.Series([None, *Y[1:]], dtype="Int64"), P, "y is missing"),
        (Y, [np.nan, *P[1:]], "p is missing"),
        (Y, pd.date_range("2020", periods=6), "not datetime64"),
        (Y, np.c_[P, P], r"predict_proba.*p\[:, 1\]"),
        (Y, make_labels("Yes", "No"), "not text"),
        (Y, P[:-1], "y has 6, p has 5"),
        ([], [], "empty"),
        (pd.Series(Y), pd.Series(P).sort_values(), "different indexes"),
    ],
)
def test_invalid_input_raises_specific_error(function, y, p, message):
    with pytest.raises(ValueError, match=message):
        function(y, p)


@pytest.mark.parametrize("name", sorted(SCORING_FUNCTIONS.keys() - RANK_FUNCTION_NAMES))
@pytest.mark.parametrize(
    ("p", "message"),
    [(np.array(P) * 100, "divide it by 100"), (np.log(P), "not scores or log odds")],
)
def test_function_of_probabilities_rejects_scores(name, p, message):
    with pytest.raises(ValueError, match=message):
        SCORING_FUNCTIONS[name](Y, p)


@pytest.mark.parametrize("name", RANK_FUNCTION_NAMES)
@pytest.mark.parametrize("scores", [[80, 10, 30, 20, 10, 5], np.log(P)])
def test_function_of_ranks_accepts_scores(name, scores):
    function = SCORING_FUNCTIONS[name]
    np.testing.assert_array_equal(function(Y, scores), function(Y, P))


@pytest.mark.parametrize("name", RANK_FUNCTION_NAMES)
@pytest.mark.parametrize(
    ("y", "p", "message"),
    [([80, 10, 30, 20, 10, 5], Y, "swap the arguments"), (Y, [np.inf, *P[1:]], "must be finite")],
)
def test_function_of_ranks_rejects_invalid_scores(name, y, p, message):
    with pytest.raises(ValueError, match=message):
        SCORING_FUNCTIONS[name](y, p)


@pytest.mark.parametrize(
    "call",
    [lambda: rl.auc(P, P), lambda: rl.brier([0, 1, 2] * 2, Y), lambda: rl.class_imbalance(P)],
)
def test_swap_is_not_advised_if_it_would_fail(call):
    with pytest.raises(ValueError, match="two outcomes") as error:
        call()
    assert "swap" not in str(error.value)


COUNT_CAUGHT_FUNCTIONS = {
    "at_threshold": lambda y, p, t: rl.at_threshold(y, p, t)["caught"],
    "net_benefit": lambda y, p, t: len(y) * rl.net_benefit(y, p, [0.95, t, 0.2])["model"].iloc[1],
    "score_intervals": lambda y, p, t: 3 * rl.score_intervals(y, p, t).iloc[2, 0],
    "first forecast": lambda y, p, t: 3 * rl.score_differences(y, p, 0 * y, t).iloc[2, 0],
    "second forecast": lambda y, p, t: -3 * rl.score_differences(y, 0 * y, p, t).iloc[2, 0],
}


@pytest.mark.parametrize("function", COUNT_CAUGHT_FUNCTIONS.values(), ids=COUNT_CAUGHT_FUNCTIONS)
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("threshold", [0.1, 0.7, 1 / 3])
def test_threshold_is_compared_in_precision_of_risks(function, dtype, threshold):
    tie = dtype(threshold)
    p = np.array([tie, tie, np.nextafter(tie, dtype(0)), 0, 0, 0], dtype)
    assert function(np.repeat([1, 0], 3), p, threshold) == pytest.approx(2)


@pytest.mark.parametrize("y", [make_labels("Died", "Survived"), [0] * 6])
def test_unknown_event_label_raises(y):
    with pytest.raises(ValueError, match="'Dead' is not a label"):
        rl.log_loss(y, P, event="Dead")


def test_event_label_may_be_absent_from_single_class_outcomes():
    assert rl.brier(["Survived"] * 2, [0.1, 0.1], event="Died") == pytest.approx(0.01)


@pytest.mark.parametrize("function", [rl.class_imbalance, rl.ifw_weights, rl.assign_folds])
def test_functions_of_outcomes_accept_event(function):
    np.testing.assert_array_equal(function(make_labels("a", "b") * 5, event="a"), function(Y * 5))


def test_probability_within_rounding_tolerance_is_clipped():
    assert rl.brier([1, 0], [1 + 3e-16, -1e-17]) == 0


def test_probability_beyond_rounding_tolerance_raises():
    with pytest.raises(ValueError, match=r"to 1\.001\. Pass probabilities"):
        rl.brier([1, 0], [1.001, 0])


@pytest.mark.parametrize("event", ["1", b"1", 1, None])
def test_byte_labels_are_decoded(event):
    assert rl.brier(np.array([b"1", b"0"]), [1, 0], event=event) == 0
