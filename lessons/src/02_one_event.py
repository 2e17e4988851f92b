# %% [markdown]
# # 2. One event moves a fold
#
# You test a model on 20 patients whom it has never seen, and one of them dies. The model's log loss
# is about 17% lower than the baseline's. It gave the death a risk of 0.10, and each survivor 0.05. **How
# many of its 20 risks would have to
# change for the model to lose that comparison?**
#
# {{ask: guess-risks-to-change}}
#
# By the end of this lesson you will be able to
#
# - cross-validate a model, and compare it with the baseline fold by fold,
# - work out a Brier score, a sensitivity and an AUC, and read a ROC curve,
# - say what a fold with no events can score, and combine the scores of several folds.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## Folds
#
# A model should be scored on rows that it has not seen. But with few events, we need every row for
# fitting too. **Cross-validation** uses each row for both jobs:
#
# 1. Assign the rows to $k$ parts, called **folds**.
# 2. Set one aside as the **held-out fold**. Fit the model to the rest, the **training rows**.
# 3. Predict the held-out fold. Repeat until every fold has been held out once.
#
# Our 20 patients are one such fold. The model gave the event a risk of 0.10, and each non-event
# 0.05. The baseline gives everyone the prevalence in the training rows, which is 0.05 here.

# %%
y = np.array([1] + [0] * 19)
model = np.where(y == 1, 0.10, 0.05)
baseline = np.full(20, 0.05)

# %% [markdown]
# As in [lesson 1](01_log_loss.ipynb), the loss is $-\log p$ for an event, and for a non-event it is $-\log(1 - p)$. The
# fold's log loss is the mean over all 20 rows, the event included.

# %%
costs = {}
for name, p in [("model", model), ("baseline", baseline)]:
    losses = -np.log(np.where(y == 1, p, 1 - p))
    costs[name] = [losses[0], losses[1], losses[1:].sum(), losses.sum(), losses.mean()]
lines = ["the event", "one non-event", "19 non-events", "total", "mean"]
print(pd.DataFrame(costs, index=lines).to_string(float_format="{:.7f}".format))

# %% [markdown]
# The model wins, {{0.1639 = rl.log_loss(y, model)}} against {{0.1985 = rl.log_loss(y, baseline)}}.
# {{check: abs(1 - rl.log_loss(y, model) / rl.log_loss(y, baseline) - 1 / 6) < 0.01}}
# But the non-events have the same loss in both columns. The whole advantage comes from one patient. So the
# answer to the opening question is that **one** risk is enough.
#
# Run the next cell, and use the slider to lower the event's risk until the model loses. Then put it
# back, and see how far the risks of
# *all 19* non-events must rise to do the same.

# %%
rl.explore.one_event()

# %% [markdown]
# So one small fold says little about which model is better. Even the true risks often lose such a
# fold, as the optional part of this lesson shows.
#
# ## Three more scores
#
# Log loss is one of four scores that this course uses all the time. To show the others, we give the
# non-events of our fold some different risks. The event still has 0.10.

# %%
p = np.array([0.10] + [0.02] * 8 + [0.05] * 7 + [0.10, 0.12, 0.15, 0.30])

# %% [markdown]
# The **Brier score** (from Brier's work on weather forecasts in 1950) is the mean squared difference
# between outcome and risk. Like log
# loss, it is a strictly proper scoring rule: on average, the true risks score best. Lower is better,
# and you need the baseline's score to judge it. Unlike log loss, it is never more than 1 for a row.

# %%
np.mean((y - p) ** 2), rl.brier(y, p)

# %% [markdown]
# **Sensitivity** judges a decision. Choose a threshold $t$, and call a row **flagged** when
# $p \ge t$. Sensitivity is the share of the *events* that are flagged. A lower threshold flags more
# events, but also more non-events. The share of the non-events that are flagged is the
# **false positive rate**.

# %%
thresholds = [1, 0.30, 0.15, 0.12, 0.10, 0.05, 0.02]
sensitivity = [np.mean(p[y == 1] >= t) for t in thresholds]
false_positives = [np.mean(p[y == 0] >= t) for t in thresholds]
rates = {"sensitivity": sensitivity, "false positive rate": false_positives}
pd.DataFrame(rates, index=pd.Index(thresholds, name="threshold")).round(2)

# %% [markdown]
# Put the false positive rate on the horizontal axis and the sensitivity on the vertical axis, and you
# have the **ROC curve**. (The letters stand for
# *receiver operating characteristic*.) A good model's curve rises early, towards the top left corner.
# Our curve's step is not quite vertical, because one non-event has the same risk as the event.

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(5.4, 4.2))
ax.fill_between(false_positives, sensitivity, color=rl.plots.BLUE, alpha=0.12)
ax.plot(false_positives, sensitivity, "o-", color=rl.plots.BLUE, label="Our fold")
ax.plot([0, 1], [0, 1], ":", color=rl.plots.GREY, label="Risks in a random order")
for i, offset in [(3, (8, 4)), (4, (2, -16)), (5, (2, -16))]:
    point = false_positives[i], sensitivity[i]
    ax.annotate(f"t = {thresholds[i]:.2f}", point, xytext=offset, textcoords="offset points")
ax.set(xlabel="False positive rate", ylabel="Sensitivity")
ax.set_title("With one event, the ROC curve has one step")
ax.legend(loc="lower right", borderaxespad=1.6)
rl.plots.show(
    "The curve stays at 0, jumps to 1 at a false positive rate near 0.2, and stays there."
)

# %% [markdown]
# The shaded **area under the curve** is the **AUC**. Medical papers also call it the *c-statistic*.
# There is an easier way to work it out. Pair every
# event with every non-event, and take the share of pairs in which the event has the higher risk. A tie
# counts as half.

# %%
gaps = p[y == 1][:, None] - p[y == 0]  # one entry for each pair
area = np.trapezoid(sensitivity, false_positives)  # join the points, and measure under them
print(f"area under the curve  {area:.4f}")
print(f"share of the pairs    {np.mean((gaps > 0) + 0.5 * (gaps == 0)):.4f}")
print(f"rl.auc                {rl.auc(y, p):.4f}")

# %% [markdown]
# So the AUC judges only the *order* of the risks. A perfect order scores 1, and a random order 0.5
# on average. With one event, the AUC just tells you that patient's rank, and the sensitivity can only
# be 0 or 1. The AUC looks precise, but it depends on one patient.
#
# {{ask: quick-auc-of-one-event}}
#
# ## A fold with no events
#
# Now suppose that a fold gets 20 non-events. Each still has a log loss and a squared difference. But
# there is no pair to put in order, and no event to flag. The AUC and the sensitivity would both be
# $0/0$. They are **undefined**, which Python writes as `nan`.

# %%
nobody = np.zeros(20)
print(f"log loss {rl.log_loss(nobody, p):.4f}   Brier {rl.brier(nobody, p):.4f}")
print(f"AUC {rl.auc(nobody, p)}")

# %% [markdown]
# The two scores that remain can mislead. See how they score an overconfident model, which gives
# everyone a risk of 0.001.

# %%
overconfident = np.full(20, 0.001)
for name, outcomes in [("no events", nobody), ("one event", y)]:
    ours, theirs = rl.log_loss(outcomes, overconfident), rl.log_loss(outcomes, baseline)
    print(f"{name}: log loss {ours:.4f}, against the baseline's {theirs:.4f}")

# %% [markdown]
# A fold with no events always rewards lower risks. It cannot tell you how the model treats an event.
#
# ## Fifteen real folds
#
# We return to the heart-failure patients, for whom the event is death within 30 days. We shuffle them
# into 15 folds, so that each has about 20 patients. The **seed**, 2026, fixes which random numbers
# come out, so your results will match ours.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, died = rl.datasets.heart_failure(horizon=30)
shuffled = np.random.RandomState(2026).permutation(len(died))  # 0, 1, 2, ... in a random order
folds = shuffled % 15 + 1  # the remainder on dividing by 15 gives each row a fold, from 1 to 15
glm = make_pipeline(StandardScaler(), LogisticRegression(C=np.inf, solver="newton-cholesky"))


# %% [markdown]
# Here is the whole of cross-validation. Each patient gets a risk from a model that was fitted to the
# other 14 folds. These are **out-of-fold** predictions. The baseline follows the same rule: it may use
# only the prevalence in the other 14 folds.


# %%
def cross_validate(X):
    oof = pd.DataFrame({"fold": folds, "observed": died, "prob": np.nan})
    for fold in range(1, 16):
        held_out = folds == fold
        glm.fit(X[~held_out], died[~held_out])
        oof.loc[held_out, "prob"] = glm.predict_proba(X[held_out])[:, 1]
    return oof


oof = cross_validate(X)
prevalences = [died[folds != fold].mean() for fold in folds]  # one for each patient
flat = oof.assign(prob=prevalences)  # the baseline's predictions

# %% [markdown]
# {{ask: quick-baseline-of-a-fold}}
#
# The name `oof` means "out of fold". The table's columns are `fold`, `observed` (the outcome) and `prob`
# (the risk). `rl.fold_scores` takes such a table, and scores each fold. Its sensitivity is
# at a threshold of 0.5 unless you give another.

# %%
scores = rl.fold_scores(oof)
scores

# %% [markdown]
# The method is the same in every fold, yet the AUC runs from {{0.05 = scores["auc"].min()}} up to
# a perfect {{1 = scores["auc"].max()}}. Both extremes come from folds with a single death.
# {{check: (scores.loc[[scores["auc"].idxmin(), scores["auc"].idxmax()], "events"] == 1).all()}}
# Now compare each fold's log loss with the baseline's.

# %%
flat_loss = pd.Series({f: rl.log_loss(r["observed"], r["prob"]) for f, r in flat.groupby("fold")})
wins = (scores["log_loss"] < flat_loss).sum()
ours, theirs = rl.log_loss(died, oof["prob"]), rl.log_loss(died, flat["prob"])
print(f"the model wins {wins} folds of 15")
print(f"over all rows: model {ours:.3f}   baseline {theirs:.3f}")

# %% tags=["hide-input"]
order = scores.sort_values("events", kind="stable").index
labels = [f"{scores.loc[fold, 'events']}\n({fold})" for fold in order]
fig, ax = plt.subplots()
ax.vlines(labels, flat_loss[order], scores["log_loss"][order], color="lightgrey")
ax.plot(labels, flat_loss[order], "s", color=rl.plots.GREY, fillstyle="none", label="Baseline")
ax.plot(labels, scores["log_loss"][order], "o", color=rl.plots.BLUE, label="Model")
ax.set(xlabel="Deaths in the fold (and the fold's number)", ylabel="Log loss", ylim=(0, None))
ax.set_title("A fold's loss rises with its number of deaths")
ax.legend(loc="upper left")
rl.plots.show("Both losses rise with the deaths in a fold. In fold 10 the model's is far higher.")

# %% [markdown]
# The two folds with the lowest loss are those in which nobody died.
# {{check: (scores.nsmallest(2, "log_loss")["events"] == 0).all()}}
# A fold's loss tends to rise with its number of events. So compare the model with the baseline
# *within* a fold, and do not compare one fold with another.
#
# The model wins most folds, and yet it loses over all the rows.
# {{check: wins > 7 and rl.log_loss(died, oof["prob"]) > rl.log_loss(died, flat["prob"])}}
# The cause is one death in fold {{10 = scores["log_loss"].idxmax()}}, which was given a risk of less
# than one in a million. It is the patient of lesson 1, with the extreme creatine phosphokinase. Try
# the same remedy, and take the logarithm of that predictor.
# {{check: oof.loc[(worst := oof.query("observed == 1")["prob"].idxmin()), "prob"] < 1e-6 and oof.loc[worst, "fold"] == 10 and X.loc[worst, "creatinine_phosphokinase"] == 7861}}
# {{check: rl.log_loss(died.drop(worst), oof["prob"].drop(worst)) < rl.log_loss(died.drop(worst), flat["prob"].drop(worst))}}

# %%
logged = cross_validate(X.assign(creatinine_phosphokinase=np.log(X["creatinine_phosphokinase"])))
print(f"over all rows: model {rl.log_loss(died, logged['prob']):.3f}   baseline {theirs:.3f}")

# %% [markdown]
# Now the model beats the baseline.
# {{check: rl.log_loss(died, logged["prob"]) < rl.log_loss(died, flat["prob"])}}
# So one event can decide its fold, and the result of all 15 folds too. (We chose the logarithm after
# seeing this patient's outcome, so the new score is a little too good.)
#
# ## From 15 scores to one
#
# We go back to the first model, and try to report one AUC for it. **The trap** is to average the AUC
# column without asking what happened to the undefined entries. Some software passes `nan` on, and
# some puts a 0 in its place.

# %%
print(f"nan passed on        {np.mean(scores['auc'].to_numpy()):.4f}")
print(f"nan replaced by 0    {scores['auc'].fillna(0).mean():.4f}")
print(f"defined folds only   {scores['auc'].dropna().mean():.4f}")

# %% [markdown]
# An AUC of 0 means that every pair was in the wrong order. That is not what happened in those folds.
# Average the defined scores, and say how many there were. The result is the **mean over folds**, or
# **fold mean**. Each fold counts equally in it, whether it holds one death or six.
#
# {{ask: quick-mean-of-fold-aucs}}
#
# The other way is to **pool**: put all the out-of-fold predictions together, and score them once.
# Every death then counts equally, and a fold with no events is no problem. `rl.summarize` gives fold
# means unless you ask it to pool.

# %%
means, pooled = rl.summarize(oof), rl.summarize(oof, pooled=True)
both = pd.concat([means, pooled]).set_axis(["fold mean", "pooled"])
both[["auc", "brier", "sensitivity"]]

# %% tags=["hide-input"]
from sklearn.metrics import roc_curve

fig, ax = plt.subplots(figsize=(7.2, 4))
for _, rows in oof.groupby("fold"):
    if rows["observed"].any():
        curve = roc_curve(rows["observed"], rows["prob"])[:2]
        (thin,) = ax.plot(*curve, color=rl.plots.GREY, linewidth=1, alpha=0.45)
(thick,) = ax.plot(*roc_curve(died, oof["prob"])[:2], color=rl.plots.BLUE, linewidth=2.5)
ax.set(xlabel="False positive rate", ylabel="Sensitivity")
ax.set_title("Each fold's ROC curve has a few large steps")
ax.legend([thin, thick], ["One fold", "Pooled"], loc="center left", bbox_to_anchor=(1, 0.5))
rl.plots.show(
    "Thirteen coarse curves spread over the whole square. The pooled one has small steps."
)

# %% [markdown]
# The fold mean averages the areas under the thin curves. The pooled AUC is the area under the thick
# one. The two are close here, but they are different quantities.
# {{check: 0 < abs(both["auc"].diff().iloc[1]) < 0.05}} A pooled AUC also compares
# patients from different folds, whose risks came from different fits. That can make it too low, as the
# optional part shows. Neither summary is always right, so say which one you used.
#
# Notice also the Brier score. The baseline's is {{0.106 = rl.brier(died, flat["prob"])}}, so by this
# score the first model is slightly *better*.{{check: rl.brier(died, oof["prob"]) < rl.brier(died, flat["prob"])}}
# The one extreme patient can add no more than 1 to its total. Scores can disagree, so choose yours
# before you see the results.
#
# ## What you may conclude
#
# - A lower loss on a fold shows that the model did better on those rows. To say more, use all the
#   folds, and report the events in each.
# - A fold with no events has a log loss and a Brier score. They describe its non-events only.
#
# ## What you may not conclude
#
# - That the winner of one fold is the better model, or that the fold with the lowest loss had the
#   best fit.
# - That an undefined score is 0, or 0.5.
# - That a pooled score and a fold mean are the same quantity.
#
# ## Further reading
#
# - Hanley and McNeil (1982),
#   [The meaning and use of the area under a receiver operating characteristic (ROC) curve](https://doi.org/10.1148/radiology.143.1.7063747).
#   Explains why the area equals the share of pairs, and how precise an AUC is.
# - Forman and Scholz (2010),
#   [Apples-to-apples in cross-validation studies: pitfalls in classifier performance measurement](https://doi.org/10.1145/1882471.1882479).
#   Compares fold means with pooled scores when events are rare.
# - Parker, Günter and Bedo (2007),
#   [Stratification bias in low signal microarray studies](https://doi.org/10.1186/1471-2105-8-326).
#   Studies the bias of the pooled AUC that the optional part shows.
#
# Now try the [exercises](../exercises/02_one_event.ipynb). Two of our folds had no events. Is that
# unusual? [Lesson 3](03_empty_folds.ipynb) works out how often it happens.
#
# ## Optional: two surprises
#
# ### Even the true risks often lose a fold
#
# Would a really good model win every fold? In a **simulation** we make up the patients, so we can try
# the best possible model: the true risks. One patient in five has a risk of 0.17, and the rest have
# 0.02. The prevalence is again {{0.05 = 0.2 * 0.17 + 0.8 * 0.02}}. We draw 10,000 folds of 20.
#
# `rng.uniform` draws a number between 0 and 1, so a draw is below $p$ with probability $p$.

# %%
rng = np.random.RandomState(2026)
truth = np.where(rng.uniform(size=(10_000, 20)) < 0.2, 0.17, 0.02)  # a row of this array is a fold
happened = rng.uniform(size=(10_000, 20)) < truth

true_loss = -np.log(np.where(happened, truth, 1 - truth)).mean(axis=1)
baseline_loss = -np.log(np.where(happened, 0.05, 0.95)).mean(axis=1)
print(f"mean log loss: true risks {true_loss.mean():.3f}, baseline {baseline_loss.mean():.3f}")
print(f"folds won by the baseline: {np.mean(baseline_loss < true_loss):.0%}")

# %% [markdown]
# On average the true risks win, as they must under a strictly proper scoring rule. Yet they lose about
# a third of the folds.{{check: abs(np.mean(baseline_loss < true_loss) - 1 / 3) < 0.02}}
#
# ### A pooled AUC can be far below 0.5
#
# The baseline gives the same risk to everyone in a fold, so its AUC is 0.5 in every fold where it is defined.
# Now pool its predictions.

# %%
print(f"the baseline's pooled AUC: {rl.auc(died, flat['prob']):.2f}")

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 3))
ax.plot(scores["events"], flat.groupby("fold")["prob"].first(), "s", color=rl.plots.GREY)
ax.set(xlabel="Deaths in the held-out fold", ylabel="Baseline's risk for the fold")
ax.set_title("The more deaths a fold contains, the lower its baseline risk")
rl.plots.show("The baseline's risk falls in a straight line as the held-out deaths go from 0 to 6.")

# %% [markdown]
# When a fold holds many deaths, fewer are left in its training rows. So its patients get a slightly
# lower risk. Across folds, the deaths therefore tend to have *lower* risks than the survivors, and the
# pooled AUC counts those pairs as wrong. The effect is strongest when a model's risks hardly vary
# within a fold.
