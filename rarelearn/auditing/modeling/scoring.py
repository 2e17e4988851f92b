"""Score risks against a baseline. Audits and validations use the same functions."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from ..._inputs import FloatArray, suppress_rare_event_warnings
from ..._progress import track_progress
from ...stats._sample import Sample
from ...stats.calibration import (
    compute_calibration_band,
    compute_calibration_table,
    compute_observed_expected_interval,
    compute_slope_interval,
)
from ...stats.intervals import (
    Interval,
    compute_auc_interval,
    compute_brier_interval,
    compute_net_benefit_interval,
    compute_paired_differences,
    compute_sensitivity_interval,
    compute_t_interval,
)
from ...stats.scores import compute_log_losses
from ...stats.thresholds import at_threshold, cost_threshold, net_benefit

BASELINE = "baseline"
_EVENTS_PER_BIN = 8


class Threshold(NamedTuple):
    """The risk from which a row is flagged: set by the user's costs, or else the prevalence."""

    value: float
    is_from_costs: bool


@dataclass(frozen=True)
class Evaluation:
    """Every model's scores in `summary`, and how the `best` model compares with using none.

    `net_benefit_gain` is its net benefit minus the highest without a model, with an interval at
    `gain_level`. `brier_difference` is its Brier score minus the baseline's. `decisions` is from
    `at_threshold`. `unit_count` counts the events or, if rows are grouped, their groups.
    `cohort_prevalence` is set if the scores are reweighted to it; `decisions` never is.
    """

    summary: pd.DataFrame
    best: str
    threshold: Threshold
    net_benefit_gain: Interval
    gain_level: float
    brier_difference: Interval
    decisions: pd.Series
    unit_count: int
    cohort_prevalence: float | None = None

    @property
    def model_count(self) -> int:
        """The number of models, not counting the baseline."""
        return len(self.summary) - 1

    @property
    def event_count(self) -> int:
        """The number of events among the scored rows."""
        return round(self.decisions["caught"] + self.decisions["missed"])

    def get_interval(self, score: str) -> Interval:
        """Return the best model's `score`, with its interval."""
        return extract_interval(self.summary.loc[self.best], score)


class Curves(NamedTuple):
    """One model's calibration and decision tables, under their names in `Report`."""

    calibration: pd.DataFrame
    calibration_curve: pd.DataFrame
    decision_curve: pd.DataFrame


def read_cost_threshold(miss: float | None, false_alarm: float | None) -> Threshold | None:
    """Return the threshold that the costs imply, or None if no costs were given."""
    if miss is None and false_alarm is not None:
        raise ValueError(f"false_alarm={false_alarm!r} also requires the cost of a miss, miss=.")
    if miss is None:
        return None
    value = cost_threshold(miss, 1 if false_alarm is None else false_alarm)
    return Threshold(value, is_from_costs=True)


def extract_interval(scores: pd.Series, score: str) -> Interval:
    """Return `score` from a row of `compute_scores`. The bounds are NaN if it has no interval."""
    return Interval(*(scores.get(score + suffix, np.nan) for suffix in ("", "_low", "_high")))


def is_miscalibrated(ratio: Interval) -> bool:
    """Return whether observed over expected is outside (0.8, 1.25) and its interval excludes 1."""
    return bool(not 0.8 < ratio.estimate < 1.25 and (ratio.low > 1 or ratio.high < 1))


def is_reversed(scores: pd.Series) -> bool:
    """Return whether a row of `compute_scores` looks like that of the non-event's probability.

    Either the AUC's interval is below 0.5, or its estimate is and only 1 − p has the right mean.
    """
    auc, ratio = extract_interval(scores, "auc"), extract_interval(scores, "observed_expected")
    mean_risk = scores["mean_prob"]
    if auc.estimate < 0.5 < mean_risk < 1 and is_miscalibrated(ratio):
        complement_ratio = Interval(*np.array(ratio) * mean_risk / (1 - mean_risk))
        return bool(auc.high < 0.5 or not is_miscalibrated(complement_ratio))
    return bool(auc.high < 0.5)


def evaluate_risks(
    sample: Sample,
    risks: dict[str, FloatArray],
    baseline_risks: FloatArray,
    threshold: Threshold,
    final_risks: dict[str, FloatArray | None] | None = None,
    best: str | None = None,
) -> Evaluation:
    """Score each model's `risks`, and select the best model unless `best` names it.

    `final_risks` holds, for each additive model, its risks when it is fitted on all rows.
    """
    y, t = sample.y, threshold.value
    final_risks = final_risks or {}
    scores = {
        name: compute_scores(sample, p, t, final_risks.get(name)) for name, p in risks.items()
    }
    scores[BASELINE] = compute_scores(sample, baseline_risks, t)
    adjusted = apply_bonferroni(sample, len(risks))  # since the best of several is selected
    gains = {
        name: _compute_net_benefit_gain(adjusted.add_refit_allowance(p), p, baseline_risks, t)
        for name, p in risks.items()
    }
    best = best or max(
        risks, key=lambda name: (gains[name].low > 0, gains[name].estimate, -scores[name]["brier"])
    )
    p = risks[best]
    brier_difference = sample.compute_mean((y - p) ** 2 - (y - baseline_risks) ** 2)
    with suppress_rare_event_warnings():
        decisions = at_threshold(y, p, t)
    return Evaluation(
        summary=pd.DataFrame.from_dict(scores, orient="index").rename_axis("model"),
        best=best,
        threshold=threshold,
        net_benefit_gain=gains[best],
        gain_level=adjusted.level,
        brier_difference=compute_t_interval(
            sample.add_refit_allowance(p), brier_difference, limit=1
        ),
        decisions=decisions,
        unit_count=sample.unit_count,
        cohort_prevalence=sample.design.prevalence if sample.design else None,
    )


def apply_bonferroni(sample: Sample, comparison_count: int) -> Sample:
    """Return `sample` with its confidence level corrected for `comparison_count` comparisons."""
    return replace(sample, level=1 - (1 - sample.level) / comparison_count)


def compute_scores(
    sample: Sample, p: FloatArray, threshold: float, final_risks: FloatArray | None = None
) -> dict[str, float]:
    """Return one model's scores, most of them with ``_low`` and ``_high`` bounds."""
    sample = sample.add_refit_allowance(p)
    with suppress_rare_event_warnings():  # an undefined score is reported as NaN
        rates = at_threshold(sample.y, p, threshold)
        slope = compute_slope_interval(sample, p)
    intervals = {
        "auc": compute_auc_interval(sample, p),
        "brier": compute_brier_interval(sample, p),
        "sensitivity": compute_sensitivity_interval(sample, p, threshold),
        "net_benefit": compute_net_benefit_interval(sample, p >= threshold, False, threshold),
        "observed_expected": compute_observed_expected_interval(sample, p),
        "slope": slope if final_risks is None else _rescale_slope_interval(slope, p, final_risks),
    }
    scores: dict[str, float] = {}
    for name, (estimate, low, high) in intervals.items():
        scores |= {name: estimate, f"{name}_low": low, f"{name}_high": high}
    return scores | {
        "specificity": rates["specificity"],
        "ppv": sample.correct_proportion(rates["ppv"]),
        "log_loss": float(np.average(compute_log_losses(sample.y, p), weights=sample.weights)),
        "mean_prob": np.average(p, weights=sample.weights),
    }


def _rescale_slope_interval(slope: Interval, p: FloatArray, final_risks: FloatArray) -> Interval:
    """Extend the slope's interval to the final model, whose penalty may differ from the folds'.

    Halving the standard deviation of the log odds doubles the slope, so the bounds are scaled by
    the ratio of the two standard deviations. The estimate is that of the folds' models, so the
    result spans the unscaled bounds too.
    """
    fold_sd, final_sd = (
        np.std(logit(risks[(risks > 0) & (risks < 1)])) for risks in (p, final_risks)
    )
    bounds = np.array([slope.low, slope.high])
    low, high = bounds * fold_sd / final_sd if final_sd else (np.nan, np.nan)
    return Interval(slope.estimate, min(low, slope.low), max(high, slope.high))


def _compute_net_benefit_gain(
    sample: Sample, p: FloatArray, baseline_risks: FloatArray, threshold: float
) -> Interval:
    """Return the smallest gain over flagging none, flagging all, and flagging by the baseline."""
    gains = [
        compute_net_benefit_interval(sample, p >= threshold, reference_flags, threshold)
        for reference_flags in (False, True, baseline_risks >= threshold)
    ]
    return Interval(*np.min(gains, axis=0))


def compare_models(sample: Sample, risks: dict[str, FloatArray], threshold: float) -> pd.DataFrame:
    """Return the paired differences for each pair of models: first minus second."""
    rows = {}
    for (first, p_first), (second, p_second) in combinations(risks.items(), 2):
        differences = compute_paired_differences(sample, p_first, p_second, threshold)
        differences["net_benefit"] = compute_net_benefit_interval(
            sample.add_larger_refit_allowance(p_first, p_second),
            p_first >= threshold,
            p_second >= threshold,
            threshold,
        )
        for score, interval in differences.items():
            rows[first, second, score] = interval
    index = pd.MultiIndex.from_tuples(rows, names=["first", "second", "score"])
    return pd.DataFrame(list(rows.values()), index, ["difference", "low", "high"])


def compute_curves(sample: Sample, p: FloatArray, threshold: float) -> Curves:
    """Return the calibration of the risks `p`, and their net benefit around `threshold`."""
    sample = sample.add_refit_allowance(p)
    bin_count = int(np.clip(sample.y.sum() // _EVENTS_PER_BIN, 3, 10))
    with suppress_rare_event_warnings():  # the report has its own warnings for these cases
        calibration_curve = compute_calibration_band(sample, p)
    return Curves(
        calibration=compute_calibration_table(sample, p, bin_count),
        calibration_curve=calibration_curve,
        decision_curve=_compute_decision_curve(sample, p, threshold),
    )


def compute_curve_thresholds(sample: Sample, threshold: float) -> FloatArray:
    """Return the thresholds of the decision curve around `threshold`."""
    prevalence = sample.correct_proportion(sample.y.mean())
    max_threshold = min(max(2 * threshold, 4 * prevalence), max(0.95, threshold))
    return np.linspace(0, max_threshold, 51)[1:]


def _compute_decision_curve(sample: Sample, p: FloatArray, threshold: float) -> pd.DataFrame:
    """Return the `net_benefit` table, with a band from ``low`` to ``high``."""
    curve = net_benefit(sample.y, p, compute_curve_thresholds(sample, threshold))
    band = [
        compute_net_benefit_interval(sample, p >= t, False, t)
        for t in track_progress(curve.index, "Thresholds")
    ]
    if sample.design:
        curve["model"] = [interval.estimate for interval in band]
        curve["treat_all"] = (sample.design.prevalence - curve.index) / (1 - curve.index)
    return curve.assign(
        low=[interval.low for interval in band], high=[interval.high for interval in band]
    )
