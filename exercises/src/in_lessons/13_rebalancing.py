"""The questions inside lesson 13."""

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

GUESS_REBALANCED_AUC = Exercise(
    id="guess-rebalanced-auc",
    lesson=13,
    section="A fair comparison",
    title="What rebalancing does to the AUC",
    question="Without rebalancing, the model's AUC on new rows is about 0.74.",
    parts=[
        Choice(
            "guess",
            "what does rebalancing do to it, on average?",
            [
                Option(
                    "Falls by 0.15",
                    "The model still learns from the same events. Read on.",
                    "Ranking thought to be ruined",
                ),
                Option("Stays similar", "We will test it on many data sets."),
                Option(
                    "Rises by 0.05",
                    "That happens in some data sets, but not on average. Read on.",
                    "Small gain expected",
                ),
                Option(
                    "Rises by 0.15",
                    "Some reports show such gains. We will see how they get them.",
                    "Invented rows taken as evidence",
                ),
            ],
            shuffle=False,
        )
    ],
    hints=["The AUC depends on the order of the risks.", "What new facts does the model get?"],
    solution="Rebalancing observes no new events, so it gives the model nothing new to learn from.",
)

QUICK_RISK_AFTER_BALANCING = Exercise(
    id="quick-risk-after-balancing",
    lesson=13,
    section="Three ways to balance the rows",
    title="A risk from balanced rows",
    question="""
        A training set has {events} events and {others} non-events. You oversample until the two are
        equal in number. A logistic regression then gives a new case a risk of {shown}.
    """,
    default={"events": 50, "others": 1000, "shown": 0.75},
    draw=lambda draw: {
        "events": draw.integer(30, 80, 5),
        "others": draw.integer(600, 1200, 50),
        "shown": draw.decimal(0.6, 0.9),
    },
    work=lambda v: {"r": v.others / v.events, "odds": v.shown / (1 - v.shown)},
    parts=[
        Number(
            "risk",
            "the risk once the change in the odds is undone",
            key=lambda v: v.odds / (v.odds + v.r),
            decimals=3,
            mistakes=[
                Mistake(
                    "Risk scaled instead of odds",
                    lambda v: v.shown / v.r,
                    "Oversampling multiplied the odds, so it is the odds that you must divide.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.odds / v.r,
                    "Those are the corrected odds. Turn them back into a risk.",
                ),
                Mistake(
                    "All rows instead of non-events",
                    lambda v: v.odds / (v.odds + v.r + 1),
                    "r is the non-events for each event, and not all the rows for each event.",
                ),
                Mistake(
                    "Direction reversed",
                    lambda v: v.odds * v.r / (1 + v.odds * v.r),
                    "Oversampling made the odds too high. Divide them by r.",
                ),
            ],
        )
    ],
    hints=[
        "The odds were multiplied by r = {others} / {events}.",
        "Turn {shown} into odds, divide them by r, and turn them back into a risk.",
    ],
    solution="Each event counts {r:.1f} times on average, so divide the odds by that.",
    code="""
        odds = {shown} / (1 - {shown}) / ({others} / {events})
        risk = odds / (1 + odds)
    """,
)

QUICK_COST_BEHIND_BALANCING = Exercise(
    id="quick-cost-behind-balancing",
    lesson=13,
    section="But the sensitivity went up",
    title="The cost behind a balanced model",
    question="""
        Of {n} training rows, {events} are events. A team balances the rows, fits a logistic
        regression, and flags risks of 0.5 or more.
    """,
    default={"n": 2000, "events": 80},
    draw=lambda draw: {"n": draw.integer(1500, 4000, 100), "events": draw.integer(40, 120, 5)},
    parts=[
        Number(
            "miss_cost",
            "the cost of a miss, in false alarms, that they have assumed",
            key=lambda v: (v.n - v.events) / v.events,
            decimals=1,
            mistakes=[
                Mistake(
                    "Flags counted instead of false alarms",
                    lambda v: v.n / v.events,
                    "The threshold is 1 / (1 + cost), so the cost is not quite 1 / threshold.",
                ),
                Mistake(
                    "Sampler ignored",
                    lambda v: 1,
                    "That takes 0.5 as a real risk. After balancing, it stands for the prevalence.",
                ),
                Mistake(
                    "Threshold instead of cost",
                    lambda v: v.events / v.n,
                    "That is about the real threshold. Which cost of a miss leads to it?",
                ),
            ],
        )
    ],
    hints=[
        "After balancing, a risk of 0.5 stands for a real risk of {events} / {n}.",
        "Set that equal to 1 / (1 + cost), and solve for the cost.",
    ],
    solution="The real threshold is the prevalence, so the cost is the non-events for each event.",
    code="miss_cost = ({n} - {events}) / {events}",
)

QUICK_PRECISION_ON_BALANCED_ROWS = Exercise(
    id="quick-precision-on-balanced-rows",
    lesson=13,
    section="Trap: rebalancing before the split",
    title="Precision on undersampled rows",
    question="""
        A team kept every event and 1 in {k} of the non-events, and then split the rows. Among the
        held-out rows, their model flags {caught} events and {alarms} non-events.
    """,
    default={"k": 20, "caught": 40, "alarms": 10},
    draw=lambda draw: {
        "k": draw.integer(10, 30),
        "caught": draw.integer(30, 60),
        "alarms": draw.integer(6, 16),
    },
    parts=[
        Number(
            "precision",
            "the share of the flags that would be events, had no rows been dropped",
            key=lambda v: v.caught / (v.caught + v.k * v.alarms),
            decimals=3,
            mistakes=[
                Mistake(
                    "Resampled the held-out rows too",
                    lambda v: v.caught / (v.caught + v.alarms),
                    "That is the precision among the rows kept. Each non-event stands for {k}.",
                ),
                Mistake(
                    "Events scaled too",
                    lambda v: v.caught / (v.caught + v.alarms) / v.k,
                    "No events were dropped. Multiply only the false alarms by {k}.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.caught / (v.k * v.alarms),
                    "Divide by all the flags: the false alarms and the events together.",
                ),
            ],
        )
    ],
    hints=[
        "Each non-event that was kept stands for {k}. How many false alarms would there be?",
        "Divide the {caught} events by all the flags.",
    ],
    solution="The events stay at {caught}, and the false alarms grow to {k} times {alarms}.",
    code="precision = {caught} / ({caught} + {k} * {alarms})",
)

EXERCISES = [
    GUESS_REBALANCED_AUC,
    QUICK_RISK_AFTER_BALANCING,
    QUICK_COST_BEHIND_BALANCING,
    QUICK_PRECISION_ON_BALANCED_ROWS,
]
