# %% [markdown]
# # 6. Which predictors survive
#
# You fit a lasso to 100 different subsets of your patients, and one predictor is kept in 80 of the
# fits. **What is the chance that it really is related to the outcome?**
#
# {{ask: guess-kept-eighty-times}}
#
# By the end of this lesson you will be able to
#
# - measure how often a model keeps each predictor when its rows change,
# - explain how noise can be kept often, and a real predictor seldom,
# - report a selection without claiming more than it shows.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## One fit gives one list
#
# The lasso is a penalty that sets weak coefficients to exactly 0, and *keeps* the other predictors
# ([lesson 5](05_tuning.ipynb)). Ours tries 20 values of the strength $\lambda$. It takes the one with
# the lowest deviance on five stratified folds, which we call its **tuning folds**. Here is what it
# keeps for the heart-failure patients, with the predictors as they were recorded. We do not take lesson
# 5's logarithm, so that our numbers in lessons 7 to 10 match those of the example that they follow.

# %%
X, y = rl.datasets.heart_failure(horizon=30)
lasso = rl.PenalizedLogistic(l1_ratio=1, penalty="min", cv=5, n_lambdas=20)
chosen = lasso.fit(X, y).selected_
print(", ".join(chosen))

# %% [markdown]
# It is tempting to publish that list as "the risk factors for early death". But it rests on
# {{35 = y.sum()}} deaths. Would slightly different patients have given the same list? To find out, we
# repeat the whole procedure, including the tuning. We call each repeat a **run**.
#
# ## Counting runs
#
# Start with a small example: five runs and three predictors. For each run we also note the fewest
# events in any of its tuning folds.

# %%
five = pd.DataFrame(
    {"kept": [["A", "C"], ["A", "B"], ["A"], ["A", "B"], ["B"]], "fewest_events": [2, 1, 2, 0, 1]},
    index=pd.RangeIndex(1, 6, name="run"),
)
five

# %% [markdown]
# A predictor's **selection frequency** is the share of the runs that kept it.

# %%
for name in "ABC":
    times = sum(name in kept for kept in five["kept"])
    print(f"{name}: {times} / {len(five)} = {times / len(five):.2f}")

# %% [markdown]
# `rl.selection_frequency` does the same count. A was kept in
# {{80% = (shares := rl.selection_frequency(five["kept"]))["A"]}} of the runs, B in {{60% = shares["B"]}}
# and C in {{20% = shares["C"]}}. These add up to {{160% = shares.sum()}}, and nothing is wrong. A run can
# keep several predictors, so the sum is the mean number kept: {{1.6 = five["kept"].map(len).mean()}}.
#
# Now look at `fewest_events`. It goes from {{0 = five["fewest_events"].min()}} to
# {{2 = five["fewest_events"].max()}}, so run {{4 = five["fewest_events"].idxmin()}} was tuned with a
# fold that had no event to score. These runs rest on very few events. We may say that they kept A
# most often, and little more.
#
# {{ask: quick-selection-frequency}}
#
# ## Change the patients
#
# We have no new patients, so we make new data sets out of the old one. A **subsample** is a random
# part of the rows, in which no row appears twice. We take the same fraction of the deaths and of the
# survivors, so that every run has the same number of events. Our fraction is a little under two
# thirds. The optional section at the end explains that choice.


# %%
def subsample(rng, fraction=0.632):
    classes = [np.flatnonzero(y == outcome) for outcome in (1, 0)]  # row numbers, deaths first
    return np.concatenate([rng.permutation(c)[: round(fraction * len(c))] for c in classes])


rng = np.random.RandomState(0)
for _ in range(5):
    rows = subsample(rng)
    print(", ".join(lasso.fit(X.iloc[rows], y.iloc[rows]).selected_) or "(nothing)")

# %% [markdown]
# The list changes from run to run. `rl.selection_runs` is this loop, with a record of each run.

# %%
runs = rl.selection_runs(lasso, X, y, repeats=100)
frequency = rl.selection_frequency(runs)
runs.drop(columns="kept").head()

# %% tags=["hide-input"]
rl.plots.selection(frequency, title="Three predictors lead, but every one is kept sometimes")
rl.plots.show("Bars of selection frequency. Age, creatinine and sodium stand well above the rest.")

# %% [markdown]
# Age is kept in {{94% = frequency["age"]}} of the runs, and even the last predictor in
# {{12% = frequency.min()}}.{{check: set(frequency.index[:3]) == {"age", "serum_creatinine", "serum_sodium"} and frequency.iloc[2] > frequency.iloc[3] + 0.3}}
# The 100 runs give {{55 = runs["kept"].map(tuple).nunique()}} different lists. The list that we were
# about to publish is not among them.{{check: chosen not in runs["kept"].map(list).tolist()}}
# And these runs disagree although they share most of their patients. (Each run has only
# {{22 = runs["events"].max()}} deaths, so the frequencies describe a smaller study than ours.)
#
# ## When we know the truth
#
# With real patients we cannot check a frequency against the truth. So let us simulate a study of about
# the same size, in which we decide what matters. Four predictors raise the risk. One is strong and one
# is weak. The other two are twins: they are correlated at 0.95, like two blood tests of one organ. Ten
# more predictors are pure noise, with no link to the outcome.

# %%
noise = [f"noise_{i}" for i in range(1, 11)]
truth = pd.Series(
    {"strong": 0.8, "weak": 0.3, "twin_1": 0.4, "twin_2": 0.4} | dict.fromkeys(noise, 0)
)


def simulate(seed, n=300):
    rng = np.random.RandomState(seed)
    data = pd.DataFrame(rng.normal(size=(n, len(truth))), columns=truth.index)
    data["twin_2"] = 0.95 * data["twin_1"] + np.sqrt(1 - 0.95**2) * data["twin_2"]  # correlated
    risk = 1 / (1 + np.exp(2.6 - data @ truth))  # an intercept of -2.6, and our coefficients
    return data, (rng.uniform(size=n) < risk).astype(int)


# %% [markdown]
# Draw four such studies, and analyse each one as we did the patients. `rl.selection_stability` makes
# the runs and counts them in one step. To save time we make 20 runs for each study.

# %%
studies = pd.DataFrame(
    {seed: rl.selection_stability(lasso, *simulate(seed), 20)["frequency"] for seed in range(4)}
)
print("events in each study:", [int(simulate(seed)[1].sum()) for seed in studies])

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 4))
ax.xaxis.set_major_formatter("{x:.0%}")
heights = studies.columns.to_numpy()[:, None] + np.linspace(0.24, 0.42, 10)  # so that ties show
dots = ax.plot(studies.loc[noise].T, heights, "x", color=rl.plots.GREY)
ax.annotate("  noise_7", (studies.loc["noise_7", 2], heights[2, 6]), va="center", fontsize=9)
dots[0].set_label("noise")
for i, name in enumerate(["strong", "weak", "twin_1", "twin_2"]):
    ax.plot(studies.loc[name], studies.columns - 0.34 + 0.16 * i, "os^v"[i], label=name)
ax.hlines(studies.columns[1:] - 0.5, 0, 1, color="lightgrey", linewidth=0.8)
ax.set(xlabel="Share of runs that kept it", ylabel="Study", ylim=(3.5, -0.5), yticks=range(4))
ax.set_title("In all four studies, some noise is kept more often than a real predictor")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
rl.plots.show(
    "Frequencies in four studies. The strong predictor is high; the rest mix with the noise."
)

# %% [markdown]
# The frequencies do carry information. The strong predictor never falls below
# {{70% = studies.loc["strong"].min()}}, and most of the noise is low.
# {{check: (studies.loc[noise].median() < 0.4).all() and (studies.loc[noise].max() > studies.drop(noise).min()).all()}}
# But look at study 2. There `noise_7` is kept in **{{85% = studies.loc["noise_7", 2]}}** of the runs,
# and we know that it has nothing to do with the outcome. `twin_1` is real, and it is kept in
# {{15% = studies.loc["twin_1", 2]}}. From inside that study, you could not tell which was which.
#
# So here is the answer to the opening question: **the frequency alone cannot tell you**. The chance
# also depends on how many of the candidates were noise to begin with. Among a thousand noise
# predictors, several may be kept often, and they can easily outnumber the real ones.
#
# {{ask: quick-real-among-kept}}
#
# Two different things went wrong in study 2. We take them in turn.
#
# ### Subsamples repeat the sample's chance patterns
#
# With ten noise predictors and a few dozen events, some noise will be correlated with the outcome by chance.
# Every subsample comes from the same rows, so it tends to contain the same chance pattern. More runs
# would only measure that pattern more precisely.
#
# In a simulation we can do better than subsampling, and draw a whole new study for each run. We give
# each new study as many rows as a subsample had.

# %%
size = round(0.632 * 300)
new_studies = [lasso.fit(*simulate(seed, size)).selected_ for seed in range(100, 160)]
fresh = rl.selection_frequency(new_studies, predictors=truth.index)

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 4.4))
ax.xaxis.set_major_formatter("{x:.0%}")
names = list(truth.index)
ax.hlines(names, studies.loc[names, 2], fresh[names], color="lightgrey", zorder=0)
ax.plot(studies.loc[names, 2], names, "o", color=rl.plots.BLUE, label="Subsamples of study 2")
ax.plot(fresh[names], names, "s", color=rl.plots.ORANGE, label="A new study each run")
ax.set(xlabel="Share of runs that kept it", ylabel="Predictor", ylim=(13.5, -0.5))
ax.set_title("In new studies, noise_7 is much like the other noise")
fig.legend(loc="outside lower center", ncols=2)
rl.plots.show(
    "Paired dots. In new studies the four real predictors lead, and all the noise trails."
)

# %% [markdown]
# In 60 new studies, the four real predictors lead.{{check: set(fresh.index[:4]).isdisjoint(noise)}}
# `noise_7` falls to {{37% = fresh["noise_7"]}}, and differs from the other noise only by chance. So a
# selection frequency is not even the chance of being kept in the next study.
#
# Notice that noise is still kept in {{28% = fresh[noise].mean()}} of the studies on average. The minimum
# rule aims at good predictions, and a small coefficient on noise does them little harm.
#
# ### Correlated predictors can replace each other
#
# Once the lasso has one twin, the other adds almost nothing. So it tends to keep whichever fits the
# sample a little better. Count how many twins each of the new studies kept.

# %%
twins = pd.Series([len({"twin_1", "twin_2"} & set(kept)) for kept in new_studies])
for number, label in enumerate(["neither twin", "one twin", "both twins"]):
    print(f"{label:13} {np.mean(twins == number):4.0%}")

# %% [markdown]
# Each twin is kept in only {{60% = fresh["twin_1"]}} to {{65% = fresh["twin_2"]}} of the studies. Yet at
# least one of them is kept in {{95% = np.mean(twins > 0)}}. Within a single study the same twin may win
# every time, as `twin_2` did in study 2. Then the other looks worthless.
# {{check: studies.loc["twin_2", 2] == 1}}
#
# So look at the correlations before you read the frequencies. For a group of closely related
# predictors, also count the runs that kept *any* member. Do not add up the members' frequencies,
# because that counts some runs twice.
#
# An elastic net tends to keep both twins, because its ridge part prefers two small coefficients
# to one large one. But it tends to keep more of the noise as well. We do not test that here.
#
# ## What more events do
#
# The slider draws one study of the same kind, and counts 30 subsamples of it at a fixed $\lambda$. Go
# through a few studies at 40 events, and watch which noise predictor has the highest bar. Then raise the number of events.
# How many does it take before the noise stays low in every study? Does the weak predictor survive a
# large $\lambda$, even with many events?

# %%
rl.explore.survivors()

# %% [markdown]
# With hundreds of events the chance patterns are weak, and a moderate, fixed penalty removes nearly all
# the noise. (The minimum rule would choose a smaller $\lambda$, and still keep some.)
# A large penalty removes the weak predictor too. A frequency always depends on the procedure as well as
# on the data.
#
# ## What to report
#
# Give the procedure, the events behind it, and every frequency, including the low ones. Say what
# changed between the runs. If only the tuning folds changed, the runs say nothing about other patients.
# For our patients:
#
# > We fitted a lasso to {{11 = X.shape[1]}} candidate predictors of 30-day death ({{35 = y.sum()}} deaths
# > in {{294 = len(y)}} patients). We repeated the fit on {{100 = len(runs)}} stratified subsamples, each with
# > {{22 = runs["events"].max()}} deaths. Each run chose $\lambda$ by minimum deviance on five
# > stratified folds, none with fewer than {{4 = runs["fewest_events"].min()}} deaths. $\lambda$ ranged from
# > {{0.007 = runs["lambda"].min()}} to {{0.073 = runs["lambda"].max()}}, and the number of predictors kept
# > from {{0 = runs["n_kept"].min()}} to {{10 = runs["n_kept"].max()}}. Age was kept in
# > {{94% = frequency["age"]}} of runs, serum creatinine in {{78% = frequency["serum_creatinine"]}} and serum
# > sodium in {{75% = frequency["serum_sodium"]}}. The others were kept in {{12% = frequency.min()}} to
# > {{38% = frequency.iloc[3]}} (see the figure). The strongest correlation between two predictors was
# > {{0.45 = np.abs(np.triu(X.corr(), 1)).max()}}. These figures describe the stability of this
# > procedure in this sample.
#
# ## What you may conclude
#
# - That this procedure, on these rows, keeps some predictors more steadily than others. Those are
#   reasonable candidates to test on new data.
# - That when the runs disagree, the list from any single fit should not be presented as *the* list.
#
# ## What you may not conclude
#
# - That a frequency is the probability that a predictor matters. Suppose that 10 runs keep one
#   predictor, D, 7 times and another, E, 4 times. Then their frequencies are {{70% = 7 / 10}} and
#   {{40% = 4 / 10}}. Yet D may be noise, and E may be real.
# - That a predictor seldom kept is irrelevant. It may be weak, or have a twin.
# - That a predictor often kept causes the outcome. Something that only goes with a cause can predict the outcome too.
# - That more runs make up for few events. They reuse the same ones.
#
# Now try the [exercises](../exercises/06_selection.ipynb). Then [lesson 7](07_ifw_shift.ipynb) tries a
# popular remedy for having few events: making each one count for more.
#
# ## Further reading
#
# - Heinze, Wallisch and Dunkler (2018),
#   [Variable selection: a review and recommendations for the practicing statistician](https://doi.org/10.1002/bimj.201700067).
#   Advice on when to select at all, and on reporting selection frequencies.
# - Meinshausen and Bühlmann (2010), [Stability selection](https://doi.org/10.1111/j.1467-9868.2010.00740.x).
#   It uses frequencies over half-samples to choose predictors. Under strong assumptions, it limits how
#   much noise is chosen. Our runs give no such guarantee.
# - Zou and Hastie (2005),
#   [Regularization and variable selection via the elastic net](https://doi.org/10.1111/j.1467-9868.2005.00503.x).
#   Why the lasso picks one of two twins, and the elastic net keeps both.
#
# ## Optional: other ways to make the runs
#
# Subsampling was one choice among several. A **bootstrap** sample draws as many rows as there are,
# *with replacement*. Some rows then appear twice or more, and others not at all. On average it holds
# {{63.2% = 1 - np.exp(-1)}} of the distinct rows, which is where our fraction came from. The copies of a
# row must share a tuning fold, or the model is scored on rows that it has seen. The helper takes care
# of that.
#
# We could also keep every row, and only assign new tuning folds. Or we could subsample as before, and
# tune by the stricter one-standard-error rule.

# %%
strict = rl.PenalizedLogistic(l1_ratio=1, penalty="1se", cv=5, n_lambdas=20)
others = {
    "bootstrap": rl.selection_stability(lasso, X, y, 20, resample="bootstrap"),
    "new folds only": rl.selection_stability(lasso, X, y, 20, resample="folds"),
    "1-SE rule": rl.selection_stability(strict, X, y, 20),
}
ways = pd.DataFrame({name: table["frequency"] for name, table in others.items()})
ways.insert(0, "subsample", frequency)
ways.loc[frequency.index].round(2)

# %% [markdown]
# Serum sodium scores anything from {{25% = ways.loc["serum_sodium"].min()}} to
# {{100% = ways.loc["serum_sodium"].max()}}, on the same patients. Its link with death did not change
# between the columns. Only our procedure did. (The last three columns use only 20 runs, so ignore small differences.)
#
# With new folds only, the frequencies lie nearest to 0 and 1, so they look the most certain.
# {{check: (ways * (1 - ways)).mean().idxmin() == "new folds only"}} Do not trust that. Every one of
# those runs is fitted to all the same rows, so only $\lambda$ can change.
