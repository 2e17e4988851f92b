"""The text of the verdict and the findings, for evaluations with fixed values."""

import numpy as np
import pytest

from rarelearn.auditing.modeling.scoring import Threshold
from rarelearn.auditing.reporting.verdict import format_ablation, format_findings, format_verdict
from tests.auditing.reporting.evaluations import (
    CHANCE_AUC,
    CLEAR_LOSS,
    UNCERTAIN_GAIN,
    UNCERTAIN_LOSS,
    make_evaluation,
)


def get_findings(**overrides):
    return format_findings(make_evaluation(**overrides), is_external=True)


@pytest.mark.parametrize(
    ("overrides", "prefix"),
    [
        ({}, "Of use at these costs: the model catches 70 of 100 events with 1,200 false alarms"),
        (
            {"threshold": Threshold(0.05, is_from_costs=False)},
            "Of use if a miss costs as much as 19 false alarms",
        ),
        ({"auc": CHANCE_AUC}, "Of use"),
        ({"gain": UNCERTAIN_GAIN}, "Too few events to say whether it is of use at these costs"),
        ({"gain": (0.01, 0, 0.02)}, "Too few events to say"),
        (
            {"gain": UNCERTAIN_GAIN, "auc": CHANCE_AUC},
            "No evidence of use: the model has an AUC of 0.55",
        ),
        ({"gain": UNCERTAIN_LOSS}, "No evidence of use at these costs"),
        ({"gain": CLEAR_LOSS}, "Of no use at these costs"),
        ({"gain": (0, 0, 0)}, "Of no use at these costs"),
        ({"gain": UNCERTAIN_LOSS, "caught": 0}, "Of no use at these costs"),
        ({"event_count": 9, "caught": 9}, "Too few events to say:"),
        ({"unit_count": 4}, "Too few events to say:"),
    ],
)
def test_verdict_prefix_follows_evaluation(overrides, prefix):
    assert format_verdict(make_evaluation(**overrides)).startswith(prefix)


def test_no_evidence_verdict_has_caveat_only_with_few_units():
    many, few = (
        format_verdict(make_evaluation(UNCERTAIN_LOSS, auc=CHANCE_AUC, unit_count=unit_count))
        for unit_count in (100, 30)
    )
    assert "hide" not in many
    assert "events from 30 groups could hide" in few


def test_averaged_counts_print_rounded():
    evaluation = make_evaluation(caught=69.6)
    evaluation.decisions[["missed", "false_alarms"]] = 30.399999, 1199.7
    assert "70 of 100 events with 1,200 false alarms" in format_verdict(evaluation)
    [finding, *_] = format_findings(evaluation, is_external=False)
    assert "70 of 100 events, with 1,200 false alarms" in finding


def test_findings_contain_every_score():
    assert get_findings() == [
        "A miss costs as much as 9 false alarms. Flagging from a risk of 10.0% catches 70 "
        "of 100 events, with 1,200 false alarms. Its net benefit, minus the best without a model, "
        "is 0.0200 (95% interval 0.0100 to 0.0300).",
        "The model ranks events above other rows more often than chance would: its AUC is 0.70 "
        "(95% interval 0.60 to 0.80).",
        "Its Brier score, 0.0400, is better than the baseline's 0.0475: the paired difference is "
        "-0.0075 (95% interval -0.0100 to -0.0050).",
        "The mean risk is 5.50%, and 5.00% of the scored rows are events. Observed over expected "
        "is 0.91 (95% interval 0.70 to 1.10). The calibration slope is 0.90 (95% interval 0.60 to "
        "1.20), where 1 is ideal.",
    ]


@pytest.mark.parametrize("gain", [UNCERTAIN_GAIN, UNCERTAIN_LOSS, CLEAR_LOSS])
def test_good_score_is_qualified_when_model_is_not_of_use(gain):
    assert all("does not make it of use" in line for line in get_findings(gain=gain)[1:3])


def test_poor_score_is_qualified_when_model_is_of_use():
    assert all(
        "help all the same" in line
        for line in get_findings(auc=CHANCE_AUC, brier_bounds=(0.1, 0.2))[1:3]
    )


@pytest.mark.parametrize(
    ("brier_bounds", "relation"),
    [
        ((-0.02, -0.001), "is better than"),
        ((0.001, 0.02), "is worse than"),
        ((-0.02, 0.001), "cannot be told apart from"),
        ((-0.02, 0), "cannot be told apart from"),
        ((0, 0.02), "cannot be told apart from"),
    ],
)
def test_brier_scores_differ_only_if_interval_excludes_zero(brier_bounds, relation):
    assert f"{relation} the baseline's" in get_findings(brier_bounds=brier_bounds)[2]


@pytest.mark.parametrize(("low", "is_claimed"), [(0.49, False), (0.5, False), (0.51, True)])
def test_ranking_is_claimed_only_if_auc_interval_exceeds_one_half(low, is_claimed):
    prefix = "The model ranks" if is_claimed else "The data do not"
    assert get_findings(auc=(0.7, low, 0.8))[1].startswith(prefix)


def test_undefined_slope_is_omitted():
    assert "slope" not in get_findings(slope=[np.nan] * 3)[3]


def test_ablation_names_suspects_and_both_aucs():
    assert format_ablation(make_evaluation(), ["a", "b"], [], 0.59) == (
        "Most of the skill comes from 'a', 'b': without them, the AUC is 0.59 instead of 0.70."
    )


def test_ablation_that_loses_under_half_of_the_skill_says_much():
    assert format_ablation(make_evaluation(), ["a"], [], 0.61).startswith("Much of the skill")


def test_ablation_that_loses_under_a_fifth_of_the_skill_is_omitted():
    assert format_ablation(make_evaluation(), ["a"], [], 0.68) == ""


def test_ablation_is_omitted_if_auc_is_unchanged():
    assert format_ablation(make_evaluation(), ["a"], [], 0.7) == ""


def test_ablation_is_omitted_if_model_has_no_skill():
    assert format_ablation(make_evaluation(UNCERTAIN_LOSS, auc=CHANCE_AUC), ["a"], [], 0.5) == ""


def test_ablation_names_possible_leak():
    sentence = format_ablation(make_evaluation(), ["a"], ["a"], 0.65)
    assert "no leak in 'a'" in sentence
    assert "0.65" in sentence
    assert "most" not in sentence
