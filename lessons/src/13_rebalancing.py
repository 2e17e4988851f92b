# %% [markdown]
# # 13. Does rebalancing help?
#
# You have 2,500 rows and about 25 events. A common piece of advice is to **rebalance** first: change
# the training rows until events and non-events are equal in number. **Will your logistic regression
# then be better at telling them apart?**
#
# {{ask: guess-rebalanced-auc}}
#
# By the end of this lesson you will be able to
#
# - say what undersampling, oversampling and SMOTE do to the rows,
# - compare them fairly with weights, and with simply moving the threshold,
# - recognize the leak that gives a model of pure noise a very high AUC.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## Three ways to balance the rows
#
# Start with an example that we can draw: 8 events and 120 non-events, with two predictors.
#
# **Undersampling** keeps every event and drops non-events at random. **Oversampling** keeps
# every row and adds copies of events, drawn at random.

# %%
rng = np.random.RandomState(2026)
events, others = rng.normal(1.2, 1, size=(8, 2)), rng.normal(0, 1, size=(120, 2))

kept = others[rng.choice(120, size=8, replace=False)]
copies = events[rng.choice(8, size=112)]

# %% [markdown]
# **SMOTE**, the synthetic minority oversampling technique of Chawla and colleagues (2002), invents
# events instead. It picks an event, and then one of the 5 events nearest to it. It puts a new row at
# a random point on the straight line between the two.


# %%
def invent(events):
    start = events[rng.choice(len(events))]
    by_distance = np.argsort(np.linalg.norm(events - start, axis=1))  # the nearest event first
    neighbour = events[rng.choice(by_distance[1:6])]  # position 0 is the event itself
    return start + rng.uniform() * (neighbour - start)


invented = np.array([invent(events) for _ in range(112)])

# %% tags=["hide-input"]
shaken = copies + rng.normal(0, 0.12, copies.shape)
views = {"Undersampling": (kept, []), "Oversampling": (others, shaken), "SMOTE": (others, invented)}
fig, panels = plt.subplots(1, 3, figsize=(7.2, 3.3), sharex=True, sharey=True)
for ax, (name, (common, added)) in zip(panels, views.items(), strict=True):
    ax.plot(*common.T, "o", ms=3, color=rl.plots.NON_EVENT, label="Non-event")
    ax.plot(*np.reshape(added, (-1, 2)).T, "+", ms=5, color=rl.plots.EVENT, label="Added event")
    ax.plot(*events.T, "^", color=rl.plots.EVENT, mec="black", label="Real event")
    ax.set(title=name, xlabel="Predictor 1")
panels[0].set_ylabel("Predictor 2")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3)
fig.suptitle("Each is balanced, and each still rests on the same 8 events")
rl.plots.show("Three scatter plots: few non-events; clumps of copies; new points between events.")

# %% [markdown]
# In the middle panel we moved the copies a little, so that you can see them. Really they lie exactly
# on top of their originals.
#
# All three methods change the odds of an event in the training rows. Here the odds were 8/120, and now
# they are 1. So they multiply the odds by $r$, the number of non-events for each event. (For SMOTE this
# is only roughly true.) That is just what the weights of [lesson 9](09_prior_correction.ipynb) did. We
# should expect log odds that are too high by about $\log r$.
#
# {{ask: quick-risk-after-balancing}}
#
# ## A fair comparison
#
# None of the three methods has observed anything new. Do they still improve the ranking?
#
# The imbalanced-learn package provides them as **samplers**. It has its own `make_pipeline`, because
# scikit-learn's cannot hold a sampler. This pipeline runs the sampler when the model is fitted, and
# skips it when the model predicts. For comparison we add the plain model, and the inverse-frequency
# weights of [lesson 7](07_ifw_shift.ipynb).

# %%
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler

logistic = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
samplers = {"undersampling": RandomUnderSampler, "oversampling": RandomOverSampler, "SMOTE": SMOTE}

models = {"plain": logistic, "weights": rl.Weighted(logistic)}
for name, sampler in samplers.items():
    models[name] = make_pipeline(sampler(random_state=0), logistic)

# %% [markdown]
# With 25 events, one data set can favour any method by chance. So we simulate 25 training sets, and
# score every model on one large test set that keeps the real prevalence. There are 1% events and six
# equally useful predictors. They all have the same scale. (If yours do not, scale them before SMOTE,
# which measures distances.)

# %%
rng = np.random.RandomState(2026)


def simulate(n):
    X = rng.normal(size=(n, 6))
    return X, (rng.uniform(size=n) < expit(-5.05 + 0.4 * X.sum(axis=1))).astype(int)


X_test, y_test = simulate(40_000)
training_sets = [simulate(2500) for _ in range(25)]
print(f"{y_test.sum()} events in the test set: prevalence {y_test.mean():.4f}")

# %% [markdown]
# We record each fit's AUC and mean risk on the test set. We also record what it flags at the usual
# threshold of 0.5. The table shows the medians over the training sets.


# %%
def decisions(p, t):
    return {"sensitivity": np.mean(p[y_test == 1] >= t), "specificity": np.mean(p[y_test == 0] < t)}


def judge(model, X, y):
    p = model.fit(X, y).predict_proba(X_test)[:, 1]
    return {"auc": rl.auc(y_test, p), "mean risk": p.mean()} | decisions(p, 0.5)


results = {}  # a table for each method, with a row for each training set
for name, model in models.items():
    results[name] = pd.DataFrame([judge(model, X, y) for X, y in training_sets])
medians = pd.DataFrame({name: table.median() for name, table in results.items()}).T
medians.round(2)

# %% [markdown]
# A sharper comparison is within each training set. How much did a method add to the AUC of the plain
# model, when both had the very same rows?

# %%
aucs = pd.DataFrame({name: table["auc"] for name, table in results.items()})
gains = aucs.drop(columns="plain").sub(aucs["plain"], axis=0)
pd.DataFrame({"mean gain": gains.mean().round(3), "wins in 25": (gains > 0).sum()})

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, sharey=True)
for row, name in enumerate(models):
    heights = row + np.linspace(-0.25, 0.25, len(aucs))
    left.plot(aucs[name] - aucs["plain"], heights, "o", ms=3, color=rl.plots.BLUE)
    right.plot(results[name]["mean risk"], heights, "o", ms=3, color=rl.plots.BLUE)
left.axvline(0, color=rl.plots.GREY, linestyle="--", linewidth=1)
right.axvline(y_test.mean(), color=rl.plots.GREY, linestyle="--", linewidth=1)
for ax, label in [(left, "AUC minus the plain model's"), (right, "Mean risk (dashed: prevalence)")]:
    ax.locator_params(axis="x", nbins=5)
    ax.set(xlabel=label, yticks=range(5), yticklabels=list(models), ylim=(4.5, -0.5))
fig.suptitle("Here rebalancing does not raise the AUC, and makes the risks far too high")
rl.plots.show("A dot for each training set. AUC gains centre at or below 0; mean risks near 0.4.")

# %% [markdown]
# Here is the answer to the opening question. **On average the AUC does not rise.** With undersampling it
# falls by
# {{0.02 = -gains["undersampling"].mean()}}.{{check: (gains.mean() < 0).all() and (gains.mean() > -0.04).all()}}
# Each method wins
# sometimes,{{check: (gains > 0).any().all()}} which is how a single study can come to recommend it.
# Undersampling does worst,{{check: gains.mean().idxmin() == "undersampling"}} because its model is
# fitted on about 50 rows out of 2,500.
#
# **The three samplers and the weights all make the risks too high.** Their mean risk is typically above
# 30%, where 1% of the rows are events.
# {{check: (medians["mean risk"].drop("plain") > 0.3).all()}}
#
# This is a small version of a study by van den Goorbergh and colleagues (2022). They tried the three
# samplers with plain and ridge logistic regression, over many sample sizes and prevalences. They too
# found inflated risks, and no gain in AUC.
#
# ## But the sensitivity went up
#
# It did: from {{0% = medians.sensitivity["plain"]}} to {{61% = medians.sensitivity["oversampling"]}}
# with oversampling. This is why rebalancing seems to work. But the plain model was asked to flag
# risks of 50%, in a population where the average is 1%. Ask it instead to flag every risk that
# reaches the prevalence of its training rows.

# %%
moved = [
    decisions(logistic.fit(X, y).predict_proba(X_test)[:, 1], y.mean()) for X, y in training_sets
]
rates = medians[["sensitivity", "specificity"]].rename(index=lambda name: f"{name}, at 0.5")
rates.loc["plain, at the prevalence"] = pd.DataFrame(moved).median()
rates.round(2)

# %% [markdown]
# Moving the threshold gives much the same sensitivity and specificity,
# {{check: np.allclose(rates.iloc[-1], rates.loc["oversampling, at 0.5"], atol=0.05)}} and the risks
# stay usable. It also shows a choice that was hidden. A threshold of 1% says that a miss costs as much as
# 99 false alarms ([lesson 10](10_cost_thresholds.ipynb)). Balancing and then flagging at 0.5 says the
# same, whether you believe it or not.
#
# {{ask: quick-cost-behind-balancing}}
#
# The curve below shows what a plain model can reach by moving its threshold. It is the left part of
# the model's ROC curve. The model was fitted to 40 events and 2,000 non-events. Add SMOTE events to
# those rows. Can you lift the point above the curve?

# %%
rl.explore.rebalance()

# %% [markdown]
# The point slides along the curve. All that the invented events add is a higher mean risk.
#
# ## When rebalancing does raise the AUC
#
# In our simulation, the logistic regression had exactly the right form. With real data it may not.
# Take the abalone, which are sea snails. The event is a shell with exactly 19 rings, which 32 of the
# 4,174 animals have. The predictors are three lengths and four weights.
#
# Weights act much like oversampling, and add no randomness of their own. So we compare the plain model
# with the weighted one, by their pooled out-of-fold AUC. One assignment
# of folds could favour either, so we try ten.

# %%
shells, rings_19 = rl.datasets.abalone()
measures = shells.drop(columns="sex").to_numpy()


def pooled_auc(model, X, y, seed=2026):
    return rl.auc(y, rl.out_of_fold(model, X, y, rl.assign_folds(y, 5, seed=seed))["prob"])


def compare(X):
    plain = np.array([pooled_auc(models["plain"], X, rings_19, seed) for seed in range(10)])
    weighted = np.array([pooled_auc(models["weights"], X, rings_19, seed) for seed in range(10)])
    wins = np.sum(weighted > plain)
    print(f"plain {plain.mean():.3f}, weights {weighted.mean():.3f}; weights win {wins} of 10")
    return plain, weighted


plain_raw, weighted_raw = compare(measures)

# %% [markdown]
# The weights win every time.{{check: (weighted_raw > plain_raw).all()}} So the gain does not come from
# the choice of folds. With only 32 events, it may still be a chance feature of these animals. But there
# is another explanation to try.
#
# Lesson 9 showed that weights change the coefficients when a model has the wrong form. They change
# which rows it tries hardest to fit, and that can improve the ranking. So we should suspect the form.
# The measurements are skewed, and they grow by multiplying: a shell that is twice as long is about eight
# times as
# heavy.{{check: 7.5 < 2 ** np.polyfit(np.log(measures[:, 0]), np.log(measures[:, 3]), 1)[0] < 8.5}} So
# let us try the logarithm of every predictor. (Two heights are recorded as 0, which
# has no logarithm. We
# replace them by 0.01, the smallest positive
# height.){{check: (measures == 0).sum() == 2 and shells.height[shells.height > 0].min() == 0.01}}

# %%
logged = np.log(np.where(measures == 0, 0.01, measures))
plain_logged, weighted_logged = compare(logged)

# %% [markdown]
# Now both reach {{0.87 = plain_logged.mean()}},{{check: round(weighted_logged.mean(), 2) == 0.87}} and
# the weights add nothing. **This suggests that they had only reduced the harm of a wrong form.** Correcting the form gained
# more,{{check: plain_logged.mean() > weighted_raw.mean()}} and it did not inflate the risks. So when
# rebalancing helps a logistic regression, look at your predictors. [Lesson 16](16_building.ipynb) shows how.
#
# One caution: all ten assignments reuse the same 32 events. They cannot show that either gain would
# appear again among other abalone. That takes an interval, which is the subject of the next lesson.
#
# ## Trap: rebalancing before the split
#
# Some reports show enormous gains from rebalancing. Here is one way to get them. These predictors are
# pure noise, unrelated to the outcome. The model is **nearest neighbours**: a row's risk is the share
# of events among the 5 training rows that are most like it.

# %%
from sklearn.neighbors import KNeighborsClassifier

rng = np.random.RandomState(2026)
noise, y_noise = rng.normal(size=(2000, 10)), np.repeat([1, 0], [100, 1900])
neighbours = KNeighborsClassifier(5)

leak = {}
for name in ["oversampling", "SMOTE"]:
    sampler = samplers[name](random_state=0)
    before = pooled_auc(neighbours, *sampler.fit_resample(noise, y_noise))
    inside = pooled_auc(make_pipeline(sampler, neighbours), noise, y_noise)
    leak[name] = {"before the split": before, "inside the folds": inside}
leak = pd.DataFrame(leak)
leak.round(2)

# %% [markdown]
# Oversampled before the split, noise gets a pooled AUC of
# {{0.97 = leak.oversampling["before the split"]}}.{{check: leak.iloc[0].min() > 0.9}} With the sampler inside the
# folds, the AUC is near 0.5, as it should be.{{check: (leak.iloc[1] - 0.5).abs().max() < 0.07}} To
# see why, count the held-out events that have an exact copy among the training rows.

# %%
sampler = RandomOverSampler(random_state=0)
_, y_copied = sampler.fit_resample(noise, y_noise)
source = sampler.sample_indices_  # the original row behind each row
held_out = rl.assign_folds(y_copied, 5, seed=2026) == 1
twins = np.isin(source[held_out & (y_copied == 1)], source[~held_out])
print(f"{twins.sum()} of {len(twins)} held-out events are also training rows")

# %% [markdown]
# All of them do.{{check: twins.all()}} The model only has to recognize rows that it has seen. Any model
# that can remember single rows will do so, and that includes boosting and random forests (averages of many trees).
#
# SMOTE makes no exact copies. It leaks too, because the held-out rows lie on lines between training
# events. Undersampling before the split copies nothing. But half of the held-out rows are then events,
# so the precision looks too good and the inflated risks look right. **Split first, and never resample
# the rows that you score.**
#
# {{ask: quick-precision-on-balanced-rows}}
#
# ## What you may conclude
#
# - For a logistic regression of about the right form, expect rebalancing to inflate the risks and not
#   to improve the ranking. Start with the plain model, and a threshold from the costs.
# - If rebalancing does improve the ranking, suspect the form of the model.
# - A sampler belongs inside the pipeline, where it touches only the rows being fitted.
#
# ## What you may not conclude
#
# - That higher sensitivity at 0.5 shows a better model. Compare at the same specificity, or by net
#   benefit.
# - That copied or invented events are evidence. No sampler observes more events.
# - That rebalancing never has a use. We tried one kind of model. And undersampling can make a huge
#   data set quick to fit, as [lesson 19](19_large_data.ipynb) shows.
#
# ## Optional: recalibrating after a sampler
#
# If you do rebalance, you can correct the risks with lesson 11's recalibration. But the order matters.
# The two models below have the same parts. In the first, the rows are oversampled before they reach the
# recalibration. In the second, the sampler is part of the model that is being recalibrated.

# %%
from sklearn.calibration import CalibratedClassifierCV

orders = {
    "rebalanced rows": make_pipeline(sampler, CalibratedClassifierCV(logistic)),
    "untouched rows": CalibratedClassifierCV(make_pipeline(sampler, logistic)),
}
means = {name: judge(model, *training_sets[0])["mean risk"] for name, model in orders.items()}
for name, mean in means.items():
    print(f"recalibrated on {name}: mean risk {mean:.2f}")

# %% [markdown]
# In the first, the recalibration learns from rows of which half are events, so the risks stay far too
# high.{{check: means["rebalanced rows"] > 0.3}} In the second, it learns from untouched held-out rows, and the mean risk
# comes back to {{1% = means["untouched rows"]}}. That is where the plain model began.
#
# ## Further reading
#
# - van den Goorbergh, van Smeden, Timmerman and Van Calster (2022),
#   [The harm of class imbalance corrections for risk prediction models](https://doi.org/10.1093/jamia/ocac093).
#   The full version of our trial, with an example from medicine.
# - Chawla, Bowyer, Hall and Kegelmeyer (2002),
#   [SMOTE: synthetic minority over-sampling technique](https://doi.org/10.1613/jair.953). The method, in its
#   authors' words.
# - Vandewiele and colleagues (2021),
#   [Overly optimistic prediction results on imbalanced data](https://doi.org/10.1016/j.artmed.2020.101987).
#   How oversampling before the split inflated published results on early births.

# %% [markdown]
# Now try the [exercises](../exercises/13_rebalancing.ipynb). Then
# [lesson 14](14_enough_events.ipynb) turns to the real shortage: how many events are enough?
