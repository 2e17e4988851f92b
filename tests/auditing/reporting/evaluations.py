"""Evaluations with fixed values, for testing a report's text without fitting a model."""

import numpy as np
import pandas as pd

from rarelearn.auditing.modeling.scoring import Evaluation, Threshold
from rarelearn.stats.intervals import Interval

# Each is (estimate, low, high).
CLEAR_GAIN = (0.02, 0.01, 0.03)
UNCERTAIN_GAIN = (0.01, -0.01, 0.03)
UNCERTAIN_LOSS = (-0.01, -0.03, 0.01)
CLEAR_LOSS = (-0.02, -0.03, -0.01)
CHANCE_AUC = (0.55, 0.5, 0.6)
DEFAULT_INTERVALS = {
    "auc": (0.7, 0.6, 0.8),
    "slope": (0.9, 0.6, 1.2),
    "observed_expected": (0.91, 0.7, 1.1),
}
DEFAULT_THRESHOLD = Threshold(0.1, is_from_costs=True)


def make_evaluation(
    gain=CLEAR_GAIN,
    brier_bounds=(-0.01, -0.005),
    caught=70,
    event_count=100,
    unit_count=None,
    log_loss=0.2,
    threshold=DEFAULT_THRESHOLD,
    **intervals,
):
    """Return an `Evaluation` of one model. `intervals` overrides `DEFAULT_INTERVALS`."""
    scores = {"brier": 0.04, "log_loss": log_loss, "mean_prob": 0.055}
    for name, (estimate, low, high) in (DEFAULT_INTERVALS | intervals).items():
        scores |= {name: estimate, f"{name}_low": low, f"{name}_high": high}
    counts = {
        "caught": caught,
        "missed": event_count - caught,
        "false_alarms": 1200,
        "cleared": 700,
    }
    return Evaluation(
        summary=pd.DataFrame([scores, {"brier": 0.0475}], ["model", "baseline"]),
        best="model",
        threshold=threshold,
        net_benefit_gain=Interval(*gain),
        gain_level=0.95,
        brier_difference=Interval(np.mean(brier_bounds), *brier_bounds),
        decisions=pd.Series(counts, dtype=float),
        unit_count=unit_count or event_count,
    )
