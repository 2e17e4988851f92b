"""Independent computations of lesson 12's answer keys."""

import numpy as np
from sklearn.metrics import average_precision_score, confusion_matrix, precision_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def solve_precision_down_a_list(v):
    rank = np.arange(1, v.n + 1)
    y = np.isin(rank, v.ranks)
    return {
        "precision": precision_score(y, rank <= v.top),
        "average_precision": average_precision_score(y, -rank),
    }


def solve_net_benefit_by_hand(v):
    alarms = v.flagged - v.caught
    counts = [v.caught, v.events - v.caught, alarms, v.n - v.events - alarms]
    row = rl.net_benefit(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts), v.t)
    return {"model_benefit": row["model"], "all_benefit": row["treat_all"]}


def compute_cost(y, flagged, miss):
    (_, false_alarms), (missed, _) = confusion_matrix(y, flagged, labels=[0, 1])
    return miss * missed + false_alarms


def compute_net_benefit_gain(y, p, t):
    """Net benefit is the cost saved, counted in misses per row."""
    miss = (1 - t) / t
    best_default_cost = min(miss * y.sum(), (1 - y).sum())
    return (best_default_cost - compute_cost(y, p >= t, miss)) / miss / len(y)


def solve_move_to_a_new_prevalence(v):
    def adjust_for_prevalence(p):
        frauds, legitimate = p / v.old * v.new, (1 - p) / (1 - v.old) * (1 - v.new)
        return frauds / (frauds + legitimate)

    return {
        "moved_risk": adjust_for_prevalence(v.p),
        "moved_precision": adjust_for_prevalence(v.precision),
    }


def solve_tuned_threshold_on_wine(v):
    X, y = rl.datasets.wine()
    X, y = X[~X.duplicated()], y[~X.duplicated()]
    split = rl.assign_folds(y, 3, seed=v.seed)
    ridge = create_logistic_regression(
        alpha=np.sum(split == 1) / 100, solver="newton-cholesky", tol=1e-10
    )
    model = make_pipeline(StandardScaler(), ridge).fit(X[split == 1], y[split == 1])
    tuning_risks, test_risks = (model.predict_proba(X[split == k])[:, 1] for k in (2, 3))
    threshold = (
        min(
            range(1, 31), key=lambda c: compute_cost(y[split == 2], tuning_risks >= c / 100, v.miss)
        )
        / 100
    )
    saved = v.miss * y[split == 3].sum() - compute_cost(
        y[split == 3], test_risks >= threshold, v.miss
    )
    return {"tuned_cut": threshold, "later_benefit": 100 * saved / v.miss / len(test_risks)}


def solve_quick_precision_from_rates(v):
    rates = [v.sensitivity, 1 - v.sensitivity, 1 - v.specificity, v.specificity]
    shares = np.repeat([v.prevalence, 1 - v.prevalence], 2) * rates
    return {"precision": precision_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=shares)}


def solve_quick_net_benefit(v):
    counts = [v.caught, v.alarms, v.n - v.caught - v.alarms]
    y, p = np.repeat([1, 0, 0], counts), np.repeat([1, 1, 0], counts)
    return {"benefit": rl.net_benefit(y, p, v.t)["model"]}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-precision-from-rates": solve_quick_precision_from_rates,
    "quick-net-benefit": solve_quick_net_benefit,
    "quick-lead-over-rivals": lambda v: {
        "lead": min(v.model - best_default_cost for best_default_cost in (v.everyone, 0))
    },
    "precision-down-a-list": solve_precision_down_a_list,
    "net-benefit-by-hand": solve_net_benefit_by_hand,
    "write-net-benefit-lead": lambda v: {"lead": compute_net_benefit_gain},
    "move-to-a-new-prevalence": solve_move_to_a_new_prevalence,
    "tuned-threshold-on-wine": solve_tuned_threshold_on_wine,
}
