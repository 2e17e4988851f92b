"""The base class of reports, and the one that `audit` returns. `builder` creates it."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import override

import numpy as np
import pandas as pd

from ..._files import is_unedited, write_atomically
from ..._text import suggest_closest_name
from ..formatting import format_percent
from ..ingest.columns import ColumnParser, parse_new_rows
from ..modeling.estimator import PreprocessedClassifier
from .render import (
    Document,
    Image,
    compute_page_digest,
    display_in_notebook,
    read_embedded_digest,
    render_html,
    render_page,
    render_text,
)
from .sections import (
    Section,
    build_comparison_section,
    build_folds_section,
    build_predictors_section,
    build_scores_section,
    select_curves,
)


@dataclass(kw_only=True, repr=False, eq=False)
class Report:
    """The base class of `Audit` and `Validation`.

    Attributes
    ----------
    verdict : str
        Whether the model is of use, in a sentence or two.
    rows, events : int
        The rows that were used, and their events.
    summary : DataFrame or None
        A row for each model, and one for the ``baseline``. ``auc``, ``brier``, ``sensitivity``,
        ``net_benefit``, ``observed_expected`` and ``slope`` each have a 95% interval, as in
        ``auc_low`` and ``auc_high``.
    warnings, changes : list of str
        What needs your judgement, and whatever was dropped or changed.
    findings, limits : list of str
        What the scores show, and what may not be concluded.
    calibration, calibration_curve, decision_curve : DataFrame or None
        As from `calibration_table`, `smooth_calibration` and `net_benefit`. The last has a band
        from ``low`` to ``high``.
    threshold : float or None
        The risk from which a case is flagged.
    """

    title: str
    verdict: str
    rows: int
    events: int
    warnings: list[str]
    changes: list[str]
    findings: list[str]
    limits: list[str]
    threshold: float | None = None
    summary: pd.DataFrame | None = None
    calibration: pd.DataFrame | None = None
    calibration_curve: pd.DataFrame | None = None
    decision_curve: pd.DataFrame | None = None

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the report as one self-contained HTML page, and return its path.

        An unedited report at `path` is replaced. Any other file there raises FileExistsError,
        unless `overwrite` is true.
        """
        target = Path(path).expanduser()
        would_replace = not overwrite and target.is_file() and target.stat().st_size > 0
        if would_replace and not is_unedited(target, read_embedded_digest, compute_page_digest):
            raise FileExistsError(
                f"{target} exists, and is not a report or has been edited since it was saved. "
                "Choose another path, or pass overwrite=True."
            )
        write_atomically(target, render_page(self._build_document(), self._render_images()))
        return target

    @override
    def __repr__(self) -> str:
        return render_text(self._build_document())

    def _repr_html_(self) -> str:
        return render_html(self._build_document(), self._render_images())

    def _ipython_display_(self) -> None:
        display_in_notebook(self._build_document(), self._render_images())

    def _build_result_sections(self) -> list[Section]:
        """Return the sections between the findings and the changes, starting with the scores."""
        raise NotImplementedError

    def _build_document(self) -> Document:
        sections = [
            Section("Warnings", items=self.warnings, css_class="alert"),
            Section("Findings", items=self.findings),
            *self._build_result_sections(),
            Section("Dropped or changed", items=self.changes or ["Nothing."]),
            Section("What you may not conclude", items=self.limits),
        ]
        prevalence = format_percent(self.events / self.rows)
        return Document(
            title=self.title,
            verdict=self.verdict,
            sample_size=f"Rows: {self.rows:,}. Events: {self.events:,} ({prevalence}).",
            sections=[
                section
                for section in sections
                if section.intro or section.items or section.table is not None
            ],
        )

    def _render_images(self) -> dict[str, Image]:
        """Return the report's figures, each under the `figure_name` of its section."""
        from .figure import render_scores_image  # Matplotlib is slow to import

        if self.threshold is None:
            return {}
        curves = self.calibration_curve, self.decision_curve
        return {"scores": render_scores_image(*curves, self.threshold)}


@dataclass(kw_only=True, repr=False, eq=False)
class Audit(Report):
    """The result of `rarelearn.audit`. It has the attributes of a `Report`, and these.

    If no fold plan has enough events, or no predictor remains, `refusal` gives the reason and the
    scores are None.

    Attributes
    ----------
    fold_counts : DataFrame
        The rows and events in each fold. After a refusal, those of the first plan tried.
    set_aside : dict
        Each column that is not a predictor, with the reason.
    plan, model, refusal : str
        Descriptions of the folds and the models, or the reason why there are none.
    predictors : Series or None
        The AUC of each predictor alone, from the strongest down.
    oof : DataFrame or None
        As from `out_of_fold`, on the table's own index, for the first fold assignment. For a dict
        of models, their tables are stacked, with a ``model`` column.
    best : str
        The model that the verdict, findings, curves and coefficients describe.
    comparison : DataFrame or None
        For each pair of models and each score: the ``difference``, from ``low`` to ``high``.
    coefficients : DataFrame or None
        If the model is additive, each term's ``coefficient`` and ``odds_ratio`` for one unit, and
        its ``range_odds_ratio`` from ``low`` to ``high``, which are usually the quartiles.
    effects : DataFrame or None
        If the model is additive, the ``log_odds_ratio`` of each numeric ``predictor`` at each
        ``value``, against its median.
    repeats : DataFrame or None
        The best model's scores for each fold assignment. `summary` has their mean.
    """

    outcome: str
    event: str
    fold_counts: pd.DataFrame
    set_aside: dict[str, str]
    plan: str = ""
    model: str = ""
    refusal: str = ""
    best: str = ""
    predictors: pd.Series | None = None
    oof: pd.DataFrame | None = None
    comparison: pd.DataFrame | None = None
    coefficients: pd.DataFrame | None = None
    effects: pd.DataFrame | None = None
    repeats: pd.DataFrame | None = None
    _is_forward: bool = False
    _possible_ids: list[str] = field(default_factory=list)
    _classifiers: dict[str, PreprocessedClassifier] = field(default_factory=dict)
    _parsers: dict[str, ColumnParser] = field(default_factory=dict)

    def predict(self, new_rows: pd.DataFrame, model: str | None = None) -> pd.Series:
        """Return each new row's risk, from the model fitted on all the audited rows.

        Parameters
        ----------
        new_rows : DataFrame
            It needs the columns that the model uses, which are parsed as in the audited table.
        model : str, optional
            For a dict of models, the name of one. By default it is `best`.
        """
        if not self._classifiers:
            raise ValueError(f"This audit fitted no model. {self.refusal}")
        name = self.best if model is None else model
        if name not in self._classifiers:
            raise ValueError(
                f"model={name!r} is not a model of this audit. "
                f"{suggest_closest_name(name, self._classifiers)}"
            )
        X = parse_new_rows(new_rows, self._parsers)
        risks = self._classifiers[name].predict_proba(X)[:, 1] if len(X) else np.empty(0)
        return pd.Series(risks, X.index, float, name="prob")

    @override
    def _render_images(self) -> dict[str, Image]:
        from .figure import render_effects_image

        images = super()._render_images()
        if self.effects is not None and len(curves := select_curves(self.effects)):
            images["effects"] = render_effects_image(curves)
        return images

    @override
    def _build_result_sections(self) -> list[Section]:
        baseline_scope = "of the earlier periods" if self._is_forward else "for every row"
        caption = (
            f"Model: {self.model}. Baseline: the prevalence {baseline_scope}. The AUC compares "
            "rows within a fold. The 95% intervals are for the model fitted on all rows, on new "
            "rows of the same kind, and they allow for refitting."
        )
        return [
            build_scores_section("Out-of-fold scores", self.summary, self.threshold, caption),
            build_comparison_section(self.comparison),
            build_predictors_section(
                self.predictors, self.coefficients, self.effects, self._possible_ids
            ),
            build_folds_section(self.plan, self.fold_counts),
        ]
