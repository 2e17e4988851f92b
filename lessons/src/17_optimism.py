# %% [markdown]
# # 17. How much is optimism?
#
# A road-safety team has records of 500 people who were in car crashes. Of these, 22 died. The team
# fits a logistic regression with eight predictors, and scores it on the same 500 people. The AUC is
# high. They have no other data. **How good is the model really, and how could they find out?**
#
# {{ask: guess-auc-on-new-crashes}}
#
# By the end of this lesson you will be able to
#
# - correct a model's scores with the bootstrap, without setting any rows aside,
# - choose between the bootstrap, cross-validation and one split,
# - show how much one person's risk depends on the sample that you happened to get.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## The apparent score and the true score
#
# We can do something that the team cannot. We draw their 500 people at random from the crashes of
# [lesson 16](16_building.ipynb), and keep everyone else to check the answers.
#
# With so few deaths, we give each predictor one coefficient. Lesson 16 used four indicators for `speed`.
# Here we number its levels from 0 to 4, to save three parameters. The model is a logistic regression
# with no penalty.

# %%
crashes = rl.datasets.crashes()
names = ["speed", "age", "belted", "frontal", "airbag", "male", "driver", "year"]
X_all = crashes[names].assign(speed=crashes["speed"].cat.codes).to_numpy(float)
y_all = crashes["died"].to_numpy()

order = np.random.RandomState(9).permutation(len(y_all))
sample, rest = order[:500], order[500:]
X, y = X_all[sample], y_all[sample]

model = rl.PenalizedLogistic(penalty=0)
risk_all = model.fit(X, y).predict_risk(X_all)


def scores(rows):
    y, p = y_all[rows], risk_all[rows]
    slope = rl.calibration_line(y, p)["slope"]
    return {"auc": rl.auc(y, p), "brier": rl.brier(y, p), "slope": slope}


known = pd.DataFrame({"apparent": scores(sample), "true": scores(rest)})
known.round(3)

# %% [markdown]
# The **apparent** score is measured on the rows that the model was fitted to. We call the score on
# the other {{25,717 = len(rest)}} people the **true** score, because so many rows leave little
# doubt about it. {{check: y.sum() == 22}}
#
# That answers the opening question. The AUC falls from {{0.91 = known.loc["auc", "apparent"]}} to
# **{{0.86 = known.loc["auc", "true"]}}**. The fit has learned real patterns, and also some chance
# patterns in these 500 people. Those improve the apparent score, but they do not help with anyone
# else. The apparent score minus the true score is called the **optimism**.
#
# Look at the calibration slope of [lesson 11](11_recalibration.ipynb), too. Its apparent value is
# exactly 1. That is always so for a logistic regression with no penalty, so it tells us nothing.
# The true slope is {{0.75 = known.loc["slope", "true"]}}: the high risks are too high, and the low
# risks are too low.
#
# ## The bootstrap correction
#
# We measured the optimism by drawing a sample from a population. The team has no population, but
# it can copy our experiment on a smaller scale. It treats its 500 people as the population, and
# draws a new sample from them.
#
# The new sample must also have 500 rows, because optimism depends on the sample's size. So it is
# drawn **with replacement**: some people appear twice or more, and some not at all. This is a
# **bootstrap resample**, as in lessons 10 and 12. Fit the model to it, and score that fit twice.

# %%
rng = np.random.RandomState(3)
rows = rng.randint(500, size=500)
p = model.fit(X[rows], y[rows]).predict_risk(X)
print(f"different people in the resample: {len(set(rows))}")
print(f"AUC on the resample:     {rl.auc(y[rows], p[rows]):.3f}")
print(f"AUC on the original 500: {rl.auc(y, p):.3f}")

# %% [markdown]
# The first AUC is this fit's apparent score. The second stands for its true score. Their
# difference is one measurement of the optimism. It depends a great deal on the resample, so we
# repeat it and take the mean. Then we subtract that mean from the *original* model's apparent score.

# %%
on_resample, on_original, refits = [], [], []
for _ in range(100):
    rows = rng.randint(500, size=500)
    p = model.fit(X[rows], y[rows]).predict_risk(X)
    on_resample.append(rl.auc(y[rows], p[rows]))
    on_original.append(rl.auc(y, p))
    refits.append(p)  # we will use these risks again later

apparent = known.loc["auc", "apparent"]
optimism = np.mean(on_resample) - np.mean(on_original)
print(f"apparent {apparent:.3f} - optimism {optimism:.3f} = corrected {apparent - optimism:.3f}")

# %% [markdown]
# This is the **bootstrap correction** for optimism. Efron published it in 1983, and it is now a standard
# for clinical models. The refits only measure the optimism. The model
# that the team reports and uses is still the one fitted to all 500 people.
#
# The warning comes from one resample. Only {{4 = np.sum(X[y == 1, names.index("driver")] == 0)}} of
# those who died were passengers, and that resample drew none of them. So `driver` causes the separation
# of lesson 16.
# We keep such resamples, because a real sample could have the same problem.
#
# {{ask: quick-subtract-the-optimism}}
#
# `rl.optimism` runs the same loop, with resamples of its own, for three scores at once. For a
# report, use at least its default of 200 resamples. We put the true scores beside its results.

# %%
table = rl.optimism(model, X, y, repeats=100)
table.assign(true=known["true"]).round(3)

# %% [markdown]
# A lower Brier score is better, so its optimism is negative, and the correction raises it.
#
# The corrected slope is {{0.80 = table.loc["slope", "corrected"]}}. It is often used as a
# **shrinkage factor**: multiply every coefficient by it, and then refit the intercept so that the
# mean risk is right again. This makes the risks less extreme, much as a ridge penalty does.
#
# All three corrections go the right way, but here none of them goes far enough.
# {{check: (((table["corrected"] - known["true"]) / table["optimism"]) > 0).all()}} Is that a fault
# of the method, or is it sampling variation? One sample cannot tell us.
#
# ## Three methods, on many samples
#
# Checking a model with only the data that it was built from is called **internal validation**. We
# will compare three ways to do it.
#
# | Method | Its estimate of the AUC |
# |---|---|
# | Bootstrap correction | The apparent AUC, minus the optimism. |
# | Repeated cross-validation | The mean AUC over five stratified folds. Assign the folds several times, and average. |
# | One split | Fit to two thirds of the rows. Take the AUC on the other third. |
#
# In each case the final model is fitted to the whole sample, and we want to know its true AUC. The
# experiment needs thousands of fits, so it uses a short, fast logistic regression. You can skip the next
# cell: `estimates` applies the three methods in the table.

# %%
from scipy.special import expit

Z_all = np.column_stack([np.ones(len(y_all)), (X_all - X_all.mean(axis=0)) / X_all.std(axis=0)])


def fit(Z, y):
    """Return the coefficients, by Newton's method."""
    b, tiny = np.zeros(Z.shape[1]), 1e-6 * np.eye(Z.shape[1])
    for _ in range(9):
        p = expit(Z @ b)
        b += np.linalg.solve(Z.T * (p * (1 - p)) @ Z + tiny, Z.T @ (y - p))
    return b


def estimates(Z, y, rng):
    """Return what a team with only these rows could report."""

    def auc(train, test):
        return rl.auc(y[test], expit(Z[test] @ fit(Z[train], y[train])))

    def gap(rows):
        p = expit(Z @ fit(Z[rows], y[rows]))
        return rl.auc(y[rows], p[rows]) - rl.auc(y, p)

    apparent = rl.auc(y, expit(Z @ fit(Z, y)))
    resamples = rng.randint(len(y), size=(15, len(y)))
    gaps = [gap(rows) for rows in resamples if y[rows].any()]
    assignments = [rl.assign_folds(y, 5, seed=seed) for seed in range(3)]
    fold_aucs = [auc(folds != k, folds == k) for folds in assignments for k in range(1, 6)]
    test = rl.assign_folds(y, 3) == 1
    return {
        "Apparent": apparent,
        "Bootstrap": apparent - np.mean(gaps),
        "Cross-validation": np.mean(fold_aucs),
        "One split": auc(~test, test),
    }


# %% [markdown]
# To save time, the bootstrap and cross-validation get only 15 fits each. Now imagine 60 teams. Each
# has its own sample of 500 people with 22 deaths. For each estimate we record its **error**: the
# estimate minus the true AUC of that team's model.


# %%
def experiment(size, deaths, teams, seed=2026):
    rng, errors = np.random.RandomState(seed), []
    died, lived = np.flatnonzero(y_all == 1), np.flatnonzero(y_all == 0)
    for _ in range(teams):
        dead = rng.choice(died, deaths, replace=False)
        rows = np.concatenate([dead, rng.choice(lived, size - deaths, replace=False)])
        risk = expit(Z_all @ fit(Z_all[rows], y_all[rows]))
        true = rl.auc(np.delete(y_all, rows), np.delete(risk, rows))
        errors.append(pd.Series(estimates(Z_all[rows], y_all[rows], rng)) - true)
    return pd.DataFrame(errors)


def bias_and_error(errors):
    return pd.DataFrame({"bias": errors.mean(), "mean absolute error": errors.abs().mean()})


errors = experiment(size=500, deaths=22, teams=60)
summary = bias_and_error(errors)
summary.round(3)

# %% tags=["hide-input"]
fig, ax = plt.subplots()
jitter = np.random.RandomState(0).uniform(-0.2, 0.2, len(errors))
colours = [rl.plots.ORANGE, rl.plots.BLUE, rl.plots.GREEN, rl.plots.PURPLE]
for place, (name, colour) in enumerate(zip(errors, colours, strict=True)):
    ax.plot(errors[name], place + jitter, "o", color=colour, ms=4, alpha=0.7)
ax.vlines(errors.mean(), np.arange(4) - 0.33, np.arange(4) + 0.33, color="black", label="Mean")
ax.axvline(0, color=rl.plots.GREY, linestyle="--", linewidth=1, label="No error")
ax.set_yticks(range(4), errors.columns)
ax.invert_yaxis()
ax.set_xlabel("Estimated AUC minus true AUC (one dot for each team)")
ax.set_title("The apparent AUC is too high, and one split varies the most")
ax.legend(loc="upper left")
rl.plots.show(
    "Four rows of dots. The apparent errors lie mostly above zero. The other three rows are "
    "centred near zero, and the row for one split is much wider than the rest."
)

# %% [markdown]
# The **bias** is the mean error. The **mean absolute error** is the mean size of the error, whatever its sign.
#
# - **The apparent AUC is too high**, by {{0.035 = summary.loc["Apparent", "bias"]}} on average.
# - **The bootstrap removes that bias.** So for the AUC, the gap in our own sample was sampling
#   variation. We did not test the other two scores. {{check: abs(summary.loc["Bootstrap", "bias"]) < 1.5 * errors["Bootstrap"].sem()}}
# - **Repeated cross-validation is about as accurate.** We expect it to be a little low, because each of
#   its fits uses only four fifths of the rows. Sixty teams are too few to measure that well. {{check: -0.015 < summary.loc["Cross-validation", "bias"] < 0 and np.ptp(summary["mean absolute error"].iloc[1:3]) < 0.005}}
# - **One split is the least accurate.** Its test rows hold only {{8 = y[rl.assign_folds(y, 3) == 1].sum()}}
#   deaths, so its AUC depends heavily on who they are. {{check: summary["mean absolute error"].idxmax() == "One split"}}
#
# Even the two good methods are typically wrong by about {{0.03 = summary.loc["Bootstrap", "mean absolute error"]}}.
# They are right on average over teams, but they cannot tell one team whether its 22 deaths were
# unusually easy to predict. More resamples do not solve that. Only more events do.
#
# The slider shows five teams, with ten resamples each. First add predictors that are only random
# numbers. Which way does each AUC move? Then raise the number of rows.

# %%
rl.explore.overfitting()

# %% [markdown]
# Useless predictors raise the apparent AUC and lower the true one. With a few thousand rows the
# three AUCs are close, and there is little left to correct.
#
# ## Where the bootstrap fails
#
# The original rows are not really new to a refit. Each draw misses a given person with probability
# $1 - 1/n$, so all $n$ draws miss that person with probability $(1 - 1/n)^n$, which is about
# {{37% = (1 - 1 / 500) ** 500}}. The refit has seen the other {{63% = 1 - (1 - 1 / 500) ** 500}}.
# This matters little when a model overfits mildly. It matters a lot when a model can remember
# single rows.
#
# **A very flexible model.** A decision tree with no limit on its depth keeps splitting until it
# has isolated every death.

# %%
from sklearn.tree import DecisionTreeClassifier

tree = DecisionTreeClassifier(random_state=0)
folds = rl.assign_folds(y, 5)
tree_auc = rl.optimism(tree, X, y, repeats=30).loc["auc", ["apparent", "corrected"]]
tree_auc["cross-validated"] = rl.summarize(rl.out_of_fold(tree, X, y, folds))["auc"].item()
tree_auc["true"] = rl.auc(y_all[rest], tree.fit(X, y).predict_proba(X_all[rest])[:, 1])
tree_auc.to_frame().T.round(2)

# %% [markdown]
# The first warning arises because this tree gives only risks of 0 and 1. The second is the important
# one. The corrected AUC says that the tree is as good as the logistic regression. In truth it is far
# worse. Each refit is perfect on the people that it has seen, and so it scores well on the original
# rows. Cross-validation (here the mean over folds) never scores a row that the fit has seen, so it
# does not make this error. Use it for trees, random forests and boosting. (A variant of the bootstrap,
# called .632+, is another remedy.)
# {{check: tree_auc["corrected"] > 0.85 and tree_auc["true"] < 0.7 and tree_auc["cross-validated"] < 0.75}}
#
# **Very few events.** With fewer deaths than coefficients, even a logistic regression can remember
# single rows. Repeat the experiment with only 5 deaths for each team.

# %%
few = bias_and_error(experiment(size=110, deaths=5, teams=40))
few.round(2)

# %% [markdown]
# The bootstrap now leaves some of the optimism in place, while cross-validation is too
# low. {{check: 0.3 < few.loc["Bootstrap", "bias"] / few.loc["Apparent", "bias"] < 0.4 and few.loc["Cross-validation", "bias"] < 0}}
# More importantly, every method is typically wrong by more than {{0.1 = few["mean absolute error"].min()}}.
# No method can make five deaths enough. Some resamples also have no deaths at all, so nothing can be
# fitted to them. `rl.optimism` leaves those out, and tells you how many there were.
#
# **A step that is left outside the loop.** The bootstrap measures only the optimism of the steps
# that it repeats. Suppose that you keep the best five of fifty predictors, and then resample a model
# with those five. The optimism of your choice stays in the result. Cross-validation has the same
# weakness ([lesson 4](04_out_of_fold.ipynb)), and the remedy is the same. Put every step that looks
# at the outcomes in a pipeline, and resample the whole pipeline. A search among many predictors is
# itself a flexible model, so even then the bootstrap can leave some optimism in place.
#
# ## How far one person's risk moves
#
# An AUC describes a whole group. But a risk is used for one person. Would that person have been
# given a similar risk if the team had collected a different sample?
#
# Our loop has already answered this, because it kept each refit's risks for all 500 people. Take the
# person whose risk is nearest to 20%.

# %%
risk, refits = risk_all[sample], np.array(refits)  # one row for each refit
person = np.abs(risk - 0.2).argmin()
theirs = refits[:, person]
low, high = np.percentile(theirs, [2.5, 97.5])
print(f"risk from the original model: {risk[person]:.0%}")
print(f"middle 95% of the refits:     {low:.0%} to {high:.0%}")
print(f"mean absolute change:         {100 * np.abs(theirs - risk[person]).mean():.0f} points")
print(f"refits with a risk below 10%: {np.mean(theirs < 0.1):.0%}")

# %% [markdown]
# The model has a good AUC, yet this person's risk could easily have been half as large, or twice as
# large. {{check: low < risk[person] / 2 and high > 2 * risk[person]}} Suppose that a rescue service
# sends a helicopter when the risk is 10% or more. Then {{25% = np.mean(theirs < 0.1)}} of the refits
# would reverse the decision for this person.
#
# Riley and Collins (2023) call this **instability**, and ask for it to be reported with every new
# model. Their name for the mean absolute change is the *mean absolute prediction error*.
#
# {{ask: quick-mean-change}}
#
# `rl.risk_stability` gives the range and the mean change for every row. We run it on our 500
# people, and again on a sample of 4,000 that includes them. To save time we use 60 new resamples, so the
# limits differ from ours. Use several hundred for a report.

# %%
larger = order[:4000]
small = rl.risk_stability(model, X, y, repeats=60)
large = rl.risk_stability(model, X_all[larger], y_all[larger], repeats=60)
small.head(3).round(3)

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(8.4, 4), sharex=True, sharey=True)
titles = [f"500 rows, {y.sum()} deaths", f"4,000 rows, {y_all[larger].sum()} deaths"]
for ax, stability, title in zip(axes, [small, large[:500]], titles, strict=True):
    ends = stability["low"], stability["high"]
    ax.vlines(stability["risk"], *ends, color=rl.plots.BLUE, alpha=0.5, linewidth=1.2)
    ax.axline((0, 0), slope=1, color=rl.plots.GREY, linestyle="--", linewidth=1)
    ax.set(xlabel="Risk from the original model", ylim=(0, 1), title=title)
axes[0].set_ylabel("Middle 95% of the refits' risks")
fig.suptitle("The same 500 people: their risks are steadier when the model has more events")
rl.plots.show(
    "Two panels, with one vertical line for each person's range of risks. With 500 rows the lines "
    "are long. With 4,000 rows they stay close to the diagonal."
)

# %% [markdown]
# Each vertical line is one person. With eight times the rows, the lines are about a third as long.
# {{check: 0.27 < (large["high"] - large["low"])[:500].mean() / (small["high"] - small["low"]).mean() < 0.42}}
# Look at the people whose risks are near your threshold. A mean over everyone hides them, because
# most people have a tiny risk that hardly moves.
#
# ## What you may conclude
#
# - The apparent score is too good on average. Correct it by the bootstrap, or use repeated
#   cross-validation. In a small sample, both are more accurate than one split.
# - For our small regression, the two were about equally accurate. For a very flexible model, use
#   cross-validation. With only a few events, neither is reliable.
# - A wide range over the refits means that the sample does not settle that person's risk.
#
# ## What you may not conclude
#
# - That a corrected score is the true score of your model. It still has sampling variation.
# - That correcting a score improves the model. It changes only what you report.
# - That a stable risk is a right one. A model of the wrong form repeats its error in every refit.
# - That the model will do as well in another place or year. Every resample comes from the same
#   population as your sample. That question is the subject of [lesson 18](18_validation.ipynb).
#
# ## Further reading
#
# - Efron (1983), [Estimating the error rate of a prediction rule: improvement on
#   cross-validation](https://doi.org/10.1080/01621459.1983.10477973). It compares the bootstrap
#   correction with cross-validation, and is the more mathematical of these three.
# - Steyerberg, Harrell, Borsboom, Eijkemans, Vergouwe and Habbema (2001), [Internal validation of
#   predictive models: efficiency of some procedures for logistic regression
#   analysis](https://doi.org/10.1016/S0895-4356%2801%2900341-9). A larger experiment like ours, which
#   also finds that one split is inefficient.
# - Riley and Collins (2023), [Stability of clinical prediction models developed using statistical
#   or machine learning methods](https://doi.org/10.1002/bimj.202200302). It gives more plots and
#   measures of instability.
#
# ## Optional: tuned models, and rows in groups
#
# **A model that tunes itself** runs a cross-validation inside each resample. But a resample holds
# copies of rows. If one copy is held out while another is in the training rows, overfitting is
# rewarded, and the penalty comes out too small. `rl.optimism` and `rl.risk_stability` keep all copies of a row in one fold.
# So you can pass them a tuned model, such as `rl.PenalizedLogistic(penalty="min")`, as it is.
#
# **Rows that belong together** must be drawn together. Examples are the visits of one patient, or
# the people in one vehicle. Such rows are alike, so they hold less information than independent
# rows. Drawing them one by one makes the optimism look too small. Pass `groups=`, and whole groups
# are drawn. Our sample has {{497 = crashes["vehicle"].iloc[sample].nunique()}} different vehicles among
# its 500 people, so we could ignore this.

# %% [markdown]
# Now try the [exercises](../exercises/17_optimism.ipynb). Then [lesson 18](18_validation.ipynb)
# takes a model to other places and other years.
