"""Format a report's tables as sections, which `render` turns into text or HTML."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from ...stats.intervals import Interval
from ..formatting import format_interval, format_number, format_percent, format_quantity
from ..modeling.scoring import BASELINE, extract_interval

_MAX_TERMS = 30
_MAX_CURVES = 6
_MIN_RISE_AND_FALL = 0.5  # in log odds
_SCORE_LABELS = {
    "auc": "AUC",
    "brier": "Brier score",
    "log_loss": "Log loss",
    "observed_expected": "Observed / expected",
    "slope": "Calibration slope",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "net_benefit": "Net benefit",
}
# Any other score has three significant digits.
_SCORE_FORMAT_SPECS = {
    "auc": ".2f",
    "observed_expected": ".2f",
    "slope": ".2f",
    "sensitivity": ".0%",
    "specificity": ".0%",
}


class Section(NamedTuple):
    """A heading and its content. A section with no `intro`, `items` or `table` is omitted."""

    heading: str
    intro: str = ""
    items: Sequence[str] = ()
    table: pd.DataFrame | None = None
    caption: str = ""
    css_class: str = ""
    figure_name: str = ""


def build_scores_section(
    heading: str, summary: pd.DataFrame | None, threshold: float | None, caption: str
) -> Section:
    """Return the section with each model's scores, which the figure follows."""
    if summary is None or threshold is None:
        return Section(heading)
    scores = summary.copy()
    # Hide the baseline's intervals: the findings compare it with the model by a paired difference.
    scores.loc[BASELINE, scores.columns.str.endswith("_low")] = float("nan")
    table = _format_scores(scores, list(_SCORE_LABELS)).T
    table.loc[_SCORE_LABELS["slope"], BASELINE] = "undefined"
    caption += f" The last four scores are at a threshold of {format_percent(threshold)}."
    return Section(heading, table=table, caption=caption, css_class="scores", figure_name="scores")


def build_subgroups_section(subgroups: pd.DataFrame | None) -> Section:
    """Return the section with each subgroup's scores."""
    if subgroups is None:
        return Section("Subgroups")
    score_names = ["auc", "observed_expected", "slope", "sensitivity", "net_benefit"]
    table = _format_scores(subgroups, score_names)
    counts = subgroups[["events", "rows"]].to_numpy()
    table.insert(0, "Events", [f"{events:,} of {rows:,}" for events, rows in counts])
    return Section(
        "Subgroups",
        table=table,
        caption="About one interval in twenty misses by chance, so expect a few subgroups to look "
        "odd.",
        css_class="subgroups",
    )


def build_comparison_section(comparison: pd.DataFrame | None) -> Section:
    """Return the section with the paired differences between models."""
    if comparison is None:
        return Section("Models in pairs")
    columns: dict[str, dict[str, str]] = {}
    for (first, second, score), difference in comparison.iterrows():
        column = columns.setdefault(f"{first} − {second}", {})
        column[_SCORE_LABELS[score]] = _format_score(score, Interval(*difference))
    return Section(
        "Models in pairs",
        table=pd.DataFrame(columns),
        caption="Both were scored on the same rows. A lower Brier score is better. An interval "
        "that holds 0 leaves open which model is better, and more pairs give more false findings.",
    )


def build_predictors_section(
    univariate_aucs: pd.Series | None,
    coefficients: pd.DataFrame | None,
    effects: pd.DataFrame | None,
    possible_ids: list[str],
) -> Section:
    """Return the section with the strongest predictors, and their odds ratios if there are any.

    The levels of `possible_ids` are not quoted.
    """
    if univariate_aucs is None:
        return Section("Predictors")
    strongest = ", ".join(f"{name!r} {auc:.2f}" for name, auc in univariate_aucs.head(5).items())
    intro = f"Predictors used: {len(univariate_aucs)}. The highest AUCs of one alone: {strongest}."
    if coefficients is None or effects is None:
        return Section("Predictors", intro)
    terms = coefficients[~coefficients["predictor"].isin(possible_ids)].rename_axis(None)
    # Keep the table's order, and the terms of the predictors with the highest AUCs.
    aucs = terms["predictor"].map(univariate_aucs)
    terms = terms[aucs.rank(method="first", ascending=False) <= _MAX_TERMS]
    non_monotonic_names = _find_non_monotonic_curves(effects)
    ranges = [
        f"{format_quantity(low)} to {format_quantity(high)}"
        + (" (not monotonic)" if name in non_monotonic_names else "")
        if low < high
        else ""
        for name, low, high in terms[["predictor", "low", "high"]].itertuples(index=False)
    ]
    table = pd.DataFrame(
        {"Change": ranges, "Odds ratio": terms["range_odds_ratio"].map(format_number)}, terms.index
    )
    caption = (
        "From the model fitted on all rows. A number changes from its lower to its upper quartile, "
        "if those differ; report.effects has the whole curve. A penalty shrinks each effect, "
        "and pulls a rare level towards the average of the levels. They do not show causes."
    )
    if len(terms) < len(coefficients):
        caption += f" These are {len(terms)} of the {len(coefficients):,} in report.coefficients."
    return Section(
        "Predictors",
        intro,
        table=table if len(table) else None,
        caption=caption,
        figure_name="effects",
    )


def _find_non_monotonic_curves(effects: pd.DataFrame) -> pd.Index:
    """Return the predictors whose log odds both rise and fall, so that one odds ratio misleads."""
    values, names = effects["log_odds_ratio"], effects["predictor"]
    rises = (values - values.groupby(names).cummin()).groupby(names).max()
    falls = (values.groupby(names).cummax() - values).groupby(names).max()
    return rises.index[(rises > _MIN_RISE_AND_FALL) & (falls > _MIN_RISE_AND_FALL)]


def select_curves(effects: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the curves that vary most, by predictor. That of a binary column has no shape."""
    by_predictor = effects.groupby("predictor", sort=False)
    spreads = by_predictor["log_odds_ratio"].std()[by_predictor["value"].nunique() > 2]
    return {name: by_predictor.get_group(name) for name in spreads.nlargest(_MAX_CURVES).index}


def build_folds_section(plan_description: str, fold_counts: pd.DataFrame) -> Section:
    """Return the section with the plan, and the rows and events in each fold."""
    labels = ["Rows", "Events", "Training rows", "Training events"]
    table = fold_counts.map("{:,}".format).set_axis(labels, axis=1).rename("Fold {}".format)
    return Section(
        "Folds",
        intro=plan_description or "These folds were tried, and not used.",
        table=table.rename_axis(None).T,
    )


def _format_score(score: str, interval: Interval) -> str:
    if score == "ppv" and pd.notna(interval.estimate):  # it can be far below 1%
        return format_percent(interval.estimate)
    return format_interval(interval, _SCORE_FORMAT_SPECS.get(score, ""))


def _format_scores(scores: pd.DataFrame, score_names: Sequence[str]) -> pd.DataFrame:
    cells = [
        [_format_score(name, extract_interval(row, name)) for name in score_names]
        for _, row in scores.iterrows()
    ]
    return pd.DataFrame(
        cells,
        index=[str(label) for label in scores.index],
        columns=[_SCORE_LABELS[name] for name in score_names],
    )
