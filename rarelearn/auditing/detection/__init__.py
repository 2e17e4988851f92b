"""Detect identifiers, groups of related rows, leakage and drift in a parsed table."""
