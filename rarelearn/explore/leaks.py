"""Explorer of leakage from screening predictors before the split."""

import numpy as np
from matplotlib.axes import Axes

from .._inputs import FloatArray
from ..plots.style import BLUE, GREY, ORANGE
from .sliders import Explorer, Slider

TABLE_COUNT, ROW_COUNT, FOLD_COUNT = 20, 300, 5
COLUMN_COUNTS = [20, 50, 200, 1000]


def _compute_screened_aucs(
    noise: FloatArray, event_count: int, kept_count: int, leak: bool
) -> FloatArray:
    """Return the mean AUC over folds, for each of `COLUMN_COUNTS` and each table in `noise`.

    The first `event_count` rows are the events. Screening keeps the `kept_count` columns whose
    means differ most between events and non-events, and the model weights each by that difference.
    If `leak` is true, screening uses all rows, not only the training rows.
    """
    y, folds = np.arange(ROW_COUNT) < event_count, np.arange(ROW_COUNT) % FOLD_COUNT
    aucs = np.zeros((len(COLUMN_COUNTS), len(noise)))

    def compute_mean_differences(mask: np.ndarray) -> FloatArray:
        """Return each column's event mean minus its non-event mean, over the rows in `mask`."""
        return ((mask & y) / np.sum(mask & y) - (mask & ~y) / np.sum(mask & ~y)) @ noise

    full_differences = compute_mean_differences(np.full(ROW_COUNT, True))
    for fold in range(FOLD_COUNT):
        weights = compute_mean_differences(folds != fold)
        held_out, is_event = noise[:, fold::FOLD_COUNT], y[fold::FOLD_COUNT]
        for i, column_count in enumerate(COLUMN_COUNTS):
            strength = np.abs(full_differences if leak else weights)[:, :column_count]
            selected = np.argpartition(-strength, kept_count - 1)[:, None, :kept_count]
            terms = np.take_along_axis(held_out, selected, axis=2)
            scores = np.sum(terms * np.take_along_axis(weights[:, None], selected, axis=2), axis=2)
            concordant = scores[:, is_event, None] > scores[:, None, ~is_event]
            aucs[i] += concordant.mean(axis=(1, 2)) / FOLD_COUNT
    return aucs


def screening() -> Explorer:
    """Explore how leakage inflates the AUC of noise, by the numbers of events and columns kept."""
    noise = np.random.RandomState(2026).normal(size=(TABLE_COUNT, ROW_COUNT, COLUMN_COUNTS[-1]))
    designs = [("Before the split", True, ORANGE, "s--"), ("Inside the folds", False, BLUE, "o-")]

    def draw_auc_curves(ax: Axes, events: int, kept: int) -> str:
        final_aucs = []
        for label, leak, color, style in designs:
            aucs = _compute_screened_aucs(noise, events, kept, leak)
            ax.semilogx(COLUMN_COUNTS, aucs.mean(axis=1), style, color=color, label=label)
            ax.fill_between(
                COLUMN_COUNTS, aucs.min(axis=1), aucs.max(axis=1), color=color, alpha=0.15
            )
            final_aucs.append(aucs[-1].mean())
        ax.axhline(0.5, color=GREY, linestyle=":", label="The truth")
        ax.set(xlabel="Columns of noise to choose from", ylabel="AUC, mean over folds")
        ax.set(ylim=(0, 1.03), yticks=[0, 0.5, 1])
        ax.set_xticks(COLUMN_COUNTS, [f"{column_count:,}" for column_count in COLUMN_COUNTS])
        ax.set_xticks([], minor=True)
        ax.set_title("The more noise there is to screen, the larger the leak")
        ax.legend(title="Screened", loc="center left", bbox_to_anchor=(1, 0.5))
        return (
            f"Keeping {kept} of {COLUMN_COUNTS[-1]:,} columns, the AUC averages "
            f"{final_aucs[0]:.2f} with the leak and {final_aucs[1]:.2f} without. Lines are means "
            f"over {TABLE_COUNT} tables of noise, and bands show their range."
        )

    return Explorer(
        draw_auc_curves,
        alt="Screened before the split, the AUC of noise rises with the number of columns. "
        "Screened inside the folds, it stays near 0.5.",
        size=(7.2, 3.4),
        events=Slider(f"Events in {ROW_COUNT} rows", 35, 10, 150, FOLD_COUNT),
        kept=Slider("Columns kept", 10, 1, COLUMN_COUNTS[0], 1),
    )
