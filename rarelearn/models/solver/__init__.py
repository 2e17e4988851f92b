"""Elastic-net logistic regression in NumPy, with glmnet's conventions.

The objective is the weighted mean log loss plus ``lambda * (a * |b|_1 + (1 - a) * |b|^2 / 2)``,
where ``a`` is `l1_ratio` and ``b`` holds the slopes of the standardized predictors.

From the lowest layer up: `hessians` solves linear systems, `quadratic` finds one step, `newton`
iterates steps until a fit converges, `screening` chooses the columns to work on, `path` fits a
decreasing sequence of lambdas, and `tuning` scores those paths on held-out rows. The folds of a
cross-validation differ only in their weights, so they share one copy of X and are solved as one
batch.
"""
