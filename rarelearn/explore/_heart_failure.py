"""Cached 30-day heart-failure data and out-of-fold risks, shared by several explorers."""

from functools import cache
from typing import NamedTuple

import numpy as np

from .._inputs import FloatArray
from ..datasets import heart_failure, heart_failure_folds
from ..models.penalized import PenalizedLogistic


class Patients(NamedTuple):
    """The predictors, the outcomes and each row's outer fold."""

    X: FloatArray
    y: np.ndarray
    folds: np.ndarray


@cache
def load_patients() -> Patients:
    X, y = heart_failure(horizon=30)
    return Patients(X.to_numpy(float), y.to_numpy(), heart_failure_folds()["outer"].to_numpy())


@cache
def compute_weighted_risks(weight: float) -> FloatArray:
    """Return unpenalized out-of-fold risks, with the same event `weight` in every fold."""
    X, y, folds = load_patients()
    weights = np.where(y == 1, weight, 1.0)
    p = np.empty(len(y))
    for fold in np.unique(folds):
        train = folds != fold
        model = PenalizedLogistic(penalty=0).fit(X[train], y[train], weights[train])
        p[~train] = model.predict_risk(X[~train])
    return p
