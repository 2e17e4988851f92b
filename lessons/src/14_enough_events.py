# %% [markdown]
# # 14. How many events are enough?
#
# In [lesson 7](07_ifw_shift.ipynb), a logistic regression predicted 35 deaths among 294 patients
# with a pooled AUC of about 0.7. Other patients would have given another figure. **How far from the
# model's true AUC could ours be?**
#
# {{ask: guess-auc-margin}}
#
# By the end of this lesson you will be able to
#
# - put an interval on a score, and on the difference between two models,
# - work out how many events a test set needs,
# - work out how many events a new model needs, and say when that formula is too optimistic.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## The events set the width
#
# Begin with a simpler score than the AUC. The sensitivity is the share of the events that a model
# flags. Suppose that a test set has $n_1$ events, and that a share $s$ of them are flagged. Another test
# set would give another share. The **standard error** says how much it typically varies:
#
# $$\text{standard error} = \sqrt{\frac{s\,(1 - s)}{n_1}}.$$
#
# The **margin** is 1.96 standard errors. The estimate plus or minus its margin is a 95% **confidence
# interval**: a range made so that, in 95% of test sets, it contains the true value.

# %%
s = 0.8
for n_1 in [25, 100, 400]:
    print(f"{n_1:3} events: sensitivity {s} ± {1.96 * np.sqrt(s * (1 - s) / n_1):.2f}")

# %% [markdown]
# This simple interval is for planning. In a report, give Wilson's. The non-events are not in the formula
# at all. And to halve the margin, you need four times the events.
#
# To plan a test set, choose the margin that you can accept, and solve for $n_1$:
#
# $$n_1 = s\,(1 - s) \left(\frac{1.96}{\text{margin}}\right)^2.$$
#
# Round up. Then count the rows that it takes to find so many events. Say that we expect a sensitivity
# of 0.8 and want a margin of 0.05, and that 1 row in 50 is an event.

# %%
events = int(np.ceil(s * (1 - s) * (1.96 / 0.05) ** 2))
print(f"{events} events, in about {events * 50:,} rows")

# %% [markdown]
# {{ask: quick-events-for-a-narrower-margin}}
#
# Many test sets are far smaller than that. Suppose that a study has 200 rows with 10 events, and holds
# out 40 rows at random. It expects 2 events among them, and it may get none. Then it has no sensitivity
# and no AUC. [Lesson 3](03_empty_folds.ipynb) gave the exact chance of that.
#
# Or it may get 2 events, and flag both. With $s = 1$ our formula gives a margin of 0, which is absurd.
# With few events, use Wilson's interval ([lesson 8](08_calibration.ipynb)) instead.

# %%
no_events = rl.empty_fold_probability(200, 10, 40, method="hypergeometric")
low, high = rl.proportion_interval(2, 2)  # 2 flagged, of 2 events
print(f"chance of no events: {no_events:.2f}")
print(f"2 of 2 flagged: sensitivity from {low:.2f} to {high:.2f}")

# %% [markdown]
# A perfect result still allows a sensitivity of {{34% = low}}. This is why we cross-validate when events
# are few: every event is then tested once.
#
# ## An interval for the AUC
#
# Here are the out-of-fold risks of three models. GLM is lesson 7's plain logistic regression, and "GLM,
# ifw" is the same with weights. GLMNET, from that lesson's optional part, is a lasso tuned by the
# one-standard-error rule. We start with GLM.

# %%
study = rl.heart_failure_study(models=["GLM", "GLM, ifw", "GLMNET"])
risks = {name: rows["prob"].to_numpy() for name, rows in study.groupby("model", sort=False)}
y, folds = study.loc[study["model"] == "GLM", ["observed", "fold"]].to_numpy().T
p = risks["GLM"]

# %% [markdown]
# The AUC is the share of pairs, one event and one non-event, that the model puts in the right order.
# For each event, find the share of the non-events with a lower risk. For each non-event, find the share
# of the events with a higher risk. The mean of either set of shares is the AUC. Here it
# is the pooled AUC, since we compare risks from all the folds.


# %%
def shares(y, p):
    gaps = p[y == 1, None] - p[y == 0]
    right = (gaps > 0) + 0.5 * (gaps == 0)  # a tie counts half
    return right.mean(axis=1), right.mean(axis=0)


of_events, of_others = shares(y, p)
print(f"mean of {len(of_events)} events' shares       {of_events.mean():.3f}")
print(f"mean of {len(of_others)} non-events' shares  {of_others.mean():.3f}")

# %% [markdown]
# A **variance** is a standard deviation squared. The variance of a mean is the variance of its values,
# divided by their number. The AUC varies with the events that we happened to sample, and also with the
# non-events. The two variances add, and the square root of their sum is the standard error. This is the
# method of DeLong and colleagues (1988).


# %%
def variance_of_mean(values):
    return values.var(ddof=1) / len(values)


from_events, from_others = variance_of_mean(of_events), variance_of_mean(of_others)
error = np.sqrt(from_events + from_others)
print(f"pooled AUC {of_events.mean():.2f} ± {1.96 * error:.2f}")
print(f"share of the variance due to the events: {from_events / error**2:.0%}")

# %% [markdown]
# That is a first answer to the opening question: **about 0.1 either way**. The next section widens it a
# little.{{check: 0.09 < 1.96 * error < 0.11}} Once
# again the events set the width. A million more survivors would only bring the margin from
# {{0.102 = 1.96 * error}} down to {{0.098 = 1.96 * from_events**0.5}}.
#
# ## What the interval is for
#
# We spoke of the "true AUC". That can mean two things.
#
# - The AUC of **the fitted model**. Fit it to all our 294 patients, and then use it on a great many new
#   patients of the same kind. A hospital that will use this model needs this AUC.
# - The AUC of **the method**. Fit a logistic regression to many different sets of 294 patients, and
#   average the AUCs of all those models. Someone who asks which method is better needs this one.
#
# The intervals in this lesson are for the fitted model. They say nothing about another hospital or
# another year.
#
# DeLong's interval assumes that the model was fixed before these patients were seen. Ours was not: each
# patient helped to train nine of the ten fits. So our AUC varies more than that interval allows.
#
# Nadeau and Bengio (2003) published a correction that roughly doubles the variance. They made it for the
# method's score. We borrow it, and checked by simulation how often the interval contains the fitted
# model's AUC. Doubling was about right for a weak model and too much for a strong one. So
# `rl.score_intervals` adds less of it when the AUC is well above 0.5. **That last step is our own rule,
# and not a published method.** The page *Intervals* in rarelearn's documentation gives the rule, and its measured results.
#
# Pass the `folds` whenever risks are out of fold. The helper then makes this adjustment. Its AUC is then
# **within folds**: it uses only pairs from the same fold. That is like lesson 2's fold mean, but each
# fold counts by its number of events. Here it happens to be close to the pooled AUC. We use it in the
# comparisons below. The
# sensitivity below is for a threshold of 0.1.

# %%
scores = rl.score_intervals(y, p, threshold=0.1, folds=folds)
scores.round(3)

# %% [markdown]
# The AUC could be anywhere from {{0.55 = scores.low["auc"]}} to {{0.81 = scores.high["auc"]}}. Like
# Wilson's, these intervals are not symmetric, and they never leave the range from 0 to 1.
#
# ## Do the models differ?
#
# **The trap is to compare two models by whether their intervals overlap.** Both were scored on the same
# patients, and a death that surprises one model usually surprises the other. That shared variation widens
# both intervals, but it cancels in the difference. So make a **paired** comparison: subtract patient by
# patient, and then take the standard error. Here it is for the Brier scores of GLMNET and GLM.

# %%
lasso, plain = (y - risks["GLMNET"]) ** 2, (y - p) ** 2
unpaired = np.sqrt(variance_of_mean(lasso) + variance_of_mean(plain))
paired = np.sqrt(variance_of_mean(lasso - plain))
print(f"difference {np.mean(lasso - plain):.3f}")
print(f"standard error: as if on different patients {unpaired:.3f}, paired {paired:.3f}")

# %% [markdown]
# Pairing cuts the standard error to about a third.{{check: 0.3 < paired / unpaired < 0.38}} Even so, this
# difference is less than one standard error.{{check: np.mean(lasso - plain) < paired}}
# `rl.score_differences` does the pairing for us, with the adjustment for refitting. It gives the first
# model's score minus the second's.

# %%
rivals = ["GLM, ifw", "GLMNET"]
gaps = pd.concat({name: rl.score_differences(y, risks[name], p, folds=folds) for name in rivals})
gaps = gaps.drop("sensitivity", level=1)
gaps.round(3)

# %% tags=["hide-input"]
fig, panels = plt.subplots(1, 2, sharey=True, figsize=(7.2, 2.4))
labels = {"auc": "AUC minus GLM's (left is worse)", "brier": "Brier minus GLM's (right is worse)"}
for ax, (score, label) in zip(panels, labels.items(), strict=True):
    gap, low, high = gaps.xs(score, level=1).to_numpy().T
    ax.errorbar(gap, rivals, xerr=[gap - low, high - gap], fmt="o")
    ax.axvline(0, color=rl.plots.GREY, linestyle="--", linewidth=1)
    ax.locator_params(axis="x", nbins=4)
    ax.set(xlabel=label, ylim=(1.5, -0.5))
fig.suptitle("35 deaths show the harm of weighting, and leave the rest open")
rl.plots.show("Four paired intervals. Only the weighted model's Brier gap is clear of 0.")

# %% [markdown]
# - **The weighted model has a clearly worse Brier score.**{{check: gaps.low["GLM, ifw", "brier"] > 0.05}} A
#   large fault shows even with few events.
# - **Its AUC is close to GLM's.** The two models rank the patients much alike, so the paired interval is
#   narrow.{{check: -0.05 < gaps.low["GLM, ifw", "auc"] < 0 < gaps.high["GLM, ifw", "auc"] < 0.05}}
# - **GLMNET's AUC is lower by {{0.12 = -gaps.difference["GLMNET", "auc"]}}, and the interval just includes
#   0.**{{check: 0 < gaps.high["GLMNET", "auc"] < 0.04}} That does not make the two models equal: GLMNET could be worse by
#   {{0.26 = -gaps.low["GLMNET", "auc"]}}.
#
# The last result depends on the adjustment for refitting. Without any adjustment, the interval would just
# exclude 0. When a conclusion depends on such a choice, say so. These patients suggest that GLMNET ranks worse,
# but they do not settle it. (This GLMNET kept no predictor in 4 of the 10 folds, as lesson 7 found. The
# result is not about the lasso in general.)
#
# {{ask: quick-paired-margin}}
#
# ## Planning a new model
#
# So far we have counted the events needed to *score* a model. How many does it take to *fit* one?
#
# An old rule asks for ten **events per variable**. "Variable" really means **parameter**: each coefficient
# that you consider, even if selection later drops it. The intercept is not counted. A predictor that names one of
# four regions (a **category** with four **levels**) counts as three, since each region but one needs a
# coefficient. Our patients have {{3.2 = 35 / 11}} events for each of 11 parameters.
#
# One number cannot suit every problem, because weak predictors need more data than strong ones.
# So Riley and colleagues (2019) start from the strength that you expect, as a **Cox–Snell $R^2$**. That is
# $1 - e^{-2g}$, where $g$ is how far the model's mean log loss lies below the baseline's. It is 0 for a model
# that knows nothing. With a rare outcome, even a perfect model stays far below 1.
#
# They ask for enough rows to meet three criteria.
#
# 1. **Shrinkage.** There is little overfitting to correct: the calibration slope $S$ on new rows
#    ([lesson 11](11_recalibration.ipynb)) is expected to be at least 0.9.
# 2. **Optimism.** $R^2$ is higher on the training rows than on new rows. That gap must be at most 5% of
#    the largest possible $R^2$.
# 3. **Overall risk.** The prevalence is known to within 5 percentage points. For a rare outcome this
#    asks very little.
#
# For the first, the number of rows is
#
# $$n = \frac{\text{parameters}}{(S - 1) \log(1 - R^2 / S)}.$$
#
# For patients like ours, an AUC of 0.7 means an $R^2$ of about 0.055. `rl.sample_size` works out all three
# criteria. It takes either `r2` or `auc`.
# {{check: abs(rl.sample_size(auc=0.7, parameters=11, prevalence=0.12)["required"] / rl.sample_size(r2=0.055, parameters=11, prevalence=0.12)["required"] - 1) < 0.02}}

# %%
print(f"by hand: {11 / ((0.9 - 1) * np.log(1 - 0.055 / 0.9)):.1f} rows")
needed = rl.sample_size(r2=0.055, parameters=11, prevalence=0.12)
needed.to_frame()

# %% [markdown]
# Round up, and take the largest. That is {{6 = needed["required"] / 294}} times the patients that we have, with
# about {{209 = needed["required"] * 0.12}} deaths. If you cannot collect more rows, consider fewer parameters.
# Choose them from what is known of the subject, before you look at the outcomes.
#
# Use the slider to answer two questions. How many parameters could 35 deaths support? And when the
# prevalence falls, which changes more: the rows needed, or the events?

# %%
rl.explore.events_needed()

# %% [markdown]
# At this AUC, 35 deaths support only one parameter. Even two take about
# {{38 = rl.sample_size(auc=0.7, parameters=2, prevalence=0.12)["required"] * 0.12}}
# events. As the outcome gets rarer, the rows needed grow very fast, while the events needed change little.
#
# ## Trap: trusting the formula for a strong model
#
# In the shaded part of the figure, a strong model seems to need very few events. Take one of Riley's own
# examples: a study with 24 parameters and a
# prevalence of 0.174, which expects an $R^2$ of 0.288.

# %%
strong = rl.sample_size(r2=0.288, parameters=24, prevalence=0.174)["required"]
print(f"{strong} rows, with {strong * 0.174 / 24:.1f} events per variable")

# %% [markdown]
# Let us see why the helper warns us. The criteria aim at a mean calibration slope of at least 0.9, and we can
# test that. We simulate this study, with an intercept and coefficients chosen to give its prevalence and $R^2$.

# %%
from sklearn.linear_model import LogisticRegression

rng = np.random.RandomState(2026)


def simulate(n):
    X = rng.normal(size=(n, 24))
    risk = expit(-2.647 + 0.452 * X.sum(axis=1))
    return X, (rng.uniform(size=n) < risk).astype(int), risk


X_new, y_new, true_risk = simulate(20_000)
print(f"prevalence {y_new.mean():.2f}, AUC of the true risks {rl.auc(y_new, true_risk):.2f}")

# %% [markdown]
# Now fit 30 models at that size, and 30 at twice that size. Measure each one's calibration slope on
# the new rows.
# {{check: abs(1 - np.exp(-2 * (rl.log_loss(y_new, np.full(len(y_new), y_new.mean())) - rl.log_loss(y_new, true_risk))) - 0.288) < 0.01}}

# %%
logistic = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)


def slope_after_fitting(n):
    X, y, _ = simulate(n)
    return rl.calibration_line(y_new, logistic.fit(X, y).predict_proba(X_new)[:, 1])["slope"]


slopes = {n: np.mean([slope_after_fitting(n) for _ in range(30)]) for n in [strong, 2 * strong]}
for n, slope in slopes.items():
    print(f"{n:4} rows: mean calibration slope {slope:.2f}")

# %% [markdown]
# At {{662 = strong}} rows the mean slope is only {{0.83 = slopes[strong]}}. It takes about twice the rows to
# reach 0.9.{{check: 0.89 < slopes[2 * strong] < 0.93}}
#
# Pavlou and colleagues (2024) studied this. They found that the formula works well for an AUC below 0.8. At
# an AUC of {{0.85 = 85 / 100}} they needed at least 50% more rows, and at 0.9 at least twice as many. So for a strong
# model, plan for more rows than the formula gives, or simulate your study as we just did.
#
# ## What you may conclude
#
# - With a few dozen events, an AUC near 0.7 is known only to 0.1 or more either way. Report the interval.
# - A paired interval that does not include 0 is evidence that two fitted models differ, provided that you
#   did not search through many comparisons to find it.
# - How many events are enough depends on the job. For scoring, it depends on the margin that you can
#   accept. For fitting, it depends on the parameters and the strength of the predictors.
#
# ## What you may not conclude
#
# - That models are equally good because their intervals overlap, or because a difference includes 0.
# - That one method is better than another in general, because its fitted model was better here.
# - That meeting Riley's criteria ensures a good model. They are approximate minimums for a logistic
#   regression. They rest on your guess of its strength, and they are too low for a strong model.
#
# ## Optional: does 95% mean 95%?
#
# The **coverage** of an interval is the share of samples in which it contains the true value. It should be
# 95%, but the formulas are approximations, made for plenty of events. For a sensitivity we can work the
# coverage out exactly. List every number of events that the model could flag, with its chance. Then add up
# the chances of those whose interval holds the truth. We average over true sensitivities from 0.6 to 0.9.

# %%
from scipy.stats import binom

truth = np.linspace(0.6, 0.9, 61)[:, None]
coverage = {}
for m in [10, 35, 100]:
    flagged = np.arange(m + 1)
    chance, s = binom.pmf(flagged, m, truth), flagged / m
    simple = abs(s - truth) <= 1.96 * np.sqrt(s * (1 - s) / m)
    low, high = rl.proportion_interval(flagged, m)
    holds = {"simple": simple, "Wilson": (low <= truth) & (truth <= high)}
    coverage[m] = {name: (chance * held).sum(axis=1).mean() for name, held in holds.items()}
coverage = pd.DataFrame(coverage).rename_axis(columns="events")
coverage.round(2)

# %% [markdown]
# With 10 events, the simple "95%" interval holds the truth only {{85% = coverage[10]["simple"]}} of the time. A few
# events often agree by chance, and then the standard error is too small just when the estimate is wrong.
# Wilson's interval is close to 95% at every size.{{check: (coverage.loc["Wilson"] - 0.95).abs().max() < 0.01}} With
# 100 events, the simple one is good enough for planning.{{check: coverage[100]["simple"] > 0.935}}
#
# ## Further reading
#
# - Riley and colleagues (2020),
#   [Calculating the sample size required for developing a clinical prediction model](https://doi.org/10.1136/bmj.m441).
#   A readable guide to the criteria that they published in 2019.
# - Pavlou and colleagues (2024),
#   [An evaluation of sample size requirements for developing risk prediction models with binary outcomes](https://doi.org/10.1186/s12874-024-02268-5).
#   Where the formula fails, and how to plan by simulation.
# - Bates, Hastie and Tibshirani (2024),
#   [Cross-validation: what does it estimate and how well does it do it?](https://doi.org/10.1080/01621459.2023.2197686)
#   A harder paper, on the fitted model and the method, and on why simple intervals are too narrow.

# %% [markdown]
# Now try the [exercises](../exercises/14_enough_events.ipynb). Then
# [lesson 15](15_your_own_data.ipynb) applies all the lessons so far to a table of your own.
