# %% [markdown]
# # 1. Who pays the log loss
#
# A hospital ward (one department) has 100 patients, and 2 of them will die this month. A model gives each patient a risk. At
# the end of the month we score it: each patient adds a loss, which is large if the model was
# surprised by what happened. **How much of the total loss comes from those 2 patients?**
#
# {{ask: guess-share-of-two}}
#
# By the end of this lesson you will be able to
#
# - explain why accuracy cannot judge a model of a rare outcome, and why log loss can,
# - work out a log loss by hand, and compare it with that of a model that uses no predictors,
# - find out which rows a log loss comes from.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## Accuracy cannot tell a model from no model
#
# We call the rare outcome an **event** and code it 1. Every other row is a **non-event**, coded 0.
# The share of rows that are events is the **prevalence**.

# %%
y = np.array([1] * 2 + [0] * 98)
y.mean()

# %% [markdown]
# A model gives each row a predicted probability of the event, which we call its **risk**, $p$.
# Our invented model ranks the patients well: it gives both events a much higher risk than everyone else. We will
# compare it with the **baseline**, which knows nothing about any patient. The baseline gives them
# all the same risk, the prevalence. Statisticians call it the *null model*.

# %%
model = np.where(y == 1, 0.20, 0.0163265)  # so that the mean risk equals the prevalence
baseline = np.full(100, y.mean())


# %% [markdown]
# **Accuracy** turns each risk into a yes or a no, usually by asking whether it is at least 0.5. Then
# it counts how often that answer was right.


# %%
def accuracy(y, p):
    return np.mean((p >= 0.5) == y)


accuracy(y, model), accuracy(y, baseline)

# %% [markdown]
# Both score {{98% = accuracy(y, model)}}.{{check: accuracy(y, model) == accuracy(y, baseline)}}
# No risk is as high as 0.5, so both say "no" to everyone and miss both deaths. The score is just the
# share of non-events. All that the model knew was lost when its risks became yes and no.
#
# ## Score the probability of what happened
#
# Ask a different question of each row: *what probability did the model give to the thing that
# then happened?* For an event that is $p$. For a non-event it is $1 - p$.

# %%
given = np.where(y == 1, model, 1 - model)
given[:4]

# %% [markdown]
# If the rows are independent, the probability of all 100 outcomes together is the product of
# these. It is called the **likelihood**, and higher is better.

# %%
given_by_baseline = np.where(y == 1, baseline, 1 - baseline)
print(f"model     {given.prod():.6f}")
print(f"baseline  {given_by_baseline.prod():.6f}")

# %% [markdown]
# Now the two are far apart. The month's outcomes were
# {{144 = given.prod() / given_by_baseline.prod()}} times as probable under the model.
#
# A product of many probabilities soon becomes too small for a computer to hold. So we take the
# logarithm, which turns the product into a sum. We also change the sign, so that the result is positive.
# Each row's **log loss** is
#
# $$\text{loss} = \begin{cases} -\log p & \text{for an event} \\ -\log(1 - p) & \text{for a non-event} \end{cases}$$
#
# Lower is better, and 0 is perfect. In this course $\log$ always means the natural logarithm,
# `np.log`.

# %% tags=["hide-input"]
grid = np.linspace(0.005, 0.995, 300)
fig, ax = plt.subplots()
ax.plot(grid, -np.log(grid), color=rl.plots.EVENT, label="An event happens")
ax.plot(grid, -np.log(1 - grid), "--", color=rl.plots.NON_EVENT, label="No event happens")
ax.set(xlabel="Risk that the model gave", ylabel="Log loss of the row")
ax.set_title("At low risks, an event's loss is large and a non-event's is tiny")
ax.legend(loc="upper center")
rl.plots.show("Two mirrored curves. An event's loss climbs steeply as its risk nears 0.")

# %% [markdown]
# A model of a rare outcome gives mostly low risks. They lie at the left edge of this picture, where
# the two curves are far apart.
#
# {{ask: quick-loss-of-two-rows}}
#
# ## The events' share
#
# Here is the loss of one event on our ward, and of one non-event.

# %%
losses = -np.log(given)
print(f"one event      -log({given[0]:.2f})      = {losses[0]:.7f}")
print(f"one non-event  -log({given[-1]:.7f}) = {losses[-1]:.8f}")

# %% [markdown]
# One event adds as much loss as {{98 = losses[0] / losses[-1]}} non-events. (It is a coincidence that
# the ward has just that many.) Add up each group, and then
# divide by *all* the rows to get the **mean log loss**. When people say "the log loss" of a model,
# they mean this mean. Keep every digit as you work, and round only at the end.

# %%
from_events, from_others = losses[y == 1].sum(), losses[y == 0].sum()
print(f"2 events       {from_events:.7f}")
print(f"98 non-events  {from_others:.7f}")
print(f"total          {losses.sum():.7f}")
print(f"mean           {losses.mean():.9f}")

# %% [markdown]
# The mean is {{0.0483 = losses.mean()}}. And here is the answer to the opening question. The two
# events are {{2% = y.mean()}} of the rows. They contribute {{3.2189 = from_events}} of the total of
# {{4.8321 = losses.sum()}}, which is **{{66.6% = from_events / losses.sum()}}** of the loss.
#
# `rl.log_loss(y, p)` gives the mean in one step, and `rl.loss_shares` gives the whole split.

# %%
rl.loss_shares(y, model)

# %% [markdown]
# Run the next cell to get three sliders, and try to make the events' share small. Would you want the
# model that does it? (The sliders round the non-events' risk to {{0.016 = model[-1]}}, so their mean
# loss starts a little lower than ours.)

# %%
rl.explore.loss_share()

# %% [markdown]
# There are two ways. One is to give the events a high risk, which needs a far better model than we
# usually have. The other is to give everyone else a higher risk, which makes the mean loss worse.
# So a large share for the events is not a fault. It tells you that the score depends on a few rows.
#
# ## Compare with the baseline
#
# Is {{0.0483 = losses.mean()}} good? It looks small. But when events are rare, even the baseline has
# a small log loss.

# %%
print(f"model {rl.log_loss(y, model):.4f}   baseline {rl.log_loss(y, baseline):.4f}")

# %% [markdown]
# The model's loss is about half of the baseline's.
# {{check: 0.45 < rl.log_loss(y, model) / rl.log_loss(y, baseline) < 0.55}} That comparison is the
# result to report.
#
# Now take a second ward, with 2 deaths among only 20 patients. Its model gave each death a risk of
# 0.25. It gave each survivor 0.04, and so a probability of {{0.96 = 1 - 0.04}} to what happened.

# %%
second = np.array([1] * 2 + [0] * 18)
print(f"model    {rl.log_loss(second, np.where(second == 1, 0.25, 0.04)):.4f}")
print(f"baseline {rl.log_loss(second, np.full(20, second.mean())):.4f}")

# %% [markdown]
# This model's loss is over three times that of the first. Yet it too is about half of its own
# baseline's.
# {{check: (other := rl.log_loss(second, np.where(second == 1, 0.25, 0.04))) > 3 * losses.mean() and 0.45 < other / rl.log_loss(second, np.full(20, 0.1)) < 0.55}}
# The size of a log loss depends on the prevalence, so compare models only on the same rows.
#
# Check the scale, too. Some software reports the **deviance**, which for 0/1 outcomes is twice the
# log loss. It may be a total or a mean; `rl.deviance` is the mean.
#
# {{ask: quick-loss-of-the-baseline}}
#
# ## Log loss is a proper scoring rule
#
# Events add so much loss that you may wonder whether a model could gain by exaggerating its risks. Let us
# try. Take a large group of patients who all have a true risk of 0.1, and give them all one risk.
# One in ten will have a loss of $-\log p$, and the others $-\log(1 - p)$. Which $p$ has the lowest mean loss?
#
# For comparison we try another score that seems reasonable: the mean **absolute error**, $|y - p|$.

# %%
tried = np.linspace(0.001, 0.5, 500)
mean_log_loss = 0.1 * -np.log(tried) + 0.9 * -np.log(1 - tried)
mean_error = 0.1 * (1 - tried) + 0.9 * tried
print(f"best risk by log loss        {tried[mean_log_loss.argmin()]:.3f}")
print(f"best risk by absolute error  {tried[mean_error.argmin()]:.3f}")

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(8.4, 3.2))
for ax, score, name in zip(
    axes, [mean_log_loss, mean_error], ["log loss", "absolute error"], strict=True
):
    ax.plot(tried, score, color=rl.plots.BLUE)
    ax.axvline(0.1, color=rl.plots.GREY, linestyle=":", label="True risk")
    ax.plot(tried[score.argmin()], score.min(), "o", color=rl.plots.ORANGE, label="Best score")
    ax.set(xlabel="Risk that the model gives", ylabel=f"Mean {name}")
axes[0].set_title("Log loss rewards the true risk")
axes[1].set_title("Absolute error rewards a risk of 0")
axes[1].legend(loc="lower right")
rl.plots.show(
    "Log loss is lowest at the true risk of 0.1. Absolute error is lowest at a risk of 0."
)

# %% [markdown]
# By log loss, the best risk is the true one. A score is called a **proper scoring rule** if no other
# risk does better, on average, than the true risk. It is *strictly* proper if every other risk does
# worse. Log loss is strictly proper, and that is the reason to judge risks by it.
#
# Absolute error is not proper: it rewards a model for saying that a rare event never happens.
# Accuracy is not strictly proper: here it gives the same score to every risk below 0.5.
#
# **The trap** is to give log loss the decisions instead of the risks. In scikit-learn, that happens
# when you call `predict` instead of `predict_proba`.

# %%
decisions = (model >= 0.5).astype(float)
rl.log_loss(y, decisions)

# %% [markdown]
# A risk of 0 says "this cannot happen". It did happen, and $-\log 0$ is infinite. Some libraries
# replace the 0 by a tiny number, without telling you. They then report a large loss whose size
# depends on the number that they chose.
#
# {{ask: quick-risk-with-least-loss}}
#
# ## The same split on real patients
#
# We will meet these patients throughout the course. They were in hospital with heart failure, and
# each has 11 measurements, or **predictors**. The event is death within 30 days. We leave out five
# patients who were last seen alive within that time.

# %%
X, died = rl.datasets.heart_failure(horizon=30)
print(f"{died.sum()} deaths among {len(died)} patients")

# %% [markdown]
# Our model is a **logistic regression**. It multiplies each predictor by a **coefficient**, adds up the
# results and a constant (the **intercept**), and turns the sum into a risk. Fitting it means finding the
# coefficients with the
# lowest log loss. A model should be scored on rows that it has not seen, so we fit it to every second
# patient and score the others. (That wastes data, and lesson 2 shows a better way.) The same code returns in most lessons.
#
# - `make_pipeline` joins two steps into one model. The first, `StandardScaler`, puts the predictors
#   on one scale.
# - `C=np.inf` asks for a plain logistic regression. We call it `glm`, for *generalized linear model*,
#   the family to which it belongs. (Newer versions of scikit-learn write `alpha=0`. Lesson 5 explains both.)
# - `solver` chooses the method of fitting. In later lessons, `tol` sets how exact the fit is. You can ignore both.
# - `predict_proba` gives two columns, the probabilities of 0 and of 1. `[:, 1]` takes the second.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

glm = make_pipeline(StandardScaler(), LogisticRegression(C=np.inf, solver="newton-cholesky"))
glm.fit(X.iloc[0::2], died.iloc[0::2])
observed, p = died.iloc[1::2].to_numpy(), glm.predict_proba(X.iloc[1::2])[:, 1]
baseline_risks = np.full(len(observed), died.iloc[0::2].mean())  # from the half used for fitting
print(
    f"model {rl.log_loss(observed, p):.3f}   baseline {rl.log_loss(observed, baseline_risks):.3f}"
)

# %% [markdown]
# The model is *worse* than knowing nothing.{{check: rl.log_loss(observed, p) > rl.log_loss(observed, baseline_risks)}}
# To see why, sort the patients by their loss.

# %%
cost = -np.log(np.where(observed == 1, p, 1 - p))
order = np.argsort(-cost)  # from the largest loss to the smallest

# %% tags=["hide-input"]
rank, is_event = np.arange(1, len(cost) + 1), observed[order] == 1
fig, ax = plt.subplots()
ax.bar(rank[is_event], cost[order][is_event], color=rl.plots.EVENT, label="Died")
ax.bar(rank[~is_event], cost[order][~is_event], color=rl.plots.NON_EVENT, label="Survived")
ax.set(xlabel="Patients, from the largest loss to the smallest", ylabel="Log loss of the patient")
ax.set_title("Most of the loss comes from the deaths, and a quarter from one")
ax.legend()
rl.plots.show("One bar is far taller than the rest. The tall bars are nearly all deaths.")

# %% [markdown]
# The {{17 = observed.sum()}} deaths contribute {{77% = cost[observed == 1].sum() / cost.sum()}} of
# the loss, and one of them contributes {{24% = cost.max() / cost.sum()}}. The model gave that
# patient a risk of about {{1 = p[order[0]] * 1e6}} in a million.
#
# ## Look at the row with the largest loss
#
# We must not remove the patient, because the model really did make that mistake. But we can ask why it
# did. One of the patient's blood tests, creatine phosphokinase, is extreme. (The data spell it
# `creatinine_phosphokinase`.)

# %%
enzyme = X["creatinine_phosphokinase"]
scored = enzyme.iloc[1::2]
print(f"the patient with the largest loss {scored.iloc[order[0]]}   median {enzyme.median():.0f}")

# %% [markdown]
# In the half that we used for fitting, the few patients with very high values happened to survive. So the model gave
# this predictor a negative coefficient. Multiplied by such an extreme value, that coefficient
# outweighed everything else that the model knew about the patient.
# {{check: glm[-1].coef_[0, 2] < 0 and not died.iloc[0::2][enzyme.iloc[0::2] > 1000].any()}}
# {{check: (terms := glm[0].transform(X.iloc[1::2])[order[0]] * glm[-1].coef_[0])[2] < -3 * (abs(terms).sum() - abs(terms[2]))}}
#
# The predictor is **skewed**: most values are small, and a few are many times larger. A logistic
# regression does not need symmetric predictors, but it gives extreme values great influence. The first
# remedy is to use the predictor's logarithm, which brings the extreme values
# closer to the others.

# %%
logged = X.assign(creatinine_phosphokinase=np.log(enzyme))
glm.fit(logged.iloc[0::2], died.iloc[0::2])
p_logged = glm.predict_proba(logged.iloc[1::2])[:, 1]
print(
    f"model {rl.log_loss(observed, p_logged):.3f}   baseline {rl.log_loss(observed, baseline_risks):.3f}"
)

# %% [markdown]
# The same patient now gets a risk of {{1.5% = p_logged[order[0]]}}, and the model beats the baseline.
# {{check: rl.log_loss(observed, p_logged) < rl.log_loss(observed, baseline_risks)}}
# A score that looks like an average over {{147 = len(observed)}} people was decided by one of them.
#
# Do not trust the new result too much. With {{17 = observed.sum()}} deaths, an advantage of this size could
# be chance. Also, we changed the model after we had seen its test, so the test is no longer quite
# fair. It is better to look at the predictors *before* fitting: the skew is easy to see without any
# outcomes. Such a look would show that serum creatinine is just as skewed, and we would take its
# logarithm too.{{check: X["serum_creatinine"].skew() > 0.95 * enzyme.skew()}}
#
# ## What you may conclude
#
# - A log loss below the baseline's means that the model gave more probability to what happened, on
#   these rows.
# - When events are rare, they usually contribute most of the loss. So report the number of events
#   with every score. It says more about the score's reliability than the number of rows does.
# - A row with a very large loss deserves a look. It may show a fault in the model that you can fix.
#
# ## What you may not conclude
#
# - That high accuracy shows a useful model. Saying "no" to everyone has high accuracy too.
# - That a small log loss is a good one, or that log losses from data with different prevalences can
#   be compared.
# - That a large share for the events shows a bad model.
#
# ## Further reading
#
# - Steyerberg and colleagues (2010),
#   [Assessing the performance of prediction models: a framework for traditional and novel measures](https://doi.org/10.1097/EDE.0b013e3181c30fb2).
#   A short survey, for medical readers, of the ways to judge predicted risks.
# - Gneiting and Raftery (2007),
#   [Strictly proper scoring rules, prediction, and estimation](https://doi.org/10.1198/016214506000001437).
#   The standard reference on proper scoring rules. It is mathematical, so start with its introduction.
#
# Now try the [exercises](../exercises/01_log_loss.ipynb). Then
# [lesson 2](02_one_event.ipynb) asks what happens when a score depends on a single event, or on none.
#
# ## Optional: rounding too early
#
# On the first ward, a non-event's loss is about {{0.0165 = losses[-1]}}. What harm can it do to write
# that down and continue with it?

# %%
rounded_early = (from_events + 98 * 0.0165) / 100
print(f"rounded early       {rounded_early:.4f}")
print(f"rounded at the end  {losses.mean():.4f}")

# %% [markdown]
# The last digit is now wrong, because the tiny rounding error was repeated for each of the 98
# non-events.
