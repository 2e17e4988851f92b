"""The handout notebook's format, which `student` writes and `grading` reads."""
