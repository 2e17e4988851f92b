"""Exercises for lesson 3: empty folds."""

from collections.abc import Callable
from dataclasses import replace
from math import comb, exp, inf, prod
from typing import Any

import numpy as np

import rarelearn as rl
from rarelearn.practice.bank import (
    Case,
    Choice,
    Count,
    Draw,
    Exercise,
    Function,
    Mistake,
    Number,
    Option,
    Values,
)

_EXPECTED_AS_ACTUAL_NAME = "Expected count taken for the actual count"


def _draw_equal_folds(draw: Draw) -> dict[str, Any]:
    k = draw.integer(4, 8)
    size = draw.integer(20, 60, step=5)
    return {"n": k * size, "events": draw.integer(k + 1, 2 * k + 3), "k": k, "size": size}


def _compute_empty_fold_probabilities(v: Values) -> dict[str, Any]:
    return {
        "prevalence": v.events / v.n,
        "outside": v.n - v.size,
        "expected": rl.expected_events(v.n, v.events, v.size),
        "binomial": rl.empty_fold_probability(v.n, v.events, v.size, "binomial"),
        "exact": rl.empty_fold_probability(v.n, v.events, v.size, "hypergeometric"),
        "any_empty": rl.any_empty_fold_probability(v.n, v.events, v.k),
    }


EMPTY_FOLD_CHANCE = Exercise(
    id="empty-fold-chance",
    lesson=3,
    section="The chance that a given fold is empty",
    title="The chance of an empty fold",
    question="""
        An inspector tested {n} welds, and {events} of them cracked. They are assigned at random
        to {k} folds of {size}, with no regard to which ones cracked. Think of fold 1 alone.
    """,
    default={"n": 150, "events": 6, "k": 5, "size": 30},
    draw=_draw_equal_folds,
    work=_compute_empty_fold_probabilities,
    parts=[
        Number(
            "expected",
            "the expected number of cracked welds in the fold",
            key=lambda v: v.expected,
            bounds=lambda v: (0, min(v.events, v.size)),
            decimals=2,
            mistakes=[
                Mistake(
                    "Prevalence instead of a count",
                    lambda v: v.prevalence,
                    "That is what one weld contributes. The fold has {size} of them.",
                ),
                Mistake(
                    "Expected count made whole",
                    lambda v: None if v.events % v.k == 0 else round(v.expected),
                    "A real fold holds a whole number, but an average over shuffles need not be.",
                ),
                Mistake(
                    "Training rows instead of the fold",
                    lambda v: v.events - v.expected,
                    "That is the expected count in the other folds, which train the model.",
                ),
            ],
        ),
        Number(
            "probability",
            "the chance that the fold has no cracked weld, by the binomial approximation",
            key=lambda v: v.binomial,
            follows=lambda v, expected: (1 - expected / v.size) ** v.size,
            mistakes=[
                Mistake(
                    "One minus the expected count",
                    lambda v: 1 - v.expected,
                    "That is 1 minus the expected count, and a count is not a probability. "
                    "Find the chance that no weld in the fold is cracked.",
                ),
                Mistake(
                    _EXPECTED_AS_ACTUAL_NAME,
                    lambda v: 0,
                    "The chance is not 0. An expected count is only an average, and each weld has "
                    "no crack with chance 1 − prevalence.",
                ),
                Mistake(
                    "Exact instead of binomial",
                    lambda v: v.exact,
                    "That is the exact, hypergeometric chance. The binomial approximation gives "
                    "every weld the same chance of a crack, whatever the others did.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: 1 - v.binomial,
                    "That is the chance that the fold has at least one cracked weld.",
                ),
                Mistake(
                    "Wrong number of rows in the power",
                    lambda v: (1 - v.prevalence) ** v.events,
                    "None of the fold's {size} welds may be cracked, so there are {size} factors.",
                ),
                Mistake(
                    "Events placed independently",
                    lambda v: (1 - 1 / v.k) ** v.events,
                    "That sends each crack to a fold independently, a different approximation. "
                    "Go through the fold's {size} welds, using the prevalence.",
                ),
                Mistake(
                    "Poisson instead of binomial",
                    lambda v: exp(-v.expected),
                    "That is the Poisson approximation. Multiply one factor for each weld.",
                ),
                Mistake(
                    "Any fold instead of one",
                    lambda v: v.any_empty,
                    "That is the chance that some fold of the {k} is empty. This is about fold 1.",
                ),
                Mistake(
                    "One row instead of the fold",
                    lambda v: 1 - v.prevalence,
                    "That is the chance for one weld. All {size} in the fold must have no crack.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "Start from the prevalence, {events} / {n}: the chance that any one weld is cracked.",
        "Expected counts add up over the welds. Chances for independent welds multiply.",
        "Each weld has no crack with chance 1 − prevalence. That must hold for all {size} welds.",
    ],
    solution="""
        The prevalence is {events} / {n}, so the fold can expect {size} × {events} / {n} cracks.
        If its welds are independent, none is cracked with chance (1 − {events} / {n}) to the
        power {size}. An expected count above 1 still leaves a real chance of none.
    """,
    code="""
        prevalence = {events} / {n}
        expected = {size} * prevalence
        probability = (1 - prevalence) ** {size}
    """,
)


_EMPTY_FOLD_OPTIONS = [
    Option(
        "It has no AUC of its own.",
        "AUC compares events with non-events, and this fold has no such pair.",
    ),
    Option(
        "It cannot show how well the model predicts a box that owls used.",
        "That fold's scores come from non-events alone.",
    ),
    Option(
        "Its model is fitted with no events to learn from.",
        "Its model trains on the other folds, which hold every event.",
        "Held-out fold confused with training rows",
    ),
    Option(
        "It has no log loss of its own.",
        "Each non-event has a loss, so the fold has a mean loss.",
        "Log loss thought to need events",
    ),
    Option(
        "It shows a faulty shuffle, as each fold should hold the mean count.",
        "The mean is an average. A fair shuffle often leaves a fold far from it.",
        _EXPECTED_AS_ACTUAL_NAME,
    ),
]

READ_FOLD_COUNTS = Exercise(
    id="read-fold-counts",
    lesson=3,
    section="What a fold expects, and what it gets",
    title="Read the counts",
    question="""
        Nest boxes were shuffled into folds of equal size. The event is a box that owls used. The
        numbers of events in the {k} held-out folds are `{counts}`.
    """,
    default={"counts": [0, 1, 4, 3]},
    draw=lambda draw: {
        "counts": draw.sample([0] + [draw.integer(1, 7) for _ in range(draw.integer(3, 5))])
    },
    work=lambda v: {
        "k": len(v.counts),
        "total": sum(v.counts),
        "max_count": max(v.counts),
        "empty_fold": v.counts.index(0) + 1,
    },
    parts=[
        Count(
            "total",
            "the number of events in the whole sample",
            key=lambda v: v.total,
            bounds=(0, inf),
            mistakes=[
                Mistake(
                    "Folds counted instead of events",
                    lambda v: v.k - 1,
                    "That is the number of folds that have events.",
                ),
                Mistake(
                    "Events counted once for each fit",
                    lambda v: (v.k - 1) * v.total,
                    "An event trains several models, but it is still one event.",
                ),
            ],
        ),
        Number(
            "mean_events",
            "the mean number of events in a fold",
            key=lambda v: v.total / v.k,
            follows=lambda v, total: total / v.k,
            decimals=2,
            mistakes=[
                Mistake(
                    "Empty fold left out",
                    lambda v: v.total / (v.k - 1),
                    "The empty fold is a fold too, and 0 is its count. Divide by all {k}.",
                ),
                Mistake(
                    "Total instead of mean", lambda v: v.total, "Divide that among the {k} folds."
                ),
            ],
        ),
        Count(
            "spread",
            "the range of the counts: the largest minus the smallest",
            key=lambda v: v.max_count,
            mistakes=[
                Mistake(
                    "Empty fold left out",
                    lambda v: v.max_count - sorted(v.counts)[1],
                    "The smallest count is that of the empty fold.",
                ),
                Mistake(
                    _EXPECTED_AS_ACTUAL_NAME,
                    lambda v: 0,
                    "The folds share one expected count, but their actual counts differ.",
                ),
            ],
        ),
        Choice(
            "limits",
            "what holds for fold {empty_fold}?",
            _EMPTY_FOLD_OPTIONS,
            many=True,
        ),
    ],
    hints=[
        "Every box is held out exactly once, so each event is in exactly one of these counts.",
        "Which scores need both outcomes? And on which rows is the model for fold {empty_fold} "
        "fitted?",
    ],
    solution="""
        The {total} events in {k} folds run from 0 to {max_count} a fold, which the mean hides. Fold
        {empty_fold} trains on all {total} events and is scored on none.
    """,
    code="""
        counts = np.array({counts})
        total, mean_events, spread = counts.sum(), counts.mean(), counts.max() - counts.min()
    """,
)

_EMPTY_FOLD_POOL = [
    *_EMPTY_FOLD_OPTIONS,
    Option(
        "Its model trains on more events than the model of each other fold does.",
        "The events that a fold did not get are in its training rows.",
    ),
    Option(
        "Its Brier score is defined.", "A score that looks at one row at a time needs no events."
    ),
    Option(
        "Its log loss would fall if its risks were lowered.",
        "A non-event costs less, the lower its risk.",
    ),
    Option(
        "Its sensitivity is 0.",
        "Sensitivity divides by the fold's events, so here it is undefined.",
        "Undefined score taken as 0",
    ),
    Option(
        "Its AUC counts as 0.5 in the mean over folds.",
        "With no pairs, the AUC is undefined. Leave it out, and say so.",
        "Undefined score taken as a number",
    ),
    Option(
        "Its rows must be left out of a pooled score.",
        "Those boxes are real non-events, and belong in a pooled score.",
        "Empty fold left out",
    ),
]

REPORT_FOLD_COUNTS = replace(
    READ_FOLD_COUNTS,
    id="report-fold-counts",
    replaces=READ_FOLD_COUNTS.id,
    parts=[
        *READ_FOLD_COUNTS.parts[:-1],
        Choice("limits", "what holds for fold {empty_fold}?", _EMPTY_FOLD_POOL, many=True, offer=5),
    ],
)

ONE_FOLD_OR_ANY = Exercise(
    id="one-fold-or-any",
    lesson=3,
    section="The chance that any fold is empty",
    title="This fold, or any fold?",
    computer=True,
    question="""
        Of {n} lightning storms, {events} started a fire. The storms are shuffled into {k} folds of
        {size}. Give exact answers, with no binomial approximation. You may use `rl`.
    """,
    default={"n": 240, "events": 11, "k": 6, "size": 40},
    draw=_draw_equal_folds,
    work=_compute_empty_fold_probabilities,
    parts=[
        Number(
            "one_fold",
            "the chance that fold 1 has no fire",
            key=lambda v: v.exact,
            bounds=(0, 1),
            mistakes=[
                Mistake(
                    "Binomial instead of exact",
                    lambda v: v.binomial,
                    "That takes the storms as independent. There are exactly {events} fires.",
                ),
                Mistake(
                    "Events placed independently",
                    lambda v: (1 - 1 / v.k) ** v.events,
                    "Each fire that lands outside the fold leaves one place fewer for the next.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: 1 - v.exact,
                    "That is the chance that fold 1 has at least one fire.",
                    if_distinct=True,
                ),
                Mistake(
                    "Any fold instead of one",
                    lambda v: v.any_empty,
                    "That is the chance that some fold of the {k} is empty. This is about fold 1.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "any_fold",
            "the chance that at least one of the folds has no fire",
            key=lambda v: v.any_empty,
            mistakes=[
                Mistake(
                    "Chances added",
                    lambda v: v.k * v.exact,
                    "Adding counts a shuffle with two empty folds twice. The sum is the expected "
                    "number of empty folds.",
                ),
                Mistake(
                    "Folds taken as independent",
                    lambda v: 1 - (1 - v.exact) ** v.k,
                    "The folds are not independent: they share the same {events} fires.",
                ),
                Mistake(
                    "One fold instead of any",
                    lambda v: v.exact,
                    "That is for one fold named in advance. Any of the {k} could be empty.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: 1 - v.any_empty,
                    "That is the chance that every fold has a fire.",
                ),
                Mistake(
                    "Binomial instead of exact",
                    lambda v: 1 - (1 - v.binomial) ** v.k,
                    "That treats the storms as independent, and the folds too. They are not.",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "mean_empty",
            "the number of empty folds in a shuffle, on average over all shuffles",
            key=lambda v: v.k * v.exact,
            follows=lambda v, one_fold: v.k * one_fold,
            decimals=3,
            mistakes=[
                Mistake(
                    "Any fold instead of one",
                    lambda v: v.k * v.any_empty,
                    "Each fold adds its own chance of being empty, not the chance that any is.",
                ),
                Mistake(
                    "Binomial instead of exact",
                    lambda v: v.k * v.binomial,
                    "Right method, but use the exact chance for each fold.",
                ),
                Mistake(
                    "Chance instead of a count",
                    lambda v: v.any_empty,
                    "That is the chance of at least one empty fold. Some shuffles have several.",
                    if_distinct=True,
                ),
                Mistake(
                    "Events counted instead of empty folds",
                    lambda v: v.expected,
                    "That is the mean number of fires in a fold. Count the folds with no fire.",
                    if_distinct=True,
                ),
            ],
        ),
    ],
    hints=[
        "For fold 1 to be empty, all {events} fires must be among the other {outside} storms.",
        "`rl.any_empty_fold_probability` corrects for shuffles that have several empty folds.",
        "Expected counts always add, even when the things counted depend on each other.",
    ],
    solution="""
        Of the C({n}, {events}) ways to place the fires, C({outside}, {events}) avoid fold 1. That
        share times {k} is the mean number of empty folds. The chance of at least one is smaller
        than this mean, because a shuffle with several empty folds counts only once.
    """,
    code="""
        one_fold = rl.empty_fold_probability({n}, {events}, {size}, method="hypergeometric")
        any_fold = rl.any_empty_fold_probability({n}, {events}, {k})
        mean_empty = {k} * one_fold
    """,
)


def _create_empty_probability_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", 10, 2, 5),
        Case("a small study", draw.integer(90, 200), draw.integer(4, 12), draw.integer(15, 30)),
        Case("a large study", draw.integer(4000, 6000), draw.integer(20, 40), 400),
        Case("a sample with no events", 50, 0, 10),
        Case("more events than the other folds can hold", 12, 9, 4),
    ]


def _create_added_empty_probability_cases(draw: Draw) -> list[Case]:
    return [
        Case("a draw of one row", 8, 3, 1),
        Case("a sample with one event", 20, 1, 4),
        Case("more events than drawn rows", 20, 12, 3),
        Case("just enough non-events to fill the draw", 7, 3, 4),
        Case("a sample in which every row is an event", 5, 5, 2),
        Case("a draw of every row", 6, 1, 6),
        Case("a draw of every row, with no events", 6, 0, 6),
        Case("a very small chance", 200, 50, 40),
        Case(
            "a draw of most of the rows",
            draw.integer(30, 40),
            draw.integer(2, 5),
            draw.integer(21, 25),
        ),
    ]


WRITE_EMPTY_CHANCE = Exercise(
    id="write-empty-chance",
    lesson=3,
    section="The chance that a given fold is empty",
    title="Write the exact chance yourself",
    question="Give the exact chance. Besides NumPy, you may use Python's own `math` module.",
    parts=[
        Function(
            "chance_empty",
            "the exact chance that `size` rows, drawn at random from `n` rows of which `events` "
            "are events, include no event.",
            parameters="n, events, size",
            key=lambda n, events, size: comb(n - size, events) / comb(n, events),
            libraries=["numpy"],
            cases=_create_empty_probability_cases,
            added_cases=_create_added_empty_probability_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "Binomial instead of exact",
                    lambda n, events, size: (1 - events / n) ** size,
                    "A row that is drawn is not put back, so the chance changes with each draw.",
                ),
                Mistake(
                    "Events placed independently",
                    lambda n, events, size: (1 - size / n) ** events,
                    "Each event that lands outside the fold leaves one place fewer for the next.",
                ),
                Mistake(
                    "Complement given",
                    lambda n, events, size: 1 - comb(n - size, events) / comb(n, events),
                    "That is the chance of at least one event.",
                ),
                Mistake(
                    "Only the numerator shrinks",
                    lambda n, events, size: np.prod((n - events - np.arange(size)) / n),
                    "Each draw leaves one non-event fewer, and also one row fewer.",
                ),
                Mistake(
                    "Poisson instead of exact",
                    lambda n, events, size: exp(-events * size / n),
                    "That is the Poisson approximation. Follow the rows as they are drawn.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "The first row is a non-event with chance (n − events) / n. What is left for the second?",
        "Multiply `size` such fractions, or count the ways with `math.comb`.",
    ],
    solution="""
        Every set of `size` rows is as likely as any other, so divide the sets made of non-events
        alone by all the sets. `comb` is 0 when there are too few non-events, as it should be.
    """,
    code="""
        from math import comb

        def chance_empty(n, events, size):
            return comb(n - events, size) / comb(n, size)
    """,
)


def _create_training_events_cases(draw: Draw) -> list[Case]:
    return [
        Case("the example", [1, 0, 1, 1, 0, 1], [1, 1, 2, 2, 3, 3]),
        Case("shuffled rows", draw.outcomes(40, 7), draw.sample([1, 2, 3, 4, 5] * 8)),
        Case("a last fold with no events", [1, 1, 0, 1, 0, 0], [1, 2, 3, 1, 2, 3]),
        Case("one fold with every event", [0, 1, 0, 1, 0, 0], [1, 2, 3, 2, 1, 3]),
    ]


def _create_added_training_events_cases(draw: Draw) -> list[Case]:
    return [
        Case("folds of unequal size", [1, 0, 1, 1, 0, 1, 1], [1, 2, 2, 3, 3, 3, 3]),
        Case("two folds", [1, 1, 0, 1, 0], [2, 2, 1, 1, 1]),
        Case("rows with no events", [0, 0, 0, 0], [1, 2, 1, 2]),
        Case(
            "many folds of unequal size",
            draw.outcomes(24, draw.integer(3, 12)),
            draw.sample([*range(1, 13), *(draw.integer(1, 12) for _ in range(12))]),
        ),
    ]


def _count_held_out_events(y: Any, folds: Any) -> Any:
    return rl.fold_counts(y, folds)["events"].to_numpy()


WRITE_TRAINING_EVENTS = Exercise(
    id="write-training-events",
    lesson=3,
    section="What a fold expects, and what it gets",
    title="What each model has to learn from",
    question="""
        Before you fit anything, check that every fold's model will have events to learn from. `y`
        holds the 0/1 outcomes, and `folds` each row's fold, numbered from 1 up.
    """,
    parts=[
        Function(
            "training_events",
            "a list with, for each fold in order, the number of events in its training rows.",
            parameters="y, folds",
            key=lambda y, folds: rl.fold_counts(y, folds)["train_events"].to_numpy(),
            libraries=["numpy", "pandas"],
            cases=_create_training_events_cases,
            added_cases=_create_added_training_events_cases,
            draws=8,
            mistakes=[
                Mistake(
                    "Held-out fold confused with training rows",
                    _count_held_out_events,
                    "Those are the folds' own events. A fold's model trains on all the others.",
                ),
                Mistake(
                    _EXPECTED_AS_ACTUAL_NAME,
                    lambda y, folds: [y.sum() * (1 - 1 / folds.max())] * folds.max(),
                    "Those are expected counts. Count the events that each fold really got.",
                ),
                Mistake(
                    "Empty fold left out",
                    lambda y, folds: y.sum() - np.unique(folds[y == 1], return_counts=True)[1],
                    "A fold with no events has gone missing. Go through every fold.",
                ),
                Mistake(
                    "Last fold left out",
                    lambda y, folds: y.sum() - _count_held_out_events(y, folds)[:-1],
                    "`range(1, k)` stops before k.",
                ),
                Mistake(
                    "Rows counted instead of events",
                    lambda y, folds: [np.sum(folds != fold) for fold in np.unique(folds)],
                    "Those are the numbers of training rows. Count only the events among them.",
                ),
                Mistake(
                    "Folds out of order",
                    lambda y, folds: [y[folds != fold].sum() for fold in dict.fromkeys(folds)],
                    "The counts are in the order in which the folds first appear. Start at fold 1.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "The training rows for fold 2 are those where `folds != 2`.",
        "Loop over `np.unique(folds)`, and add up `y` on each fold's training rows.",
    ],
    solution="""
        Each count is all the events minus the fold's own. So the fold with the most events leaves
        its model the fewest, and a fold that holds them all leaves its model nothing.
    """,
    code="""
        def training_events(y, folds):
            return [y[folds != fold].sum() for fold in np.unique(folds)]
    """,
)


def _compute_max_fold_count(v: Values) -> dict[str, Any]:
    """Return the largest fold count at which P(any empty fold) is at most `v.percent` percent."""
    fold_counts = range(2, v.events + 1)
    limit = v.percent / 100
    p_any_empty = {k: rl.any_empty_fold_probability(v.n, v.events, k) for k in fold_counts}
    p_one_empty = {
        k: rl.empty_fold_probability(v.n, v.events, v.n // k, "hypergeometric") for k in fold_counts
    }
    max_k = max(k for k in fold_counts if p_any_empty[k] <= limit)
    return {
        "max_k": max_k,
        "at_max_k": p_any_empty[max_k],
        "at_next": p_any_empty[max_k + 1],
        "max_k_by_one_fold": max(k for k in fold_counts if p_one_empty[k] <= limit),
    }


MOST_FOLDS = Exercise(
    id="most-folds",
    lesson=3,
    section="The chance that any fold is empty",
    title="How many folds can you afford?",
    computer=True,
    question="""
        A lender has {n} loans, of which {events} defaulted. Its software shuffles the loans into
        folds of nearly equal size without looking at the outcome. You will accept at most a
        {percent}% chance that any fold is left without a default. You may use `rl`.
    """,
    default={"n": 900, "events": 24, "percent": 10},
    draw=lambda draw: {
        "n": draw.integer(600, 3000, step=100),
        "events": draw.integer(15, 130),
        "percent": draw.choice([5, 10, 20]),
    },
    work=_compute_max_fold_count,
    parts=[
        Count(
            "most_folds",
            "the largest number of folds that meets your limit",
            key=lambda v: v.max_k,
            mistakes=[
                Mistake(
                    _EXPECTED_AS_ACTUAL_NAME,
                    lambda v: v.events,
                    "Each fold would then expect one default, but many would get none.",
                ),
                Mistake(
                    "One fold instead of any",
                    lambda v: v.max_k_by_one_fold,
                    "That keeps one named fold within the limit. Your limit is for any fold.",
                ),
                Mistake(
                    "First value past the limit",
                    lambda v: v.max_k + 1,
                    "That is the first number of folds that breaks the limit.",
                ),
            ],
        ),
        Choice(
            "price",
            "a colleague wants twice as many folds, within the same limit. What would that take?",
            [
                Option(
                    "More defaults, even if the number of loans stays the same.",
                    "The chance depends on the numbers of events and folds, hardly on the rows.",
                ),
                Option(
                    "More loans, even if the number of defaults stays the same.",
                    "Try it with ten times the loans. There are still only {events} defaults.",
                    "Rows thought to protect a fold",
                ),
                Option(
                    "A more thorough shuffle, to spread the defaults more evenly.",
                    "These chances already assume a perfect shuffle.",
                    "Empty fold blamed on the shuffle",
                ),
                Option(
                    "Just a check that each fold still expects at least one default.",
                    "An expected count is an average. It promises no fold an event.",
                    _EXPECTED_AS_ACTUAL_NAME,
                ),
            ],
        ),
    ],
    hints=[
        "The limit is on the chance that any fold is empty, which rises with the number of folds.",
        "Print `rl.any_empty_fold_probability({n}, {events}, k)` for k = 2, 3, 4 and so on.",
    ],
    solution="""
        With {max_k} folds the chance is {at_max_k:.2%}, and with one more it is {at_next:.2%}. More
        folds need more events. Extra rows without a default do not help.
    """,
    code="""
        chances = {k: rl.any_empty_fold_probability({n}, {events}, k) for k in range(2, 41)}
        most_folds = max(k for k, chance in chances.items() if chance <= {percent} / 100)
    """,
)


def _count_abalone_fold_events(v: Values) -> dict[str, Any]:
    y = rl.datasets.abalone()[1]
    counts = rl.fold_counts(y, np.random.RandomState(v.seed).permutation(len(y)) % v.k + 1)
    return {
        "n": len(y),
        "sizes": counts["size"].tolist(),
        "events": int(y.sum()),
        "expected": y.sum() / v.k,
        "empty_folds": int((counts["events"] == 0).sum()),
        "one_event_folds": int((counts["events"] == 1).sum()),
        "largest": int(counts["events"].max()),
        "any_empty": rl.any_empty_fold_probability(len(y), int(y.sum()), v.k),
        "one_empty": rl.empty_fold_probability(
            len(y), int(y.sum()), len(y) // v.k, "hypergeometric"
        ),
    }


def _create_independent_folds_mistakes() -> list[Mistake]:
    """Return a mistake for each common formula for P(one fold is empty), multiplied over folds."""

    def create_mistake(compute_fold_probabilities: Callable[[Values], list[float]]) -> Mistake:
        return Mistake(
            "Folds taken as independent",
            lambda v: 1 - prod(1 - probability for probability in compute_fold_probabilities(v)),
            "The folds are not independent: they share the same {events} events.",
            if_distinct=True,
        )

    def compute_exact(v: Values, size: int) -> float:
        return rl.empty_fold_probability(v.n, v.events, size, "hypergeometric")

    def compute_binomial(v: Values, size: float) -> float:
        return float((1 - v.events / v.n) ** size)

    return [
        create_mistake(lambda v: [compute_exact(v, size) for size in v.sizes]),
        create_mistake(lambda v: [compute_exact(v, max(v.sizes))] * v.k),
        create_mistake(lambda v: [compute_binomial(v, size) for size in v.sizes]),
        create_mistake(lambda v: [compute_binomial(v, min(v.sizes))] * v.k),
        create_mistake(lambda v: [compute_binomial(v, max(v.sizes))] * v.k),
        create_mistake(lambda v: [(1 - 1 / v.k) ** v.events] * v.k),
    ]


COUNT_A_REAL_DEAL = Exercise(
    id="count-a-real-deal",
    lesson=3,
    section="What a fold expects, and what it gets",
    kind="analysis",
    title="Count the events in real folds",
    question="""
        The event is an abalone, a sea snail, whose shell has exactly 19 rings. The answer cell
        shuffles the animals into {k} folds. Inspect the folds before anyone fits a model.
    """,
    default={"k": 15, "seed": 1},
    draw=lambda draw: {"k": draw.integer(12, 20), "seed": draw.integer(1, 999)},
    starter="""
        X, y = rl.datasets.abalone()
        folds = np.random.RandomState({q}.given.seed).permutation(len(y)) % {q}.given.k + 1
    """,
    work=_count_abalone_fold_events,
    require=lambda v: v.empty_folds > 0,
    parts=[
        Count(
            "no_auc",
            "the number of folds for which no AUC can be worked out",
            key=lambda v: v.empty_folds,
            mistakes=[
                Mistake(
                    _EXPECTED_AS_ACTUAL_NAME,
                    lambda v: 0,
                    "Each fold expects {expected:.1f} events, but what did each one get? A count "
                    "of the events' rows alone will not list the empty folds.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: v.k - v.empty_folds,
                    "Those are the folds that do have an AUC.",
                ),
                Mistake(
                    "One event thought too few for an AUC",
                    lambda v: v.empty_folds + v.one_event_folds,
                    "That includes the folds with one event. One event is enough for an AUC.",
                    if_distinct=True,
                ),
            ],
        ),
        Count(
            "fewest_to_learn_from",
            "the smallest number of events on which any of the {k} models would be fitted",
            key=lambda v: v.events - v.largest,
            mistakes=[
                Mistake(
                    "Held-out fold confused with training rows",
                    lambda v: 0,
                    "That is the smallest held-out count. A model is fitted on the other folds.",
                ),
                Mistake(
                    _EXPECTED_AS_ACTUAL_NAME,
                    lambda v: round(v.events - v.expected),
                    "That is about what the training rows expect. Count what they really hold.",
                ),
                Mistake(
                    "Largest instead of smallest",
                    lambda v: v.events,
                    "An empty fold's model gets every event. Which fold takes the most away?",
                ),
                Mistake(
                    "Held-out count instead of training count",
                    lambda v: v.largest,
                    "That is the most in a held-out fold. How many does that leave for its model?",
                    if_distinct=True,
                ),
            ],
        ),
        Number(
            "chance",
            "the exact chance that a fresh shuffle into {k} folds leaves at least one empty",
            key=lambda v: v.any_empty,
            mistakes=[
                Mistake(
                    "Share of these folds",
                    lambda v: v.empty_folds / v.k,
                    "That is the share of folds that are empty in this one shuffle.",
                ),
                Mistake(
                    "Complement given",
                    lambda v: 1 - v.any_empty,
                    "That is the chance that every fold has an event.",
                ),
                Mistake(
                    "One fold instead of any",
                    lambda v: v.one_empty,
                    "That is for one fold chosen in advance. Any of the {k} could be empty.",
                    if_distinct=True,
                ),
                Mistake(
                    "Folds taken as independent",
                    lambda v: 1 - (1 - v.one_empty) ** v.k,
                    "The folds are not independent: they share the same {events} events.",
                    if_distinct=True,
                ),
                Mistake(
                    "Chances added",
                    lambda v: v.k * v.one_empty,
                    "That sum is the mean number of empty folds, and not a chance.",
                    if_distinct=True,
                ),
                *_create_independent_folds_mistakes(),
            ],
        ),
    ],
    hints=[
        "`rl.fold_counts(y, folds)` has a row for each fold. Look at two of its columns.",
        "The last part needs only the numbers of rows, of events and of folds.",
    ],
    solution="""
        Thousands of rows hold only {events} events, so a fold expects {expected:.1f}. These folds
        got from 0 to {largest}, so one model is left with {events} − {largest}. Empty folds are not
        unusual: a shuffle leaves at least one {any_empty:.0%} of the time.
    """,
    code="""
        counts = rl.fold_counts(y, folds)
        no_auc = (counts["events"] == 0).sum()
        fewest_to_learn_from = counts["train_events"].min()
        chance = rl.any_empty_fold_probability(len(y), y.sum(), {k})
    """,
)


EXERCISES = [
    EMPTY_FOLD_CHANCE,
    READ_FOLD_COUNTS,
    REPORT_FOLD_COUNTS,
    ONE_FOLD_OR_ANY,
    MOST_FOLDS,
    WRITE_EMPTY_CHANCE,
    WRITE_TRAINING_EVENTS,
    COUNT_A_REAL_DEAL,
]
