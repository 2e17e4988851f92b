"""Usage: python cv_glmstar.py DATA.csv L1_RATIO REPEATS, in an environment that has glmstar.

Prints the best CPU time in seconds, then the two chosen lambdas. glmstar's own cross-validation is
mostly extra scores, so this times its fits with the least scoring that picks a lambda.
"""

import sys
import time

import numpy as np
import pandas as pd
from glmnet import LogNet


def select_lambdas(X, y, folds, l1_ratio):
    """Return the lambdas of the minimum rule and of the one-standard-error rule."""
    lambdas = LogNet(alpha=l1_ratio).fit(X, y).lambda_values_
    scores, sizes = [], []
    for fold in np.unique(folds):
        held_out = folds == fold
        fit = LogNet(alpha=l1_ratio).fit(X[~held_out], y[~held_out])
        log_odds = X[held_out] @ fit.coefs_.T + fit.intercepts_
        interpolation = [
            np.interp(-lambdas, -fit.lambda_values_, row) for row in np.eye(log_odds.shape[1])
        ]
        p = (1 / (1 + np.exp(-log_odds @ np.array(interpolation)))).clip(1e-5, 1 - 1e-5)
        scores.append(-2 * np.log(np.where(y[held_out, None], p, 1 - p)).mean(axis=0))
        sizes.append(held_out.sum())
    mean = np.average(scores, axis=0, weights=sizes)
    se = np.sqrt(np.average((scores - mean) ** 2, axis=0, weights=sizes) / (len(sizes) - 1))
    return lambdas[mean.argmin()], lambdas[mean <= (mean + se)[mean.argmin()]].max()


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1])
    y, folds = table.pop("y").to_numpy(), table.pop("fold").to_numpy()
    X = table.to_numpy(float)
    times = []
    for _ in range(int(sys.argv[3])):
        start = time.process_time()
        selected = select_lambdas(X, y, folds, float(sys.argv[2]))
        times.append(time.process_time() - start)
    print(min(times), *selected)
