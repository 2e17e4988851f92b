"""Explorer that compares SMOTE with changing the threshold."""

import numpy as np
from matplotlib.axes import Axes

from .._compat import create_logistic_regression
from .._inputs import FloatArray
from ..plots.style import BLUE, ORANGE, add_title_and_legend
from ..stats.scores import auc
from ..stats.thresholds import at_threshold
from .sliders import Explorer, Slider

EVENT_COUNT, NON_EVENT_COUNT = 40, 2000
TEST_SCALE = 25  # the test set is this many times the training set
MEAN_DIFFERENCE = 1.2  # between the two classes' means, on each of two predictors


def rebalance() -> Explorer:
    """Explore how adding SMOTE events to a simulated training set moves the operating point.

    The point is at threshold 0.5. The ROC curve is a logistic regression's on the original rows.
    Both models are scored on a large test set that keeps the real prevalence.

    Examples
    --------
    >>> view = rebalance()
    >>> view.sliders["events"].value = 2000
    >>> view.summary
    'SMOTE at 0.5: sensitivity 0.... The plain model at 0.020: ...'
    """
    from imblearn.over_sampling import SMOTE

    rng = np.random.RandomState(2026)
    y = np.repeat([1, 0], [EVENT_COUNT, NON_EVENT_COUNT])
    y_test = np.repeat(y, TEST_SCALE)
    X, X_test = (
        rng.normal(size=(len(labels), 2)) + MEAN_DIFFERENCE * labels[:, None]
        for labels in (y, y_test)
    )

    def predict_after_smote(events: int) -> FloatArray:
        resampled = SMOTE(sampling_strategy={1: events}, random_state=0).fit_resample(X, y)
        model = create_logistic_regression(alpha=0, solver="newton-cholesky", tol=1e-10)
        return model.fit(*resampled).predict_proba(X_test)[:, 1]

    plain_risks = predict_after_smote(EVENT_COUNT)
    false_positive_rates = np.linspace(0, 0.7, 200) ** 2
    thresholds = np.quantile(plain_risks[y_test == 0], 1 - false_positive_rates)
    sensitivities = (plain_risks[y_test == 1] >= thresholds[:, None]).mean(axis=1)

    def draw_roc_curve(ax: Axes, events: int) -> str:
        p = predict_after_smote(events)
        t = EVENT_COUNT / (EVENT_COUNT + events)  # the plain model's equivalent of 0.5
        smote_rates, plain_rates = (
            at_threshold(y_test, p, 0.5),
            at_threshold(y_test, plain_risks, t),
        )
        ax.plot(
            false_positive_rates, sensitivities, color=BLUE, label="Plain model,\nany threshold"
        )
        point = 1 - smote_rates["specificity"], smote_rates["sensitivity"]
        ax.plot(*point, "D", color=ORANGE, ms=9, mec="black", clip_on=False, label="SMOTE, at 0.5")
        ax.set(xlim=(0, 0.4), ylim=(0, 1), xticks=[0, 0.2, 0.4], yticks=[0, 0.5, 1])
        ax.set(xlabel="Share of non-events flagged", ylabel="Share of events flagged")
        add_title_and_legend(ax, "Rebalancing slides along a curve that was already there")
        template = "sensitivity {sensitivity:.2f}, specificity {specificity:.2f}"
        return (
            f"SMOTE at 0.5: {template.format(**smote_rates)}, AUC {auc(y_test, p):.3f}, mean risk "
            f"{p.mean():.1%}. The plain model at {t:.3f}: {template.format(**plain_rates)}, "
            f"AUC {auc(y_test, plain_risks):.3f}, mean risk {plain_risks.mean():.1%}."
        )

    return Explorer(
        draw_roc_curve,
        alt="A point for the rebalanced model lies on the curve of the untouched model.",
        events=Slider("Events after SMOTE", 390, EVENT_COUNT, NON_EVENT_COUNT, 70),
    )
