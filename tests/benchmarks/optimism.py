"""Time the bootstrap correction of a plain logistic regression against R's rms::validate.

Run ``python -m tests.benchmarks.optimism``. RSCRIPT names an Rscript that has rms; otherwise it is
looked up on PATH. Each time is the best CPU time of a few runs on one thread, without start-up
and imports, divided by the number of resamples. It includes the fit to the original rows.
"""

import math
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

import rarelearn as rl
from rarelearn._compat import create_logistic_regression
from tests.benchmarks.fitting import BENCHMARK_DIRECTORY, find_program, run_peer
from tests.benchmarks.timing import measure_best_time, print_table

MODELS = {
    "PenalizedLogistic(penalty=0)": rl.PenalizedLogistic(penalty=0),
    "LogisticRegression, newton-cholesky": create_logistic_regression(
        alpha=0, solver="newton-cholesky"
    ),
}
HEADER = ["Task", "A resample (ms)", "Against R", "Corrected AUC", "Brier", "Slope"]


def iter_datasets():
    """Yield each data set's name, X, y, number of resamples and number of timing repeats."""
    yield "Patients", *rl.datasets.heart_failure(horizon=30), 200, 3
    crashes = rl.datasets.crashes().dropna(subset="model_year")
    columns = ["speed", "frontal", "belted", "airbag", "age", "male", "driver", "model_year"]
    X = pd.get_dummies(crashes[columns], drop_first=True, dtype=float)
    yield "Crashes", X, crashes["died"], 100, 1


def time_optimism(model, X, y, resamples, repeats):
    """Return the best time in seconds, followed by the corrected scores."""
    results = []

    def run_optimism():
        results.append(rl.optimism(model, X, y, resamples)["corrected"])

    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        rl.optimism(model, X, y, 1)  # warm-up, for the lazy imports
        return measure_best_time(run_optimism, repeats, math.inf, time.process_time), *results[0]


def benchmark_optimism(rscript, csv_path):
    for name, X, y, resamples, repeats in iter_datasets():
        results = {}
        if rscript:
            X.assign(y=y).to_csv(csv_path, index=False)
            tokens = run_peer(
                rscript,
                BENCHMARK_DIRECTORY / "rms_validate.R",
                csv_path,
                str(resamples),
                str(repeats),
            )
            results["rms::validate"] = [float(token) for token in tokens[-4:]]
        for label, model in MODELS.items():
            results[label] = time_optimism(model, X, y, resamples, repeats)
        for label, (seconds, *scores) in results.items():
            task = f"{name} ({len(X):,} x {X.shape[1]}, {resamples} resamples): {label}"
            ratio = f"{results['rms::validate'][0] / seconds:.1f}x" if rscript else ""
            yield task, 1000 * seconds / resamples, ratio, *scores


def main():
    """Print the table as it is measured, then what was skipped."""
    skipped = []
    rscript = find_program("RSCRIPT", "Rscript", ["-e", "library(rms)"], skipped, "R (rms)")
    with tempfile.TemporaryDirectory() as directory:
        print_table(HEADER, benchmark_optimism(rscript, Path(directory) / "data.csv"))
    for reason in skipped:
        print(f"Skipped {reason}.")


if __name__ == "__main__":
    main()
