"""The exercise engine: random variants, and answer checkers that diagnose known mistakes."""
