"""Independent computations of lesson 5's answer keys."""

from math import fsum
from statistics import fmean

import numpy as np
from scipy.linalg import norm
from scipy.special import expit
from scipy.stats import sem, zscore
from sklearn.metrics import log_loss
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rarelearn as rl
from rarelearn._compat import create_logistic_regression


def create_elastic_net(alpha, mixing, tol):
    """Return scikit-learn's elastic net. Before 1.8, `l1_ratio` alone would give ridge."""
    model = create_logistic_regression(alpha=alpha, l1_ratio=mixing, solver="saga", tol=tol)
    if model.get_params().get("penalty") == "l2":
        model.set_params(penalty="elasticnet")
    return model.set_params(max_iter=5000, random_state=0)


def compute_penalty(slopes, strength, mixing):
    return strength * np.interp(mixing, [0, 1], [norm(slopes, 2) ** 2 / 2, norm(slopes, 1)])


def compute_penalty_and_c(v):
    return {"charge": compute_penalty(v.slopes, v.strength, v.mixing), "C": 1 / v.strength / v.n}


def select_lambdas(lambdas, means, ses):
    min_mean, lambda_min, se = min(zip(means, lambdas, ses, strict=True))
    strongest_first = sorted(zip(lambdas, means, strict=True), reverse=True)
    lambda_1se = next(value for value, mean in strongest_first if mean - min_mean <= se)
    return {"lambda_min": lambda_min, "lambda_1se": lambda_1se}


def select_one_se_lambda(lambdas, scores):
    return select_lambdas(lambdas, list(map(fmean, scores)), sem(scores, axis=1))["lambda_1se"]


def compute_penalized_loss(y, p, slopes, strength, mixing):
    return log_loss(y, p) + compute_penalty(slopes, strength, mixing)


def solve_penalize_the_wines(v):
    X, y = rl.datasets.wine()
    X, y = X[~X.duplicated()].to_numpy(), y[~X.duplicated()].to_numpy()

    def fit_pipeline(rows):
        net = create_elastic_net(len(y[rows]) * v.strength, v.mixing, tol=1e-7)
        return make_pipeline(StandardScaler(), net).fit(X[rows], y[rows])

    p = np.empty(len(y))
    for train, test in PredefinedSplit(rl.assign_folds(y, 5, seed=v.seed)).split():
        p[test] = fit_pipeline(train).predict_proba(X[test])[:, 1]
    return {
        "held_out": 2 * log_loss(y, p),
        "n_kept": np.count_nonzero(fit_pipeline(slice(None))[-1].coef_),
    }


def solve_lambda_over_deals(v):
    """Reimplement only the selection rule: other tests compare `cv_curve_` with glmnet."""
    X, y = rl.datasets.heart_failure(v.horizon)
    selected_lambdas = []
    for seed in range(v.first, v.last + 1):
        splitter = PredefinedSplit(rl.assign_folds(y, 5, seed=seed))
        curve = rl.PenalizedLogistic(0.5, "min", splitter).fit(X, y).cv_curve_
        selected_lambdas.append(
            select_lambdas(curve["lambda"], curve["deviance"], curve["se"])["lambda_1se"]
        )
    return {"times": np.exp(np.ptp(np.log(selected_lambdas)))}


def solve_quick_odds_ratio(v):
    first, second = expit([-3, -3 + v.coefficient * v.units])
    return {"odds_ratio": second * (1 - first) / (first * (1 - second))}


def solve_quick_one_se_limit(v):
    scores = v.lowest + v.sd * zscore(np.arange(v.k), ddof=1)
    return {"limit": scores.mean() + sem(scores)}


# By exercise id: a function from a variant's values to its answers by part name.
SOLVERS = {
    "quick-odds-ratio": solve_quick_odds_ratio,
    "quick-one-se-limit": solve_quick_one_se_limit,
    "price-of-slopes": compute_penalty_and_c,
    "convert-a-penalty": lambda v: compute_penalty_and_c(v) | {"alpha": fsum([v.strength] * v.n)},
    "read-a-tuning-curve": lambda v: select_lambdas(v.lambdas, v.means, v.ses),
    "uneven-tuning-folds": lambda v: {"se": sem(v.scores)},
    "write-penalized-loss": lambda v: {"penalized_loss": compute_penalized_loss},
    "write-one-se-rule": lambda v: {"one_se_lambda": select_one_se_lambda},
    "code-the-one-se-rule": lambda v: {"one_se_lambda": select_one_se_lambda},
    "penalize-the-wines": solve_penalize_the_wines,
    "lambda-over-deals": solve_lambda_over_deals,
}
SOLVERS["judge-tuning-folds"] = SOLVERS["uneven-tuning-folds"]
SOLVERS["lambda-over-folds"] = SOLVERS["lambda-over-deals"]
