"""Lasso, ridge and elastic-net logistic regression, tuned as R's glmnet tunes it."""

import math
import numbers
from typing import Any, Self, override

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.utils.validation import check_is_fitted, validate_data

from .._inputs import BoolArray, FloatArray, check_same_rows, validate_column, validate_integer
from ._classifier import EventClassifier
from ._splits import create_tuning_splits
from .solver.newton import DesignMatrix, FitBatch
from .solver.path import N_LAMBDAS, fit_at_lambda
from .solver.threads import limit_blas_threads
from .solver.tuning import cross_validate

_TUNING_ATTRIBUTES = ("lambda_min_", "lambda_1se_", "cv_curve_", "fold_counts_", "coef_path_")


class PenalizedLogistic(EventClassifier):
    """Logistic regression with an elastic-net penalty, chosen by cross-validation.

    It minimizes the weighted mean log loss plus
    ``lambda * (l1_ratio * sum(abs(b)) + (1 - l1_ratio) * sum(b ** 2) / 2)``, where ``b`` holds the
    coefficients of the standardized predictors. Each fit standardizes by its own rows: X needs no
    scaling. The intercept is not penalized.

    Parameters
    ----------
    l1_ratio : float
        The elastic-net mixing parameter, from 0 (ridge) to 1 (the lasso). glmnet calls it alpha.
    penalty : "1se", "min" or float
        "min" takes the lambda with the lowest held-out deviance, and "1se" the largest lambda
        within one standard error of that. A number is used as lambda, with no tuning; 0 gives
        plain logistic regression.
    cv : int, splitter or array-like
        The tuning folds: a number of stratified folds, a scikit-learn splitter or a list of its
        splits, or the fold of each row.
    seed : int
        The random seed for the folds, when `cv` is a number.
    event : optional
        The label of the rare outcome. By default it is 1, True or Yes, or else the rarer label.
    n_lambdas : int
        The size of the tuning grid. A smaller grid is faster.
    extend : bool
        Whether to try smaller lambdas when the smallest in the grid is the best. They are kept if
        they lower the held-out deviance by 0.1% or more. False always gives glmnet's grid.

    Attributes
    ----------
    coef_, intercept_ : ndarray of shape (1, p) and (1,)
        The coefficients of the log odds of ``event_``, on the original scale of X.
    event_, classes_
        The event's label, and both labels in sorted order. The columns of ``predict_proba``
        follow ``classes_``; ``predict_risk`` gives the event's column.
    selected_ : list of str
        The predictors whose slope is not zero. An array's columns are named x0, x1, ….
    lambda_ : float
        The lambda in use.
    lambda_min_, lambda_1se_ : float
        The lambdas that "min" and "1se" select. These and the tables below exist only after tuning.
    cv_curve_ : DataFrame
        ``lambda``, from largest to smallest, with the held-out mean ``deviance``, its standard
        error ``se``, and the number of predictors ``kept``. As in glmnet, the grid ends early
        once a smaller lambda no longer improves the training fit.
    coef_path_ : DataFrame
        The coefficients, with a row for each lambda and a column for each predictor.
    fold_counts_ : DataFrame
        The `fold_counts` of the tuning folds, excluding rows of weight 0.

    Examples
    --------
    >>> import rarelearn as rl
    >>> X, y = rl.datasets.heart_failure(horizon=30)
    >>> model = PenalizedLogistic(cv=rl.datasets.heart_failure_folds()["five_fold"]).fit(X, y)
    >>> round(model.lambda_min_, 4), round(model.lambda_1se_, 4)
    (0.028, 0.0537)
    >>> model.selected_
    ['age', 'serum_creatinine']
    """

    def __init__(
        self,
        l1_ratio: float = 1.0,
        penalty: str | float = "1se",
        cv: Any = 10,
        seed: int = 0,
        event: Any = None,
        n_lambdas: int = N_LAMBDAS,
        extend: bool = True,
    ) -> None:
        self.l1_ratio = l1_ratio
        self.penalty = penalty
        self.cv = cv
        self.seed = seed
        self.event = event
        self.n_lambdas = n_lambdas
        self.extend = extend

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Choose lambda, unless `penalty` gives it, and fit. Only relative weights matter."""
        self._check_parameters()
        values = self._validate_predictors(X, reset=True)
        is_event = self._encode_labels(y)
        weights = _validate_sample_weight(sample_weight, is_event)
        check_same_rows(X=values, y=is_event)
        # Compare the indexes of pandas inputs. A cv of the wrong length gets its own error later.
        inputs = {"X": X, "y": y, "sample_weight": sample_weight, "cv": self.cv}
        pandas_inputs = {
            name: value
            for name, value in inputs.items()
            if isinstance(value, pd.Series | pd.DataFrame) and len(value) == len(values)
        }
        check_same_rows(**pandas_inputs)
        with limit_blas_threads(values.size):
            self._tune_and_fit(values, is_event, weights)
        return self

    def _tune_and_fit(self, values: FloatArray, is_event: BoolArray, weights: FloatArray) -> None:
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(values.shape[1])])
        for attribute in _TUNING_ATTRIBUTES:  # remove the results of an earlier fit
            self.__dict__.pop(attribute, None)

        design = DesignMatrix(values, is_event)
        if isinstance(self.penalty, str):
            splits, counts = create_tuning_splits(self.cv, self.seed, values, is_event, weights > 0)
            n_lambdas = validate_integer(self.n_lambdas, "n_lambdas", 10)
            curve = cross_validate(design, weights, splits, self.l1_ratio, n_lambdas, self.extend)
            lambdas, coefs = curve.path
            _, slopes = design.unscale_coefs(coefs)
            self.cv_curve_ = pd.DataFrame(
                {
                    "lambda": lambdas,
                    "deviance": curve.deviance,
                    "se": curve.se,
                    "kept": np.count_nonzero(slopes, axis=1),
                }
            )
            self.coef_path_ = pd.DataFrame(slopes, pd.Index(lambdas, name="lambda"), names)
            self.fold_counts_ = counts
            self.lambda_min_ = float(lambdas[curve.select_index("min")])
            self.lambda_1se_ = float(lambdas[curve.select_index("1se")])
            index = curve.select_index(self.penalty)
            self.lambda_ = float(lambdas[index])
            start = coefs[index]
        else:
            self.lambda_ = float(self.penalty)
            start = None
        batch = FitBatch(design, weights[None], self.l1_ratio)
        final_coefs = fit_at_lambda(batch, self.lambda_, start)
        self.intercept_, self.coef_ = design.unscale_coefs(final_coefs[None])
        self.selected_ = [str(names[j]) for j in np.flatnonzero(self.coef_)]

    @override
    def predict_risk(self, X: Any) -> FloatArray:
        """Return each row's probability of the event, regardless of the order of ``classes_``."""
        return expit(self._predict_log_odds(X))

    def decision_function(self, X: Any) -> FloatArray:
        """Return each row's log odds of ``classes_[1]``, as scikit-learn's scorers expect."""
        log_odds = self._predict_log_odds(X)
        return log_odds if self._event_column else -log_odds

    def _predict_log_odds(self, X: Any) -> FloatArray:
        check_is_fitted(self, "coef_")
        return self._validate_predictors(X, reset=False) @ self.coef_[0] + self.intercept_[0]

    def _validate_predictors(self, X: Any, reset: bool) -> FloatArray:
        try:
            return validate_data(self, X, reset=reset, dtype=np.float64)
        except ValueError as error:
            if isinstance(X, pd.DataFrame):
                if "convert string" in str(error):
                    columns = X.select_dtypes(exclude=["number", "bool"]).columns.tolist()
                    raise ValueError(
                        f"X contains text in the columns {columns}. Encode them first, as with "
                        "pd.get_dummies or OneHotEncoder."
                    ) from error
                if "contains NaN" in str(error):
                    columns = X.columns[X.isna().any()].tolist()
                    raise ValueError(
                        f"X is missing (NaN) in the columns {columns}. Drop those rows, or put a "
                        "SimpleImputer before the model in a pipeline."
                    ) from None
            raise

    def _check_parameters(self) -> None:
        l1_ratio, penalty = self.l1_ratio, self.penalty
        if not isinstance(l1_ratio, numbers.Real) or not 0 <= float(l1_ratio) <= 1:
            raise ValueError(f"l1_ratio must be from 0 (ridge) to 1 (lasso), not {l1_ratio!r}.")
        is_lambda = isinstance(penalty, numbers.Real) and 0 <= float(penalty) < math.inf
        if not is_lambda and not (isinstance(penalty, str) and penalty in ("1se", "min")):
            raise ValueError(
                f'penalty must be "1se", "min" or one lambda of at least 0, not {penalty!r}. '
                "To choose between the lasso and ridge, set l1_ratio."
            )


def _validate_sample_weight(sample_weight: ArrayLike | None, is_event: BoolArray) -> FloatArray:
    if sample_weight is None:
        return np.ones(len(is_event))
    weights = validate_column(sample_weight, "sample_weight").astype(np.float64)
    check_same_rows(y=is_event, sample_weight=weights)
    if not np.all((weights >= 0) & np.isfinite(weights)):
        raise ValueError(
            f"sample_weight must be finite and at least 0, but it spans {weights.min():g} to "
            f"{weights.max():g}."
        )
    if not (weights[is_event].any() and weights[~is_event].any()):
        raise ValueError("sample_weight is all zero in at least one class, but a model needs both.")
    return weights
