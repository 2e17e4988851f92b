# %% [markdown]
# # 12. Is the model worth using?
#
# An abalone is a sea snail. Its age is found by cutting its shell and counting the rings under a
# microscope. Suppose that a survey needs animals with exactly 19 rings, and that fewer than 1 in 100
# have them. A model identifies them by size and weight. It has a good AUC, and it catches four in five
# of them. **Of the shells that it tells you to cut, how many have 19 rings?**
#
# {{ask: guess-shells-worth-cutting}}
#
# By the end of this lesson you will be able to
#
# - read precision and recall when events are rare,
# - work out a model's net benefit, and compare it with having no model,
# - use a decision curve to say for whom a model is worth using.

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
# ## Precision and recall
#
# The event is having exactly 19 rings, so an animal with 18 or 20 is a non-event. We predict each
# animal out of fold, from its seven measurements. Every AUC in this lesson is pooled over the folds.

# %%
glm = make_pipeline(StandardScaler(), LogisticRegression(C=np.inf, solver="newton-cholesky"))

shells, rings_19 = rl.datasets.abalone()
shell_folds = rl.assign_folds(rings_19, 5, seed=2026)
p_shell = rl.out_of_fold(glm, shells.drop(columns="sex"), rings_19, shell_folds)["prob"]
print(
    f"{rings_19.sum()} events among {len(rings_19)} animals   pooled AUC {rl.auc(rings_19, p_shell):.2f}"
)

# %% [markdown]
# Flag every animal whose risk is at least the prevalence, and ask two questions. What share of the
# events are flagged? That is the **recall**, another name for sensitivity. What share of the flagged
# rows are events? That is the **precision**, another name for the PPV of
# [lesson 10](10_cost_thresholds.ipynb).

# %%
flagged = p_shell >= rings_19.mean()
recall, precision = flagged[rings_19 == 1].mean(), rings_19[flagged].mean()
print(f"{flagged.sum()} flagged, of which {rings_19[flagged].sum()} are events")
print(f"recall {recall:.3f}   precision {precision:.3f}")

# %% [markdown]
# The recall is {{81% = recall}} and the precision is **{{2.4% = precision}}**. That answers
# the opening question: you cut
# {{42 = 1 / precision}} shells for each one that you want. The model flags only
# {{26% = flagged[rings_19 == 0].mean()}} of the non-events, but there are
# {{129 = (1 - rings_19.mean()) / rings_19.mean()}} non-events to each event.
#
# So precision depends on the population as much as on the model. With prevalence $\pi$,
#
# $$\text{precision} = \frac{\pi \times \text{sensitivity}}{\pi \times \text{sensitivity} + (1 - \pi)(1 - \text{specificity})}$$
#
# The numerator is the caught events, as a share of all rows. The denominator adds the share that are false
# alarms.
#
# {{ask: quick-precision-from-rates}}
#
# In the figure below, leave the prevalence at 1% and try to make half of the flags right. Which slider
# can do it, the sensitivity or the specificity?

# %%
rl.explore.prevalence()

# %% [markdown]
# Only the specificity can, because false alarms come from the large group.
#
# Perhaps another threshold would do better for the abalone. A **precision-recall curve** shows every
# threshold. The **average precision** summarizes it in one number. Go down the list of animals from the
# highest risk, and note the precision each time that you reach an event. Then take the mean.

# %%
from sklearn.metrics import average_precision_score

in_order = rings_19.to_numpy()[np.argsort(-p_shell.to_numpy())]
precisions = in_order.cumsum() / np.arange(1, len(in_order) + 1)  # events so far / rows so far
recalls = in_order.cumsum() / in_order.sum()
print(f"average precision by hand {precisions[in_order == 1].mean():.3f}")
print(f"from scikit-learn         {average_precision_score(rings_19, p_shell):.3f}")

# %% tags=["hide-input"]
fig, ax = plt.subplots()
ax.step(recalls, precisions, where="pre", label="The model")
ax.axhline(rings_19.mean(), color=rl.plots.GREY, linestyle="--", lw=1, label="Flagging at random")
ax.set(xlabel="Recall: share of events flagged", ylabel="Precision: share of flags right")
ax.set(ylim=0, title=f"At its best, the precision is only {precisions.max():.1%}")
ax.legend(loc="upper right")
rl.plots.show("A jagged curve stays at a few percent, above a flat line at the prevalence.")

# %% [markdown]
# A model that knows nothing has an average precision near the prevalence, which is
# {{0.008 = rings_19.mean()}} here. Ours is several times better than that, but no threshold makes most of
# its flags right.{{check: precisions[in_order == 1].mean() > 2.5 * rings_19.mean() and precisions.max() < 0.5}}
#
# So is a precision of {{2.4% = precision}} too low? That depends on how many shells you are willing
# to cut to find one. Neither the precision nor the AUC takes that into account.
#
# ## Net benefit
#
# A threshold does take it into account. In lesson 10, a miss that cost nine false alarms gave the
# threshold $t = 0.1$. We can also find the costs from the threshold. To someone whose threshold is 0.1, catching one event
# is worth nine false alarms. So each false alarm cancels one ninth of a caught event. For any threshold
# $t$, one false alarm cancels $t / (1 - t)$ of a caught event.
#
# Count the events caught, subtract the false alarms at that rate, and divide by all $n$ rows. The
# result is the **net benefit** (Vickers and Elkin, 2006):
#
# $$\text{net benefit} = \frac{\text{caught}}{n} - \frac{t}{1 - t} \times \frac{\text{false alarms}}{n}$$


# %%
def net_benefit(y, flagged, t):
    caught, false_alarms = np.sum(flagged & (y == 1)), np.sum(flagged & (y == 0))
    return (caught - t / (1 - t) * false_alarms) / len(y)


# %% [markdown]
# {{ask: quick-net-benefit}}
#
# We compare the model with two policies that need no model: **treat all**, which flags everyone, and **treat none**,
# which flags nobody. The names come from medicine, so let us try them on the heart-failure patients,
# where a flag might mean closer monitoring.

# %%
X, died = rl.datasets.heart_failure(horizon=30)
folds = rl.datasets.heart_failure_folds()["outer"]
p = rl.out_of_fold(glm, X, died, folds)["prob"]

policies = {"model": p >= 0.1, "treat all": True, "treat none": False}
benefit = {name: net_benefit(died, flags, 0.1) for name, flags in policies.items()}
pd.Series(benefit).to_frame("net benefit")

# %% [markdown]
# The unit is events caught per patient. Using the model is as good as catching
# {{4.2 = 100 * benefit["model"]}} deaths in every 100 patients with no false alarms at all. A perfect
# model would catch all {{11.9 = 100 * died.mean()}}. But the number that matters is the advantage over
# the *better* of the two policies, and treating all already scores {{2.1 = 100 * benefit["treat all"]}}.
#
# {{ask: quick-lead-over-rivals}}
#
# ## The decision curve
#
# People disagree about costs. A **decision curve** shows the net benefit at every threshold that a
# reasonable person might choose. `rl.net_benefit` computes it. We add the same model fitted with
# inverse-frequency weights, which ranks the patients about as well but overstates their risks.

# %%
p_weighted = rl.out_of_fold(rl.Weighted(glm), X, died, folds)["prob"]
print(f"pooled AUC: plain {rl.auc(died, p):.2f}, weighted {rl.auc(died, p_weighted):.2f}")

thresholds = np.arange(2, 41) / 100
plain, weighted = (rl.net_benefit(died, risks, thresholds) for risks in (p, p_weighted))
plain.assign(weighted=weighted["model"]).loc[[0.05, 0.1, 0.2, 0.3]]

# %% tags=["hide-input"]
ax = rl.plots.decision_curve(plain, label="Plain model", color=rl.plots.BLUE)
rl.plots.decision_curve(weighted, ax=ax, label="Weighted", color=rl.plots.ORANGE, linestyle="-.")
ax.set(ylim=(-0.08, None), title="Two models with similar AUCs: one can help, the other can harm")
rl.plots.show("The plain model is above both rivals from 10%. The weighted one falls below 0.")

# %% [markdown]
# To read it, first find your own threshold on the horizontal axis. Then see which line is highest there.
#
# - At 5%, treating all beats the plain model.{{check: plain.treat_all[0.05] > plain.model[0.05]}}
#   The gap is small, and one or two deaths could reverse it. (The weighted model flags nearly everyone
#   there, so it scores about the same as treating all.)
# - From about 7% to 25% the plain model beats both policies. Above that, its advantage is
#   small.{{check: (plain.model > plain.treat_all.clip(0)).loc[0.08:0.25].all()}}
# - At 20% the weighted model has a net benefit of {{−0.051 = weighted.model[0.2]}}. Anyone who acts
#   on its risks there does worse than by doing nothing. The AUC cannot show this fault.
#
# **The trap is to pick the threshold where the curve is highest.** That is nearly always at the far
# left, because false alarms cost almost nothing there. Each threshold stands for a different person's
# costs. So compare the lines at one threshold, and never compare thresholds along one line.
#
# ## How sure is the advantage?
#
# The curve is an estimate, from {{35 = died.sum()}} deaths. To see how much the advantage at 10% could
# vary, we use the bootstrap of [lesson 10](10_cost_thresholds.ipynb). We draw the patients again with
# replacement, and
# keep the middle 95% of the results.

# %%
rng = np.random.RandomState(2026)
outcome, flags = died.to_numpy(), p.to_numpy() >= 0.1
advantages = [
    net_benefit(outcome[rows], flags[rows], 0.1) - net_benefit(outcome[rows], True, 0.1)
    for rows in rng.randint(len(died), size=(2000, len(died)))
]
low, high = 100 * np.percentile(advantages, [2.5, 97.5])
print(f"advantage over treating all, per 100 patients: {low:.1f} to {high:.1f}")

# %% [markdown]
# The interval includes 0.{{check: low < 0 < high}} It also treats the risks as fixed, so it leaves out
# the variation that comes from fitting the model. The model looks useful here, but these patients do
# not prove it.
#
# ## Back to the shells
#
# Someone who would cut up to 100 shells to find one animal has a threshold of 1/100. Here is the net
# benefit per 1,000 animals, for people who would cut up to 200, 100, 50 or 20.

# %%
for_shells = 1000 * rl.net_benefit(rings_19, p_shell, [1 / 200, 1 / 100, 1 / 50, 1 / 20])
for_shells.round(1)

# %% [markdown]
# For someone who would cut 100 shells, the model is the best of the three on these animals, although
# its precision is so low.{{check: for_shells.loc[0.01].idxmax() == "model"}} This rests on 32 events, so
# the advantage is uncertain. For someone who would cut only 20, the model shows no
# benefit.{{check: for_shells.loc[0.05].idxmax() == "treat_none"}} So "is the model worth
# using?" has no answer until you say what the errors cost.
#
# Sometimes the limit is not a cost but a budget: there is time to cut only ten shells a day.
# [Lesson 19](19_large_data.ipynb) covers that case.
#
# ## What you may conclude
#
# - A model is worth using, at your threshold, if its net benefit on held-out rows beats both treat
#   all and treat none. The advantage must also be large enough to justify collecting the predictors.
# - If the interval for the advantage includes 0, more data could change the choice. If you must choose
#   now, take the highest net benefit.
# - A model with very low precision can be worth using, and one with a moderate AUC can do harm.
#
# ## What you may not conclude
#
# - That the top of a decision curve marks the best threshold.
# - That precision, average precision or net benefit will be the same at another prevalence.
#
# ## Further reading
#
# - Vickers and Elkin (2006),
#   [Decision curve analysis: a novel method for evaluating prediction models](https://doi.org/10.1177/0272989X06295361).
#   The paper that introduced the decision curve.
# - Vickers, van Calster and Steyerberg (2019),
#   [A simple, step-by-step guide to interpreting decision curve analysis](https://doi.org/10.1186/s41512-019-0064-7).
#   Start here: it answers the questions that readers of these curves most often ask.
# - Saito and Rehmsmeier (2015),
#   [The precision-recall plot is more informative than the ROC plot when evaluating binary classifiers on imbalanced datasets](https://doi.org/10.1371/journal.pone.0118432).
#   It shows how a good ROC curve can go together with a low precision.
#
# Now try the [exercises](../exercises/12_net_benefit.ipynb). The last two use the optional sections
# below. Then [lesson 13](13_rebalancing.ipynb) tests the most popular advice about rare events: make
# them less rare.
#
# ## Optional: tuned thresholds, and new populations
#
# ### Why not tune the threshold?
#
# Say that a miss costs as much as nine false alarms, so that the costs give $t = 0.1$. Instead, we
# could keep those costs, try every threshold on held-out rows, and take the one that did best there.
# Does that help?
#
# We need the truth, so we simulate: three predictors, about 5% events, and a large population in
# which to measure what each choice is really worth.

# %%
from scipy.special import expit

rng = np.random.RandomState(2026)


def simulate(n):
    X = rng.normal(size=(n, 3))
    return X, rng.uniform(size=n) < expit(-3.5 + 0.7 * X.sum(axis=1))


X_all, y_all = simulate(50_000)
print(f"prevalence {y_all.mean():.3f}")

# %% [markdown]
# Each study fits a model on 400 rows, which hold about 20 events. We are generous to tuning, and
# give it 400 fresh rows of its own. Whichever threshold does the flagging, the net benefit always uses
# our real costs, those of $t = 0.1$.

# %%
grid = np.arange(1, 51) / 100


def study():
    model = glm.fit(*simulate(400))
    X_tune, y_tune = simulate(400)
    p_tune, p_all = model.predict_proba(X_tune)[:, 1], model.predict_proba(X_all)[:, 1]
    tried = np.round([net_benefit(y_tune, p_tune >= t, 0.1) for t in grid], 10)
    best = grid[tried.argmax()]  # the lowest, if several tie
    return {
        "threshold": best,
        "tuned, as it looked": 100 * tried.max(),
        "tuned, really": 100 * net_benefit(y_all, p_all >= best, 0.1),
        "from costs, really": 100 * net_benefit(y_all, p_all >= 0.1, 0.1),
    }


# %%
studies = pd.DataFrame([study() for _ in range(200)])
from_costs = studies["from costs, really"]
studies.drop(columns="threshold").mean().round(2).to_frame("mean net benefit per 100")

# %% tags=["hide-input"]
fig, ax = plt.subplots()
ax.plot(studies["threshold"], studies["tuned, really"], "o", ms=4, alpha=0.5, label="Tuned")
ax.axhline(from_costs.mean(), color=rl.plots.ORANGE, linestyle="--", label="From costs: mean")
ax.set(xlabel="Threshold that tuning chose", ylabel="Real net benefit per 100", ylim=(0, 1.7))
ax.set_title("Tuned on about 20 events, the threshold varies and benefit is lost")
ax.legend(loc="upper right")
rl.plots.show(
    "A dot for each study. They peak near a threshold of 0.1 and fall away on both sides."
)

# %% [markdown]
# The tuned threshold runs from {{0.03 = studies["threshold"].min()}} to
# {{0.47 = studies["threshold"].max()}}. On the rows that chose it, its net benefit is
# {{1.59 = studies["tuned, as it looked"].mean()}} per 100 on average. In the population it is only
# {{1.06 = studies["tuned, really"].mean()}}. The threshold from the costs reaches {{1.17 = from_costs.mean()}},
# {{check: studies["tuned, as it looked"].mean() > from_costs.mean() > studies["tuned, really"].mean()}} and does better in
# {{137 = (studies["tuned, really"] < from_costs).sum()}} of the 200 studies. The search fitted the
# chance positions of a few events. So with few events, take the threshold from the costs.
#
# This holds because the model's risks are roughly right. If they were far from right, tuning could beat
# $t = 0.1$, because it would partly correct the miscalibration.
# [Recalibrating](11_recalibration.ipynb) corrects it directly, and gives risks that suit every threshold.
#
# scikit-learn's `TunedThresholdClassifierCV` automates such a search. Give it your costs as its
# `scoring`. By default it maximizes the mean of sensitivity and specificity. That sets the cost of a miss
# by how rare the events are, as inverse-frequency weights do.
#
# ### Moving to another prevalence
#
# A model built where events are common is often used where they are rare. We fit one on plenty of
# rows, and make two new populations from our simulated one. Each has about a quarter of its
# prevalence, for a different reason.
#
# - **Fewer events**: events look as they did, and so do non-events, but we keep just one event in
#   four. This is like a fraud that has become rarer without changing its methods.
# - **Safer rows**: we keep the rows whose predictors are low. This is like a clinic with younger
#   patients, where age was already in the model.

# %%
p_all = glm.fit(*simulate(20_000)).predict_proba(X_all)[:, 1]
places = {
    "fewer events": ~y_all | (rng.uniform(size=len(y_all)) < 0.25),
    "safer rows": X_all.sum(axis=1) < 0,
}

# %% [markdown]
# If only the mix of events and non-events has changed, every case's odds change by the same factor
# as the overall odds. That is the [prior correction](09_prior_correction.ipynb) again, with
#
# $$\text{ratio} = \frac{\pi_\text{old} / (1 - \pi_\text{old})}{\pi_\text{new} / (1 - \pi_\text{new})}$$


# %%
def move(y_new, p_new):
    ratio = (y_all.mean() / (1 - y_all.mean())) / (y_new.mean() / (1 - y_new.mean()))
    return {"as it is": p_new, "corrected": rl.prior_correct(p_new, ratio)}


moved = {}
for place, rows in places.items():
    for how, risks in move(y_all[rows], p_all[rows]).items():
        gain = 1000 * net_benefit(y_all[rows], risks >= 0.02, 0.02)
        moved[place, how] = [y_all[rows].mean(), risks.mean(), round(gain, 1)]
moved = pd.DataFrame(moved, index=["prevalence", "mean risk", "net benefit per 1,000 at 2%"]).T
moved

# %% [markdown]
# With fewer events, the model as it stands gives a mean risk of
# {{5.1% = moved["mean risk"]["fewer events", "as it is"]}} where the prevalence is
# {{1.4% = moved.prevalence["fewer events", "as it is"]}}, and the correction fixes that. With safer rows
# the model was *already right*, because it could see why they were safer. There the correction
# makes it wrong.
# {{check: (g := moved.iloc[:, 2].tolist())[1] > g[0] and g[2] > g[3]}}
# {{check: np.allclose(moved["mean risk"].iloc[[1, 2]], moved.prevalence.iloc[[1, 2]], rtol=0.1)}}
#
# The new prevalence alone cannot tell you which case you are in, and real moves are often a mixture.
# Compare the model's mean risk in the new place with the prevalence there. Better still, collect
# some outcomes and recalibrate, as [lesson 18](18_validation.ipynb) does.
