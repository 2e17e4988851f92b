# %% [markdown]
# # 11. Recalibrating when no formula exists
#
# A boosting model, fitted with weights, gives our heart-failure patients risks that are far too
# high. It is also too sure about who is safe and who is not. The prior correction of
# [lesson 9](09_prior_correction.ipynb) cannot correct it. So you decide to learn a correction from
# data. You take the model's risks for its training rows, and compare them with what happened to those
# patients. **What will that correction do to the model?**
#
# {{ask: guess-correction-from-training-rows}}
#
# By the end of this lesson you will be able to
#
# - say how a model's risks are wrong with two numbers, the calibration intercept and slope,
# - recalibrate any model's risks with a line,
# - choose the rows from which that line learns, and the rows on which you score it.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit, logit  # log odds to risk, and risk to log odds

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## Where the formula fails
#
# This is the boosting model from the end of lesson 9: a sum of ten small decision trees.
# `rl.Weighted` makes each death count as $r = n_0/n_1$ survivors. With `correct=True` it also applies
# the prior correction, which takes $\log r$ off every log odds. All the risks are out of fold.

# %%
from sklearn.ensemble import GradientBoostingClassifier

X, y = rl.datasets.heart_failure(horizon=30)
folds = rl.datasets.heart_failure_folds()["outer"]
trees = {"max_depth": None, "max_leaf_nodes": 8, "min_samples_leaf": 20, "random_state": 0}
boosting = GradientBoostingClassifier(n_estimators=10, learning_rate=0.3, **trees)

risks = pd.DataFrame()
risks["weighted"] = rl.out_of_fold(rl.Weighted(boosting), X, y, folds)["prob"]
risks["corrected"] = rl.out_of_fold(rl.Weighted(boosting, correct=True), X, y, folds)["prob"]
risks.mean().round(2).to_frame("mean risk")

# %% [markdown]
# The prior correction takes the mean risk from {{27% = risks["weighted"].mean()}} to
# {{7% = risks["corrected"].mean()}}, although {{12% = y.mean()}} of the patients died. Before we try
# something better, we need to measure exactly what is wrong.
#
# ## Two numbers for what is wrong
#
# Ask first: *what must be added to every log odds to make the mean risk equal the prevalence?* That
# amount is the **calibration intercept**. It should be 0. **Below 0, the risks are too high.**
# Above 0, they are too low. Papers also call it *calibration-in-the-large*. We find it with `brentq`,
# which searches for the value at which a function
# crosses zero. (If all the risks equal $p$, no search is needed. The answer is the log odds of the
# prevalence, minus the log odds of $p$.)

# %%
from scipy.optimize import brentq

log_odds = logit(risks["weighted"].to_numpy())
intercept = brentq(lambda shift: expit(log_odds + shift).mean() - y.mean(), -20, 20)
r = (y == 0).sum() / y.sum()
print(f"shift needed {intercept:.1f}   the prior correction's shift {-np.log(r):.1f}")

# %% [markdown]
# {{ask: quick-calibration-intercept}}
#
# Ask next: *when the model's log odds rise by 1, how much do the real log odds rise?* That is the
# **calibration slope**. It comes from a logistic regression of the outcome on one predictor, the
# model's own log odds (Cox, 1958). It should be 1. **Below 1, the risks are too extreme**: the high ones
# are too high, and the low ones are too low. That is the usual sign of overfitting. Above 1, they are
# too close together.

# %%
from sklearn.linear_model import LogisticRegression


def fit_line(log_odds, y, weights=None):
    """Return a and b, so that a + b * log_odds fits the outcomes best."""
    line = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    line.fit(log_odds[:, None], y, sample_weight=weights)
    return line.intercept_[0], line.coef_[0, 0]


a, b = fit_line(log_odds, y)
print(f"a = {a:.2f}   b = {b:.2f}")

# %% [markdown]
# The calibration slope is $b$. But $a$ is not the calibration intercept, because $a$ was fitted
# together with $b$. To find the calibration intercept, we fix $b$ at 1 and fit only $a$.
# `rl.calibration_line` gives the calibration intercept and slope, each with its standard error (`se`).

# %%
lines = risks.apply(lambda p: rl.calibration_line(y, p)).T
lines.round(2)

# %% [markdown]
# The prior correction moves the intercept too far, and leaves the slope at {{0.38 = lines.slope["corrected"]}}.
# {{check: lines.intercept["corrected"] > 2 * lines.intercept_se["corrected"] and abs(lines.slope.diff().iloc[1]) < 0.03}}
# That slope is more than four standard errors below
# 1.{{check: 1 - lines.slope["corrected"] > 4 * lines.slope_se["corrected"]}}
# So the risks are much too extreme, and no shift can change
# that.
#
# ## Look at the predictors first
#
# A low slope sometimes has a cause that you can remove. To see one, we leave the boosting model for a
# moment. [Lesson 8](08_calibration.ipynb) suspected that even the unweighted logistic regression's
# lowest risks are too low. Here is its slope, and the
# death that surprised it most.

# %%
glm = rl.PenalizedLogistic(penalty=0)  # with no penalty, this is plain logistic regression
plain = rl.out_of_fold(glm, X, y, folds)["prob"]
patient = plain[y == 1].idxmin()
enzyme = X["creatinine_phosphokinase"]
print(f"slope {rl.calibration_line(y, plain)['slope']:.2f}")
print(f"lowest risk of a patient who died: {plain[patient]:.6f}")
print(f"that patient's enzyme level: {enzyme[patient]}   median {enzyme.median():.0f}")

# %% [markdown]
# It is lesson 1's patient, whose creatine phosphokinase, an enzyme in the blood, is {{7,861 = enzyme[patient]}}. The
# median is {{252 = enzyme.median()}}. The model assumes that each extra unit changes the log odds by the
# same amount, so an extreme value gets an extreme risk. Such a row has a large influence on the slope.
#
# For a predictor with a few very large values, the first remedy is to use its logarithm.

# %%
logged = rl.out_of_fold(glm, X.assign(creatinine_phosphokinase=np.log(enzyme)), y, folds)["prob"]
forms = pd.DataFrame({"as measured": plain, "logarithm": logged})
forms = forms.apply(lambda p: rl.calibration_line(y, p)).T
forms.round(2)

# %% [markdown]
# The slope rises from {{0.41 = forms.slope["as measured"]}} to {{0.60 = forms.slope["logarithm"]}},
# and we have dropped no patient. We could have seen this predictor's extreme values before fitting
# anything, and [lesson 16](16_building.ipynb) starts with such a look.
#
# The slope is still more than two standard errors below 1.
# {{check: forms.slope["logarithm"] + 2 * forms.slope_se["logarithm"] < 1}} That is to be expected when
# 11 coefficients are fitted to about 30 deaths, and it supports the suspicion of lesson 8.
#
# A logarithm will not help our boosting model, because a tree splits the patients by the order of a
# predictor's values, and the logarithm keeps that order. That model needs another remedy.
#
# ## Learn the correction from data
#
# **Recalibration** leaves a model as it is. It adds a second, small model that turns the risks into
# better ones. The usual choice is the line that gave us the slope:
#
# $$\text{new log odds} = a + b \times \text{old log odds}$$
#
# This is **logistic recalibration**. In machine learning it is called sigmoid calibration, or Platt
# scaling (Platt, 1999). The prior correction is the special case $a = -\log r$, $b = 1$.
#
# Suppose that $a = -1.5$ and $b = 0.5$. What becomes of a risk of 0.8? There are three steps. Keep all
# the digits from one step to the next, and round only the final answer.

# %%
old_log_odds = logit(0.8)
new_log_odds = -1.5 + 0.5 * old_log_odds
new_risk = expit(new_log_odds)
print(f"log odds {old_log_odds:.6f} become {new_log_odds:.6f}, a risk of {new_risk:.4f}")

# %% [markdown]
# {{ask: quick-apply-a-line}}
#
# Now use the sliders to find $a$ and $b$ for a simulated model. The line is straight in log odds, so it
# looks curved when we draw risks. First use $a$ alone to bring the calibration
# intercept to 0. Is the curve on the diagonal? Then use $b$ as well. Watch the AUC under the figure while you do it.

# %%
rl.explore.intercept_and_slope()

# %% [markdown]
# The AUC never moves. As long as $b$ is positive, the rows stay in the same order. A line can improve
# the calibration, but it cannot make a model better at telling events from non-events.
#
# ## Which rows should the line learn from?
#
# Set fold 1 aside, to stand for new patients. Its outcomes must play no part in choosing $a$ and
# $b$. That leaves the training rows. The obvious plan is to fit the model on them, and then to fit
# the line to its risks for the same rows.

# %%
X_train, y_train = X[folds != 1], y[folds != 1]
model = rl.Weighted(boosting).fit(X_train, y_train)
seen = model.predict_proba(X_train)[:, 1]
a_seen, b_seen = fit_line(logit(seen), y_train)
print(f"AUC on the training rows {rl.auc(y_train, seen):.2f}   a = {a_seen:.1f}   b = {b_seen:.1f}")

# %% [markdown]
# Here is the answer to the opening question: the correction makes the model **even more sure**. The
# model has almost memorized these rows. So the line concludes that the model is too cautious, and
# multiplies its log odds by about {{4 = b_seen}}. They were already too extreme.
#
# The line must see how the model behaves on rows that are new to it. So we cross-validate again,
# inside the training rows, as in [lesson 4](04_out_of_fold.ipynb).


# %%
def inner_risks(X_train, y_train):
    """Return a risk for each training row, from a fit that did not see that row."""
    inner = rl.assign_folds(y_train, 5, seed=2026)
    oof = rl.out_of_fold(rl.Weighted(boosting), X_train.to_numpy(), y_train, inner)
    return oof["prob"].to_numpy()


unseen = inner_risks(X_train, y_train)
a, b = fit_line(logit(unseen), y_train)
print(f"a = {a:.1f}   b = {b:.1f}")

# %% tags=["hide-input"]
old = np.linspace(0.01, 0.9, 200)
fig, ax = plt.subplots()
curves = [
    ("Rows that it saw", expit(a_seen + b_seen * logit(old)), ":", rl.plots.PURPLE),
    ("Prior correction", rl.prior_correct(old, model.ratio_), "--", rl.plots.ORANGE),
    ("Held-out rows", expit(a + b * logit(old)), "-", rl.plots.BLUE),
]
for label, new, dashes, colour in curves:
    ax.plot(old, new, dashes, color=colour, label=label)
ax.set(xlabel="Risk from the weighted boosting model", ylabel="Risk after the correction")
ax.set_title("Rows that the model saw teach a very different correction")
ax.legend(title="Correction from", loc="upper left")
rl.plots.show("Three rising curves: gentle from held-out rows, a steep step from rows that it saw.")

# %% [markdown]
# This time $b$ is below 1, so the line moves the risks closer together, as it should.{{check: 0 < b < 1}}
#
# ## Score the result on new rows
#
# We cannot score a line on the rows that it learned from. There, the new risks always have an
# intercept of 0 and a slope of 1, however poor the line is elsewhere. So we repeat both steps inside
# each outer fold. No patient's outcome then helps to choose the model or the line that predicts it.

# %%
inner, line_of = {}, {}
for k in range(1, 11):
    train, held_out = folds != k, folds == k
    inner[k] = inner_risks(X[train], y[train])
    a, b = fit_line(logit(inner[k]), y[train])
    line_of[k] = a, b
    risks.loc[held_out, "recalibrated"] = expit(a + b * log_odds[held_out])

# %% [markdown]
# The table compares the three sets of risks. The AUC is the mean over the ten folds, and the other
# scores are pooled.


# %%
def report(p):
    line = rl.calibration_line(y, p).round(1) + 0  # adding 0 turns a rounded -0.0 into 0.0
    aucs = [rl.auc(y[folds == k], p[folds == k]) for k in range(1, 11)]
    return {
        "intercept": line["intercept"],
        "slope": line["slope"],
        "slope_se": line["slope_se"],
        "log loss": round(rl.log_loss(y, p), 2),
        "Brier": round(rl.brier(y, p), 3),
        "mean AUC over folds": round(np.mean(aucs), 2),
    }


table = pd.DataFrame({name: report(p) for name, p in risks.items()}).T
table

# %% tags=["hide-input"]
ax = rl.plots.calibration(y, risks["recalibrated"], label="Recalibrated", color=rl.plots.BLUE)
rl.plots.calibration(y, risks["weighted"], ax=ax, label="Weighted", color=rl.plots.ORANGE)
ax.set_title("Recalibration brings the risks near the diagonal")
rl.plots.show("Weighted risks lie far to the right of the diagonal. Recalibrated ones lie near it.")

# %% [markdown]
# The intercept is now near 0. The slope is {{0.7 = table["slope"]["recalibrated"]}}, which is within one
# standard error of 1. But that standard error is so large that these patients cannot show that the slope
# is right.
# {{check: abs((now := rl.calibration_line(y, risks["recalibrated"])).intercept) < 0.1 and abs(now.slope - 1) < now.slope_se}}
# The log loss falls from {{0.48 = table["log loss"]["weighted"]}} to
# {{0.36 = table["log loss"]["recalibrated"]}}. The smooth curve still bends away from the diagonal at both
# ends, where the histogram shows few patients. That bend may be chance. If it is real, a line cannot remove it.
#
# The improvement has four more limits.
#
# - **The model knows little.** Its Brier score is now {{0.102 = table["Brier"]["recalibrated"]}}, and the
#   baseline's is {{0.105 = y.mean() * (1 - y.mean())}}. With 35 deaths, so small a gap may be chance.
# - **The ranking is no better.** The AUC did not move at all, because a line keeps the order within
#   each fold.{{check: table["mean AUC over folds"].nunique() == 1}}
# - **The line is uncertain.** Each one was learned from about 30 deaths. Over the ten folds, $b$ runs
#   from {{0.17 = min(b for _, b in line_of.values())}} to {{0.65 = max(b for _, b in line_of.values())}}.
# - **The intercept was an easy test.** Each line learned from patients with almost the same prevalence as
#   those that it predicted. In another hospital the intercept may be far from 0.
#   [Lesson 18](18_validation.ipynb) checks a model in a new place.
#
# ## Trap: weights in the calibration step
#
# The model was fitted with weights, so it may seem consistent to fit the line with them too.

# %%
both_weighted = np.zeros(len(y))
for k in range(1, 11):
    train, held_out = folds != k, folds == k
    a, b = fit_line(logit(inner[k]), y[train], weights=rl.ifw_weights(y[train]))
    both_weighted[held_out] = expit(a + b * log_odds[held_out])
print(f"mean risk {both_weighted.mean():.2f}   prevalence {y.mean():.2f}")

# %% [markdown]
# The mean risk is {{47% = both_weighted.mean()}}, which is worse than before we started. A line always
# makes the mean risk match the share of events in the rows that it learns from. With the weights, that
# share is one half. **The line must learn from held-out rows that have the real prevalence, with no
# class weights.** (Survey weights are different, because they restore the real prevalence. Lesson 15 has
# an example.)
#
# {{ask: quick-line-from-a-sample}}
#
# ## What you may conclude
#
# - A calibration intercept clearly below 0 means that the risks are too high on the whole. A slope
#   clearly below 1 means that they are too extreme. "Clearly" usually means by two standard errors
#   or more.
# - A low slope is a reason to look at the predictors. A transform may remove part of the fault.
# - A line that is fitted on unweighted, held-out rows can correct both faults, for new rows of the same kind. How
#   precisely it does so depends on the number of events.
#
# ## What you may not conclude
#
# - That the prior correction suits every weighted model, or that a right mean shows right risks.
# - That an intercept of 0 and a slope of 1 prove calibration. The curve may still bend. And on the
#   rows that the line was fitted to, those values are guaranteed.
# - That recalibration improves the ranking.
# - That the weights did any good. A model without weights can be recalibrated in the same way.
#
# ## Further reading
#
# - Van Calster, McLernon, van Smeden, Wynants and Steyerberg (2019),
#   [Calibration: the Achilles heel of predictive analytics](https://doi.org/10.1186/s12916-019-1466-7).
#   A short guide to the intercept, the slope and the curve, and to why they matter for decisions.
# - Niculescu-Mizil and Caruana (2005),
#   [Predicting good probabilities with supervised learning](https://doi.org/10.1145/1102351.1102430).
#   They compare the line with isotonic calibration, for many kinds of model and amounts of data.
#
# Now try the [exercises](../exercises/11_recalibration.ipynb). One of them uses isotonic calibration,
# which is explained below. Then [lesson 12](12_net_benefit.ipynb) asks whether a model with calibrated
# risks is worth using at all.
#
# ## Optional: other ways to recalibrate
#
# ### The same steps in scikit-learn
#
# `CalibratedClassifierCV` with `ensemble=False` does our steps when it is fitted. It predicts the
# training rows out of fold, fits the line, and refits the model on all the training rows. (By
# default it would keep the inner models, each with its own line, and average their risks.)
#
# One detail needs care. It fits the line to whatever the model's `decision_function` returns, which
# for logistic regression is the log odds. If a model has no such method, it uses the *probability*
# instead, and gives no warning. That is a different curve, which cannot leave a calibrated model
# unchanged. `rl.Weighted` has no `decision_function`, so we make a subclass that adds one.
# {{check: not hasattr(rl.Weighted(boosting), "decision_function")}}

# %%
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import PredefinedSplit


class WeightedLogOdds(rl.Weighted):
    def decision_function(self, X):
        return logit(self.predict_proba(X)[:, 1])


same_folds = PredefinedSplit(rl.assign_folds(y_train, 5, seed=2026))
library = CalibratedClassifierCV(WeightedLogOdds(boosting), cv=same_folds, ensemble=False)
by_library = library.fit(X_train, y_train).predict_proba(X[folds == 1])[:, 1]
by_hand = risks.loc[folds == 1, "recalibrated"].to_numpy()
print(f"largest difference from our risks in fold 1: {np.abs(by_library - by_hand).max():.2f}")

# %% [markdown]
# The two nearly agree.{{check: np.abs(by_hand - by_library).max() < 0.02}} The small gap is there
# because scikit-learn moves the 0s and 1s slightly towards each other before it fits the line. That
# keeps $b$ finite when there are very few events.
#
# Keep the weights inside the model, as we did here. If you pass `sample_weight` to the `fit` of
# `CalibratedClassifierCV`, the line gets the weights too.
#
# ### Isotonic calibration
#
# The correction need not be a line. **Isotonic calibration** (Zadrozny and Elkan, 2002) assumes only
# that the real risk never falls as the model's risk rises. It sorts the held-out rows by risk, and
# looks at their share of events. Wherever a group has a higher share than the next group, it merges
# the two and uses their joint share. It repeats this until no such pair is left. The result looks
# like a staircase.

# %%
from sklearn.isotonic import IsotonicRegression

stairs = np.zeros(len(y))
for k in range(1, 11):
    staircase = IsotonicRegression(out_of_bounds="clip").fit(logit(inner[k]), y[folds != k])
    stairs[folds == k] = staircase.predict(log_odds[folds == k])
zero = stairs == 0
print(f"given a risk of exactly 0: {zero.sum()} patients, of whom {y[zero].sum()} died")
print(f"log loss: {rl.log_loss(y, stairs)}")

# %% [markdown]
# The rows below the lowest-ranked event form a step with no events, so that step's risk is exactly
# 0. Here a new patient was given that risk and then died. One such patient is enough to make the
# log loss infinite.{{check: y[stairs == 0].sum() == 1 and np.isinf(rl.log_loss(y, stairs))}}
#
# ### When is the staircase better than the line?
#
# A simulation can tell us, because there we know each row's true risk. To be fair to the staircase,
# we give the model a *bent* error, which no line can fully correct.

# %%
rng = np.random.RandomState(2026)


def simulate(n):
    """Return a model's log odds, the true risks (5% on average) and the outcomes."""
    z = rng.normal(size=n)
    truth = expit(z - 3.35)
    return np.exp(0.6 * z) - 2, truth, rng.uniform(size=n) < truth


new_scores, new_truth, _ = simulate(5000)


def recalibrate(n):
    """Learn both corrections from n fresh rows, and apply them to the new rows."""
    scores, _, outcomes = simulate(n)
    a, b = fit_line(scores, outcomes)
    staircase = IsotonicRegression(out_of_bounds="clip").fit(scores, outcomes)
    return {"Line": expit(a + b * new_scores), "Isotonic": staircase.predict(new_scores)}


# %% [markdown]
# At each size we recalibrate 40 times. We record the mean distance between the new risks and the true
# ones. We also record the share of the new rows that are given a risk of 0.

# %%
runs = [
    (n // 20, name, np.abs(p - new_truth).mean(), np.mean(p == 0))
    for n in [200, 600, 2000, 6000]
    for _ in range(40)
    for name, p in recalibrate(n).items()
]
runs = pd.DataFrame(runs, columns=["events", "method", "error", "zero"])
found = runs.pivot_table(index="events", columns="method")
found.round(3)

# %% tags=["hide-input"]
fig, ax = plt.subplots()
ax.plot(found["error", "Line"], "o-", color=rl.plots.BLUE, label="Line")
ax.plot(found["error", "Isotonic"], "s--", color=rl.plots.GREEN, label="Isotonic")
ax.set(xscale="log", ylim=0, xlabel="Events expected among the calibration rows")
ax.set_xticks(found.index, found.index)
ax.set(ylabel="Mean distance from the true risk", title="The staircase wins only with many events")
ax.legend()
rl.plots.show("The isotonic error starts above the line's, and is clearly below it at 300 events.")

# %% [markdown]
# With 10 or 30 events the line does better, although it has the wrong shape. With 100 or 300, the staircase
# does better.
# {{check: (found["error", "Line"] < found["error", "Isotonic"]).tolist() == [True, True, False, False]}}
# With 10 events, the staircase tells {{28% = found["zero", "Isotonic"][10]}} of the new rows that the
# event cannot happen. So with a few dozen events, the line is the safer choice. Where the two curves
# cross depends on how bent the error is, so do not take an exact rule from this one picture.
