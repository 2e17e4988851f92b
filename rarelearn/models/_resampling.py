"""Drawing resamples, running seeded repeats, and adapting a model's tuning folds to them."""

import numbers
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._inputs import (
    BoolArray,
    IndexArray,
    RareEventWarning,
    is_deprecation,
    validate_integer,
    warn_rare_event,
)
from .._progress import map_parallel
from ._introspection import clone_for_binary_outcome, find_parameters
from ._splits import (
    GroupBoundSplitter,
    GroupedStratifiedKFold,
    convert_folds_to_splits,
    is_fold_labels,
)

DEFAULT_FOLD_COUNT = 5  # what scikit-learn uses for cv=None


def run_seeded_repeats(
    run: Callable[[int], Any], repeats: int, seed: int, n_jobs: int | None, label: str
) -> list[Any]:
    """Return ``run(s)`` for `repeats` seeds s drawn from `seed`. Merge their warnings into one."""
    repeats = validate_integer(repeats, "repeats", 1)
    rng = np.random.RandomState(validate_integer(seed, "seed"))
    seeds = rng.randint(2**31 - 1, size=repeats).tolist()
    outcomes = map_parallel(partial(_run_and_record_warning, run), seeds, label, n_jobs)
    if messages := [message for _, message in outcomes if message]:
        warn_rare_event(
            f"{len(messages)} of {repeats} {label.lower()} gave a warning. The first: {messages[0]}"
        )
    return [result for result, _ in outcomes]


def _run_and_record_warning(run: Callable[[int], Any], seed: int) -> tuple[Any, str]:
    """Return ``run(seed)``, and the message of its first non-deprecation warning, or ""."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RareEventWarning)
        return run(seed), next((str(w.message) for w in caught if not is_deprecation(w)), "")


def check_min_class_counts(is_event: BoolArray) -> None:
    """Raise ValueError if either class has fewer than the 2 rows that resampling needs."""
    if min(is_event.sum(), (~is_event).sum()) < 2:
        raise ValueError(
            f"Resampling needs at least 2 events and 2 non-events, but y has {is_event.sum()} "
            f"and {(~is_event).sum()}."
        )


def draw_rows(
    is_event: BoolArray, resample: str, fraction: float, rng: np.random.RandomState
) -> np.ndarray:
    """Return the sorted row indices of a stratified resample, which has fixed class counts."""
    if resample == "folds":
        return np.arange(len(is_event))
    strata = np.flatnonzero(is_event), np.flatnonzero(~is_event)
    if resample == "bootstrap":
        drawn = [rng.choice(rows, len(rows)) for rows in strata]
    else:
        drawn = [rng.permutation(rows)[: max(2, round(fraction * len(rows)))] for rows in strata]
    return np.sort(np.concatenate(drawn))


def configure_grouped_tuning(model: Any, groups: np.ndarray | None, seed: int) -> Any:
    """Return `model`, modified so that its internal cross-validation never splits a group."""
    from sklearn.model_selection import KFold, StratifiedKFold

    for name, cv in find_tuning_cv_parameters(model).items():
        if cv is None or isinstance(cv, int):
            cv = StratifiedKFold(cv or DEFAULT_FOLD_COUNT)
        if hasattr(cv, "get_metadata_routing") and cv.get_metadata_routing().split.requests:
            if groups is None:
                raise ValueError(f"The model's {type(cv).__name__} needs groups. Pass groups=.")
            model.set_params(**{name: GroupBoundSplitter(cv, groups)})
        elif groups is not None and isinstance(cv, KFold | StratifiedKFold):
            grouped_cv = GroupedStratifiedKFold(min(cv.n_splits, len(set(groups))), seed, groups)
            model.set_params(**{name: GroupBoundSplitter(grouped_cv, groups, fallback_cv=cv)})
    return model


def find_tuning_cv_parameters(model: Any) -> dict[str, Any]:
    """Return the `cv` parameters, at any depth, that `model` uses for tuning.

    A `cv` next to a numeric `penalty` is unused. A `TargetEncoder`'s tunes nothing, and must
    remain an integer. Both are excluded.
    """
    from sklearn.preprocessing import TargetEncoder

    parameters = model.get_params()
    return {
        name: cv
        for name, cv in find_parameters(model, "cv").items()
        if not isinstance(parameters.get(name.removesuffix("cv") + "penalty"), numbers.Real)
        and not isinstance(parameters.get(name.removesuffix("__cv")), TargetEncoder)
    }


def clone_for_resample(
    model: Any,
    rows: np.ndarray,
    row_count: int,
    resample: str,
    seed: int,
    unit_codes: IndexArray | None = None,
) -> Any:
    """Return a seeded clone of `model`, with tuning folds for the resample `rows`.

    `row_count` is the size of the original sample. `unit_codes` has the bootstrap's sampling unit
    for each original row: the row's index, or its group's code.
    """
    if unit_codes is not None:
        groups = unit_codes[rows]
    else:
        groups = rows if resample == "bootstrap" else None
    overrides: dict[str, Any] = {}
    for name, cv in find_tuning_cv_parameters(model).items():
        if is_fold_labels(cv):
            if len(cv) != row_count:
                raise ValueError(f"cv has fold labels for {len(cv)} rows, but X has {row_count}.")
            if resample != "folds":
                overrides[name] = np.asarray(cv)[rows]
                continue
            k = len(convert_folds_to_splits(cv)[1])
        elif hasattr(cv, "get_n_splits"):
            if resample == "subsample":
                continue
            k = getattr(cv, "cvargs", {}).get("n_splits", 0)  # set by repeated splitters
            k = k or max(cv.get_n_splits(np.unique(rows), None, groups), 2)
        elif isinstance(cv, list | tuple):  # a list of splits
            k = len(cv)
        else:
            k = DEFAULT_FOLD_COUNT if cv is None else cv
        overrides[name] = GroupedStratifiedKFold(
            k, seed, groups, allow_grouping_by_value=unit_codes is not None
        )
    return clone_for_binary_outcome(model, seed).set_params(**overrides)
