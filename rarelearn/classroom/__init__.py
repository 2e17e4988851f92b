"""Assignments, handouts, grading and gradebooks. `commands` holds the entry points."""
