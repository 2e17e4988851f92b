"""The questions inside lesson 15."""

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

GUESS_AUC_AFTER_CHECKS = Exercise(
    id="guess-auc-after-checks",
    lesson=15,
    section="Step 4. Find what the audit cannot",
    title="What is left after checking",
    question="Your colleague's AUC is 0.98. A car knows how hard it was hit, and who is belted.",
    parts=[
        Choice(
            "guess",
            "which is nearest to the AUC that you will report?",
            [
                Option("0.50", "A car does know something useful. Read on.", "Too doubtful"),
                Option("0.65", "More of the skill is real than that. Read on.", "Too doubtful"),
                Option("0.85", "Some of the skill is real, and some is not. Read on."),
                Option(
                    "0.98",
                    "Cross-validation does not catch every fault. Read on.",
                    "Cross-validation taken as proof",
                ),
            ],
            shuffle=False,
        )
    ],
    hints=["What might a table of crashes record afterwards?", "And what can a car measure?"],
    solution="Some columns are not known in time. But the force of the crash is, and it says much.",
)

_FALSE_LEAK_NAME = "Predictor known in time taken for a leak"
QUICK_KNOWN_TOO_LATE = Exercise(
    id="quick-known-too-late",
    lesson=15,
    section="Step 4. Find what the audit cannot",
    title="Known too late",
    question="""
        On the day that a loan is granted, a bank wants to predict whether it will be repaid. An
        audit of {n} old loans warns of no leak.
    """,
    default={"n": 5000},
    draw=lambda draw: {"n": draw.integer(3000, 9000, 500)},
    parts=[
        Choice(
            "drop",
            "which one of these columns must go?",
            [
                Option("Reminders sent for this loan", "None had been sent on the first day."),
                Option("The customer's credit score today", "Today's score reflects this loan."),
                Option("Months until the loan's file was closed", "That is known only at its end."),
                Option("Interest paid", "It is paid later, and it stops if the loan fails."),
                Option(
                    "Late payments on earlier, closed loans",
                    "The bank knew of them.",
                    _FALSE_LEAK_NAME,
                ),
                Option(
                    "The credit score on the application",
                    "The bank had it that day.",
                    _FALSE_LEAK_NAME,
                ),
                Option(
                    "Months agreed for repayment",
                    "They are fixed on the first day.",
                    _FALSE_LEAK_NAME,
                ),
                Option(
                    "The interest rate offered",
                    "The bank sets it before it lends.",
                    _FALSE_LEAK_NAME,
                ),
                Option("The sum borrowed", "It is known on the first day.", _FALSE_LEAK_NAME),
                Option(
                    "Years as a customer, on applying",
                    "The bank knew it that day.",
                    _FALSE_LEAK_NAME,
                ),
            ],
            offer=4,
        )
    ],
    hints=[
        "Imagine that you are at the bank on the day that the loan is granted.",
        "Which value could still change after that day?",
    ],
    solution="A column must go if its value was recorded, or could change, after the prediction.",
)

QUICK_NET_BENEFIT_OF_FLAGS = Exercise(
    id="quick-net-benefit-of-flags",
    lesson=15,
    section="Step 4. Find what the audit cannot",
    title="Net benefit from an audit's counts",
    question="""
        An audit of {n} rows says that the model catches {caught} events, with {alarms} false
        alarms. A miss costs as much as {miss} false alarms.
    """,
    default={"n": 2500, "caught": 60, "alarms": 270, "miss": 9},
    draw=lambda draw: {
        "n": draw.integer(1500, 3000, 250),
        "caught": draw.integer(50, 90),
        "alarms": draw.integer(200, 380, 10),
        "miss": draw.integer(9, 19),
    },
    work=lambda v: {"net": v.caught - v.alarms / v.miss},
    parts=[
        Number(
            "per_thousand",
            "the net benefit per 1,000 rows",
            key=lambda v: 1000 * v.net / v.n,
            decimals=1,
            mistakes=[
                Mistake(
                    "False alarms left out",
                    lambda v: 1000 * v.caught / v.n,
                    "That counts only the events caught. Take off the cost of the false alarms.",
                ),
                Mistake(
                    "Threshold instead of its odds",
                    lambda v: 1000 * (v.caught - v.alarms / (v.miss + 1)) / v.n,
                    "You multiplied the false alarms by the threshold. Use its odds, 1 / {miss}.",
                ),
                Mistake(
                    "Total instead of rate",
                    lambda v: v.net,
                    "That is for all {n} rows. Give it per 1,000.",
                ),
                Mistake(
                    "Errors counted equally",
                    lambda v: 1000 * (v.caught - v.alarms) / v.n,
                    "It takes {miss} false alarms to cancel one event caught.",
                ),
                Mistake(
                    "For each row instead of 1,000",
                    lambda v: v.net / v.n,
                    "That is as small as the net benefit for one row. Give it per 1,000 rows.",
                    if_distinct=True,
                ),
            ],
        )
    ],
    hints=[
        "Each event caught counts 1, and each false alarm takes off 1 / {miss}.",
        "Divide the total by {n}, and multiply by 1,000.",
    ],
    solution="The flags are worth {net:.1f} events caught with no false alarms, in {n} rows.",
    code="per_thousand = 1000 * ({caught} - {alarms} / {miss}) / {n}",
)

QUICK_PREVALENCE_FROM_WEIGHTS = Exercise(
    id="quick-prevalence-from-weights",
    lesson=15,
    section="Step 5. Ask whom the rows stand for",
    title="The prevalence behind a survey",
    question="""
        A survey's table has {events} events, each with a survey weight of {few}. It also has
        {others} non-events, each with a weight of {many}.
    """,
    default={"events": 100, "few": 5, "others": 400, "many": 30},
    draw=lambda draw: {
        "events": draw.integer(80, 160, 10),
        "few": draw.integer(3, 8),
        "others": draw.integer(300, 600, 50),
        "many": draw.integer(20, 40, 5),
    },
    work=lambda v: {"all_events": v.events * v.few, "all_others": v.others * v.many},
    parts=[
        Number(
            "prevalence",
            "the prevalence in the population, from 0 to 1",
            key=lambda v: v.all_events / (v.all_events + v.all_others),
            decimals=3,
            mistakes=[
                Mistake(
                    "Survey weights ignored",
                    lambda v: v.events / (v.events + v.others),
                    "That is the prevalence in the table. Count each row as often as its weight.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.all_events / v.all_others,
                    "Divide by the whole population, with its events.",
                ),
                Mistake(
                    "Divided by the weights",
                    lambda v: v.events / v.few / (v.events / v.few + v.others / v.many),
                    "A weight is how many people a row stands for. Multiply by it.",
                ),
            ],
        )
    ],
    hints=[
        "How many events does the table stand for? And how many non-events?",
        "Divide the first by their sum.",
    ],
    solution="The table stands for {all_events} events and {all_others} non-events.",
    code="prevalence = {events} * {few} / ({events} * {few} + {others} * {many})",
)

EXERCISES = [
    GUESS_AUC_AFTER_CHECKS,
    QUICK_KNOWN_TOO_LATE,
    QUICK_NET_BENEFIT_OF_FLAGS,
    QUICK_PREVALENCE_FROM_WEIGHTS,
]
