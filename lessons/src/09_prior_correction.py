# %% [markdown]
# # 9. Prior correction
#
# On a heart-failure ward, 35 patients died within 30 days and 259 survived. A model was fitted with
# each death weighted {{7.4 = 259 / 35}} times, so that the two outcomes count equally. It gives a
# new patient a risk of 50%. **What should you tell the patient?**
#
# {{ask: guess-weighted-half}}
#
# By the end of this lesson you will be able to
#
# - derive what a weight does to a risk, and undo it,
# - apply the correction to out-of-fold risks, fold by fold,
# - say when the correction is exact, and recognize when it fails.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## What a weight does to one group
#
# Inverse-frequency weights (ifw, [lesson 7](07_ifw_shift.ipynb)) give each non-event a weight of 1
# and each event a weight of $r = n_0 / n_1$, the number of non-events for each event in the
# training rows.
#
# Take 100 patients who look exactly alike, of whom 5 die. A model has to give them all the same
# risk, and fitting picks the one with the lowest log loss. Try every risk, with and without the
# ward's weight.

# %%
r = 259 / 35
candidates = np.linspace(0.0001, 0.9999, 9999)
for weight in [1, r]:
    loss = -weight * 5 * np.log(candidates) - 95 * np.log(1 - candidates)
    print(f"weight {weight:.1f}: the best risk is {candidates[loss.argmin()]:.4f}")

# %% [markdown]
# Unweighted, the best risk is the truth, 5 in 100. Weighted, the 5 deaths count as {{37 = 5 * r}}, and
# the fit reports the share of deaths in a ward that does not exist:
# $37 / (37 + 95) = {{0.2803 = 5 * r / (5 * r + 95)}}$. In general a true risk $p$ becomes
#
# $$p_w = \frac{r\,p}{r\,p + (1 - p)}.$$
#
# ## The same thing in odds
#
# The **odds** of an event are $p / (1 - p)$: the events for each non-event. A risk of 20% is odds
# of 1 to 4, and odds turn back into a risk by $p = \text{odds} / (1 + \text{odds})$. Our group's odds
# were 5/95. With the weight they are 37/95. The weight simply multiplied them:
#
# $$\frac{p_w}{1 - p_w} = r \times \frac{p}{1 - p}.$$
#
# So to undo the weight, divide the odds by $r$. This is the **prior correction**, a name that King
# and Zeng (2001) use for it. ("Prior" is the chance of the event before we look at any predictor:
# the prevalence, which ifw moved to one half.)


# %%
def correct(p_weighted, r):
    odds = p_weighted / (1 - p_weighted) / r
    return odds / (1 + odds)


correct(37 / 132, r), correct(0.5, r)

# %% [markdown]
# Our group is back at {{0.05 = correct(37 / 132, r)}}. And the patient of the opening question has a corrected risk of
# **{{11.9% = correct(0.5, r)}}**, which is exactly the prevalence.
# {{check: np.isclose(correct(0.5, r), 35 / 294)}} From a model fitted with ifw, 50% means "an
# average risk for this ward".
#
# {{ask: quick-correct-a-risk}}
#
# Take logarithms and the multiplication becomes an addition. The **log odds** are
# $\log\frac{p}{1 - p}$, which SciPy calls `logit`; `expit` turns them back into a risk. Then
#
# $$\text{corrected log odds} = \text{weighted log odds} - \log r.$$

# %%
from scipy.special import expit, logit

true = np.linspace(0.005, 0.95, 300)
shifted = expit(logit(true) + np.log(r))

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3.8))
for ax, x, height in [(left, true, shifted), (right, logit(true), logit(shifted))]:
    ax.plot(x, height, color=rl.plots.ORANGE, label=f"Weight {r:.1f}")
    ax.plot(x, x, "--", color=rl.plots.BLUE, label="No weight")
left.set(xlabel="True risk", ylabel="Risk that the fit aims at", title="Risks move unevenly")
right.set(xlabel="True log odds", ylabel="Log odds that the fit aims at")
right.set_title(f"Log odds all move by log r = {np.log(r):.2f}")
left.legend(loc="lower right")
rl.plots.show("Left, weighted risks bow above the diagonal. Right, two parallel lines.")

# %% [markdown]
# ## In a logistic regression, only the intercept should move
#
# A logistic regression says that the log odds are an intercept plus a coefficient times each predictor.
# If that is true, adding $\log r$ to everyone's log odds changes the intercept and nothing else.
# Let us check, on 200,000 simulated rows whose true intercept is −4 and whose true
# coefficient is 1.2. A random number from 0 to 1 is below $p$ with probability $p$, so `uniform < risk` draws the outcomes.

# %%
from sklearn.linear_model import LogisticRegression

rng = np.random.RandomState(2026)
x, uniform = rng.normal(size=(200_000, 1)), rng.uniform(size=200_000)


def fit(y, weight):
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    model.fit(x, y, sample_weight=np.where(y, weight, 1))
    return pd.Series({"intercept": model.intercept_[0], "coefficient": model.coef_[0, 0]})


# %% [markdown]
# Fit without weights and with them, then take $\log r$ off the weighted intercept. Events are rarer here
# than on the ward, so $r$ is about {{29 = 1 / np.mean(uniform < expit(-4 + 1.2 * x[:, 0])) - 1}}.


# %%
def three_fits(y):
    r = (~y).sum() / y.sum()
    plain, ifw = fit(y, 1), fit(y, r)
    corrected = ifw - [np.log(r), 0]  # only the intercept changes
    return pd.DataFrame({"unweighted": plain, "weighted": ifw, "corrected": corrected})


straight = three_fits(uniform < expit(-4 + 1.2 * x[:, 0]))
straight.round(2)

# %% [markdown]
# The weights moved the intercept and left the coefficient almost alone. Subtracting $\log r$ gives back
# the unweighted fit, apart from a little sampling variation.
# {{check: np.allclose(straight["corrected"], straight["unweighted"], atol=0.02)}}
#
# ## Real patients, fold by fold
#
# Now for the ward itself. These are the out-of-fold risks of two logistic regressions, one
# unweighted and one with ifw, from ten-fold cross-validation.

# %%
study = rl.heart_failure_study(models=["GLM", "GLM, ifw"])
unweighted = study[study["model"] == "GLM"]
weighted = study[study["model"] == "GLM, ifw"]
y = weighted["observed"]

# %% [markdown]
# The weighted risks come from ten different fits, and each calculated its weight from its own training
# rows. The correction has to undo the weight that was really used, so each fold needs its own $r$.

# %%
counts = rl.fold_counts(y, weighted["fold"])
counts["r"] = (counts["train_size"] - counts["train_events"]) / counts["train_events"]
counts

# %% [markdown]
# These folds are stratified, so $r$ runs only from {{7.28 = counts["r"].min()}} to
# {{7.52 = counts["r"].max()}}. With fewer events, or folds split by hospital or by year, it can vary
# much more. Never calculate it from the held-out fold. That is not the weight that the fit used. It is
# also a leak: the held-out outcomes would change their own risks.
#
# {{ask: quick-weight-of-a-fold}}
#
# Look up each patient's $r$ by fold, and correct. `rl.prior_correct` is our `correct`, made safe for
# a risk of exactly 1.

# %%
ratio = weighted["fold"].map(counts["r"])
corrected = weighted.assign(prob=rl.prior_correct(weighted["prob"], ratio), model="corrected")
for name, oof in [("weighted", weighted), ("corrected", corrected), ("unweighted", unweighted)]:
    print(f"{name:11} mean risk {oof['prob'].mean():.5f}   Brier {rl.brier(y, oof['prob']):.5f}")

# %% [markdown]
# The mean risk falls from {{0.39035 = weighted["prob"].mean()}} to
# {{0.11823 = corrected["prob"].mean()}}, beside a prevalence of {{0.11905 = y.mean()}}. The Brier
# score, which is the mean squared gap between risk and outcome, is halved.{{check: 0.48 < rl.brier(y, corrected["prob"]) / rl.brier(y, weighted["prob"]) < 0.52}} And the calibration
# curve of [lesson 8](08_calibration.ipynb) comes back towards the diagonal.

# %% tags=["hide-input"]
ax = rl.plots.calibration(y, corrected["prob"], label="Corrected", color=rl.plots.GREEN)
rl.plots.calibration(y, weighted["prob"], ax=ax, label="Weighted (ifw)", color=rl.plots.ORANGE)
ax.set_title("The correction slides the points left, near the diagonal")
rl.plots.show("The weighted curve lies far below the diagonal. The corrected one lies close to it.")

# %% [markdown]
# The lowest risks now look too low, as the unweighted model's did. {{check: (lowest := rl.calibration_table(y, corrected["prob"], bins=5).loc[1])["low"] > lowest["mean_prob"]}}
# The correction only undoes the weights.
#
# The same formula works for any weight on the events. Try some others. Does the corrected mean stay
# near the prevalence? Do the corrected risks stay just like the unweighted ones?

# %%
rl.explore.weight_correction()

# %% [markdown]
# At a weight of 1 the three strips are the same. As it grows, the corrected mean stays close, but
# single patients move away from their unweighted risks. We will see why below.
# {{check: (view := rl.explore.weight_correction()).sliders["weight"].set_trait("value", 30) or "corrected 0.12" in view.summary}}
#
# In your own work, `rl.Weighted(model, correct=True)` does both jobs: it calculates $r$ from whatever rows
# it is fitted to, and divides by that same $r$ when it predicts.
#
# ## Pooled, or a mean over folds?
#
# The Brier scores above were pooled: worked out once, over all the patients. `rl.summarize`
# by default scores each fold and averages the ten scores. Here are both.

# %%
three = pd.concat([weighted, corrected, unweighted])
means, pooled = rl.summarize(three), rl.summarize(three, pooled=True)
columns = ["brier", "auc"]
pd.concat({"mean over folds": means[columns], "pooled": pooled[columns]}, axis=1)

# %% [markdown]
# The two Brier scores differ a little because the folds hold from {{28 = counts["size"].min()}} to
# {{30 = counts["size"].max()}} patients, and a plain mean counts a small fold as much as a large
# one. Pooling changes the corrected model's score by
# {{0.0002 = pooled.loc["corrected", "brier"] - means.loc["corrected", "brier"]}}. That model and the
# unweighted one also differ by only
# {{0.0002 = pooled.loc["corrected", "brier"] - pooled.loc["GLM", "brier"]}}. So compare pooled scores
# only with pooled scores.
#
# The correction never changes the order of the patients within a fold, so the mean AUC over folds does not
# move at all. {{check: means.loc["corrected", "auc"] == means.loc["GLM, ifw", "auc"]}} The pooled AUC
# moves very slightly, because different folds were divided by different $r$. Notice also that
# weighting and then correcting did no better than never weighting.
# {{check: pooled.loc["corrected", "brier"] > pooled.loc["GLM", "brier"] and means.loc["corrected", "auc"] < means.loc["GLM", "auc"]}}
#
# ## The trap: dividing the risk
#
# The deaths were counted {{7.4 = r}} times over, so why not just divide the risk by that?

# %%
divided = weighted["prob"] / ratio
print(f"mean risk {divided.mean():.3f}   highest risk {divided.max():.3f}")

# %% [markdown]
# Now the risks are far too low, and nobody can ever be given more than $1/r$. It is the *odds* that
# were multiplied. Risk and odds are close only when both are small, and weighted risks are not
# small. This mistake turns the opening patient's 50% into {{7% = 0.5 / r}}.
#
# ## When the correction fails
#
# Our derivation let each group of similar patients have the best risk for that group. It shows what a
# weighted fit *aims at*. The correction is exact only if the fit gets there, which takes plenty of
# events and a model of the *right form*: one whose equation can describe the true risks. With only 35
# deaths, the weights also change the coefficients, and no shift of the intercept undoes that. So on our
# ward, corrected and unweighted risks differ by
# {{0.014 = (corrected["prob"] - unweighted["prob"]).abs().mean()}} on average, and for one patient by
# {{0.14 = (corrected["prob"] - unweighted["prob"]).abs().max()}}. There are two ways to go further wrong.
#
# **The model has the wrong form.** Repeat the simulation with true log odds that bend upwards, and
# fit the same straight line.

# %%
true_log_odds = -4 + 0.8 * x[:, 0] + 0.5 * x[:, 0] ** 2
event = uniform < expit(true_log_odds)
bent = three_fits(event)
bent.round(2)

# %% [markdown]
# No straight line fits everywhere, so each fit is a compromise, and the weights change which rows
# it tries hardest to fit. This time they changed the *coefficient*, which no shift of the intercept
# can correct. {{check: bent.loc["coefficient", "unweighted"] - bent.loc["coefficient", "weighted"] > 0.3}}

# %%
risks = expit(bent.loc["intercept"].to_numpy() + x * bent.loc["coefficient"].to_numpy())
risks = pd.DataFrame(risks, columns=bent.columns)
plain, shifted_back = risks["unweighted"].to_numpy(), risks["corrected"].to_numpy()
print(f"prevalence {event.mean():.3f}")
print(f"mean risk: unweighted {plain.mean():.3f}, corrected {shifted_back.mean():.3f}")

# %% tags=["hide-input"]
shown = np.argsort(x[:, 0])[500:-500:500]  # enough rows to draw smooth lines
fig, ax = plt.subplots()
ax.plot(x[shown], expit(true_log_odds[shown]), color=rl.plots.GREY, label="True risk")
ax.plot(x[shown], plain[shown], "--", color=rl.plots.BLUE, label="Unweighted fit")
ax.plot(x[shown], shifted_back[shown], "-.", color=rl.plots.GREEN, label="Weighted fit, corrected")
ax.set(xlabel="Predictor", ylabel="Risk")
ax.set_title("With the wrong form, the correction does not give back the unweighted fit")
ax.legend()
rl.plots.show("Three curves. At high values, the corrected fit is far below the other two.")

# %% [markdown]
# Even the mean is wrong. The unweighted fit matches the prevalence, {{5.3% = event.mean()}}, while the
# corrected risks average {{4.7% = shifted_back.mean()}}. More rows would not close that gap.
# {{check: shifted_back.mean() < 0.9 * event.mean() and abs(plain.mean() - event.mean()) < 1e-6}}
#
# **The model overfits.** Gradient boosting ([lesson 3](03_empty_folds.ipynb)) builds its risks from many
# small decision trees. Here is scikit-learn's version, fitted with ifw on the same folds and given the
# same correction.

# %%
from sklearn.ensemble import GradientBoostingClassifier

X, _ = rl.datasets.heart_failure(horizon=30)
trees = {"max_depth": None, "max_leaf_nodes": 8, "min_samples_leaf": 20, "random_state": 0}
boosting = GradientBoostingClassifier(n_estimators=10, learning_rate=0.3, **trees)
boosted = rl.out_of_fold(rl.Weighted(boosting), X, y, weighted["fold"])["prob"]
boosted_corrected = rl.prior_correct(boosted, ratio)
print(f"mean risk: weighted {boosted.mean():.2f}, corrected {boosted_corrected.mean():.2f}")

# %% [markdown]
# The mean risk goes from far too high to clearly too low: {{7% = boosted_corrected.mean()}}, where {{12% = y.mean()}} died.
# Without weights, the same trees give
# {{11% = rl.out_of_fold(boosting, X, y, weighted["fold"])["prob"].mean()}}. With these weights, boosting
# starts by giving every patient a risk of one half. Its trees then raise the risks of the
# particular deaths that it was shown, and lower them nearly everywhere else. So a new patient's odds
# end up less than $r$ times too high, and dividing by all of $r$ goes too far. For such models, measure
# the shift on held-out rows instead. That is the subject of [lesson 11](11_recalibration.ipynb).
#
# ## What you may conclude
#
# - A weight of $r$ on the events aims the fit at odds $r$ times too high. For a logistic regression
#   of about the right form, dividing the odds by the training rows' $r$ removes most of the error.
# - Whether it worked is something to check, with the mean risk and a calibration curve on held-out
#   rows.
#
# ## What you may not conclude
#
# - That corrected risks are calibrated. The correction removes one known shift, and leaves any
#   overfitting or wrong form in place.
# - That it improves how a fitted model ranks the patients. It cannot change their order within one fit.
# - That the formula suits any model fitted with weights.
#
# ## Further reading
#
# - King and Zeng (2001), [Logistic regression in rare events data](https://doi.org/10.1093/oxfordjournals.pan.a004868).
#   They apply the correction to a sample that keeps the events and only some of the non-events.
#   [Lesson 19](19_large_data.ipynb) does the same.
# - van den Goorbergh, van Smeden, Timmerman and Van Calster (2022),
#   [The harm of class imbalance corrections for risk prediction models](https://doi.org/10.1093/jamia/ocac093).
#   Balancing the classes by resampling raises the risks just as weights do. In their study it did not
#   improve the AUC.

# %% [markdown]
# Now try the [exercises](../exercises/09_prior_correction.ipynb). Then
# [lesson 10](10_cost_thresholds.ipynb) gets what the weights were meant to give, without any weights.
