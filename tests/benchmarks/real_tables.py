"""The default audit on real tables: ``python -m tests.benchmarks.real_tables LIST.csv``.

The tables are not in this repository. Each row of the list has a ``file``, relative to the list,
its ``outcome`` and ``event``, and optionally the columns to ``drop``, separated by semicolons.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, SplineTransformer

import rarelearn as rl
from rarelearn.auditing.ingest.columns import parse_new_rows
from rarelearn.auditing.modeling.estimator import PreprocessedClassifier
from tests.benchmarks.timing import print_table


class RankSplines(TransformerMixin, BaseEstimator):
    """Winsorize each column that is not binary, and add a quadratic spline of its ranks."""

    def fit(self, X, y=None):
        self.is_numeric_ = (X.nunique() > 2).to_numpy()
        numbers = X.to_numpy()[:, self.is_numeric_]
        self.limits_ = np.quantile(numbers, [0.01, 0.99], axis=0)
        self.splines_ = make_pipeline(QuantileTransformer(), SplineTransformer(4, 2)).fit(numbers)
        return self

    def transform(self, X):
        values = X.to_numpy()
        numbers = values[:, self.is_numeric_]
        others = values[:, ~self.is_numeric_].clip(-10, 10)
        return np.hstack([numbers.clip(*self.limits_), self.splines_.transform(numbers), others])


REFERENCE_MODELS = [
    make_pipeline(RankSplines(), rl.PenalizedLogistic(0, "min", cv=3, n_lambdas=10)),
    HistGradientBoostingClassifier(
        learning_rate=0.05, max_iter=150, max_leaf_nodes=8, early_stopping=False
    ),
]


def score_reference_model(model, X, oof):
    """Return the AUC of `model` on the folds of `oof`."""
    classifier = PreprocessedClassifier(model, groups=None, seed=0)
    with warnings.catch_warnings(action="ignore"):
        reference_oof = rl.out_of_fold(classifier, X, oof["observed"], oof["fold"])
        scores = rl.score_intervals(oof["observed"], reference_oof["prob"], folds=oof["fold"])
    return scores.loc["auc", "estimate"]


def measure_table(directory, entry):
    """Return one table's cells. The AUCs are for the audit's first fold assignment."""
    frame = pd.read_csv(directory / entry["file"], low_memory=False)
    frame = frame.drop(columns=list(filter(None, entry.get("drop", "").split(";"))))
    start = time.process_time()
    report = rl.audit(frame, entry["outcome"], entry["event"])
    seconds = time.process_time() - start
    X = parse_new_rows(frame.loc[report.oof.index], report._parsers)
    aucs = [score_reference_model(model, X, report.oof) for model in REFERENCE_MODELS]
    return [
        entry["file"].partition(".")[0],
        f"{report.events:,}",
        *(f"{auc:.3f}" for auc in (report.repeats.loc[1, "auc"], *aucs)),
        "yes" if " better: " in report.verdict else "no",
        f"{report.summary.loc['model', 'slope']:.2f}",
        "yes" if "groups kept whole" in report.plan else "no",
        seconds,
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    path = parser.parse_args().list
    entries = pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("records")
    header = ["Table", "Events", "Default", "Splines", "Boosting", "Verdict names a better model"]
    header += ["Slope", "Grouped", "CPU seconds"]
    print_table(header, (measure_table(path.parent, entry) for entry in entries))


if __name__ == "__main__":
    main()
