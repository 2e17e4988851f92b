"""Coverage of each interval that a report prints: ``python -m tests.benchmarks.coverage``.

The true value is a model's score on test rows, whose true risks are known. The default of 120
samples for each setting takes about an hour on one core. ``--cache`` stores the fits for reuse.
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd
from joblib import Memory
from scipy.special import expit, logit
from tqdm import tqdm

from rarelearn._inputs import suppress_rare_event_warnings
from rarelearn.auditing.modeling.folds import compute_baseline_risks
from rarelearn.auditing.modeling.repeats import average_tables, evaluate_repeats
from rarelearn.auditing.modeling.scoring import Threshold, compare_models
from rarelearn.auditing.reporting.verdict import Conclusion, determine_conclusion
from rarelearn.stats._sample import Sample
from rarelearn.stats.calibration import compute_calibration_band
from rarelearn.stats.intervals import compute_net_benefit_interval
from tests.benchmarks.simulated import (
    SIGNALS,
    ModelRisks,
    Setting,
    create_population,
    draw_sample,
    fit_models,
)
from tests.benchmarks.timing import print_table
from tests.benchmarks.true_scores import compute_true_scores

MAIN_SETTINGS = [Setting(*values) for values in product([15, 35, 100, 300], SIGNALS, [1, 5])]
# These differ from every setting that the allowance for refitting was tuned on.
HELD_OUT_SETTINGS = {
    "60 predictors, little penalty": Setting(100, "moderate", 1, ("logistic",), predictor_count=60),
    "60 predictors of noise": Setting(35, "none", 1, ("logistic",), predictor_count=60),
    "2 predictors": Setting(35, "moderate", 1, ("logistic",), predictor_count=2),
    "1% events": Setting(35, "moderate", 1, ("default",), prevalence=0.01),
    "A random forest": Setting(35, "moderate", 1, ("forest",)),
    "Groups of 25 rows": Setting(100, "moderate", 25, ("default",)),
    "Forward in time": Setting(100, "moderate", 1, ("default",), forward=True),
}
SCORES = ["auc", "brier", "sensitivity", "net_benefit", "observed_expected", "slope"]
MIN_INTERVAL_COUNT = 50  # an interval that a setting prints less often is reported separately


def compute_true_rate(q, p, risk):
    """Return the true risk of rows whose prediction is `risk`, from the nearest tenth of `p`."""
    nearest = np.argsort(abs(p - risk))[: len(p) // 10]
    return np.linalg.lstsq(np.c_[np.ones(len(nearest)), p[nearest] - risk], q[nearest])[0][0]


def evaluate_model(samples, risks, baseline_risks, q, is_additive):
    """Return the conclusion, the true values, and each interval that a report prints."""
    sample, p = samples[0], risks.oofs[0]
    t = sample.y.mean()
    final_risks = {"model": risks.in_sample} if is_additive else None
    threshold = Threshold(t, is_from_costs=False)
    oofs = [{"model": oof} for oof in risks.oofs]
    evaluation, _ = evaluate_repeats(samples, oofs, baseline_risks, threshold, final_risks)
    intervals = {name: evaluation.get_interval(name) for name in SCORES}
    intervals["Brier less the baseline's"] = evaluation.brier_difference
    intervals["lead in net benefit"] = evaluation.net_benefit_gain
    intervals["decision band"] = compute_net_benefit_interval(
        sample.add_refit_allowance(p), p >= 2 * t, False, 2 * t
    )
    true_values = compute_true_scores(q, risks.test, t, baseline_risks.mean())
    quantiles = np.quantile(p[p > 0], [0.5, 0.9])
    band = compute_calibration_band(sample.add_refit_allowance(p), p, quantiles)
    band_names = ["calibration band, middle", "calibration band, high"]
    for name, risk in zip(band_names, quantiles, strict=True):
        intervals[name] = band.loc[risk]
        true_values[name] = compute_true_rate(q, risks.test_by_folds, risk)
    return determine_conclusion(evaluation), true_values, intervals


def evaluate_sample(setting, seed, plans, risks_by_model):
    """Yield (model, interval name, estimate, low, high, true value) for each interval."""
    X, y, groups = draw_sample(setting, seed)
    X_test, compute_true_risk = create_population(setting)
    q = compute_true_risk(X_test)
    mask = plans[0].scored_mask
    scored_groups = None if groups is None else groups[mask]
    samples = [Sample(y[mask], scored_groups, plan.folds[mask] - 1) for plan in plans]
    scored_risks = {
        model: risks._replace(
            oofs=[oof[mask] for oof in risks.oofs], in_sample=risks.in_sample[mask]
        )
        for model, risks in risks_by_model.items()
    }
    cases = {
        model: (samples, risks, compute_baseline_risks(y, plans[0]))
        for model, risks in scored_risks.items()
    }
    if setting in MAIN_SETTINGS:  # for rl.validate: external risks, too high and partly noise

        def predict_external(X):
            return expit(logit(compute_true_risk(X)) + 0.3 + 0.5 * X[:, -1])

        test_risks = predict_external(X_test)
        external = ModelRisks([predict_external(X.to_numpy())], None, test_risks, test_risks)
        cases["fixed"] = [Sample(y, groups)], external, np.full(len(y), y.mean())
    true_values = {}
    for model, case in cases.items():
        is_additive = model in ("default", "logistic")
        conclusion, true_values[model], intervals = evaluate_model(*case, q, is_additive)
        yield model, "verdict", conclusion is Conclusion.OF_USE, np.nan, np.nan, np.nan
        for name, interval in intervals.items():
            yield model, name, *interval, true_values[model][name]
    if len(scored_risks) > 1:
        comparisons = [
            compare_models(
                sample,
                {model: risks.oofs[index] for model, risks in scored_risks.items()},
                sample.y.mean(),
            )
            for index, sample in enumerate(samples)
        ]
        comparison = average_tables(comparisons)
        for (first, second, name), interval in comparison.iterrows():
            true_difference = true_values[first][name] - true_values[second][name]
            yield "pair", f"{name}, paired", *interval, true_difference


def simulate_intervals(setting, seeds, fit_models=fit_models):
    """Return a row for each interval in each sample whose plan is not refused."""
    rows = []
    with suppress_rare_event_warnings():
        for seed in seeds:
            if fitted := fit_models(setting, seed):
                rows += evaluate_sample(setting, seed, *fitted)
    results = pd.DataFrame(rows, columns=["model", "name", "estimate", "low", "high", "truth"])
    results = results.astype({"estimate": float})
    # The error as a fraction of the margin on that side. The interval covers if it is at most 1.
    bound = results["high"].where(results["truth"] > results["estimate"], results["low"])
    scaled_error = ((results["truth"] - results["estimate"]) / (bound - results["estimate"])).abs()
    return results.assign(
        scaled_error=scaled_error.where(results["low"] < results["high"]),
        events=setting.expected_events,
        signal=setting.signal,
        visits=setting.group_size,
    )


def print_coverage(results):
    """Print the coverage and width of each interval, and the settings with the worst of each."""
    keys = ["name", "model", "events", "signal", "visits"]
    intervals = results.dropna(subset="scaled_error")
    intervals = intervals.assign(covers=intervals["scaled_error"] <= 1)
    coverage = intervals.groupby(keys, sort=False)["covers"].agg(["mean", "size"])
    is_infrequent = coverage["size"] < min(MIN_INTERVAL_COUNT, coverage["size"].max())
    large_samples = intervals[intervals["events"] == 300]
    errors = large_samples.groupby(["name", "model", "signal"])["scaled_error"]
    is_frequent = errors.size() >= min(MIN_INTERVAL_COUNT, errors.size().max())
    widths = (1 / errors.quantile(0.95))[is_frequent]
    rows = []
    for name, rates in coverage.loc[~is_infrequent, "mean"].groupby("name", sort=False):
        rate_cells = f"{rates.mean():.1%}", f"{rates.min():.1%}"
        width_cells = f"{widths[name].median():.2f}", f"{widths[name].max():.2f}"
        rows.append([name, *rate_cells, f"{(rates < 0.9).sum()} of {len(rates)}", *width_cells])
    print_table(["Interval", "Mean", "Least", "Under 90%", "Median width", "Greatest width"], rows)
    undercovered = coverage[coverage["mean"] < 0.9]
    print_table(
        [*keys, "Held", "Printed"],
        ([*key, f"{rate:.1%}", count] for key, rate, count in undercovered.itertuples()),
    )
    print_table(
        ["name", "model", "signal", "Width"],
        ([*key, width] for key, width in widths.items() if width > 1.2),
    )
    print(
        f"Printed under {MIN_INTERVAL_COUNT} times, and left out of the first table: "
        f"{is_infrequent.sum()}\n"
    )


def print_claim_rates(results):
    """Print how often the verdict is "Of use" in each setting."""
    claims = results[results["name"] == "verdict"].groupby(["signal", "model", "events", "visits"])
    rates = claims["estimate"].mean().unstack(["events", "visits"])
    header = [f"{events}{', grouped' if visits > 1 else ''}" for events, visits in rates]
    rows = [[", ".join(key), *(f"{rate:.1%}" for rate in row)] for key, row in rates.iterrows()]
    print_table(["Claims of use, by events", *header], rows)


def print_held_out_coverage(results_by_setting):
    """Print the coverage in each of the `HELD_OUT_SETTINGS`."""
    rows = []
    for label, results in results_by_setting.items():
        errors = results.dropna(subset="scaled_error").set_index("name")["scaled_error"]
        rates = (errors <= 1).groupby("name").mean()
        cells = (f"{rate:.0%}" for rate in (rates["auc"], rates.mean(), rates.min()))
        rows.append([label, *cells, rates.idxmin()])
    print_table(["Setting", "AUC", "Mean", "Least", "Which"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=120)
    parser.add_argument("--cache", help="a directory; empty it when a model changes")
    options = parser.parse_args()
    seeds = range(options.samples)
    cached_fit = Memory(options.cache, verbose=0).cache(fit_models)
    results = pd.concat(
        simulate_intervals(setting, seeds, cached_fit) for setting in tqdm(MAIN_SETTINGS)
    )
    print_coverage(results)
    print_claim_rates(results)
    print_held_out_coverage(
        {
            label: simulate_intervals(setting, seeds, cached_fit)
            for label, setting in tqdm(HELD_OUT_SETTINGS.items())
        }
    )


if __name__ == "__main__":
    main()
