"""Build and write the notebook that students receive."""
