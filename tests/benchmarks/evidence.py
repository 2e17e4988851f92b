"""False positive and detection rates of the audit's checks for groups and ids.

Run ``python -m tests.benchmarks.evidence``. Each table has its own seed and neutral column names.
The settings with a * were not used to choose the audit's cut-offs.
"""

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier

import rarelearn as rl
from tests.auditing.helpers import find_leakage, prepare_table
from tests.benchmarks.timing import print_table


def draw_outcomes(rng, log_odds, prevalence):
    """Return outcomes with these `log_odds`, shifted to give exactly this `prevalence`."""
    latent = rng.logistic(log_odds)
    return latent > np.quantile(latent, 1 - prevalence)


def make_measurements(rng, row_count, prevalence):
    """Return independent rows with rounded, skewed, derived, collinear and categorical columns."""
    a, b, c = rng.randn(3, row_count)
    age = (60 + 15 * a).round()
    lab = np.exp(b).round(1)
    columns = [age, age // 10, age > 85, (age - 60) ** 2, lab, lab > 4, (12 * c + 50).round()]
    columns += [(a + 0.1 * c).round(2), rng.poisson(np.exp(c + 1)), (c > 1) * lab]
    columns += [rng.randint(10**6, 10**7, row_count), rng.choice(list("abcde"), row_count)]
    columns += [[f"from {bin_start:g}" for bin_start in age // 5 * 5]]
    frame = pd.DataFrame(dict(enumerate(columns)))
    return frame.assign(died=draw_outcomes(rng, a + 2 * c, prevalence))


def make_sorted_measurements(rng, row_count, prevalence):
    return make_measurements(rng, row_count, prevalence).sort_values(["died", 0])


def make_sparse_counts(rng, row_count, prevalence, column_count=100):
    """Return independent rows of many sparse, correlated counts."""
    latent = rng.randn(row_count, 1)
    counts = rng.poisson(np.exp(latent + rng.uniform(-4, 3, column_count)))
    frame = pd.DataFrame(counts).loc[:, lambda f: f.nunique() > 1]
    return frame.assign(died=draw_outcomes(rng, latent[:, 0], prevalence))


def make_categorical_table(rng, row_count, prevalence, level_count=50):
    """Return independent rows with a categorical column whose true AUC is about 0.73."""
    codes = rng.randint(level_count, size=row_count)
    frame = pd.DataFrame(rng.randn(row_count, 3)).assign(kind=[f"k{code}" for code in codes])
    return frame.assign(died=draw_outcomes(rng, 0.9 * rng.randn(level_count)[codes], prevalence))


def sample_dataset(rng, load_dataset):
    """Return a random sample of a real data set's distinct rows."""
    X, y = load_dataset()
    frame = X.assign(died=y).drop_duplicates()
    return frame.sample(frac=rng.uniform(0.5, 1), random_state=rng)


def make_visits(rng, person_count, visit_count, correlation=0.99, frailty=np.inf, prevalence=0.1):
    """Return a table of `visit_count` rows per person, with a 5-digit id, and each row's person.

    `correlation` is that of the predictors within a person. `frailty` is the standard deviation
    of the log odds between people. If it is infinite, each person has one outcome.
    """
    person = np.arange(person_count).repeat(visit_count)
    person_effects = rng.randn(person_count, 5)[person]
    noise = rng.randn(len(person), 5)
    frame = pd.DataFrame(np.sqrt(correlation) * person_effects + np.sqrt(1 - correlation) * noise)
    frame["number"] = (10_000 + rng.choice(90_000, person_count, replace=False))[person]
    if frailty == np.inf:
        died = draw_outcomes(rng, np.zeros(person_count), prevalence)[person]
    else:
        died = draw_outcomes(rng, frailty * rng.randn(person_count)[person], prevalence)
    return frame.assign(died=died), person


INDEPENDENT_SETTINGS = {
    "Measurements, 100 rows": lambda rng: make_measurements(rng, 100, 0.15),
    "Measurements, 400 rows": lambda rng: make_measurements(rng, 400, 0.1),
    "The same, sorted by outcome": lambda rng: make_sorted_measurements(rng, 400, 0.1),
    "Measurements, 5,000 rows": lambda rng: make_measurements(rng, 5000, 0.01),
    "100 sparse counts, 300 rows": lambda rng: make_sparse_counts(rng, 300, 0.1),
    "8 sparse counts, 2,000 rows": lambda rng: make_sparse_counts(rng, 2000, 0.02, 8),
    "A category of 50 levels, 1,000 rows": lambda rng: make_categorical_table(rng, 1000, 0.05),
    "A category of 50 levels, 5,000 rows": lambda rng: make_categorical_table(rng, 5000, 0.05),
    "A category of 300 levels, 10,000 rows": lambda rng: make_categorical_table(
        rng, 10_000, 0.05, 300
    ),
    "Measurements, 40 rows *": lambda rng: make_measurements(rng, 40, 0.3),
    "Measurements, 1,500 rows, 40% events *": lambda rng: make_measurements(rng, 1500, 0.4),
    "15 sparse counts, 800 rows *": lambda rng: make_sparse_counts(rng, 800, 0.05, 15),
    "A category of 50 levels, 500 rows, 25% events *": lambda rng: make_categorical_table(
        rng, 500, 0.25
    ),
    "A category of 500 levels, 3,000 rows *": lambda rng: make_categorical_table(
        rng, 3000, 0.05, 500
    ),
    "Heart failure": lambda rng: sample_dataset(rng, rl.datasets.heart_failure),
    "Wine": lambda rng: sample_dataset(rng, rl.datasets.wine),
    "Abalone": lambda rng: sample_dataset(rng, rl.datasets.abalone),
}
GROUPED_SETTINGS = {
    "300 × 8, predictors 0.99, one outcome": lambda rng: make_visits(rng, 300, 8),
    "100 × 2, predictors 0.99, one outcome": lambda rng: make_visits(rng, 100, 2),
    "20 × 10, predictors 0.99, one outcome": lambda rng: make_visits(rng, 20, 10, prevalence=0.3),
    "40 × 100, predictors 0.3, one outcome": lambda rng: make_visits(
        rng, 40, 100, 0.3, prevalence=0.2
    ),
    "300 × 8, predictors 0, one outcome": lambda rng: make_visits(rng, 300, 8, 0),
    "300 × 4, predictors 0.5, frailty 1": lambda rng: make_visits(rng, 300, 4, 0.5, 1),
    "100 × 2, predictors 0.5, frailty 1": lambda rng: make_visits(rng, 100, 2, 0.5, 1),
    "300 × 8, predictors 0, frailty 2": lambda rng: make_visits(rng, 300, 8, 0, 2),
    "300 × 8, predictors 0, frailty 1": lambda rng: make_visits(rng, 300, 8, 0, 1),
    "60 × 50, predictors 0.8, frailty 1": lambda rng: make_visits(rng, 60, 50, 0.8, 1),
    "60 × 50, predictors 0.3, frailty 1": lambda rng: make_visits(rng, 60, 50, 0.3, 1),
    "1,500 × 3, predictors 0.7, one outcome, 1% events *": lambda rng: make_visits(
        rng, 1500, 3, 0.7, prevalence=0.01
    ),
    "50 × 2, predictors 0.9, frailty 3": lambda rng: make_visits(rng, 50, 2, 0.9, 3, 0.2),
    "14 × 30, predictors 0.9, frailty 2": lambda rng: make_visits(rng, 14, 30, 0.9, 2),
    "10 × 50, predictors 0.9, frailty 2": lambda rng: make_visits(rng, 10, 50, 0.9, 2),
    "200 × 3, predictors 0.7, frailty 2 *": lambda rng: make_visits(rng, 200, 3, 0.7, 2),
    "30 × 15, predictors 0.6, frailty 1.5 *": lambda rng: make_visits(rng, 30, 15, 0.6, 1.5, 0.2),
    "8 × 100, predictors 0.8, frailty 1 *": lambda rng: make_visits(rng, 8, 100, 0.8, 1),
}


def measure_false_positive_rates(make_table, seeds):
    """Return the fractions of tables in which groups were detected, and a column was set aside."""
    flags = []
    for seed in seeds:
        frame = make_table(np.random.RandomState(seed))
        table = prepare_table(frame.loc[:, frame.nunique() > 1])
        leaks = find_leakage(table).leaks
        flags.append([table.groups is not None, bool(table.set_aside or leaks)])
    return np.mean(flags, axis=0)


def measure_detection_rates(make_table, seeds):
    """Return how often no person is split, or else is scored separately, and a forest's AUC.

    The predictors are noise, so that AUC, in the tables with neither result, is 0.5 if the missed
    groups do not matter. It is NaN if there are no such tables.
    """
    is_unsplit, is_checked, aucs = [], [], []
    for seed in seeds:
        frame, person = make_table(np.random.RandomState(seed))
        table = prepare_table(frame)
        is_unsplit.append(table.groups is not None and has_no_split_person(table.groups, person))
        is_checked.append(
            any(has_no_split_person(groups, person) for groups in table.ambiguous.values())
        )
        if not (is_unsplit[-1] or is_checked[-1]):
            forest = ExtraTreesClassifier(20, random_state=seed)
            oof = rl.out_of_fold(forest, table.X, table.y, rl.assign_folds(table.y, 5))
            aucs.append(rl.auc(oof["observed"], oof["prob"]))
    is_only_checked = np.greater(is_checked, is_unsplit)
    return np.mean(is_unsplit), is_only_checked.mean(), np.mean(aucs) if aucs else np.nan


def has_no_split_person(groups, person):
    return pd.Series(groups).groupby(person).nunique().max() == 1


def main(seeds=range(1000, 1050)):
    rows = (
        [name, *(f"{rate:.0%}" for rate in measure_false_positive_rates(make_table, seeds))]
        for name, make_table in INDEPENDENT_SETTINGS.items()
    )
    print_table(["Independent rows", "Groups found", "A column set aside"], rows)
    results = ((name, measure_detection_rates(f, seeds)) for name, f in GROUPED_SETTINGS.items())
    rows = ([name, f"{a:.0%}", f"{b:.0%}", f"{auc:.2f}"] for name, (a, b, auc) in results)
    print_table(["People × rows each", "Grouped", "Scored both ways", "AUC in the rest"], rows)


if __name__ == "__main__":
    main()
