"""The expected scores of a model's risks, on rows whose true risks are known."""

import numpy as np
from scipy.special import expit, logit


def compute_true_scores(q, p, t, baseline):
    """Return the scores of the risks `p` at the threshold `t`, on rows whose true risks are `q`."""
    ranks = np.unique(p, return_inverse=True)[1]
    events, non_events = np.bincount(ranks, q), np.bincount(ranks, 1 - q)
    benefit = np.mean((p >= t) * (q - t)) / (1 - t)
    brier = np.mean(q - 2 * q * p + p**2)
    return {
        "auc": events @ (np.cumsum(non_events) - non_events / 2) / events.sum() / non_events.sum(),
        "brier": brier,
        "sensitivity": q[p >= t].sum() / q.sum(),
        "net_benefit": benefit,
        "observed_expected": q.mean() / p.mean(),
        "slope": compute_true_slope(q, p),
        "Brier less the baseline's": brier - np.mean(q - 2 * q * baseline + baseline**2),
        "lead in net benefit": benefit - max((q.mean() - t) / (1 - t), 0),
        "decision band": np.mean((p >= 2 * t) * (q - 2 * t)) / (1 - 2 * t),
    }


def compute_true_slope(q, p):
    """Regress the true risks `q` on the log odds of `p`, by Newton's method."""
    q, x = q[p > 0], logit(p[p > 0])
    if np.ptp(x) == 0:
        return np.nan
    design = np.c_[np.ones(len(x)), (x - x.mean()) / x.std()]
    coefs = [logit(q.mean()), 0]
    for _ in range(8):
        fitted = expit(design @ coefs)
        coefs += np.linalg.solve(design.T * fitted * (1 - fitted) @ design, (q - fitted) @ design)
    return coefs[1] / x.std()
