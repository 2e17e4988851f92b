"""Build a report from finished results, and render it. Nothing here fits or scores a model."""
