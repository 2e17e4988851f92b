"""The questions inside lesson 6."""

from rarelearn.practice.bank import Choice, Exercise, Mistake, Number, Option

_FREQUENCY_AS_PROBABILITY_NAME = "Frequency read as a probability of relevance"

GUESS_KEPT_EIGHTY_TIMES = Exercise(
    id="guess-kept-eighty-times",
    lesson=6,
    section="When we know the truth",
    title="Kept in 80 fits of 100",
    question="The lasso kept this predictor in 80 fits, and dropped it in 20.",
    parts=[
        Choice(
            "guess",
            "what is the chance that it is related to the outcome?",
            [
                Option(
                    "It is far above 80%",
                    "That does not follow. Read on.",
                    _FREQUENCY_AS_PROBABILITY_NAME,
                ),
                Option(
                    "It is very near 80%",
                    "That is a share of fits. Read on.",
                    _FREQUENCY_AS_PROBABILITY_NAME,
                ),
                Option(
                    "It is far below 80%",
                    "It can be, but need not be. Read on.",
                    _FREQUENCY_AS_PROBABILITY_NAME,
                ),
                Option("It is still unknown", "The lesson shows what else it depends on."),
            ],
            shuffle=False,
        )
    ],
    hints=[
        "What do the 100 subsets have in common?",
        "Would it matter how many predictors were tried?",
    ],
    solution="The subsets share one sample's accidents, so even noise can be kept often.",
)

QUICK_SELECTION_FREQUENCY = Exercise(
    id="quick-selection-frequency",
    lesson=6,
    section="Counting runs",
    title="One selection frequency",
    question="""
        Of a lasso's runs, {kept} kept age. Another {others} kept some predictors but not age. The
        last {empty} kept nothing at all.
    """,
    default={"kept": 26, "others": 9, "empty": 5},
    draw=lambda draw: {
        "kept": draw.integer(12, 45),
        "others": draw.integer(5, 20),
        "empty": draw.integer(3, 12),
    },
    work=lambda v: {"runs": v.kept + v.others + v.empty},
    parts=[
        Number(
            "frequency",
            "the selection frequency of age, from 0 to 1",
            key=lambda v: v.kept / v.runs,
            decimals=2,
            mistakes=[
                Mistake(
                    "Empty runs left out",
                    lambda v: v.kept / (v.kept + v.others),
                    "A run that kept nothing is still a run, and it dropped age.",
                ),
                Mistake(
                    "Share of runs that dropped it",
                    lambda v: 1 - v.kept / v.runs,
                    "That is the share of runs that left age out.",
                ),
                Mistake(
                    "Count instead of share",
                    lambda v: v.kept,
                    "That is a number of runs. A frequency is a share of all the runs.",
                ),
            ],
        )
    ],
    hints=["How many runs were there in all?", "Divide the runs that kept age by that number."],
    solution="Age was kept in {kept} of {runs} runs. The empty runs count too.",
    code="frequency = {kept} / ({kept} + {others} + {empty})",
)

QUICK_REAL_AMONG_KEPT = Exercise(
    id="quick-real-among-kept",
    lesson=6,
    section="When we know the truth",
    title="How many of the favourites are real?",
    question="""
        Studies of one kind have {real} real predictors and {noise} of noise. Call a predictor a
        favourite if at least 80% of the runs keep it. A real predictor becomes a favourite with
        chance {real_chance}, and a noise predictor with chance {noise_chance}.
    """,
    default={"real": 4, "noise": 200, "real_chance": 0.5, "noise_chance": 0.03},
    draw=lambda draw: {
        "real": draw.integer(3, 8),
        "noise": draw.integer(60, 400, step=20),
        "real_chance": draw.decimal(0.4, 0.7, 1),
        "noise_chance": draw.decimal(0.02, 0.04),
    },
    work=lambda v: {"true": v.real * v.real_chance, "false": v.noise * v.noise_chance},
    parts=[
        Number(
            "share",
            "over many such studies, the share of the favourites that are real, from 0 to 1",
            key=lambda v: v.true / (v.true + v.false),
            decimals=2,
            mistakes=[
                Mistake(
                    _FREQUENCY_AS_PROBABILITY_NAME,
                    lambda v: 0.8,
                    "That is a share of runs. Count the real and the false favourites instead.",
                ),
                Mistake(
                    "Numbers of candidates ignored",
                    lambda v: v.real_chance / (v.real_chance + v.noise_chance),
                    "That would hold with as many real predictors as noise. Use both counts.",
                ),
                Mistake(
                    "Odds left as odds",
                    lambda v: v.true / v.false,
                    "That is real favourites for each false one. Divide by all the favourites.",
                ),
                Mistake(
                    "Condition reversed",
                    lambda v: v.real_chance,
                    "That is the share of real predictors that are favourites: the reverse.",
                ),
                Mistake(
                    "Complement instead of the chance",
                    lambda v: v.false / (v.true + v.false),
                    "That is the share of the favourites that are noise.",
                ),
            ],
        )
    ],
    hints=[
        "On average, how many of the {real} real predictors become favourites in one study?",
        "Do the same for the noise. Then divide the first number by the sum of both.",
    ],
    solution="A study has {true:g} real favourites and {false:g} false ones, on average.",
    code="""
        real, false = {real} * {real_chance}, {noise} * {noise_chance}
        share = real / (real + false)
    """,
)

EXERCISES = [GUESS_KEPT_EIGHTY_TIMES, QUICK_SELECTION_FREQUENCY, QUICK_REAL_AMONG_KEPT]
