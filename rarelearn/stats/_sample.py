"""Variance corrections for clustering, refitting and case-control sampling, in every interval."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._inputs import (
    BoolArray,
    FloatArray,
    IndexArray,
    check_same_rows,
    validate_column,
    warn_rare_event,
)
from ._influence import Score, compute_auc_score, compute_mean_score

# Specific to rarelearn, and set by simulation: the refit allowance is halved when the AUC differs
# from its reference by this many standard errors. tests/benchmarks/coverage.py tests it on other
# problems.
HALF_ALLOWANCE_Z_SCORE = 5


def compute_critical_z(level: float) -> float:
    """Return the two-sided standard normal critical value at the confidence `level`."""
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, as in 0.95, not {level!r}.")
    return NormalDist().inv_cdf((1 + level) / 2)


class CaseControlDesign(NamedTuple):
    """Fixed numbers of events and non-events, drawn at random from a cohort with `prevalence`."""

    prevalence: float
    event_count: int
    non_event_count: int

    @property
    def non_event_weight(self) -> float:
        """The weight of a non-event, relative to an event: the sample's odds over the cohort's."""
        return self.event_count / self.non_event_count * (1 - self.prevalence) / self.prevalence


@dataclass(frozen=True)
class Sample:
    """The rows on which risks are scored, and the dependence between them.

    `groups` holds the codes of clusters of related rows, and `folds` the fold codes of out-of-fold
    risks. `level` is the confidence level. `refit_allowance` is the variance that refitting adds,
    as a multiple of the variance for a fixed model. With a `design`, the rows are a case-control
    sample or a subset of one, and scores describe the cohort.
    """

    y: BoolArray
    groups: IndexArray | None = None
    folds: IndexArray | None = None
    level: float = 0.95
    refit_allowance: float = 0
    design: CaseControlDesign | None = None

    @cached_property
    def weights(self) -> FloatArray | None:
        """Each row's inverse-probability weight, normalized to sum to 1. None without a design."""
        if self.design is None:
            return None
        weights = np.where(self.y, 1, self.design.non_event_weight)
        return weights / weights.sum()

    def compute_mean(self, values: FloatArray) -> Score:
        """Return the mean of `values` in the population that the rows were drawn from."""
        if self.weights is None:
            return compute_mean_score(values)
        mean = float(self.weights @ values)
        return Score(mean, self.stratify_influence(self.weights * (values - mean)))

    def stratify_influence(self, influence: FloatArray) -> FloatArray:
        """Return `influence` without the variance of the class counts that the `design` fixes.

        A whole class is centered on its mean. A subset with a fraction f of the class's rows is
        centered in part, so that 1 − f of the variance of its count remains.
        """
        if self.design is None:
            return influence
        stratified = influence.copy()
        classes = [(self.y, self.design.event_count), (~self.y, self.design.non_event_count)]
        for rows, class_count in classes:
            if rows.any():
                centering = 1 - np.sqrt(1 - rows.sum() / class_count)
                stratified[rows] -= centering * influence[rows].mean()
        return stratified

    def correct_proportion(self, proportion: Any) -> Any:
        """Convert a `proportion` of events among sampled rows to that in the population."""
        if self.design is None:
            return proportion
        return proportion / (proportion + (1 - proportion) * self.design.non_event_weight)

    @cached_property
    def _is_minority(self) -> BoolArray:
        return self.y if 2 * self.y.sum() <= len(self.y) else ~self.y

    @cached_property
    def unit_count(self) -> int:
        """The number of independent units in the minority class: its rows, or their groups."""
        if self.groups is None:
            return int(self._is_minority.sum())
        return len(np.unique(self.groups[self._is_minority]))

    @property
    def _fit_ids(self) -> IndexArray:
        """The fit that predicted each row: its fold, or 0 for one fixed model."""
        return np.zeros(len(self.y), np.intp) if self.folds is None else self.folds

    def compute_auc(self, p: FloatArray) -> Score:
        """Return the AUC, comparing only risks from the same fit."""
        return compute_auc_score(self.y, p, self._fit_ids)

    def is_constant(self, p: FloatArray) -> bool:
        """Return whether `p` is constant within every fit."""
        return all(np.ptp(p[self._fit_ids == fit]) == 0 for fit in np.unique(self._fit_ids))

    def add_refit_allowance(self, p: FloatArray, other: FloatArray | None = None) -> "Sample":
        """Return a copy with the `refit_allowance` for `p`, or for `p` minus `other`.

        Each row is scored once, and also trains the other folds' models. For that, Nadeau and
        Bengio (2003) add k / (k − 1) times the variance. That is about right for a model that
        fits only noise. Here it decays as the AUC moves away from 0.5, or from that of `other`.
        """
        if self.folds is None:
            return self
        reference_auc = 0.5 if other is None else self.compute_auc(other).value
        difference = np.nan_to_num(self.compute_auc(p).value - reference_auc)
        z_squared = 12 * self.unit_count * difference**2  # the null variance is 1 / 12n
        k = max(len(np.unique(self.folds)), 2)
        return replace(
            self, refit_allowance=k / (k - 1) / (1 + z_squared / HALF_ALLOWANCE_Z_SCORE**2)
        )

    def add_larger_refit_allowance(self, p: FloatArray, other: FloatArray) -> "Sample":
        """Return a copy with the larger of the separate allowances for `p` and for `other`."""
        return max(
            self.add_refit_allowance(p),
            self.add_refit_allowance(other),
            key=lambda sample: sample.refit_allowance,
        )

    def compute_critical_value(self, influence: FloatArray, use_student_t: bool = False) -> float:
        """Return the critical value that adapts a formula for independent rows to this sample.

        It is the normal quantile times the square root of the design effect. Student's t replaces
        the normal if `use_student_t` is true, or if minority-class rows share groups. With fewer
        than 2 units the result is NaN.
        """
        from scipy.special import stdtrit

        n = self.unit_count
        if n < 2:
            return np.nan
        quantile = compute_critical_z(self.level)
        rows_per_unit = self._is_minority.sum() / n
        if use_student_t or rows_per_unit > 1:  # n / (n − 1) is Bessel's correction
            quantile = stdtrit(n - 1, (1 + self.level) / 2) * np.sqrt(n / (n - 1))
        if independent_variance := influence @ influence:
            design_effect = (
                self._compute_cluster_variance(influence) + self._compute_refit_variance(influence)
            ) / independent_variance
        else:  # no variance can be estimated, so assume perfect correlation within each group
            design_effect = rows_per_unit * (1 + self.refit_allowance)
        return float(quantile * np.sqrt(design_effect))

    def _compute_cluster_variance(self, influence: FloatArray) -> float:
        """Return the cluster-robust variance, or the variance for independent rows if larger."""
        totals = influence if self.groups is None else np.bincount(self.groups, influence)
        return float(max(influence @ influence, totals @ totals))

    def _compute_refit_variance(self, influence: FloatArray) -> float:
        """Return the variance that refitting adds."""
        from scipy.special import chdtri

        if self.folds is None:
            return 0
        # Refitting changes which rows get the high risks. It does not change the number of events.
        y = self.y
        within_class = influence - np.where(y, influence[y].mean(), influence[~y].mean())
        variance = self._compute_cluster_variance(within_class)
        fold_totals = np.bincount(self.folds, within_class)
        k = len(fold_totals)
        refit_variance = self.refit_allowance * variance
        if k > 1 and k * fold_totals @ fold_totals > chdtri(k - 1, 0.05) * variance:
            # The folds are heterogeneous (Cochran's Q), so use the between-fold variance if larger.
            return max(refit_variance, k / (k - 1) * float(fold_totals @ fold_totals) - variance)
        return refit_variance


def create_sample(is_event: BoolArray, level: float, **inputs: Any) -> Sample:
    """Validate `level` and that all `inputs` have the same rows, and return their `Sample`.

    The inputs named ``groups`` and ``folds`` are encoded. Warn if an interval is undefined.
    """
    compute_critical_z(level)  # raises for a level such as 95
    groups, folds = (
        None if inputs.get(name) is None else pd.factorize(validate_column(inputs[name], name))[0]
        for name in ("groups", "folds")
    )
    check_same_rows(**inputs)
    sample = Sample(is_event, groups, folds, level)
    if sample.unit_count < 2:
        units = "rows" if groups is None else "groups"
        warn_rare_event(f"No interval can be given: it takes at least 2 {units} with each outcome.")
    elif folds is not None and not np.isin(folds[is_event], folds[~is_event]).any():
        warn_rare_event("AUC is undefined: no fold holds both an event and a non-event.")
    return sample
