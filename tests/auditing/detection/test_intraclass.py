"""The intraclass correlations that group detection uses."""

import numpy as np
import pytest

from rarelearn.auditing.detection.intraclass import (
    compute_intraclass_correlations,
    measure_clustering,
)


@pytest.mark.parametrize("icc", [0.3, 0.8])
def test_intraclass_correlation_excludes_trends_and_steps(icc):
    rng = np.random.RandomState(0)
    codes = np.arange(2000).repeat(3)
    clustered = np.sqrt(icc) * rng.randn(2000)[codes] + np.sqrt(1 - icc) * rng.randn(6000)
    values = np.c_[clustered, np.sin(codes / 200), codes > 1001, rng.randn(6000)]
    assert compute_intraclass_correlations(codes, values) == pytest.approx([icc, 0, 0, 0], abs=0.04)


@pytest.mark.parametrize("icc", [0.03, 0.2, 0.6])
def test_outcome_correlation_is_recovered(icc):
    rng = np.random.RandomState(0)
    codes = np.arange(2000).repeat(10)
    y = rng.rand(20_000) < rng.beta(0.1 * (1 / icc - 1), 0.9 * (1 / icc - 1), 2000)[codes]
    assert measure_clustering(codes, y, np.full(len(y), 0.1)).correlation == icc


@pytest.mark.parametrize(("size", "prevalence"), [(2, 0.01), (50, 0.1)])
def test_independent_rows_exceed_a_likelihood_ratio_no_more_often_than_its_inverse(
    size, prevalence
):
    rng = np.random.RandomState(0)
    codes, risks = np.arange(500) // size, np.full(500, prevalence)
    log_ratios = [
        measure_clustering(codes, rng.rand(500) < risks, risks).log_ratio for _ in range(400)
    ]
    assert np.mean(np.exp(log_ratios) >= 10) <= 1 / 10
