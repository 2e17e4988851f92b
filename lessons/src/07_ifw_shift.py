# %% [markdown]
# # 7. The ifw shift
#
# About 12 in 100 of our heart-failure patients die within 30 days. A common piece of advice is to
# weight the deaths, so that together they count as much as the survivors. **What will the weighted
# model say that the average patient's risk is?**
#
# {{ask: guess-weighted-mean}}
#
# By the end of this lesson you will be able to
#
# - work out inverse-frequency weights, and fit a model with them,
# - say what weighting changes, and what it only seems to improve,
# - say what a model's mean risk can show, and what it cannot.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## Why people add weights
#
# Here is a plain logistic regression for death within 30 days. We predict out of fold
# ([lesson 4](04_out_of_fold.ipynb)) on ten stratified folds, and flag every patient whose risk is 0.5
# or more. *Plain* means with no weights and no penalty. Our tables call this model GLM.
#
# It uses the predictors as they were recorded, so it still has the fault that lesson 1 found. Because of
# that one patient, it beats the baseline on the Brier score but not on log loss.

# %%
X, y = rl.datasets.heart_failure(horizon=30)
folds = rl.datasets.heart_failure_folds()["outer"]  # ten fixed, stratified folds
prevalence = y.mean()
glm = make_pipeline(
    StandardScaler(), LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
)
plain = rl.out_of_fold(glm, X, y, folds)
print(f"{len(y)} patients: {y.sum()} died ({prevalence:.1%}) and {(y == 0).sum()} survived")
print(f"deaths flagged: {y[plain['prob'] >= 0.5].sum()}")

# %% [markdown]
# The model misses nearly all the
# deaths.{{check: y[plain["prob"] >= 0.5].sum() <= 5}}{{check: rl.log_loss(y, plain["prob"]) > rl.log_loss(y, np.full(len(y), prevalence))}}
# It seems that
# the survivors have too much influence, because there are so many of them. This is often called
# **class imbalance**, and weights are a popular remedy.
#
# ## Weights by hand
#
# A row with a **weight** of 3 counts in the loss as if it were there three times. Say that there are
# $n_1$ events and $n_0$ non-events. **Inverse-frequency weighting**, or **ifw**, gives each non-event a
# weight of 1 and each event a weight of $r = n_0 / n_1$. Most software calls such weights *balanced class weights*.

# %%
r = (y == 0).sum() / y.sum()
weights = np.where(y == 1, r, 1.0)
deaths, survivors = weights[y == 1].sum(), weights[y == 0].sum()
print(f"r = {r:.1f}; the deaths weigh {deaths:.0f}, the survivors {survivors:.0f}")

# %% [markdown]
# `rl.ifw_weights(y)` gives the same weights.{{check: np.allclose(weights, rl.ifw_weights(y))}}
#
# {{ask: quick-ifw-weight}}
#
# To see what the weights do, take the simplest model there is. It gives every patient the same risk.
# Which risk has the lowest log loss?

# %%
risks = np.linspace(0.02, 0.9, 881)
losses = -np.log(np.where(y == 1, risks[:, None], 1 - risks[:, None]))  # a row for each risk
curves = {
    "Unweighted": losses.mean(axis=1),
    "Weighted": np.average(losses, axis=1, weights=weights),
}
best = {name: risks[curve.argmin()] for name, curve in curves.items()}

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7.2, 3.4))
for (name, curve), style in zip(curves.items(), ["o-", "s--"], strict=True):
    ax.plot(risks, curve, style, markevery=[curve.argmin()], markersize=9, label=name)
ax.set(xlabel="The one risk given to every patient", ylabel="Mean log loss")
ax.set_title(
    f"Weighting moves the best risk from {best['Unweighted']:.3f} to {best['Weighted']:.3f}"
)
ax.legend(loc="upper center")
rl.plots.show("Two loss curves. One is lowest at the prevalence, and the weighted one at a half.")

# %% [markdown]
# The best single risk is the events' share of the total weight. With the weights, the data look as if
# half of the patients died, so the model predicts one half. No such ward exists.
#
# ## The risks move up
#
# Now add the predictors. The weights are part of the fit, so we calculate them again from each fold's
# training rows. The long keyword passes them to the pipeline's step `logisticregression`.

# %%
p = np.empty(len(y))
for fold in range(1, 11):
    train = (folds != fold).to_numpy()
    glm.fit(X[train], y[train], logisticregression__sample_weight=rl.ifw_weights(y[train]))
    p[~train] = glm.predict_proba(X[~train])[:, 1]
print(f"mean risk {p.mean():.3f}   prevalence {prevalence:.3f}")

# %% [markdown]
# There is the answer: **{{39% = p.mean()}}**, which is {{3.3 = p.mean() / prevalence}} times the
# prevalence. The sum of the risks is the number of events that a model expects. This model expects
# {{115 = p.sum()}} deaths, and there were {{35 = y.sum()}}. We call this rise the **ifw shift**.
#
# Why is the mean below 50%? The *weighted* mean of the risks is about 50%. An ordinary mean gives far
# more weight to the survivors, and their risks are lower.
#
# `rl.Weighted` wraps a model so that every fit calculates its own weights.

# %%
weighted = rl.out_of_fold(rl.Weighted(glm), X, y, folds)
print("same as ours:", np.allclose(weighted["prob"], p))

# %% [markdown]
# Set the weight to 1. Then move it through {{7.4 = r}} to the end. Watch the mean risk, and the number of
# patients who reach 0.5. The pooled AUC measures only the ranking. Does it ever gain much?

# %%
rl.explore.weight_shift()

# %% [markdown]
# The mean risk rises all the way, and the pooled AUC never gains
# much.{{check: max(view.move(w) or float(view.summary.split("AUC ")[1][:5]) for view in [rl.explore.weight_shift()] for w in (2.6, 4.2, 8.2, 17, 33)) < rl.auc(y, plain["prob"]) + 0.02}}
#
# ## The trap: higher sensitivity looks like a better model
#
# Here are the scores of [lesson 2](02_one_event.ipynb) for both models. Each is a mean over the ten
# folds.
#
# - The AUC is the chance that a death is ranked above a survivor.
# - The Brier score is the mean squared error of the risks, so lower is better.
# - Sensitivity is the share of deaths that are flagged, here by a risk of 0.5 or more.

# %%
scores = rl.summarize(pd.concat([plain.assign(model="unweighted"), weighted.assign(model="ifw")]))
scores[["auc", "brier", "sensitivity"]].round(3)

# %% [markdown]
# The sensitivity rises from {{0.133 = scores.loc["unweighted", "sensitivity"]}} to
# {{0.508 = scores.loc["ifw", "sensitivity"]}}. That looks like a model that has learned to find deaths.
#
# But the AUC has not risen.{{check: scores.loc["ifw", "auc"] < scores.loc["unweighted", "auc"]}} And the
# Brier score has doubled, from {{0.098 = scores.loc["unweighted", "brier"]}} to
# {{0.200 = scores.loc["ifw", "brier"]}}. The baseline, which gives everyone the prevalence, scores
# {{0.105 = prevalence * (1 - prevalence)}}. As risks, the weighted outputs are worse than knowing nothing
# about the patients.
#
# So make the comparison fair. Let the unweighted model flag as many patients as the weighted one does,
# starting from its highest risk.

# %%
flagged = weighted.index[weighted["prob"] >= 0.5]
highest = plain["prob"].nlargest(len(flagged)).index
print(f"weighted    flags {len(flagged)} patients and finds {y[flagged].sum()} deaths")
print(f"unweighted  flags {len(highest)} patients and finds {y[highest].sum()} deaths")

# %% [markdown]
# The unweighted model does as well.{{check: y[highest].sum() >= y[flagged].sum()}} The two even flag
# nearly the same people: {{84 = len(flagged.intersection(highest))}} are on both lists. The weights found
# more deaths by flagging more patients.
#
# So the fault that we began with was in the threshold, not in the model. Few of these patients are more
# likely to die than to live, so few risks *should* reach 0.5. A lower threshold finds more deaths, and
# leaves the risks as they are. [Lesson 10](10_cost_thresholds.ipynb) shows how to choose one.
#
# ## What the mean risk can show
#
# A model is **calibrated in the mean** when its mean risk matches the share of rows that are events.
# Then the events that it expects, divided by the events observed, come to about 1. Papers also call this
# *calibration-in-the-large*, and often report the inverse ratio, as lesson 15 will. The weighted model
# clearly fails this check.
#
# {{ask: quick-expected-over-observed}}
#
# The unweighted model's mean risk is {{0.118 = plain["prob"].mean()}}, and the prevalence is
# {{0.119 = prevalence}}. That looks like a success, but such a model almost always passes this check. A logistic
# regression chooses its intercept so that, on its training rows, the two are *exactly* equal.

# %%
fitted = glm.fit(X, y).predict_proba(X)[:, 1]
print(f"on the training rows: expected {fitted.sum():.3f} deaths, observed {y.sum()}")

# %% [markdown]
# Cross-validation changes this very little. Every held-out patient is a training patient in the other
# nine fits. If our sample happens to hold too many deaths, all the fits learn that, and the held-out
# rows agree with them.
#
# A simulation shows what the check misses. We draw 25 studies of 300 patients from one population, in
# which we know the true risks. For each study we calculate two ratios. First we divide the sum of its
# out-of-fold risks by its events. Then we divide the sum of its risks for 5,000 new patients by the sum
# of their true risks.


# %%
def two_ratios(seed):
    rng = np.random.RandomState(seed)
    x = rng.normal(size=(5300, 3))
    true = 1 / (1 + np.exp(2.3 - x @ [0.7, 0.5, 0.3]))
    study, events = x[:300], rng.uniform(size=300) < true[:300]
    model = rl.PenalizedLogistic(penalty=0)  # plain logistic regression, quickly
    own = rl.out_of_fold(model, study, events, rl.assign_folds(events, 5, seed=seed))["prob"]
    new = model.fit(study, events).predict_risk(x[300:])  # the same as predict_proba(...)[:, 1]
    return {"out of fold": own.sum() / events.sum(), "new patients": new.sum() / true[300:].sum()}


ratios = pd.DataFrame([two_ratios(seed) for seed in range(25)])
ratios.agg(["min", "median", "max"]).round(2)

# %% [markdown]
# Out of fold, every study seems nearly perfect: the ratio runs from {{0.98 = ratios["out of fold"].min()}}
# to {{1.03 = ratios["out of fold"].max()}}. In new patients it runs from
# {{0.71 = ratios["new patients"].min()}} to {{1.35 = ratios["new patients"].max()}}. A study with about 35
# events cannot know its population's prevalence more exactly than that.
#
# So compare every model's mean risk with the prevalence, because that quickly exposes weighting. But a
# match in cross-validation is almost automatic. It does not show how close the mean risk will be in new
# patients. For that you need new data.
#
# {{ask: quick-mean-matches}}
#
# ## What you may conclude
#
# - Weights on the events make a model aim at risks that are too high. Do not report a weighted model's
#   outputs as risks without checking and correcting them.
# - On these patients, weighting did not improve how the logistic regression ranks them. It acted like a
#   lower threshold.
#
# ## What you may not conclude
#
# - That higher sensitivity at 0.5 shows a better model. Ask how many rows were flagged to get it.
# - That a mean risk that is right in cross-validation will be right for new patients.
# - That a model calibrated in the mean is useful, or right for each patient. The baseline passes too.
# - That weights add information. There are still {{35 = y.sum()}} deaths.
#
# Now try the [exercises](../exercises/07_ifw_shift.ipynb). A few of them use the optional sections
# below. Then [lesson 8](08_calibration.ipynb) checks low and high risks separately, and
# [lesson 9](09_prior_correction.ipynb) undoes the shift.
#
# ## Further reading
#
# - van den Goorbergh, van Smeden, Timmerman and Van Calster (2022),
#   [The harm of class imbalance corrections for risk prediction models](https://doi.org/10.1093/jamia/ocac093).
#   Balancing the classes by resampling made logistic regression's risks far too high, with no gain in AUC.
# - Carriero and colleagues (2025),
#   [The harms of class imbalance corrections for machine learning based prediction models](https://doi.org/10.1002/sim.10320).
#   A simulation that asks the same question of random forests, boosting and other learners.
#
# ## Optional: the outcome, other models and other software
#
# Each of these sections can be read on its own, except that the third continues the second.
#
# ### Where the outcome comes from
#
# The patients' records say for how many days each was followed (`time`), and whether that ended in death.

# %%
records = rl.datasets.heart_failure_records()
records.loc[18:23, ["age", "ejection_fraction", "time", "death"]]

# %% [markdown]
# To get a yes or a no we fix a **horizon**, such as 30 days. A death by then is an event. Anyone followed
# for longer is a non-event, even if they died later. That leaves people like patient 20, last seen alive
# on day {{16 = records.loc[20, "time"]}}.{{check: records.loc[20, "death"] == 0}} We do not know how their
# month ended, so we drop them. We also drop one patient who was last seen alive on day 30 itself. `time`
# must not be a predictor, because it is not known on day 0.
#
# The R package rtemis also reports an **imbalance index**. Take each class's share minus an equal share, and
# square it. Add the squares up, and multiply by the number of classes.


# %%
def outcome(horizon):
    ended = records["time"] <= horizon
    unknown = ended & (records["death"] == 0)
    return ended[~unknown].astype(int)


for horizon in [30, 60]:
    died = outcome(horizon)
    index = 2 * ((died.mean() - 0.5) ** 2 + (1 - died.mean() - 0.5) ** 2)
    counts = f"{len(records) - len(died)} dropped, {died.sum()} deaths in {len(died)}"
    print(f"{horizon} days: {counts}, prevalence {died.mean():.1%}, imbalance index {index:.4f}")

# %% [markdown]
# `rl.datasets.heart_failure(horizon)` and `rl.class_imbalance(y)` give the same.
# {{check: (outcome(30) == y).all() and np.isclose(index, rl.class_imbalance(rl.datasets.heart_failure(60)[1]))}}
# The imbalance is stronger at 30 days than at 60, because fewer patients have died by then. So how rare
# an outcome is depends on how you define it. We dropped only a few patients. If there were many, we would
# need the methods of survival analysis.
#
# The index is 0 for equal classes, and nears 1 as one class takes over. With two classes and a prevalence
# of $\pi$, it is just $(1 - 2\pi)^2$.{{check: np.isclose(index, (1 - 2 * died.mean()) ** 2)}} So it adds
# nothing to the prevalence. In particular, it cannot tell 35 events from 35,000.
#
# ### Six models
#
# Does the shift happen only to logistic regression? We try three kinds of model, each with and without ifw.
#
# - **GLM** (generalized linear model) is the plain logistic regression above.
# - **GLMNET** is named after the R package for elastic nets. With its default mixing of 1, used here, it
#   is the lasso. The one-standard-error rule chooses its penalty ([lesson 5](05_tuning.ipynb)).
# - **LightGBM** does **gradient boosting**. It adds up many small decision trees, each fitted to the errors
#   left by those before. It stops adding trees when the log loss stops falling on a part of the training
#   rows that it sets aside.
#
# All tuning stays inside each training set, which holds
# {{31 = rl.fold_counts(y, folds)["train_events"].min()}} or
# {{32 = rl.fold_counts(y, folds)["train_events"].max()}} deaths. The next cell takes a few seconds. If
# LightGBM cannot load on your computer, the cell says how to get it, and goes on with the other four models.

# %% tags=["nbval-ignore-output"]
oof = rl.heart_failure_study()

# %%
table = rl.summarize(oof)
digits = {"auc": 4, "brier": 5, "mean_prob": 4, "sd_prob": 6, "sensitivity": 4}
pd.DataFrame({name: table[name].map(f"{{:.{n}f}}".format) for name, n in digits.items()})

# %% [markdown]
# The AUC, the Brier score and the sensitivity are means over the ten folds. The other two columns are the
# mean and standard deviation of all {{294 = len(y)}} risks. The many digits let you check your run. A new
# sample would change most of them, so look only for large patterns.

# %% tags=["hide-input"]
rl.plots.probabilities(oof, title="Weights raise every model's risks")
rl.plots.show(
    "A strip of risks for each model. Weighted strips lie further right; GLMNET's are narrow."
)

# %% [markdown]
# 1. **Without weights, the mean risks match the prevalence.**
#    {{check: (abs(table["mean_prob"].iloc[::2] / prevalence - 1) < 0.02).all()}} As we saw, that is almost
#    automatic for the two regressions. It is not automatic for boosting, whose mean risk can be far too
#    low if it is allowed to overfit.
# 2. **With weights, the risks are too high.** All three weighted models have a worse Brier score than the
#    baseline.{{check: (table["brier"].iloc[1::2] > 1.4 * prevalence * (1 - prevalence)).all()}} Neither the
#    GLM nor LightGBM gains in AUC.{{check: (table["auc"].diff().iloc[[1, 5]] < 0).all()}}
# 3. **One model fails without weights.** The unweighted GLMNET gives nearly everyone the same risk. Their
#    standard deviation is {{0.0033 = table.loc["GLMNET", "sd_prob"]}}, and the mean AUC is
#    {{0.578 = table.loc["GLMNET", "auc"]}}. With weights that AUC rises to
#    {{0.697 = table.loc["GLMNET, ifw", "auc"]}}, but the mean risk goes to
#    {{0.488 = table.loc["GLMNET, ifw", "mean_prob"]}}.
#
# ### Why the lasso fails without weights
#
# Look at the unweighted GLMNET fold by fold.

# %%
lasso = oof[oof["model"] == "GLMNET"].drop(columns="model")
by_fold = lasso.groupby("fold")["prob"].agg(lowest="min", highest="max")
by_fold.assign(auc=rl.fold_scores(lasso)["auc"])

# %% [markdown]
# In {{4 = (by_fold["lowest"] == by_fold["highest"]).sum()}} of the 10 folds the penalty removed every
# predictor. All the patients then have the same risk, and the fold's AUC is 0.5. In some other folds the
# risks differ only in the fourth decimal. A fold's AUC can still be high then, because it uses only their
# order.
#
# We met the cause in lesson 5. This GLMNET follows the R package's default, and chooses $\lambda$ on folds
# that are *not stratified*. Uneven event counts make the standard error large, and the one-standard-error
# rule then keeps little or nothing. Test that on a simpler tuned lasso, by changing only the kind of tuning
# folds.

# %%
from sklearn.model_selection import KFold, StratifiedKFold

aucs = {}
for name, splitter in [("not stratified", KFold), ("stratified", StratifiedKFold)]:
    model = rl.PenalizedLogistic(cv=splitter(10, shuffle=True, random_state=0), n_lambdas=20)
    aucs[name] = rl.summarize(rl.out_of_fold(model, X, y, folds))["auc"].item()
    print(f"{name:15} mean AUC over folds {aucs[name]:.2f}")

# %% [markdown]
# In this one trial, stratifying raises the AUC about as far as the weights did, and it causes no shift.
# {{check: aucs["stratified"] > 0.68 and aucs["not stratified"] < 0.58}} The weights probably avoid the same problem in
# another way. At risks near a half, a death and a survivor have about the same loss. So a fold's number of
# events hardly changes its score.
#
# ### Weights in scikit-learn and in R
#
# scikit-learn's `class_weight="balanced"` also makes the two classes weigh the same, but on another scale.

# %%
from sklearn.utils.class_weight import compute_sample_weight

both = pd.DataFrame({"ifw": weights, "balanced": compute_sample_weight("balanced", y)}, y.index)
scales = pd.DataFrame(
    {"a death": both[y == 1].max(), "a survivor": both[y == 0].max(), "total": both.sum()}
)
scales

# %% [markdown]
# The ratio is {{7.4 = scales.loc["balanced", "a death"] / scales.loc["balanced", "a survivor"]}} in both. So
# both cause the shift, and with no penalty they give the same fit. But the ifw weights add up to $2 n_0$,
# and the balanced ones to $n$. scikit-learn adds its penalty to the weighted *total* loss, so the same `C` is
# a weaker penalty under ifw.
#
# If you fit the weighted model with R's `glm`, each fold prints a warning:
#
# ```text
# non-integer #successes in a binomial glm!
# ```
#
# R reads a weight as a number of trials, and {{7.4 = r}} deaths is not a whole number. The coefficients are
# still the ones that minimize the weighted loss. But do not use the standard errors that R prints. They
# treat the weights as real patients, as if there had been {{259 = deaths}} deaths.
