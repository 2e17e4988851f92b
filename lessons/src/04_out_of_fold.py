# %% [markdown]
# # 4. Assigning folds and predicting out of fold
#
# An analyst has 1,000 new laboratory measurements for each heart-failure patient. She keeps the 10
# that best separate the deaths from the survivors. Then she cross-validates a logistic regression on
# those 10. She does not know that all 1,000 are random numbers. **What AUC does she get?**
#
# {{ask: guess-auc-of-noise}}
#
# This lesson has one rule: a held-out fold must have no influence on the model that predicts it. By
# the end you will be able to
#
# - assign folds that share the events evenly, and predict out of fold,
# - notice when held-out rows influence a model, and prevent it,
# - score a model fairly when it was chosen from several.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## Assign the events first
#
# We need folds to work with, and [lesson 3](03_empty_folds.ipynb) showed that a plain shuffle often
# leaves one without events. The remedy is to **stratify**. Shuffle the rows, and move the events to
# the front. Then give the rows to folds 1, 2, 3 and so on, in turn. The folds' numbers of events now
# differ by one at most.

# %%
X, y = rl.datasets.heart_failure(horizon=30)
shuffled = np.random.RandomState(2026).permutation(len(y))
is_event = y.to_numpy()[shuffled] == 1
events_first = np.concatenate([shuffled[is_event], shuffled[~is_event]])

by_hand = np.empty(len(y), dtype=int)
by_hand[events_first] = np.arange(len(y)) % 15 + 1  # in this order, folds 1, 2, ... 15, 1, 2, ...

# %% [markdown]
# `rl.assign_folds` does exactly that.{{check: (rl.assign_folds(y, 15, seed=2026) == by_hand).all()}}
# Compare it with the plain shuffle of lesson 2.

# %%
plain = rl.fold_counts(y, shuffled % 15 + 1)
stratified = rl.fold_counts(y, rl.assign_folds(y, 15, seed=2026))

# %% tags=["hide-input"]
fig, (top, bottom) = plt.subplots(2, figsize=(7.2, 4.2), sharex=True, sharey=True)
rl.plots.fold_counts(stratified, title="Stratified: the counts differ by one at most", ax=bottom)
rl.plots.fold_counts(plain, title="Shuffled: the counts vary by chance", ax=top)
top.set_xlabel("")
rl.plots.show("Shuffled folds hold from 0 to 6 deaths. Stratified folds all hold 2 or 3.")

# %% [markdown]
# Stratifying spreads the events that you have, but it cannot make more. With three events and five
# folds, two folds will still be empty.
# {{check: set(stratified["events"]) == {2, 3} and plain["events"].max() == 6}}
#
# {{ask: quick-stratified-training-events}}
#
# ## Predict out of fold
#
# `rl.out_of_fold` is the loop that we wrote in [lesson 2](02_one_event.ipynb). For each fold, it fits
# a fresh copy of the model to the training rows and predicts the held-out rows. It returns the risks in
# the rows' own order. In the rest of this lesson we use five stratified folds, with {{7 = y.sum() / 5}} deaths in each.

# %%
logistic = LogisticRegression(C=np.inf, solver="newton-cholesky")
glm = make_pipeline(StandardScaler(), logistic)
folds = rl.assign_folds(y, 5, seed=2026)
oof = rl.out_of_fold(glm, X, y, folds)
oof.iloc[31:35]


# %% [markdown]
# We need one number from such a table. Every cross-validated AUC in this lesson is a *mean over the
# folds*. It is 1 for a perfect order, and about 0.5 for a useless one.


# %%
def cv_auc(model, X, y, folds):
    oof = rl.out_of_fold(model, X, y, folds)
    return np.mean([rl.auc(rows["observed"], rows["prob"]) for _, rows in oof.groupby("fold")])


real = cv_auc(glm, X, y, folds)
print(f"11 real predictors: {real:.3f}")

# %% [markdown]
# ## A leak: screening before the split
#
# Now we repeat what the analyst did. To **screen** predictors is to keep only those that look best.
# `SelectKBest` keeps the columns whose means differ most clearly between events and non-events. Its `k`
# is the number of columns to keep. We use *noise* to mean random numbers that are unrelated to the
# outcome.

# %%
noise = np.random.RandomState(0).normal(size=(len(y), 1000))
best_ten = SelectKBest(k=10).fit_transform(noise, y)
leaky = cv_auc(glm, best_ten, y, folds)
print(f"screened, then cross-validated: {leaky:.3f}")

# %% [markdown]
# That is the answer to the opening question. Random numbers score **{{0.88 = leaky}}**, far more than
# the real predictors.{{check: leaky > real + 0.1}}
#
# Among 1,000 columns, some fit these 35 deaths by chance. The screening step found them by looking at *all* the
# outcomes. So every held-out fold helped to choose the columns on which it was then tested. This is a
# **leak**, or *data leakage*: the model got information that it would not have in real use.
#
# A **pipeline** joins several steps into one model, so that fitting it fits every step. Put the
# screening in the pipeline, and it is done again for each fold, on the training rows alone.

# %%
screened = make_pipeline(SelectKBest(k=10), logistic)
fair = cv_auc(screened, noise, y, folds)
print(f"screened inside the folds: {fair:.3f}")

# %% [markdown]
# That is much lower, but {{0.64 = fair}} is not 0.5. Is there still a leak, or is this sampling
# variation? A leak would raise the score on average. So try again, with 8 new tables of noise.

# %%
rng, runs = np.random.RandomState(1), []
for _ in range(8):
    fresh = rng.normal(size=(len(y), 1000))
    before = cv_auc(logistic, SelectKBest(k=10).fit_transform(fresh, y), y, folds)
    runs.append({"before the split": before, "inside the folds": cv_auc(screened, fresh, y, folds)})
runs = pd.DataFrame(runs)
runs.agg(["min", "mean", "max"]).round(2)

# %% [markdown]
# Screening before the split gives a high score every time, although our first table was the
# highest.{{check: leaky > runs["before the split"].max()}} Screening inside the folds gives scores on
# both sides of 0.5, so our {{0.64 = fair}} was chance. Closing a leak removes the *bias*, which is the
# average error over many samples. The sampling variation remains, and with 35 events it is large.
# {{check: runs["before the split"].min() > 0.75 and runs["inside the folds"].min() < 0.45 and abs(runs["inside the folds"].mean() - 0.5) < 0.05}}
#
# When is this leak worst? The next figure repeats the experiment on 300 rows of noise. Its horizontal
# axis shows the number of columns to choose from. The shaded bands show the range over several tables. Change the number
# of events, and the number of columns that are kept. (To be quick, it uses a simpler model, which
# weights each kept column by its difference in means.)

# %%
rl.explore.screening()

# %% [markdown]
# The leak grows with the number of columns to choose from. It is also larger when events are few,
# because a column can more easily fit a few events by chance. So rare outcomes need special care.
#
# The rule is that **every step that learns from data belongs in the pipeline**. That includes scaling,
# filling in missing values and choosing predictors. Steps that never look at the outcome usually leak
# far less than screening does, but it costs nothing to close those leaks too. A rule that was fixed in
# advance and uses one row at a time, such as taking a logarithm, cannot leak. *Choosing* that rule after
# seeing the outcomes can, as we noted in lesson 1.
#
# {{ask: quick-spot-the-leak}}
#
# ## The same leak: choosing the best model
#
# **Tuning** means trying several versions of a model, and keeping the one that scores best. Let the
# analyst try 10 models, each with its own 5 columns of noise. This time she cross-validates every one
# correctly.

# %%
candidates = np.split(noise[:, :50], 10, axis=1)
tried = np.array([cv_auc(logistic, columns, y, folds) for columns in candidates])
print(f"mean of the 10: {tried.mean():.3f}   best: {tried.max():.3f}")

# %% [markdown]
# Each score was fair until she picked the largest. The winner won by chance, on these same folds. So
# its score is **optimistic**: better than it can expect on new rows. Once again, the held-out folds
# have helped to choose the model that they test.
#
# The remedy is the same. Choosing is part of fitting, so do it on the training rows. For each fold:
#
# 1. Split its training rows into *inner* folds, and cross-validate all 10 models on those.
# 2. Fit the winner to all of those training rows.
# 3. Score it on the held-out *outer* fold, which had no part in the choice.
#
# This is **nested cross-validation**.

# %%
nested = []
for fold in range(1, 6):
    train = (folds != fold).to_numpy()
    inner = rl.assign_folds(y[train], 3)
    inner_scores = [cv_auc(logistic, columns[train], y[train], inner) for columns in candidates]
    winner = candidates[np.argmax(inner_scores)]  # chosen without the held-out fold
    risks = logistic.fit(winner[train], y[train]).predict_proba(winner[~train])[:, 1]
    nested.append(rl.auc(y[~train], risks))
print(f"nested: {np.mean(nested):.3f}")

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 3.2))
ax.plot(range(1, 11), tried, "o", color=rl.plots.GREY, fillstyle="none", label="Each model")
ax.plot(tried.argmax() + 1, tried.max(), "s", color=rl.plots.ORANGE, label="The winner")
ax.axhline(np.mean(nested), color=rl.plots.BLUE, label="Nested")
ax.axhline(0.5, color=rl.plots.GREY, linestyle=":", label="The truth")
ax.set(xlabel="Model", ylabel="AUC, mean over folds", xticks=range(1, 11))
ax.set_title(f"The best of 10 useless models scores {tried.max():.2f}")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
rl.plots.show("Ten AUCs scatter around 0.5. The nested estimate lies well below the highest.")

# %% [markdown]
# The nested score judges the whole procedure, including the choice. It still has sampling variation,
# but it is no longer optimistic.{{check: np.mean(nested) < tried.max() - 0.05}}
#
# You rarely need to write this loop. Give `rl.out_of_fold` a model that tunes itself when it is fitted,
# such as scikit-learn's `GridSearchCV`, and the result is nested. Pass `scoring="neg_log_loss"` to
# `GridSearchCV`. By default it tunes for accuracy, which cannot tell a model from no model
# ([lesson 1](01_log_loss.ipynb)).
#
# {{ask: quick-rows-of-an-inner-fit}}
#
# ## What you may conclude
#
# - Out-of-fold scores estimate how the *whole procedure* does on new rows. This holds only if every step
#   that learns from data, including tuning, saw only the training rows.
# - Shuffled folds suit independent rows. If your rows come in groups, such as several visits by one
#   patient, keep each group in one fold. If the model is to predict the future, train it on the past.
#   The optional part shows how to do both.
#
# ## What you may not conclude
#
# - That a score is fair just because it was cross-validated.
# - That the best of several cross-validated scores is what the winner will score in use.
# - That stratifying adds information. It only spreads the same events more evenly.
#
# ## Further reading
#
# - Ambroise and McLachlan (2002),
#   [Selection bias in gene extraction on the basis of microarray gene-expression data](https://doi.org/10.1073/pnas.102102699).
#   Finds our analyst's leak in published studies of genes.
# - Varma and Simon (2006),
#   [Bias in error estimation when using cross-validation for model selection](https://doi.org/10.1186/1471-2105-7-91).
#   Measures the optimism of a tuned model's score, and shows that nesting removes nearly all of it.
# - Roberts and colleagues (2017),
#   [Cross-validation strategies for data with temporal, spatial, hierarchical, or phylogenetic structure](https://doi.org/10.1111/ecog.02881).
#   A guide to folds for rows that are not independent.
#
# Now try the [exercises](../exercises/04_out_of_fold.ipynb). The first three practise what you have
# read, and the others need the optional part. Then [lesson 5](05_tuning.ipynb) tunes a real model on
# these few events.
#
# ## Optional: designing the folds
#
# ### How many folds?
#
# With few events, you can avoid empty folds by using fewer folds. What does that cost? Here is what
# each choice of $k$ does to the heart-failure patients, on average over its folds.

# %%
means = {k: rl.fold_counts(y, rl.assign_folds(y, k)).mean() for k in [20, 10, 5, 2]}
pd.DataFrame(means).T.rename_axis("k").round(1)

# %% [markdown]
# With fewer folds, the held-out folds grow and the training rows *shrink*, to $(k - 1)/k$ of the data.
# Each fold's score depends on more events, but each model learns from fewer. So the scores tend to
# understate how good a model fitted to all the rows would be.
#
# Whatever $k$ is, the same 35 deaths are each scored once. You can assign the folds again with other
# seeds, which is called **repeated cross-validation**. That shows how much the assignment matters, and
# the mean of the repeats is a steadier score. But it adds no events either. With only three events, the
# honest report is that no design can tell you
# much.
#
# ### Rows that belong together
#
# Rows often come in **groups**, such as visits by one patient or parts from one batch. If a group is
# split between folds, a model can score well by recognizing the group. That will not help it with a
# new group, so it is another leak.
#
# Here is a real case. The rows are red wines, and the event is a rating of exactly 4 out of 10. (The few
# wines that were rated even lower count as non-events.) Some rows repeat another in all 11 measurements.
# We give identical rows the same group number.

# %%
wines, rated_4 = rl.datasets.wine()
groups = wines.groupby(list(wines.columns)).ngroup()
repeated = groups.duplicated(keep=False)
print(f"{len(wines)} rows in {groups.nunique()} groups, with {rated_4.sum()} events")
print(f"{repeated.sum()} rows have a copy, and {rated_4[repeated].sum()} of those are events")

# %% [markdown]
# With `groups=`, `rl.assign_folds` keeps each group in one fold. We try both kinds of fold on two models,
# and average over three fold assignments. One is a **nearest-neighbour** model. It averages the outcomes
# of the 25 most similar training rows, and gives most weight to the closest.

# %%
from sklearn.neighbors import KNeighborsClassifier

neighbours = make_pipeline(StandardScaler(), KNeighborsClassifier(25, weights="distance"))
results, measures = {}, wines.to_numpy()
for kind, labels in [("copies split", None), ("copies together", groups)]:
    assignments = [rl.assign_folds(rated_4, 5, seed=seed, groups=labels) for seed in range(3)]
    for name, model in [("neighbours", neighbours), ("logistic", glm)]:
        results[name, kind] = np.mean([cv_auc(model, measures, rated_4, a) for a in assignments])
pd.Series(results).unstack().round(2)

# %% [markdown]
# With the copies split, the two models look equally good. But the neighbour model was copying answers.
# A wine whose copy is among the training rows gets the copy's outcome as its risk, and here that is
# always right. With the copies together, this model's AUC falls. The logistic regression cannot remember
# single rows, so its AUC hardly changes.
# {{check: results["neighbours", "copies split"] - results["neighbours", "copies together"] > 0.03}}
# {{check: abs(results["logistic", "copies split"] - results["logistic", "copies together"]) < 0.015}}
#
# Groups can make stratifying impossible. Here 8 events lie in 3 of 10 clinics.

# %%
clinic = np.repeat(np.arange(10), 20)
infected = np.isin(np.arange(200), [0, 1, 2, 3, 20, 21, 22, 40])
rl.fold_counts(infected, rl.assign_folds(infected, 5, groups=clinic))

# %% [markdown]
# Do not split a clinic to fill the empty folds. The table would look better, but the score would no
# longer be about new clinics. Use fewer folds, and report that the events come from three places.
#
# ### Rows in time
#
# A model in use predicts the future from the past. Shuffled folds let it train on the future too. We
# simulate six years of card payments. Predictor 0 is always a sign of fraud. Each year also has its own
# kind of fraud, which shows in one other predictor.

# %%
rng = np.random.RandomState(2026)
day = np.sort(rng.randint(6 * 365, size=60_000))
Z = rng.normal(size=(len(day), 7))
this_year = Z[np.arange(len(day)), day // 365 + 1]
fraud = rng.uniform(size=len(day)) < 1 / (1 + np.exp(4.5 - 0.7 * Z[:, 0] - 1.5 * this_year))
past = day < 5 * 365  # the sixth year has not happened yet

# %% [markdown]
# `rl.time_folds` cuts the five known years into blocks, earliest first. With `forward=True`, each
# block is predicted from the earlier blocks alone. The first has no past, so it is never scored.

# %%
blocks = rl.time_folds(day[past], 5)
rl.fold_counts(fraud[past], blocks, forward=True)

# %% [markdown]
# Now fit a model to all five years, and test it on the sixth. Which design predicts that result better?

# %%
mixed = cv_auc(glm, Z[past], fraud[past], rl.assign_folds(fraud[past], 5))
forward = rl.fold_scores(rl.out_of_fold(glm, Z[past], fraud[past], blocks, forward=True))["auc"]
future = rl.auc(fraud[~past], glm.fit(Z[past], fraud[past]).predict_proba(Z[~past])[:, 1])
print(f"shuffled folds {mixed:.2f}   forward folds {forward.mean():.2f}   sixth year {future:.2f}")

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 3.2))
ax.axhline(mixed, color=rl.plots.ORANGE, linestyle="--", label="Shuffled folds (mean)")
ax.plot(forward, "o-", color=rl.plots.BLUE, label="Forward folds")
ax.plot(6, future, "*", color="black", markersize=13, label="The sixth year")
ax.set(xlabel="Year that is predicted", ylabel="AUC", xticks=range(2, 7), ylim=(0.5, 0.8))
ax.set_title("Shuffled folds are optimistic about the next year")
fig.legend(loc="outside lower center", ncols=3)
rl.plots.show("The shuffled estimate lies well above every forward fold, and above the sixth year.")

# %% [markdown]
# With shuffled folds, each model has already seen the kinds of fraud on which it is tested. With forward
# folds it meets a new kind each time, as the real model will.
# {{check: mixed - future > 2 * abs(forward.mean() - future) and mixed > forward.max()}}
#
# Forward folds tend to score a little too low, because the early models have little past to learn from.
# With rare events, read `train_events` before you trust the first blocks.
