"""The lessons' unpenalized logistic regression, as starter code and as an estimator for keys."""

from collections.abc import Callable
from typing import Any

import numpy as np

import rarelearn as rl
from rarelearn._compat import create_logistic_regression

# A prefix for `starter`, with the same indentation. It defines `glm`, the model that the key fits.
LOGISTIC_MODEL_CODE = """
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        logistic = LogisticRegression(C=np.inf, solver="newton-cholesky")
        glm = make_pipeline(StandardScaler(), logistic)
"""
# For keys that are sensitive to the solver's tolerance: it stops early when events are very rare.
EXACT_LOGISTIC_MODEL_CODE = LOGISTIC_MODEL_CODE.replace(
    '"newton-cholesky"', '"newton-cholesky", tol=1e-10'
)


def create_logistic_model(exact: bool = False) -> Any:
    """Return an unfitted, unpenalized logistic regression on standardized predictors.

    If `exact` is True, it uses the solver tolerance of `EXACT_LOGISTIC_MODEL_CODE`.
    """
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    regression = create_logistic_regression(alpha=0, solver="newton-cholesky")
    if exact:
        regression.set_params(tol=1e-10)
    return make_pipeline(StandardScaler(), regression)


def predict_logistic_risks(X_train: Any, y_train: Any, X_test: Any, weighted: bool = False) -> Any:
    """Return the risks of `X_test` from `glm`, or from ``rl.Weighted(glm)`` if `weighted`.

    The arguments are arrays. It is many times as fast as scikit-learn, and does not import it,
    which matters to a grader that computes the keys of a whole class.
    """
    from rarelearn.stats._logistic import fit_unpenalized

    weights = rl.ifw_weights(y_train) if weighted else None
    return fit_unpenalized(X_train, y_train == 1, weights).predict_risks(X_test)


def predict_out_of_fold(
    X: Any, y: Any, folds: Any, predict: Callable[..., Any] = predict_logistic_risks
) -> Any:
    """Return each row's risk from ``predict(X_train, y_train, X_test)``, given the other folds."""
    risks = np.empty(len(y))
    for fold in np.unique(folds):
        is_test = folds == fold
        risks[is_test] = predict(X[~is_test], y[~is_test], X[is_test])
    return risks
