# %% [markdown]
# # 18. Another place, another year
#
# Road crashes were recorded at 27 sites in the United States. A model of who dies in a crash is
# fitted at one of them. There it ranks the occupants well, and it predicts the right number of
# deaths. **What will happen when the other 26 sites use it?**
#
# {{ask: guess-model-travels}}
#
# By the end of this lesson you will be able to
#
# - compare the events that happened with the events that a model expected,
# - tell a real difference between sites or months from sampling variation,
# - say how many events you need to check a model, and to update it,
# - report what you found.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

import rarelearn as rl

rl.setup()

# %% [markdown]
# ## Observed over expected
#
# Cross-validation and the bootstrap ([lesson 17](17_optimism.ipynb)) are **internal validation**.
# They tell you how a model will do on more rows from the same source. **External validation** takes
# the finished model to another place or a later time, and scores it there without any change.
#
# A row is a person in a front seat. We fit a small logistic regression at site 45. Its predictors
# are the change of speed in the impact, the seat belt, whether the impact was from the front, and
# age. Speed was recorded in bands, so we give each band a typical value.


# %%
def fit(X, y):
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(X, y)


crashes = rl.datasets.crashes()
typical = {"1-9": 5, "10-24": 17, "25-39": 32, "40-54": 47, "55+": 62}
crashes["kmh"] = crashes["speed"].map(typical).astype(float)
predictors = ["kmh", "belted", "frontal", "age"]

at_home = crashes["site"] == 45
model = fit(crashes.loc[at_home, predictors], crashes.loc[at_home, "died"])
crashes["risk"] = model.predict_proba(crashes[predictors])[:, 1]
home, away = crashes[at_home], crashes[~at_home]

# %% [markdown]
# If 100 people each have a risk of 5%, we expect 5 deaths. In general, the **expected** number of
# events, $E$, is the sum of the risks. The **observed** number, $O$, is the count of events. Their
# ratio $O/E$ is called **observed over expected**, and ideally it is 1.

# %%
for name, rows in [("site 45", home), ("elsewhere", away)]:
    observed, expected = rows["died"].sum(), rows["risk"].sum()
    print(
        f"{name:9}  AUC {rl.auc(rows['died'], rows['risk']):.2f}   observed {observed:4}   "
        f"expected {expected:4.0f}   O/E {observed / expected:.2f}"
    )

# %% [markdown]
# Each AUC here is for one fixed model, over all the rows named. Site 45's is an apparent AUC, and its
# ratio of 1 shows nothing, because fitting an intercept forces it.
#
# The second line answers the opening question. **The model ranks people as well as it did at home,
# but it expects far too many deaths.** For every 100 that it expects,
# {{68 = 100 * away["died"].sum() / away["risk"].sum()}} happen. A ratio below 1 means that the risks
# are too high. The AUC cannot show this, because it depends only on the order of the risks.
#
# This is a strong example. Site 45 has more deaths for its risks than any other site, so a model from a
# typical site would be wrong by less.

# %% tags=["hide-input"]
rl.plots.calibration(
    away["died"], away["risk"], bins=10, label="Model from site 45", color=rl.plots.BLUE
).set_title("At the other sites, the risks are too high")
rl.plots.show("The calibration curve rises steadily, but lies below the diagonal all the way.")

# %% [markdown]
# ## How much of a gap is chance?
#
# Site 8 looks worse still. (It is the lowest of the larger sites, so chance has probably added to its
# gap.) It had {{30 = away.loc[away["site"] == 8, "died"].sum()}} deaths, where
# the model expected {{72 = away.loc[away["site"] == 8, "risk"].sum()}}. But a count varies by
# chance, so we need an interval.
#
# A count of $O$ rare, independent events has a standard error of about $\sqrt{O}$. That is because each
# row adds $p(1 - p)$, or nearly $p$, to the count's variance. For 100 events the standard error is 10,
# or 10% of the count. On the log scale, a change of 10% is about {{0.1 = np.log(1.1)}}. In general,
#
# $$\text{standard error of } \log(O/E) \approx \frac{1}{\sqrt{O}}.$$
#
# We will use this formula all through the lesson. It depends on the number of events, and not on the
# number of rows. For a 95% interval, divide and multiply the ratio by the factor $\exp(1.96 / \sqrt{O})$.

# %%
site_8 = away[away["site"] == 8]
ratio = site_8["died"].sum() / site_8["risk"].sum()
factor = np.exp(1.96 / np.sqrt(site_8["died"].sum()))
print(f"O/E {ratio:.2f}, with a 95% interval from {ratio / factor:.2f} to {ratio * factor:.2f}")

# %% [markdown]
# The whole interval is far below 1, so the risks really are too high at site 8.
# {{check: ratio * factor < 0.65}} The formula is rough with fewer than about ten events, and a
# little too cautious when many risks are large.
#
# {{ask: quick-ratio-upper-end}}
#
# ## Site by site
#
# `rl.validate` does this work for any risks that you already have. It uses a form of Wilson's
# interval, which also works with very few events. With `by=`, it scores each site alone. With
# `groups=`, it takes account of related rows, such as two people in one vehicle.

# %%
checked = rl.validate(away["died"], away["risk"], by=away["site"], groups=away["vehicle"])
overall = checked.summary.loc["model"]
for score in ["auc", "observed_expected", "slope"]:
    low, high = overall[f"{score}_low"], overall[f"{score}_high"]
    print(f"{score:17} {overall[score]:.2f}  ({low:.2f} to {high:.2f})")

sites = checked.subgroups.query("rows >= 500").sort_values("rows")

# %% [markdown]
# The calibration slope ([lesson 11](11_recalibration.ipynb)) is only a little above 1. So the main fault
# is that the risks are too high on average. {{check: 1 < overall["slope"] < 1.15}} We leave out four
# sites with fewer than 500 rows. Together they have only
# {{9 = away["died"].sum() - sites["events"].sum()}} deaths. {{check: len(checked.subgroups) - len(sites) == 4}}
# Here are the other
# {{22 = len(sites)}}, with the most rows at the top.


# %% tags=["hide-input"]
def dots(ax, places, table, score):
    """Draw each row's score and interval, one above another."""
    ax.hlines(places, table[f"{score}_low"], table[f"{score}_high"], rl.plots.BLUE, linewidth=1.2)
    ax.plot(table[score], places, "o", color=rl.plots.BLUE, markersize=4)
    ax.axvline(overall[score], color=rl.plots.GREY, linewidth=1, label="All 26 sites")


fig, (left, right) = plt.subplots(1, 2, figsize=(8.4, 5), sharey=True)
dots(left, range(len(sites)), sites, "auc")
dots(right, range(len(sites)), sites, "observed_expected")
right.axvline(1, color="black", linestyle="--", linewidth=1, label="Ideal")
left.set_yticks(range(len(sites)), sites.index)
left.set(xlim=(0.5, 1), xlabel="AUC", ylabel="Site", title="The ranking is good at all 22 sites")
right.set(xlim=(0, 1.6), xlabel="Observed over expected", title="O/E differs")
right.legend(loc="upper right")
rl.plots.show("Every site's AUC is near 0.88. Observed over expected runs from 0.4 to 0.9.")

# %% [markdown]
# At each of these sites, the interval for the AUC contains the overall value.
# {{check: ((sites["auc_low"] < overall["auc"]) & (overall["auc"] < sites["auc_high"])).all()}}
# The ratios run from {{0.41 = sites["observed_expected"].min()}} to
# {{0.91 = sites["observed_expected"].max()}}. It is tempting to report that range as the difference
# between sites. But even identical sites would give different ratios, and one of them would look
# the worst. How much would they differ?
#
# We can simulate sites that do not differ. Shift everyone's log odds by one amount, so that the
# total of deaths is right. Draw new deaths from those risks, and work out each site's ratio again.

# %%
large = away[away["site"].isin(sites.index)]
expected = large.groupby("site")["risk"].sum()
shift = rl.calibration_line(large["died"], large["risk"])["intercept"]
alike = expit(logit(large["risk"]) + shift)

rng = np.random.RandomState(18)
deaths = pd.DataFrame(rng.uniform(size=(len(large), 200)) < alike.to_numpy()[:, None], large.index)
site_deaths = deaths.groupby(large["site"]).sum()  # a row for each site, a column for each run
by_chance = site_deaths.div(expected, axis=0).std()  # the spread of the ratios, in each run

seen = sites["observed_expected"].std()
print(f"standard deviation of the sites' ratios: {seen:.3f}")
print(f"if the sites did not differ, on average: {by_chance.mean():.3f}")
print(f"runs with as much spread as we saw: {(by_chance >= seen).sum()} of 200")

# %% [markdown]
# Chance alone almost never gives so much spread, so the sites do differ.
# {{check: (by_chance >= seen).mean() < 0.02}} But chance gives a good part of it. The variances of
# independent sources add, so we can subtract the part that is due to chance:
#
# $$\tau = \sqrt{\text{seen}^2 - \text{chance}^2}
# = \sqrt{ {{0.145 = seen}}^2 - {{0.094 = by_chance.mean()}}^2 }
# = {{0.11 = (spread := np.sqrt(seen**2 - by_chance.mean() ** 2))}}.$$
#
# This $\tau$ (tau) is the **between-site standard deviation**. True differences between sites are called
# **heterogeneity**. Papers estimate it by a method called *random-effects meta-analysis*, which you do
# not need here. It uses the same subtraction, but on $\log(O/E)$, and gives more weight to sites with
# more events.
#
# The sites' mean ratio is {{0.67 = sites["observed_expected"].mean()}}. Most sites lie within $2\tau$ of
# the mean. So the true ratio at one more site would probably lie from about
# {{0.45 = sites["observed_expected"].mean() - 2 * spread}} to
# {{0.9 = sites["observed_expected"].mean() + 2 * spread}}. This is a rough *prediction interval*. It is
# much wider than the overall
# interval above, which describes only these 26 sites taken together.
#
# {{ask: quick-spread-beyond-chance}}
#
# ### Why do the sites differ?
#
# The ratios cannot tell us. Roads, vehicles and hospitals may differ. So may the way in which rows
# entered the data, and here we know that it did. The survey chose severe crashes more often than mild
# ones. Each row's `survey_weight` says how many people it stands for.

# %%
weights = large.groupby(["site", "died"])["survey_weight"].mean().unstack()
favoured = weights[0] / weights[1]  # a survivor's mean weight, over a death's
print(f"a death was {favoured.min():.0f} to {favoured.max():.0f} times as likely to be sampled")

# %% [markdown]
# Sampling deaths more often raises their odds, just as a weight does
# ([lesson 9](09_prior_correction.ipynb)). Our predictors account for some of this, but we cannot
# assume that they account for all of it. So a low ratio does not show that a site's roads are safer.
# And all our risks describe the sampled crashes, not crashes in general.
#
# ### Subgroups
#
# `by=` takes any label. Use it for the kinds of people that the model must serve, and choose them
# before you look. If you try twenty subgroups, about one interval will miss its true value by chance.

# %%
belts = rl.validate(away["died"], away["risk"], by=away["belted"], groups=away["vehicle"]).subgroups
columns = ["events", "observed_expected", "observed_expected_low", "observed_expected_high"]
belts[columns].rename(index={0: "no belt", 1: "belt"}).round(2)

# %% [markdown]
# The risks are too high for both, but much more so for people who wore a belt. No single shift of
# the risks can correct both groups. A ratio of 1 overall could hide the same fault.
# {{check: belts.loc[1, "observed_expected_high"] < belts.loc[0, "observed_expected_low"] and belts.loc[0, "observed_expected_high"] < 1}}
#
# ## How many events does a validation need?
#
# Decide how precise the ratio must be, and solve our formula for $O$. If the interval should go no
# further than a factor $f$ each way, you need
#
# $$O = \left(\frac{1.96}{\log f}\right)^2 \text{ events.}$$
#
# A factor of 1.2 takes {{116 = np.ceil((1.96 / np.log(1.2)) ** 2)}} events, and a factor of 1.1 takes
# {{423 = np.ceil((1.96 / np.log(1.1)) ** 2)}}.
#
# An interval's margin is how far it goes each way. To halve it, you need four times as many events.
# With 25 events, risks that are 25% too high will
# usually go unnoticed. So an interval that contains 1 does not show that a model is calibrated.
#
# A published rule of thumb asks for at least 100 events and 100 non-events (Vergouwe and colleagues,
# 2005, in the *Journal of Clinical Epidemiology*). Treat it as a minimum. With 100 events, this model's
# calibration slope would still have a
# margin of about {{0.2 = (overall["slope_high"] - overall["slope"]) * np.sqrt(away["died"].sum() / 100)}}.
#
# {{ask: quick-events-to-validate}}
#
# ## Updating the model
#
# A site that finds the risks too high can **update** the model with its own data. Steyerberg and
# colleagues (2004, in *Statistics in Medicine*) compared the ways to do so. Here are three, from the
# smallest change to the largest.
#
# 1. **A new intercept.** Add the calibration intercept to every log odds. This learns one number.
# 2. **A new intercept and slope.** Fit lesson 11's recalibration line. This learns two.
# 3. **Refit.** Estimate the intercept and all four coefficients again. This learns five.
#
# An update is itself a fitted model, so we must judge it on rows that it did not learn from. Each
# site learns from 1997 to 1999, and is judged on 2000 to 2002. We also try one new intercept that
# all the sites share.


# %%
def updates(rows):
    """Learn each update from one site's early years. Return its risks for all the years."""
    early = rows["year"] < 2000
    y, p, X = rows["died"], rows["risk"], rows[predictors]
    log_odds = logit(p).to_frame()
    intercept = rl.calibration_line(y[early], p[early])["intercept"]
    return pd.DataFrame(
        {
            "new intercept": expit(logit(p) + intercept),
            "new intercept and slope": fit(log_odds[early], y[early]).predict_proba(log_odds)[:, 1],
            "refit": fit(X[early], y[early]).predict_proba(X)[:, 1],
        }
    )


early, died = large["year"] < 2000, large["died"]
shared = rl.calibration_line(died[early], large["risk"][early])["intercept"]
risks = pd.concat([updates(rows) for _, rows in large.groupby("site")]).loc[large.index]
risks.insert(0, "shared intercept", expit(logit(large["risk"]) + shared))
risks.insert(0, "no update", large["risk"])

judged = pd.DataFrame(
    {
        "log loss, early years": risks[early].apply(lambda p: rl.log_loss(died[early], p)),
        "log loss, later years": risks[~early].apply(lambda p: rl.log_loss(died[~early], p)),
        "O/E, later years": died[~early].sum() / risks[~early].sum(),
    }
)
judged.round(3)

# %% [markdown]
# Read down each column. The first is the trap. On the rows that it learned from, a larger update
# always looks better, and the refit seems to win. {{check: judged.iloc[:, 0].is_monotonic_decreasing}}
#
# In the later years, the refit is no better than no update at all. A typical site had only
# about {{20 = round(learned := died[early].groupby(large["site"]).sum().median(), -1)}} deaths to learn from, and five
# numbers are too many for that. {{check: judged.iloc[:, 1].idxmax() == "refit"}} A new intercept
# does help, and it brings the ratio close to 1. Adding a slope gains nothing.
# {{check: judged.iloc[2, 1] < judged.iloc[3, 1] < judged.iloc[0, 1]}}
#
# The shared intercept does as well as each site's own, although the sites really differ.
# {{check: abs(judged.iloc[1, 1] - judged.iloc[2, 1]) < 0.001}} Our formula explains why. With so few
# deaths, a site's own ratio has a standard error of about {{20% = round(1 / np.sqrt(learned), 1)}}. The
# true differences between the sites are no larger: $\tau$ is about
# {{16% = spread / sites["observed_expected"].mean()}} of the mean ratio.
# {{check: 1 / np.sqrt(learned) > spread / sites["observed_expected"].mean()}}
#
# So an update removes one error and adds another. In the slider, you choose how a new site differs
# from the model. Each blue line is an update that was learned from another sample. Set the ratio
# to 1: does updating help? Then move the slope to its lowest value: which update is best now?

# %%
rl.explore.new_site()

# %% [markdown]
# {{check: (view := rl.explore.new_site()).sliders["slope"].set_trait("value", 0.5) or np.argmin([float(word) for word in view.summary.split() if word[0].isdigit()]) == 2}}
# If the model is already right, an update can only add sampling variation. If the slope is far from
# 1, a new intercept is not enough, however many events you have. A new intercept or slope does not change the order
# of a site's risks, as long as the new slope is positive. So neither can raise that site's AUC.
#
# ## Month by month
#
# A model can also go wrong without moving, because the world changes. This is called **drift**. To
# follow it month by month we need more events, so we turn to the flights that left New York in
# 2013. The event is a departure three hours late or more. We fit on January to June, with the hour
# and four weather readings, and validate on July to December.

# %%
flights = rl.datasets.flights()
flights["month"] = flights["date"].dt.month
X, first_half = flights[["hour", "humidity", "wind", "rain", "visibility"]], flights["month"] <= 6
flights["risk"] = fit(X[first_half], flights["late"][first_half]).predict_proba(X)[:, 1]
later = flights[~first_half]

days = later.groupby("date")[["late", "risk"]].sum()  # each day's O and E
total, ratio = days["late"].sum(), days["late"].sum() / days["risk"].sum()
print(f"{total:,} late flights   O/E {ratio:.2f}   1/√O = {1 / np.sqrt(total):.3f}")

# %% [markdown]
# That looks very precise. But our formula assumed independent rows, and one storm delays many
# flights. A typical day has {{4 = days["late"].median()}} late flights, and the worst has
# {{99 = days["late"].max()}}. The events come in **clusters**.
#
# So treat each day as one observation. Multiply its expected count by the overall ratio, and subtract
# that from its observed count. Square these differences, and add them up. The sum estimates the variance
# of $O$. As
# before, we take its square root and divide by $O$. The result is a **cluster-robust** standard error.

# %%
gaps = days["late"] - ratio * days["risk"]
error = np.sqrt((gaps**2).sum()) / total
print(f"standard error of log(O/E), by day: {error:.3f}")

# %% [markdown]
# It is {{5 = error * np.sqrt(total)}} times as large. These {{1,872 = total}} events tell us only as
# much about the ratio as about {{70 = round(1 / error**2, -1)}} independent events would. To halve
# this standard error, we would need four times as many *days*. This assumes that the days are
# independent. Bad days often follow each other, so even this standard error is somewhat too small. In
# `rl.validate`, pass the day as
# `groups=`.

# %%
by_month = rl.validate(later["late"], later["risk"], by=later["month"], groups=later["date"])
months = by_month.subgroups
independent = np.exp(1.96 / np.sqrt(months["events"]))  # the factor, if rows were independent

# %% tags=["hide-input"]
ratios, place = months["observed_expected"], months.index.to_numpy(dtype=float)
fig, ax = plt.subplots()
ax.axhline(1, color="black", linestyle="--", linewidth=1)
for step, low, high, colour, marker, label in [
    (
        -0.08,
        ratios / independent,
        ratios * independent,
        rl.plots.ORANGE,
        "s",
        "Flights independent",
    ),
    (0.08, months[columns[2]], months[columns[3]], rl.plots.BLUE, "o", "Flights grouped by day"),
]:
    bars = [ratios - low, high - ratios]
    ax.errorbar(place + step, ratios, bars, fmt=marker, color=colour, markersize=4, label=label)
ax.set_yscale("log")
ax.set_yticks([0.25, 0.5, 1, 2], ["0.25", "0.5", "1", "2"])
ax.minorticks_off()
ax.set_xticks(place, ["July", "August", "September", "October", "November", "December"])
ax.set(ylabel="Observed over expected (log scale)", title="O/E changes from month to month")
ax.legend(loc="lower left", title="95% interval")
rl.plots.show("The ratio falls from 1.9 in July to 0.35 in November. Grouped intervals are wider.")

# %% [markdown]
# The half year's ratio of {{0.94 = ratio}} hid large errors in both directions. July had
# {{1.9 = ratios[7]}} times the expected number of late flights, and November had {{0.35 = ratios[11]}}
# times. Both are clear even with the wider intervals.
# {{check: months.loc[7, columns[2]] > 1 > months.loc[11, columns[3]]}} August is different. If flights
# are treated as independent, its interval just excludes 1. The cluster-robust interval includes 1
# easily. One more stormy day
# could have closed the gap.
# {{check: later.query("month == 8").eval("risk - late").sum() < days["late"].max()}}
# {{check: ratios[8] * independent[8] < 1 < months.loc[8, columns[3]]}}
#
# Grouping is a large improvement, but it is not perfect. In a simulation that we do not show here, we
# drew months of 31 independent days. The interval for independent flights contained the true ratio about
# one time in three. The cluster-robust one contained it a little under nine times in ten. A month has
# few stormy days, so even that is too narrow.
#
# The pattern may be a matter of seasons, which our model knows nothing about. One year of data cannot
# tell a season from a lasting change. Either way, a model that is in use has to be checked again and
# again. [Lesson 19](19_large_data.ipynb) says more about clusters.
#
# ## Report it
#
# **TRIPOD+AI** (Collins and colleagues, 2024) is a checklist of 27 items for reporting a prediction
# model. It was written for medicine, but most of it suits any field. It says what a reader needs to
# be told, and it does not judge whether the model is good. Here is a short report on the crashes,
# under its main headings. Use the full checklist for a real study.
#
# | Heading | What to say | Our study |
# |:--|:--|:--|
# | Title and abstract | The kind of study, the people and the outcome | External validation of a model of death among front-seat occupants in road crashes |
# | Introduction | The aim, and the intended use | To learn whether one site's model suits other sites. It is for teaching, and guides no decision. |
# | Methods: data | Where and when, and how rows were chosen | A United States survey (NASS-CDS), 1997 to 2002, of crashes in which a vehicle was towed away. Ages 16 and over. Fitted at site 45, and validated at 26 others. |
# | Methods: outcome and predictors | What was measured, and what was missing | Death, from change of speed, belt, frontal impact and age. None is missing in our table. {{check: crashes[[*predictors, "died"]].notna().all().all()}} |
# | Methods: size and analysis | Why this many rows; the scores; any rebalancing | All available rows. AUC, O/E and calibration slope, with 95% intervals grouped by vehicle. No weights or resampling. No net benefit, as no decision was in view. |
# | Open science | Funding, protocol, data and code | No protocol was registered. The data are public, and this lesson is the code. |
# | Patient and public involvement | Whether the people affected had a say | They did not. |
# | Results: participants | Rows and events | Fitting: {{1,668 = len(home)}} people and {{133 = home["died"].sum()}} deaths. Validation: {{24,549 = len(away)}} and {{1,047 = away["died"].sum()}}. |
# | Results: model | Enough to work out a risk | Log odds = {{−5.269 = model.intercept_[0]}} + {{0.0819 = model.coef_[0, 0]}} × km/h − {{0.674 = -model.coef_[0, 1]}} × belted − {{1.346 = -model.coef_[0, 2]}} × frontal + {{0.0235 = model.coef_[0, 3]}} × age. The five bands of speed count as 5, 17, 32, 47 and 62 km/h. |
# | Results: performance | Scores with intervals, also for sites and subgroups | AUC {{0.88 = overall["auc"]}} ({{0.86 = overall["auc_low"]}} to {{0.89 = overall["auc_high"]}}). O/E {{0.68 = overall["observed_expected"]}} ({{0.64 = overall[columns[2]]}} to {{0.72 = overall[columns[3]]}}). Slope {{1.10 = overall["slope"]}} ({{1.04 = overall["slope_low"]}} to {{1.15 = overall["slope_high"]}}). The calibration curve lies below the diagonal. O/E has a between-site standard deviation of about {{0.11 = spread}}. O/E is {{0.55 = belts.loc[1, "observed_expected"]}} with a belt, and {{0.82 = belts.loc[0, "observed_expected"]}} without. |
# | Results: updating | What changed, and how it was judged | At the 22 larger sites we tried four updates. Adding {{−0.44 = shared}} to the log odds, learned before 2000, moved O/E in the later years from {{0.66 = judged.iloc[0, 2]}} to {{0.93 = judged.iloc[1, 2]}}. |
# | Discussion | Meaning, fairness and limits | The ranking holds at other sites, but the risks are too high. Severe crashes were sampled more often, and unequally by site. The data are old. We did not check fairness by sex or age. |
#
# `checked.save("validation.html")` writes the scores and figures to one page. The rest you must write yourself.
#
# ## What you may conclude
#
# - A model can keep its AUC in a new place while its risks are far off. Check both.
# - The number of events sets the precision of a validation. If events come in clusters, so does the
#   number of clusters.
# - Sites differ if their scores vary more than chance would make them vary.
# - With few events, a small update is safer than a refit. Judge it on rows that it did not learn from.
#
# ## What you may not conclude
#
# - That a model is now "validated". You have checked it in certain places, at certain times.
# - That the ranking always survives a move. It did here, but the AUC also depends on how varied the new
#   rows are (their *case mix*), and on how the predictors are measured.
# - That a ratio near 1 means calibrated risks. Errors in subgroups or in months can cancel.
# - That a site with a low ratio does better work. It may have chosen its rows differently.
#
# ## Optional: check the formula by simulation
#
# Treat the 26 sites as a population, and draw many validation studies from it. Then see how far
# their results vary. A *margin* here is 1.96 standard deviations.

# %%
y, p = away["died"].to_numpy(), away["risk"].to_numpy()
margins = {}
for events in [25, 100, 400]:
    studies = rng.randint(len(y), size=(200, round(events / y.mean())))
    margins[f"{events} events"] = {
        "factor, by formula": np.exp(1.96 / np.sqrt(events)),
        "factor, simulated": np.exp(1.96 * np.log(y[studies].sum(1) / p[studies].sum(1)).std()),
        "margin of the AUC": 1.96 * np.std([rl.auc(y[rows], p[rows]) for rows in studies]),
    }
margins = pd.DataFrame(margins).T
margins.round(2)

# %% [markdown]
# The formula is close at every size. {{check: np.allclose(np.log(margins.iloc[:, 1]) / np.log(margins.iloc[:, 0]), 0.92, atol=0.13)}}
# The AUC is also uncertain: with 25 events, its margin is {{0.07 = margins.iloc[0, 2]}}.
#
# ## Optional: fit on many sites
#
# Site 45 is not a typical site. Its own ratio is 1, and every other site's is lower.
# {{check: checked.subgroups["observed_expected"].max() < 1}} Its {{133 = home["died"].sum()}} deaths
# also fix the model's mean risk only to within a factor of about
# {{1.2 = np.exp(1.96 / np.sqrt(home["died"].sum()))}}. If you have several sites, fit on all but one,
# validate on that one, and repeat for each. This is called **internal-external cross-validation**.

# %%
left_out = {}
for site in sites.index:
    there = crashes["site"] == site
    others = fit(crashes.loc[~there, predictors], crashes.loc[~there, "died"])
    risk = others.predict_proba(crashes.loc[there, predictors])[:, 1]
    left_out[site] = crashes.loc[there, "died"].sum() / risk.sum()
left_out = pd.Series(left_out)
left_out.agg(["min", "mean", "max"]).round(2).to_frame("O/E at the site left out")

# %% [markdown]
# Now the ratio is near 1 on average. {{check: abs(left_out.mean() - 1) < 0.08}} But the ratios still
# vary, and as before only part of that is
# chance.{{check: left_out.std() / left_out.mean() > 0.9 * seen / sites["observed_expected"].mean()}}
# More sites give a
# model that suits the average site, and they do not make the sites alike.
#
# ## Optional: update every month
#
# Why not give the flights a new intercept each month, learned from the month before?

# %%
monthly = {}
for month in range(7, 13):
    before, now = flights[flights["month"] == month - 1], flights[flights["month"] == month]
    intercept = rl.calibration_line(before["late"], before["risk"])["intercept"]
    monthly[month] = now["late"].sum() / expit(logit(now["risk"]) + intercept).sum()
monthly = pd.Series(monthly)
pd.DataFrame({"O/E, no update": months["observed_expected"], "O/E, updated": monthly}).T.round(2)

# %% [markdown]
# The update helps in July and November, which were like the months before them. It does harm in
# August and December, which were not.
# {{check: (np.abs(np.log(monthly)) < np.abs(np.log(ratios)))[[7, 11, 8, 12]].tolist() == [True, True, False, False]}}
# An update always describes the past. It suits a change that lasts, and it follows a season too late.
#
# ## Further reading
#
# - Van Calster, Steyerberg, Wynants and van Smeden (2023),
#   [There is no such thing as a validated prediction model](https://doi.org/10.1186/s12916-023-02779-w).
#   Why performance differs between places and changes with time.
# - Riley and colleagues (2021),
#   [Minimum sample size for external validation of a clinical prediction model with a binary outcome](https://doi.org/10.1002/sim.9025).
#   It plans for the ratio much as we did, and also for the slope, the AUC and net benefit.
# - Collins and colleagues (2024),
#   [TRIPOD+AI statement: updated guidance for reporting clinical prediction models that use regression or machine learning methods](https://doi.org/10.1136/bmj-2023-078378).
#   The full checklist. Read it before you start a study.

# %% [markdown]
# Now try the [exercises](../exercises/18_validation.ipynb). Then
# [lesson 19](19_large_data.ipynb) stays with the flights, and asks what changes when rows are plentiful.
