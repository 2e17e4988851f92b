from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rarelearn as rl


@given(st.integers(1, 2000), st.floats(0, 1), st.floats(0, 1))
def test_single_fold_results_match_scipy(n, root_prevalence, fold_fraction):
    events = round(root_prevalence * root_prevalence * n)
    size = max(1, round(fold_fraction * n))
    binomial, exact = stats.binom(size, events / n), stats.hypergeom(n, events, size)
    assert rl.expected_events(n, events, size) == pytest.approx(binomial.mean())
    assert rl.empty_fold_probability(n, events, size, "binomial") == pytest.approx(binomial.pmf(0))
    assert rl.empty_fold_probability(n, events, size, "hypergeometric") == pytest.approx(
        exact.pmf(0)
    )


@given(st.integers(5, 13), st.integers(0, 5), st.integers(2, 5))
def test_any_empty_fold_probability_matches_enumeration(n, events, k):
    empty = [len({row % k for row in rows}) < k for rows in combinations(range(n), events)]
    assert rl.any_empty_fold_probability(n, events, k) == pytest.approx(np.mean(empty), abs=1e-14)


def test_any_empty_fold_probability_matches_assign_folds():
    y = np.arange(200) < 10
    with pytest.warns(rl.RareEventWarning) as caught:
        for seed in range(2000):
            rl.assign_folds(y, 6, seed=seed, stratify=False)
    assert len(caught) / 2000 == pytest.approx(rl.any_empty_fold_probability(200, 10, 6), abs=0.03)


def test_large_samples_approach_the_limit_of_independent_events():
    limit = 1 - stats.multinomial(10, [0.1] * 10).pmf([1] * 10)
    assert rl.any_empty_fold_probability(10**8, 10, 10) == pytest.approx(limit, abs=1e-8)


def test_probability_is_negligible_with_very_many_events():
    assert rl.any_empty_fold_probability(10**8, 10**5, 10) < 1e-300


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rl.expected_events(200, 0.05, 33), "events must be a whole number"),
        (lambda: rl.expected_events(10, 200, 3), "events must be .* from 0 to 10"),
        (lambda: rl.expected_events(200, 10, 201), "fold_size"),
        (lambda: rl.expected_events(200, 10, 0), "fold_size"),
        (lambda: rl.any_empty_fold_probability(200, 0, 1), "k must be"),
        (lambda: rl.empty_fold_probability(200, 10, 33, "exact"), '"hypergeometric"'),
        (lambda: rl.any_empty_fold_probability(10**6, 5000, 1000), "from 2 to 200"),
    ],
)
def test_invalid_arguments_raise(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_method_is_required():
    with pytest.raises(TypeError, match="method"):
        rl.empty_fold_probability(n=200, events=10, fold_size=33)


def test_tiny_probability_is_accurate_with_unequal_fold_sizes():
    per_fold = stats.hypergeom.pmf(0, 1001, 300, [333, 334, 334])
    assert rl.any_empty_fold_probability(1001, 300, 3) == pytest.approx(
        per_fold.sum(), rel=1e-9, abs=0
    )


def test_impossible_empty_fold_has_probability_of_positive_zero():
    probabilities = [
        rl.empty_fold_probability(10, events, 7, "hypergeometric") for events in (4, 5, 6)
    ]
    assert list(map(str, probabilities)) == ["0.0"] * 3
