"""Compatibility with both penalty parameters of scikit-learn's ``LogisticRegression``.

Version 1.10 adds ``alpha``, equal to ``1 / C``, and deprecates ``C`` for removal in 1.14.
Colab's 1.6 has only ``C``.
"""

import math
import warnings
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sklearn.linear_model import LogisticRegression


def create_logistic_regression(*, alpha: float, **parameters: Any) -> "LogisticRegression":
    """Return a ``LogisticRegression`` with penalty `alpha`, passed as ``C`` before 1.10."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(**parameters)
    if hasattr(model, "alpha"):
        return model.set_params(alpha=alpha)
    return model.set_params(C=1 / alpha if alpha else math.inf)


def is_unpenalized_logistic(estimator: Any) -> bool:
    """Return whether `estimator` is a ``LogisticRegression`` with no penalty."""
    from sklearn.linear_model import LogisticRegression

    no_penalty = {"alpha": 0, "C": math.inf, "penalty": None}  # 1.10 removed `penalty`
    return isinstance(estimator, LogisticRegression) and any(
        hasattr(estimator, name) and getattr(estimator, name) == value
        for name, value in no_penalty.items()
    )


def ignore_c_deprecation() -> None:
    """Filter the warning that ``C`` is deprecated. Notebooks must pass ``C`` to run on Colab."""
    warnings.filterwarnings(
        "ignore", "'C' was deprecated", FutureWarning, r"sklearn\.linear_model\._logistic"
    )
