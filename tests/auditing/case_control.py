"""Coverage of the intervals for case-control samples from a cohort with known risks.

Run ``python -m tests.auditing.case_control`` for the table in docs/validate.md.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from rarelearn._inputs import suppress_rare_event_warnings
from rarelearn.auditing.modeling.scoring import (
    Threshold,
    compare_models,
    compute_scores,
    evaluate_risks,
    extract_interval,
)
from rarelearn.stats._sample import CaseControlDesign, Sample
from rarelearn.stats.calibration import compute_calibration_band, compute_calibration_table
from tests.benchmarks.true_scores import compute_true_scores

COHORT_SIZE = 50_000
SCORES = ["auc", "brier", "sensitivity", "net_benefit", "observed_expected", "slope"]


class Setting(NamedTuple):
    event_count: int
    control_count: int
    prevalence: float = 0.02
    signal: float = 1.2  # the standard deviation of the true log odds
    group_size: int = 1  # each sampled row is repeated this many times


SETTINGS = [
    Setting(400, 1600),
    Setting(100, 100),
    Setting(30, 120),
    Setting(100, 400, prevalence=0.001),
    Setting(100, 400, prevalence=0.1, signal=0.5),
    Setting(100, 400, signal=2),
    Setting(100, 400, group_size=3),
]


@cache
def create_cohort(prevalence, signal):
    """Return the true risks `q`, two imperfect forecasts, and a subgroup with higher risks."""
    x, noise, site = np.random.RandomState(0).normal(size=(3, COHORT_SIZE))
    intercept = brentq(lambda a: expit(a + signal * x).mean() - prevalence, -20, 5)
    log_odds = intercept + signal * x
    return pd.DataFrame(
        {
            "q": expit(log_odds),
            "p": expit(log_odds + 0.2 + 0.3 * noise),
            "other": expit(log_odds - 0.7 * noise),
            "in_subgroup": site + 0.3 * x > 0,
        }
    )


def measure_coverage(setting, sample_count):
    """Return, for each 95% interval, the proportion of samples in which it has the true value."""
    cohort = create_cohort(setting.prevalence, setting.signal)
    q, p, other, in_subgroup = (cohort[name].to_numpy() for name in cohort)
    t = 1.5 * setting.prevalence
    truth, other_truth = (
        compute_true_scores(q, p, t, q.mean()),
        compute_true_scores(q, other, t, q.mean()),
    )
    subgroup_truth = compute_true_scores(q[in_subgroup], p[in_subgroup], t, q.mean())
    grid = np.quantile(p, [0.5, 0.9])
    true_curve = [q[np.argsort(abs(p - risk))[:1000]].mean() for risk in grid]

    counts = np.array([setting.event_count, setting.control_count]) * setting.group_size
    y = np.repeat([True, False], counts)
    groups = np.arange(len(y)) // setting.group_size
    design = CaseControlDesign(setting.prevalence, *counts)
    sample = Sample(y, groups, design=design)
    baseline = np.full(len(y), setting.prevalence)
    rng = np.random.RandomState(1)
    results = []
    for _ in range(sample_count):
        events = rng.choice(COHORT_SIZE, setting.event_count, p=q / q.sum())
        controls = rng.choice(COHORT_SIZE, setting.control_count, p=(1 - q) / (1 - q).sum())
        rows = np.r_[events, controls][groups]
        evaluation = evaluate_risks(sample, {"p": p[rows]}, baseline, Threshold(t, True))
        cases = {name: (evaluation.get_interval(name), truth[name]) for name in SCORES}
        cases["lead in net benefit"] = evaluation.net_benefit_gain, truth["lead in net benefit"]
        cases["Brier less the baseline's"] = (
            evaluation.brier_difference,
            truth["Brier less the baseline's"],
        )

        comparison = compare_models(sample, {"p": p[rows], "other": other[rows]}, t)
        for (_, _, name), interval in comparison.iterrows():
            cases[f"paired {name}"] = interval, truth[name] - other_truth[name]

        mask = in_subgroup[rows]
        scores = compute_scores(Sample(y[mask], groups[mask], design=design), p[rows][mask], t)
        for name in ("brier", "net_benefit", "observed_expected"):
            cases[f"subgroup {name}"] = (
                extract_interval(pd.Series(scores), name),
                subgroup_truth[name],
            )

        with suppress_rare_event_warnings():
            band = compute_calibration_band(sample, p[rows], grid)
        cases["band, median risk"] = band.iloc[0], true_curve[0]
        cases["band, 90th percentile"] = band.iloc[1], true_curve[1]
        top_bin = compute_calibration_table(sample, p[rows], 3).iloc[-1]
        cutoff = np.sort(p[rows])[-int(top_bin["count"])]
        cases["top bin"] = top_bin[["observed", "low", "high"]], q[p >= cutoff].mean()
        results.append(
            {name: low <= value <= high for name, ((_, low, high), value) in cases.items()}
        )
    return pd.DataFrame(results).mean()


if __name__ == "__main__":
    coverage = pd.concat([measure_coverage(setting, 300) for setting in SETTINGS], axis=1)
    print(*SETTINGS, sep="\n")
    print((100 * coverage.assign(mean=coverage.mean(axis=1))).round(1).to_string())
