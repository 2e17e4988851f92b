"""Independent computations of lesson 19's answer keys.

Methods: log odds, ranks, and every way to break a tie.
"""

from itertools import combinations

import numpy as np
from scipy.special import expit, logit
from scipy.stats import rankdata

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def solve_quick_share_a_tie(v):
    tied = [1] * v.among + [0] * (v.tied - v.among)
    caught = [v.sure + sum(chosen) for chosen in combinations(tied, v.alerts - v.above)]
    return {"precision": np.mean(caught) / v.alerts}


def solve_correct_a_sampled_fit(v):
    in_sample = logit(v.kept_frauds / (v.kept_frauds + v.kept_honest))
    shift = in_sample - logit(v.frauds / (v.frauds + v.honest))
    return {"factor": np.exp(shift), "intercept": v.a - shift}


def count_events_caught(y, p, alerts):
    first, last = rankdata(-p, "min"), rankdata(-p, "max")
    return y @ np.clip((alerts - first + 1) / (last - first + 1), 0, 1)


def solve_alerts_at_one_airport(v):
    flights = rl.datasets.flights()
    flights = flights[flights["origin"] == v.airport]
    X, y = flights[["hour", "humidity", "wind"]].to_numpy(), flights["late"].to_numpy()
    day = flights["date"].dt.day_of_year.to_numpy()
    is_training = day <= 181
    is_sampled = is_training & ((y == 1) | (np.arange(len(y)) % v.every == 0))
    glm = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10).fit(
        X[is_sampled], y[is_sampled]
    )
    p = expit(glm.decision_function(X) - np.log(v.every))
    caught = sum(count_events_caught(y[day == d], p[day == d], v.alerts) for d in range(182, 366))
    return {
        "ratio": y[~is_training].mean() / p[~is_training].mean(),
        "recall": caught / y[~is_training].sum(),
    }


def solve_allow_for_late_labels(v):
    share = np.repeat([v.most, v.few], [v.older, v.newer])
    return {"expected": share.sum(), "ratio": v.known / len(share) / share.mean()}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-undo-sampling": lambda v: {"risk": expit(logit(v.shown) + np.log(v.s))},
    "quick-share-a-tie": solve_quick_share_a_tie,
    "correct-a-sampled-fit": solve_correct_a_sampled_fit,
    "undo-a-sampling": solve_correct_a_sampled_fit,
    "write-events-caught": lambda v: {"events_caught": count_events_caught},
    "alerts-at-one-airport": solve_alerts_at_one_airport,
    "allow-for-late-labels": solve_allow_for_late_labels,
}
