"""Export an assignment for nbgrader, for Gradescope or as a paper quiz."""
