# %% [markdown]
# # 5. Tuning a penalty on few events
#
# You have 11 predictors and only 35 deaths to learn from, so you add a *penalty*, which keeps the
# model's coefficients small. Cross-validation chooses the penalty's strength, and prints it to as many
# digits as you
# like. **If you assign the same patients to new folds, how much does that choice change?**
#
# {{ask: guess-lambda-moves}}
#
# By the end of this lesson you will be able to
#
# - read a coefficient, and say what the lasso, ridge and elastic-net penalties do to it,
# - build a tuning curve, and choose from it by the two usual rules,
# - find out how much that choice depends on the folds.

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
# ## A model with too much freedom
#
# Here are the heart-failure patients, in five stratified folds ([lesson 4](04_out_of_fold.ipynb)).
# Count the events before you fit anything.

# %%
raw, y = rl.datasets.heart_failure(horizon=30)
folds = rl.datasets.heart_failure_folds()["five_fold"]
counts = rl.fold_counts(y, folds)
counts

# %% [markdown]
# Each model will learn from {{28 = counts["train_events"].max()}} deaths and be scored on
# {{7 = counts["events"].max()}}.{{check: counts["events"].nunique() == 1}} Our score is the mean
# deviance, which is twice the log loss ([lesson 1](01_log_loss.ipynb)), so lower is better. How does
# plain logistic regression do?

# %%
glm = make_pipeline(
    StandardScaler(), LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
)
baseline = rl.deviance(y, np.full(len(y), y.mean()))  # each fold has nearly this prevalence


def scores(X):
    fitted = rl.deviance(y, glm.fit(X, y).predict_proba(X)[:, 1])
    held_out = rl.deviance(y, rl.out_of_fold(glm, X, y, folds)["prob"])
    print(f"training rows {fitted:.3f}   held-out rows {held_out:.3f}   baseline {baseline:.3f}")
    return fitted, held_out


before = scores(raw)

# %% [markdown]
# It beats the baseline on rows that it has seen, and loses to it on new ones.
# {{check: before[1] > baseline > before[0]}} This is **overfitting**: some of what the model learned
# was a chance pattern in its training rows.
#
# ## Look at the data first
#
# Before you change the method, find out where the loss comes from. As in lessons 1 and 2, look for the
# death that the model thought least likely.

# %%
risk = rl.out_of_fold(glm, raw, y, folds)["prob"]
worst = risk[y == 1].idxmin()
enzyme = raw["creatinine_phosphokinase"]
print(f"risk {risk[worst]:.0e}   enzyme level {enzyme[worst]}   median level {enzyme.median():.0f}")

# %% [markdown]
# It is the same patient again. The level of the enzyme creatine phosphokinase (CPK) is {{7,861 = enzyme[worst]}}, about
# {{30 = round(enzyme[worst] / enzyme.median(), -1)}} times the median. In the training rows, higher
# levels happened to go with survival. The model extended that trend far beyond the deaths that it
# had seen, and became almost certain that this patient would live.
# {{check: enzyme[y == 1].drop(worst).max() < enzyme[worst] / 3 and rl.PenalizedLogistic(penalty=0).fit(raw[folds != folds[worst]], y[folds != folds[worst]]).coef_[0, 2] < 0}}
#
# Do not delete the patient. The usual remedy for a positive measurement with a few huge values is
# to take its logarithm. Then every doubling counts the same, whether from 100 to 200 or from 4,000
# to 8,000. A histogram of the predictor would have suggested this, before any model was fitted.

# %%
X = raw.drop(columns="creatinine_phosphokinase").assign(log_cpk=np.log(enzyme))
after = scores(X)

# %% [markdown]
# That one change takes the held-out deviance from {{0.871 = before[1]}} to {{0.729 = after[1]}}. (We
# chose the change after seeing that outcome, so the gain is a little optimistic.) We use the logarithm
# for the rest of this lesson. The model is now only as good as the baseline on these folds, which are
# unusually hard for it. And it still does much better on its training rows.
# {{check: abs(after[1] - baseline) < 0.005 and after[0] < after[1] - 0.1}} So some overfitting
# remains, and a penalty is meant for that.
#
# ## Coefficients and odds ratios
#
# The **odds** of an event with risk $p$ are $p / (1 - p)$. A risk of 20% is odds of 1 to 4. A
# logistic regression starts from an **intercept** $b_0$, and adds each predictor $x_j$ times its
# **coefficient** $b_j$. The total is the logarithm of the odds, or the **log odds**:
#
# $$\log \frac{p}{1 - p} = b_0 + b_1 x_1 + b_2 x_2 + \dots$$
#
# One more unit of $x_j$ adds $b_j$ to the log odds, if the other predictors stay the same. So it
# multiplies the odds by $e^{b_j}$. That factor is the predictor's **odds ratio**.

# %%
regression = glm.fit(X, y)[-1]  # the pipeline's last step
per_unit = regression.coef_[0] / X.std(ddof=0)  # undo the scaling, to get the original units
age = per_unit["age"]
print(f"age: coefficient {age:.3f}   odds ratio {np.exp(age):.2f}")
print(f"odds ratio for ten years {np.exp(10 * age):.2f}")

# %% [markdown]
# In this model, ten more years of age about double the odds of death.
# {{check: 1.9 < np.exp(10 * age) < 2.1}} A coefficient of 0 is an odds ratio of 1: the model ignores
# that predictor. [Lesson 16](16_building.ipynb) says much more about both.
#
# {{ask: quick-odds-ratio}}
#
# ## A penalty on the coefficients
#
# Large coefficients push the risks towards 0 and 1, and an overfitted model has coefficients that
# are too large. A **penalty** adds a term for their size to the loss. Moving coefficients towards 0 in
# this way is called **shrinkage**. The fit then minimizes
#
# $$\text{mean log loss} + \lambda \left( \alpha \sum_j |b_j| + \frac{1 - \alpha}{2} \sum_j b_j^2 \right).$$
#
# The **strength** $\lambda$ (lambda) sets how much the size matters. The **mixing** parameter $\alpha$ (alpha)
# sets how it is measured.
#
# - $\alpha = 0$ is **ridge** (Hoerl and Kennard, 1970), which adds up the squares.
# - $\alpha = 1$ is the **lasso** (Tibshirani, 1996), which adds up the absolute values.
# - Anything in between is an **elastic net** (Zou and Hastie, 2005).
#
# The intercept is not penalized. The predictors are first standardized to a standard deviation of
# 1, so that the penalty does not depend on their units.
#
# We can fit this by hand. Take a small step that lowers the log loss, then shrink the coefficients,
# and repeat until nothing changes. `Z` holds the standardized predictors. You need to follow only the
# last two lines of the loop, which show how the penalties differ.

# %%
Z, died = StandardScaler().fit_transform(X), y.to_numpy()


def coefficients(strength, mixing):
    intercept, b = 0.0, np.zeros(Z.shape[1])
    for _ in range(1000):
        error = 1 / (1 + np.exp(-intercept - Z @ b)) - died  # risk minus outcome
        intercept -= error.mean()
        b -= Z.T @ error / len(died)
        b -= np.clip(b, -strength * mixing, strength * mixing)  # lasso: subtract, but stop at 0
        b /= 1 + strength * (1 - mixing)  # ridge: divide
    return b


kinds = {"none": (0, 0), "ridge": (0.05, 0), "elastic net": (0.05, 0.5), "lasso": (0.05, 1)}
shrunk = pd.DataFrame({name: coefficients(*kind) for name, kind in kinds.items()}, X.columns)
shrunk.round(3)

# %% [markdown]
# These coefficients are per standard deviation of each predictor, so age's is no longer per year. Ridge
# divides, which makes a coefficient smaller but never 0. The lasso subtracts, so weak
# coefficients become exactly 0. We say that a model **keeps** the predictors whose coefficients are
# not 0. At the same $\lambda$, ridge keeps all {{11 = (shrunk["ridge"] != 0).sum()}}, the elastic net
# {{5 = (shrunk["elastic net"] != 0).sum()}} and the lasso {{3 = (shrunk["lasso"] != 0).sum()}}.
#
# `rl.PenalizedLogistic` fits the same model. It standardizes inside each fit, and reports its
# coefficients in the predictors' own units. Here is the elastic net again.

# %%
net = rl.PenalizedLogistic(l1_ratio=0.5, penalty=0.05).fit(X, y)
print(net.selected_)
print("same as ours:", np.allclose(net.coef_[0] * X.std(ddof=0), shrunk["elastic net"], atol=1e-5))

# %% [markdown]
# scikit-learn's `LogisticRegression` also calls the mixing `l1_ratio`. It adds its penalty to the *total*
# loss of the $n$ training rows, not to their mean, so its strength is $n \lambda$. How you pass that
# strength depends on your version.
#
# | scikit-learn | You pass | A strong penalty | No penalty |
# |---|---|---|---|
# | 1.10 or later | `alpha`, which is $n \lambda$ | A large `alpha` | `alpha=0` |
# | Before 1.10 | `C`, which is $1 / (n \lambda)$ | A *small* `C` | `C=np.inf` |
#
# Take care: this `alpha` is a strength. It is not the mixing $\alpha$ of the formula above. The next cell
# fits our ridge model again, with the spelling that your version expects.

# %%
n, strength = len(Z), 0.05
if "alpha" in LogisticRegression().get_params():  # scikit-learn 1.10 or later
    ridge = LogisticRegression(alpha=n * strength, tol=1e-8)
else:  # C is deprecated in 1.10, and will be removed in 1.14
    ridge = LogisticRegression(C=1 / (n * strength), tol=1e-8)
ridge.fit(Z, died)
print("same as ours:", np.allclose(ridge.coef_[0], shrunk["ridge"], atol=1e-5))

# %% [markdown]
# The coefficients agree.{{check: np.allclose(ridge.coef_[0], shrunk["ridge"], atol=1e-5)}} The course writes `C`,
# because Colab's scikit-learn has no `alpha`. Version 1.10 still accepts `C`, but prints a warning.
# `rl.setup()`, near the top of each notebook, hides that one warning. In your own work, use `alpha` if you
# have it. In the exercises, you may fit your models with either.
#
# From here on we use $\lambda$ again, and a mixing of 0.5. With the sliders below,
# raise $\lambda$ from 0, and watch the two deviances under the picture. One of them only gets worse.
# Where is the other at its best? Then set the mixing to 0, and try to make a predictor drop out.

# %%
rl.explore.penalty()

# %% [markdown]
# ## Let the folds choose
#
# The training rows always score best with no penalty, so the choice has to be made on held-out rows.
# That is **tuning**: try a range of $\lambda$, and score each value in every fold.


# %%
def fold_deviances(strength):
    oof = rl.out_of_fold(rl.PenalizedLogistic(l1_ratio=0.5, penalty=strength), X, y, folds)
    return 2 * rl.fold_scores(oof)["log_loss"]


grid = [0.005, 0.01, 0.02, 0.03, 0.045, 0.06, 0.085, 0.12, 0.2]
by_fold = pd.DataFrame({strength: fold_deviances(strength) for strength in grid}).T

# %% [markdown]
# The mean of the five scores, taken at each $\lambda$, is the **tuning curve**. Its **standard error**
# (SE) is a rough measure of how far that mean could be off. It is the scores' standard deviation
# divided by $\sqrt{k}$, for $k$ folds.

# %%
mean, se = by_fold.mean(axis=1), by_fold.std(axis=1, ddof=1) / np.sqrt(5)
by_fold.assign(mean=mean, se=se).rename_axis("lambda").round(3)

# %% [markdown]
# Two rules are in common use. Both are offered by the R package glmnet (Friedman, Hastie and
# Tibshirani, 2010).
#
# - The **minimum rule** takes the $\lambda$ with the lowest mean.
# - The **one-standard-error rule** sets a limit: that lowest mean, plus the SE in the same row. Every
#   $\lambda$ within the limit counts as equally good. The rule takes the *largest* of them, which
#   gives the most cautious model.

# %%
best = mean.idxmin()
limit = mean[best] + se[best]
cautious = mean.index[mean <= limit].max()
print(f"minimum rule  {best}")
print(f"1-SE rule     {cautious}  (the largest with a mean of at most {limit:.3f})")

# %% [markdown]
# {{ask: quick-one-se-limit}}
#
# If you give it folds, `rl.PenalizedLogistic` does all this on a finer grid. Then it fits every row
# at the chosen $\lambda$. It uses the one-standard-error rule unless you pass `penalty="min"`.

# %%
tuned = rl.PenalizedLogistic(l1_ratio=0.5, cv=folds).fit(X, y)
curve = tuned.cv_curve_.set_index("lambda")

# %% tags=["hide-input"]
rl.plots.cv_curve(tuned.cv_curve_)
rl.plots.show("Deviance dips to a shallow minimum. Its error band is very wide at small penalties.")

# %% [markdown]
# On the left is the plain model. On the right every coefficient is 0, and we have the baseline.
# {{check: curve["kept"].iloc[0] == 0 and abs(curve["deviance"].iloc[-1] - after[1]) < 0.01}} The two
# rules choose {{0.0423 = tuned.lambda_min_}} and {{0.0891 = tuned.lambda_1se_}}, close to our own values.
#
# The curve is smooth, and so it looks precise. But it would be smooth on almost any data, because a
# small change in $\lambda$ makes a small change in the model. In the table above, find the lowest value
# in each fold's column. One fold prefers {{0.005 = by_fold.idxmin().min()}} and another
# {{0.2 = by_fold.idxmin().max()}}, which are the two ends of our grid.
#
# ## Assign the folds again
#
# Now for the opening question. Keep every patient, and change only the seed that assigns the folds.


# %%
def tune(seed, stratify):
    assigned = rl.assign_folds(y, 5, seed=seed, stratify=stratify)
    fit = rl.PenalizedLogistic(l1_ratio=0.5, cv=assigned).fit(X, y)
    lowest = fit.cv_curve_.loc[fit.cv_curve_["deviance"].idxmin()]
    chosen = {"min": fit.lambda_min_, "1se": fit.lambda_1se_, "kept by 1se": len(fit.selected_)}
    return chosen | {"lowest deviance": lowest["deviance"], "its SE": lowest["se"]}


stratified = pd.DataFrame([tune(seed, stratify=True) for seed in range(30)])
stratified.quantile([0, 0.5, 1]).set_axis(["smallest", "median", "largest"]).round(3)

# %% [markdown]
# Here is the answer. Over 30 fold assignments, the minimum rule's largest choice is about
# **{{6 = stratified["min"].max() / stratified["min"].min()}} times** its smallest. For the
# one-standard-error rule it is about {{3 = stratified["1se"].max() / stratified["1se"].min()}} times,
# and that rule keeps anything from {{0 = stratified["kept by 1se"].min()}} to
# {{5 = stratified["kept by 1se"].max()}} predictors. These are all the same patients. A new sample would
# add variation of its own.
#
# The minimum moves so far because the curve is nearly flat around it. These data can hardly tell those
# values apart: on our first curve, all 30 of the minimum
# rule's choices score within one SE of the best.
# {{check: (curve["deviance"].loc[stratified["min"]] <= curve["deviance"].min() + curve.loc[tuned.lambda_min_, "se"]).all()}}
# But the choice can still matter. On that curve, the worst of them loses about
# {{40% = round((curve["deviance"].loc[stratified["min"]].max() - curve["deviance"].min()) / (baseline - curve["deviance"].min()), 1)}}
# of the model's gain over the baseline.
#
# ## The trap: tuning folds that are not stratified
#
# Many tuning routines, including glmnet's, assign folds without looking at the outcome. Let us do
# the same.

# %%
unstratified = pd.DataFrame([tune(seed, stratify=False) for seed in range(30)])
kept_nothing = [(tunings["kept by 1se"] == 0).sum() for tunings in (stratified, unstratified)]

# %% tags=["hide-input"]
fig, panels = plt.subplots(1, 2, sharex=True, sharey=True, figsize=(7.2, 3.4))
bins = np.geomspace(0.99 * min(stratified["min"].min(), unstratified["min"].min()), 0.2, 19)
for ax, tunings, name in zip(
    panels, [stratified, unstratified], ["Stratified", "Not stratified"], strict=True
):
    ax.hist(tunings["min"], bins, color=rl.plots.ORANGE, label="Minimum rule")
    ax.hist(
        tunings["1se"], bins, histtype="step", hatch="///", color=rl.plots.GREEN, label="1-SE rule"
    )
    ax.set(xscale="log", xlabel="Chosen λ (log scale)", title=name)
    ax.set_xticks([0.005, 0.02, 0.05, 0.2], [0.005, 0.02, 0.05, 0.2])
    ax.minorticks_off()
panels[0].set_ylabel("Fold assignments")
panels[0].legend(loc="upper left")
fig.suptitle(f"Without stratifying, the 1-SE rule keeps nothing {kept_nothing[1]} times in 30")
rl.plots.show("Two histograms. Unstratified, the 1-SE choices gather at the largest penalty.")

# %% [markdown]
# The minimum rule's typical choice hardly changes.
# {{check: 0.8 < unstratified["min"].median() / stratified["min"].median() < 1.25}}
# But the one-standard-error rule now drops every predictor in {{22 = kept_nothing[1]}} of the 30 assignments.
# With stratified folds it did so only once.{{check: kept_nothing[0] == 1}}
#
# Here is why. Most of the loss comes from the events. So a fold that happens to get more events
# scores worse at *every* $\lambda$. Those differences between folds go into the SE, whose median grows
# from {{0.03 = stratified["its SE"].median()}} to {{0.07 = unstratified["its SE"].median()}}. The best
# model is only about {{0.06 = baseline - stratified["lowest deviance"].median()}} below the baseline.
# One SE is now larger than that. So the rule accepts the largest $\lambda$, which removes every predictor.
#
# So always read a tuning curve together with the folds' event counts. If you pass a number of folds,
# as in `rl.PenalizedLogistic(cv=5)`, they are stratified for you.
#
# ## What you may conclude
#
# - On these patients, one extreme value caused most of the plain model's poor score. A logarithm limits
#   its influence, and so does a penalty. After either, the other adds much
#   less.{{check: rl.PenalizedLogistic(l1_ratio=0.5, cv=folds).fit(raw, y).cv_curve_["deviance"].min() < curve["deviance"].min() + 0.01}}
#   {{check: before[1] - after[1] > after[1] - curve["deviance"].min()}}
# - The data support a range of $\lambda$, not one value. Report the mixing, the rule, the events in
#   each fold, and the range over repeated fold assignments.
# - The folds alone move the choice. Averaging the curves of several assignments removes that source of
#   variation, but it adds no events.
#
# ## What you may not conclude
#
# - That a smooth curve is a precise one.
# - That the curve's lowest point is the score to expect on new rows. It was picked for being low.
# - That a model with no predictors shows that none is useful. It shows that this rule, on these
#   folds, could not tell.
# - That a penalty makes up for having few events. It limits what the model claims, and supplies no
#   information of its own.
#
# Now try the [exercises](../exercises/05_tuning.ipynb). If $\lambda$ moves this much, so does the
# list of predictors that it keeps. [Lesson 6](06_selection.ipynb) asks what that list is worth.
#
# ## Further reading
#
# - Friedman, Hastie and Tibshirani (2010),
#   [Regularization paths for generalized linear models via coordinate descent](https://doi.org/10.18637/jss.v033.i01).
#   The paper behind glmnet, whose penalty and grid of $\lambda$ we use.
# - Van Calster, van Smeden, De Cock and Steyerberg (2020),
#   [Regression shrinkage methods for clinical prediction models do not guarantee improved performance](https://doi.org/10.1177/0962280220921415).
#   In simulations, a penalty helps on average, but often not in the one small sample that you have.
# - Riley and colleagues (2021),
#   [Penalization and shrinkage methods produced unreliable clinical prediction models especially when sample size was small](https://doi.org/10.1016/j.jclinepi.2020.12.005).
#   The chosen penalty is most uncertain where it is most needed.
#
# ## Optional: how much did the penalty really gain?
#
# The lowest point of a curve tends to be a little optimistic. It is clearly so if you also pick the
# best fold assignment. A fair score repeats the tuning inside each training set. This is the nested
# cross-validation of lesson 4. Here it is beside the plain model, on ten new fold assignments.

# %%
models = {
    "plain": rl.PenalizedLogistic(penalty=0),
    "tuned": rl.PenalizedLogistic(l1_ratio=0.5, penalty="min", cv=5, n_lambdas=20),
}
nested = pd.DataFrame(index=pd.RangeIndex(10, name="seed"))
for name, model in models.items():
    tables = [rl.out_of_fold(model, X, y, rl.assign_folds(y, 5, seed=s)) for s in nested.index]
    nested[name] = [rl.deviance(y, oof["prob"]) for oof in tables]
nested.agg(["min", "mean", "max"]).round(3)

# %% [markdown]
# The tuned model's mean deviance is {{0.69 = nested["tuned"].mean()}}. The lowest point of the best of
# our 30 curves was {{0.66 = stratified["lowest deviance"].min()}}, which promised too much.
#
# The tuned model beats the plain one in {{9 = (nested["tuned"] < nested["plain"]).sum()}} of the ten
# assignments, but only by {{0.01 = (nested["plain"] - nested["tuned"]).mean()}} on average. The folds
# that we began with were unusually hard for the plain model, so they made the penalty look more useful
# than it usually is here.{{check: (nested["plain"] < after[1]).mean() >= 0.8}}
