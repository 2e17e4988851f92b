"""Independent computations of lesson 10's answer keys.

Methods: root finding, and scikit-learn's confusion matrix.
"""

from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def compute_cost(y, flagged, miss, false_alarm=1):
    return np.sum(confusion_matrix(y, flagged, labels=[0, 1]) * [[0, false_alarm], [miss, 0]])


def compute_cost_at_cost_threshold(y, p, miss, false_alarm):
    return compute_cost(y, p * miss >= (1 - p) * false_alarm, miss, false_alarm)


def solve_threshold_from_costs(v):
    return {
        "threshold": brentq(lambda p: p * v.damage - v.heating, 0, 1),
        "implied": brentq(lambda miss: rl.cost_threshold(miss) - v.habit, 0.1, 1000),
    }


def solve_rates_and_bill(v):
    row = np.arange(v.n)
    y = row < v.events
    flagged = (row >= v.events - v.caught) & (row < v.events - v.caught + v.flagged)
    return {
        "specificity": recall_score(~y, ~flagged),
        "ppv": precision_score(y, flagged),
        "cost": compute_cost(y, flagged, v.miss),
    }


def solve_costs_hidden_in_weights(v):
    t = rl.cost_threshold(v.miss)
    r = v.n / v.events - 1
    return {
        "acts_as": 1 / rl.prior_correct(t, r) - 1,
        "moved": expit(logit(t) - logit(v.events / v.n)),
    }


@cache
def predict_ward_risks():
    X, y = rl.datasets.heart_failure(30)
    glm = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10)
    glm = make_pipeline(StandardScaler(), glm)
    folds = rl.datasets.heart_failure_folds()["outer"]
    models = {
        "cost_unweighted": glm,
        "cost_weighted": rl.Weighted(glm),
        "cost_corrected": rl.Weighted(glm, correct=True),
    }
    return y, {name: rl.out_of_fold(model, X, y, folds)["prob"] for name, model in models.items()}


def solve_price_the_ward(v):
    y, risks = predict_ward_risks()
    return {
        name: compute_cost_at_cost_threshold(y, p, v.miss, v.false_alarm)
        for name, p in risks.items()
    }


def solve_quick_share_of_flags(v):
    counts = [v.caught, v.missed, v.alarms]
    return {"ppv": precision_score([1, 1, 0], [1, 0, 1], sample_weight=counts)}


def solve_quick_cost_in_the_weights(v):
    return {"miss": brentq(lambda miss: rl.cost_threshold(miss) - v.events / v.n, 1, 1000)}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-cost-threshold": lambda v: {
        "threshold": brentq(lambda p: p * v.miss - (1 - p) * v.false_alarm, 0, 1)
    },
    "quick-share-of-flags": solve_quick_share_of_flags,
    "quick-cost-in-the-weights": solve_quick_cost_in_the_weights,
    "rates-and-bill": solve_rates_and_bill,
    "threshold-from-costs": solve_threshold_from_costs,
    "write-total-cost": lambda v: {"total_cost": compute_cost_at_cost_threshold},
    "write-cost-per-case": lambda v: {
        "to_block": lambda p, amount, nuisance: (
            p >= [rl.cost_threshold(a, nuisance) for a in amount]
        )
    },
    "costs-hidden-in-weights": solve_costs_hidden_in_weights,
    "price-the-ward": solve_price_the_ward,
}
