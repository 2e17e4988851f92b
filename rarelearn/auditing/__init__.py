"""Audit a table with a rare outcome, or validate the risks of a fixed model.

`_audit.py` and `_validate.py` run the stages. (The underscore stops a module from shadowing its
function.) Each stage returns a value, and imports only from the stages above it:

- `ingest` parses the inputs.
- `modeling` plans the folds, and fits and scores the models.
- `detection` finds identifiers, groups, leakage and drift.
- `reporting` builds and renders a report from the finished results.
"""

from ._audit import audit
from ._validate import validate
from .reporting.report import Audit, Report
from .reporting.validation import Validation

__all__ = ["Audit", "Report", "Validation", "audit", "validate"]
