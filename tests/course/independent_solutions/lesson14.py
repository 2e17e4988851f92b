"""Independent computations of lesson 14's answer keys."""

from itertools import count

import numpy as np
from scipy import stats
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def solve_events_for_a_margin(v):
    sd = stats.bernoulli(v.sensitivity).std()
    cracked = next(m for m in count(1) if 1.96 * sd / m**0.5 <= v.margin)
    return {
        "cracked": cracked,
        "rails": round(stats.nbinom(cracked, 1 / v.one_in).mean()) + cracked,
    }


def solve_rows_for_a_new_model(v):
    """Search with van Houwelingen's shrinkage, 1 − parameters / the likelihood-ratio statistic."""

    def meets_shrinkage_target(rows, parameters):
        return 1 - parameters / (-rows * np.log(1 - v.r2 / 0.9)) >= 0.9

    parameters = v.numeric + len(range(1, v.regions)) + len(range(1, v.jobs))
    return {
        "loans": 1 + meets_shrinkage_target(np.arange(1, 20_000), parameters).argmax(),
        "affordable": meets_shrinkage_target(2000, np.arange(1, 50)).sum(),
    }


def compute_paired_auc_error(y, p, other):
    """DeLong's variance is the jackknife's, taken within each class."""
    variance = 0
    for rows in (np.flatnonzero(y == 1), np.flatnonzero(y == 0)):
        kept = np.arange(len(y)) != rows[:, None]
        differences = [rl.auc(y[k], p[k]) - rl.auc(y[k], other[k]) for k in kept]
        variance += (len(rows) - 1) * np.var(differences)
    return variance**0.5


def sum_placement_differences(events, others):
    """Sum the events' shares of non-events outranked, for the first model less the second."""
    wins = stats.mannwhitneyu(events, others, axis=-1, method="asymptotic").statistic
    return (wins[..., 0] - wins[..., 1]) / others.shape[-1]


def stack_leave_one_out(risks):
    return np.stack([np.delete(risks, row, axis=1) for row in range(risks.shape[1])])


def jackknife_auc_difference(v, predictor):
    """Leave out each wine, and rank the rest again. Return each fold's gain and events too."""
    X, y = rl.datasets.wine()
    X, y = X[~X.duplicated()], y[~X.duplicated()].to_numpy()
    model = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10)
    split = PredefinedSplit(rl.assign_folds(y, 5, seed=v.seed))
    X = (X - X.mean()) / X.std()
    full, single = (
        cross_val_predict(model, x, y, cv=split, method="predict_proba")[:, 1]
        for x in (X, X[[predictor]])
    )
    risks = np.array([full, single])
    events = y.sum()
    folds = [[risks[:, rows[y[rows] == c]] for c in (1, 0)] for _, rows in split.split()]
    total = sum(sum_placement_differences(*fold) for fold in folds)
    gains_without_event, gains_without_non_event = [], []
    for event_risks, non_event_risks in folds:
        other_folds_total = total - sum_placement_differences(event_risks, non_event_risks)
        gains_without_event += list(
            (
                other_folds_total
                + sum_placement_differences(stack_leave_one_out(event_risks), non_event_risks)
            )
            / (events - 1)
        )
        gains_without_non_event.append(
            (
                other_folds_total
                + sum_placement_differences(event_risks, stack_leave_one_out(non_event_risks))
            )
            / events
        )
    variance = sum(
        (len(gains) - 1) * np.var(gains)
        for gains in [gains_without_event, *gains_without_non_event]
    )
    by_fold = np.array([(sum_placement_differences(*fold), fold[0].shape[1]) for fold in folds])
    return total, events, variance, by_fold


def solve_eleven_measures_or_alcohol(v):
    total, events, variance, by_fold = jackknife_auc_difference(v, "alcohol")
    gain = total / events
    factor = 1 + 5 / 4 / (1 + 12 * events * gain**2 / 25)  # as docs/intervals.md defines it
    between_fold_variance = (
        np.sum((by_fold[:, 0] - gain * by_fold[:, 1]) ** 2) / (events - 1) / events
    )
    if stats.chi2.sf(5 * between_fold_variance / variance, 4) < 0.05:
        factor = max(factor, 5 / 4 * between_fold_variance / variance)
    return {"least_gain": stats.t.interval(0.95, events - 1, gain, (factor * variance) ** 0.5)[0]}


def solve_eleven_measures_or_one(v):
    total, events, variance, _ = jackknife_auc_difference(v, "volatile_acidity")
    # The released key has one pseudo-observation of 0.3, and a margin a third wider.
    error = 4 / 3 * np.hypot(variance**0.5, 0.3 / events)
    return {"largest_gain": stats.t.interval(0.95, events - 1, total / events, error)[1]}


def solve_quick_events_for_a_narrower_margin(v):
    """Find the events at which the simple interval has shrunk enough."""
    sd = v.margin * v.events**0.5
    return {"needed": next(m for m in count(1) if sd / m**0.5 <= v.wanted + 1e-12)}


def solve_quick_paired_margin(v):
    """Make differences with the given spread, and take SciPy's standard error."""
    differences = v.gaps * stats.zscore(np.arange(v.n), ddof=1)
    return {"margin": 1.96 * stats.sem(differences)}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-events-for-a-narrower-margin": solve_quick_events_for_a_narrower_margin,
    "quick-paired-margin": solve_quick_paired_margin,
    "events-for-a-margin": solve_events_for_a_margin,
    "rows-for-a-new-model": solve_rows_for_a_new_model,
    "write-a-paired-auc-error": lambda v: {"paired_error": compute_paired_auc_error},
    "eleven-measures-or-one": solve_eleven_measures_or_one,
    "eleven-measures-or-alcohol": solve_eleven_measures_or_alcohol,
}
