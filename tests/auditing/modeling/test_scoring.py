"""Scores that the audit computes beyond those of the public helpers."""

import numpy as np
import pytest
from scipy.special import expit

from rarelearn.auditing.modeling.scoring import compute_scores
from rarelearn.stats._sample import Sample


@pytest.mark.parametrize(
    ("factor", "scaled", "kept"), [(2, "slope_high", "slope_low"), (0.5, "slope_low", "slope_high")]
)
def test_final_log_odds_extend_slope_interval_on_one_side(factor, scaled, kept):
    rng = np.random.RandomState(0)
    x = rng.normal(-2, 1, 1000)
    sample = Sample(rng.rand(1000) < expit(x))
    unscaled, extended = (
        compute_scores(sample, expit(x), 0.1, final) for final in (None, expit(x / factor))
    )
    assert extended[scaled] == pytest.approx(factor * unscaled[scaled])
    assert extended[kept] == unscaled[kept] != extended["slope"] == unscaled["slope"]
