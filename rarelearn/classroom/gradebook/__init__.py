"""Attribute graded submissions to students, and apply the instructor's overrides."""
