# %% [markdown]
# # 19. Hundreds of thousands of rows
#
# About 900 flights leave New York each day, and on average about {{11 = 3945 / 365}} of them leave three hours late
# or more. Imagine a team that prepares for such delays, by finding spare crews and other seats for the
# passengers. It has time for ten flights a day. We give it the ten highest risks from a model
# with an AUC of 0.78. Each flight on that list is an *alert*. **How many of those alerts will be right?**
#
# {{ask: guess-daily-alerts}}
#
# We will build that daily list, and judge it. By the end of this lesson you will be able to
#
# - fit a model to every event and a sample of the other rows, and correct its risks,
# - work out the precision and recall of a fixed number of alerts,
# - take account of events that come in clusters.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import SplineTransformer

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## The flights, and a model
#
# The table holds the flights that left New York's three airports in 2013. We call a flight *late*
# if it left at least three hours late. Cancelled flights are not in the table. The list is for future days, so we fit on January to June
# and test on July to December.

# %%
flights = rl.datasets.flights()
past = (flights["date"] < "2013-07-01").to_numpy()
late = flights["late"].to_numpy()
print(f"January to June:  {past.sum():,} flights, {late[past].sum():,} late")
print(f"July to December: {(~past).sum():,} flights, {late[~past].sum():,} late")

# %% [markdown]
# This model is larger than the one in [lesson 18](18_validation.ipynb), so its numbers will differ.
# The predictors are the hour, the weather, the airport and the airline. Delays build up through the day
# and fall again at night, so the hour gets a spline ([lesson 16](16_building.ipynb)). Here scikit-learn's `SplineTransformer` makes its columns. Seven
# large airlines get a column each.

# %%
spline = SplineTransformer(n_knots=3, include_bias=False).fit(flights.loc[past, ["hour"]])
weather = flights[["temperature", "humidity", "wind", "visibility"]]
airports = pd.get_dummies(flights["origin"], drop_first=True)
airlines = pd.get_dummies(flights["carrier"])[["AA", "B6", "DL", "EV", "MQ", "UA", "US"]]
hours = spline.transform(flights[["hour"]])
X = np.column_stack([hours, weather, flights["rain"] > 0, airports, airlines])
X_test, y = X[~past], late[~past]


def fit(rows):
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    return model.fit(X[rows], late[rows])


full = fit(past)
p_full = full.predict_proba(X_test)[:, 1]
print(f"AUC, July to December: {rl.auc(y, p_full):.3f}")

# %% [markdown]
# {{check: round(rl.auc(y, p_full), 2) == 0.78 and 850 < len(late) / 365 < 950 and late.sum() == 3945}}
# Every AUC here is for one fixed model, over all the flights of July to December.
#
# One thing here makes the task too easy. The weather was measured two hours before each flight, but a list that is made
# in the morning would have to use a forecast. A real list would probably do worse than ours.
#
# ## Keep every event, and sample the rest
#
# That fit was quick. With a slower model, or a thousand times as many rows, it would not be. And
# sometimes each row costs money, because someone must look up its predictors.
#
# When events are rare, it is their number that limits what a model can learn
# ([lesson 14](14_enough_events.ipynb)). One more non-event adds very little. So keep every event, and keep each non-event with a
# small chance $s$. This is the undersampling of [lesson 13](13_rebalancing.ipynb). Statisticians call it **case-control sampling**.

# %%
rng = np.random.RandomState(2026)


def sample(s):
    return past & ((late == 1) | (rng.uniform(size=len(late)) < s))


kept = sample(0.05)
sampled = fit(kept)
p_sampled = sampled.predict_proba(X_test)[:, 1]
print(f"{kept.sum():,} rows, AUC {rl.auc(y, p_sampled):.3f}")
print(f"late flights: {y.sum():,} observed, {round(p_sampled.sum(), -2):,.0f} expected")

# %% [markdown]
# With {{6% = kept.sum() / past.sum()}} of the rows, the AUC is almost the same.
# {{check: abs(rl.auc(y, p_sampled) - rl.auc(y, p_full)) < 0.002}} But the risks are far too high.
# They add up to {{18 = p_sampled.sum() / y.sum()}} times the number of late flights.
#
# To see why, take 2,020 flights that look exactly alike, of which 20 are late. Their odds are 20 to 2,000.
# The sample keeps all 20 late flights and, on average, 100 of the others. So in the sample their odds are 20 to 100,
# which is 20 times as high. The same happens to every kind of flight:
#
# $$\text{odds in the sample} = \frac{p}{s\,(1 - p)} = \frac{1}{s} \times \text{true odds}.$$
#
# The weights of [lesson 9](09_prior_correction.ipynb) also multiplied the odds, so the remedy is the same prior
# correction. Here $r = 1/s$, so multiply the odds by $s$, or add $\log s$ to the intercept. (If you
# sample the events too, $r$ is the share of events kept, divided by the share of non-events kept.)

# %%
odds = p_sampled / (1 - p_sampled) * 0.05
p = odds / (1 + odds)  # the same as rl.prior_correct(p_sampled, 1 / 0.05)
print(f"late flights: {y.sum():,} observed, {round(p.sum(), -1):,.0f} expected")

# %% [markdown]
# {{check: np.allclose(p, rl.prior_correct(p_sampled, 1 / 0.05))}}
# {{ask: quick-undo-sampling}}
#
# ## What is left after the correction
#
# Observed over expected has gone from {{0.06 = y.sum() / p_sampled.sum()}} to
# {{0.78 = y.sum() / p.sum()}}. That is much better, but it is not 1. Has the correction failed?
#
# The formula itself is **exact for the true odds**, on one condition. The chance of keeping a row must depend on its
# outcome and on nothing else. We know that this holds, and we know $s$, because we drew the sample ourselves. If we had
# kept more of the non-events on rainy days, no single factor would be right.
#
# A fitted model only estimates the true odds. If a logistic regression has the right form for all the rows, it also
# has the right form for the sample, with only its intercept changed (Prentice and Pyke, 1979). The corrected fit then comes close to the true
# risks, given enough rows. If the form is wrong, the two fits make different compromises, as they did in lesson 9.
#
# So there are three possible causes: chance in the sample, a wrong form, and a difference between the
# two halves of the year.
# To separate them, score both models on all the rows of each half.

# %%
halves = {"January to June": past, "July to December": ~past}
risks = {
    "all rows": full.predict_proba(X)[:, 1],
    "sample, corrected": rl.prior_correct(sampled.predict_proba(X)[:, 1], 1 / 0.05),
}
ratios = pd.DataFrame(
    [[late[rows].sum() / risk[rows].sum() for rows in halves.values()] for risk in risks.values()],
    index=list(risks),
    columns=list(halves),
)
ratios.round(2)

# %% [markdown]
# Start with January to June. The fit to all rows gives exactly 1, as any logistic regression with an intercept and no penalty does on its own training
# rows. The corrected fit gives {{1.02 = ratios.iloc[1, 0]}}. So the correction has undone the sampling.
#
# Now look at July to December. The model fitted to all the flights gives {{0.73 = ratios.iloc[0, 1]}},
# so the large gap is not caused
# by sampling. This model does not carry over to the later months. That is the **drift** of lesson 18,
# and the prior correction knows nothing about it.
#
# Lesson 18's model had a ratio near 1 in the same months. The main difference is `temperature`. This
# model learned that warm days bring delays, and the second half was warmer, but it had no more
# delays.{{check: weather["temperature"][~past].mean() > weather["temperature"][past].mean() + 3 and y.mean() < late[past].mean() and full.coef_[0, hours.shape[1]] > 0}}
# Without that one column, the ratio is
# {{0.93 = y.sum() / LogisticRegression(C=np.inf, solver="newton-cholesky").fit((cool := np.delete(X, hours.shape[1], axis=1))[past], late[past]).predict_proba(cool[~past])[:, 1].sum()}}.
# Half a year cannot teach a model the seasons.
#
# Only the small gap between the two models comes from sampling. To see how it behaves, draw five samples
# at each of four sizes.

# %%
results = []
for s in np.repeat([0.003, 0.0125, 0.05, 0.2], 5):
    risk = rl.prior_correct(fit(sample(s)).predict_proba(X_test)[:, 1], 1 / s)
    results.append({"s": s, "auc": rl.auc(y, risk), "ratio": y.sum() / risk.sum()})
results = pd.DataFrame(results)

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3.6))
for ax, score, whole in [(left, "auc", rl.auc(y, p_full)), (right, "ratio", ratios.iloc[0, 1])]:
    ax.semilogx(results["s"], results[score], "o", alpha=0.6, label="One sample, corrected")
    ax.axhline(whole, color=rl.plots.GREY, linestyle="--", linewidth=1, label="All rows")
    ax.set_xticks(results["s"].unique(), [f"{100 * s:g}%" for s in results["s"].unique()])
    ax.set_xlabel("Share of non-events kept")
    ax.minorticks_off()
left.set(ylabel="AUC, July to December", title="Beyond 5%, the AUC hardly rises", ylim=(0.75, 0.79))
right.set(
    ylabel="Observed over expected", title="Sampling does not cause the gap from 1", ylim=(0.6, 1)
)
left.legend(loc="lower right")
rl.plots.show(
    "As more non-events are kept, the AUC and observed over expected both settle at the values "
    "of the fit to all rows. Observed over expected stays well below 1."
)

# %% [markdown]
# At 5%, the sample has about {{4 = 0.05 * (1 / late[past].mean() - 1)}} non-events for each event. More would add little to this model.
# {{check: (results.query("s == 0.05")["auc"] > rl.auc(y, p_full) - 0.005).all()}}
# With far fewer, the AUC falls a little, and the result depends more on which rows were drawn.
#
# On the right, all 15 points at 5% or less lie above the
# line.{{check: (results.query("s <= 0.05")["ratio"] > ratios.iloc[0, 1]).all()}} Chance alone would put
# them on both sides, so this
# is a sign that our model's form is not quite right. The effect is small beside the drift, and we go on with the corrected risks `p`.
#
# ## A daily budget of alerts
#
# In [lesson 10](10_cost_thresholds.ipynb), costs chose a threshold. Our team has a **budget** instead: it can act on ten
# alerts a day, however high the risks are. So sort the flights by risk, and take the first ten of each day.

# %%
test = pd.DataFrame({"date": flights.loc[~past, "date"], "late": y, "risk": p})
ranked = test.sort_values("risk", ascending=False, kind="stable")
ranked["place"] = ranked.groupby("date").cumcount() + 1
alerts = ranked[ranked["place"] <= 10]
print(f"{len(alerts):,} alerts, of which {alerts['late'].sum()} were late")

# %% [markdown]
# One detail needs care. Flights of one airline that leave one airport in the same hour have the same predictors, so their
# risks are tied. Here is the end of the list for 12 September.

# %%
one_day = ranked[ranked["date"] == "2013-09-12"].set_index("place")
one_day.loc[8:14, ["risk", "late"]].round(4)

# %% [markdown]
# Four flights are tied for places 8 to 11, and only three alerts are left for them. Which one is left out depends on the order of the rows in the table.
# {{check: list(one_day.index[one_day["risk"] == one_day.loc[10, "risk"]]) == [8, 9, 10, 11] and one_day.loc[8:11, "late"].sum() == 2}}
#
# It is fairer to give each of the four an equal share, 3/4 of an alert. Two of them were late, so we count {{1.5 = 2 * 3 / 4}} flights as caught. That is what
# we would catch on average if we broke the tie at random. `rl.at_budget` counts in this way, and `by` gives each day a budget of its own.

# %%
days = rl.at_budget(test["late"], test["risk"], alerts=10, by=test["date"])
days.head(3).round(2)

# %% [markdown]
# **Precision** is the share of the alerts that were late flights. **Recall** is the share of the late flights that had an alert. For
# the whole half year, add up the counts and then divide. A mean of the daily recalls would count a day with one
# late flight as much as a day with 99. {{check: days["events"].max() == 99}}

# %%
caught = days["caught"].sum()
precision, recall = caught / days["alerts"].sum(), caught / days["events"].sum()
print(f"precision {precision:.1%}   recall {recall:.1%}   prevalence {y.mean():.1%}")

# %% [markdown]
# Here is the answer to the opening question. Only {{3.6% = precision}} of the alerts are right, or about one in
# {{27 = 1 / precision}}. That is still {{3 = precision / y.mean()}} times as good as choosing
# flights at random. (Precision and recall are alike here only because the alerts and the late flights are about equal in number.)
#
# The AUC could not have told us this. It compares pairs of flights from the whole range of risks, and from different days. It does not
# depend on how rare the event is. The team sees only the very top of each day. So when there is a budget, report the precision and recall at that budget.
#
# {{ask: quick-share-a-tie}}
#
# ## The trap: testing on a sample
#
# Sampling made the fit quicker. Why not sample the test rows too? Here is the same list, made from every late flight of July to December and 5% of the others.

# %%
thinned = test[(test["late"] == 1) | (rng.uniform(size=len(test)) < 0.05)]
too_good = rl.at_budget(thinned["late"], thinned["risk"], alerts=10, by=thinned["date"])
print(f"AUC {rl.auc(thinned['late'], thinned['risk']):.2f}")
print(f"precision {too_good['caught'].sum() / too_good['alerts'].sum():.0%}")

# %% [markdown]
# The AUC is almost unchanged, so nothing seems wrong. But the precision looks {{6 = too_good["caught"].sum() / too_good["alerts"].sum() / precision}} times as good
# as it is. We removed most of the flights that would have been false alarms, and the team cannot do that. Correcting the risks does not help: these risks were already corrected.
#
# Sample the training rows if you need to, but **test on all the rows**. If a sample is all that you
# have, count each of its non-events $1/s$ times. Each then also uses $1/s$ alerts of the budget. With a
# budget as small as ours, that is too coarse to trust.
#
# ## Events come in clusters
#
# Why does the list catch so few? Look at when the late flights happened.

# %%
days["expected"] = test.groupby("date")["risk"].sum()
worst = days.nlargest(10, "events")
print(f"late flights on the median day: {days['events'].median():.0f}")
print(f"share of them all on the ten worst days: {worst['events'].sum() / y.sum():.0%}")

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(8.4, 3.6))
ax.bar(days.index, days["events"], width=1, color=rl.plots.EVENT, label="Late flights")
ax.plot(days["expected"], color=rl.plots.BLUE, linewidth=1.2, label="Expected by the model")
ax.axhline(10, color="black", linestyle="--", linewidth=1, label="The daily budget")
ax.set(ylabel="Flights in the day", ylim=(0, 115), title="A few days hold many of the late flights")
ax.legend(loc="upper center", ncols=3)
rl.plots.show(
    "Late flights by day, July to December. Most days have fewer than ten, and a few have "
    "between 50 and 100, far more than the model expected."
)

# %% [markdown]
# One storm, or one computer failure, delays many flights together. We met these **clusters** in lesson 18. The same happens
# with infections on one ward, and with frauds on one stolen card. For our list, it has two consequences.
#
# **First, a fixed daily budget fits badly.** On a quiet day, ten alerts are too many. On a bad day, they are far too few. Even a perfect model
# could catch only {{49% = days["events"].clip(upper=10).sum() / y.sum()}} of the late flights with ten alerts a day. Suppose that the team could move its
# effort between days, and spend the same {{1,840 = days["alerts"].sum()}} alerts on the highest risks of the whole half year.

# %%
flexible = rl.at_budget(test["late"], test["risk"], alerts=1840)
busiest = test.nlargest(1840, "risk")["date"].value_counts().max()
print(f"precision {flexible['precision']:.1%}   recall {flexible['recall']:.1%}")
print(f"alerts on the busiest day: {busiest}")

# %% [markdown]
# The same model now catches almost three times as many. {{check: 2.6 < flexible["caught"] / caught < 3}}
# (Four days give almost half of these, so that factor is
# rough.){{check: 0.4 < test.nlargest(1840, "risk").groupby("date")["late"].sum().nlargest(4).sum() / flexible["caught"] < 0.5}}
# It knows something about which *days* are
# bad, and a daily list makes no use of that. Taking the highest risks overall is the same as using one threshold, here a risk of {{7% = np.sort(p)[-1840]}}.
# In real use you would have to choose the threshold in advance, so the total would not be exactly 1,840. The team would also have to cope with that busiest day.
#
# Move the budget. What does a larger one do to recall, and to precision? Note the recall of one
# threshold at ten alerts a day. How many alerts a day does the daily list need for that recall?

# %%
rl.explore.alert_budget()

# %% [markdown]
# {{check: f"{precision:.1%} and recall {recall:.1%}" in rl.explore.alert_budget().summary}}
# A larger budget raises recall. With one threshold it also lowers precision, because each new alert has
# a lower risk than those before. The daily list's precision falls little, because the model can hardly
# tell one day's top flights apart. The daily list needs
# about {{30 = round(flexible["caught"] / 184 / precision, -1)}} alerts a day to catch as many as the threshold does with ten.
# {{check: abs(rl.at_budget(y, p, 30, by=test["date"].to_numpy())["caught"].sum() / flexible["caught"] - 1) < 0.1}}
#
# **Second, we know less than the number of rows suggests.** The usual intervals assume that the rows are independent. But with two storms more or fewer,
# our totals would be quite different. Lesson 18 took account of this with a formula. The bootstrap needs
# no formula, so it serves for precision too. Draw {{184 = len(days)}} days with replacement, each with
# all its flights, and work out the
# result again. This is the **cluster bootstrap**. Compare it with Wilson's interval ([lesson 8](08_calibration.ipynb)), which treats each flight as independent.

# %%
drawn = rng.randint(len(days), size=(2000, len(days)))  # each row is one resample of the days


def by_days(numerator, denominator):
    def total(column):  # over the drawn days, for each resample
        return days[column].to_numpy()[drawn].sum(axis=1)

    return np.quantile(total(numerator) / total(denominator), [0.025, 0.975])


intervals = pd.DataFrame(
    {
        ("precision", "by flights"): rl.proportion_interval(round(caught), 1840),
        ("precision", "by days"): by_days("caught", "alerts"),
        ("observed / expected", "by flights"): rl.proportion_interval(y.sum(), len(y)) / p.mean(),
        ("observed / expected", "by days"): by_days("events", "expected"),
    },
    index=["low", "high"],
).T
intervals["width"] = intervals["high"] - intervals["low"]
intervals.round(3)

# %% [markdown]
# {{check: intervals["width"].iloc[1] > 1.3 * intervals["width"].iloc[0]}}
# Both 95% intervals grow. The one for observed over expected is
# {{5 = intervals["width"].iloc[3] / intervals["width"].iloc[2]}} times as wide. In a simulation that we
# do not show here, we drew half years with clusters about as strong as these. The interval by flights
# contained the true ratio in fewer than a third of them, and the interval by days in about nine in ten.
# If bad days often follow each other, resample whole weeks instead.
#
# The wider interval still lies below 1, but not by much. {{check: 0.9 < intervals["high"].iloc[3] < 1}} So this model's risks were probably too high for those
# months, but we know the size of the drift only roughly. With one year of data, we also cannot tell
# whether it would happen again next autumn.
#
# ## What you may conclude
#
# - Keeping every event and a random share $s$ of the other rows multiplies the true odds by exactly $1/s$. A corrected
#   model of about the right form is then close to the one that all the rows would give.
# - When only so many alerts can be handled, precision and recall at that budget say what the model is worth. Measure them on later rows that were not sampled.
# - When events come in clusters, intervals should resample whole clusters. Folds should keep each cluster together too.
#
# ## What you may not conclude
#
# - That corrected risks are calibrated. The correction leaves drift and a wrong form in place.
# - That a good AUC means that most alerts are right.
# - That hundreds of thousands of rows make a result precise. Count the events, and then count the clusters.
# - That the alerts would help. We measured what the list finds, and not what the team could do about it.
#
# ## Optional: delayed labels, and a sample that someone else drew
#
# ### Delayed labels
#
# A row's **label** is its recorded outcome. A flight's label is known within hours. But a fraud may be reported weeks after the payment, and until then
# the payment looks like a non-event.
#
# Our data have no such delays, so we will **simulate** them. Pretend that a late flight is recorded only when a passenger
# complains. Every late flight gets a complaint in the end, after a random wait of 30 days on average. On 1 January 2014, we check
# the model with the labels that have arrived.

# %%
age = (pd.Timestamp("2014-01-01") - test["date"]).dt.days  # the days since each flight
wait = rng.exponential(30, size=len(test))
arrived = 1 - np.exp(-age / 30)  # the chance that the wait is over by that age
counts = test.assign(known=test["late"] * (wait <= age), due=test["risk"] * arrived)
months = counts.groupby(test["date"].dt.month_name().rename("month"), sort=False)
totals = months[["late", "known", "risk", "due"]].sum()
checks = {
    "with all labels": totals["late"] / totals["risk"],
    "on 1 January": totals["known"] / totals["risk"],
    "adjusted for the wait": totals["known"] / totals["due"],
}
pd.DataFrame(checks).round(2)

# %% [markdown]
# The table shows observed over expected. With all the labels, December's ratio is
# {{1.24 = checks["with all labels"]["December"]}}: there were more late flights than expected. But on 1
# January the ratio is {{0.55 = checks["on 1 January"]["December"]}}, and the risks seem to be too high.
# An update of the intercept would move them the wrong way. A model that was fitted to these
# labels would also learn that recent rows are safe.
#
# The simplest remedy is to leave out the rows that are too recent for most of their labels to have arrived. Leave out their events as well as their non-events.
# The other remedy is in the last column. Multiply each risk by the chance that an event would be known by now, and add those up for the expected count. For December this gives
# {{1.40 = checks["adjusted for the wait"]["December"]}}. It is not exact, because it rests on the few
# labels that have arrived. We knew
# the chance because we invented it. In real work you would estimate it from older rows, and assume that the waits have not changed.
#
# ### A sample that someone else drew
#
# The crashes of the last few lessons are a sample too. The agency investigated severe crashes more often than mild ones. The column
# `survey_weight` says how many people in the country each row stands for, so it plays the part of $1/s$.

# %%
crashes = rl.datasets.crashes()
weight = crashes.groupby("died")["survey_weight"].mean()
factor = weight[0] / weight[1]
country = np.average(crashes["died"], weights=crashes["survey_weight"])
print(f"died: {crashes['died'].mean():.2%} of the rows, {country:.2%} by weight")
print(f"factor {factor:.1f}, corrected {rl.prior_correct(crashes['died'].mean(), factor):.2%}")

# %% [markdown]
# On average, a survivor's row stands for {{8.7 = factor}} times as many people as the row of someone who
# died. Dividing the odds by that factor gives exactly the weighted death rate. It must, because the
# factor came from the same weights.
# But this sampling did not depend on the outcome alone. Work out the factor again within each band of speed.

# %%
by_speed = crashes.groupby(["speed", "died"], observed=True)["survey_weight"].mean().unstack()
factors = by_speed[0] / by_speed[1]
factors.round(1).to_frame("factor").T

# %% [markdown]
# The factor runs from {{22 = factors.iloc[0]}} in the slowest crashes to {{2 = factors.iloc[-1]}} in the fastest. One correction for everyone would leave the risks too high in slow crashes, and make them
# too low in fast ones. When the sampling depends on the predictors too, the coefficients change as well as the intercept. To get risks for
# the whole country, fit with `sample_weight=crashes["survey_weight"]`.
#
# ## Further reading
#
# - King and Zeng (2001), [Logistic regression in rare events data](https://doi.org/10.1093/oxfordjournals.pan.a004868). It explains
#   why to collect every event and few of the rest, and compares the prior correction with weighting.
# - Fithian and Hastie (2014), [Local case-control sampling: efficient subsampling in imbalanced data sets](https://doi.org/10.1214/14-AOS1220).
#   It shows what sampling does to a model of the wrong form, and gives a better way to choose the rows.
# - Dal Pozzolo, Boracchi, Caelen, Alippi and Bontempi (2018),
#   [Credit card fraud detection: a realistic modeling and a novel learning strategy](https://doi.org/10.1109/TNNLS.2017.2736643). It studies daily alerts, late labels
#   and drift together, on real payments.

# %% [markdown]
# ## The end of the course
#
# We began with one patient who changed a score, and we end with ten days that hold much of a half year's events. The difficulty was the same
# each time: rare events give little information, however many rows there are. So count the events first. Test on rows that the model has not seen, and check
# that its risks mean what they say. Then judge it by the decision that it will serve, and say how uncertain you are.
#
# Now try this lesson's [exercises](../exercises/19_large_data.ipynb). Then the [mixed review](../exercises/review.ipynb) asks about the whole
# course, and leaves it to you to choose the method.
