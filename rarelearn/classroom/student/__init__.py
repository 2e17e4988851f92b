"""Code that runs in the student's kernel."""

from .api import require as require  # notebooks exported to nbgrader import it from this path
