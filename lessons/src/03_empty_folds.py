# %% [markdown]
# # 3. Empty folds
#
# A study has 200 patients, and 10 of them had the event. You shuffle the patients into six folds for
# cross-validation, so there are more events than folds. **What is the chance that at least one fold
# gets no event?**
#
# {{ask: guess-any-empty-fold}}
#
# By the end of this lesson you will be able to
#
# - work out the chance that a given fold has no events, approximately and exactly,
# - find the chance that this happens to any of the folds,
# - read a table of fold counts, and say why training rows with no events are worse still.

# %%
from math import comb

import matplotlib.pyplot as plt
import numpy as np

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## What a fold expects, and what it gets
#
# In this course we call a fold **empty** when it has no events, however many rows it has.
# [Lesson 2](02_one_event.ipynb) showed why that matters. Such a fold has no AUC, and says nothing
# about how the model treats an event.
#
# Write $n$ for the number of rows, $n_1$ for the events, $k$ for the folds and $m$ for the rows in
# a fold. 200 rows cannot form six equal folds, so four folds have {{33 = 200 // 6}} rows and two have 34.
#
# Each row of a fold is an event with a chance equal to the prevalence, $\pi = n_1 / n$. (Here $\pi$ is
# only a name for the prevalence.) So the fold's
# **expected count** is $m \pi$. That is its average number of events over all possible shuffles.

# %%
n, events, k, m = 200, 10, 6, 33
prevalence = events / n
m * prevalence, rl.expected_events(n, events, m)

# %% [markdown]
# With a prevalence of {{0.05 = prevalence}}, a fold of 33 expects {{1.65 = m * prevalence}} events.
# It is tempting to read that as "one or two in each fold". Let us assign the folds and count.

# %%
y = np.array([1] * events + [0] * (n - events))
rng = np.random.RandomState(2026)
folds = rng.permutation(n) % k + 1
np.array([y[folds == fold].sum() for fold in range(1, k + 1)])

# %% [markdown]
# `rl.fold_counts` makes the same count. It also shows each fold's training rows, which hold all the
# events that the fold itself did not get. It needs no model, so you can look at it before you fit
# anything.

# %%
counts = rl.fold_counts(y, folds)
counts

# %% [markdown]
# Always report such counts, because their mean hides what matters. In the table above, only the counts
# show which folds have no AUC. Or take a smaller study, whose four folds contain 0, 1, 4 and 3 events.
# That is {{8 = sum([0, 1, 4, 3])}} in all, and a mean of {{2 = np.mean([0, 1, 4, 3])}}.
# Only the range, from 0 to 4, shows that one fold has no AUC.
#
# One shuffle may be unusual. So we now **simulate** 10,000 of them, and show the first 20.

# %%
shuffles = []
for _ in range(10_000):
    mixed = rng.permutation(y)
    shuffles.append([mixed[fold::k].sum() for fold in range(k)])  # every sixth row is in one fold
shuffles = np.array(shuffles)  # a row for each shuffle, a column for each fold
shuffles.shape

# %% tags=["hide-input"]
first = shuffles[:20].T
fig, ax = plt.subplots(figsize=(7.2, 2.9))
ax.imshow(first == 0, cmap="Greys", vmax=1.3, extent=(0.5, 20.5, k + 0.5, 0.5), aspect="auto")
for (fold, run), held in np.ndenumerate(first):
    ax.text(run + 1, fold + 1, held, ha="center", va="center", color="black" if held else "white")
ax.set(xlabel="Shuffle", ylabel="Fold", xticks=range(1, 21), yticks=range(1, k + 1))
ax.set_title(f"Events by fold: {(first == 0).any(axis=0).sum()} of 20 shuffles leave a fold empty")
rl.plots.show("A grid of event counts for 20 shuffles. Most have a dark cell, which marks a 0.")

# %% [markdown]
# The expected count is right as an average.{{check: abs(shuffles[:, 2:].mean() - m * prevalence) < 0.02}}
# But it promises nothing about any one fold. In only
# {{6% = np.isin(shuffles, [1, 2]).all(axis=1).mean()}} of the shuffles does every fold get one or two
# events.
#
# ## The chance that a given fold is empty
#
# Choose a fold of 33 in advance, say the last. For a quick answer, treat its rows as independent. Each
# is a non-event with chance $1 - \pi$, here {{0.95 = 1 - prevalence}}, and all $m$ of them must be
# non-events. This is the **binomial approximation**:
#
# $$P(\text{empty}) \approx (1 - \pi)^m$$

# %%
binomial = (1 - prevalence) ** m
print(f"{binomial:.7f}")

# %% [markdown]
# That is {{0.1840 = binomial}}. A common mistake is to take 1 minus the expected count instead. Here
# that would be negative: a count is not a probability.
#
# {{ask: quick-binomial-empty-fold}}
#
# Does the simulation agree? Its result has some sampling variation of its own, so we give it a margin of
# error. The typical size of that variation is called the *standard error*.

# %%
simulated = np.mean(shuffles[:, -1] == 0)
margin = 2 * np.sqrt(simulated * (1 - simulated) / len(shuffles))  # two standard errors
print(f"{simulated:.4f}, plus or minus {margin:.4f}")

# %% [markdown]
# It does not agree: the difference is much larger than the margin.{{check: binomial - simulated > 2 * margin}}
# The rows are not independent, because the study has *exactly* 10 events. The fold's first row is a
# non-event with chance 190/200. That leaves 189 non-events among 199 rows for the second, then 188
# among 198, and so on. Each non-event makes the next a little less likely.

# %%
drawn = np.arange(m)
exact = np.prod((n - events - drawn) / (n - drawn))
print(f"{exact:.4f}")

# %% [markdown]
# This is the exact chance, and the simulation agrees with it.{{check: abs(exact - simulated) < margin}}
# Each row can be chosen only once, which is called sampling *without replacement*. A count that comes
# from such sampling is **hypergeometric**.
#
# You can also find it by counting. Of all the ways to place the events among the $n$ rows, what share
# use only the $n - m$ rows outside the fold?
#
# $$P(\text{empty}) = \binom{n - m}{n_1} \Big/ \binom{n}{n_1}$$
#
# Here $\binom{a}{b}$, or `comb(a, b)`, is the number of ways to choose $b$ things from $a$. The
# helper `rl.empty_fold_probability` makes you name the method. A report should name it too.

# %%
print(f"by counting     {comb(n - m, events) / comb(n, events):.4f}")
for method in ["hypergeometric", "binomial"]:
    print(f"{method:15} {rl.empty_fold_probability(n, events, m, method=method):.4f}")

# %% [markdown]
# The binomial answer is never smaller than the exact one. It comes close when the fold is a small
# part of the data.
#
# {{ask: quick-exact-empty-fold}}
#
# ## The chance that any fold is empty
#
# A chance of about one in six may seem acceptable. But that is for one fold, chosen in advance, and
# any of the six could be the empty one. Two shortcuts are tempting. Compare them with the simulation.

# %%
sizes = counts["size"].tolist()
each = np.array([comb(n - size, events) / comb(n, events) for size in sizes])
print(f"add the six chances         {each.sum():.4f}")
print(f"treat folds as independent  {1 - np.prod(1 - each):.4f}")
print(f"share of the shuffles       {(shuffles == 0).any(axis=1).mean():.4f}")

# %% [markdown]
# Both shortcuts are wrong. If a shuffle has two empty folds, the sum counts it twice. What the sum
# really gives is the *average number* of empty folds in a shuffle.
# {{check: abs(each.sum() - (shuffles == 0).sum(axis=1).mean()) < 0.02}}
#
# And the folds are not independent. If one is empty, the others share all 10 events, so they are
# less likely to be empty themselves.
#
# `rl.any_empty_fold_probability` gives the exact chance. The optional part of this lesson shows how.

# %%
some = rl.any_empty_fold_probability(n, events, k)
print(f"{some:.4f}")

# %% [markdown]
# So the answer to the opening question is **{{71% = some}}**, and the simulation agrees.
# {{check: abs(some - (shuffles == 0).any(axis=1).mean()) < 2 * np.sqrt(some * (1 - some) / len(shuffles))}}
# An empty fold is the usual result here.
#
# Which slider lowers the chance? Try ten times the rows, with the same 10 events. Then find how many
# events six folds need for a chance under 5%.

# %%
rl.explore.empty_fold()

# %% [markdown]
# More rows do not help: with 2,000 the chance is
# {{73% = rl.any_empty_fold_probability(2000, 10, 6)}}. What helps is more events, or fewer folds.
# With 200 rows, six folds need
# {{25 = next(e for e in range(6, 60) if rl.any_empty_fold_probability(200, e, 6) < 0.05)}} events.
#
# Lesson 2 shuffled 35 deaths into 15 folds. The chance of an empty fold was
# {{74% = rl.any_empty_fold_probability(294, 35, 15)}}, so what we saw there was normal.
#
# ## Worse: no events to train on
#
# An empty held-out fold spoils a score. Training rows with no events spoil the model itself. That
# happens when one fold holds *every* event. A shuffle will almost never do this to 10 events, but it
# can easily do it to two.
# {{check: sum(comb(size, 10) for size in sizes) / comb(n, 10) < 1e-6 and sum(comb(size, 2) for size in sizes) / comb(n, 2) > 0.15}}
#
# **The trap** is to forget the shuffle. By default, scikit-learn's `KFold` cuts the rows into blocks in
# the order of the file. Let us do that to the heart-failure patients, whose
# {{35 = rl.datasets.heart_failure(30)[1].sum()}} deaths seem plenty for five folds.

# %%
X, died = rl.datasets.heart_failure(horizon=30)
blocks = np.arange(len(died)) * 5 // len(died) + 1  # the first fifth is fold 1, and so on
in_order = rl.fold_counts(died, blocks)
in_order

# %% [markdown]
# The file is sorted by how many days each patient was observed, so the early deaths come first.
# {{check: rl.datasets.heart_failure_records()["time"].is_monotonic_increasing and in_order.loc[1, "events"] == 35}}
# Four folds have no death to score, and the model for fold 1 has no death to learn from.
#
# What does a logistic regression do with such rows? Take the simplest one, which has no predictors.
# It has only a constant, the **intercept** $b$, and gives everyone the risk $1 / (1 + e^{-b})$. A
# solver improves $b$ step by step, until the log loss stops falling. Here is the classic solver,
# Newton's method, on the training rows for fold 1 and for fold 2. You do not need to follow its
# formula.


# %%
def newton_steps(y):
    intercepts = [0.0]
    for _ in range(12):
        risk = 1 / (1 + np.exp(-intercepts[-1]))
        intercepts.append(intercepts[-1] + (y.mean() - risk) / (risk * (1 - risk)))
    return np.array(intercepts)


without_events, with_events = newton_steps(died[blocks != 1]), newton_steps(died[blocks != 2])

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 3.4))
ax.plot(with_events, "o-", color=rl.plots.BLUE, label="Fold 2: 35 deaths to train on")
ax.plot(without_events, "s--", color=rl.plots.ORANGE, label="Fold 1: no deaths to train on")
ax.set(xlabel="Step of the solver", ylabel="Intercept")
ax.set_title("With no events, the logistic fit never settles")
ax.legend(loc="lower left")
rl.plots.show("With deaths, the intercept settles in three steps. With none, it keeps falling.")

# %% [markdown]
# With deaths to learn from, the fit settles after a few steps. With none, a lower risk is always
# better, so there is no best fit. The result depends only on when the solver stops. A penalty on the
# coefficients ([lesson 5](05_tuning.ipynb)) does not help, because the intercept is normally not
# penalized.
# {{check: abs(with_events[4] - with_events[-1]) < 1e-3 and (np.diff(without_events) < -1).all()}}
#
# One or two events are almost as bad as none. With 11 predictors, the model can usually separate so few
# patients perfectly from all the others, and then its coefficients grow without limit too. This is
# called *separation*, and [lesson 16](16_building.ipynb) has a remedy.
#
# scikit-learn's `LogisticRegression` refuses to fit rows with no events. Not all software does. Here is
# **gradient boosting**, a popular model that is built from many small decision trees. A decision tree
# splits the rows by yes-or-no questions about the predictors, and gives each final group one risk.

# %%
from sklearn.ensemble import HistGradientBoostingClassifier

trees = HistGradientBoostingClassifier(max_iter=20).fit(X[blocks != 1], died[blocks != 1])
risks = trees.predict_proba(X[blocks == 1])[:, 1]
print(f"highest risk in fold 1: {risks.max():.10f}")

# %% [markdown]
# It gave no error. It also gave a risk of almost exactly 0 to {{59 = len(risks)}} patients, of whom 35
# died. So getting predictions does not show that anything was learned. `rl.out_of_fold`, which runs
# lesson 2's cross-validation loop for you, counts the events first.

# %%
try:
    rl.out_of_fold(trees, X, died, blocks)
except ValueError as error:
    print(error)

# %% [markdown]
# {{ask: quick-fewest-to-train-on}}
#
# ## What you may conclude
#
# - Before you assign folds, the numbers of events and folds tell you how likely an empty fold is. Say
#   whether your figure is binomial or exact, and whether it is for one fold or for any.
# - After you assign them, count. Report the total number of events, the number of folds and the events
#   in each. Check the training rows too.
#
# ## What you may not conclude
#
# - That each fold holds its expected count, or that an expected count above 1 prevents an empty fold.
# - That many rows protect you, or that an empty fold shows a faulty shuffle.
# - That a model which returns predictions had events to learn from.
#
# ## Further reading
#
# - Forman and Scholz (2010),
#   [Apples-to-apples in cross-validation studies: pitfalls in classifier performance measurement](https://doi.org/10.1145/1882471.1882479).
#   Shows how the handling of a fold's undefined score changes the result that is reported.
# - Albert and Anderson (1984),
#   [On the existence of maximum likelihood estimates in logistic regression models](https://doi.org/10.1093/biomet/71.1.1).
#   Sets out exactly when a logistic regression has no best fit.
#
# Now try the [exercises](../exercises/03_empty_folds.ipynb). Then
# [lesson 4](04_out_of_fold.ipynb) spreads the events over the folds on purpose.
#
# ## Optional: more exact chances
#
# ### The chance of each count
#
# The two arguments for an empty fold also give the chance of 1 event, of 2, and so on.

# %%
held = np.arange(7)
by_binomial = [comb(m, j) * prevalence**j * (1 - prevalence) ** (m - j) for j in held]
by_counting = [comb(m, j) * comb(n - m, events - j) / comb(n, events) for j in held]
seen = [np.mean(shuffles[:, -1] == j) for j in held]

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 3.4))
ax.bar(held, seen, color="lightgrey", label="10,000 shuffles")
ax.plot(held, by_counting, "o", color=rl.plots.BLUE, label="Exact")
ax.plot(held, by_binomial, "x", color=rl.plots.ORANGE, markeredgewidth=2, label="Binomial")
ax.set(xlabel="Events in one fold of 33", ylabel="Chance")
ax.set_title("The exact chances match the simulation; the binomial is too high at 0")
ax.legend()
rl.plots.show("Bars peak at 1 event. Exact chances sit on the bars; the binomial is too high at 0.")

# %% [markdown]
# For a second example, shuffle 150 rows with 6 events into five folds of 30. A fold expects
# {{1.20 = rl.expected_events(150, 6, 30)}} events. The binomial chance that it is empty is
# $({{0.96 = 1 - 6 / 150}})^{30} = {{0.2939 = rl.empty_fold_probability(150, 6, 30, "binomial")}}$, and
# the exact chance is {{0.2555 = rl.empty_fold_probability(150, 6, 30, "hypergeometric")}}.
#
# ### Inclusion and exclusion
#
# Adding the six folds' chances counted some shuffles more than once. We can correct that sum. First
# subtract, for each *pair* of folds, the chance that both are empty. That removes too much for
# shuffles with three empty folds, so add the triples back, and so on. The method is called
# **inclusion and exclusion**.
#
# Several folds are all empty when the events avoid all their rows. So the counting formula for one
# fold gives every term.

# %%
from itertools import combinations

total = 0
for j in range(1, k):
    term = sum(comb(n - sum(chosen), events) for chosen in combinations(sizes, j)) / comb(n, events)
    total += term if j % 2 else -term
    print(f"up to {j} at a time: {total:.4f}")

# %% [markdown]
# The last line is the result of `rl.any_empty_fold_probability`.{{check: np.isclose(total, some)}}
