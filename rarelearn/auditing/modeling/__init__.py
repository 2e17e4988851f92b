"""Plan the folds, fit the models and score their risks."""
