# %% [markdown]
# # 15. Your own data
#
# Some cars call the emergency services by themselves after a crash, and send what their sensors measured.
# Could those measurements show who is in danger of dying, so that an emergency medical team is sent at once? A colleague
# has cross-validated a model on a table of real crashes, and its AUC is nearly perfect. **What AUC will be
# left when you have checked the work?**
#
# {{ask: guess-auc-after-checks}}
#
# We take this project from the raw table to a short report. Then you do the same with a table of your own.
# By the end of this lesson you will be able to
#
# - say what to settle before any model is fitted,
# - run `rl.audit`, read what it says, and find what it cannot,
# - write a report that claims no more than the data show.

# %%
from textwrap import fill

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## Step 1. Write the question down
#
# The table comes from a survey of road crashes in the United States, by the National Highway Traffic Safety
# Administration. We use its year 2002. The data are real, but the project and its costs are our own example.
#
# Settle these questions before you see any score. Afterwards, it is hard not to pick the answers that make the
# score look best.
#
# | Ask | For the crashes |
# |---|---|
# | What is one row? | A person in a front seat, in a crash after which a vehicle was too damaged to drive, and was towed away. |
# | What is the event? | The person died. |
# | When is the prediction made? | Seconds after the crash, from what the car itself knows. |
# | What does a flag lead to? | An emergency medical team is sent with the ambulance. |
# | What do errors cost? | A miss is as bad as 19 false alarms, so the threshold is 5%. |
#
# ## Step 2. Look, and count the events

# %%
crashes = rl.datasets.crashes().query("year == 2002").drop(columns="year")
crashes.head(4).T

# %% [markdown]
# We transposed the table, so each column above is one person. `speed` is the vehicle's change of speed in the
# impact, in km/h. `frontal` is 1 for an impact from the front. `site` is the area where the crash was
# sampled. `survey_weight` is the number of people in the country that the row stands for. It is not a
# class weight.
# [Data credits](../docs/data.md#crashes) describes every column.

# %%
print(f"{len(crashes):,} people in {crashes['vehicle'].nunique():,} vehicles")
print(f"{crashes['died'].sum()} died")
missing = crashes.isna().sum()
print("missing values:", missing[missing > 0].to_dict())

# %% [markdown]
# Three things matter here.
#
# - **The events.** This table of {{4,764 = len(crashes)}} rows is a study of {{199 = crashes.died.sum()}} events.
# - **Missing values.** A missing predictor can be filled in, within the folds. A row with a missing *outcome* must
#   be dropped, and never counted as a non-event. Here no outcome is missing.{{check: missing["died"] == 0}}
# - **Related rows.** Two people in one vehicle were in the same crash. They must stay in the same fold
#   ([lesson 4](04_out_of_fold.ipynb)).
#
# Your colleague skipped this step, and gave the model every column of numbers. `SimpleImputer` fills
# each missing value with its column's mean. With no `C`, scikit-learn uses a small ridge penalty.

# %%
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, y = crashes.select_dtypes("number").drop(columns="died"), crashes["died"]
logistic = LogisticRegression(solver="newton-cholesky", tol=1e-8)
model = make_pipeline(SimpleImputer(), StandardScaler(), logistic)
oof = rl.out_of_fold(model, X, y, rl.assign_folds(y, 5, seed=2026))
hasty = rl.score_intervals(y, oof["prob"], folds=oof["fold"]).loc["auc"]
print(f"AUC within folds {hasty['estimate']:.2f}")

# %% [markdown]
# A score like that should worry you. A quick way to look for a leak is to score each column alone, as if
# it were the risk. The AUC uses only the order of the values, so their scale does not matter. Low values may point to the event as well as high ones, so we take the
# AUC or 1 minus the AUC, whichever is higher.

# %%
alone = X.fillna(X.median()).apply(lambda column: rl.auc(y, column))
alone = np.maximum(alone, 1 - alone).sort_values(ascending=False)
alone.head(4).round(2).to_frame("AUC alone")

# %% [markdown]
# `injury` does almost as well alone as the whole model.{{check: alone.index[0] == "injury" and hasty["estimate"] - alone["injury"] < 0.02}}
# It is the police's rating of the person's injuries, and its highest value means "killed". It is almost
# the outcome under another name.
#
# ## Step 3. Audit
#
# `rl.audit` makes such checks for you, and then does what the course has taught. It chooses folds with
# enough events, and prepares the predictors inside them. It fits a ridge logistic regression in which each
# number's effect may be a curve, and scores it out of fold. It tells you if a boosted model does better.
# We tell it the cost of a miss, and which rows belong together. **Read what it changed
# before you read any score.**

# %%
first = rl.audit(crashes, outcome="died", miss=19, groups="vehicle")
for change in first.changes:
    print(fill(f"- {change}", 88, subsequent_indent="  "))
print(f"\nAUC within folds {first.summary.loc['model', 'auc']:.2f}")

# %% [markdown]
# It found the leak, and left that column out. It also used `speed`, which is a category, and which your
# colleague had lost.{{check: sorted(first.set_aside) == ["injury", "vehicle"]}}
#
# ## Step 4. Find what the audit cannot
#
# **The trap is to stop here**, because a tool has looked for leaks. Go through the predictors yourself. Ask of
# each one: *would I have this value at the moment of prediction?*

# %%
print(fill(", ".join(first.predictors.index), 88))  # the strongest comes first

# %% [markdown]
# - **`survey_weight` is a leak.** The survey sampled a crash more often if someone was badly hurt or killed. The
#   weight records that choice, so it depends on the outcome. Its values look like any ordinary
#   measurement, and the audit kept it.{{check: "survey_weight" in first.predictors.index[:2]}}
# - **`age` and `male` are not available when the prediction is made.** They are facts from before the
#   crash, but the car does not know
#   them. A model that needs them cannot be used.
# - **`site` is a label of the survey's.** A car elsewhere has no site.
# - **`speed` and `belted` need a note.** Investigators estimated them afterwards, and a survivor can
#   claim to have worn a belt. A car can measure both, so we keep them. We say in the report that its
#   measurements may differ.
#
# Nothing in the numbers shows any of this. You have to find out how the table was made.
#
# {{ask: quick-known-too-late}}
#
# Drop those columns, and audit again.

# %%
usable = crashes.drop(columns=["injury", "survey_weight", "age", "male", "site"])
final = rl.audit(usable, outcome="died", miss=19, groups="vehicle")
final

# %% [markdown]
# Read it from the top, with one question for each part.
#
# - **Verdict: is it of use?** On rows like these, and at these costs, yes.{{check: final.verdict.startswith("Of use")}}
#   Much of that rests on `speed`,{{check: "'speed'" in final.verdict}} so our note about it matters.
# - **Scores: does it beat the baseline?** Yes, in both its AUC and its Brier score.
#   {{check: (result := final.summary.loc["model"]).auc_low > 0.5 and "is better than" in final.findings[2]}}
# - **Calibration: do the risks match these rows?** The curve stays near the diagonal, and the interval for the
#   calibration slope includes 1.{{check: result.slope_low < 1 < result.slope_high}}
# - **Decision curve: is it worth acting on?** At our threshold, its net benefit is above that of sending a team to
#   everyone or to no one ([lesson 12](12_net_benefit.ipynb)).{{check: result.net_benefit_low > 0 and y.mean() < 0.05}}
# - **Predictors: what does the model rely on?** Mostly on `speed`. The last figure shows the curve for `model_year`.
#   Its odds ratio stays near 1, so do not read much into its bends.{{check: final.effects.query("predictor == 'model_year'")["log_odds_ratio"].abs().max() < 0.35}}
#
# {{ask: quick-net-benefit-of-flags}}

# %% tags=["hide-input"]
ends = ["auc", "auc_low", "auc_high"]
stages = {
    "Every column of numbers": hasty,
    "After the audit's checks": first.summary.loc["model", ends],
    "After yours": final.summary.loc["model", ends],
}
auc, low, high = np.array(list(stages.values())).T

fig, ax = plt.subplots(figsize=(7.2, 2.6))
ax.errorbar(auc, list(stages), xerr=[auc - low, high - auc], fmt="o")
ax.set(xlabel="AUC within folds, with its 95% interval", xlim=(0.75, 1), ylim=(2.5, -0.5))
ax.set_title("An interval allows for chance, but not for a leak")
rl.plots.show("Three intervals step down from near 1 to about 0.85. The first is the narrowest.")

# %% [markdown]
# That answers the opening question. The AUC went from {{0.98 = auc[0]}} to {{0.90 = auc[1]}}, and then to
# **{{0.85 = auc[2]}}**. The first fall came from removing a leak. The second came partly from the other
# leak, and partly from losing columns that the car does not know. All three were cross-validated. The
# most misleading one had the narrowest
# interval.{{check: (high - low).argmin() == 0}}
#
# ## Step 5. Ask whom the rows stand for
#
# The audit also gives lesson 7's ratio, inverted. **Observed over expected** is the number of events,
# divided by the sum of the risks.
# It is 1 if the risks are right on average, and below 1 if they are too high. Ours is
# {{1.01 = result.observed_expected}}.
#
# That is less good news than it seems. A logistic regression fits its intercept so that its mean risk equals the
# prevalence of its training rows. Our held-out folds have the same prevalence as those rows. So the ratio was almost certain to
# be near 1. It would reveal class weights or rebalancing, but it does not show how close the ratio will be for new cases.
#
# Here we can see how much that matters. The survey chose severe crashes more often, and `survey_weight` says how many
# people in the whole country each row stands for. It was wrong as a predictor, but it is right for this job. Score
# the same risks again, counting each row that many times.

# %%
p = final.oof["prob"]
benefit = (p >= 0.05) * (y - (1 - y) / 19)  # 1 for a death flagged, −1/19 for a false alarm


def compute_scores(weights):
    observed, expected = np.average(y, weights=weights), np.average(p, weights=weights)
    return {
        "deaths per 1,000": 1000 * observed,
        "expected per 1,000": 1000 * expected,
        "observed over expected": observed / expected,
        "net benefit per 1,000": 1000 * np.average(benefit, weights=weights),
    }


whom = pd.DataFrame(
    {"the table": compute_scores(None), "the country": compute_scores(crashes["survey_weight"])}
)
whom.round(2)

# %% [markdown]
# By the survey weights, the model expects almost four times as many deaths as
# happen.{{check: 3.5 < 1 / (country := whom["the country"])["observed over expected"] < 4}} Its net benefit falls from
# {{22 = whom["the table"].iloc[3]}} per 1,000 people to less than 1.{{check: 0 < country.iloc[3] < 1}} These are rough
# figures, because a few rows have very large weights. But the risks are clearly too high. The model must
# be fitted again with the survey weights before anyone acts on it. The optional part of
# [lesson 19](19_large_data.ipynb) says why a simple shift is not enough.
#
# The audit could not know this. Most tables have no weights to tell you, so always ask how the rows were chosen.
#
# {{ask: quick-prevalence-from-weights}}
#
# ## Step 6. Report
#
# It is tempting to go on, with another model, other columns or another seed. But the best of many tries is partly
# chance, so its score is optimistic. Stop, and report all that you tried. A reader needs five things.
#
# > **Question.** Seconds after a crash, can a car's own measurements pick out the front-seat occupants who will die?
# >
# > **Data.** {{4,764 = final.rows}} occupants from a United States survey of 2002, of whom {{199 = final.events}} died. The survey
# > sampled severe crashes more often. We left out the injury rating and the survey weight, which depend on the
# > outcome. We also left out age, sex and site, which a car does not know.
# >
# > **Method.** Ridge logistic regression, with a curve for each number, on {{6 = len(final.predictors)}} predictors, scored on 5 stratified folds, with each
# > vehicle kept in one fold. Two earlier models used columns that we then left out. We tried no others.
# >
# > **Results.** Brackets give 95% intervals.
# >
# > - *Ranking.* The AUC within folds was {{0.85 = result.auc}} ({{0.82 = result.auc_low}} to {{0.88 = result.auc_high}}).
# > - *Calibration.* The calibration slope was {{0.98 = result.slope}} ({{0.86 = result.slope_low}} to {{1.10 = result.slope_high}}), and the
# >   curve was near the diagonal. Observed over expected was {{1.01 = result.observed_expected}} in the sample, as fitting
# >   almost ensures. With the survey weights it was {{0.27 = country["observed over expected"]}}.
# > - *Net benefit.* We took a miss to cost 19 false alarms. The model flagged {{141 = y[p >= 0.05].sum()}} of the deaths, with
# >   {{662 = (1 - y)[p >= 0.05].sum()}} false alarms. Its net benefit was {{22 = 1000 * result.net_benefit}} per 1,000 people
# >   ({{17 = 1000 * result.net_benefit_low}} to {{28 = 1000 * result.net_benefit_high}}), against 0 for flagging no one. With the
# >   survey weights it was below 1 per 1,000.
# >
# > **Limits.** The risks are too high for the country as a whole, so the model must be refitted with the survey weights before use. The
# > table has only crashes with a towed vehicle, which a car cannot know in time. Speed and belt use were recorded by
# > investigators, and not measured by the car. The model has not been tried on newer cars. We
# > have not shown that sending a team would save the people who are flagged.
#
# ## Now your own table
#
# You need a table with a row for each case and a column for the outcome. Put its file beside this notebook,
# and answer the questions of step 1. Run this lesson from the top, then edit the next cell and run the cells
# from there on. The audit runs on the computer that runs this notebook, and sends your table nowhere.
#
# Until you edit it, the cell uses the abalone of lesson 12. Their event is a shell with exactly 19
# rings. The audit's AUC and net benefit will differ from that lesson's, because it has another model and
# other folds. With so few events, it reports the mean of five fold assignments.

# %%
# ======================= EDIT THIS CELL: YOUR OWN DATA =======================
table = pd.concat(rl.datasets.abalone(), axis=1)  # yours: pd.read_csv("my_file.csv")
outcome, event = "rings_19", 1  # the outcome's column, and its rare value
miss = 99  # how many false alarms are as bad as one miss
known_too_late = []  # columns that you would not have at the moment of prediction
groups = None  # the column, if any, that ties rows to one patient, customer or machine
time = None  # the column, if any, with the date of each prediction
save_as = None  # "audit.html" saves the audit as a page that you can send
# =============================================================================

# %% [markdown]
# Look first. The audit does not know which values are possible. Among the abalone, the least height is 0,
# and the greatest is more than any shell's length. (An exercise asks you to remove those.)

# %%
table.describe().T.filter(["count", "min", "max"])

# %% [markdown]
# The next cell audits the table, and prints a draft of your report. If the events are too few, the audit gives no
# scores and says why. That is a finding too.

# %%
mine = rl.audit(
    table.drop(columns=known_too_late), outcome, event, miss=miss, groups=groups, time=time
)
if save_as:
    mine.save(save_as)

draft = {
    "Question": ["[Who is predicted, at what moment, and what would a flag lead to?]"],
    "Data": [f"{mine.rows:,} rows, {mine.events:,} events.", *mine.changes, "[How chosen?]"],
    "Method": [mine.refusal or f"Model: {mine.model}. {mine.plan}", "[What else did you try?]"],
    "Results": [mine.verdict, *mine.findings],
    "Limits": [*mine.warnings, "[What should the reader do, and not do?]"],
}
for heading, sentences in draft.items():
    print(fill(" ".join([f"**{heading}.**", *sentences]), 88), end="\n\n")

# %% [markdown]
# Run `mine` in a new cell to see the whole audit, with its curves. Go through steps 4 and 5 with
# `mine.predictors`. Then copy the draft into a Markdown cell, and write the parts in square brackets, which only you know.
#
# The audit also keeps a model fitted on all the rows. `mine.predict(new_rows)` gives its risks for a table of new
# cases. To audit another model, pass it as `model=`. `help(rl.audit)` has the details.
#
# ## What you may conclude
#
# - That the fitted model's score is probably within its interval, on cases like those in the table, provided that
#   every predictor is available when the prediction is made.
# - That the data are too few to say. This is often the honest result, and it tells you what to collect.
#
# ## What you may not conclude
#
# - That a table has no leak because the audit found none.
# - That the risks are right on average for new cases, because they are right on average out of fold.
# - That the model will do as well in another place or year, or that a strong predictor is a cause.
# - That a weak result shows that the outcome cannot be predicted. You tried one model on these columns.
#
# ## Further reading
#
# - Kapoor and Narayanan (2023),
#   [Leakage and the reproducibility crisis in machine-learning-based science](https://doi.org/10.1016/j.patter.2023.100804).
#   The kinds of leak, with published examples from many fields.
# - Collins and colleagues (2024), [TRIPOD+AI statement](https://doi.org/10.1136/bmj-2023-078378). A checklist of
#   what a full report on a prediction model should say.

# %% [markdown]
# Now try the [exercises](../exercises/15_your_own_data.ipynb). So far you have learned to judge a model.
# [Lesson 16](16_building.ipynb) begins the last part of the course: how to build a good one, and find out
# whether it works in other places.
