"""Reference data for tests: stored results from R, and the directory of external data sets."""

from pathlib import Path

import pandas as pd

SHARED_DIRECTORY = Path(__file__).resolve().parents[3] / "shared"


def read_reference(name):
    """Return the results of R 4.5 (glmnet 5.0 and LightGBM) on the stored folds."""
    return pd.read_csv(Path(__file__).parents[1] / "data" / f"reference-{name}.csv")
