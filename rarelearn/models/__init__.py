"""Fitting models, and cross-validating them."""
