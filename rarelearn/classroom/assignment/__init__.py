"""The assignment: its model, TOML file, custom exercise bank, validation and secret."""
