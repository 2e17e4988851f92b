"""Simulated data for the model tests."""

import numpy as np


def simulate_data(n, p, *, correlation=0.0, noise=1.0, seed=0):
    """Return equicorrelated predictors X, and y that is 1 for the top 20% of x0 plus noise."""
    rng = np.random.RandomState(seed)
    X = np.sqrt(1 - correlation) * rng.normal(size=(n, p))
    X += np.sqrt(correlation) * rng.normal(size=(n, 1))
    score = X[:, 0] + noise * rng.normal(size=n)
    return X, (score > np.quantile(score, 0.8)).astype(int)
