"""Time and peak memory of an audit by table: ``python -m tests.benchmarks.auditing``."""

import io
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

import rarelearn as rl
from tests.benchmarks import timing


def make_mixed_table(row_count):
    """Return 20 columns as read from a CSV: an id, 15 numbers, 3 categories and about 3% events."""
    rng = np.random.RandomState(0)
    frame = pd.DataFrame(rng.randn(row_count, 15).round(3)).add_prefix("x")
    died = rng.rand(row_count) < expit(-4 + frame["x0"] + 0.5 * frame["x1"])
    frame["x2"] = frame["x2"].mask(rng.rand(row_count) < 0.1)
    frame["x3"] = frame["x3"].astype(object).mask(rng.rand(row_count) < 0.02, "?")
    for name, levels in [("sex", "fm"), ("ward", "abcd"), ("region", "stuvwxyz")]:
        frame[name] = rng.choice(list(levels), row_count)
    frame = frame.assign(
        id=[f"s{i:06}" for i in range(row_count)], died=np.where(died, "yes", "no")
    )
    return pd.read_csv(io.StringIO(frame.to_csv(index=False)), low_memory=False)


def measure_audit(frame):
    """Return the shortest time of up to three audits in seconds, and the peak memory in MB."""
    run_audit = partial(rl.audit, frame, outcome="died")
    return timing.measure_best_time(run_audit, 3, budget=20), timing.measure_peak_memory(run_audit)


def make_categorical_table(row_count=5_000, column_count=50, level_count=20):
    rng = np.random.RandomState(0)
    codes = rng.randint(level_count, size=(row_count, column_count))
    frame = pd.DataFrame(codes).add_prefix("c").map("level {}".format)
    return frame.assign(died=rng.rand(row_count) < expit(-4 + codes[:, 0] / 10))


def make_numeric_table(column_count, row_count=5_000):
    rng = np.random.RandomState(0)
    frame = pd.DataFrame(rng.randn(row_count, column_count).round(3)).add_prefix("x")
    return frame.assign(died=rng.rand(row_count) < expit(-3.5 + frame["x0"] + frame["x1"]))


def main():
    X, y = rl.datasets.heart_failure()
    frames = {
        "The 294 patients": X.assign(died=y),
        "5,000 rows, 20 columns": make_mixed_table(5_000),
        "50,000 rows, 20 columns": make_mixed_table(50_000),
        "5,000 rows, 50 categories of 20 levels": make_categorical_table(),
        "5,000 rows, 40 numbers": make_numeric_table(40),
        "5,000 rows, 400 numbers": make_numeric_table(400),
    }
    header = ["Audit of", "Seconds", "Peak memory allocated (MB)"]
    timing.print_table(header, ([name, *measure_audit(frame)] for name, frame in frames.items()))


if __name__ == "__main__":
    main()
