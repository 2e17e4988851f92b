"""Grade each submitted file, independently of the roster and of the other files."""
