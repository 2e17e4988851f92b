"""The report that `validate` returns, and how it is built from the finished scores."""

from dataclasses import dataclass
from typing import override

import pandas as pd

from ...stats._sample import Sample
from ..formatting import format_number, format_percent
from ..modeling.scoring import Curves, Evaluation
from ..modeling.subgroups import SubgroupScores
from ..notes import Note, collect_messages
from .render import Document
from .report import Report
from .sections import (
    Section,
    build_comparison_section,
    build_scores_section,
    build_subgroups_section,
)
from .verdict import format_findings, format_miscalibration, format_verdict
from .warnings import format_limits, format_score_warnings, format_subgroup_warnings


@dataclass(kw_only=True, repr=False, eq=False)
class Validation(Report):
    """The result of `rarelearn.validate`. It has the attributes of a `Report`, and these.

    Attributes
    ----------
    best : str
        The forecast that the verdict, findings, curves and subgroups describe.
    comparison : DataFrame or None
        For each pair of forecasts and each score: the ``difference``, from ``low`` to ``high``.
    subgroups : DataFrame or None
        For each value of `by`: its ``rows`` and ``events``, and the columns of `summary`.
    prevalence : float or None
        The cohort's prevalence, if the scores are reweighted to it. Counts are never reweighted.
    """

    best: str = ""
    comparison: pd.DataFrame | None = None
    subgroups: pd.DataFrame | None = None
    prevalence: float | None = None

    @override
    def _build_document(self) -> Document:
        document = super()._build_document()
        if self.prevalence is None:
            return document
        return document._replace(
            sample_size=f"{document.sample_size} Scores are reweighted to a cohort with "
            f"{format_percent(self.prevalence)} events."
        )

    @override
    def _build_result_sections(self) -> list[Section]:
        caption = (
            "Baseline: these rows' prevalence. The 95% intervals are for new rows of the same kind."
        )
        subgroups = build_subgroups_section(self.subgroups)
        if self.prevalence is not None:
            caption = "Baseline: the prevalence. The scores and 95% intervals are for the cohort."
            scope = "The counts are the sample's, and the scores the cohort's."
            subgroups = subgroups._replace(caption=f"{scope} {subgroups.caption}")
        if self.comparison is not None:
            subgroups = subgroups._replace(heading=f"Subgroups, for {self.best!r}")
        return [
            build_scores_section("Scores", self.summary, self.threshold, caption),
            build_comparison_section(self.comparison),
            subgroups,
        ]


def build_validation(
    sample: Sample,
    evaluation: Evaluation,
    *,
    curves: Curves,
    comparison: pd.DataFrame | None,
    subgroups: SubgroupScores | None,
    notes: list[Note],
) -> Validation:
    """Return the report on a fixed model's risks."""
    changes = collect_messages(notes, "change")
    limits = [
        "Anything at all, if the model was fitted or chosen on these rows.",
        *format_limits(forward=False, is_grouped=sample.groups is not None),
    ]
    if sample.design:
        changes.append(
            f"Reweighted the rows to a prevalence of {format_percent(sample.design.prevalence)}: "
            f"each non-event has {format_number(sample.design.non_event_weight)} times the weight "
            "of an event. All counts are those of the sample."
        )
        limits.append(
            "That the scores hold for the cohort, if the controls were matched to the events or "
            "the prevalence is wrong. The intervals treat the prevalence as exact."
        )
    return Validation(
        **curves._asdict(),
        title="Validation of the risks",
        rows=len(sample.y),
        events=evaluation.event_count,
        verdict=f"{format_verdict(evaluation)} {format_miscalibration(evaluation)}".strip(),
        findings=format_findings(evaluation, is_external=True),
        warnings=[
            *collect_messages(notes, "warning"),
            *format_score_warnings(evaluation, is_validation=True),
            *format_subgroup_warnings(subgroups),
        ],
        changes=changes,
        limits=limits,
        threshold=evaluation.threshold.value,
        summary=evaluation.summary,
        best=evaluation.best,
        comparison=comparison,
        prevalence=evaluation.cohort_prevalence,
        subgroups=None if subgroups is None else subgroups.table,
    )
