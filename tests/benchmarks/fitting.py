"""Time the cross-validated path and the six-model study against R and glmstar.

Run ``python -m tests.benchmarks.fitting``. RSCRIPT names an Rscript that has glmnet and lightgbm,
and PEER_PYTHON a Python that has glmstar; otherwise both are looked up on PATH. Each time is the
best of a few runs, without start-up and imports: CPU time on one thread for a path, and wall time
for the study.
"""

import math
import os
import shutil
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from threadpoolctl import threadpool_limits

import rarelearn as rl
from tests.benchmarks.timing import measure_best_time, measure_peak_memory
from tests.models.references import SHARED_DIRECTORY

BENCHMARK_DIRECTORY = Path(__file__).parent
SINGLE_THREAD_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TQDM_DISABLE": "1",
}
# Name, rows, columns, structure and timing repeats. The solver was not tuned on those marked *.
SIMULATIONS = [
    ("small*", 300, 15, "independent", 10),
    ("medium", 1000, 50, "independent", 5),
    ("tall", 20_000, 20, "independent", 2),
    ("tall, binary*", 12_000, 40, "binary", 2),
    ("correlated", 5000, 100, "equicorrelated", 2),
    ("wide", 1000, 250, "independent", 1),
    ("wide, correlated*", 1400, 350, "autoregressive", 1),
    ("square*", 400, 400, "equicorrelated", 3),
    ("p > n", 200, 1000, "independent", 5),
    ("p > n, correlated*", 300, 5000, "autoregressive", 2),
]


def run_peer(*command):
    """Run `command` on one thread, and return its stdout split at whitespace."""
    environment = os.environ | SINGLE_THREAD_ENVIRONMENT
    process = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return process.stdout.split()


def find_program(environment_variable, program, probe_arguments, skipped, peer_name):
    """Return the program's path if `probe_arguments` succeed. Otherwise append to `skipped`."""
    if path := shutil.which(os.environ.get(environment_variable, program)):
        try:
            run_peer(path, *probe_arguments)
            return path
        except subprocess.CalledProcessError:
            pass
    skipped.append(f"{peer_name}: set {environment_variable} to a {program} that has it")
    return None


def iter_datasets(skipped):
    """Yield each data set's name, table (predictors, y, fold) and number of timing repeats."""
    X, y = rl.datasets.heart_failure(horizon=30)
    yield "patients", X.assign(y=y, fold=rl.datasets.heart_failure_folds()["outer"]), 30
    if (ozone := SHARED_DIRECTORY / "outside" / "ozone.csv").exists():
        yield "ozone", pd.read_csv(ozone), 2
    else:
        skipped.append("ozone: needs ../shared/outside/ozone.csv")
    for name, row_count, column_count, structure, repeats in SIMULATIONS:
        yield name, simulate_table(row_count, column_count, structure), repeats


def simulate_table(row_count, column_count, structure):
    """Return predictors with the given `structure`, an outcome y from ten of them, and 10 folds."""
    rng = np.random.RandomState(0)
    common, X = rng.normal(size=(row_count, 1)), rng.normal(size=(row_count, column_count))
    if structure == "equicorrelated":  # at 0.5
        X = (common + X) / np.sqrt(2)
    elif structure == "autoregressive":  # neighbors are correlated at 0.8
        X = lfilter([0.6], [1, -0.8], X)
    elif structure == "binary":
        X = 2.0 * (X > 1)
    log_odds = X[:, :10] @ np.resize([0.8, -0.5], 10) - 3.5
    y = (log_odds + rng.logistic(size=row_count) > 0).astype(int)
    return pd.DataFrame(X).assign(y=y, fold=rl.assign_folds(y, 10))


def benchmark_path(name, table, l1_ratio, repeats, peers, csv_path):
    """Time one cross-validated path in rarelearn and each of `peers`, and return its table row."""
    X = table.iloc[:, :-2].to_numpy(float)
    y, folds = table["y"].to_numpy(), table["fold"].to_numpy()
    model = rl.PenalizedLogistic(l1_ratio, cv=folds)
    fit = partial(model.fit, X, y)
    time_fit = partial(measure_best_time, fit, repeats, math.inf, time.process_time)
    seconds = time_fit()
    peer_seconds, grid_distances = {}, []
    step = np.log(model.cv_curve_["lambda"][0] / model.cv_curve_["lambda"][1])
    for peer, command in peers.items():
        peer_seconds[peer], *peer_lambdas = map(
            float, run_peer(*command, csv_path, str(l1_ratio), str(repeats))[-3:]
        )
        grid_distances += list(
            abs(np.log(np.divide(peer_lambdas, [model.lambda_min_, model.lambda_1se_]))) / step
        )
    lambda_agreement = ""
    if grid_distances:
        distance = max(grid_distances)
        lambda_agreement = "same" if distance < 1e-3 else f"{distance:.0f} grid step off"
    size = f"{len(X):,} x {X.shape[1]}, {len(set(folds))} folds"
    peak_mb = measure_peak_memory(fit)
    memory = f"{peak_mb:.1f} MB, {1e6 * peak_mb / X.nbytes:.0f}x X"
    return format_row(
        f"Path: {name} ({size}), mixing {l1_ratio:g}",
        seconds,
        peer_seconds,
        lambda_agreement,
        memory,
    )


def benchmark_study(rscript, csv_path, skipped):
    """Yield the table rows for `heart_failure_study` with one and two jobs."""
    peer_seconds = {}
    if not (baseline := SHARED_DIRECTORY / "study" / "baseline.R").exists():
        skipped.append("the study in R: needs ../shared/study/baseline.R")
    elif rscript:
        X, y = rl.datasets.heart_failure(horizon=30)
        X.assign(y=y).to_csv(csv_path, index=False)
        peer_seconds["R"] = min(float(run_peer(rscript, baseline, csv_path)[-1]) for _ in range(2))
    for n_jobs in (1, 2):
        seconds = measure_best_time(
            partial(rl.heart_failure_study, n_jobs=n_jobs), 3, budget=math.inf
        )
        yield format_row(f"Study, n_jobs={n_jobs} (R on one core)", seconds, peer_seconds)


def format_row(task, seconds, peer_seconds, lambda_agreement="", memory=""):
    peer_cells = [
        f"{peer_seconds[name]:.3g}" if name in peer_seconds else "" for name in ("R", "glmstar")
    ]
    ratio = f"{min(peer_seconds.values()) / seconds:.1f}x" if peer_seconds else ""
    return (
        "| "
        + " | ".join([task, f"{seconds:.3g}", *peer_cells, ratio, lambda_agreement, memory])
        + " |"
    )


def main():
    """Print the table as it is measured, then what was skipped."""
    skipped, peers = [], {}
    libraries = ["-e", "library(glmnet); library(lightgbm)"]
    if rscript := find_program("RSCRIPT", "Rscript", libraries, skipped, "R (glmnet and lightgbm)"):
        peers["R"] = [rscript, BENCHMARK_DIRECTORY / "cv_glmnet.R"]
    probe_arguments = ["-c", "from glmnet import LogNet"]
    if python := find_program("PEER_PYTHON", "python", probe_arguments, skipped, "glmstar"):
        peers["glmstar"] = [python, BENCHMARK_DIRECTORY / "cv_glmstar.py"]
    print("| Task | rarelearn (s) | R (s) | glmstar (s) | Against the faster | Lambdas | Memory |")
    print("|---|--:|--:|--:|--:|---|--:|")
    with tempfile.TemporaryDirectory() as directory:
        csv_path = Path(directory) / "data.csv"
        for name, table, repeats in iter_datasets(skipped):
            table.to_csv(csv_path, index=False)
            for l1_ratio in (1.0, 0.5):
                with threadpool_limits(1):
                    row = benchmark_path(name, table, l1_ratio, repeats, peers, csv_path)
                print(row, flush=True)
        for line in benchmark_study(rscript, csv_path, skipped):
            print(line, flush=True)
    for reason in skipped:
        print(f"\nSkipped {reason}.")


if __name__ == "__main__":
    main()
