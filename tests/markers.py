"""pytest markers for tests that depend on a library's version."""

import pytest
from sklearn.linear_model import LogisticRegression

requires_alpha = pytest.mark.skipif(
    "alpha" not in LogisticRegression().get_params(), reason="scikit-learn is older than 1.10"
)
