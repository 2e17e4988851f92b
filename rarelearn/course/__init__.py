"""The course: its syllabus, exercise catalog and study, and a learner's workspace and progress."""
