"""The lessons, in order. A lesson and its exercises share one file name."""

from typing import NamedTuple


class Lesson(NamedTuple):
    """A lesson's notebook name (without ``.ipynb``), its title, and its estimated duration."""

    stem: str
    title: str
    minutes: int


LESSONS = dict(
    enumerate(
        [
            Lesson("01_log_loss", "Who pays the log loss", 40),
            Lesson("02_one_event", "One event moves a fold", 45),
            Lesson("03_empty_folds", "Empty folds", 40),
            Lesson("04_out_of_fold", "Assigning folds and predicting out of fold", 40),
            Lesson("05_tuning", "Tuning a penalty on few events", 55),
            Lesson("06_selection", "Which predictors survive", 45),
            Lesson("07_ifw_shift", "The ifw shift", 40),
            Lesson("08_calibration", "Calibration curves", 45),
            Lesson("09_prior_correction", "Prior correction", 45),
            Lesson("10_cost_thresholds", "Cost thresholds", 40),
            Lesson("11_recalibration", "Recalibrating when no formula exists", 50),
            Lesson("12_net_benefit", "Is the model worth using?", 40),
            Lesson("13_rebalancing", "Does rebalancing help?", 45),
            Lesson("14_enough_events", "How many events are enough?", 60),
            Lesson("15_your_own_data", "Your own data", 55),
            Lesson("16_building", "Building a model", 60),
            Lesson("17_optimism", "How much is optimism?", 55),
            Lesson("18_validation", "Another place, another year", 70),
            Lesson("19_large_data", "Hundreds of thousands of rows", 55),
        ],
        start=1,
    )
)
