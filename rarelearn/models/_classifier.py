"""The base class of rarelearn's scikit-learn classifiers: two labels, one of them the event."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import column_or_1d

from .._inputs import BoolArray, FloatArray, normalize_label, validate_column, validate_outcomes


class EventClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A binary classifier that records which of its labels is the event.

    ``classes_`` stays sorted, and the columns of ``predict_proba`` follow it, because
    scikit-learn's scorers silently invert any other order.
    """

    event: Any

    def _encode_labels(self, y: ArrayLike) -> BoolArray:
        """Set ``classes_`` and ``event_``, and return a mask of the events in `y`."""
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        values = validate_column(y, "y")
        if np.asarray(y).ndim == 2:
            column_or_1d(values[:, None], warn=True)
        labels = pd.unique(values)
        class_count = len({normalize_label(label) for label in labels})
        # scikit-learn's estimator checks match the wording of these two messages.
        if class_count > 2:
            is_continuous = values.dtype.kind == "f" and (labels != labels.round()).any()
            raise ValueError(
                f"Only binary classification is supported, but y has {class_count} "
                f"{'continuous values' if is_continuous else 'labels'}. "
                "Recode it, as in y == label."
            )
        if class_count < 2:
            raise ValueError(
                f"y contains one class only, {labels.tolist()[0]!r}. A model needs both events and "
                "non-events among its training rows."
            )
        if values.dtype.kind == "f" and not np.isfinite(labels).all():
            raise ValueError(f"y contains infinity, which is not a label: {labels.tolist()}.")
        try:
            is_event = validate_outcomes(values, self.event)
        except ValueError:
            if self.event is not None:
                raise
            # scikit-learn classifiers must accept any two labels. The rarer one is then the event.
            is_event = validate_outcomes(values, max(labels))
            if 2 * is_event.sum() > len(is_event):
                is_event = ~is_event
        self.classes_ = np.sort(values[[is_event.argmin(), is_event.argmax()]])
        self.event_ = values[is_event.argmax()]
        return is_event

    @property
    def _event_column(self) -> int:
        return int(self.classes_[1] == self.event_)

    def _decode_labels(self, is_event: BoolArray) -> NDArray[Any]:
        return self.classes_[np.where(is_event, self._event_column, 1 - self._event_column)]

    @abstractmethod
    def predict_risk(self, X: Any) -> FloatArray:
        """Return each row's probability of the event, regardless of the order of ``classes_``."""

    def predict_proba(self, X: Any) -> FloatArray:
        """Return each row's probabilities, with a column for each label in ``classes_``."""
        risk = self.predict_risk(X)
        return np.column_stack([1 - risk, risk] if self._event_column else [risk, 1 - risk])

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the event's label where its probability is at least 0.5, else the other label."""
        return self._decode_labels(self.predict_risk(X) >= 0.5)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
