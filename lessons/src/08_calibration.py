# %% [markdown]
# # 8. Calibration curves
#
# A model tells 29 patients that their risk of dying this month is about 4%. Three of them die,
# which is 10%: more than twice what it said. **Is the model wrong?**
#
# {{ask: guess-three-deaths}}
#
# By the end of this lesson you will be able to
#
# - build a calibration curve by hand, from groups and as a smooth line,
# - read it together with its intervals and the spread of the risks,
# - tell a real fault from the sampling variation that few events always bring.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## What calibration means
#
# A model is **calibrated** if its risks mean what they say. Of all the patients to whom it gives
# 20%, about 20% have the event. The same holds at every other risk.
#
# We will examine the two logistic regressions of [lesson 7](07_ifw_shift.ipynb), which predict death
# within 30 days in patients with heart failure. One is unweighted. The other was fitted with
# inverse-frequency weights (ifw), which make the deaths count for as much as all the survivors.
# Each risk is out of fold: it comes from a fit that never saw that patient. `rl.heart_failure_study`
# returns those risks, under the names `GLM` and `GLM, ifw`.

# %%
study = rl.heart_failure_study(models=["GLM", "GLM, ifw"])
oof = study[study["model"] == "GLM"]
y, p = oof["observed"], oof["prob"]
weighted = study.loc[study["model"] == "GLM, ifw", "prob"]
print(f"{y.sum()} deaths among {len(y)} patients: prevalence {y.mean():.3f}")
print(f"mean risk: unweighted {p.mean():.3f}, weighted {weighted.mean():.3f}")

# %% [markdown]
# The unweighted model's mean risk is close to the prevalence. Lesson 7 showed that its intercept
# almost forces that. Its risks could still be too low for some patients and too high for others.
#
# We cannot check one patient's risk, since the patient either dies or does not. So we sort the
# patients by risk, and cut them into ten groups of about equal size. Then we compare each group's
# mean risk with the share of it that died.

# %%
group = np.ceil(10 * p.rank() / len(p)).astype(int).rename("group")  # 1 for the lowest tenth
by_hand = oof.groupby(group).agg(
    count=("observed", "size"),
    events=("observed", "sum"),
    mean_prob=("prob", "mean"),
    observed=("observed", "mean"),
)
by_hand

# %% [markdown]
# Group 4 holds the patients of the opening question. There are {{29 = by_hand.loc[4, "count"]}} of them,
# with a mean risk of {{4.4% = by_hand.loc[4, "mean_prob"]}} and {{3 = by_hand.loc[4, "events"]}} deaths.
#
# ## How far can chance move a group?
#
# Suppose that their risks are exactly right. Then we can simulate their month as often as we like.
# Each patient dies with just the probability that the model gave.

# %%
risks = p[group == 4].to_numpy()
rng = np.random.RandomState(2026)
deaths = (rng.uniform(size=(20_000, len(risks))) < risks).sum(axis=1)
print(f"no deaths {np.mean(deaths == 0):.0%}   three or more {np.mean(deaths >= 3):.0%}")

# %% [markdown]
# There is the answer. Even with perfect risks, three deaths or more come in
# **{{13% = np.mean(deaths >= 3)}}** of the months. The
# model expects only {{1.3 = risks.sum()}} deaths here, and deaths come in whole numbers. This group
# cannot tell a risk of 4% from one of 10%.
#
# ## An interval for each group
#
# So ask the opposite question: *which true risks could easily have produced what we saw?*
#
# Suppose that $n$ rows share a true risk $q$. Their observed share typically differs from it by about
# $\sqrt{q(1-q)/n}$, which is its standard error. In about 95% of samples it differs by less than 1.96
# standard errors. (That figure comes from the normal distribution.)
#
# {{ask: quick-group-standard-error}}
#
# Now try every $q$. For each, calculate its standard error. Keep it if the share that we saw is within
# 1.96 standard errors of it.


# %%
def plausible(events, rows):
    q = np.linspace(0, 1, 100_001)
    kept = q[np.abs(events / rows - q) <= 1.96 * np.sqrt(q * (1 - q) / rows)]
    return kept.min(), kept.max()


for events in [3, 0]:
    low, high = plausible(events, 29)
    print(f"{events} of 29: from {low:.3f} to {high:.3f}")

# %% [markdown]
# This is the 95% **Wilson interval**, published in 1927, which `rl.proportion_interval` finds by formula.
# {{check: np.allclose(plausible(3, 29), rl.proportion_interval(3, 29), atol=1e-4)}} For our group it
# includes the model's {{4.4% = risks.mean()}}, and much else.
#
# You may know a simpler interval: the observed share, plus or minus 1.96 standard errors worked out
# *from that share*. Avoid it when events are few. With no deaths it runs from 0 to 0, as if 29 survivors
# proved that nobody can die. Wilson's still allows a risk of up to {{12% = high}}.
#
# Wilson's interval has a weakness too. An interval's **coverage** is the share of samples in which it
# contains the true value. We can measure it by simulating groups of 29, at several true risks.

# %%
coverage = {}
for expected in [0.15, 0.5, 1, 2, 10]:
    q = expected / 29
    low, high = rl.proportion_interval(rng.binomial(29, q, size=20_000), 29)
    coverage[expected] = np.mean((low <= q) & (q <= high))
    print(f"{expected:4} events expected: coverage {coverage[expected]:.0%}")

# %% [markdown]
# With an event or more expected, the coverage is close to 95%. But where a group expects
# 0.15 events, it is only {{86% = coverage[0.15]}}. A single death then lifts the whole interval above the
# true risk, and that happens in about 1 sample in {{7 = 1 / (1 - coverage[0.15])}}.
# {{check: rl.proportion_interval(1, 29)[0] > 0.15 / 29}} So do not blame a model for one event in a group
# that expected almost none. With rare outcomes, the lowest groups are often like that.
#
# ## The curve
#
# `rl.calibration_table` makes the groups and their intervals in one step. We have few deaths, so we
# will ask for five groups instead of ten. Groups are also called *bins*.

# %%
table = rl.calibration_table(y, p, bins=5)
table

# %% [markdown]
# Plot `observed` against `mean_prob`, and you have a **calibration curve**. A calibrated model's
# points scatter around the diagonal. A point *below* the diagonal means that the risks were too
# *high*: there were fewer events than the model expected.

# %%
weighted_table = rl.calibration_table(y, weighted, bins=5)

# %% tags=["hide-input"]
ax = rl.plots.calibration(y, p, label="Unweighted", color=rl.plots.BLUE)
rl.plots.calibration(y, weighted, ax=ax, label="Weighted (ifw)", color=rl.plots.ORANGE)
ax.set_title("The weighted model's risks are far too high")
rl.plots.show(
    "Two calibration curves, above histograms of the risks. The unweighted model's stays near "
    "the diagonal. The weighted model's lies far below it, except at its lowest risks."
)

# %% [markdown]
# `rl.plots.calibration(y, p)` draws three things: points, a line and a histogram. The line is a smooth
# estimate, which we explain below. It leaves out the highest and lowest 1% of the risks. Start with the
# points.
#
# In {{4 = (weighted_table["high"] < weighted_table["mean_prob"]).sum()}} of the weighted model's 5 groups,
# the whole interval lies below the diagonal. Its top group was given a mean risk of
# {{76% = weighted_table.loc[5, "mean_prob"]}}, and {{29% = weighted_table.loc[5, "observed"]}} died.
# The gaps are large and they all point one way. Even {{35 = y.sum()}} deaths are enough to show that this
# model is not calibrated.{{check: (weighted_table["observed"] < weighted_table["mean_prob"]).all()}}
#
# The unweighted model's points are much nearer to the diagonal, although the lowest group's interval
# just misses it.{{check: table.loc[1, "low"] > table.loc[1, "mean_prob"]}} But their intervals are wide,
# so they
# could hide large errors.
#
# ### The spread of the risks
#
# The histograms under the curves show where each model's risks lie. They tell you which part of a curve
# matters, and which part has data behind it. The unweighted model gives {{83% = np.mean(p < 0.2)}} of the
# patients a risk below {{0.2 = 1 / 5}}. Only {{24 = (p > 0.3).sum()}} patients are above {{0.3 = 3 / 10}}, so
# the long right-hand part of its line rests on very few people.
#
# The spread also shows something that the curve cannot. The baseline gives everyone the prevalence, so
# on these rows its one point sits exactly on the diagonal. It is calibrated, yet it cannot tell any two
# patients apart. A
# useful model needs risks that are both calibrated and spread out.
#
# ## A smooth curve
#
# Groups have two faults. Their edges are arbitrary, so another number of groups gives another picture.
# And each point hides what happens inside its group. Our top group mixes risks from
# {{19% = p.quantile(0.8)}} to {{90% = p.max()}}.
#
# We can do without fixed edges. Take the 59 lowest risks as a group. Then slide the group up by one patient
# at a time, and work out its point at every step.

# %%
sliding = oof.sort_values("prob")[["prob", "observed"]].rolling(59).mean().dropna()

# %% [markdown]
# The next figure shows that line. It jumps whenever a death enters or leaves the group. `rl.smooth_calibration` gets
# a steadier one by fitting a small model. It is a logistic regression that predicts the outcome from the
# log odds of our model's risk, $\log(p / (1 - p))$. It uses a **spline**: a smooth curve that may bend
# gently. The fit also gives a 95% band.

# %%
smooth = rl.smooth_calibration(y, p)
smooth.iloc[[3, 25, 40, 47]].round(3)

# %% tags=["hide-input"]
ax = rl.plots.smooth_calibration(smooth, label="Smooth curve and its band", color=rl.plots.BLUE)
ax.plot(sliding["prob"], sliding["observed"], color="black", linewidth=0.8, label="Sliding group")
ax.set(xlim=(0, 0.35), ylim=(0, 0.4))
ax.set_title("The unweighted model's lowest risks look too low")
ax.legend(loc="upper center")
rl.plots.show(
    "A smooth curve follows a jagged line. At the lowest risks both lie above the diagonal, and "
    "the smooth curve turns upwards."
)

# %% [markdown]
# Read the band like a group's interval, at any risk that you choose. At each risk taken alone, its coverage
# is near 95%, or a little lower at the smallest risks. But in simulations of studies of our size, which
# we do not show here, about 1 band in 5
# misses the true curve somewhere along its length.
#
# {{ask: quick-read-the-band}}
#
# For our unweighted model, the band lies above the diagonal for risks below about
# {{4% = smooth.index[smooth["low"] > smooth.index].max()}}. The patients whom the model called safest were
# less safe than it said. We would expect that of an overfitted model, whose risks are too extreme.
#
# But be careful at the ends of a smooth curve, where one row can have great influence. The upward turn at the
# far left comes from one death: the patient of [lesson 1](01_log_loss.ipynb) with the extreme enzyme level, whose
# risk was almost 0. Leave that patient out, and look at the curve's lowest risk again.

# %%
worst = p[y == 1].idxmin()
without = rl.smooth_calibration(y.drop(worst), p.drop(worst))
pd.concat({"all patients": smooth.head(1), "all but one": without.head(1)}).round(3)

# %% [markdown]
# The curve there falls from {{15% = smooth["observed"].iloc[0]}} to {{2% = without["observed"].iloc[0]}}.
# {{check: without["observed"].is_monotonic_increasing and rl.datasets.heart_failure(30)[0].loc[worst, "creatinine_phosphokinase"] == 7861}}
# That death explains the upward turn, and it stays in our data. Even without it, the band lies above the
# diagonal for some low risks.{{check: (without["low"] > without.index)[0.015:0.035].all()}} So the low
# risks are probably too low, although few deaths lie behind that. [Lesson 11](11_recalibration.ipynb)
# looks into it.
#
# ## What a perfect model looks like
#
# To judge an uneven curve, you need to know how uneven a perfect model's curve would be. Below, every outcome
# is drawn from exactly the risk that the model gives. The slider starts at our 35 events. Raise the number of
# events until the curves stay close to the diagonal. Then go back to 35, and try 3 groups and 20.

# %%
rl.explore.calibration_noise()

# %% [markdown]
# It takes hundreds of events to draw a tidy curve. Four times as many events only halve the scatter. Fewer
# groups make each point steadier, but errors within a group can then cancel.
#
# More groups give more chances for an interval to miss. Suppose that ten independent intervals each miss 5% of the
# time. Then at least one misses in $1 - 0.95^{10} = {{40\% = 1 - 0.95**10}}$ of studies. (With few events the
# slider's figure differs, because the coverage is not exactly 95%.) So the usual trap is to blame the model for
# one point that is off the diagonal. Look for a pattern across the groups.
#
# ## What you may conclude
#
# - Several intervals, or a long part of the band, well to one side of the diagonal show that the risks are
#   wrong there. They are too high if the curve is below the diagonal, and too low if it is above.
# - The intervals show how large a fault the data could be hiding. Report them, with the number of events and
#   the spread of the risks. They treat the risks as fixed, and leave out how much a new fit would change them.
#
# ## What you may not conclude
#
# - That a model is calibrated because every interval crosses the diagonal. With few events, a badly
#   calibrated model can pass too.
# - That it is not calibrated because the curve is jagged, or because one interval of many misses.
# - That the ends of a smooth curve are reliable, or a group that expects less than one event.
# - Anything about new patients from a curve drawn on the training rows, or on rows that were
#   weighted, dropped or copied to change the prevalence.
#
# Now try the [exercises](../exercises/08_calibration.ipynb). The last one uses the optional section below.
# Then [lesson 9](09_prior_correction.ipynb) brings the weighted model's curve back to the diagonal.
#
# ## Further reading
#
# - Van Calster, McLernon, van Smeden, Wynants and Steyerberg (2019),
#   [Calibration: the Achilles heel of predictive analytics](https://doi.org/10.1186/s12916-019-1466-7).
#   A short guide to why calibration matters, and how to check it.
# - Austin and Steyerberg (2014),
#   [Graphical assessment of internal and external calibration of logistic regression models by using loess smoothers](https://doi.org/10.1002/sim.5941).
#   What smooth calibration curves can detect, using a close relative of our sliding group.
# - Brown, Cai and DasGupta (2001),
#   [Interval estimation for a binomial proportion](https://doi.org/10.1214/ss/1009213286).
#   The coverage of Wilson's interval and its rivals, at every risk.
#
# ## Optional: bins of equal width
#
# Here is a far rarer outcome. An abalone is a sea snail whose shell gains rings as it ages. From its
# size and weight, we predict whether it has exactly 19 rings.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, nineteen = rl.datasets.abalone()
glm = make_pipeline(
    StandardScaler(), LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
)
folds = rl.assign_folds(nineteen, 5, seed=2026)
risk = rl.out_of_fold(glm, X.drop(columns="sex"), nineteen, folds)["prob"]
print(f"{nineteen.sum()} events among {len(nineteen)} abalone: prevalence {nineteen.mean():.2%}")

# %% [markdown]
# Many tools cut the *scale* into equal parts instead of the rows: 0 to 10%, 10% to 20%, and so on.
# scikit-learn's `calibration_curve` calls that `strategy="uniform"`, and has long used it by default.
# For groups of equal size, pass `strategy="quantile"`. The default is due to change, so always name the one you mean.

# %%
from sklearn.calibration import calibration_curve

observed, predicted = calibration_curve(nineteen, risk, n_bins=10, strategy="uniform")
rows = np.histogram(risk, bins=10, range=(0, 1))[0]
pd.DataFrame({"count": rows[rows > 0], "mean_prob": predicted, "observed": observed})

# %% [markdown]
# The function does not return the counts, so we added them. One bin holds {{4,154 = rows[0]}} of the
# {{4,174 = len(nineteen)}} rows, and every event.{{check: nineteen[risk >= 0.1].sum() == 0}} Here is that
# curve beside one from groups of equal size.

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(8.4, 4))
left.plot([0, 0.4], [0, 0.4], "--", color=rl.plots.GREY, linewidth=1)
left.plot(predicted, observed, "o-", color=rl.plots.BLUE, linewidth=1.2)
for x, count in zip(predicted, rows[rows > 0], strict=True):
    left.text(x, -0.025, f"{count:,}", size=8, ha="center")
left.set(
    xlabel="Mean risk", ylabel="Observed share of events", xlim=(-0.03, 0.45), ylim=(-0.04, 0.42)
)
left.set_title("Equal widths, with each point's rows")
rl.plots.calibration(nineteen, risk, ax=right, title="Equal sizes: events rise with the risks")
rl.plots.show("Left, four points lie flat along zero. Right, five follow the diagonal.")

# %% [markdown]
# On the left the model looks useless, but three of the four points rest on {{20 = rows[1:].sum()}} abalone in
# all. On the right are groups of equal size, with the smooth curve as a line. The events rise with the
# same risks, and every interval crosses the diagonal.
# {{check: (t := rl.calibration_table(nineteen, risk, 5))["mean_prob"].between(t["low"], t["high"]).all()}}
# Look at the axes: the whole right-hand panel would fit in a corner of the left.
#
# Groups of equal size hide something too. The top group mixes risks from {{1% = risk.quantile(0.8)}} to
# {{38% = risk.max()}}, so its point says little about the few very high ones. The smooth curve stops
# near {{7% = risk.quantile(0.99)}}, so it says nothing about those rows either. If you mean to act on
# them, count them separately.

# %%
highest = rl.calibration_table(nineteen[risk >= 0.1], risk[risk >= 0.1], bins=1)
highest

# %% [markdown]
# The interval ends just below their mean risk, so these few risks may be too high.
# {{check: 0 < (highest["mean_prob"] - highest["high"]).item() < 0.02}} But we chose this group after
# seeing the outcomes, so check it on new rows.
