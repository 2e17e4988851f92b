"""Time every public function at three sizes, and the scores against scikit-learn's."""

import io
import warnings
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn import calibration, metrics, model_selection
from sklearn.utils.class_weight import compute_sample_weight

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from tests.benchmarks.timing import measure_best_time, print_table

GLM = create_logistic_regression(alpha=0, solver="newton-cholesky")
THRESHOLDS = np.linspace(0.01, 0.5, 50)
SCORES = [rl.log_loss, rl.deviance, rl.brier, rl.auc, rl.loss_shares, rl.score_intervals]
SCORES += [rl.calibration_table, rl.calibration_line, rl.smooth_calibration, rl.validate]
CALLS = {
    **{function.__name__: lambda d, function=function: function(d.y, d.p) for function in SCORES},
    "score_differences": lambda d: rl.score_differences(d.y, d.p, d.p[::-1]),
    "class_imbalance": lambda d: rl.class_imbalance(d.y),
    "at_threshold": lambda d: rl.at_threshold(d.y, d.p, 0.1),
    "net_benefit": lambda d: rl.net_benefit(d.y, d.p, THRESHOLDS),
    "ifw_weights": lambda d: rl.ifw_weights(d.y),
    "prior_correct": lambda d: rl.prior_correct(d.p, 7.4),
    "proportion_interval": lambda d: rl.proportion_interval(d.events, d.n),
    "expected_events": lambda d: rl.expected_events(d.n, d.events, d.n // 10),
    "empty_fold_probability": lambda d: rl.empty_fold_probability(
        d.n, d.events, 30, "hypergeometric"
    ),
    "any_empty_fold_probability": lambda d: rl.any_empty_fold_probability(d.n, d.events, 10),
    "cost_threshold": lambda d: rl.cost_threshold(9, 1),
    "sample_size": lambda d: rl.sample_size(r2=0.288, parameters=24, prevalence=0.174),
    "assign_folds": lambda d: rl.assign_folds(d.y, 10),
    "assign_folds, groups of 3": lambda d: rl.assign_folds(d.y, 10, groups=np.arange(d.n) // 3),
    "time_folds": lambda d: rl.time_folds(d.p, 10),
    "fold_counts": lambda d: rl.fold_counts(d.y, d.folds),
    "fold_scores": lambda d: rl.fold_scores(d.oof),
    "summarize": lambda d: rl.summarize(d.oof),
    "out_of_fold, 10 GLMs": lambda d: rl.out_of_fold(GLM, d.X, d.y, d.folds),
    "Weighted GLM": lambda d: rl.Weighted(GLM).fit(d.X, d.y),
    "PenalizedLogistic, 10 folds": lambda d: rl.PenalizedLogistic().fit(d.X, d.y),
    "selection_frequency, a run a row": lambda d: rl.selection_frequency([["a", "b"]] * d.n),
    "selection_runs, 3 runs": lambda d: rl.selection_runs(rl.PenalizedLogistic(), d.X, d.y, 3),
    "selection_stability, 3 runs": lambda d: rl.selection_stability(
        rl.PenalizedLogistic(), d.X, d.y, 3
    ),
    "at_budget, 10 alerts a fold": lambda d: rl.at_budget(d.y, d.p, 10, by=d.folds),
    "smooth_calibration": lambda d: rl.smooth_calibration(d.y, d.p),
    "validate": lambda d: rl.validate(d.y, d.p),
    "optimism, 3 resamples": lambda d: rl.optimism(GLM, d.X, d.y, 3),
    "risk_stability, 3 resamples": lambda d: rl.risk_stability(GLM, d.X, d.y, 3),
    "plots.probabilities": lambda d: render_plot(rl.plots.probabilities, d.oof),
}


def render_plot(plot, data):
    figure = Figure()
    plot(data, ax=figure.subplots())
    figure.savefig(io.BytesIO())


def create_dataset(copies):
    """Return `copies` copies of the heart-failure rows, with noise added if `copies` > 1."""
    X, y = rl.datasets.heart_failure()
    X, y = np.tile((X - X.mean()) / X.std(), (copies, 1)), np.tile(y, copies)
    X += np.random.RandomState(0).normal(scale=0.3 * (copies > 1), size=X.shape)
    oof = rl.out_of_fold(GLM, X, y, rl.assign_folds(y, 10))
    predictions = {"p": oof["prob"].to_numpy(), "folds": oof["fold"].to_numpy(), "oof": oof}
    return SimpleNamespace(X=X, y=y, n=len(y), events=y.sum(), **predictions)


def compare_with_scikit_learn(n=10_000_000):
    rng = np.random.RandomState(0)
    p = rng.beta(0.5, 25, n)
    y = (rng.uniform(size=n) < p).astype(int)
    folds = rl.assign_folds(y, 10)
    splitter = model_selection.StratifiedKFold(10, shuffle=True)
    curve = partial(calibration.calibration_curve, n_bins=10, strategy="quantile")
    for function, sklearn_function, arguments, sklearn_arguments in [
        (rl.log_loss, metrics.log_loss, (y, p), (y, p)),
        (rl.brier, metrics.brier_score_loss, (y, p), (y, p)),
        (rl.auc, metrics.roc_auc_score, (y, p), (y, p)),
        (rl.at_threshold, metrics.confusion_matrix, (y, p, 0.1), (y, p >= 0.1)),
        (rl.calibration_table, curve, (y, p), (y, p)),
        (rl.fold_counts, metrics.cluster.contingency_matrix, (y, folds), (y, folds)),
        (rl.assign_folds, lambda y: sum(1 for _ in splitter.split(y, y)), (y, 10), (y,)),
        (rl.ifw_weights, compute_sample_weight, (y,), ("balanced", y)),
    ]:
        seconds = measure_best_time(partial(function, *arguments), 3)
        sklearn_seconds = measure_best_time(partial(sklearn_function, *sklearn_arguments), 3)
        yield (
            f"`{function.__name__}`",
            seconds,
            sklearn_seconds,
            f"{sklearn_seconds / seconds:.1f}x",
        )


def main():
    warnings.simplefilter("ignore", rl.RareEventWarning)
    datasets = [create_dataset(copies) for copies in (1, 10, 1000)]
    rows = (
        [name, *(1000 * measure_best_time(partial(function, dataset)) for dataset in datasets)]
        for name, function in CALLS.items()
    )
    print_table(["Function (ms)", *(f"{dataset.n:,} rows" for dataset in datasets)], rows)
    timed = {name.partition(",")[0].partition(" ")[0] for name in CALLS}
    excluded = [
        "audit",
        "assignment",
        "heart_failure_study",
        "exercise",
        "exercises",
        "progress",
        "review",
        "setup",
    ]
    public = pd.Index([name for name in rl.__all__ if callable(getattr(rl, name))])
    if untimed := list(public.difference([*timed, *excluded, "RareEventWarning"])):
        print(f"Not timed: {', '.join(untimed)}\n")
    print_table(
        ["10 million rows", "rarelearn (s)", "scikit-learn (s)", "Ratio"],
        compare_with_scikit_learn(),
    )
