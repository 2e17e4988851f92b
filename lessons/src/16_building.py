# %% [markdown]
# # 16. Building a model
#
# So far we have judged models. Now a colleague asks you to build one: an equation that turns a few
# facts about a person into a risk. You have records of people in car crashes, and age surely
# matters. Your colleague likes things simple, and suggests that you record only whether a person is
# 65 or over. **How much would that lose?**
#
# {{ask: guess-cut-at-65}}
#
# By the end of this lesson you will be able to
#
# - turn raw predictors into columns for a model, with indicators, splines and logarithms,
# - read a coefficient as an odds ratio,
# - fit a small model to few events, and write it down so that someone else can use it.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## Look at the predictors first
#
# A logistic regression multiplies each column by a **coefficient**, and adds up the results and an
# intercept. The sum is the log odds. The fit chooses the coefficients, but *you* choose the columns.
# Each column adds one **parameter**, a number that must be learned from the events. So building a
# model means deciding which columns are worth a parameter.
#
# We will do it twice: first with many events, and then with few. The crashes hold
# {{26,217 = len(rl.datasets.crashes())}} people in the front seats of cars in the United States, of
# whom {{1,180 = rl.datasets.crashes()["died"].sum()}} died. We choose seven predictors that describe
# the person and the impact. This model is not for use inside a car, so it may use age and sex. We leave
# out `injury`: it was recorded afterwards, so it is a leak.

# %%
crashes = rl.datasets.crashes()
died = crashes["died"]
yes_or_no = ["belted", "frontal", "airbag", "male", "driver"]
crashes[["speed", "age", *yes_or_no]].describe().loc[["count", "min", "mean", "max"]].round(2)

# %% [markdown]
# Look for missing values, impossible values and very small groups. Here no value is missing, and the
# ages are believable. The table skips `speed`, the change of speed in the impact, because it is a
# category. It has five **levels**, in km/h.

# %%
crashes.groupby("speed", observed=True).size().to_frame("people").T

# %% [markdown]
# If we numbered the levels from 1 to 5, each step would have to add the same amount to the log odds.
# To avoid that, give each level an **indicator**: a column that is 1 for that level and 0 otherwise.
# One level gets no column. It is the **reference**, with which the others are compared. A large level
# makes the most precise comparisons, so we take 10–24 km/h.

# %%
speeds = pd.get_dummies(crashes["speed"], prefix="speed", dtype=int).drop(columns="speed_10-24")
others = speeds.join(crashes[yes_or_no])
crashes[["speed"]].join(speeds).head(4)

# %% [markdown]
# ## Do not cut a number in two
#
# That leaves age. We can enter it as it is, so that the log odds follow a straight line. Or we can
# cut it at 65. To compare the fits we use the **total deviance**: twice the log loss, added up over
# all the rows. Lower is better.

# %%
from sklearn.linear_model import LogisticRegression


def fit(X, y, tol=1e-10):
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=tol).fit(X, y)


def total_deviance(*age_columns):
    X = np.column_stack([others, *age_columns])
    return 2 * len(X) * rl.log_loss(died, fit(X, died).predict_proba(X)[:, 1])


age = crashes["age"].to_numpy()
no_age, cut, line = total_deviance(), total_deviance(age >= 65), total_deviance(age)
print(f"without age {no_age:.0f}   cut at 65 {cut:.0f}   straight line {line:.0f}")

# %% [markdown]
# The line lowers the deviance by {{381 = no_age - line}}. The cut loses
# {{132 = cut - line}} of that gain, which is **about a third** of the gain from
# age.{{check: 0.3 < (cut - line) / (no_age - line) < 0.37}} It saves nothing either, since both use
# one parameter.
#
# The reason is simple. The cut treats a person of 16 and a person of 64 as the same, and then makes
# the risk jump on one birthday. If a decision needs a yes or a no, put a threshold on the final
# risk ([lesson 10](10_cost_thresholds.ipynb)), and do not turn a numeric predictor into categories.
#
# ## Let the line bend
#
# A straight line is an assumption too. To let it bend at age 40, add a column that is 0 up to 40 and
# counts the years after that: `np.maximum(age - 40, 0)`. Its coefficient is the change in steepness.
# The place of the bend is a **knot**, and a curve built from such pieces is a **spline**.
#
# That **linear spline** has a sharp corner. Cubing the column makes the bend smooth. The usual choice
# in medical research is the **restricted cubic spline**, which is also kept straight beyond its first
# and last knots, where the data are few. You can skip the function below, and you need not remember its
# formula. What matters is that it
# only makes columns, and that the fit is still an ordinary logistic regression.


# %%
def spline(x, knots):
    *early, a, b = knots
    cube = {knot: np.maximum(x - knot, 0) ** 3 / (b - knots[0]) ** 2 for knot in knots}
    # The terms in a and b cancel the bend beyond the last knot.
    bends = [cube[k] - (cube[a] * (b - k) - cube[b] * (a - k)) / (b - a) for k in early]
    return np.column_stack([x, *bends])


knots = np.percentile(age, [5, 35, 65, 95])
curve = total_deviance(spline(age, knots))
print(f"knots at {knots}   columns {spline(age, knots).shape[1]}   deviance {curve:.0f}")

# %% [markdown]
# The knots stand at fixed percentiles of age, as Harrell (2015) advises, so the outcomes had no part
# in placing them. Four knots give three columns: one fewer than the knots. Here are the three shapes.

# %% tags=["hide-input"]
ages = np.arange(16, 98)
person = pd.Series(0, others.columns)
person[["speed_25-39", "belted", "driver"]] = 1
shapes = [
    ("Cut at 65", lambda x: x >= 65, rl.plots.ORANGE, "-"),
    ("Straight line", lambda x: x, rl.plots.BLUE, "--"),
    ("Spline", lambda x: spline(x, knots), rl.plots.GREEN, "-"),
]
fig, ax = plt.subplots()
for label, shape, colour, dashes in shapes:
    shaped = fit(np.column_stack([others, shape(age)]), died)
    rows = np.column_stack([np.tile(person, (len(ages), 1)), shape(ages)])
    ax.plot(
        ages, shaped.decision_function(rows), dashes, color=colour, label=label,
        drawstyle="steps-post" if label == "Cut at 65" else "default",
    )  # fmt: skip
ax.set(xlabel="Age (the other predictors are held fixed)", ylabel="Log odds of death")
ax.set_title("The spline stays near the line, and the cut is far from both")
ax.legend()
rl.plots.show(
    "A rising line, a gently bent curve close to it, and a flat line with one jump at 65."
)

# %% [markdown]
# The spline lowers the deviance by another {{7 = line - curve}}. On the training rows, extra columns
# always help: even a useless one lowers the total deviance by about 1 on average. The spline has two
# more columns than the line. If the rows are independent, two useless columns gain more than 6 in only
# about 5% of samples. (Some rows share a vehicle, so this is rough.) So there is some evidence of a
# bend, but the bend is
# slight. With this many deaths, a real study would keep the spline that it had planned. We use the line
# below only because it makes odds ratios easier to explain.
#
# Why not give every predictor a flexible curve, to be safe? The slider fits age alone to ten random
# samples of the crashes. Raise the parameters, and watch the ten curves. Then enlarge the samples.

# %%
rl.explore.spline()

# %% [markdown]
# With about 20 deaths, the flexible curves follow the chance patterns of each sample, and they predict other
# people worse than a line does. With a few hundred deaths, the same freedom does little harm. **The
# number of events decides how many parameters you can afford.**
#
# {{ask: quick-count-parameters}}
#
# ## Coefficients and odds ratios
#
# When a column rises by 1 and the others stay fixed, the log odds rise by its coefficient $b$. So the
# odds are multiplied by $e^b$. This factor is the **odds ratio** of [lesson 5](05_tuning.ipynb).
# At 1, the column makes no difference.

# %%
columns = others.assign(age=age)
model = fit(columns, died)
b = pd.Series(model.coef_[0], columns.columns)
pd.DataFrame({"coefficient": b.round(3), "odds ratio": np.exp(b).round(2)})

# %% [markdown]
# - **A yes-or-no predictor.** A person with a belt has {{0.36 = np.exp(b["belted"])}} times the odds of
#   death of a similar person without one.
# - **A level.** At 40–54 km/h, the odds are {{16 = np.exp(b["speed_40-54"])}} times those at the
#   reference level.
# - **A number.** Age looks weak, but its odds ratio is for a single year. For 30 years it is
#   $e^{30b} = {{2.8 = np.exp(30 * b["age"])}}$. Always state the unit.
#
# **The trap is to read an odds ratio as a ratio of risks.** The two are close only while both risks are
# small. Multiply the odds by 16, and a risk of 10% becomes {{64% = 16 / (16 + 9)}}, not 160%.
#
# An odds ratio also need not be the effect of a cause. People who wear belts may differ in ways that
# the table does not record. And these records favour severe crashes, so the model's risks are too high
# for crashes in general. Its odds ratios also describe only the sampled crashes.
#
# {{ask: quick-odds-ratio-for-years}}
#
# ## With few events, plan before you fit
#
# The crashes had {{118 = died.sum() / columns.shape[1]}} deaths for each parameter. Now return to the
# heart-failure ward, which has 35 deaths in all. Its 11 predictors are far too many
# ([lesson 14](14_enough_events.ipynb)).
#
# It is tempting to try each predictor, and keep those that look best. But that does not save
# parameters. Every column that you try against the outcome can fit a chance pattern, so it counts
# even if you drop it. Choose from knowledge of the subject instead. We take age, the ejection fraction
# (how well the heart pumps) and serum creatinine (which rises as the kidneys fail). Each gets one
# parameter. We have met these patients before, so earlier results may have influenced our choice. In a real study,
# write the plan down before you see the outcomes.
#
# You may look at the predictors *without* the outcome as much as you like. Look at creatinine.

# %%
X, y = rl.datasets.heart_failure(horizon=30)
creatinine = X["serum_creatinine"]

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, sharey=True, figsize=(7.2, 2.9))
for ax, values in [(left, creatinine), (right, np.log2(creatinine))]:
    ax.hist(values, bins=14, color=rl.plots.BLUE)
    ax.plot(values, np.full(len(values), -8), "|", color=rl.plots.GREY)
left.set(xlabel="Serum creatinine (mg/dL)", ylabel="Patients", title="A few values lie far out")
right.set(xlabel="Its logarithm to base 2", title="The logarithm brings them closer")
rl.plots.show("Two histograms. Creatinine has a long right tail. Its logarithm has a shorter one.")

# %% [markdown]
# Half of the patients are at or below {{1.1 = creatinine.median()}}, but one has {{9.4 = creatinine.max()}}.
# A logistic regression does not need bell-shaped predictors. The danger is that a few extreme patients
# decide the coefficient, and get extreme risks, as one did in [lesson 1](01_log_loss.ipynb) through a
# different blood test. A
# **transform** such as the logarithm reduces their influence, and uses no extra parameter. With base 2,
# a rise of 1 means a doubling, so the odds ratio is easy to read.

# %%
planned = X[["age", "ejection_fraction"]].assign(log2_creatinine=np.log2(creatinine))

# %% [markdown]
# ## A coefficient with no best value
#
# With few events, the fit itself can fail. To see how, leave our plan for a moment, and try a single
# column that marks the patients under 45.

# %%
young = (X[["age"]] < 45).astype(int).set_axis(["under 45"], axis=1)
pd.crosstab(young["under 45"], y)

# %% [markdown]
# None of the {{18 = young.sum().item()}} died. The lower their risk, the better the fit, so the best
# coefficient is $-\infty$. This is **separation**: a column, or a combination of columns, separates a
# group of rows that all have the same outcome. The software may give no warning. The solver stops when
# its improvement is below a small number, the *tolerance*. So the tolerance decides the coefficient.

# %%
for tol in [1e-4, 1e-8, 1e-12]:
    print(f"tolerance {tol:.0e}   coefficient {fit(young, y, tol).coef_.item():.0f}")

# %% [markdown]
# **Firth's correction** (Firth, 1993) adds a mild penalty that needs no tuning, and always gives finite
# coefficients. It also reduces their bias: with few events, plain coefficients tend to be too far from
# 0, even without separation.
#
# With a single yes-or-no predictor it has a simple form. Add half an event and half a non-event to each
# of the two groups. The coefficient is then the difference between the groups' log odds. The
# firthmodels package applies the correction to any number of columns. With `method="pl"` it gives a
# **profile likelihood** interval, which contains every coefficient that fits almost as well as the best
# one. (Here "fits" includes Firth's penalty.)

# %%
from firthmodels import FirthLogisticRegression

by_hand = np.log(0.5 / 18.5) - np.log(35.5 / 241.5)  # the four counts, each with its half
firth = FirthLogisticRegression().fit(young, y)
low, high = firth.conf_int(method="pl")[0]
print(f"by hand {by_hand:.2f}   firthmodels {firth.coef_.item():.2f} ({low:.1f} to {high:.1f})")

# %% [markdown]
# The young now get a risk of {{2.6% = 0.5 / 19}}. The 95% interval for the coefficient includes
# 0.{{check: low < 0 < high}} What looked like perfect protection is not even clear evidence of any.
#
# ## Correct the intercept
#
# Those added halves have a side effect. We added as many events as non-events, and that moves the risks towards one half.
# For a rare outcome, the risks come out too high on average.
#
# Puhr and colleagues (2017) give a simple remedy, called **FLIC**: Firth's logistic regression with
# intercept correction. Keep Firth's coefficients, and fit the intercept again without the penalty. That
# means finding the intercept at which the mean risk equals the prevalence, as in
# [lesson 11](11_recalibration.ipynb). SciPy's `brentq` finds it, by
# searching a range for the point where a function is 0.

# %%
from scipy.optimize import brentq


def flic(X, y):
    firth = FirthLogisticRegression().fit(X, y)
    score = X @ firth.coef_
    intercept = brentq(lambda a: expit(a + score).mean() - y.mean(), -30, 30)
    return firth, intercept


for table in [X / X.std(), planned]:  # the solver needs the 11 on one scale
    firth, intercept = flic(table, y)
    print(
        f"{table.shape[1]:2} columns: Firth's mean risk {firth.predict_proba(table)[:, 1].mean():.4f}"
        f"   intercept {firth.intercept_:.3f}, corrected to {intercept:.3f}"
    )

# %% [markdown]
# The prevalence is {{11.9% = y.mean()}}. With all 11 predictors, Firth's risks average
# {{13.0% = flic(X / X.std(), y)[0].predict_proba(X / X.std())[:, 1].mean()}}. With our three the excess is smaller, because
# each parameter adds to it. In both cases a slightly lower intercept removes it. The odds ratios and the
# order of the patients do not change.
#
# ## Write down the equation
#
# Here is our final model. It has profile likelihood intervals too, which suit few events
# better than a fixed margin on each side.

# %%
firth, intercept = flic(planned, y)
final = pd.DataFrame(np.exp(firth.conf_int(method="pl")[:3]), planned.columns, ["low", "high"])
final.insert(0, "odds ratio", np.exp(firth.coef_))
final.round(2).assign(coefficient=firth.coef_.round(4))

# %% [markdown]
# The interval for the ejection fraction includes an odds ratio of
# 1.{{check: final["low"].iloc[1] < 1 < final["high"].iloc[1]}} We still keep it. With
# 35 deaths, a useful predictor can easily have such an interval, and we chose it for good reasons.
#
# A table of odds ratios is not enough for your colleague, because no risk can be worked out without
# the intercept. Give the whole equation:
#
# $$\text{log odds} = {{-5.583 = intercept}} + {{0.0609 = firth.coef_[0]}} \times \text{age} - {{0.0167 = -firth.coef_[1]}} \times \text{ejection fraction} + {{0.6513 = firth.coef_[2]}} \times \log_2(\text{creatinine})$$
#
# $$\text{risk of death within 30 days} = \frac{1}{1 + e^{-\text{log odds}}}$$
#
# Give the units too, and the ranges that the model has seen: age from {{40 = X["age"].min()}} to
# {{95 = X["age"].max()}} years, ejection fraction from {{14 = X["ejection_fraction"].min()}} to
# {{80 = X["ejection_fraction"].max()}} percent, and creatinine from {{0.5 = creatinine.min()}} to
# {{9.4 = creatinine.max()}} mg/dL. Last, test the equation as your colleague will use it, from the printed
# numbers alone, and supply one worked example.


# %%
def risk(age, ejection_fraction, creatinine):
    return expit(-5.583 + 0.0609 * age - 0.0167 * ejection_fraction + 0.6513 * np.log2(creatinine))


gaps = risk(X["age"], X["ejection_fraction"], creatinine) - expit(intercept + planned @ firth.coef_)
print(f"largest gap from the fitted model: {gaps.abs().max():.3f}")
print(f"age 70, ejection fraction 30, creatinine 2: risk {risk(70, 30, 2):.3f}")

# %% [markdown]
# {{ask: quick-use-an-equation}}
#
# The model is built, but it is not yet tested. By lesson 14's criteria, 35 deaths are too few even for
# three parameters, and Firth's
# mild penalty does not prevent overfitting. Nobody should treat a patient by this equation.
#
# ## What you may conclude
#
# - The choice of columns is part of the model. Do not cut a numeric predictor into groups. Let its line bend where you have
#   the events to afford it.
# - $e^b$ multiplies the odds for a rise of one unit, when the other columns stay fixed.
# - Firth's correction keeps coefficients finite. For predicting a rare outcome, correct its intercept.
#
# ## What you may not conclude
#
# - That an odds ratio is a ratio of risks, or the effect of a cause.
# - That a huge coefficient shows a huge effect. Look at its unit, and count the events behind it.
# - That the model is calibrated because its mean risk matches the prevalence. FLIC forces that on the
#   training rows.
#
# ## Further reading
#
# - Harrell (2015), [*Regression Modeling Strategies*](https://doi.org/10.1007/978-3-319-19425-7), second
#   edition. The full account of splines, and of deciding where to spend parameters.
# - Royston, Altman and Sauerbrei (2006), [Dichotomizing continuous predictors in multiple regression: a
#   bad idea](https://doi.org/10.1002/sim.2331). What a cut loses, and why a cut chosen from the data is worse.
# - Puhr, Heinze, Nold, Lusa and Geroldinger (2017), [Firth's logistic regression with rare events:
#   accurate effect estimates and predictions?](https://doi.org/10.1002/sim.7273) It introduces FLIC, and
#   compares it with other penalties.
#
# Now try the [exercises](../exercises/16_building.ipynb). Then [lesson 17](17_optimism.ipynb) measures how
# much better a model looks on its own training rows than it really is.
#
# ## Optional: two closer looks
#
# ### Searching for the best cut
#
# Perhaps 65 was just the wrong place to cut. Why not try every age, and keep the best? To see what such a
# search finds by chance, give the ward's patients random outcomes, so that age tells us nothing. With one yes-or-no
# column, the fitted risks are just the two groups' shares of deaths, so we need no solver.

# %%
from scipy.special import xlogy


def group_deviance(deaths, size):
    return -2 * (xlogy(deaths, deaths / size) + xlogy(size - deaths, 1 - deaths / size))


rng = np.random.RandomState(2026)
outcomes = (rng.uniform(size=(2000, 294)) < y.mean()).astype(int)  # 2,000 wards
older = X[["age"]].to_numpy() >= np.arange(45, 81)  # a column for each cut, from 45 to 80
deaths, size, total = outcomes @ older, older.sum(axis=0), outcomes.sum(axis=1, keepdims=True)
after = group_deviance(deaths, size) + group_deviance(total - deaths, 294 - size)
gains = group_deviance(total, 294) - after

fixed, best = gains[:, 65 - 45], gains.max(axis=1)
for name, gain in [("cut at 65", fixed), ("best cut", best)]:
    print(f"{name:10} mean gain {gain.mean():.1f}   above 3.84 in {np.mean(gain > 3.84):.0%}")

# %% [markdown]
# The usual test calls one column "significant" if it gains more than 3.84, which should happen by chance
# 5% of the time. The fixed cut behaves about as it should.{{check: 0.03 < np.mean(fixed > 3.84) < 0.07}}
# The best cut passes the test in {{41% = np.mean(best > 3.84)}} of the wards, though there is nothing to
# find. The final model shows one column, but the search has fitted as many chance patterns as about
# {{4 = best.mean()}} useless columns would. This is why the columns that you try count too.
#
# ### What Firth's halves do to the likelihood
#
# The likelihood is the probability that a model gives to the outcomes that happened. For the 18 patients
# under 45, who all survived, it is $(1 - p)^{18}$. With the two halves it becomes
# $p^{0.5}(1 - p)^{18.5}$.

# %% tags=["hide-input"]
log_odds = np.linspace(-10, 0, 300)
p = expit(log_odds)
plain, with_halves = (1 - p) ** 18, p**0.5 * (1 - p) ** 18.5
fig, ax = plt.subplots(figsize=(7.2, 3.2))
ax.plot(log_odds, plain, "--", color=rl.plots.ORANGE, label="0 deaths in 18")
ax.plot(log_odds, with_halves / with_halves.max(), label="With Firth's halves")
ax.set(xlabel="Log odds of death, for patients under 45", ylabel="Likelihood, scaled to reach 1")
ax.set_title("The plain likelihood has no peak; Firth's has one")
ax.legend(loc="upper right")
rl.plots.show("One curve keeps rising to the left. The other peaks at log odds of about −3.6.")

# %% [markdown]
# Follow the dashed curve to the left. It keeps rising, so every lower value fits a little better. With
# the halves there is a best value. That curve falls more slowly on the left than on the right. A profile
# likelihood interval follows such a shape, which is why ours was longer on one side.
