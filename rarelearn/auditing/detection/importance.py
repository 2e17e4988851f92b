"""Find the few columns, if any, that supply most of a model's skill."""

import numpy as np
import pandas as pd

from ..._inputs import BoolArray
from ...stats._influence import compute_auc_score
from ..modeling.encoding import TableEncoder

MAX_DOMINANT_COLUMNS = 3


def find_dominant_columns(X: pd.DataFrame, y: BoolArray, folds: np.ndarray) -> list[str]:
    """Return the shortest prefix of the columns that predicts better than all the rest together.

    Skill is the AUC minus 0.5, and removing the prefix must cost a fifth of it. The model is ridge
    least squares, which is fast and ranks rows much as logistic regression does.
    """
    if X.shape[1] < 2:
        return []
    # Use ranks, so that no outlier or long tail hides a column from a linear fit.
    X = X.apply(lambda values: values.rank() if values.dtype == float else values)
    names = list(X)
    lengths = range(1, int(np.clip(X.shape[1] // 3, 1, MAX_DOMINANT_COLUMNS)) + 1)
    subsets = [names, *(names[:k] for k in lengths), *(names[k:] for k in lengths)]
    predictions = np.zeros((len(subsets), len(y)))
    for fold in np.unique(folds):
        train = folds != fold
        if not 0 < y[train].sum() < train.sum():
            continue
        encoder = TableEncoder(X[train], y[train])
        X_train = encoder.encode_training_rows(X[train], y[train], folds[train])
        X_test = encoder.encode(X[~train])
        X_train -= X_train.mean(axis=0)
        gram = X_train.T @ X_train + np.eye(X_train.shape[1]) * X.shape[1] / y[train].var()
        moments = X_train.T @ y[train]
        for prediction, subset in zip(predictions, subsets, strict=True):
            mask = np.isin(encoder.source_columns, subset)
            coefficients = np.linalg.solve(gram[mask][:, mask], moments[mask])
            prediction[~train] = X_test[:, mask] @ coefficients
    full_skill, *skills = (compute_auc_score(y, p, folds).value - 0.5 for p in predictions)
    standard_error = np.sqrt(1 / 12 / len(y) / y.var())  # of an AUC of 0.5
    for k, prefix_skill, rest_skill in zip(lengths, skills, skills[len(lengths) :], strict=False):
        if full_skill > 3 * standard_error and rest_skill < min(prefix_skill, 0.8 * full_skill):
            return names[:k]
    return []
