"""Parse the inputs into outcomes, groups, times, and numeric or categorical columns."""
