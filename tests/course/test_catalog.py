"""Looking up and listing the built-in exercises."""

import pytest

import rarelearn as rl
from rarelearn.course import catalog


def test_unknown_id_suggests_the_closest():
    with pytest.raises(ValueError, match="Did you mean 'mean-log-loss'"):
        rl.exercise("mean_logloss")


def test_exercise_ids_are_unique():
    assert rl.exercises().index.is_unique


def test_first_ten_lessons_have_enough_exercises_of_each_kind():
    notebooks = list(catalog.iter_notebook_exercises())[:10]
    table = rl.exercises().loc[
        [exercise.id for _, exercises in notebooks for exercise in exercises]
    ]
    assert len(table) >= 60
    assert (table["kind"] == "function").sum() >= 12
    assert (table["kind"] == "analysis").sum() >= 10


def test_each_of_the_20_notebooks_has_at_least_five_exercises():
    counts = [len(exercises) for _, exercises in catalog.iter_notebook_exercises()]
    assert len(counts) == 20
    assert min(counts) >= 5
