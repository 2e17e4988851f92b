"""The questions inside lesson 10."""

import rarelearn as rl
from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

GUESS_WHERE_TO_FLAG = Exercise(
    id="guess-where-to-flag",
    lesson=10,
    section="One patient, two choices",
    title="From what risk should they flag?",
    question="A missed death is nine times as bad as a false alarm.",
    parts=[
        Choice(
            "guess",
            "from what risk should the ward flag a patient?",
            [
                Option("10 in 100", "The lesson shows why it is 1 in 10, and not 1 in 9."),
                Option(
                    "11 in 100",
                    "That is 1 in 9, the ratio of the costs. It is not quite the answer. Read on.",
                    "Odds instead of a threshold",
                ),
                Option(
                    "50 in 100",
                    "That would suit two errors that are equally bad. Read on.",
                    "Threshold left at 0.5",
                ),
                Option(
                    "90 in 100",
                    "That would flag very few patients, and so miss many deaths. Read on.",
                    "Costs swapped",
                ),
            ],
            shuffle=False,
        )
    ],
    hints=[
        "Think of a group of patients who all have the same risk.",
        "With how many survivors for each death is flagging them all as costly as flagging none?",
    ],
    solution="The choices tie when nine patients survive for each one who dies: 1 death in 10.",
)

QUICK_COST_THRESHOLD = Exercise(
    id="quick-cost-threshold",
    lesson=10,
    section="One patient, two choices",
    title="When to inspect a pump",
    question="""
        A model gives calibrated risks that a pump is faulty. A needless inspection costs
        {false_alarm}. Missing a fault costs {miss} more than catching it.
    """,
    default={"false_alarm": 50, "miss": 750},
    draw=lambda draw: {
        "false_alarm": draw.integer(40, 120, step=5),
        "miss": draw.integer(400, 1200, step=50),
    },
    parts=[
        Number(
            "threshold",
            "the risk from which you should inspect",
            key=lambda v: rl.cost_threshold(v.miss, v.false_alarm),
            mistakes=[
                Mistake(
                    "Odds instead of a threshold",
                    lambda v: v.false_alarm / v.miss,
                    "The ratio of the costs gives the odds at the threshold. Divide by their sum.",
                ),
                Mistake(
                    "Costs swapped",
                    lambda v: rl.cost_threshold(v.false_alarm, v.miss),
                    "The more a miss costs, the lower the risk at which you should act.",
                ),
                Mistake(
                    "Inspection added to the miss",
                    lambda v: rl.cost_threshold(v.miss + v.false_alarm, v.false_alarm),
                    "The {miss} is already the whole cost of a miss. Add {false_alarm} only once.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Which of the two errors is the false alarm?",
        "Divide the cost of a false alarm by the sum of the two costs.",
    ],
    solution="A false alarm costs {false_alarm} and a miss {miss}. The prevalence plays no part.",
    code="threshold = {false_alarm} / ({false_alarm} + {miss})",
)

QUICK_SHARE_OF_FLAGS = Exercise(
    id="quick-share-of-flags",
    lesson=10,
    section="The rule on real patients",
    title="A rule's PPV",
    question="A rule catches {caught} events, misses {missed}, and raises {alarms} false alarms.",
    default={"caught": 18, "missed": 7, "alarms": 102},
    draw=lambda draw: {
        "caught": draw.integer(12, 40),
        "missed": draw.integer(3, 11),
        "alarms": draw.integer(60, 200),
    },
    parts=[
        Number(
            "ppv",
            "its positive predictive value, from 0 to 1",
            key=lambda v: v.caught / (v.caught + v.alarms),
            decimals=3,
            mistakes=[
                Mistake(
                    "Sensitivity instead of PPV",
                    lambda v: v.caught / (v.caught + v.missed),
                    "That is a share of the events. PPV is a share of the flagged rows.",
                ),
                Mistake(
                    "Divided by the false alarms",
                    lambda v: v.caught / v.alarms,
                    "Divide by all the flags, the right ones included.",
                ),
                Mistake(
                    "Misses counted as flags",
                    lambda v: v.caught / (v.caught + v.missed + v.alarms),
                    "The missed events were not flagged, so leave them out.",
                ),
            ],
        )
    ],
    hints=["How many rows were flagged in all?", "What share of those were events?"],
    solution="The flags are the {caught} events caught and the {alarms} false alarms.",
    code="ppv = {caught} / ({caught} + {alarms})",
)

QUICK_COST_IN_THE_WEIGHTS = Exercise(
    id="quick-cost-in-the-weights",
    lesson=10,
    section="Weighting acts like a lower threshold",
    title="The cost that the weights chose",
    question="""
        A team fits a logistic regression with inverse-frequency weights to {n} payments, of which
        {events} are frauds. It blocks each payment whose weighted risk is 0.5 or more.
    """,
    default={"n": 6000, "events": 40},
    draw=lambda draw: {"n": draw.integer(3000, 9000, step=500), "events": draw.integer(20, 80)},
    parts=[
        Number(
            "miss",
            "the cost of a miss, in false alarms, that this rule implies",
            key=lambda v: (v.n - v.events) / v.events,
            decimals=1,
            mistakes=[
                Mistake(
                    "Weights ignored",
                    lambda v: 1,
                    "A threshold of 0.5 means equal costs only for risks that were not weighted.",
                ),
                Mistake(
                    "All rows instead of non-events",
                    lambda v: v.n / v.events,
                    "The weight is the non-events divided by the events, not all the rows.",
                ),
            ],
        )
    ],
    hints=[
        "Which unweighted risk does a weighted risk of 0.5 stand for?",
        "A threshold t implies that a miss costs (1 − t) / t false alarms.",
    ],
    solution="""
        The rule flags from a real risk equal to the prevalence. That implies a cost of r, the
        number of non-events for each event.
    """,
    code="miss = ({n} - {events}) / {events}",
)

EXERCISES = [
    GUESS_WHERE_TO_FLAG,
    QUICK_COST_THRESHOLD,
    QUICK_SHARE_OF_FLAGS,
    QUICK_COST_IN_THE_WEIGHTS,
]
