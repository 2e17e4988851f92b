"""Independent computations of lesson 1's answer keys."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.stats import bernoulli, entropy
from sklearn.dummy import DummyClassifier
from sklearn.metrics import log_loss

import rarelearn as rl


def make_outcomes_and_risks(v):
    y = np.repeat([1, 0], [v.events, v.others])
    return y, np.where(y, v.p_event, v.p_other)


def solve_events_share(v):
    y, p = make_outcomes_and_risks(v)
    total = log_loss(y, p, normalize=False)
    return {"total_loss": total, "share": -bernoulli.logpmf(y, p)[y == 1].sum() / total}


def solve_accuracy_for_free(v):
    y = np.arange(v.n) < v.events
    return {
        "baseline_accuracy": DummyClassifier().fit(y, y).score(y, y),
        "baseline_loss": entropy([v.events, v.n - v.events]),
    }


def solve_deviance_scale(v):
    likelihood_a = np.exp(-v.loss_a) ** v.n
    likelihood_b = np.sqrt(np.exp(-v.deviance_b))
    return {"loss_b": -np.log(likelihood_b ** (1 / v.n)), "times": likelihood_b / likelihood_a}


def solve_score_a_rule(v):
    X, y = rl.datasets.heart_failure(v.horizon)
    p = X["ejection_fraction"].map(lambda value: v.low if value > v.cut else v.high)
    losses = sorted(-bernoulli.logpmf(y, p), reverse=True)
    row_count = next(k for k in range(len(y)) if sum(losses[:k]) >= sum(losses[k:]))
    return {"rule_loss": log_loss(y, p), "payers": row_count}


def solve_quick_risk_with_least_loss(v):
    y = np.repeat([1, 0], [v.events, v.others])
    result = minimize_scalar(
        lambda p: -bernoulli.logpmf(y, p).sum(), bounds=(0.001, 0.999), options={"xatol": 1e-9}
    )
    return {"risk": result.x}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-loss-of-two-rows": lambda v: {
        "total": log_loss([1, 0], [v.p_event, v.p_other], normalize=False)
    },
    "quick-loss-of-the-baseline": lambda v: {"loss": entropy([v.events, v.n - v.events])},
    "quick-risk-with-least-loss": solve_quick_risk_with_least_loss,
    "mean-log-loss": lambda v: {"mean_loss": log_loss(*make_outcomes_and_risks(v))},
    "events-share": solve_events_share,
    "accuracy-for-free": solve_accuracy_for_free,
    "deviance-scale": solve_deviance_scale,
    "write-log-loss": lambda v: {"my_log_loss": lambda y, p: -bernoulli.logpmf(y, p).mean()},
    "score-a-rule": solve_score_a_rule,
}
