"""Extreme values get a warning."""

import numpy as np
import pandas as pd

from rarelearn.auditing.detection.outliers import detect_outliers
from tests.auditing.helpers import any_line_contains, make_patients, run_fast_audit


def test_mistyped_values_are_counted_in_a_warning():
    frame = make_patients()
    frame.loc[:2, "marker"] = [500, -700, 9000]
    assert any_line_contains(
        run_fast_audit(frame).warnings, "extreme values", "3 cells", "'marker'"
    )


def test_skewed_and_sparse_columns_get_no_warning():
    rng = np.random.RandomState(0)
    X = pd.DataFrame({"skewed": rng.lognormal(size=5000), "sparse": 1.0 * rng.poisson(0.01, 5000)})
    assert detect_outliers(X) == []
