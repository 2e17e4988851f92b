# %% [markdown]
# # Predicting rare outcomes
#
# Deaths, frauds, failures and floods are rare, and methods that work for common outcomes can fail for
# them. A model can be 98% accurate and useless. One row can decide a test on hundreds of rows. And the
# usual cure, giving the rare cases more weight, can make the predicted risks many times too high.
#
# This course shows why, and what to do instead. You need basic Python, a little pandas and one course in
# statistics. A lesson takes 40 to 70 minutes. It stops for short questions as it goes, and has
# exercises that check themselves.
#
# ## Try it
#
# Click the cell below and press **Shift+Enter**. Then move a slider.

# %%
rl.explore.prevalence()

# %% [markdown]
# At first, this test finds 90% of the rare cases, and rightly clears 90% of the others. That sounds
# good, yet most of its alarms are false. The course is about such surprises, and
# [lesson 1](01_log_loss.ipynb) has the first.
#
# ## The course
#
# | Lesson | The question | Practise |
# |:--|:--|:--|
# | **Scoring with few events** | | |
# | [1. Who pays the log loss](01_log_loss.ipynb) | How much of a score depends on the rare cases? | [Exercises](../exercises/01_log_loss.ipynb) |
# | [2. One event moves a fold](02_one_event.ipynb) | What can one event, or none, tell you? | [Exercises](../exercises/02_one_event.ipynb) |
# | [3. Empty folds](03_empty_folds.ipynb) | How often does a random split leave a part with no events? | [Exercises](../exercises/03_empty_folds.ipynb) |
# | [4. Assigning folds and predicting out of fold](04_out_of_fold.ipynb) | How do you test a model without fooling yourself? | [Exercises](../exercises/04_out_of_fold.ipynb) |
# | **Choosing a model** | | |
# | [5. Tuning a penalty on few events](05_tuning.ipynb) | How stable is the "best" setting? | [Exercises](../exercises/05_tuning.ipynb) |
# | [6. Which predictors survive](06_selection.ipynb) | Would the same predictors be chosen again? | [Exercises](../exercises/06_selection.ipynb) |
# | **Weights, risks and decisions** | | |
# | [7. The ifw shift](07_ifw_shift.ipynb) | What does inverse-frequency weighting (ifw) do to the risks? | [Exercises](../exercises/07_ifw_shift.ipynb) |
# | [8. Calibration curves](08_calibration.ipynb) | Does a risk of 30% come true 30% of the time? | [Exercises](../exercises/08_calibration.ipynb) |
# | [9. Prior correction](09_prior_correction.ipynb) | Can the weights' shift be undone? | [Exercises](../exercises/09_prior_correction.ipynb) |
# | [10. Cost thresholds](10_cost_thresholds.ipynb) | At what risk should you act? | [Exercises](../exercises/10_cost_thresholds.ipynb) |
# | **Into practice** | | |
# | [11. Recalibrating when no formula exists](11_recalibration.ipynb) | How do you correct any model's risks? | [Exercises](../exercises/11_recalibration.ipynb) |
# | [12. Is the model worth using?](12_net_benefit.ipynb) | Does it beat treating everyone, or no one? | [Exercises](../exercises/12_net_benefit.ipynb) |
# | [13. Does rebalancing help?](13_rebalancing.ipynb) | Should you drop common rows, or create artificial rare ones? | [Exercises](../exercises/13_rebalancing.ipynb) |
# | [14. How many events are enough?](14_enough_events.ipynb) | How sure can you be, and how much data would help? | [Exercises](../exercises/14_enough_events.ipynb) |
# | [15. Your own data](15_your_own_data.ipynb) | What can your table honestly support? | [Exercises](../exercises/15_your_own_data.ipynb) |
# | **Build a model, and find out whether it travels** | | |
# | [16. Building a model](16_building.ipynb) | How do raw columns become one equation? | [Exercises](../exercises/16_building.ipynb) |
# | [17. How much is optimism?](17_optimism.ipynb) | How well will it do on rows that it has not seen? | [Exercises](../exercises/17_optimism.ipynb) |
# | [18. Another place, another year](18_validation.ipynb) | Does it still work somewhere else? | [Exercises](../exercises/18_validation.ipynb) |
# | [19. Hundreds of thousands of rows](19_large_data.ipynb) | Which few cases should be looked at each day? | [Exercises](../exercises/19_large_data.ipynb) |
#
# Finish with the [mixed review](../exercises/review.ipynb). In a hurry? Lessons 1, 2, 4, 5 and 7 to 10
# are the core. You can always skip a section that is marked as optional.
#
# ## Reading the code
#
# Each idea is first worked out in a few lines of NumPy or pandas, and those lines are worth reading.
# The code that draws a figure is hidden: run it like any other cell, and look at the picture.
# A question's cell or a slider's cell can be run by itself. The others need the cells above them.
# These shorthands are common.
#
# | You will see | It means |
# |:--|:--|
# | `p[y == 1]` | The entries of `p` in the rows where `y` is 1 |
# | `~a`, `a & b` | "Not" and "and", row by row, for arrays of True and False |
# | `np.mean(p >= t)` | The share of rows for which that holds, as True counts 1 and False 0 |
# | `np.where(test, a, b)` | `a` in the rows where the test holds, and `b` in the others |
# | `table[:, 1]`, `table.T` | The second column; the table with its rows and columns swapped |
# | `a[:, None] - b` | A table of differences, with a row for each `a` and a column for each `b` |
# | `X @ b` | For each row of `X`, multiply each column by its entry of `b`, and add the results |
# | `{k: f(k) for k in keys}` | A dictionary with an entry for each key |
# | `results["lasso", "weighted"]` | A dictionary entry whose key is a pair of labels |
# | <code>a &#124; b</code> | Two dictionaries merged, or "or" for arrays of True and False |
# | `f(*pair)`, `f(**settings)` | A list, or a dictionary, unpacked into a function's arguments |
# | `f"{x:.3f}"` | `x` as text, with three decimals |
#
# ## Good to know
#
# - These notebooks are your own copy. Change anything: starting the course again never overwrites
#   your edits. To get a fresh copy of one, rename or delete yours and start the course again.
# - The [glossary](../docs/glossary.md) has every term and symbol. The [data credits](../docs/data.md) say
#   who collected the data, and what each column means.
# - To read a helper's code, type its name with two question marks, as in `rl.prior_correct??`.
#
# ## Coming back
#
# Run the next cell at any time. It shows what you have solved, what is unfinished, and which mistakes
# you keep making. An exercise is *mastered* once you solve it with no hints, on numbers whose solution
# you have not seen.

# %% tags=["nbval-ignore-output"]
rl.progress()

# %% [markdown]
# Start each day with a review. It brings back what you missed, and then older exercises, with fresh
# numbers. Run it again for the next one.

# %% tags=["nbval-ignore-output"]
rl.review()
