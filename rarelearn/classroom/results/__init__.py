"""The results directory: the ``grade`` pipeline, its database and its output files."""
