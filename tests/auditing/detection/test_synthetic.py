"""Events that a sampler interpolated are detected, and real rows that align are not."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import ADASYN, SMOTE, SMOTENC, RandomOverSampler

from rarelearn.auditing.detection.synthetic import detect_synthetic_events
from rarelearn.auditing.ingest.columns import parse_columns


def detect_in_table(X, y):
    return detect_synthetic_events(parse_columns(pd.DataFrame(X)).X, np.asarray(y), seed=0)


def make_noise(rng, column_count=20):
    return rng.randn(1000, column_count), np.arange(1000) < 40


def apply_smote(rng, column_count=20, **options):
    return SMOTE(random_state=rng, **options).fit_resample(*make_noise(rng, column_count))


def apply_smote_and_round(rng):
    X, y = apply_smote(rng)
    return X.round(2), y


def apply_smote_and_shuffle(rng):
    X, y = apply_smote(rng)
    order = rng.permutation(len(y))
    return X[order], y[order]


def apply_smotenc(rng):
    X, y = make_noise(rng, 4)
    frame = pd.DataFrame(X * [1, 10, 100, 1000], columns=list("abcd")).assign(
        age=rng.randint(20, 90, 1000),
        visits=rng.poisson(2, 1000),
        ward=rng.choice(["north", "south"], 1000),
    )
    return SMOTENC(["ward"], random_state=rng).fit_resample(frame, y)


def make_grid(rng):
    X = rng.randint(0, 8, (2000, 4))
    return X, rng.rand(2000) < 0.01 * X.sum(axis=1)


def make_derived_columns(rng, rank):
    sources, y = make_noise(rng, rank)
    return (sources + y[:, None]) @ rng.randn(rank, 6), y


def make_visits(rng, noise):
    """Return 10 visits of 100 patients, each with one outcome and a linear trend in 5 columns."""
    starts, slopes = rng.randn(2, 100, 1, 5)
    X = (5 * starts + slopes * np.arange(10)[:, None] / 5).reshape(1000, 5)
    return X + noise * rng.randn(1000, 5), np.arange(1000) < 100


def make_heavy_tailed_events(rng):
    X, y = make_noise(rng, 5)
    X[y, 0] = rng.lognormal(5, 2, y.sum())
    return X, y


SYNTHETIC_TABLES = {
    "shuffled": apply_smote_and_shuffle,
    "rounded": apply_smote_and_round,
    "three columns": lambda rng: apply_smote(rng, 3),
    "events doubled": lambda rng: apply_smote(rng, sampling_strategy={True: 80}),
    "ADASYN": lambda rng: ADASYN(random_state=rng).fit_resample(*make_noise(rng)),
    "integer and categorical columns": apply_smotenc,
}
REAL_TABLES = {
    "noise": make_noise,
    "three columns": lambda rng: make_noise(rng, 3),
    "grid": make_grid,
    "duplicates": lambda rng: RandomOverSampler(random_state=rng).fit_resample(*make_noise(rng)),
    "collinear columns": lambda rng: make_derived_columns(rng, rank=1),
    "columns derived from two": lambda rng: make_derived_columns(rng, rank=2),
    "exact trends": lambda rng: make_visits(rng, noise=0),
    "noisy trends": lambda rng: make_visits(rng, noise=0.02),
    "heavy-tailed events": make_heavy_tailed_events,
    "few events": lambda rng: (rng.randn(100, 5), np.arange(100) < 5),
    "no numeric column": lambda rng: (rng.choice(["a", "b"], (100, 3)), np.arange(100) < 30),
}


@pytest.mark.parametrize("make_table", SYNTHETIC_TABLES.values(), ids=SYNTHETIC_TABLES)
def test_interpolated_events_get_a_caveat(make_table):
    [note] = detect_in_table(*make_table(np.random.RandomState(0)))
    assert "synthetic" in note.caveat


@pytest.mark.parametrize("make_table", REAL_TABLES.values(), ids=REAL_TABLES)
def test_rows_that_were_not_interpolated_get_no_note(make_table):
    assert detect_in_table(*make_table(np.random.RandomState(0))) == []


def test_warning_gives_the_remedy():
    [note] = detect_in_table(*apply_smote(np.random.RandomState(0)))
    assert "before resampling" in note.warning and "model=" in note.warning


def test_column_with_missing_values_is_ignored():
    X, y = apply_smote(np.random.RandomState(0))
    X[::7, 0] = np.nan
    assert detect_in_table(X, y)
