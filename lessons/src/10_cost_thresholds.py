# %% [markdown]
# # 10. Cost thresholds
#
# A ward can flag some of its heart-failure patients for closer care. The staff agree that failing
# to flag a patient who then dies is nine times as bad as flagging one who would have been fine.
# A model gives each patient a risk. **What is the lowest risk at which they should flag?**
#
# {{ask: guess-where-to-flag}}
#
# By the end of this lesson you will be able to
#
# - derive a threshold from the costs of the two errors,
# - describe the decisions by their sensitivity, specificity, PPV and total cost,
# - say which costs you chose, perhaps without knowing it, when you weighted a model.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## One patient, two choices
#
# There are two ways to be wrong. A **miss** is an event that we did not flag, and a **false alarm**
# is a non-event that we did. The **cost** of each is how much worse it is than the right decision
# for that same patient. A false alarm wastes the closer care. After a miss, the patient does not get
# helpful care. The miss's cost is that lost benefit, minus the price of the care. Any unit will do, so
# let a false alarm cost 1
# and a miss 9.
#
# Take a patient with risk $p$. If we do not flag, we pay for a miss with probability $p$. If we
# flag, we pay for a false alarm with probability $1 - p$. A cost times its probability is an
# **expected cost**: what we would pay on average, over many such patients.

# %%
miss, false_alarm = 9, 1
risk = np.array([0.02, 0.05, 0.10, 0.15, 0.30])
expected_cost = {"do not flag": risk * miss, "flag": (1 - risk) * false_alarm}
pd.DataFrame(expected_cost, pd.Index(risk, name="risk"))

# %% [markdown]
# A patient with a risk of 0.15 will most likely survive, and yet flagging is the cheaper choice.
# Flagging costs no more than not flagging whenever
#
# $$(1 - p) \times \text{false alarm} \le p \times \text{miss}.$$
#
# Solve for $p$, and you have the rule. Flag when $p \ge t$, where the **cost threshold** is
#
# $$t = \frac{\text{false alarm}}{\text{false alarm} + \text{miss}}.$$

# %%
t = false_alarm / (false_alarm + miss)
t, rl.cost_threshold(miss=9, false_alarm=1)

# %% tags=["hide-input"]
risk = np.linspace(0, 0.3, 100)
fig, ax = plt.subplots()
ax.plot(risk, risk * miss, color=rl.plots.PURPLE, label="Do not flag")
ax.plot(risk, (1 - risk) * false_alarm, "--", color=rl.plots.GREEN, label="Flag the patient")
ax.vlines(t, 0, t * miss, color=rl.plots.GREY, linestyle=":")
ax.set(xlabel="The patient's risk", ylabel="Expected cost", xlim=(0, 0.3), ylim=(0, None))
ax.set_title(f"Above a risk of {t:g}, flagging is the cheaper choice")
ax.legend(loc="upper left")
rl.plots.show(f"One expected cost rises with the risk and one falls. They cross at {t:g}.")

# %% [markdown]
# So the answer is **{{0.1 = t}}**, or 1 in 10. It is not 1 in 9: the ratio of the costs gives the
# *odds* at the threshold, one death to nine survivors. Pauker and Kassirer (1975) brought this rule to
# medicine, where $t$ is called the *threshold probability*. Three things are worth noticing.
#
# - Only the ratio of the costs matters. The usual threshold of 0.5 says that they are equal.
# - The prevalence is not in the formula. It is already in the risks.
# - At $p = t$ the two choices tie. This course always flags a tie, with `>=`.
#
# {{ask: quick-cost-threshold}}
#
# ## The rule on real patients
#
# We apply it to the unweighted logistic regression of [lesson 7](07_ifw_shift.ipynb), which predicts
# death within 30 days. Each risk is out of fold, from a fit that never saw that patient.

# %%
study = rl.heart_failure_study(models=["GLM", "GLM, ifw"])
oof = study[study["model"] == "GLM"]
y, p = oof["observed"], oof["prob"]
died, flagged = (y == 1).rename("died"), (p >= t).rename("flagged")
pd.crosstab(died, flagged)

# %% [markdown]
# Three rates sum up this table, and each divides by something different.
#
# - **Sensitivity**: of the events, the share that we flagged.
# - **Specificity**: of the non-events, the share that we did not flag. It is 1 minus lesson 2's false positive rate.
# - **Positive predictive value**, or **PPV**: of those flagged, the share that were events.

# %%
print(f"sensitivity  {flagged[died].mean():.4f}")
print(f"specificity  {(~flagged)[~died].mean():.4f}")
print(f"PPV          {died[flagged].mean():.4f}")

# %% [markdown]
# We catch {{23 = (flagged & died).sum()}} of the {{35 = died.sum()}} deaths, and raise
# {{95 = (flagged & ~died).sum()}} false alarms. About four flags in five are wrong.
# {{check: 0.18 < died[flagged].mean() < 0.22}} That is no failure of the rule: we said that one
# death caught is worth up to nine false alarms.
#
# {{ask: quick-share-of-flags}}
#
# `rl.at_threshold` gives these rates and the counts behind them. We add up the total cost. Then we
# compare it with that of the usual threshold, and of the two policies that need no model.


# %%
def report(risks, threshold):
    result = rl.at_threshold(y, risks, threshold)
    result["cost"] = miss * result["missed"] + false_alarm * result["false_alarms"]
    return result.drop(["npv", "caught", "cleared"])  # entries that we do not need


rules = {"unweighted at 0.1": report(p, t), "unweighted at 0.5": report(p, 0.5)}
pd.DataFrame(rules).T

# %%
nobody, everyone = miss * died.sum(), false_alarm * (~died).sum()
print(f"flagging nobody costs {nobody}, and flagging everyone {everyone}")

# %% [markdown]
# In this sample the cost threshold is the cheapest of the four, at {{203 = report(p, t)["cost"]}}. With
# 35 deaths, its advantage over flagging everyone could be chance, as lesson 12 will show. The threshold
# of
# 0.5 has much higher accuracy, {{88% = report(p, 0.5)["accuracy"]}} against
# {{64% = report(p, t)["accuracy"]}}, and it costs more than simply flagging everyone.
# {{check: report(p, t)["cost"] < everyone < report(p, 0.5)["cost"] < nobody}} Accuracy counts both
# errors alike, which is just what the staff told us not to do.
#
# Costs are seldom known exactly, so try others. The dashed line is the cheaper of flagging everyone
# and flagging nobody. The diamond shows the total cost at the cost threshold. For which costs does it fall below the line?

# %%
rl.explore.cost_threshold()

# %% [markdown]
# In this sample, the model saves cost over a middle range. When a miss costs 15, following it is already
# worse than flagging
# everyone.{{check: 15 * (died & (p < 1 / 16)).sum() + (~died & (p >= 1 / 16)).sum() > everyone}}
# The formula assumes that the risks are right, and [lesson 8](08_calibration.ipynb) found more deaths
# among this model's lowest risks than it had predicted.
#
# ## Why not take the lowest point of the curve?
#
# The diamond is seldom at the very bottom. It is tempting to try every threshold and keep the
# cheapest. To see how steady that choice would be, search in steps of 1% on each of 1,000 **bootstrap
# resamples**. A resample has 294 rows, drawn at random from our 294. A row can be drawn more than once.

# %%
grid = np.arange(1, 51) / 100
flags = p.to_numpy()[:, None] >= grid  # a row for each patient, a column for each threshold
costs = np.where(died.to_numpy()[:, None], miss * ~flags, false_alarm * flags)
samples = np.random.RandomState(2026).randint(len(y), size=(1000, len(y)))
winners = np.array([grid[costs[rows].sum(axis=0).argmin()] for rows in samples])
low, high = np.quantile(winners, [0.05, 0.95])

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 3.2))
ax.bar(*np.unique(winners, return_counts=True), width=0.008, color=rl.plots.BLUE)
ax.axvline(t, color="black", linestyle="--", linewidth=1, label="From the costs")
ax.set(xlabel="Cheapest threshold in the sample", ylabel="Bootstrap samples")
ax.set_title(f"The cheapest threshold varies, mostly between {low:.2f} and {high:.2f}")
ax.legend()
rl.plots.show("Bars are scattered over a wide range of thresholds, on both sides of 0.1.")

# %% [markdown]
# In 90% of the resamples, the cheapest threshold lies between {{0.04 = low}} and {{0.21 = high}}. On our
# own patients the search picks {{0.08 = grid[costs.sum(axis=0).argmin()]}} and saves
# {{3 = report(p, t)["cost"] - costs.sum(axis=0).min()}}, less than the cost of one miss. With so few
# deaths, the winner depends on where a handful of them happen to fall. Its cost is also optimistic,
# since it was chosen and scored on the same rows. A searched threshold is a tuned setting like any
# other, and needs fresh rows to judge it ([lesson 4](04_out_of_fold.ipynb)).
#
# ## Weighting acts like a lower threshold
#
# Many people do something else. They fit with inverse-frequency weights (ifw), counting each event
# $r = n_0 / n_1$ times, and keep the threshold at 0.5.

# %%
weighted = study.loc[study["model"] == "GLM, ifw", "prob"]
rules["weighted at 0.5"] = report(weighted, 0.5)
rules["unweighted at the prevalence"] = report(p, y.mean())
pd.DataFrame(rules).T

# %% [markdown]
# The weighted model lands near our rule, with a sensitivity of
# {{0.5143 = report(weighted, 0.5)["sensitivity"]}}, a specificity of
# {{0.7066 = report(weighted, 0.5)["specificity"]}} and a PPV of {{0.1915 = report(weighted, 0.5)["ppv"]}}.
# Its sensitivity and specificity are nearer still to the last row's, and
# [lesson 9](09_prior_correction.ipynb) tells us
# why.{{check: ((p >= y.mean()) != (weighted >= 0.5)).sum() < (flagged != (weighted >= 0.5)).sum()}} The
# weights multiply the odds by about $r$. A weighted risk of 0.5 means weighted odds of 1. The unweighted
# odds are then $1/r$. As a risk, that is
#
# $$\frac{1}{1 + r} = \frac{n_1}{n_1 + n_0} = \pi, \text{ the prevalence.}$$

# %%
agree = (p >= y.mean()) == (weighted >= 0.5)
print(f"same decision for {agree.sum()} of {len(y)} patients")

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 4.2))
ax.scatter(p[agree], weighted[agree], s=12, color=rl.plots.GREY, alpha=0.5, label="Same decision")
ax.scatter(p[~agree], weighted[~agree], s=30, color=rl.plots.PURPLE, marker="x", label="Different")
ax.axvline(y.mean(), color=rl.plots.BLUE, ls="--", lw=1, label="Unweighted at the prevalence")
ax.axhline(0.5, color=rl.plots.ORANGE, linewidth=1, label="Weighted at 0.5")
ax.set(xlabel="Unweighted risk", ylabel="Weighted risk")
ax.set_title(f"The two rules agree on {agree.sum()} of {len(y)} patients")
ax.legend(loc="lower right")
rl.plots.show("Points follow one rising curve, through the spot where the thresholds cross.")

# %% [markdown]
# They differ on {{20 = (~agree).sum()}} patients, because the weights also changed the coefficients. The
# difference in cost comes mostly from {{2 = report(weighted, 0.5)["missed"] - report(p, y.mean())["missed"]}}
# more misses, which is too few to rank the two.
#
# Now compare $1 / (1 + r)$ with the cost threshold. For a logistic regression of about the right form,
# **using ifw and 0.5 says that a miss costs about $r$ false alarms.** Here $r$ is
# {{7.4 = (~died).sum() / died.sum()}}, which happens to be
# close to the staff's 9. At a prevalence of 1 in 1,000 it would be 999, whatever the real costs were. How
# rare an event is does not tell you how much it matters.
#
# An explicit threshold also leaves the risks undistorted, and can be changed
# tomorrow without a refit.
#
# {{ask: quick-cost-in-the-weights}}
#
# ## The trap: a cost threshold on distorted risks
#
# One colleague weights the model "because the classes are imbalanced". Another sets the threshold
# to 0.1 "because a miss costs nine false alarms". Each step sounds sensible.

# %%
pd.DataFrame({"weighted at 0.1": report(weighted, t)}).T

# %% [markdown]
# Together they flag {{263 = (weighted >= t).sum()}} of the {{294 = len(y)}} patients, and the cost
# rises to {{248 = report(weighted, t)["cost"]}}, hardly better than flagging everyone. The deaths
# have been favoured twice. Which corrected risk does a weighted risk of 0.1 stand for, and which costs
# would lead to that threshold?

# %%
real = rl.prior_correct(t, ratio=(~died).sum() / died.sum())
print(f"real threshold {real:.4f}, as if a miss cost {(1 - real) / real:.1f} false alarms")

# %% [markdown]
# That is the staff's 9 times the weights' {{7.4 = (1 - real) / real / miss}}, a cost that nobody chose.
# The derivation assumed that $p$ is the real chance of the event. So undo the weights first, fold by
# fold, as in lesson 9.

# %%
counts = rl.fold_counts(y, oof["fold"])
r = (counts["train_size"] - counts["train_events"]) / counts["train_events"]
corrected = rl.prior_correct(weighted, oof["fold"].map(r))
pd.DataFrame({"corrected at 0.1": report(corrected, t)}).T

# %% [markdown]
# The cost is back to {{207 = report(corrected, t)["cost"]}}, beside the unweighted model's
# {{203 = report(p, t)["cost"]}}. It would have been simpler to leave the weights out.
#
# ## What you may conclude
#
# - If the risks are calibrated and the costs are the same for every case, no other threshold on
#   those risks has a lower expected cost than the cost threshold.
# - Any threshold $t$ on calibrated risks implies a cost: a miss is worth $(1 - t) / t$ false alarms.
#   Ask whether the people affected would agree.
# - A rule has to beat both flagging everyone and flagging nobody.
#   [Lesson 12](12_net_benefit.ipynb) makes that comparison over a range of costs.
#
# ## What you may not conclude
#
# - That weighting made a better model because sensitivity rose. A lower threshold does that too.
# - That the cost threshold suits weighted or otherwise miscalibrated risks.
# - That a low PPV or a low accuracy shows a bad rule, or that the cheapest threshold in one sample
#   will be the cheapest in the next.
#
# ## Further reading
#
# - Pauker and Kassirer (1975),
#   [Therapeutic decision making: a cost-benefit analysis](https://doi.org/10.1056/NEJM197507312930505).
#   It derives the threshold for a doctor who must decide whether to treat.
# - Elkan (2001), [The foundations of cost-sensitive learning](https://cseweb.ucsd.edu/~elkan/rescale.pdf).
#   It reaches the same rule in the language of machine learning, and links it to rebalancing the classes.
# - Wynants and colleagues (2019),
#   [Three myths about risk thresholds for prediction models](https://doi.org/10.1186/s12916-019-1425-3).
#   It explains why a threshold should come from the costs, and not from a search in the data.

# %% [markdown]
# Now try the [exercises](../exercises/10_cost_thresholds.ipynb). Then
# [lesson 11](11_recalibration.ipynb) corrects risks for which no formula exists.
