"""The quick boosted model with which the audit checks its own results."""

from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from ..._inputs import FloatArray
from ...models.solver.threads import MIN_MULTITHREADED_SIZE
from .crossval import TrainingData, predict_risks
from .folds import FoldPlan

_MIN_ROUNDS, _MAX_ROUNDS = 20, 80
_MAX_COLUMNS = 300  # after encoding; it bounds the time on a wide table


def predict_boosted_risks(data: TrainingData, plan: FoldPlan) -> FloatArray:
    """Return out-of-fold risks from a round of boosting for every three events, within limits."""
    boosting = HistGradientBoostingClassifier(
        learning_rate=0.12,
        max_iter=min(max(int(data.y.sum()) // 3, _MIN_ROUNDS), _MAX_ROUNDS),
        max_leaf_nodes=8,
        l2_regularization=1,
        max_bins=63,
        early_stopping=False,
    )
    model = make_pipeline(SelectKBest(k=_MAX_COLUMNS), boosting)
    with threadpool_limits(1 if data.X.size < MIN_MULTITHREADED_SIZE else None, "openmp"):
        return predict_risks(model, data, plan)
