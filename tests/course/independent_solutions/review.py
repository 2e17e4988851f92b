"""Independent computations of the mixed review's answer keys."""

import numpy as np
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def solve_review_weighted_alarm(v):
    return {
        "risk": special.expit(special.logit(v.score) + special.logit(v.events / v.n)),
        "threshold": optimize.brentq(lambda p: p * v.miss - (1 - p) * v.false_alarm, 0, 1),
    }


def solve_review_one_test_set(v):
    return {
        "no_auc": stats.hypergeom(v.n, v.events, v.size).pmf(0),
        "lowest": stats.binomtest(v.hoped, v.hoped).proportion_ci(method="wilson").low,
    }


def compute_mean_cost(y, p, ratio, miss):
    flagged = p * miss >= (1 - p) * ratio
    counts = metrics.confusion_matrix(y, flagged, labels=[0, 1])
    return (counts * [[0, 1], [miss, 0]]).sum() / len(y)


def solve_review_new_site(v):
    days = np.outer([v.floods, 1000 - v.floods], [1, 1]) * [
        [v.caught, 100 - v.caught],
        [v.noisy, 100 - v.noisy],
    ]
    y, alarm = (np.repeat(values, days.ravel()) for values in ([1, 1, 0, 0], [1, 0, 1, 0]))
    benefit = 1000 * rl.net_benefit(y, alarm, 1 / (1 + v.miss))["model"]
    return {"ppv": metrics.precision_score(y, alarm), "benefit": benefit}


def solve_review_end_to_end(v):
    X, y = rl.datasets.wine()
    X, y = X[~X.duplicated()], y[~X.duplicated()]
    folds = PredefinedSplit(rl.assign_folds(y, v.k, seed=v.seed))
    model = create_logistic_regression(alpha=0, solver="newton-cg", tol=1e-10)
    p = cross_val_predict(model, X[[v.predictor]], y, cv=folds, method="predict_proba")
    return {"loss": metrics.log_loss(y, p), "tastings": np.sum(p[:, 1] * v.miss >= p[:, 0])}


def solve_review_penalty_and_baseline(v):
    y = np.arange(v.n) < v.events
    strongest_first = sorted(zip(v.penalties, v.deviances, strict=True), reverse=True)
    penalty, deviance = next(row for row in strongest_first if row[1] - v.se <= min(v.deviances))
    return {"penalty": penalty, "gain": 2 * metrics.log_loss(y, np.full(v.n, y.mean())) - deviance}


def solve_review_recalibrated_alarm(v):
    def compute_saving(risk):
        return risk * v.miss - (1 - risk)

    def compute_saving_at_output(output):
        return compute_saving(special.expit(-v.down + v.slope * special.logit(output)))

    return {
        "threshold": optimize.brentq(compute_saving, 0, 1),
        "setting": optimize.brentq(compute_saving_at_output, 0, 1),
    }


def solve_review_optimism_and_odds(v):
    """Recalibrate a smoker's risk and a non-smoker's, and compare their odds again."""
    risks = np.array([v.ratio, 1]) / (np.array([v.ratio, 1]) + 20)
    smoker, other = special.expit(-0.5 + v.slope * special.logit(risks))
    return {
        "auc": v.original - (v.own - v.apparent),
        "odds_ratio": smoker * (1 - other) / (other * (1 - smoker)),
    }


def solve_review_sampled_then_moved(v):
    """Reweight the sampled non-events, then refit the intercept on very many rows."""
    fault_risk = special.expit(-v.fitted)
    model = create_logistic_regression(alpha=0, solver="newton-cg", tol=1e-12)
    model.fit([[0], [0]], [1, 0], sample_weight=[fault_risk, (1 - fault_risk) * 100 / v.percent])
    home_intercept = model.intercept_[0]
    meters = 1e9
    offset = special.logit(v.expected / meters) - home_intercept
    new_intercept = optimize.brentq(
        lambda a: meters * special.expit(a + offset) - v.observed, -20, 0
    )
    return {"corrected": home_intercept, "updated": new_intercept}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "review-weighted-alarm": solve_review_weighted_alarm,
    "review-one-test-set": solve_review_one_test_set,
    "review-write-cost": lambda v: {"mean_cost": compute_mean_cost},
    "review-new-site": solve_review_new_site,
    "review-end-to-end": solve_review_end_to_end,
    "review-penalty-and-baseline": solve_review_penalty_and_baseline,
    "review-kept-by-two-events": lambda v: {
        "frequency": stats.hypergeom(v.events, 2, v.drawn).sf(0)
    },
    "review-recalibrated-alarm": solve_review_recalibrated_alarm,
    "review-optimism-and-odds": solve_review_optimism_and_odds,
    "review-sampled-then-moved": solve_review_sampled_then_moved,
}
